/* A rig that follows a placed model.
 *
 * With P the placement and K its linear part, a joint's model-space transform G becomes P G K^-1
 * and its inverse bind B becomes K B P^-1. So joints keep their scale, and only lengths change. */
#include "rig/rig.h"

void mt_rig_place(mt_rig *rig, const mt_axis_map *map) {
    const mt_axis_map before =
        rig->placed ? rig->placement : (mt_axis_map){{0, 1, 2}, {1, 1, 1}, {0, 0, 0}};
    for (int row = 0; row < 3; row++) {
        const int from = map->sources[row];
        rig->placement.sources[row] = before.sources[from];
        rig->placement.factors[row] = map->factors[row] * before.factors[from];
        rig->placement.offsets[row] = map->factors[row] * before.offsets[from] + map->offsets[row];
    }
    rig->placed = true;
}

/* M becomes K M P^-1, or with `translated`, P M P^-1. */
static void conjugate(const mt_axis_map *place, bool translated, float matrix[16]) {
    const mat4s old = mt_mat4_load(matrix);
    for (int row = 0; row < 3; row++) {
        double offset = translated ? place->offsets[row] : 0;
        for (int column = 0; column < 3; column++) {
            const float value = old.raw[place->sources[column]][place->sources[row]];
            const bool same_sign = (place->factors[row] < 0) == (place->factors[column] < 0);
            matrix[4 * column + row] = same_sign ? value : 0 - value;
            offset -= matrix[4 * column + row] * place->offsets[column];
        }
        matrix[12 + row] = (float)(offset + place->factors[row] * old.raw[3][place->sources[row]]);
    }
}

void mt_rig_place_skin_matrix(const mt_rig *rig, float matrix[16]) {
    conjugate(&rig->placement, true, matrix);
}

void mt_rig_unplace_skin_matrix(const mt_rig *rig, float matrix[16]) {
    mt_axis_map back;
    for (int row = 0; row < 3; row++) {
        const int from = rig->placement.sources[row];
        back.sources[from] = row;
        back.factors[from] = 1 / rig->placement.factors[row];
        back.offsets[from] = -rig->placement.offsets[row] / rig->placement.factors[row];
    }
    conjugate(&back, true, matrix);
}

void mt_rig_place_joint_matrix(const mt_rig *rig, float matrix[16]) {
    mt_axis_map linear = rig->placement;
    memset(linear.offsets, 0, sizeof linear.offsets);
    conjugate(&linear, false, matrix);
    for (int row = 0; row < 3; row++) {
        matrix[12 + row] = (float)(matrix[12 + row] + rig->placement.offsets[row]);
    }
}

void mt_place_part(const mt_axis_map *place, mt_channel part, bool translated, float *value) {
    const vec3s old = mt_vec3_load(value);
    for (int axis = 0; axis < 3; axis++) {
        const float moved = old.raw[place->sources[axis]];
        if (part == MT_CHANNEL_TRANSLATION) {
            value[axis] =
                (float)(place->factors[axis] * moved + (translated ? place->offsets[axis] : 0));
        } else {
            const bool negated =
                part == MT_CHANNEL_ROTATION && (place->factors[axis] < 0) != mt_is_mirror(place);
            value[axis] = negated ? 0 - moved : moved;
        }
    }
}

mt_joint mt_rig_placed_joint(const mt_rig *rig, size_t joint) {
    mt_joint placed = rig->joints[joint];
    if (rig->placed) {
        for (mt_channel part = MT_CHANNEL_TRANSLATION; part <= MT_CHANNEL_SCALE; part++) {
            mt_place_part(&rig->placement, part, placed.parent == MT_NONE,
                          mt_transform_part(&placed.rest, part));
        }
        conjugate(&rig->placement, false, placed.inverse_bind);
    }
    return placed;
}

mt_transform mt_rig_placed_rest(const mt_rig *rig, size_t joint) {
    return joint < mt_rig_joint_count(rig) ? mt_rig_placed_joint(rig, joint).rest
                                           : MT_IDENTITY_TRANSFORM;
}

mt_status mt_check_joint_fits(const mt_joint *placed, const mt_context *context) {
    return mt_floats_are_finite(placed->rest.translation, 3) &&
                   mt_floats_are_finite(placed->inverse_bind, 16)
               ? MT_OK
               : mt_fail(context, MT_E_CANNOT_REPRESENT, MT_NOWHERE,
                         "joint '%s' is too far out for a float", placed->name);
}

void mt_place_track(const mt_axis_map *place, bool is_root, mt_track *track) {
    const size_t width = mt_channel_floats(track->channel);
    for (size_t i = 0; i < mt_count(track->values) / width; i++) {
        const bool is_tangent = track->interpolation == MT_CUBIC_SPLINE && i % 3 != 1;
        mt_place_part(place, track->channel, is_root && !is_tangent, track->values + i * width);
    }
}

void mt_rig_apply_placement(mt_rig *rig) {
    if (!rig->placed) {
        return;
    }
    for (size_t i = 0; i < mt_count(rig->joints); i++) {
        rig->joints[i] = mt_rig_placed_joint(rig, i);
    }
    for (size_t i = 0; i < mt_count(rig->animations); i++) {
        for (size_t j = 0; j < mt_count(rig->animations[i].tracks); j++) {
            mt_track *track = &rig->animations[i].tracks[j];
            if (track->channel != MT_CHANNEL_MORPH) {
                mt_place_track(&rig->placement, rig->joints[track->target].parent == MT_NONE,
                               track);
            }
        }
    }
    rig->placed = false;
}
