#include "buffers/simplify/lods.h"

#include "base/index_table.h"
#include "base/report.h"
#include "buffers/simplify/simplifier.h"

typedef struct leveling {
    mt_lods *lods;
    const mt_indexed_mesh *mesh;
    const mt_submesh *submeshes;
    size_t submesh_count;
    uint32_t index_limit;
    uint32_t *vertices;           /* per corner */
    uint32_t *triangle_submeshes; /* among `submeshes` */
    mt_buckets source_fans;
    mt_simplifier simplifier;
} leveling;

static uint64_t hash_on(uint64_t hash, const float *values, size_t width, size_t vertex) {
    return values ? hash * 31 + mt_hash(values + width * vertex, width * sizeof *values) : hash;
}

static void read_corner(const void *user, uint32_t corner, mt_corner_facts *facts) {
    const leveling *job = user;
    const mt_indexed_mesh *mesh = job->mesh;
    const size_t vertex = job->vertices[corner];
    facts->position = mt_dvec3_of_floats(mesh->positions + 3 * vertex);
    facts->submesh = job->triangle_submeshes[corner / 3];
    facts->surface = hash_on(0, mesh->texcoords, 2, vertex);
    facts->surface = hash_on(facts->surface, mesh->texcoords1, 2, vertex);
    facts->surface = hash_on(facts->surface, mesh->colors, 4, vertex);
    if (mesh->normals) {
        memcpy(facts->normal, mesh->normals + 3 * vertex, sizeof facts->normal);
    }
    if (mesh->joints && mesh->weights) {
        memcpy(facts->skin.joints, mesh->joints + 4 * vertex, sizeof facts->skin.joints);
        memcpy(facts->skin.weights, mesh->weights + 4 * vertex, sizeof facts->skin.weights);
    }
}

static double squared_distance(const float *values, size_t width, size_t one, size_t other) {
    double sum = 0;
    for (size_t i = 0; values && i < width; i++) {
        const double difference = (double)values[one * width + i] - values[other * width + i];
        sum += difference * difference;
    }
    return sum;
}

/* A level can make no vertex, so the corner takes the one at its point that is most like it. */
static uint32_t choose_vertex(const leveling *job, uint32_t corner, uint32_t base) {
    const double surface_weight = 1000, other_submesh_cost = 1e6;
    const mt_simplifier *s = &job->simplifier;
    const mt_indexed_mesh *mesh = job->mesh;
    const uint32_t surface = job->vertices[s->layers[MT_LAYER_SURFACE][corner]];
    const uint32_t normal = job->vertices[s->layers[MT_LAYER_NORMAL][corner]];
    const uint32_t *range = job->source_fans.starts + s->corner_points[corner];
    uint32_t best = surface;
    double least = INFINITY;
    for (uint32_t i = range[0]; i < range[1] && least > 0; i++) {
        const uint32_t other = job->source_fans.items[i], vertex = job->vertices[other];
        const bool is_foreign = s->submeshes[other / 3] != s->submeshes[corner / 3];
        const double cost =
            squared_distance(mesh->normals, 3, vertex, normal) +
            surface_weight * (squared_distance(mesh->texcoords, 2, vertex, surface) +
                              squared_distance(mesh->texcoords1, 2, vertex, surface) +
                              squared_distance(mesh->colors, 4, vertex, surface)) +
            (is_foreign ? other_submesh_cost : 0);
        if (cost < least && vertex >= base && vertex - base < job->index_limit) {
            least = cost;
            best = vertex;
        }
        if (i - range[0] == MT_MAX_FAN &&
            s->source_points[s->layers[MT_LAYER_SURFACE][corner]] == s->corner_points[corner]) {
            return surface; /* to search all of a hub for each of its corners takes too long */
        }
    }
    return best;
}

/* Lines and points are the same at every level. */
static mt_status add_level(leveling *job, mt_submesh *level) {
    mt_lods *lods = job->lods;
    uint32_t corner = 0;
    for (size_t i = 0; i < job->submesh_count; i++) {
        const mt_submesh *source = &job->submeshes[i];
        const size_t first = mt_count(lods->indices);
        if (source->primitive != MT_TRIANGLES) {
            MT_TRY(mt_append(lods->indices, job->mesh->indices + source->first_index,
                             source->index_count));
        }
        for (size_t k = 0; source->primitive == MT_TRIANGLES && k < source->index_count; k++) {
            if (job->simplifier.corner_points[corner] != MT_NONE) {
                const uint32_t vertex = choose_vertex(job, corner, source->base_vertex);
                MT_TRY(mt_push(lods->indices, vertex - source->base_vertex));
            }
            corner++;
        }
        level[i] = *source;
        level[i].first_index = job->mesh->index_count + first;
        level[i].index_count = mt_count(lods->indices) - first;
    }
    return MT_OK;
}

