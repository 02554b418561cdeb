#include "formats/usd/read/cameras_lights.h"

#include "base/math/power.h"
#include "base/math/trig.h"
#include "base/text/text.h"

/* Keeps what `numbers` holds where the attribute has no value that a float can hold. Older lights
 * have their attributes without "inputs:". */
static mt_status get_numbers(usd_reader *reader, const usd_prim *prim, const char *name,
                             uint32_t width, double *numbers) {
    const usd_value *value;
    MT_TRY(mt_usd_get(reader, prim, name, &value));
    if (!value && strchr(name, ':')) {
        MT_TRY(mt_usd_get(reader, prim, strchr(name, ':') + 1, &value));
    }
    for (size_t i = 0; mt_usd_count(value, width) == 1 && i < width; i++) {
        numbers[i] =
            fabs(mt_usd_number(value, i)) <= FLT_MAX ? mt_usd_number(value, i) : numbers[i];
    }
    return MT_OK;
}

static double positive(double value) {
    return fmin(fmax(value, 1e-12), 1e12);
}

mt_status mt_usd_read_camera(usd_reader *reader, usd_prim *prim, uint32_t node) {
    double focal_length = 50, width = 20.955, height = 15.2908, range[2] = {1, 1e6};
    MT_TRY(get_numbers(reader, prim, "focalLength", 1, &focal_length));
    MT_TRY(get_numbers(reader, prim, "horizontalAperture", 1, &width));
    MT_TRY(get_numbers(reader, prim, "verticalAperture", 1, &height));
    MT_TRY(get_numbers(reader, prim, "clippingRange", 2, range));
    const double half_aperture = reader->metres / 20; /* apertures are in tenths of a unit */
    const double z_near = positive(range[0] * reader->metres);
    const mt_scene_camera camera = {
        .orthographic = mt_usd_name_is(mt_usd_uniform(reader, prim, "projection"), "orthographic"),
        .y_fov = 2 * mt_atan2(positive(height) / 2, positive(focal_length)),
        .aspect_ratio = positive(width) / positive(height),
        .half_width = positive(width * half_aperture),
        .half_height = positive(height * half_aperture),
        .z_near = z_near,
        .z_far = fmax(positive(range[1] * reader->metres), 1.001 * z_near)};
    reader->scene->nodes[node].camera = (uint32_t)mt_count(reader->scene->cameras);
    MT_TRY(mt_push(reader->scene->cameras, camera));
    return mt_text_copy(mt_usd_label(reader, prim), &mt_last(reader->scene->cameras).name);
}

static double power_of_two(double exponent) {
    exponent = fmin(fmax(exponent, -64), 64);
    return ldexp(mt_fractional_power(2, exponent - floor(exponent)), (int)floor(exponent));
}

mt_status mt_usd_read_light(usd_reader *reader, usd_prim *prim, uint32_t node) {
    const bool is_distant = mt_usd_is_a(prim, "DistantLight");
    mt_scene_light light = {.color = {1, 1, 1}, .intensity = is_distant ? 50000 : 1};
    double exposure = 0, radius = 0.5, is_normalized = 0, cone = 180, softness = 0;
    MT_TRY(get_numbers(reader, prim, "inputs:color", 3, light.color));
    MT_TRY(get_numbers(reader, prim, "inputs:intensity", 1, &light.intensity));
    MT_TRY(get_numbers(reader, prim, "inputs:exposure", 1, &exposure));
    MT_TRY(get_numbers(reader, prim, "inputs:radius", 1, &radius));
    MT_TRY(get_numbers(reader, prim, "inputs:normalize", 1, &is_normalized));
    MT_TRY(get_numbers(reader, prim, "inputs:shaping:cone:angle", 1, &cone));
    MT_TRY(get_numbers(reader, prim, "inputs:shaping:cone:softness", 1, &softness));
    /* A sphere's intensity is its luminance, which normalizing divides by its whole area. */
    const double seen_area = is_normalized != 0 ? 0.25 : MT_PI * radius * radius;
    light.intensity *= is_distant ? 1 : seen_area * reader->metres * reader->metres;
    light.intensity = fmin(fmax(light.intensity * power_of_two(exposure), 0), FLT_MAX);
    light.type = is_distant ? MT_LIGHT_DIRECTIONAL : cone <= 90 ? MT_LIGHT_SPOT : MT_LIGHT_POINT;
    light.outer_cone = fmin(positive(cone), 90) * (MT_PI / 180);
    light.inner_cone = light.outer_cone * fmin(fmax(1 - softness, 0), 0.999);
    for (int i = 0; i < 3; i++) {
        light.color[i] = fmin(fmax(light.color[i], 0), 1);
    }
    reader->scene->nodes[node].light = (uint32_t)mt_count(reader->scene->lights);
    MT_TRY(mt_push(reader->scene->lights, light));
    return mt_text_copy(mt_usd_label(reader, prim), &mt_last(reader->scene->lights).name);
}
