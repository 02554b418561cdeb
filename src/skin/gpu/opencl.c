/* Finding OpenCL's functions at run time. */
#include "skin/gpu/opencl.h"

#include "base/array.h"

#include <dlfcn.h>

#define FUNCTION(member)                                                                           \
    { "cl" #member, offsetof(mt_opencl, member) }

static const struct {
    const char *name;
    size_t offset;
} functions[] = {
    FUNCTION(GetPlatformIDs),
    FUNCTION(GetDeviceIDs),
    FUNCTION(GetDeviceInfo),
    FUNCTION(CreateContext),
    FUNCTION(CreateCommandQueue),
    FUNCTION(CreateProgramWithSource),
    FUNCTION(BuildProgram),
    FUNCTION(GetProgramBuildInfo),
    FUNCTION(CreateKernel),
    FUNCTION(GetKernelWorkGroupInfo),
    FUNCTION(SetKernelArg),
    FUNCTION(CreateBuffer),
    FUNCTION(EnqueueMapBuffer),
    FUNCTION(EnqueueUnmapMemObject),
    FUNCTION(EnqueueWriteBuffer),
    FUNCTION(EnqueueReadBuffer),
    FUNCTION(EnqueueNDRangeKernel),
    FUNCTION(Flush),
    FUNCTION(Finish),
    FUNCTION(ReleaseMemObject),
    FUNCTION(ReleaseKernel),
    FUNCTION(ReleaseProgram),
    FUNCTION(ReleaseCommandQueue),
    FUNCTION(ReleaseContext),
};

_Static_assert(MT_LENGTH(functions) * sizeof(void *) == sizeof(mt_opencl), "one for each member");

mt_status mt_opencl_load(mt_opencl *cl, const mt_context *context) {
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        return mt_fail(context, MT_E_NO_DEVICE, MT_NOWHERE,
                       "there is no OpenCL device, as OpenCL is not installed (%s); install your "
                       "GPU's driver, or use --device cpu",
                       dlerror());
    }
    for (size_t i = 0; i < MT_LENGTH(functions); i++) {
        void *function = dlsym(library, functions[i].name);
        if (!function) {
            return mt_fail(context, MT_E_NO_DEVICE, MT_NOWHERE,
                           "the OpenCL library lacks %s, which version 1.2 has", functions[i].name);
        }
        memcpy((char *)cl + functions[i].offset, &function, sizeof function);
    }
    return MT_OK;
}
