/* A model before one camera, in one pose at a time. */
#ifndef MT_RENDER_STAGE_H
#define MT_RENDER_STAGE_H

#include "render/ground.h"
#include "render/heat.h"
#include "render/pass.h"

#include "render/skeleton.h"
#include "skin/posed_mesh.h"

enum { MT_USUAL_PICTURE_SIZE = 512 };

/* Zeroed is empty. It holds pointers into itself, so it must not move once set. */
typedef struct mt_stage {
    const mt_render_options *options; /* with the defaults filled in */
    const mt_context *context;
    mt_draw_list list;
    mt_posed_mesh posed;
    mt_drawn_skeleton skeleton;
    mt_ground ground;
    mt_heat heat;
    mt_render_pass pass;
    size_t pose;             /* the one that the model is in */
    const mt_canvas *canvas; /* the one being drawn on */
    mt_sample *samples;      /* one band for each worker */
} mt_stage;

/* Frames all the poses. The caller frees the stage, after a failure too. */
mt_status mt_stage_set(mt_stage *stage, const mt_model *model, const mt_render_options *options,
                       bool has_ground, const mt_context *context);

/* `pose` counts from the options' first. The canvas already has its background. */
mt_status mt_stage_draw(mt_stage *stage, size_t pose, const mt_canvas *canvas);
void mt_stage_free(mt_stage *stage);

#endif
