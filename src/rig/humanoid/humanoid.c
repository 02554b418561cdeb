/* The limbs are found first. The trunk then follows from where they meet, whatever it is called. */
#include "rig/humanoid/humanoid.h"

#include "rig/humanoid/labels.h"
#include "rig/humanoid/shape.h"
#include "rig/rotation.h"

typedef struct finder {
    const mt_joint_tree *tree;
    mt_humanoid *found;
    mt_label *labels;
} finder;

mt_humanoid mt_humanoid_none(void) {
    mt_humanoid none;
    memset(&none, 0xFF, sizeof none);
    return none;
}

const char *mt_humanoid_missing(const mt_humanoid *humanoid) {
    static const char *const names[MT_SIDES][MT_LIMB_KINDS * MT_LIMB_JOINTS] = {
        {"leftUpperArm", "leftLowerArm", "leftHand", "leftUpperLeg", "leftLowerLeg", "leftFoot"},
        {"rightUpperArm", "rightLowerArm", "rightHand", "rightUpperLeg", "rightLowerLeg",
         "rightFoot"}};
    for (int side = 0; side < MT_SIDES; side++) {
        for (int i = 0; i < MT_LIMB_KINDS * MT_LIMB_JOINTS; i++) {
            if (humanoid->limbs[side][i / MT_LIMB_JOINTS][i % MT_LIMB_JOINTS] == MT_NONE) {
                return names[side][i];
            }
        }
    }
    return humanoid->chest == MT_NONE ? "chest" : NULL;
}

/* From the middle of one pair of limb joints to the middle of another, doubled. */
static vec3s between_pairs(const mt_joint_tree *tree, const mt_humanoid *humanoid, int from_kind,
                           int from, int to_kind, int to) {
    vec3s sum = glms_vec3_zero();
    for (int side = 0; side < MT_SIDES; side++) {
        sum = glms_vec3_add(sum, mt_tree_span(tree, humanoid->limbs[side][from_kind][from],
                                              humanoid->limbs[side][to_kind][to]));
    }
    return sum;
}

static vec3s leftwards(const mt_joint_tree *tree, const mt_humanoid *humanoid, int kind) {
    return mt_direction(mt_tree_span(tree, humanoid->limbs[MT_RIGHT][kind][MT_UPPER],
                                     humanoid->limbs[MT_LEFT][kind][MT_UPPER]));
}

mt_posture mt_humanoid_posture(const mt_joint_tree *tree, const mt_humanoid *humanoid) {
    const vec3s legs =
        mt_direction(between_pairs(tree, humanoid, MT_LEG, MT_END, MT_LEG, MT_UPPER));
    const vec3s trunk =
        mt_direction(between_pairs(tree, humanoid, MT_LEG, MT_UPPER, MT_ARM, MT_UPPER));
    const vec3s left = leftwards(tree, humanoid, MT_LEG);
    const float uprightness = glms_vec3_dot(legs, trunk);
    if (!(glms_vec3_dot(left, leftwards(tree, humanoid, MT_ARM)) > 0.5F &&
          fabsf(glms_vec3_dot(left, legs)) < 0.5F && fabsf(glms_vec3_dot(left, trunk)) < 0.5F &&
          uprightness > -0.7F)) {
        return MT_NO_POSTURE;
    }
    return uprightness > 0.7F ? MT_STANDING : MT_ON_ALL_FOURS;
}

typedef enum relation { ANYWHERE, ABOVE, BELOW, OUTSIDE } relation;

static bool is_related(const mt_joint_tree *tree, uint32_t joint, relation how, uint32_t other) {
    return how == ANYWHERE ||
           (joint != other &&
            (how == ABOVE ? mt_tree_contains(tree, joint, other)
                          : mt_tree_contains(tree, other, joint) == (how == BELOW)));
}

/* The likeliest joint with this meaning and side. Below another joint, that is the nearest. */
static uint32_t find_named(const finder *self, mt_meaning meaning, int side, relation how,
                           uint32_t other) {
    uint32_t best = MT_NONE;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < mt_count(self->labels); i++) {
        const uint32_t joint = self->tree->rig->order[i];
        const mt_tree_joint *node = &self->tree->joints[joint];
        const mt_label *label = &self->labels[joint];
        /* A lone child of a root is more likely a mesh that is named after the part. */
        const uint64_t place = how == BELOW ? node->depth : node->size == 1 && node->depth <= 1;
        const uint64_t doubt = place << 32 | label->doubt;
        if (label->meanings & meaning && label->side == side && doubt < least &&
            is_related(self->tree, joint, how, other)) {
            best = joint;
            least = doubt;
        }
    }
    return best;
}

