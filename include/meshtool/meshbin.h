/* Reading a .meshbin in place. This header stands alone, in C99 or C++11, and allocates nothing.
 *
 *     meshbin_file file;
 *     if (meshbin_open(&file, bytes, size) == MESHBIN_OK) {
 *         upload(meshbin_vertices(&file, 0, 0), meshbin_buffer_at(&file, 0)->size);
 *     }
 *
 * meshbin_open checks every offset, count and reference, so whatever the other functions return
 * lies inside the file. docs/meshbin.md specifies the format. MIT licence. */
#ifndef MESHTOOL_MESHBIN_H
#define MESHTOOL_MESHBIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define MESHBIN_MAGIC "MESHBIN" /* eight bytes, with its NUL */
#define MESHBIN_VERSION 1u
#define MESHBIN_ALIGNMENT 16u
#define MESHBIN_NONE 0xFFFFFFFFu /* no material, parent or string */

/* clang-format off */
enum meshbin_semantic {
    MESHBIN_POSITION = 1, MESHBIN_NORMAL, MESHBIN_TANGENT, MESHBIN_BITANGENT, MESHBIN_TEXCOORD,
    MESHBIN_TEXCOORD1, MESHBIN_COLOR, MESHBIN_JOINT_INDICES, MESHBIN_WEIGHTS, MESHBIN_SOURCE_INDEX,
    MESHBIN_JOINT_INDICES1, MESHBIN_WEIGHTS1, MESHBIN_TEXCOORD2, MESHBIN_COLOR1
};

enum meshbin_format {
    MESHBIN_UINT8 = 1, MESHBIN_UINT8X2, MESHBIN_UINT8X3, MESHBIN_UINT8X4,
    MESHBIN_SINT8, MESHBIN_SINT8X2, MESHBIN_SINT8X3, MESHBIN_SINT8X4,
    MESHBIN_UNORM8, MESHBIN_UNORM8X2, MESHBIN_UNORM8X3, MESHBIN_UNORM8X4,
    MESHBIN_SNORM8, MESHBIN_SNORM8X2, MESHBIN_SNORM8X3, MESHBIN_SNORM8X4,
    MESHBIN_UINT16, MESHBIN_UINT16X2, MESHBIN_UINT16X3, MESHBIN_UINT16X4,
    MESHBIN_SINT16, MESHBIN_SINT16X2, MESHBIN_SINT16X3, MESHBIN_SINT16X4,
    MESHBIN_UNORM16, MESHBIN_UNORM16X2, MESHBIN_UNORM16X3, MESHBIN_UNORM16X4,
    MESHBIN_SNORM16, MESHBIN_SNORM16X2, MESHBIN_SNORM16X3, MESHBIN_SNORM16X4,
    MESHBIN_FLOAT16, MESHBIN_FLOAT16X2, MESHBIN_FLOAT16X3, MESHBIN_FLOAT16X4,
    MESHBIN_FLOAT32, MESHBIN_FLOAT32X2, MESHBIN_FLOAT32X3, MESHBIN_FLOAT32X4,
    MESHBIN_UINT32, MESHBIN_UINT32X2, MESHBIN_UINT32X3, MESHBIN_UINT32X4,
    MESHBIN_SINT32, MESHBIN_SINT32X2, MESHBIN_SINT32X3, MESHBIN_SINT32X4,
    MESHBIN_UNORM10_10_10_2, MESHBIN_SNORM10_10_10_2, MESHBIN_UNORM8X4_BGRA,
    MESHBIN_UFLOAT11_11_10, MESHBIN_UFLOAT9_9_9_E5
};

enum meshbin_primitive { MESHBIN_TRIANGLES, MESHBIN_LINES, MESHBIN_POINTS };

enum meshbin_section_kind {
    MESHBIN_STRINGS, MESHBIN_BUFFERS, MESHBIN_ATTRIBUTES, MESHBIN_SUBMESHES, MESHBIN_MATERIALS,
    MESHBIN_TEXTURES, MESHBIN_PROPERTIES, MESHBIN_NUMBERS, MESHBIN_JOINTS, MESHBIN_POSES,
    MESHBIN_BOUNDS, MESHBIN_FLOATS, MESHBIN_MORPH_VERTICES, MESHBIN_ORDER, MESHBIN_MORPHS,
    MESHBIN_MORPH_WEIGHTS, MESHBIN_CLIPS, MESHBIN_TRACKS, MESHBIN_NODES, MESHBIN_MESHES,
    MESHBIN_SKINS, MESHBIN_SKIN_JOINTS, MESHBIN_SUBMESH_BOUNDS, MESHBIN_JOINT_BOUNDS, MESHBIN_PBR,
    MESHBIN_SLOTS, MESHBIN_LODS, MESHBIN_LOD_SUBMESHES, MESHBIN_MESHLETS, MESHBIN_MESHLET_VERTICES,
    MESHBIN_MESHLET_TRIANGLES, MESHBIN_SECTION_KINDS
};

enum meshbin_channel { MESHBIN_TRANSLATION, MESHBIN_ROTATION, MESHBIN_SCALE, MESHBIN_MORPH_WEIGHT };
enum meshbin_interpolation { MESHBIN_LERP, MESHBIN_STEP, MESHBIN_CUBIC_SPLINE };
enum meshbin_alpha_mode { MESHBIN_OPAQUE, MESHBIN_MASK, MESHBIN_BLEND };

