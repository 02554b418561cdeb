#include "formats/obj/parse/plain_lines.h"

#include "base/text/short_decimal.h"

void mt_obj_mark_non_digits(mt_obj_chunk *chunk, mt_obj_text text) {
    const size_t word_count = (size_t)(text.end - text.at) / 64 + 2;
    uint64_t *marks = chunk->marks;
    for (size_t word = 0; word < word_count; word++) {
        uint64_t digits = 0;
#pragma GCC unroll 4
        for (size_t part = 0; part < 64; part += sizeof(mt_bytes)) {
            digits |= mt_digit_mask(text.at + 64 * word + part) << part;
        }
        marks[word] = ~digits;
    }
}

void mt_obj_read_plain_lines(mt_obj_chunk *chunk, const char *start, mt_obj_text *lines) {
    const mt_marked_text text = {start, (const uint8_t *)chunk->marks, lines->end};
    mt_obj_line_taker *take_faces = mt_obj_take_plain_faces,
                      *take_vertices = mt_obj_take_plain_vertices;
#ifdef MT_HAVE_AVX2
    if (mt_kernel_available(MT_KERNEL_AVX2)) {
        take_faces = mt_obj_take_plain_faces_avx2;
        take_vertices = mt_obj_take_plain_vertices_avx2;
    }
#endif
    for (size_t at = (size_t)(lines->at - start), next;; at = next) {
        next = start[at] == 'f' && chunk->run.primitive == MT_TRIANGLES
                   ? take_faces(chunk, text, at, &lines->line)
                   : take_vertices(chunk, text, at, &lines->line);
        if (next == at) {
            return;
        }
        lines->at += next - at;
    }
}
