#include "formats/usd/write/cameras_lights.h"

#include "base/math/trig.h"

/* Lenses and apertures are in tenths of a unit, so this film is 24 mm high. */
void mt_usd_write_camera(usd_text *text, const mt_scene_camera *camera) {
    const double film = 0.24, farthest = 1e9;
    const mt_sin_cos half = mt_sin_cos_radians(camera->y_fov / 2);
    const double aspect = camera->aspect_ratio > 0 ? camera->aspect_ratio : 1.5;
    const double width = camera->orthographic ? 20 * camera->half_width : film * aspect;
    const double height = camera->orthographic ? 20 * camera->half_height : film;
    mt_usd_line(text, "token projection = \"%s\"",
                camera->orthographic ? "orthographic" : "perspective");
    if (!camera->orthographic) {
        mt_usd_put_attribute(text, "float focalLength", &(double){film / 2 * half.cos / half.sin},
                             1);
    }
    mt_usd_put_attribute(text, "float horizontalAperture", &width, 1);
    mt_usd_put_attribute(text, "float verticalAperture", &height, 1);
    mt_usd_put_attribute(text, "float2 clippingRange",
                         (double[]){camera->z_near, camera->z_far > 0 ? camera->z_far : farthest},
                         2);
}

/* A normalized sphere gives a quarter of its intensity in candela. */
mt_status mt_usd_write_light(usd_writer *writer, const mt_scene_light *light) {
    usd_text *text = &writer->text;
    const bool is_distant = light->type == MT_LIGHT_DIRECTIONAL;
    mt_usd_put_attribute(text, "color3f inputs:color", light->color, 3);
    mt_usd_put_attribute(text, "float inputs:intensity",
                         &(double){light->intensity * (is_distant ? 1 : 4)}, 1);
    mt_usd_line(text, "bool inputs:normalize = 1");
    if (!is_distant) {
        mt_usd_line(text, "float inputs:radius = 0.01");
        mt_usd_line(text, "bool treatAsPoint = 1");
    }
    if (light->type == MT_LIGHT_SPOT) {
        mt_usd_put_attribute(text, "float inputs:shaping:cone:angle",
                             &(double){light->outer_cone * 180 / MT_PI}, 1);
        mt_usd_put_attribute(text, "float inputs:shaping:cone:softness",
                             &(double){1 - light->inner_cone / light->outer_cone}, 1);
    }
    return light->range > 0 ? mt_usd_lose(writer, "the range of lights") : MT_OK;
}