enum meshbin_slot_kind {
    MESHBIN_BASE_COLOR_MAP, MESHBIN_OPACITY_MAP, MESHBIN_METALLIC_MAP, MESHBIN_ROUGHNESS_MAP,
    MESHBIN_EMISSION_MAP, MESHBIN_NORMAL_MAP, MESHBIN_BUMP_MAP, MESHBIN_OCCLUSION_MAP,
    MESHBIN_SPECULAR_MAP
};
/* clang-format on */

#define MESHBIN_UV_TOP_LEFT 1u  /* header: v grows down the image */
#define MESHBIN_REQUIRED 1u     /* section: a reader that does not know it must refuse the file */
#define MESHBIN_BIAS 1u         /* attribute: the value is 2 x - 1 */
#define MESHBIN_LINEAR 2u       /* attribute: the colours are known to be linear */
#define MESHBIN_DEFINED 1u      /* material: a library defined it */
#define MESHBIN_HIDDEN 1u       /* node: outside the scene that the source showed */
#define MESHBIN_BONE 2u         /* node: the source called it a bone, though no skin may list it */
#define MESHBIN_DOUBLE_SIDED 1u /* typed material */
#define MESHBIN_UNLIT 2u        /* typed material */
#define MESHBIN_SRGB 1u         /* slot: decode the image's colours from sRGB */

/* ---- The file's records: little-endian, without padding. Offsets count from the file's start,
 * and names are offsets into the strings. */

typedef struct meshbin_bounds {
    float min[3], max[3];
} meshbin_bounds;

typedef struct meshbin_header {
    char magic[8];
    uint32_t version, flags;
    uint64_t file_size;
    uint64_t sections_offset;
    uint32_t section_count;
    uint32_t index_size; /* 2 or 4 */
    uint64_t index_offset, index_count;
    uint64_t vertex_count;
    uint64_t reserved[4];
} meshbin_header;

typedef struct meshbin_section {
    uint32_t kind, flags;
    uint32_t record_size; /* a later writer may append fields */
    uint32_t reserved;
    uint64_t offset, count;
} meshbin_section;

typedef struct meshbin_buffer {
    uint64_t offset, size; /* of the first pose */
    uint64_t pose_stride;  /* bytes to the next pose; 0 if they all share this one */
    uint32_t stride, reserved;
} meshbin_buffer;

typedef struct meshbin_attribute {
    uint32_t semantic, format; /* skip an attribute if either is unknown */
    uint32_t buffer, offset;
    uint32_t flags, reserved;
    double max_error;
} meshbin_attribute;

typedef struct meshbin_submesh {
    uint64_t first_index, index_count;
    uint32_t base_vertex, material, primitive, reserved;
} meshbin_submesh;

typedef struct meshbin_material {
    uint32_t name, flags;
    uint32_t first_value, value_count; /* properties */
    uint32_t first_texture, texture_count;
} meshbin_material;

typedef struct meshbin_texture {
    uint32_t key, path;                  /* "map_Kd"; relative to the file's folder */
    uint32_t first_option, option_count; /* properties */
} meshbin_texture;

typedef struct meshbin_property {
    uint32_t key, text; /* "Kd"; the text is MESHBIN_NONE if the value is numbers */
    uint32_t first_number, number_count;
} meshbin_property;

typedef struct meshbin_joint {
    uint32_t name, parent; /* the parent may come later */
    float translation[3], rotation[4], scale[3];
    float inverse_bind[16]; /* column-major */
} meshbin_joint;

typedef struct meshbin_pose {
    uint32_t name, reserved;
    uint64_t number; /* its frame, or its place in the list that it came from */
    double time;
    meshbin_bounds bounds;
} meshbin_pose;

/* A file's transforms are its nodes, or if it has none, its joints. */
typedef struct meshbin_order {
    uint32_t transform; /* record k names the k-th to work out: parents come first */
    uint32_t rank;      /* record i says at which k transform i comes */
} meshbin_order;

typedef struct meshbin_morph {
    uint32_t name; /* here and below, a name may be MESHBIN_NONE */
    float default_weight;
    uint32_t first_vertex, vertex_count; /* morph vertices */
    /* Where each kind of delta starts in the floats, or MESHBIN_NONE: xyz for each, but uv. */
    uint32_t positions, normals, tangents, texcoords;
} meshbin_morph;

typedef struct meshbin_clip {
    uint32_t name;
    uint32_t first_track, track_count;
    float duration; /* seconds */
} meshbin_clip;

typedef struct meshbin_track {
    uint32_t target; /* a transform, or a morph weight */
    uint32_t channel, interpolation;
    uint32_t key_count;
    uint32_t times, values; /* where they start in the floats */
} meshbin_track;

typedef struct meshbin_node {
    uint32_t name, parent; /* the parent may come later */
    float translation[3], rotation[4], scale[3];
    uint32_t mesh, skin;   /* or MESHBIN_NONE */
    uint32_t first_weight; /* it has a morph weight for each of its mesh's morphs */
    uint32_t flags;
} meshbin_node;

typedef struct meshbin_mesh {
    uint32_t name;
    uint32_t attributes; /* bit s is set unless semantic s holds only filler */
    uint32_t first_vertex, vertex_count;
    uint32_t first_submesh, submesh_count;
    uint32_t first_morph, morph_count;
} meshbin_mesh;

