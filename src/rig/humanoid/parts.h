/* The parts of a humanoid. */
#ifndef MT_RIG_HUMANOID_PARTS_H
#define MT_RIG_HUMANOID_PARTS_H

#include <stdint.h>

enum { MT_LEFT, MT_RIGHT, MT_SIDES };
enum { MT_ARM, MT_LEG, MT_LIMB_KINDS };

/* An arm's shoulder, elbow and wrist, or a leg's hip, knee and ankle. */
enum { MT_UPPER, MT_LOWER, MT_END, MT_LIMB_JOINTS };

enum { MT_THUMB, MT_INDEX, MT_MIDDLE, MT_RING, MT_LITTLE, MT_FINGERS };
enum { MT_FINGER_JOINTS = 3 };

typedef uint32_t mt_limbs[MT_SIDES][MT_LIMB_KINDS][MT_LIMB_JOINTS];

/* Which joint plays each part, or MT_NONE. A part need not be below the one that it follows: many
 * rigs hang their feet from the root. */
typedef struct mt_humanoid {
    mt_limbs limbs;
    uint32_t hips;   /* carries both the legs and the spine */
    uint32_t pelvis; /* carries the legs; often `hips` itself */
    uint32_t chest;  /* carries the arms and the neck */
    /* The rest are optional. */
    uint32_t head;
    uint32_t clavicles[MT_SIDES];
    uint32_t toes[MT_SIDES];
    uint32_t fingers[MT_SIDES][MT_FINGERS][MT_FINGER_JOINTS];
} mt_humanoid;

#endif
