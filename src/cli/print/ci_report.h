/* What --report prints: the findings of `check` or `diff`, for a CI service. */
#ifndef MT_CLI_PRINT_CI_REPORT_H
#define MT_CLI_PRINT_CI_REPORT_H

#include "cli/options/settings.h"

/* Zeroed is a file that was never tried. */
typedef struct verdict {
    char *file;
    bool passed;
    mt_diagnostic *findings;
} verdict;

/* Copies the name, and an array of messages. */
verdict verdict_of(const char *file, bool passed, const mt_diagnostic *messages);

/* Frees the block of verdicts too. */
void free_verdicts(verdict *verdicts, size_t count);

void print_ci_report(const settings *given, const verdict *verdicts, size_t count);

#endif
