#include "buffers/optimize/meshlets.h"

#include "buffers/optimize/hubs.h"
#include "buffers/optimize/meshopt.h"

/* How much a narrow cone counts against a small sphere. */
#define CONE_WEIGHT 0.25F

typedef struct builder {
    const mt_indexed_mesh *mesh;
    mt_meshopt meshopt;
    size_t max_vertices, max_triangles;

    /* One submesh with only its own vertices, so that many cost no more than one large one. */
    uint32_t *locals; /* per vertex of the mesh: its number here from 1, or 0 */
    uint32_t *globals, *uses, *indices;
    float *positions; /* divided by `unit` */
    float unit;
    bool has_hub;

    struct meshopt_Meshlet *found;
    uint32_t *found_vertices;
    uint8_t *found_triangles;
} builder;

/* meshoptimizer aborts if a triangle's area overflows a float. Powers of two divide exactly. */
static void shrink_positions(builder *b) {
    float reach = 0;
    for (size_t i = 0; i < mt_count(b->positions); i++) {
        reach = MT_MAX(reach, fabsf(b->positions[i]));
    }
    b->unit = reach > 0x1p24F ? ldexpf(1, ilogbf(reach)) : 1;
    for (size_t i = 0; i < mt_count(b->positions); i++) {
        b->positions[i] /= b->unit;
    }
}

static mt_status take_submesh(builder *b, const mt_submesh *submesh) {
    for (size_t i = 0; i < mt_count(b->globals); i++) {
        b->locals[b->globals[i]] = 0;
    }
    mt_truncate(b->globals, 0);
    mt_truncate(b->uses, 0);
    mt_truncate(b->positions, 0);
    MT_TRY(mt_resize(b->indices, submesh->index_count));
    b->has_hub = false;
    for (size_t i = 0; i < submesh->index_count; i++) {
        const uint32_t vertex = submesh->base_vertex + b->mesh->indices[submesh->first_index + i];
        if (b->locals[vertex] == 0) {
            MT_TRY(mt_push(b->globals, vertex));
            MT_TRY(mt_push(b->uses, 0));
            MT_TRY(mt_append(b->positions, b->mesh->positions + 3 * (size_t)vertex, 3));
            b->locals[vertex] = (uint32_t)mt_count(b->globals);
        }
        b->indices[i] = b->locals[vertex] - 1;
        b->has_hub |= ++b->uses[b->indices[i]] > MT_HUB_TRIANGLES;
    }
    shrink_positions(b);
    return MT_OK;
}

static mt_status add_meshlet(const builder *b, const struct meshopt_Meshlet *found,
                             uint32_t submesh, mt_meshlets *meshlets) {
    const uint32_t *vertices = b->found_vertices + found->vertex_offset;
    const uint8_t *corners = b->found_triangles + found->triangle_offset;
    const struct meshopt_Bounds bounds =
        b->meshopt.compute_meshlet_bounds(vertices, corners, found->triangle_count, b->positions,
                                          mt_count(b->globals), 3 * sizeof(float));
    meshbin_meshlet meshlet = {.submesh = submesh,
                               .first_vertex = (uint32_t)mt_count(meshlets->vertices),
                               .vertex_count = found->vertex_count,
                               .first_triangle = (uint32_t)mt_count(meshlets->triangles),
                               .triangle_count = found->triangle_count,
                               .cone_cutoff = bounds.cone_cutoff};
    for (size_t axis = 0; axis < 3; axis++) {
        meshlet.center[axis] = bounds.center[axis] * b->unit;
        meshlet.cone_apex[axis] = bounds.cone_apex[axis] * b->unit;
    }
    memcpy(meshlet.cone_axis, bounds.cone_axis, sizeof meshlet.cone_axis);
    /* meshoptimizer's sphere leaves out triangles without area, which a morph may open. */
    for (size_t i = 0; i < found->vertex_count; i++) {
        const mt_dvec3 offset = mt_dvec3_sub(
            mt_dvec3_of_floats(b->mesh->positions + 3 * (size_t)b->globals[vertices[i]]),
            mt_dvec3_of_floats(meshlet.center));
        meshlet.radius =
            MT_MAX(meshlet.radius, nextafterf((float)mt_dvec3_length(offset), INFINITY));
        MT_TRY(mt_push(meshlets->vertices, b->globals[vertices[i]]));
    }
    for (size_t i = 0; i < found->triangle_count; i++, corners += 3) {
        MT_TRY(mt_push(meshlets->triangles,
                       (meshbin_meshlet_triangle){{corners[0], corners[1], corners[2]}, 0}));
    }
    return mt_push(meshlets->list, meshlet);
}

static mt_status add_submesh(builder *b, uint32_t submesh, mt_meshlets *meshlets) {
    MT_TRY(take_submesh(b, &b->mesh->submeshes[submesh]));
    const size_t index_count = mt_count(b->indices), vertex_count = mt_count(b->globals);
    const size_t most = b->meshopt.meshlets_bound(index_count, b->max_vertices, b->max_triangles);
    MT_TRY(mt_resize(b->found, most));
    MT_TRY(mt_resize(b->found_vertices, most * b->max_vertices));
    MT_TRY(mt_resize(b->found_triangles, most * b->max_triangles * 3));
    MT_TRY(mt_meshopt_check_memory(index_count, vertex_count));
    const size_t count =
        b->has_hub
            ? b->meshopt.scan_meshlets(b->found, b->found_vertices, b->found_triangles, b->indices,
                                       index_count, vertex_count, b->max_vertices, b->max_triangles)
            : b->meshopt.build_meshlets(b->found, b->found_vertices, b->found_triangles, b->indices,
                                        index_count, b->positions, vertex_count, 3 * sizeof(float),
                                        b->max_vertices, b->max_triangles, CONE_WEIGHT);
    for (size_t i = 0; i < count; i++) {
        MT_TRY(add_meshlet(b, &b->found[i], submesh, meshlets));
    }
    return MT_OK;
}

mt_status mt_meshlets_build(const mt_indexed_mesh *mesh, const mt_blob_extras *extras,
                            const mt_context *context, mt_meshlets *meshlets) {
    /* meshoptimizer takes at most 255 vertices, and triangles in fours. */
    builder b = {.mesh = mesh,
                 .max_vertices = MT_MIN(extras->meshlet_vertices, 255),
                 .max_triangles = extras->meshlet_triangles & ~3U};
    MT_TRY(mt_meshopt_load(&b.meshopt, context));
    mt_status status = mt_resize_zeroed(b.locals, mesh->vertex_count);
    for (uint32_t i = 0; status == MT_OK && i < mesh->submesh_count; i++) {
        if (mesh->submeshes[i].primitive == MT_TRIANGLES && mesh->submeshes[i].index_count > 0) {
            status = add_submesh(&b, i, meshlets);
        }
    }
    mt_release(b.locals);
    mt_release(b.globals);
    mt_release(b.uses);
    mt_release(b.indices);
    mt_release(b.positions);
    mt_release(b.found);
    mt_release(b.found_vertices);
    mt_release(b.found_triangles);
    return status;
}

void mt_meshlets_free(mt_meshlets *meshlets) {
    mt_release(meshlets->list);
    mt_release(meshlets->vertices);
    mt_release(meshlets->triangles);
}
