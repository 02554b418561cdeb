/* Completes the node tree, and writes it and the scenes. */
#include "formats/gltf/write/quantize.h"
#include "mesh/buckets.h"
#include "rig/rotation.h"
#include "scene/from_model.h"

mt_status mt_gltf_add_node(mt_gltf_writer *writer, const char *name, uint32_t parent,
                           uint32_t *node) {
    const mt_scene_node added = {.name = (char *)name,
                                 .parent = parent,
                                 .rest = MT_IDENTITY_TRANSFORM,
                                 .local = MT_DAFFINE_IDENTITY,
                                 .hidden = parent != MT_NONE && writer->nodes[parent].hidden,
                                 .mesh = MT_NONE,
                                 .skin = MT_NONE,
                                 .camera = MT_NONE,
                                 .light = MT_NONE};
    *node = (uint32_t)mt_count(writer->nodes);
    return mt_push(writer->nodes, added);
}

/* A quantised mesh goes on a child whose transform undoes the grid, unless its skin does that. The
 * node of a flat model's object has no other use, and takes that transform itself. */
static mt_status attach(mt_gltf_writer *writer, uint32_t index) {
    const mt_scene_node source = writer->nodes[index];
    const mt_gltf_mesh_plan *plan = &writer->plans[source.mesh];
    const bool is_model = mt_scene_mesh_is_model(writer->scene, source.mesh);
    const bool undoes_grid = plan->grid.step > 0 && source.skin == MT_NONE;
    writer->nodes[index].mesh = MT_NONE;
    for (uint32_t i = 0; i < plan->count; i++) {
        uint32_t holder = index;
        if (is_model ? i > 0 : undoes_grid) {
            MT_TRY(mt_gltf_add_node(writer, NULL, is_model ? MT_NONE : index, &holder));
        }
        mt_scene_node *node = &writer->nodes[holder];
        node->mesh = plan->first + i;
        node->skin = source.skin;
        node->first_morph = source.first_morph;
        node->name = is_model ? (char *)writer->meshes[node->mesh].name : node->name;
        if (undoes_grid) {
            mt_dvec3_to_floats(plan->grid.origin, node->rest.translation);
            glm_vec3_fill(node->rest.scale, (float)plan->grid.step);
            node->local.origin = plan->grid.origin;
        }
    }
    return MT_OK;
}

mt_status mt_gltf_attach_meshes(mt_gltf_writer *writer) {
    for (uint32_t i = 0; i < mt_count(writer->scene->nodes); i++) {
        MT_TRY(writer->nodes[i].mesh != MT_NONE ? attach(writer, i) : MT_OK);
    }
    return MT_OK;
}

static void turn_pair(mt_dvec3 *a, mt_dvec3 *b, double cosine, double sine) {
    const mt_dvec3 old = *a;
    *a = mt_dvec3_sub(mt_dvec3_scale(old, cosine), mt_dvec3_scale(*b, sine));
    *b = mt_dvec3_add(mt_dvec3_scale(old, sine), mt_dvec3_scale(*b, cosine));
}

/* One-sided Jacobi: turns pairs of the map's axes until all are perpendicular. The old map is the
 * new one after the rotation that this returns. */
static mt_daffine remove_shear(mt_daffine *map) {
    enum { SWEEPS = 10 };
    mt_dvec3 *axes[3] = {&map->x, &map->y, &map->z};
    mt_dvec3 turned[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int step = 0; step < 3 * SWEEPS; step++) {
        const int i = step % 3, k = (step + 1) % 3;
        const double overlap = mt_dvec3_dot(*axes[i], *axes[k]);
        if (overlap != 0) {
            const double excess =
                mt_dvec3_dot(*axes[k], *axes[k]) - mt_dvec3_dot(*axes[i], *axes[i]);
            const double zeta = excess / (2 * overlap);
            const double tangent = copysign(1, zeta) / (fabs(zeta) + sqrt(1 + zeta * zeta));
            const double cosine = 1 / sqrt(1 + tangent * tangent);
            turn_pair(axes[i], axes[k], cosine, cosine * tangent);
            turn_pair(&turned[i], &turned[k], cosine, cosine * tangent);
        }
    }
    return (mt_daffine){.x = {turned[0].x, turned[1].x, turned[2].x},
                        .y = {turned[0].y, turned[1].y, turned[2].y},
                        .z = {turned[0].z, turned[1].z, turned[2].z}};
}

