/* Simplifying by quadric error (Garland and Heckbert 1997), with an eye to weights, and across
 * seams if asked: meshoptimizer 0.18 does neither. Each edge collapses onto one of its ends, so
 * every value that remains is one of the source's, and every triangle keeps its number. */
#ifndef MT_BUFFERS_SIMPLIFY_SIMPLIFIER_H
#define MT_BUFFERS_SIMPLIFY_SIMPLIFIER_H

#include "buffers/simplify/quadric.h"
#include "mesh/buckets.h"

#include <meshtool/edit.h>

typedef struct mt_point_skin {
    uint16_t joints[4];
    float weights[4];
} mt_point_skin;

/* The share of its weight that one point has on other joints than the other has. */
static inline double mt_skin_difference(const mt_point_skin *a, const mt_point_skin *b) {
    double difference = 0;
    for (size_t i = 0; i < 4 && a->weights[i] > 0; i++) {
        double theirs = 0;
        for (size_t k = 0; k < 4; k++) {
            theirs += a->joints[i] == b->joints[k] ? b->weights[k] : 0;
        }
        difference += MT_MAX(a->weights[i] - theirs, 0);
    }
    return difference;
}

typedef struct mt_corner_facts {
    mt_dvec3 position;
    mt_point_skin skin;
    float normal[3];
    uint32_t submesh;
    uint64_t surface; /* a hash of its texcoords and colours */
} mt_corner_facts;

/* Corner c belongs to triangle c / 3. `facts` starts zeroed. Any thread may call it. */
typedef void mt_corner_reader(const void *user, uint32_t corner, mt_corner_facts *facts);

/* Each has seams of its own: a hard edge need not cut the texture. */
enum { MT_LAYER_SURFACE, MT_LAYER_NORMAL, MT_LAYER_COUNT };

/* A point with more triangles stays where it is, since the time grows with their square. */
enum { MT_MAX_FAN = 256 };

/* The corners that share a position and weights. */
typedef struct mt_point {
    mt_dvec3 position; /* moved and scaled into the unit cube */
    mt_quadric quadric;
    mt_point_skin skin;
    uint32_t corner; /* its first in the source */
    bool on_border;
} mt_point;

typedef struct mt_simplifier {
    /* The caller sets these, and zeroes the rest. */
    mt_corner_reader *read;
    const void *user;
    size_t corner_count, submesh_count;
    mt_pool *pool;

    mt_point *points;
    uint32_t *source_points; /* per corner */
    uint32_t *corner_points; /* per corner; MT_NONE once its triangle is gone */
    /* Per corner: the source's corner whose values it has. After a collapse across a seam, that
     * one may be at another point. */
    uint32_t *layers[MT_LAYER_COUNT];
    uint32_t *submeshes;      /* per triangle */
    uint32_t *submesh_counts; /* triangles that are left */
    size_t triangle_count;    /* that are left */
    double error;             /* so far, as a share of the longest side */
    mt_buckets fans;          /* corners by point */
} mt_simplifier;

/* Free the simplifier even if this fails. */
mt_status mt_simplifier_begin(mt_simplifier *simplifier);
void mt_simplifier_free(mt_simplifier *simplifier);

/* Sorts the corners that are left into `fans`. */
mt_status mt_simplifier_find_fans(mt_simplifier *simplifier);
void mt_simplifier_remove(mt_simplifier *simplifier, size_t triangle);

/* The ratio is of the source's triangles, so a later call can go on to a lower one. */
mt_status mt_simplifier_run(mt_simplifier *simplifier, const mt_simplify_options *options);

/* The corner that is `steps` further round its triangle. */
static inline uint32_t mt_corner_after(uint32_t corner, uint32_t steps) {
    return corner - corner % 3 + (corner + steps) % 3;
}

static inline bool mt_falls_short(size_t kept, double wanted) {
    return (double)kept > 1.25 * wanted + 2;
}

#endif
