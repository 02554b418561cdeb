/* Writes clips: a channel for each track of a node, and one for all the morphs of a mesh's node. */
#include "base/sort.h"
#include "formats/gltf/write/keys.h"
#include "formats/gltf/write/quantize.h"
#include "formats/gltf/write/timelines.h"
#include "mesh/buckets.h"
#include "rig/track.h"

/* A channel, and the sampler of the same number. */
typedef struct sampled_channel {
    uint32_t input, output, node;
    mt_channel path;
    mt_interpolation interpolation;
} sampled_channel;

typedef struct animation_writer {
    mt_gltf_writer *writer;
    uint32_t idle_node; /* or MT_NONE */
    mt_gltf_timelines timelines;
    mt_buckets morph_nodes; /* for each of the scene's morph weights, the nodes that it changes */
    uint32_t *winners;      /* by slot_of(): 1 + the clip's last track for that target, else 0 */

    /* The clip at hand. */
    json_t *json; /* all but its samplers and channels */
    sampled_channel *channels;
    mt_track *tracks; /* fitted copies */
    uint32_t *morphed_nodes;
    float end; /* of the channels so far */

    mt_track merged; /* a channel of morph weights; its values are for all morphs at once */
} animation_writer;

/* Nodes' parts come first, then the morph weights. */
static size_t slot_of(const animation_writer *state, mt_channel channel, uint32_t target) {
    const size_t node_count = mt_count(state->writer->scene->nodes);
    return channel * node_count + target;
}

/* `track->target` is a node here, for morph weights too. */
static mt_status write_channel(animation_writer *state, const mt_track *track) {
    mt_gltf_elements elements;
    uint32_t input, output;
    MT_TRY(mt_gltf_write_times(state->writer, track->times, &input));
    MT_TRY(mt_gltf_quantize_keys(state->writer, track, &elements));
    MT_TRY(mt_gltf_add_accessor(state->writer, &elements, &output));
    state->end = MT_MAX(state->end, mt_last(track->times));
    const bool has_curve = mt_count(track->times) > 1;
    return mt_push(state->channels,
                   (sampled_channel){input, output, track->target, track->channel,
                                     has_curve ? track->interpolation : MT_LINEAR});
}

static mt_status write_node_track(animation_writer *state, mt_track *track) {
    mt_gltf_writer *writer = state->writer;
    mt_scene_node *node = &writer->nodes[track->target];
    if (node->sheared) {
        node->sheared = false;
        MT_TRY(mt_gltf_omit(&writer->lost, "the shear of animated nodes"));
    }
    if (writer->options->quantize) {
        const float tolerance = mt_gltf_key_tolerance(writer, track);
        const float *rest = mt_transform_part(&node->rest, track->channel);
        if (mt_gltf_track_stays_at(track, rest, tolerance)) {
            return MT_OK;
        }
        MT_TRY(mt_gltf_shrink_track(&state->timelines, track));
    }
    return write_channel(state, track);
}

/* The clip's track for one of the targets of a node's mesh, or NULL. */
static const mt_track *morph_track(const animation_writer *state, const mt_scene_node *node,
                                   size_t target) {
    const uint32_t morph = node->first_morph + state->writer->meshes[node->mesh].morphs[target];
    const uint32_t winner = state->winners[slot_of(state, MT_CHANNEL_MORPH, morph)];
    return winner > 0 ? &state->tracks[winner - 1] : NULL;
}

/* Gives the merged channel a key wherever a morph that changes has one. That is exact, unless they
 * mix interpolations or are splines with different times. `*aligned` tells that all are alike. */
static mt_status merge_times(animation_writer *state, const mt_scene_node *node, bool *aligned) {
    mt_track *merged = &state->merged;
    const mt_track *lead = NULL;
    bool mixed = false;
    *aligned = true;
    mt_truncate(merged->times, 0);
    for (size_t i = 0; i < mt_count(state->writer->meshes[node->mesh].morphs); i++) {
        const mt_track *track = morph_track(state, node, i);
        if (track && mt_count(track->times) > 1) {
            const bool adds_times = !lead || !mt_gltf_same_times(track->times, lead->times);
            MT_TRY(adds_times ? mt_append_all(merged->times, track->times) : MT_OK);
            *aligned &= !lead || !adds_times;
            lead = lead ? lead : track;
            mixed |= track->interpolation != lead->interpolation;
        }
    }
    if (!lead) {
        merged->interpolation = MT_STEP;
        return mt_push(merged->times, 0);
    }
    mt_gltf_sort_times(merged->times);
    *aligned &= !mixed;
    const bool exact = *aligned || (!mixed && lead->interpolation != MT_CUBIC_SPLINE);
    merged->interpolation = exact ? lead->interpolation : MT_LINEAR;
    return exact ? MT_OK : mt_gltf_omit(&state->writer->lost, "morph curves between keys");
}

