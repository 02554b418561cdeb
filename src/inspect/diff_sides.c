/* Putting the two models of a comparison in a pose: one of a batch, or one that is skinned. */
#include "inspect/diff.h"

/* Points the side's view at a pose's attribute values, and tells whether the pose has its own. */
static bool view_pose(mt_diff_side *side, size_t pose) {
    const mt_model *model = side->model;
    bool varies = false;
    for (size_t row = 0; pose < mt_count(model->frames) && row < MT_FIXED_STREAMS; row++) {
        if (model->frames[pose].values[row]) {
            side->view.streams[row].values = model->frames[pose].values[row];
            varies = true;
        }
    }
    return varies;
}

static bool same_indices(const uint32_t *a, const uint32_t *b) {
    return mt_count(a) == mt_count(b) && (!a || !b || memcmp(a, b, mt_count(a) * sizeof *a) == 0);
}

/* Building a mesh warns of narrowing to float, which this comparison does not depend on. */
static void pass_errors_on(void *user, const mt_diagnostic *diagnostic) {
    const mt_context *context = ((const mt_differ *)user)->context;
    if (diagnostic->severity == MT_ERROR && context && context->on_diagnostic) {
        context->on_diagnostic(context->user, diagnostic);
    }
}

static mt_context only_errors(mt_differ *differ) {
    mt_context quiet = mt_silenced(differ->context);
    quiet.on_diagnostic = pass_errors_on;
    quiet.user = differ;
    return quiet;
}

static mt_status set_pose(mt_differ *differ, mt_diff_side *side, size_t pose) {
    const mt_model *model = side->model, *first = differ->sides[0].model;
    const bool moves = pose < mt_count(model->frames) && model->frames[pose].positions;
    side->positions = moves ? model->frames[pose].positions : model->positions;
    if (!view_pose(side, pose) && side->mesh) {
        return MT_OK;
    }
    mt_model view = side->view;
    view.source_indices = NULL;
    /* The same polygons are cut the same way, or a nudge that flips a diagonal would look huge. */
    if (mt_count(model->positions) == mt_count(first->positions) &&
        same_indices(model->face_starts, first->face_starts) &&
        same_indices(model->corner_positions, first->corner_positions)) {
        view.positions = first->positions;
    }
    const bool same_origin = first->uv_top_left == differ->sides[1].model->uv_top_left;
    const mt_mesh_options options = {
        .attributes = mt_model_attributes(model) | MT_BIT(MT_SOURCE_INDEX),
        .uv_origin = same_origin ? MT_UV_AS_SOURCE : MT_UV_TOP_LEFT,
    };
    const mt_context quiet = only_errors(differ);
    mt_indexed_mesh_free(side->mesh);
    side->mesh = NULL;
    mt_release(differ->pairs);
    MT_TRY(mt_indexed_mesh_build(&view, &options, &quiet, &side->mesh));
    side->posed.mesh = *side->mesh;
    return MT_OK;
}

mt_status mt_set_batch_pose(mt_differ *differ, size_t pose) {
    MT_TRY(set_pose(differ, &differ->sides[0], pose));
    MT_TRY(set_pose(differ, &differ->sides[1], pose));
    return differ->pairs ? MT_OK : mt_pair_corners(differ);
}

mt_status mt_set_skinned_pose(mt_differ *differ, size_t index, const mt_poses *poses, size_t pose) {
    mt_diff_side *side = &differ->sides[index];
    const mt_indexed_mesh *mesh = &side->posed.mesh;
    if (poses) {
        MT_TRY(mt_posed_mesh_set(&side->posed, poses, pose, differ->context));
    } else {
        /* The mesh may have been cut by the other model's positions, but is posed from its own. */
        float *bound = (float *)side->mesh->positions;
        for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
            mt_dvec3_to_floats(side->model->positions[mesh->source_indices[vertex]],
                               bound + 3 * vertex);
        }
        const mt_skinner_options skinning = {.method = differ->options.method,
                                             .device = differ->options.device};
        MT_TRY(mt_posed_mesh_init(&side->posed, side->mesh, side->model->rig, skinning,
                                  differ->context));
        MT_TRY(mt_posed_mesh_set(&side->posed, side->posed.rest, 0, differ->context));
        MT_TRY(side->posed.skinner ? mt_append_all(side->skinned, side->model->positions) : MT_OK);
    }
    if (!side->skinned) {
        return MT_OK;
    }
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        side->skinned[mesh->source_indices[vertex]] =
            mt_dvec3_of_floats(mesh->positions + 3 * vertex);
    }
    side->positions = side->skinned;
    return poses ? MT_OK : mt_append_all(side->rest, side->skinned);
}

void mt_diff_side_free(mt_diff_side *side) {
    mt_posed_mesh_free(&side->posed);
    mt_indexed_mesh_free(side->mesh);
    mt_release(side->view.streams);
    mt_release(side->skinned);
    mt_release(side->rest);
    mt_release(side->joint_matrices);
    mt_release(side->triangles);
    mt_release(side->samples);
    mt_triangle_tree_free(&side->tree);
}
