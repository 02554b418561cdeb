/* The placeholders in outputs' paths. */
#ifndef MT_EXPORT_PATHS_H
#define MT_EXPORT_PATHS_H

#include <meshtool/export.h>

#include <string.h>

/* `pattern` may be NULL. */
static inline bool mt_pattern_has(const char *pattern, const char *placeholder) {
    return pattern && strstr(pattern, placeholder);
}

/* As mt_path_expand, but a NULL pattern gives a NULL path. */
mt_status mt_expand_optional(const char *pattern, const mt_path_names *names, char **path);

/* The name without its folder, its extension and any ".gz"; to free(), or NULL without memory. */
char *mt_source_stem(const char *path);

#endif
