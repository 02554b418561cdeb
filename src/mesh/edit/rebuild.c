/* Replacing a model's faces or positions while everything attached to them follows.
 * Each step reads the model `from` and stores in the model `to`, which may be the same one. */
#include "mesh/edit/rebuild.h"

#include "base/cpu.h"
#include "base/sort.h"
#include "base/text/text.h"

/* The old elements that make up a new list. */
typedef struct picks {
    const uint32_t *kept;
    size_t count;
    const uint32_t *remap; /* from old to new; NULL if `kept` ascends */
} picks;

/* Inlined, so that the element's size is a constant. */
MT_ALWAYS_INLINE mt_status gather_items(void *to_address, const void *from, size_t unit,
                                        size_t width, picks picked) {
    if (!from) {
        return MT_OK;
    }
    char *gathered = NULL;
    MT_TRY(mt_array_resize(&gathered, unit, picked.count * width, false));
    const size_t size = unit * width;
    for (size_t i = 0; i < picked.count; i++) {
        memcpy(gathered + i * size, (const char *)from + picked.kept[i] * size, size);
    }
    void *replaced;
    memcpy(&replaced, to_address, sizeof replaced);
    mt_release_const(replaced);
    memcpy(to_address, &gathered, sizeof gathered);
    return MT_OK;
}

/* Sets the array `to` to the picked items of `from`, each of `width` elements. NULL stays NULL. */
#define gather(to, from, width, picked) gather_items(&(to), from, sizeof *(to), width, picked)

/* Where an old element is now, or MT_NONE if it was dropped or merged into another. */
static uint32_t new_index(picks picked, uint32_t old) {
    if (picked.remap) {
        const uint32_t index = picked.remap[old];
        return index != MT_NONE && picked.kept[index] == old ? index : MT_NONE;
    }
    const uint32_t *found =
        bsearch(&old, picked.kept, picked.count, sizeof old, mt_compare_indices);
    return found ? (uint32_t)(found - picked.kept) : MT_NONE;
}

mt_status mt_face_list_add(mt_face_list *faces, uint32_t origin, const uint32_t *corners,
                           size_t count) {
    if (count > MT_MAX_ELEMENTS - mt_count(faces->corners)) {
        return MT_OUT_OF_MEMORY;
    }
    MT_TRY(mt_append(faces->corners, corners, count));
    MT_TRY(mt_push(faces->ends, (uint32_t)mt_count(faces->corners)));
    return mt_push(faces->origins, origin);
}

mt_status mt_face_list_keep(mt_face_list *faces, const mt_model *model, uint32_t face) {
    for (uint32_t at = model->face_starts[face]; at < model->face_starts[face + 1]; at++) {
        MT_TRY(mt_push(faces->corners, at));
    }
    return mt_face_list_add(faces, face, NULL, 0);
}

void mt_face_list_free(mt_face_list *faces) {
    mt_release(faces->corners);
    mt_release(faces->ends);
    mt_release(faces->origins);
}

static mt_status inherit_runs(const mt_model *model, const uint32_t *origins, mt_primitive at_least,
                              mt_run **runs) {
    uint32_t begin = 0;
    uint32_t end = 0;
    for (size_t face = 0; face < mt_count(origins); face++) {
        if (origins[face] >= begin && origins[face] < end) {
            continue;
        }
        const size_t source = mt_run_of_face(model, origins[face]);
        mt_run run = model->runs[source];
        begin = run.first_face;
        end = mt_run_end(model, source);
        run.first_face = (uint32_t)face;
        run.primitive = MT_MAX(run.primitive, at_least);
        MT_TRY(mt_push(*runs, run));
    }
    return MT_OK;
}

static bool any_index(const uint32_t *indices) {
    for (size_t i = 0; i < mt_count(indices); i++) {
        if (indices[i] != MT_NONE) {
            return true;
        }
    }
    return false;
}

static mt_status take_faces(const mt_model *from, const mt_face_list *faces, mt_primitive at_least,
                            mt_model *to) {
    mt_run *runs = NULL;
    const mt_status status = inherit_runs(from, faces->origins, at_least, &runs);
    mt_release(to->runs);
    to->runs = runs;
    MT_TRY(status);

    const picks corners = {faces->corners, mt_count(faces->corners), NULL};
    MT_TRY(gather(to->corner_positions, from->corner_positions, 1, corners));
    for (uint32_t row = 0; row < mt_count(from->streams); row++) {
        MT_TRY(gather(to->streams[row].indices, from->streams[row].indices, 1, corners));
        if (!any_index(to->streams[row].indices)) {
            mt_release(to->streams[row].indices);
        }
    }
    const picks origins = {faces->origins, mt_count(faces->origins), NULL};
    MT_TRY(gather(to->face_lines, from->face_lines, 1, origins));
    mt_truncate(to->face_starts, 1);
    return mt_append_all(to->face_starts, faces->ends);
}

mt_status mt_model_replace_faces(mt_model *model, const mt_face_list *faces,
                                 mt_primitive at_least) {
    return take_faces(model, faces, at_least, model);
}

