/* Merging positions that are near each other, and attribute values that are equal.
 *
 * In source order, each position joins the earliest keeper within epsilon, or becomes a keeper. So
 * nothing moves further than epsilon, and keepers lie too far apart to crowd a cell of the grid. */
#include "mesh/edit/likeness.h"
#include "mesh/edit/rebuild.h"

#include <meshtool/edit.h>

typedef struct welder {
    const mt_dvec3 *positions;
    double epsilon;
    uint64_t *classes; /* per position; only those of one class merge */
    uint32_t *remap;   /* per position: its keeper's number */
    uint32_t *kept;    /* per keeper: its position */
    uint32_t *next;    /* per keeper: another in its cell, or MT_NONE */
    mt_index_table cells;
} welder;

/* A cell is known only by its hash: keepers that share one by chance are told apart one by one. */
static bool any_cell(const void *key, uint32_t keeper) {
    (void)key;
    (void)keeper;
    return true;
}

static uint64_t hash_cell(double x, double y, double z, uint64_t class) {
    const struct {
        double x, y, z;
        uint64_t class;
    } key = {x, y, z, class};
    return mt_hash(&key, sizeof key);
}

/* Where doubles lie further apart than cells, as all do when epsilon is 0, each is its own cell. */
static double cell_of(double coordinate, double epsilon) {
    const double width = 4 * epsilon;
    return (fabs(coordinate) >= width * 0x1p54 ? coordinate : floor(coordinate / width)) + 0.0;
}

/* The cells along one axis that hold all within epsilon of a coordinate. Its own comes first. */
typedef struct cell_span {
    double cells[3];
    int count;
} cell_span;

static cell_span span_around(double coordinate, double epsilon) {
    cell_span span = {{cell_of(coordinate, epsilon)}, 1};
    for (int side = -1; side <= 1; side += 2) {
        const double cell = cell_of(coordinate + side * epsilon, epsilon);
        if (cell != span.cells[0]) {
            span.cells[span.count++] = cell;
        }
    }
    return span;
}

static bool can_merge(const welder *self, uint32_t position, uint32_t other) {
    const mt_dvec3 gap = mt_dvec3_sub(self->positions[position], self->positions[other]);
    if (self->classes[position] != self->classes[other]) {
        return false;
    }
    if (self->epsilon == 0) {
        return gap.x == 0 && gap.y == 0 && gap.z == 0;
    }
    /* In units of epsilon, where squares cannot underflow to a false match. */
    const mt_dvec3 scaled = {gap.x / self->epsilon, gap.y / self->epsilon, gap.z / self->epsilon};
    return mt_dvec3_dot(scaled, scaled) <= 1;
}

static uint32_t find_keeper(const welder *self, uint32_t position, const cell_span spans[3]) {
    uint32_t earliest = MT_NONE;
    for (int x = 0; x < spans[0].count; x++) {
        for (int y = 0; y < spans[1].count; y++) {
            for (int z = 0; z < spans[2].count; z++) {
                const uint64_t cell = hash_cell(spans[0].cells[x], spans[1].cells[y],
                                                spans[2].cells[z], self->classes[position]);
                for (uint32_t keeper = mt_index_table_find(&self->cells, cell, any_cell, NULL);
                     keeper != MT_NONE; keeper = self->next[keeper]) {
                    if (keeper < earliest && can_merge(self, position, self->kept[keeper])) {
                        earliest = keeper;
                    }
                }
            }
        }
    }
    return earliest;
}

static mt_status weld_position(welder *self, uint32_t position) {
    const mt_dvec3 point = self->positions[position];
    const cell_span spans[3] = {span_around(point.x, self->epsilon),
                                span_around(point.y, self->epsilon),
                                span_around(point.z, self->epsilon)};
    const bool finite = mt_dvec3_is_finite(point);
    self->remap[position] = finite ? find_keeper(self, position, spans) : MT_NONE;
    if (self->remap[position] != MT_NONE) {
        return MT_OK;
    }
    const uint32_t keeper = self->remap[position] = (uint32_t)mt_count(self->kept);
    MT_TRY(mt_push(self->kept, position));
    self->next[keeper] = MT_NONE;
    if (!finite) {
        return MT_OK;
    }
    const uint64_t cell =
        hash_cell(spans[0].cells[0], spans[1].cells[0], spans[2].cells[0], self->classes[position]);
    const uint32_t first = mt_index_table_find(&self->cells, cell, any_cell, NULL);
    if (first == MT_NONE) {
        return mt_index_table_add(&self->cells, cell, keeper);
    }
    self->next[keeper] = self->next[first];
    self->next[first] = keeper;
    return MT_OK;
}

static mt_status weld_positions(welder *self, mt_model *model) {
    const size_t count = mt_count(model->positions);
    MT_TRY(mt_classify_positions(model, &self->classes));
    MT_TRY(mt_resize(self->remap, count));
    MT_TRY(mt_resize(self->next, count));

    for (uint32_t position = 0; position < count; position++) {
        MT_TRY(weld_position(self, position));
    }
    return mt_count(self->kept) == count
               ? MT_OK
               : mt_model_replace_positions(model, self->kept, mt_count(self->kept), self->remap);
}

/* Points each corner at the first value that equals its own. Reuses the welder's array. */
static mt_status weld_values(welder *self, mt_model *model, uint32_t row) {
    MT_TRY(mt_find_equal_values(model, row, &self->remap));
    uint32_t *indices = model->streams[row].indices;
    for (size_t corner = 0; corner < mt_count(indices); corner++) {
        indices[corner] = indices[corner] == MT_NONE ? MT_NONE : self->remap[indices[corner]];
    }
    return MT_OK;
}

mt_status mt_model_weld(mt_model *model, double epsilon, const mt_context *context) {
    if (!(epsilon >= 0 && isfinite(epsilon))) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "the welding distance must be finite, and not negative");
    }
    welder self = {.positions = model->positions, .epsilon = epsilon};
    mt_status status = weld_positions(&self, model);
    for (uint32_t row = 0; status == MT_OK && row < mt_count(model->streams); row++) {
        status = model->streams[row].indices ? weld_values(&self, model, row) : MT_OK;
    }
    mt_release(self.classes);
    mt_release(self.remap);
    mt_release(self.kept);
    mt_release(self.next);
    mt_index_table_free(&self.cells);
    return status == MT_OK ? mt_model_drop_unused_values(model) : status;
}
