/* The binary form. Each value starts with a letter for its type, which is lower case for arrays. */
#ifndef MT_FORMATS_FBX_SYNTAX_BINARY_H
#define MT_FORMATS_FBX_SYNTAX_BINARY_H

#include "formats/fbx/syntax/tree.h"

/* Before an array's bytes come its letter, its count, its encoding and their size. */
enum { FBX_ARRAY_HEADER = 13, FBX_STRING_HEADER = 5, FBX_DEFLATED = 1 };

/* Appends the records to a tree that has its root, and sets its version. */
mt_status mt_fbx_parse_binary(fbx_tree *tree, fbx_window *window);

/* The bytes in a number of this type, or 0 if it is not a number's. */
static inline size_t mt_fbx_scalar_size(int type) {
    static const uint8_t sizes[256] = {
        ['B'] = 1, ['C'] = 1, ['Z'] = 1, ['Y'] = 2, ['I'] = 4, ['F'] = 4, ['L'] = 8, ['D'] = 8};
    return sizes[(uint8_t)type];
}

static inline bool mt_fbx_is_array_type(char type) {
    return type >= 'a' && type <= 'z';
}

static inline uint64_t mt_fbx_load(const char *bytes, size_t size, bool big_endian) {
    uint64_t bits = 0;
    memcpy(&bits, bytes, size);
    return big_endian ? __builtin_bswap64(bits) >> (64 - 8 * size) : bits;
}

/* `type` must be a number's. */
static inline fbx_value mt_fbx_load_scalar(int type, const char *bytes, bool big_endian) {
    fbx_value value = {.kind = FBX_INTEGER};
    if (type == 'L' || type == 'D') {
        value.kind = type == 'D' ? FBX_REAL : FBX_INTEGER;
        value.integer = (int64_t)mt_fbx_load(bytes, 8, big_endian);
    } else if (type == 'F') {
        const uint32_t bits = (uint32_t)mt_fbx_load(bytes, 4, big_endian);
        float real;
        memcpy(&real, &bits, sizeof real);
        value = (fbx_value){.kind = FBX_REAL, .real = real};
    } else {
        value.integer = type == 'I'   ? (int32_t)mt_fbx_load(bytes, 4, big_endian)
                        : type == 'Y' ? (int16_t)mt_fbx_load(bytes, 2, big_endian)
                                      : (uint8_t)*bytes;
    }
    return value;
}

#endif
