#include "cli/run/job.h"

#include "cli/print/terminal.h"
#include "cli/run/depfile.h"
#include "cli/run/held_stdout.h"
#include "cli/run/messages.h"

#include <errno.h>

const char *input_name(const job *work) {
    return work->input && strcmp(work->input, "-") == 0 ? "<stdin>" : work->input;
}

FILE *job_output(const job *work) {
    if (work->out == stdout) {
        hide_progress();
    }
    return work->out;
}

mt_rule_level level_of_rule(const settings *given, const char *rule) {
    for (size_t i = arrlenu(given->rule_settings); i-- > 0;) {
        if (strcmp(given->rule_settings[i].rule, rule) == 0) {
            return given->rule_settings[i].level;
        }
    }
    for (size_t i = 0; mt_rule_at(i); i++) {
        if (strcmp(mt_rule_at(i)->name, rule) == 0) {
            return mt_rule_at(i)->level;
        }
    }
    return MT_RULE_WARN;
}

static void note_diagnostic(void *user, const mt_diagnostic *diagnostic) {
    job *work = user;
    mt_diagnostic placed = *diagnostic;
    placed.file = !placed.file             ? input_name(work)
                  : is_stdout(placed.file) ? "<stdout>"
                                           : placed.file;
    if (placed.severity == MT_WARNING && (work->given->command->groups & CHECK_OPTIONS)) {
        const mt_rule_level level = level_of_rule(work->given, placed.code);
        if (level == MT_RULE_OFF) {
            return;
        }
        placed.severity = level == MT_RULE_DENY ? MT_ERROR : MT_WARNING;
        work->rejected |= level == MT_RULE_DENY;
    }
    add_message(&work->messages, &placed);
}

static void note_file_read(void *user, const char *path) {
    job *work = user;
    if (work->given->depfile) {
        arrput(work->files_read, copy_of(path));
    }
}

mt_status job_fail(job *work, mt_status status, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = formatted_list(format, arguments);
    va_end(arguments);
    note_diagnostic(
        work,
        &(mt_diagnostic){
            .severity = MT_ERROR, .code = code, .message = message, .offset = -1, .count = 1});
    free(message);
    return status;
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

static mt_status run_and_commit(job *work, job_function *run, mt_transaction *parent) {
    if (parent) {
        const mt_transaction_options options = {.only_if_changed = work->given->write_if_changed,
                                                .parent = parent};
        TRY(mt_transaction_begin(&options, &work->transaction));
    }
    /* Only a batch of one input can name stdout, so no other job is printing. */
    const bool holds_stdout = parent && work->given->strict && is_stdout(work->given->output);
    TRY(holds_stdout ? run_with_stdout_held(work, run) : run(work));
    TRY(require_no_warnings(work));
    if (!parent) {
        return MT_OK;
    }
    TRY(write_depfiles(work));
    return mt_transaction_commit(work->transaction, &work->context);
}

exit_code run_job(job *work, const batch *plan, job_function *run, mt_transaction *parent) {
    work->context.on_diagnostic = note_diagnostic;
    work->context.on_file_read = note_file_read;
    work->context.user = work;
    work->context.kernel = work->given->kernel;

    const mt_status status = run_and_commit(work, run, parent);
    mt_transaction_free(work->transaction);
    work->transaction = NULL;
    if (status == MT_OUT_OF_MEMORY) {
        job_fail(work, status, "out-of-memory", "out of memory");
    }
    const exit_code code =
        worse_of(exit_code_of(status), work->rejected ? EXIT_REJECTED : EXIT_DONE);
    if (plan && plan->report) {
        plan->report(work, code == EXIT_DONE);
    }
    return code;
}

void end_job(job *work) {
    if (work->messages) {
        hide_progress();
        fflush(stdout);
    }
    print_messages(work->messages, !work->given->quiet || work->given->strict);
    free_messages(work->messages);
    free_strings(work->files_read);
    free_written_files(work->files_written);
}
