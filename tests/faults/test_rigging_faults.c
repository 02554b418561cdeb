/* Fails each allocation of fitting a skeleton, binding it and transferring its weights. */
#include "faults/failing_memory.h"
#include "support/conversions.h"

#include <meshtool/meshtool.h>

/* A flat figure, which needs few voxels, with a small loose part. */
static const char figure[] = "v 0 7 0\nv 1 0 0\nv 2 0 0\nv 1.5 12 0\nv 8 12 0\nv 8 13 0\n"
                             "v 0.5 13 0\nv 1 16 0\nv -1 16 0\nv -0.5 13 0\nv -8 13 0\n"
                             "v -8 12 0\nv -1.5 12 0\nv -2 0 0\nv -1 0 0\n"
                             "v 0.3 15 0.01\nv 0.5 15 0.01\nv 0.5 15.2 0.01\n"
                             "f 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15\nf 16 17 18\n";

typedef mt_status step(mt_model *model, const mt_model *rigged);

static mt_status fit(mt_model *model, const mt_model *rigged) {
    (void)rigged;
    mt_rig *skeleton;
    const mt_status status = mt_fit_humanoid(model, NULL, NULL, &skeleton);
    assert_true((status == MT_OK) == (skeleton != NULL));
    mt_rig_free(skeleton);
    return status;
}

static mt_status bind_skeleton(mt_model *model, const mt_model *rigged) {
    return mt_model_bind(model, mt_model_rig(rigged), 0, NULL);
}

/* The second time, there is a rig to replace. */
static mt_status transfer_twice(mt_model *model, const mt_model *rigged) {
    const mt_status status = mt_model_transfer_weights(model, rigged, 0, NULL);
    return status == MT_OK ? mt_model_transfer_weights(model, rigged, 0, NULL) : status;
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    mt_model *rigged = load_text("figure.obj", figure, NULL);
    mt_rig *skeleton;
    assert_ok(mt_fit_humanoid(rigged, NULL, NULL, &skeleton));
    assert_ok(mt_model_bind(rigged, skeleton, 0, NULL));
    mt_rig_free(skeleton);

    static step *const steps[] = {fit, bind_skeleton, transfer_twice, NULL};
    for (step *const *each = steps; *each; each++) {
        bool reached = true;
        for (size_t number = 0; reached; number++) {
            mt_model *model = load_text("figure.obj", figure, NULL);
            fail_allocation(number);
            const mt_status status = (*each)(model, rigged);
            reached = stop_failing();
            assert_true(status == MT_OK || (reached && status == MT_OUT_OF_MEMORY));
            mt_model_free(model);
        }
    }
    mt_model_free(rigged);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
