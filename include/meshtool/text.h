/* Names from files are arbitrary bytes: these make them fit for people and paths. */
#ifndef MESHTOOL_TEXT_H
#define MESHTOOL_TEXT_H

#include <meshtool/core.h>

MT_BEGIN_DECLARATIONS

typedef enum mt_escape {
    MT_ESCAPE_INVALID, /* in text that is not UTF-8, each byte above 0x7F becomes \xNN */
    MT_ESCAPE_CONTROL  /* so do control characters, which a terminal would obey */
} mt_escape;

/* Returns valid UTF-8 that the caller frees with free(), or NULL without memory. */
MT_API char *mt_text_escape(const char *text, mt_escape escape);

/* Makes a name safe as one file name: no separators, controls or leading dot. The caller frees the
 * result with free(); it is NULL without memory. */
MT_API char *mt_path_safe_name(const char *name);

/* Finds what a mistyped name meant: set `wanted`, offer each candidate, then read `best`. */
typedef struct mt_suggestion {
    const char *wanted;
    const char *best; /* NULL until a candidate has been offered */
    size_t distance;  /* edits from `wanted` to `best`, ignoring ASCII case */
} mt_suggestion;

MT_API void mt_suggestion_offer(mt_suggestion *suggestion, const char *candidate);

MT_END_DECLARATIONS

#endif
