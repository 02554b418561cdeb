/* Reading a record's values as an array, whichever way the file stores them. */
#ifndef MT_FORMATS_FBX_SYNTAX_LISTS_H
#define MT_FORMATS_FBX_SYNTAX_LISTS_H

#include "formats/fbx/syntax/decoder.h"

typedef enum fbx_number_type { FBX_INT32, FBX_FLOAT, FBX_DOUBLE } fbx_number_type;

/* Replaces the contents of a base/array.h array whose elements are `width` numbers each. A NULL
 * record is empty. A number that does not fit FBX_INT32 becomes INT32_MAX. */
mt_status mt_fbx_read_list(fbx_decoder *decoder, const fbx_record *record, fbx_number_type type,
                           size_t width, void *array_address);

/* A negative number reads as its two's complement, which no index is below. */
static inline mt_status mt_fbx_read_indices(fbx_decoder *decoder, const fbx_record *record,
                                            uint32_t **array) {
    return mt_fbx_read_list(decoder, record, FBX_INT32, 1, array);
}

static inline mt_status mt_fbx_read_floats(fbx_decoder *decoder, const fbx_record *record,
                                           float **array) {
    return mt_fbx_read_list(decoder, record, FBX_FLOAT, 1, array);
}

static inline mt_status mt_fbx_read_doubles(fbx_decoder *decoder, const fbx_record *record,
                                            double **array) {
    return mt_fbx_read_list(decoder, record, FBX_DOUBLE, 1, array);
}

/* Appends the file that a Content record embeds, which may be in several pieces. */
mt_status mt_fbx_read_content(fbx_decoder *decoder, const fbx_record *record, uint8_t **bytes);

#endif
