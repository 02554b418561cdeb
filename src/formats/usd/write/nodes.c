#include "formats/usd/write/nodes.h"

#include "formats/usd/write/cameras_lights.h"
#include "formats/usd/write/meshes.h"
#include "formats/usd/write/timeline.h"

#include <stdio.h>

/* This leaves room for the prims around the nodes, within what we can read back. */
enum { DEEPEST_NODE = 240 };

mt_status mt_usd_plan_nodes(usd_writer *writer) {
    static const char *const reserved[] = {"Materials", "Prototypes", "Skeleton"};
    const mt_scene *scene = writer->scene;
    for (size_t i = 0; i < MT_LENGTH(reserved); i++) {
        MT_TRY(mt_usd_identifier(writer, USD_ROOT_SCOPE, NULL, reserved[i], &(const char *){NULL}));
    }
    for (size_t i = 0; i < mt_count(scene->nodes); i++) {
        const mt_scene_node *node = &scene->nodes[i];
        MT_TRY(mt_push(writer->nodes, (usd_node_plan){.first_child = MT_NONE, .joint = MT_NONE}));
        MT_TRY(mt_usd_identifier(
            writer, node->parent == MT_NONE ? USD_ROOT_SCOPE : (int64_t)node->parent, node->name,
            node->mesh == MT_NONE ? "node" : "mesh", &writer->nodes[i].name));
    }
    writer->first_root = MT_NONE;
    for (uint32_t i = (uint32_t)mt_count(scene->nodes); i-- > 0;) {
        const uint32_t parent = scene->nodes[i].parent;
        uint32_t *first =
            parent == MT_NONE ? &writer->first_root : &writer->nodes[parent].first_child;
        writer->nodes[i].next_sibling = *first;
        *first = i;
    }
    return MT_OK;
}

static mt_status write_transform(usd_writer *writer, uint32_t index) {
    static const char *const operations[] = {"double3 xformOp:translate", "quatd xformOp:orient",
                                             "float3 xformOp:scale"};
    usd_text *text = &writer->text;
    const mt_scene_node *node = &writer->scene->nodes[index];
    const bool moves = mt_usd_node_moves(writer, index);
    if (node->hidden) {
        mt_usd_line(text, "token visibility = \"invisible\"");
    }
    if (!moves && mt_daffine_is_identity(&node->local)) {
        return MT_OK;
    }
    if (!moves && node->sheared) {
        mt_usd_line(text, "matrix4d xformOp:transform = ");
        mt_usd_put_matrix(text, &node->local);
        mt_usd_line(text, "uniform token[] xformOpOrder = [\"xformOp:transform\"]");
        return MT_OK;
    }
    for (mt_channel channel = MT_CHANNEL_TRANSLATION; channel < MT_CHANNEL_MORPH; channel++) {
        if (channel == MT_CHANNEL_TRANSLATION && !moves) {
            const mt_dvec3 origin = node->local.origin;
            mt_usd_line(text, "%s = ", operations[channel]);
            mt_usd_put_doubles(text, (double[]){origin.x, origin.y, origin.z}, 3);
        } else {
            MT_TRY(mt_usd_write_channel(writer, operations[channel], channel, &index, 1));
        }
    }
    mt_usd_line(text, "uniform token[] xformOpOrder = "
                      "[\"xformOp:translate\", \"xformOp:orient\", \"xformOp:scale\"]");
    return node->sheared ? mt_usd_lose(writer, "the shear of a node that moves") : MT_OK;
}

typedef enum content { MESH, CAMERA, LIGHT, CONTENT_COUNT } content;

static bool has_content(const mt_scene *scene, const mt_scene_node *node, content kind) {
    return kind == MESH
               ? node->mesh != MT_NONE && mt_usd_has_polygons(scene->meshes[node->mesh].geometry)
               : (kind == CAMERA ? node->camera : node->light) != MT_NONE;
}

static bool is_rigid(const mt_scene *scene, const mt_scene_node *node) {
    return has_content(scene, node, MESH) && !mt_usd_node_is_skinned(scene, node) &&
           mt_usd_morph_count(scene, node) == 0;
}

/* Leaves the prim's braces open. */
static mt_status begin_content(usd_writer *writer, const mt_scene_node *node, content kind,
                               const char *name, const char *label) {
    const mt_scene *scene = writer->scene;
    if (kind == CAMERA) {
        mt_usd_begin_prim(writer, "Camera", name, label, NULL);
        mt_usd_write_camera(&writer->text, &scene->cameras[node->camera]);
        return MT_OK;
    }
    if (kind == LIGHT) {
        const mt_scene_light *light = &scene->lights[node->light];
        mt_usd_begin_prim(
            writer, light->type == MT_LIGHT_DIRECTIONAL ? "DistantLight" : "SphereLight", name,
            label, light->type == MT_LIGHT_SPOT ? "prepend apiSchemas = [\"ShapingAPI\"]" : NULL);
        return mt_usd_write_light(writer, light);
    }
    if (is_rigid(scene, node) && writer->prototype_names[node->mesh]) {
        char arc[256];
        snprintf(arc, sizeof arc, "instanceable = true; references = </root/Prototypes/%s>",
                 writer->prototype_names[node->mesh]);
        mt_usd_begin_prim(writer, "Xform", name, label, arc);
        return MT_OK;
    }
    mt_usd_begin_prim(writer, "Mesh", name, label, mt_usd_mesh_schemas(writer, node));
    return mt_usd_write_mesh(writer, node);
}

