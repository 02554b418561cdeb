#include "formats/usd/stage/attribute.h"

#include "base/math/trig.h"

static const usd_value *unless_blocked(const usd_value *value) {
    return value && value->kind != USD_BLOCK ? value : NULL;
}

usd_attribute mt_usd_attribute(const usd_stage *stage, const usd_prim *prim, const char *name) {
    const char *interned = mt_usd_find_name(&stage->store, name);
    usd_attribute attribute = {0};
    for (size_t i = 0; interned && i < prim->opinions.count; i++) {
        const usd_opinion *opinion = &prim->opinions.list[i];
        const usd_spec *spec = mt_usd_property_spec(&stage->store, opinion, interned);
        const usd_value *fixed = mt_usd_field(spec, USD_KEY_DEFAULT);
        const usd_value *samples = mt_usd_field(spec, USD_KEY_TIME_SAMPLES);
        const bool is_sampled = samples && samples->kind == USD_SAMPLES && samples->count > 0;
        attribute.is_spline |= mt_usd_field(spec, USD_KEY_SPLINE) != NULL;
        if (fixed || is_sampled) {
            attribute.fixed = unless_blocked(fixed);
            attribute.samples = is_sampled ? samples : NULL;
            attribute.source = opinion;
            break;
        }
    }
    return attribute;
}

usd_blend mt_usd_blend_at(const usd_attribute *attribute, usd_moment moment) {
    if (!attribute->samples || (moment.at_rest && attribute->fixed)) {
        return (usd_blend){attribute->fixed, attribute->fixed, 0};
    }
    const usd_sample *samples = attribute->samples->samples;
    const size_t count = attribute->samples->count;
    const double time =
        (moment.time - attribute->source->time.offset) / attribute->source->time.scale;
    size_t low = 0;
    for (size_t high = count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(samples[middle].time <= time ? &low : &high) = middle;
    }
    const usd_value *before = unless_blocked(samples[low].value);
    const usd_value *after = low + 1 < count ? samples[low + 1].value : NULL;
    if (!before || !(time > samples[low].time) || before->kind != USD_NUMBERS || !after ||
        mt_usd_count(after, before->width) != before->count) {
        return (usd_blend){before, before, 0};
    }
    return (usd_blend){before, after,
                       (time - samples[low].time) / (samples[low + 1].time - samples[low].time)};
}

bool mt_usd_blend_numbers(usd_blend blend, size_t item, uint32_t width, double *numbers) {
    if (item >= mt_usd_count(blend.before, width)) {
        return false;
    }
    for (size_t i = 0; i < width; i++) {
        const double from = mt_usd_number(blend.before, item * width + i);
        const double to = mt_usd_number(blend.after, item * width + i);
        numbers[i] = from == to ? from : (1 - blend.share) * from + blend.share * to;
    }
    return true;
}

static double dot(const double a[4], const double b[4]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static bool load_rotation(const usd_value *value, size_t item, bool keeps_angle, double q[4]) {
    if (!mt_usd_blend_numbers((usd_blend){value, value, 0}, item, 4, q)) {
        return false;
    }
    const double axis_length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2]);
    if (keeps_angle && fabs(dot(q, q) - 1) > 1e-6 && axis_length > 0) {
        const double sine = sqrt(fmax(1 - q[3] * q[3], 0));
        for (int i = 0; i < 3; i++) {
            q[i] *= sine / axis_length;
        }
    }
    const double length = sqrt(dot(q, q));
    for (int i = 0; i < 4; i++) {
        q[i] = isnormal(length) ? q[i] / length : i == 3;
    }
    return true;
}

bool mt_usd_blend_rotation(usd_blend blend, size_t item, bool keeps_angle, double unit_xyzw[4]) {
    double from[4], to[4];
    if (!load_rotation(blend.before, item, keeps_angle, from) ||
        !load_rotation(blend.after, item, keeps_angle, to)) {
        return false;
    }
    const double cosine = dot(from, to);
    double from_share = 1 - blend.share, to_share = blend.share;
    if (blend.share > 0 && fabs(cosine) < 1 - 1e-9) {
        const double angle = mt_acos(fabs(cosine)), sine = mt_sin_cos_radians(angle).sin;
        from_share = mt_sin_cos_radians(from_share * angle).sin / sine;
        to_share = mt_sin_cos_radians(to_share * angle).sin / sine;
    }
    for (int i = 0; i < 4; i++) {
        unit_xyzw[i] = from_share * from[i] + (cosine < 0 ? -to_share : to_share) * to[i];
    }
    return true;
}
