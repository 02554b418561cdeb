/* Which joints of the source drive which of the target. */
#ifndef MT_RIG_RETARGET_PAIRING_H
#define MT_RIG_RETARGET_PAIRING_H

#include "rig/retarget/figure.h"

/* What turns a joint of the target: `source`, and a `share` of the way from it to `other`. */
typedef struct mt_driver {
    uint32_t source; /* MT_NONE if the joint only follows its anchor */
    uint32_t other;
    float share;
    vec3s twist_axis; /* if not zero, the share is only of the twist about this */
    bool travels;     /* a creature's joint that takes on the source's movement too */
} mt_driver;

/* Zeroed is empty. */
typedef struct mt_pairing {
    mt_figure source, target;
    mt_driver *drivers; /* for each joint of the target */
    uint32_t *partners; /* for each joint of the source, its joint of the target or MT_NONE */
    float scale;        /* from the source's lengths to the target's */
} mt_pairing;

/* Has one joint drive another, unless either is MT_NONE. */
static inline void mt_pair(mt_pairing *pairing, uint32_t source, uint32_t target) {
    if (source != MT_NONE && target != MT_NONE) {
        pairing->drivers[target] = (mt_driver){.source = source, .other = source};
        if (pairing->partners[source] == MT_NONE) {
            pairing->partners[source] = target;
        }
    }
}

/* Pairs the parts of two humanoids. */
void mt_pair_humanoids(mt_pairing *pairing);

/* For other skeletons, once they are paired: turns the source the target's way, compares their
 * sizes, and finds the joints that travel. */
mt_status mt_fit_creatures(mt_pairing *pairing, const mt_animation *animation);

#endif
