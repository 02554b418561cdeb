/* Deciding what shape a scene must take for its output, and bringing it into that shape. */
#ifndef MT_EXPORT_PREPARE_H
#define MT_EXPORT_PREPARE_H

#include "export/clips.h"

typedef struct mt_export_job {
    mt_scene *scene;           /* replaced when it is flattened, and NULL if that fails */
    mt_export_options options; /* with the format and the vertex order settled */
    const mt_context *context;
    mt_chosen_clip *clips; /* an array */
} mt_export_job;

/* Flattens, rigs and edits the scene, and chooses its clips. */
mt_status mt_prepare_scene(mt_export_job *job);

/* Whether the output has any of mt_format_has's traits, or is asked to keep such things. */
bool mt_output_has(const mt_export_options *options, unsigned traits);

/* Whether each chosen clip goes into a file of its own. */
bool mt_writes_each_clip(const mt_export_options *options);

#endif
