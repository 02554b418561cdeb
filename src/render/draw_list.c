/* Choosing the shapes and surfaces that a mode draws. */
#include "render/draw_list.h"

#include "mesh/model.h"

enum { LEAST_TEXTURE_SIDE = 1024 };

static const vec3s clay = {{0.52F, 0.54F, 0.58F}};
static const vec3s behind_wires = {{0.055F, 0.07F, 0.105F}};
static const vec3s wire = {{0.5F, 0.78F, 1}};

static bool has_smoothing_groups(const mt_model *model) {
    for (size_t run = 0; run < mt_count(model->runs); run++) {
        if (model->runs[run].smoothing != 0 && model->runs[run].smoothing != MT_SMOOTHING_UNSET) {
            return true;
        }
    }
    return false;
}

static uint32_t attributes_for(const mt_model *model, mt_render_mode mode) {
    uint32_t optional = MT_BIT(MT_NORMAL) | MT_BIT(MT_JOINTS) | MT_BIT(MT_WEIGHTS);
    optional |=
        mode == MT_RENDER_SOLID ? MT_BIT(MT_TEXCOORD) | MT_BIT(MT_TEXCOORD1) | MT_BIT(MT_COLOR) : 0;
    optional |= mode == MT_RENDER_POINTS ? MT_BIT(MT_COLOR) : 0;
    uint32_t attributes = MT_BIT(MT_POSITION) | (mt_model_attributes(model) & optional);
    attributes |= has_smoothing_groups(model) ? MT_BIT(MT_NORMAL) : 0;
    const bool needs_positions =
        mode == MT_RENDER_WIREFRAME || mode == MT_RENDER_WEIGHTS || mode == MT_RENDER_STRETCH;
    return attributes | (needs_positions ? MT_BIT(MT_SOURCE_INDEX) : 0);
}

/* Fits the positions around the origin, so that floats hold a model of any place and size. */
static mt_status normalize(const mt_model *model, mt_dvec3 **positions) {
    const mt_bounds bounds = mt_model_bounds(model);
    double center[3], reach = DBL_MIN;
    for (size_t axis = 0; axis < 3; axis++) {
        center[axis] = bounds.min[axis] / 2 + bounds.max[axis] / 2;
        reach = fmax(reach, bounds.max[axis] / 2 - bounds.min[axis] / 2);
    }
    MT_TRY(mt_resize(*positions, mt_count(model->positions)));
    for (size_t i = 0; i < mt_count(model->positions); i++) {
        const mt_dvec3 offset =
            mt_dvec3_sub(model->positions[i], (mt_dvec3){center[0], center[1], center[2]});
        (*positions)[i] = mt_dvec3_scale(offset, 1 / reach);
    }
    return MT_OK;
}

static mt_status build_mesh(const mt_model *model, const mt_context *context, mt_draw_list *list) {
    mt_model view = *model;
    view.source_indices = NULL; /* so the mesh's source indices are this model's positions */
    mt_dvec3 *normalized = NULL;
    if (!model->rig) { /* a rig works in the model's own space */
        MT_TRY(normalize(model, &normalized));
        view.positions = normalized;
    }
    const mt_mesh_options options = {.attributes = attributes_for(model, list->mode),
                                     .uv_origin = MT_UV_BOTTOM_LEFT,
                                     .all_sets = list->mode == MT_RENDER_SOLID};
    const mt_status status = mt_indexed_mesh_build(&view, &options, context, &list->mesh);
    mt_release(normalized);
    return status;
}

static mt_status add_surface(mt_draw_list *list, const mt_model *model, const mt_submesh *submesh,
                             const mt_context *context) {
    const bool shows_colors = list->mesh->colors != NULL;
    mt_surface surface = mt_plain_surface(shows_colors ? glms_vec3_one() : clay);
    if (list->mode == MT_RENDER_WIREFRAME) {
        surface.color = submesh->primitive == MT_TRIANGLES ? behind_wires : wire;
    } else if (list->mode == MT_RENDER_SUBMESHES) {
        surface.color = mt_distinct_color((uint32_t)mt_count(list->surfaces));
    } else if (list->mode == MT_RENDER_SOLID && submesh->material != MT_NONE) {
        MT_TRY(mt_surface_apply(&surface, &model->materials[submesh->material],
                                list->mesh->texcoords ? &list->images : NULL, context));
    }
    return mt_push(list->surfaces, surface);
}

