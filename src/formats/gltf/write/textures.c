/* Writes a typed slot as a texture, a sampler and a transform. */
#include "formats/gltf/write/textures.h"

#include "material/sampler.h"

/* Gives `sampler` the members that differ from the defaults. */
static mt_status describe_sampler(mt_sampler values, json_t *sampler) {
    double numbers[MT_GL_SAMPLER_SIZE], defaults[MT_GL_SAMPLER_SIZE];
    mt_sampler_to_gl(values, numbers);
    mt_sampler_to_gl((mt_sampler){0}, defaults);
    for (size_t i = 0; i < MT_GL_SAMPLER_SIZE; i++) {
        if (numbers[i] != defaults[i]) {
            MT_TRY(mt_gltf_set(sampler, mt_gl_sampler_member(i), json_integer((int)numbers[i])));
        }
    }
    return MT_OK;
}

static mt_status set_sampler(mt_gltf_writer *writer, json_t *texture, mt_sampler values) {
    if (memcmp(&values, &(mt_sampler){0}, sizeof values) == 0) {
        return MT_OK;
    }
    json_t *sampler = json_object();
    uint32_t index;
    MT_TRY(mt_gltf_add(writer, "samplers", sampler, &index));
    MT_TRY(describe_sampler(values, sampler));
    return mt_gltf_set(texture, "sampler", json_integer(index));
}

static mt_status find_texture(mt_gltf_writer *writer, uint32_t image, mt_sampler sampler,
                              uint32_t *index) {
    uint32_t place;
    bool is_new;
    MT_TRY(mt_gltf_find_made(writer, &place, &is_new, "texture %u %u%u%u%u%u", image,
                             sampler.wrap[0], sampler.wrap[1], sampler.mag_filter,
                             sampler.min_filter, sampler.mip_filter));
    if (is_new) {
        json_t *texture = json_pack("{sI}", "source", (json_int_t)image);
        MT_TRY(mt_gltf_add(writer, "textures", texture, &writer->textures.made[place]));
        MT_TRY(set_sampler(writer, texture, sampler));
    }
    *index = writer->textures.made[place];
    return MT_OK;
}

static float finite_float(double number) {
    return isnan(number) ? 0 : (float)fmax(fmin(number, FLT_MAX), -FLT_MAX);
}

static mt_status set_transform(mt_gltf_writer *writer, json_t *info, const mt_uv_transform *from) {
    const float scale[] = {finite_float(from->scale[0]), finite_float(from->scale[1])};
    const float offset[] = {finite_float(from->offset[0]), finite_float(from->offset[1])};
    const float rotation = finite_float(from->rotation);
    if (scale[0] == 1 && scale[1] == 1 && offset[0] == 0 && offset[1] == 0 && rotation == 0) {
        return MT_OK;
    }
    return mt_gltf_set_extension(writer, info, "KHR_texture_transform",
                                 json_pack("{so so so}", "offset", mt_json_floats(offset, 2),
                                           "rotation", mt_json_float(rotation), "scale",
                                           mt_json_floats(scale, 2)));
}

mt_status mt_gltf_set_texture(mt_gltf_writer *writer, json_t *owner, const char *key,
                              const mt_texture_slot *slot, uint32_t image) {
    uint32_t index;
    MT_TRY(find_texture(writer, image, slot->sampler, &index));
    json_t *info = json_pack("{sI}", "index", (json_int_t)index);
    MT_TRY(mt_gltf_set(owner, key, info));
    MT_TRY(slot->uv_set > 0 ? mt_gltf_set(info, "texCoord", json_integer(slot->uv_set)) : MT_OK);
    return set_transform(writer, info, &slot->transform);
}
