#include "formats/usd/read/shading.h"

#include "base/io/path.h"
#include "base/math/trig.h"
#include "base/text/number_print.h"
#include "base/text/text.h"
#include "material/pbr.h"

enum { MOST_CONNECTIONS = 32 };

mt_status mt_usd_follow(usd_reader *reader, const usd_prim *prim, const char *property,
                        usd_source *source) {
    *source = (usd_source){0};
    for (size_t i = 0; prim && i < MOST_CONNECTIONS; i++) {
        if (i > 0 && mt_usd_is_a(prim, "Shader") && !mt_starts_with(property, "inputs:")) {
            source->shader = prim;
            source->output = property;
            break;
        }
        const usd_value *value;
        usd_path next;
        MT_TRY(mt_usd_get(reader, prim, property, &value));
        if (value) {
            *source = (usd_source){.value = value, .value_owner = prim, .value_name = property};
        }
        MT_TRY(mt_usd_first_path(&reader->stage, prim, property, USD_KEY_CONNECTIONS, &next));
        prim = mt_usd_prim_at(&reader->stage, next);
        property = prim ? reader->store->paths[next].name : NULL;
    }
    return MT_OK;
}

mt_status mt_usd_input_numbers(usd_reader *reader, const usd_prim *shader, const char *input,
                               uint32_t width, double *numbers) {
    usd_source source;
    MT_TRY(mt_usd_follow(reader, shader, input, &source));
    const usd_value *value = source.value;
    for (size_t i = 0;
         value && value->width >= width && mt_usd_count(value, value->width) == 1 && i < width;
         i++) {
        const double number = mt_usd_number(value, i);
        numbers[i] = fabs(number) <= FLT_MAX ? mt_float_as_decimal((float)number) : numbers[i];
    }
    return MT_OK;
}

static mt_status input_name(usd_reader *reader, const usd_prim *shader, const char *input,
                            const char **name) {
    usd_source source;
    MT_TRY(mt_usd_follow(reader, shader, input, &source));
    *name = mt_usd_name(source.value, "");
    return MT_OK;
}

bool mt_usd_is_shader(const usd_reader *reader, const usd_prim *shader, const char *id) {
    return shader && strstr(mt_usd_name(mt_usd_uniform(reader, shader, "info:id"), ""), id);
}

mt_status mt_usd_read_varname(usd_reader *reader, const usd_prim *shader, const char **name) {
    return input_name(reader, shader, "inputs:varname", name);
}

static mt_status add_texture(usd_reader *reader, usd_file *layer, const char *asset,
                             const usd_file *packaged) {
    MT_TRY(mt_push(reader->textures, (mt_texture){0}));
    mt_texture *texture = &mt_last(reader->textures);
    char *path;
    MT_TRY(mt_text_copy(packaged ? packaged->member : asset, &path));
    mt_path_use_slashes(path);
    texture->path = path;
    if (packaged) {
        return mt_embed_image(&reader->scene->model->images, packaged->bytes.data,
                              packaged->bytes.size, texture);
    }
    return mt_texture_locate(texture, mt_usd_disk_place(layer), reader->stage.files.options,
                             reader->store->context);
}

/* A path is relative to the layer that holds it. */
static mt_status find_texture(usd_reader *reader, const usd_source *file, uint32_t *texture) {
    const char *asset = mt_usd_name(file->value, "");
    *texture = MT_NONE;
    if (!asset[0] || strstr(asset, "<UDIM>")) {
        return asset[0] ? mt_usd_skip(reader->store, "the UDIM texture '%s'", asset) : MT_OK;
    }
    usd_file *layer =
        mt_usd_attribute(&reader->stage, file->value_owner, file->value_name).source->file;
    usd_file *packaged;
    uint32_t *known;
    MT_TRY(mt_usd_find_packaged(&reader->stage.files, layer, asset, &packaged));
    MT_TRY(mt_usd_recall_words(reader, &known, USD_MEMO_TEXTURE,
                               (uintptr_t)(packaged ? packaged : layer),
                               packaged ? 0 : (uintptr_t)asset));
    if (*known == MT_NONE) {
        *known = (uint32_t)mt_count(reader->textures);
        MT_TRY(add_texture(reader, layer, asset, packaged));
    }
    *texture = *known;
    return MT_OK;
}

static mt_status read_coordinates(usd_reader *reader, const usd_prim *texture,
                                  const usd_primvars *primvars, mt_texture_slot *slot) {
    usd_source source;
    MT_TRY(mt_usd_follow(reader, texture, "inputs:st", &source));
    if (mt_usd_is_shader(reader, source.shader, "UsdTransform2d")) {
        mt_uv_transform transform = slot->transform;
        const usd_prim *shader = source.shader;
        MT_TRY(mt_usd_input_numbers(reader, shader, "inputs:translation", 2, transform.offset));
        MT_TRY(mt_usd_input_numbers(reader, shader, "inputs:scale", 2, transform.scale));
        MT_TRY(mt_usd_input_numbers(reader, shader, "inputs:rotation", 1, &transform.rotation));
        transform.rotation *= MT_PI / 180;
        slot->transform = mt_uv_transform_flip(transform);
        MT_TRY(mt_usd_follow(reader, shader, "inputs:in", &source));
    }
    const char *name = "";
    MT_TRY(source.shader ? mt_usd_read_varname(reader, source.shader, &name) : MT_OK);
    for (uint32_t set = 0; set < primvars->uv_set_count; set++) {
        slot->uv_set = strcmp(primvars->uv_sets[set].name, name) == 0 ? set : slot->uv_set;
    }
    return MT_OK;
}

static mt_image_channel channel_of(const char *output) {
    static const char *const outputs[] = {"outputs:r", "outputs:g", "outputs:b", "outputs:a"};
    for (unsigned i = 0; i < MT_LENGTH(outputs); i++) {
        if (strcmp(output, outputs[i]) == 0) {
            return MT_CHANNEL_RED + i;
        }
    }
    return MT_CHANNEL_RGB;
}

mt_status mt_usd_read_sampling(usd_reader *reader, const usd_source *source,
                               const usd_primvars *primvars, usd_sampling *sampling) {
    const usd_prim *shader = source->shader;
    *sampling = (usd_sampling){.slot = mt_slot_of(NULL), .scale = {1, 1, 1, 1}};
    sampling->slot.channel = channel_of(source->output);
    for (int axis = 0; axis < 2; axis++) {
        const char *wrap;
        MT_TRY(input_name(reader, shader, axis == 0 ? "inputs:wrapS" : "inputs:wrapT", &wrap));
        const bool clamps = strcmp(wrap, "clamp") == 0 || strcmp(wrap, "black") == 0;
        sampling->slot.sampler.wrap[axis] = clamps                        ? MT_WRAP_CLAMP
                                            : strcmp(wrap, "mirror") == 0 ? MT_WRAP_MIRROR
                                                                          : MT_WRAP_REPEAT;
    }
    usd_source file;
    MT_TRY(mt_usd_input_numbers(reader, shader, "inputs:scale", 4, sampling->scale));
    MT_TRY(mt_usd_input_numbers(reader, shader, "inputs:bias", 4, sampling->bias));
    MT_TRY(read_coordinates(reader, shader, primvars, &sampling->slot));
    MT_TRY(mt_usd_follow(reader, shader, "inputs:file", &file));
    return find_texture(reader, &file, &sampling->texture);
}
