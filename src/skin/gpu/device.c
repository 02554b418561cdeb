/* Choosing an OpenCL device, and compiling the kernel for it. */
#include "skin/gpu/device.h"

#include "base/array.h"
#include "skin/gpu/launch.h"

enum { MAX_PLATFORMS = 32 };

static const unsigned char kernel_text[] = {
#include "skin/gpu/kernel_text.inc"
    0};

/* Leaves `id` NULL if there is no device of these types. A platform that fails to answer is passed
 * over, so that one broken driver does not hide the others; `error` remembers it. */
static void find_device(mt_device *device, const cl_platform_id *platforms, cl_uint count,
                        cl_bitfield types, cl_int *error) {
    for (cl_uint i = 0; i < count && !device->id; i++) {
        const cl_int answer = device->cl.GetDeviceIDs(platforms[i], types, 1, &device->id, NULL);
        if (answer != CL_SUCCESS) {
            device->id = NULL;
            *error = answer == CL_DEVICE_NOT_FOUND ? *error : answer;
        }
    }
}

static mt_status choose_device(mt_device *device, bool *is_gpu, const mt_context *context) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    cl_int error = device->cl.GetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    count = error == CL_SUCCESS ? MT_MIN(count, MAX_PLATFORMS) : 0;
    find_device(device, platforms, count, CL_DEVICE_TYPE_GPU, &error);
    *is_gpu = device->id != NULL;
    find_device(device, platforms, count, CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CPU, &error);
    if (device->id) {
        return MT_OK;
    }
    if (error != CL_PLATFORM_NOT_FOUND_KHR) {
        MT_TRY(mt_opencl_check(error, "it was being looked for", context));
    }
    return mt_fail(context, MT_E_NO_DEVICE, MT_NOWHERE,
                   "there is no OpenCL device; install your GPU's driver");
}

/* Warns of a device that is not what was hoped for, and tells how it rounds. */
static mt_status inspect_device(const mt_device *device, bool is_gpu, cl_bitfield *rounding,
                                const mt_context *context) {
    char name[1024] = "";
    MT_TRY(mt_opencl_check(
        device->cl.GetDeviceInfo(device->id, CL_DEVICE_NAME, sizeof name - 1, name, NULL),
        "giving its name", context));
    MT_TRY(mt_opencl_check(device->cl.GetDeviceInfo(device->id, CL_DEVICE_SINGLE_FP_CONFIG,
                                                    sizeof *rounding, rounding, NULL),
                           "describing its arithmetic", context));
    if (!is_gpu) {
        mt_warn(context, MT_W_NOT_A_GPU, MT_NOWHERE, "OpenCL has no GPU, so skinning runs on '%s'",
                name);
    }
    const cl_bitfield exact =
        CL_FP_DENORM | CL_FP_ROUND_TO_NEAREST | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    if ((*rounding & exact) != exact) {
        mt_warn(context, MT_W_INEXACT_DEVICE, MT_NOWHERE,
                "'%s' does not round as a CPU does, so the last digits of results may differ",
                name);
    }
    return MT_OK;
}

