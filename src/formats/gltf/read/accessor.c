/* Checks an accessor against its buffer views, and decodes it. */
#include "formats/gltf/read/accessor.h"

#include "formats/gltf/read/carried.h"
#include "formats/gltf/read/container.h"
#include "mesh/model.h"

#include <inttypes.h>

enum { MAX_STRIDE = 252 };

/* Turns one stored element into `width` 4-byte numbers. */
typedef void element_decoder(const mt_gltf_accessor *accessor, const uint8_t *element, void *out);

static bool is_unsigned(mt_gltf_component component) {
    return component == MT_GLTF_UINT8 || component == MT_GLTF_UINT16 || component == MT_GLTF_UINT32;
}

static mt_gltf_component read_component(mt_gltf_value owner) {
    const mt_gltf_value value = mt_gltf_require(owner, "componentType");
    const uint64_t component = mt_gltf_integer(value, UINT16_MAX, MT_GLTF_UINT8);
    if (mt_gltf_component_size(component) == 0) {
        mt_gltf_report(value, MT_E_MALFORMED, "%" PRIu64 " is not a component type", component);
        return MT_GLTF_UINT8;
    }
    return (mt_gltf_component)component;
}

/* Finds `count` elements of `size` bytes through the `bufferView` and `byteOffset` of `owner`.
 * Without a `stride` to set, they are tightly packed. */
static mt_status find_elements(mt_gltf_value owner, uint32_t count, size_t size, size_t *stride,
                               const uint8_t **elements) {
    const mt_gltf_value view = mt_gltf_follow(mt_gltf_require(owner, "bufferView"), "bufferViews");
    const uint64_t offset = mt_gltf_integer(mt_gltf_get(owner, "byteOffset"), MT_GLTF_MAX_SIZE, 0);
    const mt_gltf_value declared = mt_gltf_get(view, "byteStride");
    size_t step = size;
    if (stride) {
        const size_t given = mt_gltf_integer(declared, MAX_STRIDE, 0);
        step = *stride = given > 0 ? given : size;
    }
    if (step < size) {
        return mt_gltf_fail(declared, MT_E_MALFORMED, "is less than an element's %zu bytes", size);
    }
    mt_gltf_bytes bytes;
    MT_TRY(mt_gltf_leave_behind(view));
    MT_TRY(mt_gltf_view_bytes(view, &bytes));
    const uint64_t end = offset + (count > 0 ? (uint64_t)(count - 1) * step + size : 0);
    if (end > bytes.size) {
        return mt_gltf_fail(owner, MT_E_BAD_INDEX,
                            "%u elements end at byte %" PRIu64 ", but the buffer view has %zu",
                            count, end, bytes.size);
    }
    *elements = bytes.data + offset;
    return MT_OK;
}

static mt_status open_sparse(mt_gltf_value sparse, mt_gltf_accessor *accessor) {
    const mt_gltf_value indices = mt_gltf_require(sparse, "indices");
    const mt_gltf_component component = read_component(indices);
    if (!is_unsigned(component)) {
        return mt_gltf_fail(indices, MT_E_MALFORMED, "must be unsigned integers");
    }
    const uint32_t count =
        (uint32_t)mt_gltf_integer(mt_gltf_require(sparse, "count"), accessor->count, 0);
    accessor->sparse_count = count;
    accessor->sparse_index_size = mt_gltf_component_size(component);
    MT_TRY(find_elements(indices, count, accessor->sparse_index_size, NULL,
                         &accessor->sparse_indices));
    return find_elements(mt_gltf_require(sparse, "values"), count, mt_gltf_element_size(accessor),
                         NULL, &accessor->sparse_elements);
}

size_t mt_gltf_accessor_width(mt_gltf_value reference) {
    const char *type =
        mt_gltf_text(mt_gltf_get(mt_gltf_follow(reference, "accessors"), "type"), "");
    size_t width = 4;
    while (width > 0 && strcmp(type, mt_gltf_type_name(width)) != 0) {
        width--;
    }
    return width;
}

