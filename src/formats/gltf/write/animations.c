/* Writes animations: a channel for each joint's track, and one for all of a mesh's morphs. */
#include "formats/gltf/write/writer.h"
#include "rig/rotation.h"
#include "rig/track.h"

typedef struct animation_writer {
    mt_gltf_writer *writer;
    json_t *animation;
    float end;                     /* of the channels so far */
    const mt_track **morph_tracks; /* per morph, or NULL */
    uint32_t idle_node;            /* or MT_NONE */
    /* The last times that were written, which the next channel may share. */
    float *shared_times;
    uint32_t shared_input;
    /* The channel that is being put together. */
    mt_interpolation interpolation;
    float *times;
    float *values;
} animation_writer;

static bool same_times(const float *times, const float *others) {
    return mt_count(times) == mt_count(others) &&
           memcmp(times, others, mt_count(times) * sizeof *times) == 0;
}

/* glTF's times start at zero or later and never repeat, so a jump takes the least time there is. */
static mt_status write_times(animation_writer *state) {
    float *times = state->times;
    if (times[0] < 0) {
        MT_TRY(mt_gltf_omit(&state->writer->lost, "keys before time 0"));
    }
    for (size_t i = 0; i < mt_count(times); i++) {
        const float earliest = i == 0 ? 0 : MT_MAX(nextafterf(times[i - 1], INFINITY), FLT_MIN);
        times[i] = MT_MAX(times[i], earliest);
    }
    state->end = MT_MAX(state->end, mt_last(times));
    if (same_times(times, state->shared_times)) {
        return MT_OK;
    }
    mt_truncate(state->shared_times, 0);
    MT_TRY(mt_append_all(state->shared_times, times));
    const mt_gltf_elements elements = {times, mt_count(times), 1, MT_GLTF_FLOAT,
                                       .with_bounds = true};
    return mt_gltf_add_accessor(state->writer, &elements, &state->shared_input);
}

static mt_status write_channel(animation_writer *state, uint32_t node, mt_channel channel) {
    const size_t width = mt_channel_floats(channel);
    const mt_gltf_elements elements = {state->values, mt_count(state->values) / width, width,
                                       .component = MT_GLTF_FLOAT};
    uint32_t output;
    MT_TRY(write_times(state));
    MT_TRY(mt_gltf_add_accessor(state->writer, &elements, &output));
    const size_t sampler = json_array_size(json_object_get(state->animation, "samplers"));
    MT_TRY(mt_gltf_append(state->animation, "samplers",
                          json_pack("{sI sI ss}", "input", (json_int_t)state->shared_input,
                                    "output", (json_int_t)output, "interpolation",
                                    mt_gltf_interpolation_name(state->interpolation))));
    return mt_gltf_append(state->animation, "channels",
                          json_pack("{sI s{sI ss}}", "sampler", (json_int_t)sampler, "target",
                                    "node", (json_int_t)node, "path", mt_gltf_path_name(channel)));
}

static mt_status begin_channel(animation_writer *state, mt_interpolation interpolation,
                               const float *times, size_t key_count, size_t width) {
    state->interpolation = interpolation;
    mt_truncate(state->times, 0);
    mt_truncate(state->values, 0);
    MT_TRY(mt_append(state->times, times, key_count));
    return mt_resize_zeroed(state->values,
                            key_count * width * mt_gltf_values_per_key(interpolation));
}

static mt_status write_joint_track(animation_writer *state, const mt_track *track) {
    const size_t count = mt_count(track->times);
    const size_t width = mt_channel_floats(track->channel);
    /* A spline needs two keys. */
    MT_TRY(begin_channel(state, count > 1 ? track->interpolation : MT_STEP, track->times, count,
                         width));
    if (count > 1) {
        memcpy(state->values, track->values, mt_count(state->values) * sizeof(float));
    } else {
        mt_track_sample(track, 0, state->values);
    }
    const size_t per_key = mt_gltf_values_per_key(state->interpolation);
    for (size_t key = 0; track->channel == MT_CHANNEL_ROTATION && key < count; key++) {
        float *rotation = state->values + 4 * (key * per_key + per_key / 2);
        if (!mt_quat_make_unit(rotation)) {
            mt_quat_store(rotation, glms_quat_identity());
        }
    }
    return write_channel(state, track->target, track->channel);
}

static int compare_floats(const void *a, const void *b) {
    const float first = *(const float *)a;
    const float second = *(const float *)b;
    return (first > second) - (first < second);
}

/* Begins a channel with a key wherever any of the morphs has one. That is exact unless they mix
 * interpolations or are splines. */
