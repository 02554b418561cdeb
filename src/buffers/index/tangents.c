/* Tangents that match MikkTSpace, after Mikkelsen, "Simulation of Wrinkled Surfaces Revisited",
 * 2008. Vertices of equal position, normal and texcoord are one point, however they are numbered.
 * Around it, triangles that share edges and map the texture with the same handedness form a fan.
 * The fan's tangent is the mean of their directions of growing u, each flattened into the normal's
 * plane and weighted by its angle there. */
#include "base/cpu.h"
#include "base/math/trig.h"
#include "base/threads/pipeline.h"
#include "buffers/index/lazy_mesh.h"
#include "mesh/coincident.h"
#include "mesh/normals/fans.h"
#include "mesh/normals/normals.h"

typedef enum handedness {
    UNMAPPED = MT_ANY_KIND, /* the triangle covers none of the texture */
    RIGHT_HANDED,
    LEFT_HANDED,
    NO_TRIANGLE /* a line, a point, or a triangle with two corners in one place */
} handedness;

/* Here a corner is a place in the index buffer. */
typedef struct corner_role {
    uint8_t place; /* in its triangle */
    uint8_t hand;
} corner_role;

typedef struct tangent_job {
    mt_lazy_mesh *lazy;
    uint32_t *firsts; /* per vertex: the point that it is at */
    uint32_t *points; /* per corner: the same */
    corner_role *roles;
    size_t unmapped_count;
    mt_vertex_stream fans;
    mt_numbering numbering;
} tangent_job;

typedef struct surface_point {
    mt_dvec3 position;
    mt_dvec3 normal;
    double u, v; /* v grows up the image */
} surface_point;

/* As seen from its first corner. */
typedef struct triangle {
    mt_dvec3 normal;
    mt_dvec3 to_next, to_previous;
    double uv_area;
    mt_dvec3 along_u; /* times `uv_area` */
} triangle;

MT_ALWAYS_INLINE surface_point read_vertex(const mt_lazy_mesh *lazy, uint32_t index) {
    const mt_model *model = &lazy->model;
    const uint32_t corner = lazy->corners[index];
    const float *uv = mt_corner_value(model, lazy->tangent_uvs, corner);
    return (surface_point){
        .position = model->positions[model->corner_positions[corner]],
        .normal = mt_dvec3_of_floats(mt_corner_value(model, MT_STREAM_NORMAL, corner)),
        .u = uv ? uv[0] : 0,
        .v = uv ? (model->uv_top_left ? -uv[1] : uv[1]) : 0,
    };
}

static size_t vertex_key(const void *lazy, uint32_t index, double *numbers) {
    const surface_point key = read_vertex(lazy, index);
    memcpy(numbers, &key, sizeof key);
    return sizeof key / sizeof *numbers;
}

MT_ALWAYS_INLINE triangle read_triangle(const mt_lazy_mesh *lazy, uint32_t first, uint32_t next,
                                        uint32_t previous) {
    const surface_point a = read_vertex(lazy, first), b = read_vertex(lazy, next);
    const surface_point c = read_vertex(lazy, previous);
    const mt_dvec3 ab = mt_dvec3_sub(b.position, a.position);
    const mt_dvec3 ac = mt_dvec3_sub(c.position, a.position);
    return (triangle){a.normal, ab, ac, (b.u - a.u) * (c.v - a.v) - (c.u - a.u) * (b.v - a.v),
                      mt_dvec3_sub(mt_dvec3_scale(ab, c.v - a.v), mt_dvec3_scale(ac, b.v - a.v))};
}

/* What is left of `direction` in the plane of a unit normal. */
MT_ALWAYS_INLINE mt_dvec3 flatten(mt_dvec3 direction, mt_dvec3 normal) {
    return mt_dvec3_sub(direction, mt_dvec3_scale(normal, mt_dvec3_dot(normal, direction)));
}

/* A right angle if either is zero, as in MikkTSpace. */
MT_ALWAYS_INLINE double angle_between(mt_dvec3 a, mt_dvec3 b) {
    if (mt_dvec3_is_zero(a) || mt_dvec3_is_zero(b)) {
        return MT_PI / 2;
    }
    return mt_atan2(mt_dvec3_length(mt_dvec3_cross(a, b)), mt_dvec3_dot(a, b));
}

static handedness handedness_of(const triangle *t) {
    if (mt_dvec3_is_zero(t->to_next) || mt_dvec3_is_zero(t->to_previous) ||
        mt_dvec3_is_zero(mt_dvec3_sub(t->to_next, t->to_previous))) {
        return NO_TRIANGLE;
    }
    return t->uv_area > 0 ? RIGHT_HANDED : t->uv_area < 0 ? LEFT_HANDED : UNMAPPED;
}

