/* What an MMD model does to a pose before skinning: group and bone morphs, append and IK.
 * All of it is right-handed, and angles are radians. */
#ifndef MT_RIG_MMD_RULES_H
#define MT_RIG_MMD_RULES_H

#include <meshtool/core.h>

enum { MT_MMD_FPS = 30 };

/* A group morph passes `ratio` of its weight on to a member. */
typedef struct mt_group_member {
    uint32_t group;
    uint32_t member;
    float ratio;
} mt_group_member;

typedef struct mt_bone_morph {
    uint32_t morph;
    uint32_t joint;
    float translation[3];
    float rotation[4];
} mt_bone_morph;

/* A joint takes on `ratio` of what its source does. */
typedef struct mt_append_rule {
    uint32_t source; /* MT_NONE for no append */
    float ratio;
    bool rotates;
    bool translates;
    bool in_model_space; /* PMX's "local append": the source's ancestors count too */
} mt_append_rule;

typedef struct mt_ik_link {
    uint32_t joint;
    uint32_t height; /* how many parents up from the effector it is; at least 1 */
    bool limited;
    float min[3], max[3]; /* Euler angles */
} mt_ik_link;

/* Turns its links until the effector reaches the joint that owns the chain. */
typedef struct mt_ik_chain {
    uint32_t effector;
    uint32_t iterations;
    float max_turn;
    uint32_t first_link;
    uint32_t link_count; /* 0 for no chain */
} mt_ik_chain;

typedef struct mt_bone_rule {
    uint32_t joint;
    mt_append_rule append;
    mt_ik_chain ik;
} mt_bone_rule;

/* Zeroed is none. */
typedef struct mt_mmd_rules {
    mt_group_member *group_members; /* a group is a member only before it has members itself */
    mt_bone_morph *bone_morphs;
    mt_bone_rule *bones; /* those with an append or a chain, in deform order */
    mt_ik_link *links;
} mt_mmd_rules;

void mt_mmd_rules_clear(mt_mmd_rules *rules);

#endif
