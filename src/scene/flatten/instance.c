/* Appends one instance of a mesh to the model. */
#include "scene/flatten/flattening.h"

/* Appends one array to another. A mesh's last instance hands it over instead, if it can. */
#define POUR(to, from, last)                                                                       \
    ((last) && !(to) ? ((to) = (from), (from) = NULL, (mt_status)MT_OK) : mt_append_all(to, from))

static void shift_indices(uint32_t *indices, size_t first, uint32_t by) {
    const size_t count = by > 0 ? mt_count(indices) : 0;
    for (size_t i = first; i < count; i++) {
        indices[i] += indices[i] == MT_NONE ? 0 : by;
    }
}

static mt_status add_faces(mt_model *model, mt_model *mesh, uint32_t object,
                           const mt_flat_start *start, bool last) {
    for (size_t i = 0; i < mt_count(mesh->runs); i++) {
        mt_run run = mesh->runs[i];
        run.object = object;
        run.first_group = run.group_count = 0;
        MT_TRY(mt_model_begin_run(model, run));
        MT_TRY(mt_append(model->face_starts, mesh->face_starts + run.first_face + 1,
                         mt_run_end(mesh, i) - run.first_face));
    }
    shift_indices(model->face_starts, start->face + 1, start->corner);
    MT_TRY(POUR(model->corner_positions, mesh->corner_positions, last));
    shift_indices(model->corner_positions, start->corner, start->position);
    return MT_OK;
}

/* Fills a stream with blanks up to these numbers of positions or corners. */
static mt_status pad_stream(mt_vertex_stream *stream, size_t positions, size_t corners) {
    return stream->per_position ? mt_stream_pad_values(stream, positions)
                                : mt_stream_pad_indices(stream, corners);
}

static mt_status add_stream(mt_model *model, const mt_model *mesh, mt_vertex_stream *from,
                            const mt_flat_start *start, bool last) {
    uint32_t row;
    MT_TRY(mt_model_add_stream_like(model, from, &row));
    mt_vertex_stream *to = &model->streams[row];
    if (from->per_position != to->per_position) {
        MT_TRY(mt_stream_index_by_corner(model, to));
        MT_TRY(mt_stream_index_by_corner(mesh, from));
    }
    MT_TRY(pad_stream(to, start->position, start->corner));
    const uint32_t first_value = (uint32_t)mt_value_count(to);
    MT_TRY(POUR(to->values, from->values, last));
    MT_TRY(POUR(to->indices, from->indices, last));
    shift_indices(to->indices, start->corner, first_value);
    return MT_OK;
}

static mt_status add_streams(mt_model *model, mt_model *mesh, const mt_flat_start *start,
                             bool last) {
    for (size_t i = 0; i < mt_count(mesh->streams); i++) {
        if (mt_stream_is_filled(&mesh->streams[i])) {
            MT_TRY(add_stream(model, mesh, &mesh->streams[i], start, last));
        }
    }
    for (size_t i = 0; i < mt_count(model->streams); i++) {
        if (mt_stream_is_filled(&model->streams[i])) {
            MT_TRY(pad_stream(&model->streams[i], start->position + mt_count(mesh->positions),
                              start->corner + mt_count(mesh->corner_positions)));
        }
    }
    return MT_OK;
}

static bool rises(const uint32_t *numbers) {
    for (size_t i = 1; i < mt_count(numbers); i++) {
        if (numbers[i] <= numbers[i - 1]) {
            return false;
        }
    }
    return true;
}

/* For a skin whose joints the rig has in another order, or merged: each row is sorted anew. */
static mt_status add_reordered_weights(mt_weight_table *to, const mt_weight_table *from,
                                       const uint32_t *joints) {
    mt_joint_weight *pairs = NULL;
    mt_status status = mt_resize(pairs, mt_weight_table_longest_row(from));
    for (size_t i = 0; status == MT_OK && i < mt_weight_row_count(from); i++) {
        const mt_influences row = mt_influences_at(from, i);
        for (uint32_t k = 0; k < row.count; k++) {
            pairs[k] = (mt_joint_weight){joints[row.joints[k]], row.weights[k]};
        }
        status = mt_weight_table_add(to, pairs, row.count, NULL);
    }
    mt_release(pairs);
    return status;
}

