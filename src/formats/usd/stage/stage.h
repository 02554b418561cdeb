/* A stage: the tree of prims that a layer composes to. */
#ifndef MT_FORMATS_USD_STAGE_STAGE_H
#define MT_FORMATS_USD_STAGE_STAGE_H

#include "formats/usd/stage/opinions.h"

/* Inactive prims are left out. */
typedef struct usd_prim {
    const char *name, *type; /* the type may be "" */
    usd_opinions opinions;
    struct usd_prim *parent, *first_child, *next_sibling;
    usd_path path;
    usd_specifier specifier;
    uint32_t made; /* for the reader: what it last made of the prim, or MT_NONE */
} usd_prim;

typedef struct usd_stage {
    usd_store store;
    usd_files files;
    usd_file *root_layer;
    usd_prim *root;
    usd_prim **by_path;
    usd_entry *entries; /* scratch */
} usd_stage;

/* The stage is zeroed, and must stay put. Free it after a failure too. */
mt_status mt_usd_stage_open(usd_stage *stage, const mt_input *input, const mt_read_options *options,
                            const mt_context *context);
void mt_usd_stage_free(usd_stage *stage);

/* The prim at the path, or the one that owns the property there. NULL if there is none. */
usd_prim *mt_usd_prim_at(const usd_stage *stage, usd_path path);

static inline bool mt_usd_is_a(const usd_prim *prim, const char *type) {
    return prim && strcmp(prim->type, type) == 0;
}

/* The first path of a property's USD_KEY_TARGETS or USD_KEY_CONNECTIONS, or MT_NONE. */
mt_status mt_usd_first_path(usd_stage *stage, const usd_prim *prim, const char *property,
                            usd_key key, usd_path *path);

/* The prim that a relationship names, on `prim` or on the nearest ancestor that has it; or NULL. */
mt_status mt_usd_inherited_target(usd_stage *stage, const usd_prim *prim, const char *relationship,
                                  usd_prim **target);

#endif
