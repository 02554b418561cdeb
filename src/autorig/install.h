/* Putting a new rig in a model. */
#ifndef MT_AUTORIG_INSTALL_H
#define MT_AUTORIG_INSTALL_H

#include "mesh/model.h"
#include "rig/rig.h"

/* Moves the model to its rest pose, and gives it a copy of the skeleton's joints and clips, bound
 * where they rest. The model keeps its morphs if it can, and is left without weights. */
mt_status mt_install_skeleton(mt_model *model, const mt_rig *skeleton, uint32_t max_weights,
                              const mt_context *context);

#endif