/* Handedness goes by winding. If most triangles wind against their normals, as they do once they
 * have been reversed, that would turn the bitangents upside down, so then it is swapped. */
static void assign_roles(tangent_job *job, const mt_submesh *submesh) {
    const size_t first = submesh->first_index, end = first + submesh->index_count;
    for (size_t corner = first; corner < end; corner++) {
        job->points[corner] = job->firsts[job->lazy->indices[corner]];
        job->roles[corner].hand = NO_TRIANGLE;
    }
    ptrdiff_t agreement = 0;
    for (size_t corner = first; submesh->primitive == MT_TRIANGLES && corner < end; corner += 3) {
        const uint32_t *at = job->points + corner;
        const triangle t = read_triangle(job->lazy, at[0], at[1], at[2]);
        const double facing = mt_dvec3_dot(mt_dvec3_cross(t.to_next, t.to_previous), t.normal);
        const handedness hand = handedness_of(&t);
        agreement += (facing > 0) - (facing < 0);
        job->unmapped_count += hand == UNMAPPED;
        for (uint8_t place = 0; place < 3; place++) {
            job->roles[corner + place] = (corner_role){place, (uint8_t)hand};
        }
    }
    for (size_t corner = first; agreement < 0 && corner < end; corner++) {
        uint8_t *hand = &job->roles[corner].hand;
        *hand = *hand == RIGHT_HANDED ? LEFT_HANDED : *hand == LEFT_HANDED ? RIGHT_HANDED : *hand;
    }
}

static mt_wedge wedge_of(const void *user, uint32_t corner) {
    const tangent_job *job = user;
    const corner_role role = job->roles[corner];
    if (role.hand == NO_TRIANGLE) {
        return (mt_wedge){.edges = {MT_NONE, MT_NONE}, .kind = MT_ANY_KIND};
    }
    const uint32_t *at = job->points + corner - role.place;
    mt_wedge wedge = {.edges = {at[(role.place + 1) % 3], at[(role.place + 2) % 3]},
                      .kind = role.hand};
    const triangle t = read_triangle(job->lazy, at[role.place], wedge.edges[0], wedge.edges[1]);
    if (fabs(t.uv_area) > 0) {
        const mt_dvec3 normal = mt_dvec3_unit(t.normal);
        const double angle =
            angle_between(flatten(t.to_next, normal), flatten(t.to_previous, normal));
        const mt_dvec3 direction = mt_dvec3_unit(flatten(t.along_u, normal));
        wedge.share = mt_dvec3_scale(direction, t.uv_area > 0 ? angle : -angle);
    }
    return wedge;
}

/* Where the texcoords give no direction, any at a right angle to the normal will do. */
static void tangent_of(const void *user, const mt_fan *fan, float *tangent) {
    const tangent_job *job = user;
    const mt_dvec3 normal = mt_dvec3_unit(read_vertex(job->lazy, fan->point).normal);
    const mt_dvec3 direction = mt_dvec3_unit(fan->sum);
    const bool usable =
        !mt_dvec3_is_zero(direction) && fabs(mt_dvec3_dot(direction, normal)) < 1e-4;
    const mt_dvec3 axis = fabs(normal.x) < 0.9 ? (mt_dvec3){1, 0, 0} : (mt_dvec3){0, 0, -normal.x};
    mt_dvec3_to_floats(usable ? direction : mt_dvec3_unit(flatten(axis, normal)), tangent);
    tangent[3] = fan->kind == LEFT_HANDED ? -1 : 1;
}

/* An unmapped triangle has one handedness at all its corners: that of the earliest fan to reach it.
 * It then joins only such fans, and parts the others. */
static mt_status adopt_unmapped(tangent_job *job) {
    const size_t count = mt_count(job->roles);
    const uint32_t *fans = job->fans.indices;
    uint32_t *founders = NULL; /* per fan: its first mapped corner */
    MT_TRY(mt_resize_to_none(&founders, mt_value_count(&job->fans)));
    for (size_t corner = count; corner-- > 0;) {
        const handedness hand = job->roles[corner].hand;
        if (fans[corner] != MT_NONE && (hand == RIGHT_HANDED || hand == LEFT_HANDED)) {
            founders[fans[corner]] = (uint32_t)corner;
        }
    }
    for (size_t corner = 0; corner < count; corner++) {
        if (job->roles[corner].hand == UNMAPPED) {
            const uint32_t *at = fans + corner - job->roles[corner].place;
            const uint32_t first =
                MT_MIN(founders[at[0]], MT_MIN(founders[at[1]], founders[at[2]]));
            job->roles[corner].hand = first == MT_NONE ? UNMAPPED : job->roles[first].hand;
        }
    }
    mt_release(founders);
    return MT_OK;
}

