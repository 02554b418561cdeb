/* Setting a skeleton upright, and finding what each joint moves with. */
#include "rig/retarget/figure.h"

#include "rig/parents.h"
#include "rig/rotation.h"

/* How many moments of a clip are enough to tell its mean pose, and which way is up in it. */
enum { SURVEY_SAMPLES = 64 };

mt_status mt_figure_init(mt_figure *figure, const mt_rig *rig) {
    *figure = (mt_figure){.parts = mt_humanoid_none(), .upright = glms_quat_identity()};
    MT_TRY(mt_joint_tree_init(&figure->tree, rig));
    MT_TRY(mt_resize(figure->joints, mt_count(rig->joints)));
    return mt_pose_state_init(&figure->state, rig);
}

void mt_figure_clear(mt_figure *figure) {
    mt_joint_tree_clear(&figure->tree);
    mt_pose_state_clear(&figure->state);
    mt_release(figure->joints);
    mt_release(figure->order);
}

mt_status mt_figure_recognise(mt_figure *figure, const mt_humanoid *given) {
    figure->parts = given ? *given : mt_humanoid_none();
    MT_TRY(mt_humanoid_find(&figure->tree, &figure->parts));
    const mt_posture posture = mt_humanoid_missing(&figure->parts)
                                   ? MT_ON_ALL_FOURS
                                   : mt_humanoid_posture(&figure->tree, &figure->parts);
    figure->is_humanoid = posture != MT_ON_ALL_FOURS;
    figure->stands = posture == MT_STANDING;
    return MT_OK;
}

void mt_figure_sample(mt_figure *figure, const mt_animation *animation, float time) {
    mt_pose_state_sample(&figure->state, animation, time, false);
    mt_pose_state_multiply(&figure->state);
}

vec3s mt_figure_middle(const mt_figure *figure, int kind, int joint) {
    return glms_vec3_center(figure->joints[figure->parts.limbs[MT_LEFT][kind][joint]].point,
                            figure->joints[figure->parts.limbs[MT_RIGHT][kind][joint]].point);
}

static float survey_time(const mt_animation *animation, int sample) {
    return (float)(animation->duration * sample / (SURVEY_SAMPLES - 1));
}

/* Takes `state` as the reference pose. */
static void set_reference(mt_figure *figure) {
    mt_pose_state_multiply(&figure->state);
    for (uint32_t i = 0; i < mt_count(figure->joints); i++) {
        const versors orientation = mt_orientation_of(figure->state.matrices[i]);
        figure->joints[i] =
            (mt_figure_joint){mt_tree_parent(&figure->tree, i), mt_figure_sampled_point(figure, i),
                              glms_quat_mul(figure->upright, orientation), glms_quat_identity()};
    }
}

/* The mean of a walk or a dance is a figure that stands with its knees and elbows a little bent. */
static void load_mean_pose(mt_figure *figure, const mt_animation *animation) {
    for (size_t i = 0; i < mt_count(figure->joints); i++) {
        figure->joints[i].orientation = glms_quat_init(0, 0, 0, 0);
    }
    for (int sample = 0; sample < SURVEY_SAMPLES; sample++) {
        mt_pose_state_sample(&figure->state, animation, survey_time(animation, sample), false);
        for (size_t i = 0; i < mt_count(figure->joints); i++) {
            versors *sum = &figure->joints[i].orientation;
            const versors next = mt_quat_load(figure->state.locals[i].rotation);
            *sum = glms_quat_dot(*sum, next) < 0 ? glms_quat_sub(*sum, next)
                                                 : glms_quat_add(*sum, next);
        }
    }
    for (size_t i = 0; i < mt_count(figure->joints); i++) {
        mt_quat_store(figure->state.locals[i].rotation, figure->joints[i].orientation);
    }
}

static vec3s sampled_middle(const mt_figure *figure, int kind, int joint) {
    const mt_humanoid *parts = &figure->parts;
    return glms_vec3_center(mt_figure_sampled_point(figure, parts->limbs[MT_LEFT][kind][joint]),
                            mt_figure_sampled_point(figure, parts->limbs[MT_RIGHT][kind][joint]));
}

static vec3s feet_to_shoulders(const mt_figure *figure) {
    return glms_vec3_sub(sampled_middle(figure, MT_ARM, MT_UPPER),
                         sampled_middle(figure, MT_LEG, MT_END));
}

/* A BVH's frames may stand along another axis than its zero pose. A figure that lies or swims may
 * also point along Z, so Z is up only if the feet stay near 0 on it, and the hips do not lie just
 * above 0 on Y. `upright` is still the identity. */
static vec3s find_up_in_clip(mt_figure *figure, const mt_animation *animation, vec3s rest_up) {
    vec3s body = glms_vec3_zero();
    int on_z_floor = 0;
    for (int sample = 0; sample < SURVEY_SAMPLES; sample++) {
        mt_figure_sample(figure, animation, survey_time(animation, sample));
        body = glms_vec3_add(body, mt_direction(feet_to_shoulders(figure)));
        const float ankles = sampled_middle(figure, MT_LEG, MT_END).z / figure->leg_length;
        const float hips = sampled_middle(figure, MT_LEG, MT_UPPER).y / figure->leg_length;
        on_z_floor += ankles > -0.1F && ankles < 0.4F && !(hips > 0.05F && hips < 0.4F);
    }
    const vec3s up = mt_nearest_axis(body);
    return up.y == 1 || (up.z == 1 && on_z_floor > SURVEY_SAMPLES / 2) ? up : rest_up;
}

