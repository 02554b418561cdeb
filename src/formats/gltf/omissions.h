/* Gathers what a read or a write leaves out, so that one warning can name it all. */
#ifndef MT_FORMATS_GLTF_OMISSIONS_H
#define MT_FORMATS_GLTF_OMISSIONS_H

#include "base/names.h"
#include "base/report.h"

/* Repeats are dropped. */
mt_status mt_gltf_omit(mt_names *omissions, const char *format, ...) MT_PRINTF(2, 3);

enum { MT_GLTF_PHRASE_MAX = 80, MT_GLTF_PHRASES_SHOWN = 8 };

typedef struct mt_gltf_phrases {
    char text[(MT_GLTF_PHRASES_SHOWN + 1) * (MT_GLTF_PHRASE_MAX + 2)];
} mt_gltf_phrases;

/* "one, another, ..." */
mt_gltf_phrases mt_gltf_list_omissions(const mt_names *omissions);

/* Warns "`lead`: one, another, ...", if there are any. */
void mt_gltf_warn_of_omissions(const mt_names *omissions, mt_warning_code code, const char *lead,
                               const char *file, const mt_context *context);

#endif
