/* Building the tool's JSON. Nothing here fails, since jansson's memory is guarded. */
#ifndef MT_CLI_PRINT_JSON_H
#define MT_CLI_PRINT_JSON_H

#include <meshtool/mesh.h>

#include <jansson.h>
#include <stdio.h>

enum { JSON_SCHEMA = 1 };

/* NULL, and a number that is not finite, become null. Text that is not UTF-8 is escaped. */
json_t *text_json(const char *text);
json_t *number_json(double number);
json_t *count_json(uint64_t count);
json_t *numbers_json(const double *numbers, size_t count);
json_t *floats_json(const float *numbers, size_t count);
json_t *bounds_json(const mt_bounds *bounds);

/* Adds those of `object`, `position`, `joint`, `animation` and `time` that apply. */
void add_location_json(json_t *object, const mt_location *location);

/* Prints `value` as one line, and frees it. */
void print_json(FILE *out, json_t *value, int significant_digits);

/* A member's text, or NULL; and its number, or 0. */
const char *text_at(const json_t *object, const char *key);
double number_at(const json_t *object, const char *key);

#endif
