/* Reducing any number of joint weights to the four that a vertex keeps. */
#ifndef MT_MESH_WEIGHTS_H
#define MT_MESH_WEIGHTS_H

#include "mesh/model.h"

typedef struct mt_joint_weight {
    uint32_t joint; /* below MT_MAX_JOINTS */
    float weight;   /* finite, and not negative */
} mt_joint_weight;

/* How often something was wrong, and with which vertex, bone or morph first. Zeroed is never. */
typedef struct mt_fault {
    uint64_t count;
    size_t first;
} mt_fault;

static inline void mt_fault_note(mt_fault *fault, size_t index) {
    if (fault->count++ == 0) {
        fault->first = index;
    }
}

/* Zeroed is none. */
typedef struct mt_weight_faults {
    mt_fault dropped, bad_sum, unweighted;
} mt_weight_faults;

/* Adds up repeats of a joint, keeps the four largest (the lower joint on a tie) and scales them to
 * sum to 1. Reorders `weights`. `faults` may be NULL. */
mt_influences mt_influences_of(mt_joint_weight *weights, size_t count, size_t vertex,
                               mt_weight_faults *faults);

/* The same for an OBJ's `vw` pairs, filling one of `influences` for each position. */
mt_status mt_influences_of_source_weights(const mt_model *model, mt_influences *influences,
                                          mt_weight_faults *faults);

/* One warning for each kind of fault. */
void mt_weight_faults_report(const mt_weight_faults *faults, mt_place where,
                             const mt_context *context);

#endif
