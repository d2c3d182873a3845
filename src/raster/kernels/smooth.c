/* Shades a surface with no maps at five pixels of a block, and fills in the rest between them.
 *
 * A block must be whole, of one triangle, and in or out of each shadow. Nothing sharp may hide
 * between the samples: no spot light, no lamp close by, no small highlight, none on a curve. And
 * the middle sample must bear out the corners. Any other block is shaded in full. */
#include "raster/kernels/stencil.h"

enum {
    MIDDLE = 3 * 8 + 3,
    LEAST_BLOCKS = 4, /* of a triangle, to pay for setting it up twice */
    MOST_BEND = FX_WHITE / 255 / 2,
    MOST_RISE = FX_WHITE / 255 * 16,
    SEVENTH_Q15 = 32767 / 7,
};

#define SAMPLES ((uint64_t)0x81 << 56 | (uint64_t)1 << MIDDLE | 0x81)

/* Red, green and blue at the corners: across, then down. */
typedef struct corners {
    uint16_t color[3][4];
} corners;

bool fx_may_be_smooth(const fx_tile *tile, const fx_draw *draw)
{
    const fx_viewpoint *view = tile->view;
    if (draw->finish->layer_count || draw->shading != FX_SHADE_LIT || draw->stages ||
        draw->keeps_triangles || view->flaws || (view->probe && view->probe->paints_pixels) ||
        !tile->batch.needs_depth ||
        (view->focal_q8 && fx_is_glint_small(draw->finish, view->focal_q8, 256)))
        return false;
    for (int l = 0; l < view->lamp_count; l++)
        if (view->lamps[l].is_spot)
            return false;
    return true;
}

static bool is_curved(const fx_triangle *t)
{
    const fx_draw *draw = t->item.draw;
    const fx_basis *bases =
        (draw->posed_bases ? draw->posed_bases : draw->geometry->bases) + t->item.first_vertex;
    const int16_t *first = bases[fx_corner(t->corners, 0)].normal_q14;
    return memcmp(first, bases[fx_corner(t->corners, 1)].normal_q14, 3 * sizeof *first) != 0 ||
           memcmp(first, bases[fx_corner(t->corners, 2)].normal_q14, 3 * sizeof *first) != 0;
}

/* A steep block would be cut into regions, and its samples might not share a batch. */
static uint64_t find_candidates(const fx_tile *tile, const fx_patch *patch, const fx_patch *end)
{
    uint64_t all = 0;
    while (patch < end) {
        const fx_triangle *t = patch->triangle;
        const int64_t change = 4 * ((fx_abs64(t->depth_dx_q16) + fx_abs64(t->depth_dy_q16)) >> 16);
        uint64_t own = 0;
        for (; patch < end && patch->triangle == t; patch++)
            if (patch->mask == FX_WHOLE_BLOCK &&
                change < FX_REGION_DEPTH_REACH(
                             fx_depth_span(tile->view, (int32_t)tile->farthest[patch->block])))
                own |= (uint64_t)1 << patch->block;
        if (fx_count_bits(own) >= LEAST_BLOCKS && !(t->item.draw->finish->is_shiny && is_curved(t)))
            all |= own;
    }
    for (int l = 0; tile->stencil && l < tile->view->lamp_count; l++) {
        const fx_shade *shade = tile->stencil->lamps[l].shade;
        all &= shade ? ~(shade->darkened & shade->lightened) : FX_WHOLE_BLOCK;
    }
    return all;
}

/* Shades the pixels `within` each of some blocks. `spare` has room for every patch. */
static void shade(fx_tile *tile, const fx_patch *patches, int count, uint64_t blocks,
                  uint64_t within, fx_patch *spare)
{
    int kept = 0;
    for (int i = 0; i < count; i++) {
        spare[kept] = (fx_patch){patches[i].mask & within, patches[i].triangle, patches[i].block};
        kept += (int)(blocks >> patches[i].block & 1);
    }
    fx_add_patches(tile, spare, kept);
    fx_finish_batch(tile);
}

