/* Measuring how far apart paired corners are. */
#include "inspect/diff.h"

#include "base/math/srgb.h"
#include "base/math/trig.h"

/* NaN if either is. */
static double larger(double a, double b) {
    return a > b || isnan(a) ? a : b;
}

static double largest_gap(const float *a, const float *b, size_t width) {
    double gap = 0;
    for (size_t i = 0; i < width; i++) {
        gap = larger(gap, fabs((double)a[i] - b[i]));
    }
    return gap;
}

static double degrees_between(const float *first, const float *second) {
    const mt_dvec3 a = mt_dvec3_of_floats(first), b = mt_dvec3_of_floats(second);
    const double sine = mt_dvec3_length(mt_dvec3_cross(a, b)), cosine = mt_dvec3_dot(a, b);
    if (!isfinite(cosine)) {
        return NAN;
    }
    if (sine == 0) {
        return cosine > 0 || largest_gap(first, second, 3) == 0 ? 0 : 180;
    }
    return mt_atan2(sine, cosine) * (180 / MT_PI);
}

/* The joint's number in the first model. */
static uint32_t common_joint(const mt_differ *differ, size_t side, uint32_t joint) {
    return side == 1 && joint < mt_count(differ->joint_map) ? differ->joint_map[joint] : joint;
}

/* The largest change in any one joint's weight, whichever slot holds it. `name` may be NULL. */
static double weight_gap(const mt_differ *differ, const size_t vertices[2], const char **name) {
    mt_influences rows[2];
    for (size_t i = 0; i < 2; i++) {
        const mt_diff_side *side = &differ->sides[i];
        rows[i] = mt_influences_at(&side->model->weights, side->mesh->source_indices[vertices[i]]);
    }
    double gap = 0;
    for (size_t side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < rows[side].count; i++) {
            const uint32_t joint = common_joint(differ, side, rows[side].joints[i]);
            double change = rows[side].weights[i];
            for (uint32_t j = 0; j < rows[!side].count; j++) {
                const bool same = common_joint(differ, !side, rows[!side].joints[j]) == joint;
                change -= same ? rows[!side].weights[j] : 0;
            }
            const mt_joint *own =
                mt_rig_joint(differ->sides[side].model->rig, rows[side].joints[i]);
            if (name && own && fabs(change) > gap) {
                *name = own->name;
            }
            gap = larger(gap, fabs(change));
        }
    }
    return gap;
}

/* Colours of two spaces are compared as linear ones. Those that are in doubt may be so already. */
static double color_gap(const mt_differ *differ, const float *a, const float *b) {
    const mt_model *first = differ->sides[0].model, *second = differ->sides[1].model;
    const double as_given = largest_gap(a, b, 4);
    if (first->linear_colors == second->linear_colors) {
        return as_given;
    }
    const float *linear = first->linear_colors ? a : b, *encoded = first->linear_colors ? b : a;
    double gap = fabs((double)a[3] - b[3]);
    for (size_t i = 0; i < 3; i++) {
        gap = larger(gap, fabs(linear[i] - mt_srgb_to_linear(encoded[i])));
    }
    return first->colors_in_doubt || second->colors_in_doubt ? MT_MIN(as_given, gap) : gap;
}

static double error_between(const mt_differ *differ, mt_attribute attribute, size_t u, size_t v) {
    const mt_indexed_mesh *a = &differ->sides[0].posed.mesh, *b = &differ->sides[1].posed.mesh;
    switch (attribute) {
    case MT_POSITION:
        return mt_dvec3_length(mt_dvec3_sub(differ->sides[0].positions[a->source_indices[u]],
                                            differ->sides[1].positions[b->source_indices[v]]));
    case MT_NORMAL:
        return degrees_between(a->normals + 3 * u, b->normals + 3 * v);
    case MT_TANGENT:
        /* The other handedness turns the bitangent right round. */
        return larger(degrees_between(a->tangents + 4 * u, b->tangents + 4 * v),
                      (a->tangents[4 * u + 3] < 0) != (b->tangents[4 * v + 3] < 0) ? 180 : 0);
    case MT_WEIGHTS:
        return weight_gap(differ, (const size_t[]){u, v}, NULL);
    default: {
        const size_t width = mt_attribute_row_of(attribute)->width;
        const float *first = mt_attribute_values(a, attribute),
                    *second = mt_attribute_values(b, attribute);
        return mt_meaning_of(attribute) == MT_COLOR
                   ? color_gap(differ, first + 4 * u, second + 4 * v)
                   : largest_gap(first + width * u, second + width * v, width);
    }
    }
}

