/* Gathers what a read or a write leaves out, so that one warning can name it all. */
#ifndef MT_FORMATS_GLTF_OMISSIONS_H
#define MT_FORMATS_GLTF_OMISSIONS_H

#include "base/names.h"
#include "base/report.h"

/* Repeats are dropped. */
mt_status mt_gltf_omit(mt_names *omissions, const char *format, ...) MT_PRINTF(2, 3);

/* Warns "`lead`: one, another, ...", if there are any. */
void mt_gltf_warn_of_omissions(const mt_names *omissions, mt_warning_code code, const char *lead,
                               const char *file, const mt_context *context);

#endif
