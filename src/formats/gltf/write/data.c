/* Stores elements in buffer views, and describes them with accessors. */
#include "base/cpu.h"
#include "formats/gltf/meshopt/encode.h"
#include "formats/gltf/write/writer.h"

mt_status mt_gltf_check_size(const mt_gltf_writer *writer, uint64_t size) {
    if (writer->is_glb && size > UINT32_MAX) {
        return mt_fail(writer->context, MT_E_TOO_LARGE, mt_in_file(writer->path),
                       "a GLB cannot pass 4 GB; write .gltf instead");
    }
    return MT_OK;
}

mt_status mt_gltf_add_view(mt_gltf_writer *writer, const void *data, size_t size, uint32_t *view) {
    MT_TRY(mt_gltf_check_size(writer, size));
    *view = (uint32_t)mt_count(writer->views);
    MT_TRY(mt_push(writer->views, (mt_gltf_view){.kind = {.codec = MT_GLTF_UNCOMPRESSED}}));
    return mt_append(mt_last(writer->views).bytes, (const uint8_t *)data, size);
}

static mt_status find_view(mt_gltf_writer *writer, mt_gltf_view_kind kind, uint32_t *view) {
    for (size_t i = 0; i < mt_count(writer->shared_views); i++) {
        *view = writer->shared_views[i];
        if (memcmp(&writer->views[*view].kind, &kind, sizeof kind) == 0) {
            return MT_OK;
        }
    }
    const bool shared = writer->options->quantize || writer->meshopt;
    *view = (uint32_t)mt_count(writer->views);
    MT_TRY(mt_push(writer->views, (mt_gltf_view){.kind = kind, .shared = shared}));
    return shared ? mt_push(writer->shared_views, *view) : MT_OK;
}

void mt_gltf_apply_filter(const mt_gltf_elements *elements, uint8_t *bytes, size_t size) {
    if (elements->filter == MT_GLTF_EXPONENTIAL) {
        mt_meshopt_encode_exponential(bytes, size / sizeof(float), elements->exponent);
    }
}

mt_status mt_gltf_compress_view(mt_gltf_view *view) {
    static __typeof__(mt_meshopt_encode_indices) *const encoders[] = {
        [MT_GLTF_ATTRIBUTE_CODEC] = mt_meshopt_encode_attributes,
        [MT_GLTF_TRIANGLE_CODEC] = mt_meshopt_encode_triangles,
        [MT_GLTF_INDEX_CODEC] = mt_meshopt_encode_indices};
    const size_t stride = view->kind.stride;
    uint8_t *encoded = NULL;
    const mt_status status =
        encoders[view->kind.codec](view->bytes, mt_count(view->bytes) / stride, stride, &encoded);
    mt_release(view->bytes);
    view->bytes = encoded;
    return status;
}

static mt_gltf_view_kind kind_of(const mt_gltf_elements *elements) {
    return (mt_gltf_view_kind){elements->usage, (uint32_t)mt_gltf_stride(elements), elements->codec,
                               elements->filter, elements->normalized};
}

static mt_status append(mt_gltf_view *view, const mt_gltf_elements *elements, size_t count) {
    const size_t offset = mt_count(view->bytes), size = count * view->kind.stride;
    MT_TRY(mt_append(view->bytes, (const uint8_t *)elements->data, size));
    mt_gltf_apply_filter(elements, view->bytes + offset, size);
    return MT_OK;
}

mt_status mt_gltf_measure(const mt_gltf_writer *writer, const mt_gltf_elements *elements,
                          size_t *size) {
    mt_gltf_view view = {.kind = kind_of(elements)};
    mt_status status = append(&view, elements, elements->count);
    if (status == MT_OK && writer->meshopt) {
        status = mt_gltf_compress_view(&view);
    }
    *size = mt_count(view.bytes);
    mt_release(view.bytes);
    return status;
}

