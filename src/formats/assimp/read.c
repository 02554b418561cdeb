/* Reading a Collada or DirectX file into a scene, through assimp. */
#include "base/io/stream.h"
#include "formats/assimp/collada/rewrite.h"
#include "formats/assimp/directx.h"
#include "formats/assimp/import.h"
#include "formats/assimp/reader.h"
#include "formats/formats.h"

static bool mentions(const char *remark, const char *const *phrases) {
    while (*phrases && !strstr(remark, *phrases)) {
        phrases++;
    }
    return *phrases != NULL;
}

/* Passes on each distinct line of assimp's log. */
static mt_status report_remarks(const assimp_reader *reader, mt_names *said) {
    /* Our own rewriting causes the first two, and the others lose nothing. */
    static const char *const idle[] = {"corresponding node for joint",
                                       "No material specified",
                                       "determine UV channel",
                                       "<bind>",
                                       "Reverting to 2D",
                                       NULL};
    static const char *const losses[] = {"Unable to", "not resolve", NULL};
    for (size_t i = 0; i < mt_count(reader->dump.remarks); i++) {
        const char *remark = reader->dump.strings[reader->dump.remarks[i]];
        const size_t count = mt_count(said->list);
        uint32_t index;
        MT_TRY(mt_names_intern(said, remark, strlen(remark), &index));
        if (index == count && !mentions(remark, idle)) {
            (mentions(remark, losses) ? mt_warn_times : mt_note_times)(
                reader->context, MT_W_IGNORED_DATA, reader->where, 1, "assimp says: %s", remark);
        }
    }
    return MT_OK;
}

/* Frees `*file`, an array, as soon as assimp has read it. */
static mt_status import(assimp_reader *reader, char **file) {
    uint8_t *pieces = NULL;
    mt_names said = {0};
    reader->scene->source_size = mt_count(*file);
    mt_status status = mt_assimp_import(*file, mt_count(*file), reader->collada ? "dae" : "x",
                                        reader->where, reader->context, &pieces);
    mt_release(*file);
    if (status == MT_OK) {
        status = mt_assimp_dump_unpack(pieces, mt_count(pieces),
                                       reader->collada ? NULL : reader->options->encoding,
                                       reader->where, reader->context, &reader->dump);
    }
    if (status == MT_OK) {
        status = report_remarks(reader, &said);
    }
    mt_release(pieces);
    mt_names_free(&said);
    return status;
}

static mt_status read_scene(assimp_reader *reader, char **file) {
    MT_TRY(import(reader, file));
    MT_TRY(mt_assimp_read_nodes(reader));
    MT_TRY(mt_assimp_read_cameras_and_lights(reader));
    MT_TRY(mt_assimp_read_meshes(reader));
    return mt_assimp_read_clips(reader);
}

static mt_status read_with_assimp(char **file, collada_document *collada,
                                  const mt_read_options *options, const mt_context *context,
                                  mt_scene *scene) {
    assimp_reader reader = {scene,   options,    context, mt_in_file(scene->model->path),
                            collada, .metres = 1};
    const mt_status status = read_scene(&reader, file);
    for (size_t i = 0; i < mt_count(reader.morph_instances); i++) {
        mt_release(reader.morph_instances[i]);
    }
    mt_release(reader.morph_instances);
    mt_release(reader.scene_nodes);
    mt_release(reader.first_named);
    mt_release(reader.next_named);
    mt_release(reader.materials);
    mt_release(reader.images);
    mt_release(reader.material_sources);
    mt_names_free(&reader.node_names);
    mt_assimp_dump_free(&reader.dump);
    return status;
}

mt_status mt_collada_read(const mt_input *input, const mt_read_options *options,
                          const mt_context *context, mt_scene *scene) {
    collada_document document;
    mt_status status = mt_collada_open(input, options->encoding, context, &document);
    if (status == MT_OK) {
        status = mt_collada_rewrite(&document);
    }
    if (status == MT_OK) {
        status = read_with_assimp(&document.rewritten, &document, options, context, scene);
    }
    mt_collada_free(&document);
    return status;
}

mt_status mt_directx_read(const mt_input *input, const mt_read_options *options,
                          const mt_context *context, mt_scene *scene) {
    enum { HEADER_BYTES = 16 };
    uint8_t *bytes = NULL;
    mt_status status = mt_input_read_all(input, context, &bytes);
    char *file = (char *)bytes;
    if (status == MT_OK && (mt_count(file) < HEADER_BYTES || memcmp(file, "xof ", 4) != 0)) {
        status = mt_fail(context, MT_E_NOT_A_MESH, mt_at_byte(scene->model->path, 0),
                         "is not a DirectX file: it does not start with 'xof'");
    }
    if (status == MT_OK && memcmp(file + 8, "txt ", 4) == 0) {
        status = mt_directx_rewrite(&file, mt_in_file(scene->model->path), context);
    }
    if (status == MT_OK) {
        status = read_with_assimp(&file, NULL, options, context, scene);
    }
    mt_release(file);
    return status;
}
