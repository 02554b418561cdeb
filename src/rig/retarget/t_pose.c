/* Straightening a figure from the trunk outwards, each bone by the least turn. The trunk, the head
 * and the feet keep their shape, which is the character's own. */
#include "rig/retarget/t_pose.h"

#include "rig/rotation.h"

#define COS_15_DEGREES 0.966F
#define COS_20_DEGREES 0.94F

/* Adds the least turn that points `bone` along `direction`. */
static versors swing(versors turn, vec3s bone, vec3s direction) {
    return glms_quat_mul(mt_quat_between(glms_quat_rotatev(turn, bone), direction), turn);
}

/* The turn about `axis` that brings `vector` nearest to +Z. */
static versors roll_forwards(vec3s axis, vec3s vector) {
    const vec3s forwards = mt_axis_vector(2);
    return mt_quat_about(
        axis, mt_atan2(glms_vec3_dot(glms_vec3_cross(vector, forwards), axis), vector.z));
}

/* A bent elbow or knee shows which way the limb is rolled. A bird's knee bends the other way. */
static void straighten_limb(mt_figure *figure, int side, int kind, versors body) {
    const uint32_t *limb = figure->parts.limbs[side][kind];
    const vec3s direction = mt_t_pose_direction(side, kind);
    const vec3s lower_bone = mt_direction(mt_figure_span(figure, limb[MT_LOWER], limb[MT_END]));
    versors upper = swing(body, mt_figure_span(figure, limb[MT_UPPER], limb[MT_LOWER]), direction);
    const vec3s bent = glms_quat_rotatev(upper, lower_bone);
    const versors roll = roll_forwards(direction, glms_vec3_scale(bent, kind == MT_ARM ? 1 : -1));
    if (glms_vec3_dot(bent, direction) < COS_20_DEGREES && (roll.w > 0.7F || !figure->stands)) {
        upper = glms_quat_mul(roll, upper);
    }
    figure->joints[limb[MT_UPPER]].to_t_pose = upper;
    figure->joints[limb[MT_LOWER]].to_t_pose = swing(upper, lower_bone, direction);
    figure->joints[limb[MT_END]].to_t_pose = figure->joints[limb[MT_LOWER]].to_t_pose;
}

/* A figure that stands has its feet flat, however its legs are set. CMU's instead has straight legs
 * turned 20 degrees outwards, feet and all. */
static void level_foot(mt_figure *figure, int side, versors body) {
    const uint32_t *leg = figure->parts.limbs[side][MT_LEG];
    vec3s line = glms_quat_rotatev(body, mt_figure_span(figure, leg[MT_END], leg[MT_UPPER]));
    line.z = 0;
    if (!figure->stands || mt_direction(line).y > COS_15_DEGREES) {
        figure->joints[leg[MT_END]].to_t_pose = body;
    }
}

static uint32_t either(uint32_t joint, uint32_t other) {
    return joint != MT_NONE ? joint : other;
}

/* The knuckles show where a hand points and how it is rolled. The forearm takes half the roll. */
static void flatten_hand(mt_figure *figure, int side) {
    const mt_humanoid *parts = &figure->parts;
    const uint32_t *arm = parts->limbs[side][MT_ARM];
    const uint32_t first = parts->fingers[side][MT_INDEX][0];
    const uint32_t last =
        either(parts->fingers[side][MT_LITTLE][0], parts->fingers[side][MT_RING][0]);
    if (first == MT_NONE || last == MT_NONE) {
        return;
    }
    const vec3s direction = mt_t_pose_direction(side, MT_ARM);
    versors *hand = &figure->joints[arm[MT_END]].to_t_pose;
    versors *forearm = &figure->joints[arm[MT_LOWER]].to_t_pose;
    *hand = swing(*hand,
                  glms_vec3_add(mt_figure_span(figure, arm[MT_END], first),
                                mt_figure_span(figure, arm[MT_END], last)),
                  direction);
    const versors roll =
        roll_forwards(direction, glms_quat_rotatev(*hand, mt_figure_span(figure, last, first)));
    *hand = glms_quat_mul(roll, *hand);
    *forearm = glms_quat_mul(mt_quat_power(roll, 0.5F), *forearm);
}

/* Thumbs differ too much to have one straight pose, and stay as they are. */
static void straighten_fingers(mt_figure *figure, int side) {
    for (int finger = MT_INDEX; finger < MT_FINGERS; finger++) {
        const uint32_t *joints = figure->parts.fingers[side][finger];
        versors turn = figure->joints[figure->parts.limbs[side][MT_ARM][MT_END]].to_t_pose;
        for (int i = 0; i < MT_FINGER_JOINTS && joints[i] != MT_NONE; i++) {
            const uint32_t next = figure->tree.joints[joints[i]].main_child;
            if (next != MT_NONE) {
                turn = swing(turn, mt_figure_span(figure, joints[i], next),
                             mt_t_pose_direction(side, MT_ARM));
            }
            figure->joints[joints[i]].to_t_pose = turn;
        }
    }
}

static versors straighten_body(const mt_figure *figure) {
    const mt_humanoid *parts = &figure->parts;
    const vec3s left = mt_figure_span(figure, parts->limbs[MT_RIGHT][MT_LEG][MT_UPPER],
                                      parts->limbs[MT_LEFT][MT_LEG][MT_UPPER]);
    const vec3s trunk = mt_direction(glms_vec3_sub(mt_figure_middle(figure, MT_ARM, MT_UPPER),
                                                   mt_figure_middle(figure, MT_LEG, MT_UPPER)));
    const bool is_erect = figure->stands && trunk.y > COS_20_DEGREES;
    return mt_quat_to_frame(left, is_erect ? mt_axis_vector(1) : trunk);
}

void mt_figure_find_t_pose(mt_figure *figure) {
    const versors body = straighten_body(figure), unset = glms_quat_init(0, 0, 0, 0);
    for (size_t i = 0; i < mt_count(figure->joints); i++) {
        figure->joints[i].to_t_pose = figure->joints[i].anchor == MT_NONE ? body : unset;
    }
    for (int side = 0; side < MT_SIDES; side++) {
        straighten_limb(figure, side, MT_ARM, body);
        straighten_limb(figure, side, MT_LEG, body);
        level_foot(figure, side, body);
        flatten_hand(figure, side);
        straighten_fingers(figure, side);
    }
    for (size_t i = 0; i < mt_count(figure->order); i++) {
        mt_figure_joint *joint = &figure->joints[figure->order[i]];
        if (glms_quat_norm(joint->to_t_pose) == 0 && joint->anchor != MT_NONE) {
            joint->to_t_pose = figure->joints[joint->anchor].to_t_pose;
        }
    }
}
