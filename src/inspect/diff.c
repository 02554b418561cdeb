/* Comparing two models, or two batches of poses. */
#include "inspect/diff.h"

#include "base/text/text.h"
#include "rig/rig.h"

/* Joints and further weights are compared as part of the weights. */
static bool is_compared(mt_attribute attribute) {
    const mt_attribute_row *row = mt_attribute_row_of(attribute);
    return row && attribute != MT_BITANGENT && attribute != MT_SOURCE_INDEX &&
           attribute != MT_WEIGHTS1 && row->meaning != MT_JOINTS;
}

typedef struct owned_difference {
    mt_difference view;
    mt_attribute_difference attributes[MT_ATTRIBUTE_LIMIT];
    char **pose_names;
} owned_difference;

static size_t pose_count(const mt_model *model) {
    return MT_MAX(mt_count(model->frames), 1);
}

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
    const mt_context quiet = {.pool = differ->context ? differ->context->pool : NULL,
                              .on_diagnostic = pass_errors_on,
                              .user = differ};
    mt_indexed_mesh_free(side->mesh);
    side->mesh = NULL;
    return mt_indexed_mesh_build(&view, &options, &quiet, &side->mesh);
}

/* Building a mesh replaces values that are not finite, so they are looked for in the model. */
static uint32_t first_non_finite(const mt_model *model, uint32_t kind) {
    for (size_t corner = 0; corner < mt_count(model->streams[kind].indices); corner++) {
        const float *value = mt_corner_value(model, kind, corner);
        for (size_t i = 0; value && i < model->streams[kind].width; i++) {
            if (!isfinite(value[i])) {
                return model->corner_positions[corner];
            }
        }
    }
    return MT_NONE;
}

/* The first model's vertex that is paired with this side's position. */
static uint32_t vertex_paired_with(const mt_differ *differ, size_t side, uint32_t position) {
    const mt_indexed_mesh *first = differ->sides[0].mesh, *mesh = differ->sides[side].mesh;
    for (size_t i = 0; i < MT_MIN(mesh->index_count, first->index_count); i++) {
        if (mesh->source_indices[mesh->indices[i]] == position) {
            return first->indices[i];
        }
    }
    return 0;
}

static void note_non_finite(const mt_differ *differ, const char *name,
                            mt_attribute_difference *total) {
    for (size_t side = 0; side < 2; side++) {
        const mt_model *view = &differ->sides[side].view;
        const uint32_t row = mt_stream_of_attribute(view, total->attribute);
        const uint32_t position = row == MT_NONE ? MT_NONE : first_non_finite(view, row);
        if (position != MT_NONE && isfinite(total->max_error)) {
            total->max_error = total->rms_error = INFINITY;
            total->worst_pose = name;
            total->worst_vertex = vertex_paired_with(differ, side, position);
        }
    }
}

static mt_status diff_submeshes(mt_differ *differ) {
    static const char *const primitives[] = {"triangles", "lines", "points"};
    const mt_indexed_mesh *a = differ->sides[0].mesh, *b = differ->sides[1].mesh;
    if (a->submesh_count != b->submesh_count) {
        MT_TRY(mt_add_mismatch(differ, "topology",
                               "the number of submeshes is %zu in the first and %zu in the second",
                               a->submesh_count, b->submesh_count));
    }
    for (size_t i = 0; i < MT_MIN(a->submesh_count, b->submesh_count); i++) {
        const mt_submesh *one = &a->submeshes[i], *other = &b->submeshes[i];
        if (!mt_submeshes_pair(differ, i)) {
            MT_TRY(mt_add_mismatch(
                differ, "topology", "submesh %zu has %zu %s in the first and %zu %s in the second",
                i, one->index_count / (3 - (size_t)one->primitive), primitives[one->primitive],
                other->index_count / (3 - (size_t)other->primitive), primitives[other->primitive]));
        }
        MT_TRY(mt_diff_materials(differ, i));
    }
    return a->submesh_count + b->submesh_count == 0 ? mt_diff_libraries(differ) : MT_OK;
}

static mt_status choose_attributes(mt_differ *differ, const mt_diff_options *options,
                                   owned_difference *result) {
    const uint32_t first = mt_model_attributes(differ->sides[0].model);
    const uint32_t second = mt_model_attributes(differ->sides[1].model);
    for (mt_attribute attribute = MT_POSITION; mt_attribute_name(attribute); attribute++) {
        if (!is_compared(attribute)) {
            continue;
        }
        const bool in_degrees = attribute == MT_NORMAL || attribute == MT_TANGENT;
        /* Weights that were stored in 8 bits pass. */
        double tolerance = in_degrees ? 0.1 : attribute == MT_WEIGHTS ? 0.005 : 1e-5;
        for (size_t t = 0; options && t < options->tolerance_count; t++) {
            if (options->tolerances[t].attribute == attribute) {
                tolerance = options->tolerances[t].limit;
            }
        }
        if (first & second & MT_BIT(attribute)) {
            result->attributes[result->view.attribute_count++] = (mt_attribute_difference){
                .attribute = attribute, .in_degrees = in_degrees, .tolerance = tolerance};
        } else if (((first | second) & MT_BIT(attribute)) && !isinf(tolerance)) {
            MT_TRY(mt_add_mismatch(differ, "attribute", "only the %s has the attribute %s",
                                   first & MT_BIT(attribute) ? "first" : "second",
                                   mt_attribute_name(attribute)));
        }
    }
    return MT_OK;
}

