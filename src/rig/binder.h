/* Finding the joint or morph that a clip or a pose names. */
#ifndef MT_RIG_BINDER_H
#define MT_RIG_BINDER_H

#include "rig/rig.h"

/* MMD's files cut names to this many bytes of CP932. */
enum { MT_MMD_KEY_NAME_SIZE = 15, MT_MMD_LONG_NAME_SIZE = 20 };

/* Ends a name that was cut in the middle of a character. */
#define MT_HALF_CHARACTER "\uFFFD"

typedef struct mt_name_map {
    mt_names names;
    uint32_t *targets;
} mt_name_map;

/* Of several with one name, it finds the first. Zeroed finds nothing. */
typedef struct mt_binder {
    mt_name_map whole;
    mt_name_map cut;  /* names that fill MMD's field, cut as it cuts them */
    mt_name_map bare; /* names without their prefix */
} mt_binder;

typedef enum mt_bind_to { MT_BIND_JOINTS, MT_BIND_MORPHS } mt_bind_to;

/* `field_size` is the size that MMD cut the wanted names to, or 0. The caller clears the binder,
 * after a failure too. */
mt_status mt_binder_init(mt_binder *binder, const mt_rig *rig, mt_bind_to kind, size_t field_size);
void mt_binder_clear(mt_binder *binder);

/* Tries the name as it is, and then without prefixes on either side. MT_NONE if there is none. */
uint32_t mt_binder_find(const mt_binder *binder, const char *name, size_t length);

/* What follows the last ':' or '|', which exporters put after a namespace or a path. */
const char *mt_bare_name(const char *name);

/* How many bytes of a UTF-8 name fit in MMD's field whole; 0 if the name leaves room to spare. */
size_t mt_mmd_cut_length(const char *name, size_t field_size);

/* MMD saves a key for a PMD's base morph, which no model is missing. */
bool mt_is_base_morph(const char *name, size_t length);

/* Clips are made to be shared among models, so a name that a model lacks is only a warning. */
void mt_warn_of_unbound(const mt_names *unbound, const char *file, const mt_context *context);

#endif
