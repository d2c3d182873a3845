/* Land made from noise. A place's height does not depend on how far the terrain reaches. */
#include "base/curves.h"
#include "effects/terrain/heights.h"

static double eased(double t)
{
    return fx_hermite(1, 0, 0, fx_clamp_real(t, 0, 1));
}

/* Gradient noise, within about [-1, 1]. */
static double noise(uint32_t seed, double x, double z)
{
    double cell[2] = {floor(x), floor(z)}, part[2] = {x - cell[0], z - cell[1]}, corners[4];
    for (int i = 0; i < 4; i++) {
        uint32_t column = (uint32_t)fx_round_within(cell[0] + (i & 1), INT32_MIN, INT32_MAX);
        uint32_t row = (uint32_t)fx_round_within(cell[1] + (i >> 1), INT32_MIN, INT32_MAX);
        uint32_t bits = fx_mix_seed(seed + row, column);
        corners[i] = ((bits & 0xffff) * 0x1p-14 - 2) * (part[0] - (i & 1)) +
                     ((bits >> 16) * 0x1p-14 - 2) * (part[1] - (i >> 1));
    }
    double near = corners[0] + (corners[1] - corners[0]) * eased(part[0]);
    double far = corners[2] + (corners[3] - corners[2]) * eased(part[0]);
    return near + (far - near) * eased(part[1]);
}

/* Each octave is turned, so that their grids do not line up, and is weaker in the valleys. */
static double hills(uint32_t seed, double x, double z)
{
    double sum = 0, weight = 0.55;
    for (uint32_t octave = 0; octave < 5; octave++) {
        sum += weight * noise(fx_mix_seed(seed, octave), x, z);
        weight *= 0.3 + 0.22 * eased(0.5 + 2 * sum);
        double turned = 1.6 * x - 1.2 * z;
        z = 1.2 * x + 1.6 * z;
        x = turned;
    }
    return sum;
}

/* Across one dune, from 0 to 1 and back: a long rise into the wind, a crest, and a slip face. */
static double dune_profile(double phase)
{
    const double crest = 0.7;
    double t = phase - floor(phase);
    if (t < crest)
        return fx_hermite(1, 0, 0.7, t / crest);
    return fx_hermite(1, 0, 1.7, (1 - t) / (1 - crest));
}

/* A crest that is sharper than the grid would show its steps. */
static double blunted_profile(double phase, double tile)
{
    double sum = 0;
    for (int i = -2; i <= 2; i++)
        sum += (3 - abs(i)) * dune_profile(phase + 0.8 * i * tile);
    return sum / 9;
}

/* `x` runs downwind. Two trains of crests wander, and take over from each other. */
static double dunes(uint32_t seed, double x, double z, double tile)
{
    double sway = 0.55 * noise(fx_mix_seed(seed, 0), 0.4 * x, 0.6 * z) +
                  0.13 * noise(fx_mix_seed(seed, 1), 1.1 * x, 1.9 * z);
    double strength = 0.7 + 0.45 * noise(fx_mix_seed(seed, 2), 0.7 * x, 0.5 * z);
    double lesser = blunted_profile(2.1 * x + 0.9 * z + 1.6 * sway, 2.3 * tile) * (1.15 - strength);
    return blunted_profile(x + sway, tile) * strength + 0.2 * lesser - 0.4 +
           0.35 * noise(fx_mix_seed(seed, 3), 0.25 * x, 0.25 * z);
}

/* 0 in the clearing, and 1 from twice its radius on. */
static double wildness(const fx_landform *form, double x, double z)
{
    const double away[3] = {x - form->clearing[0], 0, z - form->clearing[1]};
    return form->clearing[2] > 0 ? eased(sqrt(fx_dot(away, away)) / form->clearing[2] - 1) : 1;
}

/* Over about a unit, for places that are counted in spacings. */
static double landform_at(const fx_landform *form, double x, double z, double tile)
{
    uint32_t seed = (uint32_t)form->seed;
    if (form->kind == FX_DUNES)
        return dunes(seed, x, z, tile);
    return form->kind == FX_HILLS ? hills(seed, x, z) : 0;
}

void fx_heights_invent(fx_heights *heights, const fx_landform *form)
{
    double radians = form->wind * (FX_PI / 180), tile = heights->tile / form->spacing;
    double c = fx_cos(radians) / form->spacing, s = fx_sin(radians) / form->spacing;
    for (int row = 0; row < heights->size[1]; row++) {
        for (int column = 0; column < heights->size[0]; column++) {
            double x = heights->origin[0] + column * heights->tile;
            double z = heights->origin[2] + row * heights->tile;
            double y = landform_at(form, c * x - s * z, s * x + c * z, tile) * form->relief *
                       wildness(form, x, z);
            *fx_sample_at(heights, column, row) = (uint16_t)fx_round_within(
                (y - heights->origin[1]) / heights->step, 0, FX_HIGHEST_SAMPLE);
        }
    }
}
