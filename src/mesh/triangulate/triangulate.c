/* Triangles, quads and convex polygons are cut directly; the rest are flattened for ear clipping.
 */
#include "mesh/triangulate/triangulate.h"

#include "mesh/triangulate/ear_clip.h"

#include <float.h>

/* A face is planar if no corner is further than this share of its size from its plane. */
#define PLANAR 1e-6

typedef struct mt_triangulator_scratch {
    mt_dvec3 *offsets;
    mt_point2 *points;
    mt_ear_clipper clipper;
} scratch;

mt_dvec3 mt_face_area_vector(const mt_model *model, size_t face) {
    const uint32_t *corners = model->corner_positions + model->face_starts[face];
    const mt_dvec3 origin = model->positions[corners[0]];
    mt_dvec3 sum = {0, 0, 0}, previous = {0, 0, 0};
    for (uint32_t i = 1; i < mt_face_size(model, face); i++) {
        const mt_dvec3 offset = mt_dvec3_sub(model->positions[corners[i]], origin);
        sum = mt_dvec3_add(sum, mt_dvec3_cross(previous, offset));
        previous = offset;
    }
    return sum;
}

static void store_fan(uint32_t first, uint32_t count, uint32_t hub, uint32_t *corners) {
    for (uint32_t i = 1; i + 1 < count; i++) {
        *corners++ = first + hub;
        *corners++ = first + hub + i;
        *corners++ = first + (hub + i + 1 < count ? hub + i + 1 : 0);
    }
}

static double largest_coordinate(mt_dvec3 a) {
    return MT_MAX(fabs(a.x), MT_MAX(fabs(a.y), fabs(a.z)));
}

/* Moves the first corner to the origin and scales all into [-1/4, 1/4] by a power of two, so that
 * no product overflows or vanishes. Returns how far rounding may have moved a corner. */
static double normalise(const mt_model *model, size_t face, mt_dvec3 *offsets) {
    const uint32_t *corners = model->corner_positions + model->face_starts[face];
    const uint32_t count = mt_face_size(model, face);
    const mt_dvec3 origin = mt_dvec3_scale(model->positions[corners[0]], 0.5);
    double size = DBL_MIN;
    for (uint32_t i = 0; i < count; i++) {
        offsets[i] = mt_dvec3_sub(mt_dvec3_scale(model->positions[corners[i]], 0.5), origin);
        size = MT_MAX(size, largest_coordinate(offsets[i]));
    }
    const double scale = ldexp(1, -3 - ilogb(size));
    for (uint32_t i = 0; i < count; i++) {
        offsets[i] = mt_dvec3_scale(offsets[i], scale);
    }
    return DBL_EPSILON * (1 + largest_coordinate(origin) * scale);
}

/* Views the face from its front. A planar face only loses a coordinate, which keeps corners exactly
 * in line; any other is seen along its normal. Returns false if the face has no front. */
static bool flatten(const mt_dvec3 *offsets, uint32_t count, mt_point2 *points) {
    mt_dvec3 normal = {0, 0, 0};
    for (uint32_t i = 2; i < count; i++) {
        normal = mt_dvec3_add(normal, mt_dvec3_cross(offsets[i - 1], offsets[i]));
    }
    const double largest = largest_coordinate(normal);
    if (!(largest > 0)) {
        return false;
    }
    const int depth = fabs(normal.z) == largest ? 2 : fabs(normal.y) == largest ? 1 : 0;
    const double facing = mt_dvec3_axis(normal, depth);
    const int across = (depth + (facing > 0 ? 1 : 2)) % 3, up = 3 - depth - across;
    bool planar = true;
    for (uint32_t i = 0; i < count; i++) {
        planar &= fabs(mt_dvec3_dot(offsets[i], normal)) <= PLANAR * largest;
    }
    const double lean_across = planar ? 0 : mt_dvec3_axis(normal, across) / facing;
    const double lean_up = planar ? 0 : mt_dvec3_axis(normal, up) / facing;
    for (uint32_t i = 0; i < count; i++) {
        const double distance = mt_dvec3_axis(offsets[i], depth);
        points[i] = (mt_point2){mt_dvec3_axis(offsets[i], across) - lean_across * distance,
                                mt_dvec3_axis(offsets[i], up) - lean_up * distance};
    }
    return true;
}

/* Whether every corner clearly turns left, and the outline goes round only once. */
static bool is_convex(const mt_point2 *points, uint32_t count) {
    uint32_t lowest_corners = 0;
    mt_point2 a = points[count - 2], b = points[count - 1];
    for (uint32_t i = 0; i < count; i++) {
        const mt_point2 c = points[i];
        const double base = fabs(c.x - a.x) + fabs(c.y - a.y);
        if (!(mt_point2_cross(a, b, c) > MT_SLIVER * base * base)) {
            return false;
        }
        lowest_corners += b.y <= a.y && b.y < c.y;
        a = b;
        b = c;
    }
    return lowest_corners == 1;
}

static mt_status triangulate_polygon(scratch *s, const mt_model *model, size_t face,
                                     uint32_t *corners) {
    const uint32_t first = model->face_starts[face], count = mt_face_size(model, face);
    MT_TRY(mt_resize(s->offsets, count));
    MT_TRY(mt_resize(s->points, count));
    const mt_outline outline = {s->points, count, normalise(model, face, s->offsets)};
    if (!flatten(s->offsets, count, s->points) || is_convex(s->points, count)) {
        store_fan(first, count, 0, corners);
        return MT_OK;
    }
    MT_TRY(mt_clip_ears(&s->clipper, &outline, corners));
    for (size_t i = 0; i < 3 * (size_t)(count - 2); i++) {
        corners[i] += first;
    }
    return MT_OK;
}

mt_status mt_triangulate_face(mt_triangulator *triangulator, const mt_model *model, size_t face,
                              uint32_t *corners) {
    const uint32_t first = model->face_starts[face], count = mt_face_size(model, face);
    if (count <= 3) {
        store_fan(first, count, 0, corners);
        return MT_OK;
    }
    const uint32_t *at = model->corner_positions + first;
    const mt_dvec3 *p = model->positions;
    for (uint32_t hub = 0; count == 4 && hub < 2; hub++) {
        if (mt_quad_splits_from_first(p[at[hub]], p[at[hub + 1]], p[at[hub + 2]],
                                      p[at[(hub + 3) % 4]])) {
            store_fan(first, 4, hub, corners);
            return MT_OK;
        }
    }
    if (!triangulator->scratch) {
        triangulator->scratch = calloc(1, sizeof(scratch));
        MT_TRY(mt_allocated(triangulator->scratch));
    }
    return triangulate_polygon(triangulator->scratch, model, face, corners);
}

void mt_triangulator_free(mt_triangulator *triangulator) {
    scratch *s = triangulator->scratch;
    if (s) {
        mt_release(s->offsets);
        mt_release(s->points);
        mt_ear_clipper_free(&s->clipper);
        free(s);
    }
    triangulator->scratch = NULL;
}
