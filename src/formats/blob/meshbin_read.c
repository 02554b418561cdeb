/* Reading a .meshbin back: opening it, and its submeshes. */
#include "formats/blob/meshbin_read.h"

#include "base/io/stream.h"
#include "formats/formats.h"

#include <inttypes.h>

/* Leaves room for a writer that shares its strings and properties. */
enum { ALLOWANCE_PER_BYTE = 16 };

static mt_status open_file(mt_meshbin_reader *reader, const uint8_t *bytes) {
    const mt_context *context = reader->context;
    const char *path = reader->model->path;
    const size_t size = mt_count(bytes);
    switch (meshbin_open(&reader->file, bytes, size)) {
    case MESHBIN_OK:
        return MT_OK;
    case MESHBIN_NOT_MESHBIN:
        return mt_fail(context, MT_E_NOT_A_MESH, mt_at_byte(path, 0),
                       "this is not a .meshbin: it does not start with \"" MESHBIN_MAGIC "\"");
    case MESHBIN_TOO_NEW:
        return mt_fail(context, MT_E_UNSUPPORTED, mt_in_file(path),
                       "this .meshbin (version %u) needs a newer meshtool",
                       reader->file.header->version);
    case MESHBIN_TRUNCATED:
        return mt_fail(context, MT_E_TRUNCATED, mt_at_byte(path, size),
                       "the file is cut short: it should have %" PRIu64 " bytes",
                       reader->file.header ? reader->file.header->file_size
                                           : (uint64_t)sizeof(meshbin_header));
    default:
        return mt_fail(context, MT_E_MALFORMED, mt_in_file(path),
                       "this .meshbin is corrupt: an offset, count or reference is out of range");
    }
}

static mt_status read_submesh(mt_meshbin_reader *reader, const meshbin_submesh *submesh) {
    mt_model *model = reader->model;
    mt_run run = MT_PLAIN_RUN;
    run.primitive = (mt_primitive)submesh->primitive;
    run.material = submesh->material;
    if (submesh->index_count > 0) {
        MT_TRY(mt_model_begin_run(model, run));
    }
    const size_t face_size = 3 - submesh->primitive;
    for (uint64_t first = 0; first < submesh->index_count; first += face_size) {
        uint32_t corners[3];
        for (size_t i = 0; i < face_size; i++) {
            const uint64_t vertex = meshbin_vertex_of(&reader->file, submesh, first + i);
            if (vertex >= reader->file.header->vertex_count) {
                return mt_fail(reader->context, MT_E_BAD_INDEX, mt_meshbin_place(reader, submesh),
                               "index %" PRIu64 " names vertex %" PRIu64 " of %" PRIu64,
                               submesh->first_index + first + i, vertex,
                               reader->file.header->vertex_count);
            }
            corners[i] = (uint32_t)vertex;
        }
        MT_TRY(mt_model_add_face(model, corners, face_size));
    }
    return MT_OK;
}

static mt_status read_model(mt_meshbin_reader *reader, const uint8_t *bytes) {
    MT_TRY(open_file(reader, bytes));
    const meshbin_header *header = reader->file.header;
    if (header->vertex_count > MT_MAX_ELEMENTS || header->index_count > MT_MAX_ELEMENTS) {
        return mt_fail(reader->context, MT_E_TOO_LARGE, mt_meshbin_place(reader, header),
                       "a model holds at most %u vertices and as many indices", MT_MAX_ELEMENTS);
    }
    reader->allowance = header->file_size * ALLOWANCE_PER_BYTE;
    reader->model->uv_top_left = (header->flags & MESHBIN_UV_TOP_LEFT) != 0;
    MT_TRY(mt_meshbin_read_materials(reader));
    MT_TRY(mt_meshbin_read_joints(reader));
    MT_TRY(mt_reserve(reader->model->corner_positions, header->index_count));
    for (uint64_t i = 0; i < meshbin_count(&reader->file, MESHBIN_SUBMESHES); i++) {
        MT_TRY(read_submesh(reader, meshbin_submesh_at(&reader->file, i)));
    }
    return mt_meshbin_read_vertices(reader);
}

mt_status mt_meshbin_read(const mt_input *input, const mt_read_options *options,
                          const mt_context *context, mt_model *model) {
    uint8_t *bytes = NULL;
    mt_status status = mt_input_read_all(input, context, &bytes);
    if (status == MT_OK) {
        mt_meshbin_reader reader = {.options = options, .context = context, .model = model};
        status = read_model(&reader, bytes);
    }
    mt_release(bytes);
    return status;
}
