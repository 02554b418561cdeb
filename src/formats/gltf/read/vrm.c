/* Takes a VRM avatar's humanoid bones, and names for the morphs that its expressions are made
 * of. The extensions themselves are carried whole, so what does not fit here is passed over. */
#include "base/text/text.h"
#include "formats/gltf/read/reader.h"

static json_t *member_at(json_t *object, const char *key, const char *inner) {
    return json_object_get(json_object_get(object, key), inner);
}

/* MT_NONE unless the member is a whole number below `count`. */
static uint32_t index_at(const json_t *object, const char *key, size_t count) {
    uint64_t index;
    return mt_json_to_index(json_object_get(object, key), UINT32_MAX, &index) && index < count
               ? (uint32_t)index
               : MT_NONE;
}

static mt_status name_if_unnamed(char **name, const char *given) {
    return *name || !given || !given[0] ? MT_OK : mt_text_copy(given, name);
}

static mt_status mark_bone(mt_scene *scene, const char *name, const json_t *bone) {
    const uint32_t node = index_at(bone, "node", mt_count(scene->nodes));
    if (node == MT_NONE) {
        return MT_OK;
    }
    scene->nodes[node].is_joint = scene->nodes[node].has_role = true;
    scene->nodes[node].role = mt_label_of(name ? name : "");
    return name_if_unnamed(&scene->nodes[node].name, name);
}

static mt_status name_morph(mt_scene *scene, uint32_t mesh, const json_t *bind, const char *name) {
    mt_morph *morphs = mesh == MT_NONE ? NULL : scene->meshes[mesh].morphs;
    const uint32_t morph = index_at(bind, "index", mt_count(morphs));
    return morphs && morph != MT_NONE ? name_if_unnamed(&morphs[morph].name, name) : MT_OK;
}

/* Version 0 has the morphs' own names on each primitive. */
static mt_status read_target_names(mt_scene *scene, mt_gltf_value meshes) {
    for (size_t m = 0; m < mt_count(scene->meshes); m++) {
        const mt_json_node *first =
            mt_json_element(mt_json_member(mt_gltf_at(meshes, m).json, "primitives"), 0);
        const mt_json_node *names = mt_json_member(mt_json_member(first, "extras"), "targetNames");
        for (size_t i = 0; i < mt_count(scene->meshes[m].morphs); i++) {
            MT_TRY(name_if_unnamed(&scene->meshes[m].morphs[i].name,
                                   mt_json_text_of(mt_json_element(names, i))));
        }
    }
    return MT_OK;
}

static mt_status read_version_0(mt_scene *scene, json_t *vrm) {
    size_t i, b;
    json_t *item, *bind;
    json_array_foreach(member_at(vrm, "humanoid", "humanBones"), i, item) {
        MT_TRY(mark_bone(scene, json_string_value(json_object_get(item, "bone")), item));
    }
    json_array_foreach(member_at(vrm, "blendShapeMaster", "blendShapeGroups"), i, item) {
        json_array_foreach(json_object_get(item, "binds"), b, bind) {
            MT_TRY(name_morph(scene, index_at(bind, "mesh", mt_count(scene->meshes)), bind,
                              json_string_value(json_object_get(item, "name"))));
        }
    }
    return MT_OK;
}

static mt_status read_expressions(mt_scene *scene, json_t *expressions) {
    size_t b;
    const char *name;
    json_t *expression, *bind;
    json_object_foreach(expressions, name, expression) {
        json_array_foreach(json_object_get(expression, "morphTargetBinds"), b, bind) {
            const uint32_t node = index_at(bind, "node", mt_count(scene->nodes));
            MT_TRY(node == MT_NONE ? MT_OK
                                   : name_morph(scene, scene->nodes[node].mesh, bind, name));
        }
    }
    return MT_OK;
}

static mt_status read_version_1(mt_scene *scene, json_t *vrm) {
    json_t *bones = member_at(vrm, "humanoid", "humanBones");
    const char *name;
    json_t *bone;
    json_object_foreach(bones, name, bone) {
        MT_TRY(mark_bone(scene, name, bone));
    }
    MT_TRY(read_expressions(scene, member_at(vrm, "expressions", "preset")));
    return read_expressions(scene, member_at(vrm, "expressions", "custom"));
}

mt_status mt_gltf_read_vrm(mt_gltf_reader *reader) {
    json_t *root = reader->scene->carried_document;
    MT_TRY(read_target_names(reader->scene, mt_gltf_top(&reader->document, "meshes")));
    MT_TRY(read_version_0(reader->scene, member_at(root, "extensions", "VRM")));
    return read_version_1(reader->scene, member_at(root, "extensions", "VRMC_vrm"));
}
