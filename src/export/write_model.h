/* Writing a flat model, or its poses, to as many files as the path names. */
#ifndef MT_EXPORT_WRITE_MODEL_H
#define MT_EXPORT_WRITE_MODEL_H

#include "export/output.h"

mt_status mt_write_model_files(const mt_output *output);

#endif
