/* Weights for a skeleton that stands in the mesh. Each node of the surface is heated by the bones
 * that are nearest to it through the body, and the heat then spreads along the surface. */
#include "autorig/diffuse.h"
#include "autorig/install.h"
#include "autorig/loose_parts.h"
#include "base/threads/pipeline.h"

#include <meshtool/autorig.h>

/* A path from the surface to a bone costs its length, and more for the air that it crosses. It also
 * costs more the less squarely it enters the surface, and most if it sets out on the outer side. */
#define AIR_COST 8.0
#define SLANT_COST 0.5
#define OUTWARD_COST 3.0
#define LEAST_COST 1e-5

/* Bones whose cost is within this share of the lowest have a part in a node's heat. */
#define NEAR_TIE 0.03

/* A node's heat is this over its cost squared, so joints blend more widely where limbs are thick.
 */
#define HEAT 3.0

/* What every weight loses, so that a joint's reach has an end. */
#define WEIGHT_FLOOR 0.03

typedef struct binding {
    mt_model *model;
    mt_unit_shape shape;
    mt_surface_graph surface;
    mt_voxels voxels;
    mt_bone *bones;
    double *outward; /* per part: 1 if its normals point out, -1 if in, and 0 if they are mixed */
    double *heat;
    mt_weight_table sources, rows; /* per node */
} binding;

static mt_dvec3 nearest_bone_point(const mt_bone *bones, mt_dvec3 point) {
    mt_dvec3 nearest = bones[0].head;
    double least = INFINITY;
    for (size_t i = 0; i < mt_count(bones); i++) {
        const mt_dvec3 on_bone = mt_nearest_on_bone(&bones[i], point);
        const mt_dvec3 offset = mt_dvec3_sub(on_bone, point);
        if (mt_dvec3_dot(offset, offset) < least) {
            least = mt_dvec3_dot(offset, offset);
            nearest = on_bone;
        }
    }
    return nearest;
}

/* Winding cannot be trusted, but most of a part faces away from the bones nearest to it. */
static mt_status orient_parts(binding *job) {
    const mt_surface_graph *surface = &job->surface;
    double *areas = NULL;
    MT_TRY(mt_resize_zeroed(job->outward, surface->part_count));
    MT_TRY(mt_resize_zeroed(areas, surface->part_count));
    for (size_t node = 0; node < mt_count(surface->points); node++) {
        const mt_dvec3 point = surface->points[node];
        const mt_dvec3 away =
            mt_dvec3_unit(mt_dvec3_sub(point, nearest_bone_point(job->bones, point)));
        job->outward[surface->parts[node]] +=
            surface->areas[node] * mt_dvec3_dot(away, surface->normals[node]);
        areas[surface->parts[node]] += surface->areas[node];
    }
    for (size_t part = 0; part < surface->part_count; part++) {
        const double agreement = job->outward[part] / areas[part];
        job->outward[part] = fabs(agreement) > 0.3 ? copysign(1, agreement) : 0;
    }
    mt_release(areas);
    return MT_OK;
}

/* Returns infinity as soon as the cost is known to be above `limit`. */
static double path_cost(const binding *job, size_t node, mt_dvec3 end, double limit) {
    const mt_surface_graph *surface = &job->surface;
    const mt_dvec3 path = mt_dvec3_sub(end, surface->points[node]);
    const double length = mt_dvec3_length(path);
    const double rise =
        job->outward[surface->parts[node]] * mt_dvec3_dot(path, surface->normals[node]);
    const double cost =
        LEAST_COST + length + SLANT_COST * (length + rise) + OUTWARD_COST * MT_MAX(rise, 0);
    return cost > limit
               ? INFINITY
               : cost + AIR_COST * mt_air_crossed(&job->voxels, surface->points[node], end);
}

