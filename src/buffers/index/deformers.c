/* Carrying morph targets and blendings from positions over to vertices. */
#include "buffers/index/deformers.h"

#include "buffers/index/lazy_mesh.h"
#include "mesh/morphs.h"

typedef struct carrying {
    const mt_indexed_mesh *mesh;
    bool flip_v;
    uint32_t *positions; /* per vertex */
    mt_buckets vertices; /* by position */
} carrying;

static mt_status carry_target(const carrying *c, mt_morph_target from, mt_morph_target *to) {
    const mt_indexed_mesh *mesh = c->mesh;
    from.normals = mesh->normals || mesh->tangents ? from.normals : NULL;
    from.tangents = mesh->tangents ? from.tangents : NULL;
    from.texcoords = mesh->texcoords ? from.texcoords : NULL;
    MT_TRY(mt_morph_target_spread(&from, &c->vertices, to));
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
            MT_TRY(carry_target(c, model->morph_targets[i], &deformers->morph_targets[i]));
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

    return status;
}

void mt_deformers_free(const struct mt_deformers *deformers) {
    if (deformers) {
        mt_morph_targets_free(deformers->morph_targets);
        mt_release_const(deformers->blendings);
        free((void *)deformers);
    }
}
