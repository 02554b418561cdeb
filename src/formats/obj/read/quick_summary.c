/* The consumer of the parser that only counts. */
#include "base/io/stream.h"
#include "formats/obj/parse/parse.h"
#include "formats/obj/read/naming.h"
#include "inspect/summary.h"

enum { PRIMITIVE_COUNT = MT_POINTS + 1 };

typedef struct counter {
    mt_summary *summary;
    mt_obj_totals totals;
    mt_obj_naming naming;
    mt_part *objects, *groups;
    mt_submesh *submeshes;
    uint32_t *submesh_numbers; /* from 1, for each material (or none) and primitive */
    uint64_t group_triangles;  /* not yet credited to the groups in force */
} counter;

static void credit_groups(counter *self) {
    for (size_t i = 0; i < mt_count(self->naming.groups); i++) {
        self->groups[self->naming.groups[i]].triangles += self->group_triangles;
    }
    self->group_triangles = 0;
}

static mt_status add_indices(counter *self, mt_primitive primitive, uint64_t count) {
    const uint32_t material = self->naming.material;
    const size_t key =
        (material == MT_NONE ? 0 : (size_t)material + 1) * PRIMITIVE_COUNT + primitive;
    if (key >= mt_count(self->submesh_numbers)) {
        MT_TRY(mt_resize_zeroed(self->submesh_numbers, key + 1));
    }
    if (self->submesh_numbers[key] == 0) {
        MT_TRY(
            mt_push(self->submeshes, (mt_submesh){.material = material, .primitive = primitive}));
        self->submesh_numbers[key] = (uint32_t)mt_count(self->submeshes);
    }
    self->submeshes[self->submesh_numbers[key] - 1].index_count += count;
    return MT_OK;
}

static mt_status count_run(counter *self, mt_primitive primitive, uint64_t elements,
                           uint64_t corners) {
    mt_obj_naming *naming = &self->naming;
    if (naming->next_groups.waiting) {
        credit_groups(self);
    }
    MT_TRY(mt_obj_naming_settle(naming));
    MT_TRY(mt_resize_zeroed(self->objects, mt_count(naming->model->objects.list)));
    MT_TRY(mt_resize_zeroed(self->groups, mt_count(naming->model->groups.list)));
    if (primitive == MT_POINTS) {
        self->summary->points += corners;
        return add_indices(self, primitive, corners);
    }
    if (primitive == MT_LINES) {
        self->summary->lines += corners - elements;
        return add_indices(self, primitive, 2 * (corners - elements));
    }
    const uint64_t triangles = corners - 2 * elements;
    self->summary->source.faces += elements;
    self->summary->triangles += triangles;
    self->group_triangles += triangles;
    if (naming->object != MT_NONE) {
        self->objects[naming->object].triangles += triangles;
    }
    return add_indices(self, primitive, 3 * triangles);
}

static mt_status count_chunk(void *user, mt_obj_chunk *chunk) {
    counter *self = user;
    for (size_t i = 0; i < mt_count(chunk->statements); i++) {
        const mt_obj_statement *statement = &chunk->statements[i];
        MT_TRY(statement->kind == MT_OBJ_ELEMENTS
                   ? count_run(self, statement->primitive, statement->element_count,
                               statement->corner_count)
                   : mt_obj_naming_apply(&self->naming, chunk, statement));
    }
    return MT_OK;
}

static void name_parts(mt_part *parts, const mt_names *names) {
    for (size_t i = 0; i < mt_count(parts); i++) {
        parts[i].name = names->list[i];
    }
}

static mt_status count_file(counter *self, const mt_input *input, const mt_read_options *options,
                            const mt_context *context) {
    const char *file = mt_input_name(input);
    const mt_obj_consumer consumer = {.accept = count_chunk, .user = self, .counts_only = true};
    MT_TRY(mt_obj_stream(input, options, context, &consumer, &self->totals));
    MT_TRY(mt_obj_require_mesh(&self->totals, file, context));
    if (self->totals.elements == 0) {
        MT_TRY(count_run(self, MT_POINTS, 1, self->totals.counts[MT_OBJ_V]));
    }
    credit_groups(self);
    mt_obj_notes_report(&self->totals.notes, file, context);
    MT_TRY(mt_obj_naming_finish(&self->naming, file, options, context));

    self->summary->source.positions = self->totals.counts[MT_OBJ_V];
    self->summary->source.texcoords = self->totals.counts[MT_OBJ_VT];
    self->summary->source.normals = self->totals.counts[MT_OBJ_VN];
    name_parts(self->objects, &self->naming.model->objects);
    name_parts(self->groups, &self->naming.model->groups);
    for (size_t i = 0, first_index = 0; i < mt_count(self->submeshes); i++) {
        mt_submesh *submesh = &self->submeshes[i];
        submesh->material = mt_obj_model_material(&self->naming, submesh->material);
        submesh->first_index = first_index;
        first_index += submesh->index_count;
    }
    return MT_OK;
}

static mt_status summarize(const mt_input *input, const mt_read_options *options,
                           const mt_context *context, mt_model *outline, mt_summary *summary) {
    counter self = {.summary = summary};
    self.naming = mt_obj_naming_for(outline, &self.totals.notes);
    const mt_status status = count_file(&self, input, options, context);
    summary->objects = self.objects;
    summary->object_count = mt_count(self.objects);
    summary->groups = self.groups;
    summary->group_count = mt_count(self.groups);
    summary->submeshes = self.submeshes;
    summary->submesh_count = mt_count(self.submeshes);
    mt_release(self.submesh_numbers);
    mt_obj_naming_free(&self.naming);
    return status;
}

mt_status mt_summarize_quickly(const mt_input *input, const mt_read_options *options,
                               const mt_context *context, mt_model **outline,
                               mt_summary **summary) {
    *summary = NULL;
    MT_TRY(mt_model_create(mt_input_name(input), outline));
    mt_status status = mt_summary_create(summary);
    if (status == MT_OK) {
        status = summarize(input, options ? options : &(mt_read_options){0}, context, *outline,
                           *summary);
    }
    if (status != MT_OK) {
        mt_summary_free(*summary);
        mt_model_free(*outline);
        *summary = NULL;
        *outline = NULL;
    }
    return status;
}
