/* Readies a triangle for the coarse stages, and finds what it has at one pixel. */
#include "raster/coarse.h"

#include "raster/words.h"

enum { ONE_Q28 = 1 << 28, WATER_UV_BITS = 18 };

/* A sliver, across which a share would change by more than 4 a pixel, is given no slopes. */
FX_INLINE void set_up_shares(fx_facet *facet)
{
    const fx_triangle *t = facet->triangle;
    const int32_t edges[2][2] = {{t->y[0] - t->y[2], t->x[2] - t->x[0]},
                                 {t->y[1] - t->y[0], t->x[0] - t->x[1]}};
    const int64_t area = (int64_t)edges[0][1] * edges[1][0] - (int64_t)edges[1][1] * edges[0][0];
    const int bits = fx_bit_length64((uint64_t)area | 1);
    facet->area_bits = bits - 2 * FX_SUBPIXEL_BITS;
    const bool is_sliver = area < facet->span * (int64_t)(256 * 64);
    const int32_t inverse = is_sliver ? 0 : fx_reciprocal((uint32_t)fx_scale64(area, 32 - bits));
    const int shift = fx_max(bits - 7, 0);
    FX_UNROLL
    for (int i = 0; i < 4; i++)
        facet->share_q28[i / 2][i % 2] = fx_mul_shr(edges[i / 2][i % 2], inverse, shift);
}

/* From an attribute's values at the corners of the whole to one of a piece that was cut from it. */
static int32_t at_cut_corner(const fx_cut *cut, int corner, int32_t a, int32_t b, int32_t c)
{
    const int32_t *weight = cut->weight_q30[corner];
    return (int32_t)(a + ((((int64_t)b - a) * weight[0] + ((int64_t)c - a) * weight[1]) >> 30));
}

static void cut_attributes(fx_facet *facet)
{
    const fx_cut *cut = facet->triangle->cut;
    const fx_basis *const *b = facet->bases;
    const int16_t *const *c = facet->colors_q14;
    for (int k = 0; k < 3 && b[0]; k++) {
        fx_basis *own = &facet->cut_bases[k];
        *own = *b[0];
        for (int i = 0; i < 3; i++) {
            own->normal_q14[i] = (int16_t)at_cut_corner(cut, k, b[0]->normal_q14[i],
                                                        b[1]->normal_q14[i], b[2]->normal_q14[i]);
            own->tangent_q14[i] = (int16_t)at_cut_corner(
                cut, k, b[0]->tangent_q14[i], b[1]->tangent_q14[i], b[2]->tangent_q14[i]);
        }
    }
    for (int i = 0; i < 12 && c[0]; i++)
        facet->cut_colors_q14[i / 4][i % 4] =
            (int16_t)at_cut_corner(cut, i / 4, c[0][i % 4], c[1][i % 4], c[2][i % 4]);
    for (int k = 0; k < 3; k++) {
        facet->bases[k] = b[k] ? &facet->cut_bases[k] : NULL;
        facet->colors_q14[k] = c[k] ? facet->cut_colors_q14[k] : NULL;
    }
}

FX_INLINE void store_rises(int32_t out[3], int32_t a, int32_t b, int32_t c)
{
    out[0] = a;
    out[1] = (int32_t)((uint32_t)b - (uint32_t)a), out[2] = (int32_t)((uint32_t)c - (uint32_t)a);
}

FX_INLINE void set_up_uvs(fx_facet *facet, int index, const int32_t (*uvs)[2])
{
    const fx_cut *cut = facet->triangle->cut;
    const uint32_t *v = facet->vertices;
    FX_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const int32_t a = uvs[v[0]][axis], b = uvs[v[1]][axis], c = uvs[v[2]][axis];
        if (FX_RARELY(cut))
            store_rises(facet->uv[index][axis], at_cut_corner(cut, 0, a, b, c),
                        at_cut_corner(cut, 1, a, b, c), at_cut_corner(cut, 2, a, b, c));
        else
            store_rises(facet->uv[index][axis], a, b, c);
    }
}

