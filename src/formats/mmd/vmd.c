/* Reading a VMD motion as a clip. */
#include "base/io/path.h"
#include "base/io/stream.h"
#include "base/sort.h"
#include "base/text/text.h"
#include "formats/formats.h"
#include "formats/mmd/source.h"
#include "formats/mmd/standard_skeleton.h"
#include "rig/binder.h"
#include "rig/clip.h"

enum { NAME_SIZE = MT_MMD_KEY_NAME_SIZE, IK_NAME_SIZE = MT_MMD_LONG_NAME_SIZE };
enum { CURVES_SIZE = 64, CURVE_ROW = 16 };

/* Nine hours. Every frame gets posed, so one damaged key must not ask for millions of them. */
enum { MAX_FRAME = 1000000 };

/* A file's keys are in no order. */
typedef struct key {
    uint32_t target;
    uint32_t frame;
    size_t offset;
    mt_transform local;   /* of a bone, on top of its rest transform */
    mt_easing easings[4]; /* of a bone: x, y, z and rotation */
    float value;          /* a morph's weight, or whether IK is on */
} key;

typedef struct vmd_reader {
    mt_mmd_source source;
    mt_clip *clip;
    mt_name_map fields; /* the name fields seen so far in this list, undecoded */
    key *keys;
    uint32_t last_frame;
} vmd_reader;

static float time_of(uint32_t frame) {
    return (float)((double)frame / MT_MMD_FPS);
}

static mt_status add_name(vmd_reader *reader, const char *field, size_t size, size_t field_size) {
    char *decoded;
    MT_TRY(mt_text_decode(field, size, MT_MMD_ENCODING, reader->source.context, &decoded));
    const bool is_half = size == field_size && mt_mmd_cut_length(decoded, size) == 0;
    char *name = mt_text_format("%s%s", decoded, is_half ? MT_HALF_CHARACTER : "");
    free(decoded);
    MT_TRY(mt_allocated(name));
    uint32_t target;
    const mt_status status = mt_names_intern(&reader->clip->names, name, strlen(name), &target);
    free(name);
    MT_TRY(status);
    return mt_push(reader->fields.targets, target);
}

static mt_status read_target(vmd_reader *reader, size_t field_size, key *read) {
    read->offset = reader->source.cursor.offset;
    const char *field = (const char *)mt_cursor_take(&reader->source.cursor, field_size);
    if (!field) {
        return mt_mmd_check(&reader->source);
    }
    const size_t size = strnlen(field, field_size);
    uint32_t index;
    MT_TRY(mt_names_intern(&reader->fields.names, field, size, &index));
    if (index >= mt_count(reader->fields.targets)) {
        MT_TRY(add_name(reader, field, size, field_size));
    }
    read->target = reader->fields.targets[index];
    return MT_OK;
}

static uint32_t read_frame(vmd_reader *reader) {
    const uint32_t frame = mt_mmd_unsigned(&reader->source, 4);
    reader->last_frame = MT_MAX(reader->last_frame, frame);
    return frame;
}

/* The first row interleaves the four curves, and each later row repeats it a byte further left.
 * MMD keeps flags in two bytes of the first row, so a curve is read from the start of its own row;
 * but some tools write only the first. */
static void read_easings(mt_mmd_source *source, mt_easing easings[4]) {
    static const uint8_t zeros[CURVES_SIZE - CURVE_ROW];
    uint8_t bytes[CURVES_SIZE];
    mt_cursor_copy(&source->cursor, bytes, sizeof bytes);
    const size_t step = memcmp(bytes + CURVE_ROW, zeros, sizeof zeros) == 0 ? 1 : CURVE_ROW;
    for (size_t i = 0; i < 4; i++) {
        const uint8_t *curve = bytes + i * step;
        easings[i] = (mt_easing){MT_MIN(curve[0], 127), MT_MIN(curve[4], 127),
                                 MT_MIN(curve[8], 127), MT_MIN(curve[12], 127)};
    }
}

static mt_status read_bone_key(vmd_reader *reader) {
    key read = {0};
    MT_TRY(read_target(reader, NAME_SIZE, &read));
    read.frame = read_frame(reader);
    mt_vec3_store(read.local.translation, mt_mmd_vector(&reader->source));
    mt_quat_store(read.local.rotation, mt_mmd_rotation(&reader->source));
    read_easings(&reader->source, read.easings);
    return mt_push(reader->keys, read);
}

