/* Quantises fog. */
#include "scene/describe_effects.h"
#include "scene/describe_rays.h"

/* Even fog would hide a backdrop altogether. Towards one it thins at least this fast, so that it
 * gathers at the horizon. */
#define LEAST_SKY_FALLOFF 0.1

static int32_t to_log_q12(double log)
{
    return fx_round_within(log * 4096, -(1 << 29), 1 << 29);
}

static double log_of(double x)
{
    return fx_log2(fx_clamp_real(x, 1e-100, 1e100));
}

fx_air *fx_describe_air(const fx_describer *d, fx_viewpoint *view, fx_sight *sight)
{
    fx_air *air = view->air ? view->air : FX_NEW(d->arena, fx_air, 1);
    if (!air)
        return NULL;
    *sight = fx_describe_rays(d, &air->rays);
    /* What lies before a child view's plane is its parent's to veil. */
    const fx_plane *plane =
        d->optics.plane_count ? &d->optics.planes[d->optics.plane_count - 1] : NULL;
    air->has_entry = plane && plane->offset < 0;
    if (air->has_entry)
        fx_describe_depth_plane(&d->optics, plane, &air->entry);
    return view->air = air;
}

static const fx_billows *describe_billows(const fx_describer *d, const fx_sight *sight,
                                          const fx_fog *fog)
{
    enum { CLUMPS_SEEN = 5 };
    fx_billows *billows = FX_NEW(d->arena, fx_billows, 1);
    if (!billows)
        return NULL;
    const double size = fx_clamp_real(fog->billow_size, 0.01, 1e6);
    double drift[3];
    for (int k = 0; k < 3; k++)
        drift[k] = fx_clamp_real(fog->drift[k], -1e12, 1e12);
    fx_plane planes[3];
    fx_noise_planes(size, sqrt(fx_dot(drift, drift)) / size / 2, planes);
    for (int k = 0; k < 3; k++) {
        planes[k].offset = fmod(planes[k].offset - fx_dot(planes[k].normal, drift), 1) * 0x1p24;
        for (int c = 0; c < 3; c++)
            planes[k].normal[c] *= 0x1p24;
        fx_describe_gauge(sight, &planes[k], true, &billows->phase_q24[k]);
    }
    billows->longest =
        (uint32_t)fx_round_within(CLUMPS_SEEN * size / (sight->scale * sight->z_unit), 1, 1 << 29);
    billows->halvings_q13 = fx_to_q(2.5 * fx_min_real(fog->billows, 1), 13);
    return billows;
}

fx_haze *fx_describe_haze(const fx_describer *d, const fx_sight *sight, const fx_fog *fog,
                          const double density[3])
{
    fx_haze *haze = FX_NEW(d->arena, fx_haze, 1);
    if (!haze)
        return NULL;
    for (int c = 0; c < 3; c++) {
        haze->color[c] = fx_exposed_color(d->look, fog->color[c]);
        haze->log_tint_q12[c] = to_log_q12(log_of(density[c]) - log_of(density[0]));
        haze->is_tinted |= haze->log_tint_q12[c] != 0;
    }
    double per_unit = density[0] * sight->scale;
    haze->log_density_q12 = to_log_q12(log_of(per_unit * sight->z_unit));
    haze->log_sky_q12 = to_log_q12(
        log_of(density[0] / (fx_max_real(fog->falloff, LEAST_SKY_FALLOFF) * sight->longest)) + 30);
    if (fog->billows > 0)
        haze->billows = describe_billows(d, sight, fog);
    haze->thins = fog->falloff > 0;
    double per_height = fog->falloff * 4096.0;
    if (haze->thins)
        fx_describe_gauge(sight, &(fx_plane){{0, per_height, 0}, -per_height * fog->height, 0},
                          false, &haze->height_q12);
    return haze;
}

bool fx_describe_fog(const fx_describer *d, fx_viewpoint *view)
{
    const fx_fog *fog = &d->look->fog;
    if (!(fog->density > 0) || d->look->view != FX_VIEW_LIT)
        return true;
    fx_sight sight;
    const double density[3] = {fog->density, fog->density, fog->density};
    fx_air *air = fx_describe_air(d, view, &sight);
    return air && (air->fog = fx_describe_haze(d, &sight, fog, density));
}
