#include "base/status.h"
#include "faults/parsers.h"
#include "mesh/model.h"
#include "rig/rig.h"

#define WRITER(name, chosen_format, as_text)                                                       \
    static mt_status name(mt_model *model, const char *path, const mt_context *context) {          \
        const mt_write_options options = {.format = (chosen_format), .ascii = (as_text)};          \
        return mt_model_write(model, path, &options, context);                                     \
    }

WRITER(write_obj, MT_FORMAT_OBJ, false)
WRITER(write_gltf, MT_FORMAT_GLTF, false)
WRITER(write_glb, MT_FORMAT_GLB, false)
WRITER(write_usda, MT_FORMAT_USDA, false)
WRITER(write_usdz, MT_FORMAT_USDZ, false)
WRITER(write_ply, MT_FORMAT_PLY, false)
WRITER(write_stl, MT_FORMAT_STL, true)

static mt_status write_small_glb(mt_model *model, const char *path, const mt_context *context) {
    const mt_write_options options = {.format = MT_FORMAT_GLB,
                                      .quantize = true,
                                      .compression = MT_COMPRESS_MESHOPT,
                                      .optimize = true};
    return mt_model_write(model, path, &options, context);
}

static mt_status write_rig(mt_model *model, const char *path, const mt_context *context) {
    return model->rig ? mt_model_write_rig(model, path, NULL, context) : MT_OK;
}

/* Sampling every frame is slow under sanitizers, if damage has made a clip hours long. */
static bool has_long_clip(const mt_model *model) {
    bool found = false;
    for (size_t i = 0; i < mt_rig_animation_count(model->rig); i++) {
        found = found || !(mt_rig_animation_duration(model->rig, i) < 5);
    }
    return found;
}

static bool has_short_clips(const mt_model *model) {
    return mt_rig_animation_count(model->rig) > 0 && mt_rig_joint_count(model->rig) > 0 &&
           !has_long_clip(model);
}

static mt_status write_bvh(mt_model *model, const char *path, const mt_context *context) {
    const mt_write_options options = {.format = MT_FORMAT_BVH};
    return has_short_clips(model) ? mt_model_write(model, path, &options, context) : MT_OK;
}

/* Gives a copy of the rig its own first clip again. */
static mt_status retarget(mt_model *model, const char *path, const mt_context *context) {
    if (!has_short_clips(model) || !model->rig->animations[0].tracks) {
        return MT_OK;
    }
    mt_clips *clips;
    mt_rig *rig;
    mt_bind_result added;
    MT_TRY(mt_clips_of_rig(model->rig, &clips));
    mt_status status = mt_rig_copy(model->rig, &rig);
    if (status == MT_OK) {
        const mt_bind_options options = {.retarget = true};
        status = mt_rig_add_clip(rig, mt_clips_at(clips, 0), &options, context, &added);
    }
    if (status == MT_OK) {
        status = mt_rig_hold_in_place(rig, added.animation, context);
    }
    mt_rig_free(rig);
    mt_clips_free(clips);
    return status;
}

/* The rest pose, and a moment of each of the first animations. */
static mt_status make_poses(const mt_model *model, const mt_context *context, mt_poses **poses) {
    MT_TRY(mt_poses_create(model->rig, NULL, poses));
    for (size_t i = 0; i < MT_MIN(mt_rig_animation_count(model->rig), 3); i++) {
        MT_TRY(mt_poses_add_time(*poses, i, 0.1, context));
    }
    return mt_poses_add_rest(*poses);
}

typedef struct blob_parts {
    mt_indexed_mesh *mesh;
    mt_skinner *skinner;
    mt_poses *poses;
} blob_parts;

static mt_status skin_to_blob(const mt_model *model, const char *path, const mt_context *context,
                              blob_parts *parts) {
    uint32_t attributes = mt_model_attributes(model) | MT_BIT(MT_NORMAL);
    attributes |= attributes & MT_BIT(MT_TEXCOORD) ? MT_BIT(MT_TANGENT) : 0;
    mt_vertex_descriptor layout;
    mt_layout_default(attributes, true, &layout);
    const mt_skinner_options skinning = {.joint_count = mt_rig_joint_count(model->rig),
                                         .morph_count = mt_rig_morph_count(model->rig)};
    MT_TRY(mt_indexed_mesh_build(model, &(mt_mesh_options){.attributes = attributes, .split = true},
                                 context, &parts->mesh));
    MT_TRY(mt_skinner_create(parts->mesh, &skinning, context, &parts->skinner));
    MT_TRY(make_poses(model, context, &parts->poses));
    const bool is_thrown_away = path[0] == '/';
    return mt_blob_write(&(mt_blob_job){.model = model,
                                        .mesh = parts->mesh,
                                        .layout = &layout,
                                        .skinner = parts->skinner,
                                        .poses = parts->poses,
                                        .pose_count = mt_poses_count(parts->poses),
                                        .path = path,
                                        .manifest_path = is_thrown_away ? path : "out/a.json",
                                        .header_path = is_thrown_away ? path : "out/a.h",
                                        .options.format = MT_FORMAT_MESHBIN},
                         context);
}

