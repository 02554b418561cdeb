#include "export/poses.h"

#include "export/paths.h"
#include "scene/skeleton.h"

#include <jansson.h>

const char *mt_find_motion_mistake(const mt_motion *motion) {
    return motion->pose_file_count > 0 && motion->animation_count > 0
               ? "poses come from pose files or from clips, not from both"
               : NULL;
}

static double frame_rate(const mt_motion *motion) {
    return motion->fps != 0 ? motion->fps : 30;
}

static mt_status sample_clip(const mt_motion *motion, size_t animation, const mt_context *context,
                             mt_poses *poses) {
    for (size_t i = 0; i < motion->time_count; i++) {
        MT_TRY(mt_poses_add_time(poses, animation, motion->times[i], context));
    }
    const uint64_t last =
        motion->frame_count > 0 ? motion->first_frame + motion->frame_count - 1 : MT_LAST_FRAME;
    return motion->time_count > 0 ? MT_OK
                                  : mt_poses_add_frames(poses, animation, frame_rate(motion),
                                                        motion->first_frame, last, context);
}

mt_status mt_gather_poses(const mt_model *model, const mt_motion *motion,
                          const mt_chosen_clip *clip, const mt_context *context, mt_poses **poses) {
    MT_TRY(mt_poses_create(model->rig, &(mt_poses_options){.no_ik = motion->no_ik}, poses));
    if (clip) {
        return sample_clip(motion, clip->animation, context, *poses);
    }
    for (size_t i = 0; i < motion->pose_file_count; i++) {
        MT_TRY(mt_poses_read(*poses, &motion->pose_files[i], context));
    }
    return motion->pose_file_count > 0 ? MT_OK : mt_poses_add_rest(*poses);
}

static char *name_for(const mt_model *model, const mt_motion *motion, const mt_chosen_clip *clip) {
    if (clip && !clip->request) {
        return strdup(mt_rig_animation_name(model->rig, clip->animation));
    }
    const char *source = clip ? clip->request : motion->pose_files[0].path;
    return motion->name ? strdup(motion->name) : mt_source_stem(source ? source : "poses");
}

static mt_status add_to_model(mt_model *model, const mt_motion *motion, mt_chosen_clip *clip,
                              const mt_context *context) {
    char *name = name_for(model, motion, clip);
    mt_poses *poses = NULL;
    mt_status status =
        name ? mt_gather_poses(model, motion, clip, context, &poses) : MT_OUT_OF_MEMORY;
    if (status == MT_OK) {
        status = mt_model_add_animation(model, name, poses, frame_rate(motion), context);
    }
    if (status == MT_OK && clip) {
        clip->animation = mt_rig_animation_count(model->rig) - 1;
    }
    mt_poses_free(poses);
    free(name);
    return status;
}

mt_status mt_add_sampled_clip(mt_scene *scene, const mt_motion *motion, mt_chosen_clip *clip,
                              const mt_context *context) {
    if (scene->flat) {
        return add_to_model(scene->model, motion, clip, context);
    }
    MT_TRY(mt_reserve(scene->clips, mt_count(scene->clips) + 1));
    json_t *carried = scene->clips[clip->animation].carried;
    mt_model skeleton = {.path = scene->model->path};
    mt_status status = mt_scene_lend_clips(scene, context, &skeleton.rig);
    if (status == MT_OK) {
        status = add_to_model(&skeleton, motion, clip, context);
    }
    if (status == MT_OK) {
        status = mt_push(scene->clips, (mt_scene_clip){.carried = json_incref(carried)});
    }
    mt_scene_return_clips(scene, skeleton.rig);
    return status;
}

void mt_drop_superseded_clips(mt_scene *scene, mt_chosen_clip *chosen) {
    size_t kept = 0;
    for (size_t i = 0; i < mt_count(scene->clips); i++) {
        if (scene->clips[i].animation.superseded) {
            mt_animation_clear(&scene->clips[i].animation);
            json_decref(scene->clips[i].carried);
            continue;
        }
        for (size_t c = 0; c < mt_count(chosen); c++) {
            chosen[c].animation = chosen[c].animation == i ? kept : chosen[c].animation;
        }
        scene->clips[kept++] = scene->clips[i];
    }
    mt_truncate(scene->clips, kept);
}
