/* Setting a simplifier up: joining corners into points, and giving each point its planes. */
#include "buffers/simplify/simplifier.h"

#include "mesh/bounds.h"
#include "mesh/coincident.h"

#include <float.h>

/* How firmly an outline is held, against the faces beside it. */
#define BORDER_WEIGHT 4.0
#define SEAM_WEIGHT 1.0

static mt_corner_facts facts_of(const mt_simplifier *s, uint32_t corner) {
    mt_corner_facts facts = {0};
    s->read(s->user, corner, &facts);
    return facts;
}

/* A double holds 53 bits exactly. */
static double as_key(uint64_t hash) {
    return (double)(hash >> 11);
}

static size_t point_key(const void *user, uint32_t corner, double *numbers) {
    const mt_corner_facts facts = facts_of(user, corner);
    memcpy(numbers, &facts.position, sizeof facts.position);
    /* Parts that touch, but follow different joints, must stay apart. */
    numbers[3] = facts.skin.joints[0];
    numbers[4] = round(facts.skin.weights[0] * 16.0);
    return 5;
}

static size_t surface_key(const void *user, uint32_t corner, double *numbers) {
    const mt_simplifier *s = user;
    const mt_corner_facts facts = facts_of(s, corner);
    numbers[0] = s->source_points[corner];
    numbers[1] = facts.submesh;
    numbers[2] = as_key(facts.surface);
    return 3;
}

static size_t normal_key(const void *user, uint32_t corner, double *numbers) {
    const mt_simplifier *s = user;
    const mt_corner_facts facts = facts_of(s, corner);
    numbers[0] = s->source_points[corner];
    numbers[1] = as_key(mt_hash(facts.normal, sizeof facts.normal));
    return 2;
}

/* Positions are halved first, so that no difference of two overflows. */
static void fit_unit_cube(mt_point *points) {
    mt_bounds bounds = MT_EMPTY_BOUNDS;
    for (size_t i = 0; i < mt_count(points); i++) {
        points[i].position = mt_dvec3_scale(points[i].position, 0.5);
        mt_bounds_add(&bounds, points[i].position);
    }
    const double size = MT_MAX(mt_bounds_longest_side(bounds), DBL_MIN);
    const mt_dvec3 origin = {bounds.min[0], bounds.min[1], bounds.min[2]};
    for (size_t i = 0; i < mt_count(points); i++) {
        points[i].position = mt_dvec3_scale(mt_dvec3_sub(points[i].position, origin), 1 / size);
    }
}

static mt_status find_points(mt_simplifier *s) {
    MT_TRY(mt_find_equal(s->corner_count, point_key, s, s->pool, &s->source_points));
    for (uint32_t corner = 0; corner < s->corner_count; corner++) {
        const uint32_t first = s->source_points[corner];
        if (first < corner) {
            s->source_points[corner] = s->source_points[first];
            continue;
        }
        const mt_corner_facts facts = facts_of(s, corner);
        s->source_points[corner] = (uint32_t)mt_count(s->points);
        MT_TRY(
            mt_push(s->points,
                    (mt_point){.position = facts.position, .skin = facts.skin, .corner = corner}));
    }
    fit_unit_cube(s->points);
    return mt_append_all(s->corner_points, s->source_points);
}

void mt_simplifier_remove(mt_simplifier *s, size_t triangle) {
    memset(s->corner_points + 3 * triangle, 0xFF, 3 * sizeof *s->corner_points);
    s->submesh_counts[s->submeshes[triangle]]--;
    s->triangle_count--;
}

static mt_status count_triangles(mt_simplifier *s) {
    s->triangle_count = s->corner_count / 3;
    MT_TRY(mt_resize(s->submeshes, s->triangle_count));
    MT_TRY(mt_resize_zeroed(s->submesh_counts, s->submesh_count));
    for (uint32_t triangle = 0; triangle < mt_count(s->submeshes); triangle++) {
        s->submeshes[triangle] = facts_of(s, 3 * triangle).submesh;
        s->submesh_counts[s->submeshes[triangle]]++;
    }
    for (size_t triangle = 0; triangle < mt_count(s->submeshes); triangle++) {
        const uint32_t *at = s->corner_points + 3 * triangle;
        const bool is_collapsed = at[0] == at[1] || at[1] == at[2] || at[2] == at[0];
        if (is_collapsed && s->submesh_counts[s->submeshes[triangle]] > 1) {
            mt_simplifier_remove(s, triangle);
        }
    }
    return MT_OK;
}

mt_status mt_simplifier_find_fans(mt_simplifier *s) {
    mt_buckets_free(&s->fans);
    return mt_buckets_fill(&s->fans, s->corner_points, s->corner_count, mt_count(s->points));
}

