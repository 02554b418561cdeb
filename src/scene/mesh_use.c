/* The materials that a mesh uses, and the scale that it is shown at. */
#include "scene/mesh_use.h"

#include "base/sort.h"
#include "scene/rest.h"

mt_status mt_number_own_materials(mt_run *runs, uint32_t **used) {
    MT_TRY(mt_reserve(*used, mt_count(runs)));
    uint32_t *list = *used;
    size_t count = 0;
    for (size_t i = 0; i < mt_count(runs); i++) {
        if (runs[i].material != MT_NONE) {
            list[count++] = runs[i].material;
        }
    }
    if (count == 0) {
        return MT_OK;
    }
    qsort(list, count, sizeof *list, mt_compare_indices);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || list[i] != list[distinct - 1]) {
            list[distinct++] = list[i];
        }
    }
    mt_truncate(list, distinct);
    for (size_t i = 0; i < mt_count(runs); i++) {
        const uint32_t *found =
            bsearch(&runs[i].material, list, distinct, sizeof *list, mt_compare_indices);
        runs[i].material = found ? (uint32_t)(found - list) : MT_NONE;
    }
    return MT_OK;
}

mt_status mt_lone_mesh_make(const mt_scene *scene, size_t mesh, mt_lone_mesh *lone) {
    const mt_model *geometry = scene->meshes[mesh].geometry;
    *lone = (mt_lone_mesh){.model = *geometry};
    lone->model.runs = NULL;
    lone->model.materials = NULL;
    MT_TRY(mt_append_all(lone->model.runs, geometry->runs));
    MT_TRY(mt_number_own_materials(lone->model.runs, &lone->scene_materials));
    for (size_t i = 0; i < mt_count(lone->scene_materials); i++) {
        MT_TRY(mt_push(lone->model.materials, scene->model->materials[lone->scene_materials[i]]));
    }
    return MT_OK;
}

void mt_lone_mesh_free(mt_lone_mesh *lone) {
    mt_release(lone->model.runs);
    mt_release(lone->model.materials);
    mt_release(lone->scene_materials);
}

static double longest_axis(const mt_daffine *map) {
    return fmax(mt_dvec3_length(map->x), fmax(mt_dvec3_length(map->y), mt_dvec3_length(map->z)));
}

/* Fills in the zeroed arrays `skin_scales`, for each skin, and `scales`. */
static void measure(const mt_scene *scene, const mt_daffine *worlds, double *skin_scales,
                    double *scales) {
    for (size_t i = 0; i < mt_count(scene->skins); i++) {
        const mt_scene_skin *skin = &scene->skins[i];
        for (size_t k = 0; k < mt_count(skin->joints); k++) {
            const mt_daffine map =
                mt_daffine_product(&worlds[skin->joints[k]], &skin->inverse_binds[k]);
            skin_scales[i] = fmax(skin_scales[i], longest_axis(&map));
        }
    }
    for (size_t i = 0; i < mt_count(scene->nodes); i++) {
        const mt_scene_node *node = &scene->nodes[i];
        if (node->mesh != MT_NONE) {
            const bool skinned = node->skin != MT_NONE;
            scales[node->mesh] = fmax(scales[node->mesh],
                                      skinned ? skin_scales[node->skin] : longest_axis(&worlds[i]));
        }
    }
    for (size_t i = 0; i < mt_count(scales); i++) {
        scales[i] = isnormal(scales[i]) ? scales[i] : 1;
    }
}

mt_status mt_scene_mesh_scales(const mt_scene *scene, double **scales) {
    mt_daffine *worlds = NULL;
    double *skin_scales = NULL;
    const bool has_room = mt_resize_zeroed(*scales, mt_count(scene->meshes)) == MT_OK &&
                          mt_scene_world_transforms(scene, &worlds) == MT_OK &&
                          mt_resize_zeroed(skin_scales, mt_count(scene->skins)) == MT_OK;
    if (has_room) {
        measure(scene, worlds, skin_scales, *scales);
    }
    mt_release(worlds);
    mt_release(skin_scales);
    return has_room ? MT_OK : MT_OUT_OF_MEMORY;
}
