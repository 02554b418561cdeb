/* How a summary is stored. */
#ifndef MT_INSPECT_SUMMARY_H
#define MT_INSPECT_SUMMARY_H

#include "base/array.h"

#include <meshtool/inspect.h>

/* A zeroed summary. mt_summary_free releases its `objects`, `groups` and `submeshes`, which must be
 * base/array.h's arrays or NULL. The parts' names are borrowed. */
static inline mt_status mt_summary_create(mt_summary **summary) {
    *summary = calloc(1, sizeof **summary);
    return mt_allocated(*summary);
}

/* Sets the summary's bounds to those of the model's faces, and adds their area to its own. */
mt_status mt_measure_faces(const mt_model *model, mt_pool *pool, mt_summary *summary);

#endif
