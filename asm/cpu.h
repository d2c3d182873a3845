/* The instruction sets in this build, and whether this CPU runs them. */
#ifndef FX_ASM_CPU_H
#define FX_ASM_CPU_H

/* X(FX_ISA of its kernels, suffix of its fx_isa, whether the CPU has it), from the slowest up. */
#if defined(__x86_64__) || defined(__i386__)
#define FX_CPU_HAS(feature) __builtin_cpu_supports(feature)
#define FX_CPU_HAS_AVX2 (FX_CPU_HAS("avx2") && FX_CPU_HAS("bmi") && FX_CPU_HAS("bmi2"))
#if defined(__i386__) && !defined(__clang__)
#define FX_ISA_IF_MMX(X) X(mmx, MMX, FX_CPU_HAS("mmx") && FX_CPU_HAS("sse"))
#else
#define FX_ISA_IF_MMX(X)
#endif
#define FX_EACH_ISA(X)                                                                             \
    X(scalar, SCALAR, true)                                                                        \
    FX_ISA_IF_MMX(X)                                                                               \
    X(sse2, SSE2, FX_CPU_HAS("sse2"))                                                              \
    X(sse41, SSE41, FX_CPU_HAS("sse4.1"))                                                          \
    X(avx2, AVX2, FX_CPU_HAS_AVX2)                                                                 \
    X(avx512, AVX512,                                                                              \
      FX_CPU_HAS_AVX2 &&FX_CPU_HAS("avx512bw") && FX_CPU_HAS("avx512vl") &&                        \
          FX_CPU_HAS("avx512dq") && FX_CPU_HAS("avx512cd"))
#elif defined(__AARCH64EL__)
#define FX_EACH_ISA(X) X(scalar, SCALAR, true) X(neon, NEON, true)
#elif defined(__ARMEL__)
#include <sys/auxv.h>
#define FX_EACH_ISA(X)                                                                             \
    X(scalar, SCALAR, true) X(neon, NEON, (getauxval(AT_HWCAP) & HWCAP_ARM_NEON) != 0)
#elif defined(__wasm__)
/* A module cannot ask: an engine without SIMD128 refuses to load it. */
#define FX_EACH_ISA(X) X(scalar, SCALAR, true) X(simd128, SIMD128, true)
#else
#define FX_EACH_ISA(X) X(scalar, SCALAR, true)
#endif

#endif
