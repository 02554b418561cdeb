#include "formats/usd/write/writer.h"

#include "formats/usd/phrases.h"

#include <inttypes.h>
#include <stdio.h>

mt_status mt_usd_identifier(usd_writer *writer, int64_t scope, const char *wanted,
                            const char *fallback, const char **name) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    enum { LONGEST = 100 };
    char key[LONGEST + 64];
    const size_t start = (size_t)snprintf(key, sizeof key, "%" PRId64 "/", scope);
    size_t length = start;
    wanted = wanted && strpbrk(wanted, plain) ? wanted : fallback;
    if (*wanted >= '0' && *wanted <= '9') {
        key[length++] = '_';
    }
    for (; *wanted && length < start + LONGEST; wanted++) {
        key[length++] = *(strchr(plain, *wanted) ? wanted : "_");
    }
    mt_names *taken = &writer->identifiers;
    size_t end = length;
    for (size_t number = mt_count(taken->list); mt_names_find(taken, key, end) != MT_NONE;) {
        end = length + (size_t)snprintf(key + length, sizeof key - length, "_%zu", number++);
    }
    uint32_t index;
    MT_TRY(mt_names_intern(taken, key, end, &index));
    *name = taken->list[index] + start;
    return MT_OK;
}

void mt_usd_begin_prim(usd_writer *writer, const char *type, const char *name, const char *label,
                       const char *metadata) {
    usd_text *text = &writer->text;
    const bool is_renamed = label && label[0] && strcmp(label, name) != 0;
    mt_usd_line(text, "def %s \"%s\"", type, name);
    if (is_renamed || metadata) {
        mt_usd_put(text, " (");
        if (metadata) {
            mt_usd_line(text, "    %s", metadata);
        }
        if (is_renamed) {
            mt_usd_line(text, "    displayName = ");
            mt_usd_put_string(text, label);
        }
        mt_usd_line(text, ")");
    }
    mt_usd_open(text);
}

mt_status mt_usd_lose(usd_writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const mt_status status = mt_usd_add_phrase(&writer->losses, format, arguments);
    va_end(arguments);
    return status;
}
