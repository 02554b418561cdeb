/* Choosing how to pair two skeletons, or saying why they cannot be paired. */
#ifndef MT_RIG_RETARGET_PAIR_SKELETONS_H
#define MT_RIG_RETARGET_PAIR_SKELETONS_H

#include "rig/retarget/pairing.h"

typedef struct mt_pairing_request {
    const mt_rig *source, *target;
    const mt_animation *animation; /* of the source */
    const mt_joint_map *map;       /* or NULL */
    const char *file;
} mt_pairing_request;

/* Two humanoids pair by their parts, and other skeletons by the map, or else by name. The caller
 * clears the pairing, after a failure too. */
mt_status mt_pair_skeletons(const mt_pairing_request *request, const mt_context *context,
                            mt_pairing *pairing);
void mt_pairing_clear(mt_pairing *pairing);

#endif
