/* Many small allocations that never move, and are freed together. */
#ifndef MT_BASE_ARENA_H
#define MT_BASE_ARENA_H

#include "base/status.h"

#include <stddef.h>

/* Zeroed is empty. */
typedef struct mt_arena {
    char **blocks;
    char *spare;
    size_t spare_size;
} mt_arena;

/* Gives `size` zeroed bytes, at a multiple of 8. Even for 0 bytes, `*room` is not NULL. */
mt_status mt_arena_allocate(mt_arena *arena, size_t size, void **room);
void mt_arena_free(mt_arena *arena);

#endif
