/* Reading a PLY file's records as numbers, whatever their encoding and types. */
#ifndef MT_FORMATS_PLY_BODY_H
#define MT_FORMATS_PLY_BODY_H

#include "base/cpu.h"
#include "formats/ply/header.h"

typedef struct mt_ply_body {
    mt_ply_encoding encoding;
    mt_words words; /* binary data uses only `at` and `end` */
    const char *file_start;
    const char *path;
    const mt_context *context;
} mt_ply_body;

/* One property's value in one record. */
typedef struct mt_ply_value {
    double number;
    double *list; /* an array, which the next record reuses */
} mt_ply_value;

/* `bits` are the eight bytes from the value's first. */
MT_ALWAYS_INLINE double mt_ply_number_of(uint64_t bits, mt_ply_type type, bool big_endian) {
    const unsigned spare = 64 - 8 * type.size;
    bits = big_endian ? __builtin_bswap64(bits) : bits << spare;
    if (type.kind != MT_PLY_REAL) {
        return type.kind == MT_PLY_SIGNED ? (double)((int64_t)bits >> spare)
                                          : (double)(bits >> spare);
    }
    const union {
        uint64_t bits;
        double wide;
        float narrow[2];
    } real = {bits};
    return type.size == sizeof(double) ? real.wide : real.narrow[1];
}

/* Refuses an element with more records than the rest of the file can hold. */
mt_status mt_ply_check_count(const mt_ply_body *body, const mt_ply_element *element);

/* Fills in one value per property, and says where the record starts. */
mt_status mt_ply_read_record(mt_ply_body *body, const mt_ply_element *element, mt_ply_value *values,
                             mt_place *place);

/* Warns of any data after the last record. */
void mt_ply_finish_body(mt_ply_body *body);

#endif
