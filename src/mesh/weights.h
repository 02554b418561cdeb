/* Joint weights, any number for each position. */
#ifndef MT_MESH_WEIGHTS_H
#define MT_MESH_WEIGHTS_H

#include "base/array.h"
#include "base/report.h"

/* Row r is entries [starts[r], starts[r + 1]): largest first, above 0, and summing to 1. A position
 * whose row is empty stays put. Zeroed is no table at all. */
typedef struct mt_weight_table {
    uint32_t *starts;
    uint16_t *joints;
    float *weights;
} mt_weight_table;

/* One row, until the table grows. */
typedef struct mt_influences {
    const uint16_t *joints;
    const float *weights;
    uint32_t count;
} mt_influences;

static inline mt_influences mt_influences_at(const mt_weight_table *table, size_t row) {
    const uint32_t start = table->starts[row];
    return (mt_influences){table->joints + start, table->weights + start,
                           table->starts[row + 1] - start};
}

/* What a vertex keeps unless more are asked for, and what the fast kernels take. */
enum { MT_USUAL_WEIGHTS = 4 };

/* Unused slots are joint 0 with weight 0. */
static inline void mt_first_four(mt_influences row, uint16_t joints[4], float weights[4]) {
    for (uint32_t i = 0; i < 4; i++) {
        joints[i] = i < row.count ? row.joints[i] : 0;
        weights[i] = i < row.count ? row.weights[i] : 0;
    }
}

static inline mt_influences mt_past_four(mt_influences row) {
    const uint32_t skipped = MT_MIN(row.count, 4);
    return (mt_influences){row.joints + skipped, row.weights + skipped, row.count - skipped};
}

static inline bool mt_same_influences(mt_influences a, mt_influences b) {
    bool same = a.count == b.count;
    for (uint32_t i = 0; same && i < a.count; i++) {
        same = a.joints[i] == b.joints[i] && a.weights[i] == b.weights[i];
    }
    return same;
}

static inline size_t mt_weight_row_count(const mt_weight_table *table) {
    return MT_MAX(mt_count(table->starts), 1) - 1;
}

typedef struct mt_joint_weight {
    uint32_t joint; /* below MT_MAX_JOINTS */
    float weight;   /* finite, and not negative */
} mt_joint_weight;

/* One of an OBJ's `vw` pairs, as written. */
typedef struct mt_source_weight {
    uint32_t position;
    uint32_t joint;
    float weight;
} mt_source_weight;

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
    mt_fault bad_sum, unweighted;
} mt_weight_faults;

/* Makes room for this many more rows and entries. A zeroed table becomes one of no rows. */
mt_status mt_weight_table_reserve(mt_weight_table *table, size_t rows, size_t entries);

/* Appends a row: adds up repeats of a joint, sorts them (the lower joint first on a tie) and scales
 * them to sum to 1. Reorders `pairs`. `faults` may be NULL. */
mt_status mt_weight_table_add(mt_weight_table *table, mt_joint_weight *pairs, size_t count,
                              mt_weight_faults *faults);

/* Appends a row as it is. It must not point into this table. */
mt_status mt_weight_table_add_row(mt_weight_table *table, mt_influences row);

/* Keeps the `most` largest of each row, scaled to sum to 1, and tells which rows lost any. */
mt_fault mt_weight_table_limit(mt_weight_table *table, uint32_t most);

/* The same, with a warning if any did. */
void mt_weight_table_limit_aloud(mt_weight_table *table, uint32_t most, mt_place where,
                                 const mt_context *context);

uint32_t mt_weight_table_longest_row(const mt_weight_table *table);
void mt_weight_table_free(mt_weight_table *table);

/* By position, then joint, then weight. */
void mt_sort_source_weights(mt_source_weight *weights, size_t count);

/* Appends a row for each position, from an array of `vw` pairs. */
mt_status mt_weight_table_of_source_weights(const mt_source_weight *sources, size_t position_count,
                                            mt_weight_table *table, mt_weight_faults *faults);

/* One warning for each kind of fault. */
void mt_weight_faults_report(const mt_weight_faults *faults, mt_place where,
                             const mt_context *context);

#endif
