/* The shortcut for `f` lines. */
#include "formats/obj/parse/plain_lines.h"

enum { WORD_DIGITS = 8, BLOCK_CORNERS = 256 };

/* The form of a corner is the set of its indices. */
enum { ANY_FORM, V = 1 << MT_OBJ_V, VT = 1 << MT_OBJ_VT, VN = 1 << MT_OBJ_VN };

/* Walks from mark to mark along one line. */
typedef struct mark_walk {
    size_t at;      /* the current mark */
    size_t base;    /* where `ahead` starts */
    uint64_t ahead; /* the marks after the current one */
} mark_walk;

/* Returns how many digits it passed. */
MT_ALWAYS_INLINE size_t step(mt_marked_text text, mark_walk *walk) {
    while (__builtin_expect(walk->ahead == 0, 0)) {
        walk->base += MT_WINDOW_BITS;
        walk->ahead = mt_window_at(text, walk->base);
    }
    const size_t before = walk->at;
    walk->at = walk->base + (size_t)__builtin_ctzll(walk->ahead);
    walk->ahead &= walk->ahead - 1;
    return walk->at - before - 1;
}

/* The digits of some faces' indices, gathered so that they can be converted four at a time. */
typedef struct corner_block {
    uint64_t words[MT_OBJ_LIST_COUNT][BLOCK_CORNERS + 4]; /* 0 for an absent index */
    unsigned lists; /* a bit for each whose words are filled */
    bool has_relatives;
} corner_block;

#define RELATIVE_FLAG UINT64_C(0x10) /* outside every digit's bits */

/* The digits that the walk has just passed, of which there are at most WORD_DIGITS. */
MT_ALWAYS_INLINE uint64_t word_of(mt_marked_text text, const mark_walk *walk, size_t digits) {
    static const uint64_t digit_bits[WORD_DIGITS + 1] = {
        0x0000000000000000, 0x0F00000000000000, 0x0F0F000000000000,
        0x0F0F0F0000000000, 0x0F0F0F0F00000000, 0x0F0F0F0F0F000000,
        0x0F0F0F0F0F0F0000, 0x0F0F0F0F0F0F0F00, 0x0F0F0F0F0F0F0F0F};
    return mt_load_word(text.bytes + walk->at - WORD_DIGITS) & digit_bits[digits];
}

/* The walk has just passed `digits` digits, or has come to the sign of a relative index. */
MT_ALWAYS_INLINE bool take_index(mt_marked_text text, mark_walk *walk, size_t digits,
                                 corner_block *block, uint64_t *word) {
    uint64_t flag = 0;
    if (__builtin_expect(digits - 1 >= WORD_DIGITS, 0)) {
        if (digits > 0 || text.bytes[walk->at] != '-' ||
            (digits = step(text, walk)) > WORD_DIGITS) {
            return false;
        }
        flag = RELATIVE_FLAG;
        block->has_relatives = true;
    }
    const uint64_t bits = word_of(text, walk, digits);
    *word = bits | flag;
    return bits != 0;
}

MT_ALWAYS_INLINE bool take_attributes(mt_marked_text text, mark_walk *walk, corner_block *block,
                                      size_t corner) {
    uint64_t *texcoord = &block->words[MT_OBJ_VT][corner],
             *normal = &block->words[MT_OBJ_VN][corner];
    if (text.bytes[walk->at] != '/') {
        *texcoord = *normal = 0;
        return true;
    }
    block->lists = V | VT | VN;
    const size_t digits = step(text, walk);
    if (digits == 0 && text.bytes[walk->at] == '/') {
        *texcoord = 0;
    } else if (!take_index(text, walk, digits, block, texcoord)) {
        return false;
    }
    if (text.bytes[walk->at] != '/') {
        *normal = 0;
        return true;
    }
    return take_index(text, walk, step(text, walk), block, normal);
}

/* `*count` is how many corners the block holds. */
MT_ALWAYS_INLINE size_t take_face(mt_marked_text text, size_t at, corner_block *block,
                                  size_t *count) {
    mark_walk walk = {.at = at, .base = at + 1, .ahead = mt_window_at(text, at + 1)};
    size_t corner = *count;
    while (mt_is_gap(text.bytes[walk.at]) && corner < BLOCK_CORNERS) {
        const size_t digits = step(text, &walk);
        if (__builtin_expect(digits == 0, 0) && text.bytes[walk.at] != '-') {
            continue;
        }
        if (!take_index(text, &walk, digits, block, &block->words[MT_OBJ_V][corner]) ||
            !take_attributes(text, &walk, block, corner)) {
            return 0;
        }
        corner++;
    }
    const size_t next = corner >= *count + 3 ? mt_next_line(text, walk.at) : 0;
    *count = next ? corner : *count;
    return next;
}

MT_ALWAYS_INLINE bool take_positive(mt_marked_text text, const mark_walk *walk, size_t digits,
                                    uint64_t *word) {
    return digits <= WORD_DIGITS && (*word = word_of(text, walk, digits)) != 0;
}

MT_ALWAYS_INLINE bool take_after_slash(mt_marked_text text, mark_walk *walk, uint64_t *word) {
    return text.bytes[walk->at] == '/' && take_positive(text, walk, step(text, walk), word);
}

