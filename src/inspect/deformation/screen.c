#include "inspect/deformation/screen.h"

typedef struct pair_key {
    const mt_screen *screen;
    uint32_t joints[2];
} pair_key;

static bool has_joints(const void *wanted, uint32_t index) {
    const pair_key *key = wanted;
    return memcmp(key->screen->pairs[index].joints, key->joints, sizeof key->joints) == 0;
}

mt_status mt_screen_add(mt_screen *screen, uint32_t joint, uint32_t other, mt_suspect suspect,
                        mt_dvec3 point) {
    const pair_key key = {screen, {MT_MIN(joint, other), MT_MAX(joint, other)}};
    const uint64_t hash = mt_hash(key.joints, sizeof key.joints);
    uint32_t index = mt_index_table_find(&screen->table, hash, has_joints, &key);
    if (index == MT_NONE) {
        index = (uint32_t)mt_count(screen->pairs);
        MT_TRY(mt_push(screen->pairs, (mt_screened_pair){.joints = {key.joints[0], key.joints[1]},
                                                         .threshold = INFINITY,
                                                         .bounds = MT_EMPTY_BOUNDS}));
        MT_TRY(mt_index_table_add(&screen->table, hash, index));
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
    mt_index_table_free(&screen->table);
}
