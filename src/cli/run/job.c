#include "cli/run/job.h"

#include "cli/options/rules.h"
#include "cli/print/terminal.h"
#include "cli/run/held_stdout.h"
#include "cli/run/hints.h"
#include "cli/run/messages.h"
#include "cli/run/output_paths.h"

#include <errno.h>

const char *input_name(const job *work) {
    return work->input && strcmp(work->input, "-") == 0 ? "<stdin>" : work->input;
}

static void record_diagnostic(void *user, const mt_diagnostic *diagnostic) {
    job *work = user;
    mt_diagnostic placed = *diagnostic;
    placed.file = !placed.file             ? input_name(work)
                  : is_stdout(placed.file) ? "<stdout>"
                                           : placed.file;
    if (placed.severity != MT_ERROR && is_allowed(work->given, placed.code)) {
        return;
    }
    /* Other notes tell of data that a default leaves out, which no rule can deny. */
    const bool breaks_rule = placed.severity == MT_WARNING || placed.location;
    if (breaks_rule && (work->given->command->groups & CHECK_OPTIONS)) {
        const mt_rule_level level = level_of_rule(work->given, placed.code);
        if (level == MT_RULE_OFF) {
            return;
        }
        placed.severity = level == MT_RULE_DENY   ? MT_ERROR
                          : level == MT_RULE_NOTE ? MT_NOTE
                                                  : placed.severity;
        work->rejected |= level == MT_RULE_DENY;
    }
    char *hinted = with_hint(work->given->command, &placed);
    placed.message = hinted;
    add_message(&work->messages, &placed);
    free(hinted);
}

static void record_file_read(void *user, const char *path) {
    job *work = user;
    if (work->given->depfile) {
        add_dependency(&work->depends, path);
    }
}

void record_output(job *work, const mt_path_names *names) {
    if (work->given->depfile) {
        add_target(&work->depends, must(mt_path_expand(work->given->output, names)),
                   must(mt_path_expand(work->given->depfile, names)));
    }
}

mt_status job_fail(job *work, mt_status status, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = formatted_list(format, arguments);
    va_end(arguments);
    record_diagnostic(
        work,
        &(mt_diagnostic){
            .severity = MT_ERROR, .code = code, .message = message, .offset = -1, .count = 1});
    free(message);
    return status;
}

void job_note(job *work, const char *code, const char *message) {
    record_diagnostic(
        work, &(mt_diagnostic){
                  .severity = MT_NOTE, .code = code, .message = message, .offset = -1, .count = 1});
}

mt_status require_no_warnings(job *work) {
    return work->given->strict && has_message(work->messages, MT_WARNING)
               ? job_fail(work, MT_INVALID_INPUT, "strict", "--strict allows no warning")
               : MT_OK;
}

static mt_status fail_on_stdout(job *work) {
    return job_fail(work, MT_IO_ERROR, "cannot-write", "cannot write to stdout: %s",
                    strerror(errno));
}

static mt_status run_with_stdout_held(job *work, job_function *run) {
    const int real = hold_stdout();
    if (real < 0) {
        return fail_on_stdout(work);
    }
    const mt_status status = run(work);
    const bool deliver = status == MT_OK && !has_message(work->messages, MT_WARNING);
    return release_stdout(real, deliver) ? status : fail_on_stdout(work);
}

/* Ninja refuses a depfile with a target that its own rule lacks. As prerequisites, the images make
 * both it and Make run the conversion again when one is deleted. */
static void record_made_images(job *work) {
    const settings *given = work->given;
    const bool makes_any =
        given->textures.value == TEXTURES_BC || given->max_texture_size.given || given->keep;
    const char *path;
    for (size_t i = 0;
         given->depfile && makes_any && (path = mt_transaction_image(work->transaction, i)); i++) {
        add_dependency(&work->depends, path);
    }
}

mt_status stage_outputs(job *work, job_function *run, mt_transaction *parent) {
    const mt_transaction_options options = {.only_if_changed = work->given->write_if_changed,
                                            .parent = parent};
    MT_TRY(mt_transaction_begin(&options, &work->transaction));
    /* Only a batch of one input can name stdout, so no other job is printing. */
    const bool holds_stdout = work->given->strict && is_stdout(work->given->output);
    MT_TRY(holds_stdout ? run_with_stdout_held(work, run) : run(work));
    MT_TRY(require_no_warnings(work));
    record_made_images(work);
    return write_depfiles(&work->depends, work->transaction, &work->context);
}

exit_code run_job(job *work, job_function *run) {
    work->context.on_diagnostic = record_diagnostic;
    work->context.on_file_read = record_file_read;
    work->context.user = work;
    work->context.kernel = work->given->kernel;
    work->context.notes = true;

    mt_status status = run(work);
    status = status == MT_OK ? require_no_warnings(work) : status;
    mt_transaction_free(work->transaction);
    work->transaction = NULL;
    if (status == MT_OUT_OF_MEMORY) {
        job_fail(work, status, "out-of-memory", "out of memory");
    }
    return worse_of(exit_code_of(status), work->rejected ? EXIT_REJECTED : EXIT_DONE);
}

void end_job(job *work) {
    if (work->messages) {
        hide_progress();
        fflush(stdout);
    }
    print_messages(work->messages, work->given->quiet, work->given->strict);
    free_messages(work->messages);
    free_dependencies(&work->depends);
}
