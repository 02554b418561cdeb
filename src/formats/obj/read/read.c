/* The OBJ reader: the consumer of the parser that builds a model. */
#include "base/io/stream.h"
#include "formats/formats.h"
#include "formats/obj/parse/parse.h"
#include "formats/obj/read/colors.h"
#include "formats/obj/read/columns.h"
#include "formats/obj/read/naming.h"

typedef struct index_at_line {
    uint32_t index;
    uint64_t line;
} index_at_line;

typedef struct builder {
    mt_model *model;
    const mt_context *context;
    const char *file;
    mt_obj_totals totals;
    mt_obj_naming naming;
    mt_obj_columns columns;
    mt_run run; /* the last one, with a mention for its material */

    char *comment;
    bool past_opening;
    uint32_t *paint;

    /* What only the end of the file can judge. Indices that point ahead are kept only if they are
     * the highest so far, since the first bad one must be such. */
    index_at_line *ahead[MT_OBJ_LIST_COUNT];
    index_at_line *weights_ahead;
    index_at_line *non_finite_positions;
} builder;

static mt_status note_ahead(index_at_line **ahead, uint32_t index, uint64_t line) {
    const bool is_highest = mt_count(*ahead) == 0 || index > mt_last(*ahead).index;
    return is_highest ? mt_push(*ahead, (index_at_line){index, line}) : MT_OK;
}

static const index_at_line *first_beyond(const index_at_line *ahead, uint64_t count) {
    for (size_t i = 0; i < mt_count(ahead); i++) {
        if (ahead[i].index >= count) {
            return &ahead[i];
        }
    }
    return NULL;
}

static mt_status find_indices_ahead(builder *self, const mt_obj_chunk *chunk, mt_obj_list list) {
    const uint64_t count = self->totals.counts[list];
    if (chunk->highest[list] <= count) {
        return MT_OK;
    }
    for (size_t element = 0, corner = 0; element < chunk->element_count; element++) {
        for (; corner < chunk->element_ends[element]; corner++) {
            const uint32_t slot = chunk->slots[list][corner];
            if (slot >= count && slot < MT_OBJ_MAX_VALUES) {
                MT_TRY(note_ahead(&self->ahead[list], slot,
                                  chunk->first_line + chunk->element_lines[element]));
            }
        }
    }
    return MT_OK;
}

static mt_status find_non_finite_positions(builder *self, const mt_obj_chunk *chunk) {
    for (size_t i = 0; chunk->has_non_finite_position && i < chunk->counts[MT_OBJ_V]; i++) {
        const double *xyz = &chunk->positions[3 * i];
        if (!isfinite(xyz[0]) || !isfinite(xyz[1]) || !isfinite(xyz[2])) {
            MT_TRY(mt_push(self->non_finite_positions,
                           (index_at_line){(uint32_t)(chunk->counts_before[MT_OBJ_V] + i),
                                           chunk->first_line + chunk->lines[MT_OBJ_V][i]}));
        }
    }
    return MT_OK;
}

static mt_status add_weights(builder *self, const mt_obj_chunk *chunk) {
    for (size_t i = 0; i < mt_count(chunk->weights); i++) {
        const mt_obj_weight pair = chunk->weights[i];
        if (pair.position >= self->totals.counts[MT_OBJ_V]) {
            MT_TRY(note_ahead(&self->weights_ahead, pair.position, chunk->first_line + pair.line));
        }
        MT_TRY(mt_push(self->model->source_weights,
                       (mt_source_weight){pair.position, pair.joint, pair.weight}));
    }
    return MT_OK;
}

static mt_status take_groups(builder *self, mt_run *run) {
    mt_model *model = self->model;
    const uint32_t *groups = self->naming.groups;
    const size_t count = mt_count(groups);
    if (count == run->group_count &&
        (count == 0 ||
         memcmp(groups, &model->run_groups[run->first_group], count * sizeof *groups) == 0)) {
        return MT_OK;
    }
    if (mt_count(model->run_groups) + count > MT_MAX_ELEMENTS) {
        return MT_OUT_OF_MEMORY;
    }
    run->first_group = count > 0 ? (uint32_t)mt_count(model->run_groups) : 0;
    run->group_count = (uint32_t)count;
    return mt_append(model->run_groups, groups, count);
}

