/* Blending animation layers. */
#include "formats/fbx/animation/layer.h"

#include "base/math/power.h"

/* Keeps the sign of `base`, for an exponent from 0 to 1. */
static double signed_power(double base, double exponent) {
    return exponent <= 0 ? 1 : copysign(mt_fractional_power(fabs(base), exponent), base);
}

void mt_fbx_blend_layer(const fbx_blending *blending, double percent, fbx_part part,
                        fbx_order order, const double value[3], double result[3]) {
    const double weight = fmin(fmax(percent / 100, 0), 1);
    const bool adds = blending->mode == FBX_LAYER_ADDS;
    const double kept = adds ? 1 : 1 - weight;
    if (blending->mode == FBX_LAYER_REPLACES) {
        memcpy(result, value, 3 * sizeof *value);
    } else if (part == FBX_ROTATION && blending->composes_rotation) {
        const fbx_quat below = mt_fbx_quat_of_euler(result, order);
        const fbx_quat own = mt_fbx_quat_of_euler(value, order);
        const fbx_quat goal = adds ? mt_fbx_quat_product(below, own) : own;
        mt_fbx_euler_of_quat(mt_fbx_slerp(below, goal, weight), order, result);
    } else {
        for (int i = 0; i < 3; i++) {
            result[i] = part == FBX_SCALING && blending->multiplies_scale
                            ? signed_power(result[i], kept) * signed_power(value[i], weight)
                            : result[i] * kept + value[i] * weight;
        }
    }
}
