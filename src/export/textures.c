#include "export/textures.h"

#include "base/cache.h"
#include "base/io/files.h"
#include "base/io/path.h"
#include "base/text/text.h"
#include "base/threads/pipeline.h"
#include "material/bake_image.h"
#include "material/carried.h"
#include "material/material.h"
#include "material/pixels.h"
#include "mesh/model.h"

#include <meshtool/format.h>

#include <jansson.h>

/* One image, and what its users need of it. */
typedef struct source {
    const mt_texture *texture; /* its first user */
    mt_image_recipe recipe;
    bool has_slot;
    uint8_t *file; /* the new one; NULL if it stays as it is */
} source;

typedef struct baking {
    mt_model *model;
    const mt_export_options *options;
    const mt_context *context;
    mt_names keys; /* one for each source */
    source *sources;
    uint32_t *users; /* per texture of each material in turn: its source, or MT_NONE */
} baking;

static mt_status find_source(baking *job, const mt_texture *texture, uint32_t *index) {
    *index = MT_NONE;
    if (mt_texture_is_missing(texture)) {
        return MT_OK;
    }
    MT_TRY(mt_number_image(&job->keys, texture, index));
    return *index < mt_count(job->sources) ? MT_OK
                                           : mt_push(job->sources, (source){.texture = texture});
}

static mt_status note_slot(const baking *job, const mt_pbr_material *pbr, mt_slot which,
                           source *image) {
    const mt_texture_slot *slot = &pbr->slots[which];
    mt_image_traits traits = {0};
    MT_TRY(which == MT_SLOT_BUMP ? mt_texture_traits(slot->texture, job->context, &traits) : MT_OK);
    const bool is_normal_map = which == MT_SLOT_NORMAL || (which == MT_SLOT_BUMP && !traits.grey);
    const mt_image_channel channel = is_normal_map ? MT_CHANNEL_RGB
                                     : traits.grey && slot->channel == MT_CHANNEL_RGB
                                         ? MT_CHANNEL_GREY
                                         : slot->channel;
    mt_image_recipe *recipe = &image->recipe;
    recipe->is_normal_map = is_normal_map && (!image->has_slot || recipe->is_normal_map);
    recipe->channel = !image->has_slot || recipe->channel == channel ? channel : MT_CHANNEL_RGB;
    recipe->is_srgb |= slot->color_space == MT_COLOR_SPACE_SRGB && channel == MT_CHANNEL_RGB;
    image->has_slot = true;
    if (which == MT_SLOT_OPACITY && pbr->alpha_mode != MT_ALPHA_OPAQUE) {
        recipe->alpha_is_opacity |= channel == MT_CHANNEL_ALPHA;
    }
    if (which == MT_SLOT_OPACITY && pbr->alpha_mode == MT_ALPHA_MASK && pbr->opacity > 0 &&
        channel != MT_CHANNEL_RGB) {
        recipe->tested_channel = channel;
        recipe->cutoff = (float)MT_MIN(pbr->alpha_cutoff / pbr->opacity, 1);
    }
    return MT_OK;
}

static mt_status note_material(baking *job, const mt_material *material) {
    const size_t first = mt_count(job->users);
    for (size_t i = 0; i < material->texture_count; i++) {
        uint32_t index;
        MT_TRY(find_source(job, &material->textures[i], &index));
        MT_TRY(mt_push(job->users, index));
    }
    mt_pbr_material pbr = *material->pbr;
    MT_TRY(mt_settle_alpha(&pbr, job->context));
    for (mt_slot which = 0; which < MT_SLOT_COUNT; which++) {
        const mt_texture *texture = pbr.slots[which].texture;
        const uint32_t index = texture && job->users
                                   ? job->users[first + (size_t)(texture - material->textures)]
                                   : MT_NONE;
        MT_TRY(index == MT_NONE ? MT_OK : note_slot(job, &pbr, which, &job->sources[index]));
    }
    /* Nobody can look inside a DDS later. A material with a texture owns its typed values. */
    if (job->options->compress_textures && material->texture_count > 0) {
        *(mt_pbr_material *)material->pbr = pbr;
    }
    return MT_OK;
}

static mt_status make_key(const mt_image_recipe *recipe, mt_image_file file, uint8_t **key) {
    const double head[] = {
        recipe->max_side,         recipe->compress, recipe->is_srgb,        recipe->is_normal_map,
        recipe->alpha_is_opacity, recipe->channel,  recipe->tested_channel, recipe->cutoff};
    MT_TRY(mt_append(*key, (const uint8_t *)head, sizeof head));
    return mt_append(*key, (const uint8_t *)file.data, file.size);
}

static mt_status bake_file(const baking *job, source *each, mt_image_file file,
                           const uint8_t *key) {
    mt_cache *cache = mt_files_cache(mt_files_of(job->context));
    bool found;
    MT_TRY(mt_cache_get(cache, key, &each->file, &found));
    const char *extension = mt_image_extension(file.data, file.size);
    const bool is_ready =
        extension && strcmp(extension, "dds") == 0 && job->options->max_texture_size == 0;
    if (found || is_ready) {
        return MT_OK;
    }
    mt_image image;
    const char *problem;
    mt_status status = mt_image_decode(file.data, file.size, job->context, &image, &problem);
    if (status == MT_INVALID_INPUT) {
        mt_warn(job->context, MT_W_BAD_TEXTURE, mt_in_file(job->model->path),
                "the texture '%s' stays as it is: %s", each->texture->path, problem);
        return MT_OK;
    }
    MT_TRY(status);
    if (each->recipe.compress || MT_MAX(image.width, image.height) > each->recipe.max_side) {
        status = mt_bake_image(&image, &each->recipe, mt_pool_of(job->context), &each->file);
    }
    mt_image_free(&image);
    MT_TRY(status);
    return mt_cache_put(cache, key, each->file);
}

