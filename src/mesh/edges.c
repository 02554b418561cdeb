#include "mesh/edges.h"

#include "mesh/buckets.h"

typedef struct side_list {
    uint32_t *lower, *higher; /* per corner: the ends of the side that starts there */
    mt_buckets by_lower;
    uint32_t *last_partners; /* per position: one more than the last lower end that led to it */
} side_list;

static void list_sides(const mt_model *model, size_t run, side_list *sides) {
    const bool has_edges = model->runs[run].primitive == MT_TRIANGLES;
    for (size_t face = model->runs[run].first_face; face < mt_run_end(model, run); face++) {
        for (uint32_t i = model->face_starts[face]; i < model->face_starts[face + 1]; i++) {
            const uint32_t from = model->corner_positions[i];
            const uint32_t to = model->corner_positions[mt_next_corner(model, face, i)];
            sides->lower[i] = has_edges && from != to ? MT_MIN(from, to) : MT_NONE;
            sides->higher[i] = MT_MAX(from, to);
        }
    }
}

static mt_status list_edges(const mt_model *model, side_list *sides, mt_position_pair **edges) {
    const size_t corner_count = mt_count(model->corner_positions);
    const size_t position_count = mt_count(model->positions);
    MT_TRY(mt_resize(sides->lower, corner_count));
    MT_TRY(mt_resize(sides->higher, corner_count));
    MT_TRY(mt_resize_zeroed(sides->last_partners, position_count));
    for (size_t run = 0; run < mt_count(model->runs); run++) {
        list_sides(model, run, sides);
    }
    MT_TRY(mt_buckets_fill(&sides->by_lower, sides->lower, corner_count, position_count));
    for (size_t i = 0; i < sides->by_lower.starts[position_count]; i++) {
        const uint32_t corner = sides->by_lower.items[i];
        const uint32_t lower = sides->lower[corner], higher = sides->higher[corner];
        if (sides->last_partners[higher] != lower + 1) {
            sides->last_partners[higher] = lower + 1;
            MT_TRY(mt_push(*edges, (mt_position_pair){{lower, higher}}));
        }
    }
    return MT_OK;
}

mt_status mt_list_edges(const mt_model *model, mt_position_pair **edges) {
    side_list sides = {0};
    const mt_status status = list_edges(model, &sides, edges);
    mt_release(sides.lower);
    mt_release(sides.higher);
    mt_release(sides.last_partners);
    mt_buckets_free(&sides.by_lower);
    return status;
}
