/* The tile pass: visibility, then shading of the pixels that are seen, then blended surfaces. */
#include "raster/kernels.h"
#include "raster/kernels/air.h"
#include "raster/kernels/coarse.h"
#include "raster/kernels/openings.h"
#include "raster/kernels/scan.h"
#include "raster/kernels/scanlines.h"
#include "raster/kernels/splats.h"
#include "raster/kernels/stencil.h"
#include "raster/kernels/water.h"

/* Tests the tile's specks, and lists its triangles in the order of the draws. */
static fx_triangle_list take_items(fx_tile *tile)
{
    const fx_view_bins *bins = tile->bins;
    const fx_bin_entry *heads[FX_MAX_THREADS];
    size_t item_count = 0, speck_count = FX_MAX_LANES;
    int head_count = 0;
    for (int thread = 0; thread < bins->thread_count; thread++) {
        const fx_bin *bin = fx_bin_of(tile, bins->bins, thread);
        item_count += bin->item_count;
        speck_count += bin->speck_count;
        if (bin->first)
            heads[head_count++] = bin->first;
    }
    const fx_triangle **triangles = FX_NEW_RAW(&tile->arena, const fx_triangle *, item_count);
    tile->speck_lists = FX_NEW_RAW(&tile->arena, fx_speck_list, item_count);
    tile->speck_codes = FX_NEW_RAW(&tile->arena, uint32_t, speck_count);
    tile->speck_depths = FX_NEW_RAW(&tile->arena, uint32_t, speck_count);
    fx_triangle_list list = {triangles, triangles};
    while (head_count && !tile->arena.failed) {
        int earliest = 0;
        for (int h = 1; h < head_count; h++)
            earliest = heads[h]->job < heads[earliest]->job ? h : earliest;
        const fx_bin_entry *entry = heads[earliest];
        for (int job = entry->job; entry && (entry->job == job || head_count == 1);
             entry = entry->next) {
            const fx_bin_entry *later = entry->next ? entry->next->next : NULL;
            if (later) {
                __builtin_prefetch(later->next);
                fx_prefetch_bytes(later->item, later->bytes);
            }
            if (entry->is_run)
                fx_test_specks(tile, (const fx_speck_run *)entry->item);
            else
                *list.end++ = (const fx_triangle *)entry->item;
        }
        heads[earliest] = entry ? entry : heads[--head_count];
    }
    return list;
}

/* Takes the triangles of the first draw off a list. */
static fx_triangle_list take_draw(fx_triangle_list *list)
{
    fx_triangle_list taken = {list->first, list->first + 1};
    while (taken.end < list->end && (*taken.end)->item.draw == (*taken.first)->item.draw)
        taken.end++;
    list->first = taken.end;
    return taken;
}

static bool starts_with(fx_triangle_list list, fx_coverage coverage)
{
    return list.first < list.end && (*list.first)->item.draw->finish->coverage == coverage;
}

/* Sends one draw's pixels through batches before they have touched the depth buffer. */
static void batch_untested(fx_tile *tile, fx_triangle_list list, fx_batch_job job)
{
    if (fx_is_shaded_coarsely(tile, (*list.first)->item.draw)) {
        fx_batch_coarsely(tile, list, job);
        return;
    }
    fx_begin_batches(tile, (*list.first)->item.draw, job);
    while (list.first < list.end) {
        fx_patch patches[FX_BLOCKS];
        int count = fx_take_untested(tile, &list, patches);
        fx_add_patches(tile, patches, count);
    }
    fx_finish_batch(tile);
}

static void shade_visible(fx_tile *tile)
{
    const fx_speck_list *specks = tile->speck_lists, *specks_end = specks + tile->speck_list_count;
    const fx_patch *patch = tile->patches, *patches_end = patch + tile->patch_count;
    while (specks < specks_end || patch < patches_end) {
        const fx_draw *draw = specks < specks_end ? specks->run->item.draw : NULL;
        if (patch < patches_end && (!draw || patch->triangle->item.draw < draw))
            draw = patch->triangle->item.draw;
        fx_begin_batches(tile, draw, FX_BATCH_SHADE);
        const fx_speck_list *first_list = specks;
        while (specks < specks_end && specks->run->item.draw == draw)
            specks++;
        const fx_patch *first = patch;
        while (patch < patches_end && patch->triangle->item.draw == draw)
            patch++;
        const int list_count = (int)(specks - first_list), count = (int)(patch - first);
        if (fx_is_shaded_coarsely(tile, draw)) {
            fx_shade_coarsely(tile, first, count);
            continue;
        }
        if (draw->water) {
            fx_shade_water(tile, draw, first_list, list_count, first, count);
            continue;
        }
        fx_add_specks(tile, first_list, list_count);
        if (count && fx_may_be_smooth(tile, draw))
            fx_shade_smooth(tile, first, count);
        else
            fx_add_patches(tile, first, count);
        fx_finish_batch(tile);
    }
}

