/* Running assimp, which trusts its input, in a child process that can open no file. */
#ifndef MT_FORMATS_ASSIMP_IMPORT_H
#define MT_FORMATS_ASSIMP_IMPORT_H

#include "base/report.h"

/* Fills an empty array with the pieces of a dump, which stop short if the child died. `extension`
 * is "dae" or "x". */
mt_status mt_assimp_import(const void *file, size_t size, const char *extension, mt_place where,
                           const mt_context *context, uint8_t **pieces);

#endif
