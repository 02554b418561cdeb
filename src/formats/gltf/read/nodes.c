/* Reads the node trees: their transforms, their order, and which of them the scene shows. */
#include "formats/gltf/read/reader.h"

static mt_gltf_node plain_node(void) {
    return (mt_gltf_node){
        .parent = MT_NONE,
        .mesh = MT_NONE,
        .skin = MT_NONE,
        .local = MT_DAFFINE_IDENTITY,
        .rest = MT_IDENTITY_TRANSFORM,
        .joint = MT_NONE,
        .mesh_joint = MT_NONE,
    };
}

static void read_matrix(mt_gltf_value matrix, mt_gltf_node *node) {
    double m[16] = {0};
    mt_gltf_numbers(matrix, m, MT_LENGTH(m));
    node->local = (mt_daffine){
        {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
    node->sheared = !mt_transform_of_matrix(mt_daffine_matrix(&node->local), &node->rest);
    if (!mt_floats_are_finite(node->rest.scale, 3)) {
        mt_gltf_report(matrix, MT_E_BAD_NUMBER, "scales beyond the range of a float");
    }
}

static void read_parts(mt_gltf_value value, mt_gltf_node *node) {
    double translation[3] = {0, 0, 0};
    double q[4] = {0, 0, 0, 1};
    double scale[3] = {1, 1, 1};
    mt_gltf_numbers(mt_gltf_get(value, "translation"), translation, 3);
    mt_gltf_numbers(mt_gltf_get(value, "rotation"), q, 4);
    mt_gltf_numbers(mt_gltf_get(value, "scale"), scale, 3);
    const double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    if (length == 0) {
        mt_gltf_report(mt_gltf_get(value, "rotation"), MT_E_BAD_NUMBER, "has no length");
        return;
    }
    for (int i = 0; i < 4; i++) {
        q[i] /= length;
        node->rest.rotation[i] = (float)q[i];
    }
    for (int i = 0; i < 3; i++) {
        node->rest.translation[i] = (float)translation[i];
        node->rest.scale[i] = (float)scale[i];
    }
    node->local = mt_daffine_of_parts(translation, q, scale);
}

static mt_status read_node(mt_gltf_reader *reader, uint32_t index) {
    const mt_gltf_value value = mt_gltf_entry(&reader->document, "nodes", index);
    mt_gltf_node *node = &reader->nodes[index];
    node->name = mt_gltf_name(value);
    node->mesh = mt_gltf_index(mt_gltf_get(value, "mesh"), "meshes");
    node->skin = mt_gltf_index(mt_gltf_get(value, "skin"), "skins");
    const mt_gltf_value matrix = mt_gltf_get(value, "matrix");
    if (matrix.json) {
        read_matrix(matrix, node);
    }
    /* Some exporters write an identity matrix beside the parts. */
    if (mt_daffine_is_identity(&node->local)) {
        read_parts(value, node);
    }
    const mt_gltf_value children = mt_gltf_get(value, "children");
    for (size_t i = 0; i < mt_gltf_length(children); i++) {
        const uint32_t child = mt_gltf_index(mt_gltf_at(children, i), "nodes");
        MT_TRY(reader->document.status);
        if (reader->nodes[child].parent != MT_NONE) {
            return mt_gltf_fail(mt_gltf_at(children, i), MT_E_BAD_REFERENCE,
                                "nodes[%u] is already a child of nodes[%u]", child,
                                reader->nodes[child].parent);
        }
        reader->nodes[child].parent = index;
    }
    return reader->document.status;
}

static void place_node(mt_gltf_reader *reader, mt_gltf_node *node) {
    const float *scale = node->rest.scale;
    node->mirrored = (scale[0] < 0) ^ (scale[1] < 0) ^ (scale[2] < 0);
    node->world = node->local;
    if (node->parent != MT_NONE) {
        const mt_gltf_node *parent = &reader->nodes[node->parent];
        node->world = mt_daffine_product(&parent->world, &node->local);
        node->mirrored ^= parent->mirrored;
    }
    node->to_bind = node->world;
}

/* Depth first. No node has two parents, so none that is reached from a root is reached twice. */
static mt_status walk_tree(mt_gltf_reader *reader, uint32_t root, bool in_scene) {
    uint32_t **pending = &reader->integers;
    MT_TRY(mt_push(*pending, root));
    while (mt_count(*pending) > 0) {
        const uint32_t index = mt_pop(*pending);
        mt_gltf_node *node = &reader->nodes[index];
        node->in_scene = in_scene;
        place_node(reader, node);
        MT_TRY(mt_push(reader->order, index));
        if (in_scene && node->mesh != MT_NONE) {
            MT_TRY(mt_push(reader->instances, index));
        }
        const mt_gltf_value children =
            mt_gltf_get(mt_gltf_entry(&reader->document, "nodes", index), "children");
        for (size_t i = mt_gltf_length(children); i-- > 0;) {
            MT_TRY(mt_push(*pending, mt_gltf_index(mt_gltf_at(children, i), "nodes")));
        }
    }
    return MT_OK;
}

static mt_status walk_scene(mt_gltf_reader *reader, mt_gltf_value scene) {
    const mt_gltf_value roots = mt_gltf_get(scene, "nodes");
    for (size_t i = 0; i < mt_gltf_length(roots); i++) {
        const uint32_t root = mt_gltf_index(mt_gltf_at(roots, i), "nodes");
        MT_TRY(reader->document.status);
        const mt_gltf_node *node = &reader->nodes[root];
        if (node->parent != MT_NONE || node->in_scene) {
            return mt_gltf_fail(mt_gltf_at(roots, i), MT_E_BAD_REFERENCE, "nodes[%u] is %s", root,
                                node->parent != MT_NONE ? "not a root" : "listed twice");
        }
        MT_TRY(walk_tree(reader, root, true));
    }
    return reader->document.status;
}

/* Any node that no root reaches has a cycle above it. */
static mt_status refuse_cycles(mt_gltf_reader *reader) {
    const size_t count = mt_count(reader->nodes);
    if (mt_count(reader->order) == count) {
        return MT_OK;
    }
    MT_TRY(mt_resize_zeroed(reader->integers, count));
    uint32_t *reached = reader->integers;
    for (size_t i = 0; i < mt_count(reader->order); i++) {
        reached[reader->order[i]] = true;
    }
    uint32_t node = 0;
    while (reached[node]) {
        node++;
    }
    for (; !reached[node]; node = reader->nodes[node].parent) {
        reached[node] = true;
    }
    return mt_gltf_fail(mt_gltf_entry(&reader->document, "nodes", node), MT_E_BAD_REFERENCE,
                        "is its own ancestor");
}

/* With no scene, every node is shown. */
static mt_status walk_all(mt_gltf_reader *reader) {
    mt_gltf_document *document = &reader->document;
    const size_t scene_count = mt_gltf_length(mt_gltf_top(document, "scenes"));
    const uint32_t chosen = mt_gltf_index(mt_gltf_top(document, "scene"), "scenes");
    MT_TRY(walk_scene(reader, mt_gltf_entry(document, "scenes", chosen == MT_NONE ? 0 : chosen)));
    const size_t shown = mt_count(reader->order);
    for (uint32_t i = 0; i < mt_count(reader->nodes); i++) {
        if (reader->nodes[i].parent == MT_NONE && !reader->nodes[i].in_scene) {
            MT_TRY(walk_tree(reader, i, scene_count == 0));
        }
    }
    for (size_t i = shown; scene_count > 0 && i < mt_count(reader->order); i++) {
        if (reader->nodes[reader->order[i]].mesh != MT_NONE) {
            MT_TRY(mt_gltf_omit(&document->ignored, "meshes outside the default scene"));
        }
    }
    return refuse_cycles(reader);
}

mt_status mt_gltf_read_nodes(mt_gltf_reader *reader) {
    mt_gltf_document *document = &reader->document;
    const size_t count = mt_gltf_length(mt_gltf_top(document, "nodes"));
    /* A library of meshes has no nodes, so each mesh is given one. */
    const size_t made_up = count > 0 ? 0 : mt_gltf_length(mt_gltf_top(document, "meshes"));
    MT_TRY(mt_resize(reader->nodes, count + made_up));
    for (uint32_t i = 0; i < count + made_up; i++) {
        reader->nodes[i] = plain_node();
        reader->nodes[i].mesh = i < made_up ? i : MT_NONE;
    }
    for (uint32_t i = 0; i < count; i++) {
        MT_TRY(read_node(reader, i));
    }
    return walk_all(reader);
}
