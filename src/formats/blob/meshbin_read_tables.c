/* Reading a .meshbin's materials and joints. */
#include "formats/blob/meshbin_read.h"

#include "material/pbr.h"
#include "rig/rig.h"

static mt_status spend(mt_meshbin_reader *reader, const void *record, uint64_t bytes) {
    if (bytes > reader->allowance) {
        return mt_fail(reader->context, MT_E_TOO_LARGE, mt_meshbin_place(reader, record),
                       "the tables repeat themselves to many times the size of the file");
    }
    reader->allowance -= bytes;
    return MT_OK;
}

mt_status mt_meshbin_take_string(mt_meshbin_reader *reader, uint32_t name, const char **text) {
    *text = meshbin_string(&reader->file, name);
    return *text ? spend(reader, *text, strlen(*text)) : MT_OK;
}

static mt_status take_property(mt_meshbin_reader *reader, uint64_t index, mt_property *property) {
    const meshbin_property *record = meshbin_property_at(&reader->file, index);
    *property = (mt_property){.numbers = meshbin_numbers(&reader->file, record),
                              .number_count = record->number_count};
    MT_TRY(spend(reader, record, sizeof *record + property->number_count * sizeof(double)));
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
    MT_TRY(spend(reader, record, sizeof *record));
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