static mt_status begin_run(builder *self, mt_primitive primitive, uint64_t first_face) {
    const bool groups_changed = self->naming.next_groups.waiting;
    MT_TRY(mt_obj_naming_settle(&self->naming));
    mt_run run = self->run;
    run.primitive = primitive;
    run.material = self->naming.material;
    run.object = self->naming.object;
    run.smoothing = self->naming.smoothing;
    if (groups_changed) {
        MT_TRY(take_groups(self, &run));
    }
    if (first_face > 0 && memcmp(&run, &self->run, sizeof run) == 0) {
        return MT_OK;
    }
    run.first_face = (uint32_t)first_face;
    self->run = run;
    return mt_push(self->model->runs, run);
}

/* The comments before the file's first vertex, element or name. */
static mt_status gather_opening_comment(builder *self, const mt_obj_chunk *chunk) {
    uint32_t first_vertex_line = UINT32_MAX;
    for (size_t list = 0; list < MT_OBJ_LIST_COUNT; list++) {
        if (chunk->counts[list] > 0) {
            first_vertex_line = MT_MIN(first_vertex_line, chunk->lines[list][0]);
        }
    }
    for (size_t i = 0; i < mt_count(chunk->statements) && !self->past_opening; i++) {
        const mt_obj_statement *statement = &chunk->statements[i];
        self->past_opening =
            statement->kind != MT_OBJ_COMMENT || statement->line > first_vertex_line;
        if (!self->past_opening) {
            MT_TRY(mt_append(self->comment, statement->text, strlen(statement->text)));
            MT_TRY(mt_push(self->comment, '\n'));
        }
    }
    self->past_opening |= first_vertex_line != UINT32_MAX;
    return MT_OK;
}

static mt_status accept_chunk(void *user, mt_obj_chunk *chunk) {
    builder *self = user;
    if (self->totals.corners > MT_MAX_ELEMENTS) {
        return mt_fail(self->context, MT_E_TOO_LARGE, mt_in_file(self->file),
                       "the faces have more than %u corners in all", MT_MAX_ELEMENTS);
    }
    MT_TRY(gather_opening_comment(self, chunk));
    uint64_t face = chunk->elements_before;
    for (size_t i = 0; i < mt_count(chunk->statements); i++) {
        const mt_obj_statement *statement = &chunk->statements[i];
        MT_TRY(statement->kind == MT_OBJ_ELEMENTS
                   ? begin_run(self, statement->primitive, face)
                   : mt_obj_naming_apply(&self->naming, chunk, statement));
        face += statement->element_count;
    }
    for (mt_obj_list list = 0; list < MT_OBJ_LIST_COUNT; list++) {
        MT_TRY(find_indices_ahead(self, chunk, list));
    }
    MT_TRY(find_non_finite_positions(self, chunk));
    MT_TRY(add_weights(self, chunk));
    MT_TRY(mt_append_all(self->paint, chunk->paint));
    return mt_obj_claim_room(&self->columns, chunk);
}

static void store_chunk(void *user, mt_obj_chunk *chunk) {
    mt_obj_fill_room(&((builder *)user)->columns, chunk);
}

static mt_status count_up(uint32_t **indices, size_t count) {
    MT_TRY(mt_resize(*indices, count));
    for (size_t i = 0; i < count; i++) {
        (*indices)[i] = (uint32_t)i;
    }
    return MT_OK;
}

/* Scanners write no `p` lines, and pair each `v` with a `vn`. */
static mt_status make_point_cloud(builder *self) {
    mt_model *model = self->model;
    const size_t count = mt_count(model->positions);
    MT_TRY(begin_run(self, MT_POINTS, 0));
    MT_TRY(count_up(&model->corner_positions, count));
    for (uint32_t kind = MT_STREAM_TEXCOORD; kind <= MT_STREAM_NORMAL; kind++) {
        if (mt_value_count(&model->streams[kind]) == count) {
            MT_TRY(count_up(&model->streams[kind].indices, count));
        }
    }
    if (model->position_lines) {
        MT_TRY(mt_push(model->face_lines, model->position_lines[0]));
    }
    return mt_push(model->face_starts, (uint32_t)count);
}

static mt_status require_finite_positions(const builder *self) {
    const mt_model *model = self->model;
    const index_at_line *suspects = self->non_finite_positions;
    if (!suspects) {
        return MT_OK;
    }
    bool *used = NULL;
    MT_TRY(mt_resize_zeroed(used, mt_count(model->positions)));
    for (size_t corner = 0; corner < mt_count(model->corner_positions); corner++) {
        used[model->corner_positions[corner]] = true;
    }
    size_t i = 0;
    while (i < mt_count(suspects) && !used[suspects[i].index]) {
        i++;
    }
    mt_release(used);
    return i == mt_count(suspects)
               ? MT_OK
               : mt_fail(self->context, MT_E_BAD_POSITION, mt_at_line(self->file, suspects[i].line),
                         "position %u is used, but is NaN or infinite", suspects[i].index + 1);
}

