/* Gathers what a read or a write leaves out, so that one warning can name it all. */
#include "formats/gltf/omissions.h"

#include "base/array.h"
#include "base/text/text.h"

mt_status mt_gltf_omit(mt_names *omissions, const char *format, ...) {
    char phrase[MT_GLTF_PHRASE_MAX];
    va_list arguments;
    va_start(arguments, format);
    mt_text_print(phrase, sizeof phrase, format, arguments);
    va_end(arguments);
    uint32_t index;
    return mt_names_intern(omissions, phrase, strlen(phrase), &index);
}

mt_gltf_phrases mt_gltf_list_omissions(const mt_names *omissions) {
    const size_t count = mt_count(omissions->list);
    mt_gltf_phrases list;
    char *end = list.text;
    for (size_t i = 0; i < MT_MIN(count, MT_GLTF_PHRASES_SHOWN); i++) {
        end = stpcpy(stpcpy(end, i > 0 ? ", " : ""), omissions->list[i]);
    }
    stpcpy(end, count > MT_GLTF_PHRASES_SHOWN ? ", and more" : "");
    return list;
}

void mt_gltf_warn_of_omissions(const mt_names *omissions, mt_warning_code code, const char *lead,
                               const char *file, const mt_context *context) {
    if (mt_count(omissions->list) > 0) {
        mt_warn(context, code, mt_in_file(file), "%s: %s", lead,
                mt_gltf_list_omissions(omissions).text);
    }
}
