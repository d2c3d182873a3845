/* Bloom. Light above white is averaged into cells, halved again and again with a binomial filter,
 * and doubled back up, each level adding its share. Every step after the first is linear and keeps
 * energy, so a small highlight glows evenly as it moves. */
#include "raster/kernels/glow.h"

#include "raster/kernels.h"
#include "raster/kernels/tone.h"

enum {
    MARGIN = FX_GLOW_MARGIN,
    LONGEST_ROW = FX_MAX_PICTURE_SIDE / FX_GLOW_CELL + 4 * FX_MAX_LANES,
    BLOCK_ROW = 8 * 64, /* slots */
};

/* ---- Gathering */

static bool has_bright_pixel(const fx_tile *tile, int first_slot, int count)
{
    v16 peak = v16_splat(0);
    FX_EACH_V16(i, count) {
        const v16 color[3] = {v16_load(tile->color[0] + first_slot + i),
                              v16_load(tile->color[1] + first_slot + i),
                              v16_load(tile->color[2] + first_slot + i)};
        peak = v16_max_s(peak, v16_peak(color));
    }
    return v16_greatest_s(peak) > FX_WHITE;
}

/* Linear light in Q8, up to 16, faded in as the peak goes from white to half as much again. */
static void find_bright_light(const fx_tile *tile, int first_slot, int count,
                              uint16_t light_q8[3][BLOCK_ROW])
{
    FX_EACH_V16(i, count) {
        v16 color[3];
        FX_UNROLL
        for (int c = 0; c < 3; c++)
            color[c] = v16_min_s(v16_load(tile->color[c] + first_slot + i), v16_splat(16383));
        v16 excess = v16_sub_sat_u(v16_peak(color), v16_splat(FX_WHITE));
        v16 share_q16 = v16_shl(v16_min_s(excess, v16_splat(2047)), 5);
        FX_UNROLL
        for (int c = 0; c < 3; c++)
            v16_store(light_q8[c] + i, v16_mulhi_u(v16_mulhi_u(color[c], share_q16), color[c]));
    }
}

/* A lane takes one row of one block, so sums across are sums of fields. */
static void sum_cells(const uint16_t *light_q8, int block_count, uint16_t *cells, ptrdiff_t pitch)
{
    _Alignas(64) uint16_t halves[2][64] = {{0}};
    FX_EACH_V16(i, block_count * 8) {
        v16 pixels[8];
        v16_load_rows(light_q8 + (ptrdiff_t)8 * i, pixels);
        v16_store(halves[0] + i, pixels[0] + pixels[1] + pixels[2] + pixels[3]);
        v16_store(halves[1] + i, pixels[4] + pixels[5] + pixels[6] + pixels[7]);
    }
    for (ptrdiff_t x = 0; x < 2 * (ptrdiff_t)block_count; x++) {
        const uint16_t *rows = halves[x % 2] + x / 2 * 8;
        cells[x] = (uint16_t)((rows[0] + rows[1] + rows[2] + rows[3]) / 4);
        cells[x + pitch] = (uint16_t)((rows[4] + rows[5] + rows[6] + rows[7]) / 4);
    }
}

bool fx_gather_glow(const fx_tile *tile, const fx_glow_level *finest)
{
    const int across = (fx_min(tile->target->width - tile->left, FX_TILE) + 7) / 8;
    const int height = fx_min(tile->target->height - tile->top, FX_TILE);
    bool is_bright = false;
    for (int top = 0; top < height; top += 8) {
        _Alignas(64) uint16_t light_q8[3][BLOCK_ROW];
        if (!has_bright_pixel(tile, top * 64, across * 64))
            continue;
        is_bright = true;
        find_bright_light(tile, top * 64, across * 64, light_q8);
        ptrdiff_t corner =
            (ptrdiff_t)(tile->top + top) / FX_GLOW_CELL * finest->pitch + tile->left / FX_GLOW_CELL;
        for (int c = 0; c < 3; c++)
            sum_cells(light_q8[c], across, finest->cells[c] + corner, finest->pitch);
    }
    return is_bright;
}

/* ---- Spreading */

static uint16_t *row_of(const fx_glow_level *level, int channel, int y)
{
    return level->cells[channel] + (ptrdiff_t)y * level->pitch - MARGIN;
}

FX_INLINE v32 sum_of_pair(const uint16_t *cells)
{
    return v32_dot_pairs(v32_load(cells), v32_splat(0x10001));
}

