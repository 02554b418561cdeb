/* Telling Make and Ninja which files an output came from. */
#ifndef MT_CLI_RUN_DEPFILE_H
#define MT_CLI_RUN_DEPFILE_H

#include "cli/run/output_paths.h"

typedef struct written_file {
    char *path;
    char *depfile;
} written_file;

/* Records the output that -o names with these names. */
void note_output(job *work, path_names names);

mt_status write_depfiles(job *work);
void free_written_files(written_file *files);

#endif
