#include "raster/film.h"

#include "raster/target.h"

/* A colour that is a whole level, as the background is, never changes. */
static void lay_dither(fx_dither *out, bool dithers, int shift)
{
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < FX_TILE; x++)
            out->rows[y][x] = (uint16_t)((dithers ? fx_dither_order[y][x % 4] : 8) >> shift);
    for (int i = 0; i < 64; i++)
        out->block[i] = out->rows[i / 8 % 4][i % 8];
}

static void make_glow_levels(fx_film *film, fx_arena *arena)
{
    int width = film->tiles_across * (FX_TILE / FX_GLOW_CELL);
    int height = film->tile_count / film->tiles_across * (FX_TILE / FX_GLOW_CELL);
    for (int l = 0; l < film->post->glow_level_count; l++) {
        fx_glow_level *level = &film->glow[l];
        *level = (fx_glow_level){
            .width = width, .height = height, .pitch = fx_padded(width + 2 * FX_GLOW_MARGIN)};
        for (int c = 0; c < 3; c++) {
            /* A vector may read past the last row, and the next channel is another thread's. */
            const int rows = height + 2 * FX_GLOW_MARGIN + 1;
            uint16_t *cells = FX_NEW(arena, uint16_t, level->pitch * rows);
            level->cells[c] = cells ? cells + (ptrdiff_t)FX_GLOW_MARGIN * (level->pitch + 1) : NULL;
        }
        width = (width + 1) / 2, height = (height + 1) / 2;
    }
}

bool fx_load_film(fx_film *film, const fx_post *post, const fx_target *target, fx_arena *arena,
                  fx_arena *lasting)
{
    int across = (target->width + FX_TILE - 1) / FX_TILE;
    *film = (fx_film){.post = post,
                      .target = target,
                      .tiles_across = across,
                      .tile_count = across * ((target->height + FX_TILE - 1) / FX_TILE),
                      .sums = post->exposure ? film->sums : NULL};
    lay_dither(&film->dither, post->dithers, 0);
    if (target->format == FX_RGB565)
        lay_dither(&film->dither_565, true, 1);
    if (!post->glow_level_count && post->exposure_count <= 1)
        return true;
    film->tiles = FX_NEW_RAW(arena, fx_film_tile, film->tile_count);
    film->contents = FX_NEW_RAW(arena, uint8_t, film->tile_count);
    make_glow_levels(film, arena);
    if (post->exposure_count > 1 && post->exposure == 0) {
        fx_arena_reset(lasting);
        film->sums = FX_NEW(lasting, fx_film_sums, film->tile_count);
    }
    return !arena->failed && (film->sums || post->exposure_count <= 1);
}
