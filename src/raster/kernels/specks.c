/* Samples small triangles, one to a lane, and lists the pixels that they cover.
 *
 * Every triangle of a run is tested at the same places in a window that starts at its own first
 * pixel. Specks are listed by place and then by triangle, so their order is the same for any number
 * of lanes. */
#include "raster/kernels/geometry_pass.h"

enum { RUN = FX_RUN_TRIANGLES, PLACES = FX_SPECK_WINDOW * FX_SPECK_WINDOW };

typedef struct run_setup {
    /* An edge and its window lie in a square of 9 pixels, so its test is within +-81 * 256. */
    _Alignas(64) uint16_t test[3][RUN], test_dx[3][RUN], test_dy[3][RUN];
    uint32_t code[RUN], size[2][RUN];
    uint32_t weights[RUN], weights_dx[RUN], weights_dy[RUN]; /* at the window's first pixel */
    uint32_t depth[RUN], rise_high[RUN], rise_low[RUN];      /* to corners 1 and 2, as pairs */
} run_setup;

/* fx_edge_test in lanes. */
FX_INLINE void store_edge(run_setup *s, int corner, int i, v32 value, v32 dx, v32 dy)
{
    v32 is_top_or_left = v32_less_s(v32_splat(0), v32_shl(dx, 13) + dy);
    v32_store_s16(s->test[corner] + i, v32_shr_s(value + ~is_top_or_left, FX_SUBPIXEL_BITS));
    v32_store_s16(s->test_dx[corner] + i, dx);
    v32_store_s16(s->test_dy[corner] + i, dy);
}

/* Returns the pixels that the run may cover. */
static fx_rect set_up_edges(run_setup *s, const fx_screen_vertex *screen, const uint32_t *corners,
                            int count)
{
    _Alignas(64) uint32_t offsets[3][RUN];
    FX_EACH_V32(i, count) {
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            v32_store(offsets[k] + i, fx_corner_offsets(v32_load(corners + i), k));
    }
    const uint32_t *const rows[3] = {offsets[0], offsets[1], offsets[2]};
    FX_OPAQUE_TO_COMPILER(screen);
    v32 left = v32_splat(INT32_MAX), top = left, right = v32_splat(0), bottom = right;
    FX_EACH_V32(i, count) {
        fx_triangle_lanes t = fx_gather_triangles(screen, rows, i);
        left = v32_min_s(left, t.left), top = v32_min_s(top, t.top);
        right = v32_max_s(right, t.right), bottom = v32_max_s(bottom, t.bottom);
        v32 number = v32_counting_from(i);
        v32_store(s->code + i,
                  t.left | v32_shl(t.top, 16) | v32_shl(number & 7, 13) | v32_shl(number & 56, 26));
        v32_store(s->size[0] + i, t.right - t.left);
        v32_store(s->size[1] + i, t.bottom - t.top);

        v32 x = v32_shl(t.left, 8) - t.x[0], y = v32_shl(t.top, 8) - t.y[0];
        v32 dx1 = t.y[0] - t.y[2], dy1 = t.x[2] - t.x[0];
        v32 dx2 = t.y[1] - t.y[0], dy2 = t.x[0] - t.x[1];
        v32 area = v32_mul_short(dy1, dx2) - v32_mul_short(dy2, dx1);
        v32 value1 = v32_mul_short(x, dx1) + v32_mul_short(y, dy1);
        v32 value2 = v32_mul_short(x, dx2) + v32_mul_short(y, dy2);
        store_edge(s, 0, i, area - value1 - value2, 0 - dx1 - dx2, 0 - dy1 - dy2);
        store_edge(s, 1, i, value1, dx1, dy1);
        store_edge(s, 2, i, value2, dx2, dy2);
        /* These three rows are finished by set_up_weights. */
        v32_store(s->weights + i, area);
        v32_store(s->weights_dx + i, x);
        v32_store(s->weights_dy + i, y);

        v32 rise1 = t.depth[1] - t.depth[0], rise2 = t.depth[2] - t.depth[0];
        v32_store(s->depth + i, t.depth[0]);
        v32_store(s->rise_high + i,
                  (v32_shr_s(rise1, 14) & 0xffff) | v32_shl(v32_shr_s(rise2, 14), 16));
        v32_store(s->rise_low + i, (rise1 & 0x3fff) | v32_shl(rise2 & 0x3fff, 16));
    }
    return (fx_rect){v32_least_s(left), v32_least_s(top), v32_greatest_s(right),
                     v32_greatest_s(bottom)};
}

