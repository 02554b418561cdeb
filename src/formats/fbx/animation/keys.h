/* Reading a curve's keys. */
#ifndef MT_FORMATS_FBX_ANIMATION_KEYS_H
#define MT_FORMATS_FBX_ANIMATION_KEYS_H

#include "formats/fbx/animation/curve.h"
#include "formats/fbx/reader.h"

/* Zeroed is ready. It keeps its arrays from one curve to the next. */
typedef struct fbx_key_reader {
    double *numbers;
    uint32_t *flags, *repeats, *data;
    /* Neighbouring curves mostly have the same times, which are then decoded once. */
    double *ticks;
    char *stored_ticks;
} fbx_key_reader;

typedef struct fbx_clock {
    double start; /* the tick that is time 0 */
    double ticks_per_second;
} fbx_clock;

/* Replaces all of `curve`. `record` is an AnimationCurve, version 6100's Channel, or NULL. A curve
 * without keys is `fallback` throughout. */
mt_status mt_fbx_read_curve(fbx_key_reader *keys, fbx_worker *worker, const fbx_record *record,
                            fbx_clock clock, double fallback, fbx_curve *curve);

void mt_fbx_key_reader_free(fbx_key_reader *keys);

#endif
