#include "inspect/deformation/screen.h"

mt_status mt_screen_add(mt_screen *screen, uint32_t joint, uint32_t other, mt_suspect suspect,
                        mt_dvec3 point) {
    const uint32_t joints[2] = {MT_MIN(joint, other), MT_MAX(joint, other)};
    uint32_t index;
    MT_TRY(mt_distinct_add(&screen->joint_pairs, joints, sizeof joints, &index));
    if (index == mt_count(screen->pairs)) {
        MT_TRY(mt_push(screen->pairs, (mt_screened_pair){.joints = {joints[0], joints[1]},
                                                         .threshold = INFINITY,
                                                         .bounds = MT_EMPTY_BOUNDS}));
    }
    mt_screened_pair *pair = &screen->pairs[index];
    pair->threshold = MT_MIN(pair->threshold, suspect.threshold);
    mt_bounds_add(&pair->bounds, point);
    return mt_push(pair->suspects, suspect);
}

void mt_screen_free(mt_screen *screen) {
    for (size_t i = 0; i < mt_count(screen->pairs); i++) {
        mt_release(screen->pairs[i].suspects);
    }
    mt_release(screen->pairs);
    mt_distinct_free(&screen->joint_pairs);
}
