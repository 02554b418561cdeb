/* Material bindings, and UsdPreviewSurface. */
#ifndef MT_FORMATS_USD_READ_MATERIALS_H
#define MT_FORMATS_USD_READ_MATERIALS_H

#include "formats/usd/read/primvars.h"

/* What a mesh brings to its materials, and then what they turn out to do. */
typedef struct usd_material_use {
    const usd_primvars *primvars;
    bool is_double_sided;
    bool is_shaded, reads_colors;
} usd_material_use;

/* Whether the prim has a binding of its own. */
bool mt_usd_binds_material(const usd_reader *reader, const usd_prim *prim);

/* The scene's material for a mesh or a subset, or MT_NONE. */
mt_status mt_usd_read_material(usd_reader *reader, const usd_prim *prim, usd_material_use *use,
                               uint32_t *material);

#endif
