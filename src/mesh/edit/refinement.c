#include "mesh/edit/refinement.h"

#include "base/distinct.h"

static mt_status add_edges(mt_refinement *step, mt_distinct *seen, uint32_t face) {
    const uint32_t first = step->model->face_starts[face];
    const uint32_t end = step->model->face_starts[face + 1];
    for (uint32_t corner = first; corner < end; corner++) {
        const uint32_t from = step->corner_points[corner];
        const uint32_t to = step->corner_points[mt_next_corner(step->model, face, corner)];
        const uint32_t ends[2] = {MT_MIN(from, to), MT_MAX(from, to)};
        uint32_t edge;
        MT_TRY(mt_distinct_add(seen, ends, sizeof ends, &edge));
        if (edge == mt_count(step->edges)) {
            MT_TRY(mt_push(step->edges, (mt_refined_edge){{ends[0], ends[1]}, 0}));
        }
        step->edges[edge].polygon_count++;
        step->corner_edges[corner] = edge;
    }
    return mt_push(step->polygons, face);
}

mt_status mt_refinement_build(mt_refinement *step) {
    const mt_model *model = step->model;
    mt_distinct seen = {0};
    mt_status status = mt_resize(step->corner_edges, mt_count(model->corner_positions));
    for (size_t run = 0; run < mt_count(model->runs); run++) {
        const uint32_t end =
            model->runs[run].primitive == MT_TRIANGLES ? mt_run_end(model, run) : 0;
        for (uint32_t face = model->runs[run].first_face; status == MT_OK && face < end; face++) {
            status = add_edges(step, &seen, face);
        }
    }
    mt_distinct_free(&seen);
    return status;
}

void mt_refinement_free(mt_refinement *step) {
    mt_release(step->polygons);
    mt_release(step->edges);
    mt_release(step->corner_edges);
}

const uint32_t *mt_refined_parents(const mt_refinement *step, size_t new_point, size_t *count) {
    const size_t edge = new_point - step->point_count;
    if (edge < mt_count(step->edges)) {
        *count = 2;
        return step->edges[edge].ends;
    }
    const uint32_t face = step->polygons[edge - mt_count(step->edges)];
    *count = mt_face_size(step->model, face);
    return &step->corner_points[step->model->face_starts[face]];
}

typedef struct valence {
    uint32_t edges, sharp_edges, polygons;
} valence;

/* Each new value is a weighted sum of others. Weighing before adding cannot overflow. */
typedef struct sums {
    const mt_refinement *step;
    size_t width;
    const double *old;
    double *refined;
    valence *valences;
} sums;

static void add_share(const sums *all, size_t to, const double *values, size_t from, double share) {
    for (size_t i = 0; i < all->width; i++) {
        all->refined[to * all->width + i] += share * values[from * all->width + i];
    }
}

static void count_valences(const sums *all) {
    const mt_refinement *step = all->step;
    for (size_t point = step->point_count; point < mt_refined_count(step); point++) {
        const size_t edge = point - step->point_count;
        const bool is_edge = edge < mt_count(step->edges);
        size_t count;
        const uint32_t *parents = mt_refined_parents(step, point, &count);
        for (size_t i = 0; i < count; i++) {
            valence *at = &all->valences[parents[i]];
            at->edges += is_edge;
            at->sharp_edges += is_edge && step->edges[edge].polygon_count != 2;
            at->polygons += !is_edge;
        }
    }
}

typedef enum point_kind { FIXED, ON_CREASE, SMOOTH } point_kind;

static point_kind kind_of(valence at, mt_refinement_rule rule) {
    if (at.edges > 0 && at.sharp_edges < 2) {
        return SMOOTH;
    }
    return at.sharp_edges == 2 && rule == MT_REFINE_SMOOTH ? ON_CREASE : FIXED;
}

