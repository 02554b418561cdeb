/* A glTF file's materials as it gave them, so that glTF output can hold what we do not interpret.
 * The materials that were read from the file share this, and it does not change once they do. */
#ifndef MT_MATERIAL_CARRIED_H
#define MT_MATERIAL_CARRIED_H

#include "base/report.h"

#include <meshtool/material.h>

#include <stdatomic.h>

typedef struct mt_carried_materials {
    atomic_size_t references;
    /* An object with the file's "materials", "textures", "samplers", "extensionsRequired", and
     * "images" without their data. */
    struct json_t *lists;
    /* One for each of the file's images, with no key or options. It owns its strings, and its data
     * is an array. `path` is NULL if the image was not read. */
    mt_texture *images;
} mt_carried_materials;

/* Empty, with one reference. */
mt_status mt_carried_materials_create(mt_carried_materials **carried);

/* Both take NULL. */
mt_carried_materials *mt_carried_materials_retain(mt_carried_materials *carried);
void mt_carried_materials_release(mt_carried_materials *carried);

/* For a format that holds only statements: warns of the extensions that it loses. */
mt_status mt_warn_of_carried_losses(const mt_material *materials, size_t count, const char *path,
                                    const mt_context *context);

#endif
