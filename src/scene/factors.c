/* Quantises a material's factors. */
#include "scene/surface.h"

/* A texel of 255 reaches the kernels as 255/256, and its square as the square of that. */
#define PER_TEXEL (256.0 / 255)
#define PER_SQUARED_TEXEL (PER_TEXEL * PER_TEXEL)

static uint16_t to_q16(double x)
{
    return (uint16_t)fx_round_within(x * 65536, 0, 65535);
}

/* The cubic meets the curve at four points of the range in which the highlight is above 2^-16.
 * Below 2^-12 it is left out. */
static fx_highlight fit_highlight(double power)
{
    fx_highlight h = {.squarings = power < 4 ? 1 : power < 8 ? 2 : 3};
    h.power_q8 = (uint32_t)(power * 256);
    h.stretch = (uint16_t)(1 / (1 - fx_exp2(-16 / power)));
    h.reach_q15 = (uint16_t)fx_min_real(32767.0 / h.stretch, 32768 * (1 - fx_exp2(-12 / power)));
    const double t[3] = {0.12, 0.5, 1};
    double slope[3];
    for (int i = 0; i < 3; i++)
        slope[i] = (1 - fx_pow(1 - t[i] / h.stretch, power / (1 << h.squarings))) / t[i];
    double first = (slope[1] - slope[0]) / (t[1] - t[0]);
    double second = ((slope[2] - slope[1]) / (t[2] - t[1]) - first) / (t[2] - t[0]);
    const double k[3] = {slope[0] - first * t[0] + second * t[0] * t[1],
                         second * (t[0] + t[1]) - first, second};
    for (int i = 0; i < 3; i++)
        h.k_q13[i] = (int16_t)fx_round_within(k[i] * 8192, -32767, 32767);
    return h;
}

/* Returns the roughness that sets the highlight's power. */
static double set_classic_highlight(fx_surface *surface, const fx_material *material)
{
    fx_finish *finish = &surface->finish;
    bool is_mapped = fx_is_mapped(finish, FX_CHANNEL_SPECULAR_COLOR);
    finish->ks_q16 = 65535;
    finish->is_tinted = true;
    finish->is_shiny = false;
    for (int c = 0; c < 3; c++) {
        finish->tint_q16[c] = is_mapped ? 0 : to_q16(material->specular_color[c]);
        finish->tint_per_color_q16[c] =
            is_mapped ? to_q16(material->specular_color[c] * PER_SQUARED_TEXEL) : 0;
        finish->is_shiny |= material->specular_color[c] > 0;
    }
    return 1 - (double)material->glossiness * surface->mean_glossiness;
}

static double set_metallic_highlight(fx_surface *surface, const fx_material *material)
{
    fx_finish *finish = &surface->finish;
    double roughness = (double)material->roughness * surface->mean_roughness;
    double metalness = fx_clamp_real((double)material->metalness * surface->mean_metalness, 0, 1);
    double specular =
        material->specular * (fx_is_mapped(finish, FX_CHANNEL_SPECULAR) ? PER_TEXEL : 1);
    bool is_mapped = fx_is_mapped(finish, FX_CHANNEL_ROUGHNESS);
    finish->ks_q16 = to_q16(specular * (is_mapped ? 1 : 1 - roughness));
    finish->ks_per_roughness_q16 = to_q16(specular * material->roughness * PER_TEXEL);
    finish->is_shiny = finish->ks_q16 > 0 && roughness < 1;
    finish->is_tinted = metalness > 0;
    for (int c = 0; c < 3; c++) {
        finish->tint_q16[c] = to_q16(1 - metalness);
        finish->tint_per_color_q16[c] = to_q16(metalness * material->color[c] * PER_SQUARED_TEXEL);
    }
    return roughness;
}

void fx_surface_set_factors(fx_surface *surface, const fx_material *material)
{
    fx_finish *finish = &surface->finish;
    for (int c = 0; c < 3; c++) {
        double color = fx_max_real(material->color[c], 0);
        finish->albedo_q16[c] = (uint32_t)fx_round_within(
            fx_min_real(color, 1) * PER_SQUARED_TEXEL * 65536, 0, INT32_MAX);
        finish->unlit_q15[c] =
            (int16_t)fx_round_within(sqrt(color) * FX_WHITE * 32768 / FX_TEXEL_ONE, 0, 32767);
        surface->emission[c] = material->emission[c];
    }
    finish->alpha_q15 =
        (uint16_t)fx_round_within(fx_min_real(material->color[3], 1) * PER_TEXEL * 32767, 0, 32896);
    /* Two steps below, so that rounding does not cut an alpha that equals the cutoff. */
    finish->cutoff_q15 = (uint16_t)fx_round_within(material->alpha_cutoff * 32767.0 - 2, 0, 32768);
    finish->occlusion_q16 = to_q16(material->occlusion_strength * PER_TEXEL);
    finish->double_sided = material->double_sided;
    finish->coverage = material->alpha_mode == FX_ALPHA_BLEND  ? FX_BLENDED
                       : material->alpha_mode == FX_ALPHA_MASK ? FX_MASKED
                                                               : FX_OPAQUE;
    surface->is_unlit = material->unlit;
    surface->effects = material->effects;
    if (fx_cuts_holes(&material->effects) && finish->coverage == FX_OPAQUE)
        finish->coverage = FX_MASKED, finish->cutoff_q15 = 0;
    surface->gloss =
        material->is_classic
            ? (fx_gloss){1 - (double)material->glossiness * surface->mean_glossiness, 0}
            : (fx_gloss){material->roughness, material->metalness};
    double roughness = material->is_classic ? set_classic_highlight(surface, material)
                                            : set_metallic_highlight(surface, material);
    finish->highlight = fit_highlight(fx_exp2(8 - 7 * fx_clamp_real(roughness, 0, 1)));
}

const fx_surface *fx_surface_with_factors(const fx_surface *surface, const fx_material *material,
                                          fx_arena *arena)
{
    fx_surface *copy = FX_NEW_RAW(arena, fx_surface, 1);
    if (copy) {
        *copy = *surface;
        fx_surface_set_factors(copy, material);
    }
    return copy;
}
