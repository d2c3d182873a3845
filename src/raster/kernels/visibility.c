/* The depth test. There is no buffer of triangle ids: each test leaves a mask of the pixels that
 * passed, and a pixel belongs to the last mask that has it. */
#include "raster/kernels/pane.h"

void fx_test_specks(fx_tile *tile, const fx_speck_run *run)
{
    fx_speck_list *list = &tile->speck_lists[tile->speck_list_count];
    uint32_t first = tile->speck_list_count ? list[-1].end : 0;
    uint32_t *codes = tile->speck_codes + first, *depths = tile->speck_depths + first;
    const uint32_t corner = (uint32_t)tile->left | (uint32_t)tile->top << 16;
    const uint32_t *all_codes = run->codes, *all_depths = run->depths;
    const int total = (int)run->item.speck_count;
    ptrdiff_t count = 0;
    FX_EACH_V32(i, total) {
        v32 code = v32_load(all_codes + i);
        uint32_t bits = v32_sign_bits(v32_equal(code & 0x1fc01fc0, v32_splat(corner)));
        v32_store_picked(depths + count, v32_load(all_depths + i), bits);
        count += v32_store_picked(codes + count, code, bits);
    }
    FX_EACH_V32(i, (int)count) {
        v32 code = v32_load(codes + i);
        v32_store(depths + i, v32_max_s(v32_load(depths + i), v32_splat(0)));
        v32_store(codes + i, v32_slot_of(code) | (v32_shr_u(code, 1) & 7 << 12) |
                                 (v32_shr_u(code, 14) & 56 << 12));
    }
    size_t kept = 0;
    for (ptrdiff_t i = 0; i < count; i++) {
        const uint32_t code = codes[i];
        uint32_t *nearest = &tile->depth[code % FX_SLOTS];
        const uint32_t depth = depths[i], before = *nearest;
        codes[kept] = code, depths[kept] = depth;
        kept += depth > before;
        *nearest = depth > before ? depth : before;
    }
    *list = (fx_speck_list){run, first, first + (uint32_t)kept};
    tile->speck_list_count += kept > 0;
}

typedef enum coverage_test { BY_EDGES, BY_MASK, WHOLE } coverage_test;

/* The depth test of one triangle, or of a pane through its stand-in. */
typedef struct tester {
    fx_depth_scan depth;
    const fx_tile *tile;
    fx_tile *written; /* the tile again, if what passes is to be stored */
    const fx_triangle *triangle;
    fx_patch *next;
} tester;

FX_INLINE void add_patch(tester *t, uint32_t block, uint64_t mask)
{
    *t->next = (fx_patch){mask, t->triangle, block};
    t->next += mask != 0;
    if (t->written)
        t->written->nearest[block] =
            (uint32_t)fx_max((int32_t)t->tile->nearest[block], t->triangle->nearest);
}

FX_INLINE void test_block(tester *t, uint32_t block, coverage_test test, const fx_edge_scan *edges,
                          uint64_t mask)
{
    fx_edge_lanes lanes = test == BY_EDGES ? fx_first_edge_lanes(edges, block) : (fx_edge_lanes){0};
    const v32 first_depth = v32_splat(fx_depth_at_block(&t->depth, block));
    const size_t first = (size_t)block * 64;
    v32 farthest = v32_splat(INT32_MAX);
    uint64_t passed = 0;
    FX_UNROLL
    FX_EACH_V32(i, 64) {
        v32 before = v32_load(t->tile->depth + first + i);
        v32 depth = first_depth + v32_load(t->depth.rise + i);
        if (test == BY_EDGES)
            depth |= fx_take_outside(edges, &lanes, i) & 0x80000000u;
        else if (test == BY_MASK && t->written)
            depth &= v32_mask_from_bits((uint32_t)(mask >> i));
        passed |= (uint64_t)v32_sign_bits(v32_less_s(before, depth)) << i;
        if (t->written) {
            v32 after = v32_max_s(before, depth);
            v32_store(t->written->depth + first + i, after);
            farthest = i ? v32_min_s(farthest, after) : after;
        }
    }
    if (t->written)
        t->written->farthest[block] = (uint32_t)v32_least_s(farthest);
    add_patch(t, block, test == BY_MASK ? passed & mask : passed);
}

