/* Making a model from a program's own arrays, which are checked as a file's would be. */
#include "base/math/linear.h"
#include "mesh/model.h"
#include "rig/rig.h"

#include <meshtool/geometry.h>

#include <stdio.h>

typedef struct builder {
    const mt_mesh_data *data;
    const mt_context *context;
    mt_model *model;
    mt_joint_weight *pairs;
} builder;

static mt_status check_finite(const builder *self, const float *values, size_t width,
                              const char *what) {
    for (size_t vertex = 0; vertex < self->data->positions.count; vertex++) {
        if (!mt_floats_are_finite(values + width * vertex, width)) {
            return mt_fail(self->context, MT_E_BAD_NUMBER, MT_NOWHERE,
                           "vertex %zu has a %s that is not finite", vertex, what);
        }
    }
    return MT_OK;
}

static mt_status add_positions(builder *self) {
    const mt_float_list positions = self->data->positions;
    if (!positions.data || positions.count > MT_MAX_ELEMENTS ||
        self->data->indices.count > MT_MAX_ELEMENTS || self->data->primitive > MT_POINTS) {
        return mt_fail(self->context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "a mesh needs positions, a known primitive, and at most %u vertices and "
                       "indices",
                       MT_MAX_ELEMENTS);
    }
    MT_TRY(check_finite(self, positions.data, 3, "position"));
    MT_TRY(mt_resize(self->model->positions, positions.count));
    for (size_t i = 0; i < positions.count; i++) {
        self->model->positions[i] = mt_dvec3_of_floats(positions.data + 3 * i);
    }
    return MT_OK;
}

static mt_status add_corners(builder *self) {
    const mt_index_list indices = self->data->indices;
    const size_t vertex_count = self->data->positions.count;
    MT_TRY(mt_resize(self->model->corner_positions, indices.data ? indices.count : vertex_count));
    for (uint32_t i = 0; i < mt_count(self->model->corner_positions); i++) {
        const uint32_t index = indices.data ? indices.data[i] : i;
        if (index >= vertex_count) {
            return mt_fail(self->context, MT_E_BAD_INDEX, MT_NOWHERE,
                           "index %u is %u, but there are %zu vertices", i, index, vertex_count);
        }
        self->model->corner_positions[i] = index;
    }
    return MT_OK;
}

static mt_status add_materials(builder *self) {
    for (size_t i = 0; i < self->data->material_count; i++) {
        const char *name = self->data->material_names[i];
        uint32_t material = MT_NONE;
        MT_TRY(name ? mt_model_intern_material(self->model, name, strlen(name), &material) : MT_OK);
        if (material != i) {
            return mt_fail(self->context, MT_E_MALFORMED, MT_NOWHERE,
                           "material %zu needs a name of its own", i);
        }
        self->model->materials[material].defined = true;
    }
    return MT_OK;
}

static mt_status add_faces(builder *self) {
    const mt_mesh_data *data = self->data;
    const uint32_t smallest = (uint32_t)mt_primitive_size(data->primitive);
    const size_t corner_count = mt_count(self->model->corner_positions);
    const size_t face_count =
        data->face_sizes.data ? data->face_sizes.count : corner_count / smallest;
    mt_run run = MT_PLAIN_RUN;
    run.primitive = data->primitive;
    size_t end = 0;
    for (size_t face = 0; face < face_count; face++) {
        const uint32_t size = data->face_sizes.data ? data->face_sizes.data[face] : smallest;
        run.material = data->face_materials ? data->face_materials[face] : MT_NONE;
        if (run.material != MT_NONE && run.material >= data->material_count) {
            return mt_fail(self->context, MT_E_BAD_INDEX, MT_NOWHERE,
                           "face %zu has material %u, but there are %zu", face, run.material,
                           data->material_count);
        }
        if (size < smallest || size > corner_count - end) {
            return mt_fail(self->context, MT_E_MALFORMED, MT_NOWHERE,
                           "face %zu has %u corners; it needs %u, and %zu are left", face, size,
                           smallest, corner_count - end);
        }
        end += size;
        MT_TRY(mt_model_begin_run(self->model, run));
        MT_TRY(mt_push(self->model->face_starts, (uint32_t)end));
    }
    return end == corner_count ? MT_OK
                               : mt_fail(self->context, MT_E_MALFORMED, MT_NOWHERE,
                                         "the faces use %zu of %zu corners", end, corner_count);
}

static mt_status add_stream(builder *self, mt_vertex_array array) {
    mt_vertex_stream like = mt_empty_stream(array.meaning, array.set);
    like.name = (char *)array.name;
    if (array.meaning == MT_NO_ATTRIBUTE) {
        like.width = array.width;
    }
    if (!array.values) {
        return MT_OK;
    }
    const bool has_sets = array.meaning == MT_TEXCOORD || array.meaning == MT_COLOR;
    const bool known =
        has_sets || (array.meaning == MT_NO_ATTRIBUTE && array.name) ||
        (array.set == 0 && (array.meaning == MT_NORMAL || array.meaning == MT_TANGENT));
    if (!known || array.width != like.width || array.width < 1 ||
        array.width > MT_MAX_STREAM_WIDTH) {
        return mt_fail(
            self->context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
            "an array is texcoords of 2 numbers, colours of 4, or has a name and 1 to 4");
    }
    uint32_t row;
    MT_TRY(mt_model_add_stream_like(self->model, &like, &row));
    mt_vertex_stream *stream = &self->model->streams[row];
    const char *what = array.name ? array.name : mt_attribute_name(array.meaning);
    if (stream->values) {
        return mt_fail(self->context, MT_E_BAD_ARGUMENT, MT_NOWHERE, "%s set %u is given twice",
                       what, array.set);
    }
    MT_TRY(check_finite(self, array.values, array.width, what));
    MT_TRY(mt_append(stream->values, array.values, array.width * self->data->positions.count));
    return stream->per_position ? MT_OK
                                : mt_append_all(stream->indices, self->model->corner_positions);
}

