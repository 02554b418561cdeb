/* Carrying weights to another mesh, after Abdrashitov et al. (2023): a vertex that lies close to
 * the source and faces the same way copies its weights, and the rest are filled in smoothly. */
#include "autorig/diffuse.h"
#include "autorig/install.h"
#include "base/threads/pipeline.h"

#include <meshtool/autorig.h>

/* Distances are shares of the source's diagonal. Normals are not compared where surfaces touch,
 * since a coarse copy's are rough. */
#define TOUCHING 0.003
#define CLOSE 0.025
#define LEAST_COSINE 0.8
#define ASTRAY 0.25

/* A matched node is held to its weights. Any other is drawn to the nearest ones just enough to
 * settle a part that matches nowhere. */
#define MATCHED_HEAT 1e9
#define UNMATCHED_HEAT 0.1

typedef struct transfer {
    mt_model *model;
    const mt_model *source;
    mt_unit_shape shape, source_shape;
    double scale; /* the source's size, in the model's unit shape */
    mt_triangle_tree tree;
    mt_surface_graph surface;
    double *heat, *distances;
    mt_weight_table sources, rows; /* per node */
} transfer;

/* Either side of a face will do, so that a lining matches as the cloth does. */
static bool is_match(const transfer *job, const mt_nearest *nearest, mt_dvec3 normal) {
    const mt_dvec3 facing =
        mt_dvec3_unit(mt_area_vector(job->source_shape.points, nearest->corners));
    const bool is_aligned =
        mt_dvec3_is_zero(normal) || fabs(mt_dvec3_dot(facing, normal)) > LEAST_COSINE;
    return nearest->distance < job->scale * (is_aligned ? CLOSE : TOUCHING);
}

static void make_source(const void *user, size_t node, mt_mix *mix) {
    const transfer *job = user;
    const mt_nearest nearest = mt_find_nearest(&job->tree, job->surface.points[node]);
    mt_mix_add_nearest(mix, &job->source->weights, &nearest);
    job->distances[node] = nearest.distance;
    job->heat[node] =
        is_match(job, &nearest, job->surface.normals[node]) ? MATCHED_HEAT : UNMATCHED_HEAT;
}

static void make_final_row(const void *user, size_t point, mt_mix *mix) {
    const transfer *job = user;
    const uint32_t node = job->surface.node_of_point[point];
    if (job->heat[node] != MATCHED_HEAT) {
        mt_surface_graph_sample(&job->surface, &job->shape, point, &job->rows, mix);
    } else if (job->surface.patch_size == 0) {
        mt_mix_add_row(mix, mt_influences_at(&job->sources, node), 1);
    } else {
        const mt_nearest nearest = mt_find_nearest(&job->tree, job->shape.points[point]);
        mt_mix_add_nearest(mix, &job->source->weights, &nearest);
    }
    mt_mix_trim(mix, job->model->max_weights, 1e-5);
}

/* Moves the source into the model's unit shape, and keeps the triangles that have weights. */
static mt_status index_source(transfer *job, const mt_context *context) {
    mt_unit_shape *source = &job->source_shape;
    MT_TRY(mt_shape_of_model(job->source, context, source));
    job->scale = source->size / job->shape.size;
    for (size_t i = 0; i < mt_count(source->points); i++) {
        source->points[i] =
            mt_shape_from_model(&job->shape, mt_shape_to_model(source, source->points[i]));
    }
    size_t kept = 0;
    for (size_t i = 0; i < mt_count(source->triangles); i += 3) {
        bool is_weighted = true;
        for (size_t k = 0; k < 3; k++) {
            is_weighted &=
                mt_influences_at(&job->source->weights, source->triangles[i + k]).count > 0;
            source->triangles[kept + k] = source->triangles[i + k];
        }
        kept += is_weighted ? 3 : 0;
    }
    mt_truncate(source->triangles, kept);
    return kept > 0 ? mt_triangle_tree_build(source->points, source->triangles, &job->tree)
                    : mt_fail(context, MT_E_NO_RIG, mt_in_file(job->source->path),
                              "the model has no weighted faces to take weights from");
}

static mt_status check_fit(const transfer *job, const mt_context *context) {
    double least = INFINITY, most = 0;
    for (size_t node = 0; node < mt_count(job->distances); node++) {
        least = MT_MIN(least, job->distances[node]);
        most = MT_MAX(most, job->distances[node]);
    }
    if (least > ASTRAY * job->scale || !isfinite(most)) {
        return mt_fail(context, MT_E_CANNOT_RIG, mt_in_file(job->model->path),
                       "the mesh is nowhere near the one that gives the weights: the gap is %.3g, "
                       "and that mesh is %.3g across",
                       least * job->shape.size, job->source_shape.size);
    }
    if (least > CLOSE * job->scale || most > 2 * job->scale) {
        mt_warn(
            context, MT_W_POOR_FIT, mt_in_file(job->model->path),
            "the mesh lies %.3g to %.3g from the one that gives the weights, which is %.3g across",
            least * job->shape.size, most * job->shape.size, job->source_shape.size);
    }
    return MT_OK;
}

static mt_status carry_weights(transfer *job, const mt_context *context) {
    mt_pool *pool = mt_pool_of(context);
    MT_TRY(mt_shape_of_model(job->model, context, &job->shape));
    MT_TRY(index_source(job, context));
    mt_report_progress(context, MT_BEFORE_DIFFUSION / 2, MT_RIGGED);
    MT_TRY(mt_surface_graph_build(&job->shape, pool, &job->surface));

    const size_t nodes = mt_count(job->surface.points);
    MT_TRY(mt_resize(job->heat, nodes));
    MT_TRY(mt_resize(job->distances, nodes));
    MT_TRY(mt_make_rows(nodes, make_source, job, pool, &job->sources));
    MT_TRY(check_fit(job, context));
    MT_TRY(mt_diffuse(&job->surface, &job->sources, job->heat, context, &job->rows));
    MT_TRY(
        mt_make_rows(mt_count(job->shape.points), make_final_row, job, pool, &job->model->weights));
    mt_report_progress(context, MT_RIGGED, MT_RIGGED);
    return MT_OK;
}

mt_status mt_model_transfer_weights(mt_model *model, const mt_model *source, uint32_t max_weights,
                                    const mt_context *context) {
    if (model == source) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "a model cannot take weights from itself");
    }
    if (!source->rig || mt_count(source->weights.joints) == 0) {
        return mt_fail(context, MT_E_NO_RIG, mt_in_file(source->path),
                       "the model has no weighted faces to take weights from");
    }
    MT_TRY(mt_install_skeleton(model, source->rig, max_weights, context));
    transfer job = {.model = model, .source = source};
    const mt_status status = carry_weights(&job, context);
    mt_shape_free(&job.shape);
    mt_shape_free(&job.source_shape);
    mt_triangle_tree_free(&job.tree);
    mt_surface_graph_free(&job.surface);
    mt_release(job.heat);
    mt_release(job.distances);
    mt_weight_table_free(&job.sources);
    mt_weight_table_free(&job.rows);
    return status;
}
