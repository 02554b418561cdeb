/* The T pose: legs straight down, arms straight out, elbows that bend forwards, and palms down. */
#ifndef MT_RIG_RETARGET_T_POSE_H
#define MT_RIG_RETARGET_T_POSE_H

#include "rig/retarget/figure.h"

/* Sets each joint's `to_t_pose`. */
void mt_figure_find_t_pose(mt_figure *figure);

/* Which way a limb points in it. */
static inline vec3s mt_t_pose_direction(int side, int kind) {
    return kind == MT_LEG ? (vec3s){{0, -1, 0}} : (vec3s){{side == MT_LEFT ? 1.0F : -1.0F, 0, 0}};
}

#endif