static void move_with(mt_figure *figure, uint32_t joint, uint32_t anchor) {
    if (joint != MT_NONE && !mt_tree_contains(&figure->tree, anchor, joint)) {
        figure->joints[joint].anchor = anchor;
    }
}

bool mt_figure_carries_limb(const mt_figure *figure, uint32_t joint) {
    bool carries = false;
    for (int side = 0; side < MT_SIDES; side++) {
        for (int kind = 0; kind < MT_LIMB_KINDS; kind++) {
            const uint32_t *limb = figure->parts.limbs[side][kind];
            for (int i = 0; i < MT_LIMB_JOINTS; i++) {
                carries = carries || mt_tree_contains(&figure->tree, joint, limb[i]);
            }
        }
    }
    return carries;
}

/* A joint outside a limb but in the place of one of its joints is a double that a constraint would
 * move: MMD's D bones, which hold the weights, or an IK goal that holds a weapon. */
static void anchor_doubles(mt_figure *figure, const uint32_t limb[MT_LIMB_JOINTS]) {
    for (uint32_t joint = 0; joint < mt_count(figure->joints); joint++) {
        for (int i = 0; i < MT_LIMB_JOINTS; i++) {
            if (glms_vec3_norm(mt_figure_span(figure, joint, limb[i])) <
                    2e-3F * figure->leg_length &&
                !mt_tree_contains(&figure->tree, limb[MT_UPPER], joint) &&
                !mt_tree_contains(&figure->tree, limb[MT_END], joint) &&
                !mt_figure_carries_limb(figure, joint)) {
                figure->joints[joint].anchor = limb[i];
            }
        }
    }
}

static void set_anchors(mt_figure *figure) {
    const mt_humanoid *parts = &figure->parts;
    move_with(figure, parts->head, parts->chest);
    for (int side = 0; side < MT_SIDES; side++) {
        const uint32_t clavicle = parts->clavicles[side];
        const uint32_t tops[] = {clavicle == MT_NONE ? parts->chest : clavicle, parts->pelvis};
        move_with(figure, clavicle, parts->chest);
        for (int kind = 0; kind < MT_LIMB_KINDS; kind++) {
            const uint32_t *limb = parts->limbs[side][kind];
            anchor_doubles(figure, limb);
            for (int i = 0; i < MT_LIMB_JOINTS; i++) {
                move_with(figure, limb[i], i == MT_UPPER ? tops[kind] : limb[i - 1]);
            }
        }
    }
}

/* Parts that would have to move with each other are no humanoid after all. */
static mt_status sort_by_anchors(mt_figure *figure) {
    uint32_t cyclic;
    MT_TRY(mt_order_parents_first(&figure->joints->anchor, sizeof *figure->joints,
                                  mt_count(figure->joints), &figure->order, &cyclic));
    figure->is_humanoid &= cyclic == MT_NONE;
    return MT_OK;
}

/* From Z up, this gives x, z, -y. */
static versors stand_up(vec3s up) {
    return mt_quat_between(up, mt_axis_vector(1));
}

mt_status mt_figure_prepare_humanoid(mt_figure *figure, const mt_animation *animation) {
    const uint32_t *leg = figure->parts.limbs[MT_LEFT][MT_LEG];
    figure->leg_length = mt_tree_distance(&figure->tree, leg[MT_UPPER], leg[MT_LOWER]) +
                         mt_tree_distance(&figure->tree, leg[MT_LOWER], leg[MT_END]);
    mt_pose_state_load_rest(&figure->state, false);
    mt_pose_state_multiply(&figure->state);
    vec3s rest_up = mt_axis_vector(1);
    versors facing = glms_quat_identity();
    if (figure->stands) {
        const uint32_t right_leg = figure->parts.limbs[MT_RIGHT][MT_LEG][MT_UPPER];
        rest_up = mt_nearest_axis(feet_to_shoulders(figure));
        const vec3s left = glms_quat_rotatev(stand_up(rest_up),
                                             mt_tree_span(&figure->tree, right_leg, leg[MT_UPPER]));
        facing = mt_quat_to_frame(mt_nearest_axis((vec3s){{left.x, 0, left.z}}), mt_axis_vector(1));
    }
    const vec3s up = animation ? find_up_in_clip(figure, animation, rest_up) : rest_up;
    mt_pose_state_load_rest(&figure->state, false);
    if (!figure->stands && animation) {
        load_mean_pose(figure, animation);
    }
    figure->upright = glms_quat_mul(facing, stand_up(figure->stands ? rest_up : up));
    set_reference(figure);
    figure->upright = glms_quat_mul(facing, stand_up(up));
    set_anchors(figure);
    return sort_by_anchors(figure);
}

mt_status mt_figure_prepare_creature(mt_figure *figure, versors upright) {
    figure->is_humanoid = false;
    figure->parts = mt_humanoid_none();
    figure->upright = upright;
    mt_pose_state_load_rest(&figure->state, false);
    set_reference(figure);
    return sort_by_anchors(figure);
}
