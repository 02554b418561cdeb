/* Merging lists of times. */
#include "formats/fbx/animation/timeline.h"

mt_status mt_fbx_timeline_begin(fbx_timeline *timeline, double duration) {
    MT_TRY(mt_resize(timeline->times, 2));
    timeline->times[0] = 0;
    timeline->times[1] = duration;
    mt_truncate(timeline->times, duration > 0 ? 2 : 1);
    return MT_OK;
}

mt_status mt_fbx_timeline_add(fbx_timeline *timeline, const double *ascending, size_t count) {
    double *old = timeline->times;
    const size_t old_count = mt_count(old);
    if (count == 0 || (count == old_count && memcmp(old, ascending, count * sizeof *old) == 0)) {
        return MT_OK;
    }
    MT_TRY(mt_resize(timeline->merged, old_count + count));
    double *merged = timeline->merged;
    size_t size = 0, next = 0;
    merged[size++] = old[0];
    for (size_t i = 1; i < old_count; i++) {
        for (; next < count && ascending[next] < old[i]; next++) {
            const double time = ascending[next], gap = 2e-5 + 3e-7 * fabs(time);
            if (time - merged[size - 1] > gap && old[i] - time > gap) {
                merged[size++] = time;
            }
        }
        merged[size++] = old[i];
    }
    mt_truncate(merged, size);
    timeline->times = merged;
    timeline->merged = old;
    return MT_OK;
}

mt_status mt_fbx_timeline_add_track(fbx_timeline *timeline, const mt_track *track) {
    MT_TRY(mt_resize(timeline->added, mt_count(track->times)));
    for (size_t i = 0; i < mt_count(track->times); i++) {
        timeline->added[i] = track->times[i];
    }
    return mt_fbx_timeline_add(timeline, timeline->added, mt_count(timeline->added));
}

mt_status mt_fbx_timeline_add_frames(fbx_timeline *timeline, double from, double to, double rate) {
    const double first = ceil(fmax(from, 0) * rate);
    const double span = floor(fmin(to, mt_last(timeline->times)) * rate) - first;
    if (!(span >= 0)) {
        return MT_OK;
    }
    const double stride = floor(span / FBX_MAX_FRAMES) + 1;
    const int count = (int)(span / stride) + 1;
    MT_TRY(mt_resize(timeline->added, (size_t)count));
    for (int i = 0; i < count; i++) {
        timeline->added[i] = (first + i * stride) / rate;
    }
    return mt_fbx_timeline_add(timeline, timeline->added, (size_t)count);
}

void mt_fbx_timeline_free(fbx_timeline *timeline) {
    mt_release(timeline->times);
    mt_release(timeline->added);
    mt_release(timeline->merged);
}

mt_status mt_fbx_timeline_start_track(const fbx_timeline *timeline, mt_track *track) {
    const size_t count = mt_count(timeline->times);
    MT_TRY(mt_resize(track->times, count));
    for (size_t i = 0; i < count; i++) {
        track->times[i] = (float)timeline->times[i];
    }
    return mt_resize(track->values, count * mt_channel_floats(track->channel));
}
