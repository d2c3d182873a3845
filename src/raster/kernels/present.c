/* Takes a finished tile to where its pass wants it: an image, the film or the caller's pixels. */
#include "raster/kernels/glow.h"
#include "raster/kernels/tone.h"
#include "raster/kernels/water.h"

/* Equal ratios of distance get equal steps of grey. */
void fx_show_depth(fx_tile *tile)
{
    const fx_frame *frame = tile->frame;
    const int darkest = FX_WHITE / 8;
    int32_t nearest = fx_log2_q8((uint32_t)frame->shown_depth[0] | 1);
    int32_t range = fx_max(nearest - fx_log2_q8((uint32_t)frame->shown_depth[1] | 1), 1);
    nearest -= tile->view->depth_octaves * 256;
    int32_t per_step_q8 = (FX_WHITE - darkest) * 256 / range;
    for (int slot = 0; slot < FX_SLOTS; slot++) {
        if (tile->depth[slot] <= (uint32_t)tile->view->far_depth)
            continue;
        int32_t steps = fx_clamp(nearest - fx_log2_q8(tile->depth[slot]), 0, range);
        for (int c = 0; c < 3; c++)
            tile->color[c][slot] = (uint16_t)(FX_WHITE - (steps * per_step_q8 >> 8));
    }
}

static void spare_background(fx_tile *tile)
{
    const v32 least_drawn = v32_splat((uint32_t)tile->view->far_depth + 1);
    _Alignas(64) uint16_t is_bare[FX_SLOTS];
    FX_EACH_V32(i, FX_SLOTS)
        v32_store_s16(is_bare + i, v32_less_s(v32_load(tile->depth + i), least_drawn));
    FX_EACH_V16(i, FX_SLOTS)
        v16_store(tile->color[0] + i,
                  v16_load(tile->color[0] + i) | (v16_load(is_bare + i) & FX_TONE_SPARED));
}

FX_INLINE void load_toned(const fx_tile *tile, size_t slot, fx_tone_mode mode, v16 color[3])
{
    FX_UNROLL
    for (size_t c = 0; c < 3; c++)
        color[c] = v16_load(tile->color[c] + slot);
    v16 is_spared = v16_take_spared(color, mode);
    v16_tone_map(color, mode, is_spared);
}

/* For vectors that are shorter than a block's rows. */
FX_INLINE void store_block_by_rows(const fx_tile *tile, size_t block, fx_tone_mode mode,
                                   uint32_t *row, ptrdiff_t pitch)
{
    const uint16_t *dither = tile->film->dither.block;
    for (size_t first = 0; first < 64; first += 8, row += pitch) {
        _Pragma("GCC unroll 2") for (size_t x = 0; x < 8; x += V16_LANES)
        {
            v16 color[3];
            load_toned(tile, block * 64 + first + x, mode, color);
            v16_store_pixels(row + x, color, v16_load(dither + first + x));
        }
    }
}

FX_INLINE void store_block(const fx_tile *tile, size_t block, fx_tone_mode mode,
                           uint32_t *first_row, ptrdiff_t pitch)
{
    if (V16_LANES < 8) {
        store_block_by_rows(tile, block, mode, first_row, pitch);
        return;
    }
    _Pragma("GCC unroll 4") FX_EACH_V16(i, 64)
    {
        v16 color[3];
        load_toned(tile, block * 64 + (size_t)i, mode, color);
        uint32_t pixels[V16_LANES];
        v16_store_pixels(pixels, color, v16_load(tile->film->dither.block + i % 32));
        FX_UNROLL
        for (int x = 0; x < V16_LANES; x += V32_LANES < 8 ? V32_LANES : 8) {
            uint32_t *to = first_row + (i + x) / 8 * pitch + (i + x) % 8;
            if (V32_LANES <= 8)
                v32_store(to, v32_load(pixels + x));
            else
                memcpy(to, pixels + x, 8 * sizeof *to);
        }
    }
}

/* A tile that the picture's edge cuts through a block goes by way of `spare`. */
FX_INLINE void store_in_target(const fx_tile *tile, fx_tone_mode mode)
{
    const fx_target *target = tile->target;
    const ptrdiff_t width = fx_min(target->width - tile->left, FX_TILE);
    const ptrdiff_t height = fx_min(target->height - tile->top, FX_TILE);
    uint32_t *corner = target->pixels + (ptrdiff_t)tile->top * target->pitch + tile->left;
    uint32_t spare[FX_SLOTS], *pixels = (width | height) % 8 ? spare : corner;
    const ptrdiff_t pitch = pixels == spare ? FX_TILE : target->pitch;
    for (ptrdiff_t y = 0; y < height; y += 8)
        for (ptrdiff_t x = 0; x < width; x += 8)
            store_block(tile, (size_t)(y + x / 8), mode, pixels + y * pitch + x, pitch);
    for (ptrdiff_t y = 0; pixels == spare && y < height; y++)
        memcpy(corner + y * target->pitch, spare + y * FX_TILE, (size_t)width * sizeof *spare);
}

