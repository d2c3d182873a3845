#include "tests/support/shadow_yard.h"

#include "tests/support/check.h"
#include "tests/support/rays.h"

#include <string.h>

#define EDGE_PIXELS 0.33

/* Beside a lamp, shading sums light in steps of 1/1024. This is three, in squared levels. */
#define SUM_ERROR 192

void soup_add_triangle(soup *s, const float a[3], const float b[3], const float c[3])
{
    assert_true(s->count < YARD_TRIANGLES);
    const float *const corners[3] = {a, b, c};
    for (int k = 0; k < 9; k++)
        s->corners[s->count][k / 3][k % 3] = corners[k / 3][k % 3];
    s->count++;
}

void soup_flip(soup *s, int triangle)
{
    for (int k = 0; k < 3; k++) {
        float first = s->corners[triangle][0][k];
        s->corners[triangle][0][k] = s->corners[triangle][1][k];
        s->corners[triangle][1][k] = first;
    }
}

void soup_add_square(soup *s, float height)
{
    const float q[4][3] = {{-1, height, -1}, {-1, height, 1}, {1, height, 1}, {1, height, -1}};
    soup_add_triangle(s, q[0], q[1], q[2]);
    soup_add_triangle(s, q[0], q[2], q[3]);
}

void soup_add_box(soup *s, const float low[3], const float high[3])
{
    for (int face = 0; face < 6; face++) {
        int axis = (face / 2 + 2) % 3;
        float q[4][3];
        for (int i = 0; i < 4; i++) {
            int turn = face & 1 ? i : 3 - i;
            q[i][axis] = (face & 1 ? high : low)[axis];
            q[i][(axis + 1) % 3] = (turn == 1 || turn == 2 ? high : low)[(axis + 1) % 3];
            q[i][(axis + 2) % 3] = (turn >= 2 ? high : low)[(axis + 2) % 3];
        }
        soup_add_triangle(s, q[0], q[1], q[2]);
        soup_add_triangle(s, q[0], q[2], q[3]);
    }
}

prop plain_prop(double x, double y, double z, double size)
{
    prop p = {.material = fx_default_material(),
              .world = {{{size, 0, 0, x}, {0, size, 0, y}, {0, 0, size, z}}}};
    p.material.metalness = p.material.specular = 0;
    return p;
}

static void set_plane(yard_triangle *t, double corners[3][3], double handedness)
{
    for (int k = 0; k < 3; k++) {
        t->corner[k] = corners[0][k];
        t->legs[0][k] = corners[1][k] - corners[0][k];
        t->legs[1][k] = corners[2][k] - corners[0][k];
    }
    fx_cross(t->legs[handedness < 0], t->legs[handedness >= 0], t->front);
}

static void pose_corner(const prop *p, const float rest[3], double out[3])
{
    double sheared[3] = {rest[0] + (double)p->shear * rest[1], rest[1], rest[2]}, bent[3];
    if (p->bend && rest[1] > 0) {
        fx_affine_point(p->bend, sheared, bent);
        for (int k = 0; k < 3; k++)
            sheared[k] = (sheared[k] + bent[k]) / 2;
    }
    fx_affine_point(&p->world, sheared, out);
}

static void set_vertex(fx_primitive *out, const prop *p, const float triangle[3][3], int v)
{
    double corners[3][3];
    for (int k = 0; k < 9; k++)
        corners[k / 3][k % 3] = triangle[k / 3][k % 3];
    yard_triangle rest;
    set_plane(&rest, corners, 1);
    const float *at = triangle[v % 3];
    double *normal = p->is_round ? corners[v % 3] : rest.front;
    if (fx_normalize(normal) == 0)
        normal[1] = 1;
    for (int k = 0; k < 3; k++)
        out->positions[v][k] = at[k], out->normals[v][k] = (float)normal[k];
    out->indices[v] = (uint32_t)v;
    out->uvs[0][v][0] = (at[0] + 1) / 2, out->uvs[0][v][1] = (at[2] + 1) / 2;
    out->targets->positions[v][0] = at[1];
    out->joints[2 * (size_t)v + 1] = 1;
    out->weights[2 * (size_t)v + 1] = at[1] > 0 ? 0.5f : 0;
    out->weights[2 * (size_t)v] = at[1] > 0 ? 0.5f : 1;
}

static fx_primitive primitive_of(const soup *s, const prop *p, fx_arena *arena)
{
    const size_t count = 3 * (size_t)s->count;
    fx_primitive out = {.vertex_count = (int)count,
                        .index_count = (int)count,
                        .indices = FX_NEW(arena, uint32_t, count),
                        .positions = fx_arena_alloc(arena, count, sizeof(float[3])),
                        .normals = fx_arena_alloc(arena, count, sizeof(float[3])),
                        .uvs[0] = fx_arena_alloc(arena, count, sizeof(float[2])),
                        .influences = p->bend ? 2 : 0,
                        .joints = FX_NEW(arena, uint16_t, 2 * count),
                        .weights = FX_NEW(arena, float, 2 * count),
                        .target_count = p->shear != 0,
                        .targets = FX_NEW(arena, fx_morph_target, 1)};
    out.targets->positions = fx_arena_alloc(arena, count, sizeof(float[3]));
    for (int v = 0; v < out.vertex_count; v++)
        set_vertex(&out, p, s->corners[v / 3], v);
    return out;
}

