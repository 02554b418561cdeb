/* Each pose is skinned twice, to frame it and to draw it, so that only one is ever in memory. */
#include "render/stage.h"

#include "base/threads/pipeline.h"
#include "mesh/model.h"
#include "render/occlusion.h"
#include "skin/skinner.h"

/* Lines and points are drawn thinner the more there are, so that they stay apart. */
static float stroke_radius(uint32_t side, size_t count, float share, float least, float most) {
    const float spacing = (float)side / sqrtf((float)count + 1);
    return glm_clamp(spacing * share, least * MT_SAMPLES_ACROSS, most * MT_SAMPLES_ACROSS);
}

static size_t band_samples(const mt_render_pass *pass) {
    return (size_t)pass->side * MT_BAND_PIXELS * MT_SAMPLES_ACROSS;
}

static mt_status set_up_pass(mt_stage *stage) {
    mt_render_pass *pass = &stage->pass;
    const size_t *counts = stage->list.shape_counts;
    const float growth = glm_max((float)stage->options->size / MT_USUAL_PICTURE_SIZE, 1);
    pass->list = &stage->list;
    pass->side = stage->options->size * MT_SAMPLES_ACROSS;
    pass->line_radius = stroke_radius(pass->side, counts[MT_LINES], 0.085F, 0.13F, 0.75F * growth);
    pass->point_radius = stroke_radius(pass->side, counts[MT_POINTS], 0.15F, 0.6F, 3 * growth);
    pass->normals = stage->posed.mesh.normals;
    pass->texcoords = stage->posed.mesh.texcoords;
    pass->camera = mt_camera_at(*stage->options->view);
    MT_TRY(mt_resize(pass->points, stage->list.mesh->vertex_count));
    MT_TRY(mt_resize(pass->bins, mt_count(stage->list.shapes)));
    return mt_resize(stage->samples, mt_pool_size(mt_pool_of(stage->context)) * band_samples(pass));
}

static void draw_band(void *user, size_t begin, size_t end, unsigned worker) {
    const mt_stage *stage = user;
    const size_t stride = stage->canvas->stride;
    for (size_t top = begin; top < end; top += MT_BAND_PIXELS) {
        const mt_band band = {(int)top * MT_SAMPLES_ACROSS,
                              (int)MT_MIN(top + MT_BAND_PIXELS, end) * MT_SAMPLES_ACROSS,
                              stage->samples + worker * band_samples(&stage->pass)};
        mt_pass_rasterize(&stage->pass, &band);
        mt_pass_shade(&stage->pass, &band, stage->canvas->pixels + top * stride, stride);
    }
}

static mt_status set_up_skeleton(mt_stage *stage, const mt_model *model) {
    const bool has_joints = model->rig && mt_rig_joint_count(model->rig) > 0;
    if (!has_joints && stage->options->show_skeleton) {
        mt_note(stage->context, MT_W_UNUSED_OPTION, mt_in_file(model->path),
                "there is no skeleton to show");
    }
    return has_joints && (stage->options->show_skeleton || stage->list.mesh->vertex_count == 0)
               ? mt_drawn_skeleton_init(&stage->skeleton, model)
               : MT_OK;
}

static mt_status take_pose(mt_stage *stage, const mt_poses *poses, size_t pose) {
    MT_TRY(mt_posed_mesh_set(&stage->posed, poses, pose, stage->context));
    return mt_drawn_skeleton_set(&stage->skeleton, poses, pose, stage->context);
}

static mt_status go_to(mt_stage *stage, size_t pose) {
    const mt_poses *poses = stage->options->poses;
    const bool moves = stage->pose != pose;
    stage->pose = pose;
    return moves ? take_pose(stage, poses ? poses : stage->posed.rest,
                             stage->options->first_pose + pose)
                 : MT_OK;
}

static void include_mesh(const mt_stage *stage, mt_camera *camera) {
    mt_camera_include(camera, stage->posed.mesh.positions, stage->list.mesh->vertex_count);
}

