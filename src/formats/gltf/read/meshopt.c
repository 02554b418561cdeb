/* Decodes buffer views with meshoptimizer, which asserts what is checked here first. */
#include "formats/gltf/read/meshopt.h"

#include "base/array.h"
#include "base/library.h"
#include "libraries.h"

#include <meshoptimizer.h>

enum { MAX_STRIDE = 256, VERTEX_CODEC_1 = 0xA1, UNKNOWN_HEADER = -1 };

typedef struct decoder {
    __typeof__(meshopt_decodeVertexBuffer) *decode;
    __typeof__(meshopt_decodeFilterOct) *filter;
} decoder;

/* A mode or a filter. `strides` has bit n if elements may be 2n bytes; 0 is any multiple of 4. */
typedef struct codec {
    const char *name;
    const char *function;
    unsigned strides;
} codec;

enum { ATTRIBUTES, TRIANGLES };

static const codec modes[] = {
    [ATTRIBUTES] = {"ATTRIBUTES", "meshopt_decodeVertexBuffer", 0},
    [TRIANGLES] = {"TRIANGLES", "meshopt_decodeIndexBuffer", 1 << 1 | 1 << 2},
    {"INDICES", "meshopt_decodeIndexSequence", 1 << 1 | 1 << 2},
    {0},
};

static const codec filters[] = {
    {"NONE", NULL, 0},
    {"OCTAHEDRAL", "meshopt_decodeFilterOct", 1 << 2 | 1 << 4},
    {"QUATERNION", "meshopt_decodeFilterQuat", 1 << 4},
    {"EXPONENTIAL", "meshopt_decodeFilterExp", 0},
    {"COLOR", "meshopt_decodeFilterColor", 1 << 2 | 1 << 4},
    {0},
};

mt_gltf_value mt_gltf_meshopt_extension(mt_gltf_value object) {
    const mt_gltf_value older = mt_gltf_extension(object, "EXT_meshopt_compression");
    return older.json ? older : mt_gltf_extension(object, "KHR_meshopt_compression");
}

static bool member_is(mt_gltf_value extension, const char *key, const char *text) {
    return strcmp(mt_gltf_text(mt_gltf_get(extension, key), ""), text) == 0;
}

bool mt_gltf_meshopt_needs_newer(mt_gltf_value extension, mt_gltf_bytes source) {
    return member_is(extension, "mode", "ATTRIBUTES") &&
           (member_is(extension, "filter", "COLOR") ||
            (source.size > 0 && source.data[0] == VERTEX_CODEC_1));
}

/* The first of `codecs` stands for an absent value, and for one that fails. */
static const codec *find_codec(mt_gltf_value value, const codec *codecs, size_t stride) {
    const char *name = mt_gltf_text(value, codecs->name);
    const codec *found = codecs;
    while (found->name && strcmp(found->name, name) != 0) {
        found++;
    }
    if (!found->name) {
        mt_gltf_report(value, MT_E_MALFORMED, "'%s' is not known", name);
        return codecs;
    }
    const bool fits = found->strides
                          ? stride % 2 == 0 && stride <= 8 && found->strides >> stride / 2 & 1
                          : stride % 4 == 0;
    if (found->function && (stride == 0 || !fits)) {
        mt_gltf_report(value, MT_E_MALFORMED, "%s cannot have a stride of %zu", name, stride);
    }
    return found;
}

mt_status mt_gltf_meshopt_decode(mt_gltf_value extension, mt_gltf_bytes source, uint8_t **bytes) {
    static const mt_library library = MT_LIBRARY_MESHOPTIMIZER;
    const mt_gltf_document *document = extension.document;
    const size_t count = mt_gltf_integer(mt_gltf_require(extension, "count"), UINT32_MAX, 0);
    const size_t stride = mt_gltf_integer(mt_gltf_require(extension, "byteStride"), MAX_STRIDE, 0);
    const codec *mode = find_codec(mt_gltf_require(extension, "mode"), modes, stride);
    const codec *filter = find_codec(mt_gltf_get(extension, "filter"), filters, stride);
    if (mode == &modes[TRIANGLES] && count % 3 != 0) {
        return mt_gltf_fail(extension, MT_E_MALFORMED, "%zu indices are not whole triangles",
                            count);
    }
    if (mode != &modes[ATTRIBUTES] && filter->function) {
        return mt_gltf_fail(extension, MT_E_MALFORMED, "indices cannot have a filter");
    }
    MT_TRY(mt_gltf_spend(extension, count * stride / sizeof(float)));

    const bool newer = mt_gltf_meshopt_needs_newer(extension, source);
    const char *purpose =
        newer ? "KHR_meshopt_compression, from meshoptimizer 1.0," : "reading compressed glTF";
    const mt_symbol symbols[] = {{mode->function, offsetof(decoder, decode)},
                                 {filter->function, offsetof(decoder, filter)}};
    decoder functions = {0};
    MT_TRY(mt_library_load(&library, purpose, symbols, filter->function ? 2 : 1, &functions,
                           document->context));
    MT_TRY(mt_resize(*bytes, count * stride));
    const int result = functions.decode(*bytes, count, stride, source.data, source.size);
    if (result == UNKNOWN_HEADER && newer) {
        return mt_gltf_fail(extension, MT_E_MISSING_DEPENDENCY,
                            "this form of compression needs meshoptimizer 1.0 or later, and the "
                            "package %s is older",
                            library.package);
    }
    if (result != 0) {
        return mt_gltf_fail(extension, MT_E_MALFORMED, "the compressed data is damaged");
    }
    if (functions.filter) {
        functions.filter(*bytes, count, stride);
    }
    return MT_OK;
}
