/* Writes glTF 2.0: a GLB, or JSON with its buffer and images beside it. */
#include "base/io/path.h"
#include "base/text/text.h"
#include "formats/formats.h"
#include "formats/gltf/uri.h"
#include "formats/gltf/write/writer.h"
#include "mesh/source_files.h"

#include <unistd.h>

static mt_status index_model(mt_gltf_writer *writer) {
    const mt_model *model = writer->model;
    mt_mesh_options options = {
        .attributes = mt_model_attributes(model) | MT_BIT(MT_POSITION),
        .uv_origin = MT_UV_TOP_LEFT,
    };
    for (size_t i = 0; i < mt_count(model->runs); i++) {
        options.attributes |= mt_gltf_is_smooth(&model->runs[i]) ? MT_BIT(MT_NORMAL) : 0;
    }
    MT_TRY(mt_indexed_mesh_build(model, &options, writer->context, &writer->mesh));
    return mt_gltf_find_parts(model, writer->mesh, &writer->parts);
}

static mt_status write_scene(mt_gltf_writer *writer) {
    json_t *scene = json_object();
    if (mt_count(writer->scene_nodes) > 0) {
        mt_json_set(&scene, "nodes",
                    mt_gltf_indices(writer->scene_nodes, mt_count(writer->scene_nodes)));
    }
    MT_TRY(mt_gltf_add(writer, "scenes", scene, NULL));
    return mt_gltf_set(writer->root, "scene", json_integer(0));
}

static mt_status add_buffer(mt_gltf_writer *writer, const char *uri) {
    const json_int_t size = (json_int_t)mt_count(writer->binary);
    json_t *buffer = json_pack("{sI}", "byteLength", size);
    if (uri) {
        mt_json_set(&buffer, "uri", json_string(uri));
    }
    return mt_gltf_add(writer, "buffers", buffer, NULL);
}

static void write_chunk(mt_sink *sink, uint32_t type, const void *data, size_t size) {
    const uint32_t header[] = {(uint32_t)size, type};
    mt_sink_write(sink, header, sizeof header);
    mt_sink_write(sink, data, size);
}

static mt_status write_glb_file(mt_gltf_writer *writer, char **text, mt_transaction *transaction) {
    while (mt_count(*text) % 4 != 0) {
        MT_TRY(mt_push(*text, ' '));
    }
    const size_t binary_size = mt_count(writer->binary);
    const uint64_t size = MT_GLB_HEADER_SIZE + MT_GLB_CHUNK_HEADER_SIZE + mt_count(*text) +
                          (binary_size > 0 ? MT_GLB_CHUNK_HEADER_SIZE + binary_size : 0);
    MT_TRY(mt_gltf_check_size(writer, size));
    mt_sink *sink;
    MT_TRY(mt_sink_open(transaction, writer->path, writer->context, &sink));
    const uint32_t header[] = {MT_GLB_MAGIC, MT_GLB_VERSION, (uint32_t)size};
    mt_sink_write(sink, header, sizeof header);
    write_chunk(sink, MT_GLB_JSON_CHUNK, *text, mt_count(*text));
    if (binary_size > 0) {
        write_chunk(sink, MT_GLB_BIN_CHUNK, writer->binary, binary_size);
    }
    return mt_sink_close(sink, MT_OK, writer->context);
}

static mt_status write_glb(mt_gltf_writer *writer, mt_transaction *transaction) {
    MT_TRY(mt_count(writer->binary) > 0 ? add_buffer(writer, NULL) : MT_OK);
    char *text;
    MT_TRY(mt_json_print(json_incref(writer->root), false, &text));
    const mt_status status = write_glb_file(writer, &text, transaction);
    mt_release(text);
    return status;
}

/* A model that replaces itself may replace its own buffer, but beside a source any other file is
 * someone's source too. */