static mt_status write_blob(mt_model *model, const char *path, const mt_context *context) {
    blob_parts parts = {0};
    const mt_status status = skin_to_blob(model, path, context, &parts);
    mt_poses_free(parts.poses);
    mt_skinner_free(parts.skinner);
    mt_indexed_mesh_free(parts.mesh);
    return status;
}

/* mt_export frees what it is given, so it gets a copy of the first submesh. */
static mt_status export_point_cache(mt_model *model, const char *path, const mt_context *context) {
    const mt_run first = mt_count(model->runs) > 0 ? model->runs[0] : MT_PLAIN_RUN;
    mt_model *copy;
    MT_TRY(mt_model_extract(model, first.material, first.primitive, &copy));
    const char *const clip = "0";
    const mt_export_options options = {
        .path = path,
        .source = "folder/a.obj",
        .write.format = MT_FORMAT_NPY,
        .edits.placement.center = true,
        .motion = {.animations = &clip,
                   .animation_count = mt_rig_animation_count(copy->rig) > 0,
                   .frame_count = 2},
        .skin = true};
    mt_scene *scene;
    MT_TRY(mt_scene_of_model(copy, &scene));
    return mt_export(scene, &options, context);
}

static mt_status export_for_engine(mt_model *model, const char *path, unsigned keep,
                                   const mt_context *context) {
    const mt_run first = mt_count(model->runs) > 0 ? model->runs[0] : MT_PLAIN_RUN;
    mt_model *copy;
    MT_TRY(mt_model_extract(model, first.material, first.primitive, &copy));
    mt_vertex_descriptor layout = {0};
    const double ratio = 0.5;
    const bool is_thrown_away = path[0] == '/';
    keep &= has_long_clip(model) ? ~(unsigned)MT_KEEP_CLIPS : ~0U;
    const mt_export_options options = {
        .path = path,
        .write.format = MT_FORMAT_MESHBIN,
        .edits = {.simplify = 0.9, .simplify_hard = true},
        .buffers = {.layout = &layout,
                    .manifest_path = is_thrown_away ? path : "out/a.json",
                    .header_path = is_thrown_away ? path : "out/a.h",
                    .extras = {keep, &ratio, 1, 0, true, 3, 4}},
        .compress_textures = true,
        .max_texture_size = 4};
    mt_scene *scene;
    MT_TRY(mt_scene_of_model(copy, &scene));
    const mt_status status = mt_layout_add_buffer(&layout, "position,color1+default", context);
    if (status != MT_OK) {
        mt_scene_free(scene);
        return status;
    }
    return mt_export(scene, &options, context);
}

static mt_status keep_clips(mt_model *model, const char *path, const mt_context *context) {
    return export_for_engine(model, path, MT_KEEP_MORPHS | MT_KEEP_CLIPS, context);
}

static mt_status keep_all(mt_model *model, const char *path, const mt_context *context) {
    return export_for_engine(model, path, MT_KEEP_ALL, context);
}

static mt_status compare_with_source(void *user, size_t pose, const mt_model *posed,
                                     const mt_context *context) {
    mt_difference *difference;
    MT_TRY(mt_diff(user, posed, NULL, context, &difference));
    mt_difference_free(difference);
    return MT_OK;
}

static mt_status pose_and_diff(mt_model *model, const char *path, const mt_context *context) {
    mt_poses *poses;
    mt_status status = make_poses(model, context, &poses);
    if (status == MT_OK) {
        status = mt_model_for_each_pose(model, poses, NULL, compare_with_source, model, context);
    }
    mt_poses_free(poses);
    return status;
}

/* Two frames, however long a damaged clip may be. */
static mt_status animate(mt_model *model, const char *path, const mt_context *context) {
    mt_poses *poses = NULL;
    mt_status status =
        mt_model_rig(model) ? mt_poses_create(mt_model_rig(model), NULL, &poses) : MT_OK;
    for (int i = 0; poses && i < 2 && status == MT_OK; i++) {
        status = mt_poses_add_rest(poses);
    }
    if (status == MT_OK) {
        const mt_render_options options = {.size = 4, .poses = poses, .show_skeleton = true};
        status = mt_render(model, path, &options, context);
    }
    mt_poses_free(poses);
    return status;
}

