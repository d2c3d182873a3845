/* Rasterises the faces of shadow volumes into a tile's counts: faces in lanes first, then the
 * blocks of those that come near, and pixels only where a block's bounds cannot decide. */
#include "raster/kernels/scanlines.h"

enum { DEPTH = 3, PLANES = 4, CANDIDATES = 256 };

typedef struct face_scan {
    fx_ramp ramps[PLANES]; /* from the pixel of a block where the plane is greatest */
    uint32_t best_in_block[PLANES][FX_BLOCKS];
    uint32_t at[PLANES], dx[PLANES], dy[PLANES]; /* at the tile's corner */
    int depth_shift;                             /* brings the stencil's depths to the plane's */
    uint64_t touched, inside, in_front;          /* blocks; the last two are wholly so */
} face_scan;

static fx_rect pixels_round(const fx_tile *tile, uint64_t blocks)
{
    const fx_rect r = fx_rect_round_blocks(blocks);
    return (fx_rect){tile->left + r.left, tile->top + r.top, tile->left + r.right,
                     tile->top + r.bottom};
}

/* Lists those of CANDIDATES faces from `start` on that may touch a rectangle. */
static int find_candidates(const fx_faces *list, int start, fx_rect pixels, uint32_t *found)
{
    const uint32_t first = (uint32_t)pixels.left | (uint32_t)pixels.top << 16;
    const uint32_t last = (uint32_t)(pixels.right - 1) | (uint32_t)(pixels.bottom - 1) << 16;
    const size_t room = (size_t)list->room;
    const int count = fx_min(list->count - start, CANDIDATES);
    int found_count = 0;
    FX_EACH_V32(i, count) {
        const uint32_t *rows = list->rows + start + i;
        v32 apart = (last - v32_load(rows + FX_FACE_FIRST_PIXEL * room)) |
                    (v32_load(rows + FX_FACE_LAST_PIXEL * room) - first);
        v32 misses = apart | v32_shl(apart, 16);
        if (v32_sign_bits(misses) == V32_ALL_BITS)
            continue;
        FX_UNROLL
        for (size_t k = 0; k < 3; k++) {
            v32 slopes = v32_load(rows + (FX_FACE_SLOPES + k) * room);
            v32 falls = v32_shr_u(slopes, 15) & 0x10001;
            v32 best_corner = ((v32_shl(falls, 16) - falls) & (first ^ last)) ^ last;
            misses |=
                v32_dot_pairs(slopes, best_corner) + v32_load(rows + (FX_FACE_OFFSET + k) * room);
        }
        found_count +=
            v32_store_picked(found + found_count, v32_counting_from(0) + (uint32_t)(start + i),
                             ~v32_sign_bits(misses) & v32_bits_below(count - i));
    }
    for (int i = 0; i < found_count; i++) {
        __builtin_prefetch(&list->faces[found[i]].edges);
        __builtin_prefetch(&list->faces[found[i]].weight);
    }
    return found_count;
}

FX_INLINE void place_planes(face_scan *s, const fx_tile *tile, const fx_face *face)
{
    FX_UNROLL
    for (int k = 0; k < 3; k++) {
        const fx_line *edge = &face->edges[k];
        int64_t at = edge->at + (int64_t)edge->dx * tile->left + (int64_t)edge->dy * tile->top;
        s->at[k] = (uint32_t)fx_limit64(at, 30);
        s->dx[k] = (uint32_t)edge->dx, s->dy[k] = (uint32_t)edge->dy;
    }
    /* Whichever of the plane and the surface is the larger gives up its low bits. */
    const fx_line *depth = &face->depth;
    int exponent = face->depth_exponent + tile->stencil->depth_exponent;
    int down = fx_clamp(-exponent, 30 + FX_SUBPIXEL_BITS - FX_LINE_BITS, 62);
    int64_t dx = fx_shl64(depth->dx, FX_SUBPIXEL_BITS), dy = fx_shl64(depth->dy, FX_SUBPIXEL_BITS);
    s->at[DEPTH] = (uint32_t)fx_limit64((depth->at + dx * tile->left + dy * tile->top) >> down, 30);
    s->dx[DEPTH] = (uint32_t)fx_shr_round64(dx, down);
    s->dy[DEPTH] = (uint32_t)fx_shr_round64(dy, down);
    s->depth_shift = fx_clamp(exponent + down, 0, 31);
}

