/* Gathers what a read or a write leaves out, so that one warning can name it all. */
#include "formats/gltf/omissions.h"

#include "base/array.h"
#include "base/text/text.h"

enum { PHRASE_MAX = 80, PHRASES_SHOWN = 8 };

mt_status mt_gltf_omit(mt_names *omissions, const char *format, ...) {
    char phrase[PHRASE_MAX];
    va_list arguments;
    va_start(arguments, format);
    mt_text_print(phrase, sizeof phrase, format, arguments);
    va_end(arguments);
    uint32_t index;
    return mt_names_intern(omissions, phrase, strlen(phrase), &index);
}

void mt_gltf_warn_of_omissions(const mt_names *omissions, mt_warning_code code, const char *lead,
                               const char *file, const mt_context *context) {
    const size_t count = mt_count(omissions->list);
    if (count == 0) {
        return;
    }
    char list[PHRASES_SHOWN * (PHRASE_MAX + 2)];
    char *end = list;
    for (size_t i = 0; i < MT_MIN(count, PHRASES_SHOWN); i++) {
        end = stpcpy(stpcpy(end, i > 0 ? ", " : ""), omissions->list[i]);
    }
    mt_warn(context, code, mt_in_file(file), "%s: %s%s", lead, list,
            count > PHRASES_SHOWN ? ", and more" : "");
}
