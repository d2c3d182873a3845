#include "tests/asm/operations.h"

#include "asm/vector.h"

/* Starts a result, and runs `statement` on each vector of the operands: a, b and c, from lane i. */
#define FOR(type, lanes, source, label, statement)                                                 \
    do {                                                                                           \
        uint32_t *out = results->words;                                                            \
        results++->name = label;                                                                   \
        for (int i = 0; i < LANES; i += (lanes)) {                                                 \
            __attribute__((unused)) type a = type##_load(in->source[0] + i),                       \
                                         b = type##_load(in->source[1] + i),                       \
                                         c = type##_load(in->source[2] + i);                       \
            statement;                                                                             \
        }                                                                                          \
    } while (0)
#define FOR16(statement) FOR(v16, V16_LANES, shorts, #statement, statement)
#define FOR32(statement) FOR(v32, V32_LANES, words, #statement, statement)
#define OP16(value) FOR(v16, V16_LANES, shorts, #value, v16_store((uint16_t *)out + i, value))
#define OP32(value) FOR(v32, V32_LANES, words, #value, v32_store(out + i, value))

static result *apply_to_shorts(const operands *in, result *results)
{
    OP16(v16_splat((int16_t)in->bits));
    OP16((a + b) ^ (c - 3) ^ (~a & (b | c)));
    OP16(v16_load_u8((const uint8_t *)in->bytes[0] + 1 + i));
    OP16(v16_shl(a, in->shift / 2));
    OP16(v16_shr_u(a, in->shift / 2));
    OP16(v16_shr_s(a, in->shift / 2));
    OP16(v16_shl(a, 3) + v16_shr_u(b, 5) + v16_shr_s(c, 15));
    OP16(v16_mul(a, b));
    OP16(v16_mulhi_u(a, b));
    OP16(v16_mulhi_s(a, b));
    OP16(v16_mul_q15(a, b));
    OP16(v16_add_sat_s(a, b));
    OP16(v16_sub_sat_s(a, b));
    OP16(v16_add_sat_u(a, b));
    OP16(v16_sub_sat_u(a, b));
    OP16(v16_min_s(a, b));
    OP16(v16_max_s(a, b));
    OP16(v16_min_u(a, b));
    OP16(v16_equal(a, b));
    OP16(v16_select(v16_less_s(a, b), c, a));
    OP16(v16_mask_from_bits(in->bits >> i));
    FOR16(v16_store_pairs(out + i, a, b));
    return results;
}

static result *apply_to_words(const operands *in, result *results)
{
    OP32(v32_splat(in->bits));
    OP32((a + b) ^ (c - 3) ^ (~a & (b | c)));
    OP32(v32_load_s16(in->shorts[0] + i));
    OP32(v32_load_u16(in->shorts[0] + i));
    OP32(v32_shl(a, in->shift));
    OP32(v32_shr_u(a, in->shift));
    OP32(v32_shr_s(a, in->shift));
    OP32(v32_shl_each(a, b & 31));
    OP32(v32_shr_each_s(a, b & 31));
    OP32(v32_leading_zeros(a | (v32_equal(a, v32_splat(0)) & 1)));
    OP32(v32_mul(a, b));
    OP32(v32_mul_short(v32_shr_s(a, 16), v32_shr_s(b, 16)));
    OP32(v32_mulhi_s(a, b));
    OP32(v32_dot3_hi((v32[]){a, b, c}, in->factors));
    OP32(v32_pair(a, b));
    OP32(v32_dot_pairs(a, b));
    OP32(v32_min_s(a, b));
    OP32(v32_max_s(a, b));
    OP32(v32_abs(a));
    OP32(v32_equal(a, b));
    OP32(v32_select(v32_less_s(a, b), c, a));
    OP32(v32_mask_from_bits(in->bits >> i));
    FOR32(v32_store_s16((int16_t *)out + i, a));
    return results;
}

static void keep_least(uint32_t *least, int lane, int32_t value)
{
    if (lane == 0 || value < (int32_t)*least)
        *least = (uint32_t)value;
}

/* What may be written past the picked lanes is cleared. */
static void append_picked(uint32_t *out, v32 v, uint32_t bits)
{
    *out += (uint32_t)v32_store_picked(out + 1 + *out, v, bits & ((1u << V32_LANES) - 1));
    memset(out + 1 + *out, 0, V32_LANES * sizeof *out);
}

/* These give one answer for a vector, so they are folded over all the lanes. */
static result *apply_across_lanes(const operands *in, result *results)
{
    FOR16(keep_least(out, i, v16_least_s(v16_shr_u(a, 1) - v16_shr_u(b, 1))));
    FOR32(keep_least(out, i, v32_least_s(v32_shr_u(a, 1) - v32_shr_u(b, 1))));
    FOR16(*out |= v16_any(v16_equal(a, b) & v16_equal(b, c)));
    FOR16(*out |= v16_mask_bits(v16_less_s(a, b)) << i);
    FOR32(*out |= v32_sign_bits(a) << i);
    FOR32(append_picked(out, a, in->bits >> i));
    return results;
}

static result *apply_to_rows(const operands *in, result *results)
{
    v16 shorts[16];
    v32 words[4];
    const int8_t *top = in->bytes[0], *bottom = in->bytes[1];
#define SPREAD16(count, call)                                                                      \
    FOR16(call;                                                                                    \
          for (int k = 0; k < (count); k++) v16_store((uint16_t *)out + k * LANES + i, shorts[k]))
#define SPREAD32(call)                                                                             \
    FOR32(call; for (int k = 0; k < 4; k++) v32_store(out + k * LANES + i, words[k]))
    SPREAD16(8, v16_gather_rows(top, in->offsets + i, shorts));
    SPREAD32(v32_gather_rows(top, in->offsets + i, words));
    SPREAD16(8, v16_load_rows(top + i * ROW_BYTES, shorts));
    SPREAD32(v32_load_rows(top + i * ROW_BYTES, words));
    SPREAD16(8, v16_mix_rows(top, bottom, in->offsets + i, v16_min_u(a & 255, v16_splat(128)), 8,
                             shorts));
    SPREAD16(16, v16_mix_rows(top, bottom, in->offsets + i, b & 127, 16, shorts));
    FOR16(v16_store_rows(out + 4 * i, (v16[]){a, b, c, ~a, ~b, ~c, a + b, b + c}));
    FOR32(v32_store_rows(out + 4 * i, (v32[]){a, b, c, ~a}));
    return results;
}

int FX_KERNEL(apply_operations)(const operands *in, result *results)
{
    result *end = apply_to_words(in, apply_to_shorts(in, results));
    return (int)(apply_to_rows(in, apply_across_lanes(in, end)) - results);
}
