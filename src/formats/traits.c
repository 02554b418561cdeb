/* What each format can do. */
#include "base/array.h"

#include <meshtool/format.h>

enum {
    READ_WRITE = MT_TRAIT_READ | MT_TRAIT_WRITE,
    RIGGED = MT_TRAIT_GEOMETRY | MT_TRAIT_TEXTURES | MT_TRAIT_JOINTS,
    GLTF = READ_WRITE | RIGGED | MT_TRAIT_NODES | MT_TRAIT_CLIPS | MT_TRAIT_COMPRESSION,
    MMD = MT_TRAIT_READ | RIGGED | MT_TRAIT_IK | MT_TRAIT_ANY_ENCODING,
    MTL = READ_WRITE | MT_TRAIT_TEXTURES | MT_TRAIT_IMAGE_FILES | MT_TRAIT_ANY_ENCODING,
    SCAN = READ_WRITE | MT_TRAIT_GEOMETRY | MT_TRAIT_ASCII | MT_TRAIT_RENUMBERS |
           MT_TRAIT_ANY_ENCODING,
    POINT_CACHE = MT_TRAIT_WRITE | MT_TRAIT_GEOMETRY | MT_TRAIT_POINT_CACHE
};

static const unsigned traits_of[] = {
    [MT_FORMAT_OBJ] =
        MTL | MT_TRAIT_GEOMETRY | MT_TRAIT_POLYGONS | MT_TRAIT_DECIMALS | MT_TRAIT_QUICK_SUMMARY,
    [MT_FORMAT_MTL] = MTL,
    [MT_FORMAT_GLTF] = GLTF | MT_TRAIT_IMAGE_FILES | MT_TRAIT_MAKES_IMAGES,
    [MT_FORMAT_GLB] = GLTF,
    [MT_FORMAT_PMX] = MMD,
    [MT_FORMAT_PMD] = MMD,
    [MT_FORMAT_PLY] = SCAN | MT_TRAIT_POLYGONS,
    [MT_FORMAT_STL] = SCAN,
    [MT_FORMAT_MESHBIN] = READ_WRITE | RIGGED | MT_TRAIT_BUFFERS | MT_TRAIT_IMAGE_FILES,
    [MT_FORMAT_BIN] = MT_TRAIT_WRITE | MT_TRAIT_GEOMETRY | MT_TRAIT_BUFFERS,
    [MT_FORMAT_BVH] = READ_WRITE | MT_TRAIT_JOINTS | MT_TRAIT_CLIPS | MT_TRAIT_ANY_ENCODING,
    [MT_FORMAT_FBX] =
        MT_TRAIT_READ | RIGGED | MT_TRAIT_NODES | MT_TRAIT_CLIPS | MT_TRAIT_ANY_ENCODING,
    [MT_FORMAT_VRM] = GLTF & ~MT_TRAIT_WRITE,
    [MT_FORMAT_NPY] = POINT_CACHE,
    [MT_FORMAT_PC2] = POINT_CACHE,
};

bool mt_format_has(mt_format format, unsigned traits) {
    return (size_t)format < MT_LENGTH(traits_of) && (traits_of[format] & traits);
}

static bool is_gltf(mt_format format) {
    return format == MT_FORMAT_GLTF || format == MT_FORMAT_GLB || format == MT_FORMAT_VRM;
}

uint32_t mt_default_weights(mt_format from, mt_format to) {
    return is_gltf(from) && is_gltf(to) ? MT_ALL_WEIGHTS : 4;
}
