/* A .meshbin's materials: their statements, their textures and their typed values. */
#include "formats/blob/records.h"

#include "material/carried.h"
#include "material/pixels.h"
#include "mesh/model.h"
#include "mesh/texture_export.h"

_Static_assert((int)MESHBIN_SPECULAR_MAP == MT_SLOT_SPECULAR &&
                   (int)MESHBIN_BLEND == MT_ALPHA_BLEND,
               "the file stores the library's own values");

static mt_status add_properties(mt_records *out, const mt_property *properties, size_t count,
                                uint32_t *first) {
    *first = mt_record_count(out, MESHBIN_PROPERTIES);
    for (size_t i = 0; i < count; i++) {
        const mt_property *property = &properties[i];
        meshbin_property record = {.first_number = mt_record_count(out, MESHBIN_NUMBERS),
                                   .number_count = (uint32_t)property->number_count};
        MT_TRY(mt_add_string(out, property->key, &record.key));
        MT_TRY(mt_add_string(out, property->text, &record.text));
        MT_TRY(mt_add_records(out, MESHBIN_NUMBERS, property->numbers, property->number_count));
        MT_TRY(mt_add_records(out, MESHBIN_PROPERTIES, &record, 1));
    }
    return MT_OK;
}

static mt_status add_texture(mt_records *out, const mt_texture *texture,
                             mt_texture_export *exporter) {
    const char *path;
    MT_TRY(mt_texture_export_path(exporter, texture, &path));
    meshbin_texture record = {.option_count = (uint32_t)texture->option_count};
    MT_TRY(mt_add_string(out, texture->key, &record.key));
    MT_TRY(mt_add_string(out, path, &record.path));
    MT_TRY(add_properties(out, texture->options, texture->option_count, &record.first_option));
    return mt_add_records(out, MESHBIN_TEXTURES, &record, 1);
}

static meshbin_slot slot_record(mt_slot kind, const mt_texture_slot *slot, uint32_t texture) {
    const mt_sampler *sampler = &slot->sampler;
    const mt_uv_transform *transform = &slot->transform;
    return (meshbin_slot){.kind = kind,
                          .texture = texture,
                          .channel = slot->channel,
                          .flags = slot->color_space == MT_COLOR_SPACE_SRGB ? MESHBIN_SRGB : 0,
                          .uv_set = slot->uv_set,
                          .wrap = {sampler->wrap[0], sampler->wrap[1]},
                          .mag_filter = sampler->mag_filter,
                          .min_filter = sampler->min_filter,
                          .mip_filter = sampler->mip_filter,
                          .offset = {(float)transform->offset[0], (float)transform->offset[1]},
                          .scale = {(float)transform->scale[0], (float)transform->scale[1]},
                          .rotation = (float)transform->rotation};
}

static mt_status add_pbr(mt_records *out, const mt_material *material, uint32_t first_texture) {
    mt_pbr_material pbr = *material->pbr;
    MT_TRY(mt_settle_alpha(&pbr, out->context));
    meshbin_pbr record = {.base_color[3] = (float)pbr.opacity,
                          .metallic = (float)pbr.metallic,
                          .roughness = (float)pbr.roughness,
                          .normal_scale = (float)pbr.normal_scale,
                          .occlusion_strength = (float)pbr.occlusion_strength,
                          .ior = (float)pbr.ior,
                          .clearcoat = (float)pbr.clearcoat,
                          .clearcoat_roughness = (float)pbr.clearcoat_roughness,
                          .alpha_cutoff = (float)pbr.alpha_cutoff,
                          .alpha_mode = pbr.alpha_mode,
                          .flags = (pbr.double_sided ? MESHBIN_DOUBLE_SIDED : 0) |
                                   (pbr.unlit ? MESHBIN_UNLIT : 0),
                          .first_slot = mt_record_count(out, MESHBIN_SLOTS)};
    for (int i = 0; i < 3; i++) {
        record.base_color[i] = (float)pbr.base_color[i];
        record.emission[i] = (float)pbr.emission[i];
        record.specular[i] = (float)pbr.specular[i];
    }
    for (mt_slot kind = 0; kind < MT_SLOT_COUNT; kind++) {
        const mt_texture_slot *slot = &pbr.slots[kind];
        if (slot->texture) {
            const uint32_t texture = first_texture + (uint32_t)(slot->texture - material->textures);
            const meshbin_slot added = slot_record(kind, slot, texture);
            MT_TRY(mt_add_records(out, MESHBIN_SLOTS, &added, 1));
            record.slot_count++;
        }
    }
    return mt_add_records(out, MESHBIN_PBR, &record, 1);
}

static mt_status add_material(mt_records *out, const mt_material *material,
                              mt_texture_export *exporter) {
    meshbin_material record = {.flags = material->defined ? MESHBIN_DEFINED : 0,
                               .value_count = (uint32_t)material->value_count,
                               .first_texture = mt_record_count(out, MESHBIN_TEXTURES),
                               .texture_count = (uint32_t)material->texture_count};
    MT_TRY(mt_add_string(out, material->name, &record.name));
    MT_TRY(add_properties(out, material->values, material->value_count, &record.first_value));
    for (size_t i = 0; i < material->texture_count; i++) {
        MT_TRY(add_texture(out, &material->textures[i], exporter));
    }
    MT_TRY(out->blob->keep ? add_pbr(out, material, record.first_texture) : MT_OK);
    return mt_add_records(out, MESHBIN_MATERIALS, &record, 1);
}

static mt_status list_texture_paths(const uint8_t *bytes, size_t size, mt_names *paths) {
    meshbin_file file;
    const bool opened = meshbin_open(&file, bytes, size) == MESHBIN_OK;
    for (uint64_t i = 0; opened && i < meshbin_count(&file, MESHBIN_TEXTURES); i++) {
        const char *path = meshbin_string(&file, meshbin_texture_at(&file, i)->path);
        uint32_t index;
        MT_TRY(mt_names_intern(paths, path, strlen(path), &index));
    }
    return MT_OK;
}

mt_status mt_add_material_records(mt_records *out) {
    const mt_blob_job *job = out->blob->job;
    mt_texture_export exporter = {.model = job->model,
                                  .output_path = job->path,
                                  .mode = job->options.textures,
                                  .transaction = job->options.transaction,
                                  .context = out->context,
                                  .list_previous = list_texture_paths};
    mt_status status = mt_warn_of_carried_losses(
        job->model->materials, mt_count(job->model->materials), job->path, out->context);
    for (size_t i = 0; i < mt_count(job->model->materials) && status == MT_OK; i++) {
        status = add_material(out, &job->model->materials[i], &exporter);
    }
    mt_texture_export_free(&exporter);
    return status;
}
