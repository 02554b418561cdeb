/* Reads skins: their joints, and their inverse binds. */
#include "formats/gltf/read/carried.h"
#include "formats/gltf/read/reader.h"

static mt_status read_joints(mt_gltf_reader *reader, mt_gltf_value value, mt_scene_skin *skin) {
    const mt_gltf_value joints = mt_gltf_require(value, "joints");
    if (mt_gltf_length(joints) > MT_MAX_JOINTS) {
        return mt_gltf_fail(joints, MT_E_TOO_LARGE, "a skin can have at most %d joints",
                            MT_MAX_JOINTS);
    }
    for (size_t i = 0; i < mt_gltf_length(joints); i++) {
        MT_TRY(mt_push(skin->joints, mt_gltf_index(mt_gltf_at(joints, i), "nodes")));
    }
    return reader->document.status;
}

static mt_status read_skin(mt_gltf_reader *reader, mt_gltf_value value, mt_scene_skin *skin) {
    MT_TRY(read_joints(reader, value, skin));
    const uint32_t count = (uint32_t)mt_count(skin->joints);
    const mt_gltf_value matrices = mt_gltf_get(value, "inverseBindMatrices");
    if (matrices.json) {
        mt_gltf_accessor accessor;
        MT_TRY(mt_gltf_accessor_open(matrices, 16, 16, &accessor));
        if (accessor.count < count) {
            return mt_gltf_fail(matrices, MT_E_BAD_RIG, "has %u matrices for %u joints",
                                accessor.count, count);
        }
        MT_TRY(mt_gltf_read_floats(&accessor, (mt_gltf_range){0, count}, &reader->floats, NULL));
    }
    MT_TRY(mt_resize(skin->inverse_binds, count));
    for (size_t i = 0; i < count; i++) {
        skin->inverse_binds[i] = matrices.json
                                     ? mt_daffine_of_matrix(mt_mat4_load(reader->floats + 16 * i))
                                     : MT_DAFFINE_IDENTITY;
    }
    /* Any other skin that no mesh uses adds nothing to the rig. */
    const mt_json_node *extras = mt_json_member(value.json, "extras");
    for (size_t i = 0;
         mt_json_is(mt_json_member(extras, MT_GLTF_BONES_KEY), JSON_TRUE) && i < count; i++) {
        reader->scene->nodes[skin->joints[i]].is_joint = true;
    }
    return mt_gltf_carry_named(value, &skin->name, &skin->carried);
}

static mt_status read_all(mt_gltf_reader *reader, bool *shown) {
    mt_gltf_document *document = &reader->document;
    mt_scene *scene = reader->scene;
    for (size_t i = 0; i < mt_count(scene->nodes); i++) {
        if (mt_node_shows_mesh(&scene->nodes[i]) && scene->nodes[i].skin != MT_NONE) {
            shown[scene->nodes[i].skin] = true;
        }
    }
    for (uint32_t i = 0; i < mt_count(scene->skins); i++) {
        mt_scene_skin *skin = &scene->skins[i];
        bool left_out;
        const char *outer = mt_gltf_begin_optional(document, shown[i] ? NULL : "the unused skin");
        const mt_status status = read_skin(reader, mt_gltf_entry(document, "skins", i), skin);
        MT_TRY(mt_gltf_end_optional(document, outer, status, &left_out));
        if (left_out) {
            mt_release(skin->joints);
            mt_release(skin->inverse_binds);
        }
    }
    return MT_OK;
}

mt_status mt_gltf_read_skins(mt_gltf_reader *reader) {
    const size_t count = mt_gltf_length(mt_gltf_top(&reader->document, "skins"));
    bool *shown = NULL;
    MT_TRY(mt_resize_zeroed(reader->scene->skins, count));
    MT_TRY(mt_resize_zeroed(shown, count));
    const mt_status status = read_all(reader, shown);
    mt_release(shown);
    return status;
}
