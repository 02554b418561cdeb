/* The PLY reader: the header's comments and texture, the elements, and what only the end can judge.
 */
#include "base/io/stream.h"
#include "base/text/text.h"
#include "formats/formats.h"
#include "formats/ply/reader.h"
#include "material/pbr.h"
#include "mesh/edit/rebuild.h"

static mt_status find_vertices(mt_ply_reader *reader) {
    for (size_t i = 0; i < mt_count(reader->header.elements); i++) {
        const mt_ply_element *element = &reader->header.elements[i];
        const mt_ply_fields fields = mt_ply_fields_of(element);
        const mt_place place = mt_at_line(reader->body.path, element->line);
        if (fields.role != MT_PLY_VERTICES || element->count == 0) {
            continue;
        }
        if (reader->vertices || !mt_ply_has(&fields, MT_PLY_POSITION)) {
            return mt_fail(reader->context, MT_E_MALFORMED, place, "%s",
                           reader->vertices ? "there is a second 'vertex' element"
                                            : "the vertices need the properties x, y and z");
        }
        if (element->count > MT_MAX_ELEMENTS) {
            return mt_fail(reader->context, MT_E_TOO_LARGE, place,
                           "there are more than %u vertices", MT_MAX_ELEMENTS);
        }
        reader->vertices = element;
        reader->vertex_fields = fields;
    }
    return reader->vertices ? MT_OK
                            : mt_fail(reader->context, MT_E_NOT_A_MESH,
                                      mt_in_file(reader->body.path), "the file has no vertices");
}

/* Scanners mark the points that they missed with NaN. */
static mt_status make_point_cloud(mt_ply_reader *reader) {
    mt_model *model = reader->model;
    const mt_ply_fault *missed = &reader->bad_positions;
    if (missed->count == mt_count(model->positions)) {
        return mt_fail(reader->context, MT_E_BAD_POSITION, missed->first,
                       "every point is NaN or infinite");
    }
    if (missed->count > 0) {
        mt_warn_times(reader->context, MT_W_IGNORED_DATA, missed->first, missed->count,
                      "a point is NaN or infinite, and is left out");
    }
    MT_TRY(mt_ply_begin_face(reader, MT_POINTS));
    for (uint32_t i = 0; i < mt_count(model->positions); i++) {
        if (mt_dvec3_is_finite(model->positions[i])) {
            MT_TRY(mt_push(model->corner_positions, i));
        }
    }
    return mt_model_end_face(model);
}

static mt_status check_used_positions(const mt_ply_reader *reader) {
    const mt_model *model = reader->model;
    for (size_t i = 0; reader->bad_positions.count && i < mt_count(model->corner_positions); i++) {
        if (!mt_dvec3_is_finite(model->positions[model->corner_positions[i]])) {
            return mt_fail(reader->context, MT_E_BAD_POSITION, mt_in_file(model->path),
                           "a face uses vertex %u, which is NaN or infinite",
                           model->corner_positions[i]);
        }
    }
    return MT_OK;
}

/* `*text` is malloc'd. */
static mt_status decode(const mt_ply_reader *reader, mt_word word, char **text) {
    const char *encoding = reader->options->encoding;
    return encoding ? mt_text_decode(word.text, word.length, encoding, reader->context, text)
                    : mt_allocated(*text = strndup(word.text, word.length));
}

