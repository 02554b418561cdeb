/* Swapping axes, scaling and moving a model, and turning its faces over. */
#include "mesh/edit/place.h"

#include "mesh/bounds.h"
#include "mesh/losses.h"
#include "rig/rig.h"

void mt_model_flip_winding(mt_model *model) {
    for (size_t run = 0; run < mt_count(model->runs); run++) {
        if (model->runs[run].primitive != MT_TRIANGLES) {
            continue;
        }
        for (size_t face = model->runs[run].first_face; face < mt_run_end(model, run); face++) {
            mt_model_reverse_face(model, face);
        }
    }
}

mt_status mt_map_of_placement(const mt_placement *placement, const mt_context *context,
                              mt_axis_map *map) {
    const int *axes = placement->axes;
    const bool keeps_axes = axes[0] == 0 && axes[1] == 0 && axes[2] == 0;
    const double scale = placement->scale == 0 ? 1 : placement->scale;
    unsigned seen = 0;
    for (int i = 0; i < 3; i++) {
        const int axis = keeps_axes ? i + 1 : axes[i];
        if (axis < -3 || axis > 3 || axis == 0 || (seen & 1u << abs(axis))) {
            return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                           "the axes must name each of x, y and z once");
        }
        if (!isfinite(scale) || !isfinite(placement->translation[i])) {
            return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                           "the scale and the translation must be finite");
        }
        seen |= 1u << abs(axis);
        map->sources[i] = abs(axis) - 1;
        map->factors[i] = axis < 0 ? -scale : scale;
        map->offsets[i] = placement->translation[i];
    }
    return MT_OK;
}

void mt_map_center(mt_axis_map *map, const mt_bounds *bounds) {
    for (int i = 0; i < 3; i++) {
        const double middle = bounds->min[map->sources[i]] / 2 + bounds->max[map->sources[i]] / 2;
        map->offsets[i] = 0 - map->factors[i] * middle;
    }
}

/* Whether float32 would be about as precise for the placed positions as it was before. */
static bool suits_floats(const mt_axis_map *map, const mt_bounds *bounds) {
    const double reach = mt_bounds_reach(*bounds) * fabs(map->factors[0]);
    double shift = 0;
    for (int i = 0; i < 3; i++) {

        shift = fmax(shift, fabs(map->offsets[i]));
    }

    return shift <= reach && reach < FLT_MAX / 2 && reach > FLT_MIN / FLT_EPSILON;
}

/* An offset of +0 also keeps a negated zero from becoming -0. */
static double map_coordinate(const mt_axis_map *map, mt_dvec3 point, int axis) {
    return map->factors[axis] * mt_dvec3_axis(point, map->sources[axis]) + map->offsets[axis];
}

/* These return false if a finite value overflowed. */
static bool map_positions(const mt_axis_map *map, mt_dvec3 *positions, bool as_floats) {
    bool fits = true;
    for (size_t i = 0; i < mt_count(positions); i++) {
        double xyz[3];
        for (int axis = 0; axis < 3; axis++) {
            const double value = map_coordinate(map, positions[i], axis);
            xyz[axis] = as_floats ? mt_narrowed(value) : value;
        }
        const mt_dvec3 moved = {xyz[0], xyz[1], xyz[2]};
        fits &= mt_dvec3_is_finite(moved) || !mt_dvec3_is_finite(positions[i]);
        positions[i] = moved;
    }
    return fits;
}

static bool map_floats(const mt_axis_map *map, float *xyz) {
    const mt_dvec3 before = mt_dvec3_of_floats(xyz);
    for (int axis = 0; axis < 3; axis++) {
        xyz[axis] = (float)map_coordinate(map, before, axis);
    }
    return mt_floats_are_finite(xyz, 3) || !mt_dvec3_is_finite(before);
}

static bool map_vectors(const mt_axis_map *map, float *values, size_t stride) {
    bool fits = true;
    for (size_t i = 0; i < mt_count(values); i += stride) {
        fits &= map_floats(map, &values[i]);
    }
    return fits;
}

static mt_axis_map for_displacements(mt_axis_map map) {
    memset(map.offsets, 0, sizeof map.offsets);
    return map;
}

