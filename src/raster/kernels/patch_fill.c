/* Fills a batch from the patches of one triangle, whose vertices are constants for every lane. */
#include "raster/kernels/patch.h"

/* An attribute at corner 0, and its rise to corners 1 and 2. */
typedef struct rises16 {
    int16_t at[7], rise[2][7];
    bool is_constant;
} rises16;

typedef struct triangle_setup {
    const fx_triangle *triangle;
    /* Edge functions times depths, at the tile's corner: their sum, and those of corners 1 and 2.
     * A corner's weight is its own over the sum. They may wrap outside the triangle. */
    fx_slope plane[3];
    int64_t uv[FX_MAX_LAYERS][2][3]; /* at corner 0, and the two rises */
    rises16 basis, color;
    int32_t nearest, farthest;
    int64_t depth_slope; /* its steepest change from one pixel to a diagonal neighbour */
} triangle_setup;

static void set_up_planes(triangle_setup *s, const fx_tile *tile)
{
    const fx_triangle *t = s->triangle;
    fx_edge_function edges[3];
    for (int k = 0; k < 3; k++)
        edges[k] = fx_edge_at(t->x, t->y, k, tile->left, tile->top);
    /* Products must fit 61 bits. A large triangle can spare the low bits of its edge values. */
    int area_bits = fx_bit_length64((uint64_t)(edges[0].value + edges[1].value + edges[2].value));
    int dropped = area_bits > 30 ? FX_SUBPIXEL_BITS : 0;
    int depth_shift = fx_max(area_bits - dropped + fx_bit_length((uint32_t)s->nearest | 1) - 61, 0);
    s->plane[0] = (fx_slope){0};
    for (int k = 2; k >= 0; k--) {
        uint64_t depth = tile->view->focal_q8 ? (uint64_t)(t->depth[k] >> depth_shift | 1) : 1;
        fx_slope plane = {(int64_t)((uint64_t)(edges[k].value >> dropped) * depth),
                          (int64_t)((uint64_t)(int64_t)edges[k].dx * depth << (8 - dropped)),
                          (int64_t)((uint64_t)(int64_t)edges[k].dy * depth << (8 - dropped))};
        if (k)
            s->plane[k] = plane;
        s->plane[0].at = (int64_t)((uint64_t)s->plane[0].at + (uint64_t)plane.at);
        s->plane[0].dx += plane.dx;
        s->plane[0].dy += plane.dy;
    }
}

/* Turns an attribute's values at the corners of the whole into corner 0 and rises of this piece. */
FX_INLINE void find_rises(const fx_cut *cut, int64_t values[3])
{
    int64_t at = values[0], rise1 = values[1] - at, rise2 = values[2] - at;
    values[1] = rise1, values[2] = rise2;
    if (!FX_RARELY(cut))
        return;
    for (int k = 0; k < 3; k++)
        values[k] =
            fx_shr_round64(rise1 * cut->weight_q30[k][0] + rise2 * cut->weight_q30[k][1], 30);
    values[1] -= values[0], values[2] -= values[0], values[0] += at;
}

FX_INLINE void set_up_rises16(rises16 *out, const fx_cut *cut, const int16_t *const corners[3],
                              int count, int sign)
{
    int64_t any_rise = 0;
    for (int f = 0; f < count; f++) {
        int64_t values[3] = {corners[0][f], corners[1][f], corners[2][f]};
        find_rises(cut, values);
        out->at[f] = (int16_t)(values[0] * sign);
        out->rise[0][f] = (int16_t)(values[1] * sign);
        out->rise[1][f] = (int16_t)(values[2] * sign);
        any_rise |= values[1] | values[2];
    }
    out->is_constant = !any_rise;
}