/* Blocks that the triangle covers, in front of all that is there, need no test. */
FX_INLINE void write_blocks(tester *t, uint64_t blocks)
{
    const uint32_t least_rise = t->depth.rise[fx_farthest_slot(t->triangle)];
    while (blocks) {
        const uint32_t block = (uint32_t)fx_take_lowest_bit(&blocks);
        const uint32_t first_depth = fx_depth_at_block(&t->depth, block);
        uint32_t *depths = t->written->depth + (size_t)block * 64;
        FX_UNROLL
        FX_EACH_V32(i, 64)
            v32_store(depths + i, v32_load(t->depth.rise + i) + first_depth);
        t->written->farthest[block] = first_depth + least_rise;
        add_patch(t, block, FX_WHOLE_BLOCK);
    }
}

/* Those of some blocks in which a triangle's plane comes nearer than the farthest pixel. */
static uint64_t reached_by_plane(const fx_tile *tile, const fx_triangle *t, uint64_t blocks)
{
    if (!fx_slopes_are_below(t, 22)) /* it could wrap */
        return blocks;
    const fx_block_range range = fx_range_of(blocks);
    int32_t dx = (int32_t)(t->depth_dx_q16 >> 16) + 1, dy = (int32_t)(t->depth_dy_q16 >> 16) + 1;
    const fx_ramp rise = fx_make_ramp(8 * (uint32_t)dx, 8 * (uint32_t)dy);
    v32 depth = rise.first + ((uint32_t)fx_depth_at(t, tile->left, tile->top + range.first) + 2 +
                              7 * (uint32_t)(fx_max(dx, 0) + fx_max(dy, 0)));
    uint64_t reached = 0;
    for (int i = range.first; i < range.end; i += V32_LANES) {
        reached |= (uint64_t)v32_sign_bits(v32_less_s(v32_load(tile->farthest + i), depth)) << i;
        depth += fx_ramp_step(&rise, i);
    }
    return blocks & reached;
}

/* A partly covered block goes by its mask, or if there are none by the edges. */
FX_INLINE void test_blocks(tester *t, uint64_t whole, uint64_t partial, const fx_edge_scan *edges,
                           const uint64_t *masks)
{
    enum { FEW_BLOCKS = 8 };
    const fx_tile *tile = t->tile;
    const uint64_t all = whole | partial;
    uint64_t in_front = 0;
    if (whole || !t->written)
        in_front = fx_blocks_below(fx_range_of(all), tile->nearest,
                                   t->triangle->farthest - FX_DEPTH_SLACK);
    if (fx_count_bits(all & ~in_front) > FEW_BLOCKS) {
        const uint64_t reached = reached_by_plane(tile, t->triangle, all);
        whole &= reached, partial &= reached;
    }
    if (!t->written) {
        for (uint64_t blocks = whole & in_front; blocks;)
            add_patch(t, (uint32_t)fx_take_lowest_bit(&blocks), FX_WHOLE_BLOCK);
        for (uint64_t blocks = partial & in_front; blocks;) {
            const uint32_t block = (uint32_t)fx_take_lowest_bit(&blocks);
            add_patch(t, block, masks ? masks[block] : fx_covered_pixels(edges, block));
        }
        partial &= ~in_front;
        if (all == in_front)
            return;
    }
    fx_begin_depth_scan(&t->depth, tile, t->triangle);
    if (t->written && whole & in_front)
        write_blocks(t, whole & in_front);
    for (whole &= ~in_front; whole;)
        test_block(t, (uint32_t)fx_take_lowest_bit(&whole), WHOLE, NULL, 0);
    while (partial) {
        const uint32_t block = (uint32_t)fx_take_lowest_bit(&partial);
        test_block(t, block, masks ? BY_MASK : BY_EDGES, edges, masks ? masks[block] : 0);
    }
}

