/* The shortcut for the vertices and polygons that make up nearly all of a large file. Blocks of
 * records are decoded in parallel. A block with anything unusual, or that would warn, is left to
 * the general path of body.h, which the tests hold this one to. */
#ifndef MT_FORMATS_PLY_PLAIN_RECORDS_H
#define MT_FORMATS_PLY_PLAIN_RECORDS_H

#include "formats/ply/body.h"
#include "formats/ply/fields.h"

/* Zeroed is empty. The arrays are filled up to the counts here, not their own. */
typedef struct mt_ply_block {
    const char *begin, *end;
    size_t count; /* records; in text, lines */
    bool has_bare_triangles;

    double *numbers; /* of an element without lists: each record's properties */

    size_t corner_count; /* of polygons */
    uint32_t *corners;
    uint32_t *ends;   /* per polygon: one past its last corner */
    float *texcoords; /* per corner, if the element has them */
} mt_ply_block;

/* Sets the bounds and count of the next block, which has at most `most` records. It has none near
 * the end of the file, since decoding reads a little past a block. */
void mt_ply_find_block(const mt_ply_body *body, const mt_ply_element *element, const char *begin,
                       uint64_t most, mt_ply_block *block);

/* These return false for a block that needs the general path, or if memory runs out. */
bool mt_ply_decode_numbers(const mt_ply_body *body, const mt_ply_element *element,
                           mt_ply_block *block);
bool mt_ply_decode_polygons(const mt_ply_body *body, const mt_ply_element *element,
                            const mt_ply_fields *fields, uint64_t vertex_count,
                            mt_ply_block *block);

void mt_ply_block_free(mt_ply_block *block);

#endif
