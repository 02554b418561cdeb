#include "export/write_buffers.h"

#include "base/array.h"
#include "base/report.h"
#include "export/paths.h"
#include "formats/point_cache.h"
#include "mesh/attributes.h"
#include "mesh/model.h"

#include <meshtool/format.h>

static bool is_point_cache(const mt_output *output) {
    return mt_format_has(output->options->write.format, MT_TRAIT_POINT_CACHE);
}

static mt_status write_file(const mt_output *output, const mt_blob_tree *tree, mt_blob_job job,
                            const char *pose) {
    const mt_buffer_options *buffers = &output->options->buffers;
    mt_path_names names = output->names;
    names.pose = pose;
    MT_TRY(mt_announce_output(output, &names));
    /* All poses and clips have one layout, so one header can serve them. */
    const bool wants_header =
        (job.first_pose == 0 || mt_pattern_has(buffers->header_path, "{pose}")) &&
        (!output->is_later_clip || mt_pattern_has(buffers->header_path, "{animation}"));
    const char *const patterns[] = {output->options->path, buffers->manifest_path,
                                    wants_header ? buffers->header_path : NULL};
    char *paths[MT_LENGTH(patterns)] = {0};
    mt_status status = MT_OK;
    for (size_t i = 0; status == MT_OK && i < MT_LENGTH(paths); i++) {
        status = mt_expand_optional(patterns[i], &names, &paths[i]);
    }
    job.path = paths[0];
    job.manifest_path = paths[1];
    job.header_path = paths[2];
    mt_context context = output->context ? *output->context : (mt_context){0};
    context.on_progress = pose ? NULL : context.on_progress;
    if (status == MT_OK) {
        status = is_point_cache(output) ? mt_point_cache_write(&job, &context)
                                        : mt_blob_write_tree(&job, tree, &context);
    }
    for (size_t i = 0; i < MT_LENGTH(paths); i++) {
        free(paths[i]);
    }
    return status;
}

static mt_status write_files(const mt_output *output, const mt_blob_tree *tree, mt_blob_job job) {
    if (!output->poses || !mt_pattern_has(output->options->path, "{pose}")) {
        return write_file(output, tree, job, NULL);
    }
    const size_t count = job.pose_count;
    for (job.pose_count = 1; job.first_pose < count; job.first_pose++) {
        char *pose = mt_pose_label(output->poses, job.first_pose);
        const mt_status status = pose ? write_file(output, tree, job, pose) : MT_OUT_OF_MEMORY;
        free(pose);
        MT_TRY(status);
        mt_report_progress(output->context, job.first_pose + 1, count);
    }
    return MT_OK;
}

mt_status mt_write_indexed_mesh(const mt_output *output, const mt_indexed_mesh *mesh,
                                const mt_vertex_descriptor *layout, const mt_blob_tree *tree) {
    const mt_export_options *options = output->options;
    if (options->vertex_order == MT_ORDER_SOURCE &&
        mesh->vertex_count != mt_count(output->model->positions)) {
        return mt_fail(output->context, MT_E_CANNOT_REPRESENT, mt_in_file(output->model->path),
                       "the layout needs %zu vertices for %zu positions, so they cannot keep the "
                       "source's order",
                       mesh->vertex_count, mt_count(output->model->positions));
    }
    mt_skinner *skinner = NULL;
    if (output->poses) {
        const mt_skinner_options skinning = mt_output_skinning(output);
        MT_TRY(mt_skinner_create(mesh, &skinning, output->context, &skinner));
    }
    const mt_status status =
        write_files(output, tree,
                    (mt_blob_job){.model = output->model,
                                  .mesh = mesh,
                                  .layout = layout,
                                  .index_format = options->buffers.index_format,
                                  .limits = options->buffers.limits,
                                  .limit_count = options->buffers.limit_count,
                                  .skinner = skinner,
                                  .poses = output->poses,
                                  .pose_count = skinner ? mt_poses_count(output->poses) : 0,
                                  .options = options->write,
                                  .extras = options->buffers.extras});
    mt_skinner_free(skinner);
    return status;
}

mt_status mt_choose_layout(const mt_output *output, uint32_t present, uint32_t most_weights,
                           mt_vertex_descriptor *layout) {
    const mt_buffer_options *buffers = &output->options->buffers;
    if (buffers->layout) {
        *layout = *buffers->layout;
    } else {
        mt_layout_default(present, buffers->planar, layout);
    }
    /* A rig is nothing without its weights. */
    if (mt_kept(&buffers->extras) & MT_KEEP_RIG && present & MT_BIT(MT_WEIGHTS) &&
        !(mt_layout_attributes(layout) & MT_WEIGHT_ATTRIBUTES)) {
        const bool has_more = most_weights > MT_USUAL_WEIGHTS;
        MT_TRY(mt_layout_add_buffer(layout,
                                    has_more ? "joints,weights,joints1,weights1" : "joints,weights",
                                    output->context));
    }
    return mt_layout_validate(layout, buffers->target, output->context);
}

mt_status mt_write_buffers(const mt_output *output) {
    const mt_buffer_options *buffers = &output->options->buffers;
    const mt_model *model = output->model;
    const uint32_t present = mt_model_attributes(model);
    const uint32_t most_weights =
        buffers->extras.keep ? mt_weight_table_longest_row(&model->weights) : 0;
    mt_vertex_descriptor layout;
    MT_TRY(mt_choose_layout(output, present, most_weights, &layout));
    const mt_mesh_options building = {.attributes = output->poses ? present & MT_FIRST_WEIGHTS : 0,
                                      .uv_origin = buffers->uv_origin,
                                      .split = buffers->split,
                                      .lazy = !output->poses && !is_point_cache(output) &&
                                              !mt_has_extras(&buffers->extras)};
    mt_indexed_mesh *mesh;
    MT_TRY(mt_layout_build_mesh(&layout, model, &building, output->context, &mesh));
    const mt_status status = mt_write_indexed_mesh(output, mesh, &layout, NULL);
    mt_indexed_mesh_free(mesh);
    return status;
}
