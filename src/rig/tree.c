/* Indexing a rig's hierarchy. */
#include "rig/tree.h"

static void gather_from_children(mt_joint_tree *tree) {
    for (size_t i = mt_count(tree->joints); i-- > 0;) {
        const uint32_t index = tree->rig->order[i], above = mt_tree_parent(tree, index);
        if (above == MT_NONE) {
            continue;
        }
        mt_tree_joint *joint = &tree->joints[index], *parent = &tree->joints[above];
        const float reach = joint->reach + glms_vec3_distance(joint->point, parent->point);
        if (parent->main_child == MT_NONE || reach >= parent->reach) {
            parent->reach = reach;
            parent->main_child = index;
            parent->tip = joint->tip;
        }
        parent->size += joint->size;
        joint->next_sibling = parent->first_child;
        parent->first_child = index;
    }
}

static void hand_out_ranks(mt_joint_tree *tree) {
    uint32_t next_root_rank = 0;
    for (size_t i = 0; i < mt_count(tree->joints); i++) {
        mt_tree_joint *joint = &tree->joints[tree->rig->order[i]];
        if (joint->depth == 0) {
            joint->rank = next_root_rank;
            next_root_rank += joint->size;
        }
        uint32_t rank = joint->rank + 1;
        for (uint32_t at = joint->first_child; at != MT_NONE; at = tree->joints[at].next_sibling) {
            tree->joints[at].rank = rank;
            tree->joints[at].depth = joint->depth + 1;
            rank += tree->joints[at].size;
        }
    }
}

mt_status mt_joint_tree_init(mt_joint_tree *tree, const mt_rig *rig) {
    *tree = (mt_joint_tree){.rig = rig};
    mat4s *matrices = NULL;
    MT_TRY(mt_resize(tree->joints, mt_count(rig->joints)));
    MT_TRY(mt_resize(matrices, mt_count(rig->joints)));
    mt_rig_rest_matrices(rig, matrices);
    for (uint32_t i = 0; i < mt_count(matrices); i++) {
        tree->joints[i] = (mt_tree_joint){.point = mt_vec3_load(matrices[i].raw[3]),
                                          .first_child = MT_NONE,
                                          .next_sibling = MT_NONE,
                                          .size = 1,
                                          .main_child = MT_NONE,
                                          .tip = i};
    }
    mt_release(matrices);
    gather_from_children(tree);
    hand_out_ranks(tree);
    return MT_OK;
}

void mt_joint_tree_clear(mt_joint_tree *tree) {
    mt_release(tree->joints);
}

uint32_t mt_tree_common_ancestor(const mt_joint_tree *tree, uint32_t a, uint32_t b) {
    while (a != MT_NONE && !mt_tree_contains(tree, a, b)) {
        a = mt_tree_parent(tree, a);
    }
    return a;
}
