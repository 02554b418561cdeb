/* Splitting a stream's values, so that each follows just one position. */
#include "skin/model/split.h"

#include "base/index_table.h"
#include "mesh/morphs.h"

typedef struct splitter {
    const mt_model *model;
    uint32_t row;
    mt_split *split;
    bool *morphed; /* per position */
    mt_index_table copies;
    mt_buckets owned; /* new values, by position */
} splitter;

/* Corners with the same key are posed alike, and so can share one copy of a value. */
typedef struct copy_key {
    uint32_t source;
    uint32_t morphed_position; /* or MT_NONE */
    uint32_t blend;
    mt_influences influences;
} copy_key;

typedef struct search {
    const splitter *state;
    copy_key wanted;
} search;

static float **deltas_slot(mt_morph_target *target, uint32_t row) {
    return row == MT_STREAM_NORMAL    ? &target->normals
           : row == MT_STREAM_TANGENT ? &target->tangents
                                      : &target->texcoords;
}

static float *deltas_of(mt_morph_target target, uint32_t row) {
    return row == MT_STREAM_COLOR ? NULL : *deltas_slot(&target, row);
}

bool mt_attribute_is_morphed(const mt_model *model, uint32_t row) {
    for (size_t morph = 0; morph < mt_count(model->morph_targets); morph++) {
        if (deltas_of(model->morph_targets[morph], row)) {
            return true;
        }
    }
    return false;
}

static mt_status mark_morphed(splitter *state) {
    MT_TRY(mt_resize_zeroed(state->morphed, mt_count(state->model->positions)));
    for (size_t morph = 0; morph < mt_count(state->model->morph_targets); morph++) {
        const mt_morph_target target = state->model->morph_targets[morph];
        for (size_t i = 0; deltas_of(target, state->row) && i < mt_count(target.elements); i++) {
            state->morphed[target.elements[i]] = true;
        }
    }
    return MT_OK;
}

static copy_key copy_key_of(const splitter *state, uint32_t source, uint32_t position) {
    const mt_model *model = state->model;
    copy_key result = {.source = source,
                       .morphed_position = state->morphed[position] ? position : MT_NONE};
    if (state->row != MT_STREAM_TEXCOORD && model->weights.starts) {
        result.influences = mt_influences_at(&model->weights, position);
        result.blend = model->blendings ? model->blendings[position].blend : MT_BLEND_LINEAR;
    }
    return result;
}

static bool has_key(const void *key, uint32_t value) {
    const search *query = key;
    const mt_split *split = query->state->split;
    const copy_key found = copy_key_of(query->state, split->sources[value], split->owners[value]);
    return found.source == query->wanted.source &&
           found.morphed_position == query->wanted.morphed_position &&
           found.blend == query->wanted.blend &&
           mt_same_influences(found.influences, query->wanted.influences);
}

static mt_status assign_corner(splitter *state, size_t corner, const mt_context *context) {
    mt_split *split = state->split;
    const uint32_t source = split->indices[corner],
                   position = state->model->corner_positions[corner];
    if (split->owners[source] == MT_NONE || split->owners[source] == position) {
        split->owners[source] = position;
        return MT_OK;
    }
    const search query = {state, copy_key_of(state, source, position)};
    if (has_key(&query, source)) {
        return MT_OK;
    }
    const mt_influences row = query.wanted.influences;
    const uint64_t key[] = {source, query.wanted.morphed_position,
                            row.count ? mt_hash(row.joints, row.count * sizeof *row.joints) : 0,
                            row.count ? mt_hash(row.weights, row.count * sizeof *row.weights) : 0};
    const uint64_t hash = mt_hash(key, sizeof key);
    split->indices[corner] = mt_index_table_find(&state->copies, hash, has_key, &query);
    if (split->indices[corner] != MT_NONE) {
        return MT_OK;
    }
    if (mt_count(split->sources) == MT_MAX_ELEMENTS) {
        return mt_fail(context, MT_E_TOO_LARGE, mt_in_file(state->model->path),
                       "posing needs more than %u values of one attribute", MT_MAX_ELEMENTS);
    }
    split->indices[corner] = (uint32_t)mt_count(split->sources);
    MT_TRY(mt_push(split->sources, source));
    MT_TRY(mt_push(split->owners, position));
    return mt_index_table_add(&state->copies, hash, split->indices[corner]);
}

static mt_status assign_corners(splitter *state, const mt_context *context) {
    mt_split *split = state->split;
    const size_t count = mt_value_count(&state->model->streams[state->row]);
    MT_TRY(mt_append_all(split->indices, state->model->streams[state->row].indices));
    MT_TRY(mt_resize(split->sources, count));
    MT_TRY(mt_resize_to_none(&split->owners, count));
    for (uint32_t value = 0; value < count; value++) {
        split->sources[value] = value;
    }
    for (size_t corner = 0; corner < mt_count(split->indices); corner++) {
        if (split->indices[corner] != MT_NONE) {
            MT_TRY(assign_corner(state, corner, context));
        }
    }
    return MT_OK;
}

static mt_status run_splitter(splitter *state, const mt_context *context) {
    MT_TRY(mark_morphed(state));
    MT_TRY(assign_corners(state, context));
    if (!mt_attribute_is_morphed(state->model, state->row)) {
        return MT_OK;
    }
    const mt_morph_target *targets = state->model->morph_targets;
    mt_split *split = state->split;
    MT_TRY(mt_buckets_fill(&state->owned, split->owners, mt_count(split->owners),
                           mt_count(state->model->positions)));
    MT_TRY(mt_resize_zeroed(split->morph_targets, mt_count(targets)));
    for (size_t morph = 0; morph < mt_count(targets); morph++) {
        mt_morph_target own = {0};
        if (deltas_of(targets[morph], state->row)) {
            own.elements = targets[morph].elements;
            *deltas_slot(&own, state->row) = deltas_of(targets[morph], state->row);
        }
        MT_TRY(mt_morph_target_spread(&own, &state->owned, &split->morph_targets[morph]));
    }
    return MT_OK;
}

mt_status mt_split_attribute(const mt_model *model, uint32_t row, const mt_context *context,
                             mt_split *split) {
    splitter state = {.model = model, .row = row, .split = split};
    const mt_status status = run_splitter(&state, context);
    mt_release(state.morphed);
    mt_index_table_free(&state.copies);
    mt_buckets_free(&state.owned);
    return status;
}

void mt_split_free(mt_split *split) {
    mt_release(split->indices);
    mt_release(split->sources);
    mt_release(split->owners);
    mt_morph_targets_free(split->morph_targets);
}