static mt_status add_streams(builder *self) {
    const mt_mesh_data *data = self->data;
    MT_TRY(add_stream(self, (mt_vertex_array){MT_NORMAL, 0, NULL, 3, data->normals}));
    MT_TRY(add_stream(self, (mt_vertex_array){MT_TANGENT, 0, NULL, 4, data->tangents}));
    MT_TRY(add_stream(self, (mt_vertex_array){MT_TEXCOORD, 0, NULL, 2, data->texcoords}));
    MT_TRY(add_stream(self, (mt_vertex_array){MT_COLOR, 0, NULL, 4, data->colors}));
    for (size_t i = 0; i < data->array_count; i++) {
        MT_TRY(add_stream(self, data->arrays[i]));
    }
    return MT_OK;
}

static mt_status add_weights(builder *self) {
    const mt_mesh_data *data = self->data;
    const size_t width = data->weights_per_vertex;
    if (!data->joints || !data->weights || width == 0) {
        return mt_fail(self->context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "joints, weights and their number for each vertex go together");
    }
    const size_t joint_count = data->rig ? mt_rig_joint_count(data->rig) : MT_MAX_JOINTS;
    mt_weight_faults faults = {0};
    MT_TRY(check_finite(self, data->weights, width, "weight"));
    MT_TRY(mt_resize(self->pairs, width));
    MT_TRY(mt_weight_table_reserve(&self->model->weights, data->positions.count, 0));
    for (size_t vertex = 0; vertex < data->positions.count; vertex++) {
        for (size_t i = 0; i < width; i++) {
            const mt_joint_weight pair = {data->joints[width * vertex + i],
                                          data->weights[width * vertex + i]};
            if (pair.weight < 0 || (pair.weight > 0 && pair.joint >= joint_count)) {
                return mt_fail(self->context, MT_E_BAD_RIG, MT_NOWHERE,
                               "vertex %zu has the weight %g on joint %u of %zu", vertex,
                               pair.weight, pair.joint, joint_count);
            }
            self->pairs[i] = pair;
        }
        MT_TRY(mt_weight_table_add(&self->model->weights, self->pairs, width, &faults));
    }
    mt_weight_faults_report(&faults, MT_NOWHERE, self->context);
    return MT_OK;
}

static mt_status add_numbered_joints(builder *self) {
    mt_model *model = self->model;
    MT_TRY(mt_rig_create(&model->rig));
    for (size_t i = 0; i < mt_count(model->weights.joints); i++) {
        while (mt_rig_joint_count(model->rig) <= model->weights.joints[i]) {
            const size_t number = mt_rig_joint_count(model->rig);
            char name[24];
            snprintf(name, sizeof name, "%zu", number);
            MT_TRY(mt_rig_add_joint(model->rig, name, number, MT_NOWHERE, self->context));
        }
    }
    return mt_rig_finish(model->rig, MT_NOWHERE, self->context);
}

static mt_status add_morph(const builder *self, const float *deltas, mt_morph_target *target) {
    MT_TRY(check_finite(self, deltas, 3, "morph delta"));
    for (uint32_t vertex = 0; vertex < self->data->positions.count; vertex++, deltas += 3) {
        if (deltas[0] != 0 || deltas[1] != 0 || deltas[2] != 0) {
            MT_TRY(mt_push(target->elements, vertex));
            MT_TRY(mt_append(target->positions, deltas, 3));
        }
    }
    return MT_OK;
}

static mt_status add_rigging(builder *self) {
    const mt_mesh_data *data = self->data;
    mt_model *model = self->model;
    MT_TRY(data->joints || data->weights ? add_weights(self) : MT_OK);
    if (!data->rig) {
        return model->weights.starts ? add_numbered_joints(self) : MT_OK;
    }
    MT_TRY(mt_rig_copy(data->rig, &model->rig));
    for (size_t i = 0; i < mt_rig_morph_count(model->rig); i++) {
        MT_TRY(mt_push(model->morph_targets, (mt_morph_target){0}));
        if (data->morph_deltas && data->morph_deltas[i]) {
            MT_TRY(add_morph(self, data->morph_deltas[i], &model->morph_targets[i]));
        }
    }
    return MT_OK;
}

static mt_status fill(builder *self) {
    mt_model *model = self->model;
    model->uv_top_left = self->data->uv_top_left;
    model->linear_colors = self->data->linear_colors;
    model->float_positions = model->split_at_seams = true;
    model->max_weights = MT_MAX(self->data->weights_per_vertex, MT_USUAL_WEIGHTS);
    if ((self->data->material_count > 0 && !self->data->material_names) ||
        (self->data->array_count > 0 && !self->data->arrays)) {
        return mt_fail(self->context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "an array with a count is NULL");
    }
    MT_TRY(add_positions(self));
    MT_TRY(add_corners(self));
    MT_TRY(add_materials(self));
    MT_TRY(add_faces(self));
    MT_TRY(add_streams(self));
    return add_rigging(self);
}

mt_status mt_model_build(const mt_mesh_data *data, const mt_context *context, mt_model **model) {
    MT_TRY(mt_model_create(NULL, model));
    builder self = {.data = data, .context = context, .model = *model};
    const mt_status status = fill(&self);
    mt_release(self.pairs);
    if (status != MT_OK) {
        mt_model_free(*model);
        *model = NULL;
    }
    return status;
}
