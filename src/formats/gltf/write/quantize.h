/* Storing floats in fewer bits. Each function changes float elements only if the options ask for
 * that and their limits allow it. The new data lasts until the next call. */
#ifndef MT_FORMATS_GLTF_WRITE_QUANTIZE_H
#define MT_FORMATS_GLTF_WRITE_QUANTIZE_H

#include "formats/gltf/write/writer.h"

/* The most that a component may change; infinite if the options set no limit. */
double mt_gltf_error_limit(const mt_gltf_writer *writer, mt_attribute attribute);

/* Whether weights and keys may lose bits. A limit on positions forbids it, since they move those.
 */
bool mt_gltf_quantizes_motion(const mt_gltf_writer *writer);

/* `grid` is for positions. Directions are unit length, and colours and weights from 0 to 1. */
mt_status mt_gltf_quantize_attribute(mt_gltf_writer *writer, mt_attribute meaning,
                                     const mt_gltf_grid *grid, mt_gltf_elements *elements);

/* A morph's deltas. Those of positions are measured in the grid's steps from here on. */
mt_status mt_gltf_quantize_deltas(mt_gltf_writer *writer, mt_attribute meaning,
                                  const mt_gltf_grid *grid, mt_gltf_elements *elements);

/* Of all the floats, and 0. */
void mt_gltf_find_range(const mt_gltf_elements *elements, float *low, float *high);

/* What each component of a key may be off by. */
float mt_gltf_key_tolerance(const mt_gltf_writer *writer, const mt_track *track);

/* Sets the elements to a fitted track's values. */
mt_status mt_gltf_quantize_keys(mt_gltf_writer *writer, const mt_track *track,
                                mt_gltf_elements *elements);

#endif
