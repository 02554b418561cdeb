#include "formats/usd/stage/opinions.h"

mt_status mt_usd_map_path(usd_store *store, const usd_path_map *map, usd_path *path) {
    *path = *path == MT_NONE ? MT_NONE : store->paths[*path].plain;
    for (; map && *path != MT_NONE; map = map->outer) {
        if (mt_usd_path_starts_with(store, *path, map->from)) {
            MT_TRY(mt_usd_replace_prefix(store, *path, map->from, map->to, path));
        } else if (!map->keeps_others) {
            *path = MT_NONE;
        }
    }
    return MT_OK;
}

const usd_spec *mt_usd_property_spec(const usd_store *store, const usd_opinion *opinion,
                                     const char *property) {
    return property ? mt_usd_find_spec(&opinion->file->layer,
                                       mt_usd_find_path(store, opinion->spec->path, property, true))
                    : opinion->spec;
}

const usd_value *mt_usd_metadata(const usd_store *store, usd_opinions opinions,
                                 const char *property, usd_key key) {
    const char *name = property ? mt_usd_find_name(store, property) : NULL;
    const usd_value *value = NULL;
    for (size_t i = 0; !value && (name || !property) && i < opinions.count; i++) {
        value = mt_usd_field(mt_usd_property_spec(store, &opinions.list[i], name), key);
    }
    return value;
}

static bool same_item(const usd_item *a, const usd_item *b) {
    return a->name == b->name && a->path == b->path && a->number == b->number &&
           a->time.offset == b->time.offset && a->time.scale == b->time.scale;
}

/* Whether one of the first `count` entries is about the same item. One asset path means different
 * files in different layers, so only a deletion reaches across those. */
static bool is_settled(const usd_entry *entries, size_t count, const usd_entry *entry) {
    const bool is_arc = entry->item.name && strchr(entry->item.name, '.');
    for (size_t i = 0; i < count; i++) {
        if (same_item(&entries[i].item, &entry->item) &&
            (!is_arc || entries[i].item.edit == USD_DELETE ||
             entries[i].source->file == entry->source->file)) {
            return true;
        }
    }
    return false;
}

/* Adds the items that no stronger opinion has placed or deleted. */
static mt_status add_items(usd_store *store, const usd_opinion *opinion, const usd_value *list,
                           bool maps_paths, usd_entry **entries) {
    const size_t stronger = mt_count(*entries);
    MT_TRY(mt_usd_spend(store, list->count, stronger + sizeof **entries));
    for (size_t i = 0; i < list->count; i++) {
        usd_entry entry = {list->items[i], opinion};
        MT_TRY(maps_paths ? mt_usd_map_path(store, opinion->map, &entry.item.path) : MT_OK);
        if (entry.item.edit != USD_REORDER && !is_settled(*entries, stronger, &entry)) {
            MT_TRY(mt_push(*entries, entry));
        }
    }
    return MT_OK;
}

/* What is prepended stays strongest first, and what is appended follows it, strongest last. */
static mt_status put_in_order(usd_entry **entries) {
    const size_t count = mt_count(*entries);
    MT_TRY(mt_reserve(*entries, 2 * count));
    usd_entry *list = *entries, *ordered = list + count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (list[i].item.edit == USD_PREPEND || list[i].item.edit == USD_SET) {
            ordered[kept++] = list[i];
        }
    }
    for (size_t end = count, first = count; end > 0; end = first) {
        while (first > 0 && list[first - 1].source == list[end - 1].source) {
            first--;
        }
        for (size_t i = first; i < end; i++) {
            if (list[i].item.edit == USD_APPEND) {
                ordered[kept++] = list[i];
            }
        }
    }
    memmove(list, ordered, kept * sizeof *list);
    mt_truncate(list, kept);
    return MT_OK;
}

mt_status mt_usd_compose_list(usd_store *store, usd_opinions opinions, const char *property,
                              usd_key key, usd_entry **entries) {
    const char *name = property ? mt_usd_find_name(store, property) : NULL;
    mt_truncate(*entries, 0);
    MT_TRY(mt_usd_spend(store, opinions.count, 1));
    for (size_t i = 0; (name || !property) && i < opinions.count; i++) {
        const usd_opinion *opinion = &opinions.list[i];
        const usd_value *list = mt_usd_field(mt_usd_property_spec(store, opinion, name), key);
        if (list && list->kind == USD_LIST_EDIT) {
            MT_TRY(add_items(store, opinion, list, property != NULL, entries));
            if (list->is_explicit) {
                break;
            }
        }
    }
    return mt_count(*entries) > 0 ? put_in_order(entries) : MT_OK;
}

static mt_status add_new_names(usd_store *store, const usd_value *list, mt_distinct *seen,
                               const char ***names) {
    MT_TRY(mt_usd_spend(store, mt_usd_name_count(list), sizeof **names));
    for (size_t i = 0; i < mt_usd_name_count(list); i++) {
        uint32_t number;
        MT_TRY(mt_distinct_add(seen, (const void *)&list->names[i], sizeof *list->names, &number));
        MT_TRY(number == mt_count(*names) ? mt_push(*names, list->names[i]) : MT_OK);
    }
    return MT_OK;
}

mt_status mt_usd_compose_names(usd_store *store, usd_opinions opinions, usd_key key,
                               const char ***names) {
    mt_distinct seen = {0};
    mt_status status = MT_OK;
    mt_truncate(*names, 0);
    for (size_t i = opinions.count; status == MT_OK && i-- > 0;) {
        status = add_new_names(store, mt_usd_field(opinions.list[i].spec, key), &seen, names);
    }
    mt_distinct_free(&seen);
    return status;
}
