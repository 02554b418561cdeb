/* The tree of records that both kinds of file hold. A record has a name, values and children. A
 * long list of values stays in the file until something asks lists.h for it. */
#ifndef MT_FORMATS_FBX_SYNTAX_TREE_H
#define MT_FORMATS_FBX_SYNTAX_TREE_H

#include "base/arena.h"
#include "base/cpu.h"
#include "formats/fbx/syntax/source.h"

enum {
    FBX_MAX_DEPTH = 32,
    FBX_MAX_VALUES = 16, /* any more make a list */
    FBX_MAX_NAME = 255,
    FBX_OLDEST_VERSION = 6100,
    FBX_NEWEST_VERSION = 7700
};

typedef enum fbx_value_kind { FBX_INTEGER, FBX_REAL, FBX_STRING } fbx_value_kind;

typedef struct fbx_value {
    fbx_value_kind kind;
    uint32_t length; /* of a string, which may hold NULs and always ends in one */
    union {
        int64_t integer; /* a bare letter is its code */
        double real;
        const char *string;
    };
} fbx_value;

typedef struct fbx_record {
    const char *name;
    union {
        const fbx_value *values;
        uint64_t list_size; /* in bytes */
    };
    uint64_t offset; /* of its values in the file */
    uint32_t extent; /* itself and all its descendants, which follow it */
    uint8_t name_length;
    uint8_t value_count; /* 0 for a list */
    bool is_list;
    bool is_empty_array;
} fbx_record;

typedef struct fbx_tree {
    fbx_source source;
    uint32_t version;
    bool big_endian;
    bool has_deflate;    /* some list is compressed */
    fbx_record *records; /* the first is the root, which has no name */

    mt_arena arena; /* of strings and values */
    struct fbx_recent_string {
        const char *text;
        size_t length;
    } recent[512]; /* by hash, so that a word that repeats is stored once */
} fbx_tree;

void mt_fbx_tree_free(fbx_tree *tree);

/* For the parsers. Appends a record with no values or children yet. */
mt_status mt_fbx_tree_add(fbx_tree *tree, const char *name, size_t length, uint64_t offset);

/* Gives the last record values, which the caller fills in. There must be at least one. */
mt_status mt_fbx_tree_add_values(fbx_tree *tree, size_t count, fbx_value **values);

/* Makes the records that have followed the one at `index` its descendants. */
static inline void mt_fbx_tree_close(fbx_tree *tree, size_t index) {
    tree->records[index].extent = (uint32_t)(mt_count(tree->records) - index);
}

/* Gives a copy that ends in a NUL and lasts as long as the tree. */
mt_status mt_fbx_tree_keep(fbx_tree *tree, const char *text, size_t length, const char **copy);

/* Refuses a version that is too old. */
mt_status mt_fbx_check_version(const fbx_tree *tree, const mt_context *context);

/* All that follow take NULL for a record that has nothing in it. */

#define FBX_FOR_CHILDREN(child, parent)                                                            \
    for (const fbx_record *(child) = mt_fbx_first_child(parent); child;                            \
         (child) = mt_fbx_next_child(parent, child))

static inline const fbx_record *mt_fbx_first_child(const fbx_record *parent) {
    return parent && parent->extent > 1 ? parent + 1 : NULL;
}

static inline const fbx_record *mt_fbx_next_child(const fbx_record *parent,
                                                  const fbx_record *child) {
    return child + child->extent < parent + parent->extent ? child + child->extent : NULL;
}

MT_ALWAYS_INLINE bool mt_fbx_is(const fbx_record *record, const char *name) {
    return record && record->name_length == strlen(name) &&
           memcmp(record->name, name, strlen(name)) == 0;
}

/* The first of this name, or NULL. */
MT_ALWAYS_INLINE const fbx_record *mt_fbx_child(const fbx_record *parent, const char *name) {
    FBX_FOR_CHILDREN(child, parent) {
        if (mt_fbx_is(child, name)) {
            return child;
        }
    }
    return NULL;
}

static inline bool mt_fbx_has_values(const fbx_record *record) {
    return record && (record->is_list ? !record->is_empty_array : record->value_count > 0);
}

/* `value` must not be a string. */
static inline double mt_fbx_number_of(fbx_value value) {
    return value.kind == FBX_REAL ? value.real : (double)value.integer;
}

/* A value that is missing, or of the other kind, gives `fallback` or "". */
double mt_fbx_number(const fbx_record *record, size_t index, double fallback);
const char *mt_fbx_string(const fbx_record *record, size_t index);

static inline const char *mt_fbx_child_string(const fbx_record *parent, const char *name) {
    return mt_fbx_string(mt_fbx_child(parent, name), 0);
}

static inline double mt_fbx_child_number(const fbx_record *parent, const char *name,
                                         double fallback) {
    return mt_fbx_number(mt_fbx_child(parent, name), 0, fallback);
}

#endif
