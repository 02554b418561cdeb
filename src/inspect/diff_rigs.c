/* Comparing two characters' joints, morphs and lists of clips. */
#include "inspect/diff.h"
#include "rig/rig.h"

static bool is_plain_node(const mt_rig *rig, const char *name) {
    return rig && mt_names_find(&rig->plain_nodes, name, strlen(name)) != MT_NONE;
}

/* Files disagree on whether a node without weights is a joint, so it may be missing if either has
 * it as a plain node, or if the other has no skeleton at all. */
static mt_status find_missing_joints(mt_differ *differ, size_t side) {
    const mt_model *own = differ->sides[side].model, *other = differ->sides[!side].model;
    bool *has_weight = NULL;
    MT_TRY(mt_resize_zeroed(has_weight, mt_rig_joint_count(own->rig)));
    for (size_t i = 0; i < mt_count(own->weights.joints); i++) {
        has_weight[own->weights.joints[i]] = true;
    }
    mt_status status = MT_OK;
    for (size_t joint = 0; status == MT_OK && joint < mt_count(has_weight); joint++) {
        const char *name = own->rig->joints[joint].name;
        const bool is_bone =
            other->rig && !is_plain_node(own->rig, name) && !is_plain_node(other->rig, name);
        if ((has_weight[joint] || is_bone) && mt_rig_find_joint(other->rig, name) == MT_NONE) {
            status = mt_add_mismatch(differ, "joint", "only the %s has the joint '%s'",
                                     mt_side_name(side), name);
        }
    }
    mt_release(has_weight);
    return status;
}

static mt_status find_missing_morphs(mt_differ *differ, size_t side, mt_names *known) {
    const mt_rig *own = differ->sides[side].model->rig, *other = differ->sides[!side].model->rig;
    for (size_t morph = 0; morph < mt_rig_morph_count(other); morph++) {
        const char *name = mt_rig_morph_name(other, morph);
        uint32_t index;
        MT_TRY(name ? mt_names_intern(known, name, strlen(name), &index) : MT_OK);
    }
    for (size_t morph = 0; morph < mt_rig_morph_count(own); morph++) {
        const char *name = mt_rig_morph_name(own, morph);
        if (name && mt_names_find(known, name, strlen(name)) == MT_NONE) {
            MT_TRY(mt_add_mismatch(differ, "morph", "only the %s has the morph '%s'",
                                   mt_side_name(side), name));
        }
    }
    return MT_OK;
}

/* The nearest ancestor that the other rig has too, or "". */
static const char *parent_name(const mt_rig *rig, size_t joint, const mt_rig *other) {
    uint32_t parent = rig->joints[joint].parent;
    while (parent != MT_NONE && mt_rig_find_joint(other, rig->joints[parent].name) == MT_NONE) {
        parent = rig->joints[parent].parent;
    }
    return parent == MT_NONE ? "" : rig->joints[parent].name;
}

static mt_status evaluate_joints(mt_differ *differ, const mt_poses *const poses[2], size_t pose) {
    for (size_t i = 0; i < 2; i++) {
        mt_diff_side *side = &differ->sides[i];
        MT_TRY(mt_resize(side->joint_matrices, 16 * mt_rig_joint_count(side->model->rig)));
        MT_TRY(mt_poses_evaluate_joints(poses[i], pose, 1, side->joint_matrices, differ->context));
    }
    return MT_OK;
}

/* Between a column of the matrix of the second side's joint, and that of its twin. */
static double column_gap(const mt_differ *differ, size_t joint, size_t column) {
    const size_t twin = differ->joint_map[joint];
    return mt_distance(
        mt_dvec3_of_floats(differ->sides[0].joint_matrices + 16 * twin + 4 * column),
        mt_dvec3_of_floats(differ->sides[1].joint_matrices + 16 * joint + 4 * column));
}

