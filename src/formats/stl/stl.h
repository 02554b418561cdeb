/* The layout of binary STL: a title, a 32-bit count and the facets, all little-endian. */
#ifndef MT_FORMATS_STL_STL_H
#define MT_FORMATS_STL_STL_H

#include <stdint.h>

enum { MT_STL_TITLE_SIZE = 80, MT_STL_HEADER_SIZE = 84, MT_STL_FACET_SIZE = 50 };

/* The file holds the first MT_STL_FACET_SIZE bytes: all but the padding. */
typedef struct mt_stl_facet {
    float normal[3];
    float corners[3][3];
    uint16_t spare;
} mt_stl_facet;

#endif