static void set_up_triangle(triangle_setup *s, const fx_tile *tile, const fx_triangle *t)
{
    const fx_batch *batch = &tile->batch;
    const fx_draw *draw = batch->draw;
    const fx_geometry *geometry = draw->geometry;
    s->triangle = t;
    s->nearest = fx_max3(t->depth);
    s->farthest = fx_min3(t->depth);
    s->depth_slope = (fx_abs64(t->depth_dx_q16) >> 16) + (fx_abs64(t->depth_dy_q16) >> 16);
    set_up_planes(s, tile);
    uint32_t v[3];
    for (int k = 0; k < 3; k++)
        v[k] = t->item.first_vertex + fx_corner(t->corners, k);
    for (int l = 0; l < batch->layer_count; l++) {
        const int32_t(*uvs)[2] = geometry->uvs[draw->finish->layers[l].uv_set];
        for (int c = 0; c < 2; c++) {
            for (int k = 0; k < 3; k++)
                s->uv[l][c][k] = uvs[v[k]][c];
            find_rises(t->cut, s->uv[l][c]);
        }
    }
    if (batch->needs_basis) {
        const fx_basis *bases = draw->posed_bases ? draw->posed_bases : geometry->bases;
        int16_t rows[3][8];
        for (int k = 0; k < 3; k++)
            memcpy(rows[k], &bases[v[k]], sizeof rows[k]);
        int sign = t->corners & FX_SEEN_FROM_BEHIND ? -1 : 1;
        set_up_rises16(&s->basis, t->cut, (const int16_t *const[]){rows[0], rows[1], rows[2]}, 6,
                       sign);
        s->basis.at[6] = (int16_t)(rows[0][6] * sign);
    }
    if (geometry->colors_q14) {
        const int16_t(*colors)[4] = geometry->colors_q14;
        set_up_rises16(&s->color, t->cut,
                       (const int16_t *const[]){colors[v[0]], colors[v[1]], colors[v[2]]}, 4, 1);
    }
}

typedef struct anchor {
    int place; /* in the block */
    int32_t depth;
    fx_slope weight_q30[2];
    int64_t depth_dx_q30, depth_dy_q30; /* as a share of its depth; 0 in a parallel view */
} anchor;

FX_INLINE int64_t plane_at(const fx_slope *plane, int x, int y)
{
    return (int64_t)((uint64_t)plane->at + (uint64_t)fx_dot2_wrapping(plane->dx, x, plane->dy, y));
}

/* Divides by a number of any size, to give Q30. */
typedef struct divisor {
    int up, down;       /* shifts that leave it 30 bits */
    int64_t reciprocal; /* 2^60 over that */
} divisor;

/* A thin triangle's slopes may be hundreds of times the divisor, so this keeps 24 bits. */
FX_INLINE int64_t slope_over(int64_t slope, divisor d)
{
    return fx_mul_wrapping(fx_shl64(slope, d.up) >> d.down, d.reciprocal >> 7) >> 23;
}

/* The only division that a patch needs. */
FX_INLINE void find_weights(anchor *a, const triangle_setup *s, int x, int y)
{
    int64_t sum = fx_max64(plane_at(&s->plane[0], x, y), 1);
    int excess = fx_bit_length64((uint64_t)sum) - 30;
    divisor d = {.up = fx_max(-excess, 0), .down = fx_max(excess, 0)};
    d.reciprocal = fx_power2(60) / (sum << d.up >> d.down);
    a->depth_dx_q30 = slope_over(s->plane[0].dx, d);
    a->depth_dy_q30 = slope_over(s->plane[0].dy, d);
    FX_UNROLL
    for (int k = 0; k < 2; k++) {
        const fx_slope *plane = &s->plane[k + 1];
        int64_t own = fx_min64(fx_max64(plane_at(plane, x, y), 0), sum);
        int64_t weight = (own << d.up >> d.down) * d.reciprocal >> 30;
        a->weight_q30[k] = (fx_slope){
            weight,
            slope_over(plane->dx, d) - (fx_mul_wrapping(weight >> 8, a->depth_dx_q30) >> 22),
            slope_over(plane->dy, d) - (fx_mul_wrapping(weight >> 8, a->depth_dy_q30) >> 22)};
    }
}

/* A slope times a pixel's offset, wrapping: a thin triangle's slopes may not fit, but the sum does
 * wherever it is covered. */
FX_INLINE v16 along(v16 x, v16 y, int64_t dx, int64_t dy, int shift)
{
    return v16_mul(x, v16_splat((int)fx_shr_round64(dx, shift))) +
           v16_mul(y, v16_splat((int)fx_shr_round64(dy, shift)));
}

typedef struct patch_weights {
    _Alignas(64) uint16_t q15[2][64];
} patch_weights;

