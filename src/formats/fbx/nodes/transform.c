/* Reducing a node's transform to translation, rotation and scale, which loses nothing. */
#include "formats/fbx/nodes/transform.h"

#include "formats/fbx/properties.h"

const fbx_transform mt_fbx_default_transform = {
    .parts = {[FBX_SCALING] = {1, 1, 1},
              [FBX_GEOMETRIC_SCALING] = {1, 1, 1},
              [FBX_ROTATION_ACTIVE] = {1},
              [FBX_INHERIT_TYPE] = {FBX_INHERIT_AS_MATRIX}},
    .pre_rotation = {{0, 0, 0, 1}},
    .inverse_post_rotation = {{0, 0, 0, 1}}};

fbx_part mt_fbx_part_named(const char *property) {
    /* Padded to one size, so that a glance at the last letter rules most of them out. */
    static const char names[FBX_PART_COUNT][32] = {
        [FBX_TRANSLATION] = "Lcl Translation",
        [FBX_ROTATION] = "Lcl Rotation",
        [FBX_SCALING] = "Lcl Scaling",
        [FBX_PRE_ROTATION] = "PreRotation",
        [FBX_POST_ROTATION] = "PostRotation",
        [FBX_ROTATION_OFFSET] = "RotationOffset",
        [FBX_ROTATION_PIVOT] = "RotationPivot",
        [FBX_SCALING_OFFSET] = "ScalingOffset",
        [FBX_SCALING_PIVOT] = "ScalingPivot",
        [FBX_GEOMETRIC_TRANSLATION] = "GeometricTranslation",
        [FBX_GEOMETRIC_ROTATION] = "GeometricRotation",
        [FBX_GEOMETRIC_SCALING] = "GeometricScaling",
        [FBX_ROTATION_ORDER] = "RotationOrder",
        [FBX_ROTATION_ACTIVE] = "RotationActive",
        [FBX_ROTATION_ONLY_LIMITS] = "RotationSpaceForLimitOnly",
        [FBX_INHERIT_TYPE] = "InheritType"};
    const size_t length = strlen(property);
    for (int i = 0; i < FBX_PART_COUNT && length > 0 && length < sizeof *names; i++) {
        if (names[i][length - 1] == property[length - 1] && strcmp(names[i], property) == 0) {
            return (fbx_part)i;
        }
    }
    return FBX_PART_COUNT;
}

void mt_fbx_transform_read(fbx_transform *transform, const fbx_record *list) {
    FBX_FOR_CHILDREN(property, list) {
        const fbx_part part = mt_fbx_part_named(mt_fbx_string(property, 0));
        for (size_t i = 0; part < FBX_PART_COUNT && i < 3; i++) {
            transform->parts[part][i] = mt_fbx_component(property, i, transform->parts[part][i]);
        }
    }
}

void mt_fbx_transform_prepare(fbx_transform *transform) {
    /* One switch turns on the order and both extra rotations. */
    if (transform->parts[FBX_ROTATION_ACTIVE][0] != 0 &&
        transform->parts[FBX_ROTATION_ONLY_LIMITS][0] == 0) {
        const double order = transform->parts[FBX_ROTATION_ORDER][0];
        transform->order = order >= FBX_XYZ && order <= FBX_ZYX ? (fbx_order)order : FBX_XYZ;
        transform->pre_rotation = mt_fbx_quat_of_euler(transform->parts[FBX_PRE_ROTATION], FBX_XYZ);
        transform->inverse_post_rotation =
            mt_fbx_quat_inverse(mt_fbx_quat_of_euler(transform->parts[FBX_POST_ROTATION], FBX_XYZ));
    }
}

fbx_inheritance mt_fbx_inheritance(const fbx_transform *transform) {
    const double type = transform->parts[FBX_INHERIT_TYPE][0];
    return type == FBX_INHERIT_ALONG_OWN_AXES || type == FBX_INHERIT_NO_SCALE
               ? (fbx_inheritance)type
               : FBX_INHERIT_AS_MATRIX;
}

static bool is_identity(fbx_quat q) {
    return q.xyzw[0] == 0 && q.xyzw[1] == 0 && q.xyzw[2] == 0;
}

fbx_pose mt_fbx_pose(const fbx_transform *transform, double metres) {
    const double(*parts)[3] = transform->parts;
    const fbx_quat own = mt_fbx_quat_of_euler(parts[FBX_ROTATION], transform->order);
    fbx_pose pose;
    /* Most nodes have no extra rotations or pivots, and this runs for every frame. */
    pose.rotation = is_identity(transform->pre_rotation)
                        ? own
                        : mt_fbx_quat_product(transform->pre_rotation, own);
    if (!is_identity(transform->inverse_post_rotation)) {
        pose.rotation = mt_fbx_quat_product(pose.rotation, transform->inverse_post_rotation);
    }
    /* Where the origin is after scaling, as seen from the rotation's pivot. */
    double arm[3];
    for (int i = 0; i < 3; i++) {
        pose.scale[i] = parts[FBX_SCALING][i];
        arm[i] = parts[FBX_SCALING_PIVOT][i] * (1 - pose.scale[i]) + parts[FBX_SCALING_OFFSET][i] -
                 parts[FBX_ROTATION_PIVOT][i];
    }
    mt_dvec3 turned = {arm[0], arm[1], arm[2]};
    if (!mt_dvec3_is_zero(turned)) {
        turned = mt_fbx_rotate(pose.rotation, turned);
    }
    for (int i = 0; i < 3; i++) {
        pose.translation[i] = (mt_dvec3_axis(turned, i) + parts[FBX_ROTATION_PIVOT][i] +
                               parts[FBX_ROTATION_OFFSET][i] + parts[FBX_TRANSLATION][i]) *
                              metres;
    }
    return pose;
}

fbx_pose mt_fbx_geometric_pose(const fbx_transform *transform, double metres) {
    fbx_pose pose;
    pose.rotation = mt_fbx_quat_of_euler(transform->parts[FBX_GEOMETRIC_ROTATION], FBX_XYZ);
    for (int i = 0; i < 3; i++) {
        pose.translation[i] = transform->parts[FBX_GEOMETRIC_TRANSLATION][i] * metres;
        pose.scale[i] = transform->parts[FBX_GEOMETRIC_SCALING][i];
    }
    return pose;
}
