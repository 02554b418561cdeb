/* Writing materials, and the textures, samplers and images that they name, each once. */
#ifndef MT_FORMATS_GLTF_WRITE_TEXTURES_H
#define MT_FORMATS_GLTF_WRITE_TEXTURES_H

#include "formats/gltf/write/writer.h"
#include "material/pixels.h"

/* A texture on a later set is left out, since a mesh would need every set before it too. */
enum { MT_GLTF_MAX_UV_SETS = 32 };

/* Looks up what an earlier call made for the key that `format` prints. If `*is_new`, the caller
 * makes it, and stores its index, or MT_NONE, in writer->textures.made[*place]. */
mt_status mt_gltf_find_made(mt_gltf_writer *writer, uint32_t *place, bool *is_new,
                            const char *format, ...) MT_PRINTF(4, 5);

/* These give an index into "images", or MT_NONE if there can be none, and then say why. The first
 * two add no image twice. What is not PNG or JPEG becomes PNG, unless it is to be `undecoded`. */
mt_status mt_gltf_find_image(mt_gltf_writer *writer, const mt_texture *texture, uint32_t *image);
mt_status mt_gltf_find_packed_image(mt_gltf_writer *writer, const mt_channel_packing *packing,
                                    uint32_t *image);
mt_status mt_gltf_add_image(mt_gltf_writer *writer, const mt_texture *texture, bool undecoded,
                            uint32_t *image);

mt_status mt_gltf_image_traits(mt_gltf_writer *writer, const mt_texture *texture,
                               mt_image_traits *traits);

/* Sets `key` of `owner` to a textureInfo that shows the image as the slot does. */
mt_status mt_gltf_set_texture(mt_gltf_writer *writer, json_t *owner, const char *key,
                              const mt_texture_slot *slot, uint32_t image);

/* Sets `*json` to a copy of a material's own JSON, whose textures have been written. */
mt_status mt_gltf_copy_material(mt_gltf_writer *writer, const mt_material *material,
                                mt_gltf_material_use *use, json_t **json);

/* Writes all the samplers, images and textures that came with a material, in their order. */
mt_status mt_gltf_copy_all_textures(mt_gltf_writer *writer, const mt_material *material);

#endif
