/* Quantises fog. */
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
