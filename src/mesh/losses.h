/* Telling the user what an output format leaves out. */
#ifndef MT_MESH_LOSSES_H
#define MT_MESH_LOSSES_H

#include "mesh/model.h"

/* What a model may have besides its positions and polygons. */
typedef enum mt_feature {
    MT_HAS_LINES = 1 << 0,
    MT_HAS_POINTS = 1 << 1,
    MT_HAS_NORMALS = 1 << 2,
    MT_HAS_TANGENTS = 1 << 3,
    MT_HAS_TEXCOORDS = 1 << 4,
    MT_HAS_TEXCOORD_DEPTHS = 1 << 5,
    MT_HAS_TEXCOORDS1 = 1 << 6,
    MT_HAS_COLORS = 1 << 7,
    MT_HAS_ALPHA = 1 << 8,
    MT_HAS_MATERIALS = 1 << 9,
    MT_HAS_OBJECTS = 1 << 10,
    MT_HAS_GROUPS = 1 << 11,
    MT_HAS_SMOOTHING = 1 << 12,
    MT_HAS_SOURCE_WEIGHTS = 1 << 13,
    MT_HAS_RIG = 1 << 14,
    MT_HAS_MORPHS = 1 << 15,
    MT_HAS_ANIMATIONS = 1 << 16,
    MT_HAS_SDEF = 1 << 17,
    MT_HAS_QDEF = 1 << 18,
    MT_HAS_IK = 1 << 19,
    MT_HAS_APPEND = 1 << 20,
    MT_HAS_BONE_MORPHS = 1 << 21,
    MT_HAS_GROUP_MORPHS = 1 << 22,
    MT_HAS_MORE_COLORS = 1 << 23,
    MT_HAS_CUSTOM_ATTRIBUTES = 1 << 24
} mt_feature;

enum {
    /* No format that we write holds these. */
    MT_MMD_FEATURES = MT_HAS_SDEF | MT_HAS_QDEF | MT_HAS_IK | MT_HAS_APPEND | MT_HAS_BONE_MORPHS |
                      MT_HAS_GROUP_MORPHS,
    /* What a rig has besides joints and weights. */
    MT_BEYOND_JOINTS = MT_HAS_MORPHS | MT_HAS_ANIMATIONS | MT_MMD_FEATURES
};

/* The set of those that it has, with its `baked_features`. */
unsigned mt_model_features(const mt_model *model);

/* The part of that set that comes from the rig, which is quicker to find. */
unsigned mt_rigging_features(const mt_model *model);

enum { MT_FEATURE_NAME_SIZE = 32 };

typedef struct mt_feature_list {
    char text[32 * (MT_FEATURE_NAME_SIZE + sizeof " and ")]; /* a name for each bit of a set */
} mt_feature_list;

/* Such as "SDEF, IK and append". */
mt_feature_list mt_list_features(unsigned features);

/* Warns once, naming each of the set `lost`, that the file at `path` will lack them. */
void mt_warn_of_losses(unsigned lost, const char *format_name, const char *path,
                       const mt_write_options *options, const mt_context *context);

/* The most that float32 would move a used coordinate, as a share of the bounding box's diagonal.
 * Infinite if one is beyond its range. */
double mt_narrowing_share(const mt_model *model);

/* A larger share than this draws a warning. */
#define MT_VISIBLE_NARROWING 1e-4

#endif
