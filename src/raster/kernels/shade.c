/* Runs a batch through the stages that its draw needs, and puts the result in the tile. */
#include "raster/kernels/encode.h"
#include "raster/kernels/tile_pass.h"

void fx_begin_batches(fx_tile *tile, const fx_draw *draw, fx_batch_job job)
{
    fx_batch *batch = &tile->batch;
    bool shades = job == FX_BATCH_SHADE;
    batch->draw = draw;
    batch->job = job;
    batch->count = batch->span_count = 0;
    batch->needs_basis = shades && draw->shading != FX_SHADE_UNLIT;
    batch->needs_depth = shades && draw->shading == FX_SHADE_LIT;
    bool must_spread = !shades || draw->finish->coverage == FX_BLENDED;
    batch->least_spread_eighths = must_spread ? 0 : batch->needs_depth ? 7 : 5;
    batch->layer_count = batch->needs_basis ? draw->finish->layer_count
                         : shades           ? fx_is_mapped(draw->finish, FX_CHANNEL_COLOR)
                                            : fx_is_mapped(draw->finish, FX_CHANNEL_ALPHA);
}

void fx_centre_batch(fx_tile *tile, int32_t depth)
{
    fx_batch *batch = &tile->batch;
    batch->centre_depth = depth;
    batch->depth_span = fx_depth_span(tile->view, depth);
    batch->has_one_basis = false;
}

static void color_unlit(fx_batch *batch)
{
    const bool has_colors = batch->draw->geometry->colors_q14;
    const int count = batch->count;
    for (int c = 0; c < 3; c++) {
        const v16 factor = v16_splat(batch->draw->finish->unlit_q15[c]);
        FX_EACH_V16(i, count) {
            v16 texel =
                v16_load(batch->channel[FX_CHANNEL_COLOR + c] + i) + v16_splat(FX_TEXEL_BIAS);
            if (has_colors) {
                v16 color = v16_clamp_s(v16_load(batch->vertex_color_q14[c] + i), 0, 16383);
                v16 root_q15 = v16_shl(v16_encode(v16_shl(color, 2)), 3);
                texel = v16_mul_q15(texel, root_q15 + v16_shr_u(root_q15, 8));
            }
            v16_store(batch->color[c] + i, v16_mul_q15(texel, factor));
        }
    }
}

static void color_by_normal(fx_batch *batch)
{
    const v16 scale = v16_splat(FX_WHITE / 2 * 32768 / FX_UNIT_Q15);
    for (int c = 0; c < 3; c++)
        FX_EACH_V16(i, batch->count)
            v16_store(batch->color[c] + i,
                      v16_mul_q15(v16_load(batch->normal[c] + i), scale) + v16_splat(FX_WHITE / 2));
}

static void find_alpha(fx_batch *batch)
{
    const bool is_mapped = fx_is_mapped(batch->draw->finish, FX_CHANNEL_ALPHA);
    const bool has_colors = batch->draw->geometry->colors_q14;
    const v16 factor = v16_splat(batch->draw->finish->alpha_q15);
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 texel = is_mapped
                        ? v16_load(batch->channel[FX_CHANNEL_ALPHA] + i) + v16_splat(FX_TEXEL_BIAS)
                        : v16_splat(FX_TEXEL_ONE);
        v16 alpha = v16_mulhi_u(texel + texel, factor);
        if (has_colors) {
            v16 own = v16_max_s(v16_load(batch->vertex_color_q14[3] + i), v16_splat(0));
            alpha = v16_mul_q15(alpha, v16_add_sat_s(own, own));
        }
        v16_store(batch->alpha_q15 + i, alpha);
    }
}

static void commit_solid_pixels(fx_tile *tile)
{
    const fx_batch *batch = &tile->batch;
    const v16 highest_hole = v16_splat(batch->draw->finish->cutoff_q15 - 1);
    for (const fx_span *span = batch->spans; span < batch->spans + batch->span_count; span++) {
        uint64_t solid = 0;
        FX_EACH_V16(i, span->count)
            solid |= (uint64_t)v16_mask_bits(
                         v16_less_s(highest_hole, v16_load(batch->alpha_q15 + span->first + i)))
                     << i;
        solid = (solid & span->mask) << span->first_slot % 64;
        if (solid)
            fx_commit_patch(tile, (fx_patch){solid, span->triangle, span->first_slot / 64u});
    }
}

FX_INLINE void store_spread(fx_tile *tile, fx_span span, bool blends)
{
    const fx_batch *batch = &tile->batch;
    FX_EACH_V16(i, span.count) {
        v16 mask = v16_mask_at(span.mask, i);
        v16 alpha = blends ? v16_load(batch->alpha_q15 + span.first + i) & mask : mask;
        FX_UNROLL
        for (int c = 0; c < 3; c++) {
            uint16_t *stored = tile->color[c] + span.first_slot + i;
            v16 below = v16_load(stored), color = v16_load(batch->color[c] + span.first + i);
            v16_store(stored, blends ? below + v16_mul_q15(color - below, alpha)
                                     : v16_select(mask, color, below));
        }
    }
}

static void store_colors(fx_tile *tile)
{
    const fx_batch *batch = &tile->batch;
    const bool blends = batch->draw->finish->coverage == FX_BLENDED;
    for (int s = 0; s < batch->span_count; s++) {
        const fx_span span = batch->spans[s];
        if (blends) {
            store_spread(tile, span, true);
        } else if (span.mask == FX_WHOLE_BLOCK) {
            for (int c = 0; c < 3; c++)
                FX_EACH_V16(i, 64)
                    v16_store(tile->color[c] + span.first_slot + i,
                              v16_load(batch->color[c] + span.first + i));
        } else if (span.mask) {
            store_spread(tile, span, false);
        } else {
            for (size_t i = span.first, end = i + span.count; i < end; i++) {
                size_t slot = batch->slot[i];
                FX_UNROLL
                for (int c = 0; c < 3; c++)
                    tile->color[c][slot] = batch->color[c][i];
            }
        }
    }
}

static void find_colors(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    if (batch->draw->shading == FX_SHADE_UNLIT) {
        color_unlit(batch);
        return;
    }
    fx_find_normals(batch);
    if (batch->draw->shading == FX_SHADE_NORMAL) {
        color_by_normal(batch);
        return;
    }
    fx_find_places(tile, batch);
    fx_sum_lamps(tile, batch);
    fx_color_lit(tile, batch);
}

void fx_finish_batch(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    if (!batch->count)
        return;
    fx_fetch_texels(batch);
    if (batch->job == FX_BATCH_ALPHA_TEST || batch->draw->finish->coverage == FX_BLENDED)
        find_alpha(batch);
    if (batch->job == FX_BATCH_ALPHA_TEST) {
        commit_solid_pixels(tile);
    } else {
        find_colors(tile);
        store_colors(tile);
    }
    batch->count = batch->span_count = 0;
}
