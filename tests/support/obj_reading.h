/* Reading OBJ and MTL text in tests. */
#ifndef TESTS_SUPPORT_OBJ_READING_H
#define TESTS_SUPPORT_OBJ_READING_H

#include "mesh/model.h"
#include "support/testing.h"

#define THREE_POSITIONS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

/* The name's extension picks the format. Each empties `log` first. */
mt_model *read_model_text(const char *name, const char *text, diagnostic_log *log);
const logged *refusal_of(const mt_input *input, diagnostic_log *log);

#define assert_indices(array, ...)                                                                 \
    do {                                                                                           \
        const uint32_t expected_[] = {__VA_ARGS__};                                                \
        assert_int_equal(mt_count(array), MT_LENGTH(expected_));                                   \
        assert_memory_equal(array, expected_, sizeof expected_);                                   \
    } while (0)

#define assert_values(array, ...)                                                                  \
    do {                                                                                           \
        const float expected_[] = {__VA_ARGS__};                                                   \
        assert_int_equal(mt_count(array), MT_LENGTH(expected_));                                   \
        assert_floats_near(array, expected_, MT_LENGTH(expected_), 0);                             \
    } while (0)

#endif
