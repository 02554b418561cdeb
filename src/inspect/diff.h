/* What the parts of mt_diff share. */
#ifndef MT_INSPECT_DIFF_H
#define MT_INSPECT_DIFF_H

#include "mesh/attributes.h"
#include "mesh/nearest.h"
#include "skin/posed_mesh.h"

#include <meshtool/inspect.h>

/* One of the two models, in the pose being compared. */
typedef struct mt_diff_side {
    const mt_model *model;
    mt_model view;             /* with the pose's attribute values */
    mt_indexed_mesh *mesh;     /* its `source_indices` are indices into `positions` */
    const mt_dvec3 *positions; /* doubles, so that map coordinates count */
    mt_posed_mesh posed;       /* its `mesh` has the pose's other attributes */
    mt_dvec3 *skinned, *rest;  /* positions; NULL unless the model is skinned */

    float *joint_matrices; /* as last evaluated */

    /* Only for comparing surfaces. */
    uint32_t *triangles; /* three positions each; a line or a point repeats its last */
    mt_triangle_tree tree;
    struct mt_surface_sample *samples;
} mt_diff_side;

static inline const char *mt_side_name(size_t side) {
    return side == 0 ? "first" : "second";
}

/* A vertex of each mesh, and how many corners pair the two. */
typedef struct mt_vertex_pair {
    uint32_t vertices[2];
    uint32_t corners;
} mt_vertex_pair;

/* One attribute's errors in one pose. */
typedef struct mt_pose_errors {
    double squares, most;
    uint64_t count;
    size_t side;       /* with `position`, where the most is */
    uint32_t position; /* MT_NONE if nothing was measured */
    uint32_t vertex;   /* the first mesh's, there */
    const char *joint; /* whose weight differs there, or NULL */
} mt_pose_errors;

typedef struct mt_differ {
    mt_diff_options options;
    mt_diff_side sides[2];
    uint32_t *joint_map; /* the first model's joint for each of the second's; NULL if the same */
    mt_vertex_pair *pairs;
    float *heat[2]; /* with `keep_heat`: the error at each position, as last measured */
    mt_mismatch *mismatches;
    const mt_context *context;
} mt_differ;

/* Without any mesh, only the joints can show how two clips differ. */
static inline bool mt_compares_skeletons(const mt_differ *differ) {
    return mt_count(differ->sides[0].model->positions) +
               mt_count(differ->sides[1].model->positions) ==
           0;
}

static inline void mt_add_heat(const mt_differ *differ, size_t side, uint32_t position,
                               double error) {
    float *heat = differ->heat[side];
    if (heat && error > heat[position]) {
        heat[position] = (float)error;
    }
}

/* Records a difference that is not a number. Only the first few of each kind are kept. */
mt_status mt_add_mismatch(mt_differ *differ, const char *kind, const char *format, ...)
    MT_PRINTF(3, 4);

/* Compares the materials of the submesh at this index in both meshes. */
mt_status mt_diff_materials(mt_differ *differ, size_t submesh);

/* Compares all the materials, by name: for MTL files, which have no submeshes. */
mt_status mt_diff_libraries(mt_differ *differ);

/* Whether both meshes have a submesh at this index, of one primitive and length. */
bool mt_submeshes_pair(const mt_differ *differ, size_t submesh);

/* Sets `pairs` from the meshes' corners. */
mt_status mt_pair_corners(mt_differ *differ);

/* `is_first_look` is false if the models' own values have been measured before, in another pose. */
mt_pose_errors mt_diff_attribute(const mt_differ *differ, mt_attribute attribute,
                                 bool is_first_look);

/* Measures from each side's vertices, and the middles of its triangles, to the other's surface. A
 * distance that is at most `negligible` may be overstated up to that. */
mt_status mt_diff_surfaces(mt_differ *differ, double negligible, mt_pose_errors *errors);

/* Compares the joints and the names of the morphs. Joints may move by `tolerance`. */
mt_status mt_diff_rigs(mt_differ *differ, double tolerance);

/* Raises `*furthest` to the largest distance between twin joints, or between their axes. */
mt_status mt_diff_joint_poses(mt_differ *differ, const mt_poses *const poses[2], size_t pose,
                              double *furthest);

/* Fills the empty array `*partners` with the index of the second side's take for each of the
 * first's, or MT_NONE. Records those that have no partner. */
mt_status mt_pair_takes(mt_differ *differ, uint32_t **partners);

/* Points both sides at a pose of their batches, or at the models as they are for pose 0. */
mt_status mt_set_batch_pose(mt_differ *differ, size_t pose);

/* After that, puts one side in a pose of a list. The first call gives NULL, for the rest pose. */
mt_status mt_set_skinned_pose(mt_differ *differ, size_t index, const mt_poses *poses, size_t pose);
void mt_diff_side_free(mt_diff_side *side);

#endif
