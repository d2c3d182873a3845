/* Pictures of the shadows' workings: the counts, and the volumes themselves. */
#include "raster/kernels/stencil.h"

enum { COUNT_COLORS = 9, DEEPEST_TINT = 6 };

/* White for none, then from cold to hot. */
static const uint32_t COUNT_COLOR[COUNT_COLORS] = {
    0xffffff, 0x58c4e8, 0x3f74e0, 0x7a55d6, 0xb545b8, 0xe0487e, 0xf2703f, 0xf7a52e, 0xf5dc3a,
};

static void show_counts(fx_tile *tile)
{
    for (int slot = 0; slot < FX_SLOTS; slot++) {
        if ((int32_t)tile->depth[slot] <= tile->view->shadows->least_depth)
            continue;
        int32_t total = 0;
        for (int l = 0; tile->stencil && l < tile->view->lamp_count; l++) {
            const fx_shade *shade = tile->stencil->lamps[l].shade;
            total += shade ? fx_clamp(fx_count_at(&shade->counts, slot), 0, COUNT_COLORS) : 0;
        }
        uint32_t rgb = COUNT_COLOR[fx_min(total, COUNT_COLORS - 1)];
        int32_t grey = (tile->color[0][slot] + FX_WHITE) / 2;
        for (int c = 0; c < 3; c++)
            tile->color[c][slot] = (uint16_t)(grey * fx_channel_of(rgb, c) / 255);
    }
}

/* Counts the layers of all sides, or of all silhouettes, that are in sight. */
static void count_layers(fx_tile *tile, bool of_sides, fx_counts *counts)
{
    fx_clear_counts(counts);
    for (int thread = 0; thread < tile->bins->thread_count; thread++) {
        for (const fx_bin_entry *e = fx_first_caster(tile, thread); e; e = e->next) {
            const fx_built_caster *built = ((const fx_caster_visit *)e->item)->built;
            for (int v = 0; v < built->caster->volume_count; v++) {
                const fx_built_volume *volume = &built->volumes[v];
                uint64_t blocks = fx_blocks_within(tile, built->caster->volumes[v].region.pixels);
                if (blocks)
                    fx_count_sides(tile, of_sides ? &volume->sides : &volume->silhouette, blocks,
                                   true, counts);
            }
        }
    }
}

static void tint(fx_tile *tile, const fx_counts *counts, uint32_t rgb, int32_t layer_q8)
{
    for (int slot = 0; slot < FX_SLOTS; slot++) {
        int32_t share_q8 = fx_min(fx_min(fx_count_at(counts, slot), DEEPEST_TINT) * layer_q8, 256);
        for (int c = 0; share_q8 && c < 3; c++) {
            int32_t below = tile->color[c][slot], above = fx_channel_of(rgb, c) * (FX_WHITE / 255);
            tile->color[c][slot] = (uint16_t)(below + ((above - below) * share_q8 >> 8));
        }
    }
}

static void show_volumes(fx_tile *tile)
{
    fx_counts *counts = FX_NEW_RAW(&tile->arena, fx_counts, 1);
    if (!counts)
        return;
    count_layers(tile, true, counts);
    tint(tile, counts, 0x46b4ff, 22);
    count_layers(tile, false, counts);
    tint(tile, counts, 0xffd83a, 256);
}

void fx_show_shadows(fx_tile *tile)
{
    if (tile->view->shadows->shows_counts)
        show_counts(tile);
    if (tile->view->shadows->shows_volumes && tile->stencil)
        show_volumes(tile);
}
