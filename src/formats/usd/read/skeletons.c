#include "formats/usd/read/skeletons.h"

#include "base/io/path.h"
#include "base/text/text.h"
#include "formats/usd/read/clips.h"
#include "formats/usd/read/placement.h"

/* Where an interned name first is in a list, or MT_NONE. Each list is indexed on first use. */
static mt_status find_in(usd_reader *reader, const usd_value *list, const char *name,
                         uint32_t *place) {
    uint32_t *is_indexed, *known;
    MT_TRY(mt_usd_recall_words(reader, &is_indexed, USD_MEMO_NAME, (uintptr_t)list));
    for (size_t i = *is_indexed == MT_NONE ? mt_usd_name_count(list) : 0; i-- > 0;) {
        MT_TRY(mt_usd_recall_words(reader, &known, USD_MEMO_NAME, (uintptr_t)list,
                                   (uintptr_t)list->names[i]));
        *known = (uint32_t)i;
    }
    *is_indexed = true;
    MT_TRY(mt_usd_recall_words(reader, &known, USD_MEMO_NAME, (uintptr_t)list, (uintptr_t)name));
    *place = *known;
    return MT_OK;
}

/* A joint is named by its path, and hangs from the nearest joint on that path. */
static mt_status find_parent(usd_reader *reader, const usd_value *joints, size_t joint,
                             uint32_t *parent) {
    const char *path = joints->names[joint], *name;
    *parent = MT_NONE;
    for (size_t length = strlen(path); *parent == MT_NONE && length-- > 1;) {
        if (path[length] == '/') {
            MT_TRY(mt_usd_intern(reader->store, path, length, &name));
            MT_TRY(find_in(reader, joints, name, parent));
        }
    }
    return MT_OK;
}

static mt_daffine inverse_bind(const usd_reader *reader, const usd_skeleton *skeleton,
                               size_t joint) {
    const mt_daffine bind = mt_usd_matrix(reader, skeleton->bind_transforms, joint);
    mt_daffine inverse;
    return mt_daffine_invert(&bind, &inverse) ? inverse : MT_DAFFINE_IDENTITY;
}

/* Without rest transforms, the joints rest where they were bound. */
static mt_status add_joints(usd_reader *reader, const usd_prim *prim,
                            const usd_skeleton *skeleton) {
    const usd_value *rests = mt_usd_uniform(reader, prim, "restTransforms");
    const usd_value *labels = mt_usd_uniform(reader, prim, "jointNames");
    for (size_t i = 0; i < mt_usd_name_count(skeleton->joints); i++) {
        const char *name = i < mt_usd_name_count(labels)
                               ? labels->names[i]
                               : mt_path_base_name(skeleton->joints->names[i]);
        uint32_t parent, node;
        MT_TRY(find_parent(reader, skeleton->joints, i, &parent));
        MT_TRY(mt_usd_add_node(reader, name, skeleton->node + (parent == MT_NONE ? 0 : 1 + parent),
                               &node));
        mt_daffine local = mt_usd_matrix(reader, rests, i);
        if (i >= mt_usd_count(rests, 16)) {
            const mt_daffine to_parent = inverse_bind(reader, skeleton, parent);
            const mt_daffine bind = mt_usd_matrix(reader, skeleton->bind_transforms, i);
            local = mt_daffine_product(&to_parent, &bind);
        }
        reader->scene->nodes[node].is_joint = true;
        if (!mt_daffine_fits_floats(&local) ||
            !mt_scene_node_set_matrix(&reader->scene->nodes[node], &local)) {
            return mt_usd_fail_in(reader, prim, MT_E_BAD_NUMBER,
                                  "the rest transform of '%s' is not finite", name);
        }
    }
    return MT_OK;
}

