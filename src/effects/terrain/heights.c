#include "effects/terrain/heights.h"

double fx_heights_value(const fx_heights *heights, int stride, double x, double z)
{
    int cell[2];
    double part[2];
    for (int k = 0; k < 2; k++) {
        int cells = (heights->size[k] - 1) / stride;
        double at = fx_clamp_real((k ? z : x) / stride, 0, cells);
        cell[k] = fx_min((int)at, cells - 1);
        part[k] = at - cell[k];
    }
    const uint16_t *first = fx_sample_at(heights, cell[0] * stride, cell[1] * stride);
    int down = stride * heights->size[0];
    int middle = first[part[0] > part[1] ? stride : down];
    return first[0] + (middle - first[0]) * fx_max_real(part[0], part[1]) +
           (first[down + stride] - middle) * fx_min_real(part[0], part[1]);
}

double fx_heights_y(const fx_heights *heights, double x, double z)
{
    return heights->origin[1] +
           heights->step * fx_heights_value(heights, 1, (x - heights->origin[0]) / heights->tile,
                                            (z - heights->origin[2]) / heights->tile);
}

static double slope_along(const fx_heights *heights, int x, int z, int axis)
{
    int at = axis ? z : x, back = at > 0, on = at < heights->size[axis] - 1;
    const uint16_t *here = fx_sample_at(heights, x, z);
    ptrdiff_t pitch = axis ? heights->size[0] : 1;
    return (here[on * pitch] - here[-back * pitch]) * heights->step / ((back + on) * heights->tile);
}

void fx_heights_normal(const fx_heights *heights, int x, int z, float out[3])
{
    double normal[3] = {-slope_along(heights, x, z, 0), 1, -slope_along(heights, x, z, 1)};
    fx_normalize(normal);
    for (int k = 0; k < 3; k++)
        out[k] = (float)normal[k];
}

/* A ray, in tiles and sample values. */
typedef struct ray {
    double from[3], along[3];
} ray;

static double clearance(const fx_heights *heights, const ray *r, double t)
{
    return r->from[1] + t * r->along[1] -
           fx_heights_value(heights, 1, r->from[0] + t * r->along[0], r->from[2] + t * r->along[2]);
}

/* Narrows `span` to where `from + t * along` is within [low, high]. */
static void confine(double span[2], double from, double along, double low, double high)
{
    if (along == 0) {
        span[1] = from >= low && from <= high ? span[1] : -1;
        return;
    }
    double a = (low - from) / along, b = (high - from) / along;
    span[0] = fx_max_real(span[0], fx_min_real(a, b));
    span[1] = fx_min_real(span[1], fx_max_real(a, b));
}

/* The next t at which `from + t * along` is a whole number. */
static double next_line(double from, double along, double t)
{
    const double slack = 1e-7;
    double at = from + t * along;
    return along == 0
               ? DBL_MAX
               : t + ((along > 0 ? floor(at + slack) + 1 : ceil(at - slack) - 1) - at) / along;
}

/* The surface is flat between the lines on which x, z or x - z is whole. */
bool fx_heights_pick(const fx_heights *heights, const double from[3], const double direction[3],
                     double hit[3])
{
    ray r;
    double span[2] = {0, DBL_MAX};
    for (int k = 0; k < 3; k++) {
        double unit = k == 1 ? heights->step : heights->tile;
        r.from[k] = (from[k] - heights->origin[k]) / unit;
        r.along[k] = direction[k] / unit;
        confine(span, r.from[k], r.along[k], k == 1 ? -1 : 0,
                k == 1 ? FX_HIGHEST_SAMPLE + 1 : heights->size[k / 2] - 1);
    }
    double t = span[0], before = clearance(heights, &r, t);
    for (int left = 4 * (heights->size[0] + heights->size[1]); left && t < span[1]; left--) {
        double next = fx_min_real(
            fx_min_real(next_line(r.from[0], r.along[0], t), next_line(r.from[2], r.along[2], t)),
            fx_min_real(next_line(r.from[0] - r.from[2], r.along[0] - r.along[2], t), span[1]));
        double after = clearance(heights, &r, next);
        if (before * after <= 0 && before != after) {
            t += (next - t) * before / (before - after);
            for (int k = 0; k < 3; k++)
                hit[k] = from[k] + t * direction[k];
            return true;
        }
        t = next, before = after;
    }
    return false;
}

void fx_heights_resample(fx_heights *heights, const uint16_t *samples, int width, int depth)
{
    for (int z = 0; z < heights->size[1]; z++) {
        double v = (double)z * (depth - 1) / (heights->size[1] - 1);
        const uint16_t *near = samples + (size_t)v * (size_t)width;
        const uint16_t *far = (int)v < depth - 1 ? near + width : near;
        for (int x = 0; x < heights->size[0]; x++) {
            double u = (double)x * (width - 1) / (heights->size[0] - 1);
            int left = (int)u, right = fx_min(left + 1, width - 1);
            double a = near[left] + (near[right] - near[left]) * (u - left);
            double b = far[left] + (far[right] - far[left]) * (u - left);
            *fx_sample_at(heights, x, z) =
                (uint16_t)fx_round_within(a + (b - a) * (v - floor(v)), 0, FX_HIGHEST_SAMPLE);
        }
    }
}
