/* Storing records, and finding things in them. */
#include "formats/fbx/syntax/tree.h"

enum { LONGEST_SHARED_STRING = 32 };

void mt_fbx_tree_free(fbx_tree *tree) {
    mt_arena_free(&tree->arena);
    mt_release(tree->records);
    mt_fbx_source_close(&tree->source);
}

static mt_status copy_string(fbx_tree *tree, const char *text, size_t length, const char **copy) {
    void *room;
    MT_TRY(mt_arena_allocate(&tree->arena, length + 1, &room));
    *copy = memcpy(room, text, length);
    return MT_OK;
}

/* For strings this short, a loop of a few words is faster than a call to memcmp(). */
static bool same_bytes(const char *a, const char *b, size_t length) {
    if (length < 4) {
        return a[0] == b[0] && a[length / 2] == b[length / 2] && a[length - 1] == b[length - 1];
    }
    bool same = memcmp(a + length - 4, b + length - 4, 4) == 0;
    for (size_t i = 0; i + 4 < length; i += 4) {
        same &= memcmp(a + i, b + i, 4) == 0;
    }
    return same;
}

mt_status mt_fbx_tree_keep(fbx_tree *tree, const char *text, size_t length, const char **copy) {
    if (length == 0) {
        *copy = "";
        return MT_OK;
    }
    if (length > LONGEST_SHARED_STRING) {
        return copy_string(tree, text, length, copy);
    }
    /* Three letters and the length tell the format's few hundred words apart well enough. */
    const uint8_t *bytes = (const uint8_t *)text;
    const size_t hash =
        length * 131 + (size_t)(bytes[0] * 31 + bytes[length / 2] * 7 + bytes[length - 1]);
    struct fbx_recent_string *recent = &tree->recent[hash % MT_LENGTH(tree->recent)];
    if (recent->length != length || !same_bytes(recent->text, text, length)) {
        MT_TRY(copy_string(tree, text, length, &recent->text));
        recent->length = length;
    }
    *copy = recent->text;
    return MT_OK;
}

mt_status mt_fbx_tree_add(fbx_tree *tree, const char *name, size_t length, uint64_t offset) {
    if (mt_count(tree->records) == UINT32_MAX - 1) {
        return MT_OUT_OF_MEMORY;
    }
    MT_TRY(mt_push(tree->records,
                   (fbx_record){.offset = offset, .extent = 1, .name_length = (uint8_t)length}));
    return mt_fbx_tree_keep(tree, name, length, &mt_last(tree->records).name);
}

mt_status mt_fbx_tree_add_values(fbx_tree *tree, size_t count, fbx_value **values) {
    void *room;
    MT_TRY(mt_arena_allocate(&tree->arena, count * sizeof **values, &room));
    mt_last(tree->records).values = *values = room;
    mt_last(tree->records).value_count = (uint8_t)count;
    return MT_OK;
}

mt_status mt_fbx_check_version(const fbx_tree *tree, const mt_context *context) {
    if (tree->version < FBX_OLDEST_VERSION) {
        return mt_fail(context, MT_E_UNSUPPORTED, mt_in_file(tree->source.name),
                       "FBX version %u is too old: versions %d to %d can be read", tree->version,
                       FBX_OLDEST_VERSION, FBX_NEWEST_VERSION);
    }
    return MT_OK;
}

double mt_fbx_number(const fbx_record *record, size_t index, double fallback) {
    if (!record || index >= record->value_count || record->values[index].kind == FBX_STRING) {
        return fallback;
    }
    return mt_fbx_number_of(record->values[index]);
}

const char *mt_fbx_string(const fbx_record *record, size_t index) {
    const bool present =
        record && index < record->value_count && record->values[index].kind == FBX_STRING;
    return present ? record->values[index].string : "";
}
