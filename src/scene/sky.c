#include "scene/sky.h"

enum { WIDTH = 512, HEIGHT = 256 };

/* Colours are mixed as encoded, which is even to the eye. */
static void base_color(const fx_sky_gradient *gradient, double elevation, double out[3])
{
    const double *far = elevation > 0 ? gradient->zenith : gradient->ground;
    double halvings = 1 / (elevation > 0 ? gradient->horizon_height : gradient->horizon_height / 4);
    double mix = (1 - fx_exp2(-fabs(elevation) * halvings)) / (1 - fx_exp2(-FX_PI / 2 * halvings));
    for (int k = 0; k < 3; k++)
        out[k] = sqrt(gradient->horizon[k]) * (1 - mix) + sqrt(far[k]) * mix;
}

/* A bright core in a wide halo, from 1 at the sun. */
static double glow_at(const fx_sky_gradient *gradient, const double direction[3])
{
    double chord_squared = 2 - 2 * fx_dot(direction, gradient->towards_sun);
    double x = chord_squared / (gradient->glow_angle * gradient->glow_angle);
    double core = 1 / (1 + 6 * x);
    return 4 * core * core + 0.5 / (1 + 0.5 * x);
}

bool fx_paint_sky(const fx_sky_gradient *gradient, fx_image *out)
{
    *out = (fx_image){.name = "sky", .width = WIDTH, .height = HEIGHT};
    uint8_t *texel = out->rgba = malloc((size_t)4 * WIDTH * HEIGHT);
    if (!texel)
        return false;
    double headings[WIDTH][2], tint[3];
    for (int k = 0; k < 3; k++)
        tint[k] = sqrt(gradient->glow[k]);
    for (int x = 0; x < WIDTH; x++) {
        headings[x][0] = -fx_sin(2 * FX_PI * (x + 0.5) / WIDTH);
        headings[x][1] = fx_cos(2 * FX_PI * (x + 0.5) / WIDTH);
    }
    for (int y = 0; y < HEIGHT; y++) {
        double elevation = FX_PI * (0.5 - (y + 0.5) / HEIGHT), base[3];
        double level = fx_cos(elevation), up = fx_sin(elevation);
        double above_ground = fx_clamp_real(1 + 8 * up, 0, 1);
        base_color(gradient, elevation, base);
        for (int x = 0; x < WIDTH; x++, texel += 4) {
            double direction[3] = {level * headings[x][0], up, level * headings[x][1]};
            double glow = above_ground * glow_at(gradient, direction);
            for (int k = 0; k < 3; k++) {
                /* It nears white without ever clipping, which would leave a ring. */
                double added = glow * tint[k];
                double color = 1 - (1 - base[k]) / (1 + added + added * added);
                texel[k] = (uint8_t)fx_round_within(255 * color, 0, 255);
            }
            texel[3] = 255;
        }
    }
    return true;
}

void fx_make_sky_dome(fx_mesher *mesher, int sides)
{
    int rings = (sides + 3) / 4 * 2, first = mesher->vertex_count; /* even: one is the horizon */
    for (int ring = 0; ring <= rings; ring++) {
        double up = -fx_cos(FX_PI * ring / rings);
        double level = ring > 0 && ring < rings ? fx_sin(FX_PI * ring / rings) : 0;
        for (int i = 0; i <= sides; i++) {
            double angle = 2 * FX_PI * (i % sides) / sides;
            double x = -level * fx_sin(angle) + 0.0, z = level * fx_cos(angle) + 0.0;
            fx_mesher_add_vertex(mesher, (fx_mesher_vertex){
                                             {x, up, z},
                                             {-x, -up, -z},
                                             {(double)i / sides, 1 - (double)ring / rings},
                                         });
        }
    }
    fx_mesher_add_grid(mesher, first, sides + 1, rings + 1);
}
