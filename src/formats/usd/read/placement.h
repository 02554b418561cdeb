/* Where a node is at any time: a stack of operations, each driven by an attribute. Results are in
 * metres, and a root's also turns Z up into Y up. */
#ifndef MT_FORMATS_USD_READ_PLACEMENT_H
#define MT_FORMATS_USD_READ_PLACEMENT_H

#include "formats/usd/read/reader.h"

typedef enum usd_operation_kind {
    USD_TRANSLATE,
    USD_ORIENT,
    USD_SCALE,
    USD_ROTATE,
    USD_MATRIX
} usd_operation_kind;

typedef struct usd_operation {
    usd_operation_kind kind;
    char axes[4]; /* such as "X" or "ZXY"; empty where the kind says all */
    bool is_inverse, is_array;
    usd_attribute attribute;
} usd_operation;

/* The last operation is the first that acts on a point. */
typedef struct usd_placement {
    const usd_operation *operations;
    size_t count;
    size_t item; /* of attributes that are arrays */
    uint32_t node;
    const usd_prim *prim; /* for messages */
} usd_placement;

/* Reads the prim's xformOpOrder. `*resets` says whether it ignores its parent's transform. */
mt_status mt_usd_read_operations(usd_reader *reader, const usd_prim *prim, usd_placement *placement,
                                 bool *resets);

/* The same from three arrays, which hold translations, rotations and scales. */
mt_status mt_usd_read_arrays(usd_reader *reader, const usd_prim *prim, const char *const names[3],
                             usd_placement *placement);

/* Whether it is at most a translation, a quaternion and a scale, so that keys stay keys. */
bool mt_usd_is_plain(const usd_placement *placement);

/* Sets the transform of `posed`, which may be a copy of the placement's node. */
mt_status mt_usd_pose(usd_reader *reader, const usd_placement *placement, usd_moment moment,
                      mt_scene_node *posed);

/* Poses the node at rest, and remembers it for the clips if it has time samples. */
mt_status mt_usd_place(usd_reader *reader, const usd_placement *placement);

/* One matrix of a value, in metres; or the identity if it has none. */
mt_daffine mt_usd_matrix(const usd_reader *reader, const usd_value *value, size_t item);

#endif
