/* What a glTF object has beside its data: its name, its extras and its extensions. */
#ifndef MT_FORMATS_GLTF_READ_CARRIED_H
#define MT_FORMATS_GLTF_READ_CARRIED_H

#include "formats/gltf/read/document.h"

typedef enum mt_gltf_support {
    MT_GLTF_UNKNOWN,    /* carried, but a file that requires it is refused */
    MT_GLTF_CARRIED,    /* a model is whole without it, or its materials have it */
    MT_GLTF_INTERPRETED /* the scene holds what it says, so it is not carried */
} mt_gltf_support;

mt_gltf_support mt_gltf_support_of(const char *extension);

/* Sets `*carried` to the object's "extras" and "extensions", or leaves it NULL without either. */
mt_status mt_gltf_carry(mt_gltf_value object, json_t **carried);

/* The same, and a malloc'd copy of its name. One that is not a string counts as none. */
mt_status mt_gltf_carry_named(mt_gltf_value object, char **name, json_t **carried);

/* For an object that the scene has no place for. Notes the first that has something to carry. */
mt_status mt_gltf_leave_behind(mt_gltf_value object);

#endif
