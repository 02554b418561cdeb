/* Materials, as UsdPreviewSurface. */
#ifndef MT_FORMATS_USD_WRITE_MATERIALS_H
#define MT_FORMATS_USD_WRITE_MATERIALS_H

#include "formats/usd/write/writer.h"

/* Writes those that polygons use, and sets `material_names`. */
mt_status mt_usd_write_materials(usd_writer *writer);

#endif
