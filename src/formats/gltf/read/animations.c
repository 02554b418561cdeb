/* Reads animations: a track for each joint's channel, and one for each morph's weight. */
#include "formats/gltf/read/reader.h"

#include <stdio.h>

typedef struct channel_target {
    uint32_t node; /* MT_NONE when an extension says what is animated */
    mt_channel channel;
} channel_target;

typedef struct keys {
    mt_interpolation interpolation;
    float *times;
    float *values;
} keys;

typedef struct animation_reader {
    mt_gltf_reader *reader;
    keys keys;
    size_t *last_animated; /* per node and path: 1 + the last animation that had it */
} animation_reader;

static channel_target read_target(mt_gltf_value channel) {
    const mt_gltf_value target = mt_gltf_require(channel, "target");
    const uint32_t node = mt_gltf_index(mt_gltf_get(target, "node"), "nodes");
    const mt_gltf_value path = mt_gltf_require(target, "path");
    const char *name = mt_gltf_text(path, "");
    for (int i = 0; i < MT_GLTF_PATH_COUNT; i++) {
        if (strcmp(name, mt_gltf_path_name((mt_channel)i)) == 0) {
            return (channel_target){node, (mt_channel)i};
        }
    }
    if (node != MT_NONE) {
        mt_gltf_report(path, MT_E_MALFORMED, "'%s' is not something to animate", name);
    }
    return (channel_target){.node = MT_NONE};
}

static bool is_tiny(const mt_transform *transform) {
    return glms_vec3_min(glms_vec3_abs(mt_vec3_load(transform->scale))) < 0.25F;
}

mt_status mt_gltf_mark_animated_nodes(mt_gltf_reader *reader) {
    const mt_gltf_value animations = mt_gltf_top(&reader->document, "animations");
    for (size_t i = 0; i < mt_gltf_length(animations); i++) {
        const mt_gltf_value channels = mt_gltf_require(mt_gltf_at(animations, i), "channels");
        for (size_t c = 0; c < mt_gltf_length(channels); c++) {
            const channel_target target = read_target(mt_gltf_at(channels, c));
            if (target.node != MT_NONE && target.channel != MT_CHANNEL_MORPH) {
                mt_gltf_node *node = &reader->nodes[target.node];
                node->animated = true;
                node->starts_tiny |= target.channel == MT_CHANNEL_SCALE && is_tiny(&node->rest);
            }
        }
    }
    for (size_t i = 0; i < mt_count(reader->order); i++) {
        mt_gltf_node *node = &reader->nodes[reader->order[i]];
        node->starts_tiny |= node->parent != MT_NONE && reader->nodes[node->parent].starts_tiny;
    }
    return reader->document.status;
}

static mt_interpolation read_interpolation(mt_gltf_value sampler) {
    const mt_gltf_value value = mt_gltf_get(sampler, "interpolation");
    const char *name = mt_gltf_text(value, "LINEAR");
    for (int i = 0; i < MT_GLTF_INTERPOLATION_COUNT; i++) {
        if (strcmp(name, mt_gltf_interpolation_name((mt_interpolation)i)) == 0) {
            return (mt_interpolation)i;
        }
    }
    mt_gltf_report(value, MT_E_MALFORMED, "'%s' is not STEP, LINEAR or CUBICSPLINE", name);
    return MT_LINEAR;
}

static mt_status read_times(mt_gltf_value sampler, float **times) {
    const mt_gltf_value input = mt_gltf_require(sampler, "input");
    mt_gltf_accessor accessor;
    MT_TRY(mt_gltf_accessor_open(input, 1, 1, &accessor));
    if (accessor.count == 0) {
        return mt_gltf_fail(input, MT_E_MALFORMED, "has no keys");
    }
    MT_TRY(mt_gltf_read_floats(&accessor, mt_gltf_whole(&accessor), times, NULL));
    for (size_t i = 1; i < accessor.count; i++) {
        if ((*times)[i] < (*times)[i - 1]) {
            return mt_gltf_fail(input, MT_E_MALFORMED, "key %zu is earlier than the one before", i);
        }
    }
    return MT_OK;
}

/* Each key has a value for each of `track_count` tracks. */
static mt_status read_values(mt_gltf_value sampler, size_t width, size_t track_count, keys *into) {
    const mt_gltf_value output = mt_gltf_require(sampler, "output");
    into->interpolation = read_interpolation(sampler);
    mt_gltf_accessor accessor;
    MT_TRY(mt_gltf_accessor_open(output, width, width, &accessor));
    const size_t per_key = track_count * mt_gltf_values_per_key(into->interpolation);
    if (accessor.count != mt_count(into->times) * per_key) {
        return mt_gltf_fail(output, MT_E_MALFORMED, "has %u values, but %zu keys need %zu each",
                            accessor.count, mt_count(into->times), per_key);
    }
    return mt_gltf_read_floats(&accessor, mt_gltf_whole(&accessor), &into->values, NULL);
}

