/* Making, viewing and freeing clips. */
#include "rig/clip.h"

#include "base/text/text.h"
#include "rig/rotation.h"

static void clear_clip(mt_clip *clip) {
    mt_animation_clear(&clip->keys);
    mt_names_free(&clip->names);
    mt_rig_free(clip->own_skeleton);
    mt_release(clip->views);
}

void mt_clip_free(mt_clip *clip) {
    if (clip) {
        clear_clip(clip);
        free(clip);
    }
}

mt_status mt_clip_finish(mt_clip *clip) {
    for (size_t i = 0; i < mt_count(clip->keys.tracks); i++) {
        const mt_track *track = &clip->keys.tracks[i];
        MT_TRY(mt_push(clip->views, (mt_clip_track){mt_clip_target(clip, track), track->channel,
                                                    mt_count(track->times), track->times,
                                                    track->values, track->interpolation}));
    }
    return MT_OK;
}

mt_clip_data mt_clip_view(const mt_clip *clip) {
    return (mt_clip_data){clip->keys.name, clip->views, mt_count(clip->views), clip->skeleton,
                          clip->relative};
}

double mt_clip_duration(const mt_clip *clip) {
    return clip->keys.duration;
}

/* Also gives rotations unit length. Returns what is wrong with the keys, or NULL. */
static const char *check_keys(mt_track *track) {
    for (size_t i = 0; i < mt_count(track->times); i++) {
        if (!(isfinite(track->times[i]) && track->times[i] >= (i > 0 ? track->times[i - 1] : 0))) {
            return "times must be finite, not negative, and in order";
        }
    }
    if (!mt_floats_are_finite(track->values, mt_count(track->values))) {
        return "a value is not finite";
    }
    if (track->channel == MT_CHANNEL_ROTATION && track->interpolation != MT_CUBIC_SPLINE) {
        for (size_t i = 0; i < mt_count(track->values); i += 4) {
            if (!mt_quat_make_unit(track->values + i)) {
                return "a zero quaternion is no rotation";
            }
        }
    }
    return NULL;
}

static mt_status add_track(mt_clip *clip, const mt_clip_track *given, const mt_context *context) {
    const size_t index = mt_count(clip->keys.tracks);
    if (!given->target || given->key_count == 0 || !given->times || !given->values ||
        (unsigned)given->channel > MT_CHANNEL_MORPH ||
        (unsigned)given->interpolation > MT_CUBIC_SPLINE) {
        return mt_fail(context, MT_E_BAD_POSE, MT_NOWHERE,
                       "tracks[%zu] needs a target, a channel, an interpolation and a key", index);
    }
    MT_TRY(mt_push(clip->keys.tracks,
                   (mt_track){.channel = given->channel, .interpolation = given->interpolation}));
    mt_track *track = &clip->keys.tracks[index];
    const size_t width =
        mt_channel_floats(given->channel) * (given->interpolation == MT_CUBIC_SPLINE ? 3 : 1);
    MT_TRY(mt_names_intern(&clip->names, given->target, strlen(given->target), &track->target));
    MT_TRY(mt_append(track->times, given->times, given->key_count));
    MT_TRY(mt_append(track->values, given->values, given->key_count * width));
    const char *fault = check_keys(track);
    if (fault) {
        return mt_fail(context, MT_E_BAD_POSE, MT_NOWHERE, "tracks[%zu], for '%s': %s", index,
                       given->target, fault);
    }
    clip->keys.duration = MT_MAX(clip->keys.duration, mt_last(track->times));
    return MT_OK;
}

static mt_status fill_clip(mt_clip *clip, const mt_clip_data *data, const mt_context *context) {
    if (data->track_count > 0 && !data->tracks) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE, "an array with a count is NULL");
    }
    clip->relative = data->relative;
    MT_TRY(mt_text_copy(data->name ? data->name : "", &clip->keys.name));
    MT_TRY(mt_rig_copy(data->skeleton, &clip->own_skeleton));
    clip->skeleton = clip->own_skeleton;
    for (size_t i = 0; i < data->track_count; i++) {
        MT_TRY(add_track(clip, &data->tracks[i], context));
    }
    return mt_clip_finish(clip);
}

