/* Takes a tile from the film to the target: adds the glow, maps the tones, and averages exposures.
 */
#include "raster/kernels.h"
#include "raster/kernels/glow.h"
#include "raster/kernels/tone.h"

typedef struct row_work {
    const fx_film *film;
    const uint16_t *color[3];
    const uint16_t *glow_above[3];       /* the row of cells below it follows */
    int glow_share_q15;                  /* of the one below */
    const uint16_t *dither, *dither_565; /* the second is NULL for 32-bit pixels */
    int width;
    fx_probe *probe; /* if it watches a pixel of this row */
} row_work;

/* Returns the lanes that the tone map spares. */
FX_INLINE v16 load_with_glow(const row_work *row, int i, bool glows, fx_tone_mode mode,
                             v16 color[3])
{
    FX_UNROLL
    for (int c = 0; c < 3; c++)
        color[c] = v16_load(row->color[c] + i);
    v16 is_spared = v16_take_spared(color, mode);
    FX_UNROLL
    for (int c = 0; c < 3; c++) {
        if (!glows)
            break;
        v16 above = v16_load(row->glow_above[c] + i);
        v16 below = v16_load(row->glow_above[c] + FX_TILE + i);
        color[c] = v16_add_sat_s(
            color[c], above + v16_mul_q15(below - above, v16_splat(row->glow_share_q15)));
    }
    return is_spared;
}

FX_INLINE void develop_lanes(const row_work *row, int i, bool glows, fx_tone_mode mode,
                             v16 color[3])
{
    v16 is_spared = load_with_glow(row, i, glows, mode, color);
    v16_tone_map(color, mode, is_spared);
}

static void tell_stages(const row_work *row, bool glows, fx_tone_mode mode)
{
    const int x = row->probe->pixel[0] % FX_TILE;
    v16 color[3], is_spared = load_with_glow(row, x, glows, mode, color);
    if (glows)
        v16_tell_post(row->probe, "bloom", color, row->dither[x]);
    v16_tone_map(color, mode, is_spared);
    v16_tell_post(row->probe, "tone map", color, row->dither[x]);
}

FX_INLINE void store_lanes(const row_work *row, int i, const v16 color[3], bool is_narrow,
                           void *pixels)
{
    const v16 dither = v16_load(row->dither + i);
    if (is_narrow)
        v16_store((uint16_t *)pixels + i,
                  v16_narrow_pixels(color, dither, v16_load(row->dither_565 + i)));
    else
        v16_store_pixels((uint32_t *)pixels + i, color, dither);
}

FX_INLINE void develop_row(const row_work *row, bool glows, fx_tone_mode mode, bool is_narrow,
                           void *pixels)
{
    FX_EACH_V16(i, row->width) {
        v16 color[3];
        develop_lanes(row, i, glows, mode, color);
        store_lanes(row, i, color, is_narrow, pixels);
    }
}

/* Rounded down, bit by bit, for x below 2^24. */
FX_INLINE v32 v32_root(v32 x)
{
    v32 root = v32_splat(0);
    FX_UNROLL
    for (int bit = 22; bit >= 0; bit -= 2) {
        v32 trial = root + (1u << bit), fits = ~v32_less_s(x, trial);
        x -= trial & fits;
        root = v32_shr_u(root, 1) + (fits & (1u << bit));
    }
    return root;
}

/* Exposures are averaged as light, which is the square of colour, and after the tone map, so that
 * the edge of a highlight is as smooth as any other. */
