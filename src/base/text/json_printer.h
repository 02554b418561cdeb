/* Printing JSON as it is worked out, without making values of it first. */
#ifndef MT_BASE_TEXT_JSON_PRINTER_H
#define MT_BASE_TEXT_JSON_PRINTER_H

#include "base/text/json.h"

/* Zeroed is empty. After a failure it ignores the rest, so print a whole record, then check. */
typedef struct mt_json_printer {
    char *text; /* an array without a NUL, which the caller releases */
    mt_status status;
    unsigned indented_levels; /* of nesting, in which each value has a line of its own */
    unsigned depth;
    bool follows_value;
} mt_json_printer;

/* Each prints a member of the open object, or for a NULL `key`, an element of the open array. Keys
 * and strings are UTF-8. */
void mt_json_open(mt_json_printer *printer, const char *key, char bracket);
void mt_json_put_integer(mt_json_printer *printer, const char *key, uint64_t integer);
void mt_json_put_string(mt_json_printer *printer, const char *key, const char *string);

/* A whole number gets no fraction. One that is not finite is null. */
void mt_json_put_float(mt_json_printer *printer, const char *key, float number);

/* Borrows the value; NULL is a lack of memory. Reals are as above, to 15 significant digits. */
void mt_json_put(mt_json_printer *printer, const char *key, const json_t *value);

/* Each of a borrowed object's members, which may be none. */
void mt_json_put_members(mt_json_printer *printer, const json_t *object);

/* What another printer, of the right depth, has printed. */
void mt_json_put_printed(mt_json_printer *printer, const mt_json_printer *other);

void mt_json_close(mt_json_printer *printer, char bracket);

#endif
