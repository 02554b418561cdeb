/* The export call: it checks the request, has the scene prepared, and writes each clip. */
#include "base/io/sink.h"
#include "export/paths.h"
#include "export/poses.h"
#include "export/prepare.h"
#include "export/write_model.h"
#include "export/write_tree.h"
#include "scene/scene.h"

#include <meshtool/format.h>

static mt_status write_scene(const mt_scene *scene, const mt_output *output) {
    if (scene->flat) {
        return mt_write_model_files(output);
    }
    if (output->options->buffers.extras.keep & MT_KEEP_NODES) {
        return mt_write_tree(scene, output);
    }
    MT_TRY(mt_announce_output(output, &output->names));
    char *path = mt_path_expand(output->options->path, &output->names);
    const mt_status status =
        path ? mt_scene_write(scene, path, &output->options->write, output->context)
             : MT_OUT_OF_MEMORY;
    free(path);
    return status;
}

/* Writes shallow copies of the scene, its model and its rig, which list only this clip. */
static mt_status write_with_one_clip(const mt_scene *whole, size_t animation, mt_output output) {
    mt_scene scene = *whole;
    if (!scene.flat) {
        scene.clips = NULL;
        MT_TRY(mt_push(scene.clips, whole->clips[animation]));
        const mt_status status = write_scene(&scene, &output);
        mt_release(scene.clips);
        return status;
    }
    mt_model model = *whole->model;
    mt_rig rig = *model.rig;
    rig.animations = NULL;
    MT_TRY(mt_push(rig.animations, whole->model->rig->animations[animation]));
    model.rig = &rig;
    output.model = &model;
    const mt_status status = mt_write_model_files(&output);
    mt_release(rig.animations);
    return status;
}

static mt_status write_skinned(const mt_export_job *job, const mt_chosen_clip *clip,
                               mt_output output) {
    const mt_export_options *options = output.options;
    mt_poses *poses;
    mt_status status =
        mt_gather_poses(output.model, &options->motion, clip, output.context, &poses);
    output.poses = poses;
    if (status == MT_OK && options->path) {
        status = mt_write_model_files(&output);
    }
    if (status == MT_OK && options->on_poses) {
        const mt_export_poses posed = {output.model, poses, output.names.animation,
                                       mt_count(job->clips)};
        status = options->on_poses(options->user, &posed);
    }
    mt_poses_free(poses);
    return status;
}

static mt_status write_each_clip(const mt_export_job *job, mt_output output) {
    const mt_export_options *options = &job->options;
    const size_t count = mt_count(job->clips);
    if (count > 1 && options->path && !mt_pattern_has(options->path, "{animation}")) {
        return mt_fail(job->context, MT_E_DUPLICATE_OUTPUT, MT_NOWHERE,
                       "%zu clips need a file each: put {animation} in the output's name", count);
    }
    for (size_t i = 0; i < count; i++) {
        const mt_chosen_clip *clip = &job->clips[i];
        char *label = mt_animation_label(job->scene, clip->animation);
        MT_TRY(mt_allocated(label));
        output.names.animation = label;
        output.is_later_clip = i > 0;
        const mt_status status = options->skin
                                     ? write_skinned(job, clip, output)
                                     : write_with_one_clip(job->scene, clip->animation, output);
        free(label);
        MT_TRY(status);
    }
    return MT_OK;
}

static mt_status export_in(void *user, mt_transaction *transaction) {
    mt_export_job *job = user;
    job->options.write.transaction = transaction;
    MT_TRY(mt_prepare_scene(job));
    const mt_output output = {.options = &job->options,
                              .context = job->context,
                              .model = job->scene->model,
                              .names.source = job->options.source};
    if (job->clips && mt_writes_each_clip(&job->options)) {
        return write_each_clip(job, output);
    }
    return job->options.skin ? write_skinned(job, NULL, output) : write_scene(job->scene, &output);
}

/* What is wrong with the request, whatever the scene; or NULL. */
static const char *find_mistake(const mt_export_options *options) {
    const mt_format format = options->write.format;
    const mt_motion *motion = &options->motion;
    const char *mistake = mt_find_motion_mistake(motion);
    if (mistake) {
        return mistake;
    }
    if (options->skin && options->rig_path) {
        return "a skinned mesh no longer fits its rig";
    }
    if (!options->path) {
        return options->skin && options->on_poses ? NULL : "there is no path to write to";
    }
    if (!mt_format_has(format, MT_TRAIT_WRITE)) {
        return "the output's format cannot be written";
    }
    if (options->rig_path && mt_format_has(format, MT_TRAIT_RENUMBERS)) {
        return "the output's format numbers vertices anew, so a rig's weights would not fit";
    }
    const bool is_meshbin =
        mt_format_has(format, MT_TRAIT_BUFFERS) && mt_format_has(format, MT_TRAIT_JOINTS);
    if (options->buffers.extras.keep && (options->skin || !is_meshbin)) {
        return "only a .meshbin without poses can keep a rig, morphs, clips or nodes";
    }
    if (options->compress_textures && mt_format_has(format, MT_TRAIT_COMPRESSION)) {
        return "glTF cannot have DDS textures; a .meshbin or an OBJ can";
    }
    if (options->skin) {
        return mt_format_has(format, MT_TRAIT_CLIPS) && !mt_format_has(format, MT_TRAIT_GEOMETRY)
                   ? "the output's format has no vertices to bake poses into"
                   : NULL;
    }
    return motion->pose_file_count + motion->animation_count > 0 &&
                   !mt_output_has(options, MT_TRAIT_CLIPS)
               ? "the output's format holds no clips, so poses must be baked into its vertices"
               : NULL;
}

static void settle_options(mt_export_options *options) {
    mt_write_options *write = &options->write;
    if (options->path && write->format == MT_FORMAT_AUTO) {
        const mt_format named = mt_format_of_path(options->path);
        write->format = named == MT_FORMAT_AUTO ? MT_FORMAT_OBJ : named;
    }
    write->rig_goes_along |= options->rig_path != NULL;
    if (options->vertex_order == MT_ORDER_AUTO) {
        options->vertex_order =
            mt_format_has(write->format, MT_TRAIT_POINT_CACHE) ? MT_ORDER_SOURCE : MT_ORDER_INDEXED;
    }
}

mt_status mt_export(mt_scene *scene, const mt_export_options *options, const mt_context *context) {
    mt_export_job job = {
        .scene = scene, .options = options ? *options : (mt_export_options){0}, .context = context};
    settle_options(&job.options);
    const char *mistake = find_mistake(&job.options);
    const mt_status status =
        mistake ? mt_fail(context, MT_E_BAD_ARGUMENT, mt_in_file(job.options.path), "%s", mistake)
                : mt_with_transaction(job.options.write.transaction, export_in, &job, context);
    mt_release(job.clips);
    mt_scene_free(job.scene);
    return status;
}
