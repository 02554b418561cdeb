#include "export/edits.h"

#include "scene/scene.h"
#include "skin/model/rest_pose.h"

#include <meshtool/scene_edit.h>

typedef struct mesh_edits {
    const mt_edits *edits;
    bool needs_normals;
} mesh_edits;

static bool moves_anything(const mt_placement *placement) {
    return placement->axes[0] != 0 || placement->scale != 0 || placement->center ||
           placement->translation[0] != 0 || placement->translation[1] != 0 ||
           placement->translation[2] != 0;
}

static bool changes_faces(const mt_edits *edits) {
    return edits->flip_winding || edits->set_normals || edits->triangulate ||
           edits->simplify != 0 || edits->simplify_error != 0 || edits->optimize ||
           edits->set_primitive;
}

static mt_status take_bounds(void *bounds, size_t pose, const mt_model *posed,
                             const mt_context *context) {
    (void)pose, (void)context;
    *(mt_bounds *)bounds = mt_model_bounds(posed);
    return MT_OK;
}

/* Placing a model centres its vertices as they are bound, but it is seen in its rest pose. */
static mt_status center_rest_pose(mt_model *model, const mt_context *context) {
    mt_bounds bounds = {0};
    MT_TRY(mt_model_visit_at_rest(model, take_bounds, &bounds, context));
    mt_placement shift = {0};
    for (int axis = 0; axis < 3; axis++) {
        const double middle = (bounds.min[axis] + bounds.max[axis]) / 2;
        const bool is_rounding = fabs(middle) <= 1e-6 * (bounds.max[axis] - bounds.min[axis]);
        shift.translation[axis] = is_rounding ? 0 : -middle;
    }
    return mt_model_place(model, &shift, context);
}

static mt_status subdivide(void *user, mt_model *mesh, const mt_context *context) {
    const mesh_edits *wanted = user;
    return mt_model_subdivide(mesh, wanted->edits->subdivide, context);
}

mt_status mt_ensure_normals(mt_model *model, const mt_context *context) {
    return mt_model_attributes(model) & MT_BIT(MT_NORMAL)
               ? MT_OK
               : mt_model_set_normals(model, MT_NORMALS_SMOOTH, 180, context);
}

static mt_status change_faces(void *user, mt_model *mesh, const mt_context *context) {
    const mesh_edits *wanted = user;
    const mt_edits *edits = wanted->edits;
    if (edits->flip_winding) {
        mt_model_flip_winding(mesh);
    }
    if (edits->set_normals) {
        MT_TRY(mt_model_set_normals(mesh, edits->normals, edits->crease, context));
    }
    if (edits->triangulate) {
        MT_TRY(mt_model_set_primitive(mesh, MT_TRIANGLES, context));
    }
    if (edits->simplify_error != 0 || (edits->simplify != 0 && edits->simplify_hard)) {
        const mt_simplify_options options = {edits->simplify, edits->simplify_error,
                                             edits->simplify_hard};
        MT_TRY(mt_model_simplify_with(mesh, &options, context));
    } else if (edits->simplify != 0) {
        MT_TRY(mt_model_simplify(mesh, edits->simplify, context));
    }
    if (edits->optimize) {
        MT_TRY(mt_model_optimize(mesh, context));
    }
    if (!edits->set_primitive) {
        return MT_OK;
    }
    if (edits->primitive != MT_TRIANGLES && wanted->needs_normals) {
        MT_TRY(mt_ensure_normals(mesh, context));
    }
    return mt_model_set_primitive(mesh, edits->primitive, context);
}

mt_status mt_apply_edits(mt_scene *scene, const mt_edits *edits, bool needs_normals,
                         const mt_context *context) {
    mesh_edits wanted = {edits, needs_normals};
    if (edits->selector_count > 0) {
        MT_TRY(mt_scene_select(scene, edits->selectors, edits->selector_count, context));
    }
    if (edits->weld) {
        MT_TRY(mt_scene_weld(scene, edits->weld_distance, context));
    }
    if (edits->subdivide > 0) {
        MT_TRY(mt_scene_edit_meshes(scene, subdivide, &wanted, context));
    }
    if (moves_anything(&edits->placement)) {
        MT_TRY(mt_scene_place(scene, &edits->placement, context));
    }
    if (edits->placement.center && scene->flat && scene->model->rig) {
        MT_TRY(center_rest_pose(scene->model, context));
    }
    return changes_faces(edits) ? mt_scene_edit_meshes(scene, change_faces, &wanted, context)
                                : MT_OK;
}