/* The weights' slopes keep 15 bits, with a shift that grows as the area shrinks. */
static void set_up_weights(run_setup *s, const uint32_t *corners, int count, fx_speck_triangle *out)
{
    _Alignas(64) uint32_t zeros[RUN], reciprocal[RUN];
    FX_EACH_V32(i, count) {
        v32 area = v32_load(s->weights + i), shift = v32_leading_zeros(area);
        v32_store(zeros + i, shift);
        v32_store(reciprocal + i,
                  v32_min_s(v32_reciprocal_q14(v32_shl_each(area, shift)), v32_splat(32767)));
    }
    FX_EACH_V32(i, count) {
        v32 excess = v32_load(zeros + i) - 12;
        v32 up = v32_min_s(v32_max_s(excess, v32_splat(0)), v32_splat(15));
        v32 r = v32_shr_each_s(v32_load(reciprocal + i), v32_max_s(0 - excess, v32_splat(0)));
        v32 x = v32_load(s->weights_dx + i), y = v32_load(s->weights_dy + i);
        v32 dx[2], dy[2], at_window[2];
        FX_UNROLL
        for (int k = 0; k < 2; k++) {
            dx[k] = v32_shr_s(v32_mul_short(v32_load_s16(s->test_dx[k + 1] + i), r) + 2048, 12);
            dy[k] = v32_shr_s(v32_mul_short(v32_load_s16(s->test_dy[k + 1] + i), r) + 2048, 12);
            at_window[k] =
                v32_shr_s(v32_shl_each(v32_mul_short(x, dx[k]) + v32_mul_short(y, dy[k]), up), 8);
        }
        v32 row[4];
        row[1] = dx[0] + v32_shl(dx[1], 16);
        row[2] = dy[0] + v32_shl(dy[1], 16);
        v32 weights = at_window[0] + v32_shl(at_window[1], 16);
        v32 step_x = v32_shl_each(row[1], up), step_y = v32_shl_each(row[2], up);
        v32_store(s->weights + i, weights);
        v32_store(s->weights_dx + i, step_x);
        v32_store(s->weights_dy + i, step_y);
        v32 pixel = v32_load(s->code + i) & FX_SPECK_PIXEL;
        v32 at_origin =
            weights - v32_mul(step_x, pixel & 0xffff) - v32_mul(step_y, v32_shr_u(pixel, 16));
        row[0] = ((at_origin + 8) & ~15u) | up;
        row[3] = v32_load(corners + i);
        v32_store_rows(out + i, row);
    }
}

/* Sets a bit in covered[place] for each triangle that covers that place. */
static void sample(const run_setup *s, int count, const int window[2], uint64_t covered[PLACES])
{
    FX_EACH_V16(i, count) {
        /* A lone triangle need only be tried within its own bounds. */
        const int width = V16_LANES == 1 ? (int)s->size[0][i] : window[0];
        const int height = V16_LANES == 1 ? (int)s->size[1][i] : window[1];
        const uint32_t lanes = V16_ALL_BITS >> fx_max(V16_LANES - (count - i), 0);
        v16 start[3], dx[3];
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            start[k] = v16_load(s->test[k] + i), dx[k] = v16_load(s->test_dx[k] + i);
        for (ptrdiff_t y = 0; y < height; y++) {
            v16 a = start[0], b = start[1], c = start[2];
            for (ptrdiff_t x = 0; x < width; x++) {
                const uint32_t inside = v16_mask_bits(v16_less_s(v16_splat(-1), a | b | c));
                covered[y * FX_SPECK_WINDOW + x] |= (uint64_t)(inside & lanes) << i;
                a += dx[0], b += dx[1], c += dx[2];
            }
            FX_UNROLL
            for (int k = 0; k < 3; k++)
                start[k] += v16_load(s->test_dy[k] + i);
        }
    }
}

