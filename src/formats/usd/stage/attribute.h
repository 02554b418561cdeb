/* The value of a prim's attribute, at rest or at a time. Times are the stage's time codes. */
#ifndef MT_FORMATS_USD_STAGE_ATTRIBUTE_H
#define MT_FORMATS_USD_STAGE_ATTRIBUTE_H

#include "formats/usd/stage/stage.h"

/* What the strongest opinion with a value says. Zeroed is no value. */
typedef struct usd_attribute {
    const usd_value *fixed;   /* its default, or NULL */
    const usd_value *samples; /* at least one, or NULL */
    const usd_opinion *source;
    bool is_spline;
} usd_attribute;

usd_attribute mt_usd_attribute(const usd_stage *stage, const usd_prim *prim, const char *name);

static inline size_t mt_usd_sample_count(const usd_attribute *attribute) {
    return attribute->samples ? attribute->samples->count : 0;
}

/* In the order of the attribute's own layer, which a negative scale reverses on the stage. */
static inline double mt_usd_sample_time(const usd_attribute *attribute, size_t sample) {
    const usd_time_map map = attribute->source->time;
    return map.offset + map.scale * attribute->samples->samples[sample].time;
}

/* The values on either side of a time. Both are NULL if the attribute has none there. */
typedef struct usd_blend {
    const usd_value *before, *after;
    double share; /* of `after` */
} usd_blend;

/* At rest, a default is taken rather than the samples. */
typedef struct usd_moment {
    double time;
    bool at_rest;
} usd_moment;

usd_blend mt_usd_blend_at(const usd_attribute *attribute, usd_moment moment);

/* Both store one item, or return false and store nothing if there is none of this width. */
bool mt_usd_blend_numbers(usd_blend blend, size_t item, uint32_t width, double *numbers);

/* A quaternion of another length is scaled, or with `keeps_angle` is read as xformOp:orient is:
 * its real part alone gives the angle. */
bool mt_usd_blend_rotation(usd_blend blend, size_t item, bool keeps_angle, double unit_xyzw[4]);

#endif