typedef struct meshbin_skin {
    uint32_t name;
    uint32_t first_joint, joint_count; /* skin joints; a vertex counts its joints from the first */
    uint32_t reserved;
} meshbin_skin;

typedef struct meshbin_skin_joint {
    uint32_t node, reserved;
    float inverse_bind[16];
} meshbin_skin_joint;

/* Record i is material i in glTF's metallic-roughness model. Colours are linear. */
typedef struct meshbin_pbr {
    float base_color[4], emission[3], specular[3];
    float metallic, roughness, normal_scale, occlusion_strength;
    float ior, clearcoat, clearcoat_roughness, alpha_cutoff;
    uint32_t alpha_mode, flags;
    uint32_t first_slot, slot_count;
} meshbin_pbr;

typedef struct meshbin_slot {
    uint32_t kind, texture;
    uint32_t channel; /* 0 for rgb; 1 to 4 for red, green, blue or alpha; 5 for the mean of rgb */
    uint32_t flags, uv_set;
    uint32_t wrap[2];                            /* 0 repeats, 1 clamps, 2 mirrors */
    uint32_t mag_filter, min_filter, mip_filter; /* 0 is unset, 1 nearest, 2 linear */
    float offset[2], scale[2], rotation;         /* as in KHR_texture_transform */
    uint32_t reserved;
} meshbin_slot;

typedef struct meshbin_lod {
    float ratio; /* that was asked for */
    float error; /* as a share of a mesh's longest side */
} meshbin_lod;

typedef struct meshbin_meshlet {
    uint32_t submesh;
    uint32_t first_vertex, vertex_count;     /* meshlet vertices, to which no base is added */
    uint32_t first_triangle, triangle_count; /* meshlet triangles */
    float center[3], radius;
    /* It faces away if dot(normalize(cone_apex - eye), cone_axis) >= cone_cutoff. */
    float cone_apex[3], cone_axis[3], cone_cutoff;
} meshbin_meshlet;

typedef struct meshbin_meshlet_triangle {
    uint8_t corners[3]; /* among its meshlet's vertices */
    uint8_t reserved;
} meshbin_meshlet_triangle;

/* ---- Reading. */

/* Points into the caller's bytes, which must outlive it and not change. */
typedef struct meshbin_file {
    const unsigned char *bytes;
    const meshbin_header *header;
    meshbin_section sections[MESHBIN_SECTION_KINDS]; /* a missing one is empty */
} meshbin_file;

typedef enum meshbin_status {
    MESHBIN_OK,
    MESHBIN_MISALIGNED, /* the bytes do not start at a multiple of 8 */
    MESHBIN_NOT_MESHBIN,
    MESHBIN_TOO_NEW,
    MESHBIN_TRUNCATED,
    MESHBIN_CORRUPT
} meshbin_status;

/* In bytes; 0 for an unknown format. */
static inline uint32_t meshbin_format_size(uint32_t format) {
    if (format < MESHBIN_UINT8 || format > MESHBIN_UFLOAT9_9_9_E5) {
        return 0;
    }
    const uint32_t component = format < MESHBIN_UINT16 ? 1 : format < MESHBIN_FLOAT32 ? 2 : 4;
    return format < MESHBIN_UNORM10_10_10_2 ? component * ((format - 1) % 4 + 1) : 4;
}

/* As it was first defined. */
static inline size_t meshbin_record_size(uint32_t kind) {
    /* clang-format off */
    static const size_t sizes[MESHBIN_SECTION_KINDS] = {
        1, sizeof(meshbin_buffer), sizeof(meshbin_attribute), sizeof(meshbin_submesh),
        sizeof(meshbin_material), sizeof(meshbin_texture), sizeof(meshbin_property),
        sizeof(double), sizeof(meshbin_joint), sizeof(meshbin_pose), sizeof(meshbin_bounds),
        sizeof(float), sizeof(uint32_t), sizeof(meshbin_order), sizeof(meshbin_morph),
        sizeof(float), sizeof(meshbin_clip), sizeof(meshbin_track), sizeof(meshbin_node),
        sizeof(meshbin_mesh), sizeof(meshbin_skin), sizeof(meshbin_skin_joint),
        sizeof(meshbin_bounds), sizeof(meshbin_bounds), sizeof(meshbin_pbr), sizeof(meshbin_slot),
        sizeof(meshbin_lod), sizeof(meshbin_submesh), sizeof(meshbin_meshlet), sizeof(uint32_t),
        sizeof(meshbin_meshlet_triangle)};
    /* clang-format on */
    return sizes[kind];
}

static inline uint64_t meshbin_count(const meshbin_file *file, enum meshbin_section_kind kind) {
    return file->sections[kind].count;
}

/* This and the functions up to meshbin_vertices give NULL past the end. */
static inline const void *meshbin_record(const meshbin_file *file, enum meshbin_section_kind kind,
                                         uint64_t i) {
    const meshbin_section *section = &file->sections[kind];
    return i < section->count ? file->bytes + section->offset + i * section->record_size : NULL;
}

static inline const meshbin_buffer *meshbin_buffer_at(const meshbin_file *file, uint64_t i) {
    return (const meshbin_buffer *)meshbin_record(file, MESHBIN_BUFFERS, i);
}

static inline const meshbin_attribute *meshbin_attribute_at(const meshbin_file *file, uint64_t i) {
    return (const meshbin_attribute *)meshbin_record(file, MESHBIN_ATTRIBUTES, i);
}

