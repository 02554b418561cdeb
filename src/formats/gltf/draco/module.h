/* The C face of libdraco, which has only a C++ one. It is a shared library of its own, loaded on
 * first use, so that nothing else needs the C++ runtime. */
#ifndef MT_FORMATS_GLTF_DRACO_MODULE_H
#define MT_FORMATS_GLTF_DRACO_MODULE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A decoded mesh is this header, its indices as uint32_t, and then each attribute. */
typedef struct mt_draco_header {
    uint32_t vertex_count, index_count;
    uint32_t attribute_count; /* 0 if the data is damaged */
} mt_draco_header;

/* Its values follow, one for each vertex, padded at the end to a multiple of 4 bytes. */
typedef struct mt_draco_attribute {
    uint32_t id;
    uint32_t component; /* glTF's number for the type */
    uint32_t width;
} mt_draco_attribute;

/* Passes the decoded mesh to `send`, piece by piece. libdraco may crash on damaged data. */
__attribute__((visibility("default"))) void
mt_draco_decode(const uint8_t *data, size_t size, void (*send)(void *, const void *, size_t),
                void *channel);

#ifdef __cplusplus
}
#endif

#endif
