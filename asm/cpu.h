/* The instruction sets in this build, and whether this CPU runs them. */
#ifndef FX_ASM_CPU_H
#define FX_ASM_CPU_H

/* X(FX_ISA of its kernels, suffix of its fx_isa, whether the CPU has it), from the slowest up. */
#if defined(__x86_64__) || defined(__i386__)
/* The Makefile says which sets are on offer: FX_WITH_isa is 1 or 0. */
#define FX_IF_0(...)
#define FX_IF_1(...) __VA_ARGS__
#define FX_IF_IS(flag) FX_IF_##flag
#define FX_IF(flag) FX_IF_IS(flag)
#define FX_CPU_HAS(feature) __builtin_cpu_supports(feature)
#define FX_CPU_HAS_AVX2 (FX_CPU_HAS("avx2") && FX_CPU_HAS("bmi") && FX_CPU_HAS("bmi2"))
#define FX_CPU_HAS_AVX512                                                                          \
    (FX_CPU_HAS_AVX2 && FX_CPU_HAS("avx512bw") && FX_CPU_HAS("avx512vl") &&                        \
     FX_CPU_HAS("avx512dq") && FX_CPU_HAS("avx512cd"))
/* clang-format off */
#define FX_EACH_ISA(X)                                                                             \
    X(scalar, SCALAR, FX_WITH_scalar)                                                              \
    FX_IF(FX_WITH_mmx)(X(mmx, MMX, true)) /* the oldest target is a Pentium III */                 \
    FX_IF(FX_WITH_sse2)(X(sse2, SSE2, FX_CPU_HAS("sse2")))                                         \
    FX_IF(FX_WITH_sse41)(X(sse41, SSE41, FX_CPU_HAS("sse4.1")))                                    \
    FX_IF(FX_WITH_avx2)(X(avx2, AVX2, FX_CPU_HAS_AVX2))                                            \
    FX_IF(FX_WITH_avx512)(X(avx512, AVX512, FX_CPU_HAS_AVX512))
/* clang-format on */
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
