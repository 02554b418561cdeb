/* Edits that take each mesh alone. */
#include "material/material.h"
#include "scene/mesh_use.h"

#include <meshtool/scene_edit.h>

/* An edit expects a model to have the materials that its runs name, so the mesh is given their
 * names for a while. */
static mt_status lend_materials(const mt_model *shared, mt_model *mesh, uint32_t **used) {
    MT_TRY(mt_number_own_materials(mesh->runs, used));
    for (size_t i = 0; i < mt_count(*used); i++) {
        const char *name = shared->material_names.list[(*used)[i]];
        uint32_t own;
        MT_TRY(mt_model_intern_material(mesh, name, strlen(name), &own));
    }
    return MT_OK;
}

static void return_materials(const mt_model *shared, mt_model *mesh) {
    for (size_t i = 0; i < mt_count(mesh->runs); i++) {
        uint32_t *material = &mesh->runs[i].material;
        if (*material != MT_NONE) {
            const char *name = mesh->material_names.list[*material];
            *material = mt_names_find(&shared->material_names, name, strlen(name));
        }
    }
    for (size_t i = 0; i < mt_count(mesh->materials); i++) {
        mt_material_clear(&mesh->materials[i]);
    }
    mt_release(mesh->materials);
    mt_names_free(&mesh->material_names);
}

mt_status mt_scene_edit_meshes(mt_scene *scene, mt_mesh_edit *edit, void *user,
                               const mt_context *context) {
    if (scene->flat) {
        return edit(user, scene->model, context);
    }
    for (size_t i = 0; i < mt_count(scene->meshes); i++) {
        mt_model *mesh = scene->meshes[i].geometry;
        uint32_t *used = NULL;
        const mt_status status = lend_materials(scene->model, mesh, &used);
        mt_release(used);
        MT_TRY(status);
        MT_TRY(edit(user, mesh, context));
        return_materials(scene->model, mesh);
    }
    return MT_OK;
}

mt_status mt_scene_weld(mt_scene *scene, double epsilon, const mt_context *context) {
    if (scene->flat) {
        return mt_model_weld(scene->model, epsilon, context);
    }
    double *scales = NULL;
    mt_status status = mt_scene_mesh_scales(scene, &scales);
    for (size_t i = 0; status == MT_OK && i < mt_count(scales); i++) {
        status = mt_model_weld(scene->meshes[i].geometry, epsilon / scales[i], context);
    }
    mt_release(scales);
    return status;
}
