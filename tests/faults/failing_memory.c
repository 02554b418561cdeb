#include "faults/failing_memory.h"

#include <errno.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdlib.h>

static size_t countdown; /* 0 when nothing is to fail */

void fail_allocation(size_t number) {
    json_set_alloc_funcs(malloc, free);
    countdown = number + 1;
}

bool stop_failing(void) {
    const bool reached = countdown == 0;
    countdown = 0;
    return reached;
}

static bool fails_now(void) {
    if (countdown == 0 || --countdown > 0) {
        return false;
    }
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists */
#define WRAP(type, name, failure, parameters, arguments)                                           \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        return fails_now() ? failure : __real_##name arguments;                                    \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

WRAP(void *, malloc, NULL, (size_t size), (size))
WRAP(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, NULL, (void *block, size_t size), (block, size))
WRAP(char *, strdup, NULL, (const char *text), (text))
WRAP(char *, strndup, NULL, (const char *text, size_t size), (text, size))
WRAP(int, vasprintf, -1, (char **text, const char *format, va_list list), (text, format, list))

json_t *__real_json_loadb(const char *text, size_t size, size_t flags, json_error_t *error);
json_t *__wrap_json_loadb(const char *text, size_t size, size_t flags, json_error_t *error);

/* A parse fails as a whole: jansson 2.14 corrupts the heap if its token buffer cannot grow. */
json_t *__wrap_json_loadb(const char *text, size_t size, size_t flags, json_error_t *error) {
    if (fails_now()) {
        return NULL;
    }
    const size_t paused = countdown;
    countdown = 0;
    json_t *root = __real_json_loadb(text, size, flags, error);
    countdown = paused;
    return root;
}