mt_status mt_gltf_accessor_open(mt_gltf_value reference, size_t width, size_t other_width,
                                mt_gltf_accessor *accessor) {
    const mt_gltf_value value = mt_gltf_follow(reference, "accessors");
    *accessor = (mt_gltf_accessor){.value = value};
    MT_TRY(mt_gltf_leave_behind(value));
    const char *type = mt_gltf_text(mt_gltf_require(value, "type"), "");
    accessor->width = strcmp(type, mt_gltf_type_name(width)) == 0 ? width : other_width;
    if (strcmp(type, mt_gltf_type_name(accessor->width)) != 0) {
        return mt_gltf_fail(reference, MT_E_MALFORMED, "needs a %s accessor, not '%s'",
                            mt_gltf_type_name(width), type);
    }
    accessor->count =
        (uint32_t)mt_gltf_integer(mt_gltf_require(value, "count"), MT_MAX_ELEMENTS, 0);
    accessor->component = read_component(value);
    accessor->normalized = mt_gltf_flag(mt_gltf_get(value, "normalized"));
    if (mt_gltf_get(value, "bufferView").json) {
        MT_TRY(find_elements(value, accessor->count, mt_gltf_element_size(accessor),
                             &accessor->stride, &accessor->elements));
    }
    const mt_gltf_value sparse = mt_gltf_get(value, "sparse");
    return sparse.json ? open_sparse(sparse, accessor) : value.document->status;
}

static uint32_t load_unsigned(const uint8_t *bytes, size_t size) {
    uint32_t value = bytes[0];
    if (size == 2) {
        value |= (uint32_t)bytes[1] << 8;
    } else if (size == 4) {
        memcpy(&value, bytes, sizeof value);
    }
    return value;
}

static void widen(const uint8_t *bytes, size_t size, size_t count, uint32_t *out) {
    for (size_t i = 0; i < count; i++) {
        out[i] =
            size == 2 ? load_unsigned(bytes + 2 * i, 2) : load_unsigned(bytes + size * i, size);
    }
}

static void decode_integers(const mt_gltf_accessor *accessor, const uint8_t *element, void *out) {
    widen(element, mt_gltf_component_size(accessor->component), accessor->width, out);
}

static void decode_floats(const mt_gltf_accessor *accessor, const uint8_t *element, void *out) {
    const size_t size = mt_gltf_component_size(accessor->component);
    if (accessor->component == MT_GLTF_FLOAT) {
        memcpy(out, element, accessor->width * size);
        return;
    }
    const int64_t span = INT64_C(1) << 8 * size;
    const int64_t largest = (is_unsigned(accessor->component) ? span : span / 2) - 1;
    for (size_t i = 0; i < accessor->width; i++) {
        const int64_t bits = load_unsigned(element + i * size, size);
        const float number = (float)(bits > largest ? bits - span : bits);
        ((float *)out)[i] = accessor->normalized ? MT_MAX(number / (float)largest, -1) : number;
    }
}

/* `lowest` is one more than the index before, and moves on. */
static mt_status read_sparse_index(const mt_gltf_accessor *accessor, size_t i, uint32_t *lowest,
                                   uint32_t *index) {
    const size_t size = accessor->sparse_index_size;
    *index = load_unsigned(accessor->sparse_indices + i * size, size);
    if (*index < *lowest || *index >= accessor->count) {
        const mt_gltf_value sparse = mt_gltf_get(accessor->value, "sparse");
        return mt_gltf_fail(mt_gltf_get(sparse, "indices"), MT_E_BAD_INDEX,
                            "element %zu is %u, but they must rise and stay below %u", i, *index,
                            accessor->count);
    }
    *lowest = *index + 1;
    return MT_OK;
}

static mt_status apply_sparse(const mt_gltf_accessor *accessor, mt_gltf_range range,
                              element_decoder *decode, uint8_t *out) {
    uint32_t lowest = 0, index;
    for (size_t i = 0; i < accessor->sparse_count; i++) {
        MT_TRY(read_sparse_index(accessor, i, &lowest, &index));
        if (index - range.first < range.count) {
            decode(accessor, accessor->sparse_elements + i * mt_gltf_element_size(accessor),
                   out + (index - range.first) * accessor->width * sizeof(uint32_t));
        }
    }
    return MT_OK;
}

