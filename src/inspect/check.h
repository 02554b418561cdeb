/* What the stages of mt_check share. Each stage builds on the one before. */
#ifndef MT_INSPECT_CHECK_H
#define MT_INSPECT_CHECK_H

#include "mesh/model.h"

#include <meshtool/inspect.h>

/* Zeroed is none. */
typedef struct mt_tally {
    uint64_t count;
    uint32_t face;  /* the earliest at fault */
    uint32_t other; /* the face that it conflicts with, or MT_NONE */
} mt_tally;

static inline void mt_tally_add(mt_tally *tally, uint32_t face, uint32_t other) {
    if (tally->count++ == 0 || face < tally->face) {
        tally->face = face;
        tally->other = other;
    }
}

typedef struct mt_checker {
    const mt_model *model;
    mt_pool *pool;
    mt_tally tallies[MT_WARNING_CODE_COUNT];
    double area, badly_lit_area; /* of all polygons, and of those with a bad normal */
    uint64_t back_to_back;       /* how many of the duplicate faces are another's back */
    uint32_t *objects;           /* per face */
    uint32_t *points;            /* per corner: its position, with coincident ones made one */
    /* The polygons that make up the surface. Repeated and collapsed ones are left out, so that one
     * fault is not reported again at each of its edges. */
    uint32_t *surface;
    /* Per entry of `surface`: the earliest entry joined to it, or MT_NONE if they are not a closed
     * shell with one winding. */
    uint32_t *shells;
} mt_checker;

/* Finds degenerate and duplicate faces and bad normals; sets `objects`, `points` and `surface`. */
mt_status mt_check_faces(mt_checker *checker);

/* Finds open, non-manifold and inconsistently wound edges; sets `shells`. */
mt_status mt_check_edges(mt_checker *checker);

/* Finds the shells that are inside out. */
mt_status mt_check_shells(mt_checker *checker);

mt_status mt_check_budgets(const mt_model *model, const mt_check_options *options,
                           const mt_context *context);

#endif