static mt_status write_siblings(usd_writer *writer, uint32_t first);

/* A leaf with one thing in it is that thing. Any other node is an Xform with a prim for each. */
static mt_status write_node(usd_writer *writer, uint32_t index) {
    static const char *const content_names[] = {"mesh", "camera", "light"};
    const mt_scene_node *node = &writer->scene->nodes[index];
    const usd_node_plan *plan = &writer->nodes[index];
    content kinds[CONTENT_COUNT];
    size_t count = 0;
    for (content kind = MESH; kind < CONTENT_COUNT; kind++) {
        kinds[count] = kind;
        count += has_content(writer->scene, node, kind);
    }
    if (count == 1 && plan->first_child == MT_NONE) {
        MT_TRY(begin_content(writer, node, kinds[0], plan->name, node->name));
        count = 0;
    } else {
        mt_usd_begin_prim(writer, "Xform", plan->name, node->name, NULL);
    }
    MT_TRY(write_transform(writer, index));
    for (size_t i = 0; i < count; i++) {
        const char *name;
        MT_TRY(mt_usd_identifier(writer, index, NULL, content_names[kinds[i]], &name));
        MT_TRY(begin_content(writer, node, kinds[i], name, NULL));
        mt_usd_close(&writer->text);
    }
    MT_TRY(write_siblings(writer, plan->first_child));
    mt_usd_close(&writer->text);
    return MT_OK;
}

static mt_status write_siblings(usd_writer *writer, uint32_t first) {
    if (writer->text.depth > DEEPEST_NODE) {
        return mt_fail(writer->context, MT_E_CANNOT_REPRESENT, mt_in_file(writer->path),
                       "nodes are nested more than %d deep", DEEPEST_NODE);
    }
    for (uint32_t i = first; i != MT_NONE; i = writer->nodes[i].next_sibling) {
        MT_TRY(writer->nodes[i].is_prim ? write_node(writer, i) : MT_OK);
    }
    return MT_OK;
}

/* A rigid mesh that several nodes show is written once, in a class that they refer to. */
static mt_status write_prototypes(usd_writer *writer, uint32_t *uses) {
    const mt_scene *scene = writer->scene;
    bool is_open = false;
    for (const mt_scene_node *node = scene->nodes; node != scene->nodes + mt_count(scene->nodes);
         node++) {
        if (!is_rigid(scene, node) || ++uses[node->mesh] != 2) {
            continue;
        }
        if (!is_open) {
            mt_usd_line(&writer->text, "class Scope \"Prototypes\"");
            mt_usd_open(&writer->text);
            is_open = true;
        }
        const char *label = scene->meshes[node->mesh].name, *name;
        MT_TRY(mt_usd_identifier(writer, USD_PROTOTYPE_SCOPE, label, "mesh", &name));
        mt_usd_begin_prim(writer, "Xform", name, NULL, NULL);
        MT_TRY(begin_content(writer, node, MESH, name, label));
        mt_usd_close(&writer->text);
        mt_usd_close(&writer->text);
        writer->prototype_names[node->mesh] = name;
    }
    if (is_open) {
        mt_usd_close(&writer->text);
    }
    return MT_OK;
}

mt_status mt_usd_write_nodes(usd_writer *writer) {
    const mt_scene *scene = writer->scene;
    for (size_t i = mt_count(scene->order); i-- > 0;) {
        const mt_scene_node *node = &scene->nodes[scene->order[i]];
        usd_node_plan *plan = &writer->nodes[scene->order[i]];
        plan->is_prim |= plan->joint == MT_NONE || node->mesh != MT_NONE ||
                         node->camera != MT_NONE || node->light != MT_NONE;
        if (plan->is_prim && node->parent != MT_NONE) {
            writer->nodes[node->parent].is_prim = true;
        }
    }
    uint32_t *uses = NULL;
    MT_TRY(mt_resize_zeroed(writer->prototype_names, mt_count(scene->meshes)));
    MT_TRY(mt_resize_zeroed(uses, mt_count(scene->meshes)));
    const mt_status status = scene->nodes ? write_prototypes(writer, uses) : MT_OK;
    mt_release(uses);
    return status == MT_OK ? write_siblings(writer, writer->first_root) : status;
}
