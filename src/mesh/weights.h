/* Reducing any number of joint weights to the four that a vertex keeps. */
#ifndef MT_MESH_WEIGHTS_H
#define MT_MESH_WEIGHTS_H

#include "mesh/model.h"

typedef struct mt_joint_weight {
    uint32_t joint; /* below MT_MAX_JOINTS */
    float weight;   /* finite, and not negative */
} mt_joint_weight;

typedef struct mt_weight_fault {
    uint64_t count;
    size_t first_vertex;
} mt_weight_fault;

/* Zeroed is none. */
typedef struct mt_weight_faults {
    mt_weight_fault dropped, bad_sum, unweighted;
} mt_weight_faults;

/* Adds up repeats of a joint, keeps the four largest (the lower joint on a tie) and scales them to
 * sum to 1. Reorders `weights`. `faults` may be NULL. */
mt_influences mt_influences_of(mt_joint_weight *weights, size_t count, size_t vertex,
                               mt_weight_faults *faults);

/* One warning for each kind of fault. */
void mt_weight_faults_report(const mt_weight_faults *faults, mt_place where,
                             const mt_context *context);

#endif
