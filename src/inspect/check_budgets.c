/* Holding a model's counts, and the sizes of its textures, to budgets. */
#include "inspect/check.h"
#include "inspect/finding.h"
#include "material/material.h"
#include "material/pixels.h"

#include <inttypes.h>

static void hold_to(const uint64_t *budget, uint64_t count, mt_warning_code code, const char *what,
                    const mt_model *model, const mt_context *context) {
    if (budget && count > *budget) {
        mt_warn(context, code, mt_in_file(model->path),
                "the %s is %" PRIu64 ", and the budget is %" PRIu64, what, count, *budget);
    }
}

static mt_status check_mesh_counts(const mt_model *model, const mt_check_options *options,
                                   const mt_context *context) {
    if (!options->max_triangles && !options->max_vertices && !options->max_submeshes) {
        return MT_OK;
    }
    mt_summary *summary;
    MT_TRY(mt_summarize(model, context, &summary));
    hold_to(options->max_triangles, summary->triangles, MT_W_MAX_TRIANGLES, "triangle count", model,
            context);
    hold_to(options->max_vertices, summary->vertices, MT_W_MAX_VERTICES, "vertex count", model,
            context);
    hold_to(options->max_submeshes, summary->submesh_count, MT_W_MAX_SUBMESHES, "submesh count",
            model, context);
    mt_summary_free(summary);
    return MT_OK;
}

/* Weights that await a rig count too. */
static mt_status check_weight_counts(const mt_model *model, uint64_t budget,
                                     const mt_context *context) {
    mt_weight_table awaiting = {0};
    const bool has_rig = model->rig || !model->source_weights;
    const mt_status status =
        has_rig ? MT_OK
                : mt_weight_table_of_source_weights(model->source_weights,
                                                    mt_count(model->positions), &awaiting, NULL);
    const mt_weight_table *table = has_rig ? &model->weights : &awaiting;
    mt_finding finding = {
        .code = MT_W_MAX_WEIGHTS, .place = mt_in_file(model->path), .subject = "a vertex"};
    uint32_t worst = 0, most = 0;
    for (uint32_t row = 0; status == MT_OK && row < mt_weight_row_count(table); row++) {
        const uint32_t count = mt_influences_at(table, row).count;
        finding.count += count > budget;
        worst = count > most ? row : worst;
        most = MT_MAX(most, count);
    }
    if (finding.count > 0) {
        finding.location =
            mt_location_at(mt_object_of_position(model, worst), model->positions[worst]);
        mt_report_finding(context, &finding, "has %u weights, and the budget is %" PRIu64, most,
                          budget);
    }
    mt_weight_table_free(&awaiting);
    return status;
}

static uint32_t number_at(const uint8_t *bytes, bool big_endian) {
    uint32_t number = 0;
    for (size_t i = 0; i < 4; i++) {
        number = number << 8 | bytes[big_endian ? i : 3 - i];
    }
    return number;
}

/* PNG is the usual format, and the decoder knows neither of the other two. */
static bool read_header(const mt_image_file *file, uint32_t *side) {
    static const struct {
        const char *extension;
        size_t offset; /* of two 32-bit sides */
        bool big_endian;
    } headers[] = {{"png", 16, true}, {"dds", 12, false}, {"ktx2", 20, false}};
    const char *extension = mt_image_extension(file->data, file->size);
    for (size_t i = 0; extension && i < MT_LENGTH(headers); i++) {
        if (strcmp(extension, headers[i].extension) == 0 && file->size >= headers[i].offset + 8) {
            const uint8_t *sides = (const uint8_t *)file->data + headers[i].offset;
            *side = MT_MAX(number_at(sides, headers[i].big_endian),
                           number_at(sides + 4, headers[i].big_endian));
            return true;
        }
    }
    return false;
}

static mt_status check_texture_size(const mt_texture *texture, mt_place place, uint64_t budget,
                                    const mt_context *context) {
    mt_image_file file;
    mt_status status = mt_texture_read(texture, context, &file);
    uint32_t side = 0;
    const char *problem = NULL;
    if (status == MT_OK && !read_header(&file, &side)) {
        mt_image image = {0};
        status = mt_image_decode(file.data, file.size, context, &image, &problem);
        side = MT_MAX(image.width, image.height);
        mt_image_free(&image);
    }
    mt_release(file.read);
    if (status == MT_INVALID_INPUT && problem) {
        mt_warn(context, MT_W_MAX_TEXTURE_SIZE, place, "texture '%s' cannot be measured: %s",
                texture->path, problem);
        return MT_OK;
    }
    if (status == MT_OK && side > budget) {
        mt_warn(context, MT_W_MAX_TEXTURE_SIZE, place,
                "texture '%s' has a side of %u pixels, and the budget is %" PRIu64, texture->path,
                side, budget);
    }
    return status;
}

static mt_status check_texture_sizes(const mt_model *model, uint64_t budget, mt_names *seen,
                                     const mt_context *context) {
    for (size_t m = 0; m < mt_count(model->materials); m++) {
        const mt_material *material = &model->materials[m];
        for (size_t t = 0; t < material->texture_count; t++) {
            const mt_texture *texture = &material->textures[t];
            const size_t known = mt_count(seen->list);
            uint32_t image;
            MT_TRY(mt_number_image(seen, texture, &image));
            const bool is_first = image == known && !mt_texture_is_missing(texture);
            MT_TRY(is_first ? check_texture_size(texture, mt_place_of_material(model, material),
                                                 budget, context)
                            : MT_OK);
        }
    }
    return MT_OK;
}

mt_status mt_check_budgets(const mt_model *model, const mt_check_options *options,
                           const mt_context *context) {
    MT_TRY(check_mesh_counts(model, options, context));
    hold_to(options->max_joints, mt_rig_joint_count(model->rig), MT_W_MAX_JOINTS, "joint count",
            model, context);
    hold_to(options->max_materials, mt_count(model->materials), MT_W_MAX_MATERIALS,
            "material count", model, context);
    MT_TRY(options->max_weights ? check_weight_counts(model, *options->max_weights, context)
                                : MT_OK);
    mt_names seen = {0};
    const mt_status status =
        options->max_texture_size
            ? check_texture_sizes(model, *options->max_texture_size, &seen, context)
            : MT_OK;
    mt_names_free(&seen);
    return status;
}
