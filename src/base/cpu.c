#include "base/cpu.h"

bool mt_kernel_available(mt_kernel kernel) {
#ifdef MT_HAVE_AVX2
    if (kernel == MT_KERNEL_AVX512) {
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl");
    }
    if (kernel == MT_KERNEL_AVX2) {
        /* Every CPU with these also has MT_TARGET_AVX2's other extensions, which are older. */
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
               __builtin_cpu_supports("fma");
    }
#endif
#ifdef MT_HAVE_NEON
    if (kernel == MT_KERNEL_NEON) {
        return true;
    }
#endif
    return kernel == MT_KERNEL_AUTO || kernel == MT_KERNEL_SCALAR;
}

mt_kernel mt_kernel_of(const mt_context *context) {
    mt_kernel kernel = context ? context->kernel : MT_KERNEL_AUTO;
    if (kernel == MT_KERNEL_AUTO || mt_uses_avx512(context)) {
        kernel = mt_kernel_available(MT_KERNEL_AVX2) ? MT_KERNEL_AVX2 : MT_KERNEL_NEON;
    }
    return mt_kernel_available(kernel) ? kernel : MT_KERNEL_SCALAR;
}

bool mt_uses_avx512(const mt_context *context) {
    const mt_kernel kernel = context ? context->kernel : MT_KERNEL_AUTO;
    return (kernel == MT_KERNEL_AUTO || kernel == MT_KERNEL_AVX512) &&
           mt_kernel_available(MT_KERNEL_AVX512);
}
