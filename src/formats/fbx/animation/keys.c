/* From version 7000, a curve has an array for each field of its keys. Before that, it has one list
 * in which letters say what the numbers after them mean. */
#include "formats/fbx/animation/keys.h"

static mt_status fail_keys(fbx_worker *worker, const fbx_record *record) {
    return mt_fbx_fail_at(worker, MT_E_MALFORMED, record, "a curve's keys do not fit together");
}

/* Each style has four 32-bit words. Text gives them as floats up to version 7100, and as their bits
 * after that, since the third is really two integers. */
static mt_status read_styles(fbx_key_reader *keys, fbx_worker *worker, const fbx_record *record,
                             fbx_curve *curve) {
    fbx_decoder *decoder = &worker->decoder;
    const bool as_bits = decoder->tree->source.is_text && decoder->tree->version >= 7200;
    MT_TRY(mt_fbx_read_indices(decoder, mt_fbx_child(record, "KeyAttrFlags"), &keys->flags));
    MT_TRY(mt_fbx_read_list(decoder, mt_fbx_child(record, "KeyAttrDataFloat"),
                            as_bits ? FBX_INT32 : FBX_FLOAT, 1, &keys->data));
    const size_t count = mt_count(keys->flags);
    if (mt_count(keys->data) != 4 * count) {
        return fail_keys(worker, record);
    }
    MT_TRY(mt_resize(curve->styles, count));
    for (size_t i = 0; i < count; i++) {
        fbx_key_style *style = &curve->styles[i];
        const uint32_t flags = keys->flags[i], weights = keys->data[4 * i + 2];
        *style = (fbx_key_style){flags, {0}, FBX_PLAIN_WEIGHT, FBX_PLAIN_WEIGHT};
        memcpy(style->data, keys->data + 4 * i, sizeof style->data);
        if (flags & FBX_KEY_WEIGHTED_OUT) {
            style->weight_out = (float)(weights & 0xFFFF) / 10000;
        }
        if ((flags & FBX_KEY_WEIGHTED_IN) && !(flags & FBX_KEY_TCB)) {
            style->weight_in = (float)(weights >> 16) / 10000;
        }
    }
    return MT_OK;
}

static mt_status assign_styles(fbx_key_reader *keys, fbx_worker *worker, const fbx_record *record,
                               fbx_curve *curve) {
    MT_TRY(mt_fbx_read_indices(&worker->decoder, mt_fbx_child(record, "KeyAttrRefCount"),
                               &keys->repeats));
    const size_t count = mt_count(curve->values);
    MT_TRY(mt_resize(curve->key_styles, count));
    size_t key = 0;
    for (uint32_t i = 0; i < MT_MIN(mt_count(keys->repeats), mt_count(curve->styles)); i++) {
        for (const size_t end = MT_MIN(key + keys->repeats[i], count); key < end; key++) {
            curve->key_styles[key] = i;
        }
    }
    return key == count ? MT_OK : fail_keys(worker, record);
}

static mt_status read_ticks(fbx_key_reader *keys, fbx_decoder *decoder, const fbx_record *record) {
    const size_t size = record && record->is_list ? record->list_size : 0;
    fbx_bytes stored = {0};
    if (size > 0) {
        MT_TRY(mt_fbx_spend(decoder, size));
        MT_TRY(mt_fbx_view(&decoder->window, record->offset, size, &stored));
        if (size == mt_count(keys->stored_ticks) && !memcmp(stored.at, keys->stored_ticks, size)) {
            return MT_OK;
        }
    }
    mt_truncate(keys->stored_ticks, 0);
    MT_TRY(mt_append(keys->stored_ticks, stored.at, size));
    return mt_fbx_read_doubles(decoder, record, &keys->ticks);
}

static bool is_constant(const fbx_curve *curve) {
    for (size_t i = 1; i < mt_count(curve->values); i++) {
        if (curve->values[i] != curve->values[0]) {
            return false;
        }
    }
    for (size_t i = 0; mt_count(curve->values) > 1 && i < mt_count(curve->styles); i++) {
        const fbx_key_style *style = &curve->styles[i];
        if ((style->flags & FBX_KEY_CUBIC) && (style->data[0] != 0 || style->data[1] != 0)) {
            return false;
        }
    }
    return true;
}

/* Leaves the times in ticks, and reads none for a constant curve. */
static mt_status read_arrays(fbx_key_reader *keys, fbx_worker *worker, const fbx_record *record,
                             fbx_curve *curve) {
    fbx_decoder *decoder = &worker->decoder;
    MT_TRY(mt_fbx_read_floats(decoder, mt_fbx_child(record, "KeyValueFloat"), &curve->values));
    MT_TRY(mt_count(curve->values) > 1 ? read_styles(keys, worker, record, curve) : MT_OK);
    if (is_constant(curve)) {
        return MT_OK;
    }
    MT_TRY(assign_styles(keys, worker, record, curve));
    MT_TRY(read_ticks(keys, decoder, mt_fbx_child(record, "KeyTime")));
    return mt_count(keys->ticks) == mt_count(curve->values)
               ? mt_append_all(curve->times, keys->ticks)
               : fail_keys(worker, record);
}

/* Reading past the end gives zeros, and is found out by `at`. */
typedef struct old_list {
    const double *numbers;
    size_t at;
    double version;
} old_list;

static double take(old_list *list) {
    const size_t at = list->at++;
    return at < mt_count(list->numbers) ? list->numbers[at] : 0;
}

/* Returns false for an unknown letter. */
static bool take_weights(old_list *list, fbx_key_style *style) {
    const double mode = take(list);
    if (mode == 'a' || mode == 'r') {
        style->weight_out = (float)take(list);
    }
    if (mode == 'a' || mode == 'l') {
        style->weight_in = (float)take(list);
    }
    return mode == 'a' || mode == 'r' || mode == 'l' || mode == 'n' || mode == 'c';
}