/* Formats order joints differently, so they are matched by name. */
static mt_status map_joints(mt_differ *differ) {
    const mt_rig *a = differ->sides[0].model->rig, *b = differ->sides[1].model->rig;
    for (size_t joint = 0; a && b && joint < mt_count(b->joints); joint++) {
        const char *name = b->joints[joint].name;
        MT_TRY(mt_push(differ->joint_map, mt_names_find(&a->joint_names, name, strlen(name))));
    }
    return MT_OK;
}

/* `*name` is NULL unless one of the models is a batch. */
static mt_status name_pose(mt_differ *differ, size_t pose, owned_difference *result,
                           const char **name) {
    const mt_frame *a = differ->sides[0].model->frames, *b = differ->sides[1].model->frames;
    const char *first = pose < mt_count(a) ? a[pose].name : NULL;
    const char *second = pose < mt_count(b) ? b[pose].name : NULL;
    *name = NULL;
    if (!first && !second) {
        return MT_OK;
    }
    if (first && second && strcmp(first, second) != 0) {
        MT_TRY(mt_add_mismatch(differ, "poses",
                               "pose %zu is '%s' in the first and '%s' in the second", pose, first,
                               second));
    }
    MT_TRY(mt_push(result->pose_names, NULL));
    MT_TRY(mt_text_copy(first ? first : second, &mt_last(result->pose_names)));
    *name = mt_last(result->pose_names);
    return MT_OK;
}

static mt_status diff_poses(mt_differ *differ, owned_difference *result) {
    const size_t a = pose_count(differ->sides[0].model), b = pose_count(differ->sides[1].model);
    if (a != b) {
        MT_TRY(mt_add_mismatch(differ, "poses",
                               "the number of poses is %zu in the first and %zu in the second", a,
                               b));
    }
    for (size_t pose = 0; pose < MT_MIN(a, b); pose++) {
        const char *name;
        MT_TRY(name_pose(differ, pose, result, &name));
        MT_TRY(set_pose(differ, &differ->sides[0], pose));
        MT_TRY(set_pose(differ, &differ->sides[1], pose));
        for (size_t i = 0; i < result->view.attribute_count; i++) {
            mt_diff_attribute(differ, name, &result->attributes[i]);
            note_non_finite(differ, name, &result->attributes[i]);
        }
    }
    return MT_OK;
}

static mt_status compare(mt_differ *differ, const mt_diff_options *options,
                         owned_difference *result) {
    MT_TRY(choose_attributes(differ, options, result));
    MT_TRY(map_joints(differ));
    for (size_t side = 0; side < 2; side++) {
        MT_TRY(mt_model_view(differ->sides[side].model, &differ->sides[side].view));
    }
    MT_TRY(diff_poses(differ, result));
    MT_TRY(diff_submeshes(differ));
    result->view.equal = mt_count(differ->mismatches) == 0;
    const bool both_empty =
        differ->sides[0].mesh->index_count + differ->sides[1].mesh->index_count == 0;
    for (size_t i = 0; i < result->view.attribute_count; i++) {
        mt_attribute_difference *total = &result->attributes[i];
        total->rms_error = sqrt(total->rms_error / (double)MT_MAX(total->compared, 1));
        total->within_tolerance = (total->compared > 0 || both_empty) &&
                                  isfinite(total->max_error) &&
                                  total->max_error <= total->tolerance;
        result->view.equal &= total->within_tolerance;
    }
    return MT_OK;
}

static mt_status check_tolerances(const mt_diff_options *options, const mt_context *context) {
    for (size_t t = 0; options && t < options->tolerance_count; t++) {
        if (!is_compared(options->tolerances[t].attribute) ||
            !(options->tolerances[t].limit >= 0)) {
            return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                           "a tolerance is zero or more, and is for position, normal, tangent, "
                           "weights, or a set of texcoords or colours");
        }
    }
    return MT_OK;
}

mt_status mt_diff(const mt_model *a, const mt_model *b, const mt_diff_options *options,
                  const mt_context *context, mt_difference **difference) {
    *difference = NULL;
    MT_TRY(check_tolerances(options, context));
    owned_difference *result = calloc(1, sizeof *result);
    MT_TRY(mt_allocated(result));
    mt_differ differ = {.sides = {{.model = a}, {.model = b}}, .context = context};
    const mt_status status = compare(&differ, options, result);
    for (size_t side = 0; side < 2; side++) {
        mt_indexed_mesh_free(differ.sides[side].mesh);
        mt_release(differ.sides[side].view.streams);
    }
    mt_release(differ.joint_map);
    result->view.attributes = result->attributes;
    result->view.mismatches = differ.mismatches;
    result->view.mismatch_count = mt_count(differ.mismatches);
    if (status != MT_OK) {
        mt_difference_free(&result->view);
        return status;
    }
    *difference = &result->view;
    return MT_OK;
}

void mt_difference_free(mt_difference *difference) {
    if (!difference) {
        return;
    }
    owned_difference *owned = (owned_difference *)difference;
    for (size_t i = 0; i < difference->mismatch_count; i++) {
        mt_free_const(difference->mismatches[i].message);
    }
    mt_release_const(difference->mismatches);
    mt_release_strings(owned->pose_names);
    free(owned);
}