/* Stores `count` of the elements, and prints where they are. */
static mt_status store(mt_gltf_writer *writer, const mt_gltf_elements *elements, size_t count,
                       mt_json_printer *json) {
    uint32_t index;
    MT_TRY(find_view(writer, kind_of(elements), &index));
    const size_t offset = mt_count(writer->views[index].bytes);
    mt_json_put_integer(json, "bufferView", index);
    if (offset > 0) {
        mt_json_put_integer(json, "byteOffset", offset);
    }
    return append(&writer->views[index], elements, count);
}

static mt_status store_sparse(mt_gltf_writer *writer, const mt_gltf_elements *elements,
                              mt_json_printer *json) {
    const size_t count = elements->sparse_count;
    const mt_gltf_elements places = {elements->sparse_indices, count, 1, MT_GLTF_UINT32,
                                     .codec = MT_GLTF_INDEX_CODEC};
    mt_gltf_elements values = *elements;
    values.usage = MT_GLTF_OTHER_DATA;
    mt_json_open(json, "sparse", '{');
    mt_json_put_integer(json, "count", count);
    mt_json_open(json, "values", '{');
    MT_TRY(store(writer, &values, count, json));
    mt_json_close(json, '}');
    mt_json_open(json, "indices", '{');
    mt_json_put_integer(json, "componentType", places.component);
    MT_TRY(store(writer, &places, count, json));
    mt_json_close(json, '}');
    mt_json_close(json, '}');
    return MT_OK;
}

static void put_floats(mt_json_printer *json, const char *key, const float *numbers, size_t count) {
    mt_json_open(json, key, '[');
    for (size_t i = 0; i < count; i++) {
        mt_json_put_float(json, NULL, numbers[i]);
    }
    mt_json_close(json, ']');
}

/* Inlined, so that `width` is a constant and the components go side by side. */
MT_ALWAYS_INLINE void put_bounds(mt_json_printer *json, const mt_gltf_elements *elements,
                                 size_t width) {
    const size_t count = mt_gltf_stored_count(elements), stride = mt_gltf_stride(elements);
    const float start = count < elements->count ? 0 : FLT_MAX; /* the others are zeros */
    float min[3] = {start, start, start}, max[3] = {0 - start, 0 - start, 0 - start};
    for (size_t i = 0; i < count; i++) {
        const void *at = (const uint8_t *)elements->data + i * stride;
        for (size_t c = 0; c < width; c++) {
            const float number = elements->component == MT_GLTF_FLOAT
                                     ? ((const float *)at)[c]
                                     : (float)((const uint16_t *)at)[c];
            min[c] = MT_MIN(min[c], number);
            max[c] = MT_MAX(max[c], number);
        }
    }
    put_floats(json, "min", (const float[]){min[0], min[1], min[2]}, width);
    put_floats(json, "max", (const float[]){max[0], max[1], max[2]}, width);
}

static mt_json_printer *open_accessor(mt_gltf_writer *writer, const mt_gltf_elements *elements,
                                      size_t count, uint32_t *accessor) {
    mt_json_printer *json = mt_gltf_open_entry(writer, MT_GLTF_ACCESSORS, accessor);
    mt_json_put_integer(json, "componentType", elements->component);
    mt_json_put_integer(json, "count", count);
    mt_json_put_string(json, "type", mt_gltf_type_name(elements->width));
    if (elements->normalized) {
        mt_json_put(json, "normalized", json_true());
    }
    if (elements->with_bounds && elements->width == 3) {
        put_bounds(json, elements, 3);
    } else if (elements->with_bounds) {
        put_bounds(json, elements, 1);
    }
    return json;
}

mt_status mt_gltf_add_bare_accessor(mt_gltf_writer *writer, const mt_gltf_elements *elements,
                                    size_t count, uint32_t *accessor) {
    return mt_gltf_close_entry(open_accessor(writer, elements, count, accessor));
}

