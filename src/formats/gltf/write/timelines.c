/* Writes each list of times once, and chooses among them by size. */
#include "formats/gltf/write/timelines.h"

#include "formats/gltf/write/keys.h"
#include "formats/gltf/write/quantize.h"

static mt_gltf_elements elements_of(const float *times) {
    return (mt_gltf_elements){times, mt_count(times), 1, MT_GLTF_FLOAT, .with_bounds = true};
}

mt_status mt_gltf_write_times(mt_gltf_writer *writer, const float *times, uint32_t *accessor) {
    const mt_gltf_elements elements = elements_of(times);
    return mt_gltf_share_accessor(writer, &elements, accessor);
}

mt_status mt_gltf_find_common_times(mt_gltf_timelines *timelines, const mt_track *tracks) {
    const float *previous = NULL;
    mt_truncate(timelines->common, 0);
    timelines->moving_count = 0;
    for (size_t i = 0; i < mt_count(tracks); i++) {
        const mt_track *track = &tracks[i];
        if (track->channel == MT_CHANNEL_MORPH || track->interpolation != MT_LINEAR ||
            mt_gltf_track_stays_at(track, track->values,
                                   mt_gltf_key_tolerance(timelines->writer, track))) {
            continue;
        }
        if (!previous || !mt_gltf_same_times(previous, track->times)) {
            MT_TRY(mt_append_all(timelines->common, track->times));
        }
        previous = track->times;
        timelines->moving_count++;
    }
    mt_gltf_sort_times(timelines->common);
    return MT_OK;
}

/* The common times are paid for by all the tracks that may use them. */
static mt_status measure(const mt_gltf_timelines *timelines, const mt_track *track, size_t *size) {
    enum { ACCESSOR_BYTES = 80 };
    mt_gltf_elements elements;
    MT_TRY(mt_gltf_quantize_keys(timelines->writer, track, &elements));
    MT_TRY(mt_gltf_measure(timelines->writer, &elements, size));
    elements = elements_of(track->times);
    if (!mt_gltf_has_shared_accessor(timelines->writer, &elements)) {
        size_t more;
        MT_TRY(mt_gltf_measure(timelines->writer, &elements, &more));
        const bool is_common = mt_gltf_same_times(track->times, timelines->common);
        *size += (ACCESSOR_BYTES + more) / (is_common ? timelines->moving_count : 1);
    }
    return MT_OK;
}

/* `*size` is the track's, or 0 until it is needed. */
static mt_status keep_smaller(const mt_gltf_timelines *timelines, mt_track *track, size_t *size,
                              mt_track *rival) {
    size_t rival_size;
    MT_TRY(*size == 0 ? measure(timelines, track, size) : MT_OK);
    MT_TRY(measure(timelines, rival, &rival_size));
    if (rival_size < *size) {
        const mt_track loser = *track;
        *track = *rival;
        *rival = loser;
        *size = rival_size;
    }
    return MT_OK;
}

static mt_status try_rivals(const mt_gltf_timelines *timelines, mt_track *track, mt_track *fewer,
                            mt_track *more) {
    /* Past these, more keys cannot win, and trying them for every track would be quadratic. */
    enum { MAX_GROWTH = 8, SPARE_KEYS = 256 };
    MT_TRY(mt_gltf_reduce_keys(track, mt_gltf_key_tolerance(timelines->writer, track), fewer));
    const size_t count = mt_count(track->times), common_count = mt_count(timelines->common);
    if (track->interpolation == MT_LINEAR && common_count > count &&
        common_count < MAX_GROWTH * count + SPARE_KEYS &&
        mt_gltf_quantizes_motion(timelines->writer)) {
        MT_TRY(mt_gltf_resample(track, timelines->common, more));
    }
    /* Compressed keys are too cheap to pay for new times unless many go. */
    const size_t worthwhile = timelines->writer->meshopt ? count / 3 : 0;
    size_t size = 0;
    if (count - mt_count(fewer->times) > worthwhile) {
        MT_TRY(keep_smaller(timelines, track, &size, fewer));
    }
    return more->times ? keep_smaller(timelines, track, &size, more) : MT_OK;
}

mt_status mt_gltf_shrink_track(mt_gltf_timelines *timelines, mt_track *track) {
    if (mt_gltf_keep_still(track, mt_gltf_key_tolerance(timelines->writer, track)) ||
        track->interpolation == MT_CUBIC_SPLINE) {
        return MT_OK;
    }
    mt_track fewer = {0}, more = {0};
    const mt_status status = try_rivals(timelines, track, &fewer, &more);
    mt_track_clear(&fewer);
    mt_track_clear(&more);
    return status;
}
