#include "formats/assimp/geometry.h"

typedef struct deltas {
    float position[3], normal[3];
} deltas;

static deltas deltas_at(const assimp_reader *reader, const assimp_part *base,
                        const assimp_target *target, uint32_t vertex) {
    deltas made = {0};
    for (size_t attribute = ASSIMP_POSITIONS; attribute <= ASSIMP_NORMALS; attribute++) {
        const float *from = mt_assimp_value(&reader->dump, base, attribute, vertex);
        const float *to = mt_assimp_value(&reader->dump, target->part, attribute, vertex);
        float *delta = attribute == ASSIMP_NORMALS ? made.normal : made.position;
        const double factor = attribute == ASSIMP_NORMALS ? 1 : reader->metres;
        for (size_t i = 0; from && to && i < 3; i++) {
            delta[i] = (float)(((double)to[i] - (target->relative ? 0 : from[i])) * factor);
        }
    }
    if (!mt_floats_are_finite(made.normal, 3)) {
        memset(made.normal, 0, sizeof made.normal);
    }
    return made;
}

static bool is_still(const deltas *each) {
    bool still = true;
    for (size_t i = 0; i < 3; i++) {
        still &= each->position[i] == 0 && each->normal[i] == 0;
    }
    return still;
}

static uint64_t mix(uint64_t hash, const void *bytes, size_t size) {
    return mt_hash((uint64_t[]){hash, mt_hash(bytes, size)}, 2 * sizeof hash);
}

/* Stands for all that moves a vertex. */
static uint64_t hash_of_motion(const assimp_reader *reader, const assimp_addition *addition,
                               uint32_t vertex) {
    uint64_t hash = 0;
    if (addition->weights) {
        const mt_influences row = mt_influences_at(addition->weights, vertex);
        hash = mix(mt_hash(row.joints, row.count * sizeof *row.joints), row.weights,
                   row.count * sizeof *row.weights);
    }
    for (size_t i = 0; i < mt_count(addition->targets); i++) {
        const deltas each = deltas_at(reader, addition->part, &addition->targets[i], vertex);
        hash = mix(hash + addition->targets[i].morph, &each, sizeof each);
    }
    return hash;
}

static mt_status check_finite(const assimp_reader *reader, const float *position) {
    return mt_floats_are_finite(position, 3)
               ? MT_OK
               : mt_fail(reader->context, MT_E_BAD_POSITION, reader->where,
                         "a position is not finite, or too large for a float");
}

static mt_status add_deltas(const assimp_geometry *self, const assimp_addition *addition,
                            uint32_t vertex, uint32_t position) {
    for (size_t i = 0; i < mt_count(addition->targets); i++) {
        const deltas each = deltas_at(self->reader, addition->part, &addition->targets[i], vertex);
        mt_morph_target *target = &self->model->morph_targets[addition->targets[i].morph];
        if (!is_still(&each)) {
            MT_TRY(check_finite(self->reader, each.position));
            MT_TRY(mt_push(target->elements, position));
            MT_TRY(mt_append(target->positions, each.position, 3));
            MT_TRY(mt_append(target->normals, each.normal, 3));
        }
    }
    return MT_OK;
}

static mt_status add_position(assimp_geometry *self, const assimp_addition *addition,
                              uint32_t vertex) {
    const assimp_reader *reader = self->reader;
    mt_model *model = self->model;
    const float *from = mt_assimp_value(&reader->dump, addition->part, ASSIMP_POSITIONS, vertex);
    struct {
        uint64_t motion;
        float place[4];
    } key = {hash_of_motion(reader, addition, vertex), {0}};
    for (size_t i = 0; i < 3; i++) {
        key.place[i] = (float)(from[i] * reader->metres) + 0.0F; /* which turns -0 into 0 */
    }
    uint32_t position;
    MT_TRY(mt_distinct_add(&self->values[ASSIMP_POSITIONS], &key, sizeof key, &position));
    if (position == mt_count(model->positions)) {
        MT_TRY(check_finite(reader, key.place));
        MT_TRY(mt_push(model->positions, mt_dvec3_of_floats(key.place)));
        MT_TRY(addition->weights ? mt_weight_table_add_row(
                                       &model->weights, mt_influences_at(addition->weights, vertex))
                                 : MT_OK);
        MT_TRY(add_deltas(self, addition, vertex, position));
    }
    return mt_push(model->corner_positions, position);
}

