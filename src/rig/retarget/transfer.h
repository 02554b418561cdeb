/* Carrying one pose over from the source to the target. */
#ifndef MT_RIG_RETARGET_TRANSFER_H
#define MT_RIG_RETARGET_TRANSFER_H

#include "rig/retarget/footing.h"
#include "rig/retarget/pairing.h"

/* In figure space. The source's turns are from its T pose, and the target's from its rest pose. */
typedef struct mt_posed_joint {
    versors turn;
    vec3s point;
} mt_posed_joint;

/* Zeroed is empty. */
typedef struct mt_transfer {
    mt_pairing *pairing;
    mt_posed_joint *source, *target;
} mt_transfer;

/* Both figures start in their reference poses. The caller clears it, after a failure too. */
mt_status mt_transfer_init(mt_transfer *transfer, mt_pairing *pairing);
void mt_transfer_clear(mt_transfer *transfer);

/* Poses the source, and gives the target its turns. */
void mt_transfer_pose(mt_transfer *transfer, const mt_animation *animation, float time);

/* For humanoids: where the legs now are, and moving the target as the footing says. */
void mt_transfer_stances(const mt_transfer *transfer, mt_stance *source, mt_stance *target);
void mt_transfer_step(mt_transfer *transfer, const mt_footing *footing);

/* Changes the target's rest transforms, in `locals`, into its pose. */
void mt_transfer_locals(const mt_transfer *transfer, mt_transform *locals);

#endif
