/* From a model to an indexed mesh: decide what is missing, number the vertices, write the indices,
 * duplicate vertices for tangents and ranges, and only then copy any values. */
#include "base/text/text.h"
#include "base/threads/pipeline.h"
#include "buffers/index/lazy_mesh.h"
#include "mesh/normals/normals.h"
#include "mesh/single_set.h"

uint32_t mt_attributes_needed(uint32_t attributes) {
    return attributes | (attributes & MT_WEIGHT_ATTRIBUTES ? MT_FIRST_WEIGHTS : 0) |
           (attributes & MT_BIT(MT_BITANGENT) ? MT_BIT(MT_NORMAL) | MT_BIT(MT_TANGENT) : 0);
}

enum { FRAME = MT_BIT(MT_TANGENT) | MT_BIT(MT_BITANGENT) };

uint32_t mt_available_attributes(const mt_model *model) {
    const uint32_t present = mt_model_attributes(model);
    return present | MT_BIT(MT_NORMAL) | MT_BIT(MT_SOURCE_INDEX) |
           (present & MT_FIRST_WEIGHTS ? MT_WEIGHT_ATTRIBUTES : 0) |
           (present & (MT_BIT(MT_TANGENT) | MT_BIT(MT_TEXCOORD)) ? FRAME : 0);
}

static mt_status check_attributes(const mt_model *model, uint32_t wanted,
                                  const mt_context *context) {
    const uint32_t available = mt_available_attributes(model);
    for (mt_attribute attribute = MT_POSITION; mt_attribute_name(attribute); attribute++) {
        if (wanted & MT_BIT(attribute) & ~available) {
            const bool of_rig = MT_BIT(attribute) & MT_WEIGHT_ATTRIBUTES;
            return mt_fail(context, MT_E_MISSING_ATTRIBUTE, mt_in_file(model->path),
                           "the mesh has no %s attribute%s", mt_attribute_name(attribute),
                           of_rig                      ? ", since it has no rig"
                           : MT_BIT(attribute) & FRAME ? ", and no texcoord to derive one from"
                                                       : "");
        }
    }
    return MT_OK;
}

/* Peeking fills only the mesh's own fields. */
static bool can_stay_lazy(const mt_lazy_mesh *lazy) {
    bool can = !lazy->extra_weights;
    for (uint32_t row = 0; row < mt_count(lazy->model.streams); row++) {
        can &= !mt_lazy_mesh_wants_array(lazy, row);
    }
    return can;
}

/* `numbering` is the caller's to free, as soon as it can: it is the largest of the temporaries. */
static mt_status index_vertices(mt_lazy_mesh *lazy, bool will_duplicate, bool may_borrow,
                                const mt_context *context, mt_numbering *numbering,
                                mt_indexed_mesh *mesh) {
    mt_corner_keys keys = mt_model_corner_keys(&lazy->model);
    keys.extra = lazy->normals.indices;
    MT_TRY(mt_number_vertices(&keys, mt_pool_of(context), numbering));
    MT_TRY(mt_measure_positions(&lazy->model, numbering, context, mesh));
    lazy->vertex_count = numbering->vertex_count;
    if (numbering->firsts || will_duplicate) {
        MT_TRY(mt_resize(lazy->corners, lazy->vertex_count));
    }
    return mt_lazy_mesh_index(lazy, numbering, may_borrow, mt_pool_of(context));
}

static uint32_t set_of_normal_map(const mt_material *material) {
    const mt_texture_slot *slots = material->pbr->slots;
    return slots[slots[MT_SLOT_NORMAL].texture ? MT_SLOT_NORMAL : MT_SLOT_BUMP].uv_set;
}

/* As a further row of the view, the chosen texcoords part the vertices that need two tangents. */
static mt_status choose_tangent_uvs(mt_lazy_mesh *lazy) {
    MT_TRY(mt_choose_texcoords(&lazy->model, set_of_normal_map, &lazy->chosen_uvs));
    if (!lazy->chosen_uvs.indices) {
        return MT_OK;
    }
    lazy->chosen_uvs.set = MT_NONE;
    lazy->tangent_uvs = (uint32_t)mt_count(lazy->model.streams);
    return mt_push(lazy->model.streams, lazy->chosen_uvs);
}

static mt_status complete_normals(mt_lazy_mesh *lazy, const mt_context *context) {
    const mt_vertex_stream *own = &lazy->model.streams[MT_STREAM_NORMAL];
    if (mt_lacks_directions(own, mt_pool_of(context))) {
        MT_TRY(mt_complete_normals(&lazy->model, context, &lazy->normals));
        lazy->generated_normals = (uint32_t)(mt_value_count(&lazy->normals) - mt_value_count(own));
    }
    if (lazy->model.normal_recipe.used) {
        lazy->generated_normals = MT_NONE;
    }
    return MT_OK;
}

