/* Lays the buffer views out, and writes a GLB, or JSON with its buffer inside or beside it. */
#include "base/io/path.h"
#include "base/os.h"
#include "base/text/text.h"
#include "formats/gltf/uri.h"
#include "formats/gltf/write/writer.h"
#include "mesh/source_files.h"

#define MESHOPT "EXT_meshopt_compression"

static uint64_t padded(uint64_t size) {
    return (size + 3) / 4 * 4;
}

static void put_range(mt_json_printer *json, unsigned buffer, uint64_t offset, uint64_t size) {
    mt_json_put_integer(json, "buffer", buffer);
    mt_json_put_integer(json, "byteOffset", offset);
    mt_json_put_integer(json, "byteLength", size);
}

static void put_codec(mt_json_printer *json, const mt_gltf_view_kind *kind, size_t decoded_size) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"};
    mt_json_put_integer(json, "byteStride", kind->stride);
    mt_json_put_integer(json, "count", decoded_size / kind->stride);
    mt_json_put_string(json, "mode", modes[kind->codec]);
    if (kind->filter != MT_GLTF_UNFILTERED) {
        mt_json_put_string(json, "filter", filters[kind->filter]);
    }
}

typedef struct buffer_sizes {
    uint64_t stored;
    uint64_t decoded; /* of a second buffer, which only a decoder fills */
} buffer_sizes;

static mt_status write_view(mt_gltf_writer *writer, mt_gltf_view *view, buffer_sizes *sizes) {
    const size_t size = mt_count(view->bytes);
    mt_json_printer *json = mt_gltf_open_entry(writer, MT_GLTF_BUFFER_VIEWS, NULL);
    if (writer->meshopt && view->kind.codec != MT_GLTF_UNCOMPRESSED) {
        MT_TRY(mt_gltf_use_extension(writer, MESHOPT, true));
        MT_TRY(mt_gltf_compress_view(view));
        put_range(json, 1, sizes->decoded, size);
        mt_json_open(json, "extensions", '{');
        mt_json_open(json, MESHOPT, '{');
        put_range(json, 0, sizes->stored, mt_count(view->bytes));
        put_codec(json, &view->kind, size);
        mt_json_close(json, '}');
        mt_json_close(json, '}');
        sizes->decoded += padded(size);
    } else {
        put_range(json, 0, sizes->stored, size);
    }
    if (view->shared && view->kind.usage == MT_GLTF_VERTEX_DATA) {
        mt_json_put_integer(json, "byteStride", view->kind.stride);
    }
    if (view->kind.usage != MT_GLTF_OTHER_DATA) {
        mt_json_put_integer(json, "target", view->kind.usage);
    }
    sizes->stored += padded(mt_count(view->bytes));
    return mt_gltf_close_entry(json);
}

static mt_status add_buffers(mt_gltf_writer *writer, buffer_sizes sizes, const char *uri) {
    if (sizes.stored == 0) {
        return MT_OK;
    }
    json_t *buffer = json_pack("{sI}", "byteLength", (json_int_t)sizes.stored);
    if (uri) {
        mt_json_set(&buffer, "uri", json_string(uri));
    }
    MT_TRY(mt_gltf_add(writer, "buffers", buffer, NULL));
    if (sizes.decoded == 0) {
        return MT_OK;
    }
    buffer = json_pack("{sI s{s{sb}}}", "byteLength", (json_int_t)sizes.decoded, "extensions",
                       MESHOPT, "fallback", true);
    return mt_gltf_add(writer, "buffers", buffer, NULL);
}

static void write_buffer(const mt_gltf_writer *writer, mt_sink *sink) {
    static const uint8_t zeros[3];
    for (size_t i = 0; i < mt_count(writer->views); i++) {
        const size_t size = mt_count(writer->views[i].bytes);
        mt_sink_write(sink, writer->views[i].bytes, size);
        mt_sink_write(sink, zeros, padded(size) - size);
    }
}

static mt_status write_glb(mt_gltf_writer *writer, buffer_sizes sizes, char **text) {
    MT_TRY(add_buffers(writer, sizes, NULL));
    MT_TRY(mt_gltf_print_document(writer, text));
    while (mt_count(*text) % 4 != 0) {
        MT_TRY(mt_push(*text, ' '));
    }
    const uint64_t size = MT_GLB_HEADER_SIZE + MT_GLB_CHUNK_HEADER_SIZE + mt_count(*text) +
                          (sizes.stored > 0 ? MT_GLB_CHUNK_HEADER_SIZE + sizes.stored : 0);
    MT_TRY(mt_gltf_check_size(writer, size));
    mt_sink *sink;
    MT_TRY(mt_sink_open(writer->options->transaction, writer->path, writer->context, &sink));
    const uint32_t header[] = {MT_GLB_MAGIC, MT_GLB_VERSION, (uint32_t)size,
                               (uint32_t)mt_count(*text), MT_GLB_JSON_CHUNK};
    mt_sink_write(sink, header, sizeof header);
    mt_sink_write(sink, *text, mt_count(*text));
    if (sizes.stored > 0) {
        const uint32_t chunk_header[] = {(uint32_t)sizes.stored, MT_GLB_BIN_CHUNK};
        mt_sink_write(sink, chunk_header, sizeof chunk_header);
        write_buffer(writer, sink);
    }
    return mt_sink_close(sink, MT_OK, writer->context);
}

