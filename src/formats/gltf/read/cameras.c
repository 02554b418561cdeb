/* Reads cameras, and the lights of KHR_lights_punctual. */
#include "base/math/trig.h"
#include "formats/gltf/read/carried.h"
#include "formats/gltf/read/reader.h"

static double required_number(mt_gltf_value object, const char *key) {
    return mt_gltf_number(mt_gltf_require(object, key), 0);
}

static mt_status read_camera(mt_scene *scene, mt_gltf_value value) {
    MT_TRY(mt_push(scene->cameras, (mt_scene_camera){0}));
    mt_scene_camera *camera = &mt_last(scene->cameras);
    const char *type = mt_gltf_text(mt_gltf_require(value, "type"), "");
    camera->orthographic = strcmp(type, "orthographic") == 0;
    const mt_gltf_value lens =
        mt_gltf_require(value, camera->orthographic ? "orthographic" : "perspective");
    if (camera->orthographic) {
        camera->half_width = required_number(lens, "xmag");
        camera->half_height = required_number(lens, "ymag");
    } else {
        camera->y_fov = required_number(lens, "yfov");
        camera->aspect_ratio = mt_gltf_number_at(lens, "aspectRatio", 0);
    }
    MT_TRY(mt_gltf_leave_behind(lens));
    camera->z_near = required_number(lens, "znear");
    camera->z_far = mt_gltf_number_at(lens, "zfar", 0);
    return mt_gltf_carry_named(value, &camera->name, &camera->carried);
}

static mt_light_type read_light_type(mt_gltf_value value) {
    const char *name = mt_gltf_text(value, "");
    for (size_t i = 0; i < MT_GLTF_LIGHT_TYPE_COUNT; i++) {
        if (strcmp(name, mt_gltf_light_type_name((mt_light_type)i)) == 0) {
            return (mt_light_type)i;
        }
    }
    mt_gltf_report(value, MT_E_MALFORMED, "'%s' is not directional, point or spot", name);
    return MT_LIGHT_POINT;
}

static mt_status read_light(mt_scene *scene, mt_gltf_value value) {
    const mt_gltf_value spot = mt_gltf_get(value, "spot");
    MT_TRY(mt_push(scene->lights,
                   (mt_scene_light){.type = read_light_type(mt_gltf_require(value, "type")),
                                    .color = {1, 1, 1}}));
    mt_scene_light *light = &mt_last(scene->lights);
    mt_gltf_numbers(mt_gltf_get(value, "color"), light->color, 3);
    light->intensity = mt_gltf_number_at(value, "intensity", 1);
    light->range = mt_gltf_number_at(value, "range", 0);
    light->inner_cone = mt_gltf_number_at(spot, "innerConeAngle", 0);
    light->outer_cone = mt_gltf_number_at(spot, "outerConeAngle", MT_PI / 4);
    return mt_gltf_carry_named(value, &light->name, &light->carried);
}

static mt_status read_each(mt_scene *scene, mt_gltf_value list,
                           mt_status (*read)(mt_scene *, mt_gltf_value)) {
    for (size_t i = 0; i < mt_gltf_length(list); i++) {
        MT_TRY(read(scene, mt_gltf_at(list, i)));
    }
    return MT_OK;
}

/* Other objects refer to these by their places, so one fault leaves out the whole list. */
mt_status mt_gltf_read_cameras_and_lights(mt_gltf_reader *reader) {
    mt_gltf_document *document = &reader->document;
    mt_scene *scene = reader->scene;
    bool left_out;
    const char *outer = mt_gltf_begin_optional(document, "every camera");
    mt_status status = read_each(scene, mt_gltf_top(document, "cameras"), read_camera);
    MT_TRY(mt_gltf_end_optional(document, outer, status, &left_out));
    if (left_out) {
        MT_FREE_NAMED(scene->cameras);
    }
    outer = mt_gltf_begin_optional(document, "every light");
    const mt_gltf_value extension =
        mt_gltf_extension(mt_gltf_root(document), "KHR_lights_punctual");
    status = read_each(scene, mt_gltf_get(extension, "lights"), read_light);
    MT_TRY(mt_gltf_end_optional(document, outer, status, &left_out));
    if (left_out) {
        MT_FREE_NAMED(scene->lights);
    }
    return MT_OK;
}