/* Finds only the fans that unmapped triangles are in. */
static mt_status survey_unmapped(tangent_job *job, mt_fan_job fans, mt_pool *pool) {
    bool *wanted = NULL;
    uint32_t *points = NULL;
    MT_TRY(mt_resize_zeroed(wanted, fans.point_count));
    mt_status status = mt_resize(points, fans.corner_count);
    if (status == MT_OK) {
        for (size_t corner = 0; corner < fans.corner_count; corner++) {
            wanted[job->points[corner]] |= job->roles[corner].hand == UNMAPPED;
        }
        for (size_t corner = 0; corner < fans.corner_count; corner++) {
            points[corner] = wanted[job->points[corner]] ? job->points[corner] : MT_NONE;
        }
        fans.points = points;
        status = mt_average_fans(&fans, pool, &job->fans);
    }
    mt_release(wanted);
    mt_release(points);
    return status;
}

static mt_status find_fans(tangent_job *job, mt_pool *pool) {
    const mt_lazy_mesh *lazy = job->lazy;
    const size_t count = mt_count(lazy->indices);
    MT_TRY(mt_find_equal(lazy->vertex_count, vertex_key, lazy, pool, &job->firsts));
    MT_TRY(mt_resize(job->points, count));
    MT_TRY(mt_resize(job->roles, count));
    for (size_t s = 0; s < mt_count(lazy->submeshes); s++) {
        assign_roles(job, &lazy->submeshes[s]);
    }
    const mt_fan_job fans = {.points = job->points,
                             .corner_count = count,
                             .point_count = lazy->vertex_count,
                             .width = 4,
                             .wedge_of = wedge_of,
                             .value_of = tangent_of,
                             .user = job};
    if (job->unmapped_count > 0) {
        MT_TRY(survey_unmapped(job, fans, pool));
        MT_TRY(adopt_unmapped(job));
        mt_stream_clear(&job->fans);
    }
    return mt_average_fans(&fans, pool, &job->fans);
}

const float *mt_lazy_mesh_own_tangent(const mt_lazy_mesh *lazy, uint32_t vertex) {
    const float *own = mt_corner_value(&lazy->model, MT_STREAM_TANGENT, lazy->corners[vertex]);
    return mt_is_direction(own) ? own : NULL;
}

/* Makes a vertex of each distinct pair of an old vertex and a fan. */
static mt_status split_vertices(tangent_job *job, mt_pool *pool) {
    mt_lazy_mesh *lazy = job->lazy;
    const size_t count = mt_count(lazy->indices);
    uint32_t *fans = job->fans.indices;
    for (size_t i = 0; i < count; i++) {
        fans[i] = mt_lazy_mesh_own_tangent(lazy, lazy->indices[i]) ? MT_NONE : fans[i];
    }
    const mt_corner_keys keys = {count, lazy->vertex_count, lazy->indices, .extra = fans};
    MT_TRY(mt_number_vertices(&keys, pool, &job->numbering));
    uint32_t *corners = NULL;
    MT_TRY(mt_resize(lazy->tangents, 4 * job->numbering.vertex_count));
    MT_TRY(mt_resize(corners, job->numbering.vertex_count));
    for (size_t i = 0; i < count; i++) {
        const uint32_t old = lazy->indices[i], split = mt_vertex_of(&job->numbering, i);
        const float *tangent = fans[i] == MT_NONE ? mt_lazy_mesh_own_tangent(lazy, old)
                                                  : job->fans.values + 4 * (size_t)fans[i];
        memcpy(lazy->tangents + 4 * (size_t)split, tangent, 4 * sizeof *tangent);
        corners[split] = lazy->corners[old];
        lazy->indices[i] = split;
    }
    mt_release(lazy->corners);
    lazy->corners = corners;
    lazy->vertex_count = job->numbering.vertex_count;
    return MT_OK;
}

mt_status mt_lazy_mesh_add_tangents(mt_lazy_mesh *lazy, const mt_context *context) {
    if (mt_count(lazy->indices) > MT_MAX_ELEMENTS) {
        return mt_fail(context, MT_E_TOO_LARGE, mt_in_file(lazy->model.path),
                       "%zu indices are too many to generate tangents for",
                       mt_count(lazy->indices));
    }
    mt_pool *pool = mt_pool_of(context);
    tangent_job job = {.lazy = lazy};
    mt_status status = find_fans(&job, pool);
    mt_release(job.firsts);
    mt_release(job.points);
    mt_release(job.roles);
    if (status == MT_OK) {
        status = split_vertices(&job, pool);
    }
    mt_stream_clear(&job.fans);
    mt_numbering_free(&job.numbering);
    return status;
}
