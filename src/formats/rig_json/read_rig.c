/* Reading a rig file into a model. */
#include "formats/formats.h"
#include "formats/rig_json/document.h"
#include "mesh/model.h"

#include <inttypes.h>

typedef struct rig_reader {
    mt_model *model;
    const mt_context *context;
    mt_place where;
    mt_rig *rig;
    mt_weight_table weights;
    mt_weight_faults faults;
    /* Scratch. */
    mat4s *rest_matrices;
    mt_joint_weight *pairs;
} rig_reader;

static mt_status read_joint(rig_reader *reader, const mt_field *field) {
    static const char *const keys[] = {"name",  "parent",       "translation", "rotation",
                                       "scale", "inverse_bind", NULL};
    MT_TRY(mt_field_check_keys(field, keys));
    const mt_field name_field = mt_field_member(field, "name");
    const char *name = json_string_value(name_field.value);
    if (!name) {
        return mt_field_fail(&name_field, "expected a string");
    }
    const uint32_t twin = mt_rig_find_joint(reader->rig, name);
    if (twin != MT_NONE) {
        return mt_field_fail(&name_field, "duplicate name: joints[%u] is '%s' too", twin, name);
    }
    MT_TRY(mt_rig_add_joint(reader->rig, name, field->index, reader->where, reader->context));
    for (mt_channel part = MT_CHANNEL_TRANSLATION; part <= MT_CHANNEL_SCALE; part++) {
        const mt_field value = mt_field_member(field, mt_part_key(part));
        if (value.value) {
            mt_joint *joint = &mt_last(reader->rig->joints);
            MT_TRY(mt_field_part(&value, part, mt_transform_part(&joint->rest, part)));
        }
    }
    return MT_OK;
}

static mt_status read_parent(rig_reader *reader, const mt_field *joint) {
    const mt_field field = mt_field_member(joint, "parent");
    const char *name = json_string_value(field.value);
    if (!name) {
        return !field.value || json_is_null(field.value)
                   ? MT_OK
                   : mt_field_fail(&field, "expected a joint's name, or null");
    }
    const uint32_t parent = mt_rig_find_joint(reader->rig, name);
    if (parent == MT_NONE) {
        return mt_field_fail_name(&field, MT_E_BAD_RIG, "joint", name, &reader->rig->joint_names);
    }
    reader->rig->joints[joint->index].parent = parent;
    return MT_OK;
}

static mt_status read_inverse_bind(rig_reader *reader, const mt_field *field) {
    mt_joint *joint = &reader->rig->joints[field->index];
    const mt_field given = mt_field_member(field, "inverse_bind");
    if (given.value) {
        reader->rig->rest_is_bind = false;
        return mt_field_matrix(&given, joint->inverse_bind);
    }
    mat4s inverse;
    if (!mt_affine_invert(reader->rest_matrices[field->index], &inverse)) {
        return mt_field_fail(field,
                             "the rest transform of '%s' is singular, so it has no inverse; "
                             "fix its scale or give inverse_bind",
                             joint->name);
    }
    mt_mat4_store(joint->inverse_bind, inverse);
    return MT_OK;
}

static mt_status for_each_joint(rig_reader *reader, const mt_field *joints,
                                mt_status (*read)(rig_reader *, const mt_field *)) {
    for (size_t i = 0; i < json_array_size(joints->value); i++) {
        const mt_field joint = mt_field_element(joints, i);
        MT_TRY(read(reader, &joint));
    }
    return MT_OK;
}

static mt_status read_joints(rig_reader *reader, const mt_field *joints) {
    if (!json_is_array(joints->value)) {
        return mt_field_fail(joints, "expected an array of joints");
    }
    MT_TRY(for_each_joint(reader, joints, read_joint));
    MT_TRY(for_each_joint(reader, joints, read_parent));
    MT_TRY(mt_rig_finish(reader->rig, reader->where, reader->context));
    MT_TRY(mt_resize(reader->rest_matrices, mt_count(reader->rig->joints)));
    mt_rig_rest_matrices(reader->rig, reader->rest_matrices);
    reader->rig->rest_is_bind = true;
    return for_each_joint(reader, joints, read_inverse_bind);
}

static mt_status read_pair(const rig_reader *reader, const mt_field *field, mt_joint_weight *pair) {
    float numbers[2];
    uint64_t joint;
    if (!mt_json_to_floats(field->value, numbers, 2) ||
        !mt_json_to_index(json_array_get(field->value, 0), UINT64_MAX, &joint)) {
        return mt_field_fail(field, "expected [joint index, weight], with joints counted from 0");
    }
    if (joint >= mt_count(reader->rig->joints)) {
        return mt_field_fail(field, "joint %" PRIu64 " is out of range: there are %zu, from 0",
                             joint, mt_count(reader->rig->joints));
    }
    if (numbers[1] < 0) {
        return mt_field_fail(field, "a weight cannot be negative");
    }
    *pair = (mt_joint_weight){(uint32_t)joint, numbers[1]};
    return MT_OK;
}

static mt_status read_rows(rig_reader *reader, const mt_field *rows) {
    const size_t count = mt_count(reader->model->positions);
    if (!json_is_array(rows->value)) {
        return mt_field_fail(rows, "expected an array with one row for each position");
    }
    if (json_array_size(rows->value) != count) {
        return mt_field_fail(rows, "there are %zu rows, but the model has %zu positions",
                             json_array_size(rows->value), count);
    }
    for (size_t position = 0; position < count; position++) {
        const mt_field row = mt_field_element(rows, position);
        if (!json_is_array(row.value)) {
            return mt_field_fail(&row, "expected an array of [joint index, weight] pairs");
        }
        MT_TRY(mt_resize(reader->pairs, json_array_size(row.value)));
        for (size_t i = 0; i < mt_count(reader->pairs); i++) {
            const mt_field pair = mt_field_element(&row, i);
            MT_TRY(read_pair(reader, &pair, &reader->pairs[i]));
        }
        MT_TRY(mt_weight_table_add(&reader->weights, reader->pairs, mt_count(reader->pairs),
                                   &reader->faults));
    }
    return MT_OK;
}

