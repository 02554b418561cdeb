/* Output names with {stem}, {folder}, {pose} and {submesh} in them. */
#ifndef MT_CLI_RUN_OUTPUT_PATHS_H
#define MT_CLI_RUN_OUTPUT_PATHS_H

#include "cli/run/job.h"

/* What each placeholder stands for. NULL leaves it as it is. */
typedef struct path_names {
    const char *input;
    const char *pose;
    const char *submesh;
} path_names;

/* These return strings to free(). A NULL pattern gives NULL. */
char *expand_path(const char *pattern, path_names names);
char *stem_of(const char *path);
char *pose_name(const mt_poses *poses, size_t pose);

/* `pattern` may be NULL. */
bool names_each_pose(const char *pattern);
bool names_each_submesh(const char *pattern);

/* `path` may be NULL. */
bool is_stdout(const char *path);

/* Stdout, a device or a pipe. */
bool is_stream(const char *path);

/* Ends the process if -o is missing, or if the outputs' names cannot tell them apart. */
void check_output_paths(const settings *given);

#endif
