/* An open OpenCL device, with the memory that batches of poses pass through. */
#ifndef MT_SKIN_GPU_DEVICE_H
#define MT_SKIN_GPU_DEVICE_H

#include "base/os.h"
#include "skin/gpu/opencl.h"

#include <meshtool/skin.h>

/* The kernel's arguments are the mesh's arrays, then a batch's, each in this order. */
typedef enum mt_mesh_array {
    MT_MESH_POSITIONS,
    MT_MESH_NORMALS,
    MT_MESH_TANGENTS,
    MT_MESH_BINDINGS,
    MT_MESH_EXTRA_STARTS,
    MT_MESH_EXTRAS,
    MT_MESH_BLENDINGS,
    MT_MESH_MORPH_STARTS,
    MT_MESH_MORPHS,
    MT_MESH_ARRAY_COUNT
} mt_mesh_array;

typedef enum mt_batch_array {
    MT_BATCH_JOINTS,
    MT_BATCH_MORPH_WEIGHTS,
    MT_BATCH_POSITIONS, /* this and the rest come back */
    MT_BATCH_NORMALS,
    MT_BATCH_TANGENTS,
    MT_BATCH_BOXES,
    MT_BATCH_ARRAY_COUNT
} mt_batch_array;

/* A buffer on the device, and one of the same size in pinned host memory. */
typedef struct mt_batch_buffer {
    cl_mem on_device, on_host;
    void *data; /* `on_host`, mapped */
    size_t capacity;
} mt_batch_buffer;

/* Each of two queues holds one batch, so that copying and computing overlap. */
typedef struct mt_batch_queue {
    cl_command_queue commands;
    mt_batch_buffer transfers[MT_BATCH_ARRAY_COUNT];
} mt_batch_queue;

struct mt_device {
    mt_opencl cl;
    cl_device_id id;
    cl_context context;
    cl_program program;
    size_t group_size;
    mt_lock lock; /* held for a job, which uses all that follows */
    cl_kernel kernel;
    mt_batch_queue queues[2];
};

struct mt_gpu_skinner {
    mt_device *device;
    cl_mem arrays[MT_MESH_ARRAY_COUNT]; /* NULL for those that the mesh lacks */
};

/* Makes room for `size` bytes in one of an idle queue's arrays. What it held is lost. */
mt_status mt_batch_queue_reserve(const mt_device *device, mt_batch_queue *queue,
                                 mt_batch_array array, size_t size, const mt_context *context);

#endif
