/* Buffer views under EXT_meshopt_compression and KHR_meshopt_compression. */
#ifndef MT_FORMATS_GLTF_READ_MESHOPT_H
#define MT_FORMATS_GLTF_READ_MESHOPT_H

#include "formats/gltf/read/document.h"

/* Whichever of the two extensions the object has. */
mt_gltf_value mt_gltf_meshopt_extension(mt_gltf_value object);

/* Whether `source` is in a form that the first releases of meshoptimizer cannot decode. */
bool mt_gltf_meshopt_needs_newer(mt_gltf_value extension, mt_gltf_bytes source);

/* Fills an empty array with the view's bytes. */
mt_status mt_gltf_meshopt_decode(mt_gltf_value extension, mt_gltf_bytes source, uint8_t **bytes);

#endif
