/* Materials, in MTL's vocabulary whatever format they came from. Their model owns them, and all
 * that they point to. */
#ifndef MESHTOOL_MATERIAL_H
#define MESHTOOL_MATERIAL_H

#include <meshtool/core.h>

MT_BEGIN_DECLARATIONS

/* A material's value, such as "Kd", or a texture's option, such as "s": numbers or text. */
typedef struct mt_property {
    const char *key;
    const char *text; /* NULL when the value is numbers */
    const double *numbers;
    size_t number_count;
} mt_property;

typedef struct mt_texture {
    const char *key;  /* "map_Kd", "map_Bump", "norm", ... */
    const char *path; /* as the file gave it, with forward slashes; or an embedded image's name */
    const char *found_at; /* opens from the working folder; NULL if missing or embedded */
    const void *data;     /* an embedded image's file, or NULL */
    size_t size;
    const mt_property *options; /* keys have no dash */
    size_t option_count;
} mt_texture;

typedef struct mt_material {
    const char *name;
    bool defined; /* false when faces name it but no library holds it */
    const mt_property *values;
    size_t value_count;
    const mt_texture *textures;
    size_t texture_count;
    const char *file; /* where it is defined, or NULL */
    uint64_t line;
} mt_material;

MT_END_DECLARATIONS

#endif
