/* Unpacks a GLB, and loads buffers from it, from data URIs and from files. */
#include "formats/gltf/read/container.h"

#include "base/array.h"
#include "base/io/cursor.h"
#include "base/io/locate.h"
#include "base/io/stream.h"
#include "formats/gltf/read/meshopt.h"
#include "formats/gltf/spec.h"
#include "formats/gltf/uri.h"

#include <inttypes.h>

/* What even the smallest file may expand to. */
enum { BASE_ALLOWANCE = 1 << 24 };

enum { MAX_PADDING = 3 };

/* Takes over an array, whatever the status of making it. */
static mt_status keep_block(mt_gltf_document *document, mt_status status, uint8_t *block,
                            mt_gltf_bytes *bytes) {
    if (status == MT_OK) {
        status = mt_push(document->blocks, block);
    }
    if (status != MT_OK) {
        mt_release(block);
        return status;
    }
    *bytes = (mt_gltf_bytes){block, mt_count(block)};
    return MT_OK;
}

/* Reads a buffer's file, or for a NULL `path` the document's own input. */
static mt_status read_block(mt_gltf_document *document, const char *path, mt_gltf_bytes *bytes) {
    uint8_t *block = NULL;
    const mt_status status = path ? mt_file_read(path, document->context, &block)
                                  : mt_input_read_all(document->input, document->context, &block);
    mt_gltf_earn(document, mt_count(block));
    return keep_block(document, status, block, bytes);
}

/* `length` is what the header says that the file has. */
static mt_status read_glb_header(const mt_gltf_document *document, mt_cursor *cursor,
                                 uint32_t *length) {
    const char *file = mt_input_name(document->input);
    mt_cursor_take(cursor, sizeof(uint32_t));
    const uint32_t version = mt_cursor_unsigned(cursor, 4);
    *length = mt_cursor_unsigned(cursor, 4);
    if (cursor->overrun) {
        return mt_fail(document->context, MT_E_TRUNCATED, mt_at_byte(file, cursor->size),
                       "the file ends inside the GLB header");
    }
    if (version != MT_GLB_VERSION) {
        return mt_fail(document->context, MT_E_UNSUPPORTED, mt_at_byte(file, 4),
                       "this is GLB version %u, and only version 2 is read", version);
    }
    return MT_OK;
}

static mt_status read_chunk(const mt_gltf_document *document, mt_cursor *cursor, uint32_t length,
                            uint32_t *type, mt_gltf_bytes *content) {
    const char *file = mt_input_name(document->input);
    const mt_place place = mt_at_byte(file, cursor->offset);
    const uint32_t size = mt_cursor_unsigned(cursor, 4);
    *type = mt_cursor_unsigned(cursor, 4);
    *content = (mt_gltf_bytes){mt_cursor_take(cursor, size), size};
    if (!content->data && length > cursor->size) {
        return mt_fail(document->context, MT_E_TRUNCATED, mt_at_byte(file, cursor->size),
                       "the file has %zu of the %u bytes that its header promises", cursor->size,
                       length);
    }
    return content->data ? MT_OK
                         : mt_fail(document->context, MT_E_TRUNCATED, place,
                                   "a chunk runs past the end of the GLB");
}

static bool has_binary_chunk_after(mt_cursor cursor, size_t gap) {
    mt_cursor_take(&cursor, gap + sizeof(uint32_t));
    return mt_cursor_unsigned(&cursor, 4) == MT_GLB_BIN_CHUNK;
}

/* The JSON comes first and any binary chunk second. Later chunks belong to extensions. */
static mt_status unpack_glb(mt_gltf_document *document, mt_gltf_bytes file, mt_gltf_bytes *json) {
    const char *name = mt_input_name(document->input);
    mt_cursor cursor = {.bytes = file.data, .size = file.size};
    uint32_t length, type;
    MT_TRY(read_glb_header(document, &cursor, &length));
    MT_TRY(read_chunk(document, &cursor, length, &type, json));
    if (type != MT_GLB_JSON_CHUNK) {
        return mt_fail(document->context, MT_E_MALFORMED, mt_at_byte(name, MT_GLB_HEADER_SIZE),
                       "the GLB's first chunk is not JSON");
    }
    const size_t padding = (4 - cursor.offset % 4) % 4;
    if (!has_binary_chunk_after(cursor, 0) && has_binary_chunk_after(cursor, padding)) {
        mt_warn(document->context, MT_W_REPAIRED, mt_at_byte(name, MT_GLB_HEADER_SIZE),
                "the length of the JSON chunk leaves out its padding");
        mt_cursor_take(&cursor, padding);
    }
    if (has_binary_chunk_after(cursor, 0) || length >= cursor.offset + MT_GLB_CHUNK_HEADER_SIZE) {
        mt_gltf_bytes content;
        MT_TRY(read_chunk(document, &cursor, length, &type, &content));
        document->binary_chunk = type == MT_GLB_BIN_CHUNK ? content : (mt_gltf_bytes){0};
    }
    if (length > file.size || length < cursor.offset) {
        mt_warn(document->context, MT_W_REPAIRED, mt_at_byte(name, 8),
                "the header gives a length of %u, but the chunks end at byte %zu", length,
                cursor.offset);
    }
    return MT_OK;
}

