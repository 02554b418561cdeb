#include "autorig/rows.h"

#include "base/threads/parallel.h"

enum { BLOCK_ROWS = 1024 };

/* The joint's weight, which starts at 0; or NULL if the mix is full of heavier ones. */
static float *find_slot(mt_mix *mix, uint32_t joint, double weight) {
    uint32_t lightest = 0;
    for (uint32_t i = 0; i < mix->count; i++) {
        if (mix->pairs[i].joint == joint) {
            return &mix->pairs[i].weight;
        }
        lightest = mix->pairs[i].weight < mix->pairs[lightest].weight ? i : lightest;
    }
    if (mix->count == MT_MIX_JOINTS && weight <= mix->pairs[lightest].weight) {
        return NULL;
    }
    mt_joint_weight *pair = &mix->pairs[mix->count < MT_MIX_JOINTS ? mix->count++ : lightest];
    *pair = (mt_joint_weight){joint, 0};
    return &pair->weight;
}

void mt_mix_add(mt_mix *mix, uint32_t joint, double weight) {
    float *slot = find_slot(mix, joint, weight);
    if (slot) {
        *slot += (float)weight;
    }
}

void mt_mix_raise(mt_mix *mix, uint32_t joint, double weight) {
    float *slot = find_slot(mix, joint, weight);
    if (slot) {
        *slot = MT_MAX(*slot, (float)weight);
    }
}

void mt_mix_add_row(mt_mix *mix, mt_influences row, double share) {
    for (uint32_t i = 0; i < row.count; i++) {
        mt_mix_add(mix, row.joints[i], share * row.weights[i]);
    }
}

void mt_mix_add_nearest(mt_mix *mix, const mt_weight_table *rows, const mt_nearest *nearest) {
    for (int k = 0; k < 3; k++) {
        mt_mix_add_row(mix, mt_influences_at(rows, nearest->corners[k]), nearest->shares[k]);
    }
}

void mt_mix_trim(mt_mix *mix, uint32_t most, double floor) {
    double total = 0;
    for (uint32_t i = 0; i < mix->count; i++) {
        const mt_joint_weight pair = mix->pairs[i];
        uint32_t place = i;
        for (; place > 0 && mix->pairs[place - 1].weight < pair.weight; place--) {
            mix->pairs[place] = mix->pairs[place - 1];
        }
        mix->pairs[place] = pair;
        total += pair.weight;
    }
    if (mix->count == 0) {
        return;
    }
    const float dropped = mix->count > most ? mix->pairs[most].weight : 0;
    const float loss = MT_MIN(MT_MAX(dropped, (float)(floor * total)), mix->pairs[0].weight / 2);
    uint32_t kept = 0;
    for (; kept < MT_MIN(mix->count, most) && mix->pairs[kept].weight > loss; kept++) {
        mix->pairs[kept].weight -= loss;
    }
    mix->count = kept;
}

typedef struct making {
    mt_row_maker *make;
    const void *user;
    mt_weight_table *blocks;
} making;

static mt_status make_block(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const making *job = user;
    for (size_t row = begin; row < end; row++) {
        mt_mix mix;
        mix.count = 0;
        job->make(job->user, row, &mix);
        MT_TRY(mt_weight_table_add(&job->blocks[begin / BLOCK_ROWS], mix.pairs, mix.count, NULL));
    }
    return MT_OK;
}

mt_status mt_make_rows(size_t count, mt_row_maker *make, const void *user, mt_pool *pool,
                       mt_weight_table *table) {
    making job = {make, user, NULL};
    MT_TRY(mt_resize_zeroed(job.blocks, mt_block_count(count, BLOCK_ROWS)));
    mt_status status = mt_for_blocks(pool, count, BLOCK_ROWS, make_block, &job);
    for (size_t row = 0; row < count && status == MT_OK; row++) {
        status = mt_weight_table_add_row(
            table, mt_influences_at(&job.blocks[row / BLOCK_ROWS], row % BLOCK_ROWS));
    }
    for (size_t i = 0; i < mt_count(job.blocks); i++) {
        mt_weight_table_free(&job.blocks[i]);
    }
    mt_release(job.blocks);
    return status;
}
