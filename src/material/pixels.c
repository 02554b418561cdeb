#include "material/pixels.h"

#include "base/array.h"
#include "base/cache.h"
#include "base/io/files.h"
#include "base/io/stream.h"

mt_status mt_texture_read(const mt_texture *texture, const mt_context *context,
                          mt_image_file *file) {
    *file = (mt_image_file){texture->data, texture->size, NULL};
    if (!texture->data && texture->found_at) {
        MT_TRY(mt_file_read(texture->found_at, context, &file->read));
        file->data = file->read;
        file->size = mt_count(file->read);
    }
    return MT_OK;
}

static mt_image_traits traits_of(const mt_image *image) {
    enum { GREY_TOLERANCE = 8 }; /* JPEG tints greys a little */
    bool grey = true, has_holes = false, translucent = false;
    for (size_t i = 0; i < mt_pixel_count(image); i++) {
        const uint8_t *pixel = image->pixels + 4 * i;
        grey &= abs(pixel[0] - pixel[1]) <= GREY_TOLERANCE &&
                abs(pixel[1] - pixel[2]) <= GREY_TOLERANCE;
        has_holes |= pixel[3] == 0;
        translucent |= pixel[3] != 0 && pixel[3] != UINT8_MAX;
    }
    const mt_alpha_mode unblended = has_holes ? MT_ALPHA_MASK : MT_ALPHA_OPAQUE;
    return (mt_image_traits){grey, translucent ? MT_ALPHA_BLEND : unblended};
}

/* Work on up to four files, whose result is an array of bytes. */
typedef struct job {
    mt_channel_packing packing;
    const mt_context *context;
    mt_image_file files[4]; /* empty where a channel has the source of the one before */
    mt_image images[4];
    uint8_t *key;
    mt_status (*run)(const struct job *self, uint8_t **result);
} job;

static bool repeats_source(const job *self, size_t i) {
    return i > 0 && self->packing.sources[i] == self->packing.sources[i - 1];
}

/* The key is the files' contents and the choice of channels, which also tells the jobs apart. */
static mt_status read_sources(job *self) {
    for (size_t i = 0; i < 4; i++) {
        const mt_texture *source = self->packing.sources[i];
        mt_image_file *file = &self->files[i];
        if (source && !repeats_source(self, i)) {
            MT_TRY(mt_texture_read(source, self->context, file));
        }
        const uint64_t head[] = {self->packing.channels[i], source != NULL, repeats_source(self, i),
                                 file->size};
        MT_TRY(mt_append(self->key, (const uint8_t *)head, sizeof head));
        MT_TRY(mt_append(self->key, (const uint8_t *)file->data, file->size));
    }
    return MT_OK;
}

static mt_status find_or_run(job *self, uint8_t **result) {
    MT_TRY(read_sources(self));
    mt_cache *cache = mt_files_cache(mt_files_of(self->context));
    bool found;
    MT_TRY(mt_cache_get(cache, self->key, result, &found));
    if (found) {
        return MT_OK;
    }
    for (size_t i = 0; i < 4; i++) {
        const mt_status status = mt_image_decode(self->files[i].data, self->files[i].size,
                                                 self->context, &self->images[i], NULL);
        MT_TRY(status == MT_INVALID_INPUT ? MT_OK : status);
    }
    MT_TRY(self->run(self, result));
    return mt_cache_put(cache, self->key, *result);
}

static mt_status run_job(job *self, uint8_t **result) {
    const mt_status status = find_or_run(self, result);
    for (size_t i = 0; i < 4; i++) {
        mt_release(self->files[i].read);
        mt_image_free(&self->images[i]);
    }
    mt_release(self->key);
    return status;
}

static mt_status find_traits(const job *self, uint8_t **result) {
    const mt_image_traits traits =
        self->images[0].pixels ? traits_of(&self->images[0]) : (mt_image_traits){0};
    return mt_append(*result, (const uint8_t *)&traits, sizeof traits);
}

