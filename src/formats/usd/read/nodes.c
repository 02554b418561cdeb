#include "formats/usd/read/nodes.h"

#include "formats/usd/read/cameras_lights.h"
#include "formats/usd/read/meshes.h"
#include "formats/usd/read/placement.h"
#include "formats/usd/read/skeletons.h"

#include <stdio.h>

/* What a prim takes from those above it. */
typedef struct ancestry {
    uint32_t node, depth;
    bool is_invisible, is_stand_in; /* a stand-in's purpose is "proxy" or "guide" */
} ancestry;

static mt_status visit(usd_reader *reader, usd_prim *prim, ancestry above);

static bool is_one_of(const usd_prim *prim, const char *const *types) {
    while (*types && !mt_usd_is_a(prim, *types)) {
        types++;
    }
    return *types != NULL;
}

/* Marks the instances whose ids are invisible or inactive. */
static mt_status mask_instances(usd_reader *reader, const usd_prim *prim, size_t count,
                                bool **masked) {
    usd_stage *stage = &reader->stage;
    const usd_value *ids, *invisible;
    MT_TRY(mt_usd_new(reader->store, *masked, count));
    MT_TRY(mt_usd_get(reader, prim, "ids", &ids));
    MT_TRY(mt_usd_get(reader, prim, "invisibleIds", &invisible));
    MT_TRY(mt_usd_compose_list(reader->store, prim->opinions, NULL, USD_KEY_INACTIVE_IDS,
                               &stage->entries));
    const size_t invisible_count = mt_usd_count(invisible, 1);
    const size_t id_count = MT_MIN(mt_usd_count(ids, 1), count);
    for (size_t i = 0; i < invisible_count + mt_count(stage->entries); i++) {
        const double id = i < invisible_count ? mt_usd_number(invisible, i)
                                              : stage->entries[i - invisible_count].item.number;
        MT_TRY(mt_usd_spend(reader->store, 1 + id_count, 1));
        for (size_t k = 0; k < id_count; k++) {
            (*masked)[k] |= mt_usd_number(ids, k) == id;
        }
        if (id_count == 0 && id >= 0 && id < (double)count) {
            (*masked)[(size_t)id] = true;
        }
    }
    return MT_OK;
}

static mt_status add_instance(usd_reader *reader, usd_placement placement, usd_prim *prototype,
                              ancestry above) {
    char name[64];
    snprintf(name, sizeof name, "instance%zu", placement.item);
    MT_TRY(mt_usd_add_node(reader, name, above.node, &placement.node));
    MT_TRY(mt_usd_place(reader, &placement));
    above.node = placement.node;
    const size_t first_deformed = mt_count(reader->deformed);
    MT_TRY(visit(reader, prototype, above));
    return mt_usd_bind_meshes(reader, first_deformed);
}

static mt_status read_instancer(usd_reader *reader, const usd_prim *prim, ancestry above) {
    const char *const arrays[] = {
        "positions",
        mt_usd_uniform(reader, prim, "orientationsf") ? "orientationsf" : "orientations", "scales"};
    const usd_value *choices;
    const usd_entry *prototypes;
    usd_placement placement;
    bool *masked;
    MT_TRY(mt_usd_get(reader, prim, "protoIndices", &choices));
    MT_TRY(mask_instances(reader, prim, mt_usd_count(choices, 1), &masked));
    MT_TRY(mt_usd_read_arrays(reader, prim, arrays, &placement));
    MT_TRY(mt_usd_compose_list(reader->store, prim->opinions, "prototypes", USD_KEY_TARGETS,
                               &reader->stage.entries));
    MT_TRY(mt_usd_keep(reader->store, prototypes, reader->stage.entries));
    const size_t prototype_count = mt_count(reader->stage.entries);
    for (; placement.item < mt_usd_count(choices, 1); placement.item++) {
        const uint32_t choice = mt_usd_index(choices, placement.item, prototype_count);
        usd_prim *prototype =
            choice == MT_NONE ? NULL : mt_usd_prim_at(&reader->stage, prototypes[choice].item.path);
        if (!prototype) {
            MT_TRY(mt_usd_warn_in(reader, prim, MT_W_BROKEN_REFERENCE, "%s",
                                  "an instance's prototype is not on the stage"));
        } else if (!masked[placement.item]) {
            MT_TRY(add_instance(reader, placement, prototype, above));
        }
    }
    return MT_OK;
}

static bool is_group(const usd_prim *prim) {
    return is_one_of(prim, (const char *[]){"Xform", "Scope", "SkelRoot", "", NULL});
}

