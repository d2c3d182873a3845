/* Counts each lamp's shadow volumes in a tile, and tells shading what the counts came to.
 *
 * A caster adds nothing to a pixel outside its own shadow, so it is counted only in the blocks
 * whose depths reach into a region round that. Sums commute, so casters may come in any order. */
#include "raster/kernels/stencil.h"

FX_INLINE v32 biased(const fx_shadows *shadows, v32 depth)
{
    return depth + v32_shr_u(depth, shadows->bias_shift) + (uint32_t)shadows->bias_steps;
}

FX_INLINE void scale_depths(const fx_shadows *shadows, int up, const uint32_t *from, uint32_t *to)
{
    const fx_shadows own = *shadows;
    FX_UNROLL
    FX_EACH_V32(i, 64)
        v32_store(to + i, v32_shr_u(v32_shl(biased(&own, v32_load(from + i)), up), 3));
}

/* The blocks that any volume's bounds touch. */
static uint64_t blocks_near_volumes(const fx_tile *tile)
{
    uint64_t blocks = 0;
    for (int thread = 0; thread < tile->bins->thread_count; thread++) {
        for (const fx_bin_entry *e = fx_first_caster(tile, thread); e && ~blocks; e = e->next) {
            const fx_caster_visit *visit = (const fx_caster_visit *)e->item;
            for (uint64_t left = visit->volumes; left;)
                blocks |= fx_blocks_within(
                    tile, visit->built->caster->volumes[fx_take_lowest_bit(&left)].region.pixels);
        }
    }
    return blocks;
}

static void measure_depths(const fx_tile *tile, fx_stencil *stencil)
{
    const fx_shadows *shadows = tile->view->shadows;
    /* Less this, the depths of the sky wrap round to be the greatest. */
    const uint32_t wrap = (uint32_t)shadows->least_depth + 1 + 0x80000000u;
    const uint64_t in_view = fx_blocks_within(tile, tile->view->scissor);
    int32_t least = FX_NEAREST_DEPTH, greatest = 0;
    stencil->receivers = 0;
    /* For an old CPU, measuring costs more than finding where it is not needed. */
    const uint64_t needed =
        tile->view->coarse && !shadows->shows_volumes ? blocks_near_volumes(tile) : FX_WHOLE_BLOCK;
    for (size_t block = 0; block < FX_BLOCKS; block++) {
        if (FX_RARELY(!(needed >> block & 1))) {
            stencil->nearest[block] = stencil->farthest[block] = 0;
            continue;
        }
        v32 nearest = v32_splat(1), farthest = v32_splat(INT32_MAX);
        FX_UNROLL
        FX_EACH_V32(i, 64) {
            v32 depth = v32_load(tile->depth + block * 64 + i);
            nearest = v32_max_s(nearest, depth + 1); /* outside a portal, this wraps */
            farthest = v32_min_s(farthest, depth - wrap);
        }
        int32_t near = v32_greatest_s(nearest) - 1;
        bool receives = near > shadows->least_depth && !shadows->shows_volumes;
        stencil->nearest[block] = (uint32_t)near;
        stencil->farthest[block] = receives ? (uint32_t)v32_least_s(farthest) + wrap : 0;
        stencil->receivers |= (uint64_t)(near > shadows->least_depth) << block;
        greatest = fx_max(greatest, near);
        least = receives ? fx_min(least, (int32_t)stencil->farthest[block]) : least;
    }
    stencil->receivers &= in_view;
    greatest += (greatest >> shadows->bias_shift) + shadows->bias_steps;
    stencil->depth_range[0] = least, stencil->depth_range[1] = greatest;
    int up = 32 - fx_bit_length((uint32_t)greatest);
    stencil->depth_exponent = up - 3;
    scale_depths(shadows, up, stencil->nearest, stencil->nearest);
    scale_depths(shadows, up, stencil->farthest, stencil->farthest);
    for (uint64_t blocks = shadows->shows_volumes ? in_view : stencil->receivers; blocks;) {
        size_t first = (size_t)fx_take_lowest_bit(&blocks) * 64;
        scale_depths(shadows, up, tile->depth + first, stencil->depth + first);
    }
}

