/* A rigged model as the rules on deformation see it: at rest, and in the pose being judged. */
#ifndef MT_INSPECT_DEFORMATION_CHARACTER_H
#define MT_INSPECT_DEFORMATION_CHARACTER_H

#include "base/math/linear.h"
#include "inspect/finding.h"
#include "mesh/buckets.h"
#include "mesh/edges.h"
#include "skin/posed_mesh.h"

#include <meshtool/inspect.h>

/* A skin matrix, taken apart. */
typedef struct mt_joint_pose {
    mat4s matrix;
    mat3s turn;   /* its axes, without their common scale or a mirror */
    float scale;  /* the root mean square of the axes' lengths */
    float volume; /* the determinant of `turn`: 1 for a rotation, and 0 if it is flattened */
} mt_joint_pose;

/* Animators hide a part by flattening its joint, which then has no direction to judge. */
static inline bool mt_is_hidden(const mt_joint_pose *joint) {
    return !(joint->volume > 1e-3F);
}

/* The squared Frobenius distance, which for rotations is 4 - 4 cos(angle). */
static inline float mt_turn_gap(const mat3s *a, const mat3s *b) {
    return glms_vec3_distance2(a->col[0], b->col[0]) + glms_vec3_distance2(a->col[1], b->col[1]) +
           glms_vec3_distance2(a->col[2], b->col[2]);
}

typedef struct mt_character_bone {
    mt_joint_pose rest;
    vec3s origin;  /* of the joint, in bind space */
    mt_dvec3 head; /* the same at rest */
    uint32_t parent, depth;
    bool moves_skin; /* it or a descendant has a weight */
} mt_character_bone;

typedef struct mt_moment {
    const mt_take *take; /* NULL at rest */
    size_t pose;
} mt_moment;

/* Zeroed is empty. */
typedef struct mt_character {
    const mt_model *model;
    mt_deformation_options limits; /* with the defaults filled in */
    mt_indexed_mesh *mesh;
    mt_posed_mesh posed;
    uint32_t *vertices;    /* per position: its vertex in the mesh, or MT_NONE */
    float *rest_positions; /* per vertex */
    double size;
    mt_position_pair *edges;
    mt_character_bone *bones;
    mt_buckets children;

    mt_moment now;
    mt_joint_pose *joints;
    bool is_morphed;
} mt_character;

/* The model has a rig and faces. Free the character even if this fails. */
mt_status mt_character_init(mt_character *character, const mt_model *model,
                            const mt_deformation_options *limits, const mt_context *context);
void mt_character_free(mt_character *character);

/* Poses the joints, but not the mesh, which few poses need. */
void mt_character_set(mt_character *character, mt_moment now, const float *palette,
                      const float *morph_weights);

/* An empty row if the model has no weights. */
static inline mt_influences mt_character_weights(const mt_character *character, uint32_t position) {
    const mt_weight_table *table = &character->model->weights;
    return table->starts ? mt_influences_at(table, position) : (mt_influences){0};
}

bool mt_blends_linearly(const mt_character *character, uint32_t position);

/* From a place in bind space to the nearest of the segments that join a joint to its children, in
 * the units of the rest pose. */
double mt_distance_to_bone(const mt_character *character, mt_dvec3 position, uint32_t joint);

/* The position with the joint's largest weight, or MT_NONE. */
uint32_t mt_heaviest_position(const mt_character *character, uint32_t joint);

typedef struct mt_breach {
    double score; /* above 0, and higher if worse */
    double amount;
    uint32_t position, joint; /* either may be MT_NONE */
    mt_moment when;
} mt_breach;

/* The worst breach of one rule. Zeroed is none. */
typedef struct mt_worst {
    mt_breach breach;
    uint64_t count; /* of the poses with any */
    mt_moment last;
} mt_worst;

/* Returns whether it is the worst so far. */
bool mt_worst_offer(mt_worst *worst, mt_breach breach);

/* The joint's name, or NULL for MT_NONE. */
const char *mt_joint_name(const mt_character *character, uint32_t joint);

/* `label` is room for the name of a pose that has only a number. */
enum { MT_LABEL_BYTES = 24 };
mt_finding mt_finding_of(const mt_character *character, const mt_worst *worst, mt_warning_code code,
                         const char *subject, char label[MT_LABEL_BYTES]);

#endif
