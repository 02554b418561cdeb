#include "formats/usd/layer/layer.h"

#include "base/sort.h"

usd_key mt_usd_key_named(const char *name, size_t length) {
#define USD_AS_NAME(identifier, name) name,
    static const char *const names[] = {USD_KEYS(USD_AS_NAME)};
    usd_key key = 0;
    while (key < USD_KEY_COUNT &&
           (strlen(names[key]) != length || memcmp(names[key], name, length) != 0)) {
        key++;
    }
    return key;
}

const usd_spec *mt_usd_find_spec(const usd_layer *layer, usd_path path) {
    const uint32_t index = mt_distinct_find(&layer->paths, &path, sizeof path);
    return index == MT_NONE ? NULL : &layer->specs[index];
}

mt_status mt_usd_add_spec(usd_layer *layer, usd_path path, uint32_t *index) {
    MT_TRY(mt_distinct_add(&layer->paths, &path, sizeof path, index));
    return *index < mt_count(layer->specs) ? MT_OK
                                           : mt_push(layer->specs, (usd_spec){.path = path});
}

const usd_value *mt_usd_field(const usd_spec *spec, usd_key key) {
    for (const usd_field *field = spec ? spec->fields : NULL; field; field = field->next) {
        if (field->key == key) {
            return field->value;
        }
    }
    return NULL;
}

const char *mt_usd_entry(const usd_value *dictionary, const char *key) {
    for (size_t i = 0; i + 1 < mt_usd_name_count(dictionary); i += 2) {
        if (strcmp(dictionary->names[i], key) == 0) {
            return dictionary->names[i + 1];
        }
    }
    return NULL;
}

static int compare_times(const void *a, const void *b) {
    return MT_ORDER(((const usd_sample *)a)->time, ((const usd_sample *)b)->time);
}

mt_status mt_usd_keep_samples(usd_store *store, usd_sample *samples, usd_value *value) {
    *value = (usd_value){.kind = USD_SAMPLES, .count = mt_count(samples)};
    for (size_t i = 1; i < value->count; i++) {
        if (samples[i].time < samples[i - 1].time) {
            mt_sort(samples, compare_times);
        }
    }
    return mt_usd_keep(store, value->samples, samples);
}

void mt_usd_layer_free(usd_layer *layer) {
    mt_release(layer->specs);
    mt_distinct_free(&layer->paths);
}
