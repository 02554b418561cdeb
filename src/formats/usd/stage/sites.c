#include "formats/usd/stage/sites.h"

/* From the strongest to the weakest. */
typedef enum arc_kind { LOCAL, INHERIT, VARIANT, REFERENCE, PAYLOAD, SPECIALIZE } arc_kind;

struct usd_site {
    const usd_layer_stack *stack;
    const usd_path_map *map;
    usd_time_map time;
    usd_opinions opinions;
    usd_site *parent, *first_child, *next_sibling;
    usd_path path;
    arc_kind arc;
    uint32_t depth;              /* how many arcs lead to it */
    bool is_ancestral;           /* its arc was authored on an ancestor of the prim */
    bool is_silent;              /* an instance has shut its opinions out */
    bool has_arcs, has_variants; /* whether those of its own have been followed */
};

/* The site after this one, depth first, within the tree of `top`. */
static usd_site *next_site(const usd_site *site, const usd_site *top) {
    if (site->first_child) {
        return site->first_child;
    }
    while (site != top && !site->next_sibling) {
        site = site->parent;
    }
    return site == top ? NULL : site->next_sibling;
}

static mt_status find_opinions(usd_store *store, usd_site *site) {
    const usd_stacked_layer *layers = site->stack->layers;
    const size_t layer_count = site->is_silent ? 0 : site->stack->count;
    size_t count = 0;
    for (size_t i = 0; i < layer_count; i++) {
        count += mt_usd_find_spec(&layers[i].file->layer, site->path) != NULL;
    }
    usd_opinion *list;
    MT_TRY(mt_usd_spend(store, 1 + layer_count, 8));
    MT_TRY(mt_usd_new(store, list, count));
    site->opinions = (usd_opinions){list, count};
    for (size_t i = 0; i < layer_count; i++) {
        const usd_spec *spec = mt_usd_find_spec(&layers[i].file->layer, site->path);
        if (spec) {
            *list++ = (usd_opinion){layers[i].file, spec, site->map,
                                    mt_usd_chain_times(site->time, layers[i].time)};
        }
    }
    return MT_OK;
}

/* Copies the tree with `name` added to each path, less the branches that have nothing to say. */
static mt_status descend(usd_store *store, const usd_site *from, const char *name, bool silences,
                         usd_site *to) {
    usd_site site = *from;
    site.first_child = site.next_sibling = NULL;
    site.has_arcs = site.has_variants = false;
    site.is_ancestral = true;
    site.is_silent |= silences || from->opinions.count == 0;
    MT_TRY(site.is_silent ? MT_OK : mt_usd_make_path(store, from->path, name, false, &site.path));
    MT_TRY(find_opinions(store, &site));
    *to = site;
    usd_site **link = &to->first_child;
    for (const usd_site *child = from->first_child; child; child = child->next_sibling) {
        usd_site copy;
        MT_TRY(descend(store, child, name, silences && child->is_ancestral, &copy));
        if (copy.opinions.count > 0 || copy.first_child) {
            MT_TRY(mt_usd_new(store, *link, 1));
            **link = copy;
            for (usd_site *inner = copy.first_child; inner; inner = inner->next_sibling) {
                inner->parent = *link;
            }
            (*link)->parent = to;
            link = &(*link)->next_sibling;
        }
    }
    return MT_OK;
}

/* Among arcs of one kind, the prim's own are stronger than its ancestors', in their own order. */
static mt_status attach(usd_store *store, usd_site *site) {
    usd_site **link = &site->parent->first_child;
    while (*link &&
           ((*link)->arc < site->arc || ((*link)->arc == site->arc && !(*link)->is_ancestral))) {
        MT_TRY(mt_usd_spend(store, 1, 1));
        link = &(*link)->next_sibling;
    }
    site->is_ancestral = false;
    site->next_sibling = *link;
    *link = site;
    return MT_OK;
}

/* A site behind an arc from `parent`. It is not yet among the parent's children. */
static mt_status new_site(usd_store *store, usd_site *parent, arc_kind arc,
                          const usd_layer_stack *stack, usd_path path, usd_site **site) {
    MT_TRY(mt_usd_new(store, *site, 1));
    **site = (usd_site){stack,
                        parent->map,
                        parent->time,
                        .parent = parent,
                        .path = path,
                        .arc = arc,
                        .depth = parent->depth + 1};
    if (parent->depth == USD_MAX_ARC_DEPTH) {
        return mt_fail(store->context, MT_E_TOO_LARGE, mt_in_file(store->root_name),
                       "%s: composition arcs are nested more than %d deep",
                       mt_usd_path_text(store, parent->path).text, USD_MAX_ARC_DEPTH);
    }
    if (arc != VARIANT) {
        usd_path_map *map;
        MT_TRY(mt_usd_new(store, map, 1));
        *map = (usd_path_map){store->paths[path].plain, store->paths[parent->path].plain,
                              stack == parent->stack, parent->map};
        (*site)->map = map;
    }
    return MT_OK;
}

