/* The file's objects, and the connections that make a graph of them. Whatever belongs to an object
 * is connected to it: a child to its parent, a mesh to its node, a texture to its material. */
#ifndef MT_FORMATS_FBX_OBJECTS_H
#define MT_FORMATS_FBX_OBJECTS_H

#include "base/index_table.h"
#include "formats/fbx/syntax/tree.h"

typedef enum fbx_kind {
    FBX_OTHER,
    FBX_MODEL, /* a node */
    FBX_MESH,
    FBX_BONE,
    FBX_CAMERA,
    FBX_LIGHT,
    FBX_SKIN,
    FBX_CLUSTER, /* one joint of a skin */
    FBX_BLEND_SHAPE,
    FBX_BLEND_CHANNEL,
    FBX_SHAPE,
    FBX_POSE,
    FBX_MATERIAL,
    FBX_TEXTURE,
    FBX_LAYERED_TEXTURE,
    FBX_VIDEO, /* an image file */
    FBX_STACK,
    FBX_LAYER,
    FBX_CURVE_NODE, /* the curves of one property */
    FBX_CURVE,
    /* These are only reported. */
    FBX_NURBS,
    FBX_LINE,
    FBX_CONSTRAINT,
    FBX_CACHE,
    FBX_AUDIO,
    FBX_KIND_COUNT
} fbx_kind;

typedef struct fbx_object {
    const fbx_record *record;
    const fbx_value *id; /* a number; in version 6100, the class and the name */
    const char *name;
    const struct fbx_link *first_in, *first_out; /* in the file's order */
    fbx_kind kind;
    uint32_t link_count; /* of those that lead to it */
    uint32_t made; /* the index of what was made from it, or MT_NONE; each kind has its own list */
} fbx_object;

typedef struct fbx_link {
    fbx_object *from, *to;
    const char *property; /* of `to`, or "" */
    const struct fbx_link *next_in, *next_out;
} fbx_link;

typedef struct fbx_graph {
    fbx_object *objects;
    fbx_link *links;
    mt_index_table by_id;
    const fbx_record *templates[FBX_KIND_COUNT]; /* what holds each kind's default properties */
    size_t counts[FBX_KIND_COUNT];
} fbx_graph;

/* Fills a zeroed graph, which points into the tree. */
mt_status mt_fbx_graph_read(fbx_graph *graph, const fbx_tree *tree, const mt_context *context);
void mt_fbx_graph_free(fbx_graph *graph);

/* The object that a record's value names, or NULL. */
fbx_object *mt_fbx_find(const fbx_graph *graph, const fbx_record *record, size_t value);

/* This link or the next of its list that comes from an object of the kind, or NULL. */
static inline const fbx_link *mt_fbx_link_from(const fbx_link *link, fbx_kind kind) {
    while (link && link->from->kind != kind) {
        link = link->next_in;
    }
    return link;
}

#define FBX_FOR_PARTS(link, object, kind)                                                          \
    for (const fbx_link *(link) = mt_fbx_link_from((object)->first_in, kind); link;                \
         (link) = mt_fbx_link_from((link)->next_in, kind))

/* The first object of the kind that is connected to this one, or NULL. */
static inline fbx_object *mt_fbx_part(const fbx_object *object, fbx_kind kind) {
    const fbx_link *link = mt_fbx_link_from(object->first_in, kind);
    return link ? link->from : NULL;
}

#endif
