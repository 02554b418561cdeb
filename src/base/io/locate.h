/* Finding the files that a model names. */
#ifndef MT_BASE_IO_LOCATE_H
#define MT_BASE_IO_LOCATE_H

#include "base/report.h"

#include <meshtool/model.h>

/* Looks for `name`, with backslashes as folders, beside the file at `where` and then on the search
 * paths: as written, then as a unique match ignoring case, then by its base name with a warning.
 * `*found` is malloc'd, or NULL if there is no such regular file; devices and pipes never count.
 * The file is recorded in `context->files`. A name that leads outside `options->confine` is an
 * error, whether or not anything is there. `options` may be NULL. */
mt_status mt_locate(const char *name, mt_place where, const mt_read_options *options,
                    const mt_context *context, char **found);

#endif
