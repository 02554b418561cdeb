/* Makes one joint list of all the skins and the nodes that move meshes.
 *
 * A node may have any number of inverse binds, one for each skin, where a joint has one. The first
 * goes to the joint that is named after the node, and each other to an alias: a child of that
 * joint, at the identity. A rigid mesh needs no alias if it can be moved into its joint's bind
 * space instead, which also keeps a model that is written with its rig in one piece. */
#include "scene/flatten/flattening.h"

typedef struct binding {
    uint32_t node;
    uint32_t joint;
    float inverse_bind[16];
} binding;

typedef struct joint_builder {
    mt_flattening *state;
    const mt_scene *scene;
    mt_flat_node *nodes;
    mt_rig *rig;
    bool *bound;       /* per node: whether its joint has its inverse bind yet */
    bool *matters;     /* per node: whether it or a descendant needs a joint */
    uint32_t *nearest; /* per node: its own joint, else its nearest ancestor's */
    binding *bindings;
    mt_index_table table;
} joint_builder;

typedef struct binding_key {
    const binding *bindings;
    const binding *wanted;
} binding_key;

static mt_status append_joint(joint_builder *builder, const char *name, uint32_t number,
                              uint32_t *joint) {
    *joint = (uint32_t)mt_count(builder->rig->joints);
    return mt_rig_add_joint(builder->rig, name, number, builder->state->place,
                            builder->state->context);
}

static mt_status make_joint(joint_builder *builder, uint32_t index) {
    uint32_t *joint = &builder->nodes[index].joint;
    if (*joint != MT_NONE) {
        return MT_OK;
    }
    char room[MT_NAME_ROOM];
    MT_TRY(append_joint(builder, mt_scene_joint_name(builder->scene, index, room), index, joint));
    const mt_scene_node *node = &builder->scene->nodes[index];
    builder->rig->joints[*joint].rest = node->rest;
    return node->has_role ? mt_push(builder->rig->roles, (mt_role){*joint, node->role}) : MT_OK;
}

static mt_status make_skin_joints(joint_builder *builder, const mt_scene_skin *skin) {
    for (size_t i = 0; i < mt_count(skin->joints); i++) {
        MT_TRY(make_joint(builder, skin->joints[i]));
    }
    return MT_OK;
}

static bool has_rigid_mesh(const mt_scene_node *node) {
    return mt_node_shows_mesh(node) && node->skin == MT_NONE;
}

static bool must_be_joint(const mt_scene_node *node) {
    return has_rigid_mesh(node) || (node->is_joint && !node->hidden);
}

/* Bones, rigid meshes, animated nodes of the scene, and those ancestors of joints that move them.
 */
static mt_status make_other_joints(joint_builder *builder) {
    const mt_scene *scene = builder->scene;
    bool *matters = builder->matters;
    for (size_t i = mt_count(scene->order); i-- > 0;) {
        const uint32_t index = scene->order[i];
        const mt_scene_node *node = &scene->nodes[index];
        matters[index] |= builder->nodes[index].joint != MT_NONE || must_be_joint(node) ||
                          (builder->nodes[index].animated && !node->hidden);
        if (matters[index] && node->parent != MT_NONE) {
            matters[node->parent] = true;
        }
    }
    for (uint32_t i = 0; i < mt_count(scene->nodes); i++) {
        const mt_scene_node *node = &scene->nodes[i];
        const bool moves = builder->nodes[i].animated || !mt_daffine_is_identity(&node->local);
        if (must_be_joint(node) || (matters[i] && moves)) {
            MT_TRY(make_joint(builder, i));
        }
    }
    return MT_OK;
}

/* Call while only the skins' nodes have joints. */
static mt_status list_plain_nodes(const joint_builder *builder) {
    for (uint32_t i = 0; i < mt_count(builder->scene->nodes); i++) {
        char room[MT_NAME_ROOM];
        const char *name = mt_scene_joint_name(builder->scene, i, room);
        uint32_t index;
        if (!builder->scene->nodes[i].is_joint && builder->nodes[i].joint == MT_NONE) {
            MT_TRY(mt_names_intern(&builder->rig->plain_nodes, name, strlen(name), &index));
        }
    }
    return MT_OK;
}

