/* Skin that loses its volume, because linear blending mixes joints that have turned far apart.
 *
 * The volume that is left is the determinant of the blended rotation. It is at least 1 - s / 2,
 * where s is the weighted variance of the rotations. Two bounds on s clear most positions: it is at
 * most 4 (1 - the sum of the squared weights), and at most the weighted sum of each joint's
 * mt_turn_gap from the first. */
#include "inspect/deformation/rules.h"

mt_status mt_collapse_init(mt_collapse_rule *rule, const mt_character *character) {
    const float least_variance = 2 * (1 - (float)character->limits.min_volume);
    for (uint32_t position = 0; position < mt_count(character->vertices); position++) {
        const mt_influences row = mt_character_weights(character, position);
        float squares = 0;
        for (uint32_t i = 0; i < row.count; i++) {
            squares += row.weights[i] * row.weights[i];
        }
        if (4 * (1 - squares) < least_variance || character->vertices[position] == MT_NONE ||
            !mt_blends_linearly(character, position)) {
            continue;
        }
        for (uint32_t i = 1; i < row.count; i++) {
            const mt_suspect suspect = {least_variance / (1 - row.weights[0]), position};
            MT_TRY(mt_screen_add(&rule->screen, row.joints[0], row.joints[i], suspect,
                                 character->model->positions[position]));
        }
    }
    return MT_OK;
}

/* Of the first joint and the one that pulls most against it, the one that is further out. */
static uint32_t joint_to_blame(const mt_character *character, mt_influences row) {
    const uint32_t first = row.joints[0];
    uint32_t rival = first;
    float most = 0;
    for (uint32_t i = 1; i < row.count; i++) {
        const float pull = row.weights[i] * mt_turn_gap(&character->joints[row.joints[i]].turn,
                                                        &character->joints[first].turn);
        rival = pull > most ? row.joints[i] : rival;
        most = MT_MAX(most, pull);
    }
    return character->bones[rival].depth >= character->bones[first].depth ? rival : first;
}

static void judge_position(mt_collapse_rule *rule, const mt_character *character,
                           uint32_t position) {
    const mt_influences row = mt_character_weights(character, position);
    if (row.count < 2) {
        return;
    }
    mat3s blend = {0};
    float whole = 1; /* less where a joint is itself squashed */
    for (uint32_t i = 0; i < row.count; i++) {
        const mt_joint_pose *joint = &character->joints[row.joints[i]];
        if (mt_is_hidden(joint)) {
            return;
        }
        whole = MT_MIN(whole, joint->volume);
        for (size_t axis = 0; axis < 3; axis++) {
            blend.col[axis] =
                glms_vec3_muladds(joint->turn.col[axis], row.weights[i], blend.col[axis]);
        }
    }
    const double volume = glms_mat3_det(blend) / whole;
    const mt_breach breach = {1 - volume, MT_MAX(volume, 0), position, MT_NONE, character->now};
    if (volume < character->limits.min_volume && mt_worst_offer(&rule->worst, breach)) {
        rule->worst.breach.joint = joint_to_blame(character, row);
    }
}

void mt_collapse_judge(mt_collapse_rule *rule, const mt_character *character) {
    for (size_t p = 0; p < mt_count(rule->screen.pairs); p++) {
        const mt_screened_pair *pair = &rule->screen.pairs[p];
        const float gap = mt_turn_gap(&character->joints[pair->joints[0]].turn,
                                      &character->joints[pair->joints[1]].turn);
        for (size_t i = 0; gap > pair->threshold && i < mt_count(pair->suspects); i++) {
            if (gap > pair->suspects[i].threshold) {
                judge_position(rule, character, pair->suspects[i].item);
            }
        }
    }
}

void mt_collapse_report(const mt_collapse_rule *rule, const mt_character *character,
                        const mt_context *context) {
    if (rule->worst.count > 0) {
        char label[MT_LABEL_BYTES];
        const mt_finding finding =
            mt_finding_of(character, &rule->worst, MT_W_COLLAPSED_VOLUME, "the skin", label);
        mt_report_finding(context, &finding, "keeps %.2g%% of its volume around joint '%s'",
                          100 * rule->worst.breach.amount, finding.location.joint);
    }
}
