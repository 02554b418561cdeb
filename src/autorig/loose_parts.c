#include "autorig/loose_parts.h"

#include "mesh/buckets.h"

/* A part is small if its diagonal is below this, and sits on a surface that is within its own
 * diagonal plus the gap. */
#define SMALL_PART 0.08
#define WIDEST_GAP 0.02

typedef struct fastening {
    const mt_surface_graph *surface;
    const mt_weight_table *rows;
    mt_buckets nodes; /* by part */
    mt_bounds *bounds;
    bool *is_loose;
    uint32_t *host_triangles;
    mt_triangle_tree hosts;
    mt_weight_table part_rows; /* empty but for loose parts */
} fastening;

/* A robot's finger is small and loose too, but it has a bone of its own to follow. */
static bool holds_bone(const mt_bounds *bounds, const mt_bone *bones) {
    const mt_dvec3 middle = mt_bounds_middle(*bounds);
    for (size_t i = 0; i < mt_count(bones); i++) {
        mt_bounds grown = *bounds;
        mt_bounds_add(&grown, mt_nearest_on_bone(&bones[i], middle));
        if (mt_bounds_diagonal(grown) <= mt_bounds_diagonal(*bounds)) {
            return true;
        }
    }
    return false;
}

static mt_status sort_parts(fastening *job, const mt_bone *bones) {
    const mt_surface_graph *surface = job->surface;
    MT_TRY(mt_buckets_fill(&job->nodes, surface->parts, mt_count(surface->parts),
                           surface->part_count));
    MT_TRY(mt_resize(job->bounds, surface->part_count));
    MT_TRY(mt_resize(job->is_loose, surface->part_count));
    for (size_t part = 0; part < surface->part_count; part++) {
        mt_bounds *bounds = &job->bounds[part];
        *bounds = MT_EMPTY_BOUNDS;
        for (uint32_t i = job->nodes.starts[part]; i < job->nodes.starts[part + 1]; i++) {
            mt_bounds_add(bounds, surface->points[job->nodes.items[i]]);
        }
        job->is_loose[part] =
            mt_bounds_diagonal(*bounds) < SMALL_PART && !holds_bone(bounds, bones);
    }
    for (size_t i = 0; i < mt_count(surface->triangles); i += 3) {
        if (!job->is_loose[surface->parts[surface->triangles[i]]]) {
            MT_TRY(mt_append(job->host_triangles, surface->triangles + i, 3));
        }
    }
    return mt_triangle_tree_build(surface->points, job->host_triangles, &job->hosts);
}

static void make_part_row(const void *user, size_t part, mt_mix *mix) {
    const fastening *job = user;
    if (!job->is_loose[part]) {
        return;
    }
    const mt_nearest seat = mt_find_nearest(&job->hosts, mt_bounds_middle(job->bounds[part]));
    if (seat.distance < mt_bounds_diagonal(job->bounds[part]) + WIDEST_GAP) {
        mt_mix_add_nearest(mix, job->rows, &seat);
        return;
    }
    for (uint32_t i = job->nodes.starts[part]; i < job->nodes.starts[part + 1]; i++) {
        mt_mix_add_row(mix, mt_influences_at(job->rows, job->nodes.items[i]), 1);
    }
}

static mt_status fasten(fastening *job, const mt_bone *bones, mt_pool *pool,
                        mt_weight_table *fastened) {
    const mt_surface_graph *surface = job->surface;
    MT_TRY(sort_parts(job, bones));
    MT_TRY(mt_make_rows(surface->part_count, make_part_row, job, pool, &job->part_rows));
    for (size_t node = 0; node < mt_count(surface->parts); node++) {
        const uint32_t part = surface->parts[node];
        MT_TRY(mt_weight_table_add_row(fastened, job->is_loose[part]
                                                     ? mt_influences_at(&job->part_rows, part)
                                                     : mt_influences_at(job->rows, node)));
    }
    return MT_OK;
}

mt_status mt_fasten_loose_parts(const mt_surface_graph *surface, const mt_bone *bones,
                                mt_pool *pool, mt_weight_table *rows) {
    fastening job = {.surface = surface, .rows = rows};
    mt_weight_table fastened = {0};
    const mt_status status = fasten(&job, bones, pool, &fastened);
    mt_weight_table_free(rows);
    *rows = fastened;
    mt_buckets_free(&job.nodes);
    mt_release(job.bounds);
    mt_release(job.is_loose);
    mt_release(job.host_triangles);
    mt_triangle_tree_free(&job.hosts);
    mt_weight_table_free(&job.part_rows);
    return status;
}
