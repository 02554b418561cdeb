/* One of a model's pools of values, as a mesh that a skinner can pose. A model keeps positions,
 * normals and the rest apart, so each is a strand of its own. */
#ifndef MT_SKIN_MODEL_STRAND_H
#define MT_SKIN_MODEL_STRAND_H

#include "skin/model/split.h"
#include "skin/skinner.h"

/* Zeroed is one that no pose changes. It must stay put, and its model must outlive it. */
typedef struct mt_strand {
    mt_skinner *skinner;
    mt_vertex_descriptor layout;
    size_t width;
    mt_split split; /* empty for positions */

    /* The skinner's mesh, and what that points at. */
    mt_indexed_mesh mesh;
    struct mt_deformers deformers;
    float *values, *origins, *weights;
    uint16_t *joints;
    mt_blending *blendings;

    /* Values that pass through as they are, such as a normal of zero. */
    uint32_t *unusable;
    float *unusable_values;
} mt_strand;

mt_status mt_strand_of_positions(const mt_model *model, const mt_skinner_options *options,
                                 const mt_context *context, mt_strand *strand);
mt_status mt_strand_of_corners(const mt_model *model, uint32_t kind,
                               const mt_skinner_options *options, const mt_context *context,
                               mt_strand *strand);

/* Also for a strand whose making failed. */
void mt_strand_free(mt_strand *strand);

/* Resizes the array `values`, and fills it with the one pose that `pose` describes. */
mt_status mt_strand_pose(const mt_strand *strand, mt_skin_job pose, float **values,
                         const mt_context *context);

#endif
