/* Playing the clips of a .meshbin that was made with --keep. This header needs only meshbin.h and
 * sqrtf, is C99 or C++11, and allocates nothing.
 *
 *     meshbin_rest(&file, transforms, weights);
 *     meshbin_sample(&file, meshbin_find_clip(&file, "Walk"), seconds, transforms, weights);
 *     meshbin_find_worlds(&file, transforms, worlds);
 *     meshbin_instance instance = meshbin_instance_at(&file, i);
 *     meshbin_find_palette(&file, &instance, worlds, palette);
 *
 * `transforms` and `worlds` have room for meshbin_count(&file, MESHBIN_ORDER) items, and `weights`
 * for as many as MESHBIN_MORPH_WEIGHTS has. MIT licence. */
#ifndef MESHTOOL_MESHBIN_PLAY_H
#define MESHTOOL_MESHBIN_PLAY_H

#include <meshtool/meshbin.h>

#include <math.h>

typedef struct meshbin_transform {
    float translation[3], rotation[4], scale[3];
} meshbin_transform;

typedef struct meshbin_matrix {
    float m[16]; /* column-major */
} meshbin_matrix;

/* Something to draw: one node's mesh, or all of a file that has no nodes. */
typedef struct meshbin_instance {
    meshbin_mesh mesh;                 /* all counts are 0 if the node shows nothing */
    uint32_t first_weight;             /* of its morphs */
    uint32_t node;                     /* whose world matrix places it; MESHBIN_NONE if none does */
    uint32_t first_joint, joint_count; /* its palette; a count of 0 if it is not skinned */
} meshbin_instance;

static inline uint64_t meshbin_instance_count(const meshbin_file *file) {
    return meshbin_count(file, MESHBIN_NODES) > 0 ? meshbin_count(file, MESHBIN_NODES) : 1;
}

/* `i` is below meshbin_instance_count. */
static inline meshbin_instance meshbin_instance_at(const meshbin_file *file, uint32_t i) {
    meshbin_instance instance;
    memset(&instance, 0, sizeof instance);
    instance.mesh.name = instance.node = MESHBIN_NONE;
    const meshbin_node *node = meshbin_node_at(file, i);
    if (!node) {
        instance.mesh.attributes = 0xFFFFFFFFu;
        instance.mesh.vertex_count = (uint32_t)file->header->vertex_count;
        instance.mesh.submesh_count = (uint32_t)meshbin_count(file, MESHBIN_SUBMESHES);
        instance.mesh.morph_count = (uint32_t)meshbin_count(file, MESHBIN_MORPHS);
        instance.joint_count = (uint32_t)meshbin_count(file, MESHBIN_ORDER);
    } else if (node->mesh != MESHBIN_NONE && !(node->flags & MESHBIN_HIDDEN)) {
        const meshbin_skin *skin = meshbin_skin_at(file, node->skin);
        instance.mesh = *meshbin_mesh_at(file, node->mesh);
        instance.first_weight = node->first_weight;
        instance.node = skin ? MESHBIN_NONE : i;
        instance.first_joint = skin ? skin->first_joint : 0;
        instance.joint_count = skin ? skin->joint_count : 0;
    }
    return instance;
}

/* The first clip of this name, or NULL. */
static inline const meshbin_clip *meshbin_find_clip(const meshbin_file *file, const char *name) {
    for (uint64_t i = 0; i < meshbin_count(file, MESHBIN_CLIPS); i++) {
        const char *own = meshbin_string(file, meshbin_clip_at(file, i)->name);
        if (own && strcmp(own, name) == 0) {
            return meshbin_clip_at(file, i);
        }
    }
    return NULL;
}

static inline void meshbin_rest(const meshbin_file *file, meshbin_transform *transforms,
                                float *weights) {
    for (uint64_t i = 0; i < meshbin_count(file, MESHBIN_ORDER); i++) {
        /* A node and a joint both have their transform after a name and a parent. */
        const bool has_nodes = meshbin_count(file, MESHBIN_NODES) > 0;
        const meshbin_section *list = &file->sections[has_nodes ? MESHBIN_NODES : MESHBIN_JOINTS];
        const unsigned char *record = file->bytes + list->offset + i * list->record_size;
        memcpy(&transforms[i], record + offsetof(meshbin_joint, translation), sizeof *transforms);
    }
    for (uint64_t i = 0; i < meshbin_count(file, MESHBIN_MORPH_WEIGHTS); i++) {
        weights[i] = *(const float *)meshbin_record(file, MESHBIN_MORPH_WEIGHTS, i);
    }
}

