/* From a bit for each lane to vectors, for NEON, wasm and MMX. */
#ifndef FX_ASM_LANE_BITS_H
#define FX_ASM_LANE_BITS_H

#define V16_LANE_BITS ((v16){1, 2, 4, 8, 16, 32, 64, 128})
#define V32_LANE_BITS ((v32){1, 2, 4, 8})

FX_INLINE v16 v16_mask_from_bits(uint32_t bits)
{
    return v16_equal(v16_splat((uint16_t)bits) & V16_LANE_BITS, V16_LANE_BITS);
}

FX_INLINE v32 v32_mask_from_bits(uint32_t bits)
{
    return v32_equal(v32_splat(bits) & V32_LANE_BITS, V32_LANE_BITS);
}

/* The byte shuffle that brings the lanes that `bits` picks to the front. */
FX_INLINE v32 v32_picked_bytes(uint32_t bits)
{
    enum { A = 0x03020100, B = 0x07060504, C = 0x0b0a0908, D = 0x0f0e0d0c };
    static const v32 shuffles[16] = {{0},    {A},       {B},       {A, B},      {C},    {A, C},
                                     {B, C}, {A, B, C}, {D},       {A, D},      {B, D}, {A, B, D},
                                     {C, D}, {A, C, D}, {B, C, D}, {A, B, C, D}};
    return shuffles[bits];
}

#endif
