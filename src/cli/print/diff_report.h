/* What `diff` prints. */
#ifndef MT_CLI_PRINT_DIFF_REPORT_H
#define MT_CLI_PRINT_DIFF_REPORT_H

#include "cli/print/ci_report.h"

typedef struct comparison {
    char **firsts; /* with `seconds`, the paths of each pair */
    char **seconds;
    mt_difference **differences; /* NULL for a pair that could not be read */
    char **unpaired;
    verdict *verdicts; /* what each pair's job said, and then room for each unpaired file */
} comparison;

/* Returns whether everything is equal. */
bool report_comparison(const settings *given, const comparison *all);

#endif
