/* Vertex animation: unpacks two stored frames and blends them. scene/frames.h gives the format. */
#include "raster/kernels/geometry_pass.h"

/* Where a field lies among a vertex's words. If it ends in its first word, `high` is that too. */
typedef struct field {
    const uint16_t *low, *high;
    int shift;
} field;

FX_INLINE field field_at(const fx_draw *draw, int frame, uint32_t vertex, int bit, int width)
{
    size_t stride = draw->geometry->vertex_count;
    const uint16_t *low = draw->frames[frame].words + (size_t)(bit / 16) * stride + vertex;
    return (field){low, bit % 16 + width > 16 ? low + stride : low, bit % 16};
}

/* The field as a fraction of 2^width, in Q30. */
FX_INLINE v32 unpack_q30(field f, int lane, int width)
{
    v32 both = v32_load_u16(f.low + lane) | v32_shl(v32_load_u16(f.high + lane), 16);
    return v32_shl(v32_shr_u(both, f.shift) & ((1u << width) - 1), 30 - width);
}

FX_INLINE v16 unpack_q16(field f, int width)
{
    v16 bits = v16_shr_u(v16_load(f.low), f.shift);
    if (f.high != f.low)
        bits |= v16_shl(v16_load(f.high), 16 - f.shift);
    return v16_shl(bits, 16 - width);
}

void fx_unpack_positions(fx_cluster_vertices *vertices)
{
    const fx_draw *draw = vertices->draw;
    int bits = draw->geometry->frame_bits, count = vertices->cluster->vertex_count;
    uint32_t first = vertices->cluster->first_vertex;
    for (int axis = 0; axis < 3; axis++) {
        field before = field_at(draw, 0, first, axis * bits, bits);
        field after = field_at(draw, 1, first, axis * bits, bits);
        v32 span_before = v32_splat((uint32_t)draw->frames[0].half_span[axis]);
        v32 span_after = v32_splat((uint32_t)draw->frames[1].half_span[axis]);
        uint32_t low = (uint32_t)draw->frames[0].low[axis] + (uint32_t)draw->frames[1].low[axis];
        FX_EACH_V32(i, count) {
            v32 eighth = v32_mulhi_s(unpack_q30(before, i, bits), span_before) +
                         v32_mulhi_s(unpack_q30(after, i, bits), span_after);
            v32_store(vertices->clip[axis] + i, v32_shl(eighth, 3) + low);
        }
    }
}

void fx_unpack_basis(const fx_draw *draw, uint32_t vertex, int part_count, v16 basis[6])
{
    int width = draw->geometry->frame_direction_bits, bit = 3 * draw->geometry->frame_bits;
    for (int k = 0; k < part_count; k++, bit += width) {
        basis[k] = v16_splat(-FX_UNIT_Q14);
        FX_UNROLL
        for (int frame = 0; frame < 2; frame++)
            basis[k] += v16_mulhi_u(unpack_q16(field_at(draw, frame, vertex, bit, width), width),
                                    v16_splat(draw->frames[frame].direction_span_q14));
    }
}
