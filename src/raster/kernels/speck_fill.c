/* Fills a batch from specks. Each lane has a triangle of its own, and fetches its three vertices.
 */
#include "raster/kernels/effects.h"

typedef struct speck_work {
    _Alignas(64)
        fx_wide_row offset[2][3]; /* of each corner, in arrays of 8 and 16 bytes a vertex */
    fx_wide_row weights, weights_dx, weights_dy, weights_shift;
    fx_row weight_q14[2], is_back;
} speck_work;

static void unpack(speck_work *w, const fx_tile *tile, const fx_batch *batch, int count)
{
    const fx_speck_rows *specks = &batch->specks;
    FX_EACH_V32(i, count) {
        v32 triangle[4], slot = v32_load(specks->code + i);
        v32_load_rows(specks->triangles + i, triangle);
        v32 x = ((slot & 7) | (v32_shr_u(slot, 3) & 56)) + (uint32_t)tile->left;
        v32 y = ((v32_shr_u(slot, 3) & 7) | (v32_shr_u(slot, 6) & 56)) + (uint32_t)tile->top;
        v32 shift = triangle[0] & 15;
        v32 weights = (triangle[0] & ~15u) +
                      v32_shl_each(v32_mul(triangle[1], x) + v32_mul(triangle[2], y), shift);
        v32_store(w->weights + i, weights);
        v32_store(w->weights_dx + i, triangle[1]);
        v32_store(w->weights_dy + i, triangle[2]);
        v32_store(w->weights_shift + i, shift);
        v32_store_s16(w->weight_q14[0] + i, v32_shr_s(v32_shl(weights, 16), 16));
        v32_store_s16(w->weight_q14[1] + i, v32_shr_s(weights, 16));
        v32_store_s16(w->is_back + i, v32_shr_s(triangle[3], 31));
        FX_UNROLL
        for (int k = 0; k < 3; k++) {
            v32 vertex = (v32_shr_u(triangle[3], FX_CORNER_BITS * k) & FX_CORNER_MASK) +
                         v32_load(specks->first_vertex + i);
            v32_store(w->offset[0][k] + i, v32_shl(vertex, 3));
            v32_store(w->offset[1][k] + i, v32_shl(vertex, 4));
        }
    }
}

/* A depth that is greater by the share e is nearer by e / (1 + e), which is
 * e (1 - e)(1 + e^2)(1 + e^4) to 4 places. In a parallel view it is nearer by just e. */
static void fill_nearness(const fx_tile *tile, fx_batch *batch, int count)
{
    int span_bits = fx_bit_length((uint32_t)batch->depth_span);
    v32 factor = v32_splat((uint32_t)(fx_power2(13 + span_bits) / batch->depth_span));
    int down = fx_max(span_bits - 15, 0), up = fx_max(15 - span_bits, 0);
    FX_EACH_V32(i, count) {
        v32 rise = v32_load(batch->specks.depth + i) - (uint32_t)batch->centre_depth;
        rise = v32_shr_s(v32_shl(rise, up), down);
        v32_store_s16(batch->nearness_q15 + i, v32_shr_s(v32_mul_short(rise, factor), 13));
    }
    if (!tile->view->focal_q8)
        return;
    const int lens_shift = fx_lens_shift(tile->view);
    FX_EACH_V16(i, count) {
        v16 sum = v16_load(batch->nearness_q15 + i);
        v16 e = v16_shr_s(sum, lens_shift), e2 = v16_mul_q15(e, e);
        sum -= v16_mul_q15(sum, e);
        sum += v16_mul_q15(sum, e2);
        v16_store(batch->nearness_q15 + i, sum + v16_mul_q15(sum, v16_mul_q15(e2, e2)));
    }
}

