/* Simplifying. Edges collapse onto one of their ends, so each vertex that remains keeps its own
 * attributes, weights and morphs. */
#include "base/threads/pipeline.h"
#include "buffers/optimize/hubs.h"
#include "buffers/optimize/meshopt.h"
#include "buffers/simplify/simplifier.h"
#include "mesh/coincident.h"
#include "mesh/edit/rebuild.h"

#include <meshtool/edit.h>

/* As a share of the submesh's size: in effect, the ratio alone decides. */
#define MAX_ERROR 1.0F

typedef struct simplifying {
    const mt_model *model;
    double ratio;
    mt_pool *pool;
    mt_meshopt meshopt;
    uint32_t *points; /* per position: the first at the same point */
    bool *shared;     /* per point: several submeshes meet there */
    uint32_t *indices;
    uint32_t *faces; /* per vertex of the patch: a face that uses it */
    bool *on_divide; /* and whether faces of another run do too */
    size_t before, after;
} simplifying;

static mt_status find_shared_points(simplifying *s) {
    const mt_model *model = s->model;
    MT_TRY(mt_find_coincident(model, s->pool, &s->points));
    MT_TRY(mt_resize_zeroed(s->shared, mt_count(s->points)));
    uint32_t *users = NULL; /* per point: the latest run there, from 1 */
    MT_TRY(mt_resize_zeroed(users, mt_count(s->points)));
    for (size_t r = 0; r < mt_count(model->runs); r++) {
        const mt_run *run = &model->runs[r];
        const uint32_t end = model->face_starts[mt_run_end(model, r)];
        for (uint32_t corner = model->face_starts[run->first_face]; corner < end; corner++) {
            const uint32_t point = s->points[model->corner_positions[corner]];
            const mt_run *other = users[point] ? &model->runs[users[point] - 1] : run;
            s->shared[point] |=
                other->material != run->material || other->primitive != run->primitive;
            users[point] = (uint32_t)r + 1;
        }
    }
    mt_release(users);
    return MT_OK;
}

/* meshoptimizer never moves a vertex that has an unconnected twin at its position. Its option for
 * locking borders would also freeze open edges, and miss a submesh that stands on another. */
static mt_status pin_shared_vertices(const simplifying *s, mt_patch *patch) {
    for (size_t vertex = 0; vertex < mt_count(patch->corners); vertex++) {
        if (s->shared[s->points[s->model->corner_positions[patch->corners[vertex]]]]) {
            float twin[3];
            memcpy(twin, patch->positions + 3 * vertex, sizeof twin);
            MT_TRY(mt_append(patch->positions, twin, 3));
        }
    }
    return MT_OK;
}

/* A new triangle takes its object and groups from one of its vertices: if it can, from one that is
 * not on the divide between two. */
static mt_status adopt_triangles(simplifying *s, mt_patch *patch, size_t count) {
    MT_TRY(mt_resize_to_none(&s->faces, mt_count(patch->corners)));
    MT_TRY(mt_resize(s->on_divide, mt_count(patch->corners)));
    for (size_t i = 0; i < mt_count(patch->indices); i++) {
        const uint32_t vertex = patch->indices[i], face = patch->origins[i / 3];
        if (s->faces[vertex] == MT_NONE) {
            s->faces[vertex] = face;
        }
        /* Faces ascend, so the last use of a vertex decides. */
        s->on_divide[vertex] =
            face >= mt_run_end(s->model, mt_run_of_face(s->model, s->faces[vertex]));
    }
    for (size_t i = 0; i < count; i += 3) {
        const uint32_t *at = s->indices + i;
        const uint32_t vertex = !s->on_divide[at[0]] ? at[0] : !s->on_divide[at[1]] ? at[1] : at[2];
        patch->origins[i / 3] = s->faces[vertex];
    }
    memcpy(patch->indices, s->indices, count * sizeof *s->indices);
    mt_truncate(patch->indices, count);
    mt_truncate(patch->origins, count / 3);
    return MT_OK;
}

static mt_status simplify_patch(void *user, mt_patch *patch) {
    simplifying *s = user;
    const size_t count = mt_count(patch->indices), triangles = count / 3;
    MT_TRY(mt_split_hubs(patch));
    MT_TRY(pin_shared_vertices(s, patch));
    MT_TRY(mt_resize(s->indices, count));
    const size_t vertex_count = mt_count(patch->positions) / 3;
    size_t kept = 0;
    /* The last collapses of a small closed shape leave nothing, and no submesh may vanish. */
    for (size_t target = (size_t)MT_MAX(round((double)triangles * s->ratio), 1);
         kept == 0 && target < triangles; target *= 2) {
        MT_TRY(mt_meshopt_check_memory(count, vertex_count));
        kept = s->meshopt.simplify(s->indices, patch->indices, count, patch->positions,
                                   vertex_count, 3 * sizeof(float), 3 * target, MAX_ERROR, 0, NULL);
    }
    if (kept > 0 && kept < count) {
        MT_TRY(adopt_triangles(s, patch, kept));
    }
    s->before += triangles;
    s->after += mt_count(patch->origins);
    return MT_OK;
}

static mt_status simplify(simplifying *s, mt_model *model, const mt_context *context) {
    MT_TRY(find_shared_points(s));
    const mt_corner_keys keys = mt_model_corner_keys(model);
    MT_TRY(mt_edit_patches(model, &keys, simplify_patch, s, s->pool));
    const double wanted = (double)s->before * s->ratio;
    if (mt_falls_short(s->after, wanted)) {
        mt_warn(context, MT_W_SIMPLIFY_LIMIT, mt_in_file(model->path),
                "kept %zu of %zu triangles, not %.0f: seams, hard edges and the borders between "
                "submeshes stay; smooth normals may free some",
                s->after, s->before, wanted);
    }
    return mt_model_drop_unused(model);
}

mt_status mt_model_simplify(mt_model *model, double ratio, const mt_context *context) {
    if (!(ratio > 0 && ratio <= 1)) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "the ratio to simplify to must be above 0 and at most 1");
    }
    if (model->weights.starts) {
        /* meshoptimizer sees only positions, and would take the rings out of a straight elbow. */
        return mt_model_simplify_with(model, &(mt_simplify_options){.ratio = ratio}, context);
    }
    simplifying s = {.model = model, .ratio = ratio, .pool = mt_pool_of(context)};
    MT_TRY(mt_meshopt_load(&s.meshopt, context));
    /* Seams cannot move freely, and a value that a file merely repeats is no seam. */
    MT_TRY(mt_model_weld(model, 0, context));
    MT_TRY(mt_model_set_primitive(model, MT_TRIANGLES, context));
    const mt_status status = simplify(&s, model, context);
    mt_release(s.points);
    mt_release(s.shared);
    mt_release(s.indices);
    mt_release(s.faces);
    mt_release(s.on_divide);
    return status;
}
