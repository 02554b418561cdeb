/* Makes one joint list and one morph list of all the skins, rigid nodes and mesh instances.
 *
 * A glTF node may have any number of inverse binds, one for each skin, where a joint has one. The
 * first goes to the joint that is named after the node, and each other to an alias: a child of that
 * joint, at the identity. A rigid mesh needs no alias if it can be moved into its joint's bind
 * space instead, which also keeps a model that is written with its rig in one piece. */
#include "formats/gltf/read/reader.h"

#include <stdio.h>

typedef struct binding {
    uint32_t node;
    uint32_t joint;
    float inverse_bind[16];
} binding;

typedef struct rig_builder {
    mt_gltf_reader *reader;
    mt_rig *rig;
    bool *bound; /* per node: whether its joint has its inverse bind yet */
    binding *bindings;
    mt_index_table table;
} rig_builder;

typedef struct binding_key {
    const binding *bindings;
    const binding *wanted;
} binding_key;

static mt_status append_joint(rig_builder *builder, const char *name, uint32_t number,
                              uint32_t *joint) {
    const mt_gltf_document *document = &builder->reader->document;
    *joint = (uint32_t)mt_count(builder->rig->joints);
    return mt_rig_add_joint(builder->rig, name, number, mt_gltf_place(document), document->context);
}

static mt_status make_joint(rig_builder *builder, uint32_t index) {
    mt_gltf_node *node = &builder->reader->nodes[index];
    if (node->joint != MT_NONE) {
        return MT_OK;
    }
    char numbered[24];
    snprintf(numbered, sizeof numbered, "node%u", index);
    MT_TRY(append_joint(builder, node->name ? node->name : numbered, index, &node->joint));
    builder->rig->joints[node->joint].rest = node->rest;
    mt_names *ignored = &builder->reader->document.ignored;
    return node->sheared ? mt_gltf_omit(ignored, "shear in a joint's matrix") : MT_OK;
}

/* Afterwards the skin's list holds nodes, until bind_skin turns them into joints. */
static mt_status make_skin_joints(rig_builder *builder, uint32_t skin) {
    mt_gltf_reader *reader = builder->reader;
    const mt_gltf_value joints =
        mt_gltf_require(mt_gltf_entry(&reader->document, "skins", skin), "joints");
    for (size_t i = 0; i < mt_gltf_length(joints); i++) {
        const uint32_t node = mt_gltf_index(mt_gltf_at(joints, i), "nodes");
        MT_TRY(reader->document.status);
        MT_TRY(mt_push(reader->skin_joints[skin], node));
        MT_TRY(make_joint(builder, node));
    }
    return reader->document.status;
}

static bool has_rigid_mesh(const mt_gltf_node *node) {
    return node->in_scene && node->mesh != MT_NONE && node->skin == MT_NONE;
}

/* Rigid meshes, animated nodes of the scene, and those ancestors of joints that move them. */
static mt_status make_other_joints(rig_builder *builder) {
    const mt_gltf_reader *reader = builder->reader;
    const size_t count = mt_count(reader->nodes);
    bool *matters = NULL;
    mt_status status = mt_resize_zeroed(matters, count);
    for (size_t i = count; status == MT_OK && i-- > 0;) {
        const uint32_t index = reader->order[i];
        const mt_gltf_node *node = &reader->nodes[index];
        matters[index] |=
            node->joint != MT_NONE || has_rigid_mesh(node) || (node->animated && node->in_scene);
        if (matters[index] && node->parent != MT_NONE) {
            matters[node->parent] = true;
        }
    }
    for (uint32_t i = 0; status == MT_OK && i < count; i++) {
        const mt_gltf_node *node = &reader->nodes[i];
        const bool moves = node->animated || !mt_daffine_is_identity(&node->local);
        if (has_rigid_mesh(node) || (matters[i] && moves)) {
            status = make_joint(builder, i);
        }
    }
    mt_release(matters);
    return status;
}

static mt_status link_parents(rig_builder *builder) {
    mt_gltf_reader *reader = builder->reader;
    MT_TRY(mt_resize(reader->integers, mt_count(reader->nodes)));
    uint32_t *nearest_joint = reader->integers;
    for (size_t i = 0; i < mt_count(reader->order); i++) {
        const mt_gltf_node *node = &reader->nodes[reader->order[i]];
        const uint32_t above = node->parent == MT_NONE ? MT_NONE : nearest_joint[node->parent];
        nearest_joint[reader->order[i]] = node->joint == MT_NONE ? above : node->joint;
        if (node->joint != MT_NONE) {
            builder->rig->joints[node->joint].parent = above;
        }
    }
    return MT_OK;
}

static bool binding_matches(const void *key, uint32_t index) {
    const binding_key *sought = key;
    const binding *candidate = &sought->bindings[index];
    bool same = candidate->node == sought->wanted->node;
    for (int i = 0; i < 16; i++) {
        same &= candidate->inverse_bind[i] == sought->wanted->inverse_bind[i];
    }
    return same;
}

