/* Making nodes of models. */
#include "formats/fbx/nodes/nodes.h"

static mt_status add_node(fbx_reader *reader, const char *name, const fbx_node *node) {
    MT_TRY(mt_scene_add_node(reader->scene, name && *name ? name : NULL));
    return mt_push(reader->nodes, *node);
}

mt_status mt_fbx_read_nodes(fbx_reader *reader) {
    const fbx_graph *graph = &reader->graph;
    mt_scene *scene = reader->scene;
    fbx_transform defaults = mt_fbx_default_transform;
    mt_fbx_transform_read(&defaults, mt_fbx_property_list(graph->templates[FBX_MODEL]));
    MT_TRY(mt_reserve(reader->nodes, graph->counts[FBX_MODEL]));
    for (size_t i = 0; i < mt_count(graph->objects); i++) {
        fbx_object *model = &graph->objects[i];
        if (model->kind == FBX_MODEL) {
            fbx_node node = {.model = model, .transform = defaults};
            mt_fbx_transform_read(&node.transform, mt_fbx_property_list(model->record));
            mt_fbx_transform_prepare(&node.transform);
            node.rest = mt_fbx_pose(&node.transform, reader->settings.metres);
            model->made = (uint32_t)mt_count(reader->nodes);
            MT_TRY(add_node(reader, model->name, &node));
            mt_last(scene->nodes).is_joint = mt_fbx_part(model, FBX_BONE) != NULL;
        }
    }
    /* A node with several parents stays with the last. */
    for (uint32_t parent = 0; parent < mt_count(reader->nodes); parent++) {
        FBX_FOR_PARTS(link, reader->nodes[parent].model, FBX_MODEL) {
            if (!*link->property) {
                scene->nodes[link->from->made].parent = parent;
            }
        }
    }
    return mt_scene_finish(scene, reader->context);
}

mt_status mt_fbx_add_helper(fbx_reader *reader, const char *name, uint32_t parent, fbx_pose rest,
                            uint32_t *helper) {
    *helper = (uint32_t)mt_count(reader->nodes);
    MT_TRY(add_node(reader, name, &(fbx_node){NULL, mt_fbx_default_transform, rest}));
    mt_last(reader->scene->nodes).parent = parent;
    return MT_OK;
}

mt_status mt_fbx_holder(fbx_reader *reader, uint32_t node, fbx_quat turn, uint32_t *holder) {
    fbx_pose pose = mt_fbx_geometric_pose(&reader->nodes[node].transform, reader->settings.metres);
    pose.rotation = mt_fbx_quat_product(pose.rotation, turn);
    const mt_daffine matrix = mt_fbx_pose_matrix(&pose);
    const mt_scene_node *shown = &reader->scene->nodes[node];
    *holder = node;
    return mt_daffine_is_identity(&matrix) && shown->mesh == MT_NONE
               ? MT_OK
               : mt_fbx_add_helper(reader, shown->name, node, pose, holder);
}
