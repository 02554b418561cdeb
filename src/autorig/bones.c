#include "autorig/bones.h"

#include "base/math/daffine.h"

/* Joints that are closer than this are at one place. */
#define SHORTEST_BONE 1e-4

/* Shares of the way to a child. The flesh around a joint follows that joint, so its parent's bone
 * stops short. A branch, such as that from the chest to a clavicle, stops half way. */
#define BONE_SHARE 0.9
#define BRANCH_SHARE 0.5

/* A chain's last bone goes this share of the way to the skin, but at most this many times as far as
 * the bone before it. */
#define END_SHARE 0.8
#define LONGEST_END 3.0

typedef struct joint_facts {
    mt_dvec3 place;
    mt_dvec3 axes[3];
    mt_dvec3 heading; /* where its own bone points; zero if nothing tells */
    uint32_t children;
    double reach;         /* how far along its heading its descendants go */
    bool has_child_ahead; /* so its other children are branches */
    bool is_in_air;       /* as are all of its ancestors */
    bool reaches_body;    /* the way to some child is mostly in the body */
} joint_facts;

static double sheltered_share(const mt_voxels *voxels, mt_dvec3 from, mt_dvec3 to) {
    enum { SAMPLES = 16 };
    int sheltered = 0;
    for (int i = 0; i < SAMPLES; i++) {
        const mt_dvec3 point = mt_between(from, to, (i + 0.5) / SAMPLES);
        sheltered += mt_voxel_at(voxels, point) >= MT_VOXEL_SHELTERED;
    }
    return (double)sheltered / SAMPLES;
}

static bool is_apart(const joint_facts *a, const joint_facts *b) {
    return mt_distance(a->place, b->place) > SHORTEST_BONE;
}

static void relate_joints(const mt_rig *rig, const mt_voxels *voxels, joint_facts *joints) {
    for (size_t i = 0; i < mt_count(joints); i++) {
        joint_facts *joint = &joints[rig->order[i]];
        const uint32_t above = rig->joints[rig->order[i]].parent;
        if (above == MT_NONE) {
            continue;
        }
        joint_facts *parent = &joints[above];
        parent->children++;
        joint->heading = parent->heading;
        if (is_apart(joint, parent)) {
            joint->heading = mt_dvec3_unit(mt_dvec3_sub(joint->place, parent->place));
            parent->reaches_body |= sheltered_share(voxels, parent->place, joint->place) > 0.6;
        }
    }
}

static void find_joints_in_air(const mt_rig *rig, const mt_voxels *voxels, joint_facts *joints) {
    size_t count = 0;
    for (size_t i = 0; i < mt_count(joints); i++) {
        joint_facts *joint = &joints[rig->order[i]];
        const uint32_t above = rig->joints[rig->order[i]].parent;
        const bool is_sheltered = mt_voxel_at(voxels, joint->place) >= MT_VOXEL_SHELTERED;
        joint->is_in_air = (above == MT_NONE || joints[above].is_in_air) &&
                           (joint->children > 0 ? !joint->reaches_body : !is_sheltered);
        count += joint->is_in_air;
    }
    /* Around a cape or a cloud of points, the air is where the body would be. */
    for (size_t i = 0; 2 * count > mt_count(joints) && i < mt_count(joints); i++) {
        joints[i].is_in_air = false;
    }
    for (size_t i = 0; i < mt_count(joints); i++) {
        const uint32_t above = rig->joints[i].parent;
        if (above != MT_NONE && joints[above].is_in_air) {
            joints[i].heading = (mt_dvec3){0};
        }
    }
}