static mt_status follow_all(usd_files *files, usd_site *top);

/* Moves a new site to `path`, with all that the arcs of the path's ancestors bring to it. */
static mt_status reach(usd_files *files, usd_site *site, usd_path path) {
    const usd_path_entry entry = files->store->paths[path];
    if (entry.depth <= 1) {
        site->path = path;
        return find_opinions(files->store, site);
    }
    MT_TRY(reach(files, site, entry.parent));
    MT_TRY(follow_all(files, site));
    const usd_site above = *site;
    return descend(files->store, &above, entry.name, false, site);
}

static bool makes_cycle(const usd_store *store, const usd_site *site, const usd_layer_stack *stack,
                        usd_path path) {
    for (; site; site = site->parent) {
        const usd_path own = store->paths[site->path].plain;
        if (site->stack == stack && !site->is_silent &&
            (mt_usd_path_starts_with(store, own, path) ||
             mt_usd_path_starts_with(store, path, own))) {
            return true;
        }
    }
    return false;
}

/* A class may be overridden in each layer stack that leads to the one that inherits it. */
static mt_status imply_class(usd_store *store, const usd_site *site, usd_path path) {
    for (; site->parent; site = site->parent) {
        usd_site *outer = site->parent, *implied;
        if (site->arc != VARIANT) {
            const usd_path_map step = {site->map->from, site->map->to, true, NULL};
            MT_TRY(mt_usd_map_path(store, &step, &path));
        }
        if (outer->stack != site->stack && !outer->is_silent &&
            !makes_cycle(store, outer, outer->stack, path)) {
            MT_TRY(new_site(store, outer, INHERIT, outer->stack, path, &implied));
            MT_TRY(find_opinions(store, implied));
            MT_TRY(implied->opinions.count > 0 ? attach(store, implied) : MT_OK);
        }
    }
    return MT_OK;
}

static mt_status warn_of_arc(usd_store *store, const usd_entry *entry, usd_path target,
                             const char *problem) {
    return mt_usd_warn(store, MT_W_BROKEN_REFERENCE, "%s: the arc to @%s@<%s> %s",
                       mt_usd_path_text(store, entry->source->spec->path).text,
                       entry->item.name ? entry->item.name : "",
                       mt_usd_path_text(store, target).text, problem);
}

static mt_status follow_arc(usd_files *files, usd_site *parent, arc_kind arc,
                            const usd_entry *entry) {
    usd_store *store = files->store;
    const usd_layer_stack *stack = parent->stack;
    usd_file *user = entry->source->file, *used = user;
    const bool is_external = entry->item.name && entry->item.name[0];
    if (is_external) {
        MT_TRY(mt_usd_open_layer(files, user, entry->item.name, &used));
        if (!used) {
            return MT_OK;
        }
        MT_TRY(mt_usd_layer_stack(files, used, &stack));
    }
    usd_path path = entry->item.path;
    if (path == MT_NONE) {
        const char *name =
            mt_usd_name(mt_usd_layer_field(stack->layers->file, USD_KEY_DEFAULT_PRIM), "");
        MT_TRY(mt_usd_parse_path(store, USD_ROOT_PATH, name, strlen(name), &path));
    }
    if (path == MT_NONE || path == USD_ROOT_PATH || store->paths[path].is_property) {
        return warn_of_arc(store, entry, path, "names no prim, and finds no default one");
    }
    path = store->paths[path].plain;
    if (makes_cycle(store, parent, stack, path)) {
        return warn_of_arc(store, entry, path, "makes a cycle, and is cut");
    }
    usd_site *site;
    MT_TRY(new_site(store, parent, arc, stack, path, &site));
    site->time = mt_usd_chain_times(is_external ? entry->source->time : parent->time,
                                    mt_usd_time_between(used, user, entry->item.time));
    MT_TRY(reach(files, site, path));
    MT_TRY(arc == INHERIT ? imply_class(store, parent, path) : MT_OK);
    if (site->opinions.count > 0 || site->first_child) {
        return attach(store, site);
    }
    return arc == REFERENCE || arc == PAYLOAD ? warn_of_arc(store, entry, path, "leads nowhere")
                                              : MT_OK;
}

static mt_status follow_arcs(usd_files *files, usd_site *site, usd_entry **entries) {
    static const struct {
        usd_key key;
        arc_kind arc;
    } lists[] = {{USD_KEY_REFERENCES, REFERENCE},
                 {USD_KEY_PAYLOAD, PAYLOAD},
                 {USD_KEY_INHERITS, INHERIT},
                 {USD_KEY_SPECIALIZES, SPECIALIZE}};
    site->has_arcs = true;
    for (size_t i = 0; i < MT_LENGTH(lists); i++) {
        MT_TRY(mt_usd_compose_list(files->store, site->opinions, NULL, lists[i].key, entries));
        for (size_t k = 0; k < mt_count(*entries); k++) {
            MT_TRY(follow_arc(files, site, lists[i].arc, &(*entries)[k]));
        }
    }
    return MT_OK;
}

