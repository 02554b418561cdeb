/* The times at which a clip is sampled. */
#ifndef MT_FORMATS_FBX_ANIMATION_TIMELINE_H
#define MT_FORMATS_FBX_ANIMATION_TIMELINE_H

#include "rig/rig.h"

enum {
    FBX_MAX_FRAMES = 1 << 18, /* a longer span is sampled at fewer frames than it has */
    FBX_BYTES_PER_SAMPLE = 32 /* what one counts for against the file's allowance */
};

/* Zeroed is ready to begin. */
typedef struct fbx_timeline {
    double *times; /* seconds, from 0 to the clip's end, and far enough apart to differ as floats */
    double *added, *merged;
} fbx_timeline;

/* Starts afresh, with the two ends. */
mt_status mt_fbx_timeline_begin(fbx_timeline *timeline, double duration);

/* These leave out what lies outside the clip, or next to a time that is there already. */
mt_status mt_fbx_timeline_add(fbx_timeline *timeline, const double *ascending, size_t count);
mt_status mt_fbx_timeline_add_track(fbx_timeline *timeline, const mt_track *track);
mt_status mt_fbx_timeline_add_frames(fbx_timeline *timeline, double from, double to, double rate);

void mt_fbx_timeline_free(fbx_timeline *timeline);

/* Gives the track these times, and room for its channel's values. */
mt_status mt_fbx_timeline_start_track(const fbx_timeline *timeline, mt_track *track);

#endif
