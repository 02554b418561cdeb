/* What all the layers of one stage share: memory, names, paths and the limit on their size. */
#ifndef MT_FORMATS_USD_LAYER_STORE_H
#define MT_FORMATS_USD_LAYER_STORE_H

#include "base/arena.h"
#include "base/array.h"
#include "base/names.h"
#include "base/report.h"

/* How deep prims, variants, sublayers and composition arcs may each be nested. */
enum { USD_MAX_DEPTH = 256, USD_MAX_ARC_DEPTH = 64 };

/* An index into the store's paths, or MT_NONE. Equal paths have equal indices. */
typedef uint32_t usd_path;

enum { USD_ROOT_PATH = 0 };

typedef struct usd_path_entry {
    const char *name; /* a variant's is "{set=selection}" */
    usd_path parent;
    usd_path plain; /* the same path without its variants */
    uint32_t depth;
    bool is_property;
} usd_path_entry;

typedef struct usd_store {
    const mt_context *context;
    const char *root_name; /* of the file that was asked for */
    uint64_t source_size;  /* of all the files that were read */
    uint64_t spent;
    mt_arena arena;
    mt_names names;
    usd_path_entry *paths;
    mt_index_table path_table;
    mt_names remarks[MT_WARNING_CODE_COUNT][2]; /* warnings, then notes */
} usd_store;

/* Set the first two fields, and zero the rest. Free the store after a failure too. */
mt_status mt_usd_store_init(usd_store *store);
void mt_usd_store_free(usd_store *store);

/* Counts `count` items of `size` bytes against what the files may expand to. Work that keeps no
 * memory is counted too, so that a small file cannot keep the program busy. */
mt_status mt_usd_spend(usd_store *store, uint64_t count, size_t size);

/* Points `pointer` at `count` zeroed items, which last as long as the store. */
#define mt_usd_new(store, pointer, count)                                                          \
    mt_usd_allocate(store, count, sizeof(__typeof__(*(pointer))), (void *)&(pointer))
mt_status mt_usd_allocate(usd_store *store, uint64_t count, size_t size, void *pointer_address);

/* The same, with a copy of an array's items. */
#define mt_usd_keep(store, pointer, array)                                                         \
    mt_usd_copy(store, array, mt_count(array), sizeof(__typeof__(*(array))), (void *)&(pointer))
mt_status mt_usd_copy(usd_store *store, const void *items, size_t count, size_t size,
                      void *pointer_address);

/* Equal names are one pointer. The text ends early at a NUL. */
mt_status mt_usd_intern(usd_store *store, const char *text, size_t length, const char **name);

/* NULL if no layer has used this name. */
const char *mt_usd_find_name(const usd_store *store, const char *text);

/* `name` is interned. Finding gives MT_NONE for a path that has not been made. */
mt_status mt_usd_make_path(usd_store *store, usd_path parent, const char *name, bool is_property,
                           usd_path *path);
usd_path mt_usd_find_path(const usd_store *store, usd_path parent, const char *name,
                          bool is_property);

/* The path of one variant of the prim at `parent`. */
mt_status mt_usd_variant_path(usd_store *store, usd_path parent, const char *set,
                              const char *selection, usd_path *path);

/* Reads such text as "/A/B.c" or "../B". The result is MT_NONE if it is empty or leads above the
 * root. */
mt_status mt_usd_parse_path(usd_store *store, usd_path anchor, const char *text, size_t length,
                            usd_path *path);

bool mt_usd_path_starts_with(const usd_store *store, usd_path path, usd_path prefix);

/* `path` starts with `from`. */
mt_status mt_usd_replace_prefix(usd_store *store, usd_path path, usd_path from, usd_path to,
                                usd_path *result);

typedef struct usd_path_text {
    char text[200];
} usd_path_text;

/* For messages. A long path loses its start. */
usd_path_text mt_usd_path_text(const usd_store *store, usd_path path);

/* Keeps a phrase for mt_usd_report_remarks, which makes one message of all with the same code.
 * Those of MT_W_IGNORED_DATA name what was skipped. */
mt_status mt_usd_remark(usd_store *store, mt_severity severity, mt_warning_code code,
                        const char *format, ...) MT_PRINTF(4, 5);

void mt_usd_report_remarks(const usd_store *store);

#define mt_usd_warn(store, ...) mt_usd_remark(store, MT_WARNING, __VA_ARGS__)
#define mt_usd_skip(store, ...) mt_usd_warn(store, MT_W_IGNORED_DATA, __VA_ARGS__)

#endif
