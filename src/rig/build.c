/* A rig from the caller's arrays. */
#include "base/text/text.h"
#include "rig/rig.h"
#include "rig/rotation.h"

static bool is_zero(const float *numbers, size_t count) {
    bool zero = true;
    for (size_t i = 0; i < count; i++) {
        zero = zero && numbers[i] == 0;
    }
    return zero;
}

static mt_status add_joint(mt_rig *rig, const mt_joint *given, const mt_context *context) {
    const size_t index = mt_count(rig->joints);
    if (!given->name || mt_rig_find_joint(rig, given->name) != MT_NONE) {
        return mt_fail(context, MT_E_BAD_RIG, MT_NOWHERE, "joints[%zu] needs a name of its own",
                       index);
    }
    mt_transform rest = given->rest;
    if (is_zero(rest.rotation, 4)) {
        rest.rotation[3] = 1;
    }
    if (is_zero(rest.scale, 3)) {
        mt_vec3_store(rest.scale, glms_vec3_one());
    }
    if (!mt_floats_are_finite(rest.translation, 3) || !mt_quat_make_unit(rest.rotation) ||
        !mt_floats_are_finite(rest.scale, 3) || !mt_floats_are_finite(given->inverse_bind, 16)) {
        return mt_fail(context, MT_E_BAD_RIG, MT_NOWHERE,
                       "joint '%s' has a number that is not finite", given->name);
    }
    MT_TRY(mt_rig_add_joint(rig, given->name, index, MT_NOWHERE, context));
    rig->joints[index].parent = given->parent;
    rig->joints[index].rest = rest;
    return MT_OK;
}

static mt_status set_inverse_binds(mt_rig *rig, const mt_joint *given, const mat4s *rest,
                                   const mt_context *context) {
    rig->rest_is_bind = true;
    for (size_t i = 0; i < mt_count(rig->joints); i++) {
        mat4s inverse = mt_mat4_load(given[i].inverse_bind);
        if (!is_zero(given[i].inverse_bind, 16)) {
            rig->rest_is_bind = false;
        } else if (!mt_affine_invert(rest[i], &inverse)) {
            return mt_fail(context, MT_E_BAD_RIG, MT_NOWHERE,
                           "the rest transform of '%s' has no inverse", given[i].name);
        }
        mt_mat4_store(rig->joints[i].inverse_bind, inverse);
    }
    return MT_OK;
}

static mt_status fill(mt_rig *rig, const mt_rig_data *data, const mt_context *context) {
    for (size_t i = 0; i < data->joint_count; i++) {
        MT_TRY(add_joint(rig, &data->joints[i], context));
    }
    for (size_t i = 0; i < data->morph_count; i++) {
        MT_TRY(mt_push(rig->morphs, (mt_morph){0}));
        MT_TRY(
            mt_text_copy(data->morph_names[i] ? data->morph_names[i] : "", &rig->morphs[i].name));
    }
    MT_TRY(mt_rig_finish(rig, MT_NOWHERE, context));
    mat4s *rest = NULL;
    MT_TRY(mt_resize(rest, data->joint_count));
    mt_rig_rest_matrices(rig, rest);
    const mt_status status = set_inverse_binds(rig, data->joints, rest, context);
    mt_release(rest);
    return status;
}

mt_status mt_rig_build(const mt_rig_data *data, const mt_context *context, mt_rig **rig) {
    *rig = NULL;
    if ((data->joint_count > 0 && !data->joints) || (data->morph_count > 0 && !data->morph_names)) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE, "an array with a count is NULL");
    }
    MT_TRY(mt_rig_create(rig));
    const mt_status status = fill(*rig, data, context);
    if (status != MT_OK) {
        mt_rig_free(*rig);
        *rig = NULL;
    }
    return status;
}
