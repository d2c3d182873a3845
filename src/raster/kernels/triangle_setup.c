/* Readies a large triangle for shading, once it is known to be seen in a tile. */
#include "raster/kernels/region.h"

FX_INLINE void set_up_planes(fx_triangle_setup *s, const fx_tile *tile)
{
    const fx_triangle *t = s->triangle;
    fx_edge_function edges[3];
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        edges[k] = fx_edge_at(t->x, t->y, k, tile->left, tile->top);
    /* The sum leaves room for weights well outside a thin triangle. A large one can spare the low
     * bits of its edge values. */
    int area_bits = fx_bit_length64((uint64_t)(edges[0].value + edges[1].value + edges[2].value));
    int dropped = area_bits > 30 ? FX_SUBPIXEL_BITS : 0;
    int most_bits = dropped ? 59 : 50;
    int depth_bits = fx_bit_length((uint32_t)t->nearest | 1);
    int depth_shift = fx_max(area_bits - dropped + depth_bits - most_bits, 0);
    const bool divides = tile->view->focal_q8 && !(tile->view->flaws >> FX_FLAW_AFFINE & 1);
    uint64_t sum[3] = {0};
    FX_UNROLL
    for (int k = 0; k < 3; k++) {
        uint64_t depth = (uint64_t)(divides ? t->depth[k] >> depth_shift | 1 : 1);
        const uint64_t plane[3] = {(uint64_t)(edges[k].value >> dropped) * depth,
                                   (uint64_t)(int64_t)edges[k].dx * (depth << (8 - dropped)),
                                   (uint64_t)(int64_t)edges[k].dy * (depth << (8 - dropped))};
        sum[0] += plane[0], sum[1] += plane[1], sum[2] += plane[2];
        s->plane[k] = (fx_slope){(int64_t)plane[0], {(int64_t)plane[1], (int64_t)plane[2]}};
    }
    s->plane[0] = (fx_slope){(int64_t)sum[0], {(int64_t)sum[1], (int64_t)sum[2]}};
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

/* On entry the three arrays hold the values at the three corners. */
FX_INLINE void find_short_rises(fx_rises *r, const fx_cut *cut, int count)
{
    if (!FX_RARELY(cut)) {
        for (int f = 0; f < 8; f++) {
            r->rise[0][f] = (int16_t)(r->rise[0][f] - r->at[f]);
            r->rise[1][f] = (int16_t)(r->rise[1][f] - r->at[f]);
        }
        return;
    }
    for (int f = 0; f < count; f++) {
        int64_t values[3] = {r->at[f], r->rise[0][f], r->rise[1][f]};
        find_rises(cut, values);
        r->at[f] = (int16_t)values[0], r->rise[0][f] = (int16_t)values[1],
        r->rise[1][f] = (int16_t)values[2];
    }
}

FX_INLINE void set_up_basis(fx_triangle_setup *s, const fx_basis *bases, const uint32_t v[3])
{
    fx_rises *r = &s->basis;
    const size_t mixed_bytes = offsetof(fx_basis, handedness);
    s->is_faceted = !memcmp(&bases[v[0]], &bases[v[1]], mixed_bytes) &&
                    !memcmp(&bases[v[0]], &bases[v[2]], mixed_bytes);
    memcpy(r->at, &bases[v[0]], sizeof r->at);
    memcpy(r->rise[0], &bases[v[1]], sizeof r->at);
    memcpy(r->rise[1], &bases[v[2]], sizeof r->at);
    if (s->triangle->corners & FX_SEEN_FROM_BEHIND)
        for (int f = 0; f < 8; f++)
            r->at[f] = (int16_t)-r->at[f], r->rise[0][f] = (int16_t)-r->rise[0][f],
            r->rise[1][f] = (int16_t)-r->rise[1][f];
    if (!s->is_faceted)
        find_short_rises(r, s->triangle->cut, 6);
}

void fx_set_up_triangle(fx_triangle_setup *s, const fx_tile *tile, const fx_triangle *t)
{
    const fx_batch *batch = &tile->batch;
    const fx_draw *draw = batch->draw;
    const fx_geometry *geometry = draw->geometry;
    s->triangle = t;
    set_up_planes(s, tile);
    uint32_t v[3];
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        v[k] = t->item.first_vertex + fx_corner(t->corners, k);
    for (int l = 0; l < batch->layer_count; l++) {
        const int32_t(*uvs)[2] = geometry->uvs[draw->finish->layers[l].uv_set];
        FX_UNROLL
        for (int c = 0; c < 2; c++) {
            int64_t *values = s->uv[l][c];
            values[0] = uvs[v[0]][c], values[1] = uvs[v[1]][c], values[2] = uvs[v[2]][c];
            find_rises(t->cut, values);
        }
    }
    s->is_faceted = true;
    if (batch->needs_basis)
        set_up_basis(s, draw->posed_bases ? draw->posed_bases : geometry->bases, v);
    if (geometry->colors_q14) {
        s->color = (fx_rises){0};
        memcpy(s->color.at, geometry->colors_q14[v[0]], sizeof *geometry->colors_q14);
        memcpy(s->color.rise[0], geometry->colors_q14[v[1]], sizeof *geometry->colors_q14);
        memcpy(s->color.rise[1], geometry->colors_q14[v[2]], sizeof *geometry->colors_q14);
        find_short_rises(&s->color, t->cut, 4);
    }
}
