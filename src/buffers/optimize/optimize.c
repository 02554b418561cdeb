/* Ordering triangles for the vertex cache and overdraw, and positions for fetching. */
#include "base/threads/pipeline.h"
#include "buffers/optimize/hubs.h"
#include "buffers/optimize/meshopt.h"
#include "mesh/edit/rebuild.h"

#include <meshtool/edit.h>

/* How much of the cache's gain the overdraw order may give up. */
#define OVERDRAW_THRESHOLD 1.05F

enum { FIFO_SIZE = 16 };

typedef struct optimizing {
    mt_meshopt meshopt;
    uint32_t *uses;    /* per vertex */
    uint32_t *ordered; /* indices */
    /* Per old triangle: the next with the same indices. The first of them, which is the one in the
     * table, keeps the whole list of those not yet claimed. */
    uint32_t *twins;
    uint32_t *unclaimed;
    uint32_t *origins;
} optimizing;

typedef struct triangle_search {
    const uint32_t *indices;
    const uint32_t *wanted;
} triangle_search;

static bool is_wanted_triangle(const void *key, uint32_t triangle) {
    const triangle_search *s = key;
    return memcmp(s->indices + 3 * (size_t)triangle, s->wanted, 3 * sizeof *s->wanted) == 0;
}

/* meshoptimizer returns only indices, so each triangle's face is found again by them. */
static mt_status trace_origins(optimizing *o, mt_patch *patch, mt_index_table *table) {
    const uint32_t count = (uint32_t)mt_count(patch->origins);
    MT_TRY(mt_index_table_reserve(table, count));
    MT_TRY(mt_resize(o->twins, count));
    MT_TRY(mt_resize(o->unclaimed, count));
    MT_TRY(mt_resize(o->origins, count));
    for (uint32_t triangle = 0; triangle < count; triangle++) {
        const triangle_search s = {patch->indices, patch->indices + 3 * (size_t)triangle};
        const uint64_t hash = mt_hash(s.wanted, 3 * sizeof *s.wanted);
        const uint32_t first = mt_index_table_find(table, hash, is_wanted_triangle, &s);
        if (first == MT_NONE) {
            MT_TRY(mt_index_table_add(table, hash, triangle));
        }
        o->twins[triangle] = first == MT_NONE ? triangle : o->unclaimed[first];
        o->unclaimed[first == MT_NONE ? triangle : first] = triangle;
    }
    for (uint32_t triangle = 0; triangle < count; triangle++) {
        const triangle_search s = {patch->indices, o->ordered + 3 * (size_t)triangle};
        const uint64_t hash = mt_hash(s.wanted, 3 * sizeof *s.wanted);
        uint32_t *old = &o->unclaimed[mt_index_table_find(table, hash, is_wanted_triangle, &s)];
        o->origins[triangle] = patch->origins[*old];
        *old = o->twins[*old];
    }
    memcpy(patch->origins, o->origins, count * sizeof *o->origins);
    memcpy(patch->indices, o->ordered, 3 * (size_t)count * sizeof *o->ordered);
    return MT_OK;
}

static mt_status optimize_patch(void *user, mt_patch *patch) {
    optimizing *o = user;
    const size_t count = mt_count(patch->indices), vertex_count = mt_count(patch->corners);
    MT_TRY(mt_resize(o->ordered, count));
    mt_truncate(o->uses, 0);
    MT_TRY(mt_resize_zeroed(o->uses, vertex_count));
    bool has_hub = false;
    for (size_t i = 0; i < count; i++) {
        has_hub |= ++o->uses[patch->indices[i]] > MT_HUB_TRIANGLES;
    }
    MT_TRY(mt_meshopt_check_memory(count, vertex_count));
    if (has_hub) {
        o->meshopt.optimize_vertex_cache_fifo(o->ordered, patch->indices, count, vertex_count,
                                              FIFO_SIZE);
    } else {
        o->meshopt.optimize_vertex_cache(o->ordered, patch->indices, count, vertex_count);
    }
    o->meshopt.optimize_overdraw(o->ordered, o->ordered, count, patch->positions, vertex_count,
                                 3 * sizeof(float), OVERDRAW_THRESHOLD);
    mt_index_table table = {0};
    const mt_status status = trace_origins(o, patch, &table);
    mt_index_table_free(&table);
    return status;
}

/* Vertices follow their positions, so put those in order of first use, and unused ones last. */
static mt_status order_positions(mt_model *model) {
    const size_t count = mt_count(model->positions), corners = mt_count(model->corner_positions);
    uint32_t *arrays = NULL;
    MT_TRY(mt_resize(arrays, 2 * count));
    uint32_t *kept = arrays, *remap = arrays + count, placed = 0;
    memset(remap, 0xFF, count * sizeof *remap);
    for (size_t i = 0; i < corners + count; i++) {
        const uint32_t position =
            i < corners ? model->corner_positions[i] : (uint32_t)(i - corners);
        if (remap[position] == MT_NONE) {
            kept[placed] = position;
            remap[position] = placed++;
        }
    }
    const mt_status status = mt_model_replace_positions(model, kept, count, remap);
    mt_release(arrays);
    return status;
}

mt_status mt_model_optimize(mt_model *model, const mt_context *context) {
    optimizing o = {0};
    MT_TRY(mt_meshopt_load(&o.meshopt, context));
    MT_TRY(mt_model_set_primitive(model, MT_TRIANGLES, context));
    const mt_corner_keys keys = mt_model_corner_keys(model);
    const mt_status status = mt_edit_patches(model, &keys, optimize_patch, &o, mt_pool_of(context));
    mt_release(o.uses);
    mt_release(o.ordered);
    mt_release(o.twins);
    mt_release(o.unclaimed);
    mt_release(o.origins);
    MT_TRY(status);
    return order_positions(model);
}
