/* The image that a texture shows: embedded in a Video object, or in a file of its own. */
#ifndef MT_FORMATS_FBX_MATERIALS_IMAGES_H
#define MT_FORMATS_FBX_MATERIALS_IMAGES_H

#include "formats/fbx/reader.h"

/* The videos that embed an image, by path. Of several with one path, only one has the bytes. A
 * video's `made` is its image in the model. Zeroed is ready. */
typedef struct fbx_images {
    bool listed;
    mt_names paths;
    uint32_t *videos; /* objects */
} fbx_images;

/* Sets the path, and any embedded bytes. The path is "" if the texture names no image. */
mt_status mt_fbx_find_image(fbx_reader *reader, fbx_images *images, const fbx_object *texture,
                            mt_texture *image);

/* Finds the files of a material's textures. One that is missing only warns. */
mt_status mt_fbx_locate_images(const fbx_reader *reader, mt_material *material);

void mt_fbx_images_free(fbx_images *images);

#endif
