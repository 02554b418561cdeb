/* Turning polygons into triangles, edges or points. */
#include "base/distinct.h"
#include "mesh/edit/rebuild.h"
#include "mesh/submeshes.h"
#include "mesh/triangulate/triangulate.h"

#include <meshtool/edit.h>

typedef struct conversion {
    const mt_model *model;
    mt_face_list faces;
    uint32_t *corners; /* of the face at hand */
    mt_triangulator triangulator;
    mt_distinct edges; /* those made so far: the lower position, then the higher */
    bool *taken;       /* per position: it has its point */
} conversion;

static mt_status add_triangles(conversion *c, uint32_t face) {
    MT_TRY(mt_resize(c->corners, mt_index_count(c->model, MT_TRIANGLES, face, face + 1)));
    MT_TRY(mt_triangulate_face(&c->triangulator, c->model, face, c->corners));
    for (size_t i = 0; i < mt_count(c->corners); i += 3) {
        MT_TRY(mt_face_list_add(&c->faces, face, c->corners + i, 3));
    }
    return MT_OK;
}

static mt_status add_new_edges(conversion *c, uint32_t face) {
    const uint32_t first = c->model->face_starts[face], end = c->model->face_starts[face + 1];
    for (uint32_t corner = first; corner < end; corner++) {
        const uint32_t ends[2] = {corner, mt_next_corner(c->model, face, corner)};
        const uint32_t a = c->model->corner_positions[ends[0]];
        const uint32_t b = c->model->corner_positions[ends[1]];
        const uint32_t edge[2] = {MT_MIN(a, b), MT_MAX(a, b)};
        if (a != b && mt_distinct_find(&c->edges, edge, sizeof edge) == MT_NONE) {
            MT_TRY(mt_distinct_add(&c->edges, edge, sizeof edge, &(uint32_t){0}));
            MT_TRY(mt_face_list_add(&c->faces, face, ends, 2));
        }
    }
    return MT_OK;
}

static mt_status add_new_points(conversion *c, uint32_t face) {
    const mt_model *model = c->model;
    for (uint32_t corner = model->face_starts[face]; corner < model->face_starts[face + 1];
         corner++) {
        bool *taken = &c->taken[model->corner_positions[corner]];
        if (!*taken) {
            *taken = true;
            MT_TRY(mt_face_list_add(&c->faces, face, &corner, 1));
        }
    }
    return MT_OK;
}

static mt_status list_faces(conversion *c, mt_primitive primitive) {
    const mt_model *model = c->model;
    if (primitive == MT_POINTS) {
        MT_TRY(mt_resize_zeroed(c->taken, mt_count(model->positions)));
    }
    for (size_t r = 0; r < mt_count(model->runs); r++) {
        const bool polygons = model->runs[r].primitive == MT_TRIANGLES;
        for (uint32_t face = model->runs[r].first_face; face < mt_run_end(model, r); face++) {
            MT_TRY(primitive == MT_POINTS  ? add_new_points(c, face)
                   : !polygons             ? mt_face_list_keep(&c->faces, c->model, face)
                   : primitive == MT_LINES ? add_new_edges(c, face)
                                           : add_triangles(c, face));
        }
    }
    return MT_OK;
}

/* How many corners the model has once it is triangulated. */
static size_t triangulated_size(const mt_model *model) {
    size_t size = 0;
    for (size_t r = 0; r < mt_count(model->runs); r++) {
        const mt_primitive counted =
            model->runs[r].primitive == MT_TRIANGLES ? MT_TRIANGLES : MT_POINTS;
        size += mt_index_count(model, counted, model->runs[r].first_face, mt_run_end(model, r));
    }
    return size;
}

mt_status mt_model_set_primitive(mt_model *model, mt_primitive primitive,
                                 const mt_context *context) {
    const size_t corner_count = mt_count(model->corner_positions);
    const size_t most = primitive == MT_TRIANGLES ? triangulated_size(model)
                        : primitive == MT_LINES   ? 2 * corner_count
                                                  : corner_count;
    if (primitive == MT_TRIANGLES && most == corner_count) {
        return MT_OK;
    }
    if (most > MT_MAX_ELEMENTS) {
        return mt_fail(context, MT_E_TOO_LARGE, mt_in_file(model->path),
                       "the result could have %zu corners, and the limit is %u", most,
                       MT_MAX_ELEMENTS);
    }
    conversion c = {.model = model};
    mt_status status = list_faces(&c, primitive);
    mt_release(c.corners);
    mt_triangulator_free(&c.triangulator);
    mt_distinct_free(&c.edges);
    mt_release(c.taken);
    if (status == MT_OK) {
        status = mt_model_replace_faces(model, &c.faces, primitive);
    }
    mt_face_list_free(&c.faces);
    return status;
}
