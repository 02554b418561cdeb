/* Turning over the faces that a pose mirrors, so that they still face outwards. */
#ifndef MT_SKIN_MODEL_WINDING_H
#define MT_SKIN_MODEL_WINDING_H

#include "mesh/model.h"

/* One thread's arrays, which are reused from pose to pose. Zeroed is empty. */
typedef struct mt_winding {
    bool *mirrored;    /* per joint */
    uint32_t *sources; /* per corner: the one whose place it takes */
    uint32_t **lists;  /* the posed indices of each stream, and then of the positions */
} mt_winding;

/* Reverses each polygon that has most of its weight on joints which mirror in one palette and not
 * in the other. Faces come from a reader in the right order for the rest pose. `posed` is a view of
 * `model` with its own table of streams, and then borrows from `winding`. */
mt_status mt_reverse_mirrored_faces(const mt_model *model, const float *rest_palette,
                                    const float *palette, mt_winding *winding, mt_model *posed);

void mt_winding_free(mt_winding *winding);

#endif
