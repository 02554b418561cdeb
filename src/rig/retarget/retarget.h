/* Carrying a clip over to another skeleton. docs/motion.md describes the method. */
#ifndef MT_RIG_RETARGET_RETARGET_H
#define MT_RIG_RETARGET_RETARGET_H

#include "rig/bind.h"

/* Fills in the animation and the count of `bound`, which the caller clears, after a failure too. */
mt_status mt_clip_retarget(const mt_clip *clip, const mt_rig *rig, const mt_bind_options *options,
                           const mt_context *context, mt_bound_clip *bound);

#endif
