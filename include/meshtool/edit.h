/* Making and changing models.
 *
 * An argument outside its range is MT_BAD_REQUEST, and a result with too many faces or corners is
 * MT_INVALID_INPUT. After a failed edit, a model is fit only to be freed. */
#ifndef MESHTOOL_EDIT_H
#define MESHTOOL_EDIT_H

#include <meshtool/model.h>

MT_BEGIN_DECLARATIONS

typedef enum mt_shape {
    MT_SHAPE_PLANE,
    MT_SHAPE_BOX,
    MT_SHAPE_SPHERE,
    MT_SHAPE_HEMISPHERE,
    MT_SHAPE_ICOSAHEDRON,
    MT_SHAPE_CYLINDER,
    MT_SHAPE_CONE,
    MT_SHAPE_CAPSULE
} mt_shape;

typedef struct mt_shape_options {
    double extent[3];     /* the full size on each axis; all zero for the shape's default */
    uint32_t segments[2]; /* around and along; 0 for the shape's default */
} mt_shape_options;

/* Makes a shape that is centred on the origin. The caller frees `*model`. */
MT_API mt_status mt_model_generate(mt_shape kind, const mt_shape_options *options,
                                   const mt_context *context, mt_model **model);

typedef enum mt_select_by { MT_SELECT_MATERIAL, MT_SELECT_OBJECT, MT_SELECT_GROUP } mt_select_by;

typedef struct mt_selector {
    mt_select_by by;
    const char *pattern; /* a shell glob */
} mt_selector;

/* Keeps the faces that any selector matches, and what they use. None is MT_INVALID_INPUT. */
MT_API mt_status mt_model_select(mt_model *model, const mt_selector *selectors, size_t count,
                                 const mt_context *context);

/* Copies one submesh's faces, what they use and the rig. `material` may be MT_NONE. The caller
 * frees `*part`, which is empty if there is no such submesh. Fails only for memory. */
MT_API mt_status mt_model_extract(const mt_model *model, uint32_t material, mt_primitive primitive,
                                  mt_model **part);

/* The steps apply in this order. A mirror also reverses faces and tangents, and the rig follows. */
typedef struct mt_placement {
    int axes[3];  /* the source of each axis: 1, 2, 3 for x, y, z, or negated; zeros keep them */
    double scale; /* 0 means 1 */
    double translation[3];
    bool center; /* move the middle of the bounds, in bind space, to the origin */
} mt_placement;

/* A position or joint that overflows is MT_INVALID_INPUT. */
MT_API mt_status mt_model_place(mt_model *model, const mt_placement *placement,
                                const mt_context *context);

/* Reverses each polygon's corners, keeping its first one first. Normals stay as they are. */
MT_API void mt_model_flip_winding(mt_model *model);

/* Turns polygons into triangles, or into their unique edges or points. */
MT_API mt_status mt_model_set_primitive(mt_model *model, mt_primitive primitive,
                                        const mt_context *context);

typedef enum mt_normals { MT_NORMALS_SMOOTH, MT_NORMALS_FLAT, MT_NORMALS_NONE } mt_normals;

/* Replaces all normals. Smooth ones are weighted by angle, honour smoothing groups and break at
 * edges sharper than `crease` degrees; 180 never breaks. */
MT_API mt_status mt_model_set_normals(mt_model *model, mt_normals normals, double crease,
                                      const mt_context *context);

/* Merges positions within `epsilon` of each other, and other attributes of equal value. Positions
 * whose colours, weights or morphs differ stay apart. Every face stays, even one that collapses. */
MT_API mt_status mt_model_weld(mt_model *model, double epsilon, const mt_context *context);

/* Catmull-Clark. A result past the size limit is refused before any work. */
MT_API mt_status mt_model_subdivide(mt_model *model, unsigned levels, const mt_context *context);

/* Welds exact duplicates and triangulates, then keeps about `ratio` of each submesh's triangles
 * without opening cracks. This and the next are MT_IO_ERROR if meshoptimizer is not installed. */
MT_API mt_status mt_model_simplify(mt_model *model, double ratio, const mt_context *context);

typedef struct mt_simplify_options {
    double ratio;     /* 0 goes as far as `max_error` allows */
    double max_error; /* as a share of the longest side of the model's bounds; 0 sets no limit */
    bool hard;        /* also collapse across seams, borders, materials and flat shading */
} mt_simplify_options;

/* The same with options. The ratio is that of the whole model, and no submesh vanishes. */
MT_API mt_status mt_model_simplify_with(mt_model *model, const mt_simplify_options *options,
                                        const mt_context *context);

/* Triangulates, then orders each submesh for the vertex cache, overdraw and vertex fetch. */
MT_API mt_status mt_model_optimize(mt_model *model, const mt_context *context);

/* Moves the vertices to the rig's rest pose and removes the rig. Does nothing without one. A
 * rest pose that does not fit float32 is MT_INVALID_INPUT. */
MT_API mt_status mt_model_bake_rest_pose(mt_model *model, const mt_context *context);

/* The same, but the model gets a new rig of just the joints, for a .meshbin to store. It moves no
 * vertex, and has no morphs or animations. Pointers into the old rig are no longer valid. */
MT_API mt_status mt_model_bake_keeping_joints(mt_model *model, const mt_context *context);

/* Keeps the `most` largest weights of each position, scaled to sum to 1, and warns if any had more.
 * A rig that is read later, and subdividing, keep to the limit too. It may be MT_ALL_WEIGHTS, and 0
 * is MT_BAD_REQUEST. */
MT_API mt_status mt_model_limit_weights(mt_model *model, uint32_t most, const mt_context *context);

MT_END_DECLARATIONS

#endif
