/* Materials, which both formats give in Phong's terms. A texture takes the place of its colour. */
#include "base/text/text.h"
#include "formats/assimp/reader.h"
#include "material/pbr.h"

static double finite_or(float value, double fallback) {
    return isfinite(value) ? value : fallback;
}

static mt_status read_image(assimp_reader *reader, const assimp_map *map, mt_texture *texture) {
    const assimp_dump *dump = &reader->dump;
    *texture = (mt_texture){.path = dump->strings[map->path]};
    if (map->image == MT_NONE || dump->images[map->image].count == 0) {
        return MT_OK;
    }
    uint8_t ***images = &reader->scene->model->images;
    const assimp_range bytes = dump->images[map->image];
    if (reader->images[map->image] == MT_NONE) {
        reader->images[map->image] = (uint32_t)mt_count(*images);
        MT_TRY(mt_embed_image(images, dump->image_bytes + bytes.first, bytes.count, texture));
    }
    *texture = (mt_texture){.path = *texture->path ? texture->path : "image",
                            .data = (*images)[reader->images[map->image]],
                            .size = bytes.count};
    return MT_OK;
}

static mt_texture_slot slot_of(const assimp_reader *reader, const assimp_part *part,
                               const assimp_map *map, const mt_texture *texture) {
    mt_texture_slot slot = mt_slot_of(texture);
    /* assimp closes up the gaps between a mesh's sets, but leaves a map the file's number. */
    const uint32_t set = map->uv_set - (reader->collada ? reader->collada->first_uv_set : 0);
    slot.uv_set =
        set < ASSIMP_SETS && part->attributes[ASSIMP_TEXCOORDS + set] != MT_NONE ? set : 0;
    slot.transform = mt_uv_transform_flip(
        (mt_uv_transform){{finite_or(map->offset[0], 0), finite_or(map->offset[1], 0)},
                          {finite_or(map->scale[0], 1), finite_or(map->scale[1], 1)},
                          finite_or(map->rotation, 0)});
    slot.sampler.wrap[0] = (mt_wrap)map->wraps[0];
    slot.sampler.wrap[1] = (mt_wrap)map->wraps[1];
    return slot;
}

static void read_values(const assimp_reader *reader, const assimp_material *from,
                        mt_phong_material *phong) {
    for (size_t i = 0; i < 3; i++) {
        phong->ambient[i] = finite_or(from->ambient[i], 0);
        phong->specular[i] = finite_or(from->specular[i], 0);
        phong->diffuse[i] =
            phong->slots[MT_SLOT_BASE_COLOR].texture ? 1 : finite_or(from->diffuse[i], 1);
        phong->emission[i] =
            phong->slots[MT_SLOT_EMISSION].texture ? 1 : finite_or(from->emission[i], 0);
    }
    phong->shininess = fmin(fmax(from->shininess, 0), 1000);
    phong->double_sided = from->double_sided;
    phong->opacity = finite_or(reader->collada ? from->opacity : from->diffuse[3], 1);
    if (phong->slots[MT_SLOT_OPACITY].texture) {
        phong->slots[MT_SLOT_OPACITY].channel = MT_CHANNEL_ALPHA_OR_GREY;
        phong->opacity = 1;
    } else if (phong->opacity == 0) {
        /* Several exporters take Collada's transparency to mean the opposite of what it does. */
        mt_note(reader->context, MT_W_REPAIRED, reader->where,
                "material '%s' would be invisible, and is taken to be opaque",
                reader->dump.strings[from->name]);
        phong->opacity = 1;
    }
}

/* A constant material has only its emission to show. */
static mt_status define_unlit(mt_material *material, const mt_phong_material *phong,
                              mt_place where) {
    mt_pbr_material pbr = mt_default_pbr;
    memcpy(pbr.base_color, phong->emission, sizeof pbr.base_color);
    pbr.slots[MT_SLOT_BASE_COLOR] = phong->slots[MT_SLOT_EMISSION];
    pbr.slots[MT_SLOT_OPACITY] = phong->slots[MT_SLOT_OPACITY];
    pbr.opacity = phong->opacity;
    pbr.alpha_mode = phong->opacity < 1 ? MT_ALPHA_BLEND : MT_ALPHA_AUTO;
    pbr.double_sided = phong->double_sided;
    pbr.unlit = true;
    return mt_material_define_pbr(material, &pbr, where);
}

static mt_status define(assimp_reader *reader, const assimp_part *part, mt_material *material) {
    const assimp_material *from = &reader->dump.materials[part->material];
    mt_texture textures[MT_SLOT_COUNT];
    mt_phong_material phong = {0};
    for (size_t i = 0; i < MT_SLOT_COUNT; i++) {
        if (from->maps[i].path != MT_NONE) {
            MT_TRY(read_image(reader, &from->maps[i], &textures[i]));
            phong.slots[i] =
                slot_of(reader, part, &from->maps[i], *textures[i].path ? &textures[i] : NULL);
        }
    }
    read_values(reader, from, &phong);
    /* DirectX multiplies all light by the texture, even what the surface gives off. */
    if (!reader->collada && !mt_is_black(phong.emission) &&
        !phong.slots[MT_SLOT_EMISSION].texture) {
        phong.slots[MT_SLOT_EMISSION] = phong.slots[MT_SLOT_BASE_COLOR];
    }
    MT_TRY(from->unlit && !phong.slots[MT_SLOT_BASE_COLOR].texture
               ? define_unlit(material, &phong, reader->where)
               : mt_material_define_phong(material, &phong, reader->where));
    return mt_material_locate_textures(material, reader->where, reader->options, reader->context);
}

/* DirectX repeats a material in each mesh. Gives the scene's one that is the same, or MT_NONE. */
static uint32_t find_twin(const assimp_reader *reader, const assimp_material *wanted) {
    char *const *strings = reader->dump.strings;
    const char *name = strings[wanted->name];
    const uint32_t twin = mt_names_find(&reader->scene->model->material_names, name, strlen(name));
    if (twin == MT_NONE) {
        return MT_NONE;
    }
    assimp_material other = reader->dump.materials[reader->material_sources[twin]];
    other.name = wanted->name;
    for (size_t i = 0; i < MT_SLOT_COUNT; i++) {
        const uint32_t a = other.maps[i].path, b = wanted->maps[i].path;
        other.maps[i].path =
            a != MT_NONE && b != MT_NONE && !strcmp(strings[a], strings[b]) ? b : a;
    }
    return memcmp((const void *)&other, (const void *)wanted, sizeof other) == 0 ? twin : MT_NONE;
}

mt_status mt_assimp_read_material(assimp_reader *reader, const assimp_part *part,
                                  uint32_t *material) {
    *material = MT_NONE;
    const assimp_dump *dump = &reader->dump;
    const char *name =
        part->material == MT_NONE ? "" : dump->strings[dump->materials[part->material].name];
    /* These are what assimp gives to a file that has no materials. */
    if (!*name || strcmp(name, "DefaultMaterial") == 0) {
        return MT_OK;
    }
    mt_model *model = reader->scene->model;
    uint32_t *made = &reader->materials[part->material];
    *made = *made == MT_NONE ? find_twin(reader, &dump->materials[part->material]) : *made;
    if (*made == MT_NONE) {
        MT_TRY(mt_push(reader->material_sources, part->material));
        mt_warn_unless_utf8(reader->context, reader->where, name);
        MT_TRY(mt_model_add_material(model, name, made));
        MT_TRY(define(reader, part, &model->materials[*made]));
    }
    *material = *made;
    return MT_OK;
}