FX_INLINE int list_lanes(const run_setup *s, int i, uint32_t x, uint32_t y, uint32_t bits,
                         uint32_t *codes, uint32_t *depths)
{
    v32 weights = v32_load(s->weights + i) + v32_mul(v32_load(s->weights_dx + i), v32_splat(x)) +
                  v32_mul(v32_load(s->weights_dy + i), v32_splat(y));
    v32 depth = v32_load(s->depth + i) + v32_dot_pairs(v32_load(s->rise_high + i), weights) +
                v32_shr_s(v32_dot_pairs(v32_load(s->rise_low + i), weights), 14);
    v32_store_picked(depths, depth, bits);
    return v32_store_picked(codes, v32_load(s->code + i) + (x | y << 16), bits);
}

static void list_specks(const run_setup *s, int count, const int window[2],
                        const uint64_t covered[PLACES], uint32_t *codes, uint32_t *depths)
{
    ptrdiff_t listed = 0;
    for (uint32_t y = 0; y < (uint32_t)window[1]; y++) {
        for (uint32_t x = 0; x < (uint32_t)window[0]; x++) {
            uint64_t bits = covered[y * FX_SPECK_WINDOW + x];
            if (V32_LANES == 1) {
                for (; bits; listed++)
                    list_lanes(s, fx_take_lowest_bit(&bits), x, y, 1, codes + listed,
                               depths + listed);
            } else if (bits) {
                FX_EACH_V32(i, count)
                    listed += list_lanes(s, i, x, y, (uint32_t)(bits >> i) & V32_ALL_BITS,
                                         codes + listed, depths + listed);
            }
        }
    }
}

void fx_make_specks(fx_binner *binner, const fx_cluster_vertices *vertices, const uint32_t *corners,
                    int count)
{
    fx_prefetch_bytes(binner->arena->next, 32 * (size_t)count); /* about what the run will take */
    run_setup s;
    fx_rect pixels = set_up_edges(&s, vertices->screen, corners, count);
    int window[2];
    for (int axis = 0; axis < 2; axis++) {
        v32 size = v32_splat(0);
        FX_EACH_V32(i, count)
            size = v32_max_s(size, v32_load(s.size[axis] + i));
        window[axis] = v32_greatest_s(size);
    }
    uint64_t covered[PLACES];
    for (int y = 0; y < window[1]; y++)
        memset(covered + (size_t)y * FX_SPECK_WINDOW, 0, FX_SPECK_WINDOW * sizeof *covered);
    sample(&s, count, window, covered);
    int speck_count = 0;
    for (int y = 0; y < window[1]; y++)
        for (int x = 0; x < window[0]; x++)
            speck_count += fx_count_bits(covered[y * FX_SPECK_WINDOW + x]);
    if (!speck_count)
        return;

    fx_arena *arena = binner->arena;
    fx_speck_run *run = FX_NEW_RAW(arena, fx_speck_run, 1);
    uint32_t *codes = FX_NEW_RAW(arena, uint32_t, speck_count + V32_LANES);
    uint32_t *depths = FX_NEW_RAW(arena, uint32_t, speck_count + V32_LANES);
    fx_speck_triangle *triangles = FX_NEW_RAW(arena, fx_speck_triangle, count + V32_LANES - 1);
    if (arena->failed)
        return;
    set_up_weights(&s, corners, count, triangles);
    list_specks(&s, count, window, covered, codes, depths);
    v32_fill(codes + speck_count, 0, V32_LANES - 1);
    v32_fill(depths + speck_count, 0, V32_LANES - 1);
    *run = (fx_speck_run){{vertices->draw, vertices->cluster->first_vertex, (uint32_t)speck_count},
                          codes,
                          depths,
                          triangles};
    fx_bin_in_rect(binner, &run->item, pixels);
}
