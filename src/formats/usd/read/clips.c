#include "formats/usd/read/clips.h"

#include "base/sort.h"
#include "base/text/number_parse.h"
#include "base/text/text.h"
#include "formats/usd/custom_data.h"
#include "formats/usd/read/placement.h"
#include "formats/usd/stage/layer_stack.h"
#include "rig/rotation.h"

#include <stdio.h>

/* Keys are added between samples until they are this close to the truth, or to each other. */
#define TOLERANCE 2e-5
#define SHORTEST_STEP (1.0 / 23) /* seconds */
enum { MOST_HALVINGS = 12 };

typedef struct key {
    double time;
    mt_transform pose;
} key;

typedef struct clip_builder {
    usd_reader *reader;
    double start, end, rate; /* time codes, and how many make a second */
    mt_animation *clip;
    double *times;
    key *keys;
} clip_builder;

static mt_status add_times(clip_builder *builder, const usd_attribute *attribute) {
    MT_TRY(mt_usd_spend(builder->reader->store, mt_usd_sample_count(attribute), 1));
    for (size_t i = 0; i < mt_usd_sample_count(attribute); i++) {
        const double time = mt_usd_sample_time(attribute, i);
        MT_TRY(isnan(time)
                   ? MT_OK
                   : mt_push(builder->times, fmin(fmax(time, builder->start), builder->end)));
    }
    return MT_OK;
}

/* Leaves them distinct and ascending, with the clip's start if there are no others. */
static mt_status sort_times(clip_builder *builder) {
    MT_TRY(mt_count(builder->times) > 0 ? MT_OK : mt_push(builder->times, builder->start));
    double *times = builder->times;
    size_t kept = 1;
    mt_sort(times, mt_compare_doubles);
    for (size_t i = 1; i < mt_count(times); i++) {
        times[kept] = times[i];
        kept += times[i] > times[kept - 1];
    }
    mt_truncate(times, kept);
    return mt_usd_spend(builder->reader->store, kept, sizeof(float));
}

static float seconds_at(const clip_builder *builder, double time) {
    return (float)((time - builder->start) / builder->rate);
}

static mt_status key_at(clip_builder *builder, const usd_placement *placement, double time,
                        key *result) {
    usd_reader *reader = builder->reader;
    mt_scene_node posed = reader->scene->nodes[placement->node];
    MT_TRY(mt_usd_pose(reader, placement, (usd_moment){.time = time}, &posed));
    *result = (key){time, posed.rest};
    return posed.sheared ? mt_usd_warn(reader->store, MT_W_APPROXIMATED,
                                       "an animated transform has shear, which clips cannot hold")
                         : MT_OK;
}

static bool lies_between(const key *from, const key *to, const key *probe) {
    const float share = (float)((probe->time - from->time) / (to->time - from->time));
    const mt_transform *a = &from->pose, *b = &to->pose, *wanted = &probe->pose;
    const versors turn = mt_quat_slerp(mt_quat_load(a->rotation), mt_quat_load(b->rotation), share);
    const float sign = glms_quat_dot(turn, mt_quat_load(wanted->rotation)) < 0 ? -1 : 1;
    bool close = fabsf(sign * turn.w - wanted->rotation[3]) <= TOLERANCE;
    for (int i = 0; i < 3; i++) {
        const float t = a->translation[i] + share * (b->translation[i] - a->translation[i]);
        const float s = a->scale[i] + share * (b->scale[i] - a->scale[i]);
        close = close && fabsf(sign * turn.raw[i] - wanted->rotation[i]) <= TOLERANCE &&
                fabsf(t - wanted->translation[i]) <= TOLERANCE * (fabsf(t) + 1e-2) &&
                fabsf(s - wanted->scale[i]) <= TOLERANCE * fabsf(s);
    }
    return close;
}

/* USD blends angles and matrices number by number, which a quaternion's path can be far from. The
 * probe is off centre, since whole turns come back to where they began. */
