#include "formats/usd/stage/stage.h"

#include "base/io/stream.h"
#include "formats/usd/stage/sites.h"

static double prim_number(const usd_stage *stage, const usd_prim *prim, usd_key key,
                          double fallback) {
    return mt_usd_real(mt_usd_metadata(&stage->store, prim->opinions, NULL, key), fallback);
}

/* "over" never hides a weaker specifier, and neither does a class that the prim only draws on. */
static void describe(usd_prim *prim) {
    prim->type = "";
    prim->specifier = USD_OVER;
    for (size_t i = prim->opinions.count; i-- > 0;) {
        const usd_opinion *opinion = &prim->opinions.list[i];
        const char *type = mt_usd_name(mt_usd_field(opinion->spec, USD_KEY_TYPE_NAME), "");
        const double specifier =
            mt_usd_real(mt_usd_field(opinion->spec, USD_KEY_SPECIFIER), USD_OVER);
        const bool is_drawn_on = opinion->map && opinion->map->from == opinion->spec->path;
        prim->type = type[0] ? type : prim->type;
        if (specifier == USD_DEF) {
            prim->specifier = USD_DEF;
        } else if (specifier == USD_CLASS && !(is_drawn_on && prim->specifier == USD_DEF)) {
            prim->specifier = USD_CLASS;
        }
    }
}

static mt_status add_children(usd_stage *stage, usd_prim *prim, const usd_site *sites);

/* Leaves `*link` NULL if there is no such prim after all. */
static mt_status add_prim(usd_stage *stage, usd_prim *parent, const usd_site *parent_sites,
                          const char *name, usd_prim **link) {
    usd_store *store = &stage->store;
    const bool is_instanceable = prim_number(stage, parent, USD_KEY_INSTANCEABLE, 0) != 0;
    usd_prim *prim;
    usd_site *sites;
    MT_TRY(mt_usd_new(store, prim, 1));
    *prim = (usd_prim){.name = name, .parent = parent, .made = MT_NONE};
    MT_TRY(mt_usd_make_path(store, parent->path, name, false, &prim->path));
    MT_TRY(mt_usd_child_sites(&stage->files, parent_sites, is_instanceable, name, &sites));
    MT_TRY(mt_usd_site_opinions(store, sites, &prim->opinions));
    if (prim->opinions.count == 0 || prim_number(stage, prim, USD_KEY_ACTIVE, 1) == 0) {
        return MT_OK;
    }
    describe(prim);
    if (prim->path >= mt_count(stage->by_path)) {
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
        MT_TRY(mt_resize_zeroed(stage->by_path, 2 * (size_t)prim->path));
    }
    *link = stage->by_path[prim->path] = prim;
    if (mt_usd_metadata(store, prim->opinions, NULL, USD_KEY_CLIPS)) {
        MT_TRY(mt_usd_skip(store, "value clips"));
    }
    if (mt_usd_metadata(store, prim->opinions, NULL, USD_KEY_RELOCATES)) {
        MT_TRY(mt_usd_skip(store, "relocates"));
    }
    return add_children(stage, prim, sites);
}

static mt_status add_children(usd_stage *stage, usd_prim *prim, const usd_site *sites) {
    const char **names = NULL;
    usd_prim **link = &prim->first_child;
    mt_status status =
        mt_usd_compose_names(&stage->store, prim->opinions, USD_KEY_CHILDREN, &names);
    for (size_t i = 0; status == MT_OK && i < mt_count(names); i++) {
        status = add_prim(stage, prim, sites, names[i], link);
        link = *link ? &(*link)->next_sibling : link;
    }
    mt_release(names);
    return status;
}

mt_status mt_usd_stage_open(usd_stage *stage, const mt_input *input, const mt_read_options *options,
                            const mt_context *context) {
    usd_site *sites;
    stage->store = (usd_store){.context = context, .root_name = mt_input_name(input)};
    stage->files = (usd_files){.store = &stage->store, .options = options};
    MT_TRY(mt_usd_store_init(&stage->store));
    MT_TRY(mt_usd_open_root(&stage->files, input, &stage->root_layer));
    MT_TRY(mt_usd_root_site(&stage->files, stage->root_layer, &sites));
    MT_TRY(mt_usd_new(&stage->store, stage->root, 1));
    *stage->root = (usd_prim){.name = "", .type = "", .made = MT_NONE};
    MT_TRY(mt_usd_site_opinions(&stage->store, sites, &stage->root->opinions));
    return add_children(stage, stage->root, sites);
}

void mt_usd_stage_free(usd_stage *stage) {
    mt_release(stage->by_path);
    mt_release(stage->entries);
    mt_usd_files_free(&stage->files);
    mt_usd_store_free(&stage->store);
}

usd_prim *mt_usd_prim_at(const usd_stage *stage, usd_path path) {
    if (path != MT_NONE && stage->store.paths[path].is_property) {
        path = stage->store.paths[path].parent;
    }
    return path < mt_count(stage->by_path) ? stage->by_path[path] : NULL;
}

mt_status mt_usd_first_path(usd_stage *stage, const usd_prim *prim, const char *property,
                            usd_key key, usd_path *path) {
    MT_TRY(mt_usd_compose_list(&stage->store, prim->opinions, property, key, &stage->entries));
    *path = mt_count(stage->entries) > 0 ? stage->entries->item.path : MT_NONE;
    return MT_OK;
}

mt_status mt_usd_inherited_target(usd_stage *stage, const usd_prim *prim, const char *relationship,
                                  usd_prim **target) {
    while (prim && !mt_usd_metadata(&stage->store, prim->opinions, relationship, USD_KEY_TARGETS)) {
        prim = prim->parent;
    }
    usd_path path = MT_NONE;
    MT_TRY(prim ? mt_usd_first_path(stage, prim, relationship, USD_KEY_TARGETS, &path) : MT_OK);
    *target = mt_usd_prim_at(stage, path);
    return MT_OK;
}
