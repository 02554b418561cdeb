/* The long lists of a glTF file, whose objects are parsed when they are used and dropped soon
 * after. Parsed all at once, they take more than ten times the memory of their text. */
#ifndef MT_FORMATS_GLTF_READ_DEFERRED_H
#define MT_FORMATS_GLTF_READ_DEFERRED_H

#include "base/text/json.h"

enum { MT_GLTF_DEFERRED_LISTS = 3 };

/* Zeroed is empty. */
typedef struct mt_gltf_deferred {
    char *text; /* of all the objects */
    struct mt_gltf_deferred_list {
        json_t *array; /* in the root, with null for each object that is not parsed */
        struct mt_gltf_span {
            size_t start, size; /* in `text` */
            uint64_t line;      /* in the file */
        } * spans;
        size_t *parsed; /* the places of the objects that can be dropped */
    } lists[MT_GLTF_DEFERRED_LISTS];
} mt_gltf_deferred;

/* Parses a document but for those objects, which it blanks out in `text`. */
mt_status mt_gltf_deferred_parse(mt_gltf_deferred *deferred, char *text, size_t size,
                                 const char *file, const mt_context *context, json_t **root);

/* Puts an element of any array in its place, if it was deferred. For one that is not JSON, it gives
 * MT_INVALID_INPUT and the line where it starts, and reports nothing. */
mt_status mt_gltf_deferred_load(mt_gltf_deferred *deferred, const json_t *array, size_t index,
                                uint64_t *line);

/* Drops what has been loaded. Nothing may point into it, but for counted references. */
void mt_gltf_deferred_drop(mt_gltf_deferred *deferred);
void mt_gltf_deferred_free(mt_gltf_deferred *deferred);

#endif
