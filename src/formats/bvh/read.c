/* Reading a BVH file as a model that has only a rig:
 *
 *     HIERARCHY
 *     ROOT Hips {
 *         OFFSET 0 0 0
 *         CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
 *         JOINT Spine { ... End Site { OFFSET 0 4 0 } }
 *     }
 *     MOTION
 *     Frames: 2
 *     Frame Time: 0.04
 *     ...one number for each channel, on one line for each frame
 */
#include "base/io/path.h"
#include "base/io/stream.h"
#include "base/text/words.h"
#include "formats/bvh/bvh.h"
#include "formats/formats.h"
#include "mesh/model.h"
#include "rig/rig.h"
#include "rig/rotation.h"

enum { MAX_CHANNELS = 9, MAX_NAME = 1024 };

/* A column of the frames. */
typedef struct channel {
    uint32_t track;
    int axis;
} channel;

typedef struct bvh_reader {
    const char *file;
    const mt_context *context;
    mt_words words;
    mt_rig *rig;
    channel *channels;
    mt_animation animation;
} bvh_reader;

static mt_place here(const bvh_reader *reader) {
    return mt_at_line(reader->file, reader->words.line);
}

static mt_status fail_expecting(bvh_reader *reader, const char *what) {
    if (!mt_words_seek(&reader->words)) {
        return mt_fail(reader->context, MT_E_TRUNCATED, here(reader),
                       "the file ends where %s should be", what);
    }
    const mt_word found = mt_words_next(&reader->words);
    return mt_fail(reader->context, MT_E_MALFORMED, here(reader), "expected %s, but found '%.*s'",
                   what, MT_QUOTE_WORD(found));
}

/* In any letter case. Braces and colons need no blank before or after them. */
static bool accept(bvh_reader *reader, const char *keyword) {
    mt_words *words = &reader->words;
    const size_t length = strlen(keyword);
    const bool found = mt_words_seek(words) && (size_t)(words->end - words->at) >= length &&
                       strncasecmp(words->at, keyword, length) == 0;
    words->at += found ? length : 0;
    return found;
}

static mt_status read_number(bvh_reader *reader, const char *what, double *number) {
    mt_words *words = &reader->words;
    const char *end = mt_words_seek(words) ? mt_parse_double(words->at, words->end, number) : NULL;
    if (!end || !(fabs(*number) <= FLT_MAX) ||
        (end < words->end && (uint8_t)*end > ' ' && *end != '}')) {
        return fail_expecting(reader, what);
    }
    words->at = end;
    return MT_OK;
}

static mt_status read_count(bvh_reader *reader, const char *what, size_t most, size_t *count) {
    double number;
    MT_TRY(read_number(reader, what, &number));
    if (number < 0 || number != floor(number) || number > (double)most) {
        return mt_fail(reader->context, number > (double)most ? MT_E_TOO_LARGE : MT_E_MALFORMED,
                       here(reader), "%s must be a whole number from 0 to %zu", what, most);
    }
    *count = (size_t)number;
    return MT_OK;
}

static mt_status read_offset(bvh_reader *reader, float offset[3]) {
    for (int axis = 0; axis < 3; axis++) {
        double number = 0;
        MT_TRY(read_number(reader, "a finite offset", &number));
        offset[axis] = (float)number;
    }
    return MT_OK;
}

static bool accept_channel(bvh_reader *reader, mt_channel *part, int *axis) {
    static const char *const names[][3] = {{"Xposition", "Yposition", "Zposition"},
                                           {"Xrotation", "Yrotation", "Zrotation"},
                                           {"Xscale", "Yscale", "Zscale"}};
    for (*part = MT_CHANNEL_TRANSLATION; *part <= MT_CHANNEL_SCALE; ++*part) {
        for (*axis = 0; *axis < 3; ++*axis) {
            if (accept(reader, names[*part][*axis])) {
                return true;
            }
        }
    }
    return false;
}

static mt_status read_channels(bvh_reader *reader, uint32_t joint) {
    uint32_t tracks[] = {MT_NONE, MT_NONE, MT_NONE};
    size_t count;
    MT_TRY(read_count(reader, "the number of channels", MAX_CHANNELS, &count));
    for (size_t i = 0; i < count; i++) {
        mt_channel part;
        int axis;
        if (!accept_channel(reader, &part, &axis)) {
            return fail_expecting(reader, "a channel such as Xrotation");
        }
        if (tracks[part] == MT_NONE) {
            tracks[part] = (uint32_t)mt_count(reader->animation.tracks);
            MT_TRY(mt_push(reader->animation.tracks, (mt_track){.channel = part, .target = joint}));
        }
        MT_TRY(mt_push(reader->channels, (channel){tracks[part], axis}));
    }
    return MT_OK;
}

