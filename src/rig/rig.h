/* The rig: joints, the names and kinds of morphs, and animations. Arrays are base/array.h's. */
#ifndef MT_RIG_RIG_H
#define MT_RIG_RIG_H

#include "base/linear.h"
#include "base/names.h"
#include "base/report.h"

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

typedef enum mt_interpolation {
    MT_STEP,
    MT_LINEAR,      /* slerp, for rotations */
    MT_CUBIC_SPLINE /* as in glTF: each key has an in-tangent, a value and an out-tangent */
} mt_interpolation;

/* Replaces one part of a joint's rest transform, or a morph's rest weight. */
typedef struct mt_track {
    mt_channel channel;
    uint32_t target; /* a joint, or a morph */
    mt_interpolation interpolation;
    float *times; /* seconds, never decreasing; at least one */
    float *values;
} mt_track;

typedef struct mt_animation {
    char *name;
    double duration;
    mt_track *tracks;
} mt_animation;

struct mt_rig {
    mt_joint *joints;
    mt_names joint_names; /* owns the joints' names, in the same order */
    uint32_t *order;      /* parents before children; set by mt_rig_finish */
    mt_morph *morphs;
    mt_animation *animations;
};

mt_status mt_rig_create(mt_rig **rig);
mt_status mt_rig_copy(const mt_rig *rig, mt_rig **copy);
void mt_rig_free(mt_rig *rig);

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

/* Follows a model whose vertices were moved by `matrix`: a signed swap of axes, a uniform scale and
 * a translation. Joints, animations and pose files stay in their own space, and each evaluated
 * skin matrix S becomes matrix * S * inverse(matrix). */
void mt_rig_place(mt_rig *rig, const double matrix[16]);

/* A copy for writers, whose joints, inverse binds and animations are in the placed model's space,
 * and which holds only what glTF can. Warns of what that leaves out, such as IK. */
mt_status mt_rig_copy_for_export(const mt_rig *rig, const mt_context *context, mt_rig **copy);

#endif
