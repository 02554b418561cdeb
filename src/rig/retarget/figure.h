/* A skeleton as retargeting sees it. All its turns and points are in figure space, in which a
 * humanoid stands along +Y and faces +Z, so that two figures can be compared. */
#ifndef MT_RIG_RETARGET_FIGURE_H
#define MT_RIG_RETARGET_FIGURE_H

#include "rig/humanoid/humanoid.h"
#include "rig/pose_state.h"

/* The reference pose is the rest pose, or the mean of a clip if that is no standing figure. */
typedef struct mt_figure_joint {
    uint32_t anchor;     /* the joint that it moves with: its parent, unless it hangs elsewhere */
    vec3s point;         /* in the reference pose */
    versors orientation; /* in the reference pose: from its own axes to figure space */
    versors to_t_pose;   /* its turn from there to the T pose */
} mt_figure_joint;

/* Zeroed is empty. */
typedef struct mt_figure {
    mt_joint_tree tree;
    mt_humanoid parts;
    bool is_humanoid;
    bool stands;      /* at rest */
    versors upright;  /* from model space to figure space */
    float leg_length; /* thigh and shin */
    mt_figure_joint *joints;
    uint32_t *order;     /* anchors before what they move */
    mt_pose_state state; /* scratch */
} mt_figure;

/* Starts a figure without parts. The caller clears it, after a failure too. */
mt_status mt_figure_init(mt_figure *figure, const mt_rig *rig);
void mt_figure_clear(mt_figure *figure);

/* Looks for a humanoid with the limb joints and head of `given`, and sets `is_humanoid`. */
mt_status mt_figure_recognise(mt_figure *figure, const mt_humanoid *given);

/* Each sets the joints. A figure that does not stand needs `animation`, which else may be NULL. */
mt_status mt_figure_prepare_humanoid(mt_figure *figure, const mt_animation *animation);
mt_status mt_figure_prepare_creature(mt_figure *figure, versors upright);

/* Poses `state`, in model space. */
void mt_figure_sample(mt_figure *figure, const mt_animation *animation, float time);

static inline vec3s mt_figure_sampled_point(const mt_figure *figure, uint32_t joint) {
    return glms_quat_rotatev(figure->upright, mt_vec3_load(figure->state.matrices[joint].raw[3]));
}

static inline vec3s mt_figure_span(const mt_figure *figure, uint32_t from, uint32_t to) {
    return glms_vec3_sub(figure->joints[to].point, figure->joints[from].point);
}

/* Whether any joint of a limb is `joint` or below it. */
bool mt_figure_carries_limb(const mt_figure *figure, uint32_t joint);

/* The middle of a pair of limb joints, in the reference pose. */
vec3s mt_figure_middle(const mt_figure *figure, int kind, int joint);

#endif