static bool take_cubic(old_list *list, fbx_key_style *style) {
    /* Only 's' and 'b' give slopes. The others are taken as automatic. The count of groups of
     * weights is for KeyVer 4003, 4004 and 4005. */
    static const struct {
        char letter;
        uint8_t numbers, weight_groups[3];
    } modes[] = {{'s', 2, {0, 1, 1}}, {'b', 2, {0, 1, 1}}, {'a', 0, {0, 0, 1}}, {'p', 2, {1, 1, 2}},
                 {'q', 2, {1, 1, 2}}, {'t', 3, {0, 0, 0}}, {'d', 1, {1, 1, 1}}};
    const double letter = take(list);
    size_t mode = 0;
    while (mode < MT_LENGTH(modes) && modes[mode].letter != letter) {
        mode++;
    }
    if (mode == MT_LENGTH(modes)) {
        return false;
    }
    const bool given = letter == 's' || letter == 'b';
    style->flags = FBX_KEY_CUBIC |
                   (given ? FBX_KEY_GIVEN_SLOPES : FBX_KEY_IGNORES_SPACING | FBX_KEY_NO_OVERSHOOT);
    for (size_t i = 0; i < modes[mode].numbers; i++) {
        const double number = take(list);
        style->data[i] = given ? (float)number : 0;
    }
    const size_t version = list->version == 4003 ? 0 : list->version <= 4004 ? 1 : 2;
    bool known = true;
    for (size_t i = 0; i < modes[mode].weight_groups[version]; i++) {
        known &= take_weights(list, style);
    }
    return known;
}

static bool take_style(old_list *list, fbx_key_style *style) {
    *style = (fbx_key_style){FBX_KEY_LINEAR, {0}, FBX_PLAIN_WEIGHT, FBX_PLAIN_WEIGHT};
    const double letter = take(list);
    if (letter == 'C') {
        const bool early = list->version >= 4004 && take(list) == 'n';
        style->flags = FBX_KEY_STEP | (early ? FBX_KEY_STEP_EARLY : 0);
    }
    return letter == 'U' ? take_cubic(list, style) : letter == 'C' || letter == 'L';
}

static mt_status read_old_list(fbx_key_reader *keys, fbx_worker *worker, const fbx_record *record,
                               fbx_curve *curve) {
    MT_TRY(mt_fbx_read_doubles(&worker->decoder, mt_fbx_child(record, "Key"), &keys->numbers));
    old_list list = {keys->numbers, 0, mt_fbx_child_number(record, "KeyVer", 4005)};
    while (list.at < mt_count(list.numbers)) {
        const double tick = take(&list), value = take(&list);
        fbx_key_style style;
        if (!take_style(&list, &style) || list.at > mt_count(list.numbers)) {
            return fail_keys(worker, record);
        }
        MT_TRY(mt_push(curve->times, tick));
        MT_TRY(mt_push(curve->values, (float)value));
        MT_TRY(mt_push(curve->key_styles, (uint32_t)mt_count(curve->styles)));
        MT_TRY(mt_push(curve->styles, style));
    }
    if (is_constant(curve)) {
        mt_truncate(curve->times, 0);
    }
    return MT_OK;
}

static fbx_extrapolation read_extrapolation(const fbx_record *curve, const char *name) {
    const fbx_record *record = mt_fbx_child(curve, name);
    return (fbx_extrapolation){mt_fbx_child_number(record, "Type", 'C'),
                               mt_fbx_child_number(record, "Repetition", -1)};
}

static mt_status convert_times(fbx_worker *worker, const fbx_record *record, fbx_clock clock,
                               double *times) {
    const size_t count = mt_count(times);
    const double seconds_per_tick = 1 / clock.ticks_per_second;
    double latest = -DBL_MAX;
    for (size_t i = 0; i < count; i++) {
        const double time = (times[i] - clock.start) * seconds_per_tick;
        if (!isfinite(time)) {
            return fail_keys(worker, record);
        }
        if (time < latest) {
            mt_fbx_note_flaw(&worker->findings, FBX_FLAW_KEY_ORDER, record);
        }
        times[i] = latest = MT_MAX(time, latest);
    }
    return MT_OK;
}

mt_status mt_fbx_read_curve(fbx_key_reader *keys, fbx_worker *worker, const fbx_record *record,
                            fbx_clock clock, double fallback, fbx_curve *curve) {
    mt_truncate(curve->times, 0);
    mt_truncate(curve->values, 0);
    mt_truncate(curve->key_styles, 0);
    mt_truncate(curve->styles, 0);
    curve->cursor = curve->span_end = 0;
    if (record) {
        MT_TRY(mt_fbx_spend(&worker->decoder, (uint64_t)record->extent * sizeof(void *)));
        MT_TRY(mt_fbx_is(record, "Channel") ? read_old_list(keys, worker, record, curve)
                                            : read_arrays(keys, worker, record, curve));
    }
    curve->constant = mt_count(curve->values) > 0 ? curve->values[0] : fallback;
    if (mt_count(curve->times) == 0) {
        return MT_OK;
    }
    curve->before = read_extrapolation(record, "Pre-Extrapolation");
    curve->after = read_extrapolation(record, "Post-Extrapolation");
    return convert_times(worker, record, clock, curve->times);
}

void mt_fbx_key_reader_free(fbx_key_reader *keys) {
    mt_release(keys->numbers);
    mt_release(keys->flags);
    mt_release(keys->repeats);
    mt_release(keys->data);
    mt_release(keys->ticks);
    mt_release(keys->stored_ticks);
}
