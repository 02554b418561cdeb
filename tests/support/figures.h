/* A humanoid skeleton and a walk for it, with any names, proportions, rest pose and axes. */
#ifndef TESTS_SUPPORT_FIGURES_H
#define TESTS_SUPPORT_FIGURES_H

#include "support/rigs.h"

/* The joints of a side follow those of the trunk: first the left's, and then the right's. */
enum { HIPS, SPINE, CHEST, NECK, HEAD, TRUNK_JOINTS };
enum { CLAVICLE, SHOULDER, ELBOW, WRIST, HIP, KNEE, ANKLE, TOES, SIDE_JOINTS };
enum { FIGURE_JOINTS = TRUNK_JOINTS + 2 * SIDE_JOINTS };

#define LEFT(part) (TRUNK_JOINTS + (part))
#define RIGHT(part) (TRUNK_JOINTS + SIDE_JOINTS + (part))

/* A side's names have a '*' where its word goes. */
typedef struct naming {
    const char *sides[2];
    const char *names[TRUNK_JOINTS + SIDE_JOINTS];
} naming;

/* Mixamo's comes first, and one that says nothing last. The list ends with a NULL side. */
extern const naming namings[];

/* Zeroed is a T pose that faces +Z, with legs 0.9 long and ankles 0.1 above the floor. */
typedef struct figure_shape {
    int naming;
    float scale;       /* 0 is 1 */
    float wider_hips;  /* on each side */
    float higher_knee; /* the leg keeps its length */
    float arm_drop;    /* degrees */
    float turn[3];     /* of the whole figure, as Euler degrees */
    uint64_t axes;     /* if not 0, seeds a random orientation for each joint */
} figure_shape;

mt_rig *make_figure(figure_shape shape);

/* One second for a zeroed shape, which moves along +Z with its left foot planted. The left leg
 * stays straight, and goes from 15 degrees forwards to 15 back. The right knee and both elbows are
 * bent, and the arms swing. */
mt_clip *make_step(void);

/* Fills in each joint's matrix at a time of the rig's last animation. */
void pose_joints(const mt_rig *rig, double seconds, mat4s *matrices);

static inline vec3s point_of(mat4s matrix) {
    return mt_vec3_load(matrix.raw[3]);
}

#endif
