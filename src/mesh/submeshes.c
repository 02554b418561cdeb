/* Counts each submesh's indices, then gives every run its place among them. */
#include "mesh/submeshes.h"

enum { PRIMITIVE_COUNT = MT_POINTS + 1 };

static size_t slot_of(const mt_run *run) {
    const size_t material = run->material == MT_NONE ? 0 : (size_t)run->material + 1;
    return material * PRIMITIVE_COUNT + run->primitive;
}

/* `numbers` holds each slot's submesh, counted from 1. */
static mt_status place_runs(const mt_model *model, size_t *numbers, mt_submesh_plan *plan) {
    MT_TRY(mt_resize(plan->run_starts, mt_count(model->runs)));
    MT_TRY(mt_resize(plan->run_submeshes, mt_count(model->runs)));
    for (size_t r = 0; r < mt_count(model->runs); r++) {
        const mt_run *run = &model->runs[r];
        size_t *number = &numbers[slot_of(run)];
        if (*number == 0) {
            MT_TRY(mt_push(plan->submeshes,
                           (mt_submesh){.material = run->material, .primitive = run->primitive}));
            *number = mt_count(plan->submeshes);
        }
        mt_submesh *submesh = &plan->submeshes[*number - 1];
        plan->run_submeshes[r] = (uint32_t)(*number - 1);
        plan->run_starts[r] = submesh->index_count;
        submesh->index_count +=
            mt_index_count(model, run->primitive, run->first_face, mt_run_end(model, r));
    }
    for (size_t s = 0; s < mt_count(plan->submeshes); s++) {
        plan->submeshes[s].first_index = plan->index_count;
        plan->index_count += plan->submeshes[s].index_count;
    }
    for (size_t r = 0; r < mt_count(model->runs); r++) {
        plan->run_starts[r] += plan->submeshes[plan->run_submeshes[r]].first_index;
    }
    return MT_OK;
}

mt_status mt_plan_submeshes(const mt_model *model, mt_submesh_plan *plan) {
    *plan = (mt_submesh_plan){0};
    MT_TRY(mt_reserve(plan->submeshes, 1));
    size_t *numbers = calloc(mt_count(model->materials) + 1, PRIMITIVE_COUNT * sizeof *numbers);
    MT_TRY(mt_allocated(numbers));
    const mt_status status = place_runs(model, numbers, plan);
    free(numbers);
    return status;
}

void mt_submesh_plan_free(mt_submesh_plan *plan) {
    mt_release(plan->submeshes);
    mt_release(plan->run_starts);
    mt_release(plan->run_submeshes);
}
