/* What every x86 level from SSE2 up does in the same way, at any width. The including header gives
 * the register type `x86`, X86(name) for an intrinsic of that width, and:
 *   x86_join(parts)        a register from one 16-byte load for each 128-bit part
 *   x86_split(parts, r)    the reverse
 *   x86_dot_bytes(w, t)    pmaddubsw, for weights that sum to 128
 *   x86_products(a, b)     the 64-bit products of the even lanes, signed or not
 *   x86_excess(a, b)       by how much their high halves exceed those of signed products
 *   x86_high_halves(e, o)  the high halves of even and odd products, back in their lanes */
#ifndef FX_ASM_X86_H
#define FX_ASM_X86_H

#define X86_PARTS (V_BYTES / 16)

/* clang-format off */
#define X86_BINARY(type, name, intrinsic) \
    FX_INLINE type name(type a, type b) { return (type)X86(intrinsic)((x86)a, (x86)b); }
/* clang-format on */

X86_BINARY(v16, v16_mulhi_u, mulhi_epu16)
X86_BINARY(v16, v16_mulhi_s, mulhi_epi16)
X86_BINARY(v16, v16_add_sat_s, adds_epi16)
X86_BINARY(v16, v16_sub_sat_s, subs_epi16)
X86_BINARY(v16, v16_add_sat_u, adds_epu16)
X86_BINARY(v16, v16_sub_sat_u, subs_epu16)
X86_BINARY(v16, v16_min_s, min_epi16)
X86_BINARY(v16, v16_max_s, max_epi16)
X86_BINARY(v32, v32_dot_pairs, madd_epi16)

FX_INLINE x86 x86_odd_lanes(v32 a)
{
    return X86(shuffle_epi32)((x86)a, 0xf5);
}

FX_INLINE v32 v32_mulhi_s(v32 a, v32 b)
{
    return x86_high_halves(x86_products((x86)a, (x86)b),
                           x86_products(x86_odd_lanes(a), x86_odd_lanes(b))) -
           x86_excess(a, b);
}

FX_INLINE v32 v32_dot3_hi(const v32 a[3], const int32_t b[3])
{
    x86 even = {0}, odd = {0};
    v32 excess = {0};
    FX_UNROLL
    for (int k = 0; k < 3; k++) {
        x86 factor = X86(set1_epi32)(b[k]);
        even = X86(add_epi64)(even, x86_products((x86)a[k], factor));
        odd = X86(add_epi64)(odd, x86_products(x86_odd_lanes(a[k]), factor));
        excess += x86_excess(a[k], (v32)factor);
    }
    return x86_high_halves(even, odd) - excess;
}

FX_INLINE v32 v32_pair(v32 low, v32 high)
{
    return (v32)X86(packs_epi32)(X86(unpacklo_epi32)((x86)low, (x86)high),
                                 X86(unpackhi_epi32)((x86)low, (x86)high));
}

/* ---- Rows. Part p of register r holds the row of lane p * n + r, where n lanes fill a part, so a
 * transpose within each part leaves the lanes in order. */

FX_INLINE void x86_transpose32(const x86 in[4], x86 out[4])
{
    x86 a = X86(unpacklo_epi32)(in[0], in[1]), b = X86(unpacklo_epi32)(in[2], in[3]);
    x86 c = X86(unpackhi_epi32)(in[0], in[1]), d = X86(unpackhi_epi32)(in[2], in[3]);
    out[0] = X86(unpacklo_epi64)(a, b);
    out[1] = X86(unpackhi_epi64)(a, b);
    out[2] = X86(unpacklo_epi64)(c, d);
    out[3] = X86(unpackhi_epi64)(c, d);
}

FX_INLINE void x86_transpose16(const x86 in[8], x86 out[8])
{
    x86 low[4], high[4];
    FX_UNROLL
    for (size_t k = 0; k < 4; k++) {
        low[k] = X86(unpacklo_epi16)(in[2 * k], in[2 * k + 1]);
        high[k] = X86(unpackhi_epi16)(in[2 * k], in[2 * k + 1]);
    }
    x86_transpose32(low, out);
    x86_transpose32(high, out + 4);
}

