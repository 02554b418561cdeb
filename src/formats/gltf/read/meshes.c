/* Reads each mesh once, and gives every node that shows one its morph weights. */
#include "base/text/text.h"
#include "formats/gltf/read/carried.h"
#include "formats/gltf/read/reader.h"

/* What the nodes ask of a mesh. */
typedef struct mesh_use {
    bool shown;
    uint32_t skin; /* the shortest that it is used with, or MT_NONE */
} mesh_use;

/* Only the nodes of the shown scene count, if there are any. */
static void find_uses(const mt_scene *scene, mesh_use *uses) {
    for (size_t i = 0; i < mt_count(uses); i++) {
        uses[i] = (mesh_use){.skin = MT_NONE};
    }
    for (size_t i = 0; i < mt_count(scene->order); i++) {
        const mt_scene_node *node = &scene->nodes[scene->order[i]];
        if (node->mesh == MT_NONE) {
            continue;
        }
        mesh_use *use = &uses[node->mesh];
        use->shown |= !node->hidden;
        if (node->skin != MT_NONE && (!node->hidden || !use->shown) &&
            (use->skin == MT_NONE || mt_count(scene->skins[node->skin].joints) <
                                         mt_count(scene->skins[use->skin].joints))) {
            use->skin = node->skin;
        }
    }
}

/* A hidden node cannot keep a skin that the mesh's weights were not checked against. */
static void drop_unfit_skins(mt_gltf_reader *reader, const mesh_use *uses) {
    const mt_scene *scene = reader->scene;
    for (size_t i = 0; i < mt_count(scene->nodes); i++) {
        mt_scene_node *node = &scene->nodes[i];
        if (node->mesh == MT_NONE || node->skin == MT_NONE) {
            continue;
        }
        const uint32_t checked = uses[node->mesh].skin;
        if (checked == MT_NONE ||
            mt_count(scene->skins[node->skin].joints) < mt_count(scene->skins[checked].joints)) {
            mt_note(reader->document.context, MT_W_IGNORED_DATA, mt_gltf_place(&reader->document),
                    "not read: the skin of nodes[%zu], which is outside the default scene", i);
            node->skin = MT_NONE;
        }
    }
}

static mt_status check_weight_count(mt_gltf_value weights, size_t count) {
    if (weights.json && mt_gltf_length(weights) != count) {
        return mt_gltf_fail(weights, MT_E_MALFORMED, "needs one for each of %zu morph targets",
                            count);
    }
    return weights.document->status;
}

static mt_status read_morphs(mt_gltf_value value, mt_gltf_value primitives, mt_scene_mesh *mesh) {
    size_t count = 0;
    for (size_t p = 0; p < mt_gltf_length(primitives); p++) {
        count = MT_MAX(count, mt_gltf_length(mt_gltf_get(mt_gltf_at(primitives, p), "targets")));
    }
    if (count == 0) {
        return MT_OK;
    }
    const mt_gltf_value weights = mt_gltf_get(value, "weights");
    /* By convention; extras may hold anything. */
    const mt_json_node *names = mt_json_member(mt_gltf_get(value, "extras").json, "targetNames");
    MT_TRY(mt_resize_zeroed(mesh->morphs, count));
    MT_TRY(mt_resize_zeroed(mesh->geometry->morph_targets, count));
    for (size_t i = 0; i < count; i++) {
        const char *name = mt_json_text_of(mt_json_element(names, i));
        MT_TRY(mt_text_copy(name && name[0] ? name : NULL, &mesh->morphs[i].name));
        mesh->morphs[i].rest_weight = (float)mt_gltf_number(mt_gltf_at(weights, i), 0);
    }
    return MT_OK;
}

static mt_status read_mesh(mt_gltf_reader *reader, mt_gltf_value value, uint32_t skin) {
    mt_scene_mesh *mesh = &mt_last(reader->scene->meshes);
    const mt_gltf_value primitives = mt_gltf_require(value, "primitives");
    mesh->geometry->float_positions = true;
    MT_TRY(mt_gltf_carry_named(value, &mesh->name, &mesh->carried));
    MT_TRY(read_morphs(value, primitives, mesh));
    return mt_gltf_read_primitives(reader, primitives, skin, mesh);
}

