#include "mesh/morphs.h"

#include "base/sort.h"

mt_status mt_mark_moved_positions(const mt_model *model, bool **moved) {
    MT_TRY(mt_resize_zeroed(*moved, mt_count(model->positions)));
    for (size_t morph = 0; morph < mt_count(model->morph_targets); morph++) {
        const mt_morph_target *target = &model->morph_targets[morph];
        for (size_t i = 0; target->positions && i < mt_count(target->elements); i++) {
            (*moved)[target->elements[i]] = true;
        }
    }
    return MT_OK;
}

static mt_status carry_deltas(const uint64_t *moves, const float *deltas, size_t width,
                              float **carried) {
    if (!deltas) {
        return MT_OK;
    }
    MT_TRY(mt_resize(*carried, mt_count(moves) * width));
    for (size_t i = 0; i < mt_count(moves); i++) {
        memcpy(*carried + i * width, deltas + (uint32_t)moves[i] * width, width * sizeof *deltas);
    }
    return MT_OK;
}

/* A move has a copy in its high half, and the target's entry for the original in its low half. */
static mt_status spread(const mt_morph_target *from, const mt_buckets *copies, uint64_t **list,
                        mt_morph_target *to) {
    for (size_t entry = 0; entry < mt_count(from->elements); entry++) {
        const uint32_t *range = &copies->starts[from->elements[entry]];
        for (uint32_t i = range[0]; i < range[1]; i++) {
            MT_TRY(mt_push(*list, (uint64_t)copies->items[i] << 32 | entry));
        }
    }
    uint64_t *moves = *list;
    if (!moves) {
        return MT_OK;
    }
    mt_sort(moves, mt_compare_keys);
    MT_TRY(mt_resize(to->elements, mt_count(moves)));
    for (size_t i = 0; i < mt_count(moves); i++) {
        to->elements[i] = (uint32_t)(moves[i] >> 32);
    }
    MT_TRY(carry_deltas(moves, from->positions, 3, &to->positions));
    MT_TRY(carry_deltas(moves, from->normals, 3, &to->normals));
    MT_TRY(carry_deltas(moves, from->tangents, 3, &to->tangents));
    return carry_deltas(moves, from->texcoords, 2, &to->texcoords);
}

mt_status mt_morph_target_spread(const mt_morph_target *from, const mt_buckets *copies,
                                 mt_morph_target *to) {
    uint64_t *moves = NULL;
    const mt_status status = spread(from, copies, &moves, to);
    mt_release(moves);
    return status;
}
