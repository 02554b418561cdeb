/* The rules on deformation. Those on poses are set up once, judge each pose that the character is
 * set to, and then report. Zeroed is empty; free each even if setting it up fails. */
#ifndef MT_INSPECT_DEFORMATION_RULES_H
#define MT_INSPECT_DEFORMATION_RULES_H

#include "inspect/deformation/character.h"
#include "inspect/deformation/screen.h"

/* `stray-weight`, which needs no pose. Two joints that have each other's weights are reported as
 * that, and `*found` then says that there is no need to look for single patches. */
mt_status mt_check_swaps(const mt_character *character, const mt_context *context, bool *found);
mt_status mt_check_strays(const mt_character *character, const mt_context *context);

/* `stretched-edge` */
typedef struct mt_stretch_rule {
    struct mt_edge_lengths *lengths; /* per edge */
    mt_screen screen;
    uint32_t *unscreened; /* edges for which the screen's bound does not hold */
    uint32_t *morphed;    /* those for which it holds only while no morph applies */
    bool needs_skinner;   /* because some position does not blend linearly */
    bool is_skinned;      /* the character's mesh is in the pose being judged */
    mt_worst worst;       /* whose `position` is an edge */
} mt_stretch_rule;

mt_status mt_stretch_init(mt_stretch_rule *rule, const mt_character *character, mt_pool *pool);
mt_status mt_stretch_judge(mt_stretch_rule *rule, mt_character *character,
                           const mt_context *context);
void mt_stretch_report(const mt_stretch_rule *rule, const mt_character *character,
                       const mt_context *context);
void mt_stretch_free(mt_stretch_rule *rule);

/* `collapsed-volume` */
typedef struct mt_collapse_rule {
    mt_screen screen;
    mt_worst worst;
} mt_collapse_rule;

mt_status mt_collapse_init(mt_collapse_rule *rule, const mt_character *character);
void mt_collapse_judge(mt_collapse_rule *rule, const mt_character *character);
void mt_collapse_report(const mt_collapse_rule *rule, const mt_character *character,
                        const mt_context *context);

/* `pose-jump` and `loop-seam`, which judge only a take that is the frames of a clip. */
typedef struct mt_motion_rules {
    struct mt_joint_history *histories; /* per joint */
    mt_worst jumps[2], seams[2];        /* in rotation, and in translation */
} mt_motion_rules;

mt_status mt_motion_init(mt_motion_rules *rules, const mt_character *character);
void mt_motion_judge(mt_motion_rules *rules, const mt_character *character);
void mt_motion_report(const mt_motion_rules *rules, const mt_character *character,
                      const mt_context *context);

#endif
