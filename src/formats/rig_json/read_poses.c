/* Reading a pose file. */
#include "base/text/text.h"
#include "formats/formats.h"
#include "formats/rig_json/document.h"
#include "rig/bind.h"
#include "rig/poses.h"
#include "rig/rotation.h"

typedef struct pose_reader {
    mt_poses *poses;
    bool relative; /* of the pose that is being read */
    mt_names morph_names;
    uint32_t *last_morph;     /* per name */
    uint32_t *previous_morph; /* per morph: the one before it of the same name, or MT_NONE */
} pose_reader;

static mt_status index_morphs(pose_reader *reader) {
    const mt_morph *morphs = reader->poses->rig->morphs;
    for (uint32_t morph = 0; morph < mt_count(morphs); morph++) {
        uint32_t name;
        MT_TRY(mt_names_intern(&reader->morph_names, morphs[morph].name, strlen(morphs[morph].name),
                               &name));
        if (name == mt_count(reader->last_morph)) {
            MT_TRY(mt_push(reader->last_morph, MT_NONE));
        }
        MT_TRY(mt_push(reader->previous_morph, reader->last_morph[name]));
        reader->last_morph[name] = morph;
    }
    return MT_OK;
}

static mt_status read_euler(const mt_field *joint, mt_setting *setting) {
    const mt_field euler = mt_field_member(joint, "euler");
    if (json_object_get(joint->value, "rotation")) {
        return mt_field_fail(joint, "give either rotation or euler, not both");
    }
    float degrees[3];
    MT_TRY(mt_field_floats(&euler, degrees, 3));
    mt_quat_store(setting->value, mt_quat_of_euler(degrees));
    return MT_OK;
}

static mt_status read_joint(const pose_reader *reader, const mt_field *field, mt_given_pose *pose) {
    static const char *const keys[] = {"translation", "rotation", "euler", "scale", NULL};
    const mt_names *names = &reader->poses->rig->joint_names;
    const uint32_t joint = mt_names_find(names, field->key, strlen(field->key));
    if (joint == MT_NONE) {
        return mt_field_fail_name(field, MT_E_UNKNOWN_NAME, "joint", field->key, names);
    }
    MT_TRY(mt_field_check_keys(field, keys));
    for (mt_channel part = MT_CHANNEL_TRANSLATION; part <= MT_CHANNEL_SCALE; part++) {
        const mt_field value = mt_field_member(field, mt_part_key(part));
        const bool is_euler = part == MT_CHANNEL_ROTATION && json_object_get(field->value, "euler");
        if (value.value || is_euler) {
            mt_setting setting = {.channel = part, .target = joint};
            MT_TRY(is_euler ? read_euler(field, &setting)
                            : mt_field_part(&value, part, setting.value));
            if (reader->relative) {
                mt_put_on_rest(&reader->poses->rig->joints[joint].rest, part, setting.value);
            }
            MT_TRY(mt_push(pose->settings, setting));
        }
    }
    return MT_OK;
}

static mt_status read_morph(const pose_reader *reader, const mt_field *field, mt_given_pose *pose) {
    const uint32_t name = mt_names_find(&reader->morph_names, field->key, strlen(field->key));
    if (name >= mt_count(reader->last_morph)) {
        return mt_field_fail_name(field, MT_E_UNKNOWN_NAME, "morph", field->key,
                                  &reader->morph_names);
    }
    const float weight = (float)json_number_value(field->value);
    if (!json_is_number(field->value) || !isfinite(weight)) {
        return mt_field_fail(field, "expected a finite number");
    }
    for (uint32_t at = reader->last_morph[name]; at != MT_NONE; at = reader->previous_morph[at]) {
        MT_TRY(mt_push(pose->settings, (mt_setting){MT_CHANNEL_MORPH, at, {weight}}));
    }
    return MT_OK;
}

typedef mt_status member_reader(const pose_reader *, const mt_field *, mt_given_pose *);

static mt_status read_members(const pose_reader *reader, const mt_field *object,
                              member_reader *read, mt_given_pose *pose) {
    if (object->value && !json_is_object(object->value)) {
        return mt_field_fail(object, "expected an object whose keys are names");
    }
    const char *key;
    json_t *value;
    json_object_foreach(object->value, key, value) {
        const mt_field member = {value, object->document, object, key, 0};
        MT_TRY(read(reader, &member, pose));
    }
    return MT_OK;
}

static mt_status read_palette(const pose_reader *reader, const mt_field *palette,
                              mt_given_pose *pose) {
    const size_t count = mt_count(reader->poses->rig->joints);
    if (!json_is_array(palette->value) || json_array_size(palette->value) != count) {
        return mt_field_fail(palette, "expected %zu matrices, one for each joint, but found %zu",
                             count, json_array_size(palette->value));
    }
    MT_TRY(mt_resize(pose->palette, 16 * count));
    for (size_t i = 0; i < count; i++) {
        const mt_field matrix = mt_field_element(palette, i);
        MT_TRY(mt_field_matrix(&matrix, pose->palette + 16 * i));
    }
    return MT_OK;
}

static mt_status read_pose(pose_reader *reader, const mt_field *field) {
    static const char *const keys[] = {"name", "joints", "morphs", "palette", "relative", NULL};
    MT_TRY(mt_field_check_keys(field, keys));
    const mt_field name = mt_field_member(field, "name");
    const mt_field joints = mt_field_member(field, "joints");
    const mt_field morphs = mt_field_member(field, "morphs");
    const mt_field palette = mt_field_member(field, "palette");
    if (name.value && !json_is_string(name.value) && !json_is_null(name.value)) {
        return mt_field_fail(&name, "expected a string");
    }
    if (palette.value && joints.value) {
        return mt_field_fail(field, "give either joints or palette, not both");
    }
    const mt_field relative = mt_field_member(field, "relative");
    reader->relative = json_is_true(relative.value);
    if (relative.value && !json_is_boolean(relative.value)) {
        return mt_field_fail(&relative, "expected true or false");
    }
    if (reader->relative && palette.value) {
        return mt_field_fail(field, "a palette cannot be relative");
    }
    mt_given_pose *pose;
    MT_TRY(mt_poses_add_given(reader->poses, field->document->context, &pose));
    if (json_string_length(name.value) > 0) {
        MT_TRY(mt_text_copy(json_string_value(name.value), &pose->name));
    }
    MT_TRY(read_members(reader, &joints, read_joint, pose));
    MT_TRY(read_members(reader, &morphs, read_morph, pose));
    return palette.value ? read_palette(reader, &palette, pose) : MT_OK;
}

static mt_status read_root(void *user, const mt_field *root) {
    static const char *const keys[] = {"schema", "poses", NULL};
    MT_TRY(mt_field_check_keys(root, keys));
    const mt_field poses = mt_field_member(root, "poses");
    if (json_array_size(poses.value) == 0) {
        return mt_field_fail(&poses, "expected an array of one or more poses");
    }
    MT_TRY(index_morphs(user));
    for (size_t i = 0; i < json_array_size(poses.value); i++) {
        const mt_field pose = mt_field_element(&poses, i);
        MT_TRY(read_pose(user, &pose));
    }
    return MT_OK;
}

mt_status mt_poses_json_read(mt_poses *poses, const mt_input *input, const mt_context *context) {
    pose_reader reader = {.poses = poses};
    const mt_status status = mt_document_read(input, MT_E_BAD_POSE, context, read_root, &reader);
    mt_names_free(&reader.morph_names);
    mt_release(reader.last_morph);
    mt_release(reader.previous_morph);
    return status;
}