static mt_status read_morph_key(vmd_reader *reader) {
    key read = {0};
    MT_TRY(read_target(reader, NAME_SIZE, &read));
    read.frame = read_frame(reader);
    read.value = mt_mmd_float(&reader->source);
    return mt_push(reader->keys, read);
}

static mt_status read_ik_key(vmd_reader *reader) {
    key read = {.frame = read_frame(reader)};
    uint32_t count;
    mt_mmd_skip(&reader->source, 1); /* whether the model is shown */
    MT_TRY(mt_mmd_count(&reader->source, 4, "IK switches", IK_NAME_SIZE + 1, &count));
    for (uint32_t i = 0; i < count; i++) {
        MT_TRY(read_target(reader, IK_NAME_SIZE, &read));
        read.value = (float)mt_mmd_unsigned(&reader->source, 1);
        MT_TRY(mt_push(reader->keys, read));
    }
    return MT_OK;
}

static mt_status add_track(vmd_reader *reader, mt_channel channel, key *keys, size_t count) {
    const mt_track empty = {channel, keys[0].target, .interpolation = MT_LINEAR};
    MT_TRY(mt_push(reader->clip->keys.tracks, empty));
    mt_track *track = &mt_last(reader->clip->keys.tracks);
    for (size_t i = 0; i < count; i++) {
        const float *value = channel == MT_CHANNEL_MORPH
                                 ? &keys[i].value
                                 : mt_transform_part(&keys[i].local, channel);
        MT_TRY(mt_track_add_key(track, time_of(keys[i].frame), value));
        if (channel == MT_CHANNEL_TRANSLATION) {
            MT_TRY(mt_append(track->easings, keys[i].easings, 3));
        } else if (channel == MT_CHANNEL_ROTATION) {
            MT_TRY(mt_push(track->easings, keys[i].easings[3]));
        }
    }
    return MT_OK;
}

/* Most bones only turn, and need no track to keep them in place. */
static mt_status add_bone_tracks(vmd_reader *reader, key *keys, size_t count) {
    bool moves = false;
    for (size_t i = 0; i < count; i++) {
        moves = moves || !glms_vec3_eq(mt_vec3_load(keys[i].local.translation), 0);
    }
    MT_TRY(moves ? add_track(reader, MT_CHANNEL_TRANSLATION, keys, count) : MT_OK);
    return add_track(reader, MT_CHANNEL_ROTATION, keys, count);
}

static mt_status add_morph_track(vmd_reader *reader, key *keys, size_t count) {
    return add_track(reader, MT_CHANNEL_MORPH, keys, count);
}

static mt_status add_ik_switches(vmd_reader *reader, key *keys, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const mt_ik_switch change = {time_of(keys[i].frame), keys[i].target, keys[i].value == 0};
        if (i == 0 || change.off != mt_last(reader->clip->keys.ik_switches).off) {
            MT_TRY(mt_push(reader->clip->keys.ik_switches, change));
        }
    }
    return MT_OK;
}

static int by_target_and_frame(const void *left, const void *right) {
    const key *a = left, *b = right;
    const uint64_t a_rank = (uint64_t)a->target << 32 | a->frame;
    const uint64_t b_rank = (uint64_t)b->target << 32 | b->frame;
    return a_rank != b_rank ? MT_ORDER(a_rank, b_rank) : MT_ORDER(a->offset, b->offset);
}

typedef struct key_list {
    const char *one, *many;
    size_t key_size;
    mt_status (*read_key)(vmd_reader *reader);
    mt_status (*add_keys)(vmd_reader *reader, key *keys, size_t count); /* of one target */
} key_list;

/* Of two keys on one frame, the later in the file wins. */
static mt_status add_by_target(vmd_reader *reader, const key_list *list) {
    key *keys = reader->keys;
    const size_t count = mt_count(keys);
    mt_sort(keys, by_target_and_frame);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const bool ends_target = i + 1 == count || keys[i + 1].target != keys[i].target;
        if (ends_target || keys[i + 1].frame != keys[i].frame) {
            keys[kept++] = keys[i];
        }
        if (ends_target) {
            MT_TRY(list->add_keys(reader, keys, kept));
            kept = 0;
        }
    }
    return MT_OK;
}