FX_INLINE x86 x86_gather(const void *base, const uint32_t *offsets, size_t n, size_t r)
{
    const void *parts[X86_PARTS];
    FX_UNROLL
    for (size_t p = 0; p < X86_PARTS; p++)
        parts[p] = (const char *)base + offsets[p * n + r];
    return x86_join(parts);
}

FX_INLINE x86 x86_load_row(const void *rows, size_t n, size_t r)
{
    const void *parts[X86_PARTS];
    FX_UNROLL
    for (size_t p = 0; p < X86_PARTS; p++)
        parts[p] = (const char *)rows + 16 * (p * n + r);
    return x86_join(parts);
}

FX_INLINE void x86_store_row(void *rows, size_t n, size_t r, x86 value)
{
    void *parts[X86_PARTS];
    FX_UNROLL
    for (size_t p = 0; p < X86_PARTS; p++)
        parts[p] = (char *)rows + 16 * (p * n + r);
    x86_split(parts, value);
}

#define X86_ROWS(type, n, transpose)                                                               \
    FX_INLINE void type##_from_rows(const x86 rows[n], type fields[n])                             \
    {                                                                                              \
        x86 columns[n];                                                                            \
        transpose(rows, columns);                                                                  \
        FX_UNROLL                                                                                  \
        for (size_t k = 0; k < (n); k++)                                                           \
            fields[k] = (type)columns[k];                                                          \
    }                                                                                              \
    FX_INLINE void type##_gather_rows(const void *base, const uint32_t *offsets, type fields[n])   \
    {                                                                                              \
        x86 rows[n];                                                                               \
        FX_UNROLL                                                                                  \
        for (size_t r = 0; r < (n); r++)                                                           \
            rows[r] = x86_gather(base, offsets, n, r);                                             \
        type##_from_rows(rows, fields);                                                            \
    }                                                                                              \
    FX_INLINE void type##_load_rows(const void *from, type fields[n])                              \
    {                                                                                              \
        x86 rows[n];                                                                               \
        FX_UNROLL                                                                                  \
        for (size_t r = 0; r < (n); r++)                                                           \
            rows[r] = x86_load_row(from, n, r);                                                    \
        type##_from_rows(rows, fields);                                                            \
    }                                                                                              \
    FX_INLINE void type##_store_rows(void *to, const type fields[n])                               \
    {                                                                                              \
        x86 columns[n], rows[n];                                                                   \
        FX_UNROLL                                                                                  \
        for (size_t k = 0; k < (n); k++)                                                           \
            columns[k] = (x86)fields[k];                                                           \
        transpose(columns, rows);                                                                  \
        FX_UNROLL                                                                                  \
        for (size_t r = 0; r < (n); r++)                                                           \
            x86_store_row(to, n, r, rows[r]);                                                      \
    }

X86_ROWS(v16, 8, x86_transpose16)
X86_ROWS(v32, 4, x86_transpose32)

FX_INLINE void v16_mix_rows(const int8_t *top, const int8_t *bottom, const uint32_t *offsets,
                            v16 weight, int count, v16 *mixed)
{
    x86 first[8], second[8];
    FX_UNROLL
    for (size_t r = 0; r < 8; r++) {
        x86 upper = x86_gather(top, offsets, 8, r), lower = x86_gather(bottom, offsets, 8, r);
        first[r] = X86(unpacklo_epi8)(upper, lower);
        second[r] = X86(unpackhi_epi8)(upper, lower);
    }
    v16_from_rows(first, mixed);
    if (count > 8)
        v16_from_rows(second, mixed + 8);
    v16 weights = (128 - weight) | weight << 8;
    FX_UNROLL
    for (int k = 0; k < count; k++)
        mixed[k] = x86_dot_bytes(weights, mixed[k]);
}

#endif
