#include "tests/support/stage.h"

#include "scene/tangents.h"

stage *stage_create(int width, int height)
{
    stage *s = calloc(1, sizeof *s);
    assert_non_null(s);
    s->width = width, s->height = height;
    s->camera = (fx_camera){.eye = {0, 0, 5}, .up = {0, 1, 0}, .fov_degrees = 45};
    s->look = (fx_look){.exposure = 1, .tonemap = FX_TONEMAP_CLAMP, .background = STAGE_BACKGROUND};
    s->pixels = FX_NEW(&s->model.arena, uint32_t, width * height);
    return s;
}

void stage_destroy(stage *s)
{
    fx_model_free(&s->model);
    free(s);
}

fx_material *stage_material(stage *s)
{
    fx_material *material = fx_model_add_material(&s->model);
    material->metalness = 0;
    return material;
}

fx_material *stage_unlit(stage *s, float red, float green, float blue)
{
    fx_material *material = stage_material(s);
    material->color[0] = red, material->color[1] = green, material->color[2] = blue;
    material->unlit = true;
    return material;
}

fx_map *stage_noise_map(stage *s, fx_map_kind kind, int width, int height, uint32_t seed)
{
    fx_image *image = fx_model_add_image(&s->model);
    image->width = width, image->height = height;
    image->rgba = malloc((size_t)width * height * 4);
    assert_non_null(image->rgba);
    for (int i = 0; i < width * height; i++) {
        int row = i / width;
        double u = 2 * FX_PI * (i % width + 0.5) / width, v = 2 * FX_PI * (row + 0.5) / height,
               texel[4];
        for (uint32_t c = 0; c < 4; c++)
            texel[c] = 0.5 * fx_sin(u * (1 + (seed + c) % 3) + seed) +
                       0.4 * fx_sin(v * (1 + (seed + 2 * c) % 4) + c);
        if (kind == FX_MAP_NORMAL) {
            texel[2] = 2;
            fx_normalize(texel);
        }
        for (int c = 0; c < 4; c++)
            image->rgba[4 * i + c] = (uint8_t)(128 + 127 * texel[c]);
    }
    fx_map *map = &s->model.materials[s->model.material_count - 1].maps[kind];
    map->image = s->model.image_count - 1;
    return map;
}

stage_prop *stage_prop_of(stage *s, int vertex_count, int index_count)
{
    assert_true(s->prop_count < STAGE_MOST_PROPS);
    fx_arena *arena = &s->model.arena;
    stage_prop *prop = &s->props[s->prop_count++];
    prop->world = FX_IDENTITY;
    prop->primitive =
        (fx_primitive){.material = s->model.material_count - 1,
                       .vertex_count = vertex_count,
                       .index_count = index_count,
                       .indices = FX_NEW(arena, uint32_t, index_count),
                       .positions = fx_arena_alloc(arena, (size_t)vertex_count, sizeof(float[3]))};
    for (int i = 0; i < index_count; i++)
        prop->primitive.indices[i] = (uint32_t)(i % vertex_count);
    return prop;
}

stage_prop *stage_square(stage *s, int cells, float repeats)
{
    int side = cells + 1;
    stage_prop *prop = stage_prop_of(s, side * side, 6 * cells * cells);
    fx_primitive *p = &prop->primitive;
    p->normals = fx_arena_alloc(&s->model.arena, (size_t)p->vertex_count, sizeof *p->normals);
    p->uvs[0] = fx_arena_alloc(&s->model.arena, (size_t)p->vertex_count, sizeof *p->uvs[0]);
    uint32_t *index = p->indices;
    for (int i = 0; i < side * side; i++) {
        int column = i % side, row = i / side;
        float u = (float)column / (float)cells, v = (float)row / (float)cells;
        p->positions[i][0] = 2 * u - 1, p->positions[i][1] = 1 - 2 * v;
        p->uvs[0][i][0] = u * repeats, p->uvs[0][i][1] = v * repeats;
        p->normals[i][2] = 1;
        const int corners[6] = {i, i + side, i + side + 1, i, i + side + 1, i + 1};
        for (int k = 0; k < 6 && column < cells && row < cells; k++)
            *index++ = (uint32_t)corners[k];
    }
    return prop;
}

