/* Writes cameras and the lights of KHR_lights_punctual, within the ranges that glTF allows. */
#include "formats/gltf/write/writer.h"

/* Stands for a value that must be above zero. */
#define TINY 1e-4

/* Gathers numbers into an object, which becomes NULL without memory. */
typedef struct settings {
    json_t *json;
    bool clamped;
} settings;

/* NaN gives `low`. */
static double within(settings *into, double number, double low, double high) {
    const double kept = number > low ? fmin(number, high) : low;
    into->clamped |= kept != number;
    return kept;
}

static double above(settings *into, double number, double low) {
    return within(into, number, number > low ? low : fmax(2 * low, TINY), FLT_MAX);
}

static void set_number(settings *into, const char *key, double number) {
    mt_json_set(&into->json, key, mt_gltf_real(number));
}

static void note_clamped(const mt_gltf_writer *writer, const char *kind, size_t index) {
    mt_note(writer->context, MT_W_CLAMPED, mt_in_file(writer->path),
            "%s %zu has a setting outside glTF's range, which was moved into it", kind, index);
}

static settings projection_of(const mt_scene_camera *camera) {
    settings made = {.json = json_object()};
    const double near = camera->orthographic ? within(&made, camera->z_near, 0, FLT_MAX / 4)
                                             : above(&made, fmin(camera->z_near, FLT_MAX / 4), 0);
    if (camera->orthographic) {
        set_number(&made, "xmag",
                   copysign(above(&made, fabs(camera->half_width), 0), camera->half_width));
        set_number(&made, "ymag",
                   copysign(above(&made, fabs(camera->half_height), 0), camera->half_height));
    } else {
        set_number(&made, "yfov", above(&made, camera->y_fov, 0));
        if (camera->aspect_ratio != 0) {
            set_number(&made, "aspectRatio", above(&made, camera->aspect_ratio, 0));
        }
    }
    set_number(&made, "znear", near);
    if (camera->orthographic || camera->z_far != 0) {
        set_number(&made, "zfar",
                   above(&made, camera->z_far != 0 ? camera->z_far : INFINITY, near));
    }
    return made;
}

static mt_status write_camera(mt_gltf_writer *writer, size_t index) {
    const mt_scene_camera *camera = &writer->scene->cameras[index];
    const char *type = camera->orthographic ? "orthographic" : "perspective";
    json_t *json = mt_gltf_named(camera->name);
    MT_TRY(mt_gltf_add(writer, "cameras", json, NULL));
    MT_TRY(mt_gltf_set(json, "type", json_string(type)));
    const settings projection = projection_of(camera);
    MT_TRY(mt_gltf_set(json, type, projection.json));
    if (projection.clamped) {
        note_clamped(writer, "camera", index);
    }
    return mt_gltf_set_carried(writer, json, camera->carried);
}

static settings settings_of(const mt_scene_light *light) {
    settings made = {.json = mt_gltf_named(light->name)};
    mt_json_set(&made.json, "type", json_string(mt_gltf_light_type_name(light->type)));
    json_t *color = json_array();
    for (size_t i = 0; i < 3; i++) {
        mt_json_append(&color, mt_gltf_real(within(&made, light->color[i], 0, 1)));
    }
    mt_json_set(&made.json, "color", color);
    set_number(&made, "intensity", within(&made, light->intensity, 0, FLT_MAX));
    if (light->range != 0) {
        set_number(&made, "range", above(&made, light->range, 0));
    }
    if (light->type == MT_LIGHT_SPOT) {
        /* Rounded down, since pi / 2 would print as a larger number. */
        static const double right_angle = 1.57079632679489;
        const double outer = fmin(within(&made, light->outer_cone, TINY, 1.5708), right_angle);
        const double inner = fmin(within(&made, light->inner_cone, 0, outer), outer * (1 - 1e-6));
        mt_json_set(&made.json, "spot",
                    json_pack("{so so}", "innerConeAngle", mt_gltf_real(inner), "outerConeAngle",
                              mt_gltf_real(outer)));
    }
    return made;
}

mt_status mt_gltf_write_cameras_and_lights(mt_gltf_writer *writer) {
    const mt_scene *scene = writer->scene;
    for (size_t i = 0; i < mt_count(scene->cameras); i++) {
        MT_TRY(write_camera(writer, i));
    }
    if (mt_count(scene->lights) == 0) {
        return MT_OK;
    }
    json_t *extension = json_object();
    MT_TRY(mt_gltf_set_extension(writer, writer->root, "KHR_lights_punctual", extension));
    for (size_t i = 0; i < mt_count(scene->lights); i++) {
        const settings light = settings_of(&scene->lights[i]);
        MT_TRY(mt_gltf_append(extension, "lights", light.json));
        MT_TRY(mt_gltf_set_carried(writer, light.json, scene->lights[i].carried));
        if (light.clamped) {
            note_clamped(writer, "light", i);
        }
    }
    return MT_OK;
}
