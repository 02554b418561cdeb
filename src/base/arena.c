#include "base/arena.h"

#include "base/array.h"

#include <stdlib.h>

enum { BLOCK_BYTES = 32 << 10, ALIGNMENT = 8 };

static mt_status add_block(mt_arena *arena, size_t size) {
    MT_TRY(mt_push(arena->blocks, NULL));
    mt_last(arena->blocks) = calloc(1, size);
    return mt_allocated(mt_last(arena->blocks));
}

mt_status mt_arena_allocate(mt_arena *arena, size_t size, void **room) {
    /* A large one has a block to itself, so that little of a shared block goes unused. */
    if (size > BLOCK_BYTES / 8) {
        MT_TRY(add_block(arena, size));
        *room = mt_last(arena->blocks);
        return MT_OK;
    }
    size = (MT_MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > arena->spare_size) {
        MT_TRY(add_block(arena, BLOCK_BYTES));
        arena->spare = mt_last(arena->blocks);
        arena->spare_size = BLOCK_BYTES;
    }
    *room = arena->spare;
    arena->spare += size;
    arena->spare_size -= size;
    return MT_OK;
}

void mt_arena_free(mt_arena *arena) {
    mt_release_strings(arena->blocks);
    *arena = (mt_arena){0};
}
