/* Clips. assimp gives each moving node all three of its tracks. */
#include "base/text/text.h"
#include "formats/assimp/reader.h"
#include "rig/track.h"

typedef struct clip_reader {
    assimp_reader *reader;
    double ticks_per_second;
    collada_clip span;
    mt_animation *animation;
    uint64_t bad_keys;
} clip_reader;

/* DirectX's default is 4800, but the exporters that leave the rate out mostly count frames. */
static double guess_rate(const assimp_reader *reader) {
    enum { DIRECTX_RATE = 4800, FRAME_RATE = 25, LEAST_DIRECTX_STEP = 40 };
    const assimp_key *keys = reader->dump.keys;
    int rate = DIRECTX_RATE;
    for (size_t i = 1; i < mt_count(keys); i++) {
        const float step = keys[i].ticks - keys[i - 1].ticks;
        rate = step > 0 && step < LEAST_DIRECTX_STEP ? FRAME_RATE : rate;
    }
    mt_note(reader->context, MT_W_APPROXIMATED, reader->where,
            "the file does not give its ticks per second, so they are taken to be %d", rate);
    return rate;
}

static mt_status read_keys(clip_reader *self, assimp_range range, mt_track *track) {
    for (size_t i = 0; i < range.count; i++) {
        assimp_key key = self->reader->dump.keys[range.first + i];
        const float time = (float)(key.ticks / self->ticks_per_second), *v = key.value;
        const double factor = track->channel == MT_CHANNEL_TRANSLATION ? self->reader->metres
                              : track->channel == MT_CHANNEL_ROTATION
                                  ? 1 / sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + v[3] * v[3])
                                  : 1;
        for (size_t c = 0; c < 4; c++) {
            key.value[c] = (float)(key.value[c] * factor);
        }
        const bool is_usable = factor > 0 && mt_floats_are_finite(key.value, 4) &&
                               fabsf(time) < 1e9F &&
                               (!track->times || time >= mt_last(track->times));
        self->bad_keys += !is_usable;
        MT_TRY(is_usable ? mt_track_add_key(track, time, key.value) : MT_OK);
    }
    return MT_OK;
}

static mt_status add_sample(const mt_track *from, double time, double start, mt_track *to) {
    float value[4];
    mt_track_sample(from, (float)time, value);
    return mt_track_add_key(to, (float)(time - start), value);
}

/* Adds the part of the track that the clip spans. */
static mt_status add_track(const clip_reader *self, const mt_track *from, uint32_t target) {
    MT_TRY(mt_assimp_spend(self->reader, mt_count(from->times)));
    MT_TRY(
        mt_push(self->animation->tracks, (mt_track){.channel = from->channel, .target = target}));
    mt_track *to = &mt_last(self->animation->tracks);
    const double start = self->span.start, end = self->span.end;
    const size_t width = mt_channel_floats(from->channel);
    MT_TRY(from->times[0] < start || from->times[0] > end ? add_sample(from, start, start, to)
                                                          : MT_OK);
    for (size_t i = 0; i < mt_count(from->times); i++) {
        if (from->times[i] >= start && from->times[i] <= end) {
            MT_TRY(mt_track_add_key(to, (float)(from->times[i] - start), from->values + i * width));
        }
    }
    MT_TRY(mt_last(from->times) > end ? add_sample(from, end, start, to) : MT_OK);
    self->animation->duration = fmax(self->animation->duration, mt_last(to->times));
    return MT_OK;
}

static mt_status add_to_instances(clip_reader *self, assimp_range keys, uint32_t node,
                                  uint32_t morph, mt_track *track) {
    const assimp_reader *reader = self->reader;
    MT_TRY(read_keys(self, keys, track));
    if (!track->times) {
        return MT_OK;
    }
    for (size_t i = 0; morph != MT_NONE && i < mt_count(reader->morph_instances[morph]); i++) {
        MT_TRY(add_track(self, track, reader->morph_instances[morph][i]));
    }
    for (; node != MT_NONE && reader->scene_nodes[node] != MT_NONE;
         node = reader->next_named[node]) {
        MT_TRY(add_track(self, track, reader->scene_nodes[node]));
    }
    return MT_OK;
}

/* `last_clips` says which clip last moved each node, since assimp repeats a channel for each
 * instance of its node. */
static mt_status read_channel(clip_reader *self, const assimp_channel *from, uint32_t *last_clips) {
    const assimp_reader *reader = self->reader;
    const char *name = reader->dump.strings[from->node_name];
    const uint32_t node = mt_assimp_find_node(reader, name);
    if (node == MT_NONE) {
        mt_warn(reader->context, MT_W_IGNORED_DATA, reader->where,
                "a clip moves '%s', which is not a frame of the file", name);
        return MT_OK;
    }
    const uint32_t clip = (uint32_t)mt_count(reader->scene->clips);
    const uint32_t morph = reader->collada ? mt_collada_morph(reader->collada, name) : MT_NONE;
    const size_t count = last_clips[node] == clip ? 0
                         : morph == MT_NONE       ? MT_LENGTH(from->keys)
                                                  : 1;
    last_clips[node] = clip;
    mt_status status = MT_OK;
    for (mt_channel part = 0; part < count && status == MT_OK; part++) {
        mt_track track = {.channel = morph == MT_NONE ? part : MT_CHANNEL_MORPH};
        status = add_to_instances(self, from->keys[part], node, morph, &track);
        mt_track_clear(&track);
    }
    return status;
}

static mt_status read_clip(clip_reader *self, size_t index, uint32_t *last_clips) {
    const assimp_reader *reader = self->reader;
    const assimp_clip *from = &reader->dump.clips[index];
    MT_TRY(mt_push(reader->scene->clips, (mt_scene_clip){0}));
    self->animation = &mt_last(reader->scene->clips).animation;
    if (reader->collada && index < mt_count(reader->collada->clips)) {
        self->span = reader->collada->clips[index];
        MT_TRY(mt_xml_unescape(self->span.name, &self->animation->name));
    } else {
        self->span = (collada_clip){.end = INFINITY};
        MT_TRY(mt_text_copy(reader->dump.strings[from->name], &self->animation->name));
    }
    for (size_t i = 0; i < from->channels.count; i++) {
        MT_TRY(read_channel(self, &reader->dump.channels[from->channels.first + i], last_clips));
    }
    return MT_OK;
}

mt_status mt_assimp_read_clips(assimp_reader *reader) {
    const assimp_clip *clips = reader->dump.clips;
    if (!clips) {
        return MT_OK;
    }
    /* Both formats have one rate for all clips. */
    clip_reader self = {.reader = reader,
                        .ticks_per_second = clips->ticks_per_second > 0 ? clips->ticks_per_second
                                                                        : guess_rate(reader)};
    uint32_t *last_clips = NULL;
    mt_status status = mt_resize_to_none(&last_clips, mt_count(reader->dump.nodes));
    for (size_t i = 0; i < mt_count(clips) && status == MT_OK; i++) {
        status = read_clip(&self, i, last_clips);
    }
    mt_release(last_clips);
    if (self.bad_keys > 0) {
        mt_warn_times(reader->context, MT_W_IGNORED_DATA, reader->where, self.bad_keys,
                      "a key is out of order or not finite, and is skipped");
    }
    return status;
}