static void make_source(const void *user, size_t node, mt_mix *mix) {
    const binding *job = user;
    const mt_dvec3 point = job->surface.points[node];
    double least = path_cost(job, node, nearest_bone_point(job->bones, point), INFINITY);
    /* At first the mix holds one over each joint's lowest cost. */
    for (size_t i = 0; i < mt_count(job->bones); i++) {
        const mt_bone *bone = &job->bones[i];
        const mt_dvec3 end = mt_nearest_on_bone(bone, point);
        const double cost = path_cost(job, node, end, least * (1 + NEAR_TIE));
        if (cost < least * (1 + NEAR_TIE)) {
            mt_mix_raise(mix, bone->joint, 1 / cost);
            least = MT_MIN(least, cost);
        }
    }
    for (uint32_t i = 0; i < mix->count; i++) {
        const double excess = 1 / (mix->pairs[i].weight * least) - 1;
        const double share = MT_MAX(1 - excess / NEAR_TIE, 0);
        mix->pairs[i].weight = (float)(share * share);
    }
    job->heat[node] = HEAT / (least * least);
}

static void make_final_row(const void *user, size_t point, mt_mix *mix) {
    const binding *job = user;
    mt_surface_graph_sample(&job->surface, &job->shape, point, &job->rows, mix);
    mt_mix_trim(mix, job->model->max_weights, WEIGHT_FLOOR);
}

/* A skeleton in other units, or for a model that stands elsewhere, would bind without complaint. */
static void warn_if_astray(const binding *job, const mt_context *context) {
    mt_bounds bounds = MT_EMPTY_BOUNDS;
    for (size_t i = 0; i < mt_count(job->bones); i++) {
        mt_bounds_add(&bounds, job->bones[i].head);
        mt_bounds_add(&bounds, job->bones[i].tail);
    }
    const double gap = mt_dvec3_length(nearest_bone_point(job->bones, (mt_dvec3){0}));
    const double size = mt_bounds_diagonal(bounds);
    if (gap > 0.5 || size > 20 || (size < 0.05 && mt_count(job->bones) > 4)) {
        mt_warn(
            context, MT_W_POOR_FIT, mt_in_file(job->model->path),
            "the skeleton does not stand in the mesh: it is %.3g across, and the mesh %.3g; its "
            "nearest bone is %.3g from the mesh's middle",
            size * job->shape.size, job->shape.size, gap * job->shape.size);
    }
}

static mt_status compute_weights(binding *job, const mt_context *context) {
    mt_pool *pool = mt_pool_of(context);
    MT_TRY(mt_shape_of_model(job->model, context, &job->shape));
    MT_TRY(mt_surface_graph_build(&job->shape, pool, &job->surface));
    mt_report_progress(context, MT_BEFORE_DIFFUSION / 2, MT_RIGGED);
    MT_TRY(mt_voxels_fill(&job->shape, &job->voxels));
    MT_TRY(mt_find_bones(job->model->rig, &job->shape, &job->voxels, context, &job->bones));
    warn_if_astray(job, context);

    const size_t nodes = mt_count(job->surface.points);
    MT_TRY(orient_parts(job));
    MT_TRY(mt_resize(job->heat, nodes));
    MT_TRY(mt_make_rows(nodes, make_source, job, pool, &job->sources));
    MT_TRY(mt_diffuse(&job->surface, &job->sources, job->heat, context, &job->rows));
    MT_TRY(mt_fasten_loose_parts(&job->surface, job->bones, pool, &job->rows));
    MT_TRY(
        mt_make_rows(mt_count(job->shape.points), make_final_row, job, pool, &job->model->weights));
    mt_report_progress(context, MT_RIGGED, MT_RIGGED);
    return MT_OK;
}

mt_status mt_model_bind(mt_model *model, const mt_rig *skeleton, uint32_t max_weights,
                        const mt_context *context) {
    MT_TRY(mt_install_skeleton(model, skeleton, max_weights, context));
    binding job = {.model = model};
    const mt_status status = compute_weights(&job, context);
    mt_shape_free(&job.shape);
    mt_surface_graph_free(&job.surface);
    mt_release(job.voxels.values);
    mt_release(job.bones);
    mt_release(job.outward);
    mt_release(job.heat);
    mt_weight_table_free(&job.sources);
    mt_weight_table_free(&job.rows);
    return status;
}
