/* Checking a mesh's weights, and laying them out for the kernels. */
#include "skin/bindings.h"

#include "rig/rig.h"

/* One vertex, while its weights are being read. */
typedef struct bound_vertex {
    size_t index;
    mt_blend blend;
    int count;
    uint16_t joints[MT_SLOTS];
    float weights[MT_SLOTS];
    double sum;
} bound_vertex;

static mt_blend requested_blend(const mt_skinner *skinner, mt_skin_method method, size_t vertex) {
    if (method == MT_SKIN_AUTO && skinner->blendings) {
        return skinner->blendings[vertex].blend;
    }
    return method == MT_SKIN_DUAL_QUATERNION ? MT_BLEND_DUAL_QUATERNION : MT_BLEND_LINEAR;
}

/* Keeps the largest weight first, except for SDEF, whose anchors go by slot. */
static void fill_slot(bound_vertex *vertex, uint16_t joint, float weight) {
    int slot = vertex->count++;
    for (; slot > 0 && vertex->blend != MT_BLEND_SDEF && vertex->weights[slot - 1] < weight;
         slot--) {
        vertex->weights[slot] = vertex->weights[slot - 1];
        vertex->joints[slot] = vertex->joints[slot - 1];
    }
    vertex->weights[slot] = weight;
    vertex->joints[slot] = joint;
}

/* When the slots are full, the lighter of this weight and the last slot's becomes an extra. */
static mt_status add_weight(mt_skinner *skinner, bound_vertex *vertex, uint16_t joint, float weight,
                            const mt_context *context) {
    if (weight == 0) {
        return MT_OK;
    }
    if (joint >= skinner->joint_count) {
        return mt_fail(context, MT_E_BAD_RIG, MT_NOWHERE,
                       "vertex %zu follows joint %u, but a pose has %zu joints", vertex->index,
                       joint, skinner->joint_count);
    }
    vertex->sum += weight > 0 ? weight : NAN;
    if (vertex->count == MT_SLOTS) {
        const mt_extra_weight last = {.weight = vertex->weights[MT_SLOTS - 1],
                                      .joint = vertex->joints[MT_SLOTS - 1]};
        if (weight <= last.weight) {
            return mt_push(skinner->extras, (mt_extra_weight){.weight = weight, .joint = joint});
        }
        MT_TRY(mt_push(skinner->extras, last));
        vertex->count--;
    }
    fill_slot(vertex, joint, weight);
    return MT_OK;
}

static mt_status read_weights(mt_skinner *skinner, bound_vertex *vertex,
                              const mt_context *context) {
    const mt_indexed_mesh *mesh = skinner->mesh;
    const size_t v = vertex->index;
    for (size_t i = 4 * v; i < 4 * v + 4; i++) {
        MT_TRY(add_weight(skinner, vertex, mesh->joints[i], mesh->weights[i], context));
    }
    const uint32_t begin = mesh->extra_starts ? mesh->extra_starts[v] : 0;
    const uint32_t end = mesh->extra_starts ? mesh->extra_starts[v + 1] : 0;
    if (end < begin || end - begin > MT_MAX_JOINTS) {
        return mt_fail(context, MT_E_BAD_RIG, MT_NOWHERE,
                       "the extra weights of vertex %zu run from %u to %u, but must number from 0 "
                       "to %d",
                       v, begin, end, MT_MAX_JOINTS);
    }
    for (size_t i = begin; i < end; i++) {
        MT_TRY(add_weight(skinner, vertex, mesh->extra_joints[i], mesh->extra_weights[i], context));
    }
    if (vertex->count > 0 && !(fabs(vertex->sum - 1) <= 0.010001)) {
        return mt_fail(context, MT_E_BAD_RIG, MT_NOWHERE,
                       "the weights of vertex %zu must be positive and sum to 1", v);
    }
    return MT_OK;
}

static mt_status bind_vertex(mt_skinner *skinner, mt_skin_method method, size_t v,
                             const mt_context *context) {
    const uint16_t identity = (uint16_t)skinner->joint_count;
    bound_vertex vertex = {.index = v,
                           .blend = requested_blend(skinner, method, v),
                           .joints = {identity, identity, identity, identity},
                           .weights = {-0.0f, -0.0f, -0.0f, -0.0f}};
    if (skinner->mesh->weights && skinner->joint_count > 0) {
        MT_TRY(read_weights(skinner, &vertex, context));
    }
    if (vertex.count == 0) {
        fill_slot(&vertex, identity, 1);
    }
    /* All blends agree on one joint, and SDEF means nothing on more than two. */
    if (vertex.count == 1 || (vertex.blend == MT_BLEND_SDEF && vertex.count > 2)) {
        vertex.blend = MT_BLEND_LINEAR;
    }

    mt_bindings *bindings = &skinner->bindings[v / MT_BLOCK_SIZE];
    const size_t i = v % MT_BLOCK_SIZE;
    for (int slot = 0; slot < MT_SLOTS; slot++) {
        bindings->weights[slot][i] = vertex.weights[slot];
        bindings->joints[i][slot] = vertex.joints[slot];
    }
    bindings->counts[i] = (uint8_t)vertex.count;
    bindings->blends[i] = (uint8_t)vertex.blend;
    skinner->blocks[v / MT_BLOCK_SIZE].blends |= MT_BIT(vertex.blend);
    return MT_OK;
}

