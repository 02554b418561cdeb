/* Making generated normals and tangents follow morphs, as glTF asks. Each direction is a sum over
 * the triangle corners at its point. A morph changes only the terms of the triangles that it moves,
 * so the time goes by the morph's size and not the mesh's. */
#include "base/math/trig.h"
#include "base/sort.h"
#include "buffers/index/lazy_mesh.h"
#include "mesh/buckets.h"
#include "mesh/coincident.h"

typedef enum direction { NORMAL, TANGENT, DIRECTION_COUNT } direction;

/* What one morph adds to one vertex. */
typedef struct vertex_deltas {
    float position[3], directions[DIRECTION_COUNT][3], texcoord[2];
    bool touched;
} vertex_deltas;

/* Vertices that share a direction are a group, known by its first vertex. */
typedef struct direction_sums {
    uint32_t *groups; /* per vertex; NULL if the mesh generates no such direction */
    mt_buckets members;
    mt_dvec3 *sums, *changes; /* per group */
    uint32_t *changed;        /* groups, perhaps repeated */
} direction_sums;

typedef struct follower {
    const mt_lazy_mesh *lazy;
    uint32_t *triangles; /* three vertices each */
    mt_buckets corners;  /* places in `triangles`, by vertex */
    uint32_t *stamps;    /* per triangle: the latest morph that moved it, from 1 */
    direction_sums of[DIRECTION_COUNT];
    vertex_deltas *deltas;
    uint32_t *touched;
} follower;

static mt_dvec3 position_of(const mt_lazy_mesh *lazy, uint32_t vertex) {
    return lazy->model
        .positions[mt_lazy_mesh_lookup(lazy->corners, lazy->model.corner_positions, vertex)];
}

static uint32_t normal_index(const mt_lazy_mesh *lazy, uint32_t vertex) {
    return mt_lazy_mesh_lookup(lazy->corners, lazy->model.streams[MT_STREAM_NORMAL].indices,
                               vertex);
}

static bool is_generated(const mt_lazy_mesh *lazy, direction kind, uint32_t vertex) {
    return kind == NORMAL ? normal_index(lazy, vertex) < lazy->generated_normals
                          : !mt_lazy_mesh_own_tangent(lazy, vertex);
}

static mt_dvec3 normal_of(const mt_lazy_mesh *lazy, uint32_t vertex) {
    const size_t index = normal_index(lazy, vertex);
    return mt_dvec3_of_floats(lazy->model.streams[MT_STREAM_NORMAL].values + 3 * index);
}

static size_t normal_key(const void *lazy, uint32_t vertex, double *numbers) {
    const mt_dvec3 position = position_of(lazy, vertex);
    memcpy(numbers, &position, sizeof position);
    numbers[3] = normal_index(lazy, vertex);
    return 4;
}

static size_t tangent_key(const void *user, uint32_t vertex, double *numbers) {
    const mt_lazy_mesh *lazy = user;
    const size_t count = normal_key(lazy, vertex, numbers);
    for (size_t i = 0; i < 4; i++) {
        numbers[count + i] = lazy->tangents[4 * (size_t)vertex + i];
    }
    return count + 4;
}

/* The direction of growing u, in a triangle with these edges from its first corner. */
static mt_dvec3 along_u(const mt_lazy_mesh *lazy, const uint32_t *vertices, mt_dvec3 ab,
                        mt_dvec3 ac) {
    double u[3], v[3];
    for (size_t i = 0; i < 3; i++) {
        const float *uv =
            mt_corner_value(&lazy->model, lazy->tangent_uvs, lazy->corners[vertices[i]]);
        u[i] = uv ? uv[0] : 0;
        v[i] = uv ? uv[1] : 0;
    }
    const double area = (u[1] - u[0]) * (v[2] - v[0]) - (u[2] - u[0]) * (v[1] - v[0]);
    const mt_dvec3 along =
        mt_dvec3_sub(mt_dvec3_scale(ab, v[2] - v[0]), mt_dvec3_scale(ac, v[1] - v[0]));
    return mt_dvec3_scale(mt_dvec3_unit(along), (area > 0) - (area < 0));
}

/* Sets `terms` to what each corner of a triangle adds to its group: a direction times its angle. */
static void weigh_triangle(const follower *self, direction kind, const uint32_t *vertices,
                           bool morphed, mt_dvec3 terms[3]) {
    mt_dvec3 points[3], edges[3];
    for (size_t i = 0; i < 3; i++) {
        const mt_dvec3 move = mt_dvec3_of_floats(self->deltas[vertices[i]].position);
        points[i] =
            mt_dvec3_add(position_of(self->lazy, vertices[i]), mt_dvec3_scale(move, morphed));
    }
    for (size_t i = 0; i < 3; i++) {
        edges[i] = mt_dvec3_sub(points[(i + 1) % 3], points[i]);
    }
    const mt_dvec3 cross = mt_dvec3_cross(edges[0], edges[1]);
    const mt_dvec3 own =
        kind == NORMAL ? mt_dvec3_unit(cross)
                       : along_u(self->lazy, vertices, edges[0], mt_dvec3_scale(edges[2], -1));
    for (size_t i = 0; i < 3; i++) {
        const double cosine = -mt_dvec3_dot(edges[i], edges[(i + 2) % 3]);
        terms[i] = mt_dvec3_scale(own, mt_atan2(mt_dvec3_length(cross), cosine));
    }
}

