/* Finding OpenCL's functions at run time. */
#include "skin/gpu/opencl.h"

#include "base/array.h"
#include "base/library.h"
#include "libraries.h"

#define FUNCTION(member) MT_SYMBOL(mt_opencl, member, cl##member)

static const mt_symbol functions[] = {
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

/* To the user, a machine without OpenCL is a machine without a device. */
static void report_no_device(void *context, const mt_diagnostic *cause) {
    mt_report_error(context, MT_E_NO_DEVICE, MT_NOWHERE,
                    "there is no OpenCL device; install your GPU's driver (%s)", cause->message);
}

mt_status mt_opencl_load(mt_opencl *cl, const mt_context *context) {
    static const mt_library library = MT_LIBRARY_OPENCL;
    const mt_context explaining = {.on_diagnostic = report_no_device, .user = (void *)context};
    return mt_library_load(&library, "OpenCL", functions, MT_LENGTH(functions), cl, &explaining);
}