/* As take_face, for a line with single spaces, positive indices and corners of one form. */
MT_ALWAYS_INLINE size_t take_regular_face(mt_marked_text text, size_t at, unsigned form,
                                          corner_block *block, size_t *count) {
    mark_walk walk = {.at = at, .base = at + 1, .ahead = mt_window_at(text, at + 1)};
    size_t corner = *count;
    for (; text.bytes[walk.at] == ' ' && corner < BLOCK_CORNERS; corner++) {
        const size_t digits = step(text, &walk);
        if (digits == 0) {
            break;
        }
        if (!take_positive(text, &walk, digits, &block->words[MT_OBJ_V][corner]) ||
            (form & VT && !take_after_slash(text, &walk, &block->words[MT_OBJ_VT][corner])) ||
            (form == (V | VN) && (text.bytes[walk.at] != '/' || step(text, &walk) != 0)) ||
            (form & VN && !take_after_slash(text, &walk, &block->words[MT_OBJ_VN][corner]))) {
            return 0;
        }
    }
    const size_t next = corner >= *count + 3 ? mt_next_line(text, walk.at) : 0;
    *count = next ? corner : *count;
    return next;
}

/* A guess, from the first corner of the line whose keyword ends at `at`. */
MT_ALWAYS_INLINE unsigned form_of_line(mt_marked_text text, size_t at) {
    mark_walk walk = {.at = at, .base = at + 1, .ahead = mt_window_at(text, at + 1)};
    if (text.bytes[at] != ' ' || step(text, &walk) == 0) {
        return ANY_FORM;
    }
    if (text.bytes[walk.at] != '/') {
        return V;
    }
    const unsigned texcoord = step(text, &walk) > 0 ? VT : 0;
    return V | texcoord | (text.bytes[walk.at] == '/' ? VN : 0);
}

/* It may write three slots too many. */
MT_ALWAYS_INLINE void convert_indices(mt_obj_chunk *chunk, mt_obj_list list, corner_block *block,
                                      size_t count) {
    uint64_t *words = block->words[list];
    uint32_t *slots = chunk->slots[list] + chunk->corner_count;
    memset(words + count, 0, 4 * sizeof *words);
    mt_ints highest = {0};
    for (size_t i = 0; i < count; i += 4) {
        const mt_ints indices =
            mt_values_of_digits(mt_load_bytes(words + i), mt_load_bytes(words + i + 2));
        const mt_ints from_zero = indices - 1; /* an absent one becomes MT_NONE */
        memcpy(slots + i, &from_zero, sizeof from_zero);
        highest ^= (highest ^ indices) & (indices > highest);
    }
    int32_t top = MT_MAX(MT_MAX(highest[0], highest[1]), MT_MAX(highest[2], highest[3]));
    if (block->has_relatives) {
        top = 0;
        for (size_t i = 0; i < count; i++) {
            if (words[i] & RELATIVE_FLAG) {
                slots[i] = mt_obj_relative_slot(chunk, list, slots[i] + 1);
            } else {
                top = MT_MAX(top, (int32_t)(slots[i] + 1));
            }
        }
    }
    chunk->highest[list] = MT_MAX(chunk->highest[list], (uint32_t)top);
}

/* Takes lines into the block, and notes where each face's corners end. Returns how many. */
MT_ALWAYS_INLINE size_t fill_block(mt_marked_text text, size_t *at, unsigned form,
                                   corner_block *block, uint32_t *ends) {
    size_t corners = 0, faces = 0, start = *at;
    block->lists = form | V;
    for (size_t next; text.bytes[start] == 'f'; start = next) {
        next = form == ANY_FORM ? take_face(text, start + 1, block, &corners)
                                : take_regular_face(text, start + 1, form, block, &corners);
        if (!next) {
            break;
        }
        ends[faces++] = (uint32_t)corners;
    }
    *at = start;
    return faces;
}

/* Each form is a constant here, and so gets a loop of its own. */
MT_ALWAYS_INLINE size_t fill_regular_block(mt_marked_text text, size_t *at, corner_block *block,
                                           uint32_t *ends) {
    switch (form_of_line(text, *at + 1)) {
    case V:
        return fill_block(text, at, V, block, ends);
    case V | VT:
        return fill_block(text, at, V | VT, block, ends);
    case V | VN:
        return fill_block(text, at, V | VN, block, ends);
    case V | VT | VN:
        return fill_block(text, at, V | VT | VN, block, ends);
    default:
        return 0;
    }
}

MT_ALWAYS_INLINE size_t take_faces(mt_obj_chunk *chunk, mt_marked_text text, size_t at,
                                   uint32_t *line) {
    corner_block block;
    block.has_relatives = false;
    uint32_t *ends = chunk->element_ends + chunk->element_count;
    size_t faces = fill_regular_block(text, &at, &block, ends);
    if (faces == 0) {
        faces = fill_block(text, &at, ANY_FORM, &block, ends);
    }
    const size_t corners = faces > 0 ? ends[faces - 1] : 0;
    const uint32_t first_corner = (uint32_t)chunk->corner_count, first_line = *line;
    uint32_t *lines = chunk->element_lines + chunk->element_count;
    for (size_t i = 0; i < faces; i++) {
        ends[i] += first_corner;
        lines[i] = first_line + (uint32_t)i;
    }
    for (mt_obj_list list = 0; list < MT_OBJ_LIST_COUNT && faces > 0; list++) {
        if (block.lists & 1u << list) {
            convert_indices(chunk, list, &block, corners);
        } else {
            memset(chunk->slots[list] + chunk->corner_count, 0xFF, corners * sizeof(uint32_t));
        }
    }
    chunk->element_count += faces;
    chunk->corner_count += corners;
    *line += (uint32_t)faces;
    return at;
}

size_t mt_obj_take_plain_faces(mt_obj_chunk *chunk, mt_marked_text text, size_t at,
                               uint32_t *line) {
    return take_faces(chunk, text, at, line);
}

#ifdef MT_HAVE_AVX2
MT_TARGET_AVX2 size_t mt_obj_take_plain_faces_avx2(mt_obj_chunk *chunk, mt_marked_text text,
                                                   size_t at, uint32_t *line) {
    return take_faces(chunk, text, at, line);
}
#endif
