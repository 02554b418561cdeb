/* MMD's inverse kinematics: cyclic coordinate descent with limits on Euler angles. */
#include "rig/pose_state.h"
#include "rig/rotation.h"

/* In model units, of which a figure is about 20 tall. */
#define CLOSE_ENOUGH 1e-4F

/* A change in a quaternion that is only rounding. */
#define STANDSTILL 1e-6F

/* Half a degree, which is how far most models keep a knee from straight. */
#define FIRST_BEND (MT_PI / 360)

/* One link's turn. The two directions are in the link's own frame. */
typedef struct turn {
    const mt_ik_link *link;
    versors rotation;
    vec3s to_effector;
    vec3s to_goal;
    double max_angle;
    bool is_first;
    bool rebounds;
} turn;

/* Bouncing off a limit is what makes a straight knee start to bend the way that it may. */
static double limit_angle(const turn *step, int axis, double angle) {
    const double min = step->link->min[axis], max = step->link->max[axis];
    const double clamped = angle < min ? min : angle > max ? max : angle;
    const double rebound = 2 * clamped - angle;
    return step->rebounds && rebound >= min && rebound <= max ? rebound : clamped;
}

/* The only axis that the link may turn about, or -1. */
static int hinge_axis(const mt_ik_link *link) {
    int free_axes = 0, hinge = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (link->min[axis] != 0 || link->max[axis] != 0) {
            free_axes++;
            hinge = axis;
        }
    }
    return link->limited && free_axes == 1 ? hinge : -1;
}

static versors turn_hinge(const turn *step, int axis) {
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    const float *from = step->to_effector.raw, *to = step->to_goal.raw;
    double wanted = mt_atan2(from[u] * to[v] - from[v] * to[u], from[u] * to[u] + from[v] * to[v]);
    if (step->is_first && step->rebounds && fabs(wanted) < FIRST_BEND &&
        glms_vec3_norm2(step->to_goal) < glms_vec3_norm2(step->to_effector)) {
        /* A straight leg that already points at its goal would never start to shorten. */
        wanted = FIRST_BEND;
    }
    const double allowed = MT_MAX(-step->max_angle, MT_MIN(wanted, step->max_angle));

    /* Of the angles that mean this rotation, take the one nearest to the limits' middle. */
    const double middle = (step->link->min[axis] + step->link->max[axis]) / 2.0;
    double angle = 2 * mt_atan2(step->rotation.raw[axis], step->rotation.w);
    angle -= 2 * MT_PI * floor((angle - middle) / (2 * MT_PI) + 0.5);
    return mt_quat_about(mt_axis_vector(axis), limit_angle(step, axis, angle + allowed));
}

/* The middle of three Euler angles spans only half a turn, so it must be a narrowly limited one. */
static int middle_axis(const mt_ik_link *link) {
    int axis = 0;
    while (axis < 2 && !(link->min[axis] > -MT_PI / 2 && link->max[axis] < MT_PI / 2)) {
        axis++;
    }
    return axis;
}

/* Splits the rotation as Ry Rx Rz, Rz Ry Rx or Rx Rz Ry, and limits each factor. */
static versors limit_rotation(const turn *step, versors rotation) {
    const int middle = middle_axis(step->link);
    const int outer = (middle + 1) % 3, inner = (middle + 2) % 3;
    const mat3s m = glms_quat_mat3(rotation);
    const int axes[3] = {outer, middle, inner};
    const double angles[3] = {
        mt_atan2(m.raw[inner][middle], m.raw[inner][inner]),
        mt_acos(m.raw[inner][outer]) - MT_PI / 2,
        mt_atan2(m.raw[middle][outer], m.raw[outer][outer]),
    };
    versors limited = glms_quat_identity();
    for (int i = 0; i < 3; i++) {
        const double angle = limit_angle(step, axes[i], angles[i]);
        limited = glms_quat_mul(limited, mt_quat_about(mt_axis_vector(axes[i]), angle));
    }
    return limited;
}

static versors turn_freely(const turn *step) {
    const vec3s axis = glms_vec3_cross(step->to_effector, step->to_goal);
    const float sine = glms_vec3_norm(axis);
    versors rotation = step->rotation;
    if (sine > 0) {
        const double wanted = mt_atan2(sine, glms_vec3_dot(step->to_effector, step->to_goal));
        const versors change =
            mt_quat_about(glms_vec3_divs(axis, sine), MT_MIN(wanted, step->max_angle));
        rotation = glms_quat_normalize(glms_quat_mul(rotation, change));
    }
    return step->link->limited ? limit_rotation(step, rotation) : rotation;
}

static vec3s origin_of(const mat4s *matrix) {
    return mt_vec3_load(matrix->raw[3]);
}

static vec3s seen_from(const mat4s *frame, vec3s point) {
    const mat3s inverse = glms_mat3_transpose(glms_mat4_pick3(*frame));
    return glms_mat3_mulv(inverse, glms_vec3_sub(point, origin_of(frame)));
}

/* Turns each link once, from the effector up. Returns whether any of them moved. */
static bool sweep(mt_pose_state *state, const mt_ik_chain *chain, vec3s target, turn step) {
    bool moved = false;
    for (uint32_t i = 0; i < chain->link_count; i++) {
        step.link = &state->rig->mmd.links[chain->first_link + i];
        float *rotation = state->locals[step.link->joint].rotation;
        const mat4s *frame = &state->matrices[step.link->joint];
        step.rotation = mt_quat_load(rotation);
        step.to_effector = seen_from(frame, origin_of(&state->matrices[chain->effector]));
        step.to_goal = seen_from(frame, target);
        const int hinge = hinge_axis(step.link);
        const versors turned = hinge < 0 ? turn_freely(&step) : turn_hinge(&step, hinge);
        moved = moved || glms_quat_norm(glms_quat_sub(turned, step.rotation)) > STANDSTILL;
        mt_quat_store(rotation, turned);
        mt_pose_retrace(state, step.link->height + 1);
    }
    return moved;
}

/* Links bounce off their limits for the first half of the sweeps, and then stop at them. */
void mt_ik_solve(mt_pose_state *state, const mt_ik_chain *chain, uint32_t goal) {
    const mat4s goal_matrix = mt_pose_trace(state, goal);
    const vec3s target = origin_of(&goal_matrix);
    mt_pose_trace(state, chain->effector);

    turn step = {.max_angle = chain->max_turn, .rebounds = true};
    for (uint32_t i = 0; i < chain->iterations; i++) {
        const vec3s effector = origin_of(&state->matrices[chain->effector]);
        if (glms_vec3_distance(effector, target) < CLOSE_ENOUGH) {
            return;
        }
        step.is_first = i == 0;
        step.rebounds = step.rebounds && i < chain->iterations / 2;
        if (!sweep(state, chain, target, step)) {
            if (!step.rebounds) {
                return;
            }
            step.rebounds = false;
        }
    }
}