static mt_status add_keys_between(clip_builder *builder, const usd_placement *placement, key from,
                                  key to, unsigned halvings) {
    const double span = to.time - from.time, whole = floor(from.time + span / 2);
    if (halvings == MOST_HALVINGS || span <= SHORTEST_STEP * builder->rate) {
        return MT_OK;
    }
    key middle;
    MT_TRY(key_at(builder, placement, from.time + 0.381966 * span, &middle));
    if (lies_between(&from, &to, &middle)) {
        return MT_OK;
    }
    MT_TRY(key_at(builder, placement, whole > from.time ? whole : from.time + span / 2, &middle));
    MT_TRY(add_keys_between(builder, placement, from, middle, halvings + 1));
    MT_TRY(mt_push(builder->keys, middle));
    return add_keys_between(builder, placement, middle, to, halvings + 1);
}

static bool same_part(mt_transform a, mt_transform b, mt_channel channel) {
    bool same = true;
    for (size_t i = 0; i < mt_channel_floats(channel); i++) {
        same &= mt_transform_part(&a, channel)[i] == mt_transform_part(&b, channel)[i];
    }
    return same;
}

/* A part that never changes needs one key, and none if that is how it rests. */
static mt_status add_node_track(clip_builder *builder, uint32_t node, mt_channel channel) {
    key *keys = builder->keys;
    const size_t width = mt_channel_floats(channel);
    bool moves = false;
    for (size_t i = 1; i < mt_count(keys) && !moves; i++) {
        moves = !same_part(keys[i].pose, keys[0].pose, channel);
    }
    if (!moves && same_part(keys->pose, builder->reader->scene->nodes[node].rest, channel)) {
        return MT_OK;
    }
    const size_t count = moves ? mt_count(keys) : 1;
    MT_TRY(mt_usd_spend(builder->reader->store, count, (1 + width) * sizeof(float)));
    MT_TRY(mt_push(builder->clip->tracks, (mt_track){.channel = channel, .target = node}));
    mt_track *track = &mt_last(builder->clip->tracks);
    for (size_t i = 0; i < count; i++) {
        MT_TRY(mt_track_add_key(track, seconds_at(builder, keys[i].time),
                                mt_transform_part(&keys[i].pose, channel)));
    }
    return MT_OK;
}

static mt_status add_node_tracks(clip_builder *builder, const usd_placement *placement) {
    mt_truncate(builder->times, 0);
    mt_truncate(builder->keys, 0);
    for (size_t i = 0; i < placement->count; i++) {
        MT_TRY(add_times(builder, &placement->operations[i].attribute));
    }
    MT_TRY(sort_times(builder));
    for (size_t i = 0; i < mt_count(builder->times); i++) {
        key next;
        MT_TRY(key_at(builder, placement, builder->times[i], &next));
        if (i > 0 && !mt_usd_is_plain(placement)) {
            MT_TRY(add_keys_between(builder, placement, mt_last(builder->keys), next, 0));
        }
        MT_TRY(mt_push(builder->keys, next));
    }
    for (mt_channel channel = MT_CHANNEL_TRANSLATION; channel < MT_CHANNEL_MORPH; channel++) {
        MT_TRY(add_node_track(builder, placement->node, channel));
    }
    return MT_OK;
}

static mt_status add_weight_track(clip_builder *builder, const usd_moving_weight *moving) {
    mt_truncate(builder->times, 0);
    MT_TRY(add_times(builder, &moving->weights));
    MT_TRY(sort_times(builder));
    MT_TRY(mt_push(builder->clip->tracks,
                   (mt_track){.channel = MT_CHANNEL_MORPH, .target = moving->morph}));
    mt_track *track = &mt_last(builder->clip->tracks);
    bool is_used = false;
    for (size_t i = 0; i < mt_count(builder->times); i++) {
        const usd_moment moment = {.time = builder->times[i]};
        double weight = 0;
        mt_usd_blend_numbers(mt_usd_blend_at(&moving->weights, moment), moving->item, 1, &weight);
        const float value = fabs(weight) <= FLT_MAX ? (float)weight : 0;
        MT_TRY(mt_track_add_key(track, seconds_at(builder, moment.time), &value));
        is_used |= value != builder->reader->scene->morph_weights[moving->morph];
    }
    if (!is_used) {
        mt_track_clear(track);
        (void)mt_pop(builder->clip->tracks);
    }
    return MT_OK;
}

