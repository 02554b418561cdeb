/* The generated shapes. Each is made at a convenient size, then stretched to its extent. */
#include "base/math/trig.h"
#include "mesh/shapes/shape_builder.h"

#include <meshtool/edit.h>

typedef struct shape {
    mt_shape_builder builder;
    double extent[3];
    uint32_t around, along;
} shape;

/* Step `i` of `count` from -1 to 1. Mirrored steps are exact opposites, so sides meet exactly. */
static double across(uint32_t i, uint32_t count) {
    return (2.0 * i - count) / count;
}

/* A square of quads at `centre`, facing cross(right, up). */
static mt_status add_grid(shape *made, mt_dvec3 centre, mt_dvec3 right, mt_dvec3 up,
                          uint32_t columns, uint32_t rows) {
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            mt_shape_corner quad[4];
            for (uint32_t k = 0; k < 4; k++) {
                const uint32_t i = column + (k == 1 || k == 2);
                const uint32_t j = row + (k >= 2);
                const mt_dvec3 offset = mt_dvec3_add(mt_dvec3_scale(right, across(i, columns)),
                                                     mt_dvec3_scale(up, across(j, rows)));
                quad[k] = (mt_shape_corner){mt_dvec3_add(centre, offset), mt_dvec3_cross(right, up),
                                            (double)i / columns, (double)j / rows};
            }
            MT_TRY(mt_shape_add_face(&made->builder, quad, 4));
        }
    }
    return MT_OK;
}

/* The right and up of the box's sides that face +Z, +X, +Y, -Z, -X and -Y. */
static const mt_dvec3 sides[6][2] = {{{1, 0, 0}, {0, 1, 0}},  {{0, 0, -1}, {0, 1, 0}},
                                     {{1, 0, 0}, {0, 0, -1}}, {{-1, 0, 0}, {0, 1, 0}},
                                     {{0, 0, 1}, {0, 1, 0}},  {{1, 0, 0}, {0, 0, 1}}};

static mt_status make_plane(shape *made) {
    const mt_dvec3 *side = sides[made->extent[2] == 0 ? 0 : made->extent[0] == 0 ? 1 : 2];
    return add_grid(made, (mt_dvec3){0, 0, 0}, side[0], side[1], made->around, made->along);
}

static mt_status make_box(shape *made) {
    for (size_t i = 0; i < MT_LENGTH(sides); i++) {
        const mt_dvec3 right = sides[i][0];
        const mt_dvec3 up = sides[i][1];
        MT_TRY(add_grid(made, mt_dvec3_cross(right, up), right, up, made->around,
                        up.y != 0 ? made->along : made->around));
    }
    return MT_OK;
}

/* A point of the outline that is turned about Y. */
typedef struct ring {
    double radius, y;
    double normal_out, normal_up;
    double v;
} ring;

/* u runs from the back, through -X, to 0.5 at the front, so a picture reads the right way. */
static mt_shape_corner ring_corner(ring at, double u, bool is_cap) {
    const mt_sin_cos turn = mt_sin_cos_degrees(360 * u - 180);
    const mt_dvec3 position = {at.radius * turn.sin, at.y, at.radius * turn.cos};
    return (mt_shape_corner){position,
                             {at.normal_out * turn.sin, at.normal_up, at.normal_out * turn.cos},
                             is_cap ? (1 + position.x) / 2 : u,
                             is_cap ? (1 - position.z * at.normal_up) / 2 : at.v};
}

/* Quads between two rings, or triangles where one is a point. */
static mt_status add_band(shape *made, ring low, ring high) {
    const bool is_cap = low.normal_out == 0 && high.normal_out == 0;
    for (uint32_t i = 0; i < made->around; i++) {
        const double left = (double)i / made->around;
        const double middle = (i + 0.5) / made->around;
        const double right = (i + 1.0) / made->around;
        mt_shape_corner face[4];
        size_t count = 0;
        face[count++] = ring_corner(low, low.radius == 0 ? middle : left, is_cap);
        if (low.radius != 0) {
            face[count++] = ring_corner(low, right, is_cap);
        }
        face[count++] = ring_corner(high, high.radius == 0 ? middle : right, is_cap);
        if (high.radius != 0) {
            face[count++] = ring_corner(high, left, is_cap);
        }
        MT_TRY(mt_shape_add_face(&made->builder, face, count));
    }
    return MT_OK;
}