/* How firmly to hold the edge that leaves this corner. */
static double edge_weight(const mt_simplifier *s, uint32_t corner) {
    const uint32_t *starts = s->fans.starts, *surfaces = s->layers[MT_LAYER_SURFACE];
    uint32_t near = corner, far = mt_corner_after(corner, 1);
    if (starts[s->corner_points[near] + 1] - starts[s->corner_points[near]] > MT_MAX_FAN) {
        near = far;
        far = corner;
    }
    const uint32_t first = starts[s->corner_points[near]], end = starts[s->corner_points[near] + 1];
    double weight = BORDER_WEIGHT;
    for (uint32_t i = first; i < end && end - first <= MT_MAX_FAN; i++) {
        const uint32_t other = s->fans.items[i];
        for (uint32_t steps = 1; other != near && steps < 3; steps++) {
            const uint32_t other_far = mt_corner_after(other, steps);
            if (s->corner_points[other_far] == s->corner_points[far]) {
                const bool joins =
                    surfaces[other] == surfaces[near] && surfaces[other_far] == surfaces[far];
                weight = MT_MIN(weight, joins ? 0 : SEAM_WEIGHT);
            }
        }
    }
    return weight;
}

/* Where weights change, the mesh will bend, so its points are held from sliding up that slope. */
static void hold_bend(mt_point *const ends[3], mt_dvec3 normal, double weight) {
    const double rises[2] = {mt_skin_difference(&ends[0]->skin, &ends[1]->skin),
                             mt_skin_difference(&ends[0]->skin, &ends[2]->skin)};
    const double rise = MT_MAX(rises[0], rises[1]);
    const mt_dvec3 contour =
        mt_dvec3_sub(mt_dvec3_scale(mt_dvec3_sub(ends[1]->position, ends[0]->position), rises[1]),
                     mt_dvec3_scale(mt_dvec3_sub(ends[2]->position, ends[0]->position), rises[0]));
    for (size_t i = 0; rise > 0 && i < 3; i++) {
        const mt_quadric wall = mt_quadric_of_plane(mt_dvec3_unit(mt_dvec3_cross(contour, normal)),
                                                    ends[i]->position, weight * rise * rise);
        mt_quadric_add(&ends[i]->quadric, &wall);
    }
}

/* Planes weigh by length, not by area, so that thin parts are not the first to go. */
static void add_planes(mt_simplifier *s, uint32_t first_corner) {
    mt_point *ends[3];
    for (uint32_t i = 0; i < 3; i++) {
        ends[i] = &s->points[s->corner_points[first_corner + i]];
    }
    const mt_dvec3 cross = mt_dvec3_cross(mt_dvec3_sub(ends[1]->position, ends[0]->position),
                                          mt_dvec3_sub(ends[2]->position, ends[0]->position));
    const mt_dvec3 normal = mt_dvec3_unit(cross);
    const mt_quadric face =
        mt_quadric_of_plane(normal, ends[0]->position, sqrt(mt_dvec3_length(cross)));
    hold_bend(ends, normal, face.weight);
    for (uint32_t i = 0; i < 3; i++) {
        mt_point *from = ends[i], *to = ends[(i + 1) % 3];
        mt_quadric_add(&from->quadric, &face);
        const double weight = edge_weight(s, first_corner + i);
        if (weight == 0) {
            continue;
        }
        const mt_dvec3 edge = mt_dvec3_sub(to->position, from->position);
        const mt_quadric wall = mt_quadric_of_plane(mt_dvec3_unit(mt_dvec3_cross(edge, normal)),
                                                    from->position, weight * mt_dvec3_length(edge));
        mt_quadric_add(&from->quadric, &wall);
        mt_quadric_add(&to->quadric, &wall);
        from->on_border |= weight == BORDER_WEIGHT;
        to->on_border |= weight == BORDER_WEIGHT;
    }
}

mt_status mt_simplifier_begin(mt_simplifier *s) {
    MT_TRY(find_points(s));
    MT_TRY(mt_find_equal(s->corner_count, surface_key, s, s->pool, &s->layers[MT_LAYER_SURFACE]));
    MT_TRY(mt_find_equal(s->corner_count, normal_key, s, s->pool, &s->layers[MT_LAYER_NORMAL]));
    MT_TRY(count_triangles(s));
    MT_TRY(mt_simplifier_find_fans(s));
    for (uint32_t corner = 0; corner < s->corner_count; corner += 3) {
        if (s->corner_points[corner] != MT_NONE) {
            add_planes(s, corner);
        }
    }
    return MT_OK;
}

void mt_simplifier_free(mt_simplifier *s) {
    mt_release(s->points);
    mt_release(s->source_points);
    mt_release(s->corner_points);
    for (size_t layer = 0; layer < MT_LAYER_COUNT; layer++) {
        mt_release(s->layers[layer]);
    }
    mt_release(s->submeshes);
    mt_release(s->submesh_counts);
    mt_buckets_free(&s->fans);
}
