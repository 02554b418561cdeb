/* From a model to an indexed mesh: decide what is missing, number the vertices, write the indices,
 * duplicate vertices for tangents and ranges, and only then copy any values. */
#include "base/threads/pipeline.h"
#include "buffers/index/lazy_mesh.h"
#include "mesh/normals/normals.h"

uint32_t mt_attributes_needed(uint32_t attributes) {
    const uint32_t influences = MT_BIT(MT_JOINTS) | MT_BIT(MT_WEIGHTS);
    return attributes | (attributes & influences ? influences : 0) |
           (attributes & MT_BIT(MT_BITANGENT) ? MT_BIT(MT_NORMAL) | MT_BIT(MT_TANGENT) : 0);
}

static mt_status check_attributes(const mt_model *model, uint32_t wanted,
                                  const mt_context *context) {
    const uint32_t present = mt_model_attributes(model);
    const uint32_t frame = MT_BIT(MT_TANGENT) | MT_BIT(MT_BITANGENT);
    const uint32_t available = present | MT_BIT(MT_NORMAL) | MT_BIT(MT_SOURCE_INDEX) |
                               (present & (MT_BIT(MT_TANGENT) | MT_BIT(MT_TEXCOORD)) ? frame : 0);
    for (mt_attribute attribute = MT_POSITION; mt_attribute_name(attribute); attribute++) {
        if (wanted & MT_BIT(attribute) & ~available) {
            const bool of_rig = attribute == MT_JOINTS || attribute == MT_WEIGHTS;
            return mt_fail(context, MT_E_MISSING_ATTRIBUTE, mt_in_file(model->path),
                           "the mesh has no %s attribute%s", mt_attribute_name(attribute),
                           of_rig                      ? "; --rig gives it one"
                           : MT_BIT(attribute) & frame ? ", and no texcoord to derive one from"
                                                       : "");
        }
    }
    return MT_OK;
}

/* `numbering` is the caller's to free, as soon as it can: it is the largest of the temporaries. */
static mt_status index_vertices(mt_draft *draft, bool will_duplicate, bool lazy,
                                const mt_context *context, mt_numbering *numbering,
                                mt_indexed_mesh *mesh) {
    mt_corner_keys keys = mt_model_corner_keys(&draft->model);
    keys.keys[MT_MAX_KEYS - 1] = draft->normals.indices;
    MT_TRY(mt_number_vertices(&keys, mt_pool_of(context), numbering));
    MT_TRY(mt_measure_positions(&draft->model, numbering, context, mesh));
    draft->vertex_count = numbering->vertex_count;
    if (numbering->firsts || will_duplicate) {
        MT_TRY(mt_resize(draft->corners, draft->vertex_count));
    }
    return mt_draft_index(draft, numbering, lazy, mt_pool_of(context));
}

static mt_status complete_draft(mt_draft *draft, const mt_mesh_options *options,
                                const mt_context *context, mt_indexed_mesh *mesh) {
    mt_model *model = &draft->model;
    mt_pool *pool = mt_pool_of(context);
    const bool needs_tangents = draft->attributes & MT_BIT(MT_TANGENT) &&
                                mt_lacks_directions(model, MT_CORNER_TANGENT, pool);
    if ((draft->attributes & MT_BIT(MT_NORMAL) || needs_tangents) &&
        mt_lacks_directions(model, MT_CORNER_NORMAL, pool)) {
        MT_TRY(mt_complete_normals(model, context, &draft->normals));
    }
    mt_numbering numbering;
    const mt_status status = index_vertices(draft, needs_tangents || options->split, options->lazy,
                                            context, &numbering, mesh);
    mt_numbering_free(&numbering);
    MT_TRY(status);
    if (draft->normals.indices) {
        model->attributes[MT_CORNER_NORMAL] = draft->normals;
    }
    if (needs_tangents) {
        MT_TRY(mt_draft_add_tangents(draft, context));
    }
    return options->split ? mt_draft_split(draft, context) : MT_OK;
}

static void free_draft(mt_draft *draft) {
    mt_corner_attribute_free(&draft->normals);
    mt_release(draft->corners);
    mt_release(draft->tangents);
    mt_release(draft->indices);
    mt_release(draft->submeshes);
    free(draft);
}

/* The indices and submeshes are the draft's for as long as the mesh has one. */
static mt_status build(const mt_model *model, const mt_mesh_options *options,
                       const mt_context *context, mt_indexed_mesh *mesh) {
    const uint32_t wanted = options->attributes ? options->attributes : mt_model_attributes(model);
    MT_TRY(check_attributes(model, wanted, context));
    mt_draft *draft = malloc(sizeof *draft);
    MT_TRY(mt_allocated(draft));
    mesh->uv_top_left = options->uv_origin == MT_UV_AS_SOURCE
                            ? model->uv_top_left
                            : options->uv_origin == MT_UV_TOP_LEFT;
    *draft = (mt_draft){.model = *model,
                        .attributes = mt_attributes_needed(wanted) | MT_BIT(MT_POSITION),
                        .flip_v = mesh->uv_top_left != model->uv_top_left};
    mesh->draft = draft;
    MT_TRY(complete_draft(draft, options, context, mesh));
    mesh->vertex_count = draft->vertex_count;
    mesh->indices = draft->indices ? draft->indices : model->corner_positions;
    mesh->index_count = mt_count(mesh->indices);
    mesh->submeshes = draft->submeshes;
    mesh->submesh_count = mt_count(draft->submeshes);
    if (options->lazy) {
        return MT_OK;
    }
    MT_TRY(mt_draft_gather(draft, mt_pool_of(context), mesh));
    MT_TRY(mt_draft_add_deformers(draft, mesh));
    draft->indices = NULL;
    draft->submeshes = NULL;
    free_draft(draft);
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
    const void *const arrays[] = {
        mesh->positions, mesh->normals, mesh->tangents, mesh->texcoords,      mesh->texcoords1,
        mesh->colors,    mesh->joints,  mesh->weights,  mesh->source_indices,
    };
    for (size_t i = 0; i < MT_LENGTH(arrays); i++) {
        mt_release_const(arrays[i]);
    }
    if (mesh->draft) {
        free_draft((mt_draft *)mesh->draft);
    } else {
        mt_release_const(mesh->indices);
        mt_release_const(mesh->submeshes);
    }
    mt_deformers_free(mesh->deformers);
    free(mesh);
}
