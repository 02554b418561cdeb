/* UsdSkel: skeletons, their animations, and the skins that bind meshes to them. */
#ifndef MT_FORMATS_USD_READ_SKELETONS_H
#define MT_FORMATS_USD_READ_SKELETONS_H

#include "formats/usd/read/reader.h"

/* A Skeleton prim's `made` is the index of its latest one. */
typedef struct usd_skeleton {
    uint32_t node; /* its joints are the nodes that follow */
    const usd_value *joints, *bind_transforms;
    const usd_prim *animation; /* or NULL */
} usd_skeleton;

typedef struct usd_deformed {
    const usd_prim *mesh, *skeleton; /* the skeleton is NULL if the mesh is bound to none */
    uint32_t node;
    const usd_value *joints; /* those that its weights index */
    const usd_value *bind_transform;
    mt_blend blend;
} usd_deformed;

/* `node` is the last that was added. */
mt_status mt_usd_read_skeleton(usd_reader *reader, usd_prim *prim, uint32_t node);

mt_status mt_usd_read_binding(usd_reader *reader, const usd_prim *mesh, uint32_t node,
                              usd_deformed *deformed);

/* Gives skins and moving weights to the reader's `deformed` from `first` on, and removes those. */
mt_status mt_usd_bind_meshes(usd_reader *reader, size_t first);

#endif