/* glTF forbids shear within a node, but a scaled parent over a rotated child gives any. */
static mt_status split_sheared(mt_gltf_writer *writer, uint32_t index) {
    uint32_t added;
    MT_TRY(mt_gltf_add_node(writer, NULL, writer->nodes[index].parent, &added));
    mt_scene_node *node = &writer->nodes[index];
    mt_scene_node *parent = &writer->nodes[added];
    parent->hidden = node->hidden;
    parent->local = node->local;
    node->parent = added;
    node->local = remove_shear(&parent->local);
    mt_transform_of_matrix(mt_daffine_matrix(&parent->local), &parent->rest);
    mt_transform_of_matrix(mt_daffine_matrix(&node->local), &node->rest);
    return MT_OK;
}

/* To the fewest decimals that keep it within a millionth of `reach`. */
static double shortened(double number, double reach) {
    double power = 1;
    while (power * reach < 5e5 && power < 1e22) {
        power *= 10;
    }
    return rint(number * power) / power + 0.0; /* never -0 */
}

/* The last digits of a bone's transform are its exporter's noise. Other nodes may be far from what
 * they hold, and keep theirs. */
static void shorten_bone(mt_channel channel, double *numbers) {
    double reach = 0;
    for (size_t i = 0; i < mt_channel_floats(channel); i++) {
        reach = fmax(reach, fabs(numbers[i]));
    }
    for (size_t i = 0; i < mt_channel_floats(channel); i++) {
        numbers[i] = shortened(numbers[i], channel == MT_CHANNEL_SCALE ? fabs(numbers[i]) : reach);
    }
}

/* Leaves out the parts that are at their defaults. A translation keeps its doubles. */
static mt_status set_transform(const mt_gltf_writer *writer, const mt_scene_node *node,
                               json_t *json) {
    mt_transform rest = node->rest;
    mt_transform identity = MT_IDENTITY_TRANSFORM;
    if (!mt_quat_make_unit(rest.rotation)) {
        mt_quat_store(rest.rotation, glms_quat_identity());
    }
    const bool shortens = node->is_joint && node->parent != MT_NONE &&
                          writer->nodes[node->parent].is_joint && mt_gltf_quantizes_motion(writer);
    for (mt_channel channel = 0; channel < MT_CHANNEL_MORPH; channel++) {
        const float *part = mt_transform_part(&rest, channel);
        const size_t count = mt_channel_floats(channel);
        MT_TRY(mt_floats_are_finite(part, count) ? MT_OK : mt_gltf_fail_infinite(writer));
        double numbers[4] = {0};
        for (size_t i = 0; i < count; i++) {
            const bool is_origin = channel == MT_CHANNEL_TRANSLATION;
            numbers[i] = is_origin ? mt_dvec3_axis(node->local.origin, (int)i) : part[i];
        }
        if (shortens) {
            shorten_bone(channel, numbers);
        }
        bool differs = false;
        for (size_t i = 0; i < count; i++) {
            differs |= (float)numbers[i] != mt_transform_part(&identity, channel)[i];
        }
        for (size_t i = 0; differs && i < count; i++) {
            MT_TRY(mt_gltf_append(json, mt_gltf_path_name(channel), mt_gltf_real(numbers[i])));
        }
    }
    return MT_OK;
}

/* Only where they differ from the mesh's own. */
static mt_status set_morph_weights(const mt_gltf_writer *writer, const mt_scene_node *node,
                                   json_t *json) {
    const mt_gltf_mesh *mesh = &writer->meshes[node->mesh];
    const float *weights = writer->scene->morph_weights;
    bool differ = false;
    for (size_t i = 0; i < mt_count(mesh->morphs); i++) {
        const uint32_t morph = mesh->morphs[i];
        differ |= weights[node->first_morph + morph] != mesh->source->morphs[morph].rest_weight;
    }
    for (size_t i = 0; differ && i < mt_count(mesh->morphs); i++) {
        const float weight = weights[node->first_morph + mesh->morphs[i]];
        MT_TRY(mt_gltf_append(json, "weights", mt_json_float(weight)));
    }
    return MT_OK;
}

static mt_status set_index(json_t *json, const char *key, uint32_t index) {
    return index == MT_NONE ? MT_OK : mt_gltf_set(json, key, json_integer(index));
}

