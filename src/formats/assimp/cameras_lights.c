/* Cameras and lights, which assimp gives the names of their nodes. */
#include "base/math/trig.h"
#include "base/text/text.h"
#include "formats/assimp/reader.h"

static double within(double value, double least, double most) {
    return fmin(fmax(value, least), most);
}

static mt_scene_camera camera_of(const assimp_camera *from, double metres) {
    const double ratio = from->aspect_ratio > 0 ? within(from->aspect_ratio, 1e-3, 1e3) : 0;
    const mt_sin_cos half = mt_sin_cos_degrees(within(from->x_fov * (90 / MT_PI), 0.01, 89.5));
    const double z_near = within(from->z_near * metres, 1e-6, 1e30);
    return (mt_scene_camera){.y_fov = 2 * mt_atan2(half.sin, half.cos * (ratio > 0 ? ratio : 1)),
                             .aspect_ratio = ratio,
                             .z_near = z_near,
                             .z_far = within(from->z_far * metres, 2 * z_near, FLT_MAX)};
}

static mt_scene_light light_of(const assimp_light *from) {
    const float *color = from->color;
    const double peak = within(fmaxf(fmaxf(color[0], color[1]), color[2]), 1, FLT_MAX);
    mt_scene_light light = {.type = (mt_light_type)from->type,
                            .intensity = peak,
                            .outer_cone = within(from->outer_angle / 2, 1e-3, MT_PI / 2)};
    light.inner_cone = within(from->inner_angle / 2, 0, 0.999 * light.outer_cone);
    for (size_t i = 0; i < 3; i++) {
        light.color[i] = within(color[i] / peak, 0, 1);
    }
    return light;
}

static mt_scene_node *holder_of(const assimp_reader *reader, uint32_t name) {
    const uint32_t found = mt_assimp_find_node(reader, reader->dump.strings[name]);
    const uint32_t node = found == MT_NONE ? MT_NONE : reader->scene_nodes[found];
    return node == MT_NONE ? NULL : &reader->scene->nodes[node];
}

mt_status mt_assimp_read_cameras_and_lights(assimp_reader *reader) {
    const assimp_dump *dump = &reader->dump;
    mt_scene *scene = reader->scene;
    for (size_t i = 0; i < mt_count(dump->cameras); i++) {
        mt_scene_node *node = holder_of(reader, dump->cameras[i].node_name);
        if (node && node->camera == MT_NONE) {
            node->camera = (uint32_t)mt_count(scene->cameras);
            MT_TRY(mt_push(scene->cameras, camera_of(&dump->cameras[i], reader->metres)));
            MT_TRY(mt_text_copy(node->name, &mt_last(scene->cameras).name));
        }
    }
    for (size_t i = 0; i < mt_count(dump->lights); i++) {
        mt_scene_node *node = holder_of(reader, dump->lights[i].node_name);
        if (node && node->light == MT_NONE && dump->lights[i].type <= MT_LIGHT_SPOT) {
            node->light = (uint32_t)mt_count(scene->lights);
            MT_TRY(mt_push(scene->lights, light_of(&dump->lights[i])));
            MT_TRY(mt_text_copy(node->name, &mt_last(scene->lights).name));
        }
    }
    const size_t skipped = mt_count(dump->cameras) - mt_count(scene->cameras) +
                           mt_count(dump->lights) - mt_count(scene->lights);
    if (skipped > 0) {
        mt_note_times(reader->context, MT_W_IGNORED_DATA, reader->where, skipped,
                      "an ambient light, or a node's second camera or light, is skipped");
    }
    return MT_OK;
}
