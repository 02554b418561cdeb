/* A PLY file's header, after Greg Turk, "The PLY Polygon File Format" (1994). */
#ifndef MT_FORMATS_PLY_HEADER_H
#define MT_FORMATS_PLY_HEADER_H

#include "base/report.h"
#include "base/text/words.h"

typedef enum mt_ply_encoding {
    MT_PLY_ASCII,
    MT_PLY_LITTLE_ENDIAN,
    MT_PLY_BIG_ENDIAN
} mt_ply_encoding;

typedef enum mt_ply_kind { MT_PLY_SIGNED, MT_PLY_UNSIGNED, MT_PLY_REAL } mt_ply_kind;

typedef struct mt_ply_type {
    mt_ply_kind kind;
    unsigned size; /* in bytes */
} mt_ply_type;

typedef struct mt_ply_property {
    mt_word name;
    mt_ply_type type;       /* of the value, or of a list's items */
    mt_ply_type count_type; /* of size 0 unless this is a list */
    uint64_t line;
} mt_ply_property;

typedef struct mt_ply_element {
    mt_word name;
    uint64_t count;
    mt_ply_property *properties;
    uint64_t line;
} mt_ply_element;

/* Its words point into the file. Zeroed is empty. */
typedef struct mt_ply_header {
    mt_ply_encoding encoding;
    mt_ply_element *elements;
    mt_word *comments;
    mt_word texture; /* from the first "comment TextureFile NAME" */
    uint64_t texture_line;
    size_t texture_count;
} mt_ply_header;

/* Leaves `words` at the first byte of the data. The caller frees the header, even after a failure.
 */
mt_status mt_ply_read_header(mt_words *words, const char *path, const mt_context *context,
                             mt_ply_header *header);
void mt_ply_header_free(mt_ply_header *header);

#endif
