/* Framing and projecting. */
#include "render/camera.h"

#include "base/math/trig.h"
#include "mesh/bounds.h"

static const double filled_share = 0.875;

mt_camera mt_camera_at(mt_view view) {
    const mt_sin_cos yaw = mt_sin_cos_degrees(view.yaw), pitch = mt_sin_cos_degrees(view.pitch);
    const mt_dvec3 right = {yaw.cos, 0, -yaw.sin};
    const mt_dvec3 back = {yaw.sin * pitch.cos, pitch.sin, yaw.cos * pitch.cos};
    return (mt_camera){
        .axes = {right, mt_dvec3_cross(back, right), back},
        .bounds = MT_EMPTY_BOUNDS,
    };
}

void mt_camera_include(mt_camera *camera, const float *positions, size_t count) {
    mt_bounds *bounds = &camera->bounds;
    for (size_t i = 0; i < count; i++) {
        const mt_dvec3 position = mt_dvec3_of_floats(positions + 3 * i);
        for (size_t axis = 0; axis < 3 && mt_dvec3_is_finite(position); axis++) {
            const double along = mt_dvec3_dot(position, camera->axes[axis]);
            bounds->min[axis] = along < bounds->min[axis] ? along : bounds->min[axis];
            bounds->max[axis] = along > bounds->max[axis] ? along : bounds->max[axis];
        }
    }
}

float mt_camera_project(const mt_camera *camera, double side, const float *positions, size_t count,
                        vec3s *points) {
    const double *min = camera->bounds.min, *max = camera->bounds.max;
    /* Zoom is limited, or the depth of a long thin model that is seen end on would overflow. */
    const double extent = fmax(fmax(max[0] - min[0], max[1] - min[1]), (max[2] - min[2]) * 1e-6);
    const double scale = extent > 0 ? side * filled_share / extent : 1;
    const double center_x = (min[0] + max[0]) / 2, center_y = (min[1] + max[1]) / 2;
    for (size_t i = 0; i < count; i++) {
        const mt_dvec3 position = mt_dvec3_of_floats(positions + 3 * i);
        const double x = side / 2 + (mt_dvec3_dot(position, camera->axes[0]) - center_x) * scale;
        const double y = side / 2 - (mt_dvec3_dot(position, camera->axes[1]) - center_y) * scale;
        const double z = (max[2] - mt_dvec3_dot(position, camera->axes[2])) * scale;
        points[i] = (vec3s){{mt_dvec3_is_finite(position) ? (float)x : NAN, (float)y, (float)z}};
    }
    return (float)((max[2] - min[2]) * scale);
}