/* An entry of a morph target. The element comes first, to be sorted as an index. */
typedef struct morph_entry {
    uint32_t element;
    uint32_t old_entry;
} morph_entry;

static mt_status gather_morph_target(const mt_morph_target *from, const morph_entry *entries,
                                     mt_morph_target *to) {
    /* The new list of elements first serves as the list of picks. */
    const size_t count = mt_count(entries);
    MT_TRY(mt_resize(to->elements, count));
    for (size_t i = 0; i < count; i++) {
        to->elements[i] = entries[i].old_entry;
    }
    const picks picked = {to->elements, count, NULL};
    MT_TRY(gather(to->positions, from->positions, 3, picked));
    MT_TRY(gather(to->normals, from->normals, 3, picked));
    MT_TRY(gather(to->tangents, from->tangents, 3, picked));
    MT_TRY(gather(to->texcoords, from->texcoords, 2, picked));
    for (size_t i = 0; i < count; i++) {
        to->elements[i] = entries[i].element;
    }
    return MT_OK;
}

static mt_status take_morph_target(const mt_morph_target *from, picks positions,
                                   mt_morph_target *to) {
    morph_entry *entries = NULL;
    MT_TRY(mt_resize(entries, mt_count(from->elements)));
    size_t count = 0;
    for (uint32_t i = 0; i < mt_count(from->elements); i++) {
        entries[count] = (morph_entry){new_index(positions, from->elements[i]), i};
        count += entries[count].element != MT_NONE;
    }
    mt_truncate(entries, count);
    mt_sort(entries, mt_compare_indices);
    const mt_status status = gather_morph_target(from, entries, to);
    mt_release(entries);
    return status;
}

static mt_status take_source_weights(const mt_model *from, picks positions, mt_model *to) {
    const size_t old_count = mt_count(from->source_weights);
    if (old_count == 0) {
        return MT_OK;
    }
    MT_TRY(mt_resize(to->source_weights, old_count));
    size_t count = 0;
    for (size_t i = 0; i < old_count; i++) {
        mt_source_weight weight = from->source_weights[i];
        weight.position = new_index(positions, weight.position);
        to->source_weights[count] = weight;
        count += weight.position != MT_NONE;
    }
    mt_truncate(to->source_weights, count);
    return MT_OK;
}

static mt_status take_weights(const mt_weight_table *from, picks picked, mt_weight_table *to) {
    mt_weight_table taken = {0};
    mt_status status = mt_weight_table_reserve(&taken, picked.count, 0);
    for (size_t i = 0; status == MT_OK && i < picked.count; i++) {
        status = mt_weight_table_add_row(&taken, mt_influences_at(from, picked.kept[i]));
    }
    mt_weight_table_free(to);
    *to = taken;
    return status;
}

static mt_status take_values(const mt_model *from, uint32_t row, picks picked, mt_model *to) {
    const size_t width = from->streams[row].width;
    MT_TRY(gather(to->streams[row].values, from->streams[row].values, width, picked));
    for (size_t i = 0; row < MT_FIXED_STREAMS && from->frames && i < mt_count(to->frames); i++) {
        MT_TRY(gather(to->frames[i].values[row], from->frames[i].values[row], width, picked));
    }
    if (row == MT_STREAM_TEXCOORD) {
        MT_TRY(gather(to->texcoord_depths, from->texcoord_depths, 1, picked));
    }
    if (picked.count == 0) {
        mt_stream_clear(&to->streams[row]);
    }
    return MT_OK;
}

static mt_status take_positions(const mt_model *from, picks picked, mt_model *to) {
    MT_TRY(gather(to->positions, from->positions, 1, picked));
    for (uint32_t row = 0; row < mt_count(from->streams); row++) {
        MT_TRY(from->streams[row].per_position ? take_values(from, row, picked, to) : MT_OK);
    }
    MT_TRY(from->weights.starts ? take_weights(&from->weights, picked, &to->weights) : MT_OK);
    MT_TRY(gather(to->blendings, from->blendings, 1, picked));
    MT_TRY(gather(to->position_lines, from->position_lines, 1, picked));
    MT_TRY(from->source_indices ? gather(to->source_indices, from->source_indices, 1, picked)
                                : mt_append(to->source_indices, picked.kept, picked.count));
    for (size_t i = 0; from->frames && i < mt_count(to->frames); i++) {
        MT_TRY(gather(to->frames[i].positions, from->frames[i].positions, 1, picked));
    }
    for (size_t i = 0; from->morph_targets && i < mt_count(to->morph_targets); i++) {
        MT_TRY(take_morph_target(&from->morph_targets[i], picked, &to->morph_targets[i]));
    }
    return take_source_weights(from, picked, to);
}

mt_status mt_model_replace_positions(mt_model *model, const uint32_t *kept, size_t kept_count,
                                     const uint32_t *remap) {
    for (size_t corner = 0; corner < mt_count(model->corner_positions); corner++) {
        model->corner_positions[corner] = remap[model->corner_positions[corner]];
    }
    return take_positions(model, (picks){kept, kept_count, remap}, model);
}

/* Which of 32 consecutive values occur. A bit for each, rather than an index, keeps it cheap to
 * take many small parts from one large model. */