static void include_joints(const mt_stage *stage, mt_camera *camera) {
    mt_camera_include(camera, stage->skeleton.positions, mt_count(stage->skeleton.points));
}

static mt_status frame_poses(mt_stage *stage, bool has_ground) {
    /* A camera that looks from the front has the model's own axes, so it gathers plain bounds. */
    mt_camera rest = mt_camera_at((mt_view){0, 0}), motion = rest;
    void (*include_body)(const mt_stage *, mt_camera *) =
        stage->list.mesh->vertex_count > 0 ? include_mesh : include_joints;
    if (has_ground) {
        MT_TRY(take_pose(stage, stage->posed.rest, 0));
        include_body(stage, &rest);
    }
    for (size_t i = 0; i < stage->options->pose_count; i++) {
        MT_TRY(go_to(stage, i));
        include_mesh(stage, &stage->pass.camera);
        include_joints(stage, &stage->pass.camera);
        if (has_ground) {
            include_body(stage, &motion);
        }
    }
    stage->ground = mt_ground_under(&rest.bounds, &motion.bounds);
    mt_ground_show(&stage->ground, &stage->pass.camera);
    return MT_OK;
}

mt_status mt_stage_set(mt_stage *stage, const mt_model *model, const mt_render_options *options,
                       bool has_ground, const mt_context *context) {
    *stage = (mt_stage){.options = options, .context = context, .pose = SIZE_MAX};
    MT_TRY(mt_draw_list_build(model, options->mode, options->size, context, &stage->list));
    const mt_skinner_options skinning = {.method = options->method, .device = options->device};
    MT_TRY(model->rig && options->poses
               ? mt_check_poses(options->poses, mt_rig_joint_count(model->rig),
                                mt_rig_morph_count(model->rig), context)
               : MT_OK);
    MT_TRY(mt_posed_mesh_init(&stage->posed, stage->list.mesh, model->rig, skinning, context));
    MT_TRY(set_up_skeleton(stage, model));
    MT_TRY(set_up_pass(stage));
    MT_TRY(mt_heat_init(&stage->heat, model, &stage->list, options, context));
    if (stage->heat.stretches) {
        MT_TRY(take_pose(stage, stage->posed.rest, 0));
        MT_TRY(mt_heat_set_rest(&stage->heat, stage->posed.mesh.positions));
    }
    stage->pass.heat = stage->heat.levels;
    return frame_poses(stage, has_ground);
}

mt_status mt_stage_draw(mt_stage *stage, size_t pose, const mt_canvas *canvas) {
    mt_render_pass *pass = &stage->pass;
    MT_TRY(go_to(stage, pose));
    mt_ground_draw(&stage->ground, &pass->camera, &stage->list.srgb, canvas);
    if (mt_count(stage->list.shapes) > 0) {
        pass->depth = mt_camera_project(&pass->camera, pass->side, stage->posed.mesh.positions,
                                        stage->list.mesh->vertex_count, pass->points);
        mt_heat_follow(&stage->heat, stage->posed.mesh.positions);
        mt_pass_bin_shapes(pass);
        MT_TRY(mt_pass_order_shapes(pass));
        stage->canvas = canvas;
        mt_parallel_for(mt_pool_of(stage->context), canvas->size, MT_BAND_PIXELS, draw_band, stage);
    }
    mt_drawn_skeleton_draw(&stage->skeleton, &pass->camera, &stage->list.srgb, canvas);
    mt_heat_draw_legend(&stage->heat, pass, canvas);
    return MT_OK;
}

void mt_stage_free(mt_stage *stage) {
    mt_release(stage->samples);
    mt_release(stage->pass.points);
    mt_release(stage->pass.bins);
    mt_release(stage->pass.order);
    mt_drawn_skeleton_free(&stage->skeleton);
    mt_heat_free(&stage->heat);
    mt_posed_mesh_free(&stage->posed);
    mt_draw_list_free(&stage->list);
}
