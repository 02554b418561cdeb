/* Packing joints and weights where a vertex, or the layout, has more than four. */
#include "buffers/pack/weight_sets.h"

#include "base/array.h"
#include "buffers/layout/layout.h"

#include <math.h>

static const mt_vertex_attribute *find(const mt_vertex_descriptor *layout, mt_attribute semantic) {
    for (size_t i = 0; i < mt_layout_attribute_count(layout); i++) {
        if (layout->attributes[i].semantic == semantic) {
            return &layout->attributes[i];
        }
    }
    return NULL;
}

static uint32_t room_in(const mt_vertex_attribute *set) {
    return set ? mt_weight_room(mt_format_row_of(set->format)) : 0;
}

/* The second set counts only after a full first one. */
static uint32_t room_in_both(const mt_vertex_attribute *first, const mt_vertex_attribute *second) {
    return first && room_in(first) < 4 ? room_in(first) : 4 + room_in(second);
}

uint32_t mt_layout_weight_room(const mt_vertex_descriptor *layout) {
    return room_in_both(find(layout, MT_WEIGHTS), find(layout, MT_WEIGHTS1));
}

static uint32_t extra_count(const mt_indexed_mesh *mesh, size_t vertex) {
    return mesh->extra_starts ? mesh->extra_starts[vertex + 1] - mesh->extra_starts[vertex] : 0;
}

void mt_second_joints(const mt_indexed_mesh *mesh, size_t first, size_t count, uint16_t *joints) {
    for (size_t vertex = first; vertex < first + count; vertex++) {
        for (uint32_t i = 0; i < 4; i++) {
            const bool has = i < extra_count(mesh, vertex);
            *joints++ = has ? mesh->extra_joints[mesh->extra_starts[vertex] + i] : 0;
        }
    }
}

static void load_weights(const mt_indexed_mesh *mesh, size_t vertex, double *weights) {
    for (uint32_t i = 0; i < 4; i++) {
        const bool has = i < extra_count(mesh, vertex);
        weights[i] = mesh->weights[4 * vertex + i];
        weights[4 + i] = has ? mesh->extra_weights[mesh->extra_starts[vertex] + i] : 0;
    }
}

bool mt_pack_weight_set(const mt_indexed_mesh *mesh, size_t first,
                        const mt_vertex_descriptor *layout, const mt_column *column, double *error,
                        mt_misfit *misfit) {
    const bool is_second = column->attribute->semantic == MT_WEIGHTS1;
    const mt_vertex_attribute *other = find(layout, is_second ? MT_WEIGHTS : MT_WEIGHTS1);
    const uint32_t room =
        is_second ? room_in_both(other, column->attribute) : room_in_both(column->attribute, other);
    const size_t own = is_second ? 4 : 0;
    *error = 0;
    for (size_t i = 0; i < column->count; i++) {
        double given[MT_MOST_PACKED_WEIGHTS], stored[MT_MOST_PACKED_WEIGHTS];
        load_weights(mesh, first + i, given);
        memcpy(stored, given, sizeof stored);
        mt_balance_weights(&column->codec, room, 4 + extra_count(mesh, first + i), stored);
        uint8_t *out = column->out + i * column->stride;
        const uint32_t bad = mt_encode(&column->codec, stored + own, out);
        if (bad != MT_NONE) {
            *misfit = (mt_misfit){i, given[own + bad]};
            return false;
        }
        mt_decode(&column->codec, out, stored + own);
        for (size_t slot = own; slot < own + 4; slot++) {
            *error = MT_MAX(*error, fabs(stored[slot] - given[slot]));
        }
    }
    return true;
}