/* A name runs to its brace or to the end of its line, and may have blanks inside. */
static mt_status read_name(bvh_reader *reader, char name[MAX_NAME + 1]) {
    mt_words *words = &reader->words;
    mt_words_skip_blanks(words);
    const char *start = words->at;
    while (!mt_words_at_line_end(words) && *words->at != '{') {
        words->at++;
    }
    size_t length = (size_t)(words->at - start);
    while (length > 0 && (uint8_t)start[length - 1] <= ' ') {
        length--;
    }
    if (length > MAX_NAME) {
        return mt_fail(reader->context, MT_E_TOO_LARGE, here(reader),
                       "a joint's name can have at most %d bytes", MAX_NAME);
    }
    memcpy(name, start, length);
    name[length] = '\0';
    return accept(reader, "{") ? MT_OK : fail_expecting(reader, "an opening brace");
}

static mt_status add_joint(bvh_reader *reader, const char *name, uint32_t parent) {
    mt_rig *rig = reader->rig;
    MT_TRY(mt_rig_add_joint(rig, name[0] ? name : "joint", mt_count(rig->joints), here(reader),
                            reader->context));
    mt_last(rig->joints).parent = parent;
    return MT_OK;
}

/* It becomes a joint, so that the last bone has a length. One of no length says nothing. */
static mt_status read_end_site(bvh_reader *reader, uint32_t parent) {
    char ignored[MAX_NAME + 1];
    float offset[3] = {0};
    MT_TRY(read_name(reader, ignored));
    MT_TRY(accept(reader, "OFFSET") ? read_offset(reader, offset) : MT_OK);
    if (!accept(reader, "}")) {
        return fail_expecting(reader, "the End Site's closing brace");
    }
    if (glms_vec3_eq(mt_vec3_load(offset), 0)) {
        return MT_OK;
    }
    char *name = mt_text_format("%s" MT_BVH_END_SUFFIX, reader->rig->joints[parent].name);
    const mt_status status = name ? add_joint(reader, name, parent) : MT_OUT_OF_MEMORY;
    free(name);
    MT_TRY(status);
    memcpy(mt_last(reader->rig->joints).rest.translation, offset, sizeof offset);
    return MT_OK;
}

static mt_status open_joint(bvh_reader *reader, uint32_t *joint) {
    char name[MAX_NAME + 1];
    MT_TRY(read_name(reader, name));
    mt_warn_unless_utf8(reader->context, here(reader), name);
    MT_TRY(add_joint(reader, name, *joint));
    *joint = (uint32_t)mt_count(reader->rig->joints) - 1;
    return MT_OK;
}

/* The parents stand in for a stack, so any depth is safe. */
static mt_status read_root(bvh_reader *reader) {
    uint32_t joint = MT_NONE;
    MT_TRY(open_joint(reader, &joint));
    while (joint != MT_NONE) {
        if (accept(reader, "}")) {
            joint = reader->rig->joints[joint].parent;
        } else if (accept(reader, "OFFSET")) {
            MT_TRY(read_offset(reader, reader->rig->joints[joint].rest.translation));
        } else if (accept(reader, "CHANNELS")) {
            MT_TRY(read_channels(reader, joint));
        } else if (accept(reader, "JOINT")) {
            MT_TRY(open_joint(reader, &joint));
        } else if (accept(reader, "End")) {
            MT_TRY(read_end_site(reader, joint));
        } else {
            return fail_expecting(reader, "OFFSET, CHANNELS, JOINT, End Site or a closing brace");
        }
    }
    return MT_OK;
}

/* Each key starts at rest. A position or a scale replaces one axis of it, and each rotation is
 * about an axis that those before it have turned. */
static mt_status read_frame(bvh_reader *reader, float time) {
    mt_track *tracks = reader->animation.tracks;
    for (size_t i = 0; i < mt_count(tracks); i++) {
        mt_transform *rest = &reader->rig->joints[tracks[i].target].rest;
        MT_TRY(mt_track_add_key(&tracks[i], time, mt_transform_part(rest, tracks[i].channel)));
    }
    mt_words_seek(&reader->words);
    const mt_place start = here(reader);
    for (size_t i = 0; i < mt_count(reader->channels); i++) {
        const channel column = reader->channels[i];
        mt_track *track = &tracks[column.track];
        float *key = track->values + mt_count(track->values) - mt_channel_floats(track->channel);
        double number;
        MT_TRY(read_number(reader, "a frame's next number", &number));
        if (track->channel == MT_CHANNEL_ROTATION) {
            const versors turn = mt_quat_about_axis(column.axis, number);
            mt_quat_store(key, glms_quat_mul(mt_quat_load(key), turn));
        } else {
            key[column.axis] = (float)number;
        }
    }
    if (mt_words_skip_blanks(&reader->words)) {
        return mt_fail(reader->context, MT_E_MALFORMED, start,
                       "a frame should have %zu numbers, one for each channel",
                       mt_count(reader->channels));
    }
    return MT_OK;
}