static inline const meshbin_submesh *meshbin_submesh_at(const meshbin_file *file, uint64_t i) {
    return (const meshbin_submesh *)meshbin_record(file, MESHBIN_SUBMESHES, i);
}

static inline const meshbin_material *meshbin_material_at(const meshbin_file *file, uint64_t i) {
    return (const meshbin_material *)meshbin_record(file, MESHBIN_MATERIALS, i);
}

static inline const meshbin_texture *meshbin_texture_at(const meshbin_file *file, uint64_t i) {
    return (const meshbin_texture *)meshbin_record(file, MESHBIN_TEXTURES, i);
}

static inline const meshbin_property *meshbin_property_at(const meshbin_file *file, uint64_t i) {
    return (const meshbin_property *)meshbin_record(file, MESHBIN_PROPERTIES, i);
}

static inline const meshbin_joint *meshbin_joint_at(const meshbin_file *file, uint64_t i) {
    return (const meshbin_joint *)meshbin_record(file, MESHBIN_JOINTS, i);
}

static inline const meshbin_pose *meshbin_pose_at(const meshbin_file *file, uint64_t i) {
    return (const meshbin_pose *)meshbin_record(file, MESHBIN_POSES, i);
}

static inline const meshbin_order *meshbin_order_at(const meshbin_file *file, uint64_t i) {
    return (const meshbin_order *)meshbin_record(file, MESHBIN_ORDER, i);
}

static inline const meshbin_morph *meshbin_morph_at(const meshbin_file *file, uint64_t i) {
    return (const meshbin_morph *)meshbin_record(file, MESHBIN_MORPHS, i);
}

static inline const meshbin_clip *meshbin_clip_at(const meshbin_file *file, uint64_t i) {
    return (const meshbin_clip *)meshbin_record(file, MESHBIN_CLIPS, i);
}

static inline const meshbin_track *meshbin_track_at(const meshbin_file *file, uint64_t i) {
    return (const meshbin_track *)meshbin_record(file, MESHBIN_TRACKS, i);
}

static inline const meshbin_node *meshbin_node_at(const meshbin_file *file, uint64_t i) {
    return (const meshbin_node *)meshbin_record(file, MESHBIN_NODES, i);
}

static inline const meshbin_mesh *meshbin_mesh_at(const meshbin_file *file, uint64_t i) {
    return (const meshbin_mesh *)meshbin_record(file, MESHBIN_MESHES, i);
}

static inline const meshbin_skin *meshbin_skin_at(const meshbin_file *file, uint64_t i) {
    return (const meshbin_skin *)meshbin_record(file, MESHBIN_SKINS, i);
}

static inline const meshbin_skin_joint *meshbin_skin_joint_at(const meshbin_file *file,
                                                              uint64_t i) {
    return (const meshbin_skin_joint *)meshbin_record(file, MESHBIN_SKIN_JOINTS, i);
}

static inline const meshbin_bounds *meshbin_submesh_bounds_at(const meshbin_file *file,
                                                              uint64_t i) {
    return (const meshbin_bounds *)meshbin_record(file, MESHBIN_SUBMESH_BOUNDS, i);
}

static inline const meshbin_bounds *meshbin_joint_bounds_at(const meshbin_file *file, uint64_t i) {
    return (const meshbin_bounds *)meshbin_record(file, MESHBIN_JOINT_BOUNDS, i);
}

static inline const meshbin_pbr *meshbin_pbr_at(const meshbin_file *file, uint64_t i) {
    return (const meshbin_pbr *)meshbin_record(file, MESHBIN_PBR, i);
}

static inline const meshbin_slot *meshbin_slot_at(const meshbin_file *file, uint64_t i) {
    return (const meshbin_slot *)meshbin_record(file, MESHBIN_SLOTS, i);
}

static inline const meshbin_lod *meshbin_lod_at(const meshbin_file *file, uint64_t i) {
    return (const meshbin_lod *)meshbin_record(file, MESHBIN_LODS, i);
}

static inline const meshbin_meshlet *meshbin_meshlet_at(const meshbin_file *file, uint64_t i) {
    return (const meshbin_meshlet *)meshbin_record(file, MESHBIN_MESHLETS, i);
}

/* What to draw in place of a submesh at a level of detail. Level 0 is the first simplified one. */
static inline const meshbin_submesh *meshbin_lod_submesh(const meshbin_file *file, uint64_t level,
                                                         uint64_t submesh) {
    const uint64_t count = meshbin_count(file, MESHBIN_SUBMESHES);
    if (level >= meshbin_count(file, MESHBIN_LODS) || submesh >= count) {
        return NULL;
    }
    return (const meshbin_submesh *)meshbin_record(file, MESHBIN_LOD_SUBMESHES,
                                                   level * count + submesh);
}

static inline const float *meshbin_floats(const meshbin_file *file, uint32_t first) {
    return first == MESHBIN_NONE ? NULL
                                 : (const float *)meshbin_record(file, MESHBIN_FLOATS, first);
}

static inline const uint32_t *meshbin_morph_vertices(const meshbin_file *file,
                                                     const meshbin_morph *morph) {
    return (const uint32_t *)meshbin_record(file, MESHBIN_MORPH_VERTICES, morph->first_vertex);
}

static inline const uint32_t *meshbin_meshlet_vertices(const meshbin_file *file,
                                                       const meshbin_meshlet *meshlet) {
    return (const uint32_t *)meshbin_record(file, MESHBIN_MESHLET_VERTICES, meshlet->first_vertex);
}

