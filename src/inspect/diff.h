/* What the parts of mt_diff share. */
#ifndef MT_INSPECT_DIFF_H
#define MT_INSPECT_DIFF_H

#include "mesh/attributes.h"
#include "mesh/model.h"

#include <meshtool/inspect.h>

/* One of the two models, in the pose being compared. */
typedef struct mt_diff_side {
    const mt_model *model;
    mt_model view;             /* with the pose's attribute values */
    mt_indexed_mesh *mesh;     /* its `source_indices` are indices into `positions` */
    const mt_dvec3 *positions; /* doubles, so that map coordinates count */
} mt_diff_side;

typedef struct mt_differ {
    mt_diff_side sides[2];
    uint32_t *joint_map; /* the first model's joint for each of the second's; NULL if the same */
    mt_mismatch *mismatches;
    const mt_context *context;
} mt_differ;

/* Records a difference that is not a number. Only the first few of each kind are kept. */
mt_status mt_add_mismatch(mt_differ *differ, const char *kind, const char *format, ...)
    MT_PRINTF(3, 4);

/* Compares the materials of the submesh at this index in both meshes. */
mt_status mt_diff_materials(mt_differ *differ, size_t submesh);

/* Compares all the materials, by name: for MTL files, which have no submeshes. */
mt_status mt_diff_libraries(mt_differ *differ);

/* Whether both meshes have a submesh at this index, of one primitive and length. */
bool mt_submeshes_pair(const mt_differ *differ, size_t submesh);

/* Adds one pose's errors. Until the last, `rms_error` holds the sum of their squares. */
void mt_diff_attribute(const mt_differ *differ, const char *pose, mt_attribute_difference *total);

#endif
