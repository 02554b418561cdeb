/* Telling which positions are at the same point, as on either side of a seam. */
#ifndef MT_MESH_COINCIDENT_H
#define MT_MESH_COINCIDENT_H

#include "mesh/model.h"

/* Sets the array `*firsts` to the lowest index with exactly each position's coordinates. */
mt_status mt_find_coincident(const mt_model *model, mt_pool *pool, uint32_t **firsts);

enum { MT_MAX_KEY_NUMBERS = 8 };

/* Stores the numbers that identify an element, and returns how many: the same for every element. */
typedef size_t mt_element_key(const void *user, uint32_t element, double *numbers);

/* The same for any elements: the lowest one with an equal key. Zero equals minus zero. */
mt_status mt_find_equal(size_t count, mt_element_key *key, const void *user, mt_pool *pool,
                        uint32_t **firsts);

#endif
