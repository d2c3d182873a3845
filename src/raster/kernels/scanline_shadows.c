/* Counts a face of a shadow volume, by rows. */
#include "raster/kernels/scanlines.h"

enum { DEPTH = 3 };

/* For each row of the tile, the first pixel that is covered, and the first after it that is not. */
typedef struct outline {
    _Alignas(16) int16_t bounds[2][FX_TILE];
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
    fx_quotients q = fx_begin_quotients(at + dy * first, dy, dx > 0 ? dx : -dx);
    int16_t *row = o->bounds[dx < 0] + first, *last = row + end - first;
    if (dx > 0) {
        for (; row < last; row++)
            *row = (int16_t)fx_max(*row, -fx_take_quotient(&q));
    } else {
        q.whole++;
        for (; row < last; row++)
            *row = (int16_t)fx_min(*row, fx_take_quotient(&q));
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
    for (int y = o->top & -V16_LANES; y < o->bottom; y += V16_LANES)
        v16_store(o->bounds[0] + y, v16_splat(r.left)),
            v16_store(o->bounds[1] + y, v16_splat(r.right));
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
} counter;

FX_INLINE void count_rows(const counter *c, int x, int first, int end, bool is_tested)
{
    const uint32_t block = (uint32_t)((first & -8) + (x >> 3)), weight = c->weight;
    const uint32_t dx = c->face->dx[DEPTH], dy = c->face->dy[DEPTH];
    const int shift = c->face->depth_shift;
    const int16_t *bounds = c->outline.bounds[0] + first;
    uint32_t *pixels = fx_uneven_block(c->counts, block) + (first & 7) * 8 - x;
    const uint32_t *surface = c->stencil->depth + block * 64 + (first & 7) * 8 - x;
    for (int y = first; y < end; y++, bounds++, pixels += 8, surface += 8) {
        const int from = fx_max(bounds[0], x), to = fx_min(bounds[FX_TILE], x + 8);
        uint32_t depth = c->face->at[DEPTH] + dy * (uint32_t)y + dx * (uint32_t)from;
        for (int i = from; i < to; i++, depth += dx)
            if (!is_tested || (int32_t)(depth - (surface[i] >> shift)) >= 0)
                pixels[i] += weight;
    }
}

static void count_band(const counter *c, int y, uint32_t columns)
{
    const outline *o = &c->outline;
    const fx_face_planes *face = c->face;
    const int first = fx_max(y, o->top), end = fx_min(y + 8, o->bottom);
    int from = FX_TILE, to = 0;
    for (int row = first; row < end; row++)
        from = fx_min(from, o->bounds[0][row]), to = fx_max(to, o->bounds[1][row]);
    const int inner_from = end - first < 8 ? FX_TILE : fx_max(o->bounds[0][y], o->bounds[0][y + 7]);
    const int inner_to = end - first < 8 ? 0 : fx_min(o->bounds[1][y], o->bounds[1][y + 7]) - 8;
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
            count_rows(c, x, first, end, true);
        else if (x >= inner_from && x <= inner_to)
            c->counts->blocks[block] += c->weight;
        else
            count_rows(c, x, first, end, false);
    }
}

void fx_count_by_rows(const fx_stencil *stencil, const fx_face_planes *face, uint64_t blocks,
                      uint32_t weight, fx_counts *counts)
{
    counter c;
    c.stencil = stencil, c.face = face, c.counts = counts, c.weight = weight;
    if (!blocks || !find_outline(&c.outline, face, fx_rect_round_blocks(blocks)))
        return;
    for (int y = c.outline.top & -8; y < c.outline.bottom; y += 8)
        if (blocks >> y & 255)
            count_band(&c, y, (uint32_t)(blocks >> y));
}
