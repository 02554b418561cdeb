/* The shortcut for the `v`, `vt`, `vn` and `f` lines that make up nearly all of a large file.
 *
 * A first pass marks every byte that is not a digit. The marks then give the length of each run of
 * digits without a loop, and whole runs are converted at once. Whatever is unusual, or would warn,
 * is left to the general path, which the tests hold this one to. */
#ifndef MT_FORMATS_OBJ_PARSE_PLAIN_LINES_H
#define MT_FORMATS_OBJ_PARSE_PLAIN_LINES_H

#include "base/text/byte_vectors.h"
#include "formats/obj/parse/chunk.h"

enum { MT_WINDOW_BITS = 56 };

typedef struct mt_marked_text {
    const char *bytes;
    const uint8_t *marks;
    const char *end;
} mt_marked_text;

/* Takes some lines from the one at `at`, adds them to `*line`, and returns where it stopped. */
typedef size_t mt_obj_line_taker(mt_obj_chunk *chunk, mt_marked_text text, size_t at,
                                 uint32_t *line);

mt_obj_line_taker mt_obj_take_plain_vertices, mt_obj_take_plain_faces;

#ifdef MT_HAVE_AVX2
/* The same, with the vectors and bit instructions of newer CPUs. */
mt_obj_line_taker mt_obj_take_plain_vertices_avx2, mt_obj_take_plain_faces_avx2;
#endif

/* The marks of the MT_WINDOW_BITS bytes from `at`. */
MT_ALWAYS_INLINE uint64_t mt_window_at(mt_marked_text text, size_t at) {
    return mt_load_word(text.marks + at / 8) >> at % 8 & ((UINT64_C(1) << MT_WINDOW_BITS) - 1);
}

MT_ALWAYS_INLINE bool mt_is_gap(char c) {
    return __builtin_expect(c == ' ', 1) || c == '\t';
}

/* The start of the next line if this one ends at `at`, after any gap; else 0. */
MT_ALWAYS_INLINE size_t mt_next_line(mt_marked_text text, size_t at) {
    if (__builtin_expect(text.bytes[at] == '\n', 1)) {
        return at + 1;
    }
    while (mt_is_gap(text.bytes[at])) {
        at++;
    }
    if (text.bytes[at] == '\r' && text.bytes[at + 1] == '\n') {
        return at + 2;
    }
    return mt_obj_is_line_end(text.bytes[at]) ? at + 1 : 0;
}

#endif