/* What is hidden is left out, but a hidden skeleton may move what is shown. */
static mt_status read_contents(usd_reader *reader, usd_prim *prim, ancestry own) {
    if (mt_usd_is_a(prim, "Skeleton")) {
        return mt_usd_read_skeleton(reader, prim, own.node);
    }
    if (is_group(prim)) {
        return MT_OK;
    }
    if (own.is_invisible || own.is_stand_in) {
        return mt_usd_remark(reader->store, MT_NOTE, MT_W_IGNORED_DATA, "%s",
                             own.is_invisible ? "invisible prims" : "proxy and guide prims");
    }
    if (mt_usd_is_a(prim, "Mesh")) {
        return mt_usd_read_mesh(reader, prim, own.node);
    }
    if (mt_usd_is_a(prim, "PointInstancer")) {
        return read_instancer(reader, prim, own);
    }
    if (mt_usd_is_a(prim, "Camera")) {
        return mt_usd_read_camera(reader, prim, own.node);
    }
    if (mt_usd_is_a(prim, "DistantLight") || mt_usd_is_a(prim, "SphereLight")) {
        return mt_usd_read_light(reader, prim, own.node);
    }
    return mt_usd_skip(reader->store, "%s prims", prim->type);
}

static mt_status add_node(usd_reader *reader, const usd_prim *prim, ancestry *own) {
    usd_placement placement = {.prim = prim};
    bool resets = false;
    if (!mt_usd_is_a(prim, "Scope") && !mt_usd_is_a(prim, "")) {
        MT_TRY(mt_usd_read_operations(reader, prim, &placement, &resets));
    }
    MT_TRY(mt_usd_add_node(reader, mt_usd_label(reader, prim), resets ? MT_NONE : own->node,
                           &placement.node));
    own->node = placement.node;
    return mt_usd_place(reader, &placement);
}

/* The node must be the last. */
static void remove_if_empty(usd_reader *reader, uint32_t index) {
    mt_scene_node *node = &reader->scene->nodes[index];
    if (node->mesh == MT_NONE && node->camera == MT_NONE && node->light == MT_NONE) {
        if (mt_count(reader->moving_nodes) > 0 && mt_last(reader->moving_nodes).node == index) {
            (void)mt_pop(reader->moving_nodes);
        }
        free(node->name);
        (void)mt_pop(reader->scene->nodes);
    }
}

static mt_status visit_children(usd_reader *reader, const usd_prim *prim, ancestry own) {
    /* These are read through the prims that use them. */
    static const char *const parts[] = {"Material",   "Shader",        "NodeGraph", "GeomSubset",
                                        "BlendShape", "SkelAnimation", NULL};
    for (usd_prim *child = prim->first_child; child; child = child->next_sibling) {
        MT_TRY(mt_usd_spend(reader->store, 1, 8));
        if (child->specifier == USD_DEF && !is_one_of(child, parts)) {
            MT_TRY(visit(reader, child, own));
        }
    }
    return MT_OK;
}

static mt_status visit(usd_reader *reader, usd_prim *prim, ancestry above) {
    if (above.depth == USD_MAX_DEPTH) {
        return mt_usd_fail_in(reader, prim, MT_E_TOO_LARGE,
                              "instances are nested more than %d deep, or hold themselves",
                              USD_MAX_DEPTH);
    }
    /* Each look-up goes through the opinions, and some through the ancestors. */
    MT_TRY(mt_usd_spend(reader->store,
                        prim->opinions.count + reader->store->paths[prim->path].depth, 16));
    const usd_value *visibility, *purpose = mt_usd_uniform(reader, prim, "purpose");
    MT_TRY(mt_usd_get(reader, prim, "visibility", &visibility));
    ancestry own = {above.node, above.depth + 1,
                    above.is_invisible || mt_usd_name_is(visibility, "invisible"),
                    purpose ? mt_usd_name_is(purpose, "proxy") || mt_usd_name_is(purpose, "guide")
                            : above.is_stand_in};
    MT_TRY(add_node(reader, prim, &own));
    MT_TRY(read_contents(reader, prim, own));
    MT_TRY(mt_usd_is_a(prim, "PointInstancer") ? MT_OK : visit_children(reader, prim, own));
    const bool stands_alone = mt_usd_is_a(prim, "Skeleton") ||
                              (mt_usd_is_a(prim, "Xform") && !own.is_invisible && !own.is_stand_in);
    if (!stands_alone && own.node + 1 == mt_count(reader->scene->nodes)) {
        remove_if_empty(reader, own.node);
    }
    return MT_OK;
}

mt_status mt_usd_read_nodes(usd_reader *reader) {
    MT_TRY(visit_children(reader, reader->stage.root, (ancestry){.node = MT_NONE}));
    return mt_usd_bind_meshes(reader, 0);
}