mt_status mt_clip_build(const mt_clip_data *data, const mt_context *context, mt_clip **clip) {
    *clip = calloc(1, sizeof **clip);
    MT_TRY(mt_allocated(*clip));
    const mt_status status = fill_clip(*clip, data, context);
    if (status != MT_OK) {
        mt_clip_free(*clip);
        *clip = NULL;
    }
    return status;
}

mt_status mt_clips_create(mt_rig *skeleton, const char *file, mt_clips **clips) {
    *clips = calloc(1, sizeof **clips);
    if (!*clips || mt_text_copy(file, &(*clips)->file) != MT_OK) {
        mt_rig_free(skeleton);
        free(*clips);
        *clips = NULL;
        return MT_OUT_OF_MEMORY;
    }
    (*clips)->skeleton = skeleton;
    return MT_OK;
}

void mt_clips_free(mt_clips *clips) {
    if (!clips) {
        return;
    }
    for (size_t i = 0; i < mt_count(clips->list); i++) {
        clear_clip(&clips->list[i]);
    }
    mt_release(clips->list);
    mt_rig_free(clips->skeleton);
    free(clips->file);
    free(clips);
}

mt_status mt_clips_add(mt_clips *clips) {
    return mt_push(clips->list, (mt_clip){.skeleton = clips->skeleton, .file = clips->file});
}

static mt_status name_target(mt_clip *clip, bool is_morph, uint32_t *target) {
    const mt_rig *rig = clip->skeleton;
    const char *name = is_morph ? rig->morphs[*target].name : rig->joints[*target].name;
    return mt_names_intern(&clip->names, name, strlen(name), target);
}

mt_status mt_clips_take_animations(mt_clips *clips) {
    for (size_t i = 0; i < mt_rig_animation_count(clips->skeleton); i++) {
        MT_TRY(mt_clips_add(clips));
        mt_clip *clip = &mt_last(clips->list);
        clip->keys = clips->skeleton->animations[i];
        clips->skeleton->animations[i] = (mt_animation){0};
        for (size_t j = 0; j < mt_count(clip->keys.tracks); j++) {
            mt_track *track = &clip->keys.tracks[j];
            MT_TRY(name_target(clip, track->channel == MT_CHANNEL_MORPH, &track->target));
        }
        for (size_t j = 0; j < mt_count(clip->keys.ik_switches); j++) {
            MT_TRY(name_target(clip, false, &clip->keys.ik_switches[j].joint));
        }
        MT_TRY(mt_clip_finish(clip));
    }
    if (clips->skeleton) {
        mt_release(clips->skeleton->animations);
    }
    return MT_OK;
}

mt_status mt_clips_of_rig(const mt_rig *rig, mt_clips **clips) {
    *clips = NULL;
    mt_rig *copy;
    MT_TRY(mt_rig_copy(rig, &copy));
    MT_TRY(mt_clips_create(copy, NULL, clips));
    const mt_status status = mt_clips_take_animations(*clips);
    if (status != MT_OK) {
        mt_clips_free(*clips);
        *clips = NULL;
    }
    return status;
}

size_t mt_clips_count(const mt_clips *clips) {
    return mt_count(clips->list);
}

const mt_clip *mt_clips_at(const mt_clips *clips, size_t index) {
    return index < mt_count(clips->list) ? &clips->list[index] : NULL;
}

static const char *name_of_clip(const void *clips, size_t index) {
    return mt_clips_at(clips, index)->keys.name;
}

mt_status mt_clips_find(const mt_clips *clips, const char *name, const mt_context *context,
                        const mt_clip **clip) {
    *clip = NULL;
    const size_t count = mt_count(clips->list);
    size_t index = 0;
    MT_TRY(mt_find_animation_name(name ? name : "0", clips, count, name_of_clip,
                                  mt_in_file(clips->file), context, &index));
    /* Mixamo's files start with an empty clip. */
    for (size_t i = count; !name && i-- > 0;) {
        index = clips->list[i].views ? i : index;
    }
    *clip = &clips->list[index];
    return MT_OK;
}
