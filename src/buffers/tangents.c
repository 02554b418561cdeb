/* Tangents that match MikkTSpace, after Mikkelsen, "Simulation of Wrinkled Surfaces Revisited",
 * 2008. Vertices of equal position, normal and texcoord are one point, however they are numbered.
 * Around it, triangles that share edges and map the texture with the same handedness form a fan.
 * The fan's tangent is the mean of their directions of growing u, each flattened into the normal's
 * plane and weighted by its angle there. */
#include "base/pipeline.h"
#include "base/trig.h"
#include "buffers/draft.h"
#include "mesh/coincident.h"
#include "mesh/fans.h"
#include "mesh/normals.h"

enum { RIGHT_HANDED = MT_ANY_KIND + 1, LEFT_HANDED };

/* Here a corner is a place in the index buffer. */
typedef struct tangent_job {
    mt_draft *draft;
    uint32_t *firsts; /* per vertex: the point that it is at */
    uint32_t *points; /* per corner: the same */
    uint8_t *places;  /* per corner: 0, 1 or 2 within its triangle; 3 in a line or a point */
    mt_corner_attribute fans;
    mt_numbering numbering;
} tangent_job;

typedef struct vertex {
    mt_dvec3 position;
    mt_dvec3 normal;
    double u, v; /* v grows up the image */
} vertex;

static vertex read_vertex(const mt_draft *draft, uint32_t index) {
    const mt_model *model = draft->model;
    const uint32_t corner = draft->corners[index];
    const float *uv = mt_corner_value(model, MT_CORNER_TEXCOORD, corner);
    return (vertex){
        .position = model->positions[model->corner_positions[corner]],
        .normal = mt_dvec3_of_floats(mt_corner_value(model, MT_CORNER_NORMAL, corner)),
        .u = uv ? uv[0] : 0,
        .v = uv ? (model->uv_top_left ? -uv[1] : uv[1]) : 0,
    };
}

static size_t vertex_key(const void *draft, uint32_t index, double *numbers) {
    const vertex key = read_vertex(draft, index);
    memcpy(numbers, &key, sizeof key);
    return sizeof key / sizeof *numbers;
}

static mt_dvec3 flatten(mt_dvec3 direction, mt_dvec3 normal) {
    return mt_dvec3_unit(
        mt_dvec3_sub(direction, mt_dvec3_scale(normal, mt_dvec3_dot(normal, direction))));
}

static bool is_zero(mt_dvec3 a) {
    return a.x == 0 && a.y == 0 && a.z == 0;
}

static mt_wedge wedge_of(const void *user, uint32_t corner) {
    const tangent_job *job = user;
    const uint32_t place = job->places[corner];
    mt_wedge wedge = {.edges = {MT_NONE, MT_NONE}, .kind = MT_ANY_KIND};
    if (place == 3) {
        return wedge;
    }
    const uint32_t *triangle = job->points + corner - place;
    const uint32_t next = triangle[(place + 1) % 3], previous = triangle[(place + 2) % 3];
    const vertex a = read_vertex(job->draft, triangle[place]);
    const vertex b = read_vertex(job->draft, next), c = read_vertex(job->draft, previous);
    const mt_dvec3 ab = mt_dvec3_sub(b.position, a.position);
    const mt_dvec3 ac = mt_dvec3_sub(c.position, a.position);
    if (is_zero(ab) || is_zero(ac) || is_zero(mt_dvec3_sub(ab, ac))) {
        return wedge;
    }
    wedge.edges[0] = next;
    wedge.edges[1] = previous;
    const double uv_area = (b.u - a.u) * (c.v - a.v) - (c.u - a.u) * (b.v - a.v);
    if (!(fabs(uv_area) > 0)) {
        return wedge;
    }
    const mt_dvec3 normal = mt_dvec3_unit(a.normal);
    const mt_dvec3 along_u =
        mt_dvec3_sub(mt_dvec3_scale(ab, c.v - a.v), mt_dvec3_scale(ac, b.v - a.v));
    const double angle = mt_acos(mt_dvec3_dot(flatten(ab, normal), flatten(ac, normal)));
    wedge.share = mt_dvec3_scale(flatten(along_u, normal), uv_area > 0 ? angle : -angle);
    /* Handedness is as seen from the normals' side, which is the back of a reversed triangle. */
    const mt_dvec3 front = mt_dvec3_cross(ab, ac);
    const bool reversed = mt_dvec3_dot(front, a.normal) < 0 && mt_dvec3_dot(front, b.normal) < 0 &&
                          mt_dvec3_dot(front, c.normal) < 0;
    wedge.kind = (uv_area > 0) != reversed ? RIGHT_HANDED : LEFT_HANDED;
    return wedge;
}