static int64_t depth_sum(const fx_triangle *t)
{
    return (int64_t)t->depth[0] + t->depth[1] + t->depth[2];
}

/* A merge sort, which is stable, so every tile and every CPU agrees on the order. */
static fx_triangle_list sort_from_behind(fx_tile *tile, fx_triangle_list list)
{
    size_t count = (size_t)(list.end - list.first);
    const fx_triangle **from = list.first,
                      **to = FX_NEW_RAW(&tile->arena, const fx_triangle *, count);
    for (size_t width = 1; to && width < count; width *= 2) {
        for (size_t first = 0; first < count; first += 2 * width) {
            size_t middle = first + width < count ? first + width : count;
            size_t end = middle + width < count ? middle + width : count;
            for (size_t a = first, b = middle, i = first; i < end; i++)
                to[i] = b == end || (a < middle && depth_sum(from[a]) <= depth_sum(from[b]))
                            ? from[a++]
                            : from[b++];
        }
        const fx_triangle **sorted = to;
        to = from, from = sorted;
    }
    return (fx_triangle_list){from, from + count};
}

static void blend_from_behind(fx_tile *tile, fx_triangle_list list)
{
    uint32_t splats_drawn = 0;
    if (list.first < list.end && (!fx_uses_scanlines(tile->view) || tile->view->opening_count))
        fx_measure_nearest(tile);
    while (list.first < list.end) {
        const fx_draw *draw = (*list.first)->item.draw;
        if (tile->view->splats)
            splats_drawn = fx_draw_splats(tile, splats_drawn, draw->middle_depth);
        fx_triangle_list own = take_draw(&list);
        if (draw->water && !fx_is_shaded_coarsely(tile, draw))
            fx_blend_water(tile, own.first, (int)(own.end - own.first));
        else
            batch_untested(tile, draw->sorts_triangles ? sort_from_behind(tile, own) : own,
                           FX_BATCH_SHADE);
    }
    if (tile->view->splats)
        fx_draw_splats(tile, splats_drawn, INT32_MAX);
}

static void clear_depth(fx_tile *tile)
{
    const v32 far = v32_splat((uint32_t)tile->view->far_depth);
    FX_UNROLL
    FX_EACH_V32(i, FX_SLOTS)
        v32_store(tile->depth + i, far);
    v32_fill(tile->farthest, (uint32_t)tile->view->far_depth, FX_BLOCKS);
    tile->patch_count = tile->speck_list_count = 0;
}

static void fill_background(fx_tile *tile)
{
    v16 color[3];
    for (int c = 0; c < 3; c++)
        color[c] = v16_splat(fx_background_color(tile->frame, c));
    for (uint64_t blocks = fx_blocks_of(tile, fx_tile_pixels(tile)); blocks;) {
        size_t block = (size_t)fx_take_lowest_bit(&blocks);
        if (tile->covered[block] == FX_WHOLE_BLOCK)
            continue;
        FX_UNROLL
        for (int c = 0; c < 3; c++) {
            FX_UNROLL
            FX_EACH_V16(i, 64)
                v16_store(tile->color[c] + block * 64 + i, color[c]);
        }
    }
}

