/* Reading a layout from JSON: the "buffers" of a manifest. */
#include "buffers/layout/layout.h"

#include "base/io/stream.h"
#include "base/text/json.h"

#include <meshtool/text.h>

#include <stdio.h>
#include <string.h>

enum { PATH_SIZE = 80 };

/* A mistyped key would silently give another layout. */
static void warn_of_unknown_keys(const mt_buffer_builder *builder, json_t *object,
                                 const char *const *known) {
    const char *key;
    const json_t *value;
    json_object_foreach(object, key, value) {
        mt_suggestion nearest = {.wanted = key};
        for (const char *const *name = known; *name; name++) {
            mt_suggestion_offer(&nearest, *name);
        }
        if (strcmp(key, nearest.best) != 0) {
            mt_warn(builder->context, MT_W_IGNORED_DATA, builder->place,
                    "%s: unknown key '%s'; did you mean '%s'?", builder->label, key, nearest.best);
        }
    }
}

static mt_status expected(const mt_buffer_builder *builder, const char *what) {
    return mt_fail(builder->context, MT_E_BAD_LAYOUT, builder->place, "%s: expected %s",
                   builder->label, what);
}

/* Leaves `*bytes` alone if the key is absent. */
static mt_status read_bytes(const mt_buffer_builder *builder, const json_t *object, const char *key,
                            uint32_t *bytes) {
    const json_t *value = json_object_get(object, key);
    uint64_t number = *bytes;
    if (value && !mt_json_to_index(value, MT_MAX_STRIDE, &number)) {
        return mt_fail(builder->context, MT_E_BAD_LAYOUT, builder->place,
                       "%s.%s: expected a whole number of bytes up to %d", builder->label, key,
                       MT_MAX_STRIDE);
    }
    *bytes = (uint32_t)number;
    return MT_OK;
}

static mt_status read_default(const mt_buffer_builder *builder, const json_t *value) {
    float numbers[4] = {0};
    const size_t count = json_array_size(value);
    if (!value || json_is_false(value)) {
        return MT_OK;
    }
    if (!json_is_true(value) && (count > 4 || !mt_json_to_floats(value, numbers, count))) {
        return expected(builder, "true, or up to four numbers, for \"default\"");
    }
    return mt_buffer_builder_set_default(builder, numbers, count);
}

static mt_status read_attribute(const mt_buffer_builder *builder, json_t *object) {
    static const char *const keys[] = {"name",    "format",    "offset", "bias",
                                       "default", "max_error", NULL};
    const char *name = json_string_value(json_object_get(object, "name"));
    const json_t *format = json_object_get(object, "format");
    const json_t *bias = json_object_get(object, "bias");
    if (!name) {
        return expected(builder, "an object with a \"name\"");
    }
    if (format && !json_is_string(format)) {
        return expected(builder, "a string for \"format\"");
    }
    if (bias && !json_is_boolean(bias)) {
        return expected(builder, "true or false for \"bias\"");
    }
    uint32_t offset = MT_NONE;
    MT_TRY(read_bytes(builder, object, "offset", &offset));
    warn_of_unknown_keys(builder, object, keys);
    MT_TRY(mt_buffer_builder_add(builder, name, json_string_value(format), offset,
                                 json_is_true(bias)));
    return read_default(builder, json_object_get(object, "default"));
}

static mt_status read_buffer(mt_buffer_builder builder, size_t index, json_t *object) {
    static const char *const keys[] = {"attributes", "stride", "byte_offset", "byte_length", NULL};
    char path[PATH_SIZE];
    builder.label = path;
    const json_t *attributes = json_object_get(object, "attributes");
    for (size_t i = 0; i < json_array_size(attributes); i++) {
        snprintf(path, sizeof path, "buffers[%zu].attributes[%zu]", index, i);
        MT_TRY(read_attribute(&builder, json_array_get(attributes, i)));
    }
    snprintf(path, sizeof path, "buffers[%zu]", index);
    if (!json_is_array(attributes)) {
        return expected(&builder, "an object with an array of \"attributes\"");
    }
    uint32_t stride = MT_NONE;
    MT_TRY(read_bytes(&builder, object, "stride", &stride));
    warn_of_unknown_keys(&builder, object, keys);
    return mt_buffer_builder_finish(&builder, stride);
}

static mt_status read_layout(const mt_buffer_builder *builder, const json_t *root) {
    const json_t *schema = json_object_get(root, "schema");
    if (schema && json_number_value(schema) != 1) {
        return expected(builder, "\"schema\": 1, the only one that this version reads");
    }
    const json_t *buffers = json_object_get(root, "buffers");
    if (json_array_size(buffers) == 0) {
        return expected(builder, "an object with an array of one or more \"buffers\"");
    }
    for (size_t i = 0; i < json_array_size(buffers); i++) {
        MT_TRY(read_buffer(*builder, i, json_array_get(buffers, i)));
    }
    return MT_OK;
}

mt_status mt_layout_read(const mt_input *input, const mt_context *context,
                         mt_vertex_descriptor *layout) {
    json_t *root;
    MT_TRY(mt_json_read(input, context, &root));
    mt_vertex_descriptor read = {0};
    const mt_buffer_builder builder = {&read, mt_in_file(mt_input_name(input)), "layout", context};
    const mt_status status = read_layout(&builder, root);
    json_decref(root);
    if (status == MT_OK) {
        *layout = read;
    }
    return status;
}