static mt_status add_skin_weights(mt_weight_table *to, mt_weight_table *from,
                                  const uint32_t *joints, bool last) {
    if (!rises(joints)) {
        return add_reordered_weights(to, from, joints);
    }
    const size_t first_row = mt_count(to->starts), first_entry = mt_count(to->joints);
    MT_TRY(mt_append(to->starts, from->starts + 1, mt_weight_row_count(from)));
    shift_indices(to->starts, first_row, (uint32_t)first_entry);
    MT_TRY(mt_append_all(to->joints, from->joints));
    MT_TRY(POUR(to->weights, from->weights, last));
    for (size_t i = first_entry; i < mt_count(to->joints); i++) {
        to->joints[i] = (uint16_t)joints[to->joints[i]];
    }
    return MT_OK;
}

static mt_status add_weights(mt_flattening *state, uint32_t node, mt_model *mesh,
                             const mt_flat_start *start, bool last) {
    mt_model *model = state->model;
    const uint32_t skin = state->scene->nodes[node].skin;
    const size_t count = mt_count(mesh->positions);
    MT_TRY(mt_weight_table_reserve(&model->weights, count, 0));
    if (skin != MT_NONE && (mesh->blendings || model->blendings)) {
        MT_TRY(mt_resize_zeroed(model->blendings, start->position));
        MT_TRY(mt_append_all(model->blendings, mesh->blendings));
    }
    MT_TRY(model->blendings ? mt_resize_zeroed(model->blendings, start->position + count) : MT_OK);
    if (skin != MT_NONE && mesh->weights.starts) {
        return add_skin_weights(&model->weights, &mesh->weights, state->skin_joints[skin], last);
    }
    const uint16_t joint = (uint16_t)state->nodes[node].mesh_joint;
    const float whole = 1;
    for (size_t i = 0; i < count; i++) {
        MT_TRY(mt_weight_table_add_row(&model->weights,
                                       (mt_influences){&joint, &whole, skin == MT_NONE}));
    }
    return MT_OK;
}

static mt_status add_morph_target(mt_morph_target *to, mt_morph_target *from,
                                  uint32_t first_position, bool last) {
    MT_TRY(POUR(to->elements, from->elements, last));
    shift_indices(to->elements, 0, first_position);
    MT_TRY(POUR(to->positions, from->positions, last));
    MT_TRY(POUR(to->normals, from->normals, last));
    MT_TRY(POUR(to->tangents, from->tangents, last));
    return POUR(to->texcoords, from->texcoords, last);
}

mt_status mt_flatten_add_instance(mt_flattening *state, uint32_t node, uint32_t object) {
    mt_model *model = state->model;
    const uint32_t index = state->scene->nodes[node].mesh;
    mt_model *mesh = state->scene->meshes[index].geometry;
    const bool last = --state->uses[index] == 0;
    mt_flat_start start = {.position = (uint32_t)mt_count(model->positions),
                           .corner = (uint32_t)mt_count(model->corner_positions),
                           .face = (uint32_t)mt_face_count(model)};
    for (size_t row = 0; row < MT_FIXED_STREAMS; row++) {
        start.values[row] = (uint32_t)mt_value_count(&model->streams[row]);
    }
    MT_TRY(model->rig ? add_weights(state, node, mesh, &start, last) : MT_OK);
    for (size_t i = 0; i < mt_count(mesh->morph_targets); i++) {
        MT_TRY(add_morph_target(&model->morph_targets[state->nodes[node].first_morph + i],
                                &mesh->morph_targets[i], start.position, last));
    }
    /* The steps above and the streams count the mesh's positions and corners, so those go last. */
    MT_TRY(add_streams(model, mesh, &start, last));
    MT_TRY(add_faces(model, mesh, object, &start, last));
    MT_TRY(POUR(model->positions, mesh->positions, last));
    MT_TRY(mt_flatten_place_instance(state, node, &start));
    if (last) {
        mt_scene_mesh_clear(&state->scene->meshes[index]);
    }
    return MT_OK;
}