static bool starts_with(mt_gltf_bytes bytes, const char *prefix) {
    return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

static mt_status parse_json(mt_gltf_document *document, mt_gltf_bytes json) {
    const mt_place place = mt_gltf_place(document);
    if (starts_with(json, "\xEF\xBB\xBF")) {
        json = (mt_gltf_bytes){json.data + 3, json.size - 3};
    }
    while (json.size > 0 && json.data[json.size - 1] == 0) { /* a common wrong padding */
        json.size--;
    }
    if (json.size == 0 || starts_with(json, "version https://git-lfs")) {
        return mt_fail(document->context, MT_E_NOT_A_MESH, place, "the file is %s",
                       json.size == 0 ? "empty" : "a Git LFS pointer; run `git lfs pull`");
    }
    MT_TRY(mt_json_tree_parse((const char *)json.data, json.size, place.file, document->context,
                              &document->json));
    if (!mt_json_member(document->json.root, "asset")) {
        return mt_fail(document->context, MT_E_NOT_A_MESH, place,
                       "this JSON is not glTF: it has no \"asset\"");
    }
    return MT_OK;
}

mt_status mt_gltf_open(mt_gltf_document *document) {
    document->allowance = BASE_ALLOWANCE;
    mt_gltf_bytes bytes;
    MT_TRY(read_block(document, NULL, &bytes));
    if (starts_with(bytes, "glTF")) {
        MT_TRY(unpack_glb(document, bytes, &bytes));
    }
    MT_TRY(parse_json(document, bytes));
    const size_t buffer_count = mt_json_element_count(mt_gltf_top(document, "buffers").json);
    return mt_resize_zeroed(document->buffers, buffer_count);
}

void mt_gltf_close(mt_gltf_document *document) {
    for (size_t i = 0; i < mt_count(document->blocks); i++) {
        mt_release(document->blocks[i]);
    }
    mt_release(document->blocks);
    mt_release(document->buffers);
    mt_release(document->decoded_views);
    mt_release(document->file_contents);
    mt_names_free(&document->files);
    mt_names_free(&document->ignored);
    mt_json_tree_free(&document->json);
}

mt_status mt_gltf_uri_path(mt_gltf_value uri, char **path) {
    const mt_status status = mt_uri_to_path(mt_json_text_of(uri.json), path);
    return status == MT_INVALID_INPUT ? mt_gltf_fail(uri, MT_E_MALFORMED, "is not a file's name")
                                      : status;
}

mt_status mt_gltf_uri_data(mt_gltf_value uri, uint8_t **bytes) {
    const mt_status status = mt_uri_to_data(mt_json_text_of(uri.json), bytes);
    return status == MT_INVALID_INPUT ? mt_gltf_fail(uri, MT_E_MALFORMED, "the data URI is broken")
                                      : status;
}

/* A file is read once, however many buffers name it. */
static mt_status read_file_once(mt_gltf_document *document, const char *path,
                                mt_gltf_bytes *bytes) {
    uint32_t file;
    MT_TRY(mt_names_intern(&document->files, path, strlen(path), &file));
    if (file == mt_count(document->file_contents)) {
        MT_TRY(read_block(document, path, bytes));
        MT_TRY(mt_push(document->file_contents, *bytes));
    }
    *bytes = document->file_contents[file];
    return MT_OK;
}

static mt_status load_file(mt_gltf_value uri, mt_gltf_bytes *bytes) {
    mt_gltf_document *document = uri.document;
    char *name = NULL;
    char *found = NULL;
    mt_status status = mt_gltf_uri_path(uri, &name);
    if (status == MT_OK) {
        status =
            mt_locate(name, mt_gltf_place(document), document->options, document->context, &found);
    }
    if (status == MT_OK) {
        status = found ? read_file_once(document, found, bytes)
                       : mt_gltf_fail(uri, MT_E_CANNOT_READ, "cannot find the file '%s'", name);
    }
    free(found);
    mt_release(name);
    return status;
}

static mt_status load_uri(mt_gltf_value uri, mt_gltf_bytes *bytes) {
    const char *text = mt_gltf_text(uri, "");
    MT_TRY(uri.document->status);
    const mt_uri_kind kind = mt_uri_kind_of(text);
    if (kind == MT_URI_REMOTE) {
        return mt_gltf_fail(uri, MT_E_UNSUPPORTED, "only files and data URIs are read, not '%s'",
                            text);
    }
    if (kind == MT_URI_PATH) {
        return load_file(uri, bytes);
    }
    uint8_t *block = NULL;
    const mt_status status = mt_gltf_uri_data(uri, &block);
    return keep_block(uri.document, status, block, bytes);
}

static mt_status load_buffer(mt_gltf_document *document, uint32_t index) {
    const mt_gltf_value buffer = mt_gltf_entry(document, "buffers", index);
    const mt_gltf_value length = mt_gltf_require(buffer, "byteLength");
    const uint64_t size = mt_gltf_integer(length, MT_GLTF_MAX_SIZE, 0);
    mt_gltf_bytes bytes = document->binary_chunk;
    if (index > 0 || !bytes.data || mt_gltf_get(buffer, "uri").json) {
        MT_TRY(load_uri(mt_gltf_require(buffer, "uri"), &bytes));
    }
    if (size > bytes.size + MAX_PADDING) {
        return mt_gltf_fail(length, MT_E_TRUNCATED, "is %" PRIu64 ", but there are %zu bytes", size,
                            bytes.size);
    }
    if (size > bytes.size) {
        mt_gltf_repair(length, MT_GLTF_WRONG_LENGTH, "counts padding that is not there");
    }
    MT_TRY(document->status);
    document->buffers[index] = bytes;
    return document->status;
}

/* Follows the `buffer`, `byteOffset` and `byteLength` of a view, or of its compressed form. */
static mt_status stored_bytes(mt_gltf_value view, mt_gltf_bytes *bytes) {
    mt_gltf_document *document = view.document;
    const uint32_t index = mt_gltf_index(mt_gltf_require(view, "buffer"), "buffers");
    const uint64_t offset = mt_gltf_integer(mt_gltf_get(view, "byteOffset"), MT_GLTF_MAX_SIZE, 0);
    const uint64_t size = mt_gltf_integer(mt_gltf_require(view, "byteLength"), MT_GLTF_MAX_SIZE, 0);
    MT_TRY(document->status);
    if (!document->buffers[index].data) {
        MT_TRY(load_buffer(document, index));
    }
    const mt_gltf_bytes buffer = document->buffers[index];
    if (offset + size > buffer.size) {
        return mt_gltf_fail(view, MT_E_BAD_INDEX,
                            "ends at byte %" PRIu64 ", but buffers[%u] has %zu", offset + size,
                            index, buffer.size);
    }
    const mt_gltf_value length =
        mt_gltf_get(mt_gltf_entry(document, "buffers", index), "byteLength");
    if (offset + size > mt_gltf_integer(length, MT_GLTF_MAX_SIZE, 0)) {
        mt_gltf_repair(length, MT_GLTF_WRONG_LENGTH,
                       "is less than the buffer has, and its views use");
    }
    *bytes = (mt_gltf_bytes){buffer.data + offset, size};
    return MT_OK;
}

/* Whether the view's own buffer holds the same data uncompressed. */
static bool has_fallback(mt_gltf_value view) {
    const mt_gltf_value buffer = mt_gltf_follow(mt_gltf_get(view, "buffer"), "buffers");
    return mt_gltf_get(buffer, "uri").json ||
           (buffer.json && !mt_gltf_meshopt_extension(buffer).json &&
            view.document->binary_chunk.data && mt_gltf_entry_index(buffer) == 0);
}

mt_status mt_gltf_view_bytes(mt_gltf_value view, mt_gltf_bytes *bytes) {
    mt_gltf_document *document = view.document;
    const mt_gltf_value compressed = mt_gltf_meshopt_extension(view);
    if (!compressed.json) {
        return stored_bytes(view, bytes);
    }
    MT_TRY(mt_resize_zeroed(document->decoded_views,
                            mt_gltf_length(mt_gltf_top(document, "bufferViews"))));
    mt_gltf_bytes *decoded = &document->decoded_views[mt_gltf_entry_index(view)];
    if (!decoded->data) {
        mt_gltf_bytes source;
        MT_TRY(stored_bytes(compressed, &source));
        if (has_fallback(view) && mt_gltf_meshopt_needs_newer(compressed, source)) {
            return stored_bytes(view, bytes);
        }
        uint8_t *block = NULL;
        const mt_status status = mt_gltf_meshopt_decode(compressed, source, &block);
        MT_TRY(keep_block(document, status, block, decoded));
    }
    *bytes = *decoded;
    return MT_OK;
}
