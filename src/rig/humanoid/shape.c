/* Limbs are pairs of like chains that leave one joint. The legs are the pair that reaches lowest,
 * and the arms the pair above them that spreads widest. */
#include "rig/humanoid/shape.h"

/* Only a joint's longest children are compared, and only the start of a chain is searched. */
enum { MAX_BRANCHES = 12, MAX_CHAIN = 24 };

typedef struct search {
    const mt_joint_tree *tree;
    vec3s up;
    uint32_t pairs[MT_LIMB_KINDS][MT_SIDES];
    float best_score;
} search;

static float height(const search *self, uint32_t joint) {
    return glms_vec3_dot(self->tree->joints[joint].point, self->up);
}

static vec3s between_tips(const search *self, const uint32_t pair[MT_SIDES]) {
    const mt_tree_joint *joints = self->tree->joints;
    return mt_tree_span(self->tree, joints[pair[MT_RIGHT]].tip, joints[pair[MT_LEFT]].tip);
}

/* -FLT_MAX if the two cannot be limbs of this kind. */
static float score(const search *self, int kind, const uint32_t pair[MT_SIDES]) {
    const mt_tree_joint *a = &self->tree->joints[pair[0]], *b = &self->tree->joints[pair[1]];
    const vec3s across = between_tips(self, pair);
    if (fabsf(a->reach - b->reach) > 0.25F * a->reach || MT_MIN(a->size, b->size) < 3 ||
        !(fabsf(glms_vec3_dot(across, self->up)) < 0.3F * glms_vec3_norm(across))) {
        return -FLT_MAX;
    }
    if (kind == MT_LEG) {
        const float drop = height(self, pair[0]) - height(self, a->tip);
        return drop > 0.5F * a->reach ? drop - 2 * height(self, a->tip) : -FLT_MAX;
    }
    const uint32_t leg = self->pairs[MT_LEG][0];
    const float leg_length = self->tree->joints[leg].reach;
    const float spread =
        fabsf(glms_vec3_dot(across, glms_vec3_normalize(between_tips(self, self->pairs[MT_LEG]))));
    const bool fits = height(self, pair[0]) - height(self, leg) > 0.15F * leg_length &&
                      a->reach > 0.3F * leg_length && spread > 0.8F * glms_vec3_norm(across);
    return fits ? spread : -FLT_MAX;
}

static size_t longest_children(const mt_joint_tree *tree, uint32_t parent, uint32_t *children) {
    size_t count = 0;
    for (uint32_t child = tree->joints[parent].first_child; child != MT_NONE;
         child = tree->joints[child].next_sibling) {
        size_t at = count;
        for (; at > 0 && tree->joints[children[at - 1]].reach < tree->joints[child].reach; at--) {
            children[at] = children[at - 1];
        }
        children[at] = child;
        count += count < MAX_BRANCHES;
    }
    return count;
}

static bool find_pair(search *self, int kind) {
    self->best_score = -FLT_MAX;
    for (uint32_t parent = 0; parent < mt_count(self->tree->joints); parent++) {
        uint32_t children[MAX_BRANCHES + 1];
        const size_t count = longest_children(self->tree, parent, children);
        for (size_t i = 0; i < count; i++) {
            for (size_t j = i + 1; j < count; j++) {
                const uint32_t pair[MT_SIDES] = {children[i], children[j]};
                const float found = score(self, kind, pair);
                if (found > self->best_score) {
                    self->best_score = found;
                    memcpy(self->pairs[kind], pair, sizeof pair);
                }
            }
        }
    }
    return self->best_score > -FLT_MAX;
}

static bool has_fingers(const mt_joint_tree *tree, uint32_t joint) {
    int chains = 0;
    for (uint32_t child = tree->joints[joint].first_child; child != MT_NONE;
         child = tree->joints[child].next_sibling) {
        chains += tree->joints[child].size > 1;
    }
    return chains >= 3;
}

/* Of joints in one place, only the last is listed. */
static size_t list_chain(const mt_joint_tree *tree, uint32_t top, uint32_t chain[MAX_CHAIN]) {
    const float tiny = 1e-3F * tree->joints[top].reach;
    size_t count = 0;
    for (uint32_t at = top; at != MT_NONE && count < MAX_CHAIN; at = tree->joints[at].main_child) {
        count -= count > 0 && mt_tree_distance(tree, chain[count - 1], at) <= tiny;
        chain[count++] = at;
    }
    return count;
}

/* The length of `step` links of a chain, or 0 if they are not one straight bone. */
static float bone_length(const mt_joint_tree *tree, const uint32_t *chain, size_t step) {
    const float length = mt_tree_distance(tree, chain[0], chain[step]);
    const float path =
        mt_tree_distance(tree, chain[0], chain[1]) + mt_tree_distance(tree, chain[1], chain[step]);
    return path <= 1.0001F * length ? length : 0;
}

/* A limb's two bones are the longest neighbours in its chain, and make up most of it. Where no two
 * do, each may be split by a twist joint. A shoulder is well out from `middle`, where a clavicle
 * starts, and a wrist is where fingers do. */
static bool find_bones(const mt_joint_tree *tree, uint32_t top, const vec3s *middle,
                       uint32_t limb[MT_LIMB_JOINTS]) {
    uint32_t chain[MAX_CHAIN];
    const size_t count = list_chain(tree, top, chain);
    float best = 0, length = 0;
    for (size_t step = 1; step <= 2 && !(length > 0.5F * tree->joints[top].reach); step++) {
        for (size_t i = 0; i + 2 * step < count; i++) {
            const uint32_t joints[] = {chain[i], chain[i + step], chain[i + 2 * step]};
            const float upper = bone_length(tree, chain + i, step);
            const float lower = bone_length(tree, chain + i + step, step);
            const float out =
                middle ? glms_vec3_distance(*middle, tree->joints[joints[0]].point) : upper;
            const float size =
                MT_MIN(upper, 2.5F * out) * lower * (has_fingers(tree, joints[2]) ? 10.0F : 1.0F);
            if (size > best) {
                best = size;
                length = upper + lower;
                memcpy(limb, joints, sizeof joints);
            }
        }
    }
    return length > 0.3F * tree->joints[top].reach;
}

bool mt_find_limbs_by_shape(const mt_joint_tree *tree, vec3s up, mt_limbs limbs) {
    search self = {.tree = tree, .up = up};
    if (!find_pair(&self, MT_LEG) || !find_pair(&self, MT_ARM)) {
        return false;
    }
    vec3s left = between_tips(&self, self.pairs[MT_LEG]);
    left = glms_vec3_scale(left, left.x < 0 ? -1 : 1);
    bool found = true;
    for (int kind = 0; kind < MT_LIMB_KINDS; kind++) {
        const int swap = glms_vec3_dot(between_tips(&self, self.pairs[kind]), left) < 0;
        const vec3s middle = glms_vec3_center(tree->joints[self.pairs[kind][0]].point,
                                              tree->joints[self.pairs[kind][1]].point);
        for (int side = 0; side < MT_SIDES; side++) {
            found = found && find_bones(tree, self.pairs[kind][side ^ swap],
                                        kind == MT_ARM ? &middle : NULL, limbs[side][kind]);
        }
    }
    return found;
}
