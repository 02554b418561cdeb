/* The files that a model was read from, which no companion of an output may replace. */
#ifndef MT_MESH_SOURCE_FILES_H
#define MT_MESH_SOURCE_FILES_H

#include "mesh/model.h"

/* Remembers the model's own file, its libraries and its textures, before an edit can drop any. */
mt_status mt_model_note_source_files(mt_model *model);

/* Remembers one more, such as a buffer. A path that leads to no regular file is ignored. */
mt_status mt_model_note_source_file(mt_model *model, const char *path);

/* These two go by the file itself, whatever name or link leads to it. */
bool mt_is_source_file(const mt_model *model, const char *path);
bool mt_is_model_file(const mt_model *model, const char *path); /* the one at `model->path` */

/* Refuses an output at `path`, which may be NULL, if it is one of them. */
mt_status mt_spare_source_file(const mt_model *model, const char *path, const mt_context *context);

/* The same for a main output, which may replace the model's own file. */
mt_status mt_allow_in_place(const mt_model *model, const char *path, mt_transaction *transaction,
                            const mt_context *context);

#endif
