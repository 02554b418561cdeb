/* Reading a VPD pose:
 *
 *     Vocaloid Pose Data file
 *     model.osm; 1;
 *     Bone0{name
 *       0,0,0; 0,0,0,1;   // translation and quaternion
 *     }
 *     Morph0{name
 *       0.5;
 *     }
 */
#include "base/io/path.h"
#include "base/io/stream.h"
#include "base/text/number_parse.h"
#include "base/text/text.h"
#include "formats/formats.h"
#include "formats/mmd/source.h"
#include "rig/bind.h"
#include "rig/binder.h"
#include "rig/poses.h"

typedef struct vpd_reader {
    const char *file;
    const mt_context *context;
    mt_poses *poses;
    mt_given_pose *pose;
    uint8_t *bytes;
    char *decoded;
    const char *at, *end;
    uint64_t line;
    mt_binder joints, morphs;
    mt_names unbound;
} vpd_reader;

static mt_status fail_expecting(const vpd_reader *reader, const char *what) {
    return mt_fail(reader->context, *reader->at ? MT_E_MALFORMED : MT_E_TRUNCATED,
                   mt_at_line(reader->file, reader->line), "expected %s", what);
}

static void skip_blanks(vpd_reader *reader) {
    for (;;) {
        if (mt_starts_with(reader->at, "//")) {
            reader->at += strcspn(reader->at, "\r\n");
        }
        if (!*reader->at || !strchr(" \t\r\n", *reader->at)) {
            return;
        }
        reader->line += *reader->at++ == '\n';
    }
}

static bool accept(vpd_reader *reader, const char *word) {
    skip_blanks(reader);
    const bool found = mt_starts_with(reader->at, word);
    reader->at += found ? strlen(word) : 0;
    return found;
}

/* Numbers with commas between them, and then a semicolon. */
static mt_status read_numbers(vpd_reader *reader, float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double number;
        skip_blanks(reader);
        const char *after = mt_parse_double(reader->at, reader->end, &number);
        if (!after || !(fabs(number) <= FLT_MAX)) {
            return fail_expecting(reader, "a finite number");
        }
        numbers[i] = (float)number;
        reader->at = after;
        if (!accept(reader, i + 1 < count ? "," : ";")) {
            return fail_expecting(reader, i + 1 < count ? "a comma" : "a semicolon");
        }
    }
    return MT_OK;
}

/* What follows "Bone" or "Morph": a number, a brace, and a name that ends with the line. */
static mt_status read_target(vpd_reader *reader, mt_binder *binder, uint32_t *target) {
    reader->at += strspn(reader->at, "0123456789");
    if (!accept(reader, "{")) {
        return fail_expecting(reader, "an opening brace");
    }
    const char *name = reader->at + strspn(reader->at, " \t");
    size_t length = strcspn(name, "\r\n");
    reader->at = name + length;
    const char *comment = memmem(name, length, "//", 2);
    length = comment ? (size_t)(comment - name) : length;
    while (length > 0 && strchr(" \t", name[length - 1])) {
        length--;
    }
    *target = mt_binder_find(binder, name, length);
    if (*target != MT_NONE || (binder == &reader->morphs && mt_is_base_morph(name, length))) {
        return MT_OK;
    }
    uint32_t index;
    return mt_names_intern(&reader->unbound, name, length, &index);
}

static mt_status read_bone(vpd_reader *reader) {
    uint32_t joint;
    mt_transform moved;
    MT_TRY(read_target(reader, &reader->joints, &joint));
    MT_TRY(read_numbers(reader, moved.translation, 3));
    MT_TRY(read_numbers(reader, moved.rotation, 4));
    if (joint == MT_NONE) {
        return MT_OK;
    }
    mt_mmd_mirror_vector(moved.translation);
    mt_mmd_mirror_rotation(moved.rotation);
    for (mt_channel part = MT_CHANNEL_TRANSLATION; part <= MT_CHANNEL_ROTATION; part++) {
        mt_setting setting = {.channel = part, .target = joint};
        memcpy(setting.value, mt_transform_part(&moved, part),
               mt_channel_floats(part) * sizeof(float));
        mt_put_on_rest(&reader->poses->rig->joints[joint].rest, part, setting.value);
        MT_TRY(mt_push(reader->pose->settings, setting));
    }
    return MT_OK;
}

