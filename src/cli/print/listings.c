/* The tables of `info` and `list`. */
#include "cli/print/describe.h"

enum { DEEPEST_DRAWN = 40 };

const char *const listing_names[] = {"submeshes", "objects",    "groups", "materials", "textures",
                                     "joints",    "animations", "morphs", "nodes",     NULL};

static void add_submesh(table *rows, const json_t *submesh, size_t index) {
    (void)index;
    const char *primitive = text_at(submesh, "primitive");
    const uint64_t corners = primitive[0] == 't' ? 3 : primitive[0] == 'l' ? 2 : 1;
    const uint64_t indices = (uint64_t)number_at(submesh, "index_count");
    add_name(rows, text_at(submesh, "material"));
    add_name(rows, primitive);
    add_count(rows, indices / corners);
    add_count(rows, (uint64_t)number_at(submesh, "first_index"));
    add_count(rows, indices);
}

static void add_part(table *rows, const json_t *part, size_t index) {
    (void)index;
    add_name(rows, text_at(part, "name"));
    add_count(rows, (uint64_t)number_at(part, "triangles"));
}

static void add_value(table *rows, const json_t *value) {
    if (json_array_size(value) == 3) {
        add_cell(rows, STYLE_PLAIN, "%.3g %.3g %.3g", json_number_value(json_array_get(value, 0)),
                 json_number_value(json_array_get(value, 1)),
                 json_number_value(json_array_get(value, 2)));
    } else if (json_is_number(value)) {
        add_cell(rows, STYLE_PLAIN, "%.3g", json_number_value(value));
    } else {
        add_name(rows, json_string_value(value));
    }
}

static void add_material(table *rows, const json_t *material, size_t index) {
    (void)index;
    const json_t *values = json_object_get(material, "values");
    const bool defined = json_is_true(json_object_get(material, "defined"));
    add_name(rows, text_at(material, "name"));
    add_value(rows, json_object_get(values, "Kd"));
    add_value(rows, json_object_get(values, "d"));
    add_count(rows, json_object_size(json_object_get(material, "textures")));
    add_cell(rows, defined ? STYLE_DIM : STYLE_RED, defined ? "defined" : "missing");
}

static void add_texture(table *rows, const json_t *texture, size_t index) {
    (void)index;
    const bool found = json_is_true(json_object_get(texture, "found"));
    const bool embedded = json_is_true(json_object_get(texture, "embedded"));
    add_name(rows, text_at(texture, "material"));
    add_name(rows, text_at(texture, "key"));
    add_name(rows, text_at(texture, "path"));
    add_cell(rows, found ? STYLE_DIM : STYLE_RED,
             embedded ? "embedded"
             : found  ? "found"
                      : "missing");
}

static void add_joint(table *rows, const json_t *joint, size_t index) {
    (void)index;
    add_name(rows, text_at(joint, "name"));
    add_name(rows, text_at(joint, "parent"));
}

static void add_animation(table *rows, const json_t *animation, size_t index) {
    add_name(rows, text_at(animation, "name"));
    add_cell(rows, STYLE_PLAIN, "%g", number_at(animation, "duration"));
    add_count(rows, index);
}

static void add_morph(table *rows, const json_t *morph, size_t index) {
    add_name(rows, text_at(morph, "name"));
    add_count(rows, index);
}

static void add_index(table *rows, const json_t *object, const char *key) {
    if (json_is_null(json_object_get(object, key))) {
        add_name(rows, NULL);
    } else {
        add_count(rows, (uint64_t)number_at(object, key));
    }
}

static void add_node(table *rows, const json_t *node, size_t index) {
    add_name(rows, text_at(node, "name"));
    add_count(rows, index);
    add_index(rows, node, "parent");
    add_index(rows, node, "mesh");
    add_value(rows, json_object_get(node, "translation"));
}

/* One more node than there are joints: the last is the parent of the roots. */
typedef struct tree_node {
    size_t parent, first_child, next_sibling;
} tree_node;

#define NO_NODE SIZE_MAX

static tree_node *link_joints(const json_t *joints) {
    const size_t count = json_array_size(joints);
    tree_node *nodes = must(malloc((count + 1) * sizeof *nodes));
    memset(nodes, 0xFF, (count + 1) * sizeof *nodes);
    json_t *indices = json_object();
    for (size_t i = 0; i < count; i++) {
        json_object_set_new(indices, text_at(json_array_get(joints, i), "name"), count_json(i));
    }
    for (size_t i = count; i-- > 0;) {
        const char *parent_name = text_at(json_array_get(joints, i), "parent");
        const size_t parent = parent_name ? (size_t)number_at(indices, parent_name) : count;
        nodes[i].parent = parent;
        nodes[i].next_sibling = nodes[parent].first_child;
        nodes[parent].first_child = i;
    }
    json_decref(indices);
    return nodes;
}

/* Without recursion, since a chain may be 65,535 joints long. */
static table joint_tree(const json_t *joints) {
    table rows = {{">#", "joint"}, .aligned = true};
    const size_t top = json_array_size(joints);
    tree_node *nodes = link_joints(joints);
    bool goes_on[DEEPEST_DRAWN + 1] = {0};
    size_t depth = 0;
    for (size_t at = nodes[top].first_child; at != NO_NODE;) {
        const size_t drawn = depth < DEEPEST_DRAWN ? depth : DEEPEST_DRAWN;
        goes_on[drawn] = nodes[at].next_sibling != NO_NODE;
        char branches[DEEPEST_DRAWN * sizeof "├─"] = "";
        char *end = branches;
        for (size_t level = 1; level <= drawn; level++) {
            static const char *const pieces[2][2] = {{"  ", "│ "}, {"└─", "├─"}};
            end = stpcpy(end, pieces[level == drawn][goes_on[level]]);
        }
        add_count(&rows, at);
        add_cell(&rows, STYLE_PLAIN, "%s%s", branches, text_at(json_array_get(joints, at), "name"));
        if (nodes[at].first_child != NO_NODE) {
            at = nodes[at].first_child;
            depth++;
            continue;
        }
        for (; at != top && nodes[at].next_sibling == NO_NODE; depth--) {
            at = nodes[at].parent;
        }
        at = nodes[at].next_sibling;
    }
    free(nodes);
    return rows;
}

table listing_table(size_t listing, const json_t *facts, bool aligned) {
    static const struct {
        table empty;
        void (*add_row)(table *rows, const json_t *item, size_t index);
    } listings[] = {
        {{.titles = {"submesh", "primitive", ">count", ">first index", ">indices"}}, add_submesh},
        {{.titles = {"object", ">triangles"}}, add_part},
        {{.titles = {"group", ">triangles"}}, add_part},
        {{.titles = {"material", "diffuse", ">opacity", ">textures", "state"}}, add_material},
        {{.titles = {"material", "map", "texture", "state"}}, add_texture},
        {{.titles = {"joint", "parent"}}, add_joint},
        {{.titles = {"animation", ">seconds", ">#"}}, add_animation},
        {{.titles = {"morph", ">#"}}, add_morph},
        {{.titles = {"node", ">#", ">parent", ">mesh", "translation"}}, add_node},
    };
    const json_t *items = json_object_get(facts, listing_names[listing]);
    if (aligned && strcmp(listing_names[listing], "joints") == 0) {
        return joint_tree(items);
    }
    table rows = listings[listing].empty;
    rows.aligned = aligned;
    for (size_t i = 0; i < json_array_size(items); i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): every listing has its function */
        listings[listing].add_row(&rows, json_array_get(items, i), i);
    }
    return rows;
}
