/* The part of OpenCL 1.2 that meshtool calls. It is declared here and loaded at run time, so that
 * neither building nor running meshtool needs OpenCL. */
#ifndef MT_SKIN_GPU_OPENCL_H
#define MT_SKIN_GPU_OPENCL_H

#include "base/report.h"

typedef struct cl_platform_object *cl_platform_id;
typedef struct cl_device_object *cl_device_id;
typedef struct cl_context_object *cl_context;
typedef struct cl_queue_object *cl_command_queue;
typedef struct cl_program_object *cl_program;
typedef struct cl_kernel_object *cl_kernel;
typedef struct cl_mem_object *cl_mem;
typedef struct cl_event_object *cl_event;
typedef int32_t cl_int;
typedef uint32_t cl_uint;
typedef uint64_t cl_bitfield;

enum {
    CL_SUCCESS = 0,
    CL_DEVICE_NOT_FOUND = -1,
    CL_PLATFORM_NOT_FOUND_KHR = -1001,

    CL_DEVICE_TYPE_CPU = 1 << 1,
    CL_DEVICE_TYPE_GPU = 1 << 2,
    CL_DEVICE_TYPE_ACCELERATOR = 1 << 3,

    CL_DEVICE_SINGLE_FP_CONFIG = 0x101B,
    CL_DEVICE_NAME = 0x102B,
    CL_PROGRAM_BUILD_LOG = 0x1183,
    CL_KERNEL_WORK_GROUP_SIZE = 0x11B0,

    CL_FP_DENORM = 1 << 0,
    CL_FP_ROUND_TO_NEAREST = 1 << 2,
    CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7,

    CL_MEM_READ_WRITE = 1 << 0,
    CL_MEM_READ_ONLY = 1 << 2,
    CL_MEM_ALLOC_HOST_PTR = 1 << 4,
    CL_MEM_COPY_HOST_PTR = 1 << 5,

    CL_MAP_READ = 1 << 0,
    CL_MAP_WRITE = 1 << 1
};

/* Each member is the function of that name with "cl" before it. */
typedef struct mt_opencl {
    cl_int (*GetPlatformIDs)(cl_uint capacity, cl_platform_id *, cl_uint *count);
    cl_int (*GetDeviceIDs)(cl_platform_id, cl_bitfield types, cl_uint capacity, cl_device_id *,
                           cl_uint *count);
    cl_int (*GetDeviceInfo)(cl_device_id, cl_uint what, size_t size, void *value, size_t *needed);
    cl_context (*CreateContext)(const intptr_t *properties, cl_uint count, const cl_device_id *,
                                void (*notify)(void), void *user, cl_int *error);
    cl_command_queue (*CreateCommandQueue)(cl_context, cl_device_id, cl_bitfield properties,
                                           cl_int *error);
    cl_program (*CreateProgramWithSource)(cl_context, cl_uint count, const char **texts,
                                          const size_t *lengths, cl_int *error);
    cl_int (*BuildProgram)(cl_program, cl_uint count, const cl_device_id *, const char *options,
                           void (*notify)(void), void *user);
    cl_int (*GetProgramBuildInfo)(cl_program, cl_device_id, cl_uint what, size_t size, void *value,
                                  size_t *needed);
    cl_kernel (*CreateKernel)(cl_program, const char *name, cl_int *error);
    cl_int (*GetKernelWorkGroupInfo)(cl_kernel, cl_device_id, cl_uint what, size_t size,
                                     void *value, size_t *needed);
    cl_int (*SetKernelArg)(cl_kernel, cl_uint index, size_t size, const void *value);
    cl_mem (*CreateBuffer)(cl_context, cl_bitfield flags, size_t size, void *host, cl_int *error);
    void *(*EnqueueMapBuffer)(cl_command_queue, cl_mem, cl_uint blocking, cl_bitfield flags,
                              size_t offset, size_t size, cl_uint waits, const cl_event *after,
                              cl_event *done, cl_int *error);
    cl_int (*EnqueueUnmapMemObject)(cl_command_queue, cl_mem, void *mapped, cl_uint waits,
                                    const cl_event *after, cl_event *done);
    cl_int (*EnqueueWriteBuffer)(cl_command_queue, cl_mem, cl_uint blocking, size_t offset,
                                 size_t size, const void *from, cl_uint waits,
                                 const cl_event *after, cl_event *done);
    cl_int (*EnqueueReadBuffer)(cl_command_queue, cl_mem, cl_uint blocking, size_t offset,
                                size_t size, void *to, cl_uint waits, const cl_event *after,
                                cl_event *done);
    cl_int (*EnqueueNDRangeKernel)(cl_command_queue, cl_kernel, cl_uint dimensions,
                                   const size_t *offsets, const size_t *items,
                                   const size_t *group_sizes, cl_uint waits, const cl_event *after,
                                   cl_event *done);
    cl_int (*Flush)(cl_command_queue);
    cl_int (*Finish)(cl_command_queue);
    cl_int (*ReleaseMemObject)(cl_mem);
    cl_int (*ReleaseKernel)(cl_kernel);
    cl_int (*ReleaseProgram)(cl_program);
    cl_int (*ReleaseCommandQueue)(cl_command_queue);
    cl_int (*ReleaseContext)(cl_context);
} mt_opencl;

/* The library stays loaded for good, since drivers leave threads running in it. */
mt_status mt_opencl_load(mt_opencl *cl, const mt_context *context);

/* `doing` completes "the OpenCL device failed while ...". */
static inline mt_status mt_opencl_check(cl_int error, const char *doing,
                                        const mt_context *context) {
    if (error == CL_SUCCESS) {
        return MT_OK;
    }
    return mt_fail(context, MT_E_DEVICE_FAILED, MT_NOWHERE,
                   "the OpenCL device failed while %s (error %d)", doing, error);
}

#endif