static mt_status write_morph_weights(animation_writer *state, uint32_t index) {
    const mt_scene_node *node = &state->writer->nodes[index];
    const uint32_t *morphs = state->writer->meshes[node->mesh].morphs;
    const size_t stride = mt_count(morphs);
    mt_track *merged = &state->merged;
    bool aligned;
    MT_TRY(merge_times(state, node, &aligned));
    const size_t per_key = mt_gltf_values_per_key(merged->interpolation);
    const size_t key_count = mt_count(merged->times);
    mt_truncate(merged->values, 0);
    MT_TRY(mt_resize_zeroed(merged->values, key_count * per_key * stride));
    for (size_t target = 0; target < stride; target++) {
        const mt_track *track = morph_track(state, node, target);
        float *column = merged->values + target;
        if (track && aligned && mt_count(track->times) > 1) {
            for (size_t i = 0; i < mt_count(track->values); i++) {
                column[i * stride] = track->values[i];
            }
            continue;
        }
        for (size_t key = 0; key < key_count; key++) {
            float *weight = column + (key * per_key + per_key / 2) * stride;
            *weight = state->writer->scene->morph_weights[node->first_morph + morphs[target]];
            if (track) {
                mt_track_sample(track, merged->times[key], weight);
            }
        }
    }
    merged->channel = MT_CHANNEL_MORPH;
    merged->target = index;
    return write_channel(state, merged);
}

/* A clip ends with its last key and needs at least one, so an empty node is given that key. */
static mt_status write_idle_key(animation_writer *state, float time) {
    if (state->idle_node == MT_NONE) {
        MT_TRY(mt_gltf_add_node(state->writer, "clip end", MT_NONE, &state->idle_node));
    }
    mt_track *idle = &state->merged;
    mt_truncate(idle->times, 0);
    mt_truncate(idle->values, 0);
    MT_TRY(mt_push(idle->times, time));
    MT_TRY(mt_resize_zeroed(idle->values, 3));
    idle->channel = MT_CHANNEL_TRANSLATION;
    idle->target = state->idle_node;
    idle->interpolation = MT_STEP;
    return write_channel(state, idle);
}

static mt_status fit_tracks(animation_writer *state, const mt_track *tracks) {
    MT_TRY(mt_resize_zeroed(state->tracks, mt_count(tracks)));
    for (uint32_t i = 0; i < mt_count(tracks); i++) {
        MT_TRY(mt_gltf_fit_track(&tracks[i], &state->tracks[i]));
        state->winners[slot_of(state, tracks[i].channel, tracks[i].target)] = i + 1;
        if (tracks[i].times[0] < 0) {
            MT_TRY(mt_gltf_omit(&state->writer->lost, "keys before time 0"));
        }
    }
    return MT_OK;
}

static mt_status write_tracks(animation_writer *state) {
    const mt_buckets *morph_nodes = &state->morph_nodes;
    mt_truncate(state->morphed_nodes, 0);
    for (uint32_t i = 0; i < mt_count(state->tracks); i++) {
        mt_track *track = &state->tracks[i];
        if (state->winners[slot_of(state, track->channel, track->target)] != i + 1) {
            continue;
        }
        if (track->channel != MT_CHANNEL_MORPH) {
            MT_TRY(write_node_track(state, track));
            continue;
        }
        const uint32_t *range = &morph_nodes->starts[track->target];
        MT_TRY(mt_append(state->morphed_nodes, morph_nodes->items + range[0], range[1] - range[0]));
    }
    uint32_t *nodes = state->morphed_nodes;
    mt_sort(nodes, mt_compare_indices);
    for (size_t i = 0; i < mt_count(nodes); i++) {
        MT_TRY(i == 0 || nodes[i] != nodes[i - 1] ? write_morph_weights(state, nodes[i]) : MT_OK);
    }
    return MT_OK;
}

