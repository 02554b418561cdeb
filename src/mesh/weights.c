/* Keeping a vertex's four largest weights. */
#include "mesh/weights.h"

enum { KEPT = 4, FEW = 16 };

/* 1%, and a little more, so that 0.99 rounded to a float passes. */
#define SUM_TOLERANCE (0.01 + 1e-6)

/* A total order, so that repeats of a joint add up the same way whatever sorts them. */
static int by_joint(const void *left, const void *right) {
    const mt_joint_weight *a = left, *b = right;
    if (a->joint != b->joint) {
        return a->joint < b->joint ? -1 : 1;
    }
    return (a->weight > b->weight) - (a->weight < b->weight);
}

static void sort_by_joint(mt_joint_weight *weights, size_t count) {
    if (count > FEW) {
        qsort(weights, count, sizeof *weights, by_joint);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        const mt_joint_weight moving = weights[i];
        size_t at = i;
        for (; at > 0 && by_joint(&moving, &weights[at - 1]) < 0; at--) {
            weights[at] = weights[at - 1];
        }
        weights[at] = moving;
    }
}

/* The largest so far, in order, and one spare slot for the weight that falls off the end. */
typedef struct ranking {
    uint32_t joints[KEPT + 1];
    double weights[KEPT + 1];
} ranking;

static void rank(ranking *best, uint32_t joint, double weight) {
    size_t at = KEPT;
    for (; at > 0 && weight > best->weights[at - 1]; at--) {
        best->joints[at] = best->joints[at - 1];
        best->weights[at] = best->weights[at - 1];
    }
    best->joints[at] = joint;
    best->weights[at] = weight;
}

mt_influences mt_influences_of(mt_joint_weight *weights, size_t count, size_t vertex,
                               mt_weight_faults *faults) {
    sort_by_joint(weights, count);
    ranking best = {0};
    size_t joint_count = 0;
    double total = 0;
    for (size_t i = 0; i < count;) {
        const uint32_t joint = weights[i].joint;
        double weight = 0;
        for (; i < count && weights[i].joint == joint; i++) {
            weight += weights[i].weight;
        }
        rank(&best, joint, weight);
        joint_count += weight > 0;
        total += weight;
    }
    if (faults && joint_count > KEPT) {
        mt_fault_note(&faults->dropped, vertex);
    }
    if (faults && fabs(total - 1) > SUM_TOLERANCE) {
        mt_fault_note(total == 0 ? &faults->unweighted : &faults->bad_sum, vertex);
    }

    mt_influences influences = {0};
    const double kept = best.weights[0] + best.weights[1] + best.weights[2] + best.weights[3];
    for (size_t i = 0; i < KEPT && best.weights[i] > 0; i++) {
        influences.weights[i] = (float)(best.weights[i] / kept);
        influences.joints[i] = influences.weights[i] > 0 ? (uint16_t)best.joints[i] : 0;
    }
    return influences;
}

/* `vw` lines come in any order, so a counting sort gathers each position's pairs. */
static mt_status gather_rows(const mt_model *model, mt_joint_weight **pairs, size_t **row_ends) {
    const mt_source_weight *sources = model->source_weights;
    MT_TRY(mt_resize_zeroed(*row_ends, mt_count(model->positions) + 1));
    MT_TRY(mt_resize(*pairs, mt_count(sources)));
    size_t *ends = *row_ends;
    for (size_t i = 0; i < mt_count(sources); i++) {
        ends[sources[i].position + 1]++;
    }
    for (size_t position = 0; position < mt_count(model->positions); position++) {
        ends[position + 1] += ends[position];
    }
    for (size_t i = 0; i < mt_count(sources); i++) {
        (*pairs)[ends[sources[i].position]++] =
            (mt_joint_weight){sources[i].joint, sources[i].weight};
    }
    return MT_OK;
}

mt_status mt_influences_of_source_weights(const mt_model *model, mt_influences *influences,
                                          mt_weight_faults *faults) {
    mt_joint_weight *pairs = NULL;
    size_t *ends = NULL;
    const mt_status status = gather_rows(model, &pairs, &ends);
    const size_t count = status == MT_OK ? mt_count(model->positions) : 0;
    for (size_t position = 0, start = 0; position < count; start = ends[position++]) {
        influences[position] =
            mt_influences_of(pairs + start, ends[position] - start, position, faults);
    }
    mt_release(pairs);
    mt_release(ends);
    return status;
}

static void report(const mt_fault *fault, mt_warning_code code, const char *what, mt_place where,
                   const mt_context *context) {
    if (fault->count > 0) {
        mt_warn_times(context, code, where, fault->count, "vertex %zu %s", fault->first, what);
    }
}

void mt_weight_faults_report(const mt_weight_faults *faults, mt_place where,
                             const mt_context *context) {
    report(&faults->dropped, MT_W_DROPPED_WEIGHT,
           "has more than four weights, and keeps the four largest", where, context);
    report(&faults->bad_sum, MT_W_WEIGHT_SUM, "has weights that had to be scaled to sum to 1",
           where, context);
    report(&faults->unweighted, MT_W_UNWEIGHTED_VERTEX, "has no weight, and stays where it is",
           where, context);
}
