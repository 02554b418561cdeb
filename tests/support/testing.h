/* What every unit test shares: cmocka, comparisons, seeded numbers, files and diagnostics. */
#ifndef TESTS_SUPPORT_TESTING_H
#define TESTS_SUPPORT_TESTING_H

#include "base/libc.h"

#include <meshtool/core.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* cmocka's failures never return, but its header does not tell analysers so. */
#ifdef __clang_analyzer__
#undef assert_true
#undef assert_non_null
#define assert_true(condition) ((condition) ? (void)0 : abort())
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#endif

#define assert_ok(status) assert_true((status) == MT_OK)

/* Unlike cmocka's assert_float_equal, these fail on NaN. */
#define assert_near(actual, expected, tolerance)                                                   \
    check_near((double)(actual), (double)(expected), tolerance, __FILE__, __LINE__)
#define assert_floats_near(actual, expected, count, tolerance)                                     \
    check_floats_near(actual, expected, count, tolerance, __FILE__, __LINE__)
#define FLOATS(...) ((const float[]){__VA_ARGS__})

void check_near(double actual, double expected, double tolerance, const char *file, int line);
void check_floats_near(const float *actual, const float *expected, size_t count, double tolerance,
                       const char *file, int line);

/* `seed` is the generator's whole state. */
uint64_t random_bits(uint64_t *seed);
uint32_t random_below(uint64_t *seed, uint32_t bound);
double random_between(uint64_t *seed, double low, double high);
void fill_random(uint64_t *seed, float *values, size_t count, double low, double high);

/* A group's setup and teardown: the tests run in a fresh temporary working folder. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

/* Both make missing folders. */
void write_bytes(const char *path, const void *data, size_t size);
void write_text(const char *path, const char *text);

/* malloc'd, with a NUL after the last byte. `size` may be NULL. */
char *read_file(const char *path, size_t *size);

/* Closes a tmpfile(), and returns what was written to it, as read_file does. */
char *take_written(FILE *file, size_t *size);
bool file_exists(const char *path);

static inline mt_input text_input(const char *name, const char *text) {
    return (mt_input){.path = name, .data = text, .size = strlen(text)};
}

typedef struct logged {
    mt_severity severity;
    char code[32];
    char message[320];
    char file[160];
    uint64_t line;
    int64_t offset;
    uint64_t count;
} logged;

/* Keeps the first diagnostics that its context is given. */
typedef struct diagnostic_log {
    mt_context context;
    logged entries[32];
    size_t count;
} diagnostic_log;

/* Empties the log, and returns its context. */
mt_context *log_begin(diagnostic_log *log);

/* The first entry with this code, or NULL. */
const logged *log_find(const diagnostic_log *log, const char *code);

/* Fails, showing the log, unless it has this code with `words` in its message. */
#define assert_logged(log, code, words) check_logged(log, code, words, __FILE__, __LINE__)
const logged *check_logged(const diagnostic_log *log, const char *code, const char *words,
                           const char *file, int line);

#endif
