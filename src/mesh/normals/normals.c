/* Generating normals: by fans in general, and by points where a model is smooth throughout. */
#include "mesh/normals/normals.h"

#include "base/threads/pipeline.h"
#include "mesh/coincident.h"
#include "mesh/morphs.h"
#include "mesh/normals/angle_weights.h"
#include "mesh/normals/fans.h"
#include "mesh/normals/point_normals.h"

#include <meshtool/edit.h>

enum { BLOCK = 1 << 14, NO_CREASE = 180 };

/* For points, lines and faces without area, when no face beside them has a normal to lend. */
static const float UP[3] = {0, 1, 0};

typedef struct facet {
    float normal[3];    /* unit, or zero for a line, a point or a face without area */
    uint32_t smoothing; /* 0 if it is flat or has no normal */
} facet;

typedef struct smoothing {
    const mt_model *model;
    bool flat;
    double crease;
    bool keep_usable; /* leave the model's good normals in place */
    facet *facets;
    bool *morphed; /* per position; NULL without morphs */
    uint32_t *corner_faces;
    uint32_t *firsts; /* per position: the point that it is at */
    uint32_t *points; /* per corner: the same, or MT_NONE if it is not smoothed */
} smoothing;

static void describe_faces(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const smoothing *s = user;
    const mt_model *model = s->model;
    size_t run = mt_run_of_face(model, begin);
    for (size_t face = begin; face < end; face++) {
        run += face == mt_run_end(model, run);
        facet f;
        mt_face_normal(model, run, face, f.normal);
        const bool has_normal = mt_is_direction(f.normal);
        f.smoothing = has_normal && !s->flat ? model->runs[run].smoothing : 0;
        s->facets[face] = f;
        for (uint32_t c = model->face_starts[face]; c < model->face_starts[face + 1]; c++) {
            s->corner_faces[c] = (uint32_t)face;
            s->points[c] =
                has_normal && !f.smoothing ? MT_NONE : s->firsts[model->corner_positions[c]];
        }
    }
}

static uint32_t point_of(const smoothing *s, uint32_t corner) {
    return s->firsts[s->model->corner_positions[corner]];
}

/* A repeated corner makes an edge from a point to itself, which no other face shares. */
static uint32_t edge_to(const smoothing *s, uint32_t face, uint32_t from, uint32_t to) {
    return point_of(s, to) != point_of(s, from) ? point_of(s, to) : MT_NONE - 1 - face;
}

static mt_wedge wedge_of(const void *user, uint32_t corner) {
    const smoothing *s = user;
    const uint32_t face = s->corner_faces[corner];
    const facet *f = &s->facets[face];
    if (!f->smoothing) {
        return (mt_wedge){.edges = {MT_NONE, MT_NONE}, .kind = MT_ANY_KIND};
    }
    const mt_dvec3 normal = mt_dvec3_of_floats(f->normal);
    /* Without a crease, all faces at a point count as sharing an edge. */
    mt_wedge wedge = {
        {0, MT_NONE}, f->smoothing, normal, mt_corner_share(s->model, face, corner, normal)};
    if (s->crease < NO_CREASE) {
        wedge.edges[0] = edge_to(s, face, corner, mt_previous_corner(s->model, face, corner));
        wedge.edges[1] = edge_to(s, face, corner, mt_next_corner(s->model, face, corner));
    }
    return wedge;
}

static void normal_of(const void *user, const mt_fan *fan, float *normal) {
    (void)user;
    mt_normal_of_shares(fan->sum, normal);
}

static bool is_kept(const smoothing *s, size_t corner) {
    return s->keep_usable && mt_is_direction(mt_corner_value(s->model, MT_STREAM_NORMAL, corner));
}

/* Leaves out the points at which every corner keeps its normal. */
static mt_status skip_sound_points(smoothing *s) {
    bool *needed = NULL;
    MT_TRY(mt_resize_zeroed(needed, mt_count(s->firsts)));
    for (size_t corner = 0; corner < mt_count(s->points); corner++) {
        if (s->points[corner] != MT_NONE && !is_kept(s, corner)) {
            needed[s->points[corner]] = true;
        }
    }
    for (size_t corner = 0; corner < mt_count(s->points); corner++) {
        if (s->points[corner] != MT_NONE && !needed[s->points[corner]]) {
            s->points[corner] = MT_NONE;
        }
    }
    mt_release(needed);
    return MT_OK;
}

typedef struct normal_search {
    const float *values;
    float wanted[3];
} normal_search;

