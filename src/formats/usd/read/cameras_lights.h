/* Cameras and lights. Both look down their prim's -Z, as the scene's do. */
#ifndef MT_FORMATS_USD_READ_CAMERAS_LIGHTS_H
#define MT_FORMATS_USD_READ_CAMERAS_LIGHTS_H

#include "formats/usd/read/reader.h"

mt_status mt_usd_read_camera(usd_reader *reader, usd_prim *prim, uint32_t node);

/* A DistantLight, or a SphereLight, which becomes a point or a spot. */
mt_status mt_usd_read_light(usd_reader *reader, usd_prim *prim, uint32_t node);

#endif
