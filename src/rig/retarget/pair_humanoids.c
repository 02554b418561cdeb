/* Pairing two humanoids part by part. */
#include "rig/humanoid/labels.h"
#include "rig/retarget/pairing.h"
#include "rig/retarget/t_pose.h"

/* The joints from below `top` down to `bottom`. */
typedef struct chain {
    const mt_joint_tree *tree;
    uint32_t top, bottom;
} chain;

static uint32_t length_of(chain self) {
    return mt_tree_contains(self.tree, self.top, self.bottom)
               ? self.tree->joints[self.bottom].depth - self.tree->joints[self.top].depth
               : 1;
}

/* Spreads a spine or a neck over one with another number of joints. A joint that is some share of
 * the way along its chain turns as the source does at that share of the way along its own. */
static void pair_chains(mt_pairing *pairing, chain from, chain to, uint32_t top_driver) {
    const uint64_t sources = length_of(from), targets = length_of(to);
    uint32_t target = to.bottom, source = from.bottom;
    uint64_t step = sources;
    for (uint64_t i = targets; i > 0; i--, target = mt_tree_parent(to.tree, target)) {
        for (; step > 1 && (step - 1) * targets >= i * sources; step--) {
            source = mt_tree_parent(from.tree, source);
        }
        mt_pair(pairing, source, target);
        if (step > 0) {
            pairing->drivers[target].other =
                step > 1 ? mt_tree_parent(from.tree, source) : top_driver;
            pairing->drivers[target].share = (float)(step * targets - i * sources) / (float)targets;
        }
    }
}

static chain spine_of(const mt_figure *figure) {
    const mt_humanoid *parts = &figure->parts;
    const bool legs_on_spine = mt_tree_contains(&figure->tree, parts->pelvis, parts->chest);
    return (chain){&figure->tree, legs_on_spine ? parts->pelvis : parts->hips, parts->chest};
}

static void pair_trunks(mt_pairing *pairing) {
    const mt_figure *source = &pairing->source, *target = &pairing->target;
    const mt_humanoid *from = &source->parts, *to = &target->parts;
    const bool legs_on_spine = mt_tree_contains(&source->tree, from->pelvis, from->chest);
    if (legs_on_spine) {
        mt_pair(pairing, from->hips, to->hips);
    }
    mt_pair(pairing, from->pelvis, to->pelvis);
    mt_pair(pairing, from->pelvis, to->hips);
    pair_chains(pairing, spine_of(source), spine_of(target), from->pelvis);
    if (from->head != MT_NONE && to->head != MT_NONE) {
        pair_chains(pairing, (chain){&source->tree, from->chest, from->head},
                    (chain){&target->tree, to->chest, to->head}, from->chest);
    }
}

/* A twist joint takes on the twist at its bone's far end, the more the nearer it is. One beside an
 * upper bone instead holds back some of that bone's own twist, so that the shoulder or hip keeps
 * its shape. */
static void pair_twist_joints(mt_pairing *pairing, int side, int kind, int bone) {
    const mt_figure *target = &pairing->target;
    const mt_humanoid *parts = &pairing->source.parts;
    const uint32_t *from = parts->limbs[side][kind], *to = target->parts.limbs[side][kind];
    const vec3s span = mt_figure_span(target, to[bone], to[bone + 1]);
    for (uint32_t joint = 0; joint < mt_count(target->joints); joint++) {
        if (!mt_tree_contains(&target->tree, to[bone], joint) || joint == to[bone] ||
            mt_tree_contains(&target->tree, to[bone + 1], joint)) {
            continue;
        }
        const bool is_inline = mt_tree_contains(&target->tree, joint, to[bone + 1]);
        const float along = glm_clamp_zo(
            glms_vec3_dot(mt_figure_span(target, to[bone], joint), span) / glms_vec3_norm2(span));
        mt_driver driver = {from[bone], from[bone + 1], along,
                            .twist_axis = mt_t_pose_direction(side, kind)};
        if (!is_inline && bone == MT_UPPER) {
            driver.other = kind == MT_ARM ? parts->chest : parts->pelvis;
            driver.share = (1 - along) / 2;
        }
        if (is_inline || mt_label_of(target->tree.rig->joints[joint].name).is_twist) {
            pairing->drivers[joint] = driver;
        }
    }
}

static int count_joints(const uint32_t finger[MT_FINGER_JOINTS]) {
    int count = 0;
    while (count < MT_FINGER_JOINTS && finger[count] != MT_NONE) {
        count++;
    }
    return count;
}

/* Optical capture gives a hand a one-joint finger and thumb that hold only noise. A thumb of two
 * joints lacks the one in the palm. */
static void pair_fingers(mt_pairing *pairing, int side) {
    for (int finger = 0; finger < MT_FINGERS; finger++) {
        const uint32_t *from = pairing->source.parts.fingers[side][finger];
        const uint32_t *to = pairing->target.parts.fingers[side][finger];
        const int sources = count_joints(from), targets = count_joints(to);
        const int shared = sources > 1 ? MT_MIN(sources, targets) : 0;
        for (int i = 0; i < shared; i++) {
            mt_pair(pairing, from[finger == MT_THUMB ? sources - shared + i : i],
                    to[finger == MT_THUMB ? targets - shared + i : i]);
        }
    }
}

void mt_pair_humanoids(mt_pairing *pairing) {
    const mt_humanoid *from = &pairing->source.parts, *to = &pairing->target.parts;
    pairing->scale = pairing->target.leg_length / pairing->source.leg_length;
    pair_trunks(pairing);
    for (int side = 0; side < MT_SIDES; side++) {
        mt_pair(pairing, from->clavicles[side], to->clavicles[side]);
        mt_pair(pairing, from->toes[side], to->toes[side]);
        pair_fingers(pairing, side);
        for (int kind = 0; kind < MT_LIMB_KINDS; kind++) {
            pair_twist_joints(pairing, side, kind, MT_UPPER);
            pair_twist_joints(pairing, side, kind, MT_LOWER);
            for (int i = 0; i < MT_LIMB_JOINTS; i++) {
                mt_pair(pairing, from->limbs[side][kind][i], to->limbs[side][kind][i]);
            }
        }
    }
}