/* Finds or adds a joint. `indices` remembers where each was last put, in this table or an earlier
 * one. A table that overflows goes on counting, and is then of no use. */
static uint8_t table_index(mt_joint_table *table, uint8_t *indices, uint16_t joint) {
    if (indices[joint] >= table->count || table->joints[indices[joint]] != joint) {
        indices[joint] = (uint8_t)(table->count++ % MT_TABLE_JOINTS);
        table->joints[indices[joint]] = joint;
    }
    return indices[joint];
}

static mt_group_summary summarise_group(const mt_bindings *bindings, size_t first) {
    mt_group_summary group = {.all_shared = true};
    memcpy(group.shared, bindings->table_indices[first], sizeof group.shared);
    for (size_t i = first; i < first + MT_GROUP_SIZE; i++) {
        group.slot_count = MT_MAX(group.slot_count, bindings->counts[i]);
        for (int slot = 0; slot < MT_SLOTS; slot++) {
            if (bindings->table_indices[i][slot] != group.shared[slot]) {
                group.shared[slot] = MT_MIXED_JOINTS;
                group.all_shared = false;
            }
        }
    }
    return group;
}

/* Makes the joint table of a full block, or leaves it empty if the table kernel cannot take it. */
static void make_table(mt_skinner *skinner, size_t block, uint8_t *indices) {
    mt_bindings *bindings = &skinner->bindings[block];
    mt_joint_table table = {0};
    table_index(&table, indices, (uint16_t)skinner->joint_count);
    for (size_t i = 0; i < MT_BLOCK_SIZE; i++) {
        for (int slot = 0; slot < MT_SLOTS; slot++) {
            bindings->table_indices[i][slot] =
                table_index(&table, indices, bindings->joints[i][slot]);
        }
        const uint32_t *range =
            skinner->extras ? skinner->extra_starts + block * MT_BLOCK_SIZE + i : NULL;
        for (size_t k = range ? range[0] : 0; range && k < range[1]; k++) {
            skinner->extras[k].table_index = table_index(&table, indices, skinner->extras[k].joint);
        }
        /* A vertex that repeats joints can have more weights than the block has joints. */
        if (table.count > MT_TABLE_JOINTS || (range && range[1] - range[0] > MT_TABLE_JOINTS)) {
            return;
        }
    }
    for (size_t group = 0; group < MT_LENGTH(bindings->groups); group++) {
        bindings->groups[group] = summarise_group(bindings, group * MT_GROUP_SIZE);
    }
    skinner->blocks[block].table = table;
}

static mt_status bind_blocks(mt_skinner *skinner, mt_skin_method method, uint8_t *indices,
                             const mt_context *context) {
    for (size_t block = 0, v = 0; block < skinner->block_count; block++) {
        for (size_t i = 0; i < mt_block_vertex_count(skinner, block); i++, v++) {
            MT_TRY(bind_vertex(skinner, method, v, context));
            if (skinner->extra_starts) {
                skinner->extra_starts[v + 1] = (uint32_t)mt_count(skinner->extras);
            }
        }
        if (mt_block_vertex_count(skinner, block) == MT_BLOCK_SIZE) {
            make_table(skinner, block, indices);
        }
        skinner->blends |= skinner->blocks[block].blends;
    }
    return MT_OK;
}

mt_status mt_bind_vertices(mt_skinner *skinner, mt_skin_method method, const mt_context *context) {
    MT_TRY(mt_resize(skinner->bindings, skinner->block_count));
    if (skinner->mesh->extra_starts) {
        MT_TRY(mt_resize_zeroed(skinner->extra_starts, skinner->mesh->vertex_count + 1));
    }
    uint8_t *indices = NULL;
    MT_TRY(mt_resize_zeroed(indices, mt_record_count(skinner)));
    const mt_status status = bind_blocks(skinner, method, indices, context);
    mt_release(indices);
    if (!skinner->extras) {
        mt_release(skinner->extra_starts);
    }
    return status;
}