static mt_status compare_takes(const mt_model *model, const mt_takes *takes, bool surface,
                               const char *path, const mt_context *context) {
    const mt_diff_options options = {
        .takes = {takes, takes}, .keep_heat = true, .surface = surface};
    mt_difference *difference;
    MT_TRY(mt_diff(model, model, &options, context, &difference));
    const mt_heat_map heat = {.values = difference->heat.errors,
                              .positions = difference->heat.positions};
    const mt_status status =
        surface && heat.values
            ? mt_render(model, path, &(mt_render_options){.size = 4, .heat = &heat}, context)
            : MT_OK;
    mt_difference_free(difference);
    return status;
}

static mt_status gate(mt_model *model, const char *path, const mt_context *context) {
    const char *const clip = "0";
    const mt_export_options options = {
        .motion = {.animations = &clip,
                   .animation_count = mt_rig_animation_count(model->rig) > 0,
                   .frame_count = 3}};
    mt_takes *takes;
    MT_TRY(mt_takes_create(model, &options, context, &takes));
    mt_status status = mt_check_deformation(model, takes, NULL, context);
    for (int surface = 0; status == MT_OK && surface < 2; surface++) {
        status = compare_takes(model, takes, surface, path, context);
    }
    mt_takes_free(takes);
    return status;
}

static mt_status render(mt_model *model, const char *path, const mt_context *context) {
    return mt_render(model, path, &(mt_render_options){.size = 4}, context);
}

static mt_status inspect(mt_model *model, const char *path, const mt_context *context) {
    mt_summary *summary;
    MT_TRY(mt_summarize(model, context, &summary));
    mt_summary_free(summary);
    return mt_check(model, NULL, context);
}

static mt_status edit(mt_model *model, const char *path, const mt_context *context) {
    const mt_placement mirror = {.axes = {1, 3, 2}, .scale = 2, .center = true};
    MT_TRY(mt_model_weld(model, 1e-3, context));
    MT_TRY(mt_model_subdivide(model, 1, context));
    MT_TRY(mt_model_place(model, &mirror, context));
    MT_TRY(mt_model_set_normals(model, MT_NORMALS_SMOOTH, 30, context));
    MT_TRY(mt_model_simplify(model, 0.5, context));
    MT_TRY(mt_model_optimize(model, context));
    MT_TRY(mt_model_bake_keeping_joints(model, context));
    MT_TRY(mt_model_bake_rest_pose(model, context));
    MT_TRY(mt_model_set_primitive(model, MT_LINES, context));
    return mt_model_select(model, &(mt_selector){MT_SELECT_MATERIAL, "*"}, 1, context);
}

/* The edit comes last, because a model is fit only to be freed once one has failed. */
const operation operations[] = {
    {"obj", "obj", write_obj},
    {"usda", "usda", write_usda},
    {"usdz", "usdz", write_usdz},
    {"gltf", "gltf", write_gltf},
    {"glb", "glb", write_glb},
    {"small glb", "glb", write_small_glb},
    {"ply", "ply", write_ply},
    {"stl", "stl", write_stl},
    {"rig", "json", write_rig},
    {"bvh", "bvh", write_bvh},
    {"blob", "meshbin", write_blob},
    {"kept clips", "meshbin", keep_clips},
    {"kept nodes", "meshbin", keep_all},
    {"render", "png", render},
    {"gif", "gif", animate},
    {"apng", "apng", animate},
    {"pose", NULL, pose_and_diff},
    {"inspect", NULL, inspect},
    {"gate", "png", gate},
    {"export", "npy", export_point_cache},
    {"retarget", NULL, retarget},
    {"edit", NULL, edit},
    {0},
};

void use_model(mt_model *model) {
    /* glTF output samples a motion at every frame, and hours of them are slow under sanitizers. */
    for (size_t i = 0; model && model->rig && i < mt_count(model->rig->animations); i++) {
        mt_animation *clip = &model->rig->animations[i];
        clip->duration = clip->is_motion ? MT_MIN(clip->duration, 2) : clip->duration;
    }
    for (const operation *each = operations; model && each->name; each++) {
        size_t errors;
        const mt_context context = counting_errors(&errors);
        const mt_status status = each->run(model, "/dev/null", &context);
        require_explained(status, errors);
    }
}
