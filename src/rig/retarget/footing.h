/* Placing a humanoid's hips and feet, so that a foot that the source plants neither sinks, floats
 * nor slides on a figure of other proportions. */
#ifndef MT_RIG_RETARGET_FOOTING_H
#define MT_RIG_RETARGET_FOOTING_H

#include "rig/humanoid/parts.h"
#include "rig/rig.h"

/* Where a figure's legs are, in figure space and in the target's units. */
typedef struct mt_stance {
    vec3s hips; /* between the hip joints */
    vec3s ankles[MT_SIDES], toes[MT_SIDES];
    /* The height of the ankle, or less if the toes are lower than on a flat foot. */
    float soles[MT_SIDES];
} mt_stance;

typedef struct mt_footing {
    /* Given. The target has the source's turns, but has not been moved. */
    float time;
    mt_stance source, target;
    /* Worked out. */
    vec3s shift;             /* of the whole target */
    vec3s reaches[MT_SIDES]; /* how far each ankle should then move */
    float planted[MT_SIDES]; /* from 0 to 1 */
} mt_footing;

/* `source_rest` is NULL if the source's rest pose does not stand. */
void mt_solve_footing(mt_footing *frames, size_t count, const mt_stance *source_rest,
                      const mt_stance *target_rest, float leg_length);

#endif