/* The strongest selection in the whole tree counts, wherever the set is defined. */
static mt_status find_selection(usd_store *store, const usd_site *top, const char *set,
                                const char **selection) {
    *selection = NULL;
    for (const usd_site *site = top; site && !*selection; site = next_site(site, top)) {
        for (size_t i = 0; !*selection && i < site->opinions.count; i++) {
            const usd_value *selections =
                mt_usd_field(site->opinions.list[i].spec, USD_KEY_VARIANT_SELECTION);
            MT_TRY(mt_usd_spend(store, 1 + mt_usd_name_count(selections), 8));
            *selection = mt_usd_entry(selections, set);
        }
    }
    return MT_OK;
}

/* Adds the selected variant of each of the site's sets. */
static mt_status follow_variants(usd_files *files, usd_site *top, usd_site *site,
                                 usd_entry **sets) {
    usd_store *store = files->store;
    site->has_variants = true;
    MT_TRY(mt_usd_compose_list(store, site->opinions, NULL, USD_KEY_VARIANT_SETS, sets));
    for (size_t i = 0; i < mt_count(*sets); i++) {
        const char *set = (*sets)[i].item.name ? (*sets)[i].item.name : "", *selection;
        MT_TRY(find_selection(store, top, set, &selection));
        if (!selection || !selection[0]) {
            MT_TRY(mt_usd_remark(store, MT_NOTE, MT_W_IGNORED_DATA,
                                 "the variant set '%s', which has no selection", set));
            continue;
        }
        usd_path path;
        usd_site *variant;
        MT_TRY(mt_usd_variant_path(store, site->path, set, selection, &path));
        MT_TRY(new_site(store, site, VARIANT, site->stack, path, &variant));
        MT_TRY(find_opinions(store, variant));
        MT_TRY(attach(store, variant));
    }
    return MT_OK;
}

/* Variants wait until no other arc is left, since any site may hold their selections. */
static mt_status follow_in_turn(usd_files *files, usd_site *top, usd_entry **entries) {
    for (bool changed = true; changed;) {
        usd_site *waiting = NULL;
        changed = false;
        for (usd_site *site = top; site; site = next_site(site, top)) {
            MT_TRY(mt_usd_spend(files->store, 1, 4));
            if (!site->has_arcs) {
                MT_TRY(follow_arcs(files, site, entries));
                changed = true;
                site->has_variants =
                    !mt_usd_metadata(files->store, site->opinions, NULL, USD_KEY_VARIANT_SETS);
            }
            waiting = waiting || site->has_variants ? waiting : site;
        }
        if (waiting && !changed) {
            MT_TRY(follow_variants(files, top, waiting, entries));
            changed = true;
        }
    }
    return MT_OK;
}

static mt_status follow_all(usd_files *files, usd_site *top) {
    usd_entry *entries = NULL;
    const mt_status status = follow_in_turn(files, top, &entries);
    mt_release(entries);
    return status;
}

mt_status mt_usd_root_site(usd_files *files, usd_file *root, usd_site **tree) {
    MT_TRY(mt_usd_new(files->store, *tree, 1));
    (*tree)->time.scale = 1;
    MT_TRY(mt_usd_layer_stack(files, root, &(*tree)->stack));
    return find_opinions(files->store, *tree);
}

mt_status mt_usd_child_sites(usd_files *files, const usd_site *parent, bool is_instanceable,
                             const char *name, usd_site **tree) {
    const usd_site *own_arc = is_instanceable ? parent->first_child : NULL;
    while (own_arc && own_arc->is_ancestral) {
        own_arc = next_site(own_arc, parent);
    }
    MT_TRY(mt_usd_new(files->store, *tree, 1));
    MT_TRY(descend(files->store, parent, name, own_arc != NULL, *tree));
    return follow_all(files, *tree);
}

/* What a prim specializes is weaker than all else, however deep the arc lies. */
static void list_opinions(const usd_site *site, bool specialized, bool wanted, usd_opinion **end) {
    specialized |= site->arc == SPECIALIZE;
    for (size_t i = 0; specialized == wanted && i < site->opinions.count; i++) {
        *(*end)++ = site->opinions.list[i];
    }
    for (const usd_site *child = site->first_child; child; child = child->next_sibling) {
        list_opinions(child, specialized, wanted, end);
    }
}

mt_status mt_usd_site_opinions(usd_store *store, const usd_site *tree, usd_opinions *opinions) {
    usd_opinion *list;
    opinions->count = tree->opinions.count;
    for (const usd_site *site = tree->first_child; site; site = next_site(site, tree)) {
        opinions->count += site->opinions.count;
    }
    MT_TRY(mt_usd_new(store, list, opinions->count));
    opinions->list = list;
    list_opinions(tree, false, false, &list);
    list_opinions(tree, false, true, &list);
    return MT_OK;
}
