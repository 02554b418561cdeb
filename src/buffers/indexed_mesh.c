/* From a model to an indexed mesh: decide what is missing, number the vertices, write the indices,
 * duplicate vertices for tangents and ranges, and only then copy any values. */
#include "base/pipeline.h"
#include "buffers/draft.h"
#include "mesh/normals.h"

typedef struct build {
    const mt_model *model;
    const mt_context *context;
    mt_pool *pool;
    uint32_t attributes;
    bool needs_tangents;
    mt_corner_attribute normals; /* the model's with their gaps filled, if there are any */
    mt_model mended;             /* a shallow copy of the model, with those normals */
    mt_numbering numbering;
    mt_draft draft;
} build;

static mt_status choose_attributes(build *b, uint32_t wanted) {
    const mt_place place = mt_in_file(b->model->path);
    const uint32_t present = mt_model_attributes(b->model);
    if (wanted & MT_BIT(MT_BITANGENT)) {
        wanted |= MT_BIT(MT_NORMAL) | MT_BIT(MT_TANGENT);
    }
    b->attributes = wanted ? wanted : present;
    if (b->attributes & MT_BIT(MT_TANGENT) &&
        !(present & (MT_BIT(MT_TANGENT) | MT_BIT(MT_TEXCOORD)))) {
        return mt_fail(b->context, MT_E_MISSING_ATTRIBUTE, place,
                       "the mesh has no tangent attribute, and no texcoord to derive one from");
    }
    const uint32_t derivable =
        MT_BIT(MT_NORMAL) | MT_BIT(MT_TANGENT) | MT_BIT(MT_BITANGENT) | MT_BIT(MT_SOURCE_INDEX);
    for (mt_attribute attribute = MT_POSITION; mt_attribute_name(attribute); attribute++) {
        if (b->attributes & MT_BIT(attribute) & ~(present | derivable)) {
            const bool of_rig = attribute == MT_JOINTS || attribute == MT_WEIGHTS;
            return mt_fail(b->context, MT_E_MISSING_ATTRIBUTE, place,
                           "the mesh has no %s attribute%s", mt_attribute_name(attribute),
                           of_rig ? "; --rig gives it one" : "");
        }
    }
    return MT_OK;
}

static mt_status fill_in_normals(build *b) {
    b->mended = *b->model;
    b->draft.model = &b->mended;
    b->needs_tangents = b->attributes & MT_BIT(MT_TANGENT) &&
                        mt_lacks_directions(b->model, MT_CORNER_TANGENT, b->pool);
    if ((b->attributes & MT_BIT(MT_NORMAL) || b->needs_tangents) &&
        mt_lacks_directions(b->model, MT_CORNER_NORMAL, b->pool)) {
        MT_TRY(mt_complete_normals(b->model, b->context, &b->normals));
        b->mended.attributes[MT_CORNER_NORMAL] = b->normals;
    }
    return MT_OK;
}

static mt_status index_vertices(build *b, bool will_duplicate) {
    mt_corner_keys corners = mt_model_corner_keys(b->model);
    corners.keys[MT_MAX_KEYS - 1] = b->normals.indices;
    MT_TRY(mt_number_vertices(&corners, b->pool, &b->numbering));
    b->draft.vertex_count = b->numbering.vertex_count;
    if (b->numbering.firsts || will_duplicate) {
        MT_TRY(mt_resize(b->draft.corners, b->draft.vertex_count));
    }
    MT_TRY(mt_draft_index(&b->draft, &b->numbering, b->pool));
    mt_numbering_free(&b->numbering); /* before the vertex arrays raise the peak */
    return MT_OK;
}

static mt_status build_mesh(build *b, const mt_mesh_options *options, mt_indexed_mesh *mesh) {
    mt_draft *draft = &b->draft;
    MT_TRY(choose_attributes(b, options->attributes));
    MT_TRY(fill_in_normals(b));
    MT_TRY(index_vertices(b, b->needs_tangents || options->split));
    if (b->needs_tangents) {
        MT_TRY(mt_draft_add_tangents(draft, b->context));
        b->attributes &= ~MT_BIT(MT_TANGENT);
    }
    if (options->split) {
        MT_TRY(mt_draft_split(draft, b->context));
    }
    const bool flip_v =
        options->uv_origin == (b->model->uv_top_left ? MT_UV_BOTTOM_LEFT : MT_UV_TOP_LEFT);
    MT_TRY(mt_draft_gather(draft, b->attributes, flip_v, b->context, mesh));
    mesh->uv_top_left = b->model->uv_top_left != flip_v;
    if (draft->tangents) {
        mesh->tangents = draft->tangents;
    }
    mesh->indices = draft->indices;
    mesh->index_count = mt_count(draft->indices);
    mesh->submeshes = draft->submeshes;
    mesh->submesh_count = mt_count(draft->submeshes);
    draft->tangents = NULL;
    draft->indices = NULL;
    draft->submeshes = NULL;
    return mt_draft_add_deformers(draft, flip_v, mesh);
}

mt_status mt_indexed_mesh_build(const mt_model *model, const mt_mesh_options *options,
                                const mt_context *context, mt_indexed_mesh **mesh) {
    *mesh = calloc(1, sizeof **mesh);
    MT_TRY(mt_allocated(*mesh));
    build b = {.model = model, .context = context, .pool = mt_pool_of(context)};
    const mt_status status = build_mesh(&b, options ? options : &(mt_mesh_options){0}, *mesh);
    mt_corner_attribute_free(&b.normals);
    mt_numbering_free(&b.numbering);
    mt_release(b.draft.corners);
    mt_release(b.draft.tangents);
    mt_release(b.draft.indices);
    mt_release(b.draft.submeshes);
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
        mesh->positions,  mesh->normals, mesh->tangents,  mesh->texcoords,
        mesh->texcoords1, mesh->colors,  mesh->joints,    mesh->source_indices,
        mesh->weights,    mesh->indices, mesh->submeshes,
    };
    for (size_t i = 0; i < MT_LENGTH(arrays); i++) {
        mt_release_const(arrays[i]);
    }
    mt_deformers_free(mesh->deformers);
    free(mesh);
}
