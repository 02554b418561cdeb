/* JSON through jansson. */
#ifndef MT_BASE_TEXT_JSON_H
#define MT_BASE_TEXT_JSON_H

#include "base/io/sink.h"

#include <jansson.h>

/* Parse a document; an error gives its line and column. The caller decrefs `*root`. */
mt_status mt_json_read(const mt_input *input, const mt_context *context, json_t **root);

/* For other programs' files, whose metadata may be any JSON: every number becomes a real, however
 * long, and a string may hold \u0000. */
mt_status mt_json_parse(const char *text, size_t size, const char *file, const mt_context *context,
                        json_t **root);

/* The same for any one value, such as a string, and without a report. */
mt_status mt_json_parse_value(const char *text, size_t size, json_t **value);

/* Whether `value` is a whole number from 0 to `max`. JSON may spell 1 as 1.0. */
bool mt_json_to_index(const json_t *value, uint64_t max, uint64_t *index);
bool mt_json_number_to_index(double number, uint64_t max, uint64_t *index);

/* Whether `value` is an array of exactly `count` numbers that are finite as floats. */
bool mt_json_to_floats(const json_t *value, float *numbers, size_t count);

/* These return new references, or NULL without memory, which jansson's "_new" functions and
 * json_pack's "o" pass on as a failure. NULL text and numbers that are not finite become null. */
json_t *mt_json_text(const char *text); /* text that is not UTF-8 gets \xNN */
json_t *mt_json_float(float number);    /* prints as its shortest text: 0.1, not 0.100000001 */
json_t *mt_json_floats(const float *numbers, size_t count);

/* Appends, stealing `value`. On failure frees `*array` and sets it to NULL, so that a loop needs
 * no checks. */
void mt_json_append(json_t **array, json_t *value);
void mt_json_set(json_t **object, const char *key, json_t *value);

/* Text with 15 significant digits, compact or indented, as an array without a NUL. A NULL `root`
 * is MT_OUT_OF_MEMORY. Both steal `root`. */
mt_status mt_json_print(json_t *root, bool indented, char **text);
mt_status mt_json_write(json_t *root, bool indented, mt_transaction *transaction, const char *path,
                        const mt_context *context);

#endif
