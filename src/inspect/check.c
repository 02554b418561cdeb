/* Linting a model: runs the geometric stages, then the rules about use, weights and textures. */
#include "inspect/check.h"

#include "base/image/image.h"
#include "base/io/stream.h"
#include "base/threads/pipeline.h"
#include "inspect/finding.h"

#include <inttypes.h>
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

/* Smoothing leaves a few slivers with bad normals, and leaves and cloth are drawn from both sides
 * by doubling their faces. */
static bool is_usual(const mt_checker *checker, mt_warning_code code) {
    const double sliver_share = 0.01;
    return code == MT_W_BAD_NORMAL ? checker->badly_lit_area < sliver_share * checker->area
                                   : code == MT_W_DUPLICATE_FACE &&
                                         checker->back_to_back == checker->tallies[code].count;
}

static mt_location location_of_face(const mt_model *model, uint32_t face) {
    const double share = 1.0 / mt_face_size(model, face);
    mt_dvec3 middle = {0, 0, 0};
    for (uint32_t corner = model->face_starts[face]; corner < model->face_starts[face + 1];
         corner++) {
        const mt_dvec3 position = model->positions[model->corner_positions[corner]];
        middle = mt_dvec3_add(middle, mt_dvec3_scale(position, share));
    }
    return mt_location_at(mt_object_of_face(model, face), middle);
}

/* Messages count faces and positions from 1, as OBJ does. */
static void report_faces(const mt_checker *checker, const mt_context *context) {
    const mt_model *model = checker->model;
    for (size_t i = 0; i < MT_LENGTH(face_rules); i++) {
        const mt_tally *tally = &checker->tallies[face_rules[i].code];
        if (tally->count == 0) {
            continue;
        }
        char face[32], other[64] = "";
        snprintf(face, sizeof face, "face %u", tally->face + 1);
        const uint64_t other_line = line_of(model->face_lines, tally->other);
        if (other_line) {
            snprintf(other, sizeof other, " the face on line %" PRIu64, other_line);
        } else if (tally->other != MT_NONE) {
            snprintf(other, sizeof other, " face %u", tally->other + 1);
        }
        const mt_finding finding = {
            .code = face_rules[i].code,
            .place = mt_at_line(model->path, line_of(model->face_lines, tally->face)),
            .count = tally->count,
            .subject = face,
            .location = location_of_face(model, tally->face),
            .is_usual = is_usual(checker, face_rules[i].code)};
        mt_report_finding(context, &finding, "%s%s", face_rules[i].fault, other);
    }
}

static mt_status check_geometry(const mt_model *model, const mt_context *context) {
    mt_checker checker = {.model = model, .pool = mt_pool_of(context)};
    mt_status status = mt_check_faces(&checker);
    status = status == MT_OK ? mt_check_edges(&checker) : status;
    status = status == MT_OK ? mt_check_shells(&checker) : status;
    if (status == MT_OK) {
        report_faces(&checker, context);
    }
    mt_release(checker.objects);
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
        char position[32];
        snprintf(position, sizeof position, "position %zu", first + 1);
        const mt_finding finding = {
            .code = MT_W_UNUSED_VERTEX,
            .place = mt_at_line(model->path, line_of(model->position_lines, first)),
            .count = count,
            .subject = position,
            .location = mt_location_at(NULL, model->positions[first])};
        mt_report_finding(context, &finding, "is used by nothing");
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
        mt_warn_times(context, MT_W_UNUSED_MATERIAL,
                      mt_place_of_material(model, &model->materials[first]), count,
                      "nothing uses material '%s'", model->materials[first].name);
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
        mt_warn_times(context, MT_W_BAD_TEXTURE, mt_place_of_material(model, first_material), count,
                      "texture '%s' is not a readable image", first_path);
    }
    return MT_OK;
}

mt_status mt_check(const mt_model *model, const mt_check_options *options,
                   const mt_context *context) {
    MT_TRY(check_textures(model, context));
    MT_TRY(check_geometry(model, context));
    MT_TRY(check_position_use(model, context));
    MT_TRY(model->source_weights && !model->rig ? check_source_weights(model, context) : MT_OK);
    MT_TRY(check_material_use(model, context));
    return options ? mt_check_budgets(model, options, context) : MT_OK;
}
