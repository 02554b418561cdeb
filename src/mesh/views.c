/* Showing a program a model's arrays. */
#include "mesh/model.h"

#include <meshtool/geometry.h>

_Static_assert(sizeof(mt_dvec3) == 3 * sizeof(double), "positions are shown as plain doubles");

mt_geometry mt_model_geometry(const mt_model *model) {
    mt_geometry geometry = {
        .positions = (const double *)model->positions,
        .position_count = mt_count(model->positions),
        .corners = model->corner_positions,
        .corner_count = mt_count(model->corner_positions),
        .face_starts = model->face_starts,
        .face_count = mt_face_count(model),
        .weight_starts = model->weights.starts,
        .joints = model->weights.joints,
        .weights = model->weights.weights,
        .uv_top_left = model->uv_top_left,
        .linear_colors = model->linear_colors,
    };
    for (size_t row = 0; row < mt_count(model->streams); row++) {
        geometry.stream_count += mt_stream_is_filled(&model->streams[row]);
    }
    return geometry;
}

mt_stream_info mt_model_stream_at(const mt_model *model, size_t stream) {
    for (size_t row = 0; row < mt_count(model->streams); row++) {
        const mt_vertex_stream *own = &model->streams[row];
        if (mt_stream_is_filled(own) && stream-- == 0) {
            return (mt_stream_info){{own->meaning, own->set, own->name, own->width, own->values},
                                    mt_value_count(own),
                                    own->per_position ? model->corner_positions : own->indices};
        }
    }
    return (mt_stream_info){0};
}

mt_face_info mt_model_face_at(const mt_model *model, size_t face) {
    const mt_run *run = &model->runs[mt_run_of_face(model, face)];
    return (mt_face_info){run->primitive, run->material,
                          run->object == MT_NONE ? NULL : model->objects.list[run->object]};
}
