/* Writes skins. glTF wants a skin's joints distinct, under one root, and in the scene that shows
 * it, and wants a joint for every vertex. Nodes are added where the scene lacks one of these. */
#include "formats/gltf/write/writer.h"

/* What the nodes that use a skin ask of it. */
typedef struct skin_use {
    size_t joint_count; /* with those that never move */
    const mt_gltf_grid *grid;
    bool shown;
} skin_use;

typedef struct skin_writer {
    mt_gltf_writer *writer;
    skin_use *uses;
    uint32_t *roots;     /* for each of the scene's nodes */
    uint32_t *last_skin; /* for each of them too: 1 + the last skin that listed it */
    uint32_t top;        /* the node above the roots of skins that have several, or MT_NONE */
    uint32_t *joints;
    mat4s *inverse_binds;
} skin_writer;

static mt_status find_uses(skin_writer *state) {
    const mt_gltf_writer *writer = state->writer;
    const mt_scene *scene = writer->scene;
    MT_TRY(mt_resize_zeroed(state->uses, mt_count(scene->skins)));
    MT_TRY(mt_resize_zeroed(state->last_skin, mt_count(scene->nodes)));
    MT_TRY(mt_resize(state->roots, mt_count(scene->nodes)));
    for (size_t i = 0; i < mt_count(scene->order); i++) {
        const uint32_t index = scene->order[i];
        const mt_scene_node *node = &writer->nodes[index];
        state->roots[index] = node->parent == MT_NONE ? index : state->roots[node->parent];
        if (node->skin != MT_NONE) {
            const mt_gltf_mesh_plan *plan = &writer->plans[node->mesh];
            skin_use *use = &state->uses[node->skin];
            use->joint_count =
                MT_MAX(use->joint_count, plan->uses_still_joint ? plan->still_joint + 1 : 0);
            use->grid = plan->grid.step > 0 ? &plan->grid : NULL;
            use->shown |= !node->hidden;
        }
    }
    return MT_OK;
}

static mt_status give_one_root(skin_writer *state, const mt_scene_skin *skin, const skin_use *use) {
    mt_gltf_writer *writer = state->writer;
    bool needs_top = use->joint_count > mt_count(skin->joints);
    for (size_t i = 0; i < mt_count(skin->joints); i++) {
        const uint32_t root = state->roots[skin->joints[i]];
        needs_top |= root != state->roots[skin->joints[0]];
        writer->nodes[root].hidden &= !use->shown;
    }
    if (needs_top && state->top == MT_NONE) {
        MT_TRY(mt_gltf_add_node(writer, "skeleton", MT_NONE, &state->top));
    }
    for (size_t i = 0; needs_top && i < mt_count(skin->joints); i++) {
        writer->nodes[state->roots[skin->joints[i]]].parent = state->top;
    }
    return MT_OK;
}

/* A node that is listed again gets a child to stand for it. The top node is the first joint that
 * never moves, and its children are any further ones. */
static mt_status list_joints(skin_writer *state, uint32_t index) {
    const mt_scene_skin *skin = &state->writer->scene->skins[index];
    const skin_use *use = &state->uses[index];
    const size_t given = mt_count(skin->joints);
    const size_t count = MT_MAX(given, use->joint_count);
    MT_TRY(mt_resize(state->joints, count));
    MT_TRY(mt_resize(state->inverse_binds, count));
    for (size_t i = 0; i < count; i++) {
        uint32_t node = i < given ? skin->joints[i] : state->top;
        const bool repeats = i < given ? state->last_skin[node] == index + 1 : i > given;
        if (repeats) {
            MT_TRY(mt_gltf_add_node(state->writer, NULL, node, &node));
        } else if (i < given) {
            state->last_skin[node] = index + 1;
            state->writer->nodes[node].is_joint = true;
        }
        mt_daffine inverse_bind = i < given ? skin->inverse_binds[i] : MT_DAFFINE_IDENTITY;
        if (use->grid) {
            const double step = use->grid->step;
            const mt_daffine grid = {{step, 0, 0}, {0, step, 0}, {0, 0, step}, use->grid->origin};
            inverse_bind = mt_daffine_product(&inverse_bind, &grid);
        }
        state->joints[i] = node;
        state->inverse_binds[i] = mt_daffine_matrix(&inverse_bind);
    }
    return MT_OK;
}

static mt_status write_skin(skin_writer *state, uint32_t index) {
    mt_gltf_writer *writer = state->writer;
    const mt_scene_skin *skin = &writer->scene->skins[index];
    state->uses[index].joint_count = MT_MAX(state->uses[index].joint_count, 1);
    MT_TRY(give_one_root(state, skin, &state->uses[index]));
    MT_TRY(list_joints(state, index));
    const size_t count = mt_count(state->joints);
    json_t *json = mt_gltf_named(skin->name);
    MT_TRY(mt_gltf_add(writer, "skins", json, NULL));
    MT_TRY(mt_gltf_set(json, "joints", mt_gltf_indices(state->joints, count)));
    const mt_gltf_elements binds = {state->inverse_binds, count, 16, .component = MT_GLTF_FLOAT};
    MT_TRY(mt_gltf_set_accessor(writer, json, "inverseBindMatrices", &binds));
    return mt_gltf_set_carried(writer, json, skin->carried);
}

/* Only a skin tells that a node is a joint, so those that none lists get one that no mesh uses: a
 * skin for each tree. `skin_of_root` is zeroed, and gets 1 + that skin. */
static mt_status list_other_joints(const skin_writer *state, uint32_t *skin_of_root) {
    mt_gltf_writer *writer = state->writer;
    for (size_t i = 0; i < mt_count(writer->scene->nodes); i++) {
        if (!writer->nodes[i].is_joint || state->last_skin[i] != 0) {
            continue;
        }
        uint32_t *skin = &skin_of_root[state->roots[i]];
        if (*skin == 0) {
            MT_TRY(mt_gltf_add(writer, "skins",
                               json_pack("{s{sb}}", "extras", MT_GLTF_BONES_KEY, true), skin));
            ++*skin;
        }
        json_t *json = json_array_get(json_object_get(writer->root, "skins"), *skin - 1);
        MT_TRY(mt_gltf_append(json, "joints", json_integer((json_int_t)i)));
    }
    return MT_OK;
}

static mt_status write_all(skin_writer *state) {
    const mt_scene *scene = state->writer->scene;
    MT_TRY(find_uses(state));
    for (uint32_t i = 0; i < mt_count(scene->skins); i++) {
        MT_TRY(write_skin(state, i));
    }
    uint32_t *skin_of_root = NULL;
    MT_TRY(mt_resize_zeroed(skin_of_root, mt_count(scene->nodes)));
    const mt_status status = list_other_joints(state, skin_of_root);
    mt_release(skin_of_root);
    return status;
}

mt_status mt_gltf_write_skins(mt_gltf_writer *writer) {
    skin_writer state = {.writer = writer, .top = MT_NONE};
    const mt_status status = write_all(&state);
    mt_release(state.uses);
    mt_release(state.roots);
    mt_release(state.last_skin);
    mt_release(state.joints);
    mt_release(state.inverse_binds);
    return status;
}
