/* What a scene file can add to materials, lights and the world, in floats. docs/scene-reference.md
 * describes the fields that are named as keys. */
#ifndef FX_SCENE_EFFECTS_H
#define FX_SCENE_EFFECTS_H

#include "base/affine.h"

typedef enum fx_coat_paint { FX_COAT_EVERYWHERE, FX_COAT_BY_RED } fx_coat_paint; /* green, ... */

/* The part of a material's effects that never changes. */
typedef struct fx_effects {
    const char *height_map, *detail_map, *coat_map, *coat_normal_map, *room_map;
    double noise_size, noise_speed;
    double parallax, detail_tile, detail_strength, sharpen;
    bool triplanar;
    double coat_color[3], coat_roughness, coat_tile, coat_up, coat_patches, coat_softness;
    int coat_paint;
    double reflection, brushed, rim_width;
    double rooms[2], room_size, room_depth, room_clarity;
    double contrast, sheen, glitter, ripples, ripple_length, wind[3];
    double warp, undertow, ring_centre[3], ring_radius, ring_length, ring_speed;
    double dissolve_from[3], dissolve_to[3], edge_color[3], edge_width, edge_roughness;
    double sway_seconds;
    int sway_from;
    bool creeps;
} fx_effects;

/* A material's effects at one time. Zeroed, it has none. */
typedef struct fx_effect_state {
    const fx_effects *fixed;
    double time, scroll[2], coat, rim[3], rings, creep, dissolve, fade, sway;
} fx_effect_state;

static inline bool fx_cuts_holes(const fx_effect_state *state)
{
    return state->fixed && (state->fixed->creeps || state->dissolve > 0 || state->fade > 0);
}

/* What shiny things reflect. */
typedef struct fx_surroundings {
    const struct fx_texture *texture; /* NULL: nothing */
    double gain[3];                   /* linear */
    fx_affine world;                  /* how it is turned */
    bool ignores_exposure;
} fx_surroundings;

/* Part of a picture, thrown along -Z onto whatever lies in a box from -1 to 1. */
typedef struct fx_decal {
    const struct fx_surface *picture;
    fx_affine world;
    double corner[2], span[2], color[3], alpha, flatten;
} fx_decal;

#endif