/* The weights are 1, 5, 10, 10, 5, 1 over 32, down and then across. */
static void halve(const fx_glow_level *fine, const fx_glow_level *coarse, int channel)
{
    enum { LEAD = MARGIN + 2 }; /* cells of nothing that the first coarse one reads */
    static const uint16_t nothing[LONGEST_ROW];
    _Alignas(64) uint16_t mixed[LEAD + LONGEST_ROW] = {0};
    const int fine_count = fine->width + 2 * MARGIN, count = coarse->width + 2 * MARGIN;
    for (int y = -MARGIN; y < coarse->height + MARGIN; y++) {
        const uint16_t *rows[6];
        for (int k = 0, row = 2 * y - 2; k < 6; k++, row++)
            rows[k] = row >= -MARGIN && row < fine->height + MARGIN ? row_of(fine, channel, row)
                                                                    : nothing;
        FX_EACH_V16(i, fine_count) {
            v16 sum = v16_mul_q15(v16_load(rows[0] + i) + v16_load(rows[5] + i), v16_splat(1024));
            sum += v16_mul_q15(v16_load(rows[1] + i) + v16_load(rows[4] + i), v16_splat(5120));
            sum += v16_mul_q15(v16_load(rows[2] + i) + v16_load(rows[3] + i), v16_splat(10240));
            v16_store(mixed + LEAD + i, sum);
        }
        uint16_t *out = row_of(coarse, channel, y);
        FX_EACH_V32(i, count) {
            const uint16_t *from = mixed + (ptrdiff_t)2 * i;
            v32 middle = sum_of_pair(from + 2);
            v32 sum = v32_shl(sum_of_pair(from + 1) + middle + sum_of_pair(from + 3), 2) + middle +
                      middle + sum_of_pair(from) + sum_of_pair(from + 4);
            v32_store_s16(out + i, v32_shr_u(sum + 16, 5));
        }
    }
}

FX_INLINE v16 quarter_towards(v16 from, v16 to)
{
    return from + v16_mul_q15(to - from, v16_splat(8192));
}

/* Makes two cells of each gap between `count + 1`, a quarter of the way in from either end. */
FX_INLINE void double_row(const void *cells, int count, uint32_t *pairs)
{
    const bool is_low_half_first = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    FX_EACH_V16(i, count) {
        v16 left = v16_load((const uint16_t *)cells + i);
        v16 right = v16_load((const uint16_t *)cells + i + 1);
        v16 step = v16_mul_q15(right - left, v16_splat(8192));
        if (is_low_half_first)
            v16_store_pairs(pairs + i, left + step, right - step);
        else
            v16_store_pairs(pairs + i, right - step, left + step);
    }
}

FX_INLINE v16 weighted(v16 light_q10, v16 weight_q16)
{
    return v16_min_u(v16_mulhi_u(v16_shl(light_q10, 2), weight_q16), v16_splat(32767));
}

static void weigh(const fx_glow_level *level, int channel, int weight_q16)
{
    uint16_t *cells = row_of(level, channel, -MARGIN);
    FX_EACH_V16(i, level->pitch * (level->height + 2 * MARGIN))
        v16_store(cells + i, weighted(v16_load(cells + i), v16_splat(weight_q16)));
}

static void add_doubled(const fx_glow_level *coarse, const fx_glow_level *fine, int channel,
                        int weight_q16)
{
    _Alignas(64) uint32_t doubled[2][LONGEST_ROW / 2] = {0};
    const int count = fine->width + 2 * MARGIN;
    double_row(row_of(coarse, channel, -MARGIN), count / 2 + 1, doubled[0]);
    for (int y = -MARGIN; y < fine->height + MARGIN; y++) {
        int own = (y + 2 * MARGIN) / 2; /* counted from the margin, so that it is not negative */
        if (y & 1 || y == -MARGIN)
            double_row(row_of(coarse, channel, own + (y & 1) - MARGIN), count / 2 + 1,
                       doubled[(own + y) & 1]);
        /* A doubled row starts one cell before the margin. */
        const uint16_t *near = (const uint16_t *)doubled[own & 1] + 1;
        const uint16_t *far = (const uint16_t *)doubled[~own & 1] + 1;
        uint16_t *row = row_of(fine, channel, y);
        FX_EACH_V16(i, count)
            v16_store(row + i, v16_add_sat_s(quarter_towards(v16_load(near + i), v16_load(far + i)),
                                             weighted(v16_load(row + i), v16_splat(weight_q16))));
    }
}

void FX_KERNEL(spread_glow)(const fx_film *film, int channel)
{
    const int last = film->post->glow_level_count - 1;
    for (int l = 0; l < last; l++)
        halve(&film->glow[l], &film->glow[l + 1], channel);
    weigh(&film->glow[last], channel, film->post->glow_weight_q16[last]);
    for (int l = last - 1; l >= 0; l--)
        add_doubled(&film->glow[l + 1], &film->glow[l], channel, film->post->glow_weight_q16[l]);
}

/* ---- Back to pixels */

bool fx_widen_glow(const fx_glow_level *finest, int left, int top, fx_glow_rows *out)
{
    enum { ROWS = FX_TILE_CELLS + 2 };
    const int x = left / FX_GLOW_CELL + MARGIN - 1, y = top / FX_GLOW_CELL - 1;
    uint32_t any = 0;
    for (int i = 0; i < 3 * ROWS && !any; i++)
        for (int k = 0; k < ROWS; k++)
            any |= row_of(finest, i % 3, y + i / 3)[x + k];
    /* Each doubling leaves a row that starts one cell before the tile. */
    _Alignas(64) uint32_t halfway[ROWS][FX_TILE], whole[ROWS][2 * FX_TILE];
    for (int c = 0; c < 3 && any; c++) {
        for (int r = 0; r < ROWS; r++)
            double_row(row_of(finest, c, y + r) + x, FX_TILE_CELLS + 1, halfway[r]);
        for (int r = 0; r < ROWS; r++)
            double_row(halfway[r], 2 * FX_TILE_CELLS + 1, whole[r]);
        for (int r = 0; r < ROWS; r++)
            memcpy(out->pairs[c][r], (const uint16_t *)whole[r] + 1, sizeof out->pairs[c][r]);
    }
    return any;
}
