/* An orthographic camera whose frame grows to hold the positions that it is given. */
#ifndef MT_RENDER_CAMERA_H
#define MT_RENDER_CAMERA_H

#include "base/math/dvec3.h"
#include "base/math/linear.h"

#include <meshtool/render.h>

typedef struct mt_camera {
    mt_dvec3 axes[3]; /* right, up, and towards the viewer */
    mt_bounds bounds; /* along those axes */
} mt_camera;

mt_camera mt_camera_at(mt_view view);

/* Widens the frame to hold the finite ones among these positions. */
void mt_camera_include(mt_camera *camera, const float *positions, size_t count);

/* In a picture `side` units across, x runs right and y down from its corner, and z away from the
 * nearest point. A position that is not finite gets an x of NaN. Returns the furthest z. */
float mt_camera_project(const mt_camera *camera, double side, const float *positions, size_t count,
                        vec3s *points);

#endif