static void read_at_corners(const fx_coarse_ruler *ruler, int32_t places[3][3], int32_t out[3])
{
    for (int k = 0; k < 3; k++) {
        int64_t sum = 0;
        for (int axis = 0; axis < 3; axis++)
            sum += (int64_t)ruler->slope[axis] * places[k][axis];
        out[k] = fx_narrow(ruler->at + (sum >> ruler->shift), (1 << 30) - 1);
    }
}

static void read_rulers(fx_facet *facet, const fx_viewpoint *view, const fx_coarse_finish *finish)
{
    const fx_triangle *t = facet->triangle;
    int32_t places[3][3], uv[3];
    for (int k = 0; k < 3; k++)
        fx_find_coarse_place(view, t->x[k], t->y[k], t->depth[k], places[k]);
    if (!finish->water)
        read_at_corners(&finish->dissolve, places, facet->front);
    for (int i = 0; i < 4 && finish->water; i++) {
        read_at_corners(&finish->water->uv_q18[i / 2][i % 2], places, uv);
        store_rises(facet->uv[i / 2][i % 2], uv[0], uv[1], uv[2]);
    }
}

FX_INLINE int uv_bits_of(const fx_draw *draw, int layer)
{
    return draw->coarse->water ? WATER_UV_BITS
                               : draw->geometry->uv_bits[draw->coarse->layers[layer].layer->uv_set];
}

static void set_up_front(fx_facet *facet, const fx_viewpoint *view, const fx_draw *draw)
{
    const fx_front *front = &draw->coarse->stages->front;
    facet->front[0] = facet->front[1] = facet->front[2] = 1 << 29;
    if (front->dissolves)
        read_rulers(facet, view, draw->coarse);
    for (int k = 0; k < 3 && front->creeps; k++) {
        const int32_t *v = facet->uv[0][1];
        const int64_t v_q16 = fx_scale64((int64_t)v[0] + (k ? v[k] : 0), 16 - uv_bits_of(draw, 0));
        facet->front[k] =
            fx_min(facet->front[k],
                   fx_narrow((front->creep_at_q16 - v_q16) * front->per_creep_q8 >> 8, 1 << 29));
    }
}

FX_INLINE bool have_one_normal(const fx_basis *a, const fx_basis *b)
{
    return !memcmp(a->normal_q14, b->normal_q14, 4) && a->normal_q14[2] == b->normal_q14[2];
}

void fx_set_up_facet(fx_facet *facet, const fx_viewpoint *view, const fx_triangle *t,
                     int layer_count)
{
    const fx_draw *draw = t->item.draw;
    const fx_geometry *geometry = draw->geometry;
    const fx_basis *bases = draw->shading != FX_SHADE_LIT ? NULL
                            : draw->posed_bases           ? draw->posed_bases
                                                          : geometry->bases;
    facet->triangle = t;
    FX_UNROLL
    for (int k = 0; k < 3; k++) {
        const uint32_t v = facet->vertices[k] = t->item.first_vertex + fx_corner(t->corners, k);
        facet->bases[k] = bases ? bases + v : NULL;
        facet->colors_q14[k] = geometry->colors_q14 ? geometry->colors_q14[v] : NULL;
    }
    facet->is_flat = !bases || (have_one_normal(facet->bases[0], facet->bases[1]) &&
                                have_one_normal(facet->bases[0], facet->bases[2]));
    facet->span = (fx_max(fx_max3(t->x) - fx_min3(t->x), fx_max3(t->y) - fx_min3(t->y)) >> 8) + 1;
    const int32_t farthest = t->farthest;
    facet->is_affine =
        !view->focal_q8 || (int64_t)(t->nearest - farthest) * facet->span < 3 * (int64_t)farthest;
    set_up_shares(facet);
    if (FX_RARELY(t->cut))
        cut_attributes(facet);
    if (FX_RARELY(draw->coarse->water)) {
        read_rulers(facet, view, draw->coarse);
        return;
    }
    for (int l = 0; l < layer_count; l++)
        set_up_uvs(facet, l, geometry->uvs[draw->coarse->layers[l].layer->uv_set]);
    if (FX_RARELY(draw->coarse->stages))
        set_up_front(facet, view, draw);
}

