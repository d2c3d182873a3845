/* Puts a batch's colours in the tile, or blends them into it. */
#include "raster/kernels/tile_pass.h"

FX_INLINE void store_spread(fx_tile *tile, const fx_span *span, bool blends, bool is_whole)
{
    const uint16_t *colors = tile->batch.color[0] + span->first;
    const uint16_t *alphas = tile->batch.alpha_q15 + span->first;
    uint16_t *stored = tile->color[0] + span->first_slot;
    FX_OPAQUE_TO_COMPILER(colors);
    FX_OPAQUE_TO_COMPILER(alphas);
    FX_OPAQUE_TO_COMPILER(stored);
    const int count = is_whole ? 64 : span->count;
    const uint64_t covered = span->mask;
    _Pragma("GCC unroll 4") FX_EACH_V16(i, count)
    {
        v16 mask = is_whole ? v16_splat(0xffff) : v16_mask_at(covered, i);
        v16 alpha = blends ? v16_load(alphas + i) & mask : mask;
        FX_UNROLL
        for (size_t c = 0; c < 3; c++) {
            uint16_t *own = stored + c * FX_COLOR_ROW + i;
            v16 below = v16_load(own), color = v16_load(colors + c * FX_BATCH_ROW + i);
            v16_store(own, blends     ? below + v16_mul_q15(color - below, alpha)
                           : is_whole ? color
                                      : v16_select(mask, color, below));
        }
    }
}

FX_INLINE void store_packed(fx_tile *tile, const fx_span *span)
{
    const fx_batch *batch = &tile->batch;
    uint16_t *red = tile->color[0];
    FX_OPAQUE_TO_COMPILER(red);
    uint16_t *green = red + FX_COLOR_ROW, *blue = green + FX_COLOR_ROW;
    if (sizeof red > 4) { /* a 32-bit x86 has no registers to spare for them */
        FX_OPAQUE_TO_COMPILER(green);
        FX_OPAQUE_TO_COMPILER(blue);
    }
    _Pragma("GCC unroll 2") for (size_t i = span->first, end = i + span->count; i < end; i++)
    {
        size_t slot = batch->slot[i];
        red[slot] = batch->color[0][i], green[slot] = batch->color[1][i],
        blue[slot] = batch->color[2][i];
    }
}

static void store_colors(fx_tile *tile, const fx_span *span, int count)
{
    const fx_batch *batch = &tile->batch;
    const bool blends = batch->draw->finish->coverage == FX_BLENDED;
    for (const fx_span *end = span + count; span < end; span++) {
        if (span->mask == FX_WHOLE_BLOCK)
            blends ? store_spread(tile, span, true, true) : store_spread(tile, span, false, true);
        else if (span->mask)
            blends ? store_spread(tile, span, true, false) : store_spread(tile, span, false, false);
        else
            store_packed(tile, span);
    }
}

/* A probe hears of each span, since several may be blended into one pixel. */
void fx_store_batch(fx_tile *tile)
{
    const fx_batch *batch = &tile->batch;
    const int step = FX_RARELY(tile->view->probe) ? 1 : batch->span_count;
    for (int i = 0; i < batch->span_count; i += step) {
        store_colors(tile, &batch->spans[i], step);
        FX_TELL(tile->view, stored, tile, &batch->spans[i]);
    }
}
