/* Five rooms of tinted air in a row, against the formula. */
#include "tests/effects/portal_rig.h"

#include <string.h>

enum { ROOMS = 5 };
#define LENGTH 3.0 /* of a room; room n runs from z = -3 n on */

static const double colors[ROOMS][3] = {
    {1, 0.3, 0.05}, {0.05, 0.3, 1}, {0.1, 0.8, 0.2}, {0.7, 0.1, 0.9}, {0.9, 0.8, 0.2}};
static const double densities[ROOMS] = {0.08, 0.15, 0.05, 0.2, 0.12};

/* Each room ends in a blue wall, with a doorway 2 m square in all but the last. If they are linked,
 * the rooms are far apart. They are listed out of order. */
static fx_scene *five_rooms(bool are_linked)
{
    char text[5000] = "";
    for (int i = 0; i < ROOMS; i++) {
        int n = (i * 2 + 1) % ROOMS;
        size_t used = strlen(text);
        used += (size_t)snprintf(
            text + used, sizeof text - used,
            "[group g%d]\nposition = %d 0 %f\nrotation = 0 180 0\n"
            "[air]\nparent = g%d\nsize = 20 20 3\nposition = 0 -10 1.5\ncolor = %f %f %f\n"
            "density = %f\n"
            "[wall]\nparent = g%d\nsize = 20 20 0.002\nposition = 0 -10 2.99\nmaterial = blue\n%s",
            n, are_linked ? 100 * n : 0, -LENGTH * n, n, colors[n][0], colors[n][1], colors[n][2],
            densities[n], n,
            n < ROOMS - 1 ? "opening = 2 2\nsill = 9\narch = 0\n"
                          : "opening = 0.01 0.01\narch = 0\n");
        if (are_linked && n < ROOMS - 1)
            snprintf(text + used, sizeof text - used,
                     "[group e%d]\nparent = g%d\nposition = 0 -2 0\n"
                     "[portal]\nexit = e%d\nposition = %d -2 %f\nsize = 4 4\n",
                     n, n + 1, n, 100 * n, -LENGTH * (n + 1));
    }
    return scene_of("%s", text);
}

/* For an eye on the axis, and a ray that moves by `slope` for each metre ahead. */
static uint32_t formula(double eye_z, const double slope[2])
{
    int first = (int)(-eye_z / LENGTH), last = first;
    double widest = fmax(fabs(slope[0]), fabs(slope[1]));
    while (last < ROOMS - 1 && (eye_z + LENGTH * (last + 1) - 0.01) * widest < 1)
        last++;
    double light[3] = {0, 0, 1}, slant = hypot(1, hypot(slope[0], slope[1]));
    for (int n = last; n >= first; n--) {
        double ahead = fmin(eye_z, -LENGTH * n) + LENGTH * (n + 1) - (n == last ? 0.01 : 0);
        double kept = exp(-densities[n] * ahead * slant);
        for (int c = 0; c < 3; c++)
            light[c] = light[c] * kept + colors[n][c] * (1 - kept);
    }
    uint32_t color = 0;
    for (int c = 0; c < 3; c++)
        color = color << 8 | (uint32_t)lround(255 * sqrt(light[c]));
    return color;
}

static void check_from(const fx_scene *scene, double x, double z)
{
    const double focal = HEIGHT / (2 * tan(acos(-1) / 6));
    picture got = draw(scene, shot_from(scene, x, 0, z, 0)), want;
    for (int row = 0; row < HEIGHT; row++)
        for (int column = 0; column < WIDTH; column++)
            want.pixels[row * WIDTH + column] =
                formula(z, (const double[]){(column + 0.5 - WIDTH / 2.0) / focal,
                                            (row + 0.5 - HEIGHT / 2.0) / focal});
    int wrong = count_unlike(&got, &want, 2);
    if (wrong)
        fail_msg("from z = %g, %d pixels are wrong; the middle is %06x, not %06x", z, wrong,
                 got.pixels[PIXELS / 2 + WIDTH / 2], want.pixels[PIXELS / 2 + WIDTH / 2]);
}

static void each_layer_has_its_colour_and_depth_on_the_way_through(void **state)
{
    (void)state;
    const double places[] = {-0.2, -1.75,     -2.9,   -2.999, -2.999999,
                             -3,   -3.000001, -3.001, -3.1,   -7.5};
    for (int linked = 0; linked < 2; linked++) {
        fx_scene *scene = five_rooms(linked);
        for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
            double room = ceil(-places[i] / LENGTH) - 1;
            check_from(scene, linked ? 100 * room : 0, places[i]);
        }
        fx_scene_destroy(scene);
    }
}

static void a_box_seen_from_outside_tints_only_the_stretch_inside_it(void **state)
{
    (void)state;
    fx_scene *scene = scene_of("[air]\nsize = 2\nposition = 0 -1 -4\nrotation = 0 45 0\n"
                               "color = 1 0 0\ndensity = 0.3\n"
                               "[box]\nsize = 90 90 1\nposition = 0 -45 -20\nmaterial = blue\n");
    for (int parallel = 0; parallel < 2; parallel++) {
        fx_shot shot = shot_from(scene, 0, 0, 0, 0);
        shot.camera.ortho_height = parallel ? 4 : 0;
        picture p = draw(scene, shot);
        uint32_t middle = p.pixels[PIXELS / 2 + WIDTH / 2];
        double kept = exp(-0.3 * (2 * sqrt(2) - 0.04)); /* half a pixel from the diagonal */
        assert_close(level_of(middle, 0), 255 * sqrt(1 - kept), 2);
        assert_close(level_of(middle, 2), 255 * sqrt(kept), 2);
        assert_int_equal(p.pixels[PIXELS / 2 + 30], BLUE);
        assert_int_equal(p.pixels[5 * WIDTH + WIDTH / 2], BLUE);
    }
    fx_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_layer_has_its_colour_and_depth_on_the_way_through),
        cmocka_unit_test(a_box_seen_from_outside_tints_only_the_stretch_inside_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
