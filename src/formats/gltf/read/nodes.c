/* Reads the node trees: their transforms, their order, and which of them the scene shows. */
#include "formats/gltf/read/carried.h"
#include "formats/gltf/read/reader.h"
#include "scene/rest.h"

static void read_matrix(mt_gltf_value matrix, mt_scene_node *node) {
    double m[16] = {0};
    mt_gltf_numbers(matrix, m, MT_LENGTH(m));
    const mt_daffine local = mt_daffine_of_columns(m, 1);
    if (!mt_scene_node_set_matrix(node, &local)) {
        mt_gltf_report(matrix, MT_E_BAD_NUMBER, "scales beyond the range of a float");
    }
}

static void read_parts(mt_gltf_value value, mt_scene_node *node) {
    double translation[3] = {0, 0, 0};
    double rotation[4] = {0, 0, 0, 1};
    double scale[3] = {1, 1, 1};
    mt_gltf_numbers(mt_gltf_get(value, "translation"), translation, 3);
    mt_gltf_numbers(mt_gltf_get(value, "rotation"), rotation, 4);
    mt_gltf_numbers(mt_gltf_get(value, "scale"), scale, 3);
    if (!mt_scene_node_set_parts(node, translation, rotation, scale)) {
        mt_gltf_report(mt_gltf_get(value, "rotation"), MT_E_BAD_NUMBER, "has no length");
    }
}

/* None if the whole list was left out. */
static uint32_t read_place(mt_gltf_value value, size_t count) {
    return count > 0 ? (uint32_t)mt_gltf_integer(value, count - 1, MT_NONE) : MT_NONE;
}

static mt_status read_camera_and_light(const mt_scene *scene, mt_gltf_value value,
                                       mt_scene_node *node) {
    const char *outer = mt_gltf_begin_optional(value.document, "the reference");
    node->camera = read_place(mt_gltf_get(value, "camera"), mt_count(scene->cameras));
    node->light = read_place(mt_gltf_get(mt_gltf_extension(value, "KHR_lights_punctual"), "light"),
                             mt_count(scene->lights));
    return mt_gltf_end_optional(value.document, outer, MT_OK, NULL);
}

static mt_status read_children(mt_scene_node *nodes, uint32_t index, mt_gltf_value children) {
    for (size_t i = 0; i < mt_gltf_length(children); i++) {
        const mt_gltf_value reference = mt_gltf_at(children, i);
        const uint32_t child = mt_gltf_index(reference, "nodes");
        MT_TRY(children.document->status);
        if (nodes[child].parent == index) {
            mt_gltf_repair(reference, MT_GLTF_LISTED_AGAIN, "nodes[%u] is listed twice", child);
        } else if (nodes[child].parent != MT_NONE) {
            return mt_gltf_fail(reference, MT_E_BAD_REFERENCE,
                                "nodes[%u] is already a child of nodes[%u]", child,
                                nodes[child].parent);
        }
        nodes[child].parent = index;
    }
    return children.document->status;
}

static mt_status read_node(mt_gltf_reader *reader, uint32_t index) {
    const mt_gltf_value value = mt_gltf_entry(&reader->document, "nodes", index);
    mt_scene_node *node = &reader->scene->nodes[index];
    mt_gltf_name(value); /* refuses one that is not a string */
    MT_TRY(mt_gltf_carry_named(value, &node->name, &node->carried));
    node->mesh = mt_gltf_optional_index(value, "mesh", "meshes");
    node->skin = mt_gltf_optional_index(value, "skin", "skins");
    const mt_gltf_value matrix = mt_gltf_get(value, "matrix");
    if (matrix.json) {
        read_matrix(matrix, node);
    }
    /* Some exporters write an identity matrix beside the parts. */
    if (mt_daffine_is_identity(&node->local)) {
        read_parts(value, node);
    }
    MT_TRY(read_camera_and_light(reader->scene, value, node));
    MT_TRY(read_children(reader->scene->nodes, index, mt_gltf_get(value, "children")));
    return mt_gltf_read_instances(reader, index);
}

/* A node that the scene lists without its parent becomes a root, in the place that it had. */
static mt_status free_listed_children(mt_scene *scene, mt_gltf_value roots, const bool *listed) {
    mt_daffine *worlds = NULL;
    mt_status status = MT_OK;
    for (size_t i = 0; status == MT_OK && i < mt_count(scene->order); i++) {
        const uint32_t index = scene->order[i];
        mt_scene_node *node = &scene->nodes[index];
        const bool under_shown = node->parent != MT_NONE && !scene->nodes[node->parent].hidden;
        node->hidden = !listed[index] && !under_shown;
        if (!listed[index] || node->parent == MT_NONE) {
            continue;
        }
        mt_gltf_repair(roots, MT_GLTF_LISTED_AGAIN, "nodes[%u] is not a root, and is shown once",
                       index);
        if (!under_shown) {
            status = worlds ? MT_OK : mt_scene_world_transforms(scene, &worlds);
            node->parent = MT_NONE;
            if (status == MT_OK && !mt_scene_node_set_matrix(node, &worlds[index])) {
                status = mt_gltf_fail(roots, MT_E_BAD_NUMBER,
                                      "nodes[%u] is beyond the range of a float", index);
            }
        }
    }
    mt_release(worlds);
    return status;
}

