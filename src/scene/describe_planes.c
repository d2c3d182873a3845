/* Quantises the planes that cut one draw. */
#include "scene/describe.h"

/* Rounding moves a vertex by a step or two, so a plane with any slack gets at least this much. */
#define LEAST_SLACK_STEPS 4

static fx_clip_plane quantize_plane(const fx_plane *plane, const double scales[3], double z_origin)
{
    double normal[3];
    for (int k = 0; k < 3; k++)
        normal[k] = plane->normal[k] / scales[k];
    double steps = 0.25 / fx_max_real(fx_normalize(normal), 1e-200);
    double slack = plane->slack > 0 ? fx_max_real(plane->slack * steps, LEAST_SLACK_STEPS) : 0;
    double offset = (plane->offset + plane->normal[2] * z_origin) * steps + slack;
    fx_clip_plane out = {.offset = fx_round_within(offset, -(1 << 29), 1 << 29),
                         .thickness = fx_round_within(2 * slack, 0, 1 << 29)};
    for (int k = 0; k < 3; k++)
        out.normal[k] = fx_round_within(normal[k] * 0x1p30, -(1 << 30), 1 << 30);
    return out;
}

void fx_describe_planes(const fx_describer *d, const fx_placed_instance *placed,
                        const double scales[3], fx_draw *draw)
{
    const fx_instance *instance = placed->instance;
    if (instance->is_backdrop)
        return;
    fx_clip_plane *planes = FX_NEW_RAW(d->arena, fx_clip_plane, FX_MAX_DRAW_PLANES);
    draw->planes = planes;
    for (int p = 0; planes && p < d->optics.plane_count + (instance->plane != NULL); p++) {
        fx_plane plane = p < d->optics.plane_count ? d->optics.planes[p]
                                                   : fx_optics_plane(&d->optics, instance->plane);
        if (fx_plane_extreme(&plane, &placed->reach, -1) <= plane.slack)
            planes[draw->plane_count++] = quantize_plane(&plane, scales, d->optics.depth_origin);
    }
}
