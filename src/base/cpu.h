/* Choosing among kernels at run time. */
#ifndef MT_BASE_CPU_H
#define MT_BASE_CPU_H

#include <meshtool/core.h>

#ifdef __x86_64__
#define MT_HAVE_AVX2 1
/* Marks one function. Compiling a whole file with -mavx would change cglm's alignments. */
#define MT_TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,f16c,fma,popcnt")))
#endif

#ifdef __aarch64__
#define MT_HAVE_NEON 1
#endif

#define MT_ALWAYS_INLINE static inline __attribute__((always_inline))

/* The kernel to run: one that this CPU has, and never MT_KERNEL_AUTO. */
mt_kernel mt_kernel_of(const mt_context *context);

#endif
