/* Inflating, and the limit on all that a file unpacks to. */
#include "formats/fbx/syntax/decoder.h"

#include "base/library.h"
#include "libraries.h"

enum { FREE_MEBIBYTES = 256, MOST_GROWTH = 256, LARGEST_KEPT_WINDOW = 1 << 20 };

mt_status mt_fbx_unpacking_init(fbx_unpacking *unpacking, const fbx_tree *tree,
                                const mt_context *context) {
    static const mt_library library = MT_LIBRARY_DEFLATE;
    static const mt_symbol symbols[] = {
        MT_SYMBOL(fbx_unpacking, create_inflater, libdeflate_alloc_decompressor),
        MT_SYMBOL(fbx_unpacking, inflate, libdeflate_zlib_decompress),
        MT_SYMBOL(fbx_unpacking, free_inflater, libdeflate_free_decompressor)};
    unpacking->allowance = ((uint64_t)FREE_MEBIBYTES << 20) + MOST_GROWTH * tree->source.size;
    return tree->has_deflate ? mt_library_load(&library, "reading a compressed FBX file", symbols,
                                               MT_LENGTH(symbols), unpacking, context)
                             : MT_OK;
}

void mt_fbx_decoder_free(fbx_decoder *decoder) {
    if (decoder->inflater) {
        decoder->unpacking->free_inflater(decoder->inflater);
    }
    mt_release(decoder->window.buffer);
    mt_release(decoder->scratch);
}

mt_status mt_fbx_settle(fbx_decoder *decoder) {
    const uint64_t bytes = decoder->unsettled;
    decoder->unsettled = 0;
    fbx_unpacking *unpacking = decoder->unpacking;
    if (atomic_fetch_add_explicit(&unpacking->spent, bytes, memory_order_relaxed) + bytes >
        unpacking->allowance) {
        return mt_fail(decoder->window.context, MT_E_TOO_LARGE,
                       mt_in_file(decoder->tree->source.name),
                       "the file unpacks to more than %d MiB plus %d times its size",
                       FREE_MEBIBYTES, MOST_GROWTH);
    }
    return MT_OK;
}

mt_status mt_fbx_inflate(fbx_decoder *decoder, uint64_t offset, size_t size, void *out,
                         size_t out_size) {
    const fbx_unpacking *unpacking = decoder->unpacking;
    if (!unpacking->inflate) {
        return mt_fbx_fail(&decoder->window, MT_E_CANNOT_READ, offset,
                           "the file changed while it was read");
    }
    if (!decoder->inflater) {
        decoder->inflater = unpacking->create_inflater();
        MT_TRY(mt_allocated(decoder->inflater));
    }
    fbx_bytes bytes;
    MT_TRY(mt_fbx_view(&decoder->window, offset, size, &bytes));
    if (unpacking->inflate(decoder->inflater, bytes.at, size, out, out_size, NULL) !=
        LIBDEFLATE_SUCCESS) {
        return mt_fbx_fail(&decoder->window, MT_E_MALFORMED, offset,
                           "a compressed array is damaged");
    }
    if (mt_count(decoder->window.buffer) > LARGEST_KEPT_WINDOW) {
        mt_release(decoder->window.buffer);
        decoder->window.bytes = NULL;
    }
    return MT_OK;
}
