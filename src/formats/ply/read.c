/* The PLY reader: from records to a model. */
#include "base/io/stream.h"
#include "base/text/text.h"
#include "formats/formats.h"
#include "formats/ply/body.h"
#include "formats/ply/fields.h"
#include "material/pbr.h"
#include "mesh/color_scale.h"
#include "mesh/edit/rebuild.h"

typedef struct fault {
    uint64_t count;
    mt_place first;
} fault;

typedef struct ply_reader {
    mt_model *model;
    const mt_read_options *options;
    const mt_context *context;
    mt_ply_header header;
    mt_ply_body body;
    const mt_ply_element *vertices;
    mt_ply_fields vertex_fields;
    mt_run run;

    /* The record in hand. */
    mt_ply_fields fields;
    mt_ply_value *values;
    mt_place place;

    mt_vertex_stream corner_texcoords; /* those of faces, which beat those of vertices */
    fault bad_positions, bad_attributes, empty_faces, bad_texcoord_lists;
} ply_reader;

static void note(const ply_reader *reader, fault *kind) {
    if (kind->count++ == 0) {
        kind->first = reader->place;
    }
}

static const mt_ply_value *value_of(const ply_reader *reader, size_t field) {
    return &reader->values[reader->fields.properties[field]];
}

static float finite_or(ply_reader *reader, double number, float fallback) {
    if (isfinite((float)number)) {
        return (float)number;
    }
    note(reader, &reader->bad_attributes);
    return fallback;
}

static mt_ply_type vertex_type(const ply_reader *reader, size_t field) {
    return reader->vertices->properties[reader->vertex_fields.properties[field]].type;
}

/* Programs fill a ushort, but put a byte's range in every other type of integer. */
static float color_part(ply_reader *reader, mt_ply_field field) {
    if (!mt_ply_has(&reader->fields, field)) {
        return 1;
    }
    const mt_ply_type type = vertex_type(reader, field);
    const bool is_ushort = type.kind == MT_PLY_UNSIGNED && type.size == 2;
    const double full = type.kind == MT_PLY_REAL ? 1 : is_ushort ? UINT16_MAX : UINT8_MAX;
    return finite_or(reader, value_of(reader, field)->number / full, NAN);
}

/* Scripts often put a byte's range in floats too, which only all the vertices together show. */
static void settle_float_colors(const ply_reader *reader, size_t first, size_t end) {
    const mt_ply_field field = (mt_ply_field)(MT_PLY_COLOR + first);
    if (!mt_ply_has(&reader->vertex_fields, field) ||
        vertex_type(reader, field).kind != MT_PLY_REAL) {
        return;
    }
    float *colors = reader->model->streams[MT_STREAM_COLOR].values;
    const float scale = mt_color_scale(colors, first, end);
    for (size_t color = 0; scale != 1 && color < mt_count(colors); color += 4) {
        for (size_t i = color + first; i < color + end; i++) {
            colors[i] /= scale;
        }
    }
}

static void settle_colors(const ply_reader *reader) {
    settle_float_colors(reader, 0, 3);
    settle_float_colors(reader, 3, 4); /* alpha is judged apart */
    float *colors = reader->model->streams[MT_STREAM_COLOR].values;
    for (size_t i = 0; i < mt_count(colors); i++) {
        colors[i] = isnan(colors[i]) ? 1 : colors[i];
    }
}

