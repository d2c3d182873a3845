/* Quantises effects. A failure shows in the describer's arena. */
#ifndef FX_SCENE_DESCRIBE_EFFECTS_H
#define FX_SCENE_DESCRIBE_EFFECTS_H

#include "scene/describe.h"
#include "scene/surface.h"

/* Gives a draw whose shading is set the stages that it needs, if any. */
void fx_describe_stages(const fx_describer *d, const fx_placed_instance *placed, fx_draw *draw);

/* Finishes them, once the draw knows whether its bases are posed. */
void fx_orient_stages(const fx_describer *d, const fx_placed_instance *placed, fx_draw *draw);

/* ---- describe_rulers.c */

/* Reads `way` . p + offset, for p in the world. */
fx_ruler fx_make_ruler(const fx_optics *optics, const double way[3], double per_unit,
                       double offset);

/* The nearest rotation to a matrix that scales evenly, times `scale`. */
fx_rotation fx_make_rotation(const fx_affine *matrix, bool is_inverse, double scale);

/* Three planes whose heights are the phases of noise with features of about `size`, in turns. */
void fx_noise_planes(double size, double turns, fx_plane out[3]);

static inline int16_t fx_to_q(double x, int bits)
{
    return (int16_t)fx_round_within(ldexp(x, bits), -32767, 32767);
}

static inline int16_t fx_log_q8(double x)
{
    return fx_to_q(fx_log2(fx_clamp_real(x, 0x1p-30, 0x1p30)), 8);
}

/* A number of turns, as a phase. */
static inline uint16_t fx_to_phase(double turns)
{
    return (uint16_t)fx_round_within((turns - floor(turns)) * 65536, 0, 65535);
}

/* ---- describe_bend.c. `scales` take view space to the draw's clip space. */

void fx_describe_bend(const fx_describer *d, const fx_placed_instance *placed,
                      const double scales[3], fx_draw *draw);

/* How far a front's noise and glow reach to either side of it. */
static inline double fx_front_band(const fx_effects *effects)
{
    return effects->edge_width + effects->edge_roughness;
}

/* What is left of a dissolving surface is above this, in the world's units. */
fx_plane fx_dissolve_plane(const fx_effect_state *state);

/* ---- describe_pictures.c */

void fx_describe_reflection(const fx_describer *d, const fx_surface *surface, fx_reflection *out);
int fx_describe_stickers(const fx_describer *d, const fx_instance *instance,
                         const fx_sticker **out);
const fx_slide *fx_describe_slide(const fx_describer *d, const fx_placed_light *light);

#endif
