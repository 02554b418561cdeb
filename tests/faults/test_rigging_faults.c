/* Fails each allocation of fitting a skeleton, binding it and transferring its weights. */
#include "faults/failing_memory.h"
#include "support/testing.h"

#include <meshtool/meshtool.h>

/* A flat figure, which needs few voxels, with a small loose part. */
static const char figure[] = "v 0 7 0\nv 1 0 0\nv 2 0 0\nv 1.5 12 0\nv 8 12 0\nv 8 13 0\n"
                             "v 0.5 13 0\nv 1 16 0\nv -1 16 0\nv -0.5 13 0\nv -8 13 0\n"
                             "v -8 12 0\nv -1.5 12 0\nv -2 0 0\nv -1 0 0\n"
                             "v 0.3 15 0.01\nv 0.5 15 0.01\nv 0.5 15.2 0.01\n"
                             "f 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15\nf 16 17 18\n";

static mt_model *read_figure(void) {
    const mt_input input = text_input("figure.obj", figure);
    mt_model *model;
    assert_ok(mt_model_read(&input, NULL, NULL, &model));
    return model;
}

static mt_status rig_both(mt_model *first, mt_model *second) {
    mt_rig *skeleton;
    mt_status status = mt_fit_humanoid(first, NULL, NULL, &skeleton);
    status = status == MT_OK ? mt_model_bind(first, skeleton, 0, NULL) : status;
    mt_rig_free(skeleton);
    status = status == MT_OK ? mt_model_transfer_weights(second, first, 0, NULL) : status;
    /* The second time, there is a rig to replace. */
    return status == MT_OK ? mt_model_bind(first, mt_model_rig(second), 0, NULL) : status;
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    bool reached = true;
    for (size_t number = 0; reached; number++) {
        mt_model *first = read_figure(), *second = read_figure();
        fail_allocation(number);
        const mt_status status = rig_both(first, second);
        reached = stop_failing();
        assert_true(status == MT_OK || (reached && status == MT_OUT_OF_MEMORY));
        mt_model_free(first);
        mt_model_free(second);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