/* An animation that lacks one of its three arrays moves no joint. */
static mt_status animate_joints(usd_reader *reader, const usd_skeleton *skeleton) {
    static const char *const arrays[] = {"translations", "rotations", "scales"};
    const usd_value *names = mt_usd_uniform(reader, skeleton->animation, "joints");
    usd_placement placement;
    MT_TRY(mt_usd_read_arrays(reader, skeleton->animation, arrays, &placement));
    for (size_t i = 0; i < MT_LENGTH(arrays) && mt_usd_name_count(names) > 0; i++) {
        const usd_value *first =
            mt_usd_blend_at(&placement.operations[i].attribute, (usd_moment){0}).before;
        if (mt_usd_count(first, i == USD_ORIENT ? 4 : 3) != names->count) {
            return mt_usd_warn_in(reader, skeleton->animation, MT_W_UNUSABLE_STATEMENT,
                                  "'%s' does not match the joints, which are left at rest",
                                  arrays[i]);
        }
    }
    for (; placement.item < mt_usd_name_count(names); placement.item++) {
        uint32_t joint, first_use;
        MT_TRY(find_in(reader, skeleton->joints, names->names[placement.item], &joint));
        MT_TRY(find_in(reader, names, names->names[placement.item], &first_use));
        if (joint != MT_NONE && first_use == placement.item) {
            placement.node = skeleton->node + 1 + joint;
            MT_TRY(mt_push(reader->moving_nodes, placement));
        }
    }
    return MT_OK;
}

mt_status mt_usd_read_skeleton(usd_reader *reader, usd_prim *prim, uint32_t node) {
    usd_prim *animation;
    MT_TRY(mt_usd_inherited_target(&reader->stage, prim, "skel:animationSource", &animation));
    const usd_skeleton skeleton = {node, mt_usd_uniform(reader, prim, "joints"),
                                   mt_usd_uniform(reader, prim, "bindTransforms"), animation};
    prim->made = (uint32_t)mt_count(reader->skeletons);
    MT_TRY(mt_push(reader->skeletons, skeleton));
    MT_TRY(add_joints(reader, prim, &skeleton));
    if (!animation) {
        return MT_OK;
    }
    animation->made = mt_usd_is_a(animation, "SkelAnimation") ? prim->made : animation->made;
    return animate_joints(reader, &skeleton);
}

static const usd_value *inherited(const usd_reader *reader, const usd_prim *prim,
                                  const char *name) {
    const usd_value *value = NULL;
    for (; prim && !value; prim = prim->parent) {
        value = mt_usd_uniform(reader, prim, name);
    }
    return value;
}

mt_status mt_usd_read_binding(usd_reader *reader, const usd_prim *mesh, uint32_t node,
                              usd_deformed *deformed) {
    *deformed = (usd_deformed){.mesh = mesh, .node = node};
    const usd_prim *root = mesh->parent;
    while (root && !mt_usd_is_a(root, "SkelRoot")) {
        root = root->parent;
    }
    usd_prim *skeleton;
    MT_TRY(mt_usd_inherited_target(&reader->stage, mesh, "skel:skeleton", &skeleton));
    if (!root || !mt_usd_is_a(skeleton, "Skeleton")) {
        return mt_usd_uniform(reader, mesh, "primvars:skel:jointIndices")
                   ? mt_usd_warn_in(reader, mesh, MT_W_IGNORED_DATA, "weights without %s",
                                    root ? "a skeleton" : "a SkelRoot above them")
                   : MT_OK;
    }
    const usd_value *own_joints = inherited(reader, mesh, "skel:joints");
    deformed->skeleton = skeleton;
    deformed->joints = own_joints ? own_joints : mt_usd_uniform(reader, skeleton, "joints");
    deformed->bind_transform = inherited(reader, mesh, "primvars:skel:geomBindTransform");
    if (mt_usd_name_is(inherited(reader, mesh, "primvars:skel:skinningMethod"), "dualQuaternion")) {
        deformed->blend = MT_BLEND_DUAL_QUATERNION;
    }
    return mt_usd_name_count(deformed->joints) <= MT_MAX_JOINTS
               ? MT_OK
               : mt_usd_fail_in(reader, mesh, MT_E_TOO_LARGE, "a skin has more than %d joints",
                                MT_MAX_JOINTS);
}