/* Adds the polygon's middle to its edges and its corners. */
static void spread_polygon(const sums *all, size_t polygon, mt_refinement_rule rule) {
    const mt_refinement *step = all->step;
    const size_t middle = step->point_count + mt_count(step->edges) + polygon;
    const uint32_t *starts = &step->model->face_starts[step->polygons[polygon]];
    for (uint32_t corner = starts[0]; corner < starts[1]; corner++) {
        const uint32_t edge = step->corner_edges[corner];
        const valence at = all->valences[step->corner_points[corner]];
        if (step->edges[edge].polygon_count == 2) {
            add_share(all, step->point_count + edge, all->refined, middle, 0.25);
        }
        if (kind_of(at, rule) == SMOOTH) {
            add_share(all, step->corner_points[corner], all->refined, middle,
                      1 / ((double)at.edges * at.polygons));
        }
    }
}

/* Adds each end of the edge to its middle and to the other end. */
static void spread_edge(const sums *all, size_t index, mt_refinement_rule rule) {
    const mt_refined_edge edge = all->step->edges[index];
    const bool is_sharp = edge.polygon_count != 2;
    for (size_t side = 0; side < 2; side++) {
        const valence at = all->valences[edge.ends[side]];
        const point_kind kind = kind_of(at, rule);
        add_share(all, all->step->point_count + index, all->old, edge.ends[side],
                  is_sharp ? 0.5 : 0.25);
        if (kind == SMOOTH || (kind == ON_CREASE && is_sharp)) {
            add_share(all, edge.ends[side], all->old, edge.ends[!side],
                      kind == SMOOTH ? 1 / ((double)at.edges * at.edges) : 0.125);
        }
    }
}

static void sum_up(const sums *all, mt_refinement_rule rule) {
    const mt_refinement *step = all->step;
    const bool is_linear = rule == MT_REFINE_LINEAR;
    const size_t first_mean = step->point_count + (is_linear ? 0 : mt_count(step->edges));
    for (size_t point = first_mean; point < mt_refined_count(step); point++) {
        size_t count;
        const uint32_t *parents = mt_refined_parents(step, point, &count);
        for (size_t i = 0; i < count; i++) {
            add_share(all, point, all->old, parents[i], 1 / (double)count);
        }
    }
    if (!is_linear) {
        count_valences(all);
        for (size_t polygon = 0; polygon < mt_count(step->polygons); polygon++) {
            spread_polygon(all, polygon, rule);
        }
        for (size_t edge = 0; edge < mt_count(step->edges); edge++) {
            spread_edge(all, edge, rule);
        }
    }
    for (size_t point = 0; point < step->point_count; point++) {
        const valence at = all->valences[point];
        const point_kind kind = kind_of(at, rule);
        add_share(all, point, all->old, point,
                  kind == SMOOTH      ? (at.edges - 2.0) / at.edges
                  : kind == ON_CREASE ? 0.75
                                      : 1);
    }
}

mt_status mt_refine(const mt_refinement *step, mt_refinement_rule rule, size_t width,
                    double **values) {
    sums all = {.step = step, .width = width, .old = *values};
    mt_status status = mt_resize_zeroed(all.valences, step->point_count);
    if (status == MT_OK) {
        status = mt_resize_zeroed(all.refined, mt_refined_count(step) * width);
    }
    if (status == MT_OK) {
        sum_up(&all, rule);
        mt_release(*values);
        *values = all.refined;
    }
    mt_release(all.valences);
    return status;
}

mt_status mt_refined_corners(const mt_refinement *step, uint32_t **corners) {
    const mt_model *model = step->model;
    const uint32_t first_edge = (uint32_t)step->point_count;
    MT_TRY(mt_reserve(*corners, 4 * mt_count(model->corner_positions)));
    for (size_t face = 0, polygon = 0; face < mt_face_count(model); face++) {
        const uint32_t first = model->face_starts[face];
        const uint32_t end = model->face_starts[face + 1];
        if (polygon == mt_count(step->polygons) || step->polygons[polygon] != face) {
            MT_TRY(mt_append(*corners, &step->corner_points[first], end - first));
            continue;
        }
        const uint32_t middle = first_edge + (uint32_t)(mt_count(step->edges) + polygon++);
        for (uint32_t corner = first, before = end - 1; corner < end; before = corner++) {
            const uint32_t quad[] = {step->corner_points[corner],
                                     first_edge + step->corner_edges[corner], middle,
                                     first_edge + step->corner_edges[before]};
            MT_TRY(mt_append(*corners, quad, 4));
        }
    }
    return MT_OK;
}