static mt_status begin(leveling *job, mt_pool *pool) {
    for (uint32_t i = 0; i < job->submesh_count; i++) {
        const mt_submesh *submesh = &job->submeshes[i];
        for (size_t k = 0; submesh->primitive == MT_TRIANGLES && k < submesh->index_count; k++) {
            const uint32_t index = job->mesh->indices[submesh->first_index + k];
            MT_TRY(mt_push(job->vertices, submesh->base_vertex + index));
            MT_TRY(k % 3 == 0 ? mt_push(job->triangle_submeshes, i) : MT_OK);
        }
    }
    mt_simplifier *s = &job->simplifier;
    *s = (mt_simplifier){.read = read_corner,
                         .user = job,
                         .corner_count = mt_count(job->vertices),
                         .submesh_count = job->submesh_count,
                         .pool = pool};
    job->lods->source_triangles += s->corner_count / 3;
    MT_TRY(mt_simplifier_begin(s));
    return mt_buckets_fill(&job->source_fans, s->source_points, s->corner_count,
                           mt_count(s->points));
}

/* Each level is made from the one before it, so they go from the highest ratio down. */
static mt_status add_levels(leveling *job, size_t first, const mt_blob_extras *extras) {
    mt_lods *lods = job->lods;
    const double *ratios = extras->lod_ratios;
    bool done[MT_MAX_LODS] = {0};
    for (size_t round = 0; round < extras->lod_count; round++) {
        size_t next = 0;
        for (size_t i = 1; i < extras->lod_count; i++) {
            next = done[next] || (!done[i] && ratios[i] > ratios[next]) ? i : next;
        }
        done[next] = true;
        const mt_simplify_options options = {ratios[next], extras->lod_max_error, extras->lod_hard};
        MT_TRY(mt_simplifier_run(&job->simplifier, &options));
        MT_TRY(add_level(job, lods->submeshes + next * job->mesh->submesh_count + first));
        lods->errors[next] = MT_MAX(lods->errors[next], job->simplifier.error);
        lods->triangles[next] += job->simplifier.triangle_count;
    }
    return MT_OK;
}

mt_status mt_lods_add(mt_lods *lods, const mt_indexed_mesh *mesh, size_t first, size_t count,
                      uint32_t index_limit, const mt_blob_extras *extras, mt_pool *pool) {
    if (count == 0) {
        return MT_OK;
    }
    MT_TRY(mt_resize_zeroed(lods->submeshes, extras->lod_count * mesh->submesh_count));
    leveling job = {.lods = lods,
                    .mesh = mesh,
                    .submeshes = mesh->submeshes + first,
                    .submesh_count = count,
                    .index_limit = index_limit};
    mt_status status = begin(&job, pool);
    if (status == MT_OK) {
        status = add_levels(&job, first, extras);
    }
    mt_release(job.vertices);
    mt_release(job.triangle_submeshes);
    mt_buckets_free(&job.source_fans);
    mt_simplifier_free(&job.simplifier);
    return status;
}

void mt_lods_warn_if_short(const mt_lods *lods, const mt_blob_extras *extras, const char *path,
                           const mt_context *context) {
    for (size_t i = 0; extras->lod_max_error == 0 && i < extras->lod_count; i++) {
        const double wanted = (double)lods->source_triangles * extras->lod_ratios[i];
        if (mt_falls_short(lods->triangles[i], wanted)) {
            mt_warn(context, MT_W_SIMPLIFY_LIMIT, mt_in_file(path),
                    "the level of detail %g keeps %zu of %zu triangles, not %.0f",
                    extras->lod_ratios[i], lods->triangles[i], lods->source_triangles, wanted);
        }
    }
}

void mt_lods_free(mt_lods *lods) {
    mt_release(lods->indices);
    mt_release(lods->submeshes);
}