/* Interpolates the first `field_count` Q14 fields of the vertices into `rows`. */
FX_INLINE void mix_vertices(const speck_work *w, const void *vertices, bool are_wide,
                            int field_count, bool flips_backs, fx_row *rows, int count)
{
    const int mixed_count = fx_min(field_count, 6);
    FX_EACH_V16(i, count) {
        v16 weight[3], sum[8], fields[8];
        weight[1] = v16_shl(v16_clamp_s(v16_load(w->weight_q14[0] + i), 0, 16383), 1);
        weight[2] = v16_shl(v16_clamp_s(v16_load(w->weight_q14[1] + i), 0, 16383), 1);
        weight[2] = v16_min_s(weight[2], v16_splat(32767) - weight[1]);
        weight[0] = v16_splat(32767) - weight[1] - weight[2];
        v16 is_back = v16_load(w->is_back + i);
        FX_UNROLL
        for (int k = 0; k < 3; k++) {
            v16_gather_rows(vertices, w->offset[are_wide][k] + i, fields);
            v16 share = flips_backs ? (v16)(weight[k] ^ is_back) - is_back : weight[k];
            FX_UNROLL
            for (int f = 0; f < mixed_count; f++)
                sum[f] = (k ? sum[f] : v16_splat(0)) + v16_mul_q15(fields[f], share);
        }
        sum[6] = fields[6] ^ is_back; /* handedness is not mixed */
        FX_UNROLL
        for (int f = 0; f < field_count; f++)
            v16_store(rows[f] + i, sum[f]);
    }
}

/* The length of (a, b), within 4%. */
FX_INLINE v32 rough_length(v32 a, v32 b)
{
    v32 longer = v32_max_s(a, b), sum = a + b;
    return v32_max_s(longer, v32_shr_u(sum, 1) + v32_shr_u(longer, 3) * 3 - v32_shr_u(longer, 4));
}

static void fill_taps(const speck_work *w, fx_batch *batch, int index, int count)
{
    const fx_layer *layer = &batch->draw->finish->layers[index];
    const fx_geometry *geometry = batch->draw->geometry;
    const void *uvs = geometry->uvs[layer->uv_set];
    const int bits = geometry->uv_bits[layer->uv_set];
    /* Differences across a triangle are Q14, and under two repeats. */
    const int down = fx_max(bits - 14, 0), difference_bits = bits - down;
    const uint32_t size[2] = {layer->texture->levels[0].width, layer->texture->levels[0].height};
    const uint32_t longest = size[0] > size[1] ? size[0] : size[1];
    const uint32_t aspect_q8[2] = {size[0] * 256 / longest, size[1] * 256 / longest};
    _Alignas(64) fx_wide_row uv[2], lod;
    FX_EACH_V32(i, count) {
        v32 corner[3][4], slope[2][2];
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            v32_gather_rows(uvs, w->offset[0][k] + i, corner[k]);
        FX_UNROLL
        for (int c = 0; c < 2; c++) {
            v32 rises = v32_pair(v32_shr_s(corner[1][c] - corner[0][c], down),
                                 v32_shr_s(corner[2][c] - corner[0][c], down));
            v32 rise = v32_dot_pairs(rises, v32_load(w->weights + i));
            v32_store(uv[c] + i, corner[0][c] + v32_shr_s(rise, 14 - down));
            FX_UNROLL
            for (int d = 0; d < 2; d++) {
                v32 weights = v32_load((d ? w->weights_dy : w->weights_dx) + i);
                slope[d][c] = v32_shr_u(v32_abs(v32_dot_pairs(rises, weights)), 1);
                if (size[0] != size[1])
                    slope[d][c] = v32_mul(v32_shr_u(slope[d][c], 8), v32_splat(aspect_q8[c]));
            }
        }
        v32_store(lod + i, v32_max_s(rough_length(slope[0][0], slope[0][1]),
                                     rough_length(slope[1][0], slope[1][1])) |
                               1);
    }
    /* A straight line between powers of two lies 11/256 below the logarithm, on average. */
    const uint32_t bias = (uint32_t)(fx_log2_q8(longest) + (30 - 13 - difference_bits) * 256 + 11 -
                                     batch->draw->sharpening_q8);
    FX_EACH_V32(i, count) {
        v32 slope = v32_load(lod + i), zeros = v32_leading_zeros(slope);
        v32_store(lod + i, v32_shl(v32_load(w->weights_shift + i) - zeros, 8) +
                               v32_shr_u(v32_shl_each(slope, zeros), 23) + bias);
    }
    if (FX_RARELY(batch->draw->stages) && fx_divert_specks(batch, index, uv, lod, count))
        return;
    fx_place_taps(&batch->taps[index], layer, bits, (const uint32_t *const[]){uv[0], uv[1]}, lod, 0,
                  count);
}

