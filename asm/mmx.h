/* MMX, with the integer instructions that the Pentium III added to it.
 *
 * Compilers no longer make MMX code from vector types: `a + b` on 8 bytes goes through the general
 * registers, some twenty instructions for one. But SSE2 is MMX at twice the width, with as many
 * registers. So these kernels are compiled for SSE2, with vectors of which only the low 8 bytes
 * mean anything, and asm/mmx.awk renames the registers in the compiler's output. It refuses any
 * instruction whose low half is not what MMX would give, and adds the emms that the x87 needs.
 * Whatever moves data between lanes is inline assembly here, already in MMX's meaning. */
#ifndef FX_ASM_MMX_H
#define FX_ASM_MMX_H

#include <emmintrin.h>

#define V16_LANES 4
#define V32_LANES 2

typedef uint16_t v16 __attribute__((vector_size(16)));
typedef uint32_t v32 __attribute__((vector_size(16)));
typedef int16_t v16_signed __attribute__((vector_size(16)));
typedef int32_t v32_signed __attribute__((vector_size(16)));

/* clang-format off */
#define MMX_BINARY(type, name, instruction) \
    FX_INLINE type name(type a, type b) { __asm__(#instruction " %1, %0" : "+x"(a) : "xm"(b)); return a; }
#define MMX_COMMUTING(type, name, instruction) \
    FX_INLINE type name(type a, type b) { type r; __asm__(#instruction " %2, %0" : "=x"(r) : "%0"(a), "xm"(b)); return r; }
#define MMX_SHUFFLE(v, order) \
    __extension__({ __typeof__(v) r_; __asm__("pshufw $" #order ", %1, %0" : "=x"(r_) : "xm"(v)); r_; })

MMX_COMMUTING(v16, v16_mul, pmullw)
MMX_COMMUTING(v16, v16_mulhi_u, pmulhuw)
MMX_COMMUTING(v16, v16_mulhi_s, pmulhw)
MMX_COMMUTING(v16, v16_add_sat_s, paddsw)
MMX_COMMUTING(v16, v16_add_sat_u, paddusw)
MMX_COMMUTING(v16, v16_min_s, pminsw)
MMX_COMMUTING(v16, v16_max_s, pmaxsw)
MMX_COMMUTING(v16, v16_equal, pcmpeqw)
MMX_COMMUTING(v16, mmx_average, pavgw)
MMX_COMMUTING(v32, v32_equal, pcmpeqd)
MMX_COMMUTING(v32, v32_dot_pairs, pmaddwd)
MMX_BINARY(v16, v16_sub_sat_s, psubsw)
MMX_BINARY(v16, v16_sub_sat_u, psubusw)
MMX_BINARY(v16, mmx_greater16, pcmpgtw)
MMX_BINARY(v32, mmx_greater32, pcmpgtd)
MMX_BINARY(v16, mmx_zip_low8, punpcklbw)
MMX_BINARY(v16, mmx_zip_low16, punpcklwd)
MMX_BINARY(v16, mmx_zip_high16, punpckhwd)
MMX_BINARY(v32, mmx_zip_low32, punpckldq)
MMX_BINARY(v32, mmx_zip_high32, punpckhdq)
MMX_BINARY(v16, mmx_pack16, packsswb)
MMX_BINARY(v32, mmx_pack32, packssdw)
MMX_BINARY(v32, mmx_shl, pslld)
MMX_BINARY(v32, mmx_shr_s, psrad)

/* ---- In and out */

typedef struct mmx_bytes { char bytes[8]; } __attribute__((may_alias)) mmx_bytes;

FX_INLINE v32 mmx_from(uint32_t x) { v32 v; __asm__("movd %1, %0" : "=x"(v) : "rm"(x)); return v; }
FX_INLINE uint32_t mmx_first(v32 v) { uint32_t x; __asm__("movd %1, %0" : "=rm"(x) : "x"(v)); return x; }
FX_INLINE uint32_t mmx_second(v32 v) { return mmx_first(MMX_SHUFFLE(v, 0xee)); }
FX_INLINE v32 mmx_join(uint32_t first, uint32_t second) { return mmx_zip_low32(mmx_from(first), mmx_from(second)); }
FX_INLINE uint32_t mmx_byte_signs(v16 v) { uint32_t x; __asm__("pmovmskb %1, %0" : "=r"(x) : "x"(v)); return x; }
FX_INLINE v16 mmx_load_half(const void *p) { uint32_t x; memcpy(&x, p, 4); return (v16)mmx_from(x); }

FX_INLINE v32 v32_load(const void *p) { v32 v; __asm__("movq %1, %0" : "=x"(v) : "m"(*(const mmx_bytes *)p)); return v; }
FX_INLINE v16 v16_load(const void *p) { return (v16)v32_load(p); }
/* Typed as the lanes are, so that the compiler keeps pointers and counts in registers. */
FX_INLINE void v16_store(void *p, v16 v) { __asm__("movq %1, %0" : "=m"(*(uint16_t (*)[4])p) : "x"(v)); }
FX_INLINE void v32_store(void *p, v32 v) { __asm__("movq %1, %0" : "=m"(*(uint32_t (*)[2])p) : "x"(v)); }
FX_INLINE v32 v32_splat(uint32_t x) { return __builtin_constant_p(x) ? (v32){0} + x : MMX_SHUFFLE(mmx_from(x), 0x44); }
FX_INLINE v16 v16_splat(int x) { return __builtin_constant_p(x) ? (v16){0} + (uint16_t)x : (v16)MMX_SHUFFLE(mmx_from((uint32_t)x), 0); }

/* ---- Lane by lane */

FX_INLINE v16 v16_shl(v16 a, int n) { return a << n; }
FX_INLINE v16 v16_shr_u(v16 a, int n) { return a >> n; }
FX_INLINE v16 v16_shr_s(v16 a, int n) { return (v16)((v16_signed)a >> n); }
FX_INLINE v32 v32_shl(v32 a, int n) { return a << n; }
FX_INLINE v32 v32_shr_u(v32 a, int n) { return a >> n; }
FX_INLINE v32 v32_shr_s(v32 a, int n) { return (v32)((v32_signed)a >> n); }

FX_INLINE v16 v16_less_s(v16 a, v16 b) { return mmx_greater16(b, a); }
FX_INLINE v32 v32_less_s(v32 a, v32 b) { return mmx_greater32(b, a); }
FX_INLINE v16 v16_select(v16 mask, v16 yes, v16 no) { return no ^ (mask & (yes ^ no)); }
FX_INLINE v32 v32_select(v32 mask, v32 yes, v32 no) { return no ^ (mask & (yes ^ no)); }
FX_INLINE v16 v16_min_u(v16 a, v16 b) { return a - v16_sub_sat_u(a, b); }
FX_INLINE v32 v32_min_s(v32 a, v32 b) { return v32_select(v32_less_s(a, b), a, b); }
FX_INLINE v32 v32_max_s(v32 a, v32 b) { return v32_select(v32_less_s(a, b), b, a); }
FX_INLINE v32 v32_abs(v32 a) { v32 sign = v32_shr_s(a, 31); return (a ^ sign) - sign; }
FX_INLINE v32 v32_mul_short(v32 a, v32 b) { return v32_dot_pairs(a & 0xffff, b); }
FX_INLINE v32 v32_pair(v32 low, v32 high) { return MMX_SHUFFLE(mmx_pack32(low, high), 0xd8); }

FX_INLINE v16 v16_load_u8(const uint8_t *p) { return mmx_zip_low8(mmx_load_half(p), (v16){0}); }
FX_INLINE v16 v16_load_s8(const int8_t *p) { v16 v = mmx_load_half(p); return v16_shr_s(mmx_zip_low8(v, v), 8); }
FX_INLINE v32 v32_load_u16(const void *p) { return (v32)mmx_zip_low16(mmx_load_half(p), (v16){0}); }
FX_INLINE v32 v32_load_s16(const void *p) { v16 v = mmx_load_half(p); return v32_shr_s((v32)mmx_zip_low16(v, v), 16); }
FX_INLINE void v32_store_s16(void *p, v32 v) { uint32_t x = mmx_first(mmx_pack32(v, v)); memcpy(p, &x, 4); }

FX_INLINE bool v16_any(v16 mask) { return mmx_byte_signs(mask); }
FX_INLINE uint32_t v16_mask_bits(v16 mask) { return mmx_byte_signs(mmx_pack16(mask, (v16){0})); }
FX_INLINE uint32_t v32_sign_bits(v32 a) { return v16_mask_bits((v16)mmx_pack32(a, (v32){0})); }
FX_INLINE int32_t v32_least_s(v32 a) { return (int32_t)mmx_first(v32_min_s(a, MMX_SHUFFLE(a, 0xee))); }
FX_INLINE void v16_zip(v16 a, v16 b, v16 out[2]) { out[0] = mmx_zip_low16(a, b); out[1] = mmx_zip_high16(a, b); }
FX_INLINE void v32_zip(v32 a, v32 b, v32 out[2]) { out[0] = mmx_zip_low32(a, b); out[1] = mmx_zip_high32(a, b); }

/* A shift takes one count for both lanes, so shift twice and keep one lane of each. */
#define MMX_SHIFT_EACH(name, shift) \
    FX_INLINE v32 name(v32 a, v32 n) \
    { \
        return mmx_zip_low32(shift(a, mmx_zip_low32(n, (v32){0})), \
                             shift(MMX_SHUFFLE(a, 0xee), mmx_zip_high32(n, (v32){0}))); \
    }
MMX_SHIFT_EACH(v32_shl_each, mmx_shl)
MMX_SHIFT_EACH(v32_shr_each_s, mmx_shr_s)
/* clang-format on */

/* Twice the high half, plus the low half's top two bits rounded. */
FX_INLINE v16 v16_mul_q15(v16 a, v16 b)
{
    v16 high = v16_mulhi_s(a, b);
    return high + high + mmx_average(v16_mul(a, b) >> 14, (v16){0});
}

/* Low times low in full, plus the low halves of the two cross products. */
FX_INLINE v32 v32_mul(v32 a, v32 b)
{
    v32 upper = (v32)v16_mulhi_u((v16)a, (v16)b) + v32_dot_pairs(a, MMX_SHUFFLE(b, 0xb1));
    return ((v32)v16_mul((v16)a, (v16)b) & 0xffff) + (upper << 16);
}

FX_INLINE int v16_least_s(v16 a)
{
    a = v16_min_s(a, MMX_SHUFFLE(a, 0xee));
    return (int16_t)mmx_first((v32)v16_min_s(a, MMX_SHUFFLE(a, 0x55)));
}

FX_INLINE v16 v16_splat_lane(v16 v, int lane)
{
    if (lane < 2)
        return lane == 0 ? MMX_SHUFFLE(v, 0x00) : MMX_SHUFFLE(v, 0x55);
    return lane == 2 ? MMX_SHUFFLE(v, 0xaa) : MMX_SHUFFLE(v, 0xff);
}

/* The first `count` (4 or 8) bytes at each lane's offset, times 256. Other instruction sets get
 * them from v16_mix_rows at little more cost. */
#define V16_GATHERS_BYTES
FX_INLINE void v16_gather_bytes(const int8_t *base, const uint32_t *offsets, int count, v16 *fields)
{
    v16 rows[4];
    FX_UNROLL
    for (int r = 0; r < 4; r++)
        rows[r] = count > 4 ? v16_load(base + offsets[r]) : mmx_load_half(base + offsets[r]);
    FX_UNROLL
    for (int k = 0; k < count; k += 4) {
        v16 words[2];
        v16_zip(k ? mmx_zip_high16(rows[0], rows[2]) : mmx_zip_low16(rows[0], rows[2]),
                k ? mmx_zip_high16(rows[1], rows[3]) : mmx_zip_low16(rows[1], rows[3]), words);
        fields[k] = words[0] << 8, fields[k + 1] = words[0] & 0xff00;
        fields[k + 2] = words[1] << 8, fields[k + 3] = words[1] & 0xff00;
    }
}

/* ---- What MMX lacks goes through the general registers. */

FX_INLINE uint64_t mmx_product(uint32_t a, uint32_t b)
{
    return (uint64_t)((int64_t)(int32_t)a * (int32_t)b);
}

FX_INLINE v32 v32_mulhi_s(v32 a, v32 b)
{
    return mmx_join((uint32_t)(mmx_product(mmx_first(a), mmx_first(b)) >> 32),
                    (uint32_t)(mmx_product(mmx_second(a), mmx_second(b)) >> 32));
}

FX_INLINE v32 v32_dot3_hi(const v32 a[3], const int32_t b[3])
{
    uint64_t first = 0, second = 0;
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        first += mmx_product(mmx_first(a[k]), (uint32_t)b[k]);
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        second += mmx_product(mmx_second(a[k]), (uint32_t)b[k]);
    return mmx_join((uint32_t)(first >> 32), (uint32_t)(second >> 32));
}

FX_INLINE v32 v32_leading_zeros(v32 a)
{
    return mmx_join((uint32_t)__builtin_clz(mmx_first(a)), (uint32_t)__builtin_clz(mmx_second(a)));
}

FX_INLINE int v32_store_picked(void *p, v32 v, uint32_t bits)
{
    uint32_t *out = p;
    out[0] = mmx_first(v);
    out[bits & 1] = mmx_second(v);
    return (int)(bits - (bits >> 1));
}

#include "asm/lane_bits.h"
#include "asm/rows.h"

#endif