static mt_status add_clip(clip_builder *builder, const char *name) {
    usd_reader *reader = builder->reader;
    const float duration = seconds_at(builder, builder->end);
    if (!(duration >= 0 && duration <= FLT_MAX)) {
        return mt_fail(reader->store->context, MT_E_BAD_NUMBER,
                       mt_in_file(reader->store->root_name),
                       "a clip cannot run from time code %g to %g", builder->start, builder->end);
    }
    MT_TRY(mt_push(reader->scene->clips, (mt_scene_clip){.animation.duration = duration}));
    builder->clip = &mt_last(reader->scene->clips).animation;
    MT_TRY(mt_text_copy(name, &builder->clip->name));
    for (size_t i = 0; i < mt_count(reader->moving_nodes); i++) {
        MT_TRY(add_node_tracks(builder, &reader->moving_nodes[i]));
    }
    for (size_t i = 0; i < mt_count(reader->moving_weights); i++) {
        MT_TRY(add_weight_track(builder, &reader->moving_weights[i]));
    }
    return MT_OK;
}

static double latest(double time, const usd_attribute *attribute) {
    const size_t count = mt_usd_sample_count(attribute);
    return count == 0 ? time
                      : fmax(time, fmax(mt_usd_sample_time(attribute, 0),
                                        mt_usd_sample_time(attribute, count - 1)));
}

static mt_status add_whole_timeline(clip_builder *builder) {
    const usd_reader *reader = builder->reader;
    builder->start = builder->end = reader->rest.time;
    for (size_t i = 0; i < mt_count(reader->moving_nodes); i++) {
        for (size_t k = 0; k < reader->moving_nodes[i].count; k++) {
            builder->end = latest(builder->end, &reader->moving_nodes[i].operations[k].attribute);
        }
    }
    for (size_t i = 0; i < mt_count(reader->moving_weights); i++) {
        builder->end = latest(builder->end, &reader->moving_weights[i].weights);
    }
    const double stated =
        mt_usd_real(mt_usd_layer_field(reader->stage.root_layer, USD_KEY_END_TIME), builder->start);
    builder->end = stated > builder->start ? stated : builder->end;
    MT_TRY(add_clip(builder, "Animation"));
    if (mt_count(builder->clip->tracks) == 0) {
        mt_animation_clear(builder->clip);
        mt_truncate(reader->scene->clips, 0);
    }
    return MT_OK;
}

static mt_status add_clips(clip_builder *builder) {
    const usd_reader *reader = builder->reader;
    const usd_value *data = mt_usd_layer_field(reader->stage.root_layer, USD_KEY_LAYER_DATA);
    for (size_t i = 0;; i++) {
        char name[40];
        snprintf(name, sizeof name, USD_CLIP_KEY, i);
        MT_TRY(mt_usd_spend(reader->store, mt_usd_name_count(data), 8));
        const char *text = mt_usd_entry(data, name), *end = text ? text + strlen(text) : NULL;
        text = text ? mt_parse_double(text, end, &builder->start) : NULL;
        text = text && *text ? mt_parse_double(text + 1, end, &builder->end) : NULL;
        if (!text || !*text) {
            return i == 0 ? add_whole_timeline(builder) : MT_OK;
        }
        MT_TRY(add_clip(builder, text + 1));
    }
}

mt_status mt_usd_read_clips(usd_reader *reader) {
    clip_builder builder = {.reader = reader, .rate = mt_usd_time_rate(reader->stage.root_layer)};
    const mt_status status =
        reader->moving_nodes || reader->moving_weights ? add_clips(&builder) : MT_OK;
    mt_release(builder.times);
    mt_release(builder.keys);
    return status;
}
