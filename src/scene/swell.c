/* Waves in doubles, for what floats on them, and their integers, for the pipeline. */
#include "scene/shape.h"
#include "scene/water.h"

void fx_swell_move(const fx_real_swell *swell, const double place[2], double out[3])
{
    double inside =
        fx_min_real(swell->bounds[0] - fabs(place[0]), swell->bounds[1] - fabs(place[1]));
    double freedom = fx_clamp_real(ldexp(inside / swell->period, 16 - FX_WAVE_FADE_BITS), 0, 1);
    out[0] = out[1] = out[2] = 0;
    for (int w = 0; w < FX_WAVE_COUNT && freedom > 0; w++) {
        const fx_real_wave *wave = &swell->waves[w];
        double turns = wave->turns +
                       (wave->repeats[0] * place[0] + wave->repeats[1] * place[1]) / swell->period;
        double angle = 2 * FX_PI * (turns - floor(turns));
        out[0] -= freedom * wave->shift[0] * fx_sin(angle);
        out[1] +=
            freedom * wave->height * (swell->is_ridged ? 1 - 2 * fx_sin(angle / 2) : fx_cos(angle));
        out[2] -= freedom * wave->shift[1] * fx_sin(angle);
    }
}

/* Gerstner waves also move sideways, so the point that ends up at the place is searched for. */
double fx_swell_height(const fx_real_swell *swell, const double place[2])
{
    double moved[3] = {0};
    for (int round = 0; round < 6; round++)
        fx_swell_move(swell, (const double[]){place[0] - moved[0], place[1] - moved[2]}, moved);
    return moved[1];
}

void fx_describe_swell(const fx_real_swell *swell, const fx_shape *shape, fx_swell *out)
{
    const double per_reach = swell->reach > 0 ? 32700 / swell->reach : 0;
    const double per_length = 65536 / swell->period;
    out->is_ridged = swell->is_ridged;
    for (int w = 0; w < FX_WAVE_COUNT; w++) {
        const fx_real_wave *wave = &swell->waves[w];
        out->waves[w].phase_q16 = fx_turns_q16(wave->turns);
        out->waves[w].height_q15 = fx_short(wave->height * per_reach);
        for (int k = 0; k < 2; k++) {
            double slope = wave->height * 2 * FX_PI * wave->repeats[k] / swell->period;
            out->waves[w].repeats[k] = (int16_t)wave->repeats[k];
            out->waves[w].shift_q15[k] = fx_short(wave->shift[k] * per_reach);
            out->waves[w].slope_q15[k] = fx_short(fx_clamp_real(slope, -0.24, 0.24) * 32768);
        }
    }
    for (size_t k = 0; k < 2; k++) {
        out->to_place[k] = fx_round_within(shape->unit[2 * k] * per_length * 0x1p32, 0, INT32_MAX);
        out->place_q16[k] = fx_round_within(shape->origin[2 * k] * per_length, -(1 << 29), 1 << 29);
        out->bounds_q16[k] = fx_round_within(swell->bounds[k] * per_length, 0, 1 << 29);
    }
    for (int k = 0; k < 3; k++)
        out->reach[k] = shape->unit[k] > 0
                            ? fx_round_within(2 * swell->reach * (32768.0 / 32700) / shape->unit[k],
                                              0, INT32_MAX)
                            : 0;
}
