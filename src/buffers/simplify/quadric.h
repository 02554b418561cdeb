/* A weighted sum of squared distances from planes. */
#ifndef MT_BUFFERS_SIMPLIFY_QUADRIC_H
#define MT_BUFFERS_SIMPLIFY_QUADRIC_H

#include "base/math/dvec3.h"

/* At p, the sum is p.A p + 2 b.p + c, where `rows` are A's. Zeroed is no plane. */
typedef struct mt_quadric {
    mt_dvec3 rows[3];
    mt_dvec3 b;
    double c;
    double weight;
} mt_quadric;

static inline mt_quadric mt_quadric_of_plane(mt_dvec3 unit_normal, mt_dvec3 point, double weight) {
    const mt_dvec3 scaled = mt_dvec3_scale(unit_normal, weight);
    const double offset = -mt_dvec3_dot(unit_normal, point);
    return (mt_quadric){{mt_dvec3_scale(scaled, unit_normal.x),
                         mt_dvec3_scale(scaled, unit_normal.y),
                         mt_dvec3_scale(scaled, unit_normal.z)},
                        mt_dvec3_scale(scaled, offset),
                        weight * offset * offset,
                        weight};
}

static inline void mt_quadric_add(mt_quadric *sum, const mt_quadric *more) {
    for (int i = 0; i < 3; i++) {
        sum->rows[i] = mt_dvec3_add(sum->rows[i], more->rows[i]);
    }
    sum->b = mt_dvec3_add(sum->b, more->b);
    sum->c += more->c;
    sum->weight += more->weight;
}

/* The mean squared distance of `point` from the planes. */
static inline double mt_quadric_error(const mt_quadric *quadric, mt_dvec3 point) {
    const mt_dvec3 mapped = {mt_dvec3_dot(quadric->rows[0], point),
                             mt_dvec3_dot(quadric->rows[1], point),
                             mt_dvec3_dot(quadric->rows[2], point)};
    const double sum =
        mt_dvec3_dot(mapped, point) + 2 * mt_dvec3_dot(quadric->b, point) + quadric->c;
    return quadric->weight > 0 ? fabs(sum) / quadric->weight : 0;
}

#endif
