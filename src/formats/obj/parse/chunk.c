#include "formats/obj/parse/chunk.h"

#include "formats/obj/parse/splitter.h"

_Static_assert(MT_OBJ_MAX_LINE / (sizeof "vt\n" - 1) + 2 < MT_OBJ_RELATIVE_BIAS &&
                   (int64_t)MT_OBJ_MAX_VALUES + MT_OBJ_RELATIVE_BIAS < INT32_MAX,
               "every relative slot is below -1");

enum {
    LARGE_TEXT_BYTES = 1 << 20,
    SPARE_BYTES = 1 << 10 /* the next chunk may be a line longer, and should move no array */
};

/* A bound on the lines that add a value or an element. A large text is mostly one line. */
static size_t most_lines(const char *text, size_t size) {
    size_t count = size / (sizeof "vt\n" - 1);
    if (size > LARGE_TEXT_BYTES) {
        size_t line_ends = 0;
        for (size_t i = 0; i < size; i++) {
            line_ends += mt_obj_is_line_end(text[i]);
        }
        count = MT_MIN(count, line_ends);
    }
    return count + 1;
}

/* Room that stays unused is never touched, and so costs no memory. */
static mt_status make_room(mt_obj_chunk *chunk, const char *text, size_t size) {
    const size_t spare = chunk->marks ? 0 : SPARE_BYTES;
    const size_t lines = most_lines(text, size) + spare;
    size += spare;
    for (size_t list = 0; list < MT_OBJ_LIST_COUNT; list++) {
        MT_TRY(mt_reserve(chunk->lines[list], lines));
        MT_TRY(mt_reserve(chunk->slots[list], size / 2 + 4)); /* whole vectors of them */
    }
    MT_TRY(mt_reserve(chunk->positions, 3 * lines));
    MT_TRY(mt_reserve(chunk->colors, 4 * lines));
    MT_TRY(mt_reserve(chunk->texcoords, 2 * lines));
    MT_TRY(mt_reserve(chunk->depths, lines));
    MT_TRY(mt_reserve(chunk->normals, 3 * lines));
    MT_TRY(mt_reserve(chunk->element_ends, lines));
    MT_TRY(mt_reserve(chunk->element_lines, lines));
    return mt_reserve(chunk->marks, (size + MT_OBJ_MARGIN) / 64);
}

mt_status mt_obj_chunk_reset(mt_obj_chunk *chunk, const char *text, size_t size, bool counts_only) {
    *chunk = (mt_obj_chunk){.lines = {chunk->lines[0], chunk->lines[1], chunk->lines[2]},
                            .positions = chunk->positions,
                            .colors = chunk->colors,
                            .texcoords = chunk->texcoords,
                            .depths = chunk->depths,
                            .normals = chunk->normals,
                            .element_ends = chunk->element_ends,
                            .element_lines = chunk->element_lines,
                            .slots = {chunk->slots[0], chunk->slots[1], chunk->slots[2]},
                            .lowest = {INT64_MAX, INT64_MAX, INT64_MAX},
                            .marks = chunk->marks,
                            .statements = chunk->statements,
                            .weights = chunk->weights,
                            .paint = chunk->paint,
                            .counts_only = counts_only};
    mt_truncate(chunk->statements, 0);
    mt_truncate(chunk->weights, 0);
    mt_truncate(chunk->paint, 0);
    return counts_only ? MT_OK : make_room(chunk, text, size);
}

void mt_obj_chunk_free(mt_obj_chunk *chunk) {
    for (size_t list = 0; list < MT_OBJ_LIST_COUNT; list++) {
        mt_release(chunk->lines[list]);
        mt_release(chunk->slots[list]);
    }
    mt_release(chunk->positions);
    mt_release(chunk->colors);
    mt_release(chunk->texcoords);
    mt_release(chunk->depths);
    mt_release(chunk->normals);
    mt_release(chunk->element_ends);
    mt_release(chunk->element_lines);
    mt_release(chunk->marks);
    mt_release(chunk->statements);
    mt_release(chunk->weights);
    mt_release(chunk->paint);
}

void mt_obj_chunk_resolve(mt_obj_chunk *chunk) {
    for (mt_obj_list list = 0; list < MT_OBJ_LIST_COUNT; list++) {
        uint32_t *slots = chunk->slots[list];
        const size_t count = chunk->lowest[list] == INT64_MAX ? 0 : chunk->corner_count;
        for (size_t i = 0; i < count; i++) {
            if (mt_obj_is_relative(slots[i])) {
                slots[i] = (uint32_t)mt_obj_relative_index(chunk, list, slots[i]);
            }
        }
    }
}
