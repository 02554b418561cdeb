/* Dividing a scene's mesh into glTF's primitives. Arrays are base/array.h's. */
#ifndef MT_FORMATS_GLTF_WRITE_PARTS_H
#define MT_FORMATS_GLTF_WRITE_PARTS_H

#include "scene/scene.h"

/* One object's share of one submesh. */
typedef struct mt_gltf_part {
    uint32_t object;   /* or MT_NONE */
    uint32_t material; /* the scene's, or MT_NONE */
    mt_primitive primitive;
    bool *has;          /* for each of the geometry's streams: whether any of its corners has it */
    uint32_t *vertices; /* the indexed mesh's */
    uint32_t *indices;  /* into `vertices` */
} mt_gltf_part;

typedef struct mt_gltf_parts {
    const mt_model *geometry;
    mt_indexed_mesh *mesh; /* with every attribute, and texcoords from the top left */
    mt_gltf_part *list;    /* by object, then by first use of the material */
} mt_gltf_parts;

/* A part's vertices keep the mesh's order. Free the parts after a failure too. */
mt_status mt_gltf_find_parts(const mt_scene *scene, size_t mesh, const mt_context *context,
                             mt_gltf_parts *parts);
void mt_gltf_parts_free(mt_gltf_parts *parts);

#endif
