/* Finding the bones and morphs that a motion or a pose names. Motions are made to be shared among
 * models, so a name that the model lacks is only a warning. */
#ifndef MT_FORMATS_MMD_BINDING_H
#define MT_FORMATS_MMD_BINDING_H

#include "rig/rig.h"

typedef struct mt_name_map {
    mt_names names;
    uint32_t *targets;
} mt_name_map;

/* The first of several with one name gets it, as in MMD. */
typedef struct mt_binder {
    size_t field_size; /* the CP932 bytes that a name is cut to */
    mt_name_map whole;
    mt_name_map cut;    /* names that fill the field, cut as it cuts them */
    mt_name_map fields; /* those seen so far, undecoded */
    mt_names *unbound;
} mt_binder;

typedef enum mt_bind_to { MT_BIND_JOINTS, MT_BIND_MORPHS } mt_bind_to;

/* Names that bind to nothing are added to `unbound`. The caller clears it, on failure too. */
mt_status mt_binder_init(mt_binder *binder, const mt_rig *rig, mt_bind_to kind, size_t field_size,
                         mt_names *unbound);
void mt_binder_clear(mt_binder *binder);

/* These give MT_NONE for a name that the model lacks. A field is CP932, and a name is UTF-8. */
mt_status mt_bind_field(mt_binder *binder, const uint8_t *field, const mt_context *context,
                        uint32_t *target);
mt_status mt_bind_name(mt_binder *binder, const char *name, size_t length, uint32_t *target);

void mt_warn_of_unbound(const mt_names *unbound, const char *file, const mt_context *context);

/* MMD gives a bone's motion from rest; a joint's transform includes its rest. */
mt_transform mt_moved_from_rest(const mt_joint *joint, vec3s translation, versors rotation);

/* A motion or pose is named after its file. malloc'd, or NULL without memory. */
char *mt_name_of_file(const char *path);

#endif
