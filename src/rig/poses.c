/* Pose lists. */
#include "rig/poses.h"

#include "base/math/dvec3.h"

#include <inttypes.h>

static const mt_rig empty_rig;

mt_status mt_poses_create(const mt_rig *rig, const mt_poses_options *options, mt_poses **poses) {
    *poses = calloc(1, sizeof **poses);
    MT_TRY(mt_allocated(*poses));
    (*poses)->rig = rig ? rig : &empty_rig;
    if (options) {
        (*poses)->options = *options;
    }
    return MT_OK;
}

void mt_poses_truncate(mt_poses *poses, size_t count) {
    while (mt_count(poses->spans) > 0 && mt_last(poses->spans).first_pose >= count) {
        mt_given_pose given = mt_pop(poses->spans).given;
        free(given.name);
        mt_release(given.settings);
        mt_release(given.palette);
    }
    poses->count = count;
}

void mt_poses_free(mt_poses *poses) {
    if (poses) {
        mt_poses_truncate(poses, 0);
        mt_release(poses->spans);
        free(poses);
    }
}

static mt_status add_span(mt_poses *poses, mt_pose_span span, size_t count,
                          const mt_context *context) {
    if (count > MT_MAX_POSES - poses->count) {
        return mt_fail(context, MT_E_TOO_LARGE, MT_NOWHERE, "one run can have at most %d poses",
                       MT_MAX_POSES);
    }
    span.first_pose = poses->count;
    MT_TRY(mt_push(poses->spans, span));
    poses->count += count;
    return MT_OK;
}

mt_status mt_poses_add_rest(mt_poses *poses) {
    return add_span(poses, (mt_pose_span){.kind = MT_SPAN_REST}, 1, NULL);
}

mt_status mt_poses_of_rest(const mt_rig *rig, mt_poses **poses) {
    MT_TRY(mt_poses_create(rig, NULL, poses));
    return mt_poses_add_rest(*poses);
}

mt_status mt_poses_add_given(mt_poses *poses, const mt_context *context, mt_given_pose **pose) {
    MT_TRY(add_span(poses, (mt_pose_span){.kind = MT_SPAN_GIVEN}, 1, context));
    *pose = &mt_last(poses->spans).given;
    return MT_OK;
}

static mt_status copy_palette(const mt_rig *rig, const float *palette, const float *morph_weights,
                              mt_given_pose *pose) {
    for (uint32_t i = 0; morph_weights && i < mt_count(rig->morphs); i++) {
        MT_TRY(mt_push(pose->settings, (mt_setting){MT_CHANNEL_MORPH, i, {morph_weights[i]}}));
    }
    if (palette) {
        MT_TRY(mt_append(pose->palette, palette, 16 * mt_count(rig->joints)));
        for (size_t i = 0; rig->placed && i < mt_count(rig->joints); i++) {
            mt_rig_unplace_skin_matrix(rig, pose->palette + 16 * i);
        }
    }
    return MT_OK;
}

mt_status mt_poses_add_palette(mt_poses *poses, const float *palette, const float *morph_weights,
                               const mt_context *context) {
    mt_given_pose *pose;
    MT_TRY(mt_poses_add_given(poses, context, &pose));
    pose->is_final = true;
    const mt_status status = copy_palette(poses->rig, palette, morph_weights, pose);
    if (status != MT_OK) {
        mt_poses_truncate(poses, poses->count - 1);
    }
    return status;
}

mt_status mt_check_animation(const mt_rig *rig, size_t animation, const mt_context *context) {
    if (animation >= mt_rig_animation_count(rig)) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE, "the rig has no animation %zu",
                       animation);
    }
    return MT_OK;
}

mt_status mt_check_time(double seconds, const mt_context *context) {
    if (!(fabs(seconds) <= FLT_MAX)) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "a time must be a finite number of seconds");
    }
    return MT_OK;
}

mt_status mt_poses_add_time(mt_poses *poses, size_t animation, double seconds,
                            const mt_context *context) {
    MT_TRY(mt_check_animation(poses->rig, animation, context));
    MT_TRY(mt_check_time(seconds, context));
    const mt_pose_span span = {.kind = MT_SPAN_TIME, .animation = animation, .seconds = seconds};
    return add_span(poses, span, 1, context);
}

mt_status mt_check_fps(double fps, const mt_context *context) {
    if (!(fps >= 1e-6 && fps <= 1e9)) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "the frame rate must be from 1e-6 to 1e9 frames a second");
    }
    return MT_OK;
}

/* Key times are float32, so late in a long clip the last key can fall well short of its frame. */
static double final_frame_of(double duration, double fps) {
    const double frame = floor(duration * fps + 1e-4);
    const bool ends_on_next =
        mt_narrowed(frame / fps) < duration && mt_narrowed((frame + 1) / fps) == duration;
    return frame + ends_on_next;
}

mt_status mt_poses_add_frames(mt_poses *poses, size_t animation, double fps, uint64_t first,
                              uint64_t last, const mt_context *context) {
    MT_TRY(mt_check_animation(poses->rig, animation, context));
    MT_TRY(mt_check_fps(fps, context));
    const mt_animation *clip = &poses->rig->animations[animation];
    if (last == MT_LAST_FRAME) {
        const double final_frame = final_frame_of(clip->duration, fps);
        last = final_frame < MT_MAX_POSES ? (uint64_t)MT_MAX(final_frame, 0) : MT_MAX_POSES;
    }
    if (first > last) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "the first frame, %" PRIu64 ", is after the last, %" PRIu64, first, last);
    }
    if (last >= MT_MAX_POSES) {
        return mt_fail(context, MT_E_TOO_LARGE, MT_NOWHERE,
                       "the frames of '%s' run past the limit of %d; ask for a shorter range",
                       clip->name, MT_MAX_POSES);
    }
    const mt_pose_span span = {
        .kind = MT_SPAN_FRAMES, .animation = animation, .fps = fps, .first_frame = first};
    return add_span(poses, span, last - first + 1, context);
}

size_t mt_poses_count(const mt_poses *poses) {
    return poses->count;
}

const mt_pose_span *mt_poses_span(const mt_poses *poses, size_t pose) {
    const mt_pose_span *span = poses->spans;
    for (size_t left = mt_count(poses->spans); left > 1; left -= left / 2) {
        span += span[left / 2].first_pose <= pose ? left / 2 : 0;
    }
    return span;
}

mt_pose_info mt_poses_info(const mt_poses *poses, size_t pose) {
    if (pose >= poses->count) {
        return (mt_pose_info){.number = pose};
    }
    const mt_pose_span *span = mt_poses_span(poses, pose);
    if (span->kind == MT_SPAN_FRAMES) {
        const uint64_t frame = span->first_frame + (pose - span->first_pose);
        return (mt_pose_info){.number = frame, .time = (double)frame / span->fps};
    }
    return (mt_pose_info){.name = span->given.name, .number = pose, .time = span->seconds};
}
