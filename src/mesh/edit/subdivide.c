/* Subdividing a model, with all that is attached to it. */
#include "base/distinct.h"
#include "base/threads/pipeline.h"
#include "mesh/coincident.h"
#include "mesh/edit/refinement.h"

#include <meshtool/edit.h>

/* Refines `width` floats for each point, through the array `*wide`. */
static mt_status refine_floats(const mt_refinement *step, mt_refinement_rule rule, size_t width,
                               float **values, double **wide) {
    MT_TRY(mt_resize(*wide, mt_count(*values)));
    for (size_t i = 0; i < mt_count(*values); i++) {
        (*wide)[i] = (*values)[i];
    }
    MT_TRY(mt_refine(step, rule, width, wide));
    MT_TRY(mt_resize(*values, mt_count(*wide)));
    for (size_t i = 0; i < mt_count(*wide); i++) {
        (*values)[i] = (float)(*wide)[i];
    }
    return MT_OK;
}

/* Corners share a point of a map, such as a UV set, if they have one position and equal values. */
typedef struct map_point {
    uint32_t position;
    float value[MT_MAX_STREAM_WIDTH];
    float depth;
} map_point;

typedef struct corner_map {
    mt_distinct points;
    size_t point_count;
    uint32_t *corner_points;
    mt_refinement step;
    mt_vertex_stream refined;
    float *depths;
    double *wide;
} corner_map;

static mt_status find_map_points(const mt_model *model, uint32_t row, corner_map *map) {
    const float *depths = row == MT_STREAM_TEXCOORD ? model->texcoord_depths : NULL;
    const mt_vertex_stream *stream = &model->streams[row];
    for (size_t corner = 0; corner < mt_count(model->corner_positions); corner++) {
        const float *value = mt_corner_value(model, row, corner);
        /* Adding zero turns -0 into 0, whose bytes differ. */
        map_point wanted = {.position = model->corner_positions[corner],
                            .depth = value && depths ? depths[stream->indices[corner]] + 0 : 0};
        for (size_t i = 0; i < stream->width; i++) {
            wanted.value[i] = value ? value[i] + 0 : mt_stream_blank(stream);
        }
        uint32_t point;
        MT_TRY(mt_distinct_add(&map->points, &wanted, sizeof wanted, &point));
        if (point == map->point_count) {
            map->point_count++;
            MT_TRY(mt_append(map->refined.values, wanted.value, stream->width));
            MT_TRY(mt_append(map->depths, &wanted.depth, depths ? 1 : 0));
        }
        MT_TRY(mt_push(map->corner_points, point));
    }
    return MT_OK;
}

/* A seam is a boundary of the map, so the same rules serve. */
static mt_status refine_map(mt_model *model, uint32_t row, corner_map *map) {
    MT_TRY(find_map_points(model, row, map));
    map->step = (mt_refinement){
        .model = model, .corner_points = map->corner_points, .point_count = map->point_count};
    MT_TRY(mt_refinement_build(&map->step));
    mt_vertex_stream *stream = &model->streams[row];
    const mt_refinement_rule rule =
        stream->meaning == MT_TEXCOORD ? MT_REFINE_INTERIOR : MT_REFINE_LINEAR;
    MT_TRY(refine_floats(&map->step, rule, stream->width, &map->refined.values, &map->wide));
    MT_TRY(mt_refined_corners(&map->step, &map->refined.indices));
    if (map->depths) {
        MT_TRY(refine_floats(&map->step, MT_REFINE_INTERIOR, 1, &map->depths, &map->wide));
        mt_release(model->texcoord_depths);
        model->texcoord_depths = map->depths;
        map->depths = NULL;
    }
    mt_stream_clear(stream);
    stream->values = map->refined.values;
    stream->indices = map->refined.indices;
    map->refined = (mt_vertex_stream){0};
    return MT_OK;
}

static mt_status refine_corner_stream(mt_model *model, uint32_t row) {
    corner_map map = {0};
    const mt_status status = model->streams[row].indices ? refine_map(model, row, &map) : MT_OK;
    mt_distinct_free(&map.points);
    mt_release(map.corner_points);
    mt_refinement_free(&map.step);
    mt_stream_clear(&map.refined);
    mt_release(map.depths);
    mt_release(map.wide);
    return status;
}

static mt_status refine_positions(const mt_refinement *step, mt_model *model, double **wide) {
    MT_TRY(mt_resize(*wide, 3 * step->point_count));
    memcpy(*wide, model->positions, step->point_count * sizeof(mt_dvec3));
    MT_TRY(mt_refine(step, MT_REFINE_SMOOTH, 3, wide));
    MT_TRY(mt_resize(model->positions, mt_refined_count(step)));
    memcpy(model->positions, *wide, mt_refined_count(step) * sizeof(mt_dvec3));
    for (size_t row = 0; row < mt_count(model->streams); row++) {
        mt_vertex_stream *stream = &model->streams[row];
        if (stream->per_position && stream->values) {
            MT_TRY(refine_floats(step, MT_REFINE_LINEAR, stream->width, &stream->values, wide));
        }
    }
    return MT_OK;
}