static inline const meshbin_meshlet_triangle *
meshbin_meshlet_triangles(const meshbin_file *file, const meshbin_meshlet *meshlet) {
    return (const meshbin_meshlet_triangle *)meshbin_record(file, MESHBIN_MESHLET_TRIANGLES,
                                                            meshlet->first_triangle);
}

/* Of the mesh, in all its poses and clips. */
static inline const meshbin_bounds *meshbin_mesh_bounds(const meshbin_file *file) {
    return (const meshbin_bounds *)meshbin_record(file, MESHBIN_BOUNDS, 0);
}

static inline const char *meshbin_string(const meshbin_file *file, uint32_t name) {
    return name == MESHBIN_NONE ? NULL : (const char *)meshbin_record(file, MESHBIN_STRINGS, name);
}

static inline const double *meshbin_numbers(const meshbin_file *file,
                                            const meshbin_property *property) {
    return (const double *)meshbin_record(file, MESHBIN_NUMBERS, property->first_number);
}

/* A file without poses has its mesh as pose 0. */
static inline const void *meshbin_vertices(const meshbin_file *file, uint64_t buffer,
                                           uint64_t pose) {
    const meshbin_buffer *found = meshbin_buffer_at(file, buffer);
    if (!found || (pose > 0 && pose >= meshbin_count(file, MESHBIN_POSES))) {
        return NULL;
    }
    return file->bytes + found->offset + pose * found->pose_stride;
}

static inline const void *meshbin_indices(const meshbin_file *file) {
    return file->bytes + file->header->index_offset;
}

/* The vertex of a submesh's i-th index, with its base added. `i` is below its index_count. */
static inline uint64_t meshbin_vertex_of(const meshbin_file *file, const meshbin_submesh *submesh,
                                         uint64_t i) {
    const void *indices = meshbin_indices(file);
    const uint64_t at = submesh->first_index + i;
    const uint64_t base = submesh->base_vertex;
    return base + (file->header->index_size == 2 ? ((const uint16_t *)indices)[at]
                                                 : ((const uint32_t *)indices)[at]);
}

/* The floats in one of a track's values. A spline has three values for each key. */
static inline uint32_t meshbin_track_width(const meshbin_track *track) {
    return track->channel == MESHBIN_MORPH_WEIGHT ? 1 : track->channel == MESHBIN_ROTATION ? 4 : 3;
}

static inline bool meshbin_ranges_name_vertices_(const meshbin_file *file,
                                                 enum meshbin_section_kind kind) {
    for (uint64_t row = 0; row < meshbin_count(file, kind); row++) {
        const meshbin_submesh *submesh = (const meshbin_submesh *)meshbin_record(file, kind, row);
        for (uint64_t i = 0; i < submesh->index_count; i++) {
            if (meshbin_vertex_of(file, submesh, i) >= file->header->vertex_count) {
                return false;
            }
        }
    }
    return true;
}

static inline bool meshbin_list_names_vertices_(const meshbin_file *file,
                                                enum meshbin_section_kind kind) {
    bool valid = true;
    for (uint64_t i = 0; valid && i < meshbin_count(file, kind); i++) {
        valid = *(const uint32_t *)meshbin_record(file, kind, i) < file->header->vertex_count;
    }
    return valid;
}

/* Whether every index names a vertex: in submeshes, levels of detail, morphs and meshlets. It reads
 * them all, so meshbin_open leaves it to you. */
static inline bool meshbin_indices_valid(const meshbin_file *file) {
    bool valid = meshbin_ranges_name_vertices_(file, MESHBIN_SUBMESHES) &&
                 meshbin_ranges_name_vertices_(file, MESHBIN_LOD_SUBMESHES) &&
                 meshbin_list_names_vertices_(file, MESHBIN_MORPH_VERTICES) &&
                 meshbin_list_names_vertices_(file, MESHBIN_MESHLET_VERTICES);
    for (uint64_t row = 0; valid && row < meshbin_count(file, MESHBIN_MESHLETS); row++) {
        const meshbin_meshlet *meshlet = meshbin_meshlet_at(file, row);
        const meshbin_meshlet_triangle *triangles = meshbin_meshlet_triangles(file, meshlet);
        for (uint32_t i = 0; valid && i < 3 * meshlet->triangle_count; i++) {
            valid = triangles[i / 3].corners[i % 3] < meshlet->vertex_count;
        }
    }
    return valid;
}

/* ---- The checks behind meshbin_open. None can overflow. */

static inline bool meshbin_within_(uint64_t first, uint64_t count, uint64_t size, uint64_t limit) {
    return first <= limit && count <= (limit - first) / size;
}

static inline bool meshbin_holds_(const meshbin_file *file, uint64_t offset, uint64_t count,
                                  uint64_t size) {
    return offset % MESHBIN_ALIGNMENT == 0 && size > 0 &&
           meshbin_within_(offset, count, size, file->header->file_size);
}

static inline bool meshbin_has_(const meshbin_file *file, enum meshbin_section_kind kind,
                                uint64_t first, uint64_t count) {
    return meshbin_within_(first, count, 1, meshbin_count(file, kind));
}

