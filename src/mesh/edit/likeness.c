/* Partition refinement: all items start in one class, and each pass splits classes by one datum. */
#include "mesh/edit/likeness.h"

#include "base/distinct.h"

/* It has no padding, and is compared as bytes. */
typedef struct split_key {
    uint64_t class;
    uint8_t datum[32];
} split_key;

typedef struct partition {
    uint64_t *classes; /* per item: the pass that last split it, and its key's index in that pass */
    uint64_t pass;
    mt_distinct keys;   /* of one size within a pass */
    uint32_t *founders; /* per key: its first item */
} partition;

_Static_assert(sizeof(mt_blending) == sizeof(mt_blend) + 9 * sizeof(float), "it has no padding");

static void begin_pass(partition *self) {
    self->pass++;
    mt_distinct_free(&self->keys);
    mt_truncate(self->founders, 0);
}

static mt_status split(partition *self, size_t item, const void *datum, size_t size) {
    split_key key = {.class = self->classes[item]};
    memcpy(key.datum, datum, size);
    uint32_t index;
    MT_TRY(mt_distinct_add(&self->keys, &key, sizeof key.class + size, &index));
    if (index == mt_count(self->founders)) {
        MT_TRY(mt_push(self->founders, (uint32_t)item));
    }
    self->classes[item] = self->pass << 32 | index;
    return MT_OK;
}

/* `items` is NULL if each item has a value. Otherwise these are deltas, and zero is as none. */
static mt_status split_by_floats(partition *self, const uint32_t *items, const float *values,
                                 size_t width) {
    if (values) {
        begin_pass(self);
    }
    for (size_t i = 0; i < mt_count(values) / width; i++) {
        float datum[MT_MAX_STREAM_WIDTH];
        bool is_zero = true;
        for (size_t part = 0; part < width; part++) {
            datum[part] = values[i * width + part] + 0.0F; /* which turns -0 into 0 */
            is_zero &= datum[part] == 0;
        }
        if (!items || !is_zero) {
            MT_TRY(split(self, items ? items[i] : i, datum, width * sizeof *datum));
        }
    }
    return MT_OK;
}

static mt_status split_by_weights(partition *self, const mt_weight_table *table) {
    begin_pass(self);
    for (size_t position = 0; position < mt_weight_row_count(table); position++) {
        const mt_influences row = mt_influences_at(table, position);
        for (uint32_t i = 0; i < row.count; i++) {
            const mt_joint_weight pair = {row.joints[i], row.weights[i]};
            MT_TRY(split(self, position, &pair, sizeof pair));
        }
    }
    return MT_OK;
}

/* Sorted, so that the order of a file's `vw` pairs does not count. */
static mt_status split_by_source_weights(partition *self, const mt_source_weight *weights) {
    mt_source_weight *sorted = NULL;
    mt_status status = mt_append_all(sorted, weights);
    mt_sort_source_weights(sorted, mt_count(sorted));
    begin_pass(self);
    for (size_t i = 0; status == MT_OK && i < mt_count(sorted); i++) {
        const mt_joint_weight pair = {sorted[i].joint, sorted[i].weight};
        status = split(self, sorted[i].position, &pair, sizeof pair);
    }
    mt_release(sorted);
    return status;
}

static mt_status split_by_rigging(partition *self, const mt_model *model) {
    MT_TRY(split_by_weights(self, &model->weights));
    MT_TRY(split_by_source_weights(self, model->source_weights));
    begin_pass(self);
    for (size_t i = 0; i < mt_count(model->blendings); i++) {
        MT_TRY(split(self, i, &model->blendings[i], offsetof(mt_blending, anchors)));
    }
    begin_pass(self);
    for (size_t i = 0; i < mt_count(model->blendings); i++) {
        MT_TRY(split(self, i, model->blendings[i].anchors, sizeof model->blendings[i].anchors));
    }
    for (size_t i = 0; i < mt_count(model->morph_targets); i++) {
        const mt_morph_target *target = &model->morph_targets[i];
        MT_TRY(split_by_floats(self, target->elements, target->positions, 3));
        MT_TRY(split_by_floats(self, target->elements, target->normals, 3));
        MT_TRY(split_by_floats(self, target->elements, target->tangents, 3));
        MT_TRY(split_by_floats(self, target->elements, target->texcoords, 2));
    }
    return MT_OK;
}

static mt_status split_positions(partition *self, const mt_model *model) {
    MT_TRY(mt_resize_zeroed(self->classes, mt_count(model->positions)));
    for (size_t row = 0; row < mt_count(model->streams); row++) {
        const mt_vertex_stream *stream = &model->streams[row];
        MT_TRY(split_by_floats(self, NULL, stream->per_position ? stream->values : NULL,
                               stream->width));
    }
    for (size_t frame = 0; frame < mt_count(model->frames); frame++) {
        const mt_dvec3 *posed = model->frames[frame].positions;
        begin_pass(self);
        for (size_t i = 0; i < mt_count(posed); i++) {
            MT_TRY(split(self, i, &posed[i], sizeof *posed));
        }
    }
    return split_by_rigging(self, model);
}

static void free_partition(partition *self) {
    mt_distinct_free(&self->keys);
    mt_release(self->founders);
}

mt_status mt_classify_positions(const mt_model *model, uint64_t **classes) {
    partition self = {0};
    const mt_status status = split_positions(&self, model);
    *classes = self.classes;
    free_partition(&self);
    return status;
}

static mt_status split_values(partition *self, const mt_model *model, uint32_t row,
                              uint32_t **firsts) {
    const mt_vertex_stream *stream = &model->streams[row];
    MT_TRY(mt_resize_zeroed(self->classes, mt_value_count(stream)));
    MT_TRY(split_by_floats(self, NULL, stream->values, stream->width));
    MT_TRY(
        split_by_floats(self, NULL, row == MT_STREAM_TEXCOORD ? model->texcoord_depths : NULL, 1));
    for (size_t frame = 0; row < MT_FIXED_STREAMS && frame < mt_count(model->frames); frame++) {
        MT_TRY(split_by_floats(self, NULL, model->frames[frame].values[row], stream->width));
    }
    /* Every value took part in the last pass. */
    MT_TRY(mt_resize(*firsts, mt_count(self->classes)));
    for (size_t i = 0; i < mt_count(self->classes); i++) {
        (*firsts)[i] = self->founders[(uint32_t)self->classes[i]];
    }
    return MT_OK;
}

mt_status mt_find_equal_values(const mt_model *model, uint32_t row, uint32_t **firsts) {
    partition self = {0};
    const mt_status status = split_values(&self, model, row, firsts);
    mt_release(self.classes);
    free_partition(&self);
    return status;
}
