#include "cli/print/json.h"

#include "cli/memory.h"

#include <meshtool/text.h>

#include <math.h>

json_t *text_json(const char *text) {
    if (!text) {
        return json_null();
    }
    char *escaped = must(mt_text_escape(text, MT_ESCAPE_INVALID));
    json_t *value = json_string(escaped);
    free(escaped);
    return value;
}

json_t *number_json(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *count_json(uint64_t count) {
    return json_integer((json_int_t)count);
}

json_t *numbers_json(const double *numbers, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(array, number_json(numbers[i]));
    }
    return array;
}

json_t *floats_json(const float *numbers, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(array, number_json(numbers[i]));
    }
    return array;
}

json_t *bounds_json(const mt_bounds *bounds) {
    return json_pack("{so so}", "min", numbers_json(bounds->min, 3), "max",
                     numbers_json(bounds->max, 3));
}

void add_location_json(json_t *object, const mt_location *location) {
    if (location->object) {
        json_object_set_new(object, "object", text_json(location->object));
    }
    if (location->has_position) {
        json_object_set_new(object, "position", numbers_json(location->position, 3));
    }
    if (location->joint) {
        json_object_set_new(object, "joint", text_json(location->joint));
    }
    if (location->animation) {
        json_object_set_new(object, "animation", text_json(location->animation));
    }
    if (location->has_time) {
        json_object_set_new(object, "time", number_json(location->time));
    }
}

void print_json(FILE *out, json_t *value, int significant_digits) {
    json_dumpf(value, out, (size_t)JSON_REAL_PRECISION(significant_digits));
    fputc('\n', out);
    json_decref(value);
}

const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}
