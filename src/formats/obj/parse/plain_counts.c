/* The shortcut for counting `v`, `vt`, `vn` and `f` lines without reading their numbers. */
#include "base/text/byte_vectors.h"
#include "formats/obj/parse/chunk.h"

enum { STRIDE = 2 * sizeof(mt_bytes) };

/* Line ends, and all that the general path must see: NULs, odd blanks, comments, continuations. */
MT_ALWAYS_INLINE uint64_t stops_in(mt_bytes bytes) {
    return mt_mask_of(((bytes < ' ') & (bytes != '\t')) | (bytes == '#') | (bytes == '\\'));
}

/* The first stop from `at`, which is a gap, and how many fields start before it. */
MT_ALWAYS_INLINE char *scan(char *at, size_t *field_count) {
    for (uint64_t gap_before = 0;; at += STRIDE) {
        const mt_bytes low = mt_load_bytes(at), high = mt_load_bytes(at + sizeof low);
        const uint64_t stops = stops_in(low) | stops_in(high) << sizeof low;
        const uint64_t filled = mt_mask_of(low > ' ') | mt_mask_of(high > ' ') << sizeof low;
        const uint64_t starts = filled & (~filled << 1 | gap_before) & (stops - 1) & ~stops;
        for (uint64_t left = starts; left; left &= left - 1) {
            ++*field_count;
        }
        if (stops) {
            return at + __builtin_ctzll(stops);
        }
        gap_before = ~filled >> (STRIDE - 1) & 1;
    }
}

void mt_obj_count_plain_lines(mt_obj_chunk *chunk, mt_obj_text *text) {
    const bool takes_faces = chunk->run.primitive == MT_TRIANGLES;
    char *at = text->at;
    uint32_t line = text->line;
    for (;; line++) {
        const bool is_face = at[0] == 'f' && takes_faces;
        const mt_obj_list list = at[1] == 't' ? MT_OBJ_VT : at[1] == 'n' ? MT_OBJ_VN : MT_OBJ_V;
        char *gap = at + (is_face || list == MT_OBJ_V ? 1 : 2);
        if ((!is_face && at[0] != 'v') || (*gap != ' ' && *gap != '\t')) {
            break;
        }
        size_t corners = 0, unused = 0;
        char *stop = is_face ? scan(gap, &corners) : scan(gap, &unused);
        if (!mt_obj_is_line_end(*stop) || (is_face && corners < 3)) {
            break;
        }
        if (is_face) {
            chunk->element_count++;
            chunk->corner_count += corners;
        } else {
            chunk->counts[list]++;
        }
        at = stop + 1;
        if (__builtin_expect(*stop == '\r', 0) && *at == '\n') {
            at++;
        }
    }
    text->at = at;
    text->line = line;
}