/* Those of some blocks that have a surface in the region, or may have. */
static uint64_t blocks_in(const fx_tile *tile, const fx_region *region, uint64_t blocks)
{
    const fx_stencil *stencil = tile->stencil;
    const int down = stencil->depth_exponent + 2;
    blocks &= fx_blocks_within(tile, region->pixels);
    unsigned crossing = 0; /* the sides that the tile is not wholly within */
    for (int s = 0; s < region->side_count; s++) {
        const fx_half_space *side = &region->sides[s];
        int32_t best = fx_best_in_square(side, tile->left, tile->top, FX_TILE);
        int32_t spread = (FX_TILE - 1) * (int32_t)(fx_abs64(side->dx) + fx_abs64(side->dy));
        int32_t gains[2] = {fx_gain_at_depth(side, stencil->depth_range[0]),
                            fx_gain_at_depth(side, stencil->depth_range[1])};
        blocks = best + fx_max(gains[0], gains[1]) < 0 ? 0 : blocks;
        crossing |= (unsigned)(best - spread + fx_min(gains[0], gains[1]) < 0) << s;
    }
    for (uint64_t sides = crossing; sides && blocks;) {
        const fx_half_space *side = &region->sides[fx_take_lowest_bit(&sides)];
        const uint32_t *depths = side->per_depth > 0 ? stencil->nearest : stencil->farthest;
        uint32_t dx = (uint32_t)side->dx, dy = (uint32_t)side->dy;
        v32 best = v32_shl(fx_make_ramp(dx, dy).first, 3) +
                   (uint32_t)fx_best_in_square(side, tile->left, tile->top, 8);
        for (uint64_t left = blocks; left;) {
            uint32_t i = (uint32_t)fx_take_block_lanes(&left);
            v32 depth = v32_shr_u(v32_shl(v32_load(depths + i), 2), down);
            v32 value = best + (dx * (i & 7) * 8 + dy * (i & 56)) +
                        v32_mulhi_s(depth, v32_splat((uint32_t)side->per_depth));
            blocks &= ~((uint64_t)v32_sign_bits(value) << i);
        }
    }
    return blocks;
}

/* Returns the blocks that the volume is counted in: if any, its lamp has a shade. */
static uint64_t begin_volume(fx_tile *tile, const fx_volume *volume)
{
    fx_lamp_stencil *lamp = &tile->stencil->lamps[volume->lamp];
    if (!lamp->is_known) {
        lamp->is_known = true;
        lamp->reach = blocks_in(tile, &tile->view->shadows->lamps[volume->lamp].reach,
                                tile->stencil->receivers);
    }
    uint64_t blocks = blocks_in(tile, &volume->region, lamp->reach);
    if (blocks && !lamp->shade) {
        lamp->shade = FX_NEW_RAW(&tile->arena, fx_shade, 1);
        if (!lamp->shade)
            return 0;
        fx_clear_counts(&lamp->shade->counts);
        memset(lamp->shade->dark, 0, sizeof lamp->shade->dark);
    }
    return blocks;
}

static void add_dark(fx_shade *shade, const fx_counts *counts, uint64_t blocks)
{
    for (uint64_t left = blocks & ~counts->uneven; left;) {
        int block = fx_take_lowest_bit(&left);
        shade->dark[block] |= (int32_t)counts->blocks[block] > 0 ? FX_WHOLE_BLOCK : 0;
    }
    for (uint64_t left = counts->uneven; left;) {
        size_t block = (size_t)fx_take_lowest_bit(&left);
        const v32 most_lit = v32_splat(0 - counts->blocks[block]);
        uint64_t dark = 0;
        FX_UNROLL
        FX_EACH_V32(i, 64)
            dark |= (uint64_t)v32_sign_bits(most_lit - v32_load(counts->pixels + block * 64 + i))
                    << i;
        shade->dark[block] |= dark;
    }
}

static void count_caster(fx_tile *tile, const fx_caster_visit *visit)
{
    uint64_t blocks[FX_CASTER_VOLUMES], reaching = 0;
    for (uint64_t volumes = visit->volumes; volumes;) {
        const int v = fx_take_lowest_bit(&volumes);
        blocks[v] = begin_volume(tile, &visit->all_volumes[v]);
        reaching |= (uint64_t)(blocks[v] != 0) << v;
    }
    if (!reaching)
        return;
    const fx_built_caster *built = visit->built;
    const fx_caster *caster = built->caster;
    const fx_lamp_stencil *lamps = tile->stencil->lamps;
    fx_counts *counts[FX_CASTER_VOLUMES];
    for (int v = 0; v < caster->volume_count; v++) {
        if (!(reaching >> v & 1)) {
            blocks[v] = 0;
            continue;
        }
        fx_shade *shade = lamps[caster->volumes[v].lamp].shade;
        counts[v] = caster->softens_terminator ? &shade->apart : &shade->counts;
        if (caster->softens_terminator)
            fx_clear_counts(counts[v]);
        const fx_built_volume *volume = &built->volumes[v];
        for (uint64_t left = volume->eye_count ? blocks[v] : 0; left;)
            counts[v]->blocks[fx_take_lowest_bit(&left)] += (uint32_t)volume->eye_count;
        fx_count_sides(tile, &volume->sides, blocks[v], false, counts[v]);
    }
    fx_count_caps(tile, &built->caps, caster->volume_count, blocks, counts);
    for (int v = 0; caster->softens_terminator && v < caster->volume_count; v++)
        if (blocks[v])
            add_dark(lamps[caster->volumes[v].lamp].shade, counts[v], blocks[v]);
}

