/* Adding face, strip and edge records to the model. */
#include "base/os.h"
#include "base/threads/pipeline.h"
#include "formats/ply/reader.h"

mt_status mt_ply_begin_face(mt_ply_reader *reader, mt_primitive primitive) {
    if (reader->model->runs && reader->run.primitive == primitive) {
        return MT_OK;
    }
    reader->run.primitive = primitive;
    return mt_model_begin_run(reader->model, reader->run);
}

/* One index is a point and two are a line, as assimp writes them. */
static mt_status add_face(mt_ply_reader *reader, const double *indices, size_t count) {
    mt_model *model = reader->model;
    if (count == 0) {
        mt_ply_note(reader, &reader->empty_faces);
        return MT_OK;
    }
    if (count > MT_MAX_ELEMENTS - mt_count(model->corner_positions)) {
        return mt_fail(reader->context, MT_E_TOO_LARGE, reader->place,
                       "there are more than %u corners", MT_MAX_ELEMENTS);
    }
    MT_TRY(mt_ply_begin_face(reader, count == 1   ? MT_POINTS
                                     : count == 2 ? MT_LINES
                                                  : MT_TRIANGLES));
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

/* For the last `count` corners. */
static mt_status add_corner_texcoords(mt_ply_reader *reader, const double *uvs, size_t count) {
    if (mt_count(uvs) != 2 * count) {
        if (mt_count(uvs) > 0) {
            mt_ply_note(reader, &reader->bad_texcoord_lists);
        }
        return MT_OK;
    }
    mt_vertex_stream *texcoords = &reader->corner_texcoords;
    MT_TRY(mt_stream_pad_indices(texcoords, mt_count(reader->model->corner_positions) - count));
    for (size_t i = 0; i < count; i++) {
        const float uv[] = {mt_ply_finite_or(reader, uvs[2 * i], 0),
                            mt_ply_finite_or(reader, uvs[2 * i + 1], 0)};
        MT_TRY(mt_push(texcoords->indices, (uint32_t)(mt_count(texcoords->values) / 2)));
        MT_TRY(mt_append(texcoords->values, uv, 2));
    }
    return MT_OK;
}

/* -1 starts a new strip. Triangles with a repeated index only join strips, and are left out. */
static mt_status add_strips(mt_ply_reader *reader, const double *indices) {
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

mt_status mt_ply_add_record(mt_ply_reader *reader) {
    if (mt_ply_has(&reader->fields, MT_PLY_ENDS)) {
        const double ends[] = {mt_ply_value_of(reader, MT_PLY_ENDS)->number,
                               mt_ply_value_of(reader, MT_PLY_ENDS + 1)->number};
        return add_face(reader, ends, 2);
    }
    if (!mt_ply_has(&reader->fields, MT_PLY_INDICES)) {
        return MT_OK;
    }
    const double *indices = mt_ply_value_of(reader, MT_PLY_INDICES)->list;
    if (reader->fields.role == MT_PLY_STRIPS) {
        return add_strips(reader, indices);
    }
    MT_TRY(add_face(reader, indices, mt_count(indices)));
    return mt_ply_has(&reader->fields, MT_PLY_CORNER_TEXCOORDS) && mt_count(indices) > 0
               ? add_corner_texcoords(reader,
                                      mt_ply_value_of(reader, MT_PLY_CORNER_TEXCOORDS)->list,
                                      mt_count(indices))
               : MT_OK;
}

typedef struct copying {
    const uint32_t *from;
    uint32_t *to;
} copying;

static void copy_block(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const copying *job = user;
    mt_os_prefault(job->to + begin, (end - begin) * sizeof *job->to);
    memcpy(job->to + begin, job->from + begin, (end - begin) * sizeof *job->to);
}

static mt_status copy_indices(const uint32_t *from, mt_pool *pool, uint32_t **to) {
    MT_TRY(mt_resize(*to, mt_count(from)));
    mt_parallel_for(pool, mt_count(from), 1 << 16, copy_block, &(copying){from, *to});
    return MT_OK;
}

mt_status mt_ply_index_attributes(mt_ply_reader *reader) {
    mt_model *model = reader->model;
    if (reader->corner_texcoords.indices) {
        MT_TRY(mt_stream_pad_indices(&reader->corner_texcoords, mt_count(model->corner_positions)));
        mt_stream_clear(&model->streams[MT_STREAM_TEXCOORD]);
        model->streams[MT_STREAM_TEXCOORD].values = reader->corner_texcoords.values;
        model->streams[MT_STREAM_TEXCOORD].indices = reader->corner_texcoords.indices;
        reader->corner_texcoords = (mt_vertex_stream){0};
    }
    for (uint32_t kind = 0; kind < MT_FIXED_STREAMS; kind++) {
        if (model->streams[kind].values && !mt_stream_is_filled(&model->streams[kind])) {
            MT_TRY(copy_indices(model->corner_positions, mt_pool_of(reader->context),
                                &model->streams[kind].indices));
        }
    }
    return MT_OK;
}

/* Room for `count` more, and the rest of the file at this rate, so that the array seldom moves. */
static mt_status foresee(const mt_ply_reader *reader, const mt_ply_block *block, uint32_t **array,
                         size_t count) {
    const size_t blocks =
        (size_t)(reader->body.words.end - block->begin) / (size_t)(block->end - block->begin);
    if (mt_count(*array) + count > stbds_arrcap(*array)) {
        (void)mt_reserve(*array, mt_count(*array) + (blocks + 1) * count);
    }
    MT_TRY(mt_reserve(*array, mt_count(*array) + count));
    mt_os_prefault(*array + mt_count(*array), count * sizeof **array);
    return MT_OK;
}

mt_status mt_ply_add_polygon_block(mt_ply_reader *reader, const mt_ply_block *block) {
    mt_model *model = reader->model;
    const size_t first_corner = mt_count(model->corner_positions);
    const size_t first_end = mt_count(model->face_starts);
    MT_TRY(mt_ply_begin_face(reader, MT_TRIANGLES));
    MT_TRY(foresee(reader, block, &model->corner_positions, block->corner_count));
    MT_TRY(foresee(reader, block, &model->face_starts, block->count));
    MT_TRY(mt_append(model->corner_positions, block->corners, block->corner_count));
    MT_TRY(mt_append(model->face_starts, block->ends, block->count));
    for (size_t i = first_end; i < first_end + block->count; i++) {
        model->face_starts[i] += (uint32_t)first_corner;
    }
    const bool keeps_lines = reader->options->keep_lines && reader->body.encoding == MT_PLY_ASCII;
    for (size_t i = 0; keeps_lines && i < block->count; i++) {
        MT_TRY(mt_push(model->face_lines, reader->body.words.line + i));
    }
    if (!mt_ply_has(&reader->fields, MT_PLY_CORNER_TEXCOORDS)) {
        return MT_OK;
    }
    mt_vertex_stream *texcoords = &reader->corner_texcoords;
    MT_TRY(mt_stream_pad_indices(texcoords, first_corner));
    for (size_t i = 0; i < block->corner_count; i++) {
        MT_TRY(mt_push(texcoords->indices, (uint32_t)(mt_count(texcoords->values) / 2 + i)));
    }
    return mt_append(texcoords->values, block->texcoords, 2 * block->corner_count);
}
