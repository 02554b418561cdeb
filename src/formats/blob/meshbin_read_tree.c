/* Reading a .meshbin that has nodes into a scene. */
#include "formats/blob/meshbin_read.h"

#include "base/text/text.h"

typedef struct tree_reader {
    mt_meshbin_reader *reader;
    const meshbin_file *file;
    mt_scene *scene;
    uint32_t *joint_counts; /* per mesh: that of the smallest skin it is shown with, or MT_NONE */
    uint32_t *weights;      /* per morph weight of the file: the scene's, or MT_NONE */
} tree_reader;

static mt_status malformed(const tree_reader *in, const void *record, const char *problem) {
    return mt_fail(in->reader->context, MT_E_MALFORMED, mt_meshbin_place(in->reader, record), "%s",
                   problem);
}

static mt_status read_skin(const tree_reader *in, const meshbin_skin *record) {
    const char *name;
    MT_TRY(mt_meshbin_take_string(in->reader, record->name, &name));
    MT_TRY(mt_meshbin_spend(in->reader, record, record->joint_count * sizeof(meshbin_skin_joint)));
    if (record->joint_count == 0 || record->joint_count > MT_MAX_JOINTS) {
        return malformed(in, record, "a skin has no joints, or more than 65535");
    }
    MT_TRY(mt_push(in->scene->skins, (mt_scene_skin){0}));
    mt_scene_skin *skin = &mt_last(in->scene->skins);
    for (uint64_t i = 0; i < record->joint_count; i++) {
        const meshbin_skin_joint *joint = meshbin_skin_joint_at(in->file, record->first_joint + i);
        if (!joint || !mt_floats_are_finite(joint->inverse_bind, 16)) {
            return malformed(in, record, "a skin has an inverse bind matrix that is not finite");
        }
        MT_TRY(mt_push(skin->joints, joint->node));
        MT_TRY(
            mt_push(skin->inverse_binds, mt_daffine_of_matrix(mt_mat4_load(joint->inverse_bind))));
    }
    return mt_text_copy(name, &skin->name);
}

static mt_status find_joint_counts(tree_reader *in) {
    MT_TRY(mt_resize_to_none(&in->joint_counts, meshbin_count(in->file, MESHBIN_MESHES)));
    for (uint64_t i = 0; i < meshbin_count(in->file, MESHBIN_NODES); i++) {
        const meshbin_node *node = meshbin_node_at(in->file, i);
        const meshbin_skin *skin = meshbin_skin_at(in->file, node->skin);
        if (skin && node->mesh != MESHBIN_NONE) {
            in->joint_counts[node->mesh] = MT_MIN(in->joint_counts[node->mesh], skin->joint_count);
        }
    }
    return MT_OK;
}

static mt_status read_mesh(const tree_reader *in, uint64_t number) {
    const meshbin_mesh *record = meshbin_mesh_at(in->file, number);
    const meshbin_mesh *before = number > 0 ? meshbin_mesh_at(in->file, number - 1) : NULL;
    if (before && record->first_vertex < (uint64_t)before->first_vertex + before->vertex_count) {
        return malformed(in, record, "a mesh's vertices start before those of the last one end");
    }
    const char *name;
    MT_TRY(mt_meshbin_take_string(in->reader, record->name, &name));
    MT_TRY(mt_meshbin_spend(in->reader, record, meshbin_count(in->file, MESHBIN_ATTRIBUTES)));
    MT_TRY(mt_scene_add_mesh(in->scene, name));
    mt_scene_mesh *mesh = &mt_last(in->scene->meshes);
    const uint32_t joint_count = in->joint_counts[number] == MT_NONE ? 0 : in->joint_counts[number];
    MT_TRY(mt_meshbin_read_morphs(in->reader, record, &mesh->morphs));
    MT_TRY(mt_meshbin_read_geometry(in->reader, record, joint_count, mesh->geometry));
    in->scene->model->linear_colors |= mesh->geometry->linear_colors;
    return MT_OK;
}

