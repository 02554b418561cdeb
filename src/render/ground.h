/* The ground under a moving model: a grid, which from a level view is one line. */
#ifndef MT_RENDER_GROUND_H
#define MT_RENDER_GROUND_H

#include "render/camera.h"
#include "render/stroke.h"

typedef struct mt_ground {
    mt_dvec3 corner;
    double spacing;
    uint32_t cells[2]; /* along x and z; zero if there is nothing to stand on it */
} mt_ground;

/* `rest` and `motion` are the model's bounds at rest, and over all poses. */
mt_ground mt_ground_under(const mt_bounds *rest, const mt_bounds *motion);

/* Widens the frame to hold the ground's middle. */
void mt_ground_show(const mt_ground *ground, mt_camera *camera);
void mt_ground_draw(const mt_ground *ground, const mt_camera *camera, const mt_srgb *srgb,
                    const mt_canvas *canvas);

#endif