static void drop_stray_indices(builder *self, mt_obj_list list, mt_vertex_stream *attribute) {
    const uint64_t count = self->totals.counts[list];
    const index_at_line *first = first_beyond(self->ahead[list], count);
    uint32_t *indices = attribute->indices;
    for (size_t corner = 0; first && corner < mt_count(indices); corner++) {
        if (indices[corner] >= count && indices[corner] != MT_NONE) {
            indices[corner] = MT_NONE;
            mt_obj_note_times(&self->totals.notes, MT_NOTE_BAD_ATTRIBUTE_INDEX, first->line, 1,
                              MT_NO_SAMPLE);
        }
    }
    size_t absent = 0;
    while (absent < mt_count(indices) && indices[absent] == MT_NONE) {
        absent++;
    }
    if (absent == mt_count(indices)) {
        mt_release(attribute->indices);
    }
}

static void drop_stray_weights(builder *self) {
    const uint64_t count = self->totals.counts[MT_OBJ_V];
    const index_at_line *first = first_beyond(self->weights_ahead, count);
    if (!first) {
        return;
    }
    mt_source_weight *weights = self->model->source_weights;
    size_t kept = 0;
    for (size_t i = 0; i < mt_count(weights); i++) {
        weights[kept] = weights[i];
        kept += weights[i].position < count;
    }
    mt_obj_note_times(&self->totals.notes, MT_NOTE_STRAY_WEIGHT, first->line,
                      mt_count(weights) - kept, MT_NO_SAMPLE);
    mt_truncate(weights, kept);
    if (kept == 0) {
        mt_release(self->model->source_weights);
    }
}

static mt_status finish_geometry(builder *self) {
    mt_model *model = self->model;
    const index_at_line *stray = first_beyond(self->ahead[MT_OBJ_V], mt_count(model->positions));
    if (stray) {
        return mt_fail(self->context, MT_E_BAD_INDEX, mt_at_line(self->file, stray->line),
                       "there is no position %u: the file has %zu", stray->index + 1,
                       mt_count(model->positions));
    }
    MT_TRY(mt_obj_require_mesh(&self->totals, self->file, self->context));
    mt_obj_trim_columns(&self->columns);
    if (self->totals.elements == 0) {
        MT_TRY(make_point_cloud(self));
    } else {
        model->lists_points = model->runs[0].primitive == MT_POINTS;
    }
    MT_TRY(require_finite_positions(self));
    drop_stray_indices(self, MT_OBJ_VT, &model->streams[MT_STREAM_TEXCOORD]);
    drop_stray_indices(self, MT_OBJ_VN, &model->streams[MT_STREAM_NORMAL]);
    drop_stray_weights(self);
    mt_obj_notes_report(&self->totals.notes, self->file, self->context);
    return mt_obj_settle_colors(model, self->paint, self->context);
}

static mt_status build(builder *self, const mt_input *input, const mt_read_options *options) {
    mt_model *model = self->model;
    const mt_obj_consumer consumer = {
        .accept = accept_chunk, .follow_up = store_chunk, .user = self};
    MT_TRY(mt_obj_stream(input, options, self->context, &consumer, &self->totals));
    MT_TRY(finish_geometry(self));
    MT_TRY(mt_obj_naming_finish(&self->naming, self->file, options, self->context));
    for (size_t i = 0; i < mt_count(model->runs); i++) {
        model->runs[i].material = mt_obj_model_material(&self->naming, model->runs[i].material);
    }
    if (self->comment) {
        model->comment = strndup(self->comment, mt_count(self->comment));
        MT_TRY(mt_allocated(model->comment));
    }
    return MT_OK;
}

mt_status mt_obj_read(const mt_input *input, const mt_read_options *options,
                      const mt_context *context, mt_model *model) {
    builder self = {.model = model,
                    .context = context,
                    .file = mt_input_name(input),
                    .columns = {model, options->keep_lines, MT_NEW_SHARED_LOCK},
                    .run = MT_PLAIN_RUN};
    self.naming = mt_obj_naming_for(model, &self.totals.notes);
    const mt_status status = build(&self, input, options);
    mt_obj_naming_free(&self.naming);
    mt_release(self.comment);
    mt_release(self.paint);
    for (size_t list = 0; list < MT_OBJ_LIST_COUNT; list++) {
        mt_release(self.ahead[list]);
    }
    mt_release(self.weights_ahead);
    mt_release(self.non_finite_positions);
    return status;
}
