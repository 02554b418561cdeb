/* KHR_draco_mesh_compression, which takes a primitive's attributes and indices all at once. */
#ifndef MT_FORMATS_GLTF_WRITE_DRACO_H
#define MT_FORMATS_GLTF_WRITE_DRACO_H

#include "formats/gltf/draco/module.h"
#include "formats/gltf/write/primitive.h"

typedef struct mt_gltf_draco_encoder {
    __typeof__(mt_draco_encode) *encode;
} mt_gltf_draco_encoder;

mt_status mt_gltf_draco_load(mt_gltf_draco_encoder *encoder, const mt_context *context);

/* Compresses the attributes that the primitive holds back, and its indices. Morph targets are not
 * compressed, so a primitive that has any must keep the order of its vertices. */
mt_status mt_gltf_draco_write(const mt_gltf_primitive *primitive, bool keeps_order);

#endif
