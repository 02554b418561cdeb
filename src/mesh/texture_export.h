/* Deciding what path a written file gives each texture, and writing the images that it needs. */
#ifndef MT_MESH_TEXTURE_EXPORT_H
#define MT_MESH_TEXTURE_EXPORT_H

#include "base/names.h"

#include <meshtool/model.h>

/* One for each output file: set the first five fields, and zero the rest. */
typedef struct mt_texture_export {
    const mt_model *model;
    const char *output_path; /* the file that will name the textures */
    mt_texture_mode mode;
    mt_transaction *transaction;
    const mt_context *context;
    mt_names sources; /* the images seen so far */
    char **paths;     /* and the path that each was given */
} mt_texture_export;

/* Embedded images, and all under MT_TEXTURES_COPY, are written beside the output, once each and
 * under distinct safe names. They replace older files, but never one of the model's sources.
 * `*path` lasts until the export is freed. */
mt_status mt_texture_export_path(mt_texture_export *exporter, const mt_texture *texture,
                                 const char **path);
void mt_texture_export_free(mt_texture_export *exporter);

/* The usual extension of the image file that starts with these bytes ("png", "jpg", "dds", ...),
 * or NULL if it is not an image. */
const char *mt_image_extension(const void *data, size_t size);

/* Whether `extension` is the `usual` one in any letter case, or its long form, such as "jpeg". */
bool mt_is_spelling_of(const char *extension, const char *usual);

#endif
