/* Reads animations: a track for each node's channel, and one for each morph's weight. */
#include "formats/gltf/read/carried.h"
#include "formats/gltf/read/reader.h"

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

static mt_status add_morph_tracks(animation_reader *state, mt_gltf_value sampler, uint32_t node,
                                  mt_animation *animation) {
    const mt_scene *scene = state->reader->scene;
    const mt_gltf_range holders = mt_gltf_holders(state->reader, node);
    const size_t count =
        holders.count > 0 ? mt_count(scene->meshes[scene->nodes[holders.first].mesh].morphs) : 0;
    MT_TRY(count > 0 ? read_values(sampler, 1, count, &state->keys) : MT_OK);
    for (uint32_t i = 0; count > 0 && i < holders.count; i++) {
        const mt_gltf_range targets = {scene->nodes[holders.first + i].first_morph,
                                       (uint32_t)count};
        MT_TRY(mt_gltf_spend(sampler,
                             count * (MT_GLTF_RECORD_COST + 2 * mt_count(state->keys.times))));
        MT_TRY(add_tracks(&state->keys, MT_CHANNEL_MORPH, targets, animation));
    }
    return MT_OK;
}

static mt_status read_tracks(animation_reader *state, mt_gltf_value sampler, channel_target target,
                             mt_animation *animation) {
    if (target.channel == MT_CHANNEL_MORPH) {
        return add_morph_tracks(state, sampler, target.node, animation);
    }
    MT_TRY(read_values(sampler, mt_channel_floats(target.channel), 1, &state->keys));
    MT_TRY(mt_gltf_spend(sampler, MT_GLTF_RECORD_COST + mt_count(state->keys.times)));
    return add_tracks(&state->keys, target.channel, (mt_gltf_range){target.node, 1}, animation);
}

static mt_status read_channel(animation_reader *state, mt_gltf_value channel,
                              mt_gltf_value samplers) {
    mt_gltf_document *document = &state->reader->document;
    const mt_scene *scene = state->reader->scene;
    mt_animation *animation = &mt_last(scene->clips).animation;
    const mt_gltf_value reference = mt_gltf_require(channel, "sampler");
    const mt_gltf_value sampler = mt_gltf_at(samplers, mt_gltf_integer(reference, MT_NONE, 0));
    if (!sampler.json) {
        return mt_gltf_fail(reference, MT_E_BAD_INDEX, "the animation has no such sampler");
    }
    MT_TRY(mt_gltf_leave_behind(channel));
    MT_TRY(mt_gltf_leave_behind(sampler));
    MT_TRY(read_times(sampler, &state->keys.times));
    animation->duration = fmax(animation->duration, mt_last(state->keys.times));
    if (state->keys.times[0] < 0) {
        mt_gltf_repair(sampler, MT_GLTF_NEGATIVE_TIME,
                       "has keys before time 0, so the animation is moved to start there");
    }

    const channel_target target = read_target(channel);
    if (target.node == MT_NONE) {
        return mt_gltf_omit(&document->ignored, "animation channels with no node");
    }
    size_t *last = &state->last_animated[(size_t)target.node * MT_GLTF_PATH_COUNT + target.channel];
    if (*last == mt_count(scene->clips)) {
        return mt_gltf_omit(&document->ignored, "animation channels that repeat a target");
    }
    *last = mt_count(scene->clips);
    const char *outer =
        mt_gltf_begin_optional(document, scene->nodes[target.node].hidden ? "the channel" : NULL);
    return mt_gltf_end_optional(document, outer, read_tracks(state, sampler, target, animation),
                                NULL);
}

static mt_status read_animation(animation_reader *state, mt_gltf_value animation) {
    mt_scene *scene = state->reader->scene;
    MT_TRY(mt_push(scene->clips, (mt_scene_clip){0}));
    mt_scene_clip *clip = &mt_last(scene->clips);
    MT_TRY(mt_gltf_carry_named(animation, &clip->animation.name, &clip->carried));
    const mt_gltf_value channels = mt_gltf_require(animation, "channels");
    const mt_gltf_value samplers = mt_gltf_require(animation, "samplers");
    for (size_t i = 0; i < mt_gltf_length(channels); i++) {
        MT_TRY(read_channel(state, mt_gltf_at(channels, i), samplers));
    }
    mt_animation_start_at_zero(&clip->animation);
    return animation.document->status;
}

mt_status mt_gltf_read_animations(mt_gltf_reader *reader) {
    const mt_gltf_value animations = mt_gltf_top(&reader->document, "animations");
    animation_reader state = {.reader = reader};
    mt_status status =
        mt_resize_zeroed(state.last_animated, mt_count(reader->copies) * MT_GLTF_PATH_COUNT);
    for (size_t i = 0; status == MT_OK && i < mt_gltf_length(animations); i++) {
        status = read_animation(&state, mt_gltf_at(animations, i));
    }
    mt_release(state.last_animated);
    mt_release(state.keys.times);
    mt_release(state.keys.values);
    return status;
}
