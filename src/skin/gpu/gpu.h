/* Skinning on an OpenCL device. */
#ifndef MT_SKIN_GPU_GPU_H
#define MT_SKIN_GPU_GPU_H

#include "skin/output.h"

typedef struct mt_gpu_skinner mt_gpu_skinner;

/* Uploads the skinner's mesh, which has at least one vertex. */
mt_status mt_gpu_skinner_create(mt_device *device, const mt_skinner *skinner,
                                const mt_context *context, mt_gpu_skinner **gpu);
void mt_gpu_skinner_free(mt_gpu_skinner *gpu);

/* As mt_cpu_skin. Jobs on one device take turns. */
mt_status mt_gpu_skin(const mt_skin_job *job, mt_skin_findings *findings,
                      const mt_context *context);

#endif
