/* Replacing a model's textures with smaller or block-compressed ones. */
#ifndef MT_EXPORT_TEXTURES_H
#define MT_EXPORT_TEXTURES_H

#include <meshtool/export.h>

/* The new images are embedded in the model, so that any writer puts them in its output or beside
 * it. Each is made once for all that use it, and once in a run that has an mt_files. */
mt_status mt_bake_textures(mt_model *model, const mt_export_options *options,
                           const mt_context *context);

#endif