static void fill_batch(fx_tile *tile, int count)
{
    fx_batch *batch = &tile->batch;
    const fx_draw *draw = batch->draw;
    fx_speck_rows *specks = &batch->specks;
    int padded = (count + V16_LANES - 1) & -V16_LANES;
    for (int i = count; i < padded; i++)
        specks->triangles[i] = specks->triangles[count - 1];
    v32_pad(specks->first_vertex, count);
    FX_EACH_V32(i, count)
        v32_store_s16(batch->slot + i, v32_load(specks->code + i) % FX_SLOTS);
    speck_work work;
    unpack(&work, tile, batch, padded);
    const fx_basis *bases = draw->posed_bases ? draw->posed_bases : draw->geometry->bases;
    for (int i = 0; batch->needs_basis && i + 8 <= count; i += 8) {
        FX_UNROLL
        for (int n = 0; n < 8; n += 2)
            __builtin_prefetch((const char *)bases + work.offset[1][0][i + n]);
    }
    if (batch->needs_depth)
        fill_nearness(tile, batch, count);
    for (int i = 0; i < batch->layer_count; i++)
        fill_taps(&work, batch, i, count);
    if (batch->needs_basis && fx_is_mapped(draw->finish, FX_CHANNEL_NORMAL))
        mix_vertices(&work, bases, true, 7, true, batch->basis, count);
    else if (batch->needs_basis)
        mix_vertices(&work, bases, true, 3, true, batch->basis, count);
    if (draw->geometry->colors_q14)
        mix_vertices(&work, draw->geometry->colors_q14, false, 4, false, batch->vertex_color_q14,
                     count);
    batch->spans[0] = (fx_span){.count = (uint16_t)count};
    batch->span_count = 1;
    batch->count = count;
}

/* The first winner that is too far from the batch's centre, or `end`. */
static size_t end_within_reach(const fx_tile *tile, size_t first, size_t end)
{
    const uint32_t centre = (uint32_t)tile->batch.centre_depth, *depths = tile->speck_depths;
    const uint32_t reach = (uint32_t)FX_BATCH_DEPTH_REACH(tile->batch.depth_span);
    for (; first < end; first += V32_LANES) {
        uint64_t beyond = v32_sign_bits(reach - v32_abs(v32_load(depths + first) - centre));
        while (FX_RARELY(beyond)) {
            const size_t i = first + (size_t)fx_take_lowest_bit(&beyond);
            if (i < end && tile->depth[tile->speck_codes[i] % FX_SLOTS] == depths[i])
                return i;
        }
    }
    return end;
}

/* Moves the winners of a list to the batch, from `*next` on, until one does not fit. */
static int take_winners(fx_tile *tile, const fx_speck_list *list, uint32_t *next, int count)
{
    const fx_batch *batch = &tile->batch;
    fx_speck_rows *specks = &tile->batch.specks;
    const fx_speck_triangle *triangles = list->run->triangles;
    const uint32_t *codes = tile->speck_codes, *depths = tile->speck_depths;
    const uint32_t *nearest = tile->depth;
    size_t i = *next, end = (size_t)fx_min((int32_t)list->end, (int32_t)i + FX_LIT_BATCH - count);
    if (batch->needs_depth)
        end = end_within_reach(tile, i, end);
    size_t taken = (size_t)count;
    FX_OPAQUE_TO_COMPILER(specks);
    for (; i < end; i++) {
        const uint32_t code = codes[i], depth = depths[i];
        specks->code[taken] = code;
        specks->depth[taken] = depth;
        specks->triangles[taken] = triangles[code / FX_SLOTS];
        taken += nearest[code % FX_SLOTS] == depth;
    }
    *next = (uint32_t)i;
    v32_fill(specks->first_vertex + count, list->run->item.first_vertex, (int)taken - count);
    return (int)taken;
}

void fx_add_specks(fx_tile *tile, const fx_speck_list *lists, int count)
{
    int waiting = 0;
    for (const fx_speck_list *list = lists; list < lists + count; list++) {
        if (list + 1 < tile->speck_lists + tile->speck_list_count)
            fx_prefetch_bytes(list[1].run->triangles, FX_RUN_TRIANGLES * sizeof(fx_speck_triangle));
        for (uint32_t next = list->first; next < list->end;) {
            if (!waiting)
                fx_centre_batch(tile, (int32_t)tile->speck_depths[next]);
            waiting = take_winners(tile, list, &next, waiting);
            if (next < list->end && waiting) {
                fill_batch(tile, waiting);
                fx_finish_batch(tile);
                waiting = 0;
            }
        }
    }
    if (waiting)
        fill_batch(tile, waiting);
}