static mt_status add_animation(bvh_reader *reader, size_t frames, double frame_time) {
    mt_animation *animation = &reader->animation;
    for (size_t i = 0; i < mt_count(animation->tracks); i++) {
        if (animation->tracks[i].channel == MT_CHANNEL_ROTATION) {
            mt_align_rotations(animation->tracks[i].values);
        }
    }
    /* A frame time of 0.03333 must not leave the last frame out at 30 a second. */
    const double rate = frame_time > 0 ? round(1 / frame_time) : 0;
    const bool is_rounded = fabs(rate * frame_time - 1) < 1e-3;
    animation->duration = (double)(frames - 1) * MT_MAX(frame_time, is_rounded ? 1 / rate : 0);
    animation->name = mt_path_stem(reader->file);
    MT_TRY(mt_allocated(animation->name));
    MT_TRY(mt_push(reader->rig->animations, *animation));
    *animation = (mt_animation){0};
    return MT_OK;
}

static mt_status read_motion(bvh_reader *reader) {
    size_t stated, frames = 0;
    double frame_time;
    if (!accept(reader, "Frames")) {
        return fail_expecting(reader, "'Frames:'");
    }
    accept(reader, ":");
    MT_TRY(read_count(reader, "the number of frames", MT_MAX_POSES, &stated));
    if (!accept(reader, "Frame") || !accept(reader, "Time")) {
        return fail_expecting(reader, "'Frame Time:'");
    }
    accept(reader, ":");
    MT_TRY(read_number(reader, "the seconds between frames", &frame_time));
    const mt_place header = here(reader);
    for (; reader->channels && mt_words_seek(&reader->words); frames++) {
        if (frames > 0 && !(frame_time >= 1e-6 && frame_time <= 1e6)) {
            return mt_fail(reader->context, MT_E_MALFORMED, header,
                           "the frame time must be from 1e-6 to 1e6 seconds");
        }
        if (frames == MT_MAX_POSES) {
            return mt_fail(reader->context, MT_E_TOO_LARGE, here(reader),
                           "a BVH can have at most %d frames", MT_MAX_POSES);
        }
        MT_TRY(read_frame(reader, frames == 0 ? 0 : (float)((double)frames * frame_time)));
    }
    /* Exporters miscount by one. More than that is a file that was cut short. */
    if (reader->channels && frames + 1 < stated) {
        return mt_fail(reader->context, MT_E_TRUNCATED, here(reader),
                       "the file ends after %zu of its %zu frames", frames, stated);
    }
    if (reader->channels && frames != stated) {
        mt_warn(reader->context, MT_W_REPAIRED, header, "the file states %zu frames, but has %zu",
                stated, frames);
    }
    return frames > 0 ? add_animation(reader, frames, frame_time) : MT_OK;
}

/* No vertex is bound to these joints, so the rest pose serves as the bind pose. */
static mt_status bind_at_rest(const bvh_reader *reader) {
    mt_rig *rig = reader->rig;
    for (size_t i = 0; i < mt_count(rig->joints); i++) {
        mt_joint *joint = &rig->joints[i];
        for (int axis = 0; axis < 3; axis++) {
            const float above =
                joint->parent == MT_NONE ? 0 : rig->joints[joint->parent].inverse_bind[12 + axis];
            joint->inverse_bind[12 + axis] = above - joint->rest.translation[axis];
        }
        if (!mt_floats_are_finite(joint->inverse_bind, 16)) {
            return mt_fail(reader->context, MT_E_BAD_RIG, mt_in_file(reader->file),
                           "joint '%s' is too far out for a float", joint->name);
        }
    }
    rig->rest_is_bind = true;
    return mt_rig_finish(rig, mt_in_file(reader->file), reader->context);
}

static mt_status read_file(bvh_reader *reader) {
    if (!accept(reader, "HIERARCHY")) {
        return fail_expecting(reader, "HIERARCHY, which starts a BVH");
    }
    while (accept(reader, "ROOT")) {
        MT_TRY(read_root(reader));
    }
    if (!reader->rig->joints) {
        return fail_expecting(reader, "ROOT");
    }
    MT_TRY(bind_at_rest(reader));
    if (!mt_words_seek(&reader->words)) {
        return MT_OK;
    }
    return accept(reader, "MOTION") ? read_motion(reader) : fail_expecting(reader, "MOTION");
}

mt_status mt_bvh_read(const mt_input *input, const mt_read_options *options,
                      const mt_context *context, mt_model *model) {
    MT_TRY(mt_rig_create(&model->rig));
    char *text;
    MT_TRY(mt_input_read_text(input, options->encoding, context, &text));
    bvh_reader reader = {.file = mt_input_name(input),
                         .context = context,
                         .words = mt_words_of(text, mt_count(text)),
                         .rig = model->rig};
    const mt_status status = read_file(&reader);
    mt_animation_clear(&reader.animation);
    mt_release(reader.channels);
    mt_release(text);
    return status;
}