static void store_vertex(ply_reader *reader, size_t vertex) {
    mt_model *model = reader->model;
    model->positions[vertex] = (mt_dvec3){value_of(reader, MT_PLY_POSITION)->number,
                                          value_of(reader, MT_PLY_POSITION + 1)->number,
                                          value_of(reader, MT_PLY_POSITION + 2)->number};
    if (!mt_dvec3_is_finite(model->positions[vertex])) {
        note(reader, &reader->bad_positions);
    }
    float *normals = model->streams[MT_STREAM_NORMAL].values;
    for (size_t i = 0; normals && i < 3; i++) {
        normals[3 * vertex + i] = finite_or(reader, value_of(reader, MT_PLY_NORMAL + i)->number, 0);
    }
    float *uvs = model->streams[MT_STREAM_TEXCOORD].values;
    for (size_t i = 0; uvs && i < 2; i++) {
        uvs[2 * vertex + i] = finite_or(reader, value_of(reader, MT_PLY_TEXCOORD + i)->number, 0);
    }
    for (unsigned i = 0; model->streams[MT_STREAM_COLOR].values && i < 4; i++) {
        model->streams[MT_STREAM_COLOR].values[4 * vertex + i] =
            color_part(reader, MT_PLY_COLOR + i);
    }
}

static mt_status allocate_vertices(const ply_reader *reader) {
    mt_model *model = reader->model;
    const size_t count = reader->vertices->count;
    /* Text often has more digits than its declared type, and they are kept. */
    model->float_positions = reader->header.encoding != MT_PLY_ASCII;
    for (size_t axis = 0; axis < 3; axis++) {
        const mt_ply_type type = vertex_type(reader, MT_PLY_POSITION + axis);
        model->float_positions &= type.kind == MT_PLY_REAL && type.size == sizeof(float);
    }
    if (mt_ply_has(&reader->fields, MT_PLY_NORMAL)) {
        MT_TRY(mt_resize(model->streams[MT_STREAM_NORMAL].values, 3 * count));
    }
    if (mt_ply_has(&reader->fields, MT_PLY_TEXCOORD)) {
        MT_TRY(mt_resize(model->streams[MT_STREAM_TEXCOORD].values, 2 * count));
    }
    if (mt_ply_has(&reader->fields, MT_PLY_COLOR)) {
        MT_TRY(mt_resize(model->streams[MT_STREAM_COLOR].values, 4 * count));
    }
    return mt_resize(model->positions, count);
}

static mt_status begin_face(ply_reader *reader, mt_primitive primitive) {
    if (reader->model->runs && reader->run.primitive == primitive) {
        return MT_OK;
    }
    reader->run.primitive = primitive;
    return mt_model_begin_run(reader->model, reader->run);
}

/* One index is a point and two are a line, as assimp writes them. */
static mt_status add_face(ply_reader *reader, const double *indices, size_t count) {
    mt_model *model = reader->model;
    if (count == 0) {
        note(reader, &reader->empty_faces);
        return MT_OK;
    }
    if (count > MT_MAX_ELEMENTS - mt_count(model->corner_positions)) {
        return mt_fail(reader->context, MT_E_TOO_LARGE, reader->place,
                       "there are more than %u corners", MT_MAX_ELEMENTS);
    }
    MT_TRY(begin_face(reader, count == 1 ? MT_POINTS : count == 2 ? MT_LINES : MT_TRIANGLES));
    const double limit = (double)reader->vertices->count;
    for (size_t i = 0; i < count; i++) {
        if (!(indices[i] >= 0 && indices[i] < limit) || indices[i] != (uint32_t)indices[i]) {
            return mt_fail(reader->context, MT_E_BAD_INDEX, reader->place,
                           "there is no vertex %.10g: the file has %.0f, counted from 0",
                           indices[i], limit);
        }
        MT_TRY(mt_push(model->corner_positions, (uint32_t)indices[i]));
    }
    if (reader->options->keep_lines && reader->header.encoding == MT_PLY_ASCII) {
        MT_TRY(mt_push(model->face_lines, reader->place.line));
    }
    return mt_model_end_face(model);
}

static mt_status pad_indices(uint32_t **indices, size_t count) {
    while (mt_count(*indices) < count) {
        MT_TRY(mt_push(*indices, MT_NONE));
    }
    return MT_OK;
}

