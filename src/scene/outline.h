/* The shadow of a masked surface: its triangles, cut along an outline traced from their alpha. */
#ifndef FX_SCENE_OUTLINE_H
#define FX_SCENE_OUTLINE_H

#include "scene/surface.h"

/* The triangles of an outline overlap. Those that run the wrong way round are holes, and take away
 * the shadow that the others have too much of. */
typedef struct fx_outline {
    bool is_cut; /* if not, the mesh may as well cast for itself, and the rest is unset */
    fx_primitive primitive; /* positions, and what deforms them */
    bool *is_hole;          /* for each triangle */
} fx_outline;

static inline bool fx_may_have_holes(const fx_finish *finish, const fx_geometry *geometry)
{
    return finish->coverage == FX_MASKED &&
           (fx_is_mapped(finish, FX_CHANNEL_ALPHA) || geometry->colors_q14 ||
            finish->alpha_q15 * FX_TEXEL_ONE >> 15 < finish->cutoff_q15);
}

/* Returns false if memory runs out. */
bool fx_trace_outline(fx_outline *out, const fx_primitive *primitive, const fx_surface *surface,
                      fx_arena *scratch);

#endif