/* Finds or makes the joint that follows `node` with this inverse bind. */
static mt_status bind(rig_builder *builder, uint32_t node, const mt_daffine *inverse_bind,
                      uint32_t *joint) {
    binding wanted = {.node = node, .joint = builder->reader->nodes[node].joint};
    mt_mat4_store(wanted.inverse_bind, mt_daffine_matrix(inverse_bind));
    const uint64_t hash = mt_hash(&wanted, sizeof wanted);
    const binding_key key = {builder->bindings, &wanted};
    const uint32_t found = mt_index_table_find(&builder->table, hash, binding_matches, &key);
    if (found != MT_NONE) {
        *joint = builder->bindings[found].joint;
        return MT_OK;
    }
    if (builder->bound[node]) {
        const uint32_t parent = wanted.joint;
        const char *name = builder->rig->joints[parent].name;
        MT_TRY(
            mt_gltf_spend(mt_gltf_entry(&builder->reader->document, "nodes", node), strlen(name)));
        MT_TRY(
            append_joint(builder, name, (uint32_t)mt_count(builder->rig->joints), &wanted.joint));
        builder->rig->joints[wanted.joint].parent = parent;
    }
    builder->bound[node] = true;
    *joint = wanted.joint;
    memcpy(builder->rig->joints[*joint].inverse_bind, wanted.inverse_bind,
           sizeof wanted.inverse_bind);
    MT_TRY(mt_push(builder->bindings, wanted));
    return mt_index_table_add(&builder->table, hash, (uint32_t)mt_count(builder->bindings) - 1);
}

static mt_status bind_skin(rig_builder *builder, uint32_t skin) {
    mt_gltf_reader *reader = builder->reader;
    uint32_t *joints = reader->skin_joints[skin];
    const uint32_t count = (uint32_t)mt_count(joints);
    const mt_gltf_value matrices =
        mt_gltf_get(mt_gltf_entry(&reader->document, "skins", skin), "inverseBindMatrices");
    if (matrices.json) {
        mt_gltf_accessor accessor;
        MT_TRY(mt_gltf_accessor_open(matrices, 16, 16, &accessor));
        if (accessor.count < count) {
            return mt_gltf_fail(matrices, MT_E_BAD_RIG, "has %u matrices for %u joints",
                                accessor.count, count);
        }
        MT_TRY(mt_gltf_read_floats(&accessor, (mt_gltf_range){0, count}, &reader->floats, NULL));
    }
    for (size_t i = 0; i < count; i++) {
        const mt_daffine inverse_bind =
            matrices.json ? mt_daffine_of_matrix(mt_mat4_load(reader->floats + 16 * i))
                          : MT_DAFFINE_IDENTITY;
        MT_TRY(bind(builder, joints[i], &inverse_bind, &joints[i]));
    }
    return MT_OK;
}

/* A joint that no skin binds is bound where it rests, if that can be undone: a mesh that is
 * shrunk there would lose its shape to rounding before it grew. */
static mt_status bind_node(rig_builder *builder, uint32_t index) {
    mt_gltf_node *node = &builder->reader->nodes[index];
    mt_daffine inverse;
    node->mesh_joint = node->joint;
    if (!builder->bound[index] && !node->starts_tiny && mt_daffine_invert(&node->world, &inverse)) {
        return bind(builder, index, &inverse, &node->mesh_joint);
    }
    if (builder->bound[index]) {
        inverse =
            mt_daffine_of_matrix(mt_mat4_load(builder->rig->joints[node->joint].inverse_bind));
        if (!has_rigid_mesh(node) || mt_daffine_invert(&inverse, &node->to_bind)) {
            return MT_OK;
        }
    }
    node->to_bind = MT_DAFFINE_IDENTITY;
    return bind(builder, index, &node->to_bind, &node->mesh_joint);
}

static mt_status find_mirroring_joints(const rig_builder *builder) {
    mt_gltf_reader *reader = builder->reader;
    MT_TRY(mt_resize_zeroed(reader->mirroring_joints, mt_count(builder->rig->joints)));
    for (size_t i = 0; i < mt_count(builder->bindings); i++) {
        const binding *each = &builder->bindings[i];
        const mt_daffine inverse_bind = mt_daffine_of_matrix(mt_mat4_load(each->inverse_bind));
        reader->mirroring_joints[each->joint] =
            reader->nodes[each->node].mirrored != (mt_daffine_determinant(&inverse_bind) < 0);
    }
    return MT_OK;
}