static inline meshbin_status meshbin_find_sections_(meshbin_file *file) {
    const meshbin_header *header = file->header;
    if (!meshbin_holds_(file, header->sections_offset, header->section_count,
                        sizeof(meshbin_section))) {
        return MESHBIN_CORRUPT;
    }
    const void *sections = file->bytes + header->sections_offset;
    for (uint32_t i = 0; i < header->section_count; i++) {
        const meshbin_section section = ((const meshbin_section *)sections)[i];
        if (!meshbin_holds_(file, section.offset, section.count, section.record_size)) {
            return MESHBIN_CORRUPT;
        }
        if (section.kind >= MESHBIN_SECTION_KINDS) {
            if (section.flags & MESHBIN_REQUIRED) {
                return MESHBIN_TOO_NEW;
            }
            continue;
        }
        const size_t known = meshbin_record_size(section.kind);
        const bool fixed = known <= 4 || section.kind == MESHBIN_NUMBERS; /* plain arrays */
        const bool grown = !fixed && section.record_size > known && section.record_size % 8 == 0;
        const bool repeated = file->sections[section.kind].record_size != 0;
        if (repeated || (section.record_size != known && !grown)) {
            return MESHBIN_CORRUPT;
        }
        file->sections[section.kind] = section;
    }
    return MESHBIN_OK;
}

static inline bool meshbin_buffer_valid_(const meshbin_file *file, const meshbin_buffer *buffer) {
    const meshbin_header *header = file->header;
    const uint64_t poses = meshbin_count(file, MESHBIN_POSES);
    if (!meshbin_holds_(file, buffer->offset, header->vertex_count, buffer->stride) ||
        buffer->size != header->vertex_count * buffer->stride) {
        return false;
    }
    return buffer->pose_stride == 0 || (poses > 0 && buffer->pose_stride >= buffer->size &&
                                        buffer->pose_stride % MESHBIN_ALIGNMENT == 0 &&
                                        meshbin_within_(buffer->offset + buffer->size, poses - 1,
                                                        buffer->pose_stride, header->file_size));
}

/* `unclaimed` is how many of the indices no earlier range has counted. */
static inline bool meshbin_ranges_valid_(const meshbin_file *file, enum meshbin_section_kind kind,
                                         uint64_t *unclaimed) {
    bool valid = true;
    for (uint64_t i = 0; valid && i < meshbin_count(file, kind); i++) {
        const meshbin_submesh *submesh = (const meshbin_submesh *)meshbin_record(file, kind, i);
        valid = meshbin_within_(submesh->first_index, submesh->index_count, 1,
                                file->header->index_count) &&
                submesh->index_count <= *unclaimed && submesh->primitive <= MESHBIN_POINTS &&
                submesh->index_count % (3 - submesh->primitive) == 0 &&
                (submesh->material == MESHBIN_NONE || meshbin_material_at(file, submesh->material));
        *unclaimed -= submesh->index_count;
    }
    return valid;
}

static inline bool meshbin_geometry_valid_(const meshbin_file *file) {
    const meshbin_header *header = file->header;
    bool valid =
        (header->index_size == 2 || header->index_size == 4) &&
        meshbin_holds_(file, header->index_offset, header->index_count, header->index_size) &&
        meshbin_buffer_at(file, 0) && meshbin_mesh_bounds(file);
    for (uint64_t i = 0; valid && i < meshbin_count(file, MESHBIN_BUFFERS); i++) {
        valid = meshbin_buffer_valid_(file, meshbin_buffer_at(file, i));
    }
    for (uint64_t i = 0; valid && i < meshbin_count(file, MESHBIN_ATTRIBUTES); i++) {
        const meshbin_attribute *attribute = meshbin_attribute_at(file, i);
        const meshbin_buffer *buffer = meshbin_buffer_at(file, attribute->buffer);
        valid = buffer && meshbin_within_(attribute->offset, meshbin_format_size(attribute->format),
                                          1, buffer->stride);
    }
    uint64_t unclaimed = header->index_count;
    return valid && meshbin_ranges_valid_(file, MESHBIN_SUBMESHES, &unclaimed) &&
           meshbin_ranges_valid_(file, MESHBIN_LOD_SUBMESHES, &unclaimed);
}

static inline bool meshbin_references_valid_(const meshbin_file *file) {
    const uint64_t string_bytes = meshbin_count(file, MESHBIN_STRINGS);
    bool valid = string_bytes == 0 ||
                 file->bytes[file->sections[MESHBIN_STRINGS].offset + string_bytes - 1] == 0;
    for (uint64_t i = 0; valid && i < meshbin_count(file, MESHBIN_MATERIALS); i++) {
        const meshbin_material *material = meshbin_material_at(file, i);
        valid =
            meshbin_string(file, material->name) &&
            meshbin_has_(file, MESHBIN_PROPERTIES, material->first_value, material->value_count) &&
            meshbin_has_(file, MESHBIN_TEXTURES, material->first_texture, material->texture_count);
    }
    for (uint64_t i = 0; valid && i < meshbin_count(file, MESHBIN_TEXTURES); i++) {
        const meshbin_texture *texture = meshbin_texture_at(file, i);
        valid =
            meshbin_string(file, texture->key) && meshbin_string(file, texture->path) &&
            meshbin_has_(file, MESHBIN_PROPERTIES, texture->first_option, texture->option_count);
    }
    for (uint64_t i = 0; valid && i < meshbin_count(file, MESHBIN_PROPERTIES); i++) {
        const meshbin_property *property = meshbin_property_at(file, i);
        valid = meshbin_string(file, property->key) &&
                (property->text == MESHBIN_NONE || meshbin_string(file, property->text)) &&
                meshbin_has_(file, MESHBIN_NUMBERS, property->first_number, property->number_count);
    }
    for (uint64_t i = 0; valid && i < meshbin_count(file, MESHBIN_JOINTS); i++) {
        const meshbin_joint *joint = meshbin_joint_at(file, i);
        valid = meshbin_string(file, joint->name) &&
                (joint->parent == MESHBIN_NONE || meshbin_joint_at(file, joint->parent));
    }
    for (uint64_t i = 0; valid && i < meshbin_count(file, MESHBIN_POSES); i++) {
        valid = meshbin_string(file, meshbin_pose_at(file, i)->name) != NULL;
    }
    return valid;
}

