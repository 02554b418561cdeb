/* Reading a job's input, as the options say. */
#ifndef CLI_LOAD_H
#define CLI_LOAD_H

#include "cli/run/job.h"

/* "-" is stdin. */
mt_input input_at(const char *path);
mt_read_options read_options(const settings *given, const char *path);

/* The caller frees the result of these two, whatever happens. Both apply --rig. */
mt_status load_scene(job *work, const char *path, mt_scene **scene);
mt_status load_model(job *work, const char *path, mt_model **model);

#endif
