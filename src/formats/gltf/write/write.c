/* Writes a scene as glTF 2.0: the order of the steps, and what belongs to the whole document. */
#include "formats/formats.h"
#include "formats/gltf/write/draco.h"
#include "mesh/losses.h"

static mt_status write_asset(mt_gltf_writer *writer) {
    const mt_scene *scene = writer->scene;
    writer->root =
        json_pack("{s{ss ss}}", "asset", "version", "2.0", "generator", "meshtool " MT_VERSION);
    MT_TRY(mt_allocated(writer->root));
    json_t *asset = json_object_get(writer->root, "asset");
    if (scene->copyright) {
        MT_TRY(mt_gltf_set(asset, "copyright", mt_json_text(scene->copyright)));
    }
    MT_TRY(mt_gltf_set_carried(writer, asset, scene->carried_asset));
    return mt_gltf_set_carried(writer, writer->root, scene->carried_document);
}

/* An empty mesh cannot be written, so a node that shows one shows nothing. */
static mt_status plan_meshes(mt_gltf_writer *writer) {
    const mt_scene *scene = writer->scene;
    MT_TRY(mt_append_all(writer->nodes, scene->nodes));
    MT_TRY(mt_resize_zeroed(writer->plans, mt_count(scene->meshes)));
    for (size_t i = 0; i < mt_count(writer->nodes); i++) {
        mt_scene_node *node = &writer->nodes[i];
        if (node->mesh != MT_NONE && mt_face_count(scene->meshes[node->mesh].geometry) == 0) {
            node->mesh = MT_NONE;
        }
        if (node->mesh == MT_NONE || !scene->meshes[node->mesh].geometry->weights.starts) {
            node->skin = MT_NONE;
        }
        if (node->skin != MT_NONE) {
            mt_gltf_mesh_plan *plan = &writer->plans[node->mesh];
            const uint32_t joint_count = (uint32_t)mt_count(scene->skins[node->skin].joints);
            plan->skinned = true;
            plan->still_joint = MT_MAX(plan->still_joint, joint_count);
        }
    }
    for (size_t i = 0; i < mt_count(scene->meshes); i++) {
        writer->drops_meshes |= mt_face_count(scene->meshes[i].geometry) == 0;
    }
    return MT_OK;
}

/* Materials keep their order. Those that no face uses are left out, unless an extension may refer
 * to them by number. */
static mt_status write_materials(mt_gltf_writer *writer) {
    const size_t count = mt_count(writer->model->materials);
    MT_TRY(mt_resize_zeroed(writer->materials, count));
    if (mt_gltf_has_foreign_extensions(writer)) {
        return mt_gltf_write_all_materials(writer);
    }
    bool *used = NULL;
    MT_TRY(mt_resize_zeroed(used, count));
    for (size_t i = 0; i < mt_count(writer->scene->meshes); i++) {
        const mt_run *runs = writer->scene->meshes[i].geometry->runs;
        for (size_t k = 0; k < mt_count(runs); k++) {
            if (runs[k].material != MT_NONE) {
                used[runs[k].material] = true;
            }
        }
    }
    mt_status status = MT_OK;
    for (uint32_t i = 0; status == MT_OK && i < count; i++) {
        status = used[i] ? mt_gltf_write_material(writer, i) : MT_OK;
    }
    mt_release(used);
    return status;
}

static mt_status note_lost_rigging(mt_gltf_writer *writer) {
    const mt_model *model = writer->model;
    if (mt_rig_joint_count(model->rig) == 0 && mt_count(model->source_weights) > 0) {
        return mt_gltf_omit(&writer->lost, "vw weights, which need a rig");
    }
    const unsigned lost = model->weights.starts ? mt_rigging_features(model) & MT_MMD_FEATURES : 0;
    return lost ? mt_gltf_omit(&writer->lost, "%s", mt_list_features(lost).text) : MT_OK;
}

static mt_status run_steps(mt_gltf_writer *writer) {
    MT_TRY(plan_meshes(writer));
    MT_TRY(write_asset(writer));
    MT_TRY(note_lost_rigging(writer));
    MT_TRY(write_materials(writer));
    MT_TRY(mt_gltf_choose_grids(writer));
    MT_TRY(mt_gltf_write_meshes(writer));
    MT_TRY(mt_gltf_write_skins(writer));
    MT_TRY(mt_gltf_attach_meshes(writer));
    MT_TRY(mt_gltf_write_animations(writer));
    MT_TRY(mt_gltf_write_nodes(writer));
    MT_TRY(mt_gltf_write_cameras_and_lights(writer));
    mt_gltf_warn_of_omissions(&writer->lost, MT_W_LOST_IN_OUTPUT, "not kept in glTF", writer->path,
                              writer->context);
    return mt_gltf_write_files(writer);
}

static void free_writer(mt_gltf_writer *writer) {
    json_decref(writer->root);
    for (size_t i = 0; i < MT_GLTF_LONG_LIST_COUNT; i++) {
        mt_release(writer->lists[i].printer.text);
    }
    for (size_t i = 0; i < mt_count(writer->views); i++) {
        mt_release(writer->views[i].bytes);
    }
    for (size_t i = 0; i < mt_count(writer->meshes); i++) {
        mt_release(writer->meshes[i].morphs);
    }
    for (size_t i = 0; i < mt_count(writer->repeatable); i++) {
        mt_release(writer->repeatable[i].bytes);
    }
    mt_release(writer->repeatable);
    mt_index_table_free(&writer->repeat_table);
    mt_release(writer->views);
    mt_release(writer->shared_views);
    mt_release(writer->quantized);
    mt_release(writer->nodes);
    mt_release(writer->plans);
    mt_release(writer->meshes);
    mt_names_free(&writer->extensions);
    mt_names_free(&writer->required_extensions);
    mt_names_free(&writer->lost);

    mt_release(writer->materials);
    mt_gltf_textures_free(&writer->textures);
    mt_texture_export_free(&writer->exporter);
}

mt_status mt_gltf_write(const mt_scene *scene, const char *path, const mt_write_options *options,
                        const mt_context *context) {
    mt_gltf_draco_encoder draco;
    const bool uses_draco = options->compression == MT_COMPRESS_DRACO;
    MT_TRY(uses_draco ? mt_gltf_draco_load(&draco, context) : MT_OK);
    const bool is_glb = options->format == MT_FORMAT_GLB;
    mt_gltf_writer writer = {
        .scene = scene,
        .model = scene->model,
        .path = path,
        .options = options,
        .context = context,
        .is_glb = is_glb,
        .self_contained = is_glb || mt_is_direct_output(path),
        .meshopt = options->compression == MT_COMPRESS_MESHOPT,
        .draco = uses_draco ? &draco : NULL,
        .exporter = {.model = scene->model,
                     .output_path = path,
                     .mode = options->textures,
                     .transaction = options->transaction,
                     .context = context,
                     .list_previous = mt_gltf_list_image_paths},
    };
    const mt_status status = run_steps(&writer);
    free_writer(&writer);
    return status;
}
