/* Writes a rig's joints as nodes, and as one skin. */
#include "formats/gltf/write/writer.h"
#include "mesh/losses.h"
#include "rig/rotation.h"

/* Leaves out the parts that are at their defaults. */
static json_t *joint_node(const mt_joint *joint) {
    mt_transform rest = joint->rest;
    mt_transform identity = MT_IDENTITY_TRANSFORM;
    mt_quat_make_unit(rest.rotation);
    json_t *node = json_pack("{so}", "name", mt_json_text(joint->name));
    for (mt_channel channel = 0; channel < MT_CHANNEL_MORPH; channel++) {
        float *part = mt_transform_part(&rest, channel);
        const size_t count = mt_channel_floats(channel);
        bool differs = false;
        for (size_t i = 0; i < count; i++) {
            differs |= part[i] != mt_transform_part(&identity, channel)[i];
        }
        if (differs) {
            mt_json_set(&node, mt_gltf_path_name(channel), mt_json_floats(part, count));
        }
    }
    return node;
}

static mt_status adopt(mt_gltf_writer *writer, uint32_t parent, uint32_t child) {
    if (parent == MT_NONE) {
        return mt_push(writer->scene_nodes, child);
    }
    json_t *node = json_array_get(json_object_get(writer->root, "nodes"), parent);
    return mt_gltf_append(node, "children", json_integer(child));
}

static bool has_unweighted_vertex(const mt_indexed_mesh *mesh) {
    for (size_t i = 0; mesh->weights && i < mesh->vertex_count; i++) {
        if (mesh->weights[4 * i] == 0) {
            return true;
        }
    }
    return false;
}

/* A skin's joints need one root, and each vertex needs a joint. One more node can be both. */
static mt_status write_nodes(mt_gltf_writer *writer) {
    const mt_joint *joints = writer->rig->joints;
    size_t root_count = 0;
    for (size_t i = 0; i < mt_count(joints); i++) {
        if (!mt_floats_are_finite(joints[i].rest.translation, 3)) {
            return mt_gltf_fail_infinite(writer);
        }
        MT_TRY(mt_gltf_add(writer, "nodes", joint_node(&joints[i]), NULL));
        root_count += joints[i].parent == MT_NONE;
    }
    const bool needs_still_joint = has_unweighted_vertex(writer->mesh);
    uint32_t top = MT_NONE;
    if (root_count > 1 || needs_still_joint) {
        MT_TRY(mt_gltf_add_to_scene(writer, json_pack("{ss}", "name", "skeleton"), &top));
    }
    writer->still_joint = needs_still_joint ? top : MT_NONE;
    for (uint32_t i = 0; i < mt_count(joints); i++) {
        const uint32_t parent = joints[i].parent == MT_NONE ? top : joints[i].parent;
        MT_TRY(adopt(writer, parent, i));
    }
    return MT_OK;
}

static mt_status write_inverse_binds(mt_gltf_writer *writer, size_t count, uint32_t *accessor) {
    const mt_joint *joints = writer->rig->joints;
    mat4s *matrices = NULL;
    MT_TRY(mt_resize(matrices, count));
    for (size_t i = 0; i < count; i++) {
        matrices[i] =
            i < mt_count(joints) ? mt_mat4_load(joints[i].inverse_bind) : glms_mat4_identity();
        matrices[i].m03 = matrices[i].m13 = matrices[i].m23 = 0;
        matrices[i].m33 = 1;
    }
    const mt_gltf_elements elements = {matrices, count, 16, .component = MT_GLTF_FLOAT};
    const mt_status status = mt_gltf_add_accessor(writer, &elements, accessor);
    mt_release(matrices);
    return status;
}

mt_status mt_gltf_write_skin(mt_gltf_writer *writer) {
    if (mt_rig_joint_count(writer->rig) == 0) {
        const bool has_weights = mt_count(writer->model->source_weights) > 0;
        return has_weights ? mt_gltf_omit(&writer->lost, "vw weights, which need --rig") : MT_OK;
    }
    MT_TRY(write_nodes(writer));
    if (!writer->mesh->weights) {
        return MT_OK;
    }
    const unsigned lost = mt_rigging_features(writer->model) & MT_MMD_FEATURES;
    if (lost != 0) {
        MT_TRY(mt_gltf_omit(&writer->lost, "%s", mt_list_features(lost).text));
    }
    const size_t count = mt_count(writer->rig->joints) + (writer->still_joint != MT_NONE);
    uint32_t accessor;
    MT_TRY(write_inverse_binds(writer, count, &accessor));
    json_t *joints = json_array();
    for (size_t i = 0; i < count; i++) {
        mt_json_append(&joints, json_integer((json_int_t)i));
    }
    json_t *skin =
        json_pack("{so sI}", "joints", joints, "inverseBindMatrices", (json_int_t)accessor);
    return mt_gltf_add(writer, "skins", skin, &writer->skin);
}
