#include "export/write_tree.h"

#include "buffers/index/append.h"
#include "buffers/index/lazy_mesh.h"
#include "buffers/layout/layout.h"
#include "export/write_buffers.h"
#include "mesh/buckets.h"
#include "mesh/edit/rebuild.h"
#include "scene/from_model.h"

typedef struct joining {
    const mt_scene *scene;
    const mt_output *output;
    mt_vertex_descriptor layout;
    mt_vertex_descriptor lenient; /* with a default for what only some meshes have */
    mt_indexed_mesh *whole;
    meshbin_mesh *meshes;
} joining;

static mt_status choose_layout(joining *job) {
    uint32_t present = MT_BIT(MT_POSITION), available = 0, most_weights = 0;
    for (size_t i = 0; i < mt_count(job->scene->meshes); i++) {
        const mt_model *geometry = job->scene->meshes[i].geometry;
        present |= mt_model_attributes(geometry);
        available |= mt_available_attributes(geometry);
        most_weights = MT_MAX(most_weights, mt_weight_table_longest_row(&geometry->weights));
    }
    MT_TRY(mt_choose_layout(job->output, present, most_weights, &job->layout));
    job->lenient = job->layout;
    for (mt_attribute each = MT_POSITION; mt_attribute_name(each); each++) {
        if (available & ~job->layout.defaulted & MT_BIT(each)) {
            mt_layout_use_usual_default(&job->lenient, each);
        }
    }
    return MT_OK;
}

static mt_status add_mesh(joining *job, size_t index) {
    const mt_buffer_options *buffers = &job->output->options->buffers;
    const mt_model model = mt_scene_mesh_model(job->scene, index);
    const mt_mesh_options building = {.uv_origin = buffers->uv_origin, .split = buffers->split};
    mt_indexed_mesh *whole = job->whole, *part;
    MT_TRY(mt_layout_build_mesh(&job->lenient, &model, &building, job->output->context, &part));
    const meshbin_mesh record = {.attributes =
                                     mt_layout_attributes(&job->layout) &
                                     (mt_available_attributes(&model) | job->layout.defaulted),
                                 .first_vertex = (uint32_t)whole->vertex_count,
                                 .vertex_count = (uint32_t)part->vertex_count,
                                 .first_submesh = (uint32_t)whole->submesh_count,
                                 .submesh_count = (uint32_t)part->submesh_count};
    const mt_status status =
        part->vertex_count > MT_MAX_ELEMENTS - whole->vertex_count
            ? mt_fail(job->output->context, MT_E_TOO_LARGE, mt_in_file(model.path),
                      "the meshes have more than %u vertices in all", MT_MAX_ELEMENTS)
            : mt_indexed_mesh_append(whole, part);
    mt_indexed_mesh_free(part);
    MT_TRY(status);
    return mt_push(job->meshes, record);
}

static mt_status join_and_write(joining *job) {
    MT_TRY(choose_layout(job));
    MT_TRY(mt_allocated(job->whole = calloc(1, sizeof *job->whole)));
    for (size_t i = 0; i < mt_count(job->scene->meshes); i++) {
        MT_TRY(add_mesh(job, i));
    }
    const mt_blob_tree tree = {job->scene, job->meshes};
    return mt_write_indexed_mesh(job->output, job->whole, &job->layout,
                                 mt_count(job->scene->nodes) > 0 ? &tree : NULL);
}

mt_status mt_write_tree(const mt_scene *scene, const mt_output *output) {
    if (scene->cameras || scene->lights) {
        mt_note(output->context, MT_W_LOST_IN_OUTPUT, MT_NOWHERE,
                "the output has the nodes of the scene's cameras and lights, but not their values");
    }
    joining job = {.scene = scene, .output = output};
    const mt_status status = join_and_write(&job);
    mt_indexed_mesh_free(job.whole);
    mt_release(job.meshes);
    return status;
}

/* `runs` are the object's. */
static mt_status add_object(mt_scene *scene, const char *name, const uint32_t *runs, size_t count) {
    const mt_model *model = scene->model;
    MT_TRY(mt_scene_add_mesh(scene, name));
    MT_TRY(mt_scene_add_node(scene, name));
    mt_last(scene->nodes).mesh = (uint32_t)mt_count(scene->meshes) - 1;
    mt_last(scene->nodes).skin = scene->skins ? 0 : MT_NONE;
    return mt_model_copy_runs(model, runs, count, mt_last(scene->meshes).geometry);
}

/* Replaces the one mesh that is the whole model, and its node. */
static mt_status split_objects(mt_scene *scene) {
    const mt_model *model = scene->model;
    const size_t named = mt_count(model->objects.list);
    mt_truncate(scene->meshes, 0);
    mt_truncate(scene->nodes, mt_count(scene->nodes) - 1);
    uint32_t *objects = NULL;
    MT_TRY(mt_resize(objects, mt_count(model->runs)));
    for (size_t run = 0; run < mt_count(objects); run++) {
        objects[run] = (uint32_t)MT_MIN(model->runs[run].object, named);
    }
    mt_buckets runs = {0};
    mt_status status = mt_buckets_fill(&runs, objects, mt_count(objects), named + 1);
    for (size_t i = 0; status == MT_OK && i <= named; i++) {
        const size_t count = runs.starts[i + 1] - runs.starts[i];
        status = count == 0 ? MT_OK
                            : add_object(scene, i < named ? model->objects.list[i] : NULL,
                                         runs.items + runs.starts[i], count);
    }
    mt_buckets_free(&runs);
    mt_release(objects);
    mt_release(scene->order);
    return status == MT_OK ? mt_scene_finish(scene, NULL) : status;
}

mt_status mt_write_model_as_tree(const mt_output *output) {
    const mt_model *model = output->model;
    const bool has_objects = mt_count(model->objects.list) > 0 && mt_face_count(model) > 0;
    const bool has_morphs = mt_rig_morph_count(model->rig) > 0;
    if (has_objects && has_morphs) {
        mt_note(
            output->context, MT_W_LOST_IN_OUTPUT, MT_NOWHERE,
            "the model's objects share its morphs, so they become one mesh without their names");
    }
    mt_scene *scene;
    mt_status status = mt_scene_borrow_model(model, output->context, &scene);
    const bool splits = status == MT_OK && has_objects && !has_morphs;
    if (splits) {
        status = split_objects(scene);
    }
    if (status == MT_OK) {
        status = mt_write_tree(scene, output);
    }
    if (splits) {
        scene->model = NULL;
        mt_scene_free(scene);
    } else {
        mt_scene_return_model(scene);
    }
    return status;
}
