/* The rig: joints, the names of morphs, and animations. Arrays are base/array.h's. */
#ifndef MT_RIG_RIG_H
#define MT_RIG_RIG_H

#include "base/array.h"
#include "base/names.h"
#include "base/report.h"
#include "rig/animation.h"
#include "rig/axis_map.h"
#include "rig/humanoid/labels.h"
#include "rig/mmd_rules.h"
#include "rig/transform.h"

#include <meshtool/clip.h>

/* Vertices store joints as 16 bits. */
enum { MT_MAX_JOINTS = 65535 };

/* What a morph does to vertices is in the model's morph target of the same index. */
typedef struct mt_morph {
    char *name; /* several may share one, and a pose then sets them all */
    float rest_weight;
} mt_morph;

/* `to` is empty. Free it after a failure too. */
mt_status mt_morphs_copy(const mt_morph *from, mt_morph **to);

/* Leaves the array empty. */
void mt_morphs_clear(mt_morph **morphs);

/* The part of a humanoid that a file says a joint plays, whatever the joint is called. */
typedef struct mt_role {
    uint32_t joint;
    mt_label label;
} mt_role;

struct mt_rig {
    mt_joint *joints;
    mt_names joint_names; /* owns the joints' names, in the same order */
    uint32_t *order;      /* parents before children; set by mt_rig_finish */
    mt_role *roles;       /* only if its file states them */
    /* The nodes of its scene that are no bones, whether or not a joint stands for them. */
    mt_names plain_nodes;
    mt_morph *morphs;
    mt_animation *animations;
    bool rest_is_bind; /* so the rest pose's skin matrices are exactly the identity */
    mt_mmd_rules mmd;
    bool placed;
    mt_axis_map placement;
};

mt_status mt_rig_create(mt_rig **rig);
mt_status mt_rig_copy(const mt_rig *rig, mt_rig **copy);

/* MT_NONE if it has no joint of exactly this name. The rig may be NULL. */
uint32_t mt_rig_find_joint(const mt_rig *rig, const char *name);

/* Appends a root joint at the identity, named `name`, or "name#number" if that is taken. The caller
 * fills in mt_last(rig->joints). Refuses to pass MT_MAX_JOINTS. */
mt_status mt_rig_add_joint(mt_rig *rig, const char *name, size_t number, mt_place where,
                           const mt_context *context);

/* Call once the joints are in: refuses cycles and parents out of range, and sets `order`. */
mt_status mt_rig_finish(mt_rig *rig, mt_place where, const mt_context *context);

/* Fills in each joint's rest transform in model space. */
void mt_rig_rest_matrices(const mt_rig *rig, mat4s *matrices);

/* Follows a model whose vertices were moved by `map`. Joints, animations and pose files stay in
 * their own space, and each evaluated skin matrix S becomes map * S * inverse(map). */
void mt_rig_place(mt_rig *rig, const mt_axis_map *map);

/* These move a translation, rotation or scale, or a track of one, into the placed space. Only a
 * root's position is translated. */
void mt_place_part(const mt_axis_map *place, mt_channel part, bool translated, float *value);
void mt_place_track(const mt_axis_map *place, bool is_root, mt_track *track);

/* Turns a skin matrix of the rig's own space into one of the placed model's. */
void mt_rig_place_skin_matrix(const mt_rig *rig, float matrix[16]);

/* The other way round. */
void mt_rig_unplace_skin_matrix(const mt_rig *rig, float matrix[16]);

/* Turns a joint's transform in the rig's own model space into one in the placed model's. */
void mt_rig_place_joint_matrix(const mt_rig *rig, float matrix[16]);

/* The joint as it is in the placed model's space. */
mt_joint mt_rig_placed_joint(const mt_rig *rig, size_t joint);

/* Fails for a joint that placing took beyond the range of floats. */
mt_status mt_check_joint_fits(const mt_joint *placed, const mt_context *context);

/* Moves the joints and plain animations into that space for good. MMD's rules stay behind. */
void mt_rig_apply_placement(mt_rig *rig);

/* If the animation is an MMD motion, puts its baked frames in its place. */
mt_status mt_rig_make_plain(mt_rig *rig, size_t animation, const mt_context *context);

/* A copy for writers, whose joints, inverse binds and animations are in the placed model's space,
 * and which holds only what glTF can. Motions are baked, and MMD's rules are then dropped. */
mt_status mt_rig_copy_for_export(const mt_rig *rig, const mt_context *context, mt_rig **copy);

#endif
