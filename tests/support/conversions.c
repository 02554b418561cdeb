#include "support/conversions.h"

#include "rig/rig.h"

static mt_model *load(mt_input input, const mt_context *context) {
    mt_model *model;
    assert_ok(mt_model_read(&input, NULL, context, &model));
    return model;
}

mt_model *load_text(const char *name, const char *text, const mt_context *context) {
    return load(text_input(name, text), context);
}

mt_model *load_file(const char *path, const mt_context *context) {
    return load((mt_input){.path = path}, context);
}

void check_file_is(const char *path, const char *expected, const char *file, int line) {
    char *text = read_file(path, NULL);
    _assert_string_equal(text, expected, file, line);
    free(text);
}

void add_plain_rig(mt_model *model) {
    assert_ok(mt_rig_create(&model->rig));
    assert_ok(mt_rig_add_joint(model->rig, "root", 0, MT_NOWHERE, NULL));
    assert_ok(mt_resize_zeroed(model->rig->morphs, 1));
    model->rig->morphs[0].name = strdup("smile");
    assert_ok(mt_rig_finish(model->rig, MT_NOWHERE, NULL));
    assert_ok(mt_resize_zeroed(model->morph_targets, 1));
    for (size_t i = 0; i < mt_count(model->positions); i++) {
        assert_ok(mt_weight_table_add(&model->weights, &(mt_joint_weight){0, 1}, 1, NULL));
    }
}