static const fx_surface *surface_of(const prop *p, fx_arena *arena)
{
    fx_material material = p->material;
    fx_image image = p->image ? *p->image : (fx_image){0};
    material.maps[FX_MAP_COLOR].image = p->image ? 0 : FX_NONE;
    fx_model model = {
        .material_count = 1, .materials = &material, .image_count = 1, .images = &image};
    const fx_surface **surfaces = fx_surfaces_create(&model, NULL, arena, NULL);
    assert_non_null(surfaces);
    return surfaces[0];
}

void yard_add(yard *site, const soup *s, const prop *p)
{
    assert_true(site->instance_count < YARD_THINGS);
    assert_true(site->triangle_count + s->count <= YARD_TRIANGLES);
    const fx_surface *surface = surface_of(p, &site->arena);
    fx_primitive primitive = primitive_of(s, p, &site->arena);
    const fx_affine joints[2] = {p->world, p->bend ? fx_affine_mul(&p->world, p->bend) : p->world};
    site->instances[site->instance_count++] = (fx_instance){
        .shape = fx_shape_create(&primitive, surface, &site->arena, NULL),
        .surface = surface,
        .world = p->world,
        .joints = p->bend ? fx_arena_copy(&site->arena, joints, 2, sizeof *joints) : NULL,
        .weights = fx_arena_copy(&site->arena, &p->shear, 1, sizeof p->shear),
        .plane = p->plane,
        .casts_no_shadow = p->casts_no_shadow};
    assert_false(site->arena.failed);
    for (int i = 0; i < s->count; i++) {
        yard_triangle *t = &site->triangles[site->triangle_count++];
        double corners[3][3];
        for (int k = 0; k < 3; k++)
            pose_corner(p, s->corners[i][k], corners[k]);
        set_plane(t, corners, fx_affine_determinant(&p->world));
        t->is_double_sided = p->material.double_sided;
        t->casts = !p->casts_no_shadow;
        t->plane = p->plane;
    }
}

void yard_add_sun(yard *site, double x, double y, double z)
{
    fx_placed_light *sun = &site->lights[site->light_count++];
    *sun = (fx_placed_light){.light = {.color = {1, 1, 1}, .intensity = 1}, .direction = {x, y, z}};
    fx_normalize(sun->direction);
}

void yard_free(yard *site)
{
    fx_arena_free(&site->arena);
    site->instance_count = site->light_count = site->triangle_count = 0;
}

/* ---- Drawing */

fx_look yard_look(void)
{
    return (fx_look){.exposure = 1, .tonemap = FX_TONEMAP_CLAMP, .shadows = true};
}

static void draw_lights(const yard *site, int first, int count, fx_painter *painter,
                        const fx_look *look, uint32_t *pixels)
{
    const fx_snapshot snapshot = {.instance_count = site->instance_count,
                                  .light_count = count,
                                  .instances = (fx_instance *)site->instances,
                                  .lights = (fx_placed_light *)site->lights + first};
    fx_target target = {.width = YARD_WIDTH, .height = YARD_HEIGHT, .pitch = YARD_WIDTH};
    target.pixels = pixels;
    assert_true(fx_paint(painter, &snapshot, &site->camera, look, &target, &(fx_stats){0}, NULL));
}

void yard_draw(const yard *site, const fx_renderer_desc *desc, const fx_look *look,
               uint32_t pixels[YARD_PIXELS])
{
    fx_painter *painter = fx_painter_create(desc, NULL);
    assert_non_null(painter);
    draw_lights(site, 0, site->light_count, painter, look, pixels);
    fx_painter_destroy(painter);
}

/* ---- Rays */

/* How far along the ray it is met, or -1. */
static double meeting(const yard_triangle *t, const ray *r)
{
    double across[3], offset[3], up[3];
    fx_cross(r->along, t->legs[1], across);
    double volume = fx_dot(t->legs[0], across);
    for (int k = 0; k < 3; k++)
        offset[k] = r->from[k] - t->corner[k];
    double u = fx_dot(offset, across) / volume;
    if (!(u >= 0 && u <= 1))
        return -1;
    fx_cross(offset, t->legs[0], up);
    double v = fx_dot(r->along, up) / volume;
    return v >= 0 && u + v <= 1 ? fx_dot(t->legs[1], up) / volume : -1;
}

