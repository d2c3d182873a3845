/* Stages that choose where a pixel samples its maps: warps, parallax, rooms and triplanar maps. */
#include "raster/kernels/effects.h"

static bool gives(const fx_layer *layer, int channel)
{
    return memchr(layer->channels, channel, sizeof layer->channels) != NULL;
}

static void warp_by_noise(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    fx_effect_rows *rows = &batch->effect;
    for (int k = 0; k < 3 && !rows->has_noise; k++)
        fx_read_phase(batch, &batch->draw->stages->noise[k], rows->phase[k]);
    const v16 amount = v16_splat(batch->draw->stages->warp_q15);
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 p[3];
        fx_load3(rows->phase[0], i, p);
        v16 first = v16_wave(p[0] + v16_wave(p[1])), second = v16_wave(p[1] + v16_wave(p[2]));
        v16 third = v16_wave(p[2] + first);
        fx_add_into(rows->warp_q16[0] + i, v16_shl(v16_mul_q15(first + third, amount), 2));
        fx_add_into(rows->warp_q16[1] + i, v16_shl(v16_mul_q15(second - third, amount), 2));
    }
    fx_note_rows(tile, "warp", "shift in repeats", rows->warp_q16[0], 2, FX_AS_SIGNED(16));
}

/* Leaves a layer's coordinates, with the warp so far, in `at`. */
static void find_warped(const fx_batch *batch, int layer, fx_row at[3])
{
    const fx_effect_rows *rows = &batch->effect;
    const int32_t per_warp = batch->draw->stages->plans[layer].per_warp_q15;
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        FX_UNROLL
        for (int k = 0; k < 2; k++)
            v16_store(at[k] + i, v16_load(rows->coordinates[layer][k] + i) +
                                     v16_mul_wide(v16_load(rows->warp_q16[k] + i), per_warp));
        v16_store(at[2] + i, v16_load(rows->coordinates[layer][2] + i));
    }
}

static void fetch_one(fx_batch *batch, int layer)
{
    const fx_layer *own = &batch->draw->finish->layers[layer];
    if (batch->draw->stages->plans[layer].route == FX_ROUTE_DIRECT) {
        fx_fetch_layer(batch, own, &batch->taps[layer]);
    } else if (batch->draw->stages->plans[layer].route == FX_ROUTE_WARPED) {
        find_warped(batch, layer, batch->effect.at);
        fx_sample(batch, own);
    }
}

/* The middle height stays where the triangle is. Towards grazing, the shift levels off. */
static void shift_by_height(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    fx_effect_rows *rows = &batch->effect;
    const v16 depth = v16_splat(batch->draw->stages->parallax_q15);
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 sunk_q18 =
            v16_mul_q15(v16_load(batch->channel[FX_CHANNEL_HEIGHT] + i), v16_shl(depth, 3));
        v16 easing = v16_splat(20000) + v16_min_s(v16_load(rows->facing_q14 + i), v16_splat(12767));
        sunk_q18 = v16_splat(0) - v16_mul_q15(sunk_q18, easing);
        FX_UNROLL
        for (int k = 0; k < 2; k++)
            fx_add_into(rows->warp_q16[k] + i,
                        v16_mul_q15(v16_shl(sunk_q18, 1), v16_load(rows->slope_q12[k] + i)));
    }
    fx_note_rows(tile, "parallax", "height", batch->channel[FX_CHANNEL_HEIGHT], 1,
                 FX_AS_SIGNED(15));
    fx_note_rows(tile, "parallax", "shift in repeats", rows->warp_q16[0], 2, FX_AS_SIGNED(16));
}

static bool shows_undertow(int channel)
{
    return channel < FX_CHANNEL_NORMAL ||
           (channel >= FX_CHANNEL_EMISSION && channel < FX_CHANNEL_ALPHA);
}