static bool must_be_spared(const mt_gltf_writer *writer, const char *path) {
    const bool is_source = mt_is_source_file(writer->model, path);
    return mt_is_model_file(writer->model, writer->path) ? !is_source && access(path, F_OK) == 0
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

static mt_status write_buffer_file(mt_gltf_writer *writer, mt_transaction *transaction,
                                   char **uri) {
    char *path = buffer_path(writer);
    MT_TRY(mt_allocated(path));
    mt_status status = mt_uri_of_path(mt_path_base_name(path), uri);
    if (status == MT_OK && mt_is_model_file(writer->model, writer->path)) {
        status = mt_transaction_allow_source(transaction, path);
    }
    if (status == MT_OK) {
        status = mt_transaction_write(transaction, path, writer->binary, mt_count(writer->binary),
                                      writer->context);
    }
    free(path);
    return status;
}

static mt_status write_json(mt_gltf_writer *writer, mt_transaction *transaction) {
    if (mt_count(writer->binary) > 0) {
        char *uri = NULL;
        mt_status status = writer->self_contained
                               ? mt_uri_of_data(writer->binary, mt_count(writer->binary), &uri)
                               : write_buffer_file(writer, transaction, &uri);
        if (status == MT_OK) {
            status = add_buffer(writer, uri);
        }
        mt_release(uri);
        MT_TRY(status);
    }
    return mt_json_write(json_incref(writer->root), true, transaction, writer->path,
                         writer->context);
}

static mt_status write_model(mt_gltf_writer *writer, mt_transaction *transaction) {
    writer->root =
        json_pack("{s{ss ss}}", "asset", "version", "2.0", "generator", "meshtool " MT_VERSION);
    MT_TRY(mt_allocated(writer->root));
    MT_TRY(mt_resize_zeroed(writer->materials, mt_count(writer->model->materials)));
    MT_TRY(mt_rig_copy_for_export(writer->model->rig, writer->context, &writer->rig));
    MT_TRY(index_model(writer));
    MT_TRY(mt_gltf_write_skin(writer));
    MT_TRY(mt_gltf_write_meshes(writer));
    MT_TRY(mt_gltf_write_morphs(writer));
    MT_TRY(mt_gltf_write_animations(writer));
    MT_TRY(write_scene(writer));
    mt_gltf_warn_of_omissions(&writer->lost, MT_W_LOST_IN_OUTPUT, "not kept in glTF", writer->path,
                              writer->context);
    return writer->is_glb ? write_glb(writer, transaction) : write_json(writer, transaction);
}

mt_status mt_gltf_write(const mt_model *model, const char *path, const mt_write_options *options,
                        const mt_context *context) {
    const bool is_glb = options->format == MT_FORMAT_GLB;
    mt_gltf_writer writer = {
        .model = model,
        .path = path,
        .context = context,
        .is_glb = is_glb,
        .self_contained = is_glb || mt_is_direct_output(path),
        .skin = MT_NONE,
        .still_joint = MT_NONE,
        .exporter = {.model = model,
                     .output_path = path,
                     .mode = options->textures,
                     .transaction = options->transaction,
                     .context = context,
                     .list_previous = mt_gltf_list_image_paths},
    };
    const mt_status status = write_model(&writer, options->transaction);
    for (size_t i = 0; i < mt_count(writer.mesh_nodes); i++) {
        mt_release(writer.mesh_nodes[i].morphs);
    }
    mt_gltf_textures_free(&writer.textures);
    mt_release(writer.mesh_nodes);
    mt_release(writer.binary);
    mt_release(writer.scene_nodes);
    mt_release(writer.materials);
    mt_names_free(&writer.extensions);
    mt_names_free(&writer.lost);
    mt_texture_export_free(&writer.exporter);
    mt_gltf_parts_free(writer.parts);
    mt_indexed_mesh_free(writer.mesh);
    mt_rig_free(writer.rig);
    json_decref(writer.root);
    return status;
}
