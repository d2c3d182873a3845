/* Counting and listing bits, and the compiler hints that kernels use. */
#ifndef FX_ASM_BITS_H
#define FX_ASM_BITS_H

#include <stdint.h>
#include <string.h>

/* What a small build compiles for size keeps one copy of each loop, not one for each case. */
#if defined(FX_SMALL) && defined(__OPTIMIZE_SIZE__)
#define FX_INLINE static inline
#define FX_UNROLL
#else
#define FX_INLINE static inline __attribute__((always_inline))
#define FX_UNROLL _Pragma("GCC unroll 16")
#endif
#define FX_RARELY(condition) __builtin_expect(!!(condition), 0)

/* Hides how a value was made, so that the compiler keeps it as it is and does not rework the sums
 * that use it. */
#define FX_OPAQUE_TO_COMPILER(variable) __asm__("" : "+r"(variable))

/* The most lanes that any vector has. Arrays that kernels walk are padded to a multiple of it. */
#define FX_MAX_LANES 32

/* For each byte: how many bits are set, and their places, a byte each from the lowest up. */
extern const uint8_t fx_bit_counts[256];
extern const uint64_t fx_bit_places[256 + 3]; /* padded, for the widest load */

/* These four want a bit set. */
FX_INLINE int fx_bit_length(uint32_t x)
{
    return 32 - __builtin_clz(x);
}

FX_INLINE int fx_bit_length64(uint64_t x)
{
    return 64 - __builtin_clzll(x);
}

FX_INLINE int fx_lowest_bit(uint64_t x)
{
    if (sizeof(void *) < 8) /* where the builtin is a call */
        return (uint32_t)x ? __builtin_ctz((uint32_t)x) : 32 + __builtin_ctz((uint32_t)(x >> 32));
    return __builtin_ctzll(x);
}

FX_INLINE int fx_take_lowest_bit(uint64_t *x)
{
    int place = fx_lowest_bit(*x);
    *x &= *x - 1;
    return place;
}

/* Compilers turn this into one instruction where there is one, and into no library call. */
FX_INLINE int fx_count_bits(uint64_t x)
{
    x -= x >> 1 & 0x5555555555555555u;
    x = (x & 0x3333333333333333u) + (x >> 2 & 0x3333333333333333u);
    return (int)(((x + (x >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u >> 56);
}

#endif
