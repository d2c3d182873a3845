/* Counts a face of a shadow volume, by rows. */
#include "raster/kernels/scanlines.h"

#if FX_HAS_FEW_LANES

enum { DEPTH = 3 };

/* For each row of the tile, the first pixel that is covered, and the first after it that is not. */
typedef struct outline {
    _Alignas(16) int16_t bounds[2][FX_OUTLINE_ROWS];
    int top, bottom;
} outline;

/* The rows in which at + step * row is not negative. */
FX_INLINE void narrow_rows(int32_t at, int32_t step, int *top, int *bottom)
{
    const bool has_top = at + step * *top >= 0, has_bottom = at + step * (*bottom - 1) >= 0;
    if (has_top && !has_bottom)
        *bottom = at / -step + 1;
    else if (!has_top)
        *top = has_bottom ? (step - 1 - at) / step : *bottom;
}

/* Only the rows in which the edge cuts the rectangle are walked. */
FX_INLINE void apply_edge(outline *o, fx_rect r, int32_t at, int32_t dx, int32_t dy)
{
    int first = o->top, end = o->bottom;
    narrow_rows(-1 - at - dx * (dx > 0 ? r.left : r.right - 1), -dy, &first, &end);
    if (first >= end || !dx)
        return;
    _Alignas(16) int16_t own[FX_OUTLINE_ROWS];
    const int count = end - first;
    fx_walk_quotients(own, count, 1, at + dy * first, dy, dx > 0 ? dx : -dx);
    v16_store(own + count, v16_splat(FX_TILE));
    int16_t *rows = o->bounds[dx < 0] + first;
    if (dx > 0) {
        FX_EACH_V16(i, count)
            v16_store(rows + i, v16_max_s(v16_load(rows + i), v16_splat(1) - v16_load(own + i)));
    } else {
        FX_EACH_V16(i, count)
            v16_store(rows + i, v16_min_s(v16_load(rows + i), v16_load(own + i)));
    }
}

static bool find_outline(outline *o, const fx_face_planes *face, fx_rect r)
{
    o->top = r.top, o->bottom = r.bottom;
    for (int k = 0; k < 3; k++) {
        const int32_t dx = (int32_t)face->dx[k];
        narrow_rows((int32_t)face->at[k] + dx * (dx > 0 ? r.right - 1 : r.left),
                    (int32_t)face->dy[k], &o->top, &o->bottom);
        if (o->top >= o->bottom)
            return false;
    }
    const v16 above = v16_splat(o->top - 1), below = v16_splat(o->bottom);
    for (int y = o->top & -8; y < ((o->bottom + 7) & -8); y += V16_LANES) {
        const v16 row = v16_load_u8(fx_counting_bytes + y);
        const v16 is_within = v16_less_s(above, row) & v16_less_s(row, below);
        v16_store(o->bounds[0] + y, v16_select(is_within, v16_splat(r.left), v16_splat(FX_TILE)));
        v16_store(o->bounds[1] + y, is_within & v16_splat(r.right));
    }
    for (int k = 0; k < 3; k++)
        apply_edge(o, r, (int32_t)face->at[k], (int32_t)face->dx[k], (int32_t)face->dy[k]);
    return true;
}

typedef struct counter {
    outline outline;
    const fx_stencil *stencil;
    const fx_face_planes *face;
    fx_counts *counts;
    uint32_t weight;
    bool has_rise;
    _Alignas(16) uint32_t rise[64]; /* of the face's depth, from a block's first pixel */
} counter;

static void find_rise(counter *c)
{
    const fx_ramp ramp = fx_make_ramp(c->face->dx[DEPTH], c->face->dy[DEPTH]);
    fx_store_ramp(c->rise, &ramp, 0, 0);
    c->has_rise = true;
}

FX_INLINE void add_to_half(uint32_t *counts, uint32_t pixels, uint32_t weight)
{
    for (; pixels; pixels &= pixels - 1)
        counts[__builtin_ctz(pixels)] += weight;
}