static void fill(uint32_t *part, uint32_t joint) {
    *part = *part == MT_NONE ? joint : *part;
}

static void name_limb(const finder *self, int side, int kind, uint32_t limb[MT_LIMB_JOINTS]) {
    fill(&limb[MT_LOWER], find_named(self, mt_limb_meaning(kind, MT_LOWER), side, ANYWHERE, 0));
    const uint32_t lower = limb[MT_LOWER];
    if (lower == MT_NONE) {
        return;
    }
    const mt_meaning upper = mt_limb_meaning(kind, MT_UPPER), end = mt_limb_meaning(kind, MT_END);
    fill(&limb[MT_UPPER], find_named(self, upper, side, ABOVE, lower));
    fill(&limb[MT_UPPER], find_named(self, upper, side, OUTSIDE, lower));
    fill(&limb[MT_END], find_named(self, end, side, BELOW, lower));
    fill(&limb[MT_END], find_named(self, end, side, OUTSIDE, lower));
    fill(&limb[MT_END], self->tree->joints[lower].main_child);
}

static bool is_sound(const mt_joint_tree *tree, const uint32_t limb[MT_LIMB_JOINTS]) {
    if (limb[MT_UPPER] == MT_NONE || limb[MT_LOWER] == MT_NONE || limb[MT_END] == MT_NONE) {
        return false;
    }
    const float upper = mt_tree_distance(tree, limb[MT_UPPER], limb[MT_LOWER]);
    const float lower = mt_tree_distance(tree, limb[MT_LOWER], limb[MT_END]);
    return upper < 4 * lower && lower < 4 * upper;
}

static void swap_sides(mt_limbs limbs) {
    uint32_t left[MT_LIMB_KINDS][MT_LIMB_JOINTS];
    memcpy(left, limbs[MT_LEFT], sizeof left);
    memcpy(limbs[MT_LEFT], limbs[MT_RIGHT], sizeof left);
    memcpy(limbs[MT_RIGHT], left, sizeof left);
}

/* The shape gives what the names do not, on the sides that the limbs found so far imply. */
static void find_limbs(const finder *self) {
    mt_humanoid shaped = mt_humanoid_none();
    if (!mt_find_limbs_by_shape(self->tree, mt_axis_vector(1), shaped.limbs) &&
        !mt_find_limbs_by_shape(self->tree, mt_axis_vector(2), shaped.limbs)) {
        shaped = mt_humanoid_none();
    }
    const mt_humanoid given = *self->found;
    bool swapped = false;
    for (int i = 0; i < MT_SIDES * MT_LIMB_KINDS; i++) {
        const int side = i / MT_LIMB_KINDS, kind = i % MT_LIMB_KINDS;
        uint32_t *limb = self->found->limbs[side][kind];
        name_limb(self, side, kind, limb);
        swapped |=
            limb[MT_LOWER] != MT_NONE && limb[MT_LOWER] == shaped.limbs[!side][kind][MT_LOWER];
    }
    for (int i = 0; i < MT_SIDES * MT_LIMB_KINDS; i++) {
        const int side = i / MT_LIMB_KINDS, kind = i % MT_LIMB_KINDS;
        uint32_t *limb = self->found->limbs[side][kind];
        if (!is_sound(self->tree, limb)) {
            for (int joint = 0; joint < MT_LIMB_JOINTS; joint++) {
                limb[joint] = given.limbs[side][kind][joint];
                fill(&limb[joint], shaped.limbs[side ^ swapped][kind][joint]);
            }
            limb[MT_LOWER] = is_sound(self->tree, limb) ? limb[MT_LOWER] : MT_NONE;
        }
    }
}