static void point_at(const ray *r, double distance, double point[3])
{
    for (int k = 0; k < 3; k++)
        point[k] = r->from[k] + distance * r->along[k];
}

/* `lift` is how many pixels' widths in front of the surface. */
static bool pick(const yard *site, double x, double y, double lift, double point[3])
{
    const ray r = ray_through(&site->camera, YARD_WIDTH, YARD_HEIGHT, x, y);
    double nearest = DBL_MAX;
    for (const yard_triangle *t = site->triangles; t < site->triangles + site->triangle_count;
         t++) {
        double distance = t->is_double_sided || fx_dot(t->front, r.along) < 0 ? meeting(t, &r) : -1;
        if (distance < site->camera.znear || distance >= nearest)
            continue;
        point_at(&r, distance, point);
        if (!t->plane || fx_dot(t->plane->normal, point) + t->plane->offset >= 0)
            nearest = distance;
    }
    double width =
        pixel_size(&site->camera, YARD_HEIGHT) * (site->camera.ortho_height > 0 ? 1 : nearest);
    point_at(&r, nearest - lift * width, point);
    return nearest < DBL_MAX;
}

bool yard_pick(const yard *site, double x, double y, double point[3])
{
    return pick(site, x, y, 0, point);
}

/* A bit for each light that is hidden from a place in the picture. */
static uint64_t shadows_at(const yard *site, double x, double y, double lift)
{
    ray r;
    uint64_t hidden = 0;
    for (int l = pick(site, x, y, lift, r.from) ? 0 : YARD_LIGHTS; l < site->light_count; l++) {
        const fx_placed_light *light = &site->lights[l];
        for (int k = 0; k < 3; k++)
            r.along[k] = light->light.kind == FX_LIGHT_DIRECTIONAL ? -1000 * light->direction[k]
                                                                   : light->position[k] - r.from[k];
        bool is_hidden = false;
        for (int i = 0; i < site->triangle_count && !is_hidden && !light->light.casts_no_shadow;
             i++) {
            double distance = site->triangles[i].casts ? meeting(&site->triangles[i], &r) : -1;
            is_hidden = distance > 0 && distance < 1;
        }
        hidden |= (uint64_t)is_hidden << l;
    }
    return hidden;
}

static bool is_at_edge(const yard *site, double x, double y, uint64_t hidden)
{
    for (int i = 1; i < 16; i++)
        if (shadows_at(site, x, y, i * EDGE_PIXELS / 16) != hidden)
            return true;
    for (int i = 0; i < 18; i++) {
        int across = i % 3 - 1, down = i / 3 % 3 - 1;
        if (shadows_at(site, x + across * EDGE_PIXELS, y + down * EDGE_PIXELS,
                       i < 9 ? 1e-6 : EDGE_PIXELS) != hidden)
            return true;
    }
    return false;
}

static double green_of(uint32_t pixel)
{
    return pixel >> 8 & 255;
}

void yard_judge(const yard *site, verdict *sum)
{
    static uint32_t lit[YARD_PIXELS], stencil[YARD_PIXELS], alone[YARD_LIGHTS][YARD_PIXELS];
    fx_painter *painter = fx_painter_create(&(fx_renderer_desc){0}, NULL);
    assert_non_null(painter);
    fx_look look = yard_look();
    draw_lights(site, 0, site->light_count, painter, &look, lit);
    look.shadows = false;
    bool reaches_all = true; /* beyond a lamp's reach nothing need be counted */
    for (int l = 0; l < site->light_count; l++) {
        draw_lights(site, l, 1, painter, &look, alone[l]);
        reaches_all &=
            site->lights[l].light.range == 0 && site->lights[l].light.kind != FX_LIGHT_SPOT;
    }
    look.view = FX_VIEW_STENCIL;
    draw_lights(site, 0, site->light_count, painter, &look, stencil);
    fx_painter_destroy(painter);
    for (int i = 0; i < YARD_PIXELS; i++) {
        int row = i / YARD_WIDTH;
        double x = i % YARD_WIDTH + 0.5, y = row + 0.5, light = 0;
        uint64_t hidden = shadows_at(site, x, y, 1e-6);
        for (int l = 0; l < site->light_count; l++)
            light += hidden >> l & 1 ? 0 : green_of(alone[l][i]) * green_of(alone[l][i]);
        bool is_tinted = fabs((stencil[i] >> 16 & 255) - green_of(stencil[i])) > 4;
        double got = green_of(lit[i]), want = fmin(sqrt(light), 255);
        bool is_close = fabs(got - want) <= 2 + site->light_count / 4.0 ||
                        fabs(got * got - want * want) <= SUM_ERROR;
        bool agrees = is_close && (is_tinted == (hidden != 0) || (hidden && !reaches_all));
        ++*(agrees                           ? hidden ? &sum->shadowed : &sum->lit
            : is_at_edge(site, x, y, hidden) ? &sum->at_edges
                                             : &sum->wrong);
    }
}
