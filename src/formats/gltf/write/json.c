/* Adds entries to the document, and prints it. */
#include "formats/gltf/write/writer.h"

#include <limits.h>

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

mt_status mt_gltf_pass_on_extension(mt_gltf_writer *writer, const char *name,
                                    const json_t *required) {
    bool is_listed = false;
    for (size_t i = 0; !is_listed && i < json_array_size(required); i++) {
        const char *listed = json_string_value(json_array_get(required, i));
        is_listed = listed && strcmp(listed, name) == 0;
    }
    return mt_gltf_use_extension(writer, name, is_listed);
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

/* In a .gltf, each entry has a line of its own. */
mt_json_printer *mt_gltf_open_entry(mt_gltf_writer *writer, mt_gltf_long_list list,
                                    uint32_t *index) {
    enum { LIST_DEPTH = 2 };
    mt_gltf_printed_list *printed = &writer->lists[list];
    if (index) {
        *index = printed->count;
    }
    printed->count++;
    printed->printer.depth = LIST_DEPTH;
    printed->printer.indented_levels = writer->is_glb ? 0 : LIST_DEPTH;
    mt_json_open(&printed->printer, NULL, '{');
    return &printed->printer;
}

mt_status mt_gltf_close_entry(mt_json_printer *printer) {
    mt_json_close(printer, '}');
    return printer->status;
}

mt_status mt_gltf_print(mt_gltf_writer *writer, mt_gltf_long_list list, const json_t *entry) {
    mt_json_printer *printer = mt_gltf_open_entry(writer, list, NULL);
    mt_json_put_members(printer, entry);
    return mt_gltf_close_entry(printer);
}

mt_status mt_gltf_print_document(mt_gltf_writer *writer, char **text) {
    static const char *const keys[MT_GLTF_LONG_LIST_COUNT] = {"nodes", "meshes", "animations",
                                                              "accessors", "bufferViews"};
    mt_json_printer printer = {.indented_levels = writer->is_glb ? 0 : UINT_MAX};
    mt_json_open(&printer, NULL, '{');
    mt_json_put_members(&printer, writer->root);
    for (size_t i = 0; i < MT_GLTF_LONG_LIST_COUNT; i++) {
        if (writer->lists[i].count > 0) {
            mt_json_open(&printer, keys[i], '[');
            mt_json_put_printed(&printer, &writer->lists[i].printer);
            mt_json_close(&printer, ']');
            mt_release(writer->lists[i].printer.text);
        }
    }
    mt_json_close(&printer, '}');
    *text = printer.text;
    return printer.status;
}