/* Most programs point one axis of each joint along its bone. Returns that axis, or -1. */
static int find_bone_axis(const mt_rig *rig, const joint_facts *joints) {
    size_t votes[3] = {0}, voters = 0;
    for (size_t i = 0; i < mt_count(joints); i++) {
        const uint32_t parent = rig->joints[i].parent;
        if (parent != MT_NONE && joints[parent].children == 1) {
            voters++;
            for (int axis = 0; axis < 3; axis++) {
                votes[axis] += mt_dvec3_dot(joints[parent].axes[axis], joints[i].heading) > 0.99;
            }
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        if (4 * votes[axis] > 3 * voters) {
            return axis;
        }
    }
    return -1;
}

static bool is_ahead(const joint_facts *joint, const joint_facts *other) {
    const mt_dvec3 direction = mt_dvec3_unit(mt_dvec3_sub(other->place, joint->place));
    return mt_dvec3_dot(direction, joint->heading) > 0.85;
}

static void look_ahead(const mt_rig *rig, joint_facts *joints) {
    const int axis = find_bone_axis(rig, joints);
    for (size_t i = 0; axis >= 0 && i < mt_count(joints); i++) {
        joints[i].heading = joints[i].axes[axis];
    }
    for (size_t i = 0; i < mt_count(joints); i++) {
        for (uint32_t up = rig->joints[i].parent; up != MT_NONE; up = rig->joints[up].parent) {
            joint_facts *above = &joints[up];
            const mt_dvec3 offset = mt_dvec3_sub(joints[i].place, above->place);
            const bool goes_on = is_ahead(above, &joints[i]);
            above->has_child_ahead |= goes_on && up == rig->joints[i].parent;
            above->reach =
                MT_MAX(above->reach, goes_on ? INFINITY : mt_dvec3_dot(offset, above->heading));
        }
    }
}

/* An end bone stops at any joint in its way, as a twist joint's does at the wrist. */
static double room_ahead(const mt_voxels *voxels, const joint_facts *joints,
                         const joint_facts *joint) {
    double room = mt_depth_along(voxels, joint->place, joint->heading);
    for (size_t i = 0; i < mt_count(joints); i++) {
        if (is_apart(joint, &joints[i]) && is_ahead(joint, &joints[i])) {
            room = MT_MIN(room, mt_distance(joint->place, joints[i].place));
        }
    }
    return room;
}

static mt_status add_bones(const mt_rig *rig, const mt_voxels *voxels, const joint_facts *joints,
                           mt_bone **bones) {
    for (uint32_t i = 0; i < mt_count(joints); i++) {
        const joint_facts *joint = &joints[i];
        const uint32_t parent = rig->joints[i].parent;
        double length = END_SHARE * room_ahead(voxels, joints, joint);
        bool is_end = joint->children == 0;
        if (parent != MT_NONE && !joints[parent].is_in_air && is_apart(joint, &joints[parent])) {
            const joint_facts *above = &joints[parent];
            const bool is_branch = above->has_child_ahead && !is_ahead(above, joint);
            const mt_dvec3 tail =
                mt_between(above->place, joint->place, is_branch ? BRANCH_SHARE : BONE_SHARE);
            MT_TRY(mt_push(*bones, (mt_bone){parent, above->place, tail}));
            length = MT_MIN(length, LONGEST_END * mt_distance(joint->place, above->place));
            /* A head with only eyes and a jaw below it still needs a bone through the skull. */
            is_end |= joint->children > 1 && joint->reach < 0.7 * length;
        }
        if (is_end && !joint->is_in_air) {
            const mt_dvec3 tail =
                mt_dvec3_add(joint->place, mt_dvec3_scale(joint->heading, length));
            MT_TRY(mt_push(*bones, (mt_bone){i, joint->place, tail}));
        }
    }
    return MT_OK;
}

static mt_status place_joints(const mt_rig *rig, const mt_unit_shape *shape,
                              const mt_context *context, joint_facts *joints) {
    mat4s *matrices = NULL;
    MT_TRY(mt_resize(matrices, mt_count(joints)));
    mt_rig_rest_matrices(rig, matrices);
    mt_status status = MT_OK;
    for (size_t i = 0; i < mt_count(joints) && status == MT_OK; i++) {
        const mt_daffine map = mt_daffine_of_matrix(matrices[i]);
        joints[i].place = mt_shape_from_model(shape, map.origin);
        joints[i].axes[0] = mt_dvec3_unit(map.x);
        joints[i].axes[1] = mt_dvec3_unit(map.y);
        joints[i].axes[2] = mt_dvec3_unit(map.z);
        if (!(mt_dvec3_length(joints[i].place) < 1e9)) {
            status =
                mt_fail(context, MT_E_BAD_RIG, MT_NOWHERE,
                        "joint '%s' is too far from the mesh to be bound", rig->joints[i].name);
        }
    }
    mt_release(matrices);
    return status;
}

mt_status mt_find_bones(const mt_rig *rig, const mt_unit_shape *shape, const mt_voxels *voxels,
                        const mt_context *context, mt_bone **bones) {
    joint_facts *joints = NULL;
    MT_TRY(mt_resize_zeroed(joints, mt_count(rig->joints)));
    mt_status status = place_joints(rig, shape, context, joints);
    if (status == MT_OK) {
        relate_joints(rig, voxels, joints);
        find_joints_in_air(rig, voxels, joints);
        look_ahead(rig, joints);
        status = add_bones(rig, voxels, joints, bones);
    }
    if (status == MT_OK && !*bones) {
        status = mt_push(*bones, (mt_bone){0, joints[0].place, joints[0].place});
    }
    mt_release(joints);
    return status;
}
