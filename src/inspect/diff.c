/* Comparing two models: as they are, as batches of poses, or skinned in the poses of their takes.
 */
#include "inspect/diff.h"

#include "base/text/text.h"
#include "inspect/finding.h"
#include "rig/rig.h"

#include <inttypes.h>
#include <stdio.h>

/* Joints and further weights are compared as part of the weights. */
static bool is_compared(mt_attribute attribute) {
    const mt_attribute_row *row = mt_attribute_row_of(attribute);
    return row && attribute != MT_BITANGENT && attribute != MT_SOURCE_INDEX &&
           attribute != MT_WEIGHTS1 && row->meaning != MT_JOINTS;
}

typedef struct instant {
    const char *pose, *animation; /* either may be NULL */
    double time;
    bool has_number; /* which then names a pose without a name */
    uint64_t number;
} instant;

/* Where an attribute's largest error is, and with `keep_heat`, all its errors in that pose. */
typedef struct worst_pose {
    mt_pose_errors errors;
    instant moment;
    mt_dvec3 *positions;
    float *heat;
} worst_pose;

/* Until the last pose, an attribute's `rms_error` holds the sum of the squares. */
typedef struct owned_difference {
    mt_difference view;
    mt_attribute_difference attributes[MT_ATTRIBUTE_LIMIT];
    worst_pose worsts[MT_ATTRIBUTE_LIMIT];
    char **texts;
} owned_difference;

static size_t pose_count(const mt_model *model) {
    return MT_MAX(mt_count(model->frames), 1);
}

/* `*copy` belongs to the result, and is NULL for NULL. */
static mt_status keep_text(owned_difference *result, const char *text, const char **copy) {
    MT_TRY(mt_push(result->texts, NULL));
    MT_TRY(mt_text_copy(text, &mt_last(result->texts)));
    *copy = mt_last(result->texts);
    return MT_OK;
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
                i, one->index_count / mt_primitive_size(one->primitive), primitives[one->primitive],
                other->index_count / mt_primitive_size(other->primitive),
                primitives[other->primitive]));
        }
        MT_TRY(mt_diff_materials(differ, i));
    }
    return a->submesh_count + b->submesh_count == 0 ? mt_diff_libraries(differ) : MT_OK;
}

