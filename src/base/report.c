#include "base/report.h"

#include "base/array.h"
#include "base/text/text.h"

enum { MESSAGE_BYTES = 2048 };

#define AS_NAME(identifier, name, ...) name,
static const char *const error_names[] = {MT_ERROR_CODES(AS_NAME)};
static const char *const warning_names[] = {MT_WARNING_CODES(AS_NAME)};

/* Needs no memory, so that an error can still be explained when there is none. */
MT_PRINTF(4, 0)
static void report(const mt_context *context, mt_diagnostic diagnostic, mt_place place,
                   const char *format, va_list arguments) {
    if (!context || !context->on_diagnostic) {
        return;
    }
    char message[MESSAGE_BYTES];
    mt_text_print(message, sizeof message, format, arguments);
    diagnostic.message = message;
    diagnostic.file = place.file;
    diagnostic.line = place.line;
    diagnostic.offset = place.offset;
    context->on_diagnostic(context->user, &diagnostic);
}

void mt_report_error(const mt_context *context, mt_error_code code, mt_place place,
                     const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(context, (mt_diagnostic){.severity = MT_ERROR, .code = error_names[code], .count = 1},
           place, format, arguments);
    va_end(arguments);
}

void mt_warn_times(const mt_context *context, mt_warning_code code, mt_place first, uint64_t count,
                   const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(context,
           (mt_diagnostic){.severity = MT_WARNING, .code = warning_names[code], .count = count},
           first, format, arguments);
    va_end(arguments);
}

void mt_note_times(const mt_context *context, mt_warning_code code, mt_place first, uint64_t count,
                   const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(context && context->notes ? context : NULL,
           (mt_diagnostic){.severity = MT_NOTE, .code = warning_names[code], .count = count}, first,
           format, arguments);
    va_end(arguments);
}

void mt_warn_unless_utf8(const mt_context *context, mt_place place, const char *name) {
    if (!mt_text_is_utf8(name)) {
        mt_warn(context, MT_W_NON_UTF8_NAME, place,
                "the name '%s' is not UTF-8, and its encoding was not given", name);
    }
}

void mt_report_progress(const mt_context *context, uint64_t done, uint64_t total) {
    if (context && context->on_progress) {
        context->on_progress(context->user, done, total);
    }
}

/* A diagnostic, or without a code, the news that its file was read. */
struct mt_held_report {
    mt_diagnostic diagnostic;
};

static void hold_diagnostic(void *user, const mt_diagnostic *diagnostic) {
    mt_held_reports *held = user;
    char *message = NULL;
    char *file = NULL;
    if (mt_text_copy(diagnostic->message, &message) != MT_OK ||
        mt_text_copy(diagnostic->file, &file) != MT_OK ||
        mt_push(held->reports, (struct mt_held_report){*diagnostic}) != MT_OK) {
        held->out_of_memory = true;
        free(message);
        free(file);
        return;
    }
    mt_last(held->reports).diagnostic.message = message;
    mt_last(held->reports).diagnostic.file = file;
}

static void hold_file_read(void *user, const char *path) {
    hold_diagnostic(user, &(mt_diagnostic){.file = path});
}

void mt_held_reports_init(mt_held_reports *held, const mt_context *like) {
    *held = (mt_held_reports){.context = {.on_diagnostic = hold_diagnostic,
                                          .on_file_read = hold_file_read,
                                          .user = held,
                                          .kernel = like ? like->kernel : MT_KERNEL_AUTO,
                                          .notes = like && like->notes,
                                          .files = like ? like->files : NULL}};
}

mt_status mt_held_reports_flush(mt_held_reports *held, const mt_context *context) {
    for (size_t i = 0; i < mt_count(held->reports); i++) {
        const mt_diagnostic *diagnostic = &held->reports[i].diagnostic;
        if (context && context->on_diagnostic && diagnostic->code) {
            context->on_diagnostic(context->user, diagnostic);
        } else if (context && context->on_file_read && !diagnostic->code) {
            context->on_file_read(context->user, diagnostic->file);
        }
        mt_free_const(diagnostic->message);
        mt_free_const(diagnostic->file);
    }
    mt_release(held->reports);
    const bool lost_some = held->out_of_memory;
    held->out_of_memory = false;
    return lost_some ? MT_OUT_OF_MEMORY : MT_OK;
}
