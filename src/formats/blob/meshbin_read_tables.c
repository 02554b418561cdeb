/* Reading a .meshbin's materials, joints, morph names and clips. */
#include "formats/blob/meshbin_read.h"

#include "base/text/text.h"
#include "material/pbr.h"
#include "rig/rig.h"

mt_status mt_meshbin_spend(mt_meshbin_reader *reader, const void *record, uint64_t bytes) {
    if (bytes > reader->allowance) {
        return mt_fail(reader->context, MT_E_TOO_LARGE, mt_meshbin_place(reader, record),
                       "the tables repeat themselves to many times the size of the file");
    }
    reader->allowance -= bytes;
    return MT_OK;
}

mt_status mt_meshbin_take_string(mt_meshbin_reader *reader, uint32_t name, const char **text) {
    *text = meshbin_string(&reader->file, name);
    return *text ? mt_meshbin_spend(reader, *text, strlen(*text)) : MT_OK;
}

static mt_status take_property(mt_meshbin_reader *reader, uint64_t index, mt_property *property) {
    const meshbin_property *record = meshbin_property_at(&reader->file, index);
    *property = (mt_property){.numbers = meshbin_numbers(&reader->file, record),
                              .number_count = record->number_count};
    MT_TRY(
        mt_meshbin_spend(reader, record, sizeof *record + property->number_count * sizeof(double)));
    for (size_t i = 0; property->numbers && i < property->number_count; i++) {
        if (!isfinite(property->numbers[i])) {
            return mt_fail(reader->context, MT_E_BAD_NUMBER,
                           mt_meshbin_place(reader, &property->numbers[i]),
                           "a material's number is not finite");
        }
    }
    MT_TRY(mt_meshbin_take_string(reader, record->key, &property->key));
    return mt_meshbin_take_string(reader, record->text, &property->text);
}

static mt_status read_texture(mt_meshbin_reader *reader, const meshbin_texture *record,
                              mt_material *material) {
    const char *key;
    const char *path;
    mt_texture *texture;
    MT_TRY(mt_meshbin_spend(reader, record, sizeof *record));
    MT_TRY(mt_meshbin_take_string(reader, record->key, &key));
    MT_TRY(mt_meshbin_take_string(reader, record->path, &path));
    MT_TRY(mt_material_add_texture(material, key, path, &texture));
    for (uint64_t i = 0; i < record->option_count; i++) {
        mt_property option;
        MT_TRY(take_property(reader, record->first_option + i, &option));
        MT_TRY(mt_texture_add_option(texture, &option));
    }
    return mt_texture_locate(texture, mt_in_file(reader->model->path), reader->options,
                             reader->context);
}

static mt_status read_material(mt_meshbin_reader *reader, uint64_t number) {
    const meshbin_material *record = meshbin_material_at(&reader->file, number);
    const char *name;
    uint32_t index;
    MT_TRY(mt_meshbin_take_string(reader, record->name, &name));
    MT_TRY(mt_model_intern_material(reader->model, name, strlen(name), &index));
    if (index != number) {
        return mt_fail(reader->context, MT_E_MALFORMED, mt_meshbin_place(reader, record),
                       "two materials are named '%s'", name);
    }
    mt_warn_unless_utf8(reader->context, mt_meshbin_place(reader, record), name);
    mt_material *material = &reader->model->materials[index];
    for (uint64_t i = 0; i < record->value_count; i++) {
        mt_property value;
        MT_TRY(take_property(reader, record->first_value + i, &value));
        MT_TRY(mt_material_add_value(material, &value));
    }
    for (uint64_t i = 0; i < record->texture_count; i++) {
        MT_TRY(read_texture(reader, meshbin_texture_at(&reader->file, record->first_texture + i),
                            material));
    }
    MT_TRY(mt_material_define_from_statements(material, MT_NOWHERE));
    material->defined = (record->flags & MESHBIN_DEFINED) != 0;
    return MT_OK;
}

mt_status mt_meshbin_read_materials(mt_meshbin_reader *reader) {
    for (uint64_t i = 0; i < meshbin_count(&reader->file, MESHBIN_MATERIALS); i++) {
        MT_TRY(read_material(reader, i));
    }
    return MT_OK;
}

/* Returns whether they are all finite. */
static bool copy_floats(float *to, const float *from, size_t count) {
    memcpy(to, from, count * sizeof *to);
    return mt_floats_are_finite(from, count);
}

static mt_status read_joint(mt_meshbin_reader *reader, size_t number) {
    const meshbin_joint *record = meshbin_joint_at(&reader->file, number);
    const mt_place place = mt_meshbin_place(reader, record);
    const char *name;
    MT_TRY(mt_meshbin_take_string(reader, record->name, &name));
    MT_TRY(mt_rig_add_joint(reader->model->rig, name, number, place, reader->context));
    mt_joint *joint = &mt_last(reader->model->rig->joints);
    joint->parent = record->parent;
    if (!copy_floats(joint->rest.translation, record->translation, 3) ||
        !copy_floats(joint->rest.rotation, record->rotation, 4) ||
        !copy_floats(joint->rest.scale, record->scale, 3) ||
        !copy_floats(joint->inverse_bind, record->inverse_bind, 16)) {
        return mt_fail(reader->context, MT_E_BAD_RIG, place,
                       "the joint '%s' has a number that is not finite", name);
    }
    const float *turn = joint->rest.rotation;
    if (turn[0] == 0 && turn[1] == 0 && turn[2] == 0 && turn[3] == 0) {
        return mt_fail(reader->context, MT_E_BAD_RIG, place,
                       "the joint '%s' has a zero quaternion, which is no rotation", name);
    }
    return MT_OK;
}

