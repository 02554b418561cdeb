/* The state that the steps of writing share. Arrays are base/array.h's, and functions that take a
 * json_t steal it. */
#ifndef MT_FORMATS_GLTF_WRITE_WRITER_H
#define MT_FORMATS_GLTF_WRITE_WRITER_H

#include "base/text/json.h"
#include "formats/gltf/omissions.h"
#include "formats/gltf/spec.h"
#include "formats/gltf/write/parts.h"
#include "mesh/model.h"
#include "mesh/texture_export.h"

typedef struct mt_gltf_mesh_node {
    uint32_t node;
    json_t *mesh;              /* borrowed */
    const mt_gltf_part *parts; /* one for each of its primitives */
    size_t part_count;
    uint32_t *morphs; /* the rig's, for each of its targets */
} mt_gltf_mesh_node;

/* A material's place in the file, and how many UV sets its textures need. */
typedef struct mt_gltf_material_use {
    bool written;
    uint32_t index;
    int uv_sets;
} mt_gltf_material_use;

/* What has been made for textures so far, so that nothing is made twice. */
typedef struct mt_gltf_textures {
    mt_names keys;
    uint32_t *made; /* per key: an index into the list that it went in, or MT_NONE */
    struct mt_image_traits *traits;
    uint8_t **encoded; /* PNG files, kept because the exporter knows images by their address */
} mt_gltf_textures;

typedef struct mt_gltf_writer {
    const mt_model *model;
    const char *path;
    const mt_context *context;
    bool self_contained; /* no file goes beside this one */
    bool is_glb;
    mt_rig *rig; /* as exported, or NULL */
    mt_indexed_mesh *mesh;
    mt_gltf_part *parts;

    json_t *root;
    uint8_t *binary; /* always a multiple of 4 bytes */
    uint32_t *scene_nodes;
    uint32_t skin;        /* or MT_NONE */
    uint32_t still_joint; /* the skin's joint for vertices with no weight, or MT_NONE */
    mt_gltf_mesh_node *mesh_nodes;
    mt_gltf_material_use *materials; /* per material of the model */
    mt_texture_export exporter;
    mt_gltf_textures textures;
    mt_names extensions;
    mt_names lost;
} mt_gltf_writer;

/* Appends to the root's `list`. `index` may be NULL. */
mt_status mt_gltf_add(mt_gltf_writer *writer, const char *list, json_t *entry, uint32_t *index);
mt_status mt_gltf_add_to_scene(mt_gltf_writer *writer, json_t *node, uint32_t *index);

/* These three change a member of an object, which is borrowed. */
mt_status mt_gltf_append(json_t *object, const char *key, json_t *element);
mt_status mt_gltf_set(json_t *object, const char *key, json_t *value);
mt_status mt_gltf_set_extension(mt_gltf_writer *writer, json_t *object, const char *name,
                                json_t *value);

mt_status mt_gltf_use_extension(mt_gltf_writer *writer, const char *name, bool required);

json_t *mt_gltf_indices(const uint32_t *indices, size_t count);

/* Refuses a GLB that would have this many bytes, if its header cannot count them. */
mt_status mt_gltf_check_size(const mt_gltf_writer *writer, uint64_t size);

static inline mt_status mt_gltf_fail_infinite(const mt_gltf_writer *writer) {
    return mt_fail(writer->context, MT_E_CANNOT_REPRESENT, mt_in_file(writer->path),
                   "the rig has a number that is too large for glTF's floats");
}

typedef enum mt_gltf_usage {
    MT_GLTF_OTHER_DATA,
    MT_GLTF_VERTEX_DATA = 34962,
    MT_GLTF_INDEX_DATA = 34963
} mt_gltf_usage;

mt_status mt_gltf_add_view(mt_gltf_writer *writer, const void *data, size_t size,
                           mt_gltf_usage usage, uint32_t *view);

/* Tightly packed elements. Floats that are not finite are refused. */
typedef struct mt_gltf_elements {
    const void *data;
    size_t count;
    size_t width;
    mt_gltf_component component;
    mt_gltf_usage usage;
    bool with_bounds; /* floats only */
    /* If set, `data` holds only the elements at these places, and the other ones are zero. */
    const uint32_t *sparse_indices;
    size_t sparse_count;
} mt_gltf_elements;

mt_status mt_gltf_add_accessor(mt_gltf_writer *writer, const mt_gltf_elements *elements,
                               uint32_t *accessor);

/* Adds an accessor, and sets a member of `object` to its index. */
mt_status mt_gltf_set_accessor(mt_gltf_writer *writer, json_t *object, const char *key,
                               const mt_gltf_elements *elements);

/* The steps, in order. Joint k is node k. */
mt_status mt_gltf_write_skin(mt_gltf_writer *writer);
mt_status mt_gltf_write_meshes(mt_gltf_writer *writer);
mt_status mt_gltf_write_morphs(mt_gltf_writer *writer);
mt_status mt_gltf_write_animations(mt_gltf_writer *writer);

/* Writes the model's material, and fills in its entry of `materials`, unless that is done. */
mt_status mt_gltf_write_material(mt_gltf_writer *writer, uint32_t material);

/* Writes them all. Those from glTF keep their numbers, as do their textures, samplers and images.
 */
mt_status mt_gltf_write_all_materials(mt_gltf_writer *writer);

mt_path_lister mt_gltf_list_image_paths;
void mt_gltf_textures_free(mt_gltf_textures *textures);

#endif
