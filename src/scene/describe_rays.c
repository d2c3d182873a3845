#include "scene/describe_rays.h"

#include "base/fixed.h"

static uint32_t wrapped(double x)
{
    double low_bits = fmod(floor(fx_clamp_real(x, -0x1p62, 0x1p62) + 0.5), 0x1p32);
    return (uint32_t)(int64_t)low_bits;
}

void fx_make_incline(const fx_optics *optics, double middle, double dx, double dy, fx_incline *out)
{
    out->dx = wrapped(dx), out->dy = wrapped(dy);
    const int x = (int)optics->centre[0], y = (int)optics->centre[1];
    double near_middle =
        middle + dx * (x + 0.5 - optics->centre[0]) + dy * (y + 0.5 - optics->centre[1]);
    out->at = wrapped(near_middle) - out->dx * (uint32_t)x - out->dy * (uint32_t)y;
    for (uint32_t i = 0; i < 64; i++)
        out->in_block[i] = i % 8 * out->dx + i / 8 * out->dy;
}

/* The incline of `way` . the ray whose z is 1. */
static void make_ray_incline(const fx_optics *optics, const double way[3], double scale,
                             fx_incline *out)
{
    double per_pixel = optics->is_parallel ? 0 : scale / optics->focal;
    fx_make_incline(optics, way[2] * scale, way[0] * per_pixel, way[1] * per_pixel, out);
}

fx_sight fx_describe_rays(const fx_describer *d, fx_rays *rays)
{
    const fx_optics *optics = &d->optics;
    fx_sight sight = {.optics = optics, .to_world = FX_IDENTITY, .longest = 1};
    fx_affine_invert(&optics->to_view, &sight.to_world);
    sight.scale = fx_max_real(sqrt(fx_dot(sight.to_world.m[1], sight.to_world.m[1])), 1e-60);
    int exponent;
    *rays = (fx_rays){.is_parallel = optics->is_parallel};
    if (optics->is_parallel) {
        frexp(d->farthest * optics->depth_scale, &exponent);
        rays->z_shift = fx_clamp(exponent - 27, 2, 31);
        sight.z_unit = ldexp(1 / optics->depth_scale, rays->z_shift);
        rays->z_offset = fx_round_within(optics->depth_origin / sight.z_unit, 0, 1 << 29);
    } else {
        frexp(d->farthest / optics->depth_scale, &exponent);
        rays->z_shift = fx_clamp(exponent + 4, 4, 40);
        sight.z_unit = ldexp(optics->depth_scale, rays->z_shift - 31);
        rays->sky_depth = fx_optics_depth(optics, 1.5 * d->farthest);
        double corner[3] = {fx_max_real(-optics->sides[0][0], optics->sides[0][1]),
                            fx_max_real(-optics->sides[1][0], optics->sides[1][1]), 1};
        sight.longest = 1.01 * fx_normalize(corner);
    }
    for (int k = 0; k < 3; k++)
        make_ray_incline(optics, sight.to_world.m[k], 0x1p30 / (sight.scale * sight.longest),
                         &rays->direction[k]);
    return sight;
}

void fx_describe_gauge(const fx_sight *sight, const fx_plane *in_world, bool wraps, fx_gauge *out)
{
    const fx_optics *optics = sight->optics;
    const fx_plane plane = fx_plane_pulled_back(in_world, &sight->to_world);
    double per_z = sight->z_unit * 0x1p32;
    frexp(sqrt(fx_dot(plane.normal, plane.normal)) * sight->longest * per_z / 0x1p30, &out->shift);
    out->shift = fx_clamp(out->shift, 0, 28);
    make_ray_incline(optics, plane.normal, ldexp(per_z, -out->shift), &out->slope);
    double per_pixel = optics->is_parallel ? 1 / optics->focal : 0;
    fx_make_incline(optics, wraps ? plane.offset : fx_clamp_real(plane.offset, -0x1p28, 0x1p28),
                    plane.normal[0] * per_pixel, plane.normal[1] * per_pixel, &out->origin);
}

void fx_describe_depth_plane(const fx_optics *optics, const fx_plane *in_view, fx_depth_plane *out)
{
    const double *normal = in_view->normal;
    double divisor = optics->is_parallel ? normal[2] : -in_view->offset;
    double scale = (optics->is_parallel ? 1 : FX_NEAREST_DEPTH) * optics->depth_scale;
    /* A plane through the eye is moved a hair away from it. */
    double least = (fabs(normal[0]) + fabs(normal[1]) + fabs(normal[2])) * scale / optics->focal;
    scale /= (divisor < 0 ? -1 : 1) * fx_max_real(fabs(divisor), least / 0x1p44 + 1e-200);
    double middle = optics->is_parallel ? FX_NEAREST_DEPTH + in_view->offset * scale +
                                              optics->depth_origin * optics->depth_scale
                                        : normal[2] * scale;
    double dx = normal[0] * scale / optics->focal, dy = normal[1] * scale / optics->focal;
    out->dx = (int64_t)fx_clamp_real(dx, -0x1p45, 0x1p45);
    out->dy = (int64_t)fx_clamp_real(dy, -0x1p45, 0x1p45);
    out->is_steep = fabs(dx) + fabs(dy) > 0x1p26;
    fx_make_incline(optics, 0, (double)out->dx, (double)out->dy, &out->rise);
    double at = middle + (double)out->dx * (0.5 - optics->centre[0]) +
                (double)out->dy * (0.5 - optics->centre[1]);
    out->at = (int64_t)fx_clamp_real(at, -0x1p60, 0x1p60);
}
