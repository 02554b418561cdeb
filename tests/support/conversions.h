/* Models from text and back, for tests that state their input and result as small files. */
#ifndef TESTS_SUPPORT_CONVERSIONS_H
#define TESTS_SUPPORT_CONVERSIONS_H

#include "mesh/model.h"
#include "support/testing.h"

#define TRIANGLE_POSITIONS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

/* `name` gives the format. Both must succeed; `context` may be NULL. */
mt_model *load_text(const char *name, const char *text, const mt_context *context);
mt_model *load_file(const char *path, const mt_context *context);

#define assert_file_is(path, expected) check_file_is(path, expected, __FILE__, __LINE__)
void check_file_is(const char *path, const char *expected, const char *file, int line);

/* Writes the model to out.obj in the working folder, and compares that. */
#define assert_obj_is(model, expected)                                                             \
    (assert_ok(mt_model_write(model, "out.obj", NULL, NULL)), assert_file_is("out.obj", expected))

/* Gives a model a rig of one joint, which moves every position, and one morph that moves none. */
void add_plain_rig(mt_model *model);

#endif