/* Toes point forwards, and failing that knees do. Both tell left from right better than names. */
static bool faces_backwards(const finder *self) {
    const mt_joint_tree *tree = self->tree;
    const vec3s legs = between_pairs(tree, self->found, MT_LEG, MT_END, MT_LEG, MT_UPPER);
    const vec3s forwards =
        mt_direction(glms_vec3_cross(leftwards(tree, self->found, MT_LEG), legs));
    float toes = 0;
    for (int side = 0; side < MT_SIDES; side++) {
        const uint32_t ankle = self->found->limbs[side][MT_LEG][MT_END];
        toes += glms_vec3_dot(mt_tree_span(tree, ankle, tree->joints[ankle].tip), forwards);
    }
    const float knees =
        glms_vec3_dot(between_pairs(tree, self->found, MT_LEG, MT_END, MT_LEG, MT_LOWER), forwards);
    const float length = glms_vec3_norm(legs);
    return mt_humanoid_posture(tree, self->found) == MT_STANDING &&
           (fabsf(toes) > 0.08F * length ? toes < 0 : knees < -0.025F * length);
}

static bool means(const finder *self, uint32_t joint, mt_meaning meaning) {
    return self->labels[joint].meanings & meaning && self->labels[joint].side == MT_SIDES;
}

/* Where the arms meet. If they hang from elsewhere, it is the first joint below the shoulders on
 * the way down from the head. */
static uint32_t find_chest(const finder *self) {
    const mt_joint_tree *tree = self->tree;
    const mt_humanoid *found = self->found;
    const uint32_t arm = found->limbs[MT_LEFT][MT_ARM][MT_UPPER];
    const uint32_t leg = found->limbs[MT_LEFT][MT_LEG][MT_UPPER];
    uint32_t chest = mt_tree_common_ancestor(tree, arm, found->limbs[MT_RIGHT][MT_ARM][MT_UPPER]);
    if (found->head != MT_NONE &&
        (!mt_tree_contains(tree, chest, found->head) || mt_tree_contains(tree, chest, leg))) {
        const vec3s trunk = between_pairs(tree, found, MT_LEG, MT_UPPER, MT_ARM, MT_UPPER);
        uint32_t at = mt_tree_parent(tree, found->head);
        while (at != MT_NONE && glms_vec3_dot(mt_tree_span(tree, arm, at), trunk) > 0) {
            at = mt_tree_parent(tree, at);
        }
        chest =
            at == MT_NONE || (chest != MT_NONE && mt_tree_contains(tree, at, chest)) ? chest : at;
    }
    /* A Biped's clavicles hang from its neck. */
    const bool is_neck = chest != MT_NONE && means(self, chest, MT_MEANS_NECK);
    return is_neck ? mt_tree_parent(tree, chest) : chest;
}

static void find_hips(const finder *self) {
    const mt_joint_tree *tree = self->tree;
    mt_humanoid *found = self->found;
    found->pelvis = mt_tree_common_ancestor(tree, found->limbs[MT_LEFT][MT_LEG][MT_UPPER],
                                            found->limbs[MT_RIGHT][MT_LEG][MT_UPPER]);
    found->hips = mt_tree_common_ancestor(tree, found->pelvis, found->chest);
    if (found->hips == MT_NONE) {
        for (uint32_t at = found->chest; at != MT_NONE; at = mt_tree_parent(tree, at)) {
            found->hips = found->pelvis = at;
        }
    }
    /* A Biped's legs hang from its spine. */
    const uint32_t above = mt_tree_parent(tree, found->hips);
    if (above != MT_NONE && !means(self, found->hips, MT_MEANS_HIPS) &&
        means(self, above, MT_MEANS_HIPS)) {
        found->hips = above;
    }
}

/* The neck is the chest's branch that rises highest. The head is where it forks, or else its
 * second joint. */
static uint32_t find_head_by_shape(const finder *self) {
    const mt_joint_tree *tree = self->tree;
    const mt_humanoid *found = self->found;
    const vec3s up = between_pairs(tree, found, MT_LEG, MT_UPPER, MT_ARM, MT_UPPER);
    uint32_t neck = MT_NONE;
    float highest = 0;
    for (uint32_t child = tree->joints[found->chest].first_child; child != MT_NONE;
         child = tree->joints[child].next_sibling) {
        const float height = glms_vec3_dot(mt_tree_span(tree, found->chest, child), up);
        if (height > highest &&
            !mt_tree_contains(tree, child, found->limbs[MT_LEFT][MT_ARM][MT_UPPER]) &&
            !mt_tree_contains(tree, child, found->limbs[MT_RIGHT][MT_ARM][MT_UPPER])) {
            neck = child;
            highest = height;
        }
    }
    const uint32_t next = neck == MT_NONE ? MT_NONE : tree->joints[neck].main_child;
    const bool goes_on = next != MT_NONE && tree->joints[next].size + 1 == tree->joints[neck].size;
    return goes_on && !self->labels[next].is_tip ? next : neck;
}