/* The shape gets the surface that was added last. */
static mt_status add_shape(mt_draw_list *list, mt_primitive primitive, const uint32_t *vertices) {
    const mt_drawn_shape shape = {{vertices[0], primitive == MT_POINTS ? MT_NONE : vertices[1],
                                   primitive == MT_TRIANGLES ? vertices[2] : MT_NONE},
                                  (uint32_t)mt_count(list->surfaces) - 1};
    list->shape_counts[primitive]++;
    return mt_push(list->shapes, shape);
}

static mt_status add_submeshes(mt_draw_list *list, const mt_model *model,
                               const mt_context *context) {
    const mt_indexed_mesh *mesh = list->mesh;
    MT_TRY(mt_reserve(list->shapes, mesh->index_count / 3));
    for (size_t s = 0; s < mesh->submesh_count; s++) {
        const mt_submesh *submesh = &mesh->submeshes[s];
        const size_t step = mt_primitive_size(submesh->primitive);
        MT_TRY(add_surface(list, model, submesh, context));
        for (size_t i = 0; i < submesh->index_count; i += step) {
            MT_TRY(add_shape(list, submesh->primitive, mesh->indices + submesh->first_index + i));
        }
    }
    return MT_OK;
}

static mt_status add_vertices(mt_draw_list *list) {
    MT_TRY(mt_push(list->surfaces, mt_plain_surface(list->mesh->colors ? glms_vec3_one() : wire)));
    for (uint32_t vertex = 0; vertex < list->mesh->vertex_count; vertex++) {
        MT_TRY(add_shape(list, MT_POINTS, &vertex));
    }
    return MT_OK;
}

static mt_status add_outline(mt_draw_list *list, const mt_model *model, size_t face,
                             const uint32_t *vertex_at) {
    const uint32_t *positions = model->corner_positions + model->face_starts[face];
    const size_t size = mt_face_size(model, face);
    for (size_t i = 0; i < size; i++) {
        const uint32_t ends[3] = {vertex_at[positions[i]], vertex_at[positions[(i + 1) % size]]};
        MT_TRY(add_shape(list, MT_LINES, ends));
    }
    return MT_OK;
}

/* The polygons' own edges, without the diagonals that triangulating adds. */
static mt_status add_outlines(mt_draw_list *list, const mt_model *model) {
    MT_TRY(mt_push(list->surfaces, mt_plain_surface(wire)));
    uint32_t *vertex_at = NULL;
    MT_TRY(mt_resize_zeroed(vertex_at, mt_count(model->positions)));
    for (uint32_t vertex = 0; vertex < list->mesh->vertex_count; vertex++) {
        vertex_at[list->mesh->source_indices[vertex]] = vertex;
    }
    mt_status status = MT_OK;
    for (size_t run = 0; run < mt_count(model->runs); run++) {
        const size_t end = model->runs[run].primitive == MT_TRIANGLES ? mt_run_end(model, run) : 0;
        for (size_t face = model->runs[run].first_face; face < end && status == MT_OK; face++) {
            status = add_outline(list, model, face, vertex_at);
        }
    }
    mt_release(vertex_at);
    return status;
}

mt_status mt_draw_list_build(const mt_model *model, mt_render_mode mode, uint32_t size,
                             const mt_context *context, mt_draw_list *list) {
    if (mode == MT_RENDER_WEIGHTS && !model->weights.starts) {
        return mt_fail(context, MT_E_MISSING_ATTRIBUTE, mt_in_file(model->path),
                       "there are no weights to draw");
    }
    /* A corner gives at most a triangle and an edge, and shapes are counted in 32 bits. */
    if (mt_count(model->corner_positions) > MT_MAX_ELEMENTS / 2) {
        return mt_fail(context, MT_E_TOO_LARGE, mt_in_file(model->path),
                       "a picture holds at most %u corners", MT_MAX_ELEMENTS / 2);
    }
    list->mode = mode;
    list->linear_colors = model->linear_colors;
    mt_srgb_init(&list->srgb);
    list->images.srgb = &list->srgb;
    list->images.max_side = MT_MAX(LEAST_TEXTURE_SIDE, 2 * size);
    MT_TRY(build_mesh(model, context, list));
    if (mode == MT_RENDER_POINTS) {
        return add_vertices(list);
    }
    MT_TRY(add_submeshes(list, model, context));
    return mode == MT_RENDER_WIREFRAME ? add_outlines(list, model) : MT_OK;
}

void mt_draw_list_free(mt_draw_list *list) {
    mt_indexed_mesh_free(list->mesh);
    mt_release(list->shapes);
    mt_release(list->surfaces);
    mt_mipmap_cache_free(&list->images);
}
