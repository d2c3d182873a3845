#include "tests/support/check.h"

#include "scene/solids.h"

#include <string.h>

static const double *corner(const fx_mesher *m, int index)
{
    return m->vertices[m->triangles[index / 3][index % 3]].position;
}

static int next_corner(int index)
{
    return index / 3 * 3 + (index + 1) % 3;
}

static double distance(const double a[3], const double b[3])
{
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static bool same(const double a[3], const double b[3])
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/* Returns the area. */
static double triangle_normal(const fx_mesher *m, int triangle, double normal[3])
{
    double ab[3], ac[3];
    for (int k = 0; k < 3; k++) {
        ab[k] = corner(m, 3 * triangle + 1)[k] - corner(m, 3 * triangle)[k];
        ac[k] = corner(m, 3 * triangle + 2)[k] - corner(m, 3 * triangle)[k];
    }
    fx_cross(ab, ac, normal);
    return fx_normalize(normal) / 2;
}

/* Signed: positive if the picture is not mirrored, since v runs down. */
static double uv_area(const fx_mesher *m, int triangle)
{
    const int *t = m->triangles[triangle];
    const double *a = m->vertices[t[0]].uv, *b = m->vertices[t[1]].uv, *c = m->vertices[t[2]].uv;
    return ((c[0] - a[0]) * (b[1] - a[1]) - (b[0] - a[0]) * (c[1] - a[1])) / 2;
}

/* Normals agree with the winding, and the texture is neither mirrored nor, in all, out of scale. */
static void check_surface(const fx_mesher *m, double uv_tolerance)
{
    double area = 0, textured = 0;
    for (int i = 0; i < m->triangle_count; i++) {
        double normal[3];
        area += triangle_normal(m, i, normal);
        textured += uv_area(m, i);
        assert_true(uv_area(m, i) > 0);
        for (int k = 0; k < 3; k++) {
            const double *own = m->vertices[m->triangles[i][k]].normal;
            assert_close(fx_dot(own, own), 1, 1e-9);
            assert_true(fx_dot(own, normal) > 0.5);
        }
    }
    assert_close(textured / area, 1, uv_tolerance);
}

/* Every edge has one twin, to the bit, and the volume is as given. Frees the mesher. */
static void check_solid(fx_mesher *m, double volume, double tolerance, double uv_tolerance)
{
    double sum = 0;
    for (int i = 0; i < 3 * m->triangle_count; i++) {
        int twins = 0;
        for (int j = 0; j < 3 * m->triangle_count; j++)
            twins += same(corner(m, i), corner(m, next_corner(j))) &&
                     same(corner(m, j), corner(m, next_corner(i)));
        assert_int_equal(twins, 1);
        double normal[3], area = triangle_normal(m, i / 3, normal);
        sum += area * fx_dot(normal, corner(m, i)) / 9;
    }
    assert_close(sum / volume, 1, tolerance);
    check_surface(m, uv_tolerance);
    fx_arena_free(&m->arena);
    *m = (fx_mesher){0};
}

static double polygon_area(double radius, int sides)
{
    return sides * radius * radius * sin(2 * FX_PI / sides) / 2;
}

static void flat_sided_solids_are_closed_and_true_to_size(void **state)
{
    (void)state;
    fx_mesher m = {0};
    fx_make_box(&m, (double[]){2, 3, 5}, 0);
    check_solid(&m, 30, 1e-12, 1e-12);
    double b = 0.25;
    fx_make_box(&m, (double[]){2, 3, 5}, b);
    check_solid(&m, 30 - 2 * b * b * 10 + 16 * b * b * b / 3, 1e-12, 1e-12);
    for (int steps = 1; steps < 40; steps += 3) {
        fx_make_stairs(&m, (double[]){2, 1.7, 3.1}, steps);
        check_solid(&m, 2 * 1.7 * 3.1 * (steps + 1) / (2 * steps), 1e-12, 1e-12);
    }
}

static void round_solids_are_closed_and_true_to_size(void **state)
{
    (void)state;
    fx_mesher m = {0};
    fx_make_cylinder(&m, 0.5, 0.5, 3, 16);
    check_solid(&m, 3 * polygon_area(0.5, 16), 1e-12, 0.01);
    fx_make_cylinder(&m, 1, 0, 2, 16);
    check_solid(&m, 2 * polygon_area(1, 16) / 3, 1e-12, 0.25);
    fx_make_sphere(&m, 2, 24);
    check_solid(&m, 4 * FX_PI * 8 / 3, 0.03, 0.25);
    fx_make_torus(&m, 2, 0.5, 24, 12);
    check_solid(&m, 24 * sin(2 * FX_PI / 24) * 2 * polygon_area(0.5, 12), 1e-9, 0.06);
    fx_make_lathe(&m, (double[]){0, 2, 0.5, 2, 0.5, 1, 1, 1, 1, 0, 0, 0}, 6, 12); /* top down */
    check_solid(&m, polygon_area(1, 12) + polygon_area(0.5, 12), 1e-12, 0.1);
}

static void planes_and_discs_face_up(void **state)
{
    (void)state;
    fx_mesher m = {0};
    fx_make_plane(&m, (double[]){3, 2}, 3);
    fx_make_disc(&m, 2, 9);
    assert_int_equal(m.triangle_count, 18 + 9);
    check_surface(&m, 1e-12);
    for (int i = 0; i < m.vertex_count; i++)
        assert_close(m.vertices[i].normal[1], 1, 0);
    fx_arena_free(&m.arena);
}

static void a_texture_meets_itself_round_a_pillar(void **state)
{
    (void)state;
    fx_mesher m = {.tile = {0.7, 0.7}};
    fx_make_cylinder(&m, 0.5, 0.5, 3, 16);
    double most = 0;
    for (int i = 0; i < m.vertex_count; i++)
        most = fmax(most, m.vertices[i].uv[0]);
    assert_close(most, 4 * 0.7, 1e-12); /* pi metres is nearest to four tiles */
    fx_arena_free(&m.arena);
}

static void any_star_shaped_outline_is_extruded(void **state)
{
    (void)state;
    for (uint64_t seed = 0, round = 0; round < 200; round++) {
        int count = 4 + seeded_below(&seed, 20);
        double outline[2 * 24], area = 0, sign = round % 2 ? 1 : -1;
        for (int i = 0; i < count; i++) {
            double radius = seeded_real(&seed, 0.2, 3), angle = sign * 2 * FX_PI * i / count;
            outline[2 * i] = radius * cos(angle);
            outline[2 * i + 1] = radius * sin(angle);
        }
        for (int i = 0, j = count - 1; i < count; j = i++)
            area += (outline[2 * j] * outline[2 * i + 1] - outline[2 * i] * outline[2 * j + 1]) / 2;
        fx_mesher m = {0};
        assert_true(fx_make_extrusion(&m, outline, count, 0.4));
        check_solid(&m, 0.4 * fabs(area), 1e-9, 1e-9);
    }
}

static void outlines_that_enclose_nothing_are_refused(void **state)
{
    (void)state;
    fx_mesher m = {0};
    assert_false(fx_make_extrusion(&m, (double[]){0, 0, 2, 1, 2, 0, 0, 3}, 4, 1));
    assert_false(fx_make_extrusion(&m, (double[]){0, 0, 1, 1, 2, 2}, 3, 1));
    assert_false(fx_make_extrusion(&m, (double[]){0, 0, 1, 1}, 2, 1));
    fx_arena_free(&m.arena);
}

/* A circle's segment of this half-chord and height. */
static double segment_area(double half_chord, double height)
{
    double radius = (half_chord * half_chord + height * height) / (2 * height);
    return radius * radius * acos(1 - height / radius) - (radius - height) * half_chord;
}

static void walls_lose_just_their_openings(void **state)
{
    (void)state;
    for (uint64_t seed = 1, round = 0; round < 120; round++) {
        double width = seeded_real(&seed, 0.3, 2), half = width / 2;
        double arch = (double[]){0, half, 0.4 * half, 1.6 * half}[round % 4];
        double sides = round % 5 || arch == 0 ? seeded_real(&seed, 0.1, 1) : 0;
        fx_opening opening = {{width, sides + arch},
                              arch,
                              round % 3 ? seeded_real(&seed, 0.1, 1) : 0,
                              round % 7 ? seeded_real(&seed, -1.5, 1.5) : 0,
                              16};
        double top = arch == 0     ? 0
                     : arch > half ? segment_area(arch, half)
                                   : segment_area(half, arch);
        fx_mesher m = {0};
        fx_make_wall(&m, (double[]){6, 4, 0.5}, &opening);
        check_solid(&m, 0.5 * (24 - width * sides - top), 3e-4, 1e-9);
    }
}

static void a_tube_is_the_same_from_either_end(void **state)
{
    (void)state;
    for (uint64_t seed = 2, round = 0; round < 50; round++) {
        double forwards[6][3], backwards[6][3];
        for (int i = 0; i < 18; i++)
            forwards[i / 3][i % 3] = seeded_real(&seed, -3, 3);
        if (round % 2)
            memcpy(forwards[5], forwards[0], sizeof forwards[0]);
        for (int i = 0; i < 6; i++)
            memcpy(backwards[i], forwards[5 - i], sizeof forwards[0]);
        fx_mesher a = {0}, b = {0};
        fx_make_tube(&a, (double *)forwards, 6, &(fx_sweep){0.1, 5, 4});
        fx_make_tube(&b, (double *)backwards, 6, &(fx_sweep){0.1, 5, 4});
        assert_int_equal(a.triangle_count, 2 * 5 * 4 * 5 + (round % 2 ? 0 : 6));
        assert_int_equal(a.triangle_count, b.triangle_count);
        for (int i = 0; i < 3 * a.triangle_count; i++)
            assert_true(same(corner(&a, i), corner(&b, i)));
        fx_arena_free(&a.arena);
        fx_arena_free(&b.arena);
    }
}

static void ring_centre(const fx_mesher *m, int ring, int sides, double out[3])
{
    out[0] = out[1] = out[2] = 0;
    for (int i = 0; i < 3 * sides; i++)
        out[i % 3] += m->vertices[ring * (sides + 1) + i / 3].position[i % 3] / sides;
}

static void a_tube_passes_through_its_points_without_twisting(void **state)
{
    (void)state;
    /* It goes straight up on the way, where a frame tied to the world's up would flip. */
    const double points[] = {0, 0, 0, 2, 0, 0, 3, 1, 0, 3, 3, 0, 3, 4, 1, 1, 4, 2, 0, 2, 3};
    enum { SIDES = 4, SEGMENTS = 16, RINGS = 6 * SEGMENTS + 1 };
    fx_mesher m = {0};
    fx_make_tube(&m, points, 7, &(fx_sweep){0.1, SIDES, SEGMENTS});
    double length = 0, twist = 0;
    for (int ring = 0; ring < RINGS; ring++) {
        double centre[3], before[3];
        ring_centre(&m, ring, SIDES, centre);
        if (ring % SEGMENTS == 0)
            assert_close(distance(centre, &points[3 * (ring / SEGMENTS)]), 0, 1e-12);
        if (ring == 0)
            continue;
        ring_centre(&m, ring - 1, SIDES, before);
        length += distance(centre, before);
        const fx_mesher_vertex *now = &m.vertices[ring * (SIDES + 1)], *last = now - (SIDES + 1);
        twist +=
            fabs(fx_dot(now[0].normal, last[1].normal) - fx_dot(now[1].normal, last[0].normal));
    }
    assert_close(twist / 2, 0, 0.01); /* radians about the axis, in all */
    check_solid(&m, length * polygon_area(0.1, SIDES), 0.01, 0.15);
}

static void a_loop_of_tube_closes(void **state)
{
    (void)state;
    fx_mesher m = {0};
    fx_make_tube(&m, (double[]){2, 0, 0, 0, 1, 2, -2, 0, 0, 0, 0.3, -2, 1, -1, -1, 2, 0, 0}, 6,
                 &(fx_sweep){0.1, 6, 8});
    check_solid(&m, 13 * polygon_area(0.1, 6), 0.1, 0.1);
}

static void a_wire_hangs_as_a_catenary(void **state)
{
    (void)state;
    const double a = 3, from[3] = {5, a * cosh(5 / a), 1}, to[3] = {-2, a * cosh(-2 / a), 1};
    fx_mesher m = {0};
    fx_make_wire(&m, from, to, (from[1] + to[1]) / 2 - a * cosh(1.5 / a), &(fx_sweep){0.01, 4, 10});
    for (int ring = 0; ring <= 10; ring++) {
        double centre[3];
        ring_centre(&m, ring, 4, centre);
        assert_close(centre[0], -2 + 0.7 * ring, 1e-9);
        assert_close(centre[1], a * cosh(centre[0] / a), 1e-8);
    }
    fx_arena_free(&m.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flat_sided_solids_are_closed_and_true_to_size),
        cmocka_unit_test(round_solids_are_closed_and_true_to_size),
        cmocka_unit_test(planes_and_discs_face_up),
        cmocka_unit_test(a_texture_meets_itself_round_a_pillar),
        cmocka_unit_test(any_star_shaped_outline_is_extruded),
        cmocka_unit_test(outlines_that_enclose_nothing_are_refused),
        cmocka_unit_test(walls_lose_just_their_openings),
        cmocka_unit_test(a_tube_is_the_same_from_either_end),
        cmocka_unit_test(a_tube_passes_through_its_points_without_twisting),
        cmocka_unit_test(a_loop_of_tube_closes),
        cmocka_unit_test(a_wire_hangs_as_a_catenary),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
