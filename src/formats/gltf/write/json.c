/* Adds entries to the document, and prints it. */
#include "formats/gltf/write/writer.h"

#include <ctype.h>

mt_status mt_gltf_set(json_t *object, const char *key, json_t *value) {
    return json_object_set_new(object, key, value) == 0 ? MT_OK : MT_OUT_OF_MEMORY;
}

/* The member, which `make` makes if it is not there. NULL without memory. */
static json_t *member_of(json_t *object, const char *key, json_t *(*make)(void)) {
    if (!json_object_get(object, key)) {
        json_object_set_new(object, key, make());
    }
    return json_object_get(object, key);
}

mt_status mt_gltf_append(json_t *object, const char *key, json_t *element) {
    json_t *array = member_of(object, key, json_array);
    return json_array_append_new(array, element) == 0 ? MT_OK : MT_OUT_OF_MEMORY;
}

mt_status mt_gltf_add(mt_gltf_writer *writer, const char *list, json_t *entry, uint32_t *index) {
    if (index) {
        *index = (uint32_t)json_array_size(json_object_get(writer->root, list));
    }
    return mt_gltf_append(writer->root, list, entry);
}

static mt_status list_once(mt_gltf_writer *writer, mt_names *listed, const char *list,
                           const char *name) {
    const size_t known = mt_count(listed->list);
    uint32_t index;
    MT_TRY(mt_names_intern(listed, name, strlen(name), &index));
    return index < known ? MT_OK : mt_gltf_add(writer, list, json_string(name), NULL);
}

mt_status mt_gltf_use_extension(mt_gltf_writer *writer, const char *name, bool required) {
    MT_TRY(list_once(writer, &writer->extensions, "extensionsUsed", name));
    return required ? list_once(writer, &writer->required_extensions, "extensionsRequired", name)
                    : MT_OK;
}

mt_status mt_gltf_set_extension(mt_gltf_writer *writer, json_t *object, const char *name,
                                json_t *value) {
    MT_TRY(mt_gltf_set(member_of(object, "extensions", json_object), name, value));
    return mt_gltf_use_extension(writer, name, false);
}

json_t *mt_gltf_named(const char *name) {
    return name ? json_pack("{so}", "name", mt_json_text(name)) : json_object();
}

json_t *mt_gltf_indices(const uint32_t *indices, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        mt_json_append(&array, json_integer(indices[i]));
    }
    return array;
}

json_t *mt_gltf_real(double number) {
    const bool is_float = !isfinite(number) || mt_narrowed(number) == number;
    return is_float ? mt_json_float((float)number) : json_real(number);
}

/* jansson prints a whole real as "1.0". Every number that we carry is a real, and strict loaders
 * refuse an index with a fraction. */
static void drop_zero_fractions(char *text) {
    const size_t size = mt_count(text);
    size_t kept = 0;
    bool in_string = false;
    for (size_t i = 0; i < size; i++) {
        if (!in_string && i + 2 < size && text[i] == '.' && text[i + 1] == '0' &&
            !isdigit((unsigned char)text[i + 2])) {
            i += 2;
        }
        in_string ^= text[i] == '"';
        if (text[i] == '\\') {
            text[kept++] = text[i++];
        }
        text[kept++] = text[i];
    }
    mt_truncate(text, kept);
}

static mt_status append_text(char **text, const char *more) {
    return mt_append(*text, more, strlen(more));
}

/* In a .gltf, each entry has a line of its own. */
mt_status mt_gltf_print(mt_gltf_writer *writer, mt_gltf_long_list list, json_t *entry,
                        uint32_t *index) {
    mt_gltf_printed_list *printed = &writer->lists[list];
    char *text;
    MT_TRY(mt_json_print(entry, false, &text));
    drop_zero_fractions(text);
    const char *separator = writer->is_glb ? "," : ",\n  ";
    mt_status status = append_text(&printed->text, separator + (printed->count == 0));
    if (status == MT_OK) {
        status = mt_append_all(printed->text, text);
    }
    mt_release(text);
    if (index) {
        *index = printed->count;
    }
    printed->count++;
    return status;
}

/* The long lists go in before the root's closing brace. */
mt_status mt_gltf_print_document(mt_gltf_writer *writer, char **text) {
    static const char *const keys[MT_GLTF_LONG_LIST_COUNT] = {"nodes", "meshes", "animations",
                                                              "accessors", "bufferViews"};
    const bool indented = !writer->is_glb;
    const char *ending = indented ? "\n}" : "}";
    MT_TRY(mt_json_print(json_incref(writer->root), indented, text));
    drop_zero_fractions(*text);
    mt_truncate(*text, mt_count(*text) - strlen(ending));
    for (size_t i = 0; i < MT_GLTF_LONG_LIST_COUNT; i++) {
        if (writer->lists[i].count > 0) {
            MT_TRY(append_text(text, indented ? ",\n \"" : ",\""));
            MT_TRY(append_text(text, keys[i]));
            MT_TRY(append_text(text, indented ? "\": [" : "\":["));
            MT_TRY(mt_append_all(*text, writer->lists[i].text));
            MT_TRY(append_text(text, indented ? "\n ]" : "]"));
            mt_release(writer->lists[i].text);
        }
    }
    return append_text(text, ending);
}
