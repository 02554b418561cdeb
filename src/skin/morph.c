/* Adding morph targets to one block of vertices. */
#include "skin/morph.h"

#include "base/cpu.h"
#include "base/math/linear.h"

/* One span of one target at its weight. */
typedef struct morph_step {
    const uint32_t *elements;
    size_t begin, count;
    size_t vertex_count; /* of the block */
    float weight;
} morph_step;

static void add_dense(float *values, const float *deltas, size_t count, float weight) {
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        *(mt_float4 *)(values + i) += *(const mt_float4 *)(deltas + i) * weight;
    }
    for (; i < count; i++) {
        values[i] += deltas[i] * weight;
    }
}

/* Values are `width` floats each, of which deltas change the first three at most. */
MT_ALWAYS_INLINE void add_deltas(const morph_step *step, const float *deltas, size_t width,
                                 float *copy, const float **values) {
    if (!deltas || !*values) {
        return;
    }
    if (*values != copy) {
        *values = memcpy(copy, *values, step->vertex_count * width * sizeof *copy);
    }
    const size_t moved = MT_MIN(width, 3);
    const uint32_t *elements = step->elements + step->begin;
    deltas += step->begin * moved;
    if (moved == width && elements[step->count - 1] - elements[0] == step->count - 1) {
        add_dense(copy + elements[0] % MT_BLOCK_SIZE * width, deltas, step->count * width,
                  step->weight);
        return;
    }
    for (size_t i = 0; i < step->count; i++) {
        float *value = copy + elements[i] % MT_BLOCK_SIZE * width;
        for (size_t axis = 0; axis < moved; axis++) {
            value[axis] += deltas[i * moved + axis] * step->weight;
        }
    }
}

bool mt_block_is_morphed(const mt_skinner *skinner, size_t block, const float *weights) {
    const mt_morph_span *spans = skinner->blocks[block].spans;
    for (size_t i = 0; weights && i < mt_count(spans); i++) {
        if (weights[spans[i].morph] != 0) {
            return true;
        }
    }
    return false;
}

void mt_morph_block(const mt_skinner *skinner, size_t block, const float *weights,
                    uint32_t attributes, mt_morph_scratch *scratch, mt_block_vertices *slice) {
    const mt_morph_span *spans = skinner->blocks[block].spans;
    for (size_t i = 0; weights && i < mt_count(spans); i++) {
        const mt_morph_target *target = &skinner->targets[spans[i].morph];
        const morph_step step = {target->elements, spans[i].begin, spans[i].end - spans[i].begin,
                                 slice->count, weights[spans[i].morph]};
        if (step.weight == 0) {
            continue;
        }
        if (attributes & MT_BIT(MT_POSITION)) {
            add_deltas(&step, target->positions, 3, scratch->positions, &slice->positions);
        }
        if (attributes & MT_BIT(MT_NORMAL)) {
            add_deltas(&step, target->normals, 3, scratch->normals, &slice->normals);
        }
        if (attributes & MT_BIT(MT_TANGENT)) {
            add_deltas(&step, target->tangents, 4, scratch->tangents, &slice->tangents);
        }
        if (attributes & MT_BIT(MT_TEXCOORD)) {
            add_deltas(&step, target->texcoords, 2, scratch->texcoords, &slice->texcoords);
        }
    }
}
