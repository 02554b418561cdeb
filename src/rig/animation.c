#include "rig/animation.h"

#include "base/text/text.h"

#include <float.h>

mt_status mt_track_copy(const mt_track *from, mt_track *to) {
    to->channel = from->channel;
    to->target = from->target;
    to->interpolation = from->interpolation;
    MT_TRY(mt_append_all(to->times, from->times));
    MT_TRY(mt_append_all(to->values, from->values));
    return mt_append_all(to->easings, from->easings);
}

mt_status mt_animation_copy(const mt_animation *from, mt_animation *to) {
    to->duration = from->duration;
    to->is_motion = from->is_motion;
    to->superseded = from->superseded;
    MT_TRY(mt_text_copy(from->name, &to->name));
    for (size_t i = 0; i < mt_count(from->tracks); i++) {
        MT_TRY(mt_push(to->tracks, (mt_track){0}));
        MT_TRY(mt_track_copy(&from->tracks[i], &to->tracks[i]));
    }
    return mt_append_all(to->ik_switches, from->ik_switches);
}

mt_status mt_track_add_key(mt_track *track, float time, const float *value) {
    MT_TRY(mt_push(track->times, time));
    return mt_append(track->values, value, mt_channel_floats(track->channel));
}

void mt_track_clear(mt_track *track) {
    mt_release(track->times);
    mt_release(track->values);
    mt_release(track->easings);
}

void mt_animation_clear(mt_animation *animation) {
    for (size_t i = 0; i < mt_count(animation->tracks); i++) {
        mt_track_clear(&animation->tracks[i]);
    }
    mt_release(animation->tracks);
    mt_release(animation->ik_switches);
    free(animation->name);
    *animation = (mt_animation){0};
}

const float *mt_longest_times(const mt_animation *animation) {
    const float *longest = NULL;
    for (size_t i = 0; i < mt_count(animation->tracks); i++) {
        const float *times = animation->tracks[i].times;
        longest = mt_count(times) > mt_count(longest) ? times : longest;
    }
    return longest;
}

void mt_animation_start_at_zero(mt_animation *animation) {
    float start = 0;
    for (size_t i = 0; i < mt_count(animation->tracks); i++) {
        start = MT_MIN(start, animation->tracks[i].times[0]);
    }
    if (start == 0) {
        return;
    }
    animation->duration = 0;
    for (size_t i = 0; i < mt_count(animation->tracks); i++) {
        float *times = animation->tracks[i].times;
        for (size_t key = 0; key < mt_count(times); key++) {
            times[key] = MT_MIN(times[key] - start, FLT_MAX);
            animation->duration = MT_MAX(animation->duration, times[key]);
        }
    }
}

mt_status mt_find_animation_name(const char *name, const void *list, size_t count,
                                 const char *(*name_at)(const void *list, size_t index),
                                 mt_place where, const mt_context *context, size_t *index) {
    if (count == 0) {
        return mt_fail(context, MT_E_UNKNOWN_NAME, where,
                       "there is no animation '%s': the model has none", name);
    }
    mt_suggestion nearest = {.wanted = name};
    for (*index = 0; *index < count; ++*index) {
        const char *own = name_at(list, *index);
        if (own && strcmp(own, name) == 0) {
            return MT_OK;
        }
        mt_suggestion_offer(&nearest, own ? own : "0");
    }
    if (name[0] && !name[strspn(name, "0123456789")]) {
        *index = strtoull(name, NULL, 10);
        return *index < count
                   ? MT_OK
                   : mt_fail(context, MT_E_UNKNOWN_NAME, where,
                             "there is no animation %s: the last is %zu", name, count - 1);
    }

    return mt_fail(context, MT_E_UNKNOWN_NAME, where,
                   "there is no animation '%s'; did you mean '%s'?", name, nearest.best);
}
