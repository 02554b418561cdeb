/* A glTF file's materials as it gave them, so that glTF output can hold what we do not interpret.
 * The materials that were read from the file share this, and it does not change once they do. */
#ifndef MT_MATERIAL_CARRIED_H
#define MT_MATERIAL_CARRIED_H

#include "base/status.h"

#include <meshtool/material.h>

#include <stdatomic.h>

typedef struct mt_carried_materials {
    atomic_size_t references;
    struct json_t *lists; /* an object with "materials", "textures", "samplers" and "images" */
    /* One for each of the file's images, with no key or options. It owns its strings, and its data
     * is an array. `path` is NULL if the image was not read. */
    mt_texture *images;
} mt_carried_materials;

/* Empty, with one reference. */
mt_status mt_carried_materials_create(mt_carried_materials **carried);

/* Both take NULL. */
mt_carried_materials *mt_carried_materials_retain(mt_carried_materials *carried);
void mt_carried_materials_release(mt_carried_materials *carried);

#endif