static inline float meshbin_dot_(const float a[4], const float b[4]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/* Sets `out`, which may be `a` or `b`, to the unit quaternion along a x + b y. */
static inline void meshbin_mix_(const float a[4], float x, const float b[4], float y,
                                float out[4]) {
    for (int i = 0; i < 4; i++) {
        out[i] = a[i] * x + b[i] * y;
    }
    const float length = sqrtf(meshbin_dot_(out, out));
    for (int i = 0; i < 4 && length > 0; i++) {
        out[i] /= length;
    }
}

/* Spherical interpolation, the short way round. It halves the arc until a straight line is as good,
 * which needs no trigonometry and so gives the same bits on any platform. */
static inline void meshbin_slerp(const float from[4], const float to[4], float t, float out[4]) {
    float a[4], b[4];
    meshbin_mix_(from, 1, to, 0, a);
    meshbin_mix_(from, 0, to, meshbin_dot_(from, to) < 0 ? -1.0F : 1.0F, b);
    for (int halvings = 0; halvings < 8 && meshbin_dot_(a, b) < 0.9997F; halvings++) {
        meshbin_mix_(a, 1, b, 1, t < 0.5F ? b : a);
        t = t < 0.5F ? 2 * t : 2 * t - 1;
    }
    meshbin_mix_(a, 1 - t, b, t, out);
}

/* Fills meshbin_track_width floats. Outside its keys, a track holds the nearest one. */
static inline void meshbin_sample_track(const meshbin_file *file, const meshbin_track *track,
                                        float seconds, float *value) {
    const float *times = meshbin_floats(file, track->times);
    size_t key = 0;
    for (size_t span = track->key_count; span > 1; span -= span / 2) {
        key += times[key + span / 2] <= seconds ? span / 2 : 0;
    }
    const size_t width = meshbin_track_width(track);
    const bool spline = track->interpolation == MESHBIN_CUBIC_SPLINE;
    const float *from = meshbin_floats(file, track->values) + (spline ? 3 * key + 1 : key) * width;
    if (seconds <= times[key] || key + 1 == track->key_count ||
        track->interpolation == MESHBIN_STEP) {
        memcpy(value, from, width * sizeof *value);
        return;
    }
    const float gap = times[key + 1] - times[key], t = (seconds - times[key]) / gap;
    if (!spline && track->channel == MESHBIN_ROTATION) {
        meshbin_slerp(from, from + width, t, value);
        return;
    }
    for (size_t i = 0; i < width; i++) {
        if (spline) {
            const float leaving = from[width + i], arriving = from[2 * width + i];
            value[i] = from[i] + (from[3 * width + i] - from[i]) * t * t * (3 - 2 * t) +
                       gap * t * (1 - t) * ((1 - t) * leaving - t * arriving);
        } else {
            value[i] = from[i] + (from[width + i] - from[i]) * t;
        }
    }
}

/* Replaces what the clip moves, and leaves the rest. A NULL clip moves nothing. */
static inline void meshbin_sample(const meshbin_file *file, const meshbin_clip *clip, float seconds,
                                  meshbin_transform *transforms, float *weights) {
    for (uint64_t i = 0; clip && i < clip->track_count; i++) {
        const meshbin_track *track = meshbin_track_at(file, clip->first_track + i);
        const uint32_t target = track->target;
        meshbin_sample_track(file, track, seconds,
                             track->channel == MESHBIN_TRANSLATION ? transforms[target].translation
                             : track->channel == MESHBIN_ROTATION  ? transforms[target].rotation
                             : track->channel == MESHBIN_SCALE     ? transforms[target].scale
                                                                   : &weights[target]);
    }
}

/* The rotation may have any length. */
static inline meshbin_matrix meshbin_matrix_of(const meshbin_transform *transform) {
    const float *q = transform->rotation, *s = transform->scale, *t = transform->translation;
    const float x = q[0], y = q[1], z = q[2], w = q[3];
    const float k = meshbin_dot_(q, q) > 0 ? 2 / meshbin_dot_(q, q) : 0;
    /* clang-format off */
    const meshbin_matrix matrix = {{
        (1 - k * (y * y + z * z)) * s[0], k * (x * y + z * w) * s[0], k * (x * z - y * w) * s[0], 0,
        k * (x * y - z * w) * s[1], (1 - k * (x * x + z * z)) * s[1], k * (y * z + x * w) * s[1], 0,
        k * (x * z + y * w) * s[2], k * (y * z - x * w) * s[2], (1 - k * (x * x + y * y)) * s[2], 0,
        t[0], t[1], t[2], 1}};
    /* clang-format on */
    return matrix;
}

/* `inner`'s last row is taken to be 0, 0, 0, 1. */
static inline meshbin_matrix meshbin_multiply(const float outer[16], const float inner[16]) {
    meshbin_matrix product;
    for (size_t column = 0; column < 16; column += 4) {
        for (size_t row = 0; row < 4; row++) {
            product.m[column + row] =
                outer[row] * inner[column] + outer[4 + row] * inner[column + 1] +
                outer[8 + row] * inner[column + 2] + (column == 12 ? outer[12 + row] : 0);
        }
    }
    return product;
}

/* Takes each transform from its parent's space to the model's. */
static inline void meshbin_find_worlds(const meshbin_file *file,
                                       const meshbin_transform *transforms,
                                       meshbin_matrix *worlds) {
    for (uint64_t k = 0; k < meshbin_count(file, MESHBIN_ORDER); k++) {
        const uint32_t i = meshbin_order_at(file, k)->transform;
        const meshbin_node *node = meshbin_node_at(file, i);
        const uint32_t parent = node ? node->parent : meshbin_joint_at(file, i)->parent;
        const meshbin_matrix local = meshbin_matrix_of(&transforms[i]);
        worlds[i] = parent == MESHBIN_NONE ? local : meshbin_multiply(worlds[parent].m, local.m);
    }
}

/* Fills in a skin matrix for each of the instance's joints. */
static inline void meshbin_find_palette(const meshbin_file *file, const meshbin_instance *instance,
                                        const meshbin_matrix *worlds, meshbin_matrix *palette) {
    for (uint64_t i = 0; i < instance->joint_count; i++) {
        const meshbin_skin_joint *joint = meshbin_skin_joint_at(file, instance->first_joint + i);
        palette[i] = joint ? meshbin_multiply(worlds[joint->node].m, joint->inverse_bind)
                           : meshbin_multiply(worlds[i].m, meshbin_joint_at(file, i)->inverse_bind);
    }
}

#endif
