/* The node tree, and the cameras and lights on it. */
#include "base/math/trig.h"
#include "base/text/text.h"
#include "formats/assimp/reader.h"

/* assimp puts a Collada file's unit and axes into the root's transform. The unit moves from there
 * into every length, so that clips fit the same character from another format. */
static void take_unit_from_root(assimp_reader *reader) {
    float(*rows)[4] = reader->dump.nodes->local.rows;
    const float unit = fabsf(rows[0][0] + rows[1][0] + rows[2][0]);
    if (unit >= FLT_MIN && unit <= FLT_MAX) {
        reader->metres = unit;
        for (size_t i = 0; i < 9; i++) {
            rows[i / 3][i % 3] /= unit;
        }
    }
}

static mt_status index_names(assimp_reader *reader) {
    const assimp_dump *dump = &reader->dump;
    MT_TRY(mt_resize_to_none(&reader->first_named, mt_count(dump->nodes)));
    MT_TRY(mt_resize_to_none(&reader->next_named, mt_count(dump->nodes)));
    for (uint32_t node = (uint32_t)mt_count(dump->nodes); node-- > 0;) {
        const char *name = dump->strings[dump->nodes[node].name];
        uint32_t index;
        MT_TRY(mt_names_intern(&reader->node_names, name, strlen(name), &index));
        reader->next_named[node] = reader->collada ? reader->first_named[index] : MT_NONE;
        reader->first_named[index] = node;
    }
    return MT_OK;
}

static mt_status add_node(assimp_reader *reader, const char *name, const xml_element *element) {
    static const char *const attributes[] = {"name", "id", "sid"};
    MT_TRY(mt_scene_add_node(reader->scene, element || !*name ? NULL : name));
    mt_scene_node *node = &mt_last(reader->scene->nodes);
    for (size_t i = 0; i < MT_LENGTH(attributes) && !node->name; i++) {
        const mt_word word = mt_xml_attribute(element, attributes[i]);
        MT_TRY(mt_assimp_spend(reader, word.length));
        MT_TRY(word.length > 0 ? mt_xml_unescape(word, &node->name) : MT_OK);
    }
    node->is_joint = mt_word_is(mt_xml_attribute(element, "type"), "JOINT");
    mt_warn_unless_utf8(reader->context, reader->where, node->name ? node->name : "");
    return MT_OK;
}

static mt_status read_node(assimp_reader *reader, uint32_t index) {
    const assimp_node *from = &reader->dump.nodes[index];
    const char *name = reader->dump.strings[from->name];
    const xml_element *element = reader->collada ? mt_collada_node(reader->collada, name) : NULL;
    const mt_daffine local = mt_assimp_affine(reader, &from->local);
    /* The root is assimp's own, unless a DirectX file has just one outermost frame. */
    const bool is_the_files = reader->collada ? element != NULL : strncmp(name, "$dummy", 6) != 0;
    if (!is_the_files && (index > 0 ? reader->collada != NULL
                                    : mt_daffine_is_identity(&local) && from->parts.count == 0)) {
        return MT_OK;
    }
    reader->scene_nodes[index] = (uint32_t)mt_count(reader->scene->nodes);
    MT_TRY(add_node(reader, is_the_files || reader->collada ? name : "", element));
    mt_scene_node *node = &mt_last(reader->scene->nodes);
    node->parent = index > 0 ? reader->scene_nodes[from->parent] : MT_NONE;
    if (!mt_floats_are_finite((const float *)&from->local, 12) ||
        !mt_scene_node_set_matrix(node, &local)) {
        return mt_fail(reader->context, MT_E_BAD_NUMBER, reader->where,
                       "the transform of node '%s' is not finite", node->name ? node->name : "");
    }
    return MT_OK;
}

mt_status mt_assimp_read_nodes(assimp_reader *reader) {
    if (reader->collada) {
        take_unit_from_root(reader);
    }
    MT_TRY(index_names(reader));
    MT_TRY(mt_resize_to_none(&reader->scene_nodes, mt_count(reader->dump.nodes)));
    for (uint32_t i = 0; i < mt_count(reader->dump.nodes); i++) {
        MT_TRY(read_node(reader, i));
    }
    return mt_scene_finish(reader->scene, reader->context);
}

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