stage_prop *stage_sphere(stage *s, int cells, float repeats)
{
    stage_prop *prop = stage_square(s, cells, repeats);
    fx_primitive *p = &prop->primitive;
    for (int i = 0; i < p->vertex_count; i++) {
        float x = p->positions[i][0], y = p->positions[i][1];
        double around = (x == 1 ? -1 : x) * FX_PI, up = y * FX_PI / 2,
               radius = fabsf(y) == 1 ? 0 : fx_cos(up);
        const double point[3] = {radius * fx_sin(around), fx_sin(up), radius * fx_cos(around)};
        for (int k = 0; k < 3; k++)
            p->positions[i][k] = p->normals[i][k] = (float)point[k];
    }
    return prop;
}

void stage_place(stage_prop *prop, const double scale[3], double about_x, double about_y,
                 const double to[3])
{
    double sx = fx_sin(about_x), cx = fx_cos(about_x), sy = fx_sin(about_y), cy = fx_cos(about_y);
    const double turn[3][3] = {{cy, sy * sx, sy * cx}, {0, cx, -sx}, {-sy, cy * sx, cy * cx}};
    for (int r = 0; r < 3; r++) {
        for (int c = 0; c < 3; c++)
            prop->world.m[r][c] = turn[r][c] * scale[c];
        prop->world.m[r][3] = to[r];
    }
}

/* It is aimed at the origin. */
fx_placed_light *stage_light(stage *s, fx_light_kind kind, const double position[3],
                             float intensity)
{
    assert_true(s->light_count < STAGE_MOST_LIGHTS);
    fx_placed_light *placed = &s->lights[s->light_count++];
    placed->light = (fx_light){
        .name = "", .kind = kind, .color = {1, 1, 1}, .intensity = intensity, .outer_angle = 0.5f};
    for (int k = 0; k < 3; k++)
        placed->position[k] = position[k], placed->direction[k] = -position[k];
    fx_normalize(placed->direction);
    return placed;
}

const uint32_t *stage_draw(stage *s)
{
    fx_error err = {0};
    fx_arena arena = {0};
    const fx_surface **surfaces = fx_surfaces_create(&s->model, NULL, &arena, &err);
    assert_non_null(surfaces);
    fx_instance instances[STAGE_MOST_PROPS];
    for (int i = 0; i < s->prop_count; i++) {
        fx_primitive *primitive = &s->props[i].primitive;
        assert_true(fx_complete_primitive(primitive, &s->model.materials[primitive->material],
                                          &s->model.arena));
        const fx_surface *surface = surfaces[primitive->material];
        instances[i] = (fx_instance){.shape = fx_shape_create(primitive, surface, &arena, &err),
                                     .surface = surface,
                                     .world = s->props[i].world,
                                     .weights = s->props[i].weights};
        assert_non_null(instances[i].shape);
    }
    fx_snapshot snapshot = {.instance_count = s->prop_count,
                            .light_count = s->light_count,
                            .instances = instances,
                            .lights = s->lights};
    fx_painter *painter = fx_painter_create(&s->renderer, &err);
    fx_target target = {
        .pixels = s->pixels, .width = s->width, .height = s->height, .pitch = s->width};
    if (!painter ||
        !fx_paint(painter, &snapshot, &s->camera, &s->look, &target, &(fx_stats){0}, &err))
        fail_msg("%s", err.message);
    fx_painter_destroy(painter);
    fx_arena_free(&arena);
    return s->pixels;
}

int stage_count(const stage *s, uint32_t color)
{
    int count = 0;
    for (int i = 0; i < s->width * s->height; i++)
        count += (s->pixels[i] & 0xffffff) == color;
    return count;
}