static mt_status read_list(vmd_reader *reader, const key_list *list) {
    uint32_t count;
    MT_TRY(mt_mmd_count(&reader->source, 4, list->many, list->key_size, &count));
    mt_truncate(reader->keys, 0);
    mt_names_free(&reader->fields.names);
    mt_truncate(reader->fields.targets, 0);
    for (uint32_t i = 0; i < count; i++) {
        mt_mmd_begin(&reader->source, list->one, i);
        MT_TRY(list->read_key(reader));
        MT_TRY(mt_mmd_check(&reader->source));
        if (reader->last_frame > MAX_FRAME) {
            return mt_mmd_fail(&reader->source, MT_E_TOO_LARGE, "frame %u is past the limit of %d",
                               reader->last_frame, MAX_FRAME);
        }
    }
    return add_by_target(reader, list);
}

static mt_status skip_scene_keys(vmd_reader *reader) {
    static const struct {
        const char *what;
        size_t size;
    } lists[] = {{"camera keys", 61}, {"light keys", 28}, {"shadow keys", 9}};
    mt_mmd_source *source = &reader->source;
    uint64_t total = 0;
    for (size_t i = 0; i < MT_LENGTH(lists) && !mt_mmd_at_end(source); i++) {
        uint32_t count;
        MT_TRY(mt_mmd_skip_list(source, 4, lists[i].what, lists[i].size, &count));
        total += count;
    }
    if (total > 0 && !reader->clip->keys.tracks) {
        mt_warn(source->context, MT_W_UNBOUND_NAME, mt_in_file(source->file),
                "this motion is for a camera or a light, so the model stays at rest");
    } else if (total > 0) {
        mt_warn_times(source->context, MT_W_IGNORED_DATA, mt_in_file(source->file), total,
                      "camera, light and shadow keys are not read");
    }
    return MT_OK;
}

/* Each version of MMD added a list, so a file may end before any but the first. */
static mt_status read_motion(vmd_reader *reader) {
    static const key_list bones = {"bone key", "bone keys", 111, read_bone_key, add_bone_tracks};
    static const key_list morphs = {"morph key", "morph keys", 23, read_morph_key, add_morph_track};
    static const key_list switches = {"IK key", "IK keys", 9, read_ik_key, add_ik_switches};
    mt_mmd_source *source = &reader->source;
    const uint8_t *version = mt_cursor_take(&source->cursor, 9);
    const bool is_old = version && memcmp(version, "file", 4) == 0;
    if (!is_old && !(version && memcmp(version, "0002", 4) == 0)) {
        return mt_mmd_fail(source, MT_E_UNSUPPORTED, "the version is not VMD 1 or 2");
    }
    mt_mmd_skip(source, is_old ? 10 : 20); /* the name of the model that it was made on */
    MT_TRY(read_list(reader, &bones));
    MT_TRY(mt_mmd_at_end(source) ? MT_OK : read_list(reader, &morphs));
    MT_TRY(skip_scene_keys(reader));
    MT_TRY(mt_mmd_at_end(source) ? MT_OK : read_list(reader, &switches));
    mt_clip *clip = reader->clip;
    clip->relative = clip->cut_names = clip->keys.is_motion = true;
    clip->keys.duration = (double)reader->last_frame / MT_MMD_FPS;
    clip->keys.name = mt_path_stem(source->file);
    MT_TRY(mt_allocated(clip->keys.name));
    return mt_clip_finish(clip);
}

mt_status mt_vmd_read(const mt_input *input, const mt_context *context, mt_clips **clips) {
    MT_TRY(mt_clips_create(NULL, mt_input_name(input), clips));
    MT_TRY(mt_mmd_standard_skeleton(&(*clips)->skeleton));
    MT_TRY(mt_clips_add(*clips));
    vmd_reader reader = {.clip = &(*clips)->list[0]};
    mt_status status = mt_mmd_open(&reader.source, input, "Vocaloid Motion Data ", "VMD", context);
    if (status == MT_OK) {
        status = read_motion(&reader);
    }
    mt_mmd_close(&reader.source);
    mt_names_free(&reader.fields.names);
    mt_release(reader.fields.targets);
    mt_release(reader.keys);
    return status;
}