static mt_status sum_at_rest(follower *self, direction kind) {
    direction_sums *own = &self->of[kind];
    const size_t count = self->lazy->vertex_count;
    MT_TRY(mt_find_equal(count, kind == NORMAL ? normal_key : tangent_key, self->lazy, NULL,
                         &own->groups));
    MT_TRY(mt_buckets_fill(&own->members, own->groups, count, count));
    MT_TRY(mt_resize_zeroed(own->sums, count));
    MT_TRY(mt_resize_zeroed(own->changes, count));
    for (size_t first = 0; first < mt_count(self->triangles); first += 3) {
        mt_dvec3 terms[3];
        weigh_triangle(self, kind, self->triangles + first, false, terms);
        for (size_t i = 0; i < 3; i++) {
            mt_dvec3 *sum = &own->sums[own->groups[self->triangles[first + i]]];
            *sum = mt_dvec3_add(*sum, terms[i]);
        }
    }
    return MT_OK;
}

static mt_status touch(follower *self, uint32_t vertex) {
    const bool is_new = !self->deltas[vertex].touched;
    self->deltas[vertex].touched = true;
    return is_new ? mt_push(self->touched, vertex) : MT_OK;
}

static mt_status move_triangle(follower *self, direction kind, const uint32_t *vertices) {
    direction_sums *own = &self->of[kind];
    mt_dvec3 before[3], after[3];
    weigh_triangle(self, kind, vertices, false, before);
    weigh_triangle(self, kind, vertices, true, after);
    for (size_t i = 0; i < 3; i++) {
        const uint32_t group = own->groups[vertices[i]];
        MT_TRY(mt_dvec3_is_zero(own->changes[group]) ? mt_push(own->changed, group) : MT_OK);
        own->changes[group] = mt_dvec3_add(own->changes[group], mt_dvec3_sub(after[i], before[i]));
    }
    return MT_OK;
}

static mt_status move_triangles_at(follower *self, uint32_t vertex, uint32_t stamp) {
    for (uint32_t i = self->corners.starts[vertex]; i < self->corners.starts[vertex + 1]; i++) {
        const size_t triangle = self->corners.items[i] / 3;
        for (direction kind = 0; self->stamps[triangle] != stamp && kind < DIRECTION_COUNT;
             kind++) {
            MT_TRY(self->of[kind].groups ? move_triangle(self, kind, self->triangles + 3 * triangle)
                                         : MT_OK);
        }
        self->stamps[triangle] = stamp;
    }
    return MT_OK;
}

static mt_dvec3 unit_in_plane(mt_dvec3 vector, mt_dvec3 normal) {
    normal = mt_dvec3_unit(normal);
    return mt_dvec3_unit(
        mt_dvec3_sub(vector, mt_dvec3_scale(normal, mt_dvec3_dot(normal, vector))));
}

/* A tangent stays in its normal's plane, so the normal's delta must be known first. */
static void turn_direction(follower *self, direction kind, uint32_t vertex) {
    const direction_sums *own = &self->of[kind];
    vertex_deltas *deltas = &self->deltas[vertex];
    mt_dvec3 before = own->sums[own->groups[vertex]];
    mt_dvec3 after = mt_dvec3_add(before, own->changes[own->groups[vertex]]);
    if (kind == TANGENT) {
        const mt_dvec3 normal = normal_of(self->lazy, vertex);
        before = unit_in_plane(before, normal);
        after = unit_in_plane(after,
                              mt_dvec3_add(normal, mt_dvec3_of_floats(deltas->directions[NORMAL])));
    }
    const mt_dvec3 delta = mt_dvec3_sub(mt_dvec3_unit(after), mt_dvec3_unit(before));
    const bool usable =
        !mt_dvec3_is_zero(before) && !mt_dvec3_is_zero(after) && mt_dvec3_is_finite(delta);
    mt_dvec3_to_floats(usable ? delta : (mt_dvec3){0, 0, 0}, deltas->directions[kind]);
}

static mt_status turn_directions(follower *self, direction kind) {
    direction_sums *own = &self->of[kind];
    for (size_t i = 0; i < mt_count(own->changed); i++) {
        const uint32_t *range = &own->members.starts[own->changed[i]];
        for (uint32_t at = range[0]; at < range[1]; at++) {
            MT_TRY(touch(self, own->members.items[at]));
        }
    }
    for (size_t i = 0; i < mt_count(self->touched); i++) {
        if (is_generated(self->lazy, kind, self->touched[i])) {
            turn_direction(self, kind, self->touched[i]);
        }
    }
    while (mt_count(own->changed) > 0) {
        own->changes[mt_pop(own->changed)] = (mt_dvec3){0, 0, 0};
    }
    return MT_OK;
}