/* The same colours again, deeper down, turned over and twice as fine. */
static void add_undertow(fx_tile *tile, int index)
{
    enum { TOP_Q15 = 22000, DEEP_Q15 = 13000 };
    fx_batch *batch = &tile->batch;
    const fx_stages *stages = batch->draw->stages;
    const fx_layer *layer = &batch->draw->finish->layers[index];
    fx_row *at = batch->effect.at;
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 deep[2];
        FX_UNROLL
        for (int k = 0; k < 2; k++)
            deep[k] = v16_load(at[k] + i) + v16_splat(stages->undertow_shift[k]) +
                      v16_mul_wide(v16_load(batch->effect.slope_q12[k] + i),
                                   (int64_t)stages->undertow_q15 * 16);
        v16_store(at[0] + i, deep[1] + deep[1]);
        v16_store(at[1] + i, deep[0] + deep[0]);
        fx_add_into(at[2] + i, v16_splat(384));
    }
    fx_layer under = *layer;
    under.blends_levels = false;
    for (int b = 0; b < 8; b++)
        under.channels[b] = (uint8_t)(shows_undertow(layer->channels[b]) ? FX_CHANNEL_LOOKUP + b
                                                                         : FX_CHANNEL_UNUSED);
    fx_sample(batch, &under);
    for (int b = 0; b < 8; b++) {
        uint16_t *row = batch->channel[layer->channels[b]];
        FX_EACH_V16(i, shows_undertow(layer->channels[b]) ? count : 0) {
            v16 top = fx_texel_at(batch, layer->channels[b], i);
            v16 deep = fx_texel_at(batch, FX_CHANNEL_LOOKUP + b, i);
            v16 both = v16_add_sat_u(v16_mul_q15(top, v16_splat(TOP_Q15)),
                                     v16_mul_q15(deep, v16_splat(DEEP_Q15)));
            v16_store(row + i, v16_min_u(both, v16_splat(FX_TEXEL_ONE)) - v16_splat(FX_TEXEL_BIAS));
        }
    }
    fx_note_rows(tile, "undertow", "deep u, v", at[0], 2, FX_AS_UNSIGNED(16));
}

/* A room is a box from -1 to 1 across and 0 to 1 deep. Its picture is the view into it in which the
 * back wall is half as wide as the front, so a point shows at its x and y over 1 + its depth. */
static void find_room_places(fx_batch *batch, int layer, fx_row at[3])
{
    const fx_stages *stages = batch->draw->stages;
    const fx_effect_rows *rows = &batch->effect;
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 start_q11[2], run_q11[2], depth = v16_splat(32767);
        FX_UNROLL
        for (int k = 0; k < 2; k++) {
            v16 cell =
                v16_mul(v16_load(rows->coordinates[layer][k] + i), v16_splat(stages->room_grid[k]));
            start_q11[k] =
                v16_mul_q15(v16_shr_s(cell ^ 0x8000, 4), v16_splat(stages->per_room_q15));
            run_q11[k] =
                v16_mul_q15(v16_load(rows->slope_q12[k] + i), v16_splat(stages->room_depth_q12[k]));
            run_q11[k] = v16_shl(v16_clamp_s(run_q11[k], -7000, 7000), 2);
            v16 to_wall = v16_splat(2048) - v16_with_sign_of(start_q11[k], run_q11[k]);
            depth = v16_min_s(depth, v16_share(to_wall, v16_magnitude(run_q11[k])));
        }
        v16 scale_q14 = v16_reciprocal_q13(v16_splat(16384) + v16_shr_u(depth, 1));
        FX_UNROLL
        for (int k = 0; k < 2; k++) {
            v16 hit = v16_clamp_s(start_q11[k] + v16_mul_q15(run_q11[k], depth), -2040, 2040);
            v16_store(at[k] + i, v16_shl(v16_mul_q15(v16_shl(hit, 4), scale_q14), 1) ^ 0x8000);
        }
        v16_store(at[2] + i,
                  v16_load(rows->coordinates[layer][2] + i) + v16_splat(stages->room_lod_q8));
    }
}

/* The emission map says where the glass is, and what hangs behind it. */
static void add_room(fx_tile *tile, int layer)
{
    fx_batch *batch = &tile->batch;
    find_room_places(batch, layer, batch->effect.at);
    fx_sample(batch, &batch->draw->finish->layers[layer]);
    const v16 clarity = v16_splat(batch->draw->stages->room_clarity_q15);
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 glass = v16_splat(0);
        FX_UNROLL
        for (int c = 0; c < 3; c++)
            glass = v16_max_s(glass, fx_texel_at(batch, FX_CHANNEL_EMISSION + c, i));
        glass = v16_ramp(glass, 20000);
        FX_UNROLL
        for (int c = 0; c < 3; c++) {
            v16 seen = v16_mul_q15(fx_texel_at(batch, FX_CHANNEL_LOOKUP + c, i), glass);
            fx_mix_into(batch->channel[FX_CHANNEL_EMISSION + c] + i,
                        seen - v16_splat(FX_TEXEL_BIAS), clarity);
        }
    }
    fx_note_rows(tile, "room", "place in its picture", batch->effect.at[0], 2, FX_AS_UNSIGNED(16));
}