/* A joint that the skeleton lacks stays where the skeleton itself is. */
static mt_status add_skin(usd_reader *reader, const usd_deformed *deformed,
                          const usd_skeleton *skeleton) {
    const mt_daffine to_bind = mt_usd_matrix(reader, deformed->bind_transform, 0);
    MT_TRY(mt_usd_spend(reader->store, deformed->joints->count, sizeof to_bind));
    MT_TRY(mt_push(reader->scene->skins, (mt_scene_skin){0}));
    mt_scene_skin *skin = &mt_last(reader->scene->skins);
    MT_TRY(mt_text_copy(mt_usd_label(reader, deformed->skeleton), &skin->name));
    for (size_t i = 0; i < deformed->joints->count; i++) {
        const char *name = deformed->joints->names[i];
        uint32_t joint;
        MT_TRY(find_in(reader, skeleton->joints, name, &joint));
        if (joint >= mt_usd_count(skeleton->bind_transforms, 16)) {
            MT_TRY(mt_usd_warn_in(reader, deformed->skeleton, MT_W_BROKEN_REFERENCE,
                                  "there is no bind transform for the joint '%s'", name));
        }
        const mt_daffine to_joint = inverse_bind(reader, skeleton, joint);
        MT_TRY(mt_push(skin->joints, skeleton->node + (joint == MT_NONE ? 0 : 1 + joint)));
        MT_TRY(mt_push(skin->inverse_binds, mt_daffine_product(&to_joint, &to_bind)));
        if (!mt_daffine_fits_floats(&mt_last(skin->inverse_binds))) {
            return mt_usd_fail_in(reader, deformed->mesh, MT_E_BAD_NUMBER,
                                  "the bind transform for '%s' is not finite", name);
        }
    }
    return MT_OK;
}

static mt_status animate_shapes(usd_reader *reader, const usd_deformed *deformed,
                                const usd_prim *animation) {
    const usd_value *names = mt_usd_uniform(reader, deformed->mesh, "skel:blendShapes");
    const usd_value *animated = mt_usd_uniform(reader, animation, "blendShapes");
    usd_moving_weight moving = {
        .weights = mt_usd_attribute(&reader->stage, animation, "blendShapeWeights"),
        .morph = reader->scene->nodes[deformed->node].first_morph};
    for (size_t i = 0; i < mt_usd_name_count(names); i++, moving.morph++) {
        uint32_t item;
        MT_TRY(find_in(reader, animated, names->names[i], &item));
        moving.item = item;
        MT_TRY(item == MT_NONE ? MT_OK : mt_push(reader->moving_weights, moving));
    }
    return MT_OK;
}

static mt_status bind_mesh(usd_reader *reader, const usd_deformed *deformed) {
    mt_scene *scene = reader->scene;
    if (deformed->skeleton->made == MT_NONE) {
        return mt_usd_warn_in(reader, deformed->mesh, MT_W_BROKEN_REFERENCE,
                              "the skeleton '%s' is not on the stage", deformed->skeleton->name);
    }
    const usd_skeleton *skeleton = &reader->skeletons[deformed->skeleton->made];
    mt_scene_node *node = &scene->nodes[deformed->node];
    if (scene->meshes[node->mesh].geometry->weights.starts) {
        uint32_t *skin;
        MT_TRY(mt_usd_recall_words(reader, &skin, USD_MEMO_SKIN, skeleton->node,
                                   (uintptr_t)deformed->joints,
                                   (uintptr_t)deformed->bind_transform));
        if (*skin == MT_NONE) {
            *skin = (uint32_t)mt_count(scene->skins);
            MT_TRY(add_skin(reader, deformed, skeleton));
        }
        node->skin = *skin;
    }
    return skeleton->animation ? animate_shapes(reader, deformed, skeleton->animation) : MT_OK;
}

mt_status mt_usd_bind_meshes(usd_reader *reader, size_t first) {
    for (size_t i = first; i < mt_count(reader->deformed); i++) {
        MT_TRY(bind_mesh(reader, &reader->deformed[i]));
    }
    mt_truncate(reader->deformed, first);
    return MT_OK;
}
