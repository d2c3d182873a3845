/* Sculpting: one dab of a brush. */
#include "effects/terrain/terrain.h"

static fx_patch patch_under(const fx_heights *heights, const double centre[2], double radius)
{
    fx_patch patch;
    for (int k = 0; k < 2; k++) {
        patch.min[k] = fx_round_within(ceil(centre[k] - radius), 0, heights->size[k]);
        patch.max[k] = fx_round_within(floor(centre[k] + radius), -1, heights->size[k] - 1);
    }
    return patch;
}

/* Of a square round the sample, which a wider brush spreads out so as to work on wider bumps. */
static double mean_round(const fx_heights *heights, int x, int z, double radius)
{
    int reach = fx_round_within(radius / 10, 1, FX_CHUNK_TILES), sum = 0;
    for (int dz = -reach; dz <= reach; dz++)
        for (int dx = -reach; dx <= reach; dx++)
            sum += fx_sample_near(heights, x + dx, z + dz);
    return (double)sum / ((2 * reach + 1) * (2 * reach + 1));
}

/* What the sample would gain under the middle of the brush. */
static double change_at(const fx_heights *heights, const fx_dab *dab, int x, int z)
{
    if (dab->brush == FX_BRUSH_RAISE || dab->brush == FX_BRUSH_LOWER)
        return (dab->brush == FX_BRUSH_RAISE ? dab->amount : -dab->amount) / heights->step;
    double goal = dab->brush == FX_BRUSH_SMOOTH
                      ? mean_round(heights, x, z, dab->radius / heights->tile)
                      : (dab->at[1] - heights->origin[1]) / heights->step;
    return (goal - *fx_sample_at(heights, x, z)) * fx_min_real(dab->amount, 1);
}

bool fx_terrain_dab(fx_terrain *terrain, const fx_dab *dab, fx_error *err)
{
    if ((unsigned)dab->brush >= FX_BRUSH_COUNT || !(dab->radius > 0) || !(dab->amount >= 0) ||
        !isfinite(dab->at[0] + dab->at[1] + dab->at[2] + dab->radius + dab->amount))
        return fx_fail(err, FX_BAD_ARGUMENT,
                       "a dab needs a brush, a finite place, a radius and an amount of 0 or more");
    fx_heights *heights = &terrain->heights;
    const double centre[2] = {(dab->at[0] - heights->origin[0]) / heights->tile,
                              (dab->at[2] - heights->origin[2]) / heights->tile};
    double radius = dab->radius / heights->tile;
    fx_patch patch = patch_under(heights, centre, radius);
    int width = patch.max[0] - patch.min[0] + 1, depth = patch.max[1] - patch.min[1] + 1;
    if (width <= 0 || depth <= 0)
        return true;
    /* Smoothing reads its neighbours, so nothing is stored until all is worked out. */
    uint16_t *values = malloc((size_t)width * (size_t)depth * sizeof *values);
    if (!values)
        return fx_fail_memory(err);
    for (int i = 0; i < width * depth; i++) {
        int x = patch.min[0] + i % width, z = patch.min[1] + i / width;
        const double away[3] = {(x - centre[0]) / radius, 0, (z - centre[1]) / radius};
        double inside = fx_max_real(1 - fx_dot(away, away), 0);
        values[i] = (uint16_t)fx_round_within(*fx_sample_at(heights, x, z) +
                                                  inside * inside * change_at(heights, dab, x, z),
                                              0, FX_HIGHEST_SAMPLE);
    }
    bool is_kept = fx_history_keep(terrain, patch, err);
    for (int row = 0; is_kept && row < depth; row++)
        memcpy(fx_sample_at(heights, patch.min[0], patch.min[1] + row),
               values + (ptrdiff_t)row * width, (size_t)width * sizeof *values);
    free(values);
    fx_terrain_mark_stale(terrain, patch);
    return is_kept && fx_terrain_rebuild(terrain, err);
}
