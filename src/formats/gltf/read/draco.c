/* Decodes Draco primitives. libdraco trusts its input, so it runs in a child process, and what it
 * gives back is checked like any other file. One child serves the whole file, since starting one
 * takes longer the more has been read. */
#include "formats/gltf/read/draco.h"

#include "base/child.h"
#include "base/io/cursor.h"
#include "base/library.h"
#include "formats/gltf/draco/module.h"
#include "formats/gltf/read/container.h"
#include "libraries.h"

/* libdraco takes a few times the size of its result, and decodes megabytes a second. */
enum { BASE_MEMORY = 1 << 28, MEMORY_PER_OUTPUT = 8, BASE_SECONDS = 10, BYTES_PER_SECOND = 100000 };

typedef struct decoding {
    __typeof__(mt_draco_decode) *decode;
    mt_gltf_bytes *sources; /* per buffer view; no data for one that is not Draco's */
} decoding;

/* A file that does not require the extension has the same data uncompressed, and more exactly. */
static mt_gltf_value compressed_view(mt_gltf_value primitive) {
    mt_gltf_value extension = mt_gltf_draco_extension(primitive);
    const mt_gltf_value position = mt_gltf_get(mt_gltf_get(primitive, "attributes"), "POSITION");
    if (extension.json && mt_gltf_get(mt_gltf_follow(position, "accessors"), "bufferView").json &&
        !primitive.document->requires_draco) {
        extension.json = NULL;
    }
    return mt_gltf_follow(mt_gltf_require(extension, "bufferView"), "bufferViews");
}

static mt_status find_sources(mt_gltf_document *document, decoding *job) {
    const mt_gltf_value meshes = mt_gltf_top(document, "meshes");
    MT_TRY(mt_resize_zeroed(job->sources, mt_gltf_length(mt_gltf_top(document, "bufferViews"))));
    for (size_t m = 0; m < mt_gltf_length(meshes); m++) {
        const mt_gltf_value primitives = mt_gltf_get(mt_gltf_at(meshes, m), "primitives");
        for (size_t p = 0; p < mt_gltf_length(primitives); p++) {
            const mt_gltf_value view = compressed_view(mt_gltf_at(primitives, p));
            MT_TRY(view.json ? mt_gltf_view_bytes(view, &job->sources[mt_gltf_entry_index(view)])
                             : document->status);
        }
    }
    return MT_OK;
}

static void decode_sources(const void *user, mt_child_sender *send, void *channel) {
    const decoding *job = user;
    for (size_t i = 0; i < mt_count(job->sources); i++) {
        if (job->sources[i].data) {
            job->decode(job->sources[i].data, job->sources[i].size, send, channel);
        }
    }
}

static mt_draco_header take_header(mt_cursor *cursor) {
    mt_draco_header header;
    header.vertex_count = mt_cursor_unsigned(cursor, 4);
    header.index_count = mt_cursor_unsigned(cursor, 4);
    header.attribute_count = mt_cursor_unsigned(cursor, 4);
    return header;
}

/* Returns its values, or NULL if they are cut short. */
static const uint8_t *take_attribute(mt_cursor *cursor, uint32_t vertex_count,
                                     mt_draco_attribute *attribute) {
    attribute->id = mt_cursor_unsigned(cursor, 4);
    attribute->component = mt_cursor_unsigned(cursor, 4);
    attribute->width = (uint8_t)mt_cursor_unsigned(cursor, 4);
    const size_t size = attribute->width * mt_gltf_component_size(attribute->component);
    return mt_cursor_take(cursor, (size * vertex_count + 3) / 4 * 4);
}

static mt_gltf_bytes take_mesh(mt_cursor *cursor) {
    const size_t start = cursor->offset;
    const mt_draco_header header = take_header(cursor);
    mt_cursor_take(cursor, header.index_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < header.attribute_count && !cursor->overrun; i++) {
        take_attribute(cursor, header.vertex_count, &(mt_draco_attribute){0});
    }
    return cursor->overrun || header.attribute_count == 0
               ? (mt_gltf_bytes){0}
               : (mt_gltf_bytes){cursor->bytes + start, cursor->offset - start};
}

