#include "formats/obj/parse/plain_lines.h"

typedef unsigned char unsigned_bytes __attribute__((vector_size(sizeof(mt_bytes))));

void mt_obj_mark_non_digits(mt_obj_chunk *chunk, mt_obj_text text) {
    const size_t word_count = (size_t)(text.end - text.at) / 64 + 2;
    uint64_t *marks = chunk->marks;
    for (size_t word = 0; word < word_count; word++) {
        uint64_t digits = 0;
#pragma GCC unroll 4
        for (size_t part = 0; part < 64; part += sizeof(mt_bytes)) {
            /* With the digits moved to the top of the signed range, one comparison finds them. */
            const unsigned_bytes bytes = (unsigned_bytes)mt_load_bytes(text.at + 64 * word + part);
            digits |= mt_mask_of((mt_bytes)(bytes + (INT8_MAX - '9')) > INT8_MAX - 10) << part;
        }
        marks[word] = htole64(~digits);
    }
}

void mt_obj_read_plain_lines(mt_obj_chunk *chunk, const char *start, mt_obj_text *lines) {
    const mt_marked_text text = {start, (const uint8_t *)chunk->marks, lines->end};
    for (size_t at = (size_t)(lines->at - start), next;; at = next) {
        next = start[at] == 'f' && chunk->run.primitive == MT_TRIANGLES
                   ? mt_obj_take_plain_faces(chunk, text, at, &lines->line)
                   : mt_obj_take_plain_vertices(chunk, text, at, &lines->line);
        if (next == at) {
            return;
        }
        lines->at += next - at;
    }
}
