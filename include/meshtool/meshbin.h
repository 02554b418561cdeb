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
    MESHBIN_BOUNDS, MESHBIN_SECTION_KINDS
};
/* clang-format on */

#define MESHBIN_UV_TOP_LEFT 1u /* header: v grows down the image */
#define MESHBIN_REQUIRED 1u    /* section: a reader that does not know it must refuse the file */
#define MESHBIN_BIAS 1u        /* attribute: the value is 2 x - 1 */
#define MESHBIN_LINEAR 2u      /* attribute: the colours are known to be linear */
#define MESHBIN_DEFINED 1u     /* material: a library defined it */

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

/* As version 1 first defined it. */
static inline size_t meshbin_record_size(uint32_t kind) {
    /* clang-format off */
    static const size_t sizes[MESHBIN_SECTION_KINDS] = {
        1, sizeof(meshbin_buffer), sizeof(meshbin_attribute), sizeof(meshbin_submesh),
        sizeof(meshbin_material), sizeof(meshbin_texture), sizeof(meshbin_property),
        sizeof(double), sizeof(meshbin_joint), sizeof(meshbin_pose), sizeof(meshbin_bounds)};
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

/* Of the mesh, in all its poses. */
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

/* Whether every index names a vertex. It reads them all, so meshbin_open leaves it to you. */
static inline bool meshbin_indices_valid(const meshbin_file *file) {
    for (uint64_t row = 0; row < meshbin_count(file, MESHBIN_SUBMESHES); row++) {
        const meshbin_submesh *submesh = meshbin_submesh_at(file, row);
        for (uint64_t i = 0; i < submesh->index_count; i++) {
            if (meshbin_vertex_of(file, submesh, i) >= file->header->vertex_count) {
                return false;
            }
        }
    }
    return true;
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
        const bool fixed = section.kind == MESHBIN_STRINGS || section.kind == MESHBIN_NUMBERS;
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
    for (uint64_t i = 0; valid && i < meshbin_count(file, MESHBIN_SUBMESHES); i++) {
        const meshbin_submesh *submesh = meshbin_submesh_at(file, i);
        valid =
            meshbin_within_(submesh->first_index, submesh->index_count, 1, header->index_count) &&
            submesh->index_count <= unclaimed && submesh->primitive <= MESHBIN_POINTS &&
            submesh->index_count % (3 - submesh->primitive) == 0 &&
            (submesh->material == MESHBIN_NONE || meshbin_material_at(file, submesh->material));
        unclaimed -= submesh->index_count;
    }
    return valid;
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
    const bool valid = meshbin_geometry_valid_(file) && meshbin_references_valid_(file);
    return valid ? MESHBIN_OK : MESHBIN_CORRUPT;
}

#endif
