/* A rig that follows a placed model.
 *
 * With P the placement and K its linear part, a joint's model-space transform G becomes P G K^-1
 * and its inverse bind B becomes K B P^-1. So joints keep their scale, and only lengths change. */
#include "rig/rig.h"

void mt_rig_place(mt_rig *rig, const double matrix[16]) {
    if (!rig) {
        return;
    }
    const mt_rig_placement before =
        rig->placed ? rig->placement : (mt_rig_placement){{0, 1, 2}, {1, 1, 1}, {0, 0, 0}};
    for (int row = 0; row < 3; row++) {
        const int from = matrix[row] != 0 ? 0 : matrix[4 + row] != 0 ? 1 : 2;
        const double scale = matrix[4 * from + row];
        rig->placement.source[row] = before.source[from];
        rig->placement.scale[row] = scale * before.scale[from];
        rig->placement.translation[row] = scale * before.translation[from] + matrix[12 + row];
    }
    rig->placed = true;
}

/* M becomes K M P^-1, or with `translated`, P M P^-1. */
static void conjugate(const mt_rig_placement *place, bool translated, float matrix[16]) {
    const mat4s old = mt_mat4_load(matrix);
    for (int row = 0; row < 3; row++) {
        double offset = translated ? place->translation[row] : 0;
        for (int column = 0; column < 3; column++) {
            const float value = old.raw[place->source[column]][place->source[row]];
            const bool same_sign = (place->scale[row] < 0) == (place->scale[column] < 0);
            matrix[4 * column + row] = same_sign ? value : 0 - value;
            offset -= matrix[4 * column + row] * place->translation[column];
        }
        matrix[12 + row] = (float)(offset + place->scale[row] * old.raw[3][place->source[row]]);
    }
}

void mt_rig_place_skin_matrix(const mt_rig *rig, float matrix[16]) {
    conjugate(&rig->placement, true, matrix);
}

static bool mirrors(const mt_rig_placement *place) {
    const bool swaps_two = (place->source[0] + 1) % 3 != place->source[1];
    return swaps_two ^ (place->scale[0] < 0) ^ (place->scale[1] < 0) ^ (place->scale[2] < 0);
}

/* A translation, rotation or scale, or a tangent of one. Only a root's position is `translated`. */
static void place_part(const mt_rig_placement *place, mt_channel part, bool translated,
                       float *value) {
    const vec3s old = mt_vec3_load(value);
    for (int axis = 0; axis < 3; axis++) {
        const float moved = old.raw[place->source[axis]];
        if (part == MT_CHANNEL_TRANSLATION) {
            value[axis] =
                (float)(place->scale[axis] * moved + (translated ? place->translation[axis] : 0));
        } else {
            const bool negated =
                part == MT_CHANNEL_ROTATION && (place->scale[axis] < 0) != mirrors(place);
            value[axis] = negated ? 0 - moved : moved;
        }
    }
}

mt_joint mt_rig_placed_joint(const mt_rig *rig, size_t joint) {
    mt_joint placed = rig->joints[joint];
    if (rig->placed) {
        for (mt_channel part = MT_CHANNEL_TRANSLATION; part <= MT_CHANNEL_SCALE; part++) {
            place_part(&rig->placement, part, placed.parent == MT_NONE,
                       mt_transform_part(&placed.rest, part));
        }
        conjugate(&rig->placement, false, placed.inverse_bind);
    }
    return placed;
}

static void place_track(const mt_rig *rig, mt_track *track) {
    if (track->channel == MT_CHANNEL_MORPH) {
        return;
    }
    const size_t width = mt_channel_floats(track->channel);
    const bool is_root = rig->joints[track->target].parent == MT_NONE;
    for (size_t i = 0; i < mt_count(track->values) / width; i++) {
        const bool is_tangent = track->interpolation == MT_CUBIC_SPLINE && i % 3 != 1;
        place_part(&rig->placement, track->channel, is_root && !is_tangent,
                   track->values + i * width);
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
            place_track(rig, &rig->animations[i].tracks[j]);
        }
    }
    rig->placed = false;
}