FX_INLINE void fill_places(fx_batch *batch, fx_patch_lanes *lanes, patch_weights *weights,
                           const triangle_setup *s, const anchor *a, uint32_t block,
                           const uint8_t *places)
{
    const fx_triangle *t = s->triangle;
    const int first = lanes->first;
    const bool needs_depth = batch->needs_depth;
    int64_t depth_q15 = 0, depth_dx = 0, depth_dy = 0;
    if (needs_depth) {
        depth_q15 = (a->depth - batch->centre_depth) * batch->per_depth_q46 >> 31;
        depth_dx = fx_mul_wrapping(t->depth_dx_q16 >> 12, batch->per_depth_q46);
        depth_dy = fx_mul_wrapping(t->depth_dy_q16 >> 12, batch->per_depth_q46);
    }
    FX_EACH_V16(i, lanes->count) {
        v16 place = v16_load_u8(places + i);
        v16 x = (v16)(place & 7) - v16_splat(a->place & 7);
        v16 y = v16_shr_u(place, 3) - v16_splat(a->place >> 3);
        v16_store(batch->slot + first + i, place + v16_splat((int)block * 64));
        if (needs_depth)
            v16_store(batch->depth_q15 + first + i,
                      v16_clamp_s(v16_splat((int)depth_q15) + along(x, y, depth_dx, depth_dy, 35),
                                  -FX_BATCH_DEPTH_LIMIT_Q15, FX_BATCH_DEPTH_LIMIT_Q15));
        /* 1 / (1 + e) - 1 is near enough e^2 - e. */
        v16 change = v16_clamp_s(along(x, y, a->depth_dx_q30, a->depth_dy_q30, 15), -6000, 6000);
        v16 stretch = v16_mul_q15(change, change) - change;
        v16 x_q11 = v16_shl(x, 11), y_q11 = v16_shl(y, 11);
        v16_store(lanes->depth_change_q15 + i, change);
        v16_store(lanes->offset_q11[0] + i, x_q11 + v16_mul_q15(x_q11, stretch));
        v16_store(lanes->offset_q11[1] + i, y_q11 + v16_mul_q15(y_q11, stretch));
        if (!weights)
            continue;
        FX_UNROLL
        for (int k = 0; k < 2; k++) {
            const fx_slope *weight = &a->weight_q30[k];
            v16 rise = along(x, y, weight->dx, weight->dy, 16);
            v16 q14 = v16_splat((int)(weight->at >> 16)) + rise + v16_mul_q15(rise, stretch);
            q14 = v16_max_s(q14, v16_splat(0));
            v16_store(weights->q15[k] + i, v16_add_sat_s(q14, q14));
        }
    }
}

FX_INLINE void fill_attribute(fx_row *rows, int row_count, const rises16 *values,
                              const fx_patch_lanes *lanes, const patch_weights *weights)
{
    const int first = lanes->first;
    FX_EACH_V16(i, lanes->count) {
        FX_UNROLL
        for (int f = 0; f < row_count; f++) {
            v16 value = v16_splat(values->at[f]);
            if (weights && f < 6)
                value += v16_mul_q15(v16_load(weights->q15[0] + i), v16_splat(values->rise[0][f])) +
                         v16_mul_q15(v16_load(weights->q15[1] + i), v16_splat(values->rise[1][f]));
            v16_store(rows[f] + first + i, value);
        }
    }
}

FX_INLINE void fill_rows(fx_batch *batch, const triangle_setup *s, const anchor *a, uint32_t block,
                         const uint8_t *places, int count)
{
    const fx_draw *draw = batch->draw;
    fx_patch_lanes lanes;
    lanes.first = batch->count, lanes.count = count;
    patch_weights weights;
    bool has_colors = draw->geometry->colors_q14;
    bool is_mapped = fx_is_mapped(draw->finish, FX_CHANNEL_NORMAL);
    if (has_colors || (batch->needs_basis && !s->basis.is_constant)) {
        fill_places(batch, &lanes, &weights, s, a, block, places);
        if (has_colors)
            fill_attribute(batch->vertex_color_q14, 4, &s->color, &lanes, &weights);
        if (batch->needs_basis && is_mapped)
            fill_attribute(batch->basis, 7, &s->basis, &lanes, &weights);
        else if (batch->needs_basis)
            fill_attribute(batch->basis, 3, &s->basis, &lanes, &weights);
    } else {
        fill_places(batch, &lanes, NULL, s, a, block, places);
        if (batch->needs_basis && is_mapped)
            fill_attribute(batch->basis, 7, &s->basis, &lanes, NULL);
        else if (batch->needs_basis)
            fill_attribute(batch->basis, 3, &s->basis, &lanes, NULL);
    }
    for (int l = 0; l < batch->layer_count; l++) {
        const fx_slope *w = a->weight_q30;
        const int shift = 30 - FX_PATCH_UV_BITS;
        fx_slope uv[2];
        FX_UNROLL
        for (int c = 0; c < 2; c++) {
            const int64_t *v = s->uv[l][c];
            uv[c] = (fx_slope){fx_shl64(v[0], FX_PATCH_UV_BITS) +
                                   ((v[1] * w[0].at + v[2] * w[1].at) >> shift),
                               fx_dot2_wrapping(v[1], w[0].dx, v[2], w[1].dx) >> shift,
                               fx_dot2_wrapping(v[1], w[0].dy, v[2], w[1].dy) >> shift};
        }
        fx_fill_patch_taps(batch, l, &lanes, uv);
    }
}