static void add_exposure(const row_work *row, bool glows, fx_tone_mode mode, fx_film_sums *sums,
                         int y, void *pixels)
{
    const int exposure = row->film->post->exposure, count = row->film->post->exposure_count;
    const int weight =
        FX_EXPOSURE_WEIGHTS * (exposure + 1) / count - FX_EXPOSURE_WEIGHTS * exposure / count;
    _Alignas(64) uint16_t mapped[3][FX_TILE];
    FX_EACH_V16(i, row->width) {
        v16 color[3];
        develop_lanes(row, i, glows, mode, color);
        for (int c = 0; c < 3; c++)
            v16_store(mapped[c] + i, color[c]);
    }
    for (int c = 0; c < 3; c++) {
        FX_EACH_V32(i, row->width) {
            v32 color = v32_load_u16(mapped[c] + i);
            v32 sum = v32_load(sums->light[c][y] + i) +
                      v32_mul(v32_mul_short(color, color), v32_splat((uint32_t)weight));
            if (exposure + 1 < count)
                v32_store(sums->light[c][y] + i, sum);
            else
                v32_store_s16(mapped[c] + i,
                              v32_root(v32_shr_u(sum, fx_lowest_bit(FX_EXPOSURE_WEIGHTS))));
        }
    }
    if (row->probe && exposure + 1 == count) {
        const int x = row->probe->pixel[0] % FX_TILE;
        const v16 mean[3] = {v16_splat(mapped[0][x]), v16_splat(mapped[1][x]),
                             v16_splat(mapped[2][x])};
        v16_tell_post(row->probe, "mean of samples", mean, row->dither[x]);
    }
    FX_EACH_V16(i, exposure + 1 < count ? 0 : row->width) {
        const v16 color[3] = {v16_load(mapped[0] + i), v16_load(mapped[1] + i),
                              v16_load(mapped[2] + i)};
        store_lanes(row, i, color, row->dither_565, pixels);
    }
}

void FX_KERNEL(develop_tile)(const fx_frame *frame, const fx_film *film, int index)
{
    const fx_target *target = film->target;
    const int left = index % film->tiles_across * FX_TILE;
    const int top = index / film->tiles_across * FX_TILE;
    const fx_tone_mode mode = fx_tone_mode_of(frame);
    const bool is_blank = film->contents[index] == FX_TILE_BLANK;
    const bool is_last = film->post->exposure + 1 >= film->post->exposure_count;
    const bool is_narrow = target->format == FX_RGB565;
    fx_glow_rows glow;
    const bool glows = film->glows && fx_widen_glow(film->glow, left, top, &glow);
    fx_probe *probe = fx_post_probe(frame, left, top);
    row_work row = {.film = film, .width = fx_min(target->width - left, FX_TILE)};
    for (int y = 0; y < fx_min(target->height - top, FX_TILE); y++) {
        for (int c = 0; c < 3; c++) {
            row.color[c] = film->tiles[index].color[c][is_blank ? 0 : y];
            row.glow_above[c] = (const uint16_t *)glow.pairs[c][(y + 2) / FX_GLOW_CELL];
        }
        row.glow_share_q15 = (y + 2) % FX_GLOW_CELL * 8192 + 4096;
        row.dither = film->dither.rows[y % 4];
        row.dither_565 = is_narrow ? film->dither_565.rows[y % 4] : NULL;
        row.probe = probe && probe->pixel[1] == top + y ? probe : NULL;
        if (row.probe)
            tell_stages(&row, glows, mode);
        _Alignas(64) uint32_t spare[FX_TILE];
        const ptrdiff_t first = (ptrdiff_t)(top + y) * target->pitch + left;
        void *out = is_narrow ? (void *)(target->pixels16 + first) : target->pixels + first;
        void *pixels = row.width % V16_LANES ? spare : out;
        if (film->sums)
            add_exposure(&row, glows, mode, &film->sums[index], y, pixels);
        else if (mode != FX_TONE_CURVE || is_narrow)
            develop_row(&row, glows, mode, is_narrow, pixels);
        else if (glows)
            develop_row(&row, true, FX_TONE_CURVE, false, pixels);
        else
            develop_row(&row, false, FX_TONE_CURVE, false, pixels);
        if (pixels != out && is_last)
            memcpy(out, spare, (size_t)row.width * (is_narrow ? 2 : 4));
    }
}