/* Fills an array with the vertex at each of the part's corners, and adds the faces. */
static mt_status add_faces(assimp_geometry *self, const assimp_addition *addition,
                           uint32_t **vertices) {
    const assimp_dump *dump = &self->reader->dump;
    const assimp_part *part = addition->part;
    mt_run run = MT_PLAIN_RUN;
    run.material = addition->material;
    for (size_t face = 0; face < part->faces.count; face++) {
        const size_t size = dump->face_sizes[part->faces.first + face];
        if (size == 0) {
            continue;
        }
        const uint32_t *corners = dump->corners + part->corners.first + mt_count(*vertices);
        const mt_primitive primitive = size > 2 ? MT_TRIANGLES : size == 2 ? MT_LINES : MT_POINTS;
        if (mt_count(*vertices) == 0 || primitive != run.primitive) {
            run.primitive = primitive;
            MT_TRY(mt_model_begin_run(self->model, run));
        }
        for (size_t i = 0; i < size; i++) {
            MT_TRY(mt_push(*vertices, corners[addition->reversed ? size - 1 - i : i]));
            MT_TRY(add_position(self, addition, mt_last(*vertices)));
        }
        MT_TRY(mt_model_end_face(self->model));
    }
    return MT_OK;
}

static mt_status add_attribute(assimp_geometry *self, const assimp_part *part, uint32_t attribute,
                               const uint32_t *vertices) {
    const assimp_reader *reader = self->reader;
    const mt_attribute meaning = attribute >= ASSIMP_COLORS      ? MT_COLOR
                                 : attribute >= ASSIMP_TEXCOORDS ? MT_TEXCOORD
                                                                 : MT_NORMAL;
    const uint32_t set = meaning == MT_NORMAL ? 0 : (attribute - ASSIMP_TEXCOORDS) % ASSIMP_SETS;
    uint32_t row;
    MT_TRY(mt_model_add_stream(self->model, meaning, set, &row));
    mt_vertex_stream *stream = &self->model->streams[row];
    stream->per_position = false;
    const size_t first_corner = mt_count(self->model->corner_positions) - mt_count(vertices);
    MT_TRY(first_corner > 0 ? mt_stream_pad_indices(stream, first_corner) : MT_OK);
    uint64_t unusable = 0;
    for (size_t i = 0; i < mt_count(vertices); i++) {
        const float *value = mt_assimp_value(&reader->dump, part, attribute, vertices[i]);
        uint32_t index = MT_NONE;
        if (mt_floats_are_finite(value, stream->width)) {
            MT_TRY(mt_distinct_add(&self->values[attribute], value, stream->width * sizeof *value,
                                   &index));
            MT_TRY(index == mt_value_count(stream) ? mt_append(stream->values, value, stream->width)
                                                   : MT_OK);
        }
        unusable += index == MT_NONE;
        MT_TRY(mt_push(stream->indices, index));
    }
    if (unusable > 0) {
        mt_warn_times(reader->context, MT_W_NON_FINITE_ATTRIBUTE, reader->where, unusable,
                      "a normal, texcoord or colour is not finite, and is left out");
    }
    return MT_OK;
}

static mt_status add_part(assimp_geometry *self, const assimp_addition *addition,
                          uint32_t **vertices) {
    const assimp_part *part = addition->part;
    mt_model *model = self->model;
    MT_TRY(mt_assimp_spend(self->reader, part->faces.count + (1 + mt_count(addition->targets) / 8) *
                                                                 (uint64_t)part->corners.count));
    MT_TRY(add_faces(self, addition, vertices));
    for (uint32_t i = ASSIMP_NORMALS; *vertices && i < ASSIMP_ATTRIBUTES; i++) {
        MT_TRY(part->attributes[i] != MT_NONE ? add_attribute(self, part, i, *vertices) : MT_OK);
    }
    for (size_t row = 0; row < mt_count(model->streams); row++) {
        MT_TRY(model->streams[row].indices
                   ? mt_stream_pad_indices(&model->streams[row], mt_count(model->corner_positions))
                   : MT_OK);
    }
    return MT_OK;
}

mt_status mt_assimp_geometry_add(assimp_geometry *geometry, const assimp_addition *addition) {
    uint32_t *vertices = NULL;
    const mt_status status = add_part(geometry, addition, &vertices);
    mt_release(vertices);
    return status;
}

void mt_assimp_geometry_free(assimp_geometry *geometry) {
    for (size_t i = 0; i < ASSIMP_ATTRIBUTES; i++) {
        mt_distinct_free(&geometry->values[i]);
    }
}