FX_INLINE void begin_test(tester *t, const fx_tile *tile, fx_tile *written,
                          const fx_triangle *triangle, fx_patch *patches)
{
    t->tile = tile, t->written = written, t->triangle = triangle, t->next = patches;
}

FX_INLINE int test_triangle(const fx_tile *tile, fx_tile *written, const fx_triangle *triangle,
                            fx_patch *patches)
{
    const fx_block_range range = fx_open_blocks(tile, triangle);
    if (!range.blocks)
        return 0;
    fx_edge_scan edges;
    fx_begin_edge_scan(&edges, tile, triangle, range);
    if (!(edges.whole | edges.partial))
        return 0;
    tester t;
    begin_test(&t, tile, written, triangle, patches);
    test_blocks(&t, edges.whole, edges.partial, &edges, NULL);
    return (int)(t.next - patches);
}

FX_INLINE int test_pane(fx_tile *tile, fx_tile *written, fx_triangle_list *list, fx_patch *patches)
{
    fx_pane pane;
    fx_take_pane(tile, list, &pane);
    if (!pane.stand_in)
        return 0;
    tester t;
    begin_test(&t, tile, written, pane.stand_in, patches);
    test_blocks(&t, pane.whole, pane.partial, NULL, pane.masks);
    return (int)(t.next - patches);
}

void fx_drop_hidden_patches(fx_tile *tile)
{
    memset(tile->covered, 0, sizeof tile->covered);
    fx_patch *const end = tile->patches + tile->patch_count, *first_hidden = end;
    for (fx_patch *patch = end; patch > tile->patches;) {
        patch--;
        const uint64_t later = tile->covered[patch->block], own = patch->mask & ~later;
        tile->covered[patch->block] = later | own;
        patch->mask = own;
        first_hidden = own ? first_hidden : patch;
    }
    fx_patch *kept = first_hidden;
    for (const fx_patch *patch = first_hidden; patch < end; patch++) {
        *kept = *patch;
        kept += patch->mask != 0;
    }
    tile->patch_count = (int)(kept - tile->patches);
}

void fx_rasterize_opaque(fx_tile *tile, fx_triangle_list *list)
{
    fx_patch *patches = fx_room_for_patches(tile);
    int count = fx_starts_pane(*list) ? test_pane(tile, tile, list, patches)
                                      : test_triangle(tile, tile, *list->first++, patches);
    tile->patch_count += count;
}

int fx_rasterize_untested(const fx_tile *tile, const fx_triangle *triangle,
                          fx_patch patches[FX_BLOCKS])
{
    return test_triangle(tile, NULL, triangle, patches);
}

int fx_take_untested(fx_tile *tile, fx_triangle_list *list, fx_patch patches[FX_BLOCKS])
{
    return fx_starts_pane(*list) ? test_pane(tile, NULL, list, patches)
                                 : fx_rasterize_untested(tile, *list->first++, patches);
}

void fx_commit_patches(fx_tile *tile, const fx_patch *patches, int count)
{
    for (const fx_patch *patch = patches, *end = patches + count; patch < end;) {
        tester t;
        fx_begin_depth_scan(&t.depth, tile, patch->triangle);
        do {
            begin_test(&t, tile, tile, patch->triangle, fx_room_for_patches(tile));
            test_block(&t, patch->block, BY_MASK, NULL, patch->mask);
            tile->patch_count = (int)(t.next - tile->patches);
        } while (++patch < end && patch->triangle == t.triangle);
    }
}

void fx_measure_nearest(fx_tile *tile)
{
    for (size_t block = 0; block < FX_BLOCKS; block++) {
        v32 nearest = v32_splat(0);
        FX_UNROLL
        FX_EACH_V32(i, 64)
            nearest = v32_max_s(nearest, v32_load(tile->depth + block * 64 + i));
        tile->nearest[block] = (uint32_t)v32_greatest_s(nearest);
    }
}
