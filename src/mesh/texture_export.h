/* Deciding what path a written file gives each texture, and writing the images that it needs. */
#ifndef MT_MESH_TEXTURE_EXPORT_H
#define MT_MESH_TEXTURE_EXPORT_H

#include "base/names.h"

#include <meshtool/model.h>

/* Adds the texture paths that a file of the output's format names. A bad file may name none. */
typedef mt_status mt_path_lister(const uint8_t *file, size_t size, mt_names *paths);

/* One for each output file: set the first six fields, and zero the rest. */
typedef struct mt_texture_export {
    const mt_model *model;
    const char *output_path; /* the file that will name the textures */
    mt_texture_mode mode;
    mt_transaction *transaction;
    const mt_context *context;
    mt_path_lister *list_previous;
    mt_names sources; /* the images seen so far */
    char **paths;     /* and the path that each was given */
    bool has_read_previous;
    mt_names previous; /* the paths that the output's previous version names */
} mt_texture_export;

/* Embedded images, and all under MT_TEXTURES_COPY, are written beside the output, once each and
 * under distinct safe names. One replaces a file only if the output's previous version names it,
 * and never a source. `*path` lasts until the export is freed. */
mt_status mt_texture_export_path(mt_texture_export *exporter, const mt_texture *texture,
                                 const char **path);
void mt_texture_export_free(mt_texture_export *exporter);

#endif
