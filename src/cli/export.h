/* Turning the options into a call of mt_export. */
#ifndef CLI_EXPORT_H
#define CLI_EXPORT_H

#include "cli/run/batch.h"

/* Checks the output's names and settles its format. A mistake ends the process. */
void settle_model_output(settings *given);

/* Reads any layout, and then runs `run` on each operand. */
exit_code run_export_batch(const settings *given, job_function *run);

/* Reads the job's input without its --rig, which exporting applies. */
mt_status read_for_export(job *work, mt_scene **scene);

/* Gets the job as `user`. */
typedef mt_status poses_visitor(void *user, const mt_export_poses *poses);

/* Frees the scene. `visit` may be NULL, and is for commands that skin. */
mt_status export_scene(job *work, mt_scene *scene, poses_visitor *visit);

/* The poses that the options name, with these in place of --animation. The caller frees them. */
mt_status list_takes(job *work, mt_model *model, const char *const *animations, size_t count,
                     mt_takes **takes);

#endif
