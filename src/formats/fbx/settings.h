/* What a file says about itself. */
#ifndef MT_FORMATS_FBX_SETTINGS_H
#define MT_FORMATS_FBX_SETTINGS_H

#include "base/math/daffine.h"
#include "formats/fbx/syntax/tree.h"

typedef struct fbx_settings {
    double metres;   /* in one of the file's units */
    mt_daffine axes; /* from the file's to ours; it may mirror */
    double ticks_per_second, frames_per_second;
    double blender_version; /* 0 if another program wrote the file */
} fbx_settings;

/* What is missing or makes no sense gets the format's default: centimetres, and Y up. */
fbx_settings mt_fbx_read_settings(const fbx_tree *tree);

#endif