/* Packing costs a scattered store for each pixel, and spreading wastes the uncovered lanes. */
FX_INLINE bool is_better_spread(const fx_batch *batch, uint64_t mask, int spread_count)
{
    if (batch->job == FX_BATCH_ALPHA_TEST || batch->draw->finish->coverage == FX_BLENDED)
        return true;
    return fx_count_bits(mask) * 8 >= spread_count * (batch->needs_depth ? 7 : 5) &&
           spread_count >= 32;
}

FX_INLINE void add_patch(fx_tile *tile, const triangle_setup *s, anchor *a, uint32_t block,
                         uint64_t mask)
{
    fx_batch *batch = &tile->batch;
    find_weights(a, s, (int)(block & 7) * 8 + (a->place & 7), (int)(block & 56) + (a->place >> 3));
    if (batch->count > FX_BATCH - 64 ||
        (batch->count && batch->needs_depth && !fx_batch_reaches(batch, a->depth)))
        fx_finish_batch(tile);
    if (!batch->count)
        fx_centre_batch(tile, a->depth);

    int first = fx_lowest_bit(mask) & -8, count = ((fx_bit_length64(mask) + 7) & -8) - first;
    bool is_spread = is_better_spread(batch, mask, count);
    _Alignas(64) uint8_t listed[64 + FX_MAX_LANES];
    const uint8_t *places = fx_counting_bytes + first;
    if (!is_spread) {
        memset(listed, 0, sizeof listed);
        count = fx_list_bits(mask, listed);
        places = listed;
    }
    fill_rows(batch, s, a, block, places, count);
    if (is_spread) {
        batch->spans[batch->span_count++] =
            (fx_span){mask >> first, (uint16_t)batch->count, (uint16_t)count,
                      (uint16_t)(block * 64 + (uint32_t)first), s->triangle};
        batch->count += count;
    } else {
        fx_count_packed(batch, count);
    }
}

/* The anchor is a covered pixel near the middle of a square within the block. */
static bool try_patch(fx_tile *tile, const triangle_setup *s, uint32_t block, uint64_t mask,
                      int side)
{
    const uint64_t middle2 = 0x0000001818000000u, middle4 = 0x00003c3c3c3c0000u;
    uint64_t choices = mask & middle2 ? mask & middle2 : mask & middle4 ? mask & middle4 : mask;
    int reach = side < 8 ? side - 1 : mask & middle2 ? 4 : mask & middle4 ? 5 : 7;
    anchor a;
    a.place = fx_lowest_bit(choices);
    a.depth = fx_clamp(fx_depth_at(s->triangle, fx_block_x(tile, block) + (a.place & 7),
                                   fx_block_y(tile, block) + (a.place >> 3)),
                       s->farthest, s->nearest);
    if (FX_RARELY(fx_min64(s->depth_slope * reach, s->nearest - s->farthest) >
                  FX_PATCH_DEPTH_REACH(fx_depth_span(tile->view, a.depth))))
        return false;
    add_patch(tile, s, &a, block, mask);
    return true;
}

/* Splits a patch into squares, ever smaller, until depth changes little enough across each. */
static void split_patch(fx_tile *tile, const triangle_setup *s, uint32_t block, uint64_t mask)
{
    for (int side = 4; mask; side /= 2) {
        uint64_t square = ((1u << side) - 1) * (0x0101010101010101u >> (64 - 8 * side));
        for (uint64_t left = mask; left;) {
            uint64_t piece = left & square << (fx_lowest_bit(left) & ~(9 * (side - 1)));
            left &= ~piece;
            if (try_patch(tile, s, block, piece, side))
                mask &= ~piece;
        }
    }
}

void fx_add_patches(fx_tile *tile, const fx_patch *patches, int count)
{
    triangle_setup s;
    set_up_triangle(&s, tile, patches->triangle);
    for (const fx_patch *patch = patches; patch < patches + count; patch++)
        if (!try_patch(tile, &s, patch->block, patch->mask, 8))
            split_patch(tile, &s, patch->block, patch->mask);
}