/* Where the texcoords give no direction, any at a right angle to the normal will do. */
static void tangent_of(const void *user, const mt_fan *fan, float *tangent) {
    const tangent_job *job = user;
    const mt_dvec3 normal = mt_dvec3_unit(read_vertex(job->draft, fan->point).normal);
    const mt_dvec3 direction = mt_dvec3_unit(fan->sum);
    const bool usable = !is_zero(direction) && fabs(mt_dvec3_dot(direction, normal)) < 1e-4;
    const mt_dvec3 axis = fabs(normal.x) < 0.9 ? (mt_dvec3){1, 0, 0} : (mt_dvec3){0, 0, -normal.x};
    mt_dvec3_to_floats(usable ? direction : flatten(axis, normal), tangent);
    tangent[3] = fan->kind == LEFT_HANDED ? -1 : 1;
}

static mt_status find_fans(tangent_job *job, mt_pool *pool) {
    const mt_draft *draft = job->draft;
    const size_t count = mt_count(draft->indices);
    MT_TRY(mt_find_equal(draft->vertex_count, vertex_key, draft, &job->firsts));
    MT_TRY(mt_resize(job->points, count));
    MT_TRY(mt_resize(job->places, count));
    for (size_t s = 0; s < mt_count(draft->submeshes); s++) {
        const mt_submesh *submesh = &draft->submeshes[s];
        for (size_t i = 0; i < submesh->index_count; i++) {
            const size_t corner = submesh->first_index + i;
            job->points[corner] = job->firsts[draft->indices[corner]];
            job->places[corner] = (uint8_t)(submesh->primitive == MT_TRIANGLES ? i % 3 : 3);
        }
    }
    const mt_fan_job fans = {.points = job->points,
                             .corner_count = count,
                             .point_count = draft->vertex_count,
                             .width = 4,
                             .wedge_of = wedge_of,
                             .value_of = tangent_of,
                             .user = job};
    return mt_average_fans(&fans, pool, &job->fans);
}

/* NULL unless the model has a usable tangent for the vertex. */
static const float *own_tangent(const mt_draft *draft, uint32_t index) {
    const float *own = mt_corner_value(draft->model, MT_CORNER_TANGENT, draft->corners[index]);
    return mt_is_direction(own) ? own : NULL;
}

/* Makes a vertex of each distinct pair of an old vertex and a fan. */
static mt_status split_vertices(tangent_job *job, mt_pool *pool) {
    mt_draft *draft = job->draft;
    const size_t count = mt_count(draft->indices);
    uint32_t *fans = job->fans.indices;
    for (size_t i = 0; i < count; i++) {
        fans[i] = own_tangent(draft, draft->indices[i]) ? MT_NONE : fans[i];
    }
    const mt_corner_keys keys = {count, draft->vertex_count, draft->indices, {fans}};
    MT_TRY(mt_number_vertices(&keys, pool, &job->numbering));
    uint32_t *corners = NULL;
    MT_TRY(mt_resize(draft->tangents, 4 * job->numbering.vertex_count));
    MT_TRY(mt_resize(corners, job->numbering.vertex_count));
    for (size_t i = 0; i < count; i++) {
        const uint32_t old = draft->indices[i], split = mt_vertex_of(&job->numbering, i);
        const float *tangent =
            fans[i] == MT_NONE ? own_tangent(draft, old) : job->fans.values + 4 * (size_t)fans[i];
        memcpy(draft->tangents + 4 * (size_t)split, tangent, 4 * sizeof *tangent);
        corners[split] = draft->corners[old];
        draft->indices[i] = split;
    }
    mt_release(draft->corners);
    draft->corners = corners;
    draft->vertex_count = job->numbering.vertex_count;
    return MT_OK;
}

mt_status mt_draft_add_tangents(mt_draft *draft, const mt_context *context) {
    if (mt_count(draft->indices) > MT_MAX_ELEMENTS) {
        return mt_fail(context, MT_E_TOO_LARGE, mt_in_file(draft->model->path),
                       "%zu indices are too many to generate tangents for",
                       mt_count(draft->indices));
    }
    mt_pool *pool = mt_pool_of(context);
    tangent_job job = {.draft = draft};
    mt_status status = find_fans(&job, pool);
    mt_release(job.firsts);
    mt_release(job.points);
    mt_release(job.places);
    if (status == MT_OK) {
        status = split_vertices(&job, pool);
    }
    mt_corner_attribute_free(&job.fans);
    mt_numbering_free(&job.numbering);
    return status;
}
