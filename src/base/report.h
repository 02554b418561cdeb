/* Diagnostics and progress. Within one call, only one thread may report at a time. */
#ifndef MT_BASE_REPORT_H
#define MT_BASE_REPORT_H

#include "base/codes.h"
#include "base/status.h"

#include <stdarg.h>

typedef struct mt_place {
    const char *file;
    uint64_t line;
    int64_t offset;
} mt_place;

/* `file` may be NULL, and `line` 0. */
static inline mt_place mt_at_line(const char *file, uint64_t line) {
    return (mt_place){file, line, -1};
}

static inline mt_place mt_at_byte(const char *file, uint64_t offset) {
    return (mt_place){file, 0, (int64_t)offset};
}

static inline mt_place mt_in_file(const char *file) {
    return mt_at_line(file, 0);
}

#define MT_NOWHERE mt_in_file(NULL)

void mt_report_error(const mt_context *context, mt_error_code code, mt_place place,
                     const char *format, ...) MT_PRINTF(4, 5);

/* Inline, so that compilers and analysers see that an error is never MT_OK. */
static inline mt_status mt_status_of(mt_error_code code) {
#define MT_AS_STATUS(identifier, name, status) status,
    static const mt_status statuses[] = {MT_ERROR_CODES(MT_AS_STATUS)};
    return statuses[code] == MT_OK ? MT_INVALID_INPUT : statuses[code];
}

/* Reports an error and gives its status: `return mt_fail(context, MT_E_..., place, "...");`.
 * Messages start in lower case, have no full stop, and take names raw: the receiver escapes. */
#define mt_fail(context, code, ...)                                                                \
    (mt_report_error(context, code, __VA_ARGS__), mt_status_of(code))

void mt_warn_times(const mt_context *context, mt_warning_code code, mt_place first, uint64_t count,
                   const char *format, ...) MT_PRINTF(5, 6);

#define mt_warn(context, code, place, ...) mt_warn_times(context, code, place, 1, __VA_ARGS__)

/* The same, for what is harmless. Any warning's code will do. */
void mt_note_times(const mt_context *context, mt_warning_code code, mt_place first, uint64_t count,
                   const char *format, ...) MT_PRINTF(5, 6);

#define mt_note(context, code, place, ...) mt_note_times(context, code, place, 1, __VA_ARGS__)

/* Warns if `name` is not UTF-8. */
void mt_warn_unless_utf8(const mt_context *context, mt_place place, const char *name);

void mt_report_progress(const mt_context *context, uint64_t done, uint64_t total);

/* A context that reports nothing, but runs and finds files as `context` does. */
static inline mt_context mt_silenced(const mt_context *context) {
    return context ? (mt_context){.pool = context->pool,
                                  .kernel = context->kernel,
                                  .files = context->files}
                   : (mt_context){0};
}

/* Holds back what a parallel task reports, so that it can be passed on in a fixed order. */
typedef struct mt_held_reports {
    mt_context context; /* serial; reports into this struct, which must therefore stay put */
    struct mt_held_report *reports;
    bool out_of_memory;
} mt_held_reports;

void mt_held_reports_init(mt_held_reports *held, const mt_context *like);

/* Passes everything on to `context`, which may be NULL, and leaves `held` empty. */
mt_status mt_held_reports_flush(mt_held_reports *held, const mt_context *context);

#endif
