/* The rules that look at one polygon at a time. */
#include "inspect/check.h"

#include "base/sort.h"
#include "base/threads/parallel.h"
#include "mesh/coincident.h"
#include "mesh/triangulate/triangulate.h"

#include <float.h>

typedef struct face_scan {
    mt_checker *checker;
    uint32_t *sorted; /* the checker's `points`, in ascending order within each face */
    uint32_t *hashes; /* per face: of those points, and its object */
    mt_index_table distinct_faces;
    uint32_t face; /* the one being looked at */
} face_scan;

static double largest_component(mt_dvec3 a) {
    const double xy = MT_MAX(fabs(a.x), fabs(a.y));
    return MT_MAX(xy, fabs(a.z));
}

/* Whether rounding the corners of a flattened polygon could account for all of this area. */
static bool is_degenerate(const mt_model *model, uint32_t face, mt_dvec3 area) {
    const uint32_t *corners = model->corner_positions + model->face_starts[face];
    const mt_dvec3 first = model->positions[corners[0]];
    double span = 0;
    for (size_t i = 1; i < mt_face_size(model, face); i++) {
        const double reach = largest_component(mt_dvec3_sub(model->positions[corners[i]], first));
        span = MT_MAX(span, reach);
    }
    return largest_component(area) <= 4 * DBL_EPSILON * (largest_component(first) + span) * span;
}

static bool has_bad_normal(const mt_model *model, uint32_t face, mt_dvec3 facing) {
    const double rounding = 1e-3; /* lets a normal that lies in the face's plane pass */
    for (size_t corner = model->face_starts[face]; corner < model->face_starts[face + 1];
         corner++) {
        const float *value = mt_corner_value(model, MT_STREAM_NORMAL, corner);
        if (!value) {
            continue;
        }
        const mt_dvec3 normal = mt_dvec3_of_floats(value);
        const double length = mt_dvec3_length(normal);
        if (length == 0 || mt_dvec3_dot(normal, facing) < -rounding * length) {
            return true;
        }
    }
    return false;
}

static bool has_same_points(const void *key, uint32_t other) {
    const face_scan *scan = key;
    const mt_model *model = scan->checker->model;
    const size_t size = mt_face_size(model, scan->face);
    return size == mt_face_size(model, other) &&
           scan->checker->objects[scan->face] == scan->checker->objects[other] &&
           memcmp(scan->sorted + model->face_starts[scan->face],
                  scan->sorted + model->face_starts[other], size * sizeof *scan->sorted) == 0;
}

static mt_status look_at_face(face_scan *scan) {
    mt_checker *checker = scan->checker;
    const mt_model *model = checker->model;
    const uint32_t face = scan->face;
    const mt_dvec3 area = mt_face_area_vector(model, face);
    const bool degenerate = is_degenerate(model, face, area);
    if (degenerate) {
        mt_tally_add(&checker->tallies[MT_W_DEGENERATE_FACE], face, MT_NONE);
    }
    checker->area += mt_dvec3_length(area);
    if (model->streams[MT_STREAM_NORMAL].indices &&
        has_bad_normal(model, face, degenerate ? (mt_dvec3){0, 0, 0} : mt_dvec3_unit(area))) {
        mt_tally_add(&checker->tallies[MT_W_BAD_NORMAL], face, MT_NONE);
        checker->badly_lit_area += mt_dvec3_length(area);
    }

    const uint32_t *points = scan->sorted + model->face_starts[face];
    const size_t size = mt_face_size(model, face);
    size_t distinct = 1;
    for (size_t i = 1; i < size; i++) {
        distinct += points[i] != points[i - 1];
    }
    if (distinct < 3) {
        return MT_OK;
    }
    const uint32_t hash = scan->hashes[face];
    const uint32_t twin = mt_index_table_find(&scan->distinct_faces, hash, has_same_points, scan);
    if (twin != MT_NONE) {
        mt_tally_add(&checker->tallies[MT_W_DUPLICATE_FACE], face, twin);
        checker->back_to_back += mt_dvec3_dot(area, mt_face_area_vector(model, twin)) <= 0;
        return MT_OK;
    }
    MT_TRY(mt_index_table_add(&scan->distinct_faces, hash, face));
    return mt_push(checker->surface, face);
}

static mt_status find_points(mt_checker *checker) {
    const mt_model *model = checker->model;
    MT_TRY(mt_resize(checker->points, mt_count(model->corner_positions)));
    uint32_t *firsts = NULL;
    const mt_status status = mt_find_coincident(model, checker->pool, &firsts);
    for (size_t corner = 0; status == MT_OK && corner < mt_count(checker->points); corner++) {
        checker->points[corner] = firsts[model->corner_positions[corner]];
    }
    mt_release(firsts);
    return status;
}

static void hash_range(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const face_scan *scan = user;
    const mt_model *model = scan->checker->model;
    for (size_t face = begin; face < end; face++) {
        uint32_t *points = scan->sorted + model->face_starts[face];
        const size_t size = mt_face_size(model, face);
        memcpy(points, scan->checker->points + model->face_starts[face], size * sizeof *points);
        mt_sort_few(points, size, sizeof *points, mt_compare_indices);
        scan->hashes[face] =
            (uint32_t)mt_hash(points, size * sizeof *points) + scan->checker->objects[face];
    }
}

static mt_status hash_faces(face_scan *scan) {
    mt_checker *checker = scan->checker;
    const mt_model *model = checker->model;
    MT_TRY(mt_resize(scan->sorted, mt_count(checker->points)));
    MT_TRY(mt_resize(scan->hashes, mt_face_count(model)));
    MT_TRY(mt_resize(checker->objects, mt_face_count(model)));
    for (size_t run = 0; run < mt_count(model->runs); run++) {
        const size_t end = mt_run_end(model, run);
        for (size_t face = model->runs[run].first_face; face < end; face++) {
            checker->objects[face] = model->runs[run].object;
        }
    }
    mt_parallel_for(checker->pool, mt_face_count(model), 1 << 15, hash_range, scan);
    return MT_OK;
}

static mt_status scan_polygons(face_scan *scan) {
    enum { FACES_AHEAD = 16 };
    const mt_model *model = scan->checker->model;
    MT_TRY(find_points(scan->checker));
    MT_TRY(hash_faces(scan));
    MT_TRY(mt_index_table_reserve(&scan->distinct_faces, mt_face_count(model)));
    for (size_t run = 0; run < mt_count(model->runs); run++) {
        const uint32_t end =
            model->runs[run].primitive == MT_TRIANGLES ? mt_run_end(model, run) : 0;
        for (scan->face = model->runs[run].first_face; scan->face < end; scan->face++) {
            if (end - scan->face > FACES_AHEAD) {
                mt_index_table_prefetch(&scan->distinct_faces,
                                        scan->hashes[scan->face + FACES_AHEAD]);
            }
            MT_TRY(look_at_face(scan));
        }
    }
    return MT_OK;
}

mt_status mt_check_faces(mt_checker *checker) {
    face_scan scan = {.checker = checker};
    const mt_status status = scan_polygons(&scan);
    mt_release(scan.sorted);
    mt_release(scan.hashes);
    mt_index_table_free(&scan.distinct_faces);
    return status;
}