static mt_status choose_attributes(mt_differ *differ, owned_difference *result) {
    const mt_diff_options *options = &differ->options;
    const uint32_t first = mt_model_attributes(differ->sides[0].model);
    const uint32_t second = mt_model_attributes(differ->sides[1].model);
    for (mt_attribute attribute = MT_POSITION; mt_attribute_name(attribute); attribute++) {
        if (!is_compared(attribute) || (options->surface && attribute != MT_POSITION)) {
            continue;
        }
        const bool in_degrees = attribute == MT_NORMAL || attribute == MT_TANGENT;
        /* Weights that were stored in 8 bits pass. */
        double tolerance = in_degrees ? 0.1 : attribute == MT_WEIGHTS ? 0.005 : 1e-5;
        for (size_t t = 0; t < options->tolerance_count; t++) {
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
        MT_TRY(mt_push(differ->joint_map, mt_rig_find_joint(a, b->joints[joint].name)));
    }
    return MT_OK;
}

static mt_status measure(mt_differ *differ, const mt_attribute_difference *total,
                         bool is_first_look, mt_pose_errors *errors) {
    for (size_t side = 0; differ->options.keep_heat && side < 2; side++) {
        mt_truncate(differ->heat[side], 0);
        MT_TRY(
            mt_resize_zeroed(differ->heat[side], mt_count(differ->sides[side].model->positions)));
    }
    if (differ->options.surface) {
        const double rounding = 1e-6 * mt_bounds_diagonal(differ->sides[0].mesh->bounds);
        return mt_diff_surfaces(differ, MT_MIN(total->tolerance, rounding), errors);
    }
    *errors = mt_diff_attribute(differ, total->attribute, is_first_look);
    return MT_OK;
}

static mt_status keep_heat(const mt_differ *differ, worst_pose *worst) {
    const size_t side = worst->errors.side;
    mt_truncate(worst->heat, 0);
    mt_truncate(worst->positions, 0);
    MT_TRY(mt_append_all(worst->heat, differ->heat[side]));
    return mt_append(worst->positions, differ->sides[side].positions, mt_count(worst->heat));
}

/* Adds the errors of the pose that both sides are in, and gives the position's largest. A pose of
 * a clip or a pose file changes only some attributes. */
static mt_status diff_pose(mt_differ *differ, instant moment, bool is_in_take,
                           owned_difference *result, double *furthest) {
    const uint32_t posed = differ->sides[0].posed.attributes | differ->sides[1].posed.attributes;
    for (size_t i = 0; i < result->view.attribute_count; i++) {
        mt_attribute_difference *total = &result->attributes[i];
        if (is_in_take && !(posed & MT_BIT(total->attribute))) {
            continue;
        }
        mt_pose_errors errors;
        MT_TRY(measure(differ, total, !is_in_take, &errors));
        *furthest = total->attribute == MT_POSITION ? errors.most : *furthest;
        if (errors.position != MT_NONE &&
            (total->compared == 0 || errors.most > total->max_error)) {
            total->max_error = errors.most;
            result->worsts[i].errors = errors;
            result->worsts[i].moment = moment;
            MT_TRY(differ->options.keep_heat ? keep_heat(differ, &result->worsts[i]) : MT_OK);
        }
        total->rms_error += errors.squares;
        total->compared += errors.count;
    }
    return MT_OK;
}

static mt_status diff_batches(mt_differ *differ, owned_difference *result) {
    const mt_model *a = differ->sides[0].model, *b = differ->sides[1].model;
    if (pose_count(a) != pose_count(b)) {
        MT_TRY(mt_add_mismatch(differ, "poses",
                               "the number of poses is %zu in the first and %zu in the second",
                               pose_count(a), pose_count(b)));
    }
    for (size_t pose = 0; pose < MT_MIN(pose_count(a), pose_count(b)); pose++) {
        const char *first = pose < mt_count(a->frames) ? a->frames[pose].name : NULL;
        const char *second = pose < mt_count(b->frames) ? b->frames[pose].name : NULL;
        if (first && second && strcmp(first, second) != 0) {
            MT_TRY(mt_add_mismatch(differ, "poses",
                                   "pose %zu is '%s' in the first and '%s' in the second", pose,
                                   first, second));
        }
        double furthest = 0;
        MT_TRY(mt_set_batch_pose(differ, pose));
        MT_TRY(
            diff_pose(differ, (instant){.pose = first ? first : second}, false, result, &furthest));
    }
    return MT_OK;
}

static double position_tolerance(const owned_difference *result) {
    return result->view.attribute_count > 0 ? result->attributes[0].tolerance : 0;
}

static mt_status diff_take(mt_differ *differ, const mt_take *const takes[2],
                           owned_difference *result) {
    const char *name = takes[0]->animation;
    const size_t counts[2] = {mt_poses_count(takes[0]->poses), mt_poses_count(takes[1]->poses)};
    if (counts[0] != counts[1]) {
        MT_TRY(mt_add_mismatch(differ, name ? "animation" : "poses",
                               "'%s' has %zu poses in the first and %zu in the second",
                               name ? name : "the list", counts[0], counts[1]));
    }
    double most = 0, when = 0;
    for (size_t pose = 0; pose < MT_MIN(counts[0], counts[1]); pose++) {
        MT_TRY(mt_set_skinned_pose(differ, 0, takes[0]->poses, pose));
        MT_TRY(mt_set_skinned_pose(differ, 1, takes[1]->poses, pose));
        const mt_pose_info info = mt_poses_info(takes[0]->poses, pose);
        const instant moment = {info.name, name, info.time, true, info.number};
        double furthest = 0;
        const mt_poses *const poses[2] = {takes[0]->poses, takes[1]->poses};
        MT_TRY(mt_compares_skeletons(differ) ? mt_diff_joint_poses(differ, poses, pose, &furthest)
                                             : diff_pose(differ, moment, true, result, &furthest));
        when = furthest > most ? info.time : when;
        most = MT_MAX(most, furthest);
    }
    if (most <= position_tolerance(result)) {
        return MT_OK;
    }
    if (name) {
        return mt_add_mismatch(differ, "animation", "'%s' differs by up to %.3g, at %.6g s", name,
                               most, when);
    }
    return mt_compares_skeletons(differ)
               ? mt_add_mismatch(differ, "poses", "the joints differ by up to %.3g", most)
               : MT_OK;
}

static mt_status diff_takes(mt_differ *differ, owned_difference *result) {
    const mt_takes *const *sides = differ->options.takes;
    double furthest = 0;
    MT_TRY(mt_set_batch_pose(differ, 0));
    MT_TRY(mt_set_skinned_pose(differ, 0, NULL, 0));
    MT_TRY(mt_set_skinned_pose(differ, 1, NULL, 0));
    MT_TRY(diff_pose(differ, (instant){0}, false, result, &furthest));
    MT_TRY(mt_diff_rigs(differ, position_tolerance(result)));
    uint32_t *partners = NULL;
    mt_status status = mt_pair_takes(differ, &partners);
    for (size_t i = 0; status == MT_OK && i < sides[0]->count; i++) {
        mt_report_progress(differ->context, i, sides[0]->count);
        if (partners[i] != MT_NONE) {
            const mt_take *const pair[2] = {&sides[0]->list[i], &sides[1]->list[partners[i]]};
            status = diff_take(differ, pair, result);
        }
    }
    mt_release(partners);
    return status;
}

static const char *heaviest_joint(const mt_model *model, uint32_t position) {
    const mt_influences row =
        model->weights.starts ? mt_influences_at(&model->weights, position) : (mt_influences){0};
    const mt_joint *joint = row.count > 0 ? mt_rig_joint(model->rig, row.joints[0]) : NULL;
    return joint ? joint->name : NULL;
}

static mt_status locate_worst(const mt_differ *differ, size_t index, owned_difference *result) {
    mt_attribute_difference *total = &result->attributes[index];
    const mt_pose_errors *errors = &result->worsts[index].errors;
    const instant *moment = &result->worsts[index].moment;
    const mt_diff_side *side = &differ->sides[errors->side];
    const mt_dvec3 *rest = side->rest ? side->rest : side->model->positions;
    total->worst_vertex = errors->vertex;
    total->worst = mt_location_at(NULL, rest[errors->position]);
    total->worst.has_time = moment->animation != NULL;
    total->worst.time = moment->time;
    char number[24];
    snprintf(number, sizeof number, "%04" PRIu64, moment->number);
    MT_TRY(keep_text(result, !moment->pose && moment->has_number ? number : moment->pose,
                     &total->worst_pose));
    MT_TRY(keep_text(result, moment->animation, &total->worst.animation));
    MT_TRY(keep_text(result, mt_object_of_position(side->model, errors->position),
                     &total->worst.object));
    return keep_text(result,
                     errors->joint ? errors->joint : heaviest_joint(side->model, errors->position),
                     &total->worst.joint);
}

static mt_status sum_up(const mt_differ *differ, owned_difference *result) {
    const bool both_empty =
        differ->sides[0].mesh->index_count + differ->sides[1].mesh->index_count == 0;
    result->view.equal = mt_count(differ->mismatches) == 0;
    size_t shown = 0;
    for (size_t i = 0; i < result->view.attribute_count; i++) {
        mt_attribute_difference *total = &result->attributes[i];
        total->rms_error = sqrt(total->rms_error / (double)MT_MAX(total->compared, 1));
        total->within_tolerance = (total->compared > 0 || both_empty) &&
                                  isfinite(total->max_error) &&
                                  total->max_error <= total->tolerance;
        result->view.equal &= total->within_tolerance;
        shown = !total->within_tolerance && result->attributes[shown].within_tolerance ? i : shown;
        MT_TRY(total->compared > 0 || total->max_error > 0 ? locate_worst(differ, i, result)
                                                           : MT_OK);
    }
    const worst_pose *worst = &result->worsts[shown];
    result->view.heat.attribute = shown;
    result->view.heat.side = worst->errors.side;
    result->view.heat.positions = (const double *)worst->positions;
    result->view.heat.errors = worst->heat;
    return MT_OK;
}

static mt_status compare(mt_differ *differ, owned_difference *result) {
    MT_TRY(choose_attributes(differ, result));
    MT_TRY(map_joints(differ));
    for (size_t side = 0; side < 2; side++) {
        MT_TRY(mt_model_view(differ->sides[side].model, &differ->sides[side].view));
    }
    MT_TRY(differ->options.takes[0] && differ->options.takes[1] ? diff_takes(differ, result)
                                                                : diff_batches(differ, result));
    MT_TRY(differ->options.surface ? MT_OK : diff_submeshes(differ));
    return sum_up(differ, result);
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
    mt_differ differ = {.options = options ? *options : (mt_diff_options){0},
                        .sides = {{.model = a}, {.model = b}},
                        .context = context};
    const mt_status status = compare(&differ, result);
    for (size_t side = 0; side < 2; side++) {
        mt_diff_side_free(&differ.sides[side]);
        mt_release(differ.heat[side]);
    }
    mt_release(differ.pairs);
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
    for (size_t i = 0; i < difference->attribute_count; i++) {
        mt_release(owned->worsts[i].positions);
        mt_release(owned->worsts[i].heat);
    }
    mt_release_strings(owned->texts);
    free(owned);
}
