/* Pictures that show a number at each vertex: a caller's, one joint's weight, or stretch. */
#ifndef MT_RENDER_HEAT_H
#define MT_RENDER_HEAT_H

#include "mesh/model.h"
#include "render/pass.h"
#include "render/stroke.h"

/* Zeroed is none, and then the calls below do nothing. */
typedef struct mt_heat {
    const mt_draw_list *list;
    float *levels; /* per vertex, for mt_heat_color */
    const char *caption;
    double least, most; /* what the ends of the legend stand for */
    uint32_t marked;    /* a vertex to ring, or MT_NONE */
    bool stretches;     /* the levels follow the pose, and need the rest pose first */
    float *rest;        /* xyz per vertex */
    float *by_position;
} mt_heat;

/* Free the heat even if this fails. */
mt_status mt_heat_init(mt_heat *heat, const mt_model *model, const mt_draw_list *list,
                       const mt_render_options *options, const mt_context *context);
mt_status mt_heat_set_rest(mt_heat *heat, const float *positions);
void mt_heat_follow(mt_heat *heat, const float *positions);
void mt_heat_draw_legend(const mt_heat *heat, const mt_render_pass *pass, const mt_canvas *canvas);
void mt_heat_free(mt_heat *heat);

#endif