bool mt_submeshes_pair(const mt_differ *differ, size_t submesh) {
    const mt_indexed_mesh *a = differ->sides[0].mesh, *b = differ->sides[1].mesh;
    return submesh < a->submesh_count && submesh < b->submesh_count &&
           a->submeshes[submesh].primitive == b->submeshes[submesh].primitive &&
           a->submeshes[submesh].index_count == b->submeshes[submesh].index_count;
}

/* Most corners of a vertex pair it with the same one, so each pose measures far fewer pairs. */
static mt_status pair_corners(mt_differ *differ, uint32_t *latest) {
    const mt_indexed_mesh *a = differ->sides[0].mesh, *b = differ->sides[1].mesh;
    for (size_t submesh = 0; submesh < a->submesh_count; submesh++) {
        if (!mt_submeshes_pair(differ, submesh)) {
            continue;
        }
        const uint32_t *first = a->indices + a->submeshes[submesh].first_index;
        const uint32_t *second = b->indices + b->submeshes[submesh].first_index;
        for (size_t i = 0; i < a->submeshes[submesh].index_count; i++) {
            uint32_t *pair = &latest[first[i]]; /* counts from 1 */
            if (*pair == 0 || differ->pairs[*pair - 1].vertices[1] != second[i]) {
                MT_TRY(mt_push(differ->pairs, (mt_vertex_pair){{first[i], second[i]}, 0}));
                *pair = (uint32_t)mt_count(differ->pairs);
            }
            differ->pairs[*pair - 1].corners++;
        }
    }
    return MT_OK;
}

mt_status mt_pair_corners(mt_differ *differ) {
    uint32_t *latest = NULL;
    MT_TRY(mt_reserve(differ->pairs, differ->sides[0].mesh->vertex_count));
    MT_TRY(mt_resize_zeroed(latest, differ->sides[0].mesh->vertex_count));
    const mt_status status = pair_corners(differ, latest);
    mt_release(latest);
    return status;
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

static void note_non_finite(const mt_differ *differ, mt_attribute attribute,
                            mt_pose_errors *errors) {
    for (size_t side = 0; side < 2 && isfinite(errors->most); side++) {
        const mt_model *view = &differ->sides[side].view;
        const uint32_t row = mt_stream_of_attribute(view, attribute);
        const uint32_t position = row == MT_NONE ? MT_NONE : first_non_finite(view, row);
        if (position != MT_NONE) {
            errors->most = errors->squares = INFINITY;
            errors->side = side;
            errors->position = position;
            errors->vertex = vertex_paired_with(differ, side, position);
            mt_add_heat(differ, side, position, INFINITY);
        }
    }
}

mt_pose_errors mt_diff_attribute(const mt_differ *differ, mt_attribute attribute,
                                 bool is_first_look) {
    const uint32_t *positions = differ->sides[0].mesh->source_indices;
    mt_pose_errors errors = {.position = MT_NONE};
    const uint32_t *worst = NULL;
    for (size_t i = 0; i < mt_count(differ->pairs); i++) {
        const mt_vertex_pair *pair = &differ->pairs[i];
        double error = error_between(differ, attribute, pair->vertices[0], pair->vertices[1]);
        error = isnan(error) ? INFINITY : error;
        errors.squares += error * error * pair->corners;
        errors.count += pair->corners;
        mt_add_heat(differ, 0, positions[pair->vertices[0]], error);
        if (!worst || error > errors.most) {
            errors.most = error;
            worst = pair->vertices;
        }
    }
    if (worst) {
        errors.vertex = worst[0];
        errors.position = positions[worst[0]];
    }
    if (worst && attribute == MT_WEIGHTS) {
        weight_gap(differ, (const size_t[]){worst[0], worst[1]}, &errors.joint);
    }
    if (is_first_look) {
        note_non_finite(differ, attribute, &errors);
    }
    return errors;
}
