/* Skin can stretch or collapse only where two of its joints disagree. A screen files edges or
 * vertices under pairs of joints, with how far the two must disagree first. A pose then costs one
 * measurement for each pair, and a look at the few suspects that it does not clear. */
#ifndef MT_INSPECT_DEFORMATION_SCREEN_H
#define MT_INSPECT_DEFORMATION_SCREEN_H

#include "base/distinct.h"
#include "mesh/bounds.h"

typedef struct mt_suspect {
    float threshold;
    uint32_t item;
} mt_suspect;

typedef struct mt_screened_pair {
    uint32_t joints[2];
    float threshold;  /* the least of its suspects' */
    mt_bounds bounds; /* of their points */
    mt_suspect *suspects;
} mt_screened_pair;

/* Zeroed is empty. */
typedef struct mt_screen {
    mt_screened_pair *pairs;
    mt_distinct joint_pairs; /* which numbers them */
} mt_screen;

mt_status mt_screen_add(mt_screen *screen, uint32_t joint, uint32_t other, mt_suspect suspect,
                        mt_dvec3 point);
void mt_screen_free(mt_screen *screen);

#endif