void fx_fetch_warped(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    const fx_stages *stages = batch->draw->stages;
    const fx_layer *layers = batch->draw->finish->layers;
    const bool sees_in = batch->needs_basis;
    int height = -1, room = -1;
    if (stages->warp_q15)
        warp_by_noise(tile);
    for (int l = 0; l < batch->layer_count && stages->parallax_q15 && sees_in; l++)
        height = gives(&layers[l], FX_CHANNEL_HEIGHT) ? l : height;
    if (height >= 0) {
        fetch_one(batch, height);
        shift_by_height(tile);
    }
    for (int l = 0; l < batch->layer_count; l++) {
        if (layers[l].channels[0] == FX_CHANNEL_LOOKUP)
            room = l;
        else if (l != height)
            fetch_one(batch, l);
        if (stages->undertow_q15 && sees_in && stages->plans[l].route == FX_ROUTE_WARPED &&
            (gives(&layers[l], FX_CHANNEL_COLOR) || gives(&layers[l], FX_CHANNEL_EMISSION)))
            add_undertow(tile, l);
    }
    if (room >= 0 && stages->per_room_q15)
        add_room(tile, room);
}

/* Only an axis that the normal is nearly as close to as any has weight, so most batches need one.
 */
static void weigh_axes(fx_batch *batch, fx_row weight_q15[3])
{
    enum { BLEND_Q14 = 2700 };
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 part[3], sum = v16_splat(0);
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            part[k] = v16_magnitude(v16_load(batch->effect.upright_q14[k] + i));
        v16 most = v16_max_s(part[0], v16_max_s(part[1], part[2]));
        FX_UNROLL
        for (int k = 0; k < 3; k++) {
            part[k] = v16_shl(v16_sub_sat_u(v16_splat(BLEND_Q14), most - part[k]), 2);
            sum += part[k];
        }
        v16 per_sum = v16_reciprocal_q13(sum);
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            v16_store(
                weight_q15[k] + i,
                v16_shl(v16_min_u(v16_mulhi_u(part[k] + part[k], per_sum), v16_splat(8191)), 2));
    }
}

/* The world's axes along which u and v run, seen along each. On walls, v runs down. */
static const int PLANAR_AXES[3][2] = {{2, 1}, {0, 2}, {0, 1}};

static void add_projection(fx_batch *batch, int index, int axis, fx_row planar[3],
                           const uint16_t *weight_q15, bool is_first)
{
    const fx_stages *stages = batch->draw->stages;
    const fx_layer *layer = &batch->draw->finish->layers[index];
    const fx_layer_plan *plan = &stages->plans[index];
    fx_effect_rows *rows = &batch->effect;
    const int count = batch->count;
    const v16 bias =
        v16_splat(plan->log_size_q8 - stages->log_repeat_q8 - batch->draw->sharpening_q8);
    FX_EACH_V16(i, count) {
        FX_UNROLL
        for (int k = 0; k < 2; k++)
            v16_store(rows->at[k] + i, v16_load(planar[PLANAR_AXES[axis][k]] + i) +
                                           v16_splat(plan->scroll_q24[k] >> 8 & 0xffff));
        v16_store(rows->at[2] + i, v16_load(rows->footprint_q8 + i) + bias);
    }
    fx_layer aside = *layer;
    aside.blends_levels = false;
    for (int b = 0; b < 8 && layer->channels[b] != FX_CHANNEL_UNUSED; b++)
        aside.channels[b] = (uint8_t)(FX_CHANNEL_LOOKUP + b);
    fx_sample(batch, &aside);
    for (int b = 0; b < 8 && layer->channels[b] != FX_CHANNEL_UNUSED; b++) {
        const int part = layer->channels[b] - FX_CHANNEL_NORMAL;
        const bool tilts = part == 0 || part == 1, starts = is_first && !tilts;
        uint16_t *sum =
            tilts ? rows->tilt_q14[PLANAR_AXES[axis][part]] : batch->channel[layer->channels[b]];
        const v16 sign = v16_splat(part == 1 && axis == 1 ? -1 : 1);
        FX_EACH_V16(i, part == 2 ? 0 : count) {
            v16 term = v16_mul_q15(v16_load(batch->channel[FX_CHANNEL_LOOKUP + b] + i),
                                   v16_mul(v16_load(weight_q15 + i), sign));
            v16_store(sum + i,
                      starts ? term : v16_clamp_s(v16_load(sum + i) + term, -16384, 16256));
        }
    }
}

void fx_fetch_triplanar(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    const fx_stages *stages = batch->draw->stages;
    _Alignas(64) fx_row weight_q15[3], planar[3];
    if (batch->count <= 0)
        return;
    weigh_axes(batch, weight_q15);
    for (int k = 0; k < 3; k++)
        fx_read_phase(batch, &stages->planar[k], planar[k]);
    bool is_first = true;
    for (int axis = 0; axis < 3; axis++) {
        if (!fx_row_range(weight_q15[axis], batch->count).high)
            continue;
        for (int l = 0; l < batch->layer_count; l++)
            if (stages->plans[l].route == FX_ROUTE_LOOKUP)
                add_projection(batch, l, axis, planar, weight_q15[axis], is_first);
        is_first = false;
    }
    fx_note_rows(tile, "triplanar", "weights of x, y, z", weight_q15[0], 3, FX_AS_SIGNED(15));
}