static mt_status add_new_accessor(mt_gltf_writer *writer, const mt_gltf_elements *elements,
                                  uint32_t *accessor) {
    const size_t numbers = mt_gltf_stored_count(elements) * elements->width;
    if (elements->component == MT_GLTF_FLOAT && !mt_floats_are_finite(elements->data, numbers)) {
        return mt_gltf_fail_infinite(writer);
    }
    mt_json_printer *json = open_accessor(writer, elements, elements->count, accessor);
    MT_TRY(elements->sparse_indices ? store_sparse(writer, elements, json)
                                    : store(writer, elements, elements->count, json));
    return mt_gltf_close_entry(json);
}

typedef struct repeat_search {
    const mt_gltf_repeatable *known;
    const void *data;
    size_t size;
    uint64_t form, hash;
} repeat_search;

static bool is_sought_repeat(const void *key, uint32_t index) {
    const repeat_search *search = key;
    const mt_gltf_repeatable *known = &search->known[index];
    return known->form == search->form && mt_count(known->bytes) == search->size &&
           memcmp(known->bytes, search->data, search->size) == 0;
}

/* The place of equal elements in the writer's `repeatable`, or MT_NONE. */
static uint32_t find_repeat(const mt_gltf_writer *writer, const mt_gltf_elements *elements,
                            repeat_search *search) {
    const uint8_t form[sizeof search->form] = {
        (uint8_t)elements->width, (uint8_t)elements->component, (uint8_t)elements->usage,
        elements->normalized,     elements->with_bounds,        (uint8_t)elements->codec,
        (uint8_t)elements->filter};
    *search = (repeat_search){writer->repeatable, elements->data,
                              .size = elements->count * mt_gltf_stride(elements)};
    memcpy(&search->form, form, sizeof form);
    search->hash = mt_hash(search->data, search->size) ^ search->form;
    return mt_index_table_find(&writer->repeat_table, search->hash, is_sought_repeat, search);
}

bool mt_gltf_has_shared_accessor(const mt_gltf_writer *writer, const mt_gltf_elements *elements) {
    return find_repeat(writer, elements, &(repeat_search){0}) != MT_NONE;
}

mt_status mt_gltf_share_accessor(mt_gltf_writer *writer, const mt_gltf_elements *elements,
                                 uint32_t *accessor) {
    repeat_search search;
    uint32_t index = find_repeat(writer, elements, &search);
    if (index != MT_NONE) {
        *accessor = writer->repeatable[index].accessor;
        return MT_OK;
    }
    index = (uint32_t)mt_count(writer->repeatable);
    MT_TRY(add_new_accessor(writer, elements, accessor));
    MT_TRY(mt_push(writer->repeatable, (mt_gltf_repeatable){search.form, NULL, *accessor}));
    MT_TRY(mt_append(mt_last(writer->repeatable).bytes, (const uint8_t *)search.data, search.size));
    return mt_index_table_add(&writer->repeat_table, search.hash, index);
}

/* Short lists, such as the one key of a still track, often recur, and their JSON outweighs them. */
mt_status mt_gltf_add_accessor(mt_gltf_writer *writer, const mt_gltf_elements *elements,
                               uint32_t *accessor) {
    enum { MAX_REPEATED_BYTES = 2048 };
    const bool shares = writer->options->quantize && !elements->sparse_indices &&
                        elements->count * mt_gltf_stride(elements) <= MAX_REPEATED_BYTES;
    return shares ? mt_gltf_share_accessor(writer, elements, accessor)
                  : add_new_accessor(writer, elements, accessor);
}

mt_status mt_gltf_set_accessor(mt_gltf_writer *writer, json_t *object, const char *key,
                               const mt_gltf_elements *elements) {
    uint32_t accessor;
    MT_TRY(mt_gltf_add_accessor(writer, elements, &accessor));
    return mt_gltf_set(object, key, json_integer(accessor));
}
