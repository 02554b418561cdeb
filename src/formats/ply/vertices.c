/* Storing vertex records as positions, normals, texcoords and colours. */
#include "base/os.h"
#include "formats/ply/reader.h"
#include "mesh/color_scale.h"

static mt_ply_type vertex_type(const mt_ply_reader *reader, size_t field) {
    return reader->vertices->properties[reader->vertex_fields.properties[field]].type;
}

/* Programs fill a ushort, but put a byte's range in every other type of integer. */
static double full_color(const mt_ply_reader *reader, size_t field) {
    const mt_ply_type type = vertex_type(reader, field);
    const bool is_ushort = type.kind == MT_PLY_UNSIGNED && type.size == 2;
    return type.kind == MT_PLY_REAL ? 1 : is_ushort ? UINT16_MAX : UINT8_MAX;
}

static float color_part(mt_ply_reader *reader, mt_ply_field field) {
    if (!mt_ply_has(&reader->fields, field)) {
        return 1;
    }
    return mt_ply_finite_or(
        reader, mt_ply_value_of(reader, field)->number / full_color(reader, field), NAN);
}

/* Scripts often put a byte's range in floats too, which only all the vertices together show. */
static void settle_float_colors(const mt_ply_reader *reader, size_t first, size_t end) {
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

void mt_ply_settle_colors(const mt_ply_reader *reader) {
    settle_float_colors(reader, 0, 3);
    settle_float_colors(reader, 3, 4); /* alpha is judged apart */
    float *colors = reader->model->streams[MT_STREAM_COLOR].values;
    for (size_t i = 0; reader->bad_attributes.count > 0 && i < mt_count(colors); i++) {
        colors[i] = isnan(colors[i]) ? 1 : colors[i];
    }
}

void mt_ply_store_vertex(mt_ply_reader *reader, size_t vertex) {
    mt_model *model = reader->model;
    model->positions[vertex] = (mt_dvec3){mt_ply_value_of(reader, MT_PLY_POSITION)->number,
                                          mt_ply_value_of(reader, MT_PLY_POSITION + 1)->number,
                                          mt_ply_value_of(reader, MT_PLY_POSITION + 2)->number};
    if (!mt_dvec3_is_finite(model->positions[vertex])) {
        mt_ply_note(reader, &reader->bad_positions);
    }
    float *normals = model->streams[MT_STREAM_NORMAL].values;
    for (size_t i = 0; normals && i < 3; i++) {
        normals[3 * vertex + i] =
            mt_ply_finite_or(reader, mt_ply_value_of(reader, MT_PLY_NORMAL + i)->number, 0);
    }
    float *uvs = model->streams[MT_STREAM_TEXCOORD].values;
    for (size_t i = 0; uvs && i < 2; i++) {
        uvs[2 * vertex + i] =
            mt_ply_finite_or(reader, mt_ply_value_of(reader, MT_PLY_TEXCOORD + i)->number, 0);
    }
    for (unsigned i = 0; model->streams[MT_STREAM_COLOR].values && i < 4; i++) {
        model->streams[MT_STREAM_COLOR].values[4 * vertex + i] =
            color_part(reader, MT_PLY_COLOR + i);
    }
}

mt_status mt_ply_allocate_vertices(const mt_ply_reader *reader) {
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

/* Copies `count` fields of each record to rows of as many floats. False if one is not finite. */
static bool store_floats(const mt_ply_reader *reader, const mt_ply_block *block, size_t field,
                         size_t count, float *out) {
    const size_t stride = mt_count(reader->vertices->properties), records = block->count;
    mt_os_prefault(out, records * count * sizeof *out);
    bool finite = true;
    for (size_t part = 0; part < count; part++) {
        if (!mt_ply_has(&reader->vertex_fields, (mt_ply_field)(field + part))) {
            for (size_t i = 0; i < records; i++) {
                out[i * count + part] = 1; /* an alpha */
            }
            continue;
        }
        const double *numbers = block->numbers + reader->vertex_fields.properties[field + part];
        const double full = field == MT_PLY_COLOR ? full_color(reader, field + part) : 1;
        for (size_t i = 0; i < records; i++) {
            const float value =
                (float)(full == 1 ? numbers[i * stride] : numbers[i * stride] / full);
            out[i * count + part] = value;
            finite &= isfinite(value) != 0;
        }
    }
    return finite;
}

bool mt_ply_store_vertex_block(const mt_ply_reader *reader, const mt_ply_block *block,
                               size_t first) {
    static const mt_ply_field fields[] = {[MT_STREAM_TEXCOORD] = MT_PLY_TEXCOORD,
                                          [MT_STREAM_NORMAL] = MT_PLY_NORMAL,
                                          [MT_STREAM_COLOR] = MT_PLY_COLOR};
    const size_t stride = mt_count(reader->vertices->properties);
    const uint32_t *axes = reader->vertex_fields.properties + MT_PLY_POSITION;
    mt_dvec3 *positions = reader->model->positions + first;
    mt_os_prefault(positions, block->count * sizeof *positions);
    bool finite = true;
    for (size_t i = 0; i < block->count; i++) {
        const double *numbers = block->numbers + i * stride;
        positions[i] = (mt_dvec3){numbers[axes[0]], numbers[axes[1]], numbers[axes[2]]};
        finite &= mt_dvec3_is_finite(positions[i]);
    }
    for (size_t row = 0; row < MT_LENGTH(fields); row++) {
        const mt_vertex_stream *stream = &reader->model->streams[row];
        if (stream->values) {
            finite &= store_floats(reader, block, fields[row], stream->width,
                                   stream->values + first * stream->width);
        }
    }
    return finite;
}
