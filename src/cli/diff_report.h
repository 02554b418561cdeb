/* What `diff` prints. */
#ifndef CLI_DIFF_REPORT_H
#define CLI_DIFF_REPORT_H

#include "settings.h"

typedef struct comparison {
    char **firsts; /* with `seconds`, the paths of each pair */
    char **seconds;
    mt_difference **differences; /* NULL for a pair that could not be read */
    char **unpaired;
} comparison;

/* Returns whether everything is equal. */
bool report_comparison(const settings *given, const comparison *all);

#endif