static mt_status describe_node(mt_gltf_writer *writer, size_t index, const mt_buckets *children,
                               json_t *json) {
    const mt_scene_node *node = &writer->nodes[index];
    MT_TRY(mt_gltf_set_carried(writer, json, node->carried));
    MT_TRY(set_transform(writer, node, json));
    MT_TRY(set_index(json, "mesh", node->mesh));
    MT_TRY(set_index(json, "skin", node->skin));
    MT_TRY(set_index(json, "camera", node->camera));
    MT_TRY(node->mesh != MT_NONE ? set_morph_weights(writer, node, json) : MT_OK);
    if (node->light != MT_NONE) {
        MT_TRY(mt_gltf_set_extension(writer, json, "KHR_lights_punctual",
                                     json_pack("{sI}", "light", (json_int_t)node->light)));
    }
    for (uint32_t i = children->starts[index]; i < children->starts[index + 1]; i++) {
        MT_TRY(mt_gltf_append(json, "children", json_integer(children->items[i])));
    }
    return mt_gltf_print(writer, MT_GLTF_NODES, json);
}

static mt_status print_nodes(mt_gltf_writer *writer, uint32_t *parents) {
    const size_t count = mt_count(writer->nodes);
    for (size_t i = 0; i < count; i++) {
        parents[i] = writer->nodes[i].parent;
    }
    mt_buckets children = {0};
    mt_status status = mt_buckets_fill(&children, parents, count, count);
    for (size_t i = 0; status == MT_OK && i < count; i++) {
        json_t *json = mt_gltf_named(writer->nodes[i].name);
        status = describe_node(writer, i, &children, json);
        json_decref(json);
    }
    mt_buckets_free(&children);
    return status;
}

/* A scene lists only roots, each once. `last_scene` has, for each node, 1 + the last scene that
 * was found to hold it. */
static mt_status list_root(const mt_gltf_writer *writer, uint32_t node, uint32_t scene,
                           uint32_t *last_scene, json_t *json) {
    for (; last_scene[node] != scene + 1; node = writer->nodes[node].parent) {
        last_scene[node] = scene + 1;
        if (writer->nodes[node].parent == MT_NONE) {
            return mt_gltf_append(json, "nodes", json_integer(node));
        }
    }
    return MT_OK;
}

static mt_status write_other_scene(mt_gltf_writer *writer, const json_t *source,
                                   uint32_t *last_scene) {
    json_t *json = mt_gltf_named(json_string_value(json_object_get(source, "name")));
    uint32_t scene;
    MT_TRY(mt_gltf_add(writer, "scenes", json, &scene));
    size_t i;
    const json_t *listed;
    json_array_foreach(json_object_get(source, "nodes"), i, listed) {
        uint64_t node;
        if (mt_json_to_index(listed, MT_NONE, &node) && node < mt_count(writer->scene->nodes)) {
            MT_TRY(list_root(writer, (uint32_t)node, scene, last_scene, json));
        }
    }
    return mt_gltf_set_carried(writer, json, source);
}

static mt_status write_scenes(mt_gltf_writer *writer, uint32_t *last_scene) {
    const mt_scene *scene = writer->scene;
    json_t *shown = mt_gltf_named(scene->name);
    MT_TRY(mt_gltf_add(writer, "scenes", shown, NULL));
    MT_TRY(mt_gltf_set(writer->root, "scene", json_integer(0)));
    MT_TRY(mt_gltf_set_carried(writer, shown, scene->carried_scene));
    for (uint32_t i = 0; i < mt_count(writer->nodes); i++) {
        MT_TRY(writer->nodes[i].hidden ? MT_OK : list_root(writer, i, 0, last_scene, shown));
    }
    for (size_t i = 0; i < json_array_size(scene->other_scenes); i++) {
        MT_TRY(write_other_scene(writer, json_array_get(scene->other_scenes, i), last_scene));
    }
    return MT_OK;
}

mt_status mt_gltf_write_nodes(mt_gltf_writer *writer) {
    for (uint32_t i = 0; i < mt_count(writer->scene->nodes); i++) {
        MT_TRY(writer->nodes[i].sheared ? split_sheared(writer, i) : MT_OK);
    }
    uint32_t *scratch = NULL; /* a number for each node */
    MT_TRY(mt_resize_zeroed(scratch, mt_count(writer->nodes)));
    mt_status status = write_scenes(writer, scratch);
    if (status == MT_OK) {
        status = print_nodes(writer, scratch);
    }
    mt_release(scratch);
    return status;
}
