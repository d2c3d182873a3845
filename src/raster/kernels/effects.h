/* The stages of a draw that has effects, in the order in which they run. */
#ifndef FX_RASTER_KERNELS_EFFECTS_H
#define FX_RASTER_KERNELS_EFFECTS_H

#include "raster/kernels/tile_pass.h"
#include "raster/kernels/waves.h"
#include "raster/probe.h"

#define fx_begin_effects FX_KERNEL(begin_effects)
#define fx_divert_specks FX_KERNEL(divert_specks)
#define fx_prepare_surface FX_KERNEL(prepare_surface)
#define fx_cut_holes FX_KERNEL(cut_holes)
#define fx_light_surface FX_KERNEL(light_surface)
#define fx_light_edge FX_KERNEL(light_edge)
#define fx_begin_shaped_lamp FX_KERNEL(begin_shaped_lamp)
#define fx_end_shaped_lamp FX_KERNEL(end_shaped_lamp)
#define fx_read_phase FX_KERNEL(read_phase)
#define fx_read_ruler FX_KERNEL(read_ruler)
#define fx_ruler_range FX_KERNEL(ruler_range)
#define fx_find_noise FX_KERNEL(find_noise)
#define fx_find_sight FX_KERNEL(find_sight)
#define fx_find_footprints FX_KERNEL(find_footprints)
#define fx_turn_basis FX_KERNEL(turn_basis)
#define fx_sample FX_KERNEL(sample)
#define fx_fetch_warped FX_KERNEL(fetch_warped)
#define fx_fetch_triplanar FX_KERNEL(fetch_triplanar)
#define fx_add_rings FX_KERNEL(add_rings)
#define fx_add_ripples FX_KERNEL(add_ripples)
#define fx_add_detail FX_KERNEL(add_detail)
#define fx_add_coat FX_KERNEL(add_coat)
#define fx_add_stickers FX_KERNEL(add_stickers)
#define fx_find_front FX_KERNEL(find_front)
#define fx_reflect_surroundings FX_KERNEL(reflect_surroundings)
#define fx_dim_metal FX_KERNEL(dim_metal)

/* ---- What the pipeline calls */

void fx_begin_effects(fx_batch *batch);

/* Scrolls a layer's UVs, and returns true if the layer wants no taps from the caller. */
bool fx_divert_specks(fx_batch *batch, int layer, fx_wide_row uv[2], const uint32_t *lod_q8,
                      int count);

void fx_prepare_surface(fx_tile *tile); /* places, texels and normals */
void fx_cut_holes(fx_tile *tile);       /* in alpha */
void fx_light_surface(fx_tile *tile);   /* from lamps to colour */
void fx_light_edge(fx_tile *tile);

/* These go round a lamp whose `toward` and `strength` are filled, and add to its light. */
void fx_begin_shaped_lamp(fx_batch *batch, const fx_lamp *lamp);
void fx_end_shaped_lamp(const fx_tile *tile, fx_batch *batch, const fx_lamp *lamp);

/* ---- Shared parts, in measures.c and sample.c */

typedef struct fx_range {
    int64_t low, high;
} fx_range;

fx_range fx_ruler_range(const fx_batch *batch, const fx_ruler *ruler);
void fx_read_ruler(const fx_batch *batch, const fx_ruler *ruler, uint16_t *row); /* saturates */
void fx_read_phase(const fx_batch *batch, const fx_ruler *ruler, uint16_t *row); /* wraps */

void fx_find_noise(fx_tile *tile); /* unless the batch has it already */
void fx_find_sight(fx_tile *tile);
void fx_find_footprints(fx_tile *tile);

/* Turns the basis's normal (from row 0) or its tangent (from row 3). */
void fx_turn_basis(const fx_batch *batch, int first_row, const int16_t m_q15[3][3], fx_row out[3]);

/* Fetches a layer where the batch's `at` rows say, and may change the last of them. It repeats or
 * clamps. */
void fx_sample(fx_batch *batch, const fx_layer *layer);

/* ---- Single stages */

void fx_add_rings(fx_tile *tile);
void fx_fetch_warped(fx_tile *tile);
void fx_fetch_triplanar(fx_tile *tile);
void fx_add_ripples(fx_tile *tile);
void fx_add_detail(fx_tile *tile);
void fx_add_coat(fx_tile *tile);
void fx_add_stickers(fx_tile *tile);
void fx_find_front(fx_tile *tile);
void fx_dim_metal(fx_batch *batch);
void fx_reflect_surroundings(fx_tile *tile);

/* An alpha test seldom needs them. */
FX_INLINE void fx_need_places(fx_tile *tile)
{
    if (!tile->batch.effect.has_places)
        fx_find_places(tile, &tile->batch);
    tile->batch.effect.has_places = true;
}

FX_INLINE v16 fx_basis_at(const fx_batch *batch, int row, int i)
{
    return batch->has_one_basis ? v16_splat(batch->one_basis[row])
                                : v16_load(batch->basis[row] + i);
}

/* A filtered channel from 0 to FX_TEXEL_ONE. */
FX_INLINE v16 fx_texel_at(const fx_batch *batch, int channel, int i)
{
    return v16_load(batch->channel[channel] + i) + v16_splat(FX_TEXEL_BIAS);
}

FX_INLINE void fx_load3(const uint16_t *first_row, int i, v16 out[3])
{
    FX_UNROLL
    for (size_t k = 0; k < 3; k++)
        out[k] = v16_load(first_row + k * FX_BATCH_ROW + i);
}

FX_INLINE void fx_mix_into(uint16_t *row, v16 other, v16 share_q15)
{
    v16 own = v16_load(row);
    v16_store(row, own + v16_mul_q15(other - own, share_q15));
}

FX_INLINE void fx_add_into(uint16_t *row, v16 more)
{
    v16_store(row, v16_add_sat_s(v16_load(row), more));
}

FX_INLINE void fx_copy_row(uint16_t *to, const uint16_t *from, int count)
{
    FX_EACH_V16(i, count)
        v16_store(to + i, v16_load(from + i));
}

/* Of the first `count` lanes. It pads the row. */
FX_INLINE fx_range fx_row_range(uint16_t *row, int count)
{
    v16 least = v16_splat(32767), most = v16_splat(-32768);
    v16_pad(row, count);
    FX_EACH_V16(i, count)
        least = v16_min_s(least, v16_load(row + i)), most = v16_max_s(most, v16_load(row + i));
    return (fx_range){v16_least_s(least), v16_greatest_s(most)};
}

/* Colours are roots of light, so they add as the sides of a right triangle do. */
FX_INLINE void fx_add_light(const fx_tile *tile, uint16_t *color, v16 added)
{
    v16 brightest = v16_splat(tile->frame->keeps_highlights ? 4 * FX_WHITE : FX_WHITE);
    v16_store(color, v16_min_u(v16_hypotenuse(v16_load(color), added), brightest));
}

#define FX_AS_TEXEL FX_AS_SIGNED(14)

#endif
