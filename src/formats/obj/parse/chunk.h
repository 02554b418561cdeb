/* What one piece of an OBJ says, as far as that can be known without the pieces before it. */
#ifndef MT_FORMATS_OBJ_PARSE_CHUNK_H
#define MT_FORMATS_OBJ_PARSE_CHUNK_H

#include "base/array.h"
#include "formats/obj/parse/notes.h"

#include <meshtool/obj.h>

/* A corner's slot holds an index from 0, or MT_NONE, or a relative index. That is an offset from
 * the chunk's first value, less a bias which makes it negative but never -1. */
enum { MT_OBJ_MAX_VALUES = 2000000000, MT_OBJ_RELATIVE_BIAS = 1 << 27 };

/* The arrays of the first part have room for the worst that the text could hold, and are filled up
 * to the counts here, not their own. Lines count from 0. */
typedef struct mt_obj_chunk {
    size_t counts[MT_OBJ_LIST_COUNT];
    uint32_t *lines[MT_OBJ_LIST_COUNT];
    double *positions;
    float *colors; /* for the first `colored_count` positions */
    float *texcoords;
    float *depths;
    float *normals;
    size_t colored_count;
    bool has_depths;
    bool has_non_finite_position;

    size_t element_count;
    uint32_t *element_ends;
    uint32_t *element_lines;
    size_t corner_count;
    uint32_t *slots[MT_OBJ_LIST_COUNT];
    /* Bounds on the slots, which spare most chunks a second look. */
    uint32_t highest[MT_OBJ_LIST_COUNT]; /* of the indices as written, or 0 */
    int64_t lowest[MT_OBJ_LIST_COUNT];   /* of the relative offsets, or INT64_MAX */

    uint64_t *marks; /* scratch: one bit per byte of text */

    /* Ordinary arrays. */
    mt_obj_statement *statements;
    mt_obj_weight *weights;
    uint32_t *paint;

    struct {
        mt_primitive primitive;
        size_t first_element, first_corner;
    } run; /* the elements that no statement covers yet */

    bool counts_only; /* numbers are not converted, and the first part's arrays are not filled */
    uint32_t line_count;
    bool has_text; /* anything but blanks, line ends and NULs */
    bool ends_in_padding;
    uint32_t padding_line;
    mt_obj_notes notes;
    struct {
        mt_status status;
        mt_error_code code;
        uint32_t line;
        char message[160];
    } fault; /* parsing stopped there */

    /* Set once the chunks before it are done. */
    uint64_t first_line;
    uint64_t counts_before[MT_OBJ_LIST_COUNT];
    uint64_t elements_before, corners_before;
    double share_left; /* about how many times its own size follows it; 0 if unknown */
} mt_obj_chunk;

/* Empties the chunk, which may be zeroed, and makes room for what the text can hold. */
mt_status mt_obj_chunk_reset(mt_obj_chunk *chunk, const char *text, size_t size, bool counts_only);
void mt_obj_chunk_free(mt_obj_chunk *chunk);

/* Parses the text, which has MT_OBJ_MARGIN zeros on each side. A failure is left in `fault`.
 * Without `shortcuts`, every line takes the general path; the result is the same. */
void mt_obj_chunk_parse(mt_obj_chunk *chunk, mt_obj_text text, bool shortcuts);

/* The shortcuts. Each takes lines for as long as they are of the commonest forms, and leaves the
 * first other one untouched. `start` is where the marked text starts. */
void mt_obj_mark_non_digits(mt_obj_chunk *chunk, mt_obj_text text);
void mt_obj_read_plain_lines(mt_obj_chunk *chunk, const char *start, mt_obj_text *lines);
void mt_obj_count_plain_lines(mt_obj_chunk *chunk, mt_obj_text *text);

/* Turns relative slots into indices, once `counts_before` is set. */
void mt_obj_chunk_resolve(mt_obj_chunk *chunk);

/* Extends the colours to `count` positions, with NaN for those that have none. */
static inline void mt_obj_pad_colors(mt_obj_chunk *chunk, size_t count) {
    if (count > chunk->colored_count) {
        memset(&chunk->colors[4 * chunk->colored_count], 0xFF,
               (count - chunk->colored_count) * 4 * sizeof(float));
    }
    chunk->colored_count = count;
}

/* The slot for the index -`back`, at this point in the chunk. */
static inline uint32_t mt_obj_relative_slot(mt_obj_chunk *chunk, mt_obj_list list, uint32_t back) {
    const int64_t offset = (int64_t)chunk->counts[list] - back;
    chunk->lowest[list] = MT_MIN(chunk->lowest[list], offset);
    return (uint32_t)(offset - MT_OBJ_RELATIVE_BIAS);
}

static inline bool mt_obj_is_relative(uint32_t slot) {
    return (int32_t)slot < -1;
}

/* What a relative slot stands for; negative if it reaches back before the file. */
static inline int64_t mt_obj_relative_index(const mt_obj_chunk *chunk, mt_obj_list list,
                                            uint32_t slot) {
    return (int64_t)chunk->counts_before[list] + (int32_t)slot + MT_OBJ_RELATIVE_BIAS;
}

/* False only if every slot of the list is MT_NONE. */
static inline bool mt_obj_has_indices(const mt_obj_chunk *chunk, mt_obj_list list) {
    return chunk->highest[list] > 0 || chunk->lowest[list] != INT64_MAX;
}

#endif