static bool is_wanted_normal(const void *key, uint32_t index) {
    const normal_search *search = key;
    const float *value = search->values + 3 * (size_t)index, *wanted = search->wanted;
    return value[0] == wanted[0] && value[1] == wanted[1] && value[2] == wanted[2];
}

/* Faces that look the same way share a value, and so can share vertices. */
static mt_status intern_normal(mt_index_table *table, float **values, const float *normal,
                               uint32_t *index) {
    const normal_search search = {*values, {normal[0] + 0.0F, normal[1] + 0.0F, normal[2] + 0.0F}};
    const uint64_t hash = mt_hash(search.wanted, sizeof search.wanted);
    *index = mt_index_table_find(table, hash, is_wanted_normal, &search);
    if (*index != MT_NONE) {
        return MT_OK;
    }
    *index = (uint32_t)(mt_count(*values) / 3);
    MT_TRY(mt_append(*values, search.wanted, 3));
    return mt_index_table_add(table, hash, *index);
}

/* A face that a morph moves can turn away from its neighbours, so it shares with none. */
static mt_status add_face_normal(const smoothing *s, size_t run, size_t face, mt_index_table *table,
                                 mt_vertex_stream *normals, uint32_t *index) {
    const mt_model *model = s->model;
    float own[3];
    mt_face_normal(model, run, face, own);
    const float *normal = mt_is_direction(own) ? own : UP;
    for (uint32_t c = model->face_starts[face]; s->morphed && c < model->face_starts[face + 1];
         c++) {
        if (s->morphed[model->corner_positions[c]]) {
            *index = (uint32_t)mt_value_count(normals);
            return mt_append(normals->values, normal, 3);
        }
    }
    return intern_normal(table, &normals->values, normal, index);
}

static mt_status fill_face(const smoothing *s, size_t run, size_t face, mt_index_table *table,
                           mt_vertex_stream *normals) {
    uint32_t flat = MT_NONE;
    for (uint32_t c = s->model->face_starts[face]; c < s->model->face_starts[face + 1]; c++) {
        const size_t index = normals->indices[c];
        if ((index != MT_NONE && mt_is_direction(normals->values + 3 * index)) || is_kept(s, c)) {
            continue;
        }
        if (flat == MT_NONE) {
            MT_TRY(add_face_normal(s, run, face, table, normals, &flat));
        }
        normals->indices[c] = flat;
    }
    return MT_OK;
}

/* Gives the corners that smoothing left without a direction their face's own. */
static mt_status add_flat_normals(const smoothing *s, mt_pool *pool, mt_vertex_stream *normals) {
    if (!mt_lacks_directions(normals, pool)) {
        return MT_OK;
    }
    mt_index_table table = {0};
    mt_status status = MT_OK;
    for (size_t face = 0, run = 0; face < mt_face_count(s->model) && status == MT_OK; face++) {
        run += face == mt_run_end(s->model, run);
        status = fill_face(s, run, face, &table, normals);
    }
    mt_index_table_free(&table);
    return status;
}

static mt_status smooth_by_fans(smoothing *s, mt_pool *pool, mt_vertex_stream *normals) {
    const mt_model *model = s->model;
    const size_t corner_count = mt_count(model->corner_positions);
    MT_TRY(mt_resize(s->facets, mt_face_count(model)));
    MT_TRY(mt_resize(s->corner_faces, corner_count));
    MT_TRY(mt_resize(s->points, corner_count));
    mt_parallel_for(pool, mt_face_count(model), BLOCK, describe_faces, s);
    if (s->keep_usable) {
        MT_TRY(skip_sound_points(s));
    }
    const mt_fan_job job = {
        .points = s->points,
        .corner_count = corner_count,
        .point_count = mt_count(model->positions),
        /* The slack keeps an edge of exactly the crease angle smooth, despite rounding. */
        .min_cosine = mt_sin_cos_degrees(s->crease).cos - 5e-7,
        .width = 3,
        .wedge_of = wedge_of,
        .value_of = normal_of,
        .user = s,
    };
    return mt_average_fans(&job, pool, normals);
}

static mt_status smooth(smoothing *s, mt_pool *pool, mt_vertex_stream *normals) {
    MT_TRY(mt_find_coincident(s->model, pool, &s->firsts));
    MT_TRY(s->crease == NO_CREASE && mt_is_one_smoothing_group(s->model)
               ? mt_point_normals(s->model, s->firsts, pool, normals)
               : smooth_by_fans(s, pool, normals));
    MT_TRY(s->model->morph_targets ? mt_mark_moved_positions(s->model, &s->morphed) : MT_OK);
    return add_flat_normals(s, pool, normals);
}