static mt_status bake_source(const baking *job, source *each) {
    const uint32_t limit = job->options->max_texture_size;
    each->recipe.max_side = limit > 0 ? MT_MIN(limit, MT_MAX_IMAGE_SIDE) : MT_MAX_IMAGE_SIDE;
    each->recipe.compress = job->options->compress_textures;
    each->recipe.is_srgb |= !each->has_slot;
    mt_image_file file;
    uint8_t *key = NULL;
    mt_status status = mt_texture_read(each->texture, job->context, &file);
    if (status == MT_OK) {
        status = make_key(&each->recipe, file, &key);
    }
    if (status == MT_OK) {
        status = bake_file(job, each, file, key);
    }
    mt_release(key);
    mt_release(file.read);
    return status;
}

static mt_status rename_texture(mt_texture *texture, const source *image) {
    char *stem = mt_path_stem(texture->path);
    char *path =
        stem ? mt_text_format("%s.%s", stem, image->recipe.compress ? "dds" : "png") : NULL;
    free(stem);
    MT_TRY(mt_allocated(path));
    mt_free_const(texture->path);
    texture->path = path;
    return MT_OK;
}

/* An image of one channel has it in red, whichever the source had it in. */
static mt_status read_from_red(const mt_material *material, mt_texture *texture) {
    mt_pbr_material *pbr = (mt_pbr_material *)material->pbr;
    for (size_t i = 0; i < MT_SLOT_COUNT; i++) {
        if (pbr->slots[i].texture == texture) {
            pbr->slots[i].channel = MT_CHANNEL_RED;
        }
    }
    mt_property *option = (mt_property *)mt_texture_option(texture, "imfchan");
    if (!option) {
        return mt_texture_add_option(texture, &(mt_property){.key = "imfchan", .text = "r"});
    }
    mt_free_const(option->text);
    return mt_allocated(option->text = strdup("r"));
}

/* The model takes over the new files. */
static mt_status replace_textures(baking *job, size_t first_image) {
    mt_model *model = job->model;
    const uint32_t *user = job->users;
    for (size_t m = 0; m < mt_count(model->materials); m++) {
        const mt_material *material = &model->materials[m];
        for (size_t t = 0; t < material->texture_count; t++, user++) {
            const uint8_t *file = *user == MT_NONE ? NULL : model->images[first_image + *user];
            if (mt_count(file) == 0) {
                continue;
            }
            const source *image = &job->sources[*user];
            mt_texture *texture = (mt_texture *)&material->textures[t];
            MT_TRY(rename_texture(texture, image));
            texture->data = file;
            texture->size = mt_count(file);
            const bool is_red = image->recipe.compress && image->recipe.channel != MT_CHANNEL_RGB;
            MT_TRY(is_red ? read_from_red(material, texture) : MT_OK);
        }
    }
    return MT_OK;
}

/* A carried image takes the recipe of the materials' own copy of the same file. */
static mt_status bake_like_its_copy(const baking *job, source *carried) {
    const mt_texture *mine = carried->texture;
    for (size_t i = 0; i < mt_count(job->sources); i++) {
        const mt_texture *other = job->sources[i].texture;
        if (mine->data ? other->size == mine->size && other->data &&
                             memcmp(other->data, mine->data, mine->size) == 0
                       : mt_same_image(mine, other)) {
            carried->recipe = job->sources[i].recipe;
            break;
        }
    }
    carried->has_slot = true;
    return bake_source(job, carried);
}

/* glTF output writes a glTF source's images from its own list, those of extensions among them. */
static mt_status bake_carried(const baking *job, mt_carried_materials *carried) {
    for (size_t i = 0; i < mt_count(carried->images); i++) {
        mt_texture *texture = &carried->images[i];
        source each = {.texture = texture};
        mt_status status = mt_texture_is_missing(texture) ? MT_OK : bake_like_its_copy(job, &each);
        if (status == MT_OK && mt_count(each.file) > 0) {
            mt_release_const(texture->data);
            texture->data = each.file;
            texture->size = mt_count(each.file);
            each.file = NULL;
            json_object_del(json_array_get(json_object_get(carried->lists, "images"), i),
                            "mimeType");
            status = rename_texture(texture, &each);
        }
        mt_release(each.file);
        MT_TRY(status);
    }
    return MT_OK;
}

static mt_status bake_all(baking *job) {
    mt_model *model = job->model;
    mt_carried_materials *carried = NULL;
    for (size_t i = 0; i < mt_count(model->materials); i++) {
        MT_TRY(note_material(job, &model->materials[i]));
        carried = model->materials[i].carried ? model->materials[i].carried : carried;
    }
    const size_t first_image = mt_count(model->images);
    for (size_t i = 0; i < mt_count(job->sources); i++) {
        MT_TRY(bake_source(job, &job->sources[i]));
        MT_TRY(mt_push(model->images, job->sources[i].file));
        job->sources[i].file = NULL;
    }
    if (carried && mt_format_has(job->options->write.format, MT_TRAIT_COMPRESSION)) {
        MT_TRY(bake_carried(job, carried));
    }
    return replace_textures(job, first_image);
}

mt_status mt_bake_textures(mt_model *model, const mt_export_options *options,
                           const mt_context *context) {
    baking job = {.model = model, .options = options, .context = context};
    const mt_status status = bake_all(&job);
    for (size_t i = 0; i < mt_count(job.sources); i++) {
        mt_release(job.sources[i].file);
    }
    mt_names_free(&job.keys);
    mt_release(job.sources);
    mt_release(job.users);
    return status;
}