static void link_parents(joint_builder *builder) {
    const mt_scene *scene = builder->scene;
    for (size_t i = 0; i < mt_count(scene->order); i++) {
        const uint32_t index = scene->order[i];
        const uint32_t parent = scene->nodes[index].parent;
        const uint32_t above = parent == MT_NONE ? MT_NONE : builder->nearest[parent];
        const uint32_t joint = builder->nodes[index].joint;
        builder->nearest[index] = joint == MT_NONE ? above : joint;
        if (joint != MT_NONE) {
            builder->rig->joints[joint].parent = above;
        }
    }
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
static mt_status bind(joint_builder *builder, uint32_t node, const mt_daffine *inverse_bind,
                      uint32_t *joint) {
    binding wanted = {.node = node, .joint = builder->nodes[node].joint};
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
        MT_TRY(mt_flattening_spend(builder->state, strlen(name)));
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

static mt_status bind_skin(joint_builder *builder, const mt_scene_skin *skin, uint32_t **joints) {
    MT_TRY(mt_resize(*joints, mt_count(skin->joints)));
    for (size_t i = 0; i < mt_count(skin->joints); i++) {
        MT_TRY(bind(builder, skin->joints[i], &skin->inverse_binds[i], &(*joints)[i]));
    }
    return MT_OK;
}

/* A joint that no skin binds is bound where it rests, if that can be undone: a mesh that is
 * shrunk there would lose its shape to rounding before it grew. */
static mt_status bind_node(joint_builder *builder, uint32_t index) {
    mt_flat_node *node = &builder->nodes[index];
    mt_daffine inverse;
    node->mesh_joint = node->joint;
    if (!builder->bound[index] && !node->starts_tiny &&
        mt_daffine_invert(&builder->state->worlds[index], &inverse)) {
        return bind(builder, index, &inverse, &node->mesh_joint);
    }
    if (builder->bound[index]) {
        inverse =
            mt_daffine_of_matrix(mt_mat4_load(builder->rig->joints[node->joint].inverse_bind));
        if (!has_rigid_mesh(&builder->scene->nodes[index]) ||
            mt_daffine_invert(&inverse, &node->to_bind)) {
            return MT_OK;
        }
    }
    node->to_bind = MT_DAFFINE_IDENTITY;
    return bind(builder, index, &node->to_bind, &node->mesh_joint);
}

static mt_status find_mirroring_joints(const joint_builder *builder) {
    mt_flattening *state = builder->state;
    MT_TRY(mt_resize_zeroed(state->mirroring_joints, mt_count(builder->rig->joints)));
    for (size_t i = 0; i < mt_count(builder->bindings); i++) {
        const binding *each = &builder->bindings[i];
        const mt_daffine inverse_bind = mt_daffine_of_matrix(mt_mat4_load(each->inverse_bind));
        state->mirroring_joints[each->joint] =
            builder->nodes[each->node].mirrored != (mt_daffine_determinant(&inverse_bind) < 0);
    }
    return MT_OK;
}

/* The joints of skins come first and in the file's order, as an engine's palette has them. */
static mt_status build_joints(joint_builder *builder) {
    const mt_scene *scene = builder->scene;
    uint32_t **skin_joints = builder->state->skin_joints;
    MT_TRY(mt_resize_zeroed(builder->bound, mt_count(scene->nodes)));
    MT_TRY(mt_resize_zeroed(builder->matters, mt_count(scene->nodes)));
    MT_TRY(mt_resize(builder->nearest, mt_count(scene->nodes)));
    for (size_t i = 0; i < mt_count(scene->skins); i++) {
        MT_TRY(skin_joints[i] ? make_skin_joints(builder, &scene->skins[i]) : MT_OK);
    }
    MT_TRY(list_plain_nodes(builder));
    MT_TRY(make_other_joints(builder));
    link_parents(builder);
    for (size_t i = 0; i < mt_count(scene->skins); i++) {
        MT_TRY(skin_joints[i] ? bind_skin(builder, &scene->skins[i], &skin_joints[i]) : MT_OK);
    }
    for (uint32_t i = 0; i < mt_count(scene->nodes); i++) {
        MT_TRY(builder->nodes[i].joint != MT_NONE ? bind_node(builder, i) : MT_OK);
        if (scene->nodes[i].skin != MT_NONE) {
            builder->nodes[i].to_bind = MT_DAFFINE_IDENTITY;
        }
    }
    MT_TRY(find_mirroring_joints(builder));
    return mt_rig_finish(builder->rig, builder->state->place, builder->state->context);
}

mt_status mt_flatten_joints(mt_flattening *state) {
    joint_builder builder = {
        .state = state, .scene = state->scene, .nodes = state->nodes, .rig = state->model->rig};
    const mt_status status = build_joints(&builder);
    mt_release(builder.bound);
    mt_release(builder.matters);
    mt_release(builder.nearest);
    mt_release(builder.bindings);
    mt_index_table_free(&builder.table);
    return status;
}
