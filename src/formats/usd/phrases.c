#include "formats/usd/phrases.h"

#include "base/array.h"
#include "base/text/text.h"

#include <stdio.h>

enum { PHRASE_SIZE = 400, LIST_SIZE = 900 };

mt_status mt_usd_add_phrase(mt_names *phrases, const char *format, va_list arguments) {
    char phrase[PHRASE_SIZE];
    mt_text_print(phrase, sizeof phrase, format, arguments);
    return mt_names_intern(phrases, phrase, strlen(phrase), &(uint32_t){0});
}

void mt_usd_report_phrases(const mt_names *phrases, const char *lead, mt_severity severity,
                           mt_warning_code code, mt_place place, const mt_context *context) {
    const size_t count = mt_count(phrases->list);
    char list[LIST_SIZE + 40];
    size_t length = 0, shown = 0;
    for (; shown < count && length + strlen(phrases->list[shown]) < LIST_SIZE; shown++) {
        length += (size_t)snprintf(list + length, sizeof list - length, "%s%s",
                                   shown > 0 ? "; " : "", phrases->list[shown]);
    }
    if (shown < count) {
        snprintf(list + length, sizeof list - length, "; and %zu more", count - shown);
    }
    if (count > 0 && severity == MT_WARNING) {
        mt_warn(context, code, place, "%s%s", lead, list);
    } else if (count > 0) {
        mt_note(context, code, place, "%s%s", lead, list);
    }
}
