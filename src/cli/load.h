/* Reading a job's model and poses, and editing the model, as the options say. */
#ifndef CLI_LOAD_H
#define CLI_LOAD_H

#include "cli/run/job.h"

/* "-" is stdin. */
mt_input input_at(const char *path);
mt_format input_format(const settings *given, const char *path);
mt_read_options read_options(const settings *given, const char *path);

/* Reads the model with its --rig, in bind space. The caller frees `*model` whatever happens. */
mt_status load_model(job *work, const char *path, mt_model **model);

/* Loads the job's input, passes it to `use`, and frees it. */
mt_status with_model(job *work, mt_status (*use)(job *work, mt_model *model));

mt_status edit_model(job *work, mt_model *model);

static inline bool asks_for_poses(const settings *given) {
    return given->pose_files || given->animation;
}

/* The rest pose, unless the options name others. The caller frees `*poses` whatever happens. */
mt_status load_poses(job *work, mt_model *model, mt_poses **poses);

#endif
