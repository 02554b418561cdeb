/* Files of nothing but positions, for any number of poses: NumPy's .npy, and .pc2. */
#ifndef MT_FORMATS_POINT_CACHE_H
#define MT_FORMATS_POINT_CACHE_H

#include <meshtool/buffers.h>

/* Takes the job's mesh, skinner, poses, path and options. Memory does not grow with the poses. */
mt_status mt_point_cache_write(const mt_blob_job *job, const mt_context *context);

#endif