/* Of some pixels of half a block, those where the face is in front. */
FX_INLINE uint32_t find_in_front(const uint32_t *surface, const uint32_t *rise, uint32_t depth,
                                 int shift, uint32_t pixels)
{
    uint32_t behind = 0;
    for (uint32_t left = pixels; left; left &= left - 1) {
        const int i = __builtin_ctz(left);
        if ((int32_t)(depth + rise[i] - (surface[i] >> shift)) < 0)
            behind |= 1u << i;
    }
    return pixels & ~behind;
}

static void count_block(counter *c, int x, int y, bool is_tested, uint32_t depth)
{
    const uint32_t block = (uint32_t)(y + (x >> 3));
    uint32_t pixels[2] = {fx_covered_rows(c->outline.bounds, x, y),
                          fx_covered_rows(c->outline.bounds, x, y + 4)};
    if (is_tested && !c->has_rise)
        find_rise(c);
    const uint32_t *surface = c->stencil->depth + (size_t)block * 64;
    if (is_tested) {
        pixels[0] = find_in_front(surface, c->rise, depth, c->face->depth_shift, pixels[0]);
        pixels[1] =
            find_in_front(surface + 32, c->rise + 32, depth, c->face->depth_shift, pixels[1]);
    }
    if (!(pixels[0] | pixels[1]))
        return;
    uint32_t *counts = fx_uneven_block(c->counts, block);
    add_to_half(counts, pixels[0], c->weight);
    add_to_half(counts + 32, pixels[1], c->weight);
}

static void count_band(counter *c, int y, uint32_t columns)
{
    outline *o = &c->outline;
    const fx_face_planes *face = c->face;
    v16 least = v16_splat(FX_TILE), most = v16_splat(0);
    FX_UNROLL
    FX_EACH_V16(i, 8) {
        const v16 start = v16_load(o->bounds[0] + y + i), end = v16_load(o->bounds[1] + y + i);
        least = v16_min_s(least, start), most = v16_max_s(most, end);
        v16_store(o->bounds[1] + y + i, v16_max_s(start, end));
    }
    const int from = v16_least_s(least), to = v16_greatest_s(most);
    const int inner_from = fx_max(o->bounds[0][y], o->bounds[0][y + 7]);
    const int inner_to = fx_min(o->bounds[1][y], o->bounds[1][y + 7]) - 8;
    const int32_t dx = (int32_t)face->dx[DEPTH], dy = (int32_t)face->dy[DEPTH];
    const uint32_t at = face->at[DEPTH] + (uint32_t)dy * (uint32_t)y;
    const uint32_t best = at + 7 * (uint32_t)(fx_max(dx, 0) + fx_max(dy, 0));
    const uint32_t worst = at + 7 * (uint32_t)(fx_min(dx, 0) + fx_min(dy, 0));
    for (int x = from & -8; x < to; x += 8) {
        const int block = y + (x >> 3);
        const uint32_t rise = (uint32_t)dx * (uint32_t)x;
        if (!(columns >> (x >> 3) & 1) ||
            (int32_t)(best + rise - (c->stencil->farthest[block] >> face->depth_shift)) < 0)
            continue;
        if ((int32_t)(worst + rise - (c->stencil->nearest[block] >> face->depth_shift)) < 0)
            count_block(c, x, y, true, at + rise);
        else if (x >= inner_from && x <= inner_to)
            c->counts->blocks[block] += c->weight;
        else
            count_block(c, x, y, false, 0);
    }
}

void fx_count_by_rows(const fx_stencil *stencil, const fx_face_planes *face, uint64_t blocks,
                      uint32_t weight, fx_counts *counts)
{
    counter c;
    c.stencil = stencil, c.face = face, c.counts = counts, c.weight = weight, c.has_rise = false;
    if (!blocks || !find_outline(&c.outline, face, fx_rect_round_blocks(blocks)))
        return;
    for (int y = c.outline.top & -8; y < c.outline.bottom; y += 8)
        if (blocks >> y & 255)
            count_band(&c, y, (uint32_t)(blocks >> y));
}

#endif
