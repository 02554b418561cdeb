/* One of the scene's meshes while it is read. Its parts are decoded by separate tasks, each of
 * which writes only fields of its own. */
#ifndef MT_FORMATS_FBX_GEOMETRY_MESH_H
#define MT_FORMATS_FBX_GEOMETRY_MESH_H

#include "formats/fbx/reader.h"

/* A layer element: values, and a way to map them to corners. */
typedef struct fbx_element {
    const fbx_record *record;
    const struct fbx_element_type *type;
    mt_vertex_stream stream;
} fbx_element;

typedef struct fbx_cluster {
    const fbx_record *record;
    uint32_t joint;
    uint32_t *positions; /* as stored, until the weight table is made */
    float *weights;
} fbx_cluster;

typedef struct fbx_shape {
    const fbx_record *record;
    const fbx_record *percentages; /* Blender's share for each vertex, or NULL */
} fbx_shape;

typedef struct fbx_mesh {
    const fbx_object *object;
    mt_model *geometry;
    uint32_t *materials;    /* the scene's, for each of the mesh's own numbers */
    uint32_t last_position; /* the highest that a corner names */
    bool has_short_faces;

    fbx_element *elements;

    const fbx_record *skin_record;
    uint32_t skin;   /* the scene's, or MT_NONE */
    uint32_t holder; /* the node of its first instance, which unweighted vertices follow */
    fbx_cluster *clusters;
    bool has_unweighted;

    fbx_shape *shapes; /* one for each morph target */
    struct fbx_mesh_slider {
        const fbx_object *owner; /* what curves are connected to; NULL for the instance's node */
        fbx_slider slider;       /* its morphs count from the mesh's first */
    } * sliders;
} fbx_mesh;

#endif
