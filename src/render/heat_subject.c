#include "render/heat_subject.h"

#include "mesh/triangulate/triangulate.h"
#include "render/camera.h"

uint32_t mt_hottest_position(const mt_model *model, const float *values) {
    uint32_t hottest = MT_NONE;
    for (size_t corner = 0; corner < mt_count(model->corner_positions); corner++) {
        const uint32_t position = model->corner_positions[corner];
        hottest =
            values[position] > (hottest == MT_NONE ? 0 : values[hottest]) ? position : hottest;
    }
    return hottest;
}

static mt_dvec3 normal_at(const mt_model *model, uint32_t position) {
    mt_dvec3 sum = {0, 0, 0};
    for (size_t face = 0; face < mt_face_count(model); face++) {
        for (uint32_t i = model->face_starts[face]; i < model->face_starts[face + 1]; i++) {
            if (model->corner_positions[i] == position && mt_face_size(model, face) >= 3) {
                sum = mt_dvec3_add(sum, mt_face_area_vector(model, face));
            }
        }
    }
    return mt_dvec3_unit(sum);
}

/* The first of a few familiar views that the normal faces. */
static mt_view view_of(mt_dvec3 normal) {
    static const mt_view views[] = {{30, 15}, {-30, 15}, {150, 15}, {210, 15}, {30, 60}, {30, -60}};
    for (size_t i = 0; i < MT_LENGTH(views); i++) {
        if (mt_dvec3_dot(mt_camera_at(views[i]).axes[2], normal) > 0.3) {
            return views[i];
        }
    }
    return views[0];
}

mt_status mt_heat_subject_init(mt_heat_subject *subject, const mt_model *model,
                               const mt_render_options *options) {
    mt_model *shown = &subject->model;
    subject->options = *options;
    subject->options.mode = MT_RENDER_STRETCH; /* which builds the same plain mesh */
    const mt_dvec3 *positions = (const mt_dvec3 *)options->heat->positions;
    mt_status status = mt_model_view(model, shown);
    if (status == MT_OK && positions) {
        status = mt_append(subject->positions, positions, mt_count(model->positions));
        shown->positions = subject->positions;
        shown->rig = NULL;
        shown->weights = (mt_weight_table){0};
        shown->blendings = NULL;
        shown->morph_targets = NULL;
        shown->streams[MT_STREAM_NORMAL].values = NULL;
        shown->streams[MT_STREAM_NORMAL].indices = NULL;
        subject->options.poses = NULL;
    }
    if (status != MT_OK) {
        mt_heat_subject_free(subject);
        return status;
    }
    subject->view = view_of(normal_at(shown, mt_hottest_position(shown, options->heat->values)));
    subject->options.view = options->view ? options->view : &subject->view;
    return MT_OK;
}

void mt_heat_subject_free(mt_heat_subject *subject) {
    mt_release(subject->model.streams);
    mt_release(subject->positions);
}
