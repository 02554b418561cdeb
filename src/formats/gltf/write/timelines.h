/* The times of keys, which channels share where they can. */
#ifndef MT_FORMATS_GLTF_WRITE_TIMELINES_H
#define MT_FORMATS_GLTF_WRITE_TIMELINES_H

#include "formats/gltf/write/writer.h"

/* The caller releases `common`. */
typedef struct mt_gltf_timelines {
    mt_gltf_writer *writer;
    float *common;       /* each time at which one of the clip's moving, linear tracks has a key */
    size_t moving_count; /* of those tracks */
} mt_gltf_timelines;

/* Gives an accessor with these times, which is written unless there is one. */
mt_status mt_gltf_write_times(mt_gltf_writer *writer, const float *times, uint32_t *accessor);

/* Call with a clip's fitted tracks, before any of them is shrunk. */
mt_status mt_gltf_find_common_times(mt_gltf_timelines *timelines, const mt_track *tracks);

/* Gives a node's track the keys that take the fewest bytes, counting any times that it would need
 * for itself: the keys that it has, only those that it needs, or one at each common time. */
mt_status mt_gltf_shrink_track(mt_gltf_timelines *timelines, mt_track *track);

#endif