/* ---- Weights */

/* The shares of corners 1 and 2 on the screen. Returns false if they had to be held in. */
FX_INLINE bool find_shares(const fx_facet *facet, int x, int y, int32_t shares_q28[2])
{
    const int32_t across = x * 256 - facet->triangle->x[0], down = y * 256 - facet->triangle->y[0];
    bool is_near = true;
    FX_UNROLL
    for (int k = 0; k < 2; k++) {
        const int32_t *per = facet->share_q28[k];
        const int64_t share = ((int64_t)per[0] * across + (int64_t)per[1] * down) >> 8;
        shares_q28[k] = fx_narrow(share, 3 * ONE_Q28);
        is_near &= shares_q28[k] == share;
    }
    return is_near;
}

/* A share times its corner's depth, over the sum of all three, is a weight. */
FX_INLINE bool divide_shares(const fx_facet *facet, bool has_slopes, fx_weights *w)
{
    const int32_t *depth = facet->triangle->depth;
    const int32_t rise[2] = {depth[1] - depth[0], depth[2] - depth[0]};
    const int32_t sum =
        depth[0] +
        fx_narrow(((int64_t)w->at_q28[0] * rise[0] + (int64_t)w->at_q28[1] * rise[1]) >> 28,
                  (1 << 30) - 1);
    const int32_t held = fx_max(sum, facet->triangle->farthest / 2 + 1);
    const int bits = fx_bit_length((uint32_t)held);
    const int32_t inverse = fx_reciprocal((uint32_t)held << (32 - bits));
    int32_t change[2];
    for (int axis = 0; axis < 2 && has_slopes; axis++)
        change[axis] = fx_mul_shr((int32_t)(((int64_t)w->per_q28[0][axis] * rise[0] +
                                             (int64_t)w->per_q28[1][axis] * rise[1]) >>
                                            bits),
                                  inverse, 29);
    bool is_near = held == sum;
    FX_UNROLL
    for (int k = 0; k < 2; k++) {
        const int64_t wide = (int64_t)w->at_q28[k] * depth[k + 1] >> bits;
        const int32_t own = fx_narrow(wide, 3 * ONE_Q28);
        is_near &= own == wide;
        w->at_q28[k] = fx_mul_shr(own, inverse, 29);
        for (int axis = 0; axis < 2 && has_slopes; axis++)
            w->per_q28[k][axis] =
                (int32_t)((uint32_t)fx_mul_shr(fx_mul_shr(w->per_q28[k][axis], depth[k + 1], bits),
                                               inverse, 29) -
                          (uint32_t)fx_mul_shr(w->at_q28[k], change[axis], 28));
    }
    return is_near;
}

bool fx_find_weights(const fx_facet *facet, int x, int y, fx_weights *out)
{
    const bool is_near = find_shares(facet, x, y, out->at_q28);
    memcpy(out->per_q28, facet->share_q28, sizeof out->per_q28);
    out->x = x % FX_TILE, out->y = y % FX_TILE;
    return (facet->is_affine || divide_shares(facet, true, out)) && is_near;
}

FX_INLINE int32_t mix_rises(const int32_t values[3], int32_t first_q28, int32_t second_q28)
{
    return (int32_t)(fx_dot2_wrapping(values[1], first_q28, values[2], second_q28) >> 28);
}

/* ---- Textures */

/* The nearest level to the longer side of a pixel's footprint. */
FX_INLINE int choose_level(const fx_texture *texture, int32_t gain_q8, int32_t per_q20[2][2])
{
    uint32_t longer_q8 = 1;
    FX_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const uint32_t u = (uint32_t)fx_abs(per_q20[0][axis]) / 16 * texture->levels->width >> 8;
        const uint32_t v = (uint32_t)fx_abs(per_q20[1][axis]) / 16 * texture->levels->height >> 8;
        const uint32_t length = u > v ? u + v / 4 : v + u / 4;
        longer_q8 = length > longer_q8 ? length : longer_q8;
    }
    return fx_clamp(fx_bit_length((uint32_t)fx_mul_shr((int32_t)longer_q8, gain_q8, 8) | 1) - 9, 0,
                    texture->level_count - 1);
}

