#include "autorig/shape.h"

#include "mesh/triangulate/triangulate.h"
#include "rig/rig.h"
#include "skin/model/rest_pose.h"

static mt_status copy_positions(void *user, size_t pose, const mt_model *posed,
                                const mt_context *context) {
    (void)pose, (void)context;
    mt_unit_shape *shape = user;
    return mt_append_all(shape->points, posed->positions);
}

static mt_status take_rest_positions(const mt_model *model, const mt_context *context,
                                     mt_unit_shape *shape) {
    const mt_context quiet = mt_silenced(context);
    if (!model->rig || model->rig->rest_is_bind) {
        return copy_positions(shape, 0, model, context);
    }
    const mt_status status = mt_model_visit_at_rest(model, copy_positions, shape, &quiet);
    return status == MT_OK || status == MT_OUT_OF_MEMORY
               ? status
               : mt_fail(context, MT_E_BAD_POSE, mt_in_file(model->path),
                         "the model's rest pose does not fit float32");
}

static mt_status add_triangles(const mt_model *model, mt_triangulator *triangulator,
                               mt_unit_shape *shape) {
    for (size_t run = 0; run < mt_count(model->runs); run++) {
        if (model->runs[run].primitive != MT_TRIANGLES) {
            continue;
        }
        for (size_t face = model->runs[run].first_face; face < mt_run_end(model, run); face++) {
            const size_t first = mt_count(shape->triangles);
            MT_TRY(
                mt_resize(shape->triangles, first + 3 * ((size_t)mt_face_size(model, face) - 2)));
            MT_TRY(mt_triangulate_face(triangulator, model, face, shape->triangles + first));
        }
    }
    for (size_t i = 0; i < mt_count(shape->triangles); i++) {
        shape->triangles[i] = model->corner_positions[shape->triangles[i]];
    }
    return MT_OK;
}

void mt_shape_measure(mt_unit_shape *shape) {
    shape->bounds = MT_EMPTY_BOUNDS;
    for (size_t i = 0; i < mt_count(shape->triangles); i++) {
        mt_bounds_add(&shape->bounds, shape->points[shape->triangles[i]]);
    }
    for (size_t i = 0; !shape->triangles && i < mt_count(shape->points); i++) {
        if (mt_dvec3_is_finite(shape->points[i])) {
            mt_bounds_add(&shape->bounds, shape->points[i]);
        }
    }
}

mt_status mt_shape_of_model(const mt_model *model, const mt_context *context,
                            mt_unit_shape *shape) {
    *shape = (mt_unit_shape){0};
    MT_TRY(take_rest_positions(model, context, shape));
    mt_triangulator triangulator = {0};
    const mt_status status = add_triangles(model, &triangulator, shape);
    mt_triangulator_free(&triangulator);
    MT_TRY(status);

    mt_shape_measure(shape);
    shape->center = mt_bounds_middle(shape->bounds);
    shape->size = mt_bounds_diagonal(shape->bounds);
    if (!(shape->size >= FLT_MIN && shape->size <= FLT_MAX)) {
        return mt_fail(context, MT_E_NOT_A_MESH, mt_in_file(model->path),
                       "rigging needs a mesh whose size is above zero and fits float32");
    }
    /* A position that no face uses may be anywhere, or not be a number. */
    for (size_t i = 0; i < mt_count(shape->points); i++) {
        const mt_dvec3 point = mt_shape_from_model(shape, shape->points[i]);
        shape->points[i] = mt_dvec3_length(point) < 1000 ? point : (mt_dvec3){0};
    }
    mt_shape_measure(shape);
    return MT_OK;
}

void mt_shape_free(mt_unit_shape *shape) {
    mt_release(shape->points);
    mt_release(shape->triangles);
}

double mt_shape_area(const mt_unit_shape *shape) {
    double area = 0;
    for (size_t i = 0; i < mt_count(shape->triangles); i += 3) {
        area += mt_dvec3_length(mt_area_vector(shape->points, shape->triangles + i)) / 2;
    }
    return area;
}