static mt_status add_cap(shape *made, double y, double normal_up) {
    const ring centre = {.y = y, .normal_up = normal_up};
    const ring rim = {.radius = 1, .y = y, .normal_up = normal_up};
    return normal_up < 0 ? add_band(made, centre, rim) : add_band(made, rim, centre);
}

/* Part of a unit sphere at height `y`, between two latitudes and two values of v. */
typedef struct dome {
    double y;
    double latitudes[2];
    double v[2];
    uint32_t bands;
} dome;

static ring dome_ring(const dome *part, uint32_t i) {
    const double share = (double)i / part->bands;
    const mt_sin_cos latitude =
        mt_sin_cos_degrees(part->latitudes[0] * (1 - share) + part->latitudes[1] * share);
    return (ring){latitude.cos, part->y + latitude.sin, latitude.cos, latitude.sin,
                  part->v[0] * (1 - share) + part->v[1] * share};
}

static mt_status add_dome(shape *made, dome part) {
    for (uint32_t i = 0; i < part.bands; i++) {
        MT_TRY(add_band(made, dome_ring(&part, i), dome_ring(&part, i + 1)));
    }
    return MT_OK;
}

static mt_status make_sphere(shape *made) {
    return add_dome(made, (dome){0, {-90, 90}, {0, 1}, made->along});
}

static mt_status make_hemisphere(shape *made) {
    MT_TRY(add_cap(made, 0, -1));
    return add_dome(made, (dome){0, {0, 90}, {0, 1}, made->along});
}

/* Its ends are round across the narrower of X and Z, unless Y leaves no room for that. */
static mt_status make_capsule(shape *made) {
    const double width = MT_MIN(made->extent[0], made->extent[2]);
    const double half_side = MT_MAX(made->extent[1] / width - 1, 0);
    const double end_v = MT_PI / 2 / (MT_PI + 2 * half_side);
    const uint32_t bands = (made->along + 1) / 2;
    const dome bottom = {-half_side, {-90, 0}, {0, end_v}, bands};
    const dome top = {half_side, {0, 90}, {1 - end_v, 1}, bands};
    MT_TRY(add_dome(made, bottom));
    if (half_side > 0) {
        MT_TRY(add_band(made, dome_ring(&bottom, bands), dome_ring(&top, 0)));
    }
    return add_dome(made, top);
}

/* From radius 1 at y = 0 to 1 - taper at y = 1, with its base. */
static mt_status add_tapering_side(shape *made, double taper) {
    MT_TRY(add_cap(made, 0, -1));
    for (uint32_t i = 0; i < made->along; i++) {
        const double low = (double)i / made->along;
        const double high = (i + 1.0) / made->along;
        MT_TRY(add_band(made, (ring){1 - taper * low, low, 1, taper, low},
                        (ring){1 - taper * high, high, 1, taper, high}));
    }
    return MT_OK;
}

static mt_status make_cylinder(shape *made) {
    MT_TRY(add_tapering_side(made, 0));
    return add_cap(made, 1, 1);
}

static mt_status make_cone(shape *made) {
    return add_tapering_side(made, 1);
}

static mt_status add_flat_triangle(shape *made, mt_shape_corner a, mt_shape_corner b,
                                   mt_shape_corner c) {
    a.normal = b.normal = c.normal =
        mt_dvec3_cross(mt_dvec3_sub(b.position, a.position), mt_dvec3_sub(c.position, a.position));
    return mt_shape_add_face(&made->builder, (const mt_shape_corner[]){a, b, c}, 3);
}

/* The corners of three golden rectangles, unfolded into the usual net of five strips. */
static mt_status make_icosahedron(shape *made) {
    const double g = (1 + sqrt(5)) / 2;
    const mt_dvec3 pole = {0, g, 1};
    const mt_dvec3 upper[5] = {{-1, 0, g}, {1, 0, g}, {g, 1, 0}, {0, g, -1}, {-g, 1, 0}};
    for (int i = 0; i < 5; i++) {
        mt_shape_corner high[2];
        mt_shape_corner low[2];
        for (int k = 0; k < 2; k++) {
            high[k] = (mt_shape_corner){upper[(i + k) % 5], .u = (i + k) / 5.5, .v = 2 / 3.0};
            low[k] = (mt_shape_corner){mt_dvec3_scale(upper[(i + k + 3) % 5], -1),
                                       .u = (i + k + 0.5) / 5.5, .v = 1 / 3.0};
        }
        const mt_shape_corner top = {pole, .u = low[0].u, .v = 1};
        const mt_shape_corner bottom = {mt_dvec3_scale(pole, -1), .u = high[1].u, .v = 0};
        MT_TRY(add_flat_triangle(made, high[0], high[1], top));
        MT_TRY(add_flat_triangle(made, high[0], low[0], high[1]));
        MT_TRY(add_flat_triangle(made, low[0], low[1], high[1]));
        MT_TRY(add_flat_triangle(made, low[0], bottom, low[1]));
    }
    return MT_OK;
}