mt_status mt_texture_traits(const mt_texture *texture, const mt_context *context,
                            mt_image_traits *traits) {
    job self = {.packing = {{texture}, {MT_CHANNEL_RGB}}, .context = context, .run = find_traits};
    uint8_t *result = NULL;
    const mt_status status = run_job(&self, &result);
    *traits = (mt_image_traits){0};
    if (status == MT_OK && result) {
        memcpy(traits, result, sizeof *traits);
    }
    mt_release(result);
    return status;
}

mt_status mt_settle_alpha(mt_pbr_material *pbr, const mt_context *context) {
    const bool is_open = pbr->alpha_mode == MT_ALPHA_AUTO;
    pbr->alpha_mode = is_open ? MT_ALPHA_OPAQUE : pbr->alpha_mode;
    for (size_t i = 0; i < MT_SLOT_COUNT; i++) {
        mt_texture_slot *slot = &pbr->slots[i];
        const bool decides = is_open && i == MT_SLOT_OPACITY;
        if (slot->texture && (decides || slot->channel == MT_CHANNEL_ALPHA_OR_GREY)) {
            mt_image_traits traits;
            MT_TRY(mt_texture_traits(slot->texture, context, &traits));
            slot->channel = mt_resolve_channel(slot->channel, traits.alpha != MT_ALPHA_OPAQUE);
            pbr->alpha_mode = decides ? traits.alpha : pbr->alpha_mode;
        }
    }
    return MT_OK;
}

/* A smaller source is stretched by repeating its pixels. */
static void copy_channel(const mt_image *source, mt_image_channel channel, const mt_image *packed,
                         size_t into) {
    if (channel == MT_CHANNEL_ALPHA_OR_GREY) {
        channel = mt_resolve_channel(channel, traits_of(source).alpha != MT_ALPHA_OPAQUE);
    }
    uint8_t *out = packed->pixels + into;
    for (size_t y = 0; y < packed->height; y++) {
        const uint8_t *row =
            source->pixels + 4 * (y * source->height / packed->height * source->width);
        for (size_t x = 0; x < packed->width; x++, out += 4) {
            *out = mt_pixel_channel(row + 4 * (x * source->width / packed->width), channel);
        }
    }
}

static mt_status encode_packed(const job *self, const mt_image *const sources[4], mt_image packed,
                               uint8_t **result) {
    MT_TRY(mt_allocated(packed.pixels = malloc(4 * mt_pixel_count(&packed))));
    memset(packed.pixels, UINT8_MAX, 4 * mt_pixel_count(&packed));
    for (size_t i = 0; i < 4; i++) {
        if (sources[i]->pixels) {
            copy_channel(sources[i], self->packing.channels[i], &packed, i);
        }
    }
    const mt_status status = mt_image_encode_png(&packed, result);
    mt_image_free(&packed);
    return status;
}

/* The result is the PNG, and then one byte that marks the unusable sources. */
static mt_status pack(const job *self, uint8_t **result) {
    const mt_image *sources[4];
    mt_image packed = {0};
    unsigned unusable = 0;
    for (size_t i = 0; i < 4; i++) {
        sources[i] = i > 0 && repeats_source(self, i) ? sources[i - 1] : &self->images[i];
        unusable |= self->packing.sources[i] && !sources[i]->pixels ? 1U << i : 0;
        packed.width = MT_MAX(packed.width, sources[i]->width);
        packed.height = MT_MAX(packed.height, sources[i]->height);
    }
    MT_TRY(mt_pixel_count(&packed) > 0 ? encode_packed(self, sources, packed, result) : MT_OK);
    return mt_push(*result, (uint8_t)unusable);
}

mt_status mt_pack_channels(const mt_channel_packing *packing, const mt_context *context,
                           uint8_t **png, unsigned *unusable) {
    job self = {.packing = *packing, .context = context, .run = pack};
    MT_TRY(run_job(&self, png));
    *unusable = *png ? (unsigned)mt_pop(*png) : 0U;
    return MT_OK;
}