/* The joints of skins come first and in the file's order, as an engine's palette has them. */
static mt_status build_joints(rig_builder *builder) {
    mt_gltf_reader *reader = builder->reader;
    const size_t skin_count = mt_count(reader->skin_joints);
    MT_TRY(mt_resize_zeroed(builder->bound, mt_count(reader->nodes)));
    for (uint32_t skin = 0; skin < skin_count; skin++) {
        MT_TRY(reader->skin_joints[skin] ? make_skin_joints(builder, skin) : MT_OK);
    }
    MT_TRY(make_other_joints(builder));
    MT_TRY(link_parents(builder));
    for (uint32_t skin = 0; skin < skin_count; skin++) {
        MT_TRY(reader->skin_joints[skin] ? bind_skin(builder, skin) : MT_OK);
    }
    for (uint32_t i = 0; i < mt_count(reader->nodes); i++) {
        MT_TRY(reader->nodes[i].joint != MT_NONE ? bind_node(builder, i) : MT_OK);
        if (reader->nodes[i].skin != MT_NONE) {
            reader->nodes[i].to_bind = MT_DAFFINE_IDENTITY;
        }
    }
    MT_TRY(find_mirroring_joints(builder));
    return mt_rig_finish(builder->rig, mt_gltf_place(&reader->document), reader->document.context);
}

/* Each instance of a mesh has morphs of its own, since each may be animated in its own way. */
static mt_status add_morphs(mt_gltf_reader *reader, uint32_t index) {
    mt_rig *rig = reader->model->rig;
    mt_gltf_node *node = &reader->nodes[index];
    const mt_gltf_value mesh = mt_gltf_entry(&reader->document, "meshes", node->mesh);
    mt_gltf_value weights =
        mt_gltf_get(mt_gltf_entry(&reader->document, "nodes", index), "weights");
    if (!weights.json) {
        weights = mt_gltf_get(mesh, "weights");
    }
    if (node->morph_count > 0 && weights.json && mt_gltf_length(weights) != node->morph_count) {
        return mt_gltf_fail(weights, MT_E_MALFORMED, "needs one for each of %u morph targets",
                            node->morph_count);
    }
    /* By convention; extras may hold anything. */
    const json_t *names = json_object_get(mt_gltf_get(mesh, "extras").json, "targetNames");
    node->first_morph = (uint32_t)mt_count(rig->morphs);
    for (size_t i = 0; i < node->morph_count; i++) {
        char number[24];
        snprintf(number, sizeof number, "%zu", mt_count(rig->morphs));
        const char *given = json_string_value(json_array_get(names, i));
        const char *name = given && given[0] ? given : number;
        const float weight = (float)mt_gltf_number(mt_gltf_at(weights, i), 0);
        MT_TRY(mt_gltf_spend(mesh, MT_GLTF_RECORD_COST + strlen(name)));
        MT_TRY(mt_push(reader->model->morph_targets, (mt_morph_target){0}));
        MT_TRY(mt_push(rig->morphs, (mt_morph){.rest_weight = weight}));
        MT_TRY(mt_allocated(mt_last(rig->morphs).name = strdup(name)));
    }
    return reader->document.status;
}

/* Counts each instance's morph targets, and gives each skin that is used an empty list. */
static mt_status survey_instances(mt_gltf_reader *reader, bool *deforms) {
    mt_gltf_document *document = &reader->document;
    const size_t skin_count = mt_gltf_length(mt_gltf_top(document, "skins"));
    MT_TRY(mt_resize_zeroed(reader->skin_joints, skin_count));
    for (size_t i = 0; i < mt_count(reader->instances); i++) {
        mt_gltf_node *node = &reader->nodes[reader->instances[i]];
        const mt_gltf_value primitives =
            mt_gltf_require(mt_gltf_entry(document, "meshes", node->mesh), "primitives");
        MT_TRY(mt_gltf_spend(primitives, MT_GLTF_RECORD_COST * mt_gltf_length(primitives)));
        for (size_t p = 0; p < mt_gltf_length(primitives); p++) {
            const size_t count = mt_gltf_length(mt_gltf_get(mt_gltf_at(primitives, p), "targets"));
            node->morph_count = (uint32_t)MT_MAX(node->morph_count, count);
        }
        if (node->skin != MT_NONE) {
            MT_TRY(mt_reserve(reader->skin_joints[node->skin], 1));
        }
        *deforms |= node->morph_count > 0 || node->skin != MT_NONE;
    }
    return document->status;
}

mt_status mt_gltf_read_rig(mt_gltf_reader *reader) {
    bool moves = mt_gltf_length(mt_gltf_top(&reader->document, "animations")) > 0;
    MT_TRY(survey_instances(reader, &moves));
    if (!moves) {
        return MT_OK;
    }
    MT_TRY(mt_rig_create(&reader->model->rig));
    MT_TRY(mt_gltf_mark_animated_nodes(reader));
    for (size_t i = 0; i < mt_count(reader->instances); i++) {
        MT_TRY(add_morphs(reader, reader->instances[i]));
    }
    rig_builder builder = {.reader = reader, .rig = reader->model->rig};
    const mt_status status = build_joints(&builder);
    mt_release(builder.bound);
    mt_release(builder.bindings);
    mt_index_table_free(&builder.table);
    return status;
}
