/* Shared libraries that are opened on first use, so that they add nothing to start-up. */
#ifndef MT_BASE_LIBRARY_H
#define MT_BASE_LIBRARY_H

#include "base/report.h"

/* CMake's meshtool_load_on_first_use writes an initialiser for each into "libraries.h". */
typedef struct mt_library {
    const char *soname;   /* NULL if this system cannot have the library */
    const char *paths[2]; /* tried first; none if the build found it in a standard folder */
    const char *package;  /* Debian's name for it */
} mt_library;

/* A function's name, and the place of its pointer in the caller's struct. */
typedef struct mt_symbol {
    const char *name;
    size_t offset;
} mt_symbol;

/* clang-format off */
#define MT_SYMBOL(type, member, name) {#name, offsetof(type, member)}
/* clang-format on */

/* Fills the struct `functions`, and leaves the library loaded. If the library or a symbol is
 * missing, the error says what needs it: `purpose` is a phrase such as "reading images". */
mt_status mt_library_load(const mt_library *library, const char *purpose, const mt_symbol *symbols,
                          size_t symbol_count, void *functions, const mt_context *context);

#endif