void fx_find_coarse_taps(const fx_facet *facet, int layer, const fx_weights *w, fx_coarse_taps *out)
{
    const fx_draw *draw = facet->triangle->item.draw;
    const fx_coarse_layer *use = &draw->coarse->layers[layer];
    const fx_texture *texture = use->layer->texture;
    const int bits = uv_bits_of(draw, layer), up = 20 - bits;
    int32_t per_q20[2][2];
    FX_UNROLL
    for (int c = 0; c < 2; c++) {
        const int32_t *uv = facet->uv[layer][c];
        FX_UNROLL
        for (int axis = 0; axis < 2; axis++)
            per_q20[c][axis] = fx_clamp(
                (int32_t)((uint32_t)mix_rises(uv, w->per_q28[0][axis], w->per_q28[1][axis]) << up),
                -(1 << 20), 1 << 20);
        const uint32_t own = (uint32_t)uv[0] + (uint32_t)mix_rises(uv, w->at_q28[0], w->at_q28[1]);
        int32_t at_q20 = (int32_t)((own << up) + (use->scroll_q16[c] << 4)), down = 4;
        if (FX_RARELY(texture->edge[c] != FX_EDGE_REPEAT))
            down = texture->edge[c] == FX_EDGE_MIRROR ? 5 : 6;
        if (down == 6)
            at_q20 = fx_clamp(at_q20, -(1 << 19), 3 << 19) - (1 << 19);
        const int32_t half = 1 << (down - 1);
        out->uv[c] = fx_make_short_plane(w, at_q20 >> down, (per_q20[c][0] + half) >> down,
                                         (per_q20[c][1] + half) >> down);
    }
    out->level = choose_level(texture, draw->coarse->mip_gain_q8, per_q20);
}

/* One that is too steep for 16 bits is flattened, which leaves its edge where it was. */
fx_short_plane fx_front_plane(const fx_facet *facet, const fx_weights *w)
{
    enum { STEEPEST_BITS = 8, FURTHEST = 2 * FX_FRONT_BAND };
    int32_t rises[3], per[2];
    store_rises(rises, facet->front[0], facet->front[1], facet->front[2]);
    for (int axis = 0; axis < 2; axis++)
        per[axis] = mix_rises(rises, w->per_q28[0][axis], w->per_q28[1][axis]) / 2;
    const int down = fx_max(
        fx_bit_length((uint32_t)(fx_abs(per[0]) | fx_abs(per[1]) | 1)) + 1 - STEEPEST_BITS, 0);
    const int64_t at = (int64_t)rises[0] + mix_rises(rises, w->at_q28[0], w->at_q28[1]);
    return fx_make_short_plane(w, fx_narrow(at >> down, FURTHEST), 2 * per[0] >> down,
                               2 * per[1] >> down);
}

/* ---- Points */

FX_INLINE void turn_to_view(const fx_draw *draw, const int32_t own[3], int32_t out[3])
{
    FX_UNROLL
    for (int k = 0; k < 3; k++) {
        const int16_t *row = draw->turn.m_q15[k];
        const int32_t turned = row[0] * own[0] + row[1] * own[1] + row[2] * own[2];
        out[k] = draw->posed_bases ? own[k] : (turned >> 15) * 5 >> 2;
    }
}

