/* The C face of libdraco, which has only a C++ one. It is a shared library of its own, loaded on
 * first use, so that nothing else needs the C++ runtime. */
#ifndef MT_FORMATS_GLTF_DRACO_MODULE_H
#define MT_FORMATS_GLTF_DRACO_MODULE_H

#include <stdbool.h>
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

/* One attribute to encode. Its place in the job's list becomes its id. */
typedef struct mt_draco_array {
    const char *semantic; /* glTF's */
    const void *values;   /* tightly packed floats, or unsigned integers of 8 or 16 bits */
    uint32_t component, width;
    bool normalized;
    int bits;               /* that floats are quantised to; 0 keeps them exact */
    float origin[3], range; /* the cube that those cover; a range of 0 fits it to the values */
} mt_draco_array;

typedef struct mt_draco_job {
    const mt_draco_array *arrays;
    uint32_t array_count, vertex_count;
    const uint32_t *indices; /* of triangles */
    size_t index_count;
    bool keeps_order; /* of the vertices and triangles, which takes more bytes */
} mt_draco_job;

/* Passes the encoded mesh to `take`, and tells what decoding it will give: no attributes if it
 * cannot be encoded. Returns false without memory, as `take` does. */
__attribute__((visibility("default"))) bool
mt_draco_encode(const mt_draco_job *job, mt_draco_header *header,
                bool (*take)(void *, const void *, size_t), void *user);

#ifdef __cplusplus
}
#endif

#endif
