/* Linting a model: runs the geometric stages, then the rules about use, weights, textures and
 * budgets. */
#include "inspect/check.h"

#include "base/image/image.h"
#include "base/io/stream.h"
#include "mesh/model.h"

#include <inttypes.h>
#include <meshtool/inspect.h>
#include <stdio.h>

static const struct {
    mt_warning_code code;
    const char *fault;
} face_rules[] = {
    {MT_W_DEGENERATE_FACE, "has no area"},
    {MT_W_DUPLICATE_FACE, "has the same corners as"},
    {MT_W_INCONSISTENT_WINDING, "winds the opposite way to its neighbour,"},
    {MT_W_INSIDE_OUT, "belongs to a closed shell that faces inwards"},
    {MT_W_NON_MANIFOLD_EDGE, "is a third face on an edge of"},
    {MT_W_OPEN_EDGE, "has an edge that no other face shares"},
    {MT_W_BAD_NORMAL, "has a normal that is zero or points against it"},
};

static uint64_t line_of(const uint64_t *lines, size_t index) {
    return index < mt_count(lines) ? lines[index] : 0;
}

/* Messages count faces and positions from 1, as OBJ does. */
static void report_faces(const mt_checker *checker, const mt_context *context) {
    const mt_model *model = checker->model;
    for (size_t i = 0; i < MT_LENGTH(face_rules); i++) {
        const mt_tally *tally = &checker->tallies[face_rules[i].code];
        if (tally->count == 0) {
            continue;
        }
        char other[64] = "";
        const uint64_t other_line = line_of(model->face_lines, tally->other);
        if (other_line) {
            snprintf(other, sizeof other, " the face on line %" PRIu64, other_line);
        } else if (tally->other != MT_NONE) {
            snprintf(other, sizeof other, " face %u", tally->other + 1);
        }
        mt_warn_times(context, face_rules[i].code,
                      mt_at_line(model->path, line_of(model->face_lines, tally->face)),
                      tally->count, "face %u %s%s", tally->face + 1, face_rules[i].fault, other);
    }
}

static mt_status check_geometry(const mt_model *model, const mt_context *context) {
    mt_checker checker = {.model = model};
    mt_status status = mt_check_faces(&checker);
    status = status == MT_OK ? mt_check_edges(&checker) : status;
    status = status == MT_OK ? mt_check_shells(&checker) : status;
    if (status == MT_OK) {
        report_faces(&checker, context);
    }
    mt_release(checker.points);
    mt_release(checker.surface);
    mt_release(checker.shells);
    return status;
}

/* Frees `used`. Returns how many are false, and stores the first of those. */
static size_t count_unused(bool *used, size_t *first) {
    size_t count = 0;
    for (size_t i = mt_count(used); i-- > 0;) {
        if (!used[i]) {
            count++;
            *first = i;
        }
    }
    mt_release(used);
    return count;
}

static mt_status check_position_use(const mt_model *model, const mt_context *context) {
    bool *used = NULL;
    MT_TRY(mt_resize_zeroed(used, mt_count(model->positions)));
    for (size_t corner = 0; corner < mt_count(model->corner_positions); corner++) {
        used[model->corner_positions[corner]] = true;
    }
    size_t first = 0;
    const size_t count = count_unused(used, &first);
    if (count > 0) {
        mt_warn_times(context, MT_W_UNUSED_VERTEX,
                      mt_at_line(model->path, line_of(model->position_lines, first)), count,
                      "nothing uses position %zu", first + 1);
    }
    return MT_OK;
}

/* Readers check the weights that come with a rig. These are `vw` lines that await one. */
static mt_status check_source_weights(const mt_model *model, const mt_context *context) {
    mt_weight_table table = {0};
    mt_weight_faults faults = {0};
    const mt_status status = mt_weight_table_of_source_weights(
        model->source_weights, mt_count(model->positions), &table, &faults);
    mt_weight_table_limit_aloud(&table, model->max_weights, mt_in_file(model->path), context);
    mt_weight_table_free(&table);
    mt_weight_faults_report(&faults, mt_in_file(model->path), context);
    return status;
}

