/* How a model and its rig are placed: a signed swap of axes, a uniform scale and a translation. */
#ifndef MT_RIG_AXIS_MAP_H
#define MT_RIG_AXIS_MAP_H

#include <stdbool.h>

/* Coordinate i of the result is factors[i] * (coordinate sources[i]) + offsets[i]. */
typedef struct mt_axis_map {
    int sources[3];
    double factors[3]; /* differ only in sign */
    double offsets[3];
} mt_axis_map;

static inline bool mt_is_mirror(const mt_axis_map *map) {
    const bool swaps_two = map->sources[1] != (map->sources[0] + 1) % 3;
    return swaps_two ^ (map->factors[0] < 0) ^ (map->factors[1] < 0) ^ (map->factors[2] < 0);
}

#endif