/* For the last `count` corners. */
static mt_status add_corner_texcoords(ply_reader *reader, const double *uvs, size_t count) {
    if (mt_count(uvs) != 2 * count) {
        if (mt_count(uvs) > 0) {
            note(reader, &reader->bad_texcoord_lists);
        }
        return MT_OK;
    }
    mt_vertex_stream *texcoords = &reader->corner_texcoords;
    MT_TRY(pad_indices(&texcoords->indices, mt_count(reader->model->corner_positions) - count));
    for (size_t i = 0; i < count; i++) {
        const float uv[] = {finite_or(reader, uvs[2 * i], 0), finite_or(reader, uvs[2 * i + 1], 0)};
        MT_TRY(mt_push(texcoords->indices, (uint32_t)(mt_count(texcoords->values) / 2)));
        MT_TRY(mt_append(texcoords->values, uv, 2));
    }
    return MT_OK;
}

/* -1 starts a new strip. Triangles with a repeated index only join strips, and are left out. */
static mt_status add_strips(ply_reader *reader, const double *indices) {
    size_t length = 0;
    for (size_t i = 0; i < mt_count(indices); i++) {
        length = indices[i] == -1 ? 0 : length + 1;
        if (length < 3) {
            continue;
        }
        const size_t odd = length % 2;
        const double triangle[] = {indices[i - 1 - odd], indices[i - 2 + odd], indices[i]};
        if (triangle[0] != triangle[1] && triangle[1] != triangle[2] &&
            triangle[2] != triangle[0]) {
            MT_TRY(add_face(reader, triangle, 3));
        }
    }
    return MT_OK;
}

static mt_status add_record(ply_reader *reader) {
    if (mt_ply_has(&reader->fields, MT_PLY_ENDS)) {
        const double ends[] = {value_of(reader, MT_PLY_ENDS)->number,
                               value_of(reader, MT_PLY_ENDS + 1)->number};
        return add_face(reader, ends, 2);
    }
    if (!mt_ply_has(&reader->fields, MT_PLY_INDICES)) {
        return MT_OK;
    }
    const double *indices = value_of(reader, MT_PLY_INDICES)->list;
    if (reader->fields.role == MT_PLY_STRIPS) {
        return add_strips(reader, indices);
    }
    MT_TRY(add_face(reader, indices, mt_count(indices)));
    return mt_ply_has(&reader->fields, MT_PLY_CORNER_TEXCOORDS) && mt_count(indices) > 0
               ? add_corner_texcoords(reader, value_of(reader, MT_PLY_CORNER_TEXCOORDS)->list,
                                      mt_count(indices))
               : MT_OK;
}

static mt_status read_element(ply_reader *reader, const mt_ply_element *element) {
    reader->fields = mt_ply_fields_of(element);
    if (element->count > 0 && reader->fields.role == MT_PLY_FACES &&
        !mt_ply_has(&reader->fields, MT_PLY_INDICES)) {
        return mt_fail(reader->context, MT_E_MALFORMED,
                       mt_at_line(reader->body.path, element->line),
                       "the faces have no list named 'vertex_indices'");
    }
    MT_TRY(mt_ply_check_count(&reader->body, element));
    if (mt_count(element->properties) > mt_count(reader->values)) {
        MT_TRY(mt_resize_zeroed(reader->values, mt_count(element->properties)));
    }
    if (element == reader->vertices) {
        MT_TRY(allocate_vertices(reader));
    }
    for (uint64_t i = 0; element->properties && i < element->count; i++) {
        MT_TRY(mt_ply_read_record(&reader->body, element, reader->values, &reader->place));
        if (element == reader->vertices) {
            store_vertex(reader, i);
        } else {
            MT_TRY(add_record(reader));
        }
    }
    return MT_OK;
}

