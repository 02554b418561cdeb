/* Joints that jump between frames, and clips that do not end as they begin.
 *
 * Speed alone is no fault. A jump is one step, or a detour of a few, that is large, and is also
 * much larger than the steps on either side of it. */
#include "base/math/trig.h"
#include "inspect/deformation/rules.h"
#include "rig/poses.h"

enum { TURN, MOVE, MEASURES };

/* One wild key spreads over three steps when the frames fall between the keys. */
enum { LONGEST_DETOUR = 3, KEPT = LONGEST_DETOUR + 2 };

/* How many times the steps around it a jump must be, and what a seam may be without being one. */
static const double least_contrast = 2.5, seam_steps = 1.5;

/* Animators do snap into a pose, but seldom out and straight back, so a detour has a lower limit.
 */
static const double detour_share = 0.6;

/* A joint's pose as its parent sees it. */
typedef struct local_pose {
    mat3s turn;
    vec3s offset;
    bool is_hidden;
} local_pose;

/* Frame k is kept at k % KEPT, with the step that led to it. */
typedef struct mt_joint_history {
    local_pose first, frames[KEPT];
    double first_steps[MEASURES], steps[KEPT][MEASURES];
} joint_history;

mt_status mt_motion_init(mt_motion_rules *rules, const mt_character *character) {
    return mt_resize_zeroed(rules->histories, mt_count(character->bones));
}

static local_pose local_pose_of(const mt_character *character, size_t index) {
    const mt_character_bone *bone = &character->bones[index];
    const mt_joint_pose *joint = &character->joints[index];
    const vec3s origin = glms_mat4_mulv3(joint->matrix, bone->origin, 1);
    if (bone->parent == MT_NONE) {
        return (local_pose){joint->turn, origin, mt_is_hidden(joint)};
    }
    const mt_joint_pose *parent = &character->joints[bone->parent];
    if (mt_is_hidden(joint) || mt_is_hidden(parent)) {
        return (local_pose){.is_hidden = true};
    }
    const mat3s undo = glms_mat3_inv(parent->turn);
    const float shrink = character->bones[bone->parent].rest.scale / parent->scale;
    const vec3s offset = glms_vec3_sub(origin, glms_vec3(parent->matrix.col[3]));
    return (local_pose){glms_mat3_mul(undo, joint->turn),
                        glms_vec3_scale(glms_mat3_mulv(undo, offset), shrink), false};
}

/* In degrees, where moving by the character's size counts as half a turn. */
static double distance(const mt_character *character, int measure, const local_pose *a,
                       const local_pose *b) {
    if (a->is_hidden || b->is_hidden) {
        return 0;
    }
    return measure == TURN ? mt_acos(1 - mt_turn_gap(&a->turn, &b->turn) / 4.0) * (180 / MT_PI)
                           : 180 * glms_vec3_distance(a->offset, b->offset) / character->size;
}

/* Judges the steps that end at frame `end`. `after` is the one that follows, or 0. */
static void judge_steps(mt_motion_rules *rules, const mt_character *character, uint32_t joint,
                        int measure, size_t end, double after) {
    const joint_history *history = &rules->histories[joint];
    const local_pose *last = &history->frames[end % KEPT];
    double path = 0;
    for (size_t length = 1; length <= MT_MIN(end, LONGEST_DETOUR); length++) {
        const size_t start = end - length;
        path += history->steps[(start + 1) % KEPT][measure];
        if (!(path > character->limits.max_jump)) {
            continue;
        }
        const local_pose *first = &history->frames[start % KEPT];
        const double jump =
            length == 1 ? path : (path - distance(character, measure, first, last)) / 2;
        const double around = MT_MAX(history->steps[start % KEPT][measure], after);
        const double score = length == 1 ? jump : jump / detour_share;
        if (score > character->limits.max_jump && jump > least_contrast * around) {
            const bool peaks_later = length == 3 && distance(character, measure, first,
                                                             &history->frames[(start + 2) % KEPT]) >
                                                        history->steps[(start + 1) % KEPT][measure];
            const mt_moment when = {character->now.take, start + 1 + peaks_later};
            mt_worst_offer(&rules->jumps[measure], (mt_breach){score, jump, MT_NONE, joint, when});
        }
    }
}

/* A loop may leave out the frame that would repeat its first, so a seam may be about one step. */
static void judge_seam(mt_motion_rules *rules, const mt_character *character, uint32_t joint,
                       int measure) {
    const joint_history *history = &rules->histories[joint];
    const size_t slot = character->now.pose % KEPT;
    const double seam = distance(character, measure, &history->first, &history->frames[slot]);
    const double step = MT_MAX(history->first_steps[measure], history->steps[slot][measure]);
    if (seam > character->limits.max_seam + seam_steps * step) {
        mt_worst_offer(&rules->seams[measure],
                       (mt_breach){seam, seam, MT_NONE, joint, character->now});
    }
}

static void judge_joint(mt_motion_rules *rules, const mt_character *character, uint32_t joint,
                        bool is_last) {
    joint_history *history = &rules->histories[joint];
    const size_t frame = character->now.pose;
    const local_pose pose = history->frames[frame % KEPT] = local_pose_of(character, joint);
    if (frame == 0) {
        history->first = pose;
        memset(history->steps, 0, sizeof history->steps);
        return;
    }
    for (int measure = 0; measure < MEASURES; measure++) {
        const double step =
            distance(character, measure, &history->frames[(frame - 1) % KEPT], &pose);
        history->steps[frame % KEPT][measure] = step;
        history->first_steps[measure] = frame == 1 ? step : history->first_steps[measure];
        judge_steps(rules, character, joint, measure, frame - 1, step);
        if (is_last && frame > 1) {
            judge_steps(rules, character, joint, measure, frame, 0);
        }
        if (is_last) {
            judge_seam(rules, character, joint, measure);
        }
    }
}

void mt_motion_judge(mt_motion_rules *rules, const mt_character *character) {
    const mt_poses *poses = character->now.take->poses;
    if (mt_count(poses->spans) != 1 || poses->spans[0].kind != MT_SPAN_FRAMES) {
        return;
    }
    for (uint32_t joint = 0; joint < mt_count(character->bones); joint++) {
        if (character->bones[joint].moves_skin) {
            judge_joint(rules, character, joint, character->now.pose + 1 == poses->count);
        }
    }
}

static void report(const mt_worst each[MEASURES], mt_warning_code code, const char *how,
                   const mt_character *character, const mt_context *context) {
    const bool moves = each[MOVE].breach.score > each[TURN].breach.score;
    const mt_worst *worst = &each[moves ? MOVE : TURN];
    if (worst->count == 0) {
        return;
    }
    char label[MT_LABEL_BYTES];
    mt_finding finding = mt_finding_of(character, worst, code, "a joint", label);
    finding.location.object = mt_object_of_position(
        character->model, mt_heaviest_position(character, worst->breach.joint));
    mt_report_finding(context, &finding, "named '%s' %s by %.3g%s", finding.location.joint, how,
                      worst->breach.amount * (moves ? character->size / 180 : 1),
                      moves ? " units" : " degrees");
}

void mt_motion_report(const mt_motion_rules *rules, const mt_character *character,
                      const mt_context *context) {
    report(rules->jumps, MT_W_POSE_JUMP, "jumps", character, context);
    report(rules->seams, MT_W_LOOP_SEAM, "misses its first frame", character, context);
}
