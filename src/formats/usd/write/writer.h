/* What the steps of writing share. write.c puts them in order.
 *
 * All is under "/root": the nodes, and "Materials", "Prototypes" and "Skeleton". */
#ifndef MT_FORMATS_USD_WRITE_WRITER_H
#define MT_FORMATS_USD_WRITE_WRITER_H

#include "formats/usd/write/text.h"
#include "mesh/texture_export.h"
#include "scene/scene.h"

/* Prims whose names must differ are in one scope. A node's children are in that of its index. */
enum { USD_ROOT_SCOPE = -1, USD_MATERIAL_SCOPE = -2, USD_PROTOTYPE_SCOPE = -3 };
enum { USD_SHAPE_SCOPE = -4, USD_IMAGE_SCOPE = -5 };

/* "st", "st1" and so on: with this precision, 0 prints no digit. */
#define USD_UV_SET_NAME "st%.0u"

typedef struct usd_node_plan {
    const char *name; /* an identifier */
    uint32_t first_child, next_sibling;
    uint32_t joint; /* in the skeleton, or MT_NONE */
    bool is_prim;   /* not so for a joint that carries nothing */
} usd_node_plan;

typedef struct usd_member {
    char *name;
    uint8_t *bytes; /* an array */
} usd_member;

typedef struct usd_writer {
    const mt_scene *scene;
    const char *path;
    const mt_write_options *options;
    const mt_context *context;
    usd_text text;
    mt_names identifiers, losses;
    usd_node_plan *nodes;
    uint32_t first_root;
    const char **material_names;  /* NULL for one that no face uses */
    const char **prototype_names; /* per mesh; NULL unless several nodes show it */
    const char **shape_names;     /* per morph weight */

    /* timeline.c's */
    double rate;         /* time codes in a second */
    double *clip_starts; /* time codes */
    const mt_track ***tracks;

    /* skeleton.c's */
    struct usd_joint *joints;
    struct usd_skin_plan *skins;

    /* images.c's */
    mt_texture_export exporter;
    mt_names image_keys;
    const char **image_paths;
    usd_member *images;
} usd_writer;

/* Makes a name that is new in its scope, of ASCII letters, digits and underscores. `wanted` may be
 * NULL. The result lasts as long as the writer. */
mt_status mt_usd_identifier(usd_writer *writer, int64_t scope, const char *wanted,
                            const char *fallback, const char **name);

/* Starts a prim and opens its braces. `label` is kept if the name is not that, and `metadata` is a
 * line of it. Both may be NULL. */
void mt_usd_begin_prim(usd_writer *writer, const char *type, const char *name, const char *label,
                       const char *metadata);

/* Names something that the file will lack, for one warning at the end. */
mt_status mt_usd_lose(usd_writer *writer, const char *format, ...) MT_PRINTF(2, 3);

static inline bool mt_usd_node_is_skinned(const mt_scene *scene, const mt_scene_node *node) {
    return node->mesh != MT_NONE && node->skin != MT_NONE &&
           scene->meshes[node->mesh].geometry->weights.starts;
}

static inline size_t mt_usd_morph_count(const mt_scene *scene, const mt_scene_node *node) {
    return node->mesh == MT_NONE ? 0 : mt_count(scene->meshes[node->mesh].morphs);
}

#endif
