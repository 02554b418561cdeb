/* Choosing the shape and the view that show a caller's heat map. */
#ifndef MT_RENDER_HEAT_SUBJECT_H
#define MT_RENDER_HEAT_SUBJECT_H

#include "mesh/model.h"

#include <meshtool/render.h>

/* The first position with the largest value, or MT_NONE if none is above 0. */
uint32_t mt_hottest_position(const mt_model *model, const float *values);

/* What to draw for options with a heat map. It points into itself. Zeroed is empty. */
typedef struct mt_heat_subject {
    mt_model model;
    mt_render_options options;
    mt_view view;
    mt_dvec3 *positions;
} mt_heat_subject;

mt_status mt_heat_subject_init(mt_heat_subject *subject, const mt_model *model,
                               const mt_render_options *options);
void mt_heat_subject_free(mt_heat_subject *subject);

#endif