static void load(float *to, const float *deltas, size_t entry, size_t width) {
    if (deltas) {
        memcpy(to, deltas + entry * width, width * sizeof *to);
    }
}

/* Rewrites the target from the touched vertices' deltas, and clears those. */
static mt_status store(follower *self, mt_morph_target *target) {
    const bool has_normals = target->normals || self->of[NORMAL].groups;
    const bool has_tangents = target->tangents || self->of[TANGENT].groups;
    mt_sort(self->touched, mt_compare_indices);
    mt_truncate(target->elements, 0);
    mt_truncate(target->positions, 0);
    mt_truncate(target->normals, 0);
    mt_truncate(target->tangents, 0);
    mt_truncate(target->texcoords, 0);
    MT_TRY(mt_append_all(target->elements, self->touched));
    for (size_t i = 0; i < mt_count(self->touched); i++) {
        vertex_deltas *deltas = &self->deltas[self->touched[i]];
        MT_TRY(mt_append(target->positions, deltas->position, target->positions ? 3 : 0));
        MT_TRY(mt_append(target->normals, deltas->directions[NORMAL], has_normals ? 3 : 0));
        MT_TRY(mt_append(target->tangents, deltas->directions[TANGENT], has_tangents ? 3 : 0));
        MT_TRY(mt_append(target->texcoords, deltas->texcoord, target->texcoords ? 2 : 0));
        *deltas = (vertex_deltas){0};
    }
    mt_truncate(self->touched, 0);
    return MT_OK;
}

static mt_status follow(follower *self, mt_morph_target *target, uint32_t stamp) {
    for (size_t i = 0; i < mt_count(target->elements); i++) {
        vertex_deltas *deltas = &self->deltas[target->elements[i]];
        MT_TRY(touch(self, target->elements[i]));
        load(deltas->position, target->positions, i, 3);
        load(deltas->directions[NORMAL], target->normals, i, 3);
        load(deltas->directions[TANGENT], target->tangents, i, 3);
        load(deltas->texcoord, target->texcoords, i, 2);
    }
    for (size_t i = 0; i < mt_count(target->elements); i++) {
        MT_TRY(move_triangles_at(self, target->elements[i], stamp));
    }
    for (direction kind = 0; kind < DIRECTION_COUNT; kind++) {
        MT_TRY(self->of[kind].groups ? turn_directions(self, kind) : MT_OK);
    }
    return store(self, target);
}

static mt_status follow_all(follower *self, mt_morph_target *targets) {
    const mt_lazy_mesh *lazy = self->lazy;
    for (size_t s = 0; s < mt_count(lazy->submeshes); s++) {
        const mt_submesh *submesh = &lazy->submeshes[s];
        for (size_t i = 0; submesh->primitive == MT_TRIANGLES && i < submesh->index_count; i++) {
            MT_TRY(mt_push(self->triangles,
                           submesh->base_vertex + lazy->indices[submesh->first_index + i]));
        }
    }
    const size_t corner_count = mt_count(self->triangles);
    MT_TRY(corner_count <= MT_MAX_ELEMENTS ? MT_OK : MT_OUT_OF_MEMORY);
    MT_TRY(mt_buckets_fill(&self->corners, self->triangles, corner_count, lazy->vertex_count));
    MT_TRY(mt_resize_zeroed(self->stamps, corner_count / 3));
    MT_TRY(mt_resize_zeroed(self->deltas, lazy->vertex_count));
    MT_TRY(lazy->generated_normals > 0 ? sum_at_rest(self, NORMAL) : MT_OK);
    MT_TRY(lazy->tangents ? sum_at_rest(self, TANGENT) : MT_OK);
    for (uint32_t i = 0; i < mt_count(targets); i++) {
        MT_TRY(targets[i].positions || targets[i].normals ? follow(self, &targets[i], i + 1)
                                                          : MT_OK);
    }
    return MT_OK;
}

mt_status mt_lazy_mesh_morph_directions(const mt_lazy_mesh *lazy, mt_morph_target *targets) {
    if (lazy->generated_normals == 0 && !lazy->tangents) {
        return MT_OK;
    }
    follower self = {.lazy = lazy};
    const mt_status status = follow_all(&self, targets);
    for (direction kind = 0; kind < DIRECTION_COUNT; kind++) {
        mt_release(self.of[kind].groups);
        mt_buckets_free(&self.of[kind].members);
        mt_release(self.of[kind].sums);
        mt_release(self.of[kind].changes);
        mt_release(self.of[kind].changed);
    }
    mt_release(self.triangles);
    mt_buckets_free(&self.corners);
    mt_release(self.stamps);
    mt_release(self.deltas);
    mt_release(self.touched);
    return status;
}
