/* Adds entries to the JSON, and buffer views and accessors to the one buffer. */
#include "formats/gltf/write/writer.h"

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

mt_status mt_gltf_add_to_scene(mt_gltf_writer *writer, json_t *node, uint32_t *index) {
    MT_TRY(mt_gltf_add(writer, "nodes", node, index));
    return mt_push(writer->scene_nodes, *index);
}

static mt_status list_once(mt_gltf_writer *writer, const char *list, const char *name) {
    const json_t *names = json_object_get(writer->root, list);
    for (size_t i = 0; i < json_array_size(names); i++) {
        if (strcmp(json_string_value(json_array_get(names, i)), name) == 0) {
            return MT_OK;
        }
    }
    return mt_gltf_add(writer, list, json_string(name), NULL);
}

mt_status mt_gltf_use_extension(mt_gltf_writer *writer, const char *name, bool required) {
    MT_TRY(list_once(writer, "extensionsUsed", name));
    return required ? list_once(writer, "extensionsRequired", name) : MT_OK;
}

mt_status mt_gltf_set_extension(mt_gltf_writer *writer, json_t *object, const char *name,
                                json_t *value) {
    MT_TRY(mt_gltf_set(member_of(object, "extensions", json_object), name, value));
    return mt_gltf_use_extension(writer, name, false);
}

json_t *mt_gltf_indices(const uint32_t *indices, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        mt_json_append(&array, json_integer(indices[i]));
    }
    return array;
}

mt_status mt_gltf_add_view(mt_gltf_writer *writer, const void *data, size_t size,
                           mt_gltf_usage usage, uint32_t *view) {
    const size_t offset = mt_count(writer->binary);
    MT_TRY(mt_gltf_check_size(writer, (uint64_t)offset + size));
    MT_TRY(mt_append(writer->binary, (const uint8_t *)data, size));
    MT_TRY(mt_resize_zeroed(writer->binary, (offset + size + 3) / 4 * 4));
    json_t *entry = json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)offset,
                              "byteLength", (json_int_t)size);
    if (usage != MT_GLTF_OTHER_DATA) {
        mt_json_set(&entry, "target", json_integer(usage));
    }
    return mt_gltf_add(writer, "bufferViews", entry, view);
}

mt_status mt_gltf_check_size(const mt_gltf_writer *writer, uint64_t size) {
    if (writer->is_glb && size > UINT32_MAX) {
        return mt_fail(writer->context, MT_E_TOO_LARGE, mt_in_file(writer->path),
                       "a GLB cannot pass 4 GB; write .gltf instead");
    }
    return MT_OK;
}

static size_t stored_count(const mt_gltf_elements *elements) {
    return elements->sparse_indices ? elements->sparse_count : elements->count;
}

static void set_bounds(json_t **accessor, const mt_gltf_elements *elements) {
    const float *numbers = elements->data;
    const size_t count = stored_count(elements);
    const size_t width = elements->width;
    float min[3] = {0};
    float max[3] = {0};
    if (count == elements->count) {
        memcpy(min, numbers, width * sizeof(float));
        memcpy(max, numbers, width * sizeof(float));
    }
    for (size_t i = 0; i < count; i++, numbers += width) {
        for (size_t c = 0; c < width; c++) {
            min[c] = MT_MIN(min[c], numbers[c]);
            max[c] = MT_MAX(max[c], numbers[c]);
        }
    }
    mt_json_set(accessor, "min", mt_json_floats(min, width));
    mt_json_set(accessor, "max", mt_json_floats(max, width));
}

mt_status mt_gltf_add_accessor(mt_gltf_writer *writer, const mt_gltf_elements *elements,
                               uint32_t *accessor) {
    const size_t count = stored_count(elements);
    const size_t numbers = count * elements->width;
    const bool sparse = elements->sparse_indices != NULL;
    if (elements->component == MT_GLTF_FLOAT && !mt_floats_are_finite(elements->data, numbers)) {
        return mt_gltf_fail_infinite(writer);
    }
    uint32_t view;
    uint32_t index_view = 0;
    MT_TRY(mt_gltf_add_view(writer, elements->data,
                            numbers * mt_gltf_component_size(elements->component),
                            sparse ? MT_GLTF_OTHER_DATA : elements->usage, &view));
    if (sparse) {
        MT_TRY(mt_gltf_add_view(writer, elements->sparse_indices, count * sizeof(uint32_t),
                                MT_GLTF_OTHER_DATA, &index_view));
    }
    json_t *entry =
        json_pack("{si sI ss}", "componentType", elements->component, "count",
                  (json_int_t)elements->count, "type", mt_gltf_type_name(elements->width));
    if (sparse) {
        mt_json_set(&entry, "sparse",
                    json_pack("{sI s{sI si} s{sI}}", "count", (json_int_t)count, "indices",
                              "bufferView", (json_int_t)index_view, "componentType", MT_GLTF_UINT32,
                              "values", "bufferView", (json_int_t)view));
    } else {
        mt_json_set(&entry, "bufferView", json_integer(view));
    }
    if (elements->with_bounds) {
        set_bounds(&entry, elements);
    }
    return mt_gltf_add(writer, "accessors", entry, accessor);
}

mt_status mt_gltf_set_accessor(mt_gltf_writer *writer, json_t *object, const char *key,
                               const mt_gltf_elements *elements) {
    uint32_t accessor;
    MT_TRY(mt_gltf_add_accessor(writer, elements, &accessor));
    return mt_gltf_set(object, key, json_integer(accessor));
}
