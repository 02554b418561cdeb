/* Creatures have no pose in common, so their rest poses are taken to mean the same. */
#include "rig/retarget/pairing.h"
#include "rig/rotation.h"
#include "rig/track.h"

/* Of the paired joints at rest, each about its own side's centre. */
typedef struct spread {
    mat3s products;       /* column i sums the target's points times the source's coordinate i */
    float source, target; /* the sums of squares */
} spread;

static spread measure(const mt_pairing *pairing) {
    const mt_tree_joint *from = pairing->source.tree.joints, *to = pairing->target.tree.joints;
    vec3s from_centre = glms_vec3_zero(), to_centre = glms_vec3_zero();
    float count = 0;
    spread sums = {0};
    for (size_t i = 0; i < mt_count(to); i++) {
        if (pairing->drivers[i].source != MT_NONE) {
            from_centre = glms_vec3_add(from_centre, from[pairing->drivers[i].source].point);
            to_centre = glms_vec3_add(to_centre, to[i].point);
            count++;
        }
    }
    for (size_t i = 0; i < mt_count(to); i++) {
        if (pairing->drivers[i].source != MT_NONE) {
            const vec3s a = glms_vec3_sub(from[pairing->drivers[i].source].point,
                                          glms_vec3_divs(from_centre, count));
            const vec3s b = glms_vec3_sub(to[i].point, glms_vec3_divs(to_centre, count));
            for (int axis = 0; axis < 3; axis++) {
                sums.products.col[axis] =
                    glms_vec3_muladds(b, a.raw[axis], sums.products.col[axis]);
            }
            sums.source += glms_vec3_norm2(a);
            sums.target += glms_vec3_norm2(b);
        }
    }
    return sums;
}

static vec3s signed_axis(int number) {
    return glms_vec3_scale(mt_axis_vector(number % 3), number < 3 ? 1 : -1);
}

/* Of the 24 turns that take axes to axes, the one that lays the source best on the target. No turn
 * wins unless another is clearly better. */
static versors best_turn(const spread *sums) {
    const float margin = 0.1F * sqrtf(sums->source) * sqrtf(sums->target);
    float best = glms_mat3_trace(sums->products) + margin;
    versors turn = glms_quat_identity();
    for (int i = 0; i < 6 * 6; i++) {
        const vec3s x = signed_axis(i / 6), y = signed_axis(i % 6);
        const float fit = glms_vec3_dot(x, sums->products.col[0]) +
                          glms_vec3_dot(y, sums->products.col[1]) +
                          glms_vec3_dot(glms_vec3_cross(x, y), sums->products.col[2]);
        if (glms_vec3_dot(x, y) == 0 && fit > best) {
            best = fit;
            turn = glms_quat_conjugate(mt_quat_to_frame(x, y));
        }
    }
    return turn;
}

/* The topmost paired joints travel. So do those just below them whose sources move, such as hips
 * under a root. All others keep their bones' lengths. */
static mt_status find_travellers(mt_pairing *pairing, const mt_animation *animation) {
    bool *moves = NULL;
    uint32_t *paired_above = NULL;
    mt_status status = mt_resize_zeroed(moves, mt_count(pairing->partners));
    if (status == MT_OK) {
        status = mt_resize_zeroed(paired_above, mt_count(pairing->drivers));
    }
    for (size_t i = 0; status == MT_OK && i < mt_count(animation->tracks); i++) {
        if (mt_track_travels(&animation->tracks[i])) {
            moves[animation->tracks[i].target] = true;
        }
    }
    for (size_t i = 0; status == MT_OK && i < mt_count(paired_above); i++) {
        const uint32_t joint = pairing->target.order[i];
        const uint32_t parent = mt_tree_parent(&pairing->target.tree, joint);
        if (parent != MT_NONE) {
            paired_above[joint] =
                paired_above[parent] + (pairing->drivers[parent].source != MT_NONE);
        }
        mt_driver *driver = &pairing->drivers[joint];
        driver->travels = driver->source != MT_NONE && paired_above[joint] <= moves[driver->source];
    }
    mt_release(moves);
    mt_release(paired_above);
    return status;
}

mt_status mt_fit_creatures(mt_pairing *pairing, const mt_animation *animation) {
    const spread sums = measure(pairing);
    pairing->scale = sums.source > 0 && sums.target > 0 ? sqrtf(sums.target / sums.source) : 1;
    MT_TRY(mt_figure_prepare_creature(&pairing->source, best_turn(&sums)));
    MT_TRY(mt_figure_prepare_creature(&pairing->target, glms_quat_identity()));
    return find_travellers(pairing, animation);
}