static mt_place place_of(const mt_model *model, const mt_material *material) {
    return material->file ? mt_at_line(material->file, material->line) : mt_in_file(model->path);
}

static mt_status check_material_use(const mt_model *model, const mt_context *context) {
    bool *used = NULL;
    MT_TRY(mt_resize_zeroed(used, mt_count(model->materials)));
    for (size_t run = 0; run < mt_count(model->runs); run++) {
        if (model->runs[run].material != MT_NONE) {
            used[model->runs[run].material] = true;
        }
    }
    size_t first = 0;
    const size_t count = count_unused(used, &first);
    if (count > 0) {
        mt_warn_times(context, MT_W_UNUSED_MATERIAL, place_of(model, &model->materials[first]),
                      count, "nothing uses material '%s'", model->materials[first].name);
    }
    return MT_OK;
}

/* Only the first bytes are looked at. They catch an empty file, or a Git LFS pointer. */
static mt_status is_image(const mt_texture *texture, const mt_context *context, bool *answer) {
    if (!texture->found_at) {
        *answer = !texture->data || mt_image_extension(texture->data, texture->size);
        return MT_OK;
    }
    const mt_input input = {.path = texture->found_at};
    uint8_t start[64];
    size_t size = 0;
    mt_stream *stream = NULL;
    const mt_context quiet = mt_silenced(context);
    mt_status status = mt_stream_open(&input, &quiet, &stream);
    if (status == MT_OK) {
        status = mt_stream_read(stream, start, sizeof start, &size);
        mt_stream_close(stream);
    }
    *answer = status == MT_OK && mt_image_extension(start, size);
    return status == MT_OUT_OF_MEMORY ? status : MT_OK;
}

static mt_status check_textures(const mt_model *model, const mt_context *context) {
    const mt_material *first_material = NULL;
    const char *first_path = NULL;
    uint64_t count = 0;
    for (size_t m = 0; m < mt_count(model->materials); m++) {
        const mt_material *material = &model->materials[m];
        for (size_t t = 0; t < material->texture_count; t++) {
            bool usable;
            MT_TRY(is_image(&material->textures[t], context, &usable));
            if (!usable && count++ == 0) {
                first_material = material;
                first_path = material->textures[t].path;
            }
        }
    }
    if (first_material) {
        mt_warn_times(context, MT_W_BAD_TEXTURE, place_of(model, first_material), count,
                      "texture '%s' is not a readable image", first_path);
    }
    return MT_OK;
}

static mt_status check_budgets(const mt_model *model, const mt_check_options *options,
                               const mt_context *context) {
    if (!options || !(options->max_triangles || options->max_vertices || options->max_submeshes)) {
        return MT_OK;
    }
    mt_summary *summary;
    MT_TRY(mt_summarize(model, context, &summary));
    const struct {
        mt_warning_code code;
        const char *what;
        uint64_t count;
        const uint64_t *budget;
    } budgets[] = {
        {MT_W_MAX_TRIANGLES, "triangle", summary->triangles, options->max_triangles},
        {MT_W_MAX_VERTICES, "vertex", summary->vertices, options->max_vertices},
        {MT_W_MAX_SUBMESHES, "submesh", summary->submesh_count, options->max_submeshes},
    };
    mt_summary_free(summary);
    for (size_t i = 0; i < MT_LENGTH(budgets); i++) {
        if (budgets[i].budget && budgets[i].count > *budgets[i].budget) {
            mt_warn(context, budgets[i].code, mt_in_file(model->path),
                    "the %s count is %" PRIu64 ", and the budget is %" PRIu64, budgets[i].what,
                    budgets[i].count, *budgets[i].budget);
        }
    }
    return MT_OK;
}

mt_status mt_check(const mt_model *model, const mt_check_options *options,
                   const mt_context *context) {
    MT_TRY(check_textures(model, context));
    MT_TRY(check_geometry(model, context));
    MT_TRY(check_position_use(model, context));
    MT_TRY(model->source_weights ? check_source_weights(model, context) : MT_OK);
    MT_TRY(check_material_use(model, context));
    return check_budgets(model, options, context);
}
