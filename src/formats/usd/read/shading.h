/* Following a shader's inputs to the values and textures that feed them. */
#ifndef MT_FORMATS_USD_READ_SHADING_H
#define MT_FORMATS_USD_READ_SHADING_H

#include "formats/usd/read/primvars.h"

/* Where a chain of connections ends. */
typedef struct usd_source {
    const usd_prim *shader; /* or NULL */
    const char *output;     /* the shader's, such as "outputs:rgb" */
    const usd_value *value; /* the last on the way, or NULL */
    const usd_prim *value_owner;
    const char *value_name;
} usd_source;

mt_status mt_usd_follow(usd_reader *reader, const usd_prim *prim, const char *property,
                        usd_source *source);

/* Stores an input's constant, if it has a finite one of this width. */
mt_status mt_usd_input_numbers(usd_reader *reader, const usd_prim *shader, const char *input,
                               uint32_t width, double *numbers);

/* MaterialX has the same shaders under longer names, so `id` need only be part of the name. */
bool mt_usd_is_shader(const usd_reader *reader, const usd_prim *shader, const char *id);

/* The name of the primvar that a UsdPrimvarReader reads, or "". */
mt_status mt_usd_read_varname(usd_reader *reader, const usd_prim *shader, const char **name);

/* The slot has no texture yet, since the reader's list of those may move. */
typedef struct usd_sampling {
    uint32_t texture; /* among the reader's; MT_NONE if the shader names no file */
    mt_texture_slot slot;
    double scale[4], bias[4];
} usd_sampling;

/* `source` ends at a UsdUVTexture. */
mt_status mt_usd_read_sampling(usd_reader *reader, const usd_source *source,
                               const usd_primvars *primvars, usd_sampling *sampling);

#endif
