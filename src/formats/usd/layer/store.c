#include "formats/usd/layer/store.h"

#include "formats/usd/phrases.h"

enum { FREE_MEBIBYTES = 256, MOST_GROWTH = 256 };

mt_status mt_usd_store_init(usd_store *store) {
    return mt_push(store->paths, (usd_path_entry){.name = "", .parent = MT_NONE});
}

void mt_usd_store_free(usd_store *store) {
    mt_arena_free(&store->arena);
    mt_release(store->paths);
    mt_index_table_free(&store->path_table);
    mt_names_free(&store->names);
    for (size_t code = 0; code < MT_WARNING_CODE_COUNT; code++) {
        mt_names_free(&store->remarks[code][0]);
        mt_names_free(&store->remarks[code][1]);
    }
}

mt_status mt_usd_spend(usd_store *store, uint64_t count, size_t size) {
    const uint64_t allowed = ((uint64_t)FREE_MEBIBYTES << 20) + MOST_GROWTH * store->source_size;
    uint64_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > allowed - store->spent) {
        return mt_fail(store->context, MT_E_TOO_LARGE, mt_in_file(store->root_name),
                       "the stage expands to more than %d MiB plus %d times the size of its files",
                       FREE_MEBIBYTES, MOST_GROWTH);
    }
    store->spent += bytes;
    return MT_OK;
}

mt_status mt_usd_allocate(usd_store *store, uint64_t count, size_t size, void *pointer_address) {
    MT_TRY(mt_usd_spend(store, count, size));
    void *items;
    MT_TRY(mt_arena_allocate(&store->arena, count * size, &items));
    memcpy(pointer_address, (const void *)&items, sizeof items);
    return MT_OK;
}

mt_status mt_usd_copy(usd_store *store, const void *items, size_t count, size_t size,
                      void *pointer_address) {
    void *copy;
    MT_TRY(mt_usd_allocate(store, count, size, (void *)&copy));
    if (count > 0) {
        memcpy(copy, items, count * size);
    }
    memcpy(pointer_address, (const void *)&copy, sizeof copy);
    return MT_OK;
}

mt_status mt_usd_intern(usd_store *store, const char *text, size_t length, const char **name) {
    uint32_t index;
    MT_TRY(mt_usd_spend(store, length, 1));
    MT_TRY(mt_names_intern(&store->names, text, strnlen(text, length), &index));
    *name = store->names.list[index];
    return MT_OK;
}

const char *mt_usd_find_name(const usd_store *store, const char *text) {
    const uint32_t index = mt_names_find(&store->names, text, strlen(text));
    return index == MT_NONE ? NULL : store->names.list[index];
}

mt_status mt_usd_remark(usd_store *store, mt_severity severity, mt_warning_code code,
                        const char *format, ...) {
    MT_TRY(mt_usd_spend(store, 1, 128));
    va_list arguments;
    va_start(arguments, format);
    const mt_status status =
        mt_usd_add_phrase(&store->remarks[code][severity == MT_NOTE], format, arguments);
    va_end(arguments);
    return status;
}

void mt_usd_report_remarks(const usd_store *store) {
    for (mt_warning_code code = 0; code < MT_WARNING_CODE_COUNT; code++) {
        for (int is_note = 0; is_note < 2; is_note++) {
            mt_usd_report_phrases(
                &store->remarks[code][is_note], code == MT_W_IGNORED_DATA ? "skipped: " : "",
                is_note ? MT_NOTE : MT_WARNING, code, mt_in_file(store->root_name), store->context);
        }
    }
}