static mt_status find_vertices(ply_reader *reader) {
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
static mt_status make_point_cloud(ply_reader *reader) {
    mt_model *model = reader->model;
    const fault *missed = &reader->bad_positions;
    if (missed->count == mt_count(model->positions)) {
        return mt_fail(reader->context, MT_E_BAD_POSITION, missed->first,
                       "every point is NaN or infinite");
    }
    if (missed->count > 0) {
        mt_warn_times(reader->context, MT_W_IGNORED_DATA, missed->first, missed->count,
                      "a point is NaN or infinite, and is left out");
    }
    MT_TRY(begin_face(reader, MT_POINTS));
    for (uint32_t i = 0; i < mt_count(model->positions); i++) {
        if (mt_dvec3_is_finite(model->positions[i])) {
            MT_TRY(mt_push(model->corner_positions, i));
        }
    }
    return mt_model_end_face(model);
}

static mt_status check_used_positions(const ply_reader *reader) {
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

static mt_status index_attributes(ply_reader *reader) {
    mt_model *model = reader->model;
    if (reader->corner_texcoords.indices) {
        MT_TRY(pad_indices(&reader->corner_texcoords.indices, mt_count(model->corner_positions)));
        mt_stream_clear(&model->streams[MT_STREAM_TEXCOORD]);
        model->streams[MT_STREAM_TEXCOORD].values = reader->corner_texcoords.values;
        model->streams[MT_STREAM_TEXCOORD].indices = reader->corner_texcoords.indices;
        reader->corner_texcoords = (mt_vertex_stream){0};
    }
    for (uint32_t kind = 0; kind < MT_FIXED_STREAMS; kind++) {
        if (model->streams[kind].values && !mt_stream_is_filled(&model->streams[kind])) {
            MT_TRY(mt_append_all(model->streams[kind].indices, model->corner_positions));
        }
    }
    return MT_OK;
}

/* `*text` is malloc'd. */
static mt_status decode(const ply_reader *reader, mt_word word, char **text) {
    const char *encoding = reader->options->encoding;
    return encoding ? mt_text_decode(word.text, word.length, encoding, reader->context, text)
                    : mt_allocated(*text = strndup(word.text, word.length));
}

/* The texture that a comment names becomes the one material of all faces. */
static mt_status add_material(ply_reader *reader) {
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

static void report(const ply_reader *reader, fault kind, mt_warning_code code,
                   const char *message) {
    if (kind.count > 0) {
        mt_warn_times(reader->context, code, kind.first, kind.count, "%s", message);
    }
}

static mt_status read_ply(ply_reader *reader) {
    mt_model *model = reader->model;
    mt_ply_header *header = &reader->header;
    MT_TRY(mt_ply_read_header(&reader->body.words, model->path, reader->context, header));
    reader->body.encoding = header->encoding;
    MT_TRY(find_vertices(reader));
    MT_TRY(header->comments ? keep_comments(header->comments, model) : MT_OK);
    MT_TRY(add_material(reader));
    for (size_t i = 0; i < mt_count(header->elements); i++) {
        MT_TRY(read_element(reader, &header->elements[i]));
    }
    settle_colors(reader);
    const bool is_cloud = mt_face_count(model) == 0;
    MT_TRY(is_cloud ? make_point_cloud(reader) : check_used_positions(reader));
    mt_ply_warn_of_unknown(header, model->path, reader->context);
    mt_ply_finish_body(&reader->body);
    report(reader, reader->bad_attributes, MT_W_NON_FINITE_ATTRIBUTE,
           "a normal, texcoord or colour is NaN or infinite, and is replaced");
    report(reader, reader->empty_faces, MT_W_SHORT_FACE, "a face has no corners");
    report(reader, reader->bad_texcoord_lists, MT_W_IGNORED_DATA,
           "a face does not have two texcoord numbers for each corner, and gets none");
    MT_TRY(index_attributes(reader));
    return is_cloud && reader->bad_positions.count > 0 ? mt_model_drop_unused(model) : MT_OK;
}

mt_status mt_ply_read(const mt_input *input, const mt_read_options *options,
                      const mt_context *context, mt_model *model) {
    uint8_t *bytes;
    MT_TRY(mt_input_read_all(input, context, &bytes));
    ply_reader reader = {.model = model,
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