static uint32_t find_clavicle(const finder *self, int side) {
    const mt_joint_tree *tree = self->tree;
    const uint32_t arm = self->found->limbs[side][MT_ARM][MT_UPPER];
    const uint32_t other_arm = self->found->limbs[!side][MT_ARM][MT_UPPER];
    const int named_side = self->labels[arm].side;
    const bool is_attached = mt_tree_contains(tree, self->found->chest, arm);
    uint32_t clavicle =
        find_named(self, MT_MEANS_CLAVICLE, named_side, is_attached ? ABOVE : OUTSIDE, arm);
    fill(&clavicle, is_attached ? mt_tree_parent(tree, arm) : MT_NONE);
    return mt_tree_contains(tree, clavicle, other_arm) ? MT_NONE : clavicle;
}

/* Fingers go by the hand that they are on, since their own names often have the wrong side. */
static void find_fingers(const finder *self, int side) {
    const mt_joint_tree *tree = self->tree;
    const uint32_t hand = self->found->limbs[side][MT_ARM][MT_END];
    for (size_t i = 0; i < mt_count(self->labels); i++) {
        const uint32_t joint = tree->rig->order[i];
        const int finger = self->labels[joint].finger;
        if (finger == MT_FINGERS || !is_related(tree, joint, BELOW, hand)) {
            continue;
        }
        uint32_t *joints = self->found->fingers[side][finger];
        fill(&joints[0], joint);
        for (int next = 1; next < MT_FINGER_JOINTS; next++) {
            if (mt_tree_parent(tree, joint) == joints[next - 1]) {
                fill(&joints[next], joint);
            }
        }
    }
}

static bool has_distinct_limbs(const mt_humanoid *humanoid) {
    uint32_t joints[MT_SIDES * MT_LIMB_KINDS * MT_LIMB_JOINTS];
    memcpy(joints, humanoid->limbs, sizeof joints);
    bool distinct = true;
    for (size_t i = 0; i < MT_LENGTH(joints); i++) {
        distinct = distinct && joints[i] != MT_NONE;
        for (size_t j = 0; j < i; j++) {
            distinct = distinct && joints[i] != joints[j];
        }
    }
    return distinct;
}

static void find_parts(const finder *self) {
    mt_humanoid *found = self->found;
    const bool sides_are_given = found->limbs[MT_LEFT][MT_LEG][MT_UPPER] != MT_NONE;
    find_limbs(self);
    if (!has_distinct_limbs(found)) {
        return;
    }
    if (!sides_are_given && faces_backwards(self)) {
        swap_sides(found->limbs);
    }
    fill(&found->head, find_named(self, MT_MEANS_HEAD, MT_SIDES, ANYWHERE, 0));
    found->chest = find_chest(self);
    if (found->chest == MT_NONE) {
        return;
    }
    find_hips(self);
    fill(&found->head, find_head_by_shape(self));
    for (int side = 0; side < MT_SIDES; side++) {
        const uint32_t foot = found->limbs[side][MT_LEG][MT_END];
        found->clavicles[side] = find_clavicle(self, side);
        found->toes[side] = find_named(self, MT_MEANS_TOES, self->labels[foot].side, BELOW, foot);
        fill(&found->toes[side], self->tree->joints[foot].main_child);
        find_fingers(self, side);
    }
}

mt_status mt_humanoid_find(const mt_joint_tree *tree, mt_humanoid *humanoid) {
    const mt_role *roles = tree->rig->roles;
    finder self = {tree, humanoid, NULL};
    MT_TRY(mt_resize(self.labels, mt_count(tree->joints)));
    for (size_t i = 0; i < mt_count(self.labels); i++) {
        self.labels[i] = mt_label_of(roles ? "" : tree->rig->joints[i].name);
    }
    for (size_t i = 0; i < mt_count(roles); i++) {
        self.labels[roles[i].joint] = roles[i].label;
    }
    find_parts(&self);
    mt_release(self.labels);
    return MT_OK;
}