FX_INLINE void store_in_16_bits(const fx_tile *tile, fx_tone_mode mode)
{
    const fx_target *target = tile->target;
    const fx_film *film = tile->film;
    const ptrdiff_t width = fx_min(target->width - tile->left, FX_TILE);
    const ptrdiff_t height = fx_min(target->height - tile->top, FX_TILE);
    const ptrdiff_t pitch = target->pitch;
    uint16_t *corner = target->pixels16 + tile->top * pitch + tile->left;
    for (ptrdiff_t y = 0; y < height; y += 8) {
        for (ptrdiff_t x = 0; x < width; x += 8) {
            _Alignas(64) uint16_t block[64];
            _Pragma("GCC unroll 2") FX_EACH_V16(i, 64)
            {
                v16 color[3];
                load_toned(tile, (size_t)(y * 64 + x * 8 + i), mode, color);
                v16_store(block + i, v16_narrow_pixels(color, v16_load(film->dither.block + i),
                                                       v16_load(film->dither_565.block + i)));
            }
            uint16_t *to = corner + y * pitch + x;
            if (x + 8 <= width && y + 8 <= height) {
                FX_UNROLL
                for (ptrdiff_t row = 0; row < 8; row++, to += pitch)
                    memcpy(to, block + row * 8, 8 * sizeof *to);
                continue;
            }
            for (ptrdiff_t row = 0; row < 8 && y + row < height; row++, to += pitch)
                memcpy(to, block + row * 8, (size_t)fx_min((int)(width - x), 8) * sizeof *to);
        }
    }
}

/* Whether the tile is all of one colour, as where there is only background. */
static bool is_blank(const fx_tile *tile, int width, int height)
{
    for (int c = 0; c < 3; c++) {
        const v16 first = v16_splat(tile->color[c][0]);
        for (ptrdiff_t top = 0; top < height; top += 8) {
            v16 changes = v16_splat(0);
            FX_EACH_V16(i, (width + 7) / 8 * 64)
                changes |= v16_load(tile->color[c] + top * 64 + i) ^ first;
            if (v16_any(~v16_equal(changes, v16_splat(0))))
                return false;
        }
    }
    return true;
}

static int film_index(const fx_tile *tile)
{
    return tile->top / FX_TILE * tile->film->tiles_across + tile->left / FX_TILE;
}

static void store_on_film(const fx_tile *tile, bool is_bright)
{
    const fx_film *film = tile->film;
    const int index = film_index(tile);
    const int width = fx_min(tile->target->width - tile->left, FX_TILE);
    int height = fx_min(tile->target->height - tile->top, FX_TILE);
    film->contents[index] = is_bright ? FX_TILE_BRIGHT : FX_TILE_DIM;
    if (!is_bright && is_blank(tile, width, height)) {
        film->contents[index] = FX_TILE_BLANK;
        height = 1;
    }
    for (int c = 0; c < 3; c++) {
        for (ptrdiff_t y = 0; y < height; y++) {
            const uint16_t *from = tile->color[c] + y / 8 * 512 + y % 8 * 8;
            uint16_t *row = film->tiles[index].color[c][y];
            FX_UNROLL
            for (ptrdiff_t x = 0; x < FX_TILE; x += 8)
                memcpy(row + x, from + x * 8, 8 * sizeof *row);
        }
    }
}

static void tell_tone_map(const fx_tile *tile, fx_probe *probe, fx_tone_mode mode)
{
    const int x = probe->pixel[0] % FX_TILE, y = probe->pixel[1] % FX_TILE;
    const int slot = y / 8 * 512 + x / 8 * 64 + y % 8 * 8 + x % 8;
    v16 color[3];
    for (int c = 0; c < 3; c++)
        color[c] = v16_splat(tile->color[c][slot]);
    v16 is_spared = v16_take_spared(color, mode);
    v16_tone_map(color, mode, is_spared);
    v16_tell_post(probe, "tone map", color, tile->film->dither.block[slot % 64]);
}

void fx_present_tile(fx_tile *tile)
{
    if (tile->pass->image) {
        fx_store_in_image(tile, tile->pass->image);
        return;
    }
    const fx_tone_mode mode = fx_tone_mode_of(tile->frame);
    bool is_bright = tile->frame->post.glow_level_count && fx_gather_glow(tile, tile->film->glow);
    if (mode == FX_TONE_CURVE_UNLESS_SPARED)
        spare_background(tile);
    fx_probe *probe = fx_post_probe(tile->frame, tile->left, tile->top);
    if (probe && !tile->film->tiles)
        tell_tone_map(tile, probe, mode);
    const bool is_narrow = tile->target->format == FX_RGB565;
    if (tile->film->tiles)
        store_on_film(tile, is_bright);
    else if (is_narrow && V16_LANES <= 4 && mode == FX_TONE_CURVE)
        store_in_16_bits(tile, FX_TONE_CURVE);
    else if (is_narrow)
        store_in_16_bits(tile, mode);
    else if (mode == FX_TONE_CLAMP)
        store_in_target(tile, FX_TONE_CLAMP);
    else if (V16_LANES <= 4 && mode == FX_TONE_CURVE)
        store_in_target(tile, FX_TONE_CURVE);
    else
        store_in_target(tile, mode);
}

bool fx_present_background(const fx_tile *tile)
{
    const fx_film *film = tile->film;
    const fx_target *target = tile->target;
    const uint32_t background = tile->frame->background;
    if (tile->pass->image ||
        (film->tiles ? fx_tone_mode_of(tile->frame) == FX_TONE_CURVE_UNLESS_SPARED
                     : target->format == FX_RGB565))
        return false;
    if (film->tiles) {
        const int index = film_index(tile);
        film->contents[index] = FX_TILE_BLANK;
        for (int c = 0; c < 3; c++)
            v16_fill(film->tiles[index].color[c][0], fx_background_color(tile->frame, c), FX_TILE);
        return true;
    }
    const int width = fx_min(target->width - tile->left, FX_TILE);
    uint32_t row[FX_TILE];
    v32_fill(row, background | 0xff000000u, FX_TILE);
    for (ptrdiff_t y = tile->top; y < fx_min(tile->top + FX_TILE, target->height); y++)
        memcpy(target->pixels + y * target->pitch + tile->left, row, (size_t)width * sizeof *row);
    return true;
}
