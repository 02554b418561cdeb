#include "support/obj_reading.h"

mt_model *read_model_text(const char *name, const char *text, diagnostic_log *log) {
    const mt_input input = text_input(name, text);
    mt_model *model;
    if (mt_model_read(&input, &(mt_read_options){.keep_lines = true}, log_begin(log), &model) !=
        MT_OK) {
        fail_msg("refused: %s\n%s", log->entries[0].message, text);
    }
    assert_non_null(model);
    return model;
}

const logged *refusal_of(const mt_input *input, diagnostic_log *log) {
    mt_model *model;
    assert_int_equal(mt_model_read(input, NULL, log_begin(log), &model), MT_INVALID_INPUT);
    assert_int_equal(log->count, 1);
    return &log->entries[0];
}
