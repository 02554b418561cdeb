/* Clips that stand alone, and giving them to any skeleton: by name, or by retargeting. */
#ifndef MESHTOOL_CLIP_H
#define MESHTOOL_CLIP_H

#include <meshtool/scene.h>

MT_BEGIN_DECLARATIONS

/* Keys for joints and morphs that are known only by name. A clip never changes once it is made. */
typedef struct mt_clip mt_clip;

typedef enum mt_channel {
    MT_CHANNEL_TRANSLATION, /* 3 floats a key */
    MT_CHANNEL_ROTATION,    /* 4 */
    MT_CHANNEL_SCALE,       /* 3 */
    MT_CHANNEL_MORPH        /* 1 */
} mt_channel;

typedef enum mt_interpolation {
    MT_LINEAR, /* slerp, for rotations */
    MT_STEP,
    MT_CUBIC_SPLINE /* as in glTF: each key has an in-tangent, a value and an out-tangent */
} mt_interpolation;

typedef struct mt_clip_track {
    const char *target; /* the name of a joint or a morph */
    mt_channel channel;
    size_t key_count;
    const float *times; /* seconds from 0, never decreasing */
    const float *values;
    mt_interpolation interpolation;
} mt_clip_track;

typedef struct mt_clip_data {
    const char *name;
    const mt_clip_track *tracks;
    size_t track_count;
    const mt_rig *skeleton; /* what the clip was made for, which retargeting needs; or NULL */
    bool relative;          /* keys apply on top of the rest transforms, and do not replace them */
} mt_clip_data;

/* Copies everything. The caller frees `*clip`. A track without keys, with times out of order or
 * with a number that is not finite is MT_INVALID_INPUT. */
MT_API mt_status mt_clip_build(const mt_clip_data *data, const mt_context *context, mt_clip **clip);
MT_API void mt_clip_free(mt_clip *clip);

/* A view that lasts as long as the clip. It leaves out MMD's easing curves and IK switches. */
MT_API mt_clip_data mt_clip_view(const mt_clip *clip);
MT_API double mt_clip_duration(const mt_clip *clip); /* seconds */

/* The clips of one file or rig, which belong to the list. */
typedef struct mt_clips mt_clips;

/* Reads a VMD, or any format that mt_scene_read does. A file without clips is MT_INVALID_INPUT. */
MT_API mt_status mt_clips_read(const mt_input *input, const mt_read_options *options,
                               const mt_context *context, mt_clips **clips);

/* Copies a rig's animations and skeleton. Fails only without memory. */
MT_API mt_status mt_clips_of_rig(const mt_rig *rig, mt_clips **clips);
MT_API void mt_clips_free(mt_clips *clips);

MT_API size_t mt_clips_count(const mt_clips *clips);
MT_API const mt_clip *mt_clips_at(const mt_clips *clips, size_t index); /* NULL past the last */

/* Finds a clip by name, else by decimal index; or for NULL, the first that has tracks. An unknown
 * one is MT_INVALID_INPUT. */
MT_API mt_status mt_clips_find(const mt_clips *clips, const char *name, const mt_context *context,
                               const mt_clip **clip);

/* Says which joint of a clip's skeleton drives which joint of a character. */
typedef struct mt_joint_map mt_joint_map;

typedef struct mt_joint_pair {
    const char *source;
    const char *target; /* NULL if the source drives nothing */
} mt_joint_pair;

/* The caller frees `*map`. Creating one and adding to it fail only without memory. */
MT_API mt_status mt_joint_map_create(mt_joint_map **map);
MT_API mt_status mt_joint_map_read(const mt_input *input, const mt_context *context,
                                   mt_joint_map **map);
MT_API void mt_joint_map_free(mt_joint_map *map);

/* Copies the names, and replaces any pair with the same source. */
MT_API mt_status mt_joint_map_add(mt_joint_map *map, mt_joint_pair pair);
MT_API size_t mt_joint_map_count(const mt_joint_map *map);
MT_API mt_joint_pair mt_joint_map_at(const mt_joint_map *map, size_t index);

/* A NULL transaction commits before returning. */
MT_API mt_status mt_joint_map_write(const mt_joint_map *map, const char *path,
                                    mt_transaction *transaction, const mt_context *context);

typedef struct mt_bind_options {
    const char *name; /* for the new animation; NULL keeps the clip's. "#N" is added if taken. */
    bool retarget;    /* the clip is for another skeleton; else tracks bind by name */
    const mt_joint_map *joint_map; /* overrides the pairs that retargeting finds, and implies it */
    mt_joint_map *used_joint_map;  /* if set, gains the pairs that were used */
} mt_bind_options;

typedef struct mt_bind_result {
    size_t animation;    /* the new animation's index */
    size_t bound_tracks; /* how many of the clip's tracks found a target */
} mt_bind_result;

/* Each adds the clip as the last animation. Names match without a prefix that ends in ':' or '|'.
 * `result` may be NULL. A clip that binds nothing, unless it is MMD's, and a skeleton that cannot
 * be paired are MT_INVALID_INPUT, and change nothing. */
MT_API mt_status mt_rig_add_clip(mt_rig *rig, const mt_clip *clip, const mt_bind_options *options,
                                 const mt_context *context, mt_bind_result *result);
MT_API mt_status mt_model_add_clip(mt_model *model, const mt_clip *clip,
                                   const mt_bind_options *options, const mt_context *context,
                                   mt_bind_result *result);
MT_API mt_status mt_scene_add_clip(mt_scene *scene, const mt_clip *clip,
                                   const mt_bind_options *options, const mt_context *context,
                                   mt_bind_result *result);

/* Each drops the horizontal travel from an animation. One past the last is MT_BAD_REQUEST. */
MT_API mt_status mt_rig_hold_in_place(mt_rig *rig, size_t animation, const mt_context *context);
MT_API mt_status mt_model_hold_in_place(mt_model *model, size_t animation,
                                        const mt_context *context);
MT_API mt_status mt_scene_hold_in_place(mt_scene *scene, size_t animation,
                                        const mt_context *context);

MT_END_DECLARATIONS

#endif
