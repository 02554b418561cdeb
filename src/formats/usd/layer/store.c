#include "formats/usd/layer/store.h"

#include "base/text/text.h"
#include "formats/usd/phrases.h"

enum { FREE_MEBIBYTES = 256, MOST_GROWTH = 256, BLOCK_SIZE = 64 << 10, ALIGNMENT = 8 };

mt_status mt_usd_store_init(usd_store *store) {
    return mt_push(store->paths, (usd_path_entry){.name = "", .parent = MT_NONE});
}

void mt_usd_store_free(usd_store *store) {
    for (size_t i = 0; i < mt_count(store->blocks); i++) {
        free(store->blocks[i]);
    }
    mt_release(store->blocks);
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

static mt_status add_block(usd_store *store, size_t size, char **block) {
    MT_TRY(mt_push(store->blocks, NULL));
    *block = mt_last(store->blocks) = calloc(1, size);
    return mt_allocated(*block);
}

mt_status mt_usd_allocate(usd_store *store, uint64_t count, size_t size, void *pointer_address) {
    MT_TRY(mt_usd_spend(store, count, size));
    const size_t bytes = (MT_MAX(count * size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    char *items;
    if (bytes > BLOCK_SIZE / 8) {
        MT_TRY(add_block(store, bytes, &items));
    } else {
        if (bytes > store->room_size) {
            MT_TRY(add_block(store, BLOCK_SIZE, &store->room));
            store->room_size = BLOCK_SIZE;
        }
        items = store->room;
        store->room += bytes;
        store->room_size -= bytes;
    }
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

typedef struct path_key {
    const usd_path_entry *paths;
    usd_path_entry wanted;
} path_key;

static bool path_matches(const void *key, uint32_t index) {
    const path_key *sought = key;
    const usd_path_entry *entry = &sought->paths[index];
    return entry->name == sought->wanted.name && entry->parent == sought->wanted.parent &&
           entry->is_property == sought->wanted.is_property;
}

static uint64_t hash_path(usd_path parent, const char *name) {
    const uintptr_t words[] = {parent, (uintptr_t)name};
    return mt_hash(words, sizeof words);
}

usd_path mt_usd_find_path(const usd_store *store, usd_path parent, const char *name,
                          bool is_property) {
    const path_key key = {store->paths,
                          {.name = name, .parent = parent, .is_property = is_property}};
    return mt_index_table_find(&store->path_table, hash_path(parent, name), path_matches, &key);
}

mt_status mt_usd_make_path(usd_store *store, usd_path parent, const char *name, bool is_property,
                           usd_path *path) {
    *path = mt_usd_find_path(store, parent, name, is_property);
    if (*path != MT_NONE) {
        return MT_OK;
    }
    const usd_path_entry above = store->paths[parent];
    if (above.depth == USD_MAX_DEPTH) {
        return mt_fail(store->context, MT_E_TOO_LARGE, mt_in_file(store->root_name),
                       "prims are nested more than %d deep", USD_MAX_DEPTH);
    }
    usd_path plain = name[0] == '{' ? above.plain : MT_NONE;
    if (plain == MT_NONE && above.plain != parent) {
        MT_TRY(mt_usd_make_path(store, above.plain, name, is_property, &plain));
    }
    const usd_path made = (usd_path)mt_count(store->paths);
    MT_TRY(mt_usd_spend(store, 2, sizeof above));
    MT_TRY(mt_push(store->paths, (usd_path_entry){name, parent, plain == MT_NONE ? made : plain,
                                                  above.depth + 1, is_property}));
    *path = made;
    return mt_index_table_add(&store->path_table, hash_path(parent, name), made);
}

mt_status mt_usd_variant_path(usd_store *store, usd_path parent, const char *set,
                              const char *selection, usd_path *path) {
    char *text = mt_text_format("{%s=%s}", set, selection);
    MT_TRY(mt_allocated(text));
    const char *name;
    const mt_status status = mt_usd_intern(store, text, strlen(text), &name);
    free(text);
    return status == MT_OK ? mt_usd_make_path(store, parent, name, false, path) : status;
}

mt_status mt_usd_parse_path(usd_store *store, usd_path anchor, const char *text, size_t length,
                            usd_path *path) {
    *path = length == 0 ? MT_NONE : text[0] == '/' ? USD_ROOT_PATH : anchor;
    for (const char *end = text + length; text < end && *path != MT_NONE;) {
        if (*text == '/' || (*text == '.' && (text + 1 == end || text[1] == '/'))) {
            text++;
        } else if (*text == '.' && text[1] == '.') {
            *path = store->paths[*path].parent;
            text += 2;
        } else {
            const bool is_property = *text == '.';
            const char *start = text + is_property, *name;
            do {
                text++;
            } while (text < end && text[-1] != '}' && !strchr("/.{", *text));
            MT_TRY(mt_usd_intern(store, start, (size_t)(text - start), &name));
            MT_TRY(mt_usd_make_path(store, *path, name, is_property, path));
        }
    }
    return MT_OK;
}

bool mt_usd_path_starts_with(const usd_store *store, usd_path path, usd_path prefix) {
    while (store->paths[path].depth > store->paths[prefix].depth) {
        path = store->paths[path].parent;
    }
    return path == prefix;
}

mt_status mt_usd_replace_prefix(usd_store *store, usd_path path, usd_path from, usd_path to,
                                usd_path *result) {
    if (path == from) {
        *result = to;
        return MT_OK;
    }
    const usd_path_entry entry = store->paths[path];
    MT_TRY(mt_usd_spend(store, 1, sizeof path));
    MT_TRY(mt_usd_replace_prefix(store, entry.parent, from, to, result));
    return mt_usd_make_path(store, *result, entry.name, entry.is_property, result);
}

usd_path_text mt_usd_path_text(const usd_store *store, usd_path path) {
    enum { LONGEST_NAME = 60 };
    usd_path_text result;
    char *end = result.text + sizeof result.text, *start = end - 1;
    *start = '\0';
    for (; path != USD_ROOT_PATH && path != MT_NONE; path = store->paths[path].parent) {
        const usd_path_entry *entry = &store->paths[path];
        const size_t length =
            mt_text_fit(entry->name, strnlen(entry->name, LONGEST_NAME + 1), LONGEST_NAME);
        if (length + sizeof "..." > (size_t)(start - result.text)) {
            start = memset(start - 3, '.', 3);
            break;
        }
        start = memcpy(start - length, entry->name, length);
        *--start = entry->is_property ? '.' : '/';
    }
    memmove(result.text, start, (size_t)(end - start));
    return result;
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
