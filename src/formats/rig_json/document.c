/* Checked access to the values of rig and pose files. */
#include "formats/rig_json/document.h"

#include "base/io/stream.h"
#include "base/text/text.h"
#include "rig/rotation.h"

/* Such as poses[2].joints.elbow; malloc'd, or NULL without memory. */
static char *path_of(const mt_field *field) {
    if (!field->parent) {
        return strdup("top level");
    }
    if (!field->parent->parent) {
        return strdup(field->key);
    }
    char *parent = path_of(field->parent);
    char *path = !parent      ? NULL
                 : field->key ? mt_text_format("%s.%s", parent, field->key)
                              : mt_text_format("%s[%zu]", parent, field->index);
    free(parent);
    return path;
}

mt_status mt_field_report(const mt_field *field, mt_error_code code, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    mt_text_print(message, sizeof message, format, arguments);
    va_end(arguments);

    char *path = path_of(field);
    MT_TRY(mt_allocated(path));
    const mt_document *document = field->document;
    mt_report_error(document->context, code, mt_in_file(document->file), "%s: %s", path, message);
    free(path);
    return mt_status_of(code);
}

mt_status mt_field_fail_name(const mt_field *field, mt_error_code code, const char *kind,
                             const char *name, const mt_names *names) {
    const char *nearest = mt_names_nearest(names, name);
    if (!nearest) {
        return mt_field_report(field, code, "there is no %s '%s': the model has none", kind, name);
    }
    return mt_field_report(field, code, "there is no %s '%s'; did you mean '%s'?", kind, name,
                           nearest);
}

static mt_status note_unknown_key(const mt_field *field, const char *const *keys) {
    mt_document *document = field->document;
    if (document->unknown_keys++ > 0) {
        return MT_OK;
    }
    mt_suggestion nearest = {.wanted = field->key};
    for (; *keys; keys++) {
        mt_suggestion_offer(&nearest, *keys);
    }
    char *path = path_of(field);
    MT_TRY(mt_allocated(path));
    document->first_unknown_key =
        mt_text_format("%s: an unknown key is ignored; did you mean '%s'?", path, nearest.best);
    free(path);
    return mt_allocated(document->first_unknown_key);
}

mt_status mt_field_check_keys(const mt_field *object, const char *const *keys) {
    if (!json_is_object(object->value)) {
        return mt_field_fail(object, "expected an object");
    }
    const char *key;
    json_t *value;
    json_object_foreach(object->value, key, value) {
        const char *const *known = keys;
        while (*known && strcmp(*known, key) != 0) {
            known++;
        }
        if (!*known) {
            const mt_field unknown = mt_field_member(object, key);
            MT_TRY(note_unknown_key(&unknown, keys));
        }
    }
    return MT_OK;
}

mt_status mt_field_floats(const mt_field *field, float *numbers, size_t count) {
    if (!mt_json_to_floats(field->value, numbers, count)) {
        return mt_field_fail(field, "expected an array of %zu finite numbers", count);
    }
    return MT_OK;
}

mt_status mt_field_part(const mt_field *field, mt_channel part, float *value) {
    MT_TRY(mt_field_floats(field, value, mt_channel_floats(part)));
    if (part == MT_CHANNEL_ROTATION && !mt_quat_make_unit(value)) {
        return mt_field_fail(field, "a zero quaternion is no rotation; [0, 0, 0, 1] does not turn");
    }
    return MT_OK;
}

mt_status mt_field_matrix(const mt_field *field, float matrix[16]) {
    MT_TRY(mt_field_floats(field, matrix, 16));
    for (int column = 0; column < 4; column++) {
        const float expected = column == 3 ? 1 : 0;
        if (fabsf(matrix[4 * column + 3] - expected) > 1e-4F) {
            return mt_field_fail(field,
                                 "the last row is not 0, 0, 0, 1; matrices are column-major, "
                                 "with the translation in numbers 13 to 15");
        }
        matrix[4 * column + 3] = expected;
    }
    return MT_OK;
}

const char *mt_part_key(mt_channel part) {
    static const char *const keys[] = {"translation", "rotation", "scale"};
    return keys[part];
}

static mt_status check_schema(const mt_field *root) {
    const mt_field schema = mt_field_member(root, "schema");
    uint64_t version = MT_RIG_SCHEMA;
    if (schema.value && (!mt_json_to_index(schema.value, UINT32_MAX, &version) || version == 0)) {
        return mt_field_fail(&schema, "expected the number %d", MT_RIG_SCHEMA);
    }
    if (version > MT_RIG_SCHEMA) {
        return mt_field_report(&schema, MT_E_UNSUPPORTED,
                               "version %u needs a newer meshtool; this one reads version %d",
                               (unsigned)version, MT_RIG_SCHEMA);
    }
    return MT_OK;
}

mt_status mt_document_read(const mt_input *input, mt_error_code fault, const mt_context *context,
                           mt_status (*read)(void *user, const mt_field *root), void *user) {
    mt_document document = {.file = mt_input_name(input), .context = context, .fault = fault};
    json_t *json;
    MT_TRY(mt_json_read(input, context, &json));
    const mt_field root = {.value = json, .document = &document};
    mt_status status = check_schema(&root);
    if (status == MT_OK) {
        status = read(user, &root);
    }
    if (document.first_unknown_key) {
        mt_warn_times(context, MT_W_UNKNOWN_KEY, mt_in_file(document.file), document.unknown_keys,
                      "%s", document.first_unknown_key);
    }
    free(document.first_unknown_key);
    json_decref(json);
    return status;
}