mt_status mt_diff_joint_poses(mt_differ *differ, const mt_poses *const poses[2], size_t pose,
                              double *furthest) {
    MT_TRY(evaluate_joints(differ, poses, pose));
    for (size_t joint = 0; joint < mt_count(differ->joint_map); joint++) {
        for (size_t column = 0; differ->joint_map[joint] != MT_NONE && column < 4; column++) {
            *furthest = fmax(*furthest, column_gap(differ, joint, column));
        }
    }
    return MT_OK;
}

static mt_status find_changed_joints(mt_differ *differ, double tolerance) {
    const mt_rig *a = differ->sides[0].model->rig, *b = differ->sides[1].model->rig;
    if (mt_rig_joint_count(a) == 0 || mt_rig_joint_count(b) == 0) {
        return MT_OK;
    }
    const mt_poses *const rest[2] = {differ->sides[0].posed.rest, differ->sides[1].posed.rest};
    MT_TRY(evaluate_joints(differ, rest, 0));
    for (size_t joint = 0; joint < mt_rig_joint_count(b); joint++) {
        const size_t twin = differ->joint_map[joint];
        if (twin == MT_NONE) {
            continue;
        }
        const char *name = b->joints[joint].name;
        const double moved = column_gap(differ, joint, 3);
        const char *first = parent_name(a, twin, b), *second = parent_name(b, joint, a);
        if (strcmp(first, second) != 0) {
            MT_TRY(mt_add_mismatch(differ, "joint",
                                   "the parent of '%s' is '%s' in the first and '%s' in the second",
                                   name, first, second));
        } else if (moved > tolerance) {
            MT_TRY(mt_add_mismatch(differ, "joint", "'%s' has moved by %.3g in the rest pose", name,
                                   moved));
        }
    }
    return MT_OK;
}

mt_status mt_diff_rigs(mt_differ *differ, double tolerance) {
    for (size_t side = 0; side < 2; side++) {
        MT_TRY(find_missing_joints(differ, side));
        mt_names known = {0};
        const mt_status status = find_missing_morphs(differ, side, &known);
        mt_names_free(&known);
        MT_TRY(status);
    }
    return find_changed_joints(differ, tolerance);
}

/* Exporters put the armature's name before a clip's, as in "Armature|Walk". */
static const char *name_of(const mt_take *take, bool is_whole) {
    const char *name = take->animation ? take->animation : "";
    const char *bar = is_whole ? NULL : strrchr(name, '|');
    return bar ? bar + 1 : name;
}

static void pair_by_name(const mt_takes *const sides[2], bool is_whole, uint32_t *partners,
                         bool *is_taken) {
    for (size_t a = 0; a < sides[0]->count; a++) {
        const char *name = name_of(&sides[0]->list[a], is_whole);
        for (uint32_t b = 0; partners[a] == MT_NONE && b < sides[1]->count; b++) {
            if (!is_taken[b] && strcmp(name, name_of(&sides[1]->list[b], is_whole)) == 0) {
                partners[a] = b;
                is_taken[b] = true;
            }
        }
    }
}

mt_status mt_pair_takes(mt_differ *differ, uint32_t **partners) {
    const mt_takes *const *sides = differ->options.takes;
    bool *is_taken = NULL;
    MT_TRY(mt_resize_to_none(partners, sides[0]->count));
    MT_TRY(mt_resize_zeroed(is_taken, sides[1]->count));
    pair_by_name(sides, true, *partners, is_taken);
    pair_by_name(sides, false, *partners, is_taken);
    /* A file that is only one clip often names it after itself. */
    if (mt_compares_skeletons(differ) && sides[0]->count == 1 && sides[1]->count == 1) {
        (*partners)[0] = 0;
        is_taken[0] = true;
    }
    mt_status status = MT_OK;
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; status == MT_OK && i < sides[side]->count; i++) {
            if (side == 0 ? (*partners)[i] == MT_NONE : !is_taken[i]) {
                status = mt_add_mismatch(differ, "animation", "only the %s has the animation '%s'",
                                         mt_side_name(side), name_of(&sides[side]->list[i], true));
            }
        }
    }
    mt_release(is_taken);
    return status;
}