static mt_status read_morph(vpd_reader *reader) {
    mt_setting setting = {.channel = MT_CHANNEL_MORPH};
    MT_TRY(read_target(reader, &reader->morphs, &setting.target));
    MT_TRY(read_numbers(reader, setting.value, 1));
    return setting.target == MT_NONE ? MT_OK : mt_push(reader->pose->settings, setting);
}

static mt_status read_blocks(vpd_reader *reader) {
    if (!accept(reader, "Vocaloid Pose Data file")) {
        return fail_expecting(reader, "'Vocaloid Pose Data file', which starts a VPD");
    }
    skip_blanks(reader);
    reader->at += strcspn(reader->at, ";\r\n"); /* the model that it was made on */
    if (!accept(reader, ";")) {
        return fail_expecting(reader, "a semicolon");
    }
    float stated_bones;
    MT_TRY(read_numbers(reader, &stated_bones, 1));
    size_t blocks = 0;
    for (skip_blanks(reader); *reader->at; skip_blanks(reader), blocks++) {
        MT_TRY(accept(reader, "Bone")    ? read_bone(reader)
               : accept(reader, "Morph") ? read_morph(reader)
                                         : fail_expecting(reader, "'Bone' or 'Morph'"));
        if (!accept(reader, "}")) {
            return fail_expecting(reader, "a closing brace");
        }
    }
    return (float)blocks < stated_bones ? fail_expecting(reader, "as many bones as the file states")
                                        : MT_OK;
}

/* MMD writes CP932, and newer tools UTF-8. */
static mt_status load_text(vpd_reader *reader, const mt_input *input) {
    MT_TRY(mt_input_read_all(input, reader->context, &reader->bytes));
    const char *text = (const char *)reader->bytes;
    const size_t length = strlen(text);
    for (size_t i = length; i < mt_count(reader->bytes); i++) {
        if (text[i]) {
            return mt_fail(reader->context, MT_E_MALFORMED, mt_at_byte(reader->file, length),
                           "a NUL byte is not CP932 or UTF-8 text");
        }
    }
    if (!mt_text_is_utf8(text)) {
        MT_TRY(mt_text_decode(text, length, MT_MMD_ENCODING, reader->context, &reader->decoded));
        text = reader->decoded;
    }
    reader->at = text;
    reader->end = text + strlen(text);
    accept(reader, "\uFEFF");
    return MT_OK;
}

static mt_status read_pose(vpd_reader *reader, const mt_input *input) {
    const mt_rig *rig = reader->poses->rig;
    MT_TRY(load_text(reader, input));
    MT_TRY(mt_binder_init(&reader->joints, rig, MT_BIND_JOINTS, MT_MMD_LONG_NAME_SIZE));
    MT_TRY(mt_binder_init(&reader->morphs, rig, MT_BIND_MORPHS, MT_MMD_LONG_NAME_SIZE));
    MT_TRY(mt_poses_add_given(reader->poses, reader->context, &reader->pose));
    MT_TRY(read_blocks(reader));
    mt_warn_of_unbound(&reader->unbound, reader->file, reader->context);
    reader->pose->name = mt_path_stem(reader->file);
    return mt_allocated(reader->pose->name);
}

mt_status mt_vpd_read(mt_poses *poses, const mt_input *input, const mt_context *context) {
    vpd_reader reader = {
        .file = mt_input_name(input), .context = context, .poses = poses, .line = 1};
    const mt_status status = read_pose(&reader, input);
    mt_release(reader.bytes);
    free(reader.decoded);
    mt_binder_clear(&reader.joints);
    mt_binder_clear(&reader.morphs);
    mt_names_free(&reader.unbound);
    return status;
}
