/* Passes on the extras and extensions that a glTF source had and we do not interpret. */
#include "formats/gltf/write/writer.h"

/* Nothing tells which numbers of an unknown extension are indices, so this goes by their keys. */
static bool names_renumbered_list(const mt_gltf_writer *writer, const char *key) {
    const bool drops_materials = !mt_gltf_has_foreign_extensions(writer);
    const struct {
        const char *word;
        bool renumbered;
    } lists[] = {
        {"accessor", true},
        {"bufferView", true},
        {"indices", true},
        {"attributes", true},
        {"propertyTable", true},
        {"mesh", writer->drops_meshes},
        {"material", drops_materials},
        {"texture", drops_materials},
        {"image", drops_materials},
    };
    bool named = false;
    for (size_t i = 0; i < MT_LENGTH(lists); i++) {
        named |= lists[i].renumbered && strcasestr(key, lists[i].word);
    }
    return named;
}

/* `under_list` tells that a key above the value names such a list. */
/* NOLINTNEXTLINE(misc-no-recursion): jansson limits the depth of what it parses */
static bool has_stale_index(const mt_gltf_writer *writer, json_t *value, bool under_list) {
    bool found = under_list && json_is_number(value);
    const char *key;
    size_t i;
    json_t *inner;
    json_array_foreach(value, i, inner) {
        found |= has_stale_index(writer, inner, under_list);
    }
    json_object_foreach(value, key, inner) {
        found |= strcmp(key, "extras") != 0 &&
                 has_stale_index(writer, inner, under_list || names_renumbered_list(writer, key));
    }
    return found;
}

/* Lists the extensions of an object, and of all within it. */
/* NOLINTNEXTLINE(misc-no-recursion): jansson limits the depth of what it parses */
static mt_status list_extensions(mt_gltf_writer *writer, json_t *value) {
    const char *key;
    size_t i;
    json_t *inner;
    json_object_foreach(json_object_get(value, "extensions"), key, inner) {
        MT_TRY(mt_gltf_pass_on_extension(writer, key, writer->scene->extensions_required));
    }
    json_object_foreach(value, key, inner) {
        MT_TRY(strcmp(key, "extras") == 0 ? MT_OK : list_extensions(writer, inner));
    }
    json_array_foreach(value, i, inner) {
        MT_TRY(list_extensions(writer, inner));
    }
    return MT_OK;
}

static mt_status remove_stale_extensions(mt_gltf_writer *writer, json_t *extensions) {
    const char *name;
    json_t *value;
    void *next;
    json_object_foreach_safe(extensions, next, name, value) {
        if (has_stale_index(writer, value, false)) {
            MT_TRY(mt_gltf_omit(&writer->lost, "the extension %s", name));
            json_object_del(extensions, name);
        }
    }
    return MT_OK;
}

mt_status mt_gltf_set_carried(mt_gltf_writer *writer, json_t *object, const json_t *carried) {
    MT_TRY(mt_allocated(object));
    const json_t *extras = json_object_get(carried, "extras");
    MT_TRY(extras ? mt_gltf_set(object, "extras", json_deep_copy(extras)) : MT_OK);
    const json_t *given = json_object_get(carried, "extensions");
    if (json_object_size(given) == 0) {
        return MT_OK;
    }
    json_t *extensions = json_deep_copy(given);
    MT_TRY(mt_gltf_set(object, "extensions", extensions));
    MT_TRY(remove_stale_extensions(writer, extensions));
    if (json_object_size(extensions) == 0) {
        json_object_del(object, "extensions");
        return MT_OK;
    }
    /* The walk starts from a wrapper, since `object` may be the root, which the listing changes. */
    json_t *wrapper = json_pack("{sO}", "extensions", extensions);
    const mt_status status = wrapper ? list_extensions(writer, wrapper) : MT_OUT_OF_MEMORY;
    json_decref(wrapper);
    return status;
}

bool mt_gltf_has_foreign_extensions(const mt_gltf_writer *writer) {
    return json_object_size(json_object_get(writer->scene->carried_document, "extensions")) > 0;
}
