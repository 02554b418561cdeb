/* Choosing among kernels at run time. */
#ifndef MT_BASE_CPU_H
#define MT_BASE_CPU_H

#include <meshtool/core.h>

#ifdef __x86_64__
#define MT_HAVE_AVX2 1
/* Marks one function. Compiling a whole file with -mavx would change cglm's alignments. */
#define MT_TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,f16c,fma,popcnt")))
#define MT_TARGET_AVX512 __attribute__((target("avx512f,avx512dq,avx512vl,bmi,bmi2,fma")))
#endif

#ifdef __aarch64__
#define MT_HAVE_NEON 1
#endif

#define MT_ALWAYS_INLINE static inline __attribute__((always_inline))

/* The kernel to run: one that this CPU has, and never MT_KERNEL_AUTO. MT_KERNEL_AVX512 reads as
 * MT_KERNEL_AVX2, and the little code that gains from the difference asks mt_uses_avx512. */
mt_kernel mt_kernel_of(const mt_context *context);
bool mt_uses_avx512(const mt_context *context);

#endif
