/* Writes each list of times once, and chooses among them by size. */
#include "formats/gltf/write/timelines.h"

#include "formats/gltf/write/keys.h"
#include "formats/gltf/write/quantize.h"

typedef struct mt_gltf_timeline {
    float *times;
    uint32_t accessor;
} timeline;

typedef struct timeline_search {
    const timeline *written;
    const float *times;
} timeline_search;

static bool is_sought_timeline(const void *key, uint32_t index) {
    const timeline_search *search = key;
    return mt_gltf_same_times(search->written[index].times, search->times);
}

static uint64_t hash_of(const float *times) {
    return mt_hash(times, mt_count(times) * sizeof *times);
}

static uint32_t find(const mt_gltf_timelines *timelines, const float *times) {
    return mt_index_table_find(&timelines->table, hash_of(times), is_sought_timeline,
                               &(timeline_search){timelines->written, times});
}

static mt_gltf_elements elements_of(const float *times) {
    return (mt_gltf_elements){times, mt_count(times), 1, MT_GLTF_FLOAT, .with_bounds = true};
}

mt_status mt_gltf_write_times(mt_gltf_timelines *timelines, const float *times,
                              uint32_t *accessor) {
    uint32_t index = find(timelines, times);
    if (index == MT_NONE) {
        index = (uint32_t)mt_count(timelines->written);
        MT_TRY(mt_push(timelines->written, (timeline){0}));
        timeline *added = &timelines->written[index];
        const mt_gltf_elements elements = elements_of(times);
        MT_TRY(mt_append_all(added->times, times));
        MT_TRY(mt_gltf_add_accessor(timelines->writer, &elements, &added->accessor));
        MT_TRY(mt_index_table_add(&timelines->table, hash_of(times), index));
    }
    *accessor = timelines->written[index].accessor;
    return MT_OK;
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
    if (find(timelines, track->times) == MT_NONE) {
        size_t more;
        elements = elements_of(track->times);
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
    mt_release(fewer.times);
    mt_release(fewer.values);
    mt_release(more.times);
    mt_release(more.values);
    return status;
}

void mt_gltf_timelines_free(mt_gltf_timelines *timelines) {
    for (size_t i = 0; i < mt_count(timelines->written); i++) {
        mt_release(timelines->written[i].times);
    }
    mt_release(timelines->written);
    mt_index_table_free(&timelines->table);
    mt_release(timelines->common);
}