/* The values of the tracks alternate. */
static mt_status add_tracks(const keys *from, mt_channel channel, mt_gltf_range targets,
                            mt_animation *animation) {
    const size_t count = mt_count(from->values) / targets.count;
    for (uint32_t t = 0; t < targets.count; t++) {
        MT_TRY(mt_push(animation->tracks, (mt_track){.channel = channel,
                                                     .target = targets.first + t,
                                                     .interpolation = from->interpolation}));
        mt_track *track = &mt_last(animation->tracks);
        MT_TRY(mt_append_all(track->times, from->times));
        MT_TRY(mt_resize(track->values, count));
        for (size_t i = 0; i < count; i++) {
            track->values[i] = from->values[i * targets.count + t];
        }
    }
    return MT_OK;
}

/* The joints or morphs that a channel moves: none, if its node is outside the scene. */
static mt_gltf_range targets_of(const mt_gltf_node *node, mt_channel channel) {
    if (channel == MT_CHANNEL_MORPH) {
        return (mt_gltf_range){node->first_morph, node->morph_count};
    }
    return (mt_gltf_range){node->joint, node->joint == MT_NONE ? 0 : 1};
}

static mt_status read_channel(animation_reader *state, mt_gltf_value channel,
                              mt_gltf_value samplers) {
    mt_gltf_reader *reader = state->reader;
    mt_animation *animations = reader->model->rig->animations;
    mt_animation *animation = &mt_last(animations);
    const mt_gltf_value reference = mt_gltf_require(channel, "sampler");
    const mt_gltf_value sampler = mt_gltf_at(samplers, mt_gltf_integer(reference, MT_NONE, 0));
    if (!sampler.json) {
        return mt_gltf_fail(reference, MT_E_BAD_INDEX, "the animation has no such sampler");
    }
    MT_TRY(read_times(sampler, &state->keys.times));
    animation->duration = fmax(animation->duration, mt_last(state->keys.times));

    const channel_target target = read_target(channel);
    if (target.node == MT_NONE) {
        return mt_gltf_omit(&reader->document.ignored, "animation channels with no node");
    }
    size_t *last = &state->last_animated[(size_t)target.node * MT_GLTF_PATH_COUNT + target.channel];
    if (*last == mt_count(animations)) {
        return mt_gltf_omit(&reader->document.ignored, "animation channels that repeat a target");
    }
    *last = mt_count(animations);
    const mt_gltf_range targets = targets_of(&reader->nodes[target.node], target.channel);
    if (targets.count == 0) {
        return MT_OK;
    }
    MT_TRY(read_values(sampler, mt_channel_floats(target.channel), targets.count, &state->keys));
    MT_TRY(mt_gltf_spend(channel,
                         targets.count * (MT_GLTF_RECORD_COST + mt_count(state->keys.times))));
    return add_tracks(&state->keys, target.channel, targets, animation);
}

static mt_status read_animation(animation_reader *state, mt_gltf_value animation) {
    mt_rig *rig = state->reader->model->rig;
    char number[24];
    snprintf(number, sizeof number, "%zu", mt_count(rig->animations));
    const char *name = mt_gltf_name(animation);
    MT_TRY(mt_push(rig->animations, (mt_animation){0}));
    MT_TRY(mt_allocated(mt_last(rig->animations).name = strdup(name ? name : number)));
    const mt_gltf_value channels = mt_gltf_get(animation, "channels");
    const mt_gltf_value samplers = mt_gltf_require(animation, "samplers");
    for (size_t i = 0; i < mt_gltf_length(channels); i++) {
        MT_TRY(read_channel(state, mt_gltf_at(channels, i), samplers));
    }
    return animation.document->status;
}

mt_status mt_gltf_read_animations(mt_gltf_reader *reader) {
    const mt_gltf_value animations = mt_gltf_top(&reader->document, "animations");
    animation_reader state = {.reader = reader};
    mt_status status =
        mt_resize_zeroed(state.last_animated, mt_count(reader->nodes) * MT_GLTF_PATH_COUNT);
    for (size_t i = 0; status == MT_OK && i < mt_gltf_length(animations); i++) {
        status = read_animation(&state, mt_gltf_at(animations, i));
    }
    mt_release(state.last_animated);
    mt_release(state.keys.times);
    mt_release(state.keys.values);
    return status;
}