static mt_status begin_merged_channel(animation_writer *state, const uint32_t *morphs,
                                      const mt_track *first) {
    float *times = NULL;
    mt_status status = MT_OK;
    bool exact = first->interpolation != MT_CUBIC_SPLINE;
    for (size_t i = 0; status == MT_OK && i < mt_count(morphs); i++) {
        const mt_track *track = state->morph_tracks[morphs[i]];
        if (track) {
            exact &= mt_count(track->times) == 1 || track->interpolation == first->interpolation;
            status = mt_append_all(times, track->times);
        }
    }
    if (status == MT_OK && times) {
        qsort(times, mt_count(times), sizeof *times, compare_floats);
        size_t count = 0;
        for (size_t i = 0; i < mt_count(times); i++) {
            if (i == 0 || times[i] != times[count - 1]) {
                times[count++] = times[i] + 0.0F; /* never -0 */
            }
        }
        status = begin_channel(state, exact ? first->interpolation : MT_LINEAR, times, count,
                               mt_count(morphs));
    }
    mt_release(times);
    MT_TRY(status);
    return exact ? MT_OK : mt_gltf_omit(&state->writer->lost, "morph curves between keys");
}

/* Fills in one morph's column of the channel. `as_is` if its keys, should it have any, fit. */
static void fill_weights(const animation_writer *state, uint32_t morph, bool as_is, float *column,
                         size_t stride) {
    const mt_track *track = state->morph_tracks[morph];
    const size_t per_key = mt_gltf_values_per_key(state->interpolation);
    if (track && as_is && mt_count(track->times) > 1) {
        for (size_t i = 0; i < mt_count(track->values); i++) {
            column[i * stride] = track->values[i];
        }
        return;
    }
    for (size_t key = 0; key < mt_count(state->times); key++) {
        float *weight = column + (key * per_key + per_key / 2) * stride;
        *weight = state->writer->rig->morphs[morph].rest_weight;
        if (track) {
            mt_track_sample(track, state->times[key], weight);
        }
    }
}

static mt_status write_weights(animation_writer *state, const mt_gltf_mesh_node *mesh) {
    const size_t count = mt_count(mesh->morphs);
    const mt_track *lead = NULL; /* the first that has several keys, else any */
    bool aligned = true;
    for (size_t i = 0; i < count; i++) {
        const mt_track *track = state->morph_tracks[mesh->morphs[i]];
        if (track && (!lead || mt_count(lead->times) == 1)) {
            lead = track;
        } else if (track && mt_count(track->times) > 1) {
            aligned &= track->interpolation == lead->interpolation &&
                       same_times(track->times, lead->times);
        }
    }
    if (!lead) {
        return MT_OK;
    }
    const size_t key_count = mt_count(lead->times);
    const mt_interpolation interpolation = key_count > 1 ? lead->interpolation : MT_STEP;
    MT_TRY(aligned ? begin_channel(state, interpolation, lead->times, key_count, count)
                   : begin_merged_channel(state, mesh->morphs, lead));
    for (size_t i = 0; i < count; i++) {
        fill_weights(state, mesh->morphs[i], aligned, state->values + i, count);
    }
    return write_channel(state, mesh->node, MT_CHANNEL_MORPH);
}

/* An animation ends with its last key and needs at least one, so an empty node is given that key.
 */
static mt_status write_idle_key(animation_writer *state, float time) {
    if (state->idle_node == MT_NONE) {
        MT_TRY(mt_gltf_add_to_scene(state->writer, json_pack("{ss}", "name", "clip end"),
                                    &state->idle_node));
    }
    MT_TRY(begin_channel(state, MT_STEP, &time, 1, 3));
    return write_channel(state, state->idle_node, MT_CHANNEL_TRANSLATION);
}

static mt_status write_animation(animation_writer *state, const mt_animation *animation) {
    mt_gltf_writer *writer = state->writer;
    state->animation = json_pack("{so}", "name", mt_json_text(animation->name));
    state->end = -1;
    MT_TRY(mt_gltf_add(writer, "animations", state->animation, NULL));
    mt_truncate(state->morph_tracks, 0);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
    MT_TRY(mt_resize_zeroed(state->morph_tracks, mt_count(writer->rig->morphs)));
    for (size_t i = 0; i < mt_count(animation->tracks); i++) {
        const mt_track *track = &animation->tracks[i];
        if (track->channel == MT_CHANNEL_MORPH) {
            state->morph_tracks[track->target] = track;
        } else {
            MT_TRY(write_joint_track(state, track));
        }
    }
    for (size_t i = 0; i < mt_count(writer->mesh_nodes); i++) {
        MT_TRY(write_weights(state, &writer->mesh_nodes[i]));
    }
    const float duration = (float)animation->duration;
    return state->end < duration ? write_idle_key(state, duration) : MT_OK;
}

mt_status mt_gltf_write_animations(mt_gltf_writer *writer) {
    animation_writer state = {.writer = writer, .idle_node = MT_NONE};
    mt_status status = MT_OK;
    for (size_t i = 0; status == MT_OK && i < mt_rig_animation_count(writer->rig); i++) {
        status = write_animation(&state, &writer->rig->animations[i]);
    }
    mt_release(state.morph_tracks);
    mt_release(state.shared_times);
    mt_release(state.times);
    mt_release(state.values);
    return status;
}