/* Inline, so that each caller gets a loop with its own decoder in it. */
static inline mt_status decode_range(const mt_gltf_accessor *accessor, mt_gltf_range range,
                                     element_decoder *decode, void *out) {
    const size_t out_size = accessor->width * sizeof(uint32_t);
    const size_t stride = accessor->stride;
    if (!accessor->elements) {
        memset(out, 0, range.count * out_size);
    } else if (accessor->component == MT_GLTF_FLOAT && stride == out_size) {
        memcpy(out, accessor->elements + range.first * stride, range.count * out_size);
    } else if (decode == decode_integers && stride == mt_gltf_element_size(accessor)) {
        widen(accessor->elements + range.first * stride,
              mt_gltf_component_size(accessor->component), range.count * accessor->width, out);
    } else {
        for (size_t i = 0; i < range.count; i++) {
            decode(accessor, accessor->elements + (range.first + i) * stride,
                   (uint8_t *)out + i * out_size);
        }
    }
    return apply_sparse(accessor, range, decode, out);
}

static mt_status pay_for(const mt_gltf_accessor *accessor, mt_gltf_range range) {
    return mt_gltf_spend(accessor->value, range.count * accessor->width + accessor->sparse_count);
}

mt_status mt_gltf_read_floats(const mt_gltf_accessor *accessor, mt_gltf_range range, float **floats,
                              uint64_t *non_finite) {
    const size_t count = range.count * accessor->width;
    MT_TRY(pay_for(accessor, range));
    MT_TRY(mt_resize(*floats, count));
    float *numbers = *floats;
    MT_TRY(decode_range(accessor, range, decode_floats, numbers));
    if (mt_floats_are_finite(numbers, count)) {
        return MT_OK;
    }
    for (size_t i = 0; i < count; i++) {
        if (isfinite(numbers[i])) {
            continue;
        }
        if (!non_finite) {
            return mt_gltf_fail(accessor->value, MT_E_BAD_NUMBER, "element %zu is NaN or infinite",
                                range.first + i / accessor->width);
        }
        numbers[i] = 0;
        ++*non_finite;
    }
    return MT_OK;
}

mt_status mt_gltf_read_sparse(const mt_gltf_accessor *accessor, mt_gltf_range range,
                              uint32_t **places, float **floats) {
    MT_TRY(mt_gltf_spend(accessor->value, accessor->sparse_count * (accessor->width + 1)));
    mt_truncate(*places, 0);
    mt_truncate(*floats, 0);
    uint32_t lowest = 0, index;
    for (size_t i = 0; i < accessor->sparse_count; i++) {
        MT_TRY(read_sparse_index(accessor, i, &lowest, &index));
        if (index - range.first >= range.count) {
            continue;
        }
        float element[16];
        decode_floats(accessor, accessor->sparse_elements + i * mt_gltf_element_size(accessor),
                      element);
        if (!mt_floats_are_finite(element, accessor->width)) {
            return mt_gltf_fail(accessor->value, MT_E_BAD_NUMBER, "element %u is NaN or infinite",
                                index);
        }
        MT_TRY(mt_push(*places, index - range.first));
        MT_TRY(mt_append(*floats, element, accessor->width));
    }
    return MT_OK;
}

/* Signed integers and floats say the same, as long as they are whole and not negative. */
static mt_status read_other_integers(const mt_gltf_accessor *accessor, mt_gltf_range range,
                                     uint32_t *integers) {
    float *numbers = NULL;
    mt_status status = mt_gltf_read_floats(accessor, range, &numbers, NULL);
    for (size_t i = 0; status == MT_OK && i < mt_count(numbers); i++) {
        if (numbers[i] >= 0 && numbers[i] <= 0x1p24F && numbers[i] == floorf(numbers[i])) {
            integers[i] = (uint32_t)numbers[i];
        } else {
            status = mt_gltf_fail(accessor->value, MT_E_MALFORMED,
                                  "holds indices, so it must be unsigned integers");
        }
    }
    mt_release(numbers);
    mt_gltf_repair(accessor->value, MT_GLTF_INDEX_TYPE,
                   "holds indices, but not as unsigned integers");
    return status;
}

mt_status mt_gltf_read_integers(const mt_gltf_accessor *accessor, mt_gltf_range range,
                                uint32_t **integers) {
    MT_TRY(pay_for(accessor, range));
    MT_TRY(mt_resize(*integers, range.count * accessor->width));
    return is_unsigned(accessor->component)
               ? decode_range(accessor, range, decode_integers, *integers)
               : read_other_integers(accessor, range, *integers);
}