static mt_axis_map for_directions(mt_axis_map map) {
    for (int i = 0; i < 3; i++) {
        map.factors[i] = copysign(1, map.factors[i]);
    }
    return for_displacements(map);
}

static void map_directions(const mt_axis_map *map, float *normals, float *tangents) {
    const mt_axis_map turn = for_directions(*map);
    map_vectors(&turn, normals, 3);
    map_vectors(&turn, tangents, 4);
    for (size_t i = 3; mt_is_mirror(map) && i < mt_count(tangents); i += 4) {
        tangents[i] = -tangents[i];
    }
}

static bool map_rig(const mt_axis_map *map, mt_model *model) {
    const mt_axis_map stretch = for_displacements(*map);
    const mt_axis_map turn = for_directions(*map);
    bool fits = isnormal((float)map->factors[0]);
    for (size_t i = 0; i < mt_count(model->morph_targets); i++) {
        const mt_morph_target *target = &model->morph_targets[i];
        fits &= map_vectors(&stretch, target->positions, 3);
        map_vectors(&turn, target->normals, 3);
        map_vectors(&turn, target->tangents, 3);
    }
    for (size_t i = 0; i < mt_count(model->blendings); i++) {
        mt_blending *blending = &model->blendings[i];
        if (blending->blend == MT_BLEND_SDEF) {
            fits &= map_floats(map, blending->center);
            fits &= map_floats(map, blending->anchors[0]);
            fits &= map_floats(map, blending->anchors[1]);
        }
    }
    for (int i = 0; i < 3; i++) {
        fits &= isfinite((float)map->offsets[i]) != 0;
    }
    if (model->rig) {
        mt_rig_place(model->rig, map);
    }
    return fits;
}

static bool is_identity(const mt_axis_map *map) {
    bool same = true;
    for (int i = 0; i < 3; i++) {
        same &= map->sources[i] == i && map->factors[i] == 1 && map->offsets[i] == 0;
    }
    return same;
}

/* Poses are worked out in the rig's own space, so moving the model does not make them finer. */
static void warn_of_far_rig(const mt_model *model, mt_bounds bounds, const mt_context *context) {
    const double rounding = FLT_EPSILON / 2 * mt_bounds_reach(bounds);
    const double diagonal = mt_bounds_diagonal(bounds);
    if (model->weights.starts && diagonal > 0 && rounding > MT_VISIBLE_NARROWING * diagonal) {
        mt_warn(context, MT_W_PRECISION_LOSS, mt_in_file(model->path),
                "the rig stays far from the origin in float32, so poses can be off by %.3g%% of "
                "the model's size; rig the model nearer the origin",
                100 * rounding / diagonal);
    }
}

mt_status mt_model_place(mt_model *model, const mt_placement *placement,
                         const mt_context *context) {
    mt_axis_map map;
    MT_TRY(mt_map_of_placement(placement ? placement : &(mt_placement){0}, context, &map));
    const bool centers = placement && placement->center;
    if (is_identity(&map) && !centers) {
        return MT_OK;
    }
    const mt_bounds bounds = mt_model_bounds(model);
    if (centers) {
        mt_map_center(&map, &bounds);
    }
    model->float_positions &= suits_floats(&map, &bounds);

    bool fits = map_positions(&map, model->positions, model->float_positions);
    map_directions(&map, model->streams[MT_STREAM_NORMAL].values,
                   model->streams[MT_STREAM_TANGENT].values);
    for (size_t i = 0; i < mt_count(model->frames); i++) {
        const mt_frame *frame = &model->frames[i];
        fits &= map_positions(&map, frame->positions, model->float_positions);
        map_directions(&map, frame->values[MT_STREAM_NORMAL], frame->values[MT_STREAM_TANGENT]);
    }
    if (model->rig || model->morph_targets) { /* a scene's mesh has morphs but no rig */
        warn_of_far_rig(model, bounds, context);
        fits &= map_rig(&map, model);
    }
    if (mt_is_mirror(&map)) {
        mt_model_flip_winding(model);
    }
    return fits ? MT_OK
                : mt_fail(context, MT_E_OUT_OF_RANGE, mt_in_file(model->path),
                          "the scale or translation takes the model beyond the range of numbers");
}