static inline bool meshbin_optional_(const meshbin_file *file, enum meshbin_section_kind kind,
                                     uint32_t i) {
    return i == MESHBIN_NONE || i < meshbin_count(file, kind);
}

/* Whether a section is empty, or has a record for each of another's. */
static inline bool meshbin_mirrors_(const meshbin_file *file, enum meshbin_section_kind kind,
                                    enum meshbin_section_kind other) {
    return meshbin_count(file, kind) == 0 ||
           meshbin_count(file, kind) == meshbin_count(file, other);
}

static inline bool meshbin_has_deltas_(const meshbin_file *file, uint32_t first, uint64_t count) {
    return first == MESHBIN_NONE || meshbin_has_(file, MESHBIN_FLOATS, first, count);
}

/* The two columns are each other's inverse, so every transform comes once, and no cycle passes. */
static inline bool meshbin_order_valid_(const meshbin_file *file) {
    const bool has_nodes = meshbin_count(file, MESHBIN_NODES) > 0;
    bool valid = has_nodes
                     ? meshbin_count(file, MESHBIN_ORDER) == meshbin_count(file, MESHBIN_NODES)
                     : meshbin_mirrors_(file, MESHBIN_ORDER, MESHBIN_JOINTS);
    for (uint64_t i = 0; valid && i < meshbin_count(file, MESHBIN_ORDER); i++) {
        const uint32_t rank = meshbin_order_at(file, i)->rank;
        const uint32_t parent =
            has_nodes ? meshbin_node_at(file, i)->parent : meshbin_joint_at(file, i)->parent;
        valid = meshbin_order_at(file, rank) && meshbin_order_at(file, rank)->transform == i &&
                meshbin_optional_(file, MESHBIN_ORDER, parent) &&
                (parent == MESHBIN_NONE || meshbin_order_at(file, parent)->rank < rank);
    }
    return valid;
}

static inline bool meshbin_motion_valid_(const meshbin_file *file) {
    bool valid = meshbin_order_valid_(file);
    for (uint64_t i = 0; valid && i < meshbin_count(file, MESHBIN_MORPHS); i++) {
        const meshbin_morph *morph = meshbin_morph_at(file, i);
        const uint64_t count = morph->vertex_count;
        valid = meshbin_optional_(file, MESHBIN_STRINGS, morph->name) &&
                meshbin_has_(file, MESHBIN_MORPH_VERTICES, morph->first_vertex, count) &&
                meshbin_has_deltas_(file, morph->positions, 3 * count) &&
                meshbin_has_deltas_(file, morph->normals, 3 * count) &&
                meshbin_has_deltas_(file, morph->tangents, 3 * count) &&
                meshbin_has_deltas_(file, morph->texcoords, 2 * count);
    }
    for (uint64_t i = 0; valid && i < meshbin_count(file, MESHBIN_CLIPS); i++) {
        const meshbin_clip *clip = meshbin_clip_at(file, i);
        valid = meshbin_optional_(file, MESHBIN_STRINGS, clip->name) &&
                meshbin_has_(file, MESHBIN_TRACKS, clip->first_track, clip->track_count);
    }
    for (uint64_t i = 0; valid && i < meshbin_count(file, MESHBIN_TRACKS); i++) {
        const meshbin_track *track = meshbin_track_at(file, i);
        const uint64_t keys = track->key_count;
        const uint64_t values = track->interpolation == MESHBIN_CUBIC_SPLINE ? 3 * keys : keys;
        const bool of_morph = track->channel == MESHBIN_MORPH_WEIGHT;
        valid =
            track->channel <= MESHBIN_MORPH_WEIGHT &&
            track->interpolation <= MESHBIN_CUBIC_SPLINE && keys > 0 &&
            track->target < meshbin_count(file, of_morph ? MESHBIN_MORPH_WEIGHTS : MESHBIN_ORDER) &&
            meshbin_floats(file, track->times) && meshbin_floats(file, track->values) &&
            meshbin_has_(file, MESHBIN_FLOATS, track->times, keys) &&
            meshbin_has_(file, MESHBIN_FLOATS, track->values, values * meshbin_track_width(track));
    }
    return valid;
}