/* A model that replaces itself may replace its own buffer, but beside a source any other file is
 * someone's source too. */
static bool must_be_spared(const mt_gltf_writer *writer, const char *path) {
    if (mt_transaction_is_in_memory(writer->options->transaction)) {
        return false;
    }
    const bool is_source = mt_is_source_file(writer->model, path);
    return mt_is_model_file(writer->model, writer->path)
               ? !is_source && mt_os_file_info(path).kind != MT_NO_FILE
               : is_source;
}

/* a.gltf has a.bin, or a-2.bin if that must be spared. Any other name keeps its extension, so that
 * two outputs never share a buffer. The result is malloc'd, and NULL without memory. */
static char *buffer_path(const mt_gltf_writer *writer) {
    const char *extension = mt_path_extension(writer->path);
    const size_t cut = strcasecmp(extension, "gltf") == 0 ? strlen(".gltf") : 0;
    const int stem = (int)(strlen(writer->path) - cut);
    char *path = mt_text_format("%.*s.bin", stem, writer->path);
    unsigned number = 1;
    while (path && must_be_spared(writer, path)) {
        free(path);
        path = mt_text_format("%.*s-%u.bin", stem, writer->path, ++number);
    }
    if (path && number > 1) {
        mt_warn(writer->context, MT_W_RENAMED, mt_in_file(writer->path),
                "'%.*s.bin' is a source and is left alone; the buffer goes in '%s'", stem,
                writer->path, path);
    }
    return path;
}

static mt_status write_buffer_file(mt_gltf_writer *writer, char **uri) {
    char *path = buffer_path(writer);
    MT_TRY(mt_allocated(path));
    mt_sink *sink = NULL;
    mt_status status = mt_uri_of_path(mt_path_base_name(path), uri);
    if (status == MT_OK && mt_is_model_file(writer->model, writer->path)) {
        status = mt_transaction_allow_source(writer->options->transaction, path);
    }
    if (status == MT_OK) {
        status = mt_sink_open(writer->options->transaction, path, writer->context, &sink);
    }
    if (status == MT_OK) {
        write_buffer(writer, sink);
        status = mt_sink_close(sink, MT_OK, writer->context);
    }
    free(path);
    return status;
}

static mt_status embed_buffer(const mt_gltf_writer *writer, uint64_t size, char **uri) {
    uint8_t *buffer = NULL;
    MT_TRY(mt_resize_zeroed(buffer, size));
    for (size_t i = 0, offset = 0; i < mt_count(writer->views); i++) {
        const uint8_t *bytes = writer->views[i].bytes;
        memcpy(buffer + offset, bytes, mt_count(bytes));
        offset += padded(mt_count(bytes));
    }
    const mt_status status = mt_uri_of_data(buffer, size, uri);
    mt_release(buffer);
    return status;
}

static mt_status write_json(mt_gltf_writer *writer, buffer_sizes sizes, char **text) {
    if (sizes.stored > 0) {
        char *uri = NULL;
        mt_status status = writer->self_contained ? embed_buffer(writer, sizes.stored, &uri)
                                                  : write_buffer_file(writer, &uri);
        if (status == MT_OK) {
            status = add_buffers(writer, sizes, uri);
        }
        mt_release(uri);
        MT_TRY(status);
    }
    MT_TRY(mt_gltf_print_document(writer, text));
    MT_TRY(mt_push(*text, '\n'));
    return mt_transaction_write(writer->options->transaction, writer->path, *text, mt_count(*text),
                                writer->context);
}

mt_status mt_gltf_write_files(mt_gltf_writer *writer) {
    buffer_sizes sizes = {0};
    for (size_t i = 0; i < mt_count(writer->views); i++) {
        MT_TRY(write_view(writer, &writer->views[i], &sizes));
    }
    char *text = NULL;
    const mt_status status =
        writer->is_glb ? write_glb(writer, sizes, &text) : write_json(writer, sizes, &text);
    mt_release(text);
    return status;
}
