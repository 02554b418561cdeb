/* What the steps of reading share. read.c puts them in order. */
#ifndef MT_FORMATS_USD_READ_READER_H
#define MT_FORMATS_USD_READ_READER_H

#include "formats/usd/stage/attribute.h"
#include "scene/scene.h"

typedef struct usd_reader {
    usd_stage stage;
    usd_store *store;
    mt_scene *scene;
    double metres; /* in a unit */
    bool z_up;
    usd_moment rest;
    struct usd_memo *memos;
    mt_index_table memo_table;
    mt_texture *textures;
    struct usd_skeleton *skeletons;
    struct usd_deformed *deformed; /* meshes that wait for their skeletons */
    struct usd_placement *moving_nodes;
    struct usd_moving_weight *moving_weights;
} usd_reader;

/* Gives a place to keep an index under a key of any bytes. It holds MT_NONE at first. Instances of
 * one prototype have the very same values, so pointers make good keys. */
mt_status mt_usd_recall(usd_reader *reader, const void *key, size_t size, uint32_t **index);

/* The first word of a short key says what it is for. */
enum { USD_MEMO_TEXTURE, USD_MEMO_NAME, USD_MEMO_SKIN };

#define mt_usd_recall_words(reader, index, ...)                                                    \
    mt_usd_recall(reader, (uintptr_t[]){__VA_ARGS__}, sizeof((uintptr_t[]){__VA_ARGS__}), index)

/* An attribute's value at rest, or NULL. If it also changes over time, a warning says so. */
mt_status mt_usd_get(usd_reader *reader, const usd_prim *prim, const char *name,
                     const usd_value **value);

/* The same without the warning, for what is not meant to change. */
const usd_value *mt_usd_uniform(const usd_reader *reader, const usd_prim *prim, const char *name);

/* The name that it shows to people. */
const char *mt_usd_label(const usd_reader *reader, const usd_prim *prim);

mt_status mt_usd_add_node(usd_reader *reader, const char *name, uint32_t parent, uint32_t *node);

/* `format` is a literal, and has at least one argument. */
#define mt_usd_fail_in(reader, prim, code, format, ...)                                            \
    mt_fail((reader)->store->context, code, mt_in_file((prim)->opinions.list->file->bytes.name),   \
            "%s: " format, mt_usd_path_text((reader)->store, (prim)->path).text, __VA_ARGS__)

#define mt_usd_warn_in(reader, prim, code, format, ...)                                            \
    mt_usd_warn((reader)->store, code, "%s: " format,                                              \
                mt_usd_path_text((reader)->store, (prim)->path).text, __VA_ARGS__)

#endif
