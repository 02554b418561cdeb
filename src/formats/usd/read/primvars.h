/* Primvars: a mesh's values for the whole of it, or for each face, point or corner. */
#ifndef MT_FORMATS_USD_READ_PRIMVARS_H
#define MT_FORMATS_USD_READ_PRIMVARS_H

#include "formats/usd/read/reader.h"

typedef enum usd_domain { USD_PER_MESH, USD_PER_FACE, USD_PER_POINT, USD_PER_CORNER } usd_domain;

/* `values` is NULL if there is no such primvar. */
typedef struct usd_primvar {
    const char *name; /* without "primvars:" */
    const usd_value *values, *indices;
    uint32_t domain;
    uint32_t element_size;
} usd_primvar;

enum { USD_MAX_UV_SETS = 8 };

/* Those that a mesh has a place for. */
typedef struct usd_primvars {
    usd_primvar normals, colors, opacities, joints, weights;
    usd_primvar uv_sets[USD_MAX_UV_SETS]; /* "st" is first, and the others are by name */
    size_t uv_set_count;
} usd_primvars;

mt_status mt_usd_read_primvars(usd_reader *reader, const usd_prim *mesh, usd_primvars *primvars);

/* How many elements it gives, each of `element_size` values. */
size_t mt_usd_element_count(const usd_primvar *primvar);

/* Where the element's first value is, or MT_NONE if its index is out of range. */
uint32_t mt_usd_element(const usd_primvar *primvar, size_t element);

#endif
