/* Listing all the poses that a motion names at once, for checks and comparisons. */
#include "base/text/text.h"
#include "export/poses.h"
#include "export/prepare.h"
#include "scene/scene.h"

typedef struct owned_takes {
    mt_takes view;
    mt_take *list;
} owned_takes;

static mt_status add_take(const mt_export_job *job, const mt_chosen_clip *clip,
                          owned_takes *takes) {
    MT_TRY(mt_push(takes->list, (mt_take){0}));
    mt_take *take = &mt_last(takes->list);
    if (clip) {
        take->animation = mt_animation_label(job->scene, clip->animation);
        MT_TRY(mt_allocated(take->animation));
    }
    mt_poses *poses = NULL;
    const mt_status status =
        mt_gather_poses(job->scene->model, &job->options.motion, clip, job->context, &poses);
    take->poses = poses;
    return status;
}

static mt_status list_takes(mt_export_job *job, owned_takes *takes) {
    const mt_motion *motion = &job->options.motion;
    const char *mistake = mt_find_motion_mistake(motion);
    if (mistake) {
        return mt_fail(job->context, MT_E_BAD_ARGUMENT, MT_NOWHERE, "%s", mistake);
    }
    if (motion->pose_file_count + motion->animation_count == 0) {
        return MT_OK;
    }
    MT_TRY(mt_prepare_scene(job));
    for (size_t i = 0; i < mt_count(job->clips); i++) {
        MT_TRY(add_take(job, &job->clips[i], takes));
    }
    return motion->pose_file_count > 0 ? add_take(job, NULL, takes) : MT_OK;
}

mt_status mt_takes_create(mt_model *model, const mt_export_options *options,
                          const mt_context *context, mt_takes **takes) {
    *takes = NULL;
    owned_takes *owned = calloc(1, sizeof *owned);
    MT_TRY(mt_allocated(owned));
    mt_scene scene = {.model = model, .flat = true};
    mt_export_job job = {.scene = &scene, .options.skin = true, .context = context};
    if (options) {
        job.options.motion = options->motion;
        job.options.source = options->source;
        job.options.skeleton_only = options->skeleton_only;
        job.options.write.transaction = options->write.transaction;
    }
    const mt_status status = list_takes(&job, owned);
    mt_release(job.clips);
    owned->view = (mt_takes){owned->list, mt_count(owned->list)};
    if (status != MT_OK) {
        mt_takes_free(&owned->view);
        return status;
    }
    *takes = &owned->view;
    return MT_OK;
}

void mt_takes_free(mt_takes *takes) {
    owned_takes *owned = (owned_takes *)takes;
    if (!owned) {
        return;
    }
    for (size_t i = 0; i < mt_count(owned->list); i++) {
        mt_free_const(owned->list[i].animation);
        mt_poses_free((mt_poses *)owned->list[i].poses);
    }
    mt_release(owned->list);
    free(owned);
}
