/* Checking normals or tangents for gaps. Most models have none, so the check must be cheap. */
#include "mesh/normals/normals.h"

#include <stdatomic.h>

enum { BLOCK = 1 << 16 };

typedef struct survey {
    const mt_model *model;
    mt_corner_kind kind;
    atomic_bool bad_value;
    atomic_bool bad_corner;
} survey;

static void survey_values(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    survey *s = user;
    const float *values = s->model->attributes[s->kind].values;
    const size_t width = mt_corner_width(s->kind);
    for (size_t i = begin; i < end; i++) {
        if (!mt_is_direction(values + i * width)) {
            s->bad_value = true;
            return;
        }
    }
}

static void survey_corners(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    survey *s = user;
    const uint32_t *indices = s->model->attributes[s->kind].indices;
    uint32_t bad = 0;
    if (s->bad_value) {
        for (size_t corner = begin; corner < end; corner++) {
            bad |= !mt_is_direction(mt_corner_value(s->model, s->kind, corner));
        }
    } else {
        for (size_t corner = begin; corner < end; corner++) {
            bad |= indices[corner] == MT_NONE;
        }
    }
    if (bad) {
        s->bad_corner = true;
    }
}

bool mt_lacks_directions(const mt_model *model, mt_corner_kind kind, mt_pool *pool) {
    if (!model->attributes[kind].indices) {
        return true;
    }
    survey s = {.model = model, .kind = kind};
    mt_parallel_for(pool, mt_value_count(model, kind), BLOCK, survey_values, &s);
    mt_parallel_for(pool, mt_count(model->corner_positions), BLOCK, survey_corners, &s);
    return s.bad_corner;
}
