/* Cameras, which look down their node's +X, and lights, which shine down its -Y. The `made` of
 * each is its index in the scene. */
#include "base/math/trig.h"
#include "base/text/text.h"
#include "formats/fbx/nodes/nodes.h"

enum { APERTURE_BOTH, APERTURE_HORIZONTAL, APERTURE_VERTICAL, APERTURE_FOCAL_LENGTH };
enum { GATE_NONE, GATE_VERTICAL, GATE_HORIZONTAL, GATE_FILL, GATE_OVERSCAN };
enum { LIGHT_POINT, LIGHT_DIRECTIONAL, LIGHT_SPOT };

static double positive(fbx_properties properties, const char *name, double fallback) {
    const double value = mt_fbx_real(properties, name, fallback);
    return value >= FLT_MIN && value <= FLT_MAX ? value : fallback;
}

static double half_tangent(fbx_properties properties, const char *name) {
    const double degrees = positive(properties, name, 40);
    const mt_sin_cos half = mt_sin_cos_degrees(MT_MIN(degrees, 179) / 2);
    return half.sin / half.cos;
}

/* Whether the film's width fills the picture, rather than its height. */
static bool fits_width(fbx_properties properties, double aspect, double film_aspect) {
    const double fit = mt_fbx_real(properties, "GateFit", GATE_NONE);
    return fit == GATE_HORIZONTAL || (fit == GATE_FILL && aspect > film_aspect) ||
           (fit == GATE_OVERSCAN && aspect < film_aspect);
}

static mt_scene_camera camera_of(fbx_properties properties, const fbx_settings *settings) {
    const double film_width = positive(properties, "FilmWidth", 0.816) * 25.4;
    const double film_height = positive(properties, "FilmHeight", 0.612) * 25.4;
    const double width = positive(properties, "AspectWidth", positive(properties, "AspectW", 0));
    const double height = positive(properties, "AspectHeight", positive(properties, "AspectH", 0));
    const double aspect = width > 0 && height > 0 ? width / height : film_width / film_height;
    const bool by_width = fits_width(properties, aspect, film_width / film_height);
    const double mode = mt_fbx_real(properties, "ApertureMode", APERTURE_VERTICAL);
    double tangent =
        half_tangent(properties, mode == APERTURE_BOTH ? "FieldOfViewY" : "FieldOfView");
    if (mode == APERTURE_HORIZONTAL) {
        tangent /= aspect;
    } else if (mode == APERTURE_FOCAL_LENGTH) {
        tangent = (by_width ? film_width / aspect : film_height) / 2 /
                  positive(properties, "FocalLength", 35);
    }
    /* An orthographic view is 30 units across at a zoom of 1, but Blender gives its size itself. */
    const double extent = positive(properties, "OrthoZoom", 1) * settings->metres *
                          (settings->blender_version > 0 ? 1 : 30);
    const double half_height = (by_width ? extent / aspect : extent) / 2;
    const double z_near = positive(properties, "NearPlane", 10) * settings->metres;
    const double z_far = positive(properties, "FarPlane", 4000) * settings->metres;
    return (mt_scene_camera){.orthographic =
                                 mt_fbx_real(properties, "CameraProjectionType", 0) == 1,
                             .y_fov = 2 * mt_atan2(tangent, 1),
                             .aspect_ratio = aspect,
                             .half_width = half_height * aspect,
                             .half_height = half_height,
                             .z_near = z_near,
                             .z_far = MT_MAX(z_far, 2 * z_near)};
}

static mt_scene_light light_of(fbx_properties properties, double type) {
    const double outer = positive(properties, "OuterAngle", positive(properties, "Cone angle", 45));
    const double inner = positive(properties, "InnerAngle", positive(properties, "HotSpot", 0));
    const double percent = mt_fbx_real(properties, "Intensity", 100);
    mt_scene_light light = {.type = type == LIGHT_SPOT          ? MT_LIGHT_SPOT
                                    : type == LIGHT_DIRECTIONAL ? MT_LIGHT_DIRECTIONAL
                                                                : MT_LIGHT_POINT,
                            .intensity = MT_MAX(percent, 0) / 100,
                            .outer_cone = MT_MIN(outer, 180) * (MT_PI / 360)};
    light.inner_cone = MT_MIN(inner * (MT_PI / 360), 0.999 * light.outer_cone);
    mt_fbx_vector(properties, "Color", 1, light.color);
    for (int i = 0; i < 3; i++) {
        light.color[i] = fmin(fmax(light.color[i], 0), 1);
    }
    return light;
}

static mt_status attach_camera(fbx_reader *reader, uint32_t node, fbx_object *camera) {
    mt_scene *scene = reader->scene;
    if (camera->made == MT_NONE) {
        MT_TRY(mt_fbx_visit(reader, camera));
        camera->made = (uint32_t)mt_count(scene->cameras);
        MT_TRY(mt_push(scene->cameras,
                       camera_of(mt_fbx_properties(&reader->graph, camera), &reader->settings)));
        MT_TRY(mt_text_copy(scene->nodes[node].name, &mt_last(scene->cameras).name));
    }
    uint32_t holder;
    MT_TRY(
        mt_fbx_holder(reader, node, mt_fbx_quat_of_euler((double[]){0, -90, 0}, FBX_XYZ), &holder));
    scene->nodes[holder].camera = camera->made;
    return MT_OK;
}

static mt_status attach_light(fbx_reader *reader, uint32_t node, fbx_object *light) {
    mt_scene *scene = reader->scene;
    if (light->made == MT_NONE) {
        MT_TRY(mt_fbx_visit(reader, light));
        const fbx_properties properties = mt_fbx_properties(&reader->graph, light);
        const double type = mt_fbx_real(properties, "LightType", LIGHT_POINT);
        if (type > LIGHT_SPOT) {
            reader->workers->findings.skips[FBX_SKIPS_LIGHTS] = true;
            return MT_OK;
        }
        light->made = (uint32_t)mt_count(scene->lights);
        MT_TRY(mt_push(scene->lights, light_of(properties, type)));
        MT_TRY(mt_text_copy(scene->nodes[node].name, &mt_last(scene->lights).name));
    }
    uint32_t holder;
    MT_TRY(
        mt_fbx_holder(reader, node, mt_fbx_quat_of_euler((double[]){-90, 0, 0}, FBX_XYZ), &holder));
    scene->nodes[holder].light = light->made;
    return MT_OK;
}

mt_status mt_fbx_read_cameras_and_lights(fbx_reader *reader) {
    for (uint32_t node = 0; node < reader->graph.counts[FBX_MODEL]; node++) {
        fbx_object *camera = mt_fbx_part(reader->nodes[node].model, FBX_CAMERA);
        fbx_object *light = mt_fbx_part(reader->nodes[node].model, FBX_LIGHT);
        MT_TRY(camera ? attach_camera(reader, node, camera) : MT_OK);
        MT_TRY(light ? attach_light(reader, node, light) : MT_OK);
    }
    return MT_OK;
}
