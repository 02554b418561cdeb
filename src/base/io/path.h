/* Paths as text. Functions that return one malloc it, and give NULL without memory. */
#ifndef MT_BASE_IO_PATH_H
#define MT_BASE_IO_PATH_H

#include <meshtool/text.h>

/* These two point into `path`. The extension has no dot, and is "" if there is none. */
const char *mt_path_base_name(const char *path);
const char *mt_path_extension(const char *path);

/* `name` as seen from the folder that holds the file `anchor`, which may be NULL. */
char *mt_path_beside(const char *anchor, const char *name);

/* The relative path that reaches `target` from the folder of the file `anchor`. Links are
 * followed as far as each exists. */
char *mt_path_relative(const char *anchor, const char *target);

/* Absolute, without "." or "..", and with links followed as far as the path exists. */
char *mt_path_canonical(const char *path);

/* Turns backslashes into slashes, in place. */
void mt_path_use_slashes(char *path);

#endif