FX_INLINE bool read_corners(const fx_tile *tile, size_t block, corners *out)
{
    bool is_smooth = true;
    FX_UNROLL
    for (int c = 0; c < 3; c++) {
        const uint16_t *own = tile->color[c] + block * 64;
        const int a = own[0], b = own[7], d = own[56], e = own[63];
        out->color[c][0] = own[0], out->color[c][1] = own[7];
        out->color[c][2] = own[56], out->color[c][3] = own[63];
        const int bend = 16 * a + 12 * (b + d) + 9 * e - 49 * own[MIDDLE];
        is_smooth &= (unsigned)(bend + 49 * MOST_BEND) <= 2 * 49 * MOST_BEND;
        is_smooth &= (unsigned)(a - e + MOST_RISE) <= 2 * MOST_RISE;
        is_smooth &= (unsigned)(b - d + MOST_RISE) <= 2 * MOST_RISE;
        is_smooth &= (unsigned)(a - b + MOST_RISE) <= 2 * MOST_RISE;
    }
    return is_smooth;
}

FX_INLINE void fill_block(fx_tile *tile, size_t block, const corners *known)
{
    FX_UNROLL
    for (int c = 0; c < 3; c++) {
        const uint16_t *at = known->color[c];
        const v16 top = v16_splat(at[0]), top_rise = v16_splat(at[1]) - top;
        const v16 bottom = v16_splat(at[2]), bottom_rise = v16_splat(at[3]) - bottom;
        uint16_t *own = tile->color[c] + block * 64;
        FX_OPAQUE_TO_COMPILER(own);
        _Pragma("GCC unroll 4") FX_EACH_V16(i, 64)
        {
            v16 across =
                v16_mul(v16_load_u8(fx_counting_bytes + i % 8) & 7, v16_splat(SEVENTH_Q15));
            v16 down =
                v16_mul(v16_shr_u(v16_load_u8(fx_counting_bytes + i), 3), v16_splat(SEVENTH_Q15));
            v16 above = top + v16_mul_q15(top_rise, across);
            v16 below = bottom + v16_mul_q15(bottom_rise, across);
            v16_store(own + i, above + v16_mul_q15(below - above, down));
        }
    }
}

/* A probe hears nothing of the samples. */
static uint64_t sample(fx_tile *tile, const fx_patch *patches, int count, uint64_t blocks,
                       fx_patch *spare, corners known[FX_BLOCKS])
{
    const fx_viewpoint *view = tile->view;
    fx_viewpoint unwatched = *view;
    unwatched.probe = NULL;
    tile->view = &unwatched;
    tile->batch.has_near_lamp = false;
    shade(tile, patches, count, blocks, SAMPLES, spare);
    tile->view = view;
    uint64_t smooth = 0;
    while (blocks && !tile->batch.has_near_lamp) {
        const int block = fx_take_lowest_bit(&blocks);
        smooth |= (uint64_t)read_corners(tile, (size_t)block, &known[block]) << block;
    }
    return smooth;
}

void fx_shade_smooth(fx_tile *tile, const fx_patch *patches, int count)
{
    const uint64_t candidates = find_candidates(tile, patches, patches + count);
    fx_patch *spare = candidates ? FX_NEW_RAW(&tile->arena, fx_patch, count) : NULL;
    if (!spare) {
        fx_add_patches(tile, patches, count);
        return;
    }
    fx_finish_batch(tile);
    corners known[FX_BLOCKS];
    const uint64_t smooth = sample(tile, patches, count, candidates, spare, known);
    shade(tile, patches, count, ~smooth, FX_WHOLE_BLOCK, spare);
    if (FX_RARELY(tile->view->probe)) /* a history shows the full sum, and then what replaces it */
        shade(tile, patches, count, smooth, FX_WHOLE_BLOCK, spare);
    for (uint64_t blocks = smooth; blocks;) {
        const size_t block = (size_t)fx_take_lowest_bit(&blocks);
        fill_block(tile, block, &known[block]);
    }
}
