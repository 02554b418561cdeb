/* Counting and measuring a model, without building its buffers. */
#include "inspect/summary.h"

#include "base/threads/parallel.h"
#include "buffers/index/numbering.h"
#include "mesh/bounds.h"
#include "mesh/submeshes.h"
#include "mesh/triangulate/triangulate.h"

enum { BLOCK_FACES = 1 << 14 };

typedef struct measure {
    mt_bounds bounds;
    double area;
} measure;

typedef struct measuring {
    const mt_model *model;
    measure *blocks; /* added up in order, so that the thread count cannot show */
} measuring;

typedef struct face_scratch {
    mt_triangulator triangulator;
    uint32_t *corners;
} face_scratch;

static double triangle_area(const mt_model *model, const uint32_t *corners) {
    const mt_dvec3 a = model->positions[model->corner_positions[corners[0]]];
    const mt_dvec3 b = model->positions[model->corner_positions[corners[1]]];
    const mt_dvec3 c = model->positions[model->corner_positions[corners[2]]];
    const mt_dvec3 cross = mt_dvec3_cross(mt_dvec3_sub(b, a), mt_dvec3_sub(c, a));
    const double length = mt_dvec3_length(cross);
    if (length > 1e-150 && length < INFINITY) {
        return length / 2;
    }
    /* The squares overflowed or vanished. */
    const double size = fabs(cross.x) + fabs(cross.y) + fabs(cross.z);
    if (size == 0 || !isfinite(size)) {
        return size == 0 ? 0 : INFINITY;
    }
    return size * mt_dvec3_length((mt_dvec3){cross.x / size, cross.y / size, cross.z / size}) / 2;
}

static mt_status add_area(const mt_model *model, size_t face, face_scratch *scratch, double *area) {
    const size_t count = mt_index_count(model, MT_TRIANGLES, face, face + 1);
    if (count > mt_count(scratch->corners)) {
        MT_TRY(mt_resize(scratch->corners, count));
    }
    MT_TRY(mt_triangulate_face(&scratch->triangulator, model, face, scratch->corners));
    for (size_t i = 0; i < count; i += 3) {
        *area += triangle_area(model, scratch->corners + i);
    }
    return MT_OK;
}

static mt_status measure_block(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const measuring *job = user;
    const mt_model *model = job->model;
    measure total = {.bounds = MT_EMPTY_BOUNDS};
    for (size_t corner = model->face_starts[begin]; corner < model->face_starts[end]; corner++) {
        mt_bounds_add(&total.bounds, model->positions[model->corner_positions[corner]]);
    }
    face_scratch scratch = {0};
    mt_status status = MT_OK;
    size_t run = mt_run_of_face(model, begin);
    for (size_t face = begin; face < end && status == MT_OK; face++) {
        run += face == mt_run_end(model, run);
        if (model->runs[run].primitive == MT_TRIANGLES) {
            status = add_area(model, face, &scratch, &total.area);
        }
    }
    mt_triangulator_free(&scratch.triangulator);
    mt_release(scratch.corners);
    job->blocks[begin / BLOCK_FACES] = total;
    return status;
}

mt_status mt_measure_faces(const mt_model *model, mt_pool *pool, mt_summary *summary) {
    measuring job = {.model = model};
    MT_TRY(mt_resize(job.blocks, mt_block_count(mt_face_count(model), BLOCK_FACES)));
    const mt_status status =
        mt_for_blocks(pool, mt_face_count(model), BLOCK_FACES, measure_block, &job);
    for (size_t i = 0; i < mt_count(job.blocks) && status == MT_OK; i++) {
        if (i == 0) {
            summary->bounds = job.blocks[0].bounds;
        }
        mt_bounds_merge(&summary->bounds, &job.blocks[i].bounds);
        summary->area += job.blocks[i].area;
    }
    mt_release(job.blocks);
    return status;
}

static mt_status list_parts(const mt_names *names, mt_part **parts) {
    MT_TRY(mt_resize(*parts, mt_count(names->list)));
    for (size_t i = 0; i < mt_count(names->list); i++) {
        (*parts)[i] = (mt_part){.name = names->list[i]};
    }
    return MT_OK;
}

static void count_runs(const mt_model *model, mt_part *objects, mt_part *groups,
                       mt_summary *summary) {
    for (size_t r = 0; r < mt_count(model->runs); r++) {
        const mt_run *run = &model->runs[r];
        const uint32_t end = mt_run_end(model, r);
        const size_t indices = mt_index_count(model, run->primitive, run->first_face, end);
        if (run->primitive != MT_TRIANGLES) {
            summary->lines += run->primitive == MT_LINES ? indices / 2 : 0;
            summary->points += run->primitive == MT_POINTS ? indices : 0;
            continue;
        }
        summary->source.faces += end - run->first_face;
        summary->triangles += indices / 3;
        if (run->object != MT_NONE) {
            objects[run->object].triangles += indices / 3;
        }
        for (uint32_t i = 0; i < run->group_count; i++) {
            groups[model->run_groups[run->first_group + i]].triangles += indices / 3;
        }
    }
}

static mt_status summarize(const mt_model *model, mt_pool *pool, mt_summary *summary) {
    summary->source.positions = mt_count(model->positions);
    summary->source.texcoords = mt_value_count(&model->streams[MT_STREAM_TEXCOORD]);
    summary->source.normals = mt_value_count(&model->streams[MT_STREAM_NORMAL]);
    summary->attributes = mt_model_attributes(model);

    mt_part *objects = NULL, *groups = NULL;
    MT_TRY(list_parts(&model->objects, &objects));
    summary->objects = objects;
    summary->object_count = mt_count(objects);
    MT_TRY(list_parts(&model->groups, &groups));
    summary->groups = groups;
    summary->group_count = mt_count(groups);
    count_runs(model, objects, groups, summary);

    mt_submesh_plan plan;
    mt_status status = mt_plan_submeshes(model, &plan);
    summary->submeshes = plan.submeshes;
    summary->submesh_count = mt_count(plan.submeshes);
    plan.submeshes = NULL;
    mt_submesh_plan_free(&plan);
    MT_TRY(status);

    const mt_corner_keys corners = mt_model_corner_keys(model);
    mt_numbering numbering;
    status = mt_number_vertices(&corners, pool, &numbering);
    summary->vertices = numbering.vertex_count;
    mt_numbering_free(&numbering);
    MT_TRY(status);
    return mt_measure_faces(model, pool, summary);
}

mt_status mt_summarize(const mt_model *model, const mt_context *context, mt_summary **summary) {
    MT_TRY(mt_summary_create(summary));
    const mt_status status = summarize(model, mt_pool_of(context), *summary);
    if (status != MT_OK) {
        mt_summary_free(*summary);
        *summary = NULL;
    }
    return status;
}

void mt_summary_free(mt_summary *summary) {
    if (summary) {
        mt_release_const(summary->objects);
        mt_release_const(summary->groups);
        mt_release_const(summary->submeshes);
        free(summary);
    }
}
