/* Skeletons, morphs and animations, and the poses made from them. */
#ifndef MESHTOOL_RIG_H
#define MESHTOOL_RIG_H

#include <meshtool/core.h>

MT_BEGIN_DECLARATIONS

/* Belongs to its model, or to the caller who built it. A NULL const rig has nothing in it. */
typedef struct mt_rig mt_rig;

typedef struct mt_transform {
    float translation[3];
    float rotation[4]; /* xyzw */
    float scale[3];
} mt_transform;

typedef struct mt_joint {
    const char *name;       /* unique within the rig */
    uint32_t parent;        /* MT_NONE for a root; may come later in the list */
    mt_transform rest;      /* in the parent's space */
    float inverse_bind[16]; /* column-major */
} mt_joint;

/* A joint's rotation, scale or inverse bind may be left all zero. They then are no turn, 1, and the
 * inverse of the joint's rest transform in model space. */
typedef struct mt_rig_data {
    const mt_joint *joints;
    size_t joint_count;
    const char *const *morph_names;
    size_t morph_count;
} mt_rig_data;

/* Copies everything. The caller frees `*rig`. A missing or repeated joint name, a parent out of
 * range, a cycle or a number that is not finite is MT_INVALID_INPUT. */
MT_API mt_status mt_rig_build(const mt_rig_data *data, const mt_context *context, mt_rig **rig);
MT_API void mt_rig_free(mt_rig *rig);

/* Results are borrowed from the rig, and are NULL or 0 for an index past the last. Joints stay in
 * their file's space: mt_model_place changes only what is evaluated or written. */
MT_API size_t mt_rig_joint_count(const mt_rig *rig);
MT_API const mt_joint *mt_rig_joint(const mt_rig *rig, size_t joint);
MT_API size_t mt_rig_morph_count(const mt_rig *rig);
MT_API const char *mt_rig_morph_name(const mt_rig *rig, size_t morph);
MT_API size_t mt_rig_animation_count(const mt_rig *rig);
MT_API const char *mt_rig_animation_name(const mt_rig *rig, size_t animation);
MT_API double mt_rig_animation_duration(const mt_rig *rig, size_t animation); /* seconds */

/* A joint's rest transform as it is after mt_model_place. The identity past the last joint. */
MT_API mt_transform mt_rig_placed_rest(const mt_rig *rig, size_t joint);

/* Finds an animation by name, else by decimal index. An unknown one is MT_INVALID_INPUT. */
MT_API mt_status mt_rig_find_animation(const mt_rig *rig, const char *name,
                                       const mt_context *context, size_t *animation);

/* The three steps of posing, for a program that mixes animations itself. `locals` has a transform
 * for each joint, in its parent's space, and `morph_weights` a float for each morph. Sampling takes
 * NULL for either, and fails as mt_poses_add_time does. */
MT_API mt_status mt_rig_sample(const mt_rig *rig, size_t animation, double seconds,
                               mt_transform *locals, float *morph_weights,
                               const mt_context *context);

/* Goes a `share` of the way, from 0 to 1. Rotations have unit length. `blended` may be an input. */
MT_API void mt_blend_transforms(const mt_transform *from, const mt_transform *to, size_t count,
                                float share, mt_transform *blended);

/* Fills in a column-major skin matrix, 16 floats, for each joint. */
MT_API void mt_rig_palette(const mt_rig *rig, const mt_transform *locals, float *palette);

/* A list of poses of one rig, which must outlive it. Poses are evaluated on demand, so a range of
 * frames takes the same memory however long it is. A call that fails leaves the list as it was. */
typedef struct mt_poses mt_poses;

typedef struct mt_poses_options {
    bool no_ik; /* leave MMD's IK chains unsolved */
} mt_poses_options;

typedef struct mt_pose_info {
    const char *name; /* borrowed from the list; NULL if it has none */
    uint64_t number;  /* its frame, or else its index in the list */
    double time;      /* seconds into its animation, or 0 */
} mt_pose_info;

/* The most poses in a list, and one past the highest frame: over 92 hours at 30 frames a second.
 * Going beyond is MT_INVALID_INPUT. */
#define MT_MAX_POSES 10000000

/* As `last` below: the animation's final frame, floor(duration * fps + 1e-4). */
#define MT_LAST_FRAME UINT64_MAX

/* Makes an empty list, which the caller frees. Fails only without memory. */
MT_API mt_status mt_poses_create(const mt_rig *rig, const mt_poses_options *options,
                                 mt_poses **poses);
MT_API void mt_poses_free(mt_poses *poses);

MT_API mt_status mt_poses_add_rest(mt_poses *poses);

/* An animation that the rig lacks, or a time that is not finite, is MT_BAD_REQUEST. */
MT_API mt_status mt_poses_add_time(mt_poses *poses, size_t animation, double seconds,
                                   const mt_context *context);

/* Adds frames `first` to `last` inclusive; frame k is at k / fps seconds. An animation that the
 * rig lacks, an empty range or a rate outside 1e-6 to 1e9 is MT_BAD_REQUEST. */
MT_API mt_status mt_poses_add_frames(mt_poses *poses, size_t animation, double fps, uint64_t first,
                                     uint64_t last, const mt_context *context);

/* Copies one pose in the form that mt_poses_evaluate gives. Either array may be NULL for rest. */
MT_API mt_status mt_poses_add_palette(mt_poses *poses, const float *palette,
                                      const float *morph_weights, const mt_context *context);

/* Adds the poses of a JSON file, or of an MMD pose file if the path ends in .vpd. A broken
 * file, or a joint or morph in JSON that the rig lacks, is MT_INVALID_INPUT. */
MT_API mt_status mt_poses_read(mt_poses *poses, const mt_input *input, const mt_context *context);

MT_API size_t mt_poses_count(const mt_poses *poses);
MT_API mt_pose_info mt_poses_info(const mt_poses *poses, size_t pose);

/* Evaluates `count` poses from `first`. Each fills a column-major skin matrix, 16 floats, of
 * `palettes` per joint, and one float of `morph_weights` per morph; either may be NULL. A range
 * past the list's end is MT_BAD_REQUEST, and a pose that is not finite MT_INVALID_INPUT. Several
 * threads may evaluate one list at once. */
MT_API mt_status mt_poses_evaluate(const mt_poses *poses, size_t first, size_t count,
                                   float *palettes, float *morph_weights,
                                   const mt_context *context);

/* The same, but each joint's 16 floats take its own space to that of the placed model. */
MT_API mt_status mt_poses_evaluate_joints(const mt_poses *poses, size_t first, size_t count,
                                          float *matrices, const mt_context *context);

MT_END_DECLARATIONS

#endif