static mt_status generate(smoothing s, const mt_context *context, mt_vertex_stream *normals) {
    *normals = mt_empty_stream(MT_NORMAL, 0);
    const size_t corner_count = mt_count(s.model->corner_positions);
    /* At most: a smooth value per corner or position, a flat one per corner, and the model's. */
    const size_t most_values = MT_MAX(corner_count, mt_count(s.model->positions)) + corner_count +
                               mt_value_count(&s.model->streams[MT_STREAM_NORMAL]);
    if (most_values > MT_MAX_ELEMENTS) {
        return mt_fail(context, MT_E_TOO_LARGE, mt_in_file(s.model->path),
                       "%zu corners are too many to generate normals for", corner_count);
    }
    const mt_status status = smooth(&s, mt_pool_of(context), normals);
    mt_release(s.facets);
    mt_release(s.morphed);
    mt_release(s.corner_faces);
    mt_release(s.firsts);
    mt_release(s.points);
    return status;
}

mt_status mt_complete_normals(const mt_model *model, const mt_context *context,
                              mt_vertex_stream *normals) {
    const mt_vertex_stream *own = &model->streams[MT_STREAM_NORMAL];
    const smoothing s = {.model = model, .crease = NO_CREASE, .keep_usable = own->indices != NULL};
    MT_TRY(generate(s, context, normals));
    const uint32_t first_own = (uint32_t)(mt_count(normals->values) / 3);
    for (size_t corner = 0; corner < mt_count(own->indices); corner++) {
        if (is_kept(&s, corner)) {
            normals->indices[corner] = first_own + own->indices[corner];
        }
    }
    return mt_append_all(normals->values, own->values);
}

/* Only polygons have a normal. Renumbers the values that they use, in order of first use. */
static mt_status keep_polygons(const mt_model *model, const mt_vertex_stream *all,
                               uint32_t **numbers, mt_vertex_stream *kept) {
    MT_TRY(mt_resize_zeroed(*numbers, mt_value_count(all)));
    for (size_t r = 0; r < mt_count(model->runs); r++) {
        const uint32_t end = model->face_starts[mt_run_end(model, r)];
        for (uint32_t c = model->face_starts[model->runs[r].first_face]; c < end; c++) {
            const size_t index = all->indices[c];
            all->indices[c] = MT_NONE;
            if (model->runs[r].primitive != MT_TRIANGLES) {
                continue;
            }
            if ((*numbers)[index] == 0) {
                MT_TRY(mt_append(kept->values, all->values + 3 * index, 3));
                (*numbers)[index] = (uint32_t)mt_value_count(kept);
            }
            all->indices[c] = (*numbers)[index] - 1;
        }
    }
    return MT_OK;
}

mt_status mt_remake_normals(const mt_model *model, const mt_context *context,
                            mt_vertex_stream *normals) {
    const mt_normal_recipe recipe = model->normal_recipe;
    mt_vertex_stream all;
    uint32_t *numbers = NULL;
    mt_status status = generate(
        (smoothing){.model = model, .flat = recipe.flat, .crease = recipe.crease}, context, &all);
    if (status == MT_OK) {
        status = keep_polygons(model, &all, &numbers, normals);
    }
    if (status == MT_OK && normals->values) {
        normals->indices = all.indices;
        all.indices = NULL;
    }
    mt_release(numbers);
    mt_stream_clear(&all);
    return status;
}

/* Tangents, and whatever moves normals or tangents, fit only the old normals. */
static void drop_normals(mt_model *model) {
    const uint32_t rows[] = {MT_STREAM_NORMAL, MT_STREAM_TANGENT};
    for (size_t k = 0; k < MT_LENGTH(rows); k++) {
        mt_stream_clear(&model->streams[rows[k]]);
        for (size_t i = 0; i < mt_count(model->frames); i++) {
            mt_release(model->frames[i].values[rows[k]]);
        }
    }
    for (size_t i = 0; i < mt_count(model->morph_targets); i++) {
        mt_release(model->morph_targets[i].normals);
        mt_release(model->morph_targets[i].tangents);
    }
}

mt_status mt_model_set_normals(mt_model *model, mt_normals normals, double crease,
                               const mt_context *context) {
    if (normals == MT_NORMALS_SMOOTH && !(crease >= 0 && crease <= NO_CREASE)) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "the crease angle must be from 0 to 180 degrees");
    }
    drop_normals(model);
    const bool flat = normals == MT_NORMALS_FLAT;
    model->normal_recipe = (mt_normal_recipe){normals != MT_NORMALS_NONE, flat, flat ? 0 : crease};
    return model->normal_recipe.used
               ? mt_remake_normals(model, context, &model->streams[MT_STREAM_NORMAL])
               : MT_OK;
}
