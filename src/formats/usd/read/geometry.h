/* Filling a scene's mesh from the values of a Mesh prim. */
#ifndef MT_FORMATS_USD_READ_GEOMETRY_H
#define MT_FORMATS_USD_READ_GEOMETRY_H

#include "formats/usd/read/primvars.h"

/* Both have no padding, since their bytes tell whether two prims can share a mesh. */
typedef struct usd_surface {
    const usd_value *points, *face_sizes, *corners;
    usd_primvars primvars;
    uint32_t material;    /* of the faces that are in no subset */
    uint32_t joint_count; /* 0 if it is not skinned */
    uint16_t is_left_handed, is_faceted;
    uint32_t blend; /* an mt_blend */
} usd_surface;

/* A subset, whose `indices` are faces, or a blend shape, whose `indices` are points. */
typedef struct usd_part {
    const usd_value *indices, *offsets, *normal_offsets, *rest_weight;
    const char *shape_name; /* NULL for a subset */
    size_t material;
} usd_part;

/* `parts` is an array. */
mt_status mt_usd_fill_mesh(usd_reader *reader, const usd_prim *prim, const usd_surface *surface,
                           const usd_part *parts, mt_scene_mesh *mesh);

#endif
