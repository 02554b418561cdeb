/* A JSON document to read but not change, for files with thousands of small objects. jansson's
 * values take ten times as long to make, and ten times the memory of their text. */
#ifndef MT_BASE_TEXT_JSON_TREE_H
#define MT_BASE_TEXT_JSON_TREE_H

#include "base/text/json.h"

typedef struct mt_json_node {
    const char *key; /* NULL unless it is a member of an object */
    union {
        double number;
        const char *text;
        const struct mt_json_node *children;
        size_t first_child; /* while the tree grows */
    };
    uint32_t count; /* of children, or of the text's bytes */
    json_type type; /* every number is a JSON_REAL */
} mt_json_node;

typedef struct mt_json_tree {
    const mt_json_node *root;
    mt_json_node *nodes;
    char *strings;
} mt_json_tree;

/* Takes what mt_json_parse takes, and fails as it does. Of members with one key, the last is kept.
 * Free the tree after a failure too. */
mt_status mt_json_tree_parse(const char *text, size_t size, const char *file,
                             const mt_context *context, mt_json_tree *tree);
void mt_json_tree_free(mt_json_tree *tree);

/* As jansson's do, all that follow take NULL and nodes of other types, and then give NULL or 0. */

static inline bool mt_json_is(const mt_json_node *node, json_type type) {
    return node && node->type == type;
}

static inline double mt_json_number_of(const mt_json_node *node) {
    return mt_json_is(node, JSON_REAL) ? node->number : 0;
}

static inline const char *mt_json_text_of(const mt_json_node *node) {
    return mt_json_is(node, JSON_STRING) ? node->text : NULL;
}

static inline size_t mt_json_element_count(const mt_json_node *array) {
    return mt_json_is(array, JSON_ARRAY) ? array->count : 0;
}

static inline size_t mt_json_member_count(const mt_json_node *object) {
    return mt_json_is(object, JSON_OBJECT) ? object->count : 0;
}

static inline const mt_json_node *mt_json_element(const mt_json_node *array, size_t index) {
    return index < mt_json_element_count(array) ? &array->children[index] : NULL;
}

const mt_json_node *mt_json_member(const mt_json_node *object, const char *key);

/* The order of members does not count, and two NULLs are equal. */
bool mt_json_equal(const mt_json_node *one, const mt_json_node *other);

/* A new reference, or NULL without memory. */
json_t *mt_json_value_of(const mt_json_node *node);

#endif
