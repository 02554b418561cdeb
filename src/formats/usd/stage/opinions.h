/* What the layers say about one prim, strongest first, and how these opinions combine. */
#ifndef MT_FORMATS_USD_STAGE_OPINIONS_H
#define MT_FORMATS_USD_STAGE_OPINIONS_H

#include "formats/usd/stage/files.h"

/* Takes the paths behind an arc to those in front of it. NULL changes nothing. */
typedef struct usd_path_map {
    usd_path from, to;
    bool keeps_others; /* paths outside `from` stay as they are; otherwise they have no meaning */
    const struct usd_path_map *outer;
} usd_path_map;

typedef struct usd_opinion {
    usd_file *file;
    const usd_spec *spec;
    const usd_path_map *map;
    usd_time_map time; /* to the stage's time codes */
} usd_opinion;

typedef struct usd_opinions {
    const usd_opinion *list;
    size_t count;
} usd_opinions;

/* An item of a composed list, and the opinion that put it there. */
typedef struct usd_entry {
    usd_item item;
    const usd_opinion *source;
} usd_entry;

/* The result is MT_NONE for a path that has no meaning on the stage. */
mt_status mt_usd_map_path(usd_store *store, const usd_path_map *map, usd_path *path);

/* The opinion's spec for a property, or its own if `property` is NULL. That name is interned. */
const usd_spec *mt_usd_property_spec(const usd_store *store, const usd_opinion *opinion,
                                     const char *property);

/* The strongest value of a field of the prim, or of one of its properties. NULL if it has none. */
const usd_value *mt_usd_metadata(const usd_store *store, usd_opinions opinions,
                                 const char *property, usd_key key);

/* Applies every opinion's edits to a list, and puts the result in the array `*entries`. A
 * property's paths are mapped to the stage. */
mt_status mt_usd_compose_list(usd_store *store, usd_opinions opinions, const char *property,
                              usd_key key, usd_entry **entries);

/* Puts each distinct name of a list such as USD_KEY_CHILDREN in `*names`, weakest first. */
mt_status mt_usd_compose_names(usd_store *store, usd_opinions opinions, usd_key key,
                               const char ***names);

#endif