static mt_status hide_unlisted(mt_gltf_reader *reader, mt_gltf_value roots, bool *listed) {
    for (size_t i = 0; i < mt_gltf_length(roots); i++) {
        const uint32_t root = mt_gltf_index(mt_gltf_at(roots, i), "nodes");
        MT_TRY(reader->document.status);
        if (listed[root]) {
            mt_gltf_repair(mt_gltf_at(roots, i), MT_GLTF_LISTED_AGAIN, "nodes[%u] is listed twice",
                           root);
        }
        listed[root] = true;
    }
    return free_listed_children(reader->scene, roots, listed);
}

/* Appends a tree to the order, depth first, unless it is there already. */
static mt_status walk_tree(mt_gltf_reader *reader, uint32_t root, bool *walked) {
    mt_scene *scene = reader->scene;
    uint32_t **pending = &reader->integers;
    mt_truncate(*pending, 0);
    MT_TRY(scene->nodes[root].parent == MT_NONE ? mt_push(*pending, root) : MT_OK);
    while (mt_count(*pending) > 0) {
        const uint32_t index = mt_pop(*pending);
        if (walked[index]) {
            continue;
        }
        walked[index] = true;
        MT_TRY(mt_push(scene->order, index));
        for (uint32_t i = 0; i < reader->copies[index].count; i++) {
            MT_TRY(mt_push(scene->order, reader->copies[index].first + i));
        }
        const mt_gltf_value children =
            mt_gltf_get(mt_gltf_entry(&reader->document, "nodes", index), "children");
        for (size_t i = mt_gltf_length(children); i-- > 0;) {
            const uint32_t child = mt_gltf_index(mt_gltf_at(children, i), "nodes");
            MT_TRY(scene->nodes[child].parent == index ? mt_push(*pending, child) : MT_OK);
        }
    }
    return MT_OK;
}

static mt_status keep_scenes(mt_gltf_reader *reader, mt_gltf_value shown) {
    mt_scene *scene = reader->scene;
    const mt_json_node *scenes = mt_gltf_top(&reader->document, "scenes").json;
    if (mt_json_element_count(scenes) > 1) {
        scene->other_scenes = json_array();
    }
    for (size_t i = 0; i < mt_json_element_count(scenes); i++) {
        const mt_json_node *other = mt_json_element(scenes, i);
        if (other != shown.json &&
            json_array_append_new(scene->other_scenes, mt_json_value_of(other)) != 0) {
            return MT_OUT_OF_MEMORY;
        }
    }
    return mt_gltf_carry_named(shown, &scene->name, &scene->carried_scene);
}

/* With no scene, every node is shown. `marks` is a zeroed flag for each node. */
static mt_status choose_scene(mt_gltf_reader *reader, bool *marks) {
    mt_gltf_document *document = &reader->document;
    const uint32_t chosen = mt_gltf_optional_index(mt_gltf_root(document), "scene", "scenes");
    const size_t scene_count = mt_gltf_length(mt_gltf_top(document, "scenes"));
    const mt_gltf_value shown = mt_gltf_entry(document, "scenes", chosen == MT_NONE ? 0 : chosen);
    const mt_gltf_value roots = mt_gltf_get(shown, "nodes");
    MT_TRY(keep_scenes(reader, shown));
    MT_TRY(scene_count > 0 ? hide_unlisted(reader, roots, marks) : MT_OK);
    memset(marks, 0, mt_count(marks) * sizeof *marks);
    mt_truncate(reader->scene->order, 0);
    for (size_t i = 0; i < mt_gltf_length(roots); i++) {
        MT_TRY(walk_tree(reader, mt_gltf_index(mt_gltf_at(roots, i), "nodes"), marks));
    }
    for (uint32_t i = 0; i < mt_count(reader->copies); i++) {
        MT_TRY(walk_tree(reader, i, marks));
    }
    return document->status;
}

mt_status mt_gltf_read_nodes(mt_gltf_reader *reader) {
    mt_gltf_document *document = &reader->document;
    mt_scene *scene = reader->scene;
    const size_t count = mt_gltf_length(mt_gltf_top(document, "nodes"));
    /* A library of meshes has no nodes, so each mesh is given one. */
    const size_t made_up = count > 0 ? 0 : mt_gltf_length(mt_gltf_top(document, "meshes"));
    MT_TRY(mt_resize_zeroed(reader->copies, count + made_up));
    MT_TRY(mt_reserve(scene->nodes, count + made_up));
    for (uint32_t i = 0; i < count + made_up; i++) {
        MT_TRY(mt_scene_add_node(scene, NULL));
        scene->nodes[i].mesh = i < made_up ? i : MT_NONE;
    }
    for (uint32_t i = 0; i < count; i++) {
        MT_TRY(read_node(reader, i));
    }
    MT_TRY(mt_scene_finish(scene, document->context));
    bool *marks = NULL;
    MT_TRY(mt_resize_zeroed(marks, mt_count(scene->nodes)));
    const mt_status status = choose_scene(reader, marks);
    mt_release(marks);
    return status;
}
