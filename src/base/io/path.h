/* Paths. Functions that return one malloc it, and give NULL without memory. On Windows they take
 * either slash. */
#ifndef MT_BASE_IO_PATH_H
#define MT_BASE_IO_PATH_H

#include <meshtool/text.h>

/* These two point into `path`. The extension has no dot, and is "" if there is none. */
const char *mt_path_base_name(const char *path);
const char *mt_path_extension(const char *path);

/* In any letter case, and before any ".gz". */
bool mt_path_has_extension(const char *path, const char *extension);

/* The base name without its extension. */
char *mt_path_stem(const char *path);

/* `name` as seen from the folder that holds the file `anchor`, which may be NULL. */
char *mt_path_beside(const char *anchor, const char *name);

/* The relative path that reaches `target` from the folder of the file `anchor`. Links are
 * followed as far as each exists. It is absolute if the two are on different drives. */
char *mt_path_relative(const char *anchor, const char *target);

/* Without "." and "name/..", by the text alone. */
char *mt_path_normalized(const char *path);

/* Absolute, without "." or "..", and with links followed, even those that lead nowhere. */
char *mt_path_canonical(const char *path);

typedef enum mt_confinement {
    MT_PATH_INSIDE,
    MT_PATH_OUTSIDE,
    MT_PATH_LINKS_OUTSIDE /* it leaves through a link */
} mt_confinement;

/* Follows `name` from the folder `start`. It is inside if each step leads to something in the
 * folder `confine`, or to a folder above that. Nothing else is looked at, so the verdict does not
 * depend on what exists outside. */
mt_status mt_path_confinement(const char *confine, const char *start, const char *name,
                              mt_confinement *verdict);

/* Turns backslashes into slashes, in place. */
void mt_path_use_slashes(char *path);

#endif
