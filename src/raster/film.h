/* Post-processing: what becomes of the last pass's tiles on their way to the target.
 *
 * The tone map and the dither need only the pixel in hand, so a tile usually goes straight out.
 * Bloom reads far beyond a tile, and anti-aliasing needs several exposures. For those the tiles are
 * kept on a "film", which is developed once they are all drawn. docs/post.md has the formulas. */
#ifndef FX_RASTER_FILM_H
#define FX_RASTER_FILM_H

#include "raster/bins.h"

#define FX_GLOW_CELL 4   /* pixels a side, at the finest level */
#define FX_GLOW_MARGIN 2 /* cells kept beyond each edge, where the glow spreads out of sight */
#define FX_EXPOSURE_WEIGHTS 128

/* One level of the bloom's pyramid. It holds bright light in Q10 on the way down, and on the way up
 * what this level and all coarser ones add to a tile's colour. */
typedef struct fx_glow_level {
    uint16_t *cells[3]; /* each points at cell (0, 0) */
    int width, height, pitch;
} fx_glow_level;

typedef struct fx_film_tile {
    uint16_t color[3][FX_TILE][FX_TILE];
} fx_film_tile;

typedef struct fx_film_sums {
    uint32_t light[3][FX_TILE][FX_TILE]; /* squares of tone-mapped colour, weighted */
} fx_film_sums;

typedef enum fx_tile_content {
    FX_TILE_BLANK, /* all of one colour: only the first row of each channel is kept */
    FX_TILE_DIM,
    FX_TILE_BRIGHT, /* it has added to the glow */
} fx_tile_content;

/* What is added to a colour before bits are cut from it. */
typedef struct fx_dither {
    uint16_t block[64], rows[4][FX_TILE];
} fx_dither;

typedef struct fx_film {
    fx_dither dither, dither_565; /* on the way to 8 bits a channel, and from there to 5 */
    const fx_post *post;
    const fx_target *target;
    int tiles_across, tile_count;
    fx_film_tile *tiles; /* NULL: they go straight out, and none of the rest is there */
    uint8_t *contents;   /* an fx_tile_content for each */
    fx_film_sums *sums;  /* for each, if there are several exposures */
    fx_glow_level glow[FX_MAX_GLOW_LEVELS];
    bool glows; /* some tile is bright */
} fx_film;

/* Gets the film ready for one exposure, and returns false if memory runs out. `lasting` is reset
 * for the first exposure of a picture, and left alone for the others. */
bool fx_load_film(fx_film *film, const fx_post *post, const fx_target *target, fx_arena *arena,
                  fx_arena *lasting);

#endif
