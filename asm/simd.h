/* What the compiler's vector extensions can say for any SIMD instruction set. The including header
 * defines V_BYTES first, and the remaining operations of scalar.h afterwards. */
#ifndef FX_ASM_SIMD_H
#define FX_ASM_SIMD_H

#define V16_LANES (V_BYTES / 2)
#define V32_LANES (V_BYTES / 4)

typedef uint16_t v16 __attribute__((vector_size(V_BYTES)));
typedef uint32_t v32 __attribute__((vector_size(V_BYTES)));
typedef int16_t v16_signed __attribute__((vector_size(V_BYTES)));
typedef int32_t v32_signed __attribute__((vector_size(V_BYTES)));
typedef v16 v16_unaligned __attribute__((aligned(1)));
typedef v32 v32_unaligned __attribute__((aligned(1)));

/* clang-format off */
FX_INLINE v16 v16_splat(int x) { return (v16){0} + (uint16_t)x; }
FX_INLINE v16 v16_load(const void *p) { v16 v; memcpy(&v, p, sizeof v); return v; }
/* A typed store, unlike memcpy, lets the compiler keep pointers and counts in registers. */
FX_INLINE void v16_store(void *p, v16 v) { *(v16_unaligned *)p = v; }
FX_INLINE v16 v16_shl(v16 a, int n) { return a << n; }
FX_INLINE v16 v16_shr_u(v16 a, int n) { return a >> n; }
FX_INLINE v16 v16_shr_s(v16 a, int n) { return (v16)((v16_signed)a >> n); }
FX_INLINE v16 v16_mul(v16 a, v16 b) { return a * b; }
FX_INLINE v16 v16_less_s(v16 a, v16 b) { return (v16)((v16_signed)a < (v16_signed)b); }
FX_INLINE v16 v16_equal(v16 a, v16 b) { return (v16)(a == b); }

FX_INLINE v32 v32_splat(uint32_t x) { return (v32){0} + x; }
FX_INLINE v32 v32_load(const void *p) { v32 v; memcpy(&v, p, sizeof v); return v; }
FX_INLINE void v32_store(void *p, v32 v) { *(v32_unaligned *)p = v; }
FX_INLINE v32 v32_shl(v32 a, int n) { return a << n; }
FX_INLINE v32 v32_shr_u(v32 a, int n) { return a >> n; }
FX_INLINE v32 v32_shr_s(v32 a, int n) { return (v32)((v32_signed)a >> n); }
FX_INLINE v32 v32_mul(v32 a, v32 b) { return a * b; }
FX_INLINE v32 v32_less_s(v32 a, v32 b) { return (v32)((v32_signed)a < (v32_signed)b); }
FX_INLINE v32 v32_equal(v32 a, v32 b) { return (v32)(a == b); }
/* clang-format on */

#endif
