/* Quick answers about a rig's hierarchy and rest pose. */
#ifndef MT_RIG_TREE_H
#define MT_RIG_TREE_H

#include "rig/rig.h"

typedef struct mt_tree_joint {
    vec3s point; /* at rest, in model space */
    uint32_t depth;
    uint32_t first_child, next_sibling;
    uint32_t rank, size; /* its subtree has the `size` ranks from `rank` */
    /* The longest path down from it: its length, its first step, and the leaf that ends it. */
    float reach;
    uint32_t main_child, tip;
} mt_tree_joint;

typedef struct mt_joint_tree {
    const mt_rig *rig;
    mt_tree_joint *joints;
} mt_joint_tree;

/* The caller clears the tree, after a failure too. */
mt_status mt_joint_tree_init(mt_joint_tree *tree, const mt_rig *rig);
void mt_joint_tree_clear(mt_joint_tree *tree);

/* Whether `joint` is `top` or below it. False if either is MT_NONE. */
static inline bool mt_tree_contains(const mt_joint_tree *tree, uint32_t top, uint32_t joint) {
    return top != MT_NONE && joint != MT_NONE &&
           tree->joints[joint].rank - tree->joints[top].rank < tree->joints[top].size;
}

static inline uint32_t mt_tree_parent(const mt_joint_tree *tree, uint32_t joint) {
    return tree->rig->joints[joint].parent;
}

/* From one joint to another, at rest. */
static inline vec3s mt_tree_span(const mt_joint_tree *tree, uint32_t from, uint32_t to) {
    return glms_vec3_sub(tree->joints[to].point, tree->joints[from].point);
}

static inline float mt_tree_distance(const mt_joint_tree *tree, uint32_t from, uint32_t to) {
    return glms_vec3_norm(mt_tree_span(tree, from, to));
}

/* The lowest joint that contains both, or MT_NONE. */
uint32_t mt_tree_common_ancestor(const mt_joint_tree *tree, uint32_t a, uint32_t b);

#endif
