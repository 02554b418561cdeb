/* Blend shapes. Each shape, in-between or not, becomes a morph target. */
#ifndef MT_FORMATS_FBX_GEOMETRY_SHAPES_H
#define MT_FORMATS_FBX_GEOMETRY_SHAPES_H

#include "formats/fbx/geometry/mesh.h"

/* Lists the mesh's shapes and sliders, and gives `out` its morphs and empty targets. */
mt_status mt_fbx_plan_shapes(fbx_reader *reader, fbx_mesh *mesh, mt_scene_mesh *out);

/* Gives the reader the sliders of one instance, whose morphs start at `first_morph`. */
mt_status mt_fbx_add_sliders(fbx_reader *reader, const fbx_mesh *mesh, const fbx_object *model,
                             uint32_t first_morph);

/* A slider fades from each shape to the next, with the bare mesh at 0, and keeps going past the
 * outermost. */
float mt_fbx_shape_weight(const double *stops, size_t shape, double percent);

#endif
