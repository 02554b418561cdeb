/* Makes equal vertices one, and orders what is left, before a primitive's attributes are stored. */
#include "base/index_table.h"
#include "formats/gltf/meshopt/order.h"
#include "formats/gltf/write/primitive.h"

typedef struct merger {
    mt_gltf_primitive *primitive;
    mt_gltf_rows rows;
    mt_index_table table;
    uint32_t *numbers; /* per vertex; each step gives it a meaning */
    uint32_t *kept;    /* the vertices that are written, in their order */
    uint8_t *bytes;    /* of one attribute of those */
} merger;

/* An attribute takes one to four words, for which a call of memcpy is too slow. */
static void copy_cell(uint8_t *to, const uint8_t *from, size_t size) {
    enum { WORD = 4 };
    if (size == WORD) {
        memcpy(to, from, WORD);
    } else {
        memcpy(to, from, 2 * WORD);
        memcpy(to + size - 2 * WORD, from + size - 2 * WORD, 2 * WORD);
    }
}

static mt_status fill_rows(merger *state) {
    const mt_gltf_held_attribute *held = state->primitive->held;
    mt_gltf_rows rows = {.count = held[0].elements.count};
    for (size_t i = 0; i < mt_count(held); i++) {
        rows.stride += mt_gltf_stride(&held[i].elements);
    }
    rows.stride += -rows.stride % MT_GLTF_ROW_ALIGNMENT;
    MT_TRY(mt_resize_zeroed(state->rows.bytes, rows.count * rows.stride));
    rows.bytes = state->rows.bytes;
    state->rows = rows;
    for (size_t i = 0, offset = 0; i < mt_count(held); i++) {
        const size_t size = mt_gltf_stride(&held[i].elements);
        mt_truncate(state->bytes, 0);
        MT_TRY(mt_append_all(state->bytes, held[i].bytes));
        uint8_t *cells = state->bytes;
        mt_gltf_apply_filter(&held[i].elements, cells, rows.count * size);
        for (size_t vertex = 0; vertex < rows.count; vertex++) {
            copy_cell(rows.bytes + vertex * rows.stride + offset, cells + vertex * size, size);
        }
        offset += size;
    }
    return MT_OK;
}

typedef struct row_search {
    const mt_gltf_rows *rows;
    const uint8_t *row;
    size_t size;
} row_search;

static bool is_sought_row(const void *key, uint32_t row) {
    const row_search *search = key;
    return memcmp(search->rows->bytes + row * search->rows->stride, search->row, search->size) == 0;
}

/* Numbers each vertex as the first whose row starts with the same `size` bytes. */
static mt_status find_equals(merger *state, size_t size) {
    const mt_gltf_rows *rows = &state->rows;
    mt_index_table_free(&state->table);
    MT_TRY(mt_index_table_reserve(&state->table, rows->count));
    for (uint32_t vertex = 0; vertex < rows->count; vertex++) {
        const row_search search = {rows, rows->bytes + vertex * rows->stride, size};
        const uint64_t hash = mt_hash(search.row, size);
        const uint32_t first = mt_index_table_find(&state->table, hash, is_sought_row, &search);
        state->numbers[vertex] = first == MT_NONE ? vertex : first;
        MT_TRY(first == MT_NONE ? mt_index_table_add(&state->table, hash, vertex) : MT_OK);
    }
    return MT_OK;
}

/* Numbers the vertices by first use for meshopt, which stores that order best, and else in the
 * order that they have. */
static mt_status renumber(merger *state) {
    mt_gltf_part *part = state->primitive->part;
    const size_t count = state->rows.count, index_count = mt_count(part->indices);
    MT_TRY(mt_resize(state->kept, count + 1));
    uint32_t *indices = part->indices, *numbers = state->numbers, *kept = state->kept;
    uint32_t kept_count = 0;
    memset(numbers, 0, count * sizeof *numbers);
    for (size_t i = 0; i < index_count; i++) {
        kept[kept_count] = indices[i];
        kept_count += !numbers[indices[i]];
        numbers[indices[i]] = 1;
    }
    if (!state->primitive->writer->meshopt) {
        for (uint32_t vertex = 0, found = 0; vertex < count; vertex++) {
            kept[found] = vertex;
            found += numbers[vertex];
        }
    }
    mt_truncate(kept, kept_count);
    for (uint32_t i = 0; i < kept_count; i++) {
        numbers[kept[i]] = i;
    }
    for (size_t i = 0; i < index_count; i++) {
        indices[i] = numbers[indices[i]];
    }
    return MT_OK;
}

static mt_status pick_kept(merger *state, const void *values, size_t size) {
    const uint32_t *kept = state->kept;
    const size_t count = mt_count(kept);
    MT_TRY(mt_resize(state->bytes, count * size));
    uint8_t *picked = state->bytes;
    for (size_t i = 0; i < count; i++) {
        copy_cell(picked + i * size, (const uint8_t *)values + kept[i] * size, size);
    }
    return MT_OK;
}

static mt_status write_kept(merger *state) {
    mt_gltf_primitive *primitive = state->primitive;
    primitive->holds_back = false;
    for (size_t i = 0; i < mt_count(primitive->held); i++) {
        mt_gltf_held_attribute held = primitive->held[i];
        MT_TRY(pick_kept(state, held.bytes, mt_gltf_stride(&held.elements)));
        held.elements.data = state->bytes;
        held.elements.count = mt_count(state->kept);
        MT_TRY(mt_gltf_set_attribute(primitive, held.semantic, held.meaning, &held.elements));
    }
    uint32_t *vertices = primitive->part->vertices;
    MT_TRY(pick_kept(state, vertices, sizeof *vertices));
    memcpy(vertices, state->bytes, mt_count(state->bytes));
    mt_truncate(vertices, mt_count(state->kept));
    return MT_OK;
}

static mt_status merge(merger *state, bool has_morphs) {
    const mt_gltf_primitive *primitive = state->primitive;
    const mt_write_options *options = primitive->writer->options;
    const bool welds = (options->quantize || options->optimize) && !has_morphs;
    uint32_t *indices = primitive->part->indices;
    MT_TRY(fill_rows(state));
    MT_TRY(mt_resize(state->numbers, state->rows.count));
    MT_TRY(mt_allocated(state->numbers));
    if (welds) {
        MT_TRY(find_equals(state, state->rows.stride));
        for (size_t i = 0; i < mt_count(indices); i++) {
            indices[i] = state->numbers[indices[i]];
        }
    }
    if (options->optimize && primitive->writer->meshopt &&
        primitive->part->primitive == MT_TRIANGLES) {
        const size_t position_size = mt_gltf_stride(&primitive->held[0].elements);
        const bool is_known = welds && mt_count(primitive->held) == 1;
        MT_TRY(is_known ? MT_OK : find_equals(state, position_size));
        MT_TRY(mt_gltf_order_triangles(&state->rows, state->numbers, indices, mt_count(indices)));
    }
    MT_TRY(renumber(state));
    return write_kept(state);
}

mt_status mt_gltf_write_merged(mt_gltf_primitive *primitive, bool has_morphs) {
    merger state = {.primitive = primitive};
    const mt_status status = merge(&state, has_morphs);
    mt_release(state.rows.bytes);
    mt_index_table_free(&state.table);
    mt_release(state.numbers);
    mt_release(state.kept);
    mt_release(state.bytes);
    return status;
}
