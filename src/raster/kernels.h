/* The pipeline's entry points into the code that is compiled for each instruction set. */
#ifndef FX_RASTER_KERNELS_H
#define FX_RASTER_KERNELS_H

#include "asm/cpu.h"
#include "raster/shadows.h"
#include "raster/tile.h"

/* Poses, projects, culls and bins the cluster that `vertices` names. */
typedef void fx_bin_cluster_kernel(fx_binner *binner, fx_cluster_vertices *vertices);

/* Poses a caster, and builds and bins its shadow volumes. It resets `scratch`. */
typedef void fx_bin_caster_kernel(fx_binner *binner, fx_cluster_vertices *vertices,
                                  const fx_caster *caster, fx_arena *scratch);

/* Draws the tile that `tile` names into its target. */
typedef void fx_draw_tile_kernel(fx_tile *tile);

/* Whether one of the view's opaque draws, or an opening's, wins any pixel of that tile. */
typedef bool fx_sees_draw_kernel(fx_tile *tile, const fx_draw *draw);

/* Blurs one channel of the film's glow, once every tile is on it. */
typedef void fx_spread_glow_kernel(const fx_film *film, int channel);

/* Takes one tile from the film to the target. */
typedef void fx_develop_tile_kernel(const fx_frame *frame, const fx_film *film, int index);

#define FX_DECLARE_KERNELS(isa, name, is_present)                                                  \
    fx_bin_cluster_kernel fx_bin_cluster_##isa;                                                    \
    fx_bin_caster_kernel fx_bin_caster_##isa;                                                      \
    fx_spread_glow_kernel fx_spread_glow_##isa;                                                    \
    fx_develop_tile_kernel fx_develop_tile_##isa;                                                  \
    fx_sees_draw_kernel fx_sees_draw_##isa;                                                        \
    fx_draw_tile_kernel fx_draw_tile_##isa;
FX_EACH_ISA(FX_DECLARE_KERNELS)

typedef struct fx_kernels {
    fx_bin_cluster_kernel *bin_cluster;
    fx_bin_caster_kernel *bin_caster;
    fx_draw_tile_kernel *draw_tile;
    fx_spread_glow_kernel *spread_glow;
    fx_develop_tile_kernel *develop_tile;
    fx_sees_draw_kernel *sees_draw;
} fx_kernels;

/* Replaces FX_ISA_BEST by what it means here, and fails for a set that is not available. */
bool fx_choose_kernels(fx_isa *isa, fx_kernels *kernels, fx_error *err);

#endif
