/* What a thread needs to turn a record's list into an array. */
#ifndef MT_FORMATS_FBX_SYNTAX_DECODER_H
#define MT_FORMATS_FBX_SYNTAX_DECODER_H

#include "formats/fbx/syntax/tree.h"

#include <libdeflate.h>
#include <stdatomic.h>

/* What all threads share. */
typedef struct fbx_unpacking {
    /* Compression, instances and sampling each let a small file ask for much. All of it is counted
     * against one allowance, which grows with the file. */
    uint64_t allowance;
    _Atomic uint64_t spent;

    /* libdeflate, which inflates more than twice as fast as zlib. */
    __typeof__(libdeflate_alloc_decompressor) *create_inflater;
    __typeof__(libdeflate_zlib_decompress) *inflate;
    __typeof__(libdeflate_free_decompressor) *free_inflater;
} fbx_unpacking;

mt_status mt_fbx_unpacking_init(fbx_unpacking *unpacking, const fbx_tree *tree,
                                const mt_context *context);

/* Set the first three fields. */
typedef struct fbx_decoder {
    const fbx_tree *tree;
    fbx_unpacking *unpacking;
    fbx_window window;
    struct libdeflate_decompressor *inflater;
    char *scratch;
    uint64_t unsettled; /* spent, but not yet added to the shared count */
} fbx_decoder;

void mt_fbx_decoder_free(fbx_decoder *decoder);

/* Adds what this thread has spent to the shared count, and fails if that passes the allowance. */
mt_status mt_fbx_settle(fbx_decoder *decoder);

/* Counts bytes that are about to be made. Small amounts wait, so that threads seldom meet. */
static inline mt_status mt_fbx_spend(fbx_decoder *decoder, uint64_t bytes) {
    enum { MOST_UNSETTLED = 1 << 20 };
    decoder->unsettled += bytes;
    return decoder->unsettled > MOST_UNSETTLED ? mt_fbx_settle(decoder) : MT_OK;
}

/* Inflates the zlib stream at `offset`, which must hold exactly `out_size` bytes. */
mt_status mt_fbx_inflate(fbx_decoder *decoder, uint64_t offset, size_t size, void *out,
                         size_t out_size);

#endif
