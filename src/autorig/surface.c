#include "autorig/surface.h"

#include "base/disjoint_sets.h"
#include "mesh/buckets.h"
#include "mesh/coincident.h"

/* A mesh with more places than this is cut into about as many patches. */
enum { MOST_NODES = 20000 };

/* Exporters round the two sides of a seam differently. */
#define SEAM_WIDTH 1e-5

/* Obtuse triangles have negative cotangents, and slivers huge ones. Within this range, weights stay
 * between 0 and 1 and the equations stay well conditioned. */
#define LEAST_CONDUCTANCE 1e-3
#define MOST_CONDUCTANCE 30.0

/* Replaces each member's parent, which is never above it, with its set's number. Returns how many
 * sets there are. */
static uint32_t number_sets(uint32_t *sets) {
    uint32_t count = 0;
    for (size_t i = 0; i < mt_count(sets); i++) {
        sets[i] = sets[i] == i ? count++ : sets[sets[i]];
    }
    return count;
}

static size_t next_corner(size_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/* Cells are centred on the origin, because many vertices lie on a model's planes of symmetry. */
static mt_dvec3 cell_of(mt_dvec3 point, double size) {
    return (mt_dvec3){rint(point.x / size), rint(point.y / size), rint(point.z / size)};
}

static size_t seam_key(const void *points, uint32_t point, double *numbers) {
    const mt_dvec3 cell = cell_of(((const mt_dvec3 *)points)[point], SEAM_WIDTH);
    memcpy(numbers, &cell, sizeof cell);
    return 3;
}

/* Only edges join points, so two fingers that share a cell stay apart. */
static void join_patches(const mt_unit_shape *shape, mt_surface_graph *surface) {
    size_t places = 0;
    for (size_t i = 0; i < mt_count(shape->points); i++) {
        places += surface->node_of_point[i] == i;
    }
    /* A surface at a slant meets about one and a half cells for each cell's worth of area. */
    surface->patch_size = places > MOST_NODES ? sqrt(1.5 * mt_shape_area(shape) / MOST_NODES) : 0;
    for (size_t i = 0; surface->patch_size > 0 && i < mt_count(shape->triangles); i++) {
        const uint32_t a = shape->triangles[i], b = shape->triangles[next_corner(i)];
        if (mt_dvec3_is_zero(mt_dvec3_sub(cell_of(shape->points[a], surface->patch_size),
                                          cell_of(shape->points[b], surface->patch_size)))) {
            mt_sets_join(surface->node_of_point, a, b);
        }
    }
}

static mt_status place_nodes(const mt_unit_shape *shape, size_t count, mt_surface_graph *surface) {
    MT_TRY(mt_resize_zeroed(surface->points, count));
    MT_TRY(mt_resize_zeroed(surface->normals, count));
    MT_TRY(mt_resize_zeroed(surface->areas, count));
    uint32_t *members = NULL;
    MT_TRY(mt_resize_zeroed(members, count));
    for (size_t i = 0; i < mt_count(shape->points); i++) {
        const uint32_t node = surface->node_of_point[i];
        surface->points[node] =
            mt_between(surface->points[node], shape->points[i], 1.0 / ++members[node]);
    }
    mt_release(members);
    for (size_t i = 0; i < mt_count(shape->triangles); i += 3) {
        const mt_dvec3 area = mt_area_vector(shape->points, shape->triangles + i);
        for (size_t corner = i; corner < i + 3; corner++) {
            const uint32_t node = surface->node_of_point[shape->triangles[corner]];
            surface->normals[node] = mt_dvec3_add(surface->normals[node], area);
            surface->areas[node] += mt_dvec3_length(area) / 6;
        }
    }
    for (size_t node = 0; node < count; node++) {
        /* Faces that stand back to back leave only rounding, which is no direction. */
        const bool cancels = mt_dvec3_length(surface->normals[node]) < 1e-3 * surface->areas[node];
        surface->normals[node] = cancels ? (mt_dvec3){0} : mt_dvec3_unit(surface->normals[node]);
        surface->areas[node] = MT_MAX(surface->areas[node], SEAM_WIDTH * SEAM_WIDTH);
    }
    return MT_OK;
}

/* The sides of triangles that run between two nodes, each in both directions. */
typedef struct sides {
    uint32_t *origins;
    mt_link *links;
    mt_buckets by_origin;
    uint32_t *slots; /* per node: where the newest link to it is */
} sides;

/* Half the cotangent of the angle at `apex`, as in the usual Laplacian of a mesh. */
static float conductance(mt_dvec3 apex, mt_dvec3 a, mt_dvec3 b) {
    const mt_dvec3 u = mt_dvec3_sub(a, apex), v = mt_dvec3_sub(b, apex);
    const double sine = mt_dvec3_length(mt_dvec3_cross(u, v));
    const double half = sine > 0 ? mt_dvec3_dot(u, v) / sine / 2 : 0;
    return (float)MT_MAX(MT_MIN(half, MOST_CONDUCTANCE), -MOST_CONDUCTANCE);
}

static mt_status gather_sides(const mt_unit_shape *shape, mt_surface_graph *surface, sides *all) {
    const mt_dvec3 *points = surface->points;
    for (size_t i = 0; i < mt_count(shape->triangles); i += 3) {
        uint32_t nodes[3];
        for (size_t k = 0; k < 3; k++) {
            nodes[k] = surface->node_of_point[shape->triangles[i + k]];
        }
        for (size_t k = 0; k < 3; k++) {
            const uint32_t a = nodes[k], b = nodes[(k + 1) % 3], apex = nodes[(k + 2) % 3];
            if (a != b) {
                const float value = conductance(points[apex], points[a], points[b]);
                MT_TRY(mt_append(all->origins, ((uint32_t[]){a, b}), 2));
                MT_TRY(mt_append(all->links, ((mt_link[]){{b, value}, {a, value}}), 2));
            }
        }
        if (nodes[0] != nodes[1] && nodes[1] != nodes[2] && nodes[2] != nodes[0]) {
            MT_TRY(mt_append(surface->triangles, nodes, 3));
        }
    }
    return mt_buckets_fill(&all->by_origin, all->origins, mt_count(all->origins), mt_count(points));
}

static mt_status merge_sides(sides *all, mt_surface_graph *surface) {
    MT_TRY(mt_resize_zeroed(all->slots, mt_count(surface->points)));
    MT_TRY(mt_resize_zeroed(surface->link_starts, mt_count(surface->points) + 1));
    for (size_t node = 0; node < mt_count(surface->points); node++) {
        for (uint32_t i = all->by_origin.starts[node]; i < all->by_origin.starts[node + 1]; i++) {
            const mt_link side = all->links[all->by_origin.items[i]];
            if (all->slots[side.node] > surface->link_starts[node]) {
                surface->links[all->slots[side.node] - 1].conductance += side.conductance;
            } else {
                MT_TRY(mt_push(surface->links, side));
                all->slots[side.node] = (uint32_t)mt_count(surface->links);
            }
        }
        surface->link_starts[node + 1] = (uint32_t)mt_count(surface->links);
    }
    for (size_t i = 0; i < mt_count(surface->links); i++) {
        surface->links[i].conductance =
            MT_MAX(surface->links[i].conductance, (float)LEAST_CONDUCTANCE);
    }
    return MT_OK;
}

static mt_status link_nodes(const mt_unit_shape *shape, mt_surface_graph *surface) {
    sides all = {0};
    mt_status status = gather_sides(shape, surface, &all);
    status = status == MT_OK ? merge_sides(&all, surface) : status;
    mt_release(all.origins);
    mt_release(all.links);
    mt_buckets_free(&all.by_origin);
    mt_release(all.slots);
    return status;
}

static mt_status find_parts(mt_surface_graph *surface) {
    MT_TRY(mt_sets_create(&surface->parts, mt_count(surface->points)));
    for (uint32_t node = 0; node < mt_count(surface->points); node++) {

        for (uint32_t i = surface->link_starts[node]; i < surface->link_starts[node + 1]; i++) {
            if (surface->links[i].node < node) {
                mt_sets_join(surface->parts, node, surface->links[i].node);
            }
        }
    }
    surface->part_count = number_sets(surface->parts);
    return MT_OK;
}

mt_status mt_surface_graph_build(const mt_unit_shape *shape, mt_pool *pool,
                                 mt_surface_graph *surface) {
    *surface = (mt_surface_graph){0};
    MT_TRY(mt_find_equal(mt_count(shape->points), seam_key, shape->points, pool,
                         &surface->node_of_point));
    join_patches(shape, surface);
    MT_TRY(place_nodes(shape, number_sets(surface->node_of_point), surface));
    MT_TRY(link_nodes(shape, surface));
    return find_parts(surface);
}

void mt_surface_graph_free(mt_surface_graph *surface) {
    mt_release(surface->node_of_point);
    mt_release(surface->triangles);
    mt_release(surface->points);
    mt_release(surface->normals);
    mt_release(surface->areas);
    mt_release(surface->parts);
    mt_release(surface->link_starts);
    mt_release(surface->links);
}

/* A bell that ends at 1.5 patches, before the nodes that are not linked to the point's own. */
static double bell(const mt_surface_graph *surface, uint32_t node, mt_dvec3 point) {
    const double reach = mt_distance(surface->points[node], point) / (1.5 * surface->patch_size);
    const double height = MT_MAX(1 - reach * reach, 0);
    return height * height * height;
}

void mt_surface_graph_sample(const mt_surface_graph *surface, const mt_unit_shape *shape,
                             size_t point, const mt_weight_table *rows, mt_mix *mix) {
    /* A node where thousands of triangles meet must not cost that much for each of its points. */
    enum { MOST_LINKS = 24 };
    const uint32_t node = surface->node_of_point[point];
    if (surface->patch_size == 0) {
        mt_mix_add_row(mix, mt_influences_at(rows, node), 1);
        return;
    }
    const mt_dvec3 place = shape->points[point];
    mt_mix_add_row(mix, mt_influences_at(rows, node), bell(surface, node, place) + 1e-6);
    const uint32_t first = surface->link_starts[node];
    for (uint32_t i = first; i < MT_MIN(surface->link_starts[node + 1], first + MOST_LINKS); i++) {
        const uint32_t other = surface->links[i].node;
        const double share = bell(surface, other, place);
        if (share > 0) {
            mt_mix_add_row(mix, mt_influences_at(rows, other), share);
        }
    }
}
