/* A skinner for a model's positions, or for one of its streams. */
#include "skin/model/stream_skinner.h"

#include "mesh/normals/normals.h"
#include "rig/transform.h"

/* `owners` is NULL when the values are the positions themselves. */
static mt_status copy_influences(const mt_model *model, const uint32_t *owners,
                                 mt_stream_skinner *self) {
    const size_t count = self->mesh.vertex_count;
    if (mt_weight_row_count(&model->weights) == 0) {
        return MT_OK;
    }
    MT_TRY(mt_resize_zeroed(self->joints, 4 * count));
    MT_TRY(mt_resize_zeroed(self->weights, 4 * count));
    if (model->blendings) {
        MT_TRY(mt_resize_zeroed(self->blendings, count));
    }
    const bool has_extras = mt_weight_table_longest_row(&model->weights) > 4;
    for (size_t i = 0; i < count; i++) {
        const size_t position = owners ? owners[i] : i;
        /* An unused value gets an empty row, and so stays as it is. */
        mt_influences row = mt_influences_at(&model->weights, position == MT_NONE ? 0 : position);
        row.count = position == MT_NONE ? 0 : row.count;
        mt_first_four(row, self->joints + 4 * i, self->weights + 4 * i);
        MT_TRY(has_extras ? mt_weight_table_add_row(&self->extras, mt_past_four(row)) : MT_OK);
        if (model->blendings && position != MT_NONE) {
            self->blendings[i] = model->blendings[position];
        }
    }
    if (mt_count(self->extras.joints) > 0) {
        self->mesh.extra_starts = self->extras.starts;
        self->mesh.extra_joints = self->extras.joints;
        self->mesh.extra_weights = self->extras.weights;
    }
    self->mesh.joints = self->joints;
    self->mesh.weights = self->weights;
    self->deformers.blendings = self->blendings;
    return MT_OK;
}

/* Remembers a value, and gives the skinner a harmless one in its place. */
static mt_status set_aside(mt_stream_skinner *self, size_t index) {
    float *value = self->values + index * self->width;
    MT_TRY(mt_push(self->unusable, (uint32_t)index));
    MT_TRY(mt_append(self->unusable_values, value, self->width));
    memset(value, 0, self->width * sizeof *value);
    return MT_OK;
}

static mt_status create_skinner(mt_stream_skinner *self, mt_attribute semantic,
                                const mt_skinner_options *options, const mt_context *context) {
    self->layout.attributes[0] = (mt_vertex_attribute){
        .semantic = semantic, .format = (mt_vertex_format)(MT_FLOAT32 + self->width - 1)};
    self->layout.strides[0] = (uint32_t)(self->width * sizeof(float));
    self->mesh.deformers = &self->deformers;
    return mt_skinner_create(&self->mesh, options, context, &self->skinner);
}

mt_status mt_stream_skinner_of_positions(const mt_model *model, const mt_skinner_options *options,
                                         const mt_context *context, mt_stream_skinner *self) {
    const size_t count = mt_count(model->positions);
    if (count == 0) {
        return MT_OK;
    }
    self->width = 3;
    MT_TRY(mt_resize(self->values, 3 * count));
    for (size_t i = 0; i < count; i++) {
        float *xyz = self->values + 3 * i;
        mt_dvec3_to_floats(model->positions[i], xyz);
        if (!mt_floats_are_finite(xyz, 3)) {
            MT_TRY(set_aside(self, i));
        }
    }
    self->mesh = (mt_indexed_mesh){.vertex_count = count, .positions = self->values};
    self->deformers.morph_targets = model->morph_targets;
    MT_TRY(copy_influences(model, NULL, self));
    return create_skinner(self, MT_POSITION, options, context);
}

static mt_status copy_corner_values(const mt_model *model, uint32_t row, mt_stream_skinner *self) {
    const size_t count = mt_count(self->split.sources), width = self->width;
    MT_TRY(mt_resize(self->values, count * width));
    for (size_t i = 0; i < count; i++) {
        float *value = self->values + i * width;
        memcpy(value, model->streams[row].values + self->split.sources[i] * width,
               width * sizeof *value);
        if (row != MT_STREAM_TEXCOORD) {
            MT_TRY(mt_is_direction(value) ? MT_OK : set_aside(self, i));
        }
    }
    return MT_OK;
}

mt_status mt_stream_skinner_of_row(const mt_model *model, uint32_t row,
                                   const mt_skinner_options *options, const mt_context *context,
                                   mt_stream_skinner *self) {
    const bool direction = row == MT_STREAM_NORMAL || row == MT_STREAM_TANGENT;
    if (!model->streams[row].indices || mt_value_count(&model->streams[row]) == 0 ||
        !(direction || mt_attribute_is_morphed(model, row))) {
        return MT_OK;
    }
    self->width = model->streams[row].width;
    MT_TRY(mt_split_attribute(model, row, context, &self->split));
    MT_TRY(copy_corner_values(model, row, self));

    /* A skinner needs positions, but they do not affect these values, so all are zero. */
    const size_t count = mt_count(self->split.sources);
    MT_TRY(mt_resize_zeroed(self->origins, 3 * count));
    self->mesh = (mt_indexed_mesh){.vertex_count = count, .positions = self->origins};
    self->deformers.morph_targets = self->split.morph_targets;
    if (!direction) {
        self->mesh.texcoords = self->values;
        return create_skinner(self, MT_TEXCOORD, options, context);
    }
    const bool normal = row == MT_STREAM_NORMAL;
    *(normal ? &self->mesh.normals : &self->mesh.tangents) = self->values;
    MT_TRY(copy_influences(model, self->split.owners, self));
    return create_skinner(self, normal ? MT_NORMAL : MT_TANGENT, options, context);
}

void mt_stream_skinner_free(mt_stream_skinner *self) {
    mt_skinner_free(self->skinner);
    mt_split_free(&self->split);
    mt_release(self->values);
    mt_release(self->origins);
    mt_release(self->weights);
    mt_release(self->joints);
    mt_weight_table_free(&self->extras);
    mt_release(self->blendings);
    mt_release(self->unusable);
    mt_release(self->unusable_values);
}

mt_status mt_stream_skinner_pose(const mt_stream_skinner *self, mt_skin_job pose, float **values,
                                 const mt_context *context) {
    const size_t width = self->width;
    MT_TRY(mt_resize(*values, self->mesh.vertex_count * width));
    pose.skinner = self->skinner;
    pose.layout = &self->layout;
    pose.buffers[0] = *values;
    MT_TRY(mt_skin(&pose, context));
    for (size_t i = 0; i < mt_count(self->unusable); i++) {
        memcpy(*values + self->unusable[i] * width, self->unusable_values + i * width,
               width * sizeof **values);
    }
    return MT_OK;
}
