/* Simplifying a model with options. */
#include "base/threads/pipeline.h"
#include "buffers/simplify/simplifier.h"
#include "mesh/edit/rebuild.h"
#include "mesh/submeshes.h"

typedef struct simplifying {
    mt_model *model;
    mt_submesh_plan plan;
    uint32_t *faces;     /* per triangle */
    uint32_t *submeshes; /* per triangle */
    mt_simplifier simplifier;
    mt_face_list kept;
    uint32_t *positions, *normals; /* per corner that is kept */
} simplifying;

static uint32_t corner_in_model(const simplifying *job, uint32_t corner) {
    return job->model->face_starts[job->faces[corner / 3]] + corner % 3;
}

static void read_corner(const void *user, uint32_t number, mt_corner_facts *facts) {
    const simplifying *job = user;
    const mt_model *model = job->model;
    const uint32_t corner = corner_in_model(job, number);
    const uint32_t position = model->corner_positions[corner];
    facts->position = model->positions[position];
    facts->submesh = job->submeshes[number / 3];
    if (model->weights.starts) {
        mt_first_four(mt_influences_at(&model->weights, position), facts->skin.joints,
                      facts->skin.weights);
    }
    for (uint32_t row = 0; row < mt_count(model->streams); row++) {
        const float *value = mt_corner_value(model, row, corner);
        const size_t size = model->streams[row].width * sizeof *value;
        if (value && row == MT_STREAM_NORMAL) {
            memcpy(facts->normal, value, size);
        } else if (value && row != MT_STREAM_TANGENT) {
            facts->surface = facts->surface * 31 + mt_hash(value, size);
        }
    }
}

static mt_status list_triangles(simplifying *job) {
    const mt_model *model = job->model;
    MT_TRY(mt_plan_submeshes(model, &job->plan));
    for (size_t run = 0; run < mt_count(model->runs); run++) {
        const uint32_t end =
            model->runs[run].primitive == MT_TRIANGLES ? mt_run_end(model, run) : 0;
        for (uint32_t face = model->runs[run].first_face; face < end; face++) {
            MT_TRY(mt_push(job->faces, face));
            MT_TRY(mt_push(job->submeshes, job->plan.run_submeshes[run]));
        }
    }
    return MT_OK;
}

static mt_status keep_corner(simplifying *job, uint32_t of_position, uint32_t of_normal) {
    MT_TRY(mt_push(job->positions, job->model->corner_positions[of_position]));
    return mt_push(job->normals, mt_corner_index(job->model, MT_STREAM_NORMAL, of_normal));
}

static mt_status keep_triangle(simplifying *job, uint32_t triangle) {
    const mt_simplifier *s = &job->simplifier;
    uint32_t corners[3];
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t corner = 3 * triangle + i, point = s->corner_points[corner];
        const uint32_t surface = s->layers[MT_LAYER_SURFACE][corner];
        const uint32_t at = s->source_points[surface] == point ? surface : s->points[point].corner;
        corners[i] = corner_in_model(job, surface);
        MT_TRY(keep_corner(job, corner_in_model(job, at),
                           corner_in_model(job, s->layers[MT_LAYER_NORMAL][corner])));
    }
    return mt_face_list_add(&job->kept, job->faces[triangle], corners, 3);
}

static mt_status keep_other_face(simplifying *job, uint32_t face) {
    const uint32_t *starts = job->model->face_starts;
    for (uint32_t corner = starts[face]; corner < starts[face + 1]; corner++) {
        MT_TRY(keep_corner(job, corner, corner));
    }
    return mt_face_list_keep(&job->kept, job->model, face);
}

/* A corner copies one of the old ones, and then takes its position and normal from others. */
static mt_status replace_faces(simplifying *job) {
    mt_model *model = job->model;
    uint32_t triangle = 0;
    for (uint32_t face = 0; face < mt_face_count(model); face++) {
        if (triangle == mt_count(job->faces) || job->faces[triangle] != face) {
            MT_TRY(keep_other_face(job, face));
        } else if (job->simplifier.corner_points[3 * (size_t)triangle++] != MT_NONE) {
            MT_TRY(keep_triangle(job, triangle - 1));
        }
    }
    MT_TRY(mt_model_replace_faces(model, &job->kept, MT_TRIANGLES));
    const size_t size = mt_count(job->positions) * sizeof *job->positions;
    memcpy(model->corner_positions, job->positions, size);
    if (model->streams[MT_STREAM_NORMAL].indices) {
        memcpy(model->streams[MT_STREAM_NORMAL].indices, job->normals, size);
    }
    return mt_model_drop_unused(model);
}

static mt_status simplify(simplifying *job, const mt_simplify_options *options,
                          const mt_context *context) {
    MT_TRY(mt_model_weld(job->model, 0, context));
    MT_TRY(mt_model_set_primitive(job->model, MT_TRIANGLES, context));
    MT_TRY(list_triangles(job));
    const size_t before = mt_count(job->faces);
    if (before == 0) {
        return MT_OK;
    }
    job->simplifier = (mt_simplifier){.read = read_corner,
                                      .user = job,
                                      .corner_count = 3 * before,
                                      .submesh_count = mt_count(job->plan.submeshes),
                                      .pool = mt_pool_of(context)};
    MT_TRY(mt_simplifier_begin(&job->simplifier));
    MT_TRY(mt_simplifier_run(&job->simplifier, options));
    const double wanted = (double)before * options->ratio;
    if (options->max_error == 0 && mt_falls_short(job->simplifier.triangle_count, wanted)) {
        mt_warn(context, MT_W_SIMPLIFY_LIMIT, mt_in_file(job->model->path),
                "kept %zu of %zu triangles, not %.0f: %s", job->simplifier.triangle_count, before,
                wanted,
                options->hard ? "each submesh keeps some"
                              : "seams, hard edges and the borders between submeshes stay");
    }
    return replace_faces(job);
}

mt_status mt_model_simplify_with(mt_model *model, const mt_simplify_options *options,
                                 const mt_context *context) {
    if (!(options->ratio >= 0 && options->ratio <= 1 && options->max_error >= 0) ||
        options->ratio + options->max_error == 0) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "simplifying needs a ratio above 0 and at most 1, or an error above 0");
    }
    simplifying job = {.model = model};
    const mt_status status = simplify(&job, options, context);
    mt_submesh_plan_free(&job.plan);
    mt_release(job.faces);
    mt_release(job.submeshes);
    mt_simplifier_free(&job.simplifier);
    mt_face_list_free(&job.kept);
    mt_release(job.positions);
    mt_release(job.normals);
    return status;
}