static inline bool meshbin_scene_valid_(const meshbin_file *file) {
    bool valid = meshbin_count(file, MESHBIN_NODES) > 0 ||
                 meshbin_count(file, MESHBIN_MORPH_WEIGHTS) == meshbin_count(file, MESHBIN_MORPHS);
    for (uint64_t i = 0; valid && i < meshbin_count(file, MESHBIN_MESHES); i++) {
        const meshbin_mesh *mesh = meshbin_mesh_at(file, i);
        valid = meshbin_optional_(file, MESHBIN_STRINGS, mesh->name) &&
                meshbin_within_(mesh->first_vertex, mesh->vertex_count, 1,
                                file->header->vertex_count) &&
                meshbin_has_(file, MESHBIN_SUBMESHES, mesh->first_submesh, mesh->submesh_count) &&
                meshbin_has_(file, MESHBIN_MORPHS, mesh->first_morph, mesh->morph_count);
    }
    for (uint64_t i = 0; valid && i < meshbin_count(file, MESHBIN_NODES); i++) {
        const meshbin_node *node = meshbin_node_at(file, i);
        const meshbin_mesh *mesh = meshbin_mesh_at(file, node->mesh);
        valid = meshbin_optional_(file, MESHBIN_STRINGS, node->name) &&
                meshbin_optional_(file, MESHBIN_MESHES, node->mesh) &&
                meshbin_optional_(file, MESHBIN_SKINS, node->skin) &&
                meshbin_has_(file, MESHBIN_MORPH_WEIGHTS, node->first_weight,
                             mesh ? mesh->morph_count : 0);
    }
    for (uint64_t i = 0; valid && i < meshbin_count(file, MESHBIN_SKINS); i++) {
        const meshbin_skin *skin = meshbin_skin_at(file, i);
        valid = meshbin_optional_(file, MESHBIN_STRINGS, skin->name) &&
                meshbin_has_(file, MESHBIN_SKIN_JOINTS, skin->first_joint, skin->joint_count);
    }
    for (uint64_t i = 0; valid && i < meshbin_count(file, MESHBIN_SKIN_JOINTS); i++) {
        valid = meshbin_node_at(file, meshbin_skin_joint_at(file, i)->node) != NULL;
    }
    return valid;
}

static inline bool meshbin_drawing_valid_(const meshbin_file *file) {
    const uint64_t submeshes = meshbin_count(file, MESHBIN_SUBMESHES);
    const uint64_t lod_submeshes = meshbin_count(file, MESHBIN_LOD_SUBMESHES);
    const bool has_nodes = meshbin_count(file, MESHBIN_NODES) > 0;
    bool valid =
        (submeshes == 0 || lod_submeshes / submeshes == meshbin_count(file, MESHBIN_LODS)) &&
        meshbin_mirrors_(file, MESHBIN_SUBMESH_BOUNDS, MESHBIN_SUBMESHES) &&
        meshbin_mirrors_(file, MESHBIN_JOINT_BOUNDS,
                         has_nodes ? MESHBIN_SKIN_JOINTS : MESHBIN_JOINTS) &&
        meshbin_mirrors_(file, MESHBIN_PBR, MESHBIN_MATERIALS);
    for (uint64_t i = 0; valid && i < meshbin_count(file, MESHBIN_PBR); i++) {
        const meshbin_pbr *pbr = meshbin_pbr_at(file, i);
        valid = meshbin_has_(file, MESHBIN_SLOTS, pbr->first_slot, pbr->slot_count);
    }
    for (uint64_t i = 0; valid && i < meshbin_count(file, MESHBIN_SLOTS); i++) {
        valid = meshbin_texture_at(file, meshbin_slot_at(file, i)->texture) != NULL;
    }
    for (uint64_t i = 0; valid && i < meshbin_count(file, MESHBIN_MESHLETS); i++) {
        const meshbin_meshlet *meshlet = meshbin_meshlet_at(file, i);
        valid = meshlet->submesh < submeshes && meshlet->vertex_count <= 256 &&
                meshlet->triangle_count <= 512 &&
                meshbin_has_(file, MESHBIN_MESHLET_VERTICES, meshlet->first_vertex,
                             meshlet->vertex_count) &&
                meshbin_has_(file, MESHBIN_MESHLET_TRIANGLES, meshlet->first_triangle,
                             meshlet->triangle_count);
    }
    return valid;
}

/* Reads the tables, but no vertex or index. Use `file` only after MESHBIN_OK. */
static inline meshbin_status meshbin_open(meshbin_file *file, const void *bytes, size_t size) {
    memset(file, 0, sizeof *file);
    if (size < sizeof MESHBIN_MAGIC || memcmp(bytes, MESHBIN_MAGIC, sizeof MESHBIN_MAGIC) != 0) {
        return MESHBIN_NOT_MESHBIN;
    }
    if ((uintptr_t)bytes % 8 != 0) {
        return MESHBIN_MISALIGNED;
    }
    if (size < sizeof(meshbin_header)) {
        return MESHBIN_TRUNCATED;
    }
    file->bytes = (const unsigned char *)bytes;
    file->header = (const meshbin_header *)bytes;
    if (file->header->version != MESHBIN_VERSION) {
        return file->header->version > MESHBIN_VERSION ? MESHBIN_TOO_NEW : MESHBIN_CORRUPT;
    }
    if (file->header->file_size > size) {
        return MESHBIN_TRUNCATED;
    }
    const meshbin_status status = meshbin_find_sections_(file);
    if (status != MESHBIN_OK) {
        return status;
    }
    const bool valid = meshbin_geometry_valid_(file) && meshbin_references_valid_(file) &&
                       meshbin_motion_valid_(file) && meshbin_scene_valid_(file) &&
                       meshbin_drawing_valid_(file);
    return valid ? MESHBIN_OK : MESHBIN_CORRUPT;
}

#endif
