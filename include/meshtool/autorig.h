/* Giving a model a skeleton and weights.
 *
 * A model is taken as it stands in its rest pose, and a skeleton as it stands in its own. A model
 * without extent is MT_INVALID_INPUT. After a failure, a model is fit only to be freed. */
#ifndef MESHTOOL_AUTORIG_H
#define MESHTOOL_AUTORIG_H

#include <meshtool/model.h>

MT_BEGIN_DECLARATIONS

/* Reads the joints and clips of a model, if the options or the path name its format, or else the
 * joints of a rig file. The caller frees `*skeleton`. A file without joints is MT_INVALID_INPUT. */
MT_API mt_status mt_skeleton_read(const mt_input *input, const mt_read_options *options,
                                  const mt_context *context, mt_rig **skeleton);

/* Fits a symmetric skeleton with VRM's joint names to a figure in a T or A pose. The figure must
 * stand along +Y and face +Z once turned by `axes`, which are as in mt_placement or NULL. Any other
 * shape is MT_INVALID_INPUT. The caller frees `*skeleton`, which is in the model's own space. */
MT_API mt_status mt_fit_humanoid(const mt_model *model, const int axes[3],
                                 const mt_context *context, mt_rig **skeleton);

/* The next two replace the model's rig with a copy of another's joints and clips, and give every
 * position from 1 to `max_weights` weights; 0 means four. */

/* Computes weights for a skeleton that stands in the mesh. */
MT_API mt_status mt_model_bind(mt_model *model, const mt_rig *skeleton, uint32_t max_weights,
                               const mt_context *context);

/* Takes the weights of a model of nearly the same shape. A source without weighted faces, or with
 * none near the model, is MT_INVALID_INPUT. */
MT_API mt_status mt_model_transfer_weights(mt_model *model, const mt_model *source,
                                           uint32_t max_weights, const mt_context *context);

MT_END_DECLARATIONS

#endif