/* Returns the blended triangles. */
static fx_triangle_list find_visible(fx_tile *tile, fx_nest *nest)
{
    clear_depth(tile);
    if (nest->stencil)
        fx_close_outside(tile, nest->stencil);
    fx_triangle_list list = take_items(tile);
    fx_probe *probe = tile->view->probe;
    int flawed_count = 0;
    if (FX_RARELY(probe)) {
        v32_fill(tile->nearest, INT32_MAX, FX_BLOCKS);
        flawed_count = probe->listed(probe, tile, list.first, (int)(list.end - list.first));
        list.first += flawed_count;
    }
    const bool uses_scanlines = fx_uses_scanlines(tile->view);
    if (uses_scanlines)
        fx_begin_scanlines(tile, nest->stencil);
    else if (nest->stencil || tile->speck_list_count || flawed_count)
        fx_measure_nearest(tile);
    else
        v32_fill(tile->nearest, (uint32_t)tile->view->far_depth, FX_BLOCKS);
    while (starts_with(list, FX_OPAQUE))
        uses_scanlines ? fx_scan_opaque(tile, *list.first++) : fx_rasterize_opaque(tile, &list);
    while (starts_with(list, FX_MASKED))
        batch_untested(tile, take_draw(&list), FX_BATCH_ALPHA_TEST);
    fx_drop_hidden_patches(tile);
    FX_TELL(tile->view, visible, tile);
    if (nest->stencil || tile->view->opening_count)
        fx_take_openings(tile, nest);
    fx_tile_lap(tile, FX_STAGE_VISIBILITY);
    return list;
}

void fx_draw_view(fx_tile *tile, const fx_pixel_set *stencil)
{
    fx_nest nest = {.stencil = stencil, .has_own_pixels = true};
    fx_triangle_list list = find_visible(tile, &nest);
    tile->stencil = NULL;
    if (nest.has_own_pixels)
        fx_count_shadows(tile);

    fill_background(tile);
    if (tile->frame->shows_depth)
        fx_show_depth(tile);
    else
        shade_visible(tile);
    FX_TELL(tile->view, shaded, tile);
    fx_note_tile(tile, "smoothing");
    const bool has_coarse_air = tile->view->air && fx_is_coarse(tile->view);
    fx_unveiled rest;
    if (has_coarse_air)
        fx_find_unveiled(tile, stencil, &rest);
    if (nest.depth) {
        fx_tile_lap(tile, FX_STAGE_SHADING);
        fx_draw_children(tile, &nest);
    }
    if (tile->view->air && tile->view->air->immersion && !has_coarse_air)
        fx_submerge_tile(tile);
    if (tile->view->air) {
        has_coarse_air ? fx_veil_the_rest(tile, &rest) : fx_veil_tile(tile);
        fx_note_tile(tile, "fog");
    }
    fx_tile_lap(tile, FX_STAGE_SHADING);

    if (!tile->frame->shows_depth)
        blend_from_behind(tile, list);
    fx_tile_lap(tile, FX_STAGE_BLENDING);
    if (tile->view->shadows && nest.has_own_pixels) {
        fx_show_shadows(tile);
        fx_note_tile(tile, "shadow overlay");
    }
    FX_TELL(tile->view, finished, tile);
    if (nest.bare)
        fx_pass_on_bareness(tile, &nest);
}

bool FX_KERNEL(sees_draw)(fx_tile *tile, const fx_draw *draw)
{
    fx_arena_reset(&tile->arena);
    tile->cell = NULL;
    fx_nest nest = {0};
    find_visible(tile, &nest);
    bool is_seen = tile->arena.failed;
    for (const fx_seen_opening *seen = nest.seen; seen; seen = seen->next)
        is_seen |= &tile->view->openings[seen->number].draw == draw;
    for (int i = 0; i < tile->patch_count; i++)
        is_seen |= tile->patches[i].triangle->item.draw == draw;
    for (int i = 0; i < tile->speck_list_count; i++) {
        const fx_speck_list *list = &tile->speck_lists[i];
        for (uint32_t s = list->first; list->run->item.draw == draw && s < list->end; s++)
            is_seen |= tile->depth[tile->speck_codes[s] % FX_SLOTS] == tile->speck_depths[s];
    }
    return is_seen;
}

static bool is_empty(const fx_tile *tile)
{
    const fx_viewpoint *view = tile->view;
    bool has_any = view->air || view->splats || view->sway || view->probe ||
                   (view->shadows && (view->shadows->shows_volumes || view->shadows->shows_counts));
    for (int thread = 0; !has_any && thread < tile->bins->thread_count; thread++)
        has_any = fx_bin_of(tile, tile->bins->bins, thread)->first;
    return !has_any;
}

void FX_KERNEL(draw_tile)(fx_tile *tile)
{
    fx_arena_reset(&tile->arena);
    tile->cell = NULL;
    if (!is_empty(tile) || !fx_present_background(tile)) {
        if (tile->view->sway)
            fx_sway_tile(tile);
        else
            fx_draw_view(tile, NULL);
        fx_present_tile(tile);
    }
    fx_tile_lap(tile, FX_STAGE_POST);
    tile->failed |= tile->arena.failed;
}
