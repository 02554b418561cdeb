/* Recording the differences that are not numbers. */
#include "base/text/text.h"
#include "inspect/diff.h"

enum { MOST_OF_A_KIND = 10 };

mt_status mt_add_mismatch(mt_differ *differ, const char *kind, const char *format, ...) {
    size_t alike = 0;
    for (size_t i = 0; i < mt_count(differ->mismatches); i++) {
        alike += strcmp(differ->mismatches[i].kind, kind) == 0;
    }
    if (alike > MOST_OF_A_KIND) {
        return MT_OK;
    }
    MT_TRY(mt_reserve(differ->mismatches, mt_count(differ->mismatches) + 1));
    char text[1024] = "there are more differences of this kind";
    if (alike < MOST_OF_A_KIND) {
        va_list arguments;
        va_start(arguments, format);
        mt_text_print(text, sizeof text, format, arguments);
        va_end(arguments);
    }
    char *message;
    MT_TRY(mt_text_copy(text, &message));
    return mt_push(differ->mismatches, (mt_mismatch){kind, message});
}