static mt_status show_mesh(const tree_reader *in, uint32_t node, const meshbin_node *record) {
    MT_TRY(mt_scene_attach_mesh(in->scene, node, record->mesh));
    in->scene->nodes[node].skin = record->skin;
    for (uint32_t i = 0; i < meshbin_mesh_at(in->file, record->mesh)->morph_count; i++) {
        const uint64_t number = (uint64_t)record->first_weight + i;
        const float *weight = meshbin_record(in->file, MESHBIN_MORPH_WEIGHTS, number);
        if (in->weights[number] != MT_NONE || !isfinite(*weight)) {
            return malformed(in, weight, "a morph weight is not finite, or two nodes share it");
        }
        in->weights[number] = in->scene->nodes[node].first_morph + i;
        in->scene->morph_weights[in->weights[number]] = *weight;
    }
    return MT_OK;
}

static mt_status read_node(const tree_reader *in, uint32_t number) {
    const meshbin_node *record = meshbin_node_at(in->file, number);
    const char *name;
    MT_TRY(mt_meshbin_take_string(in->reader, record->name, &name));
    MT_TRY(mt_scene_add_node(in->scene, name));
    mt_scene_node *node = &mt_last(in->scene->nodes);
    node->parent = record->parent;
    node->hidden = record->flags & MESHBIN_HIDDEN;
    node->is_joint = record->flags & MESHBIN_BONE;
    const float *t = record->translation, *q = record->rotation, *s = record->scale;
    if (!mt_floats_are_finite(t, 3) || !mt_floats_are_finite(q, 4) || !mt_floats_are_finite(s, 3) ||
        !mt_scene_node_set_parts(node, (double[]){t[0], t[1], t[2]},
                                 (double[]){q[0], q[1], q[2], q[3]},
                                 (double[]){s[0], s[1], s[2]})) {
        return malformed(in, record, "a node's transform is not finite, or has a zero quaternion");
    }
    return record->mesh == MESHBIN_NONE ? MT_OK : show_mesh(in, number, record);
}

static mt_status read_all(tree_reader *in) {
    const meshbin_file *file = in->file;
    if (meshbin_count(file, MESHBIN_POSES) > 0) {
        return malformed(in, meshbin_pose_at(file, 0), "a file with nodes cannot have poses");
    }
    for (uint64_t i = 0; i < meshbin_count(file, MESHBIN_SKINS); i++) {
        MT_TRY(read_skin(in, meshbin_skin_at(file, i)));
    }
    MT_TRY(find_joint_counts(in));
    for (uint64_t i = 0; i < meshbin_count(file, MESHBIN_MESHES); i++) {
        MT_TRY(read_mesh(in, i));
    }
    MT_TRY(mt_resize_to_none(&in->weights, meshbin_count(file, MESHBIN_MORPH_WEIGHTS)));
    for (uint32_t i = 0; i < meshbin_count(file, MESHBIN_NODES); i++) {
        MT_TRY(read_node(in, i));
    }
    for (uint32_t i = 0; i < meshbin_count(file, MESHBIN_NODES); i++) {
        MT_TRY(mt_push(in->scene->order, meshbin_order_at(file, i)->transform));
    }
    for (uint64_t i = 0; i < meshbin_count(file, MESHBIN_CLIPS); i++) {
        MT_TRY(mt_push(in->scene->clips, (mt_scene_clip){0}));
        MT_TRY(
            mt_meshbin_read_clip(in->reader, i, in->weights, &mt_last(in->scene->clips).animation));
    }
    return MT_OK;
}

mt_status mt_meshbin_read_tree(mt_meshbin_reader *reader, mt_scene *scene) {
    tree_reader in = {.reader = reader, .file = &reader->file, .scene = scene};
    scene->source_size = reader->file.header->file_size;
    const mt_status status = read_all(&in);
    mt_release(in.joint_counts);
    mt_release(in.weights);
    return status;
}