/* Fills the array `*starts`, and moves the runs to the new faces. */
static mt_status split_faces(mt_model *model, uint32_t **starts) {
    uint32_t end = 0;
    MT_TRY(mt_push(*starts, end));
    for (size_t r = 0; r < mt_count(model->runs); r++) {
        mt_run *run = &model->runs[r];
        const uint32_t first = run->first_face;
        run->first_face = (uint32_t)mt_count(*starts) - 1;
        run->smoothing = MT_SMOOTHING_UNSET;
        for (uint32_t face = first; face < mt_run_end(model, r); face++) {
            const bool is_polygon = run->primitive == MT_TRIANGLES;
            for (uint32_t i = 0; i < (is_polygon ? mt_face_size(model, face) : 1); i++) {
                end += is_polygon ? 4 : mt_face_size(model, face);
                MT_TRY(mt_push(*starts, end));
            }
        }
    }
    return MT_OK;
}

typedef struct level {
    mt_refinement step;
    double *wide;
    uint32_t *corners;
    uint32_t *face_starts;
} level;

static mt_status refine_model(mt_model *model, level *next) {
    for (uint32_t row = 0; row < mt_count(model->streams); row++) {
        MT_TRY(refine_corner_stream(model, row));
    }
    MT_TRY(mt_refinement_build(&next->step));
    MT_TRY(refine_positions(&next->step, model, &next->wide));
    MT_TRY(mt_refine_rigging(&next->step, model));
    MT_TRY(mt_refined_corners(&next->step, &next->corners));
    return split_faces(model, &next->face_starts);
}

static mt_status subdivide_once(mt_model *model) {
    level next = {.step = {.model = model,
                           .corner_points = model->corner_positions,
                           .point_count = mt_count(model->positions)}};
    const mt_status status = refine_model(model, &next);
    mt_refinement_free(&next.step);
    mt_release(next.wide);
    mt_release(model->corner_positions);
    mt_release(model->face_starts);
    model->corner_positions = next.corners;
    model->face_starts = next.face_starts;
    return status;
}

static size_t count_polygon_corners(const mt_model *model) {
    size_t count = 0;
    for (size_t run = 0; run < mt_count(model->runs); run++) {
        if (model->runs[run].primitive == MT_TRIANGLES) {
            count += model->face_starts[mt_run_end(model, run)] -
                     model->face_starts[model->runs[run].first_face];
        }
    }
    return count;
}

static void drop_what_cannot_follow(mt_model *model) {
    model->float_positions = false;
    mt_stream_clear(&model->streams[MT_STREAM_NORMAL]);
    mt_stream_clear(&model->streams[MT_STREAM_TANGENT]);
    mt_release(model->source_indices);
    mt_release(model->position_lines);
    mt_release(model->face_lines);
    mt_frames_free(model->frames);
    model->frames = NULL;
    for (size_t i = 0; i < mt_count(model->morph_targets); i++) {
        mt_release(model->morph_targets[i].normals);
        mt_release(model->morph_targets[i].tangents);
    }
}

/* A position has one colour, so the weld leaves these apart. */
static mt_status warn_of_color_seams(const mt_model *model, const mt_context *context) {
    const float *colors = model->streams[MT_STREAM_COLOR].values;
    uint32_t *firsts = NULL;
    const mt_status status = mt_find_coincident(model, mt_pool_of(context), &firsts);
    uint64_t count = 0;
    for (size_t i = 0; status == MT_OK && i < mt_count(firsts); i++) {
        bool differs = false;
        for (size_t part = 0; part < 4; part++) {
            differs |= colors[4 * i + part] != colors[4 * (size_t)firsts[i] + part];
        }
        count += differs;
    }
    mt_release(firsts);
    if (count > 0) {
        mt_warn_times(
            context, MT_W_OPEN_SEAM, mt_in_file(model->path), count,
            "the colour changes sharply at a vertex, and subdividing opens a crack there");
    }
    return status;
}

/* Formats with one index per vertex cut positions apart at seams, which would open as cracks. */
static mt_status close_seams(mt_model *model, const mt_context *context) {
    MT_TRY(mt_model_weld(model, 0, context));
    mt_release(model->source_indices); /* which a weld records */
    const mt_vertex_stream *colors = &model->streams[MT_STREAM_COLOR];
    return colors->per_position && colors->values ? warn_of_color_seams(model, context) : MT_OK;
}

mt_status mt_model_subdivide(mt_model *model, unsigned levels, const mt_context *context) {
    const size_t corners = count_polygon_corners(model);
    if (levels == 0 || corners == 0) {
        return MT_OK;
    }
    const double quads = ldexp((double)corners, 2 * ((int)MT_MIN(levels, 100) - 1));
    if (quads > MT_MAX_MADE_FACES || mt_count(model->corner_positions) > MT_MAX_ELEMENTS / 2 ||
        mt_count(model->positions) > MT_MAX_ELEMENTS / 2) {
        return mt_fail(context, MT_E_TOO_LARGE, mt_in_file(model->path),
                       "subdividing %u times would make more than the limit of %d faces", levels,
                       MT_MAX_MADE_FACES);
    }
    drop_what_cannot_follow(model);
    if (model->split_at_seams) {
        MT_TRY(close_seams(model, context));
    }
    for (unsigned i = 0; i < levels; i++) {
        MT_TRY(subdivide_once(model));
    }
    return mt_model_set_normals(model, MT_NORMALS_SMOOTH, 180, context);
}
