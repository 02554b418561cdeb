/* Averaging a direction over the corners around each point, as normals and tangents both need.
 * A fan is a set of corners at one point whose faces are joined, edge to edge. */
#ifndef MT_MESH_NORMALS_FANS_H
#define MT_MESH_NORMALS_FANS_H

#include "mesh/model.h"

/* A wedge of this kind joins either kind. If it finds none, it goes to its point's first fan. */
enum { MT_ANY_KIND = 0 };

/* What one corner brings to its point. */
typedef struct mt_wedge {
    uint32_t edges[2]; /* keys, such as the points at their far ends; or MT_NONE */
    uint32_t kind;     /* a fan holds one kind only */
    mt_dvec3 facing;   /* neighbours join if the dot product of theirs reaches `min_cosine` */
    mt_dvec3 share;    /* of the fan's sum */
} mt_wedge;

typedef struct mt_fan {
    uint32_t point;
    uint32_t kind;
    mt_dvec3 sum;
} mt_fan;

typedef struct mt_fan_job {
    const uint32_t *points; /* per corner; MT_NONE leaves it without a value */
    size_t corner_count;
    size_t point_count;
    double min_cosine;
    size_t width; /* floats per value */
    mt_wedge (*wedge_of)(const void *user, uint32_t corner);
    void (*value_of)(const void *user, const mt_fan *fan, float *value);
    const void *user;
} mt_fan_job;

/* Fills an empty stream with one value per fan, in point order. Free it even if this fails. */
mt_status mt_average_fans(const mt_fan_job *job, mt_pool *pool, mt_vertex_stream *result);

#endif
