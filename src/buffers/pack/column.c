/* The reference for packing one attribute: encode each value, decode it again and compare. */
#include "buffers/pack/column.h"

#include "buffers/layout/layout.h"

#include <math.h>

static void load_values(const mt_column *column, size_t vertex, double values[4]) {
    const mt_attribute semantic = column->attribute->semantic;
    for (uint32_t i = 0; i < column->width; i++) {
        const size_t at = vertex * column->width + i;
        if (mt_meaning_of(semantic) == MT_JOINTS) {
            values[i] = ((const uint16_t *)column->source)[at];
        } else if (semantic == MT_SOURCE_INDEX) {
            values[i] = ((const uint32_t *)column->source)[at];
        } else {
            values[i] = ((const float *)column->source)[at];
        }
        if (column->attribute->bias) {
            values[i] = 0.5 * values[i] + 0.5;
        }
    }
}

void mt_balance_weights(const mt_codec *codec, uint32_t room, uint32_t count, double *weights) {
    const uint32_t given = count < MT_MOST_PACKED_WEIGHTS ? count : MT_MOST_PACKED_WEIGHTS;
    double kept = 0;
    double dropped = 0;
    for (uint32_t i = 0; i < given; i++) {
        if (!(weights[i] >= 0 && weights[i] <= 1)) {
            return;
        }
        *(i < room ? &kept : &dropped) += weights[i];
    }
    if (kept == 0) {
        return;
    }
    const bool norm = mt_number_is_norm(codec->row->kind);
    if (norm || dropped > 0 || count > given) {
        for (uint32_t i = 0; i < given; i++) {
            weights[i] = i < room ? weights[i] / kept : 0;
        }
    }
    if (norm) {
        int codes[MT_MOST_PACKED_WEIGHTS];
        mt_round_weights(weights, room, (int)codec->fields[0].scale, codes);
        for (uint32_t i = 0; i < room; i++) {
            weights[i] = codes[i] / codec->fields[0].scale;
        }
    }
}

/* Returns the component that is out of range, or MT_NONE. */
static uint32_t pack_values(const mt_column *column, const double values[4], uint8_t *out,
                            double *error) {
    const mt_attribute semantic = column->attribute->semantic;
    double stored[4];
    memcpy(stored, values, sizeof stored);
    if (semantic == MT_WEIGHTS) {
        mt_balance_weights(&column->codec, mt_weight_room(column->codec.row), 4, stored);
    }
    const uint32_t misfit = mt_encode(&column->codec, stored, out);
    if (misfit != MT_NONE) {
        return misfit;
    }
    mt_decode(&column->codec, out, stored);
    for (uint32_t i = 0; i < column->width; i++) {
        const double difference = fabs(stored[i] - values[i]);
        if (difference > 0 && mt_attribute_is_index(semantic)) {
            return i;
        }
        *error = difference > *error ? difference : *error;
    }
    return MT_NONE;
}

bool mt_pack_column_reference(const mt_column *column, double *error, mt_misfit *misfit) {
    const bool bias = column->attribute->bias;
    double worst = 0;
    for (size_t vertex = 0; vertex < column->count; vertex++) {
        double values[4] = {0, 0, 0, mt_default_w(column->attribute->semantic)};
        load_values(column, vertex, values);
        const uint32_t i =
            pack_values(column, values, column->out + vertex * column->stride, &worst);
        if (i != MT_NONE) {
            *misfit = (mt_misfit){vertex, bias ? 2 * values[i] - 1 : values[i]};
            return false;
        }
    }
    *error = bias ? 2 * worst : worst;
    return true;
}

mt_lanes mt_lanes_of(const mt_column *column) {
    mt_lanes lanes = {.scale = {1, 1, 1, 1}};
    for (uint32_t i = 0; i < column->codec.row->info.components; i++) {
        const mt_field *field = &column->codec.fields[i];
        if (i < column->width) {
            lanes.used[i] = UINT32_MAX;
            lanes.gain[i] = column->attribute->bias ? 0.5 : 1;
            lanes.offset[i] = column->attribute->bias ? 0.5 : 0;
        } else if (i == 3) {
            lanes.offset[i] = mt_default_w(column->attribute->semantic);
        }
        lanes.low[i] = field->low - MT_RANGE_SLACK;
        lanes.high[i] = field->high + MT_RANGE_SLACK;
        lanes.scale[i] = field->scale;
        lanes.mask[i] = field->mask;
        lanes.shift[i] = field->shift;
    }
    return lanes;
}
