/* Cutting a model into patches and putting it together again. Each patch numbers only its own
 * vertices, so that many small submeshes cost no more than one large one. */
#include "buffers/optimize/patches.h"

#include "mesh/bounds.h"
#include "mesh/buckets.h"
#include "mesh/edit/rebuild.h"
#include "mesh/submeshes.h"

#include <float.h>

typedef struct patching {
    const mt_model *model;
    mt_numbering numbering;
    mt_submesh_plan plan;
    mt_buckets runs;  /* by submesh */
    uint32_t *locals; /* per vertex of the model: its number in the patch from 1, or 0 */
    mt_patch patch;
    mt_face_list faces;
} patching;

static mt_status add_triangle(patching *p, uint32_t face) {
    const uint32_t first = p->model->face_starts[face];
    for (uint32_t corner = first; corner < first + 3; corner++) {
        uint32_t *local = &p->locals[mt_vertex_of(&p->numbering, corner)];
        if (*local == 0) {
            MT_TRY(mt_push(p->patch.corners, corner));
            *local = (uint32_t)mt_count(p->patch.corners);
        }
        MT_TRY(mt_push(p->patch.indices, *local - 1));
    }
    return mt_push(p->patch.origins, face);
}

/* Halved, so that no difference of two overflows. */
static mt_dvec3 half_position(const mt_model *model, uint32_t corner) {
    return mt_dvec3_scale(model->positions[model->corner_positions[corner]], 0.5);
}

static mt_status place_vertices(const mt_model *model, mt_patch *patch) {
    const size_t count = mt_count(patch->corners);
    mt_bounds bounds = MT_EMPTY_BOUNDS;
    for (size_t vertex = 0; vertex < count; vertex++) {
        mt_bounds_add(&bounds, half_position(model, patch->corners[vertex]));
    }
    const double size = fmax(mt_bounds_longest_side(bounds), DBL_MIN);
    const mt_dvec3 origin = {bounds.min[0], bounds.min[1], bounds.min[2]};
    MT_TRY(mt_resize(patch->positions, 3 * count));
    for (size_t vertex = 0; vertex < count; vertex++) {
        const mt_dvec3 offset = mt_dvec3_sub(half_position(model, patch->corners[vertex]), origin);
        mt_dvec3_to_floats(mt_dvec3_scale(offset, 1 / size), patch->positions + 3 * vertex);
    }
    return MT_OK;
}

static mt_status finish_patch(patching *p) {
    mt_patch *patch = &p->patch;
    for (size_t triangle = 0; triangle < mt_count(patch->origins); triangle++) {
        const uint32_t *at = patch->indices + 3 * triangle;
        const uint32_t corners[3] = {patch->corners[at[0]], patch->corners[at[1]],
                                     patch->corners[at[2]]};
        MT_TRY(mt_face_list_add(&p->faces, patch->origins[triangle], corners, 3));
    }
    for (size_t vertex = 0; vertex < mt_count(patch->corners); vertex++) {
        p->locals[mt_vertex_of(&p->numbering, patch->corners[vertex])] = 0;
    }
    mt_truncate(patch->indices, 0);
    mt_truncate(patch->origins, 0);
    mt_truncate(patch->corners, 0);
    return MT_OK;
}

static mt_status edit_submeshes(patching *p, mt_patch_edit *edit, void *user) {
    const mt_model *model = p->model;
    MT_TRY(mt_plan_submeshes(model, &p->plan));
    const size_t count = mt_count(p->plan.submeshes);
    MT_TRY(mt_buckets_fill(&p->runs, p->plan.run_submeshes, mt_count(model->runs), count));
    MT_TRY(mt_resize_zeroed(p->locals, p->numbering.vertex_count));
    for (size_t submesh = 0; submesh < count; submesh++) {
        const bool triangles = p->plan.submeshes[submesh].primitive == MT_TRIANGLES;
        for (uint32_t i = p->runs.starts[submesh]; i < p->runs.starts[submesh + 1]; i++) {
            const uint32_t run = p->runs.items[i];
            for (uint32_t face = model->runs[run].first_face; face < mt_run_end(model, run);
                 face++) {
                MT_TRY(triangles ? add_triangle(p, face)
                                 : mt_face_list_keep(&p->faces, p->model, face));
            }
        }
        if (triangles) {
            MT_TRY(place_vertices(model, &p->patch));
            MT_TRY(edit(user, &p->patch));
            MT_TRY(finish_patch(p));
        }
    }
    return MT_OK;
}

mt_status mt_edit_patches(mt_model *model, const mt_corner_keys *keys, mt_patch_edit *edit,
                          void *user, mt_pool *pool) {
    patching p = {.model = model};
    mt_status status = mt_number_vertices(keys, pool, &p.numbering);
    if (status == MT_OK) {
        status = edit_submeshes(&p, edit, user);
    }
    mt_numbering_free(&p.numbering);
    mt_submesh_plan_free(&p.plan);
    mt_buckets_free(&p.runs);
    mt_release(p.locals);
    mt_release(p.patch.indices);
    mt_release(p.patch.origins);
    mt_release(p.patch.corners);
    mt_release(p.patch.positions);
    if (status == MT_OK) {
        status = mt_model_replace_faces(model, &p.faces, MT_TRIANGLES);
    }
    mt_face_list_free(&p.faces);
    return status;
}