static mt_status print_clip(const animation_writer *state) {
    const sampled_channel *channels = state->channels;
    mt_json_printer *json = mt_gltf_open_entry(state->writer, MT_GLTF_ANIMATIONS, NULL);
    mt_json_put_members(json, state->json);
    mt_json_open(json, "samplers", '[');
    for (size_t i = 0; i < mt_count(channels); i++) {
        mt_json_open(json, NULL, '{');
        mt_json_put_integer(json, "input", channels[i].input);
        mt_json_put_integer(json, "output", channels[i].output);
        if (channels[i].interpolation != MT_LINEAR) {
            mt_json_put_string(json, "interpolation",
                               mt_gltf_interpolation_name(channels[i].interpolation));
        }
        mt_json_close(json, '}');
    }
    mt_json_close(json, ']');
    mt_json_open(json, "channels", '[');
    for (size_t i = 0; i < mt_count(channels); i++) {
        mt_json_open(json, NULL, '{');
        mt_json_put_integer(json, "sampler", i);
        mt_json_open(json, "target", '{');
        mt_json_put_integer(json, "node", channels[i].node);
        mt_json_put_string(json, "path", mt_gltf_path_name(channels[i].path));
        mt_json_close(json, '}');
        mt_json_close(json, '}');
    }
    mt_json_close(json, ']');
    return mt_gltf_close_entry(json);
}

static mt_status write_clip(animation_writer *state, const mt_scene_clip *clip) {
    state->json = mt_gltf_named(clip->animation.name);
    state->end = -1;
    MT_TRY(mt_gltf_set_carried(state->writer, state->json, clip->carried));
    MT_TRY(fit_tracks(state, clip->animation.tracks));
    if (state->writer->options->quantize) {
        MT_TRY(mt_gltf_find_common_times(&state->timelines, state->tracks));
    }
    MT_TRY(write_tracks(state));
    const float duration = (float)fmax(clip->animation.duration, 0);
    MT_TRY(state->end < duration ? write_idle_key(state, duration) : MT_OK);
    return print_clip(state);
}

static void forget_clip(animation_writer *state) {
    for (size_t i = 0; i < mt_count(state->tracks); i++) {
        mt_track *track = &state->tracks[i];
        state->winners[slot_of(state, track->channel, track->target)] = 0;
        mt_track_clear(track);
    }
    mt_release(state->tracks);
    mt_release(state->channels);
    json_decref(state->json);
}

/* Lists each pair of a morph weight and a node, sorts the pairs by weight, and keeps the nodes. */
static mt_status find_morph_nodes(animation_writer *state, uint32_t **weights, uint32_t **nodes) {
    const mt_gltf_writer *writer = state->writer;
    for (uint32_t i = 0; i < mt_count(writer->nodes); i++) {
        const mt_scene_node *node = &writer->nodes[i];
        const uint32_t *morphs = node->mesh == MT_NONE ? NULL : writer->meshes[node->mesh].morphs;
        for (size_t k = 0; k < mt_count(morphs); k++) {
            MT_TRY(mt_push(*weights, node->first_morph + morphs[k]));
            MT_TRY(mt_push(*nodes, i));
        }
    }
    const size_t weight_count = mt_count(writer->scene->morph_weights);
    MT_TRY(mt_buckets_fill(&state->morph_nodes, *weights, mt_count(*weights), weight_count));
    for (size_t i = 0; i < mt_count(*nodes); i++) {
        state->morph_nodes.items[i] = (*nodes)[state->morph_nodes.items[i]];
    }
    return mt_resize_zeroed(state->winners, slot_of(state, MT_CHANNEL_MORPH, 0) + weight_count);
}

mt_status mt_gltf_write_animations(mt_gltf_writer *writer) {
    const mt_scene_clip *clips = writer->scene->clips;
    animation_writer state = {.writer = writer, .idle_node = MT_NONE, .timelines.writer = writer};
    uint32_t *weights = NULL;
    uint32_t *nodes = NULL;
    mt_status status = clips ? find_morph_nodes(&state, &weights, &nodes) : MT_OK;
    mt_release(weights);
    mt_release(nodes);
    for (size_t i = 0; status == MT_OK && i < mt_count(clips); i++) {
        status = write_clip(&state, &clips[i]);
        forget_clip(&state);
    }
    mt_release(state.timelines.common);
    mt_buckets_free(&state.morph_nodes);
    mt_release(state.winners);
    mt_release(state.morphed_nodes);
    mt_track_clear(&state.merged);
    return status;
}