static mt_status decode_all(mt_gltf_document *document, decoding *job, mt_gltf_draco_store *store) {
    static const mt_library library = MT_LIBRARY_DRACO;
    static const mt_symbol symbol = MT_SYMBOL(decoding, decode, mt_draco_decode);
    MT_TRY(find_sources(document, job));
    MT_TRY(mt_library_load(&library, "reading Draco meshes", &symbol, 1, job, document->context));
    const size_t output = document->allowance * sizeof(float);
    const mt_child_limits limits = {output, BASE_MEMORY + MEMORY_PER_OUTPUT * output,
                                    (unsigned)(BASE_SECONDS + document->size / BYTES_PER_SECOND)};
    MT_TRY(mt_run_in_child(decode_sources, job, limits, document->context, &store->bytes));
    MT_TRY(mt_resize_zeroed(store->meshes, mt_count(job->sources)));
    mt_cursor cursor = {.bytes = store->bytes, .size = mt_count(store->bytes)};
    for (size_t i = 0; i < mt_count(job->sources); i++) {
        store->meshes[i] = job->sources[i].data ? take_mesh(&cursor) : (mt_gltf_bytes){0};
    }
    return MT_OK;
}

mt_status mt_gltf_draco_open(mt_gltf_value primitive, mt_gltf_draco_store *store,
                             mt_gltf_draco *draco) {
    const mt_gltf_value view = compressed_view(primitive);
    if (!view.json) {
        return primitive.document->status;
    }
    if (!store->meshes) {
        decoding job = {0};
        const mt_status status = decode_all(primitive.document, &job, store);
        mt_release(job.sources);
        MT_TRY(status);
    }
    const mt_gltf_value extension = mt_gltf_draco_extension(primitive);
    const mt_gltf_bytes mesh = store->meshes[mt_gltf_entry_index(view)];
    if (!mesh.data) {
        return mt_gltf_fail(extension, MT_E_MALFORMED,
                            "the compressed data is damaged, or too large for the file's size");
    }
    mt_cursor cursor = {.bytes = mesh.data, .size = mesh.size};
    const mt_draco_header header = take_header(&cursor);
    const void *indices = mt_cursor_take(&cursor, header.index_count * sizeof(uint32_t));
    *draco = (mt_gltf_draco){mt_gltf_require(extension, "attributes"),
                             header.vertex_count,
                             header.index_count,
                             header.index_count > 0 ? indices : NULL,
                             {mesh.data + cursor.offset, mt_cursor_left(&cursor)}};
    return mt_gltf_spend(extension, header.index_count);
}

mt_status mt_gltf_draco_supply(const mt_gltf_draco *draco, const char *semantic,
                               mt_gltf_accessor *accessor) {
    const mt_gltf_value reference = mt_gltf_get(draco->ids, semantic);
    if (!reference.json) {
        return MT_OK;
    }
    const uint64_t id = mt_gltf_integer(reference, UINT32_MAX, 0);
    mt_cursor cursor = {.bytes = draco->attributes.data, .size = draco->attributes.size};
    while (mt_cursor_left(&cursor) > 0) {
        mt_draco_attribute attribute;
        const uint8_t *values = take_attribute(&cursor, draco->vertex_count, &attribute);
        if (attribute.id != id || attribute.width != accessor->width ||
            mt_gltf_component_size(attribute.component) == 0) {
            continue;
        }
        /* Sparse values, should there be any, were checked as the accessor described them. */
        if (accessor->sparse_count > 0 && attribute.component != accessor->component) {
            break;
        }
        accessor->component = (mt_gltf_component)attribute.component;
        accessor->count = draco->vertex_count;
        accessor->elements = values;
        accessor->stride = mt_gltf_element_size(accessor);
        return reference.document->status;
    }
    return mt_gltf_fail(reference, MT_E_BAD_INDEX,
                        "the compressed data has no such attribute of the accessor's type");
}