static void finish_shade(fx_shade *shade)
{
    add_dark(shade, &shade->counts, FX_WHOLE_BLOCK);
    shade->darkened = shade->lightened = 0;
    for (size_t block = 0; block < FX_BLOCKS; block++) {
        shade->darkened |= (uint64_t)(shade->dark[block] != 0) << block;
        shade->lightened |= (uint64_t)(shade->dark[block] != FX_WHOLE_BLOCK) << block;
    }
    shade->has_table = false;
}

/* Most casters are dropped after a look at their regions, which takes less time than a cache miss.
 */
FX_INLINE void fetch_ahead(const fx_bin_entry *entry)
{
    if (!entry->next)
        return;
    const fx_caster_visit *next = (const fx_caster_visit *)entry->next->item;
    fx_prefetch_bytes(next->all_volumes + fx_lowest_bit(next->volumes), sizeof(fx_volume) + 63);
    __builtin_prefetch(next->built);
    if (entry->next->next)
        __builtin_prefetch(entry->next->next->item);
}

void fx_count_shadows(fx_tile *tile)
{
    tile->stencil = NULL;
    bool has_casters = false;
    for (int thread = 0; tile->view->shadows && thread < tile->bins->thread_count; thread++)
        has_casters |= fx_first_caster(tile, thread) != NULL;
    if (!has_casters)
        return;
    fx_stencil *stencil = FX_NEW_RAW(&tile->arena, fx_stencil, 1);
    fx_lamp_stencil *lamps = FX_NEW(&tile->arena, fx_lamp_stencil, tile->view->lamp_count);
    if (!stencil || !lamps)
        return;
    stencil->lamps = lamps;
    tile->stencil = stencil;
    measure_depths(tile, stencil);
    for (int thread = 0; stencil->receivers && thread < tile->bins->thread_count; thread++)
        for (const fx_bin_entry *entry = fx_first_caster(tile, thread); entry;
             entry = entry->next) {
            fetch_ahead(entry);
            count_caster(tile, (const fx_caster_visit *)entry->item);
        }
    for (int l = 0; l < tile->view->lamp_count; l++)
        if (lamps[l].shade)
            finish_shade(lamps[l].shade);
    fx_tile_lap(tile, FX_STAGE_SHADOWS);
}

static void gather_lit(fx_shade *shade, const uint16_t *restrict slots, int count,
                       uint16_t *restrict row, uint64_t *any_dark, uint64_t *any_lit)
{
    for (size_t block = 0; !shade->has_table && block < FX_BLOCKS; block++) {
        const uint64_t lit = ~shade->dark[block];
        FX_UNROLL
        FX_EACH_V16(i, 64)
            v16_store(shade->lit + block * 64 + i, v16_mask_at(lit, i));
    }
    shade->has_table = true;
    unsigned sum = 0;
    FX_UNROLL
    for (int i = 0; i < count; i++)
        sum += row[i] = shade->lit[slots[i]];
    *any_lit |= sum;
    *any_dark |= 0xffffu * (unsigned)count - sum;
}

fx_lit fx_find_lit(const fx_tile *tile, const fx_batch *batch, const fx_lamp *lamp)
{
    fx_shade *shade = tile->stencil->lamps[lamp - tile->view->lamps].shade;
    if (!shade || !shade->darkened || batch->draw->finish->coverage == FX_BLENDED)
        return FX_ALL_LIT;
    if (!shade->lightened)
        return FX_NONE_LIT;
    const fx_span *const end = batch->spans + batch->span_count;
    uint64_t any_dark = 0, any_lit = 0;
    for (const fx_span *span = batch->spans; span < end; span++) {
        uint16_t *row = tile->stencil->lit + span->first;
        const int count = span->count;
        if (!span->mask) {
            gather_lit(shade, batch->slot + span->first, count, row, &any_dark, &any_lit);
            continue;
        }
        uint64_t lit = ~shade->dark[span->first_slot / 64] >> span->first_slot % 64;
        any_dark |= ~lit & span->mask;
        any_lit |= lit & span->mask;
        FX_EACH_V16(i, count)
            v16_store(row + i, v16_mask_at(lit, i));
    }
    return !any_dark ? FX_ALL_LIT : any_lit ? FX_SOME_LIT : FX_NONE_LIT;
}
