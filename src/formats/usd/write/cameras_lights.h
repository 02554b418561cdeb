/* The attributes of a camera or a light, inside its prim's braces. */
#ifndef MT_FORMATS_USD_WRITE_CAMERAS_LIGHTS_H
#define MT_FORMATS_USD_WRITE_CAMERAS_LIGHTS_H

#include "formats/usd/write/writer.h"

void mt_usd_write_camera(usd_text *text, const mt_scene_camera *camera);
mt_status mt_usd_write_light(usd_writer *writer, const mt_scene_light *light);

#endif
