/* Giving a rig a clip, and saying how well it fits. */
#include "base/text/text.h"
#include "rig/binder.h"
#include "rig/retarget/retarget.h"

#include <stdio.h>

typedef struct rest_differences {
    size_t compared;
    size_t moved;  /* by a tenth of the way to its parent */
    size_t turned; /* by 15 degrees */
    const char *example;
} rest_differences;

static void compare_rest(const mt_joint *theirs, const mt_joint *ours, rest_differences *found) {
    const vec3s a = mt_vec3_load(theirs->rest.translation),
                b = mt_vec3_load(ours->rest.translation);
    const bool moved =
        glms_vec3_distance(a, b) > 0.1F * MT_MAX(glms_vec3_norm(a), glms_vec3_norm(b));
    const float half_cosine =
        glms_quat_dot(mt_quat_load(theirs->rest.rotation), mt_quat_load(ours->rest.rotation));
    const bool turned = fabsf(half_cosine) < 0.99144F;
    found->compared++;
    found->moved += moved;
    found->turned += turned;
    if ((moved && found->moved == 1) || (turned && !found->example)) {
        found->example = ours->name;
    }
}

/* Bones of other lengths or directions spoil the result. Other rest rotations alone may be
 * harmless, since many exporters store a clip's first frame as the rest pose. */
static void report_rest_poses(const mt_clip *clip, const mt_rig *rig, const uint32_t *joints,
                              const mt_context *context) {
    rest_differences found = {0};
    for (size_t i = 0; clip->skeleton && !clip->relative && i < mt_count(joints); i++) {
        const uint32_t theirs = mt_rig_find_joint(clip->skeleton, clip->names.list[i]);
        if (joints[i] != MT_NONE && theirs != MT_NONE) {
            compare_rest(&clip->skeleton->joints[theirs], &rig->joints[joints[i]], &found);
        }
    }
    if (found.moved > found.compared / 4) {
        mt_warn_times(context, MT_W_OTHER_SKELETON, mt_in_file(clip->file), found.moved,
                      "the clip's skeleton has other bone lengths or axes, as at '%s', so it may "
                      "need retargeting",
                      found.example);
    } else if (found.turned > 0) {
        mt_note_times(context, MT_W_OTHER_SKELETON, mt_in_file(clip->file), found.turned,
                      "the clip's skeleton has another rest pose, as at '%s', so it may need "
                      "retargeting",
                      found.example);
    }
}

static mt_status bind_by_name(const mt_clip *clip, const mt_rig *rig, mt_joint_map *used,
                              const mt_context *context, mt_bound_clip *bound) {
    MT_TRY(mt_clip_bind(clip, rig, bound));
    if (bound->bound_tracks == 0 && !clip->keys.is_motion) {
        return bound->unbound.list
                   ? mt_fail(context, MT_E_NOTHING_BOUND, mt_in_file(clip->file),
                             "none of the %zu tracks of '%s' binds: the model has no '%s', for one",
                             mt_count(clip->keys.tracks), clip->keys.name, bound->unbound.list[0])
                   : mt_fail(context, MT_E_NOTHING_BOUND, mt_in_file(clip->file),
                             "the clip '%s' has no tracks", clip->keys.name);
    }
    mt_warn_of_unbound(&bound->unbound, clip->file, context);
    report_rest_poses(clip, rig, bound->joints, context);
    for (size_t i = 0; used && i < mt_count(bound->joints); i++) {
        if (bound->joints[i] != MT_NONE) {
            const mt_joint_pair pair = {clip->names.list[i], rig->joints[bound->joints[i]].name};
            MT_TRY(mt_joint_map_add(used, pair));
        }
    }
    return MT_OK;
}

static mt_status make_unique_name(const mt_rig *rig, const char *name, char **unique) {
    mt_names taken = {0};
    uint32_t index;
    mt_status status = MT_OK;
    for (size_t i = 0; status == MT_OK && i < mt_count(rig->animations); i++) {
        const char *other = rig->animations[i].name;
        status = mt_names_intern(&taken, other, strlen(other), &index);
    }
    if (status == MT_OK) {
        status = mt_names_add_unique(&taken, name, mt_count(rig->animations), &index);
    }
    if (status == MT_OK) {
        status = mt_text_copy(taken.list[index], unique);
    }
    mt_names_free(&taken);
    return status;
}

static void note_bound_tracks(const mt_clip *clip, const mt_bound_clip *bound, const char *name,
                              const mt_context *context) {
    char rest[256] = "";
    if (mt_count(bound->unbound.list) > 0) {
        snprintf(rest, sizeof rest,
                 "; the rest are for parts that the model lacks, such as '%.160s'",
                 bound->unbound.list[0]);
    }
    mt_note(context, MT_W_BOUND_TRACKS, mt_in_file(clip->file),
            "%zu of the %zu tracks of '%s' bound, as the clip '%s'%s", bound->bound_tracks,
            mt_count(clip->keys.tracks), clip->keys.name, name, rest);
}

static mt_status add_clip(mt_rig *rig, const mt_clip *clip, const mt_bind_options *options,
                          const mt_context *context, mt_bound_clip *bound) {
    /* An MMD motion is made to fit any MMD model as it is. */
    const bool fits = clip->keys.is_motion && clip->relative && rig->mmd.bones;
    MT_TRY(options->joint_map || (options->retarget && !fits)
               ? mt_clip_retarget(clip, rig, options, context, bound)
               : bind_by_name(clip, rig, options->used_joint_map, context, bound));
    MT_TRY(make_unique_name(rig, options->name ? options->name : clip->keys.name,
                            &bound->animation.name));
    MT_TRY(mt_push(rig->animations, bound->animation));
    bound->animation = (mt_animation){0};
    /* An MMD motion is made for any model, and a warning has named any bone that this one lacks. */
    note_bound_tracks(clip, bound, mt_last(rig->animations).name,
                      clip->keys.is_motion ? NULL : context);
    return MT_OK;
}

mt_status mt_rig_add_clip(mt_rig *rig, const mt_clip *clip, const mt_bind_options *options,
                          const mt_context *context, mt_bind_result *result) {
    mt_bound_clip bound = {0};
    const mt_status status =
        add_clip(rig, clip, options ? options : &(mt_bind_options){0}, context, &bound);
    if (status == MT_OK && result) {
        *result = (mt_bind_result){mt_count(rig->animations) - 1, bound.bound_tracks};
    }
    mt_bound_clip_clear(&bound);
    return status;
}