static mt_status report_build_failure(const mt_device *device, cl_int error,
                                      const mt_context *context) {
    const mt_opencl *cl = &device->cl;
    size_t size = 0;
    cl_int asked =
        cl->GetProgramBuildInfo(device->program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    MT_TRY(mt_allocated(log));
    if (asked == CL_SUCCESS) {
        asked = cl->GetProgramBuildInfo(device->program, device->id, CL_PROGRAM_BUILD_LOG, size,
                                        log, NULL);
    }
    const mt_status status =
        mt_fail(context, MT_E_DEVICE_FAILED, MT_NOWHERE,
                "the OpenCL device cannot compile the kernel (error %d): %.600s", error,
                asked == CL_SUCCESS ? log : "it gives no reason");
    free(log);
    return status;
}

static mt_status build_kernel(mt_device *device, cl_bitfield rounding, const mt_context *context) {
    const mt_opencl *cl = &device->cl;
    const char *text = (const char *)kernel_text;
    const char *options = rounding & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
                              ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
                              : "-cl-std=CL1.2 -w";
    cl_int error;
    device->program = cl->CreateProgramWithSource(device->context, 1, &text, NULL, &error);
    MT_TRY(mt_opencl_check(error, "reading the kernel", context));
    error = cl->BuildProgram(device->program, 1, &device->id, options, NULL, NULL);
    if (error != CL_SUCCESS) {
        return report_build_failure(device, error, context);
    }
    device->kernel = cl->CreateKernel(device->program, "skin", &error);
    MT_TRY(mt_opencl_check(error, "loading the kernel", context));

    size_t largest = 0;
    error = cl->GetKernelWorkGroupInfo(device->kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                       sizeof largest, &largest, NULL);
    device->group_size = MT_MAX_GROUP_SIZE;
    while (device->group_size > MT_MAX(largest, 1)) {
        device->group_size /= 2;
    }
    return mt_opencl_check(error, "sizing work-groups", context);
}

static mt_status open_device(mt_device *device, const mt_context *context) {
    bool is_gpu = false;
    cl_bitfield rounding = 0;
    MT_TRY(mt_opencl_load(&device->cl, context));
    MT_TRY(choose_device(device, &is_gpu, context));
    MT_TRY(inspect_device(device, is_gpu, &rounding, context));

    cl_int error;
    device->context = device->cl.CreateContext(NULL, 1, &device->id, NULL, NULL, &error);
    MT_TRY(mt_opencl_check(error, "starting", context));
    for (size_t i = 0; i < MT_LENGTH(device->queues); i++) {
        device->queues[i].commands =
            device->cl.CreateCommandQueue(device->context, device->id, 0, &error);
        MT_TRY(mt_opencl_check(error, "making a queue", context));
    }
    return build_kernel(device, rounding, context);
}

mt_status mt_device_open(const mt_context *context, mt_device **device) {
    *device = malloc(sizeof **device);
    MT_TRY(mt_allocated(*device));
    **device = (mt_device){.lock = MT_NEW_LOCK};
    const mt_status status = open_device(*device, context);
    if (status != MT_OK) {
        mt_device_free(*device);
        *device = NULL;
    }
    return status;
}

/* Carries on past an error, and returns one if there was any. */
static cl_int release_transfer(const mt_opencl *cl, cl_command_queue queue,
                               mt_batch_buffer *transfer) {
    cl_int errors[4] = {CL_SUCCESS};
    if (transfer->data) {
        errors[0] =
            cl->EnqueueUnmapMemObject(queue, transfer->on_host, transfer->data, 0, NULL, NULL);
        errors[1] = cl->Finish(queue);
    }
    errors[2] = transfer->on_host ? cl->ReleaseMemObject(transfer->on_host) : CL_SUCCESS;
    errors[3] = transfer->on_device ? cl->ReleaseMemObject(transfer->on_device) : CL_SUCCESS;
    *transfer = (mt_batch_buffer){0};
    return MT_MIN(MT_MIN(errors[0], errors[1]),
                  MT_MIN(errors[2], errors[3])); /* all are negative */
}

mt_status mt_batch_queue_reserve(const mt_device *device, mt_batch_queue *queue,
                                 mt_batch_array array, size_t size, const mt_context *context) {
    const mt_opencl *cl = &device->cl;
    mt_batch_buffer *transfer = &queue->transfers[array];
    if (size <= transfer->capacity) {
        return MT_OK;
    }
    cl_int error = release_transfer(cl, queue->commands, transfer);
    MT_TRY(mt_opencl_check(error, "freeing memory", context));
    transfer->on_device = cl->CreateBuffer(device->context, CL_MEM_READ_WRITE, size, NULL, &error);
    MT_TRY(mt_opencl_check(error, "making room for a batch of poses", context));
    transfer->on_host =
        cl->CreateBuffer(device->context, CL_MEM_ALLOC_HOST_PTR, size, NULL, &error);
    MT_TRY(mt_opencl_check(error, "making room for a batch of poses", context));
    transfer->data =
        cl->EnqueueMapBuffer(queue->commands, transfer->on_host, true, CL_MAP_READ | CL_MAP_WRITE,
                             0, size, 0, NULL, NULL, &error);
    MT_TRY(mt_opencl_check(error, "mapping memory", context));
    transfer->capacity = size;
    return MT_OK;
}

/* A release that fails changes no result, and leaves nothing else to try. */
void mt_device_free(mt_device *device) {
    if (!device) {
        return;
    }
    const mt_opencl *cl = &device->cl;
    for (size_t i = 0; i < MT_LENGTH(device->queues) && device->queues[i].commands; i++) {
        mt_batch_queue *queue = &device->queues[i];
        for (int array = 0; array < MT_BATCH_ARRAY_COUNT; array++) {
            (void)release_transfer(cl, queue->commands, &queue->transfers[array]);
        }
        (void)cl->ReleaseCommandQueue(queue->commands);
    }
    if (device->kernel) {
        (void)cl->ReleaseKernel(device->kernel);
    }
    if (device->program) {
        (void)cl->ReleaseProgram(device->program);
    }
    if (device->context) {
        (void)cl->ReleaseContext(device->context);
    }
    free(device);
}
