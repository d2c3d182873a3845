/* Finds where the pixels of a piece lie: between its samples, and in its textures. */
#include "raster/kernels/coarse.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): `i` is declared */
#define EACH_OF_PIECE(i, batch, first)                                                             \
    for (ptrdiff_t i = (first), end_ = (batch)->count; i < end_; i += V16_LANES)
/* NOLINTEND(bugprone-macro-parentheses) */

/* What the products of fx_field_at round down, so that no field falls below 0. */
enum { ROUNDING = 4 };

void fx_find_field_slopes(fx_cell *cell)
{
    fx_field_slopes *out = &cell->slopes;
    const fx_light_sample *const *samples = cell->samples;
    if (cell->sample_count < 4) {
        const int16_t *first = samples[0]->fields, *second = samples[1]->fields,
                      *third = samples[2]->fields;
        FX_UNROLL
        FX_EACH_V16(i, FX_SAMPLE_FIELDS) {
            v16 a = v16_load(first + i), b = v16_load(second + i), c = v16_load(third + i);
            v16_store(out->rise[0] + i, b - a);
            v16_store(out->rise[1] + i, c - a);
            v16_store(out->middle + i, v16_shr_s(b, 1) + v16_shr_s(c, 1) + v16_splat(ROUNDING));
        }
        return;
    }
    FX_EACH_V16(i, FX_SAMPLE_FIELDS) {
        v16 a = v16_load(samples[0]->fields + i), c = v16_load(samples[2]->fields + i);
        v16 upper = v16_load(samples[1]->fields + i) - a,
            lower = v16_load(samples[3]->fields + i) - c;
        v16 top = a + v16_shr_s(upper, 1), down = c + v16_shr_s(lower, 1) - top;
        v16_store(out->middle + i, top + v16_shr_s(down, 1) + v16_splat(ROUNDING + 1));
        v16_store(out->rise[0] + i, v16_shr_s(upper, 1) + v16_shr_s(lower, 1));
        v16_store(out->rise[1] + i, down);
        v16_store(out->twist + i, v16_sub_sat_s(lower, upper));
    }
}

FX_INLINE void find_pixel(fx_batch *batch, fx_cell_rows *rows, ptrdiff_t i, v16 pixel[2])
{
    const v16 slot = v16_load(batch->slot + i);
    pixel[0] = v16_slot_x(slot), pixel[1] = v16_slot_y(slot);
    v16_store(rows->pixel[0] + i, pixel[0]);
    v16_store(rows->pixel[1] + i, pixel[1]);
}

static void place_in_rectangle(fx_batch *batch, int first)
{
    fx_cell *cell = batch->cell;
    const v16 step[2] = {v16_splat(65536 >> cell->size_bits[0]),
                         v16_splat(65536 >> cell->size_bits[1])};
    EACH_OF_PIECE(i, batch, first)
    {
        v16 pixel[2];
        find_pixel(batch, &cell->rows, i, pixel);
        FX_UNROLL
        for (int k = 0; k < 2; k++)
            v16_store(cell->rows.share_q16[k] + i, v16_mul(pixel[k], step[k]) ^ 0x8000);
    }
}

static void place_in_triangle(fx_batch *batch, const fx_weights *w, int first)
{
    fx_cell_rows *rows = &batch->cell->rows;
    fx_lane_plane weights_q13[2];
    FX_UNROLL
    for (int k = 0; k < 2; k++) {
        const fx_short_plane plane =
            fx_make_short_plane(w, (w->at_q28[k] >> 15) - 4096, ((w->per_q28[k][0] >> 14) + 1) >> 1,
                                ((w->per_q28[k][1] >> 14) + 1) >> 1);
        weights_q13[k] = fx_splat_plane(&plane);
    }
    EACH_OF_PIECE(i, batch, first)
    {
        v16 pixel[2];
        find_pixel(batch, rows, i, pixel);
        v16 p = v16_clamp_s(fx_plane_at(&weights_q13[0], pixel[0], pixel[1]), -4096, 4095);
        v16 q = v16_max_s(fx_plane_at(&weights_q13[1], pixel[0], pixel[1]), v16_splat(-4096));
        v16_store(rows->share_q16[0] + i, v16_shl(p, 3));
        v16_store(rows->share_q16[1] + i, v16_shl(v16_min_s(q, ~p), 3));
    }
}

