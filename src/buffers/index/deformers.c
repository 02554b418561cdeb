/* Carrying morph targets and blendings from positions over to vertices. */
#include "buffers/index/deformers.h"

#include "buffers/index/lazy_mesh.h"
#include "mesh/buckets.h"

typedef struct carrying {
    const mt_indexed_mesh *mesh;
    bool flip_v;
    uint32_t *positions; /* per vertex */
    mt_buckets vertices; /* by position */
    uint64_t *moves;     /* of one target: a vertex in the high half, and its entry in the low */
} carrying;

static int compare_moves(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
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

static mt_status carry_target(carrying *c, const mt_morph_target *from, mt_morph_target *to) {
    mt_truncate(c->moves, 0);
    for (size_t entry = 0; entry < mt_count(from->elements); entry++) {
        const uint32_t *range = &c->vertices.starts[from->elements[entry]];
        for (uint32_t i = range[0]; i < range[1]; i++) {
            MT_TRY(mt_push(c->moves, (uint64_t)c->vertices.items[i] << 32 | entry));
        }
    }
    const size_t count = mt_count(c->moves);
    if (count == 0) {
        return MT_OK;
    }
    qsort(c->moves, count, sizeof *c->moves, compare_moves);
    MT_TRY(mt_resize(to->elements, count));
    for (size_t i = 0; i < count; i++) {
        to->elements[i] = (uint32_t)(c->moves[i] >> 32);
    }
    const mt_indexed_mesh *mesh = c->mesh;
    MT_TRY(carry_deltas(c->moves, from->positions, 3, &to->positions));
    MT_TRY(carry_deltas(c->moves, mesh->normals || mesh->tangents ? from->normals : NULL, 3,
                        &to->normals));
    MT_TRY(carry_deltas(c->moves, mesh->tangents ? from->tangents : NULL, 3, &to->tangents));
    MT_TRY(carry_deltas(c->moves, mesh->texcoords ? from->texcoords : NULL, 2, &to->texcoords));
    for (size_t i = 1; c->flip_v && i < mt_count(to->texcoords); i += 2) {
        to->texcoords[i] = -to->texcoords[i];
    }
    return MT_OK;
}

static mt_status carry(carrying *c, const mt_lazy_mesh *lazy, struct mt_deformers *deformers) {
    const mt_model *model = &lazy->model;
    const size_t count = lazy->vertex_count;
    MT_TRY(mt_resize(c->positions, count));
    for (size_t vertex = 0; vertex < count; vertex++) {
        c->positions[vertex] = mt_lazy_mesh_lookup(lazy->corners, model->corner_positions, vertex);
    }
    if (model->blendings) {
        MT_TRY(mt_resize(deformers->blendings, count));
        for (size_t vertex = 0; vertex < count; vertex++) {
            deformers->blendings[vertex] = model->blendings[c->positions[vertex]];
        }
    }
    if (model->morph_targets) {
        MT_TRY(mt_buckets_fill(&c->vertices, c->positions, count, mt_count(model->positions)));
        MT_TRY(mt_resize_zeroed(deformers->morph_targets, mt_count(model->morph_targets)));
        for (size_t i = 0; i < mt_count(model->morph_targets); i++) {
            MT_TRY(carry_target(c, &model->morph_targets[i], &deformers->morph_targets[i]));
        }
        MT_TRY(mt_lazy_mesh_morph_directions(lazy, deformers->morph_targets));
        for (size_t i = 0; !c->mesh->normals && i < mt_count(model->morph_targets); i++) {
            mt_release(deformers->morph_targets[i].normals); /* only the tangents needed them */
        }
    }
    return MT_OK;
}

mt_status mt_lazy_mesh_add_deformers(const mt_lazy_mesh *lazy, mt_indexed_mesh *mesh) {
    if (!lazy->model.morph_targets && !lazy->model.blendings) {
        return MT_OK;
    }
    struct mt_deformers *deformers = calloc(1, sizeof *deformers);
    MT_TRY(mt_allocated(deformers));
    mesh->deformers = deformers;
    carrying c = {.mesh = mesh, .flip_v = lazy->flip_v};
    const mt_status status = carry(&c, lazy, deformers);
    mt_release(c.positions);
    mt_buckets_free(&c.vertices);
    mt_release(c.moves);
    return status;
}

void mt_deformers_free(const struct mt_deformers *deformers) {
    if (deformers) {
        mt_morph_targets_free(deformers->morph_targets);
        mt_release_const(deformers->blendings);
        free((void *)deformers);
    }
}
