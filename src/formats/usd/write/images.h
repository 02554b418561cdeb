/* The image files that materials name: inside a package, or beside a text layer. */
#ifndef MT_FORMATS_USD_WRITE_IMAGES_H
#define MT_FORMATS_USD_WRITE_IMAGES_H

#include "formats/usd/write/writer.h"

/* The path to write for a texture, or NULL, with a warning, if the output cannot have it. */
mt_status mt_usd_image_path(usd_writer *writer, const mt_texture *texture, const char **path);

mt_path_lister mt_usd_list_asset_paths;
void mt_usd_images_free(usd_writer *writer);

#endif
