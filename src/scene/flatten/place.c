/* Moves an instance into bind space: its positions, directions and morphs, and its winding. */
#include "scene/flatten/flattening.h"

typedef struct placing {
    mt_flattening *state;
    mt_model *model;
    uint32_t node;
    const mt_flat_start *start;
    mt_morph_target *targets;
    size_t target_count;
} placing;

static mt_status refuse(const placing *job, mt_error_code code, const char *what) {
    return mt_fail(job->state->context, code, job->state->place,
                   "nodes[%u]: moves a %s beyond the range of a float", job->node, what);
}

static mt_status move_delta(const placing *job, const mt_daffine *map, double scale, float *delta) {
    const mt_dvec3 moved = mt_dvec3_scale(mt_daffine_vector(map, mt_dvec3_of_floats(delta)), scale);
    mt_dvec3_to_floats(moved, delta);
    return mt_fits_floats(moved) ? MT_OK : refuse(job, MT_E_BAD_NUMBER, "morph target");
}

static mt_status move_positions(const placing *job, const mt_daffine *map) {
    mt_dvec3 *positions = job->model->positions;
    for (size_t i = job->start->position; i < mt_count(positions); i++) {
        positions[i] = mt_daffine_point(map, positions[i]);
        if (!mt_fits_floats(positions[i])) {
            return refuse(job, MT_E_BAD_POSITION, "vertex");
        }
    }
    for (size_t t = 0; t < job->target_count; t++) {
        for (size_t i = 0; i < mt_count(job->targets[t].positions); i += 3) {
            MT_TRY(move_delta(job, map, 1, job->targets[t].positions + i));
        }
    }
    return MT_OK;
}

/* A direction is made unit length once it is moved, so its deltas shrink by as much. */
static mt_status move_direction_deltas(const placing *job, const mt_daffine *map, uint32_t row) {
    const mt_model *model = job->model;
    const uint32_t first = job->start->position;
    double *scales = NULL;
    mt_status status = mt_resize_zeroed(scales, mt_count(model->positions) - first);
    for (size_t i = job->start->corner; status == MT_OK && i < mt_count(model->corner_positions);
         i++) {
        const float *value = mt_corner_value(model, row, i);
        const double length =
            value ? mt_dvec3_length(mt_daffine_vector(map, mt_dvec3_of_floats(value))) : 0;
        scales[model->corner_positions[i] - first] = length > 0 ? 1 / length : 0;
    }
    for (size_t t = 0; t < job->target_count; t++) {
        const mt_morph_target *target = &job->targets[t];
        float *deltas = row == MT_STREAM_NORMAL ? target->normals : target->tangents;
        for (size_t i = 0; status == MT_OK && i < mt_count(deltas) / 3; i++) {
            status = move_delta(job, map, scales[target->elements[i] - first], deltas + 3 * i);
        }
    }
    mt_release(scales);
    return status;
}

static mt_status move_directions(const placing *job, const mt_daffine *map, uint32_t row) {
    const mt_vertex_stream *stream = &job->model->streams[row];
    if (job->target_count > 0 && stream->indices) {
        MT_TRY(move_direction_deltas(job, map, row));
    }
    const bool flips = row == MT_STREAM_TANGENT && mt_daffine_determinant(map) < 0;
    for (size_t i = job->start->values[row]; i < mt_value_count(stream); i++) {
        float *value = stream->values + i * stream->width;
        mt_dvec3_to_floats(mt_dvec3_unit(mt_daffine_vector(map, mt_dvec3_of_floats(value))), value);
        if (flips) {
            value[3] = -value[3];
        }
    }
    return MT_OK;
}

/* A skinned mesh ignores its node's transform, so it is mirrored only if its joints are too. */
static bool follows_mirror(const placing *job, size_t face) {
    const mt_model *model = job->model;
    if (job->state->scene->nodes[job->node].skin == MT_NONE) {
        return true;
    }
    const mt_influences row =
        mt_influences_at(&model->weights, model->corner_positions[model->face_starts[face]]);
    return row.count > 0 && job->state->mirroring_joints[row.joints[0]];
}

static void reverse_faces(const placing *job) {
    mt_model *model = job->model;
    size_t run = mt_run_of_face(model, job->start->face);
    for (size_t face = job->start->face; face < mt_face_count(model); face++) {
        run += face == mt_run_end(model, run);
        if (model->runs[run].primitive == MT_TRIANGLES && follows_mirror(job, face)) {
            mt_model_reverse_face(model, face);
        }
    }
}

mt_status mt_flatten_place_instance(mt_flattening *state, uint32_t node,
                                    const mt_flat_start *start) {
    const mt_flat_node *flat = &state->nodes[node];
    const size_t count = mt_count(state->scene->meshes[state->scene->nodes[node].mesh].morphs);
    mt_morph_target *targets = count > 0 ? state->model->morph_targets + flat->first_morph : NULL;
    const placing job = {state, state->model, node, start, targets, count};
    if (!mt_daffine_is_identity(&flat->to_bind)) {
        const mt_daffine for_normals = mt_daffine_for_normals(&flat->to_bind);
        MT_TRY(move_positions(&job, &flat->to_bind));
        MT_TRY(move_directions(&job, &for_normals, MT_STREAM_NORMAL));
        MT_TRY(move_directions(&job, &flat->to_bind, MT_STREAM_TANGENT));
    }
    if (flat->mirrored) {
        reverse_faces(&job);
    }
    return MT_OK;
}