FX_INLINE v16 within_repeat(v16 uv, fx_edge edge)
{
    if (edge == FX_EDGE_REPEAT)
        return uv;
    return edge == FX_EDGE_MIRROR ? (v16)(v16_shl(uv, 1) ^ v16_shr_s(uv, 15))
                                  : (v16)(v16_shl(v16_clamp_s(uv, -8192, 8191), 2) ^ 0x8000);
}

/* A layer that asks to be filtered has its coordinates dithered, by a quarter of a texel. */
FX_INLINE void place_texels(fx_batch *batch, int index, int first, bool is_plain)
{
    fx_cell_rows *rows = &batch->cell->rows;
    const fx_coarse_taps *taps = &batch->cell->taps[index];
    const fx_layer *layer = batch->draw->coarse->layers[index].layer;
    const fx_level *level = &layer->texture->levels[taps->level];
    fx_lane_plane planes[2] = {fx_splat_plane(&taps->uv[0]), fx_splat_plane(&taps->uv[1])};
    const int sizes[2] = {(int)level->width, (int)level->height};
    const v16 size[2] = {v16_splat(sizes[0]), v16_splat(sizes[1])};
    const v16 origin[2] = {v16_splat((int)level->x), v16_splat((int)level->y)};
    const fx_edge edges[2] = {layer->texture->edge[0], layer->texture->edge[1]};
    v16 jitter[2];
    for (int k = 0; k < 2 && !is_plain; k++) {
        const int down = edges[k] == FX_EDGE_CLAMP ? 2 : edges[k] == FX_EDGE_MIRROR;
        const int half = layer->nearest_magnified ? 0 : 32767 / sizes[k] >> down;
        jitter[k] = v16_splat(half);
        planes[k].at -= v16_splat(half / 2);
    }
    uint32_t *out = rows->texel[index];
    EACH_OF_PIECE(i, batch, first)
    {
        v16 pixel[2] = {v16_load(rows->pixel[0] + i), v16_load(rows->pixel[1] + i)}, texel[2];
        FX_UNROLL
        for (int k = 0; k < 2; k++) {
            v16 uv = fx_plane_at(&planes[k], pixel[0], pixel[1]);
            if (!is_plain)
                uv = within_repeat(
                    uv + v16_mul((k ? pixel[1] : (v16)(pixel[0] ^ pixel[1])) & 1, jitter[k]),
                    edges[k]);
            texel[k] = v16_mulhi_u(uv, size[k]) + origin[k];
        }
        v16_store_pairs(out + i, texel[0], texel[1]);
    }
}

/* The dither stands in for noise. */
static void place_front(fx_batch *batch, fx_short_plane front, int first)
{
    fx_cell_rows *rows = &batch->cell->rows;
    const fx_lane_plane plane = fx_splat_plane(&front);
    const v16 noise = v16_splat(batch->draw->coarse->stages->front.noise_q15 / 4);
    EACH_OF_PIECE(i, batch, first)
    v16_store(rows->front + i,
              fx_plane_at(&plane, v16_load(rows->pixel[0] + i), v16_load(rows->pixel[1] + i)) +
                  v16_mulhi_s(v16_shl(fx_threshold_at(rows, i), 8) ^ 0x8000, noise));
}

void fx_place_piece(fx_batch *batch, const fx_facet *facet, const fx_weights *weights, int first)
{
    fx_cell *cell = batch->cell;
    if (cell->sample_count == 3)
        place_in_triangle(batch, weights, first);
    else
        place_in_rectangle(batch, first);
    for (int l = 0; l < batch->layer_count; l++) {
        fx_find_coarse_taps(facet, l, weights, &cell->taps[l]);
        if (batch->draw->coarse->layers[l].is_plain)
            place_texels(batch, l, first, true);
        else
            place_texels(batch, l, first, false);
    }
    if (FX_RARELY(cell->has_front))
        place_front(batch, fx_front_plane(facet, weights), first);
}