/* Nothing in a mesh that the scene does not show is an error, or draws a warning. */
static mt_status read_unshown_mesh(mt_gltf_reader *reader, mt_gltf_value value, uint32_t skin) {
    mt_gltf_document *document = &reader->document;
    const struct mt_gltf_flaws flaws = reader->flaws;
    const mt_names ignored = document->ignored;
    document->ignored = (mt_names){0};
    bool left_out = false;
    const char *outer = mt_gltf_begin_optional(document, "the unused mesh");
    const mt_status status =
        mt_gltf_end_optional(document, outer, read_mesh(reader, value, skin), &left_out);
    if (mt_count(document->ignored.list) > 0) {
        mt_note(document->context, MT_W_IGNORED_DATA, mt_gltf_place(document),
                "not read in meshes[%u]: %s", mt_gltf_entry_index(value),
                mt_gltf_list_omissions(&document->ignored).text);
    }
    mt_names_free(&document->ignored);
    document->ignored = ignored;
    reader->flaws = flaws;
    if (!left_out) {
        return status;
    }
    mt_scene_mesh *mesh = &mt_last(reader->scene->meshes);
    mt_scene_mesh_clear(mesh);
    return mt_model_create(NULL, &mesh->geometry);
}

mt_status mt_gltf_read_meshes(mt_gltf_reader *reader) {
    const mt_gltf_value meshes = mt_gltf_top(&reader->document, "meshes");
    mesh_use *uses = NULL;
    MT_TRY(mt_resize(uses, mt_gltf_length(meshes)));
    find_uses(reader->scene, uses);
    drop_unfit_skins(reader, uses);
    mt_status status = MT_OK;
    for (size_t i = 0; status == MT_OK && i < mt_count(uses); i++) {
        status = mt_scene_add_mesh(reader->scene, NULL);
        if (status == MT_OK) {
            status = uses[i].shown ? read_mesh(reader, mt_gltf_at(meshes, i), uses[i].skin)
                                   : read_unshown_mesh(reader, mt_gltf_at(meshes, i), uses[i].skin);
        }
    }
    mt_release(uses);
    return status;
}

static mt_status read_node_weights(mt_gltf_reader *reader, uint32_t index, uint32_t holder) {
    mt_gltf_document *document = &reader->document;
    mt_scene *scene = reader->scene;
    const mt_scene_node *node = &scene->nodes[holder];
    const size_t count = mt_count(scene->meshes[node->mesh].morphs);
    const mt_gltf_value value = mt_gltf_entry(document, "nodes", index);
    MT_TRY(mt_gltf_spend(value, count));
    MT_TRY(mt_scene_attach_mesh(scene, holder, node->mesh));
    if (count == 0) {
        return MT_OK;
    }

    const char *outer = mt_gltf_begin_optional(document, node->hidden ? "the weight" : NULL);
    mt_gltf_value weights = mt_gltf_get(value, "weights");
    if (!weights.json) {
        weights = mt_gltf_get(mt_gltf_entry(document, "meshes", node->mesh), "weights");
    }
    const mt_status status = check_weight_count(weights, count);
    for (size_t i = 0; status == MT_OK && i < count; i++) {
        scene->morph_weights[node->first_morph + i] =
            (float)mt_gltf_number(mt_gltf_at(weights, i), 0);
    }
    return mt_gltf_end_optional(document, outer, status, NULL);
}

mt_status mt_gltf_read_morph_weights(mt_gltf_reader *reader) {
    for (uint32_t index = 0; index < mt_count(reader->copies); index++) {
        const mt_gltf_range holders = mt_gltf_holders(reader, index);
        for (uint32_t i = 0; i < holders.count; i++) {
            MT_TRY(read_node_weights(reader, index, holders.first + i));
        }
    }
    return MT_OK;
}
