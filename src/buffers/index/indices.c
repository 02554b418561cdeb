/* Writing the index buffer. A face's place in it follows from corner counts alone, so blocks of
 * faces are independent. */
#include "base/cpu.h"
#include "base/os.h"
#include "base/threads/parallel.h"
#include "buffers/index/lazy_mesh.h"
#include "mesh/submeshes.h"
#include "mesh/triangulate/triangulate.h"

enum { BLOCK_FACES = 1 << 13, PREFETCH_CORNERS = 128 };

/* Passed by value, so that the loops keep it in registers. */
typedef struct indexer {
    const mt_model *model;
    mt_numbering numbering;
    uint32_t *vertex_corners;
} indexer;

typedef struct indexing {
    indexer indexer;
    const size_t *run_starts;
    uint32_t *indices;
} indexing;

/* Threads may race to name a vertex's corner. All of its corners are alike, so any may win. */
MT_ALWAYS_INLINE uint32_t use_corner(indexer x, uint32_t corner) {
    const uint32_t vertex = mt_vertex_of(&x.numbering, corner);
    if (x.vertex_corners) {
        __atomic_store_n(&x.vertex_corners[vertex], corner, __ATOMIC_RELAXED);
    }
    return vertex;
}

static void index_corners(indexer x, uint32_t begin, uint32_t end, uint32_t *out) {
    if (!x.numbering.firsts && !x.vertex_corners) {
        memcpy(out, x.numbering.positions + begin, (end - begin) * sizeof *out);
        return;
    }
    for (uint32_t corner = begin; corner < end; corner++) {
        *out++ = use_corner(x, corner);
    }
}

static void index_polylines(indexer x, size_t begin, size_t end, uint32_t *out) {
    const uint32_t *starts = x.model->face_starts;
    for (size_t face = begin; face < end; face++) {
        for (uint32_t corner = starts[face] + 1; corner < starts[face + 1]; corner++) {
            *out++ = use_corner(x, corner - 1);
            *out++ = use_corner(x, corner);
        }
    }
}

static mt_status index_polygons(indexer x, mt_triangulator *triangulator, size_t begin, size_t end,
                                uint32_t *out) {
    const uint32_t *starts = x.model->face_starts;
    const mt_dvec3 *points = x.model->positions;
    for (size_t face = begin; face < end; face++) {
        const uint32_t first = starts[face], size = starts[face + 1] - first;
        const uint32_t *at = x.numbering.positions + first;
        const size_t count = 3 * (size_t)(size - 2);
        if (first + PREFETCH_CORNERS < starts[end]) {
            __builtin_prefetch(&points[at[PREFETCH_CORNERS]]);
            __builtin_prefetch(&points[at[PREFETCH_CORNERS - 2]]);
        }
        if (size == 3) {
            out[0] = use_corner(x, first);
            out[1] = use_corner(x, first + 1);
            out[2] = use_corner(x, first + 2);
        } else if (size == 4 && mt_quad_splits_from_first(points[at[0]], points[at[1]],
                                                          points[at[2]], points[at[3]])) {
            out[0] = out[3] = use_corner(x, first);
            out[1] = use_corner(x, first + 1);
            out[2] = out[4] = use_corner(x, first + 2);
            out[5] = use_corner(x, first + 3);
        } else {
            MT_TRY(mt_triangulate_face(triangulator, x.model, face, out));
            for (size_t i = 0; i < count; i++) {
                out[i] = use_corner(x, out[i]);
            }
        }
        out += count;
    }
    return MT_OK;
}

static mt_status index_block(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const indexing *job = user;
    const mt_model *model = job->indexer.model;
    mt_triangulator triangulator = {0};
    mt_status status = MT_OK;
    for (size_t r = mt_run_of_face(model, begin); begin < end && status == MT_OK; r++) {
        const mt_run *run = &model->runs[r];
        const size_t stop = MT_MIN(mt_run_end(model, r), end);
        const uint32_t first = model->face_starts[begin], last = model->face_starts[stop];
        uint32_t *out = job->indices + job->run_starts[r] +
                        mt_index_count(model, run->primitive, run->first_face, begin);
        const size_t count = mt_index_count(model, run->primitive, begin, stop);
        mt_os_prefault(out, count * sizeof *out);
        if (count == last - first) {
            index_corners(job->indexer, first, last, out);
        } else if (run->primitive == MT_LINES) {
            index_polylines(job->indexer, begin, stop, out);
        } else {
            status = index_polygons(job->indexer, &triangulator, begin, stop, out);
        }
        begin = stop;
    }
    mt_triangulator_free(&triangulator);
    return status;
}

/* Whether every face is one primitive, and already in submesh order. */
static bool corners_are_indices(const mt_model *model, const mt_submesh_plan *plan) {
    for (size_t r = 0; r < mt_count(model->runs); r++) {
        if (plan->run_starts[r] != model->face_starts[model->runs[r].first_face]) {
            return false;
        }
    }
    return plan->index_count == mt_count(model->corner_positions);
}

static mt_status write_indices(mt_lazy_mesh *lazy, const mt_numbering *numbering,
                               const mt_submesh_plan *plan, mt_pool *pool) {
    MT_TRY(mt_resize(lazy->indices, plan->index_count));
    indexing job = {{&lazy->model, *numbering, lazy->corners}, plan->run_starts, lazy->indices};
    return mt_for_blocks(pool, mt_face_count(&lazy->model), BLOCK_FACES, index_block, &job);
}

mt_status mt_lazy_mesh_index(mt_lazy_mesh *lazy, const mt_numbering *numbering, bool may_borrow,
                             mt_pool *pool) {
    mt_submesh_plan plan;
    mt_status status = mt_plan_submeshes(&lazy->model, &plan);
    if (status == MT_OK &&
        !(may_borrow && !lazy->corners && corners_are_indices(&lazy->model, &plan))) {
        status = write_indices(lazy, numbering, &plan, pool);
    }
    lazy->submeshes = plan.submeshes;
    plan.submeshes = NULL;
    mt_submesh_plan_free(&plan);
    return status;
}