/* Without a normal map, any two directions will do that turn smoothly with the normal. */
static void find_axes(const fx_facet *facet, int32_t basis[2][3], int32_t axes[3][3])
{
    const fx_draw *draw = facet->triangle->item.draw;
    const bool is_back = facet->triangle->corners & FX_SEEN_FROM_BEHIND;
    const int32_t *n = axes[2];
    for (int i = 0; i < 6 && FX_RARELY(is_back); i++)
        basis[i / 3][i % 3] = -basis[i / 3][i % 3];
    turn_to_view(draw, basis[0], axes[2]);
    if (fx_has_map(draw->coarse, FX_COARSE_NORMAL)) {
        const bool is_left = ((facet->bases[0]->handedness < 0) != is_back) !=
                             (draw->is_mirrored && !draw->posed_bases);
        turn_to_view(draw, basis[1], axes[0]);
        FX_UNROLL
        for (int k = 0; k < 3; k++) {
            const int a = (k + 1) % 3, b = (k + 2) % 3;
            const int32_t across = (n[a] * axes[0][b] - n[b] * axes[0][a]) >> 14;
            axes[1][k] = is_left ? -across : across;
        }
    } else if (draw->coarse->has_tight_highlight) {
        const int32_t inverse = (1 << 28) / fx_max(16384 - n[2], 8192);
        const int32_t x = n[0] * inverse >> 14, y = n[1] * inverse >> 14;
        axes[0][0] = 16384 - (x * n[0] >> 14), axes[1][1] = 16384 - (y * n[1] >> 14);
        axes[0][1] = axes[1][0] = -(x * n[1] >> 14);
        axes[0][2] = n[0], axes[1][2] = n[1];
    }
}

void fx_find_corner_point(const fx_facet *facet, int corner, fx_surface_point *out)
{
    const fx_triangle *t = facet->triangle;
    const fx_basis *own = facet->bases[corner];
    out->x = t->x[corner], out->y = t->y[corner], out->depth = t->depth[corner];
    out->color_q14 = facet->colors_q14[corner];
    if (!own)
        return;
    int32_t basis[2][3] = {{own->normal_q14[0], own->normal_q14[1], own->normal_q14[2]},
                           {own->tangent_q14[0], own->tangent_q14[1], own->tangent_q14[2]}};
    find_axes(facet, basis, out->axes_q14);
}

FX_INLINE int32_t mix_corners(int32_t a, int32_t b, int32_t c, const int32_t weights_q13[2])
{
    return a + (((b - a) * weights_q13[0] + (c - a) * weights_q13[1]) >> 13);
}

void fx_find_grid_point(const fx_facet *facet, int x, int y, int16_t color_q14[4],
                        fx_surface_point *out)
{
    const fx_triangle *t = facet->triangle;
    out->x = x * 256, out->y = y * 256;
    out->depth =
        fx_max(fx_narrow(fx_plane_depth(t, x, y), FX_NEAREST_DEPTH), t->farthest - t->farthest / 4);
    if (facet->is_flat && !facet->colors_q14[0])
        return;
    fx_weights w;
    find_shares(facet, x, y, w.at_q28);
    if (!facet->is_affine)
        divide_shares(facet, false, &w);
    const int32_t weights[2] = {fx_clamp(w.at_q28[0] >> 15, -8192, 16384),
                                fx_clamp(w.at_q28[1] >> 15, -8192, 16384)};
    const int16_t *const *colors = facet->colors_q14;
    for (int c = 0; c < 4 && colors[0]; c++)
        color_q14[c] = (int16_t)fx_clamp(
            mix_corners(colors[0][c], colors[1][c], colors[2][c], weights), 0, 20000);
    out->color_q14 = colors[0] ? color_q14 : NULL;
    if (facet->is_flat)
        return;
    const fx_basis *const *b = facet->bases;
    int32_t basis[2][3];
    FX_UNROLL
    for (int k = 0; k < 3; k++) {
        basis[0][k] =
            mix_corners(b[0]->normal_q14[k], b[1]->normal_q14[k], b[2]->normal_q14[k], weights);
        basis[1][k] = fx_clamp(
            mix_corners(b[0]->tangent_q14[k], b[1]->tangent_q14[k], b[2]->tangent_q14[k], weights),
            -16384, 16384);
    }
    fx_make_unit(basis[0]);
    find_axes(facet, basis, out->axes_q14);
}
