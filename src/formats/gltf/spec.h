/* The numbers and names that the glTF 2.0 specification fixes, for reading and writing alike. */
#ifndef MT_FORMATS_GLTF_SPEC_H
#define MT_FORMATS_GLTF_SPEC_H

#include "scene/scene.h"

enum {
    MT_GLB_MAGIC = 0x46546C67,      /* "glTF" */
    MT_GLB_JSON_CHUNK = 0x4E4F534A, /* "JSON" */
    MT_GLB_BIN_CHUNK = 0x004E4942,  /* "BIN" */
    MT_GLB_VERSION = 2,
    MT_GLB_HEADER_SIZE = 12,
    MT_GLB_CHUNK_HEADER_SIZE = 8
};

typedef enum mt_gltf_component {
    MT_GLTF_INT8 = 5120,
    MT_GLTF_UINT8 = 5121,
    MT_GLTF_INT16 = 5122,
    MT_GLTF_UINT16 = 5123,
    MT_GLTF_UINT32 = 5125,
    MT_GLTF_FLOAT = 5126
} mt_gltf_component;

typedef enum mt_gltf_mode {
    MT_GLTF_POINTS,
    MT_GLTF_LINES,
    MT_GLTF_LINE_LOOP,
    MT_GLTF_LINE_STRIP,
    MT_GLTF_TRIANGLES,
    MT_GLTF_TRIANGLE_STRIP,
    MT_GLTF_TRIANGLE_FAN
} mt_gltf_mode;

/* 0 for a number that is not a component type. */
static inline size_t mt_gltf_component_size(uint64_t component) {
    switch (component) {
    case MT_GLTF_INT8:
    case MT_GLTF_UINT8:
        return 1;
    case MT_GLTF_INT16:
    case MT_GLTF_UINT16:
        return 2;
    case MT_GLTF_UINT32:
    case MT_GLTF_FLOAT:
        return 4;
    default:
        return 0;
    }
}

/* The accessor type with 1 to 4, or 16, components. */
static inline const char *mt_gltf_type_name(size_t width) {
    static const char *const names[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    return width == 16 ? "MAT4" : names[width - 1];
}

enum { MT_GLTF_PATH_COUNT = 4, MT_GLTF_INTERPOLATION_COUNT = 3, MT_GLTF_LIGHT_TYPE_COUNT = 3 };

static inline const char *mt_gltf_path_name(mt_channel channel) {
    static const char *const names[] = {[MT_CHANNEL_TRANSLATION] = "translation",
                                        [MT_CHANNEL_ROTATION] = "rotation",
                                        [MT_CHANNEL_SCALE] = "scale",
                                        [MT_CHANNEL_MORPH] = "weights"};
    return names[channel];
}

static inline const char *mt_gltf_interpolation_name(mt_interpolation interpolation) {
    static const char *const names[] = {
        [MT_STEP] = "STEP", [MT_LINEAR] = "LINEAR", [MT_CUBIC_SPLINE] = "CUBICSPLINE"};
    return names[interpolation];
}

static inline const char *mt_gltf_light_type_name(mt_light_type type) {
    static const char *const names[] = {[MT_LIGHT_DIRECTIONAL] = "directional",
                                        [MT_LIGHT_POINT] = "point",
                                        [MT_LIGHT_SPOT] = "spot"};
    return names[type];
}

/* A spline's key has two tangents beside its value. */
static inline size_t mt_gltf_values_per_key(mt_interpolation interpolation) {
    return interpolation == MT_CUBIC_SPLINE ? 3 : 1;
}

/* Ours, in the extras of a skin that is there only to tell that its joints are bones. */
#define MT_GLTF_BONES_KEY "meshtoolBones"

#endif
