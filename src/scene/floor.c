#include "scene/floor.h"

#include "scene/framing.h"

enum { SPOKES = 48, RINGS = 6, VERTICES = 1 + SPOKES * RINGS, INDICES = SPOKES * (6 * RINGS - 3) };

typedef struct disc {
    float positions[VERTICES][3], normals[VERTICES][3], colors[VERTICES][4];
    uint32_t indices[INDICES];
} disc;

/* It darkens towards the rim, to about the default background, like a pool of light on a stage. */
static void set_vertex(disc *d, int vertex, double radius, double angle)
{
    static const double centre[3] = {0.2, 0.21, 0.24}, rim[3] = {0.03, 0.038, 0.058};
    double outward = radius * radius * (3 - 2 * radius);
    d->positions[vertex][0] = (float)(radius * fx_sin(angle));
    d->positions[vertex][2] = (float)(radius * fx_cos(angle));
    d->normals[vertex][1] = d->colors[vertex][3] = 1;
    for (int i = 0; i < 3; i++)
        d->colors[vertex][i] = (float)(centre[i] + outward * (rim[i] - centre[i]));
}

static uint32_t vertex_at(int ring, int spoke)
{
    return ring == 0 ? 0 : (uint32_t)(1 + (ring - 1) * SPOKES + spoke % SPOKES);
}

static void build_disc(disc *d)
{
    set_vertex(d, 0, 0, 0);
    uint32_t *index = d->indices;
    for (int ring = 1; ring <= RINGS; ring++) {
        for (int s = 0; s < SPOKES; s++) {
            set_vertex(d, (int)vertex_at(ring, s), (double)ring / RINGS, 2 * FX_PI * s / SPOKES);
            *index++ = vertex_at(ring - 1, s);
            *index++ = vertex_at(ring, s);
            *index++ = vertex_at(ring, s + 1);
            if (ring == 1)
                continue;
            *index++ = vertex_at(ring - 1, s);
            *index++ = vertex_at(ring, s + 1);
            *index++ = vertex_at(ring - 1, s + 1);
        }
    }
}

bool fx_floor_create(fx_instance *floor, fx_arena *arena, fx_error *err)
{
    fx_material material = fx_default_material();
    material.metalness = 0;
    fx_model model = {.material_count = 1, .materials = &material};
    const fx_surface **surfaces = fx_surfaces_create(&model, &(fx_jobs){0}, arena, err);
    if (!surfaces)
        return false;
    disc d = {0};
    build_disc(&d);
    fx_primitive primitive = {.vertex_count = VERTICES,
                              .index_count = INDICES,
                              .indices = d.indices,
                              .positions = d.positions,
                              .normals = d.normals,
                              .colors = d.colors};
    *floor = (fx_instance){.shape = fx_shape_create(&primitive, surfaces[0], arena, err),
                           .surface = surfaces[0],
                           .world = FX_IDENTITY,
                           .node = FX_NONE,
                           .casts_no_shadow = true};
    return floor->shape != NULL;
}

fx_instance fx_floor_under(const fx_instance *floor, const fx_box *bounds)
{
    double centre[3], radius = fx_box_sphere(bounds, centre), size = 2.6 * radius;
    /* A little lower, so that it does not fight with a model's own ground. */
    double height = (fx_box_is_empty(bounds) ? 0 : bounds->min[1]) - radius / 500;
    fx_instance placed = *floor;
    placed.world =
        (fx_affine){{{size, 0, 0, centre[0]}, {0, size, 0, height}, {0, 0, size, centre[2]}}};
    return placed;
}
