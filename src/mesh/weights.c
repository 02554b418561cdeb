/* Building and cutting a table of joint weights. */
#include "mesh/weights.h"

#include "base/sort.h"

#include <math.h>

/* 1%, and a little more, so that 0.99 rounded to a float passes. */
#define SUM_TOLERANCE (0.01 + 1e-6)

/* A total order, so that repeats of a joint add up the same way whatever sorts them. */
static int by_joint(const void *left, const void *right) {
    const mt_joint_weight *a = left, *b = right;
    return a->joint != b->joint ? MT_ORDER(a->joint, b->joint) : MT_ORDER(a->weight, b->weight);
}

static int largest_first(const void *left, const void *right) {
    const mt_joint_weight *a = left, *b = right;
    return a->weight != b->weight ? MT_ORDER(b->weight, a->weight) : MT_ORDER(a->joint, b->joint);
}

mt_status mt_weight_table_reserve(mt_weight_table *table, size_t rows, size_t entries) {
    const size_t used = mt_count(table->joints);
    if (entries > UINT32_MAX - used) {
        return MT_OUT_OF_MEMORY;
    }
    MT_TRY(mt_reserve(table->joints, used + entries));
    MT_TRY(mt_reserve(table->weights, used + entries));
    MT_TRY(mt_reserve(table->starts, mt_weight_row_count(table) + rows + 1));
    return mt_count(table->starts) > 0 ? MT_OK : mt_push(table->starts, 0);
}

/* Leaves each joint once, with its share of `total`. Returns how many have any. */
static size_t take_shares(mt_joint_weight *pairs, size_t count, double total) {
    size_t kept = 0;
    for (size_t i = 0; i < count;) {
        const uint32_t joint = pairs[i].joint;
        double weight = 0;
        for (; i < count && pairs[i].joint == joint; i++) {
            weight += pairs[i].weight;
        }
        pairs[kept] = (mt_joint_weight){joint, (float)(weight / total)};
        kept += pairs[kept].weight > 0;
    }
    return kept;
}

mt_status mt_weight_table_add(mt_weight_table *table, mt_joint_weight *pairs, size_t count,
                              mt_weight_faults *faults) {
    MT_TRY(mt_weight_table_reserve(table, 1, count));
    mt_sort_few(pairs, count, sizeof *pairs, by_joint);
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        total += pairs[i].weight;
    }
    if (faults && fabs(total - 1) > SUM_TOLERANCE) {
        mt_fault_note(total == 0 ? &faults->unweighted : &faults->bad_sum,
                      mt_weight_row_count(table));
    }
    const size_t kept = total > 0 ? take_shares(pairs, count, total) : 0;
    mt_sort_few(pairs, kept, sizeof *pairs, largest_first);
    for (size_t i = 0; i < kept; i++) {
        MT_TRY(mt_push(table->joints, (uint16_t)pairs[i].joint));
        MT_TRY(mt_push(table->weights, pairs[i].weight));
    }
    return mt_push(table->starts, (uint32_t)mt_count(table->joints));
}

mt_status mt_weight_table_add_row(mt_weight_table *table, mt_influences row) {
    MT_TRY(mt_weight_table_reserve(table, 1, row.count));
    MT_TRY(mt_append(table->joints, row.joints, row.count));
    MT_TRY(mt_append(table->weights, row.weights, row.count));
    return mt_push(table->starts, (uint32_t)mt_count(table->joints));
}

mt_fault mt_weight_table_limit(mt_weight_table *table, uint32_t most) {
    mt_fault cut = {0};
    if (mt_weight_table_longest_row(table) <= most) {
        return cut;
    }
    uint32_t from = 0, to = 0;
    for (size_t row = 0; row < mt_weight_row_count(table); row++) {
        const uint32_t end = table->starts[row + 1], kept = MT_MIN(end - from, most);
        double total = 1;
        if (kept < end - from) {
            mt_fault_note(&cut, row);
            total = 0;
            for (uint32_t i = 0; i < kept; i++) {
                total += table->weights[from + i];
            }
        }
        for (uint32_t i = 0; i < kept; i++, to++) {
            table->joints[to] = table->joints[from + i];
            table->weights[to] = (float)(table->weights[from + i] / total);
        }
        table->starts[row + 1] = to;
        from = end;
    }
    mt_truncate(table->joints, to);
    mt_truncate(table->weights, to);
    return cut;
}

uint32_t mt_weight_table_longest_row(const mt_weight_table *table) {
    const size_t count = mt_weight_row_count(table);
    uint32_t longest = 0;
    for (size_t row = 0; row < count; row++) {
        longest = MT_MAX(longest, table->starts[row + 1] - table->starts[row]);
    }
    return longest;
}

void mt_weight_table_free(mt_weight_table *table) {
    mt_release(table->starts);
    mt_release(table->joints);
    mt_release(table->weights);
}

static int by_position(const void *left, const void *right) {
    const mt_source_weight *a = left, *b = right;
    if (a->position != b->position) {
        return MT_ORDER(a->position, b->position);
    }
    return by_joint(&(mt_joint_weight){a->joint, a->weight},
                    &(mt_joint_weight){b->joint, b->weight});
}

void mt_sort_source_weights(mt_source_weight *weights, size_t count) {
    if (count > 0) {
        qsort(weights, count, sizeof *weights, by_position);
    }
}

/* `vw` lines come in any order, so a counting sort gathers each position's pairs. */
static mt_status gather_rows(const mt_source_weight *sources, size_t position_count,
                             mt_joint_weight **pairs, size_t **row_ends) {
    MT_TRY(mt_resize_zeroed(*row_ends, position_count + 1));
    MT_TRY(mt_resize(*pairs, mt_count(sources)));
    size_t *ends = *row_ends;
    for (size_t i = 0; i < mt_count(sources); i++) {
        ends[sources[i].position + 1]++;
    }
    for (size_t position = 0; position < position_count; position++) {
        ends[position + 1] += ends[position];
    }
    for (size_t i = 0; i < mt_count(sources); i++) {
        (*pairs)[ends[sources[i].position]++] =
            (mt_joint_weight){sources[i].joint, sources[i].weight};
    }
    return MT_OK;
}

mt_status mt_weight_table_of_source_weights(const mt_source_weight *sources, size_t position_count,
                                            mt_weight_table *table, mt_weight_faults *faults) {
    MT_TRY(mt_weight_table_reserve(table, position_count, mt_count(sources)));
    mt_joint_weight *pairs = NULL;
    size_t *ends = NULL;
    mt_status status = gather_rows(sources, position_count, &pairs, &ends);
    for (size_t i = 0, start = 0; status == MT_OK && i < position_count; start = ends[i++]) {
        status = mt_weight_table_add(table, pairs + start, ends[i] - start, faults);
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
    report(&faults->bad_sum, MT_W_WEIGHT_SUM, "has weights that had to be scaled to sum to 1",
           where, context);
    report(&faults->unweighted, MT_W_UNWEIGHTED_VERTEX, "has no weight, and stays where it is",
           where, context);
}

void mt_weight_table_limit_aloud(mt_weight_table *table, uint32_t most, mt_place where,
                                 const mt_context *context) {
    const uint32_t longest = mt_weight_table_longest_row(table);
    const mt_fault cut = mt_weight_table_limit(table, most);
    if (cut.count > 0) {
        mt_warn_times(context, MT_W_DROPPED_WEIGHT, where, cut.count,
                      "vertex %zu keeps only its %u largest weights; vertices have up to %u",
                      cut.first, most, longest);
    }
}
