/* The rig: joints, the names and kinds of morphs, and animations. Arrays are base/array.h's. */
#ifndef MT_RIG_RIG_H
#define MT_RIG_RIG_H

#include "base/array.h"
#include "base/linear.h"
#include "base/names.h"
#include "base/report.h"
#include "rig/mmd_rules.h"

#include <meshtool/rig.h>

/* Vertices store joints as 16 bits. */
enum { MT_MAX_JOINTS = 65535 };

#define MT_IDENTITY_TRANSFORM ((mt_transform){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}})

/* What a morph does to vertices is in the model's morph target of the same index. */
typedef struct mt_morph {
    char *name; /* several may share one, and a pose then sets them all */
    float rest_weight;
} mt_morph;

typedef enum mt_channel {
    MT_CHANNEL_TRANSLATION, /* 3 floats a key */
    MT_CHANNEL_ROTATION,    /* 4 */
    MT_CHANNEL_SCALE,       /* 3 */
    MT_CHANNEL_MORPH        /* 1 */
} mt_channel;

static inline size_t mt_channel_floats(mt_channel channel) {
    return channel == MT_CHANNEL_MORPH ? 1 : channel == MT_CHANNEL_ROTATION ? 4 : 3;
}

static inline float *mt_transform_part(mt_transform *transform, mt_channel channel) {
    return channel == MT_CHANNEL_TRANSLATION ? transform->translation
           : channel == MT_CHANNEL_ROTATION  ? transform->rotation
                                             : transform->scale;
}

typedef enum mt_interpolation {
    MT_STEP,
    MT_LINEAR,      /* slerp, for rotations */
    MT_CUBIC_SPLINE /* as in glTF: each key has an in-tangent, a value and an out-tangent */
} mt_interpolation;

/* MMD's easing: the inner control points of a cubic Bezier curve from (0, 0) to (127, 127). */
typedef struct mt_easing {
    uint8_t x1, y1, x2, y2;
} mt_easing;

/* Replaces one part of a joint's rest transform, or a morph's rest weight. */
typedef struct mt_track {
    mt_channel channel;
    uint32_t target; /* a joint, or a morph */
    mt_interpolation interpolation;
    float *times; /* seconds, never decreasing; at least one */
    float *values;
    /* Optional, for MT_LINEAR: how each key is approached. A key has one for a rotation, and one
     * per axis for a translation. */
    mt_easing *easings;
} mt_track;

/* From `time` on, the IK chain that reaches for `joint` is on or off. */
typedef struct mt_ik_switch {
    float time;
    uint32_t joint;
    bool off;
} mt_ik_switch;

typedef struct mt_animation {
    char *name;
    double duration;
    mt_track *tracks;
    mt_ik_switch *ik_switches; /* by joint, then by time */
    bool is_motion; /* MMD's: the rig's rules apply on top of its tracks, so writers get it baked */
    bool superseded; /* by an animation made from its poses, so writers skip it */
} mt_animation;

/* Maps x to scale * x[source] + translation, axis by axis. The scales differ only in sign. */
typedef struct mt_rig_placement {
    int source[3];
    double scale[3];
    double translation[3];
} mt_rig_placement;

struct mt_rig {
    mt_joint *joints;
    mt_names joint_names; /* owns the joints' names, in the same order */
    uint32_t *order;      /* parents before children; set by mt_rig_finish */
    mt_morph *morphs;
    mt_animation *animations;
    bool rest_is_bind; /* so the rest pose's skin matrices are exactly the identity */
    mt_mmd_rules mmd;
    bool placed;
    mt_rig_placement placement;
};

mt_status mt_rig_create(mt_rig **rig);
mt_status mt_rig_copy(const mt_rig *rig, mt_rig **copy);
void mt_rig_free(mt_rig *rig);

/* Frees what the animation holds. */
void mt_animation_clear(mt_animation *animation);

/* Appends a root joint at the identity, named `name`, or "name#number" if that is taken. The caller
 * fills in mt_last(rig->joints). Refuses to pass MT_MAX_JOINTS. */
mt_status mt_rig_add_joint(mt_rig *rig, const char *name, size_t number, mt_place where,
                           const mt_context *context);

/* Call once the joints are in: refuses cycles and parents out of range, and sets `order`. */
mt_status mt_rig_finish(mt_rig *rig, mt_place where, const mt_context *context);

/* Fills in each joint's rest transform in model space. */
void mt_rig_rest_matrices(const mt_rig *rig, mat4s *matrices);

mat4s mt_transform_matrix(const mt_transform *transform);

/* Splits a matrix, mirrored or with zero scale too. Returns false if shear had to be dropped. */
bool mt_transform_of_matrix(mat4s matrix, mt_transform *transform);

/* Works in doubles, so that tiny scales survive. Returns false if there is no finite inverse. */
bool mt_affine_invert(mat4s matrix, mat4s *inverse);

/* A whole column at a time, in one order of operations on every CPU. */
typedef float mt_column __attribute__((vector_size(16), aligned(4), may_alias));

/* `inner`'s last row is taken to be 0, 0, 0, 1. */
static inline mat4s mt_affine_multiply(mat4s outer, mat4s inner) {
    const mt_column *left = (const mt_column *)outer.raw;
    mat4s product;
    mt_column *columns = (mt_column *)product.raw;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const float *right = inner.raw[i];
        columns[i] = left[0] * right[0] + left[1] * right[1] + left[2] * right[2];
    }
    columns[3] += left[3];
    return product;
}

/* A joint's transform in model space, given its parent's in `matrices`. */
static inline mat4s mt_model_space(const mt_transform *local, uint32_t parent,
                                   const mat4s *matrices) {
    const mat4s matrix = mt_transform_matrix(local);
    return parent == MT_NONE ? matrix : mt_affine_multiply(matrices[parent], matrix);
}

/* No early exit, so that it compiles to vector code. */
static inline bool mt_floats_are_finite(const float *numbers, size_t count) {
    int finite = 1;
    for (size_t i = 0; i < count; i++) {
        finite &= fabsf(numbers[i]) <= FLT_MAX;
    }
    return finite;
}

/* Follows a model whose vertices were moved by `matrix`: a signed swap of axes, a uniform scale and
 * a translation. Joints, animations and pose files stay in their own space, and each evaluated
 * skin matrix S becomes matrix * S * inverse(matrix). */
void mt_rig_place(mt_rig *rig, const double matrix[16]);

/* Turns a skin matrix of the rig's own space into one of the placed model's. */
void mt_rig_place_skin_matrix(const mt_rig *rig, float matrix[16]);

/* The joint as it is in the placed model's space. */
mt_joint mt_rig_placed_joint(const mt_rig *rig, size_t joint);

/* Moves the joints and plain animations into that space for good. MMD's rules stay behind. */
void mt_rig_apply_placement(mt_rig *rig);

/* A copy for writers, whose joints, inverse binds and animations are in the placed model's space,
 * and which holds only what glTF can. Motions are baked, and MMD's rules are then dropped. */
mt_status mt_rig_copy_for_export(const mt_rig *rig, const mt_context *context, mt_rig **copy);

#endif
