/* The store's paths. Each is a name and a parent, and is made once. */
#include "base/text/text.h"
#include "formats/usd/layer/store.h"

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
