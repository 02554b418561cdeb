/* Cutting hubs into sectors. Simplifying keeps the edges between sectors, so a sector's triangles
 * must be neighbours, in whatever order they were listed. */
#include "buffers/optimize/hubs.h"

#include "mesh/buckets.h"

typedef struct splitter {
    mt_patch *patch;
    mt_buckets corners; /* by vertex */
    uint32_t *leaving;  /* per vertex: a corner at the hub whose next corner is there, or MT_NONE */
} splitter;

static uint32_t vertex_after(const mt_patch *patch, uint32_t corner, uint32_t steps) {
    return patch->indices[corner - corner % 3 + (corner + steps) % 3];
}

static mt_status copy_vertex(mt_patch *patch, uint32_t vertex) {
    float position[3];
    memcpy(position, patch->positions + 3 * (size_t)vertex, sizeof position);
    MT_TRY(mt_append(patch->positions, position, 3));
    const uint32_t corner = patch->corners[vertex];
    return mt_push(patch->corners, corner);
}

static mt_status split_hub(splitter *self, uint32_t hub) {
    mt_patch *patch = self->patch;
    const uint32_t *corners = self->corners.items + self->corners.starts[hub];
    const uint32_t count = self->corners.starts[hub + 1] - self->corners.starts[hub];
    for (uint32_t i = 0; i < count; i++) {
        self->leaving[vertex_after(patch, corners[i], 1)] = corners[i];
    }
    uint32_t taken = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t corner = corners[i];
        while (corner != MT_NONE && patch->indices[corner] == hub) {
            MT_TRY(taken++ % MT_HUB_TRIANGLES == 0 ? copy_vertex(patch, hub) : MT_OK);
            patch->indices[corner] = (uint32_t)mt_count(patch->corners) - 1;
            const uint32_t rim = vertex_after(patch, corner, 2);
            corner = rim < mt_count(self->leaving) ? self->leaving[rim] : MT_NONE;
        }
    }
    return MT_OK;
}

static mt_status split_hubs(splitter *self) {
    mt_patch *patch = self->patch;
    const size_t count = mt_count(patch->corners);
    MT_TRY(mt_buckets_fill(&self->corners, patch->indices, mt_count(patch->indices), count));
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        if (self->corners.starts[vertex + 1] - self->corners.starts[vertex] <= MT_HUB_TRIANGLES) {
            continue;
        }
        while (mt_count(self->leaving) < mt_count(patch->corners)) {
            MT_TRY(mt_push(self->leaving, MT_NONE));
        }
        MT_TRY(split_hub(self, vertex));
    }
    return MT_OK;
}

mt_status mt_split_hubs(mt_patch *patch) {
    splitter self = {.patch = patch};
    const mt_status status = split_hubs(&self);
    mt_buckets_free(&self.corners);
    mt_release(self.leaving);
    return status;
}
