/* The depth test. There is no buffer of triangle ids: each test leaves a mask of the pixels that
 * passed, and a pixel belongs to the last mask that has it. */
#include "raster/kernels/scan.h"

void fx_test_specks(fx_tile *tile, const fx_speck_run *run)
{
    fx_speck_list *list = &tile->speck_lists[tile->speck_list_count];
    uint32_t first = tile->speck_list_count ? list[-1].end : 0;
    uint32_t *codes = tile->speck_codes + first, *depths = tile->speck_depths + first;
    const uint32_t corner = (uint32_t)tile->left | (uint32_t)tile->top << 16;
    const uint32_t *all_codes = run->codes, *all_depths = run->depths;
    const int total = (int)run->item.speck_count;
    int count = 0;
    FX_EACH_V32(i, total) {
        v32 code = v32_load(all_codes + i), depth = v32_load(all_depths + i);
        uint32_t bits = v32_sign_bits(v32_equal(code & 0x1fc01fc0, v32_splat(corner)));
        v32 number = (v32_shr_u(code, 13) & 7) | (v32_shr_u(code, 26) & 56);
        v32_store_picked(depths + count, v32_max_s(depth, v32_splat(0)), bits);
        count += v32_store_picked(codes + count, v32_slot_of(code) | v32_shl(number, 12), bits);
    }
    size_t kept = 0;
    for (size_t i = 0; i < (size_t)count; i++) {
        uint32_t code = codes[i], depth = depths[i], *nearest = &tile->depth[code % FX_SLOTS];
        uint32_t before = *nearest;
        codes[kept] = code, depths[kept] = depth;
        kept += depth > before;
        *nearest = depth > before ? depth : before;
    }
    *list = (fx_speck_list){run, first, first + (uint32_t)kept};
    tile->speck_list_count += kept > 0;
}

typedef enum coverage_test { BY_EDGES, BY_MASK, WHOLE } coverage_test;

/* Returns the pixels of a block that are covered and nearer. Given `written`, which is the tile
 * again, it stores their depths. */
FX_INLINE uint64_t test_block(const fx_tile *tile, fx_tile *written, const fx_scan *scan,
                              uint32_t block, coverage_test test, uint64_t mask)
{
    fx_block_scan s = fx_begin_block(scan, block, test == BY_EDGES);
    size_t first = (size_t)block * 64;
    v32 farthest = v32_splat(INT32_MAX);
    uint64_t passed = 0;
    FX_UNROLL
    FX_EACH_V32(i, 64) {
        v32 before = v32_load(tile->depth + first + i), depth = fx_block_depth(scan, &s);
        if (test == BY_EDGES)
            depth |= fx_block_outside(&s) & 0x80000000u;
        else if (test == BY_MASK)
            depth &= v32_mask_from_bits((uint32_t)(mask >> i));
        passed |= (uint64_t)v32_sign_bits(v32_less_s(before, depth)) << i;
        if (written) {
            v32 after = v32_max_s(before, depth);
            v32_store(written->depth + first + i, after);
            farthest = v32_min_s(farthest, after);
        }
        fx_step_block(scan, &s, i, test == BY_EDGES);
    }
    if (written)
        written->farthest[block] = (uint32_t)v32_least_s(farthest);
    return passed;
}

/* Lists the patches that pass, whole blocks first. */
FX_INLINE int test_blocks(const fx_tile *tile, fx_tile *written, const fx_triangle *triangle,
                          fx_patch *patches)
{
    fx_scan scan;
    uint64_t whole, partial;
    if (!fx_begin_scan(&scan, tile, triangle, &whole, &partial))
        return 0;
    int count = 0;
    while (whole) {
        uint32_t block = (uint32_t)fx_take_lowest_bit(&whole);
        uint64_t mask = test_block(tile, written, &scan, block, WHOLE, 0);
        patches[count] = (fx_patch){mask, triangle, block};
        count += mask != 0;
    }
    while (partial) {
        uint32_t block = (uint32_t)fx_take_lowest_bit(&partial);
        uint64_t mask = test_block(tile, written, &scan, block, BY_EDGES, 0);
        patches[count] = (fx_patch){mask, triangle, block};
        count += mask != 0;
    }
    return count;
}

void fx_drop_hidden_patches(fx_tile *tile)
{
    memset(tile->covered, 0, sizeof tile->covered);
    for (int i = tile->patch_count - 1; i >= 0; i--) {
        fx_patch *patch = &tile->patches[i];
        uint64_t later = tile->covered[patch->block];
        tile->covered[patch->block] = later | patch->mask;
        patch->mask &= ~later;
    }
    int kept = 0;
    for (int i = 0; i < tile->patch_count; i++) {
        fx_patch patch = tile->patches[i];
        tile->patches[kept] = patch;
        kept += patch.mask != 0;
    }
    tile->patch_count = kept;
}

static fx_patch *room_for_patches(fx_tile *tile)
{
    if (tile->patch_count > FX_PATCH_ROOM - FX_BLOCKS)
        fx_drop_hidden_patches(tile);
    return tile->patches + tile->patch_count;
}

void fx_rasterize_opaque(fx_tile *tile, const fx_triangle *triangle)
{
    int count = test_blocks(tile, tile, triangle, room_for_patches(tile));
    tile->patch_count += count;
}

int fx_rasterize_untested(const fx_tile *tile, const fx_triangle *triangle,
                          fx_patch patches[FX_BLOCKS])
{
    return test_blocks(tile, NULL, triangle, patches);
}

void fx_commit_patch(fx_tile *tile, fx_patch patch)
{
    fx_scan scan;
    fx_begin_depth_scan(&scan, tile, patch.triangle);
    patch.mask = test_block(tile, tile, &scan, patch.block, BY_MASK, patch.mask);
    *room_for_patches(tile) = patch;
    tile->patch_count += patch.mask != 0;
}