FX_INLINE bool begin_face(face_scan *s, const fx_tile *tile, const fx_face *face, uint64_t blocks)
{
    const fx_stencil *stencil = tile->stencil;
    const fx_block_range range = fx_range_of(blocks);
    place_planes(s, tile, face);
    fx_block_plane planes[PLANES];
    FX_UNROLL
    for (int k = 0; k < PLANES; k++)
        planes[k] = fx_plane_over_blocks(s->at[k] + s->dy[k] * (uint32_t)range.first,
                                         (int32_t)s->dx[k], (int32_t)s->dy[k], &s->ramps[k]);
    uint64_t missed = 0, crossed = 0, pierced = 0;
    for (int i = range.first; i < range.end; i += V32_LANES) {
        if (fx_range_has_lanes(range, i)) {
            const v32 depth = planes[DEPTH].best;
            v32 misses = depth - v32_shr_u(v32_load(stencil->farthest + i), s->depth_shift);
            v32 pierces = depth - planes[DEPTH].spread -
                          v32_shr_u(v32_load(stencil->nearest + i), s->depth_shift);
            v32 crosses = v32_splat(0);
            FX_UNROLL
            for (int k = 0; k < PLANES; k++) {
                v32_store(s->best_in_block[k] + i, planes[k].best);
                misses |= k < DEPTH ? planes[k].best : v32_splat(0);
                crosses |= k < DEPTH ? planes[k].best - planes[k].spread : v32_splat(0);
            }
            missed |= (uint64_t)v32_sign_bits(misses) << i;
            crossed |= (uint64_t)v32_sign_bits(crosses) << i;
            pierced |= (uint64_t)v32_sign_bits(pierces) << i;
        }
        FX_UNROLL
        for (int k = 0; k < PLANES; k++)
            planes[k].best += fx_ramp_step(&planes[k].steps, i);
    }
    s->touched = blocks & ~missed;
    s->inside = s->touched & ~crossed;
    s->in_front = s->touched & ~pierced;
    return s->touched;
}

/* Tests a block's pixels against the planes from `first` up to `end`. It adds the weight to those
 * that pass, or with no `pixels` returns them. */
FX_INLINE uint64_t scan_block(const face_scan *s, const fx_stencil *stencil, uint32_t block,
                              int first, int end, uint32_t *pixels, v32 weight)
{
    const uint32_t *surface = stencil->depth + (size_t)block * 64;
    v32 values[PLANES];
    FX_UNROLL
    for (int k = first; k < end; k++)
        values[k] = s->ramps[k].first + s->best_in_block[k][block];
    uint64_t failed = 0;
    FX_UNROLL
    FX_EACH_V32(i, 64) {
        v32 fails = v32_splat(0);
        FX_UNROLL
        for (int k = first; k < end; k++) {
            fails |= k == DEPTH ? values[k] - v32_shr_u(v32_load(surface + i), s->depth_shift)
                                : values[k];
            values[k] += fx_ramp_step(&s->ramps[k], i);
        }
        if (pixels)
            v32_store(pixels + i, v32_load(pixels + i) + (~v32_shr_s(fails, 31) & weight));
        else
            failed |= (uint64_t)v32_sign_bits(fails) << i;
    }
    return ~failed;
}

FX_INLINE void count_blocks(const face_scan *s, const fx_stencil *stencil, uint64_t blocks,
                            int first, int end, fx_counts *counts, uint32_t weight)
{
    while (blocks) {
        uint32_t block = (uint32_t)fx_take_lowest_bit(&blocks);
        scan_block(s, stencil, block, first, end, fx_uneven_block(counts, block),
                   v32_splat(weight));
    }
}

