/* Blocks of faces are weighed in parallel, and added to their points in order, so that the thread
 * count cannot show. */
#include "mesh/normals/point_normals.h"

#include "base/threads/pipeline.h"
#include "mesh/normals/angle_weights.h"
#include "mesh/normals/normals.h"

enum { BLOCK_FACES = 1 << 11, BLOCK_POINTS = 1 << 14 };

typedef struct block {
    size_t begin, end; /* faces */
    mt_dvec3 *shares;  /* per corner */
    mt_status status;
} block;

typedef struct summing {
    const mt_model *model;
    const uint32_t *firsts;
    block *blocks;  /* per worker */
    mt_dvec3 *sums; /* per point */
    mt_vertex_stream *normals;
} summing;

bool mt_is_one_smoothing_group(const mt_model *model) {
    uint32_t group = 0;
    for (size_t r = 0; r < mt_count(model->runs); r++) {
        const mt_run *run = &model->runs[r];
        if (run->primitive != MT_TRIANGLES) {
            continue;
        }
        if (run->smoothing == 0 || (group != 0 && run->smoothing != group)) {
            return false;
        }
        group = run->smoothing;
    }
    return true;
}

static bool take_block(void *user, size_t item, unsigned worker) {
    const summing *s = user;
    block *b = &s->blocks[worker];
    b->begin = item * BLOCK_FACES;
    b->end = MT_MIN(b->begin + BLOCK_FACES, mt_face_count(s->model));
    return b->begin < b->end;
}

static void weigh_block(void *user, unsigned worker) {
    const summing *s = user;
    const mt_model *model = s->model;
    block *b = &s->blocks[worker];
    const uint32_t *starts = model->face_starts;
    b->status = mt_resize(b->shares, starts[b->end] - starts[b->begin]);
    if (b->status != MT_OK) {
        return;
    }
    mt_dvec3 *share = b->shares;
    size_t run = mt_run_of_face(model, b->begin);
    for (size_t face = b->begin; face < b->end; face++) {
        run += face == mt_run_end(model, run);
        float normal[3];
        mt_face_normal(model, run, face, normal);
        const bool has_normal = mt_is_direction(normal);
        for (uint32_t corner = starts[face]; corner < starts[face + 1]; corner++) {
            s->normals->indices[corner] = s->firsts[model->corner_positions[corner]];
            *share++ = has_normal ? mt_corner_share(model, face, corner, mt_dvec3_of_floats(normal))
                                  : (mt_dvec3){0, 0, 0};
        }
    }
}

static mt_status add_block(void *user, unsigned worker) {
    const summing *s = user;
    const block *b = &s->blocks[worker];
    MT_TRY(b->status);
    const uint32_t *points = s->normals->indices + s->model->face_starts[b->begin];
    const size_t count = mt_count(b->shares);
    for (size_t i = 0; i < count; i++) {
        s->sums[points[i]] = mt_dvec3_add(s->sums[points[i]], b->shares[i]);
    }
    return MT_OK;
}

static void normalise_sums(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const summing *s = user;
    for (size_t point = begin; point < end; point++) {
        mt_normal_of_shares(s->sums[point], s->normals->values + 3 * point);
    }
}

static mt_status sum_shares(summing *s, mt_pool *pool) {
    const size_t point_count = mt_count(s->model->positions);
    MT_TRY(mt_resize_zeroed(s->blocks, mt_pool_size(pool)));
    MT_TRY(mt_resize_zeroed(s->sums, point_count));
    MT_TRY(mt_resize(s->normals->indices, mt_count(s->model->corner_positions)));
    MT_TRY(mt_resize(s->normals->values, 3 * point_count));
    MT_TRY(mt_pipeline_run(pool, &(mt_pipeline){take_block, weigh_block, add_block, s}));
    mt_parallel_for(pool, point_count, BLOCK_POINTS, normalise_sums, s);
    return MT_OK;
}

mt_status mt_point_normals(const mt_model *model, const uint32_t *firsts, mt_pool *pool,
                           mt_vertex_stream *normals) {
    summing s = {.model = model, .firsts = firsts, .normals = normals};
    const mt_status status = sum_shares(&s, pool);
    for (size_t worker = 0; worker < mt_count(s.blocks); worker++) {
        mt_release(s.blocks[worker].shares);
    }
    mt_release(s.blocks);
    mt_release(s.sums);
    return status;
}