static mt_status check_source_weight(const rig_reader *reader, mt_source_weight source) {
    const char *fault =
        source.position >= mt_count(reader->model->positions) ? "no such vertex"
        : source.joint >= mt_count(reader->rig->joints)       ? "the joint is out of range"
        : !(source.weight >= 0 && isfinite(source.weight)) ? "the weight is negative or not finite"
                                                           : NULL;
    if (fault) {
        return mt_fail(reader->context, MT_E_BAD_RIG, reader->where,
                       "vw for vertex %u and joint %u: %s (there are %zu vertices and %zu joints)",
                       source.position, source.joint, fault, mt_count(reader->model->positions),
                       mt_count(reader->rig->joints));
    }
    return MT_OK;
}

static mt_status use_source_weights(rig_reader *reader) {
    const mt_model *model = reader->model;
    reader->where = mt_in_file(model->path);
    for (size_t i = 0; i < mt_count(model->source_weights); i++) {
        MT_TRY(check_source_weight(reader, model->source_weights[i]));
    }
    return mt_weight_table_of_source_weights(model->source_weights, mt_count(model->positions),
                                             &reader->weights, &reader->faults);
}

/* The model's own weights go to the new joints of the same names. */
static mt_status rebind_weights(rig_reader *reader, const mt_field *joints) {
    const mt_weight_table *old = &reader->model->weights;
    for (size_t position = 0; position < mt_weight_row_count(old); position++) {
        MT_TRY(mt_weight_table_add_row(&reader->weights, mt_influences_at(old, position)));
    }
    for (size_t i = 0; i < mt_count(old->joints); i++) {
        const char *name = reader->model->rig->joints[old->joints[i]].name;
        const uint32_t joint = mt_rig_find_joint(reader->rig, name);
        if (joint == MT_NONE) {
            return mt_field_fail(joints, "the model's weights need a joint named '%s'", name);
        }
        reader->weights.joints[i] = (uint16_t)joint;
    }
    return MT_OK;
}

/* Morphs belong to the vertices, and outlive the skeleton. Nothing else of the old rig does. */
static void install(rig_reader *reader) {
    mt_model *model = reader->model;
    mt_rig *old = model->rig;
    if (old) {
        if (mt_count(old->animations) + mt_count(old->mmd.bones) + mt_count(old->mmd.bone_morphs) +
                mt_count(model->blendings) >
            0) {
            mt_warn(reader->context, MT_W_IGNORED_DATA, mt_in_file(model->path),
                    "the rig file replaces the model's skeleton, so its animations and any IK, "
                    "append, bone morphs and SDEF are dropped");
        }
        reader->rig->morphs = old->morphs;
        reader->rig->mmd.group_members = old->mmd.group_members;
        old->morphs = NULL;
        old->mmd.group_members = NULL;
    }
    mt_rig_free(old);
    mt_weight_table_free(&model->weights);
    mt_release(model->blendings);
    mt_release(model->source_weights);
    model->rig = reader->rig;
    model->weights = reader->weights;
    reader->rig = NULL;
    reader->weights = (mt_weight_table){0};
}

static mt_status read_skeleton(void *user, const mt_field *root) {
    static const char *const keys[] = {"schema", "joints", "weights", NULL};
    rig_reader *reader = user;
    const mt_field joints = mt_field_member(root, "joints");
    reader->where = mt_in_file(root->document->file);
    MT_TRY(mt_field_check_keys(root, keys));
    MT_TRY(mt_rig_create(&reader->rig));
    return read_joints(reader, &joints);
}

static mt_status read_root(void *user, const mt_field *root) {
    rig_reader *reader = user;
    const mt_field joints = mt_field_member(root, "joints");
    const mt_field rows = mt_field_member(root, "weights");
    MT_TRY(read_skeleton(reader, root));
    MT_TRY(mt_weight_table_reserve(&reader->weights, mt_count(reader->model->positions), 0));
    MT_TRY(rows.value                      ? read_rows(reader, &rows)
           : reader->model->weights.starts ? rebind_weights(reader, &joints)
                                           : use_source_weights(reader));
    mt_weight_table_limit_aloud(&reader->weights, reader->model->max_weights, reader->where,
                                reader->context);
    mt_weight_faults_report(&reader->faults, reader->where, reader->context);
    install(reader);
    return MT_OK;
}

mt_status mt_model_read_rig(mt_model *model, const mt_input *input, const mt_context *context) {
    rig_reader reader = {.model = model, .context = context};
    const mt_status status = mt_document_read(input, MT_E_BAD_RIG, context, read_root, &reader);
    mt_rig_free(reader.rig);
    mt_weight_table_free(&reader.weights);
    mt_release(reader.rest_matrices);
    mt_release(reader.pairs);
    return status;
}

mt_status mt_rig_json_read_skeleton(const mt_input *input, const mt_context *context,
                                    mt_rig **skeleton) {
    rig_reader reader = {.context = context};
    const mt_status status = mt_document_read(input, MT_E_BAD_RIG, context, read_skeleton, &reader);
    mt_release(reader.rest_matrices);
    *skeleton = reader.rig;
    return status;
}