FX_INLINE uint64_t blocks_of_face(const fx_tile *tile, const fx_faces *list, uint32_t index)
{
    const uint32_t first = list->rows[FX_FACE_FIRST_PIXEL * (size_t)list->room + index];
    const uint32_t end = list->rows[FX_FACE_LAST_PIXEL * (size_t)list->room + index] + 0x10001;
    return fx_blocks_within(tile, (fx_rect){(int)(first & 0xffff), (int)(first >> 16),
                                            (int)(end & 0xffff), (int)(end >> 16)});
}

void fx_count_sides(const fx_tile *tile, const fx_faces *sides, uint64_t blocks, bool counts_layers,
                    fx_counts *counts)
{
    const fx_stencil *stencil = tile->stencil;
    const fx_rect pixels = pixels_round(tile, blocks);
    uint32_t found[CANDIDATES + FX_MAX_LANES];
    for (int start = 0; start < sides->count; start += CANDIDATES) {
        int count = find_candidates(sides, start, pixels, found);
        for (int i = 0; i < count; i++) {
            const fx_face *face = &sides->faces[found[i]];
            const uint32_t weight = counts_layers ? 1 : (uint32_t)face->weight;
            const uint64_t own = blocks & blocks_of_face(tile, sides, found[i]);
            face_scan s;
            if (!own)
                continue;
            if (FX_HAS_FEW_LANES) {
                place_planes(&s, tile, face);
                fx_count_by_rows(stencil, &(fx_face_planes){s.at, s.dx, s.dy, s.depth_shift}, own,
                                 weight, counts);
                continue;
            }
            if (!begin_face(&s, tile, face, own))
                continue;
            for (uint64_t whole = s.inside & s.in_front; whole;)
                counts->blocks[fx_take_lowest_bit(&whole)] += weight;
            count_blocks(&s, stencil, s.inside & ~s.in_front, DEPTH, PLANES, counts, weight);
            count_blocks(&s, stencil, s.in_front & ~s.inside, 0, DEPTH, counts, weight);
            count_blocks(&s, stencil, s.touched & ~s.inside & ~s.in_front, 0, PLANES, counts,
                         weight);
        }
    }
}

static void add_to_pixels(fx_counts *counts, uint32_t block, uint64_t mask, int32_t weight)
{
    if (mask == FX_WHOLE_BLOCK) {
        counts->blocks[block] += (uint32_t)weight;
        return;
    }
    uint32_t *pixels = fx_uneven_block(counts, block);
    FX_UNROLL
    FX_EACH_V32(i, 64)
        v32_store(pixels + i, v32_load(pixels + i) +
                                  (v32_mask_from_bits((uint32_t)(mask >> i)) & (uint32_t)weight));
}

static void count_cap(const fx_tile *tile, const fx_face *face, uint64_t bounds,
                      const uint64_t *blocks, fx_counts *const *counts)
{
    face_scan s;
    if (!begin_face(&s, tile, face, bounds))
        return;
    while (s.touched) {
        uint32_t block = (uint32_t)fx_take_lowest_bit(&s.touched);
        uint64_t mask = (s.inside & s.in_front) >> block & 1
                            ? FX_WHOLE_BLOCK
                            : scan_block(&s, tile->stencil, block, 0, PLANES, NULL, v32_splat(0));
        for (uint64_t volumes = mask ? face->adds | face->subtracts : 0; volumes;) {
            int v = fx_take_lowest_bit(&volumes);
            if (blocks[v] >> block & 1)
                add_to_pixels(counts[v], block, mask,
                              face->adds >> v & 1 ? face->weight : -face->weight);
        }
    }
}

void fx_count_caps(const fx_tile *tile, const fx_faces *caps, int volume_count,
                   const uint64_t *blocks, fx_counts *const *counts)
{
    uint64_t any = 0;
    for (int v = 0; v < volume_count; v++)
        any |= blocks[v];
    uint32_t found[CANDIDATES + FX_MAX_LANES];
    for (int start = 0; any && start < caps->count; start += CANDIDATES) {
        int count = find_candidates(caps, start, pixels_round(tile, any), found);
        for (int i = 0; i < count; i++) {
            uint64_t bounds = any & blocks_of_face(tile, caps, found[i]);
            if (bounds)
                count_cap(tile, &caps->faces[found[i]], bounds, blocks, counts);
        }
    }
}
