/* A Collada file's outline, and the text that assimp gets in its place. assimp 5.2 reads geometry,
 * materials and transforms well. But it confuses nodes that share a name, ignores clips, and
 * misreads morphs, so the text is first rewritten to say these in ways that it does read:
 *
 * - Each node's id becomes "$" and its element's index, and its other attributes go.
 * - Each clip becomes one animation, with all of its channels.
 * - Each morph target becomes a node "$m" and its index, which shows it, and whose x is its weight.
 *
 * Arrays are base/array.h's. */
#ifndef MT_FORMATS_ASSIMP_COLLADA_DOCUMENT_H
#define MT_FORMATS_ASSIMP_COLLADA_DOCUMENT_H

#include "formats/assimp/collada/xml.h"

/* The node that every clip moves, so that assimp neither drops a clip nor joins two. */
#define COLLADA_MARKER "$c"

typedef struct collada_morph {
    const xml_element *base, *target; /* geometries */
    const xml_element *weights;       /* the source that channels aim at */
    mt_word weight;
    bool relative; /* the target holds differences */
} collada_morph;

typedef struct collada_clip {
    mt_word name;
    double start, end; /* seconds; `end` may be infinite */
} collada_clip;

/* Zeroed is empty. */
typedef struct collada_document {
    const char *file;
    const mt_context *context;
    char *text;
    xml_element *elements; /* the first is the root */
    xml_index ids, node_ids, node_sids, node_names;
    collada_morph *morphs;
    uint32_t *first_morphs; /* per element: where a geometry's or source's run starts, or MT_NONE */
    collada_clip *clips;
    uint32_t first_uv_set; /* the number that the file gives to it */
    char *rewritten;
    uint64_t steps;
} collada_document;

/* Reads and outlines the file. The caller frees the document, after a failure too. */
mt_status mt_collada_open(const mt_input *input, const char *encoding, const mt_context *context,
                          collada_document *document);
void mt_collada_free(collada_document *document);

static inline size_t mt_collada_index(const collada_document *document,
                                      const xml_element *element) {
    return (size_t)(element - document->elements);
}

/* The element that a reference such as "#name" leads to, or NULL. */
const xml_element *mt_collada_find(const collada_document *document, const xml_index *index,
                                   mt_word reference);

static inline const xml_element *mt_collada_follow(const collada_document *document,
                                                   const xml_element *from, const char *attribute) {
    return mt_collada_find(document, &document->ids, mt_xml_attribute(from, attribute));
}

/* An element without a name goes by its id. */
static inline mt_word mt_collada_name(const xml_element *element) {
    const mt_word name = mt_xml_attribute(element, "name");
    return name.length > 0 ? name : mt_xml_attribute(element, "id");
}

/* The element of the node that assimp calls `name`, or NULL if the file has none for it. */
const xml_element *mt_collada_node(const collada_document *document, const char *name);

/* The morph that such a node stands for, or MT_NONE. */
uint32_t mt_collada_morph(const collada_document *document, const char *name);

/* The node that a skin on `holder` means by a joint's name, or NULL. */
const xml_element *mt_collada_joint(collada_document *document, const xml_element *holder,
                                    const char *name);

/* Fails once references have made a file far more work than its size. */
mt_status mt_collada_spend(collada_document *document, uint64_t steps);

/* Both append to `rewritten`. */
mt_status mt_collada_copy(collada_document *document, const char *start, const char *end);
mt_status mt_collada_print(collada_document *document, const char *format, ...) MT_PRINTF(2, 3);

#endif
