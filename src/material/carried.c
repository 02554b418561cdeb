#include "material/carried.h"

#include "base/array.h"
#include "base/names.h"
#include "base/text/text.h"

#include <jansson.h>

mt_status mt_carried_materials_create(mt_carried_materials **carried) {
    *carried = calloc(1, sizeof **carried);
    MT_TRY(mt_allocated(*carried));
    atomic_init(&(*carried)->references, 1);
    return MT_OK;
}

mt_carried_materials *mt_carried_materials_retain(mt_carried_materials *carried) {
    if (carried) {
        atomic_fetch_add(&carried->references, 1);
    }
    return carried;
}

void mt_carried_materials_release(mt_carried_materials *carried) {
    if (!carried || atomic_fetch_sub(&carried->references, 1) > 1) {
        return;
    }
    for (size_t i = 0; i < mt_count(carried->images); i++) {
        mt_free_const(carried->images[i].path);
        mt_free_const(carried->images[i].found_at);
        mt_release_const(carried->images[i].data);
    }
    mt_release(carried->images);
    json_decref(carried->lists);
    free(carried);
}

static bool has_statements(const char *extension, const json_t *members) {
    static const char *const stated[] = {"KHR_materials_emissive_strength", "KHR_materials_ior",
                                         "KHR_materials_pbrSpecularGlossiness",
                                         "KHR_materials_unlit", "KHR_xmp_json_ld"};
    for (size_t i = 0; i < MT_LENGTH(stated); i++) {
        if (strcmp(extension, stated[i]) == 0) {
            return true;
        }
    }
    return strcmp(extension, "KHR_materials_clearcoat") == 0 &&
           !json_object_get(members, "clearcoatTexture") &&
           !json_object_get(members, "clearcoatRoughnessTexture") &&
           !json_object_get(members, "clearcoatNormalTexture");
}

static mt_status list_losses(const mt_material *material, mt_names *lost) {
    const json_t *list = json_object_get(material->carried->lists, "materials");
    json_t *extensions =
        json_object_get(json_array_get(list, material->carried_index), "extensions");
    const char *name;
    json_t *members;
    json_object_foreach(extensions, name, members) {
        uint32_t index;
        MT_TRY(has_statements(name, members) ? MT_OK
                                             : mt_names_intern(lost, name, strlen(name), &index));
    }
    return MT_OK;
}

mt_status mt_warn_of_carried_losses(const mt_material *materials, size_t count, const char *path,
                                    const mt_context *context) {
    mt_names lost = {0};
    mt_status status = MT_OK;
    for (size_t i = 0; status == MT_OK && i < count; i++) {
        status = materials[i].carried ? list_losses(&materials[i], &lost) : MT_OK;
    }
    for (size_t i = 0; status == MT_OK && i < mt_count(lost.list); i++) {
        mt_warn(context, MT_W_LOST_IN_OUTPUT, mt_in_file(path),
                "this format cannot hold all of the material extension %s", lost.list[i]);
    }
    mt_names_free(&lost);
    return status;
}