/* The texture that a comment names becomes the one material of all faces. */
static mt_status add_material(mt_ply_reader *reader) {
    mt_model *model = reader->model;
    const mt_ply_header *header = &reader->header;
    const mt_place place = mt_at_line(model->path, header->texture_line);
    if (header->texture_count > 1) {
        mt_warn(reader->context, MT_W_IGNORED_DATA, place,
                "the file names %zu textures, and only a lone one is read", header->texture_count);
    }
    if (header->texture_count > 1 || header->texture.length == 0) {
        return MT_OK;
    }
    MT_TRY(mt_model_intern_material(model, "texture", strlen("texture"), &reader->run.material));
    mt_material *material = &model->materials[reader->run.material];
    MT_TRY(mt_material_add_numbers(material, "Kd", (const double[]){1, 1, 1}, 3));
    char *name;
    MT_TRY(decode(reader, header->texture, &name));
    mt_warn_unless_utf8(reader->context, place, name);
    mt_texture *texture;
    const mt_status status = mt_material_add_texture(material, "map_Kd", name, &texture);
    free(name);
    MT_TRY(status);
    MT_TRY(mt_material_define_from_statements(material, MT_NOWHERE));
    return mt_texture_locate(texture, place, reader->options, reader->context);
}

static mt_status keep_comments(const mt_word *comments, mt_model *model) {
    size_t size = 1;
    for (size_t i = 0; i < mt_count(comments); i++) {
        size += comments[i].length + strlen("# \n");
    }
    char *out = model->comment = malloc(size);
    MT_TRY(mt_allocated(out));
    for (size_t i = 0; i < mt_count(comments); i++) {
        out = stpcpy(out, comments[i].length > 0 ? "# " : "#");
        out = stpcpy(mempcpy(out, comments[i].text, comments[i].length), "\n");
    }
    *out = '\0';
    return MT_OK;
}

static void report(const mt_ply_reader *reader, mt_ply_fault kind, mt_warning_code code,
                   const char *message) {
    if (kind.count > 0) {
        mt_warn_times(reader->context, code, kind.first, kind.count, "%s", message);
    }
}

static mt_status read_ply(mt_ply_reader *reader) {
    mt_model *model = reader->model;
    mt_ply_header *header = &reader->header;
    MT_TRY(mt_ply_read_header(&reader->body.words, model->path, reader->context, header));
    reader->body.encoding = header->encoding;
    MT_TRY(find_vertices(reader));
    MT_TRY(header->comments ? keep_comments(header->comments, model) : MT_OK);
    MT_TRY(add_material(reader));
    for (size_t i = 0; i < mt_count(header->elements); i++) {
        MT_TRY(mt_ply_read_element(reader, &header->elements[i]));
    }
    mt_ply_settle_colors(reader);
    const bool is_cloud = mt_face_count(model) == 0;
    MT_TRY(is_cloud ? make_point_cloud(reader) : check_used_positions(reader));
    mt_ply_warn_of_unknown(header, model->path, reader->context);
    mt_ply_finish_body(&reader->body);
    report(reader, reader->bad_attributes, MT_W_NON_FINITE_ATTRIBUTE,
           "a normal, texcoord or colour is NaN or infinite, and is replaced");
    report(reader, reader->empty_faces, MT_W_SHORT_FACE, "a face has no corners");
    report(reader, reader->bad_texcoord_lists, MT_W_IGNORED_DATA,
           "a face does not have two texcoord numbers for each corner, and gets none");
    MT_TRY(mt_ply_index_attributes(reader));
    return is_cloud && reader->bad_positions.count > 0 ? mt_model_drop_unused(model) : MT_OK;
}

mt_status mt_ply_read(const mt_input *input, const mt_read_options *options,
                      const mt_context *context, mt_model *model) {
    uint8_t *bytes;
    MT_TRY(mt_input_read_all(input, context, &bytes));
    mt_ply_reader reader = {.model = model,
                            .options = options,
                            .context = context,
                            .body = {.words = mt_words_of(bytes, mt_count(bytes)),
                                     .file_start = (const char *)bytes,
                                     .path = model->path,
                                     .context = context},
                            .run = MT_PLAIN_RUN};
    const mt_status status = read_ply(&reader);
    for (size_t i = 0; i < mt_count(reader.values); i++) {
        mt_release(reader.values[i].list);
    }
    mt_release(reader.values);
    mt_stream_clear(&reader.corner_texcoords);
    mt_ply_header_free(&reader.header);
    mt_release(bytes);
    return status;
}
