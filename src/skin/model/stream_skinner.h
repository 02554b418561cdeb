/* A skinner for a model's positions, or for one of its streams. A model indexes those apart, so
 * each is posed as a mesh of its own. */
#ifndef MT_SKIN_MODEL_STREAM_SKINNER_H
#define MT_SKIN_MODEL_STREAM_SKINNER_H

#include "skin/model/split.h"
#include "skin/skinner.h"

/* `skinner` is NULL if no pose changes the values. It must not be moved, and its model must outlive
 * it. */
typedef struct mt_stream_skinner {
    mt_skinner *skinner;
    mt_vertex_descriptor layout;
    size_t width;
    mt_split split; /* empty for positions */

    /* The skinner's mesh, and what that points at. */
    mt_indexed_mesh mesh;
    struct mt_deformers deformers;
    float *values, *origins, *weights;
    uint16_t *joints;
    mt_weight_table extras;
    mt_blending *blendings;

    /* Values that pass through as they are, such as a normal of zero. */
    uint32_t *unusable;
    float *unusable_values;
} mt_stream_skinner;

mt_status mt_stream_skinner_of_positions(const mt_model *model, const mt_skinner_options *options,
                                         const mt_context *context, mt_stream_skinner *self);
mt_status mt_stream_skinner_of_row(const mt_model *model, uint32_t row,
                                   const mt_skinner_options *options, const mt_context *context,
                                   mt_stream_skinner *self);

/* Call it even if creating failed. */
void mt_stream_skinner_free(mt_stream_skinner *self);

/* Resizes the array `values`, and fills it with the one pose that `pose` describes. */
mt_status mt_stream_skinner_pose(const mt_stream_skinner *self, mt_skin_job pose, float **values,
                                 const mt_context *context);

#endif