mt_status mt_meshbin_read_joints(mt_meshbin_reader *reader) {
    const uint64_t count = meshbin_count(&reader->file, MESHBIN_JOINTS);
    if (count == 0) {
        return MT_OK;
    }
    MT_TRY(mt_rig_create(&reader->model->rig));
    for (size_t i = 0; i < count; i++) {
        MT_TRY(read_joint(reader, i));
    }
    return mt_rig_finish(reader->model->rig, mt_in_file(reader->model->path), reader->context);
}

mt_status mt_meshbin_take_floats(mt_meshbin_reader *reader, const float *floats, uint64_t count,
                                 float **array) {
    if (!floats) {
        return MT_OK;
    }
    MT_TRY(mt_meshbin_spend(reader, floats, count * sizeof *floats));
    if (!mt_floats_are_finite(floats, count)) {
        return mt_fail(reader->context, MT_E_BAD_NUMBER, mt_meshbin_place(reader, floats),
                       "a key, a delta or a weight is not finite");
    }
    return mt_append(*array, floats, count);
}

/* What has no name goes by its number, as it does once a scene is flattened. */
static mt_status copy_name(mt_meshbin_reader *reader, uint32_t name, uint64_t number, char **copy) {
    const char *text;
    MT_TRY(mt_meshbin_take_string(reader, name, &text));
    if (!text && meshbin_count(&reader->file, MESHBIN_NODES) == 0) {
        return mt_allocated(*copy = mt_text_format("%zu", (size_t)number));
    }
    return mt_text_copy(text, copy);
}

mt_status mt_meshbin_read_morphs(mt_meshbin_reader *reader, const meshbin_mesh *mesh,
                                 mt_morph **morphs) {
    for (uint64_t i = 0; i < mesh->morph_count; i++) {
        const meshbin_morph *record = meshbin_morph_at(&reader->file, mesh->first_morph + i);
        if (!isfinite(record->default_weight)) {
            return mt_fail(reader->context, MT_E_BAD_NUMBER, mt_meshbin_place(reader, record),
                           "a morph's weight is not finite");
        }
        MT_TRY(mt_push(*morphs, (mt_morph){.rest_weight = record->default_weight}));
        MT_TRY(copy_name(reader, record->name, i, &mt_last(*morphs).name));
    }
    return MT_OK;
}

static mt_status read_keys(mt_meshbin_reader *reader, const meshbin_track *record,
                           mt_track *track) {
    const meshbin_file *file = &reader->file;
    const uint64_t keys = record->key_count;
    const uint64_t values = record->interpolation == MESHBIN_CUBIC_SPLINE ? 3 * keys : keys;
    MT_TRY(
        mt_meshbin_take_floats(reader, meshbin_floats(file, record->times), keys, &track->times));
    for (size_t key = 1; key < keys; key++) {
        if (track->times[key] < track->times[key - 1]) {
            return mt_fail(reader->context, MT_E_MALFORMED, mt_meshbin_place(reader, record),
                           "a track's times go backwards");
        }
    }
    return mt_meshbin_take_floats(reader, meshbin_floats(file, record->values),
                                  values * meshbin_track_width(record), &track->values);
}

mt_status mt_meshbin_read_clip(mt_meshbin_reader *reader, uint64_t clip, const uint32_t *weights,
                               mt_animation *animation) {
    const meshbin_clip *record = meshbin_clip_at(&reader->file, clip);
    if (!(record->duration >= 0 && isfinite(record->duration))) {
        return mt_fail(reader->context, MT_E_BAD_NUMBER, mt_meshbin_place(reader, record),
                       "a clip's duration is negative or not finite");
    }
    animation->duration = record->duration;
    MT_TRY(copy_name(reader, record->name, clip, &animation->name));
    for (uint64_t i = 0; i < record->track_count; i++) {
        const meshbin_track *track = meshbin_track_at(&reader->file, record->first_track + i);
        const bool is_renumbered = weights && track->channel == MESHBIN_MORPH_WEIGHT;
        const uint32_t target = is_renumbered ? weights[track->target] : track->target;
        MT_TRY(mt_meshbin_spend(reader, track, sizeof *track));
        if (target != MT_NONE) {
            MT_TRY(mt_push(animation->tracks,
                           (mt_track){.channel = (mt_channel)track->channel,
                                      .target = target,
                                      .interpolation = (mt_interpolation)track->interpolation}));
            MT_TRY(read_keys(reader, track, &mt_last(animation->tracks)));
        }
    }
    return MT_OK;
}
