/* Reading a .meshbin back: opening it, and a file without nodes. */
#include "formats/blob/meshbin_read.h"

#include "base/io/stream.h"
#include "formats/formats.h"

#include <meshtool/meshbin_play.h>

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

static mt_status read_motion(mt_meshbin_reader *reader, const meshbin_mesh *mesh) {
    const meshbin_file *file = &reader->file;
    if (mesh->morph_count == 0 && meshbin_count(file, MESHBIN_CLIPS) == 0) {
        return MT_OK;
    }
    MT_TRY(reader->model->rig ? MT_OK : mt_rig_create(&reader->model->rig));
    mt_rig *rig = reader->model->rig;
    MT_TRY(mt_meshbin_read_morphs(reader, mesh, &rig->morphs));
    for (uint64_t i = 0; i < meshbin_count(file, MESHBIN_CLIPS); i++) {
        MT_TRY(mt_push(rig->animations, (mt_animation){0}));
        MT_TRY(mt_meshbin_read_clip(reader, i, NULL, &mt_last(rig->animations)));
    }
    return MT_OK;
}

static mt_status read_flat(mt_meshbin_reader *reader) {
    const meshbin_mesh whole = meshbin_instance_at(&reader->file, 0).mesh;
    mt_model *model = reader->model;
    MT_TRY(mt_meshbin_read_joints(reader));
    MT_TRY(read_motion(reader, &whole));
    MT_TRY(mt_reserve(model->corner_positions, reader->file.header->index_count));
    return mt_meshbin_read_geometry(reader, &whole, mt_rig_joint_count(model->rig), model);
}

static mt_status read_scene(mt_meshbin_reader *reader, const uint8_t *bytes, mt_scene *scene) {
    MT_TRY(open_file(reader, bytes));
    const meshbin_header *header = reader->file.header;
    if (header->vertex_count > MT_MAX_ELEMENTS || header->index_count > MT_MAX_ELEMENTS) {
        return mt_fail(reader->context, MT_E_TOO_LARGE, mt_meshbin_place(reader, header),
                       "a model holds at most %u vertices and as many indices", MT_MAX_ELEMENTS);
    }
    reader->allowance = header->file_size * ALLOWANCE_PER_BYTE;
    reader->model->uv_top_left = (header->flags & MESHBIN_UV_TOP_LEFT) != 0;
    MT_TRY(mt_meshbin_read_materials(reader));
    scene->flat = meshbin_count(&reader->file, MESHBIN_NODES) == 0;
    return scene->flat ? read_flat(reader) : mt_meshbin_read_tree(reader, scene);
}

mt_status mt_meshbin_read(const mt_input *input, const mt_read_options *options,
                          const mt_context *context, mt_scene *scene) {
    uint8_t *bytes = NULL;
    mt_status status = mt_input_read_all(input, context, &bytes);
    if (status == MT_OK) {
        mt_meshbin_reader reader = {.options = options, .context = context, .model = scene->model};
        status = read_scene(&reader, bytes, scene);
    }
    mt_release(bytes);
    return status;
}
