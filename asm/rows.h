/* The row operations of scalar.h, for registers of 8 or 16 bytes. The including header gives:
 *   v16_zip(a, b, out), v32_zip   a0 b0 a1 b1 ..., over out[0] and then out[1]
 *   v16_load_s8(p)                signed bytes, widened
 *   v16_splat_lane(v, lane)       one lane in all of them */
#ifndef FX_ASM_ROWS_H
#define FX_ASM_ROWS_H

/* A row is cut into pieces of one register, and each square of pieces is transposed. A square of
 * side n takes log2(n) perfect shuffles. `lane` is the lane's type, and `n` the count of lanes. */
#define V_ROWS(type, lane, n)                                                                      \
    FX_INLINE void type##_transpose(type square[n])                                                \
    {                                                                                              \
        FX_UNROLL                                                                                  \
        for (int round = 0; round < __builtin_ctz(n); round++) {                                   \
            type zipped[n];                                                                        \
            FX_UNROLL                                                                              \
            for (int r = 0; r < (n) / 2; r++)                                                      \
                type##_zip(square[r], square[r + (n) / 2], zipped + 2 * r);                        \
            FX_UNROLL                                                                              \
            for (int r = 0; r < (n); r++)                                                          \
                square[r] = zipped[r];                                                             \
        }                                                                                          \
    }                                                                                              \
    FX_INLINE void type##_gather_rows(const void *base, const uint32_t *offsets, type *fields)     \
    {                                                                                              \
        FX_UNROLL                                                                                  \
        for (size_t k = 0; k < 16 / sizeof(lane); k += (n)) {                                      \
            FX_UNROLL                                                                              \
            for (size_t r = 0; r < (n); r++)                                                       \
                fields[k + r] = type##_load((const char *)base + offsets[r] + k * sizeof(lane));   \
            type##_transpose(fields + k);                                                          \
        }                                                                                          \
    }                                                                                              \
    FX_INLINE void type##_load_rows(const void *rows, type *fields)                                \
    {                                                                                              \
        type##_gather_rows(rows, (const uint32_t[]){0, 16, 32, 48, 64, 80, 96, 112}, fields);      \
    }                                                                                              \
    FX_INLINE void type##_store_rows(void *rows, const type *fields)                               \
    {                                                                                              \
        FX_UNROLL                                                                                  \
        for (size_t k = 0; k < 16 / sizeof(lane); k += (n)) {                                      \
            type square[n];                                                                        \
            FX_UNROLL                                                                              \
            for (size_t r = 0; r < (n); r++)                                                       \
                square[r] = fields[k + r];                                                         \
            type##_transpose(square);                                                              \
            FX_UNROLL                                                                              \
            for (size_t r = 0; r < (n); r++)                                                       \
                type##_store((char *)rows + 16 * r + k * sizeof(lane), square[r]);                 \
        }                                                                                          \
    }

V_ROWS(v16, uint16_t, V16_LANES)
V_ROWS(v32, uint32_t, V32_LANES)

/* Mixing comes first, so that there is one set of rows to transpose and not two. */
FX_INLINE void v16_mix_rows(const int8_t *top, const int8_t *bottom, const uint32_t *offsets,
                            v16 weight, int count, v16 *mixed)
{
    FX_UNROLL
    for (int k = 0; k < count; k += V16_LANES) {
        FX_UNROLL
        for (int r = 0; r < V16_LANES; r++) {
            v16 upper = v16_load_s8(top + offsets[r] + k);
            v16 lower = v16_load_s8(bottom + offsets[r] + k);
            mixed[k + r] = v16_shl(upper, 7) + v16_mul(lower - upper, v16_splat_lane(weight, r));
        }
        v16_transpose(mixed + k);
    }
}

FX_INLINE void v16_store_pairs(uint32_t *p, v16 low, v16 high)
{
    v16 pairs[2];
    v16_zip(low, high, pairs);
    v32_store(p, (v32)pairs[0]);
    v32_store(p + V32_LANES, (v32)pairs[1]);
}

#endif
