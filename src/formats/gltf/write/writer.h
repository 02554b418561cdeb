/* The state that the steps of writing share. Arrays are base/array.h's, and functions that take a
 * json_t steal it. */
#ifndef MT_FORMATS_GLTF_WRITE_WRITER_H
#define MT_FORMATS_GLTF_WRITE_WRITER_H

#include "base/text/json_printer.h"
#include "formats/gltf/omissions.h"
#include "formats/gltf/spec.h"
#include "formats/gltf/write/data.h"
#include "mesh/texture_export.h"
#include "scene/scene.h"

/* A stored position p stands for origin + step * p. A step of 0 leaves positions as floats. */
typedef struct mt_gltf_grid {
    mt_dvec3 origin;
    double step;
} mt_gltf_grid;

/* What becomes of one of the scene's meshes. */
typedef struct mt_gltf_mesh_plan {
    uint32_t first,
        count; /* the file's meshes: none if it is empty, one for each of a flat model's objects */
    bool skinned;
    uint32_t still_joint; /* for vertices with no weight: past the joints of each of its skins */
    bool uses_still_joint;
    mt_gltf_grid grid;
    mt_gltf_grid draco_grid; /* used in place of `grid`; the decoder undoes it */
} mt_gltf_mesh_plan;

/* A mesh of the file. */
typedef struct mt_gltf_mesh {
    const char *name;
    const mt_scene_mesh *source;
    uint32_t *morphs; /* for each of its targets: which of the source's morphs it is */
} mt_gltf_mesh;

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

/* These lists grow with the scene, so each entry is printed at once. As jansson's objects they
 * would take ten times the time and memory. */
typedef enum mt_gltf_long_list {
    MT_GLTF_NODES,
    MT_GLTF_MESHES,
    MT_GLTF_ANIMATIONS,
    MT_GLTF_ACCESSORS,
    MT_GLTF_BUFFER_VIEWS,
    MT_GLTF_LONG_LIST_COUNT
} mt_gltf_long_list;

typedef struct mt_gltf_printed_list {
    mt_json_printer printer;
    uint32_t count;
} mt_gltf_printed_list;

typedef struct mt_gltf_repeatable {
    uint64_t form; /* all that describes the elements but their count */
    uint8_t *bytes;
    uint32_t accessor;
} mt_gltf_repeatable;

typedef struct mt_gltf_writer {
    const mt_scene *scene; /* has a node tree */
    const mt_model *model; /* the scene's, with the materials */
    const char *path;
    const mt_write_options *options;
    const mt_context *context;
    bool self_contained; /* no file goes beside this one */
    bool is_glb;
    bool meshopt; /* compresses the views */

    json_t *root;
    mt_gltf_printed_list lists[MT_GLTF_LONG_LIST_COUNT];
    mt_gltf_view *views;
    uint32_t *shared_views;         /* those that more accessors may join */
    mt_gltf_repeatable *repeatable; /* accessors that may serve again */
    mt_index_table repeat_table;
    uint8_t *quantized;                        /* the elements that were quantised last */
    const struct mt_gltf_draco_encoder *draco; /* NULL unless that compresses the triangles */

    /* The scene's nodes under their own numbers, then those that glTF needs besides. They own
     * nothing, and once meshes are attached, their `mesh` is the file's. Once skins are written,
     * all their joints have `is_joint`. */
    mt_scene_node *nodes;
    mt_gltf_mesh_plan *plans;
    mt_gltf_mesh *meshes;
    bool drops_meshes; /* so the others change their numbers */
    mt_names required_extensions;
    mt_gltf_material_use *materials; /* per material of the model */
    mt_texture_export exporter;
    mt_gltf_textures textures;
    mt_names extensions;
    mt_names lost;
} mt_gltf_writer;

/* json.c */

/* Appends to a list of the root. `index` may be NULL. The entry can still be changed. */
mt_status mt_gltf_add(mt_gltf_writer *writer, const char *list, json_t *entry, uint32_t *index);

/* Print the members of a long list's next entry between these two. `index` may be NULL. */
mt_json_printer *mt_gltf_open_entry(mt_gltf_writer *writer, mt_gltf_long_list list,
                                    uint32_t *index);
mt_status mt_gltf_close_entry(mt_json_printer *printer);

/* Both of those, for the members of a borrowed object. */
mt_status mt_gltf_print(mt_gltf_writer *writer, mt_gltf_long_list list, const json_t *entry);

/* The whole document, without a NUL. Release `*text` even after a failure. */
mt_status mt_gltf_print_document(mt_gltf_writer *writer, char **text);

/* These three change a member of an object, which is borrowed. */
mt_status mt_gltf_append(json_t *object, const char *key, json_t *element);
mt_status mt_gltf_set(json_t *object, const char *key, json_t *value);
mt_status mt_gltf_set_extension(mt_gltf_writer *writer, json_t *object, const char *name,
                                json_t *value);

/* Both list the extension in the root, once. The second requires it if a source's list does. */
mt_status mt_gltf_use_extension(mt_gltf_writer *writer, const char *name, bool required);
mt_status mt_gltf_pass_on_extension(mt_gltf_writer *writer, const char *name,
                                    const json_t *required);

/* These give new references, or NULL without memory. */
json_t *mt_gltf_named(const char *name); /* an object, which is empty if `name` is NULL */
json_t *mt_gltf_indices(const uint32_t *indices, size_t count);
json_t *mt_gltf_real(double number); /* one that is a float prints as one */

/* carried.c */

/* Gives a borrowed object the extras and extensions of `carried`, which is borrowed too and may be
 * NULL. Call it before setting any other extension. */
mt_status mt_gltf_set_carried(mt_gltf_writer *writer, json_t *object, const json_t *carried);

/* Whether the document has extensions that we do not interpret. They may refer to anything, so
 * every material, texture and image is then written, under its own number. */
bool mt_gltf_has_foreign_extensions(const mt_gltf_writer *writer);

/* nodes.c */

/* Appends to `nodes` one at the identity that shows nothing. `parent` may be MT_NONE. */
mt_status mt_gltf_add_node(mt_gltf_writer *writer, const char *name, uint32_t parent,
                           uint32_t *node);

/* The steps, in order. */
mt_status mt_gltf_choose_grids(mt_gltf_writer *writer);
mt_status mt_gltf_write_meshes(mt_gltf_writer *writer);
mt_status mt_gltf_write_skins(mt_gltf_writer *writer);
mt_status mt_gltf_attach_meshes(mt_gltf_writer *writer);
mt_status mt_gltf_write_animations(mt_gltf_writer *writer);
mt_status mt_gltf_write_nodes(mt_gltf_writer *writer);
mt_status mt_gltf_write_cameras_and_lights(mt_gltf_writer *writer);
mt_status mt_gltf_write_files(mt_gltf_writer *writer);

static inline mt_status mt_gltf_fail_infinite(const mt_gltf_writer *writer) {
    return mt_fail(writer->context, MT_E_CANNOT_REPRESENT, mt_in_file(writer->path),
                   "a transform, morph or key has a number that is too large for glTF's floats");
}

/* Writes the model's material, and fills in its entry of `materials`, unless that is done. */
mt_status mt_gltf_write_material(mt_gltf_writer *writer, uint32_t material);

/* Writes them all. Those from glTF keep their numbers, as do their textures, samplers and images.
 */
mt_status mt_gltf_write_all_materials(mt_gltf_writer *writer);

mt_path_lister mt_gltf_list_image_paths;
void mt_gltf_textures_free(mt_gltf_textures *textures);

#endif
