/* A model, or one submesh of it, on its way into files. */
#ifndef MT_EXPORT_OUTPUT_H
#define MT_EXPORT_OUTPUT_H

#include <meshtool/export.h>

typedef struct mt_output {
    const mt_export_options *options; /* with a settled format, and a transaction */
    const mt_context *context;
    const mt_model *model;
    const mt_poses *poses; /* NULL writes the model as it is */
    mt_path_names names;
    bool is_later_clip; /* an earlier one has written the files that all clips share */
} mt_output;

/* Calls the options' `before_output` for the file with these names. */
mt_status mt_announce_output(const mt_output *output, const mt_path_names *names);

mt_skinner_options mt_output_skinning(const mt_output *output);

#endif
