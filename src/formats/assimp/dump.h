/* What assimp made of a file, as flat lists that can cross from its process to ours. Lists are
 * base/array.h's arrays, a name is an index into `strings`, and MT_NONE stands for none. */
#ifndef MT_FORMATS_ASSIMP_DUMP_H
#define MT_FORMATS_ASSIMP_DUMP_H

#include "base/report.h"

#include <meshtool/clip.h>

typedef struct assimp_range {
    uint32_t first, count;
} assimp_range;

/* The upper three rows. */
typedef struct assimp_matrix {
    float rows[3][4];
} assimp_matrix;

typedef struct assimp_node {
    uint32_t name;
    uint32_t parent;    /* an earlier node; only the first has none */
    assimp_range parts; /* of `node_parts` */
    assimp_matrix local;
} assimp_node;

enum {
    ASSIMP_SETS = 8,
    ASSIMP_POSITIONS = 0,
    ASSIMP_NORMALS,
    ASSIMP_TEXCOORDS,
    ASSIMP_COLORS = ASSIMP_TEXCOORDS + ASSIMP_SETS,
    ASSIMP_ATTRIBUTES = ASSIMP_COLORS + ASSIMP_SETS
};

static inline uint32_t mt_assimp_width(size_t attribute) {
    return attribute >= ASSIMP_COLORS ? 4 : 3;
}

/* The faces of a mesh that share a material. */
typedef struct assimp_part {
    uint32_t name, material, vertex_count;
    uint32_t attributes[ASSIMP_ATTRIBUTES]; /* where each starts in `floats` */
    assimp_range faces;                     /* of `face_sizes`, which add up to the corners */
    assimp_range corners;                   /* each is a vertex */
    assimp_range bones;
} assimp_part;

typedef struct assimp_bone {
    uint32_t name;
    assimp_range weights;
    assimp_matrix inverse_bind;
} assimp_bone;

typedef struct assimp_weight {
    uint32_t vertex;
    float weight;
} assimp_weight;

typedef struct assimp_map {
    uint32_t path; /* MT_NONE if the slot is empty */
    uint32_t image, uv_set, wraps[2];
    float offset[2], scale[2], rotation;
} assimp_map;

typedef struct assimp_material {
    uint32_t name, double_sided, unlit;
    float ambient[4], diffuse[4], specular[4], emission[4], shininess, opacity;
    assimp_map maps[MT_SLOT_COUNT];
} assimp_material;

typedef struct assimp_key {
    float ticks, value[4];
} assimp_key;

typedef struct assimp_channel {
    uint32_t node_name;
    assimp_range keys[MT_CHANNEL_MORPH]; /* by mt_channel */
} assimp_channel;

typedef struct assimp_clip {
    uint32_t name;
    float ticks_per_second; /* 0 if the file does not say */
    assimp_range channels;
} assimp_clip;

typedef struct assimp_camera {
    uint32_t node_name;
    float x_fov, aspect_ratio, z_near, z_far;
} assimp_camera;

typedef struct assimp_light {
    uint32_t node_name, type; /* an mt_light_type, or MT_NONE for another kind */
    float color[3], inner_angle, outer_angle;
} assimp_light;

typedef struct assimp_ending {
    uint32_t error; /* why assimp refused the file */
} assimp_ending;

/* X(name, the type of an item) */
#define ASSIMP_LISTS(X)                                                                            \
    X(text, char) /* the strings, each with its NUL */                                             \
    X(remarks, uint32_t)                                                                           \
    X(nodes, assimp_node)                                                                          \
    X(node_parts, uint32_t)                                                                        \
    X(parts, assimp_part)                                                                          \
    X(floats, float)                                                                               \
    X(face_sizes, uint32_t)                                                                        \
    X(corners, uint32_t)                                                                           \
    X(bones, assimp_bone)                                                                          \
    X(weights, assimp_weight)                                                                      \
    X(materials, assimp_material)                                                                  \
    X(images, assimp_range)                                                                        \
    X(image_bytes, uint8_t)                                                                        \
    X(clips, assimp_clip)                                                                          \
    X(channels, assimp_channel)                                                                    \
    X(keys, assimp_key)                                                                            \
    X(cameras, assimp_camera)                                                                      \
    X(lights, assimp_light)                                                                        \
    X(endings, assimp_ending) /* one, sent last */

typedef enum assimp_list {
#define AS_LIST(name, type) ASSIMP_LIST_##name,
    ASSIMP_LISTS(AS_LIST) ASSIMP_LIST_COUNT
#undef AS_LIST
} assimp_list;

/* The lists travel in pieces. Each is this, and then whole items. */
typedef struct assimp_piece {
    uint32_t list, size;
} assimp_piece;

/* Zeroed is empty. */
typedef struct assimp_dump {
#define AS_MEMBER(name, type) type *name;
    ASSIMP_LISTS(AS_MEMBER)
#undef AS_MEMBER
    char **strings;
} assimp_dump;

/* Fills an empty dump from its pieces, and converts its strings from `encoding`, if there is one.
 * Afterwards every index and range is in bounds, but a float may be anything. */
mt_status mt_assimp_dump_unpack(const uint8_t *bytes, size_t size, const char *encoding,
                                mt_place where, const mt_context *context, assimp_dump *dump);
void mt_assimp_dump_free(assimp_dump *dump);

static inline const float *mt_assimp_value(const assimp_dump *dump, const assimp_part *part,
                                           size_t attribute, size_t vertex) {
    const uint32_t start = part->attributes[attribute];
    return start == MT_NONE ? NULL : dump->floats + start + vertex * mt_assimp_width(attribute);
}

#endif
