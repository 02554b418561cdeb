/* Writing a model, or its poses, to the files that the options name. */
#ifndef CLI_SAVE_H
#define CLI_SAVE_H

#include "cli/run/job.h"

/* What all inputs' outputs have in common. It is the jobs' `shared`. */
typedef struct save_plan {
    mt_format format;
    bool has_layout; /* else each model gets the default one for its attributes */
    mt_vertex_descriptor layout;
} save_plan;

/* Checks the output options, which may end the process, then runs `run` on each operand. */
exit_code run_saving_batch(const settings *given, job_function *run);

/* False for a job that saves no model. */
bool layout_needs_any(const job *work, uint32_t attributes);

/* Whether the output keeps the rig, so that the mesh must not be posed. */
bool stays_in_bind_space(const job *work);

/* `poses` is NULL to write the model as it is. */
mt_status save_model(job *work, const mt_model *model, const mt_poses *poses);

/* Builds the mesh with these attributes, and a skinner for it if `skinner` is given. The caller
 * frees both whatever happens. */
mt_status prepare_mesh(job *work, const mt_model *model, uint32_t attributes,
                       mt_indexed_mesh **mesh, mt_skinner **skinner);

static inline bool is_blob(mt_format format) {
    return format == MT_FORMAT_BIN || format == MT_FORMAT_MESHBIN;
}

static inline bool is_gltf(mt_format format) {
    return format == MT_FORMAT_GLTF || format == MT_FORMAT_GLB;
}

#endif