typedef struct occurrences {
    uint32_t bits;
    uint32_t earlier; /* how many lower values occur */
} occurrences;

static mt_status list_occurrences(occurrences *blocks, uint32_t **kept) {
    MT_TRY(mt_resize(*kept, 0));
    for (size_t block = 0; block < mt_count(blocks); block++) {
        blocks[block].earlier = (uint32_t)mt_count(*kept);
        for (uint32_t bits = blocks[block].bits; bits != 0; bits &= bits - 1) {
            MT_TRY(mt_push(*kept, (uint32_t)block * 32 + (uint32_t)__builtin_ctz(bits)));
        }
    }
    return MT_OK;
}

/* Renumbers the array `indices`, each below `range` or MT_NONE, to count only the values that
 * occur, and sets the array `*kept` to those values in ascending order. */
static mt_status compact_indices(uint32_t *indices, size_t range, uint32_t **kept) {
    const size_t count = mt_count(indices);
    occurrences *blocks = NULL;
    MT_TRY(mt_resize_zeroed(blocks, range / 32 + 1));
    for (size_t i = 0; i < count; i++) {
        if (indices[i] != MT_NONE) {
            blocks[indices[i] / 32].bits |= 1u << indices[i] % 32;
        }
    }
    const mt_status status = list_occurrences(blocks, kept);
    for (size_t i = 0; status == MT_OK && i < count; i++) {
        if (indices[i] != MT_NONE) {
            const occurrences block = blocks[indices[i] / 32];
            const uint32_t lower = block.bits & ((1u << indices[i] % 32) - 1);
            indices[i] = block.earlier + (uint32_t)__builtin_popcount(lower);
        }
    }
    mt_release(blocks);
    return status;
}

/* In these two, `to` has its faces, whose corners index into `from`. */
static mt_status take_used_values(const mt_model *from, mt_model *to) {
    uint32_t *kept = NULL;
    mt_status status = MT_OK;
    for (uint32_t row = 0; status == MT_OK && row < mt_count(from->streams); row++) {
        if (from->streams[row].per_position) {
            continue;
        }
        status =
            compact_indices(to->streams[row].indices, mt_value_count(&from->streams[row]), &kept);
        if (status == MT_OK) {
            status = take_values(from, row, (picks){kept, mt_count(kept), NULL}, to);
        }
    }
    mt_release(kept);
    return status;
}

static mt_status take_used(const mt_model *from, mt_model *to) {
    uint32_t *kept = NULL;
    mt_status status = compact_indices(to->corner_positions, mt_count(from->positions), &kept);
    if (status == MT_OK) {
        status = take_positions(from, (picks){kept, mt_count(kept), NULL}, to);
    }
    mt_release(kept);
    return status == MT_OK ? take_used_values(from, to) : status;
}

mt_status mt_model_drop_unused_values(mt_model *model) {
    return take_used_values(model, model);
}

mt_status mt_model_drop_unused(mt_model *model) {
    return take_used(model, model);
}

static void copy_conventions(const mt_model *model, mt_model *part) {
    part->format = model->format;
    part->uv_top_left = model->uv_top_left;
    part->linear_colors = model->linear_colors;
    part->colors_in_doubt = model->colors_in_doubt;
    part->float_positions = model->float_positions;
    part->split_at_seams = model->split_at_seams;
    part->lists_points = model->lists_points;
    part->normal_recipe = model->normal_recipe;
    part->max_weights = model->max_weights;
    part->baked_features = model->baked_features;
}

static mt_status copy_faces(const mt_model *model, const mt_face_list *faces, mt_model *part) {
    MT_TRY(mt_resize_zeroed(part->streams, mt_count(model->streams)));
    for (size_t row = 0; row < mt_count(model->streams); row++) {
        const mt_vertex_stream *own = &model->streams[row];
        part->streams[row] = (mt_vertex_stream){.meaning = own->meaning,
                                                .set = own->set,
                                                .width = own->width,
                                                .per_position = own->per_position};
        MT_TRY(mt_text_copy(own->name, &part->streams[row].name));
    }
    if (model->morph_targets) {
        MT_TRY(mt_resize_zeroed(part->morph_targets, mt_count(model->morph_targets)));
    }
    if (model->frames) {
        MT_TRY(mt_resize_zeroed(part->frames, mt_count(model->frames)));
    }
    MT_TRY(take_faces(model, faces, MT_TRIANGLES, part));
    return take_used(model, part);
}

mt_status mt_model_copy_runs(const mt_model *model, const uint32_t *runs, size_t count,
                             mt_model *part) {
    copy_conventions(model, part);
    mt_face_list faces = {0};
    mt_status status = MT_OK;
    for (size_t i = 0; i < count; i++) {
        const uint32_t end = mt_run_end(model, runs[i]);
        for (uint32_t face = model->runs[runs[i]].first_face; status == MT_OK && face < end;
             face++) {
            status = mt_face_list_keep(&faces, model, face);
        }
    }
    if (status == MT_OK) {
        status = copy_faces(model, &faces, part);
    }
    mt_face_list_free(&faces);
    return status;
}
