/* Comparing two shapes of any topology, by the distance from each to the other. */
#include "base/threads/pipeline.h"
#include "inspect/diff.h"

enum { SAMPLES_PER_BLOCK = 1024 };

/* The middle of three of a side's positions, which are all the same for a vertex. */
typedef struct mt_surface_sample {
    uint32_t corners[3];
    uint32_t nearest[3]; /* the other side's triangle in the last pose; MT_NONE before the first */
    double distance;
} sample;

typedef struct measuring {
    const mt_diff_side *from, *to;
    double negligible;
} measuring;

static mt_status add_sample(mt_diff_side *side, uint32_t a, uint32_t b, uint32_t c) {
    return mt_push(side->samples, (sample){.corners = {a, b, c}, .nearest = {MT_NONE}});
}

static mt_status set_up(mt_diff_side *side) {
    const mt_indexed_mesh *mesh = side->mesh;
    const uint32_t *positions = mesh->source_indices;
    MT_TRY(mt_reserve(side->triangles, mesh->index_count));
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const uint32_t position = positions[vertex];
        if (vertex == 0 || position != positions[vertex - 1]) {
            MT_TRY(add_sample(side, position, position, position));
        }
    }
    for (size_t s = 0; s < mesh->submesh_count; s++) {
        const size_t step = mt_primitive_size(mesh->submeshes[s].primitive);
        const uint32_t *indices = mesh->indices + mesh->submeshes[s].first_index;
        for (size_t i = 0; i < mesh->submeshes[s].index_count; i += step) {
            const uint32_t corners[3] = {positions[indices[i]], positions[indices[i + step / 2]],
                                         positions[indices[i + step - 1]]};
            MT_TRY(mt_append(side->triangles, corners, 3));
            MT_TRY(step > 1 ? add_sample(side, corners[0], corners[1], corners[2]) : MT_OK);
        }
    }
    return mt_triangle_tree_build(side->positions, side->triangles, &side->tree);
}

/* The triangle that was nearest in the last pose usually still touches, which spares the search. */
static void measure_block(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const measuring *with = user;
    const mt_dvec3 *own = with->from->positions;
    for (sample *each = with->from->samples + begin; each < with->from->samples + end; each++) {
        const mt_dvec3 base = mt_between(own[each->corners[0]], own[each->corners[1]], 0.5);
        const mt_dvec3 point = mt_between(base, own[each->corners[2]], 1.0 / 3);
        mt_nearest found = {.distance = INFINITY};
        if (each->nearest[0] != MT_NONE) {
            found = mt_nearest_on_triangle(with->to->positions, each->nearest, point);
        }
        if (!(found.distance <= with->negligible)) {
            found = mt_find_nearest(&with->to->tree, point);
        }
        each->distance = found.distance;
        if (isfinite(found.distance)) {
            memcpy(each->nearest, found.corners, sizeof each->nearest);
        }
    }
}

static uint32_t vertex_at(const mt_indexed_mesh *mesh, uint32_t position) {
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (mesh->source_indices[vertex] == position) {
            return vertex;
        }
    }
    return 0;
}

mt_status mt_diff_surfaces(mt_differ *differ, double negligible, mt_pose_errors *errors) {
    for (mt_diff_side *side = differ->sides; side < differ->sides + 2; side++) {
        MT_TRY(side->triangles ? MT_OK : set_up(side));
        mt_triangle_tree_refit(&side->tree, side->positions);
    }
    *errors = (mt_pose_errors){.position = MT_NONE};
    const sample *worst = NULL;
    for (size_t side = 0; side < 2; side++) {
        measuring with = {&differ->sides[side], &differ->sides[!side], negligible};
        const size_t count = mt_count(with.from->samples);
        mt_parallel_for(mt_pool_of(differ->context), count, SAMPLES_PER_BLOCK, measure_block,
                        &with);
        errors->count += count;
        for (size_t i = 0; i < count; i++) {
            const sample *each = &with.from->samples[i];
            errors->squares += each->distance * each->distance;
            if (!worst || each->distance > worst->distance) {
                worst = each;
                errors->side = side;
            }
            /* A triangle's middle warms its corners only where that is how a hole shows. */
            const float *heat = differ->heat[side];
            const bool is_hidden = heat && each->distance > heat[each->corners[0]] &&
                                   each->distance > heat[each->corners[1]] &&
                                   each->distance > heat[each->corners[2]];
            for (size_t k = 0; is_hidden && k < 3; k++) {
                mt_add_heat(differ, side, each->corners[k], each->distance);
            }
        }
    }
    if (worst) {
        errors->most = worst->distance;
        errors->position = worst->corners[0];
        errors->vertex = vertex_at(differ->sides[0].mesh,
                                   errors->side == 0 ? worst->corners[0] : worst->nearest[0]);
    }
    return MT_OK;
}
