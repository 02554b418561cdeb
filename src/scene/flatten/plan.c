/* Settles the model's streams, and checks its size before any instance is expanded. */
#include "scene/flatten/flattening.h"

/* What a run costs from the allowance. */
enum { RUN_COST = 8 };

static mt_status add_streams(mt_flattening *state, const mt_model *geometry, uint64_t *seen) {
    mt_model *model = state->model;
    for (size_t i = 0; i < mt_count(geometry->streams); i++) {
        const mt_vertex_stream *stream = &geometry->streams[i];
        uint32_t row;
        if (!mt_stream_is_filled(stream)) {
            continue;
        }
        MT_TRY(mt_model_add_stream_like(model, stream, &row));
        if (row >= MT_MAX_SCENE_STREAMS) {
            return mt_fail(state->context, MT_E_TOO_LARGE, state->place,
                           "the meshes have more than %d kinds of attribute", MT_MAX_SCENE_STREAMS);
        }
        *seen |= UINT64_C(1) << row;
    }
    return MT_OK;
}

/* Every instance gets a share of every stream, even of those that its mesh lacks. */
static uint64_t numbers_of(const mt_model *geometry, const mt_model *model, uint64_t seen) {
    const uint64_t positions = mt_count(geometry->positions);
    const uint64_t corners = mt_count(geometry->corner_positions);
    uint64_t numbers = 3 * positions + corners + mt_count(geometry->weights.weights) +
                       RUN_COST * mt_count(geometry->runs);
    for (size_t row = 0; row < mt_count(model->streams); row++) {
        const mt_vertex_stream *stream = &model->streams[row];
        numbers += (seen >> row & 1) * (stream->per_position ? stream->width * positions : corners);
    }
    for (size_t i = 0; i < mt_count(geometry->streams); i++) {
        numbers += geometry->streams[i].per_position ? 0 : mt_count(geometry->streams[i].values);
    }
    for (size_t i = 0; i < mt_count(geometry->morph_targets); i++) {
        const mt_morph_target *target = &geometry->morph_targets[i];
        numbers += mt_count(target->elements) + mt_count(target->positions) +
                   mt_count(target->normals) + mt_count(target->tangents) +
                   mt_count(target->texcoords);
    }
    return numbers;
}

/* The length of the longest array that 32 bits must index. */
static uint64_t elements_of(const mt_model *geometry) {
    size_t most = MT_MAX(mt_count(geometry->positions), mt_count(geometry->corner_positions));
    for (size_t i = 0; i < mt_count(geometry->streams); i++) {
        most = MT_MAX(most, mt_value_count(&geometry->streams[i]));
    }
    return MT_MAX(most, mt_count(geometry->weights.weights));
}

mt_status mt_flatten_plan_geometry(mt_flattening *state) {
    const mt_scene_mesh *meshes = state->scene->meshes;
    uint64_t seen = 0, elements = 0;
    for (size_t i = 0; i < mt_count(meshes); i++) {
        MT_TRY(state->uses[i] > 0 ? add_streams(state, meshes[i].geometry, &seen) : MT_OK);
        elements += state->uses[i] * elements_of(meshes[i].geometry);
        if (elements > MT_MAX_ELEMENTS) {
            return mt_fail(state->context, MT_E_TOO_LARGE, state->place,
                           "the scene has too many vertices or corners for one mesh");
        }
    }
    /* The reader has answered for the first copy of each mesh. */
    for (size_t i = 0; i < mt_count(meshes); i++) {
        const uint64_t numbers = numbers_of(meshes[i].geometry, state->model, seen);
        for (uint32_t copy = 1; copy < state->uses[i]; copy++) {
            MT_TRY(mt_flattening_spend(state, numbers));
        }
    }
    return MT_OK;
}
