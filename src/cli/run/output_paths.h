/* Checking the outputs' names, before any input is read. */
#ifndef MT_CLI_RUN_OUTPUT_PATHS_H
#define MT_CLI_RUN_OUTPUT_PATHS_H

#include "cli/options/settings.h"

/* `pattern` and `path` may be NULL. */
bool has_placeholder(const char *pattern, const char *placeholder);
bool is_stdout(const char *path);

/* Ends the process if -o is missing, or if the outputs' names cannot tell them apart. */
void check_output_paths(const settings *given);

#endif