static mt_status complete(mt_lazy_mesh *lazy, const mt_mesh_options *options,
                          const mt_context *context, mt_indexed_mesh *mesh) {
    mt_model *model = &lazy->model;
    mt_pool *pool = mt_pool_of(context);
    const bool needs_tangents = lazy->attributes & MT_BIT(MT_TANGENT) &&
                                mt_lacks_directions(&model->streams[MT_STREAM_TANGENT], pool);
    if (lazy->attributes & MT_BIT(MT_NORMAL) || needs_tangents) {
        MT_TRY(complete_normals(lazy, context));
    }
    MT_TRY(needs_tangents ? choose_tangent_uvs(lazy) : MT_OK);
    mt_numbering numbering;
    const mt_status status =
        index_vertices(lazy, needs_tangents || options->split, options->lazy && can_stay_lazy(lazy),
                       context, &numbering, mesh);
    mt_numbering_free(&numbering);
    MT_TRY(status);
    if (lazy->normals.indices) {
        model->streams[MT_STREAM_NORMAL] = lazy->normals;
    }
    if (needs_tangents) {
        MT_TRY(mt_lazy_mesh_add_tangents(lazy, context));
    }
    return options->split ? mt_lazy_mesh_split(lazy, context) : MT_OK;
}

static void free_lazy_mesh(mt_lazy_mesh *lazy) {
    mt_release(lazy->model.streams);
    mt_stream_clear(&lazy->normals);
    mt_stream_clear(&lazy->chosen_uvs);
    mt_release(lazy->corners);
    mt_release(lazy->tangents);
    mt_release(lazy->indices);
    mt_release(lazy->submeshes);
    free(lazy);
}

/* The indices and submeshes are the lazy mesh's for as long as the mesh has one. */
static mt_status build(const mt_model *model, const mt_mesh_options *options,
                       const mt_context *context, mt_indexed_mesh *mesh) {
    const uint32_t wanted = options->attributes ? options->attributes : mt_model_attributes(model);
    MT_TRY(check_attributes(model, wanted, context));
    mt_lazy_mesh *lazy = malloc(sizeof *lazy);
    MT_TRY(mt_allocated(lazy));
    mesh->uv_top_left = options->uv_origin == MT_UV_AS_SOURCE
                            ? model->uv_top_left
                            : options->uv_origin == MT_UV_TOP_LEFT;
    *lazy = (mt_lazy_mesh){.tangent_uvs = MT_STREAM_TEXCOORD,
                           .all_sets = options->all_sets,
                           .attributes = mt_attributes_needed(wanted) | MT_BIT(MT_POSITION),
                           .flip_v = mesh->uv_top_left != model->uv_top_left};
    mesh->draft = lazy;
    MT_TRY(mt_model_view(model, &lazy->model));
    lazy->extra_weights = wanted & MT_WEIGHT_ATTRIBUTES &&
                          mt_weight_table_longest_row(&model->weights) > MT_USUAL_WEIGHTS;
    MT_TRY(complete(lazy, options, context, mesh));
    mesh->vertex_count = lazy->vertex_count;
    mesh->indices = lazy->indices ? lazy->indices : model->corner_positions;
    mesh->index_count = mt_count(mesh->indices);
    mesh->submeshes = lazy->submeshes;
    mesh->submesh_count = mt_count(lazy->submeshes);
    if (options->lazy && can_stay_lazy(lazy)) {
        return MT_OK;
    }
    MT_TRY(mt_lazy_mesh_gather(lazy, mt_pool_of(context), mesh));
    MT_TRY(mt_lazy_mesh_add_deformers(lazy, mesh));
    lazy->indices = NULL;
    lazy->submeshes = NULL;
    free_lazy_mesh(lazy);
    mesh->draft = NULL;
    return MT_OK;
}

mt_status mt_indexed_mesh_build(const mt_model *model, const mt_mesh_options *options,
                                const mt_context *context, mt_indexed_mesh **mesh) {
    *mesh = calloc(1, sizeof **mesh);
    MT_TRY(mt_allocated(*mesh));
    const mt_status status =
        build(model, options ? options : &(mt_mesh_options){0}, context, *mesh);
    if (status != MT_OK) {
        mt_indexed_mesh_free(*mesh);
        *mesh = NULL;
    }
    return status;
}

void mt_indexed_mesh_free(mt_indexed_mesh *mesh) {
    if (!mesh) {
        return;
    }
    for (mt_attribute attribute = MT_POSITION; mt_attribute_row_of(attribute); attribute++) {
        if (mt_attribute_row_of(attribute)->field) {
            mt_release_const(mt_attribute_values(mesh, attribute));
        }
    }
    for (size_t i = 0; i < mesh->array_count; i++) {
        mt_free_const(mesh->arrays[i].name);
        mt_release_const(mesh->arrays[i].values);
    }
    mt_release_const(mesh->arrays);
    mt_release_const(mesh->extra_starts);
    mt_release_const(mesh->extra_joints);
    mt_release_const(mesh->extra_weights);
    if (mesh->draft) {
        free_lazy_mesh((mt_lazy_mesh *)mesh->draft);
    } else {
        mt_release_const(mesh->indices);
        mt_release_const(mesh->submeshes);
    }
    mt_deformers_free(mesh->deformers);
    free(mesh);
}
