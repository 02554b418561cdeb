/* The state that the steps of reading share. Arrays are base/array.h's. */
#ifndef MT_FORMATS_GLTF_READ_READER_H
#define MT_FORMATS_GLTF_READ_READER_H

#include "base/math/daffine.h"
#include "formats/gltf/omissions.h"
#include "formats/gltf/read/accessor.h"
#include "mesh/model.h"
#include "rig/rig.h"

/* What a primitive, attribute, morph or track costs from the allowance, beside its numbers. */
enum { MT_GLTF_RECORD_COST = 64 };

/* Indices are MT_NONE where there is none. */
typedef struct mt_gltf_node {
    const char *name; /* or NULL */
    uint32_t parent, mesh, skin;
    mt_daffine local, world;
    mt_transform rest;
    bool sheared;  /* `rest` is not all of `local` */
    bool mirrored; /* unlike the determinant of `world`, this survives a scale of zero */
    bool in_scene;
    bool animated;
    bool starts_tiny; /* it or an ancestor rests at a small scale that an animation changes */
    uint32_t joint;   /* the joint that is named after it */

    /* For its mesh. A rigid one is moved by `to_bind`, then weighted wholly to `mesh_joint`. */
    mt_daffine to_bind;
    uint32_t mesh_joint;
    uint32_t first_morph, morph_count;
} mt_gltf_node;

typedef struct mt_gltf_reader {
    mt_gltf_document document;
    mt_model *model;
    mt_gltf_node *nodes;
    uint32_t *order;        /* of all nodes, parents first */
    uint32_t *instances;    /* the scene's nodes that have a mesh */
    uint32_t **skin_joints; /* per skin that is used: the rig's joint for each of its own */
    bool *mirroring_joints; /* per joint: whether its skin matrix mirrors, at rest */
    mt_weight_faults weight_faults;
    uint64_t non_finite_count;

    /* Scratch. */
    float *floats;
    uint32_t *integers;
    uint32_t *indices;
    mt_joint_weight *weights;
} mt_gltf_reader;

/* The steps, in order. The third gives the model a rig, unless nothing in the scene can move. */
mt_status mt_gltf_read_materials(mt_gltf_reader *reader);
mt_status mt_gltf_read_nodes(mt_gltf_reader *reader);
mt_status mt_gltf_read_rig(mt_gltf_reader *reader);
mt_status mt_gltf_read_meshes(mt_gltf_reader *reader);
mt_status mt_gltf_read_animations(mt_gltf_reader *reader);

/* Sets `animated` and `starts_tiny`. */
mt_status mt_gltf_mark_animated_nodes(mt_gltf_reader *reader);

/* A stretch of one primitive's attribute accessors, and where it went in the model. */
typedef struct mt_gltf_vertices {
    const mt_gltf_node *node;
    mt_gltf_value primitive;
    uint32_t total;      /* the accessors' count */
    mt_gltf_range range; /* the part that is read */
    uint32_t first_position;
    uint32_t first_value[MT_FIXED_STREAMS + 1]; /* MT_NONE for an attribute that it lacks */
} mt_gltf_vertices;

/* Appends positions, attributes, weights and morph deltas, and sets the last two fields. */
mt_status mt_gltf_read_vertices(mt_gltf_reader *reader, mt_gltf_vertices *vertices);

/* Reads the stretch from one attribute's accessor, as mt_gltf_read_floats does. */
mt_status mt_gltf_read_attribute(const mt_gltf_vertices *vertices, mt_gltf_value reference,
                                 size_t width, float **floats, uint64_t *non_finite);

/* Appends the stretch's deltas to its node's morph targets. */
mt_status mt_gltf_read_targets(mt_gltf_reader *reader, const mt_gltf_vertices *vertices);

/* What moves the normals of a node's mesh into bind space, or any other kind of vector. */
static inline mt_daffine mt_gltf_direction_map(const mt_gltf_node *node, uint32_t kind) {
    return kind == MT_STREAM_NORMAL ? mt_daffine_for_normals(&node->to_bind) : node->to_bind;
}

#endif