static const struct {
    mt_status (*make)(shape *made);
    double extent[3];
    uint32_t segments[2];
    uint32_t fewest_segments[2];
    uint32_t extra_rows; /* at most, for caps and the like */
} kinds[] = {
    [MT_SHAPE_PLANE] = {make_plane, {1, 0, 1}, {1, 1}, {1, 1}, 0},
    [MT_SHAPE_BOX] = {make_box, {1, 1, 1}, {1, 1}, {1, 1}, 0},
    [MT_SHAPE_SPHERE] = {make_sphere, {1, 1, 1}, {32, 16}, {3, 2}, 0},
    [MT_SHAPE_HEMISPHERE] = {make_hemisphere, {1, 0.5, 1}, {32, 8}, {3, 1}, 1},
    [MT_SHAPE_ICOSAHEDRON] = {make_icosahedron, {1, 1, 1}, {1, 1}, {1, 1}, 0},
    [MT_SHAPE_CYLINDER] = {make_cylinder, {1, 1, 1}, {32, 1}, {3, 1}, 2},
    [MT_SHAPE_CONE] = {make_cone, {1, 1, 1}, {32, 1}, {3, 1}, 1},
    [MT_SHAPE_CAPSULE] = {make_capsule, {1, 2, 1}, {32, 16}, {3, 1}, 2},
};

static mt_status settle(mt_shape kind, const mt_shape_options *options, const mt_context *context,
                        shape *made) {
    const double *given = options->extent;
    const bool has_extent = given[0] != 0 || given[1] != 0 || given[2] != 0;
    memcpy(made->extent, has_extent ? given : kinds[kind].extent, sizeof made->extent);
    int sized_axes = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double size = made->extent[axis];
        sized_axes += size >= 1e-30 && size <= 1e30 ? 1 : size == 0 ? 0 : -3;
    }
    if (sized_axes < (kind == MT_SHAPE_PLANE ? 2 : 3)) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "each extent must be from 1e-30 to 1e30, though one of a plane's may be 0");
    }
    made->around = options->segments[0] ? options->segments[0] : kinds[kind].segments[0];
    made->along = options->segments[1] ? options->segments[1] : kinds[kind].segments[1];
    const uint32_t *fewest = kinds[kind].fewest_segments;
    if (made->around < fewest[0] || made->along < fewest[1]) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "this shape needs at least %u,%u segments", fewest[0], fewest[1]);
    }
    const double rows = kind == MT_SHAPE_BOX ? 4.0 * made->along + 2.0 * made->around
                                             : (double)made->along + kinds[kind].extra_rows;
    if (kind != MT_SHAPE_ICOSAHEDRON && made->around * rows > MT_MAX_MADE_FACES) {
        return mt_fail(context, MT_E_TOO_LARGE, MT_NOWHERE,
                       "%u,%u segments make more than the limit of %d faces", made->around,
                       made->along, MT_MAX_MADE_FACES);
    }
    return MT_OK;
}

mt_status mt_model_generate(mt_shape kind, const mt_shape_options *options,
                            const mt_context *context, mt_model **model) {
    *model = NULL;
    if ((size_t)kind >= MT_LENGTH(kinds)) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE, "there is no such shape");
    }
    shape made = {0};
    MT_TRY(settle(kind, options ? options : &(mt_shape_options){0}, context, &made));
    MT_TRY(mt_model_create(NULL, &made.builder.model));
    mt_status status = kinds[kind].make(&made);
    if (status == MT_OK) {
        status = mt_shape_finish(&made.builder, made.extent);
    }
    mt_shape_builder_free(&made.builder);
    if (status != MT_OK) {
        mt_model_free(made.builder.model);
        return status;
    }
    *model = made.builder.model;
    return MT_OK;
}
