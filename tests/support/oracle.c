#include "tests/support/oracle.h"

#include <string.h>

#include "tests/support/rays.h"

enum { MOST_HITS = 16 };

typedef struct hit {
    const stage_prop *prop;
    const uint32_t *corners;
    double distance, weights[3];
    bool is_back;
} hit;

typedef struct sample {
    const stage *s;
    hit at, beside[2]; /* on the same plane, a little across and down */
    double bias;       /* of the mip level */
} sample;

#define NUDGE 1e-3

static ray into_prop(const stage_prop *prop, ray r)
{
    fx_affine inverse = {0};
    fx_affine_invert(&prop->world, &inverse);
    fx_affine_point(&inverse, r.from, r.from);
    fx_affine_vector(&inverse, r.along, r.along);
    return r;
}

/* Moller and Trumbore's test, with the ray in the prop's space. The hit may lie outside. */
static hit meet_plane(const stage_prop *prop, const uint32_t *corners, const ray *r)
{
    float(*p)[3] = prop->primitive.positions;
    double a[3], b[3], away[3], u[3], v[3];
    for (int k = 0; k < 3; k++) {
        a[k] = (double)p[corners[1]][k] - p[corners[0]][k];
        b[k] = (double)p[corners[2]][k] - p[corners[0]][k];
        away[k] = r->from[k] - p[corners[0]][k];
    }
    fx_cross(r->along, b, u);
    fx_cross(away, a, v);
    double determinant = fx_dot(a, u), first = fx_dot(away, u) / determinant,
           second = fx_dot(r->along, v) / determinant;
    return (hit){prop,
                 corners,
                 fx_dot(b, v) / determinant,
                 {1 - first - second, first, second},
                 determinant < 0};
}

/* A quick way out for most triangles: all corners are on one side of a plane that holds the ray. */
static bool is_beside(const stage_prop *prop, const uint32_t *corners, const double normal[3],
                      double offset)
{
    int side = 0;
    for (int k = 0; k < 3; k++) {
        const float *p = prop->primitive.positions[corners[k]];
        double distance = normal[0] * p[0] + normal[1] * p[1] + normal[2] * p[2] - offset;
        side += (distance > 1e-6) - (distance < -1e-6);
    }
    return abs(side) == 3;
}

/* From the nearest on. */
static int find_hits(const stage *s, ray world, hit hits[MOST_HITS])
{
    int count = 0;
    for (const stage_prop *prop = s->props; prop < s->props + s->prop_count; prop++) {
        ray r = into_prop(prop, world);
        const double normal[3] = {r.along[2], 0, -r.along[0]}, offset = fx_dot(normal, r.from);
        for (int i = 0; i < prop->primitive.index_count; i += 3) {
            if (is_beside(prop, prop->primitive.indices + i, normal, offset))
                continue;
            hit h = meet_plane(prop, prop->primitive.indices + i, &r);
            bool is_inside = h.weights[0] >= 0 && h.weights[1] >= 0 && h.weights[2] >= 0 &&
                             h.distance > s->camera.znear;
            if (!is_inside ||
                (h.is_back && !s->model.materials[prop->primitive.material].double_sided) ||
                count == MOST_HITS)
                continue;
            int at = count++;
            for (; at > 0 && hits[at - 1].distance > h.distance; at--)
                hits[at] = hits[at - 1];
            hits[at] = h;
        }
    }
    return count;
}

static void interpolate(const hit *h, const void *values, size_t width, double *out)
{
    for (size_t c = 0; c < width; c++) {
        out[c] = 0;
        for (int k = 0; k < 3; k++)
            out[c] += h->weights[k] * ((const float *)values)[h->corners[k] * width + c];
    }
}

static int wrap(double place, int size, fx_wrap mode)
{
    double period = place - 2.0 * size * floor(place / (2.0 * size));
    if (mode == FX_WRAP_CLAMP)
        return (int)fx_clamp_real(place, 0, size - 1);
    return (int)(period < size            ? period
                 : mode == FX_WRAP_REPEAT ? period - size
                                          : 2 * size - 1 - period);
}

/* Adds a texel of a mip level, as the mean of those that it covers. */
static void add_texel(const fx_image *image, const int size[2], const int at[2], double weight,
                      double out[4])
{
    int across = image->width / size[0], down = image->height / size[1];
    for (int y = at[1] * down; y < (at[1] + 1) * down; y++)
        for (int x = at[0] * across; x < (at[0] + 1) * across; x++)
            for (int c = 0; c < 4; c++)
                out[c] +=
                    weight / (255.0 * across * down) * image->rgba[4 * (y * image->width + x) + c];
}

static void add_level(const fx_image *image, const fx_sampler *sampler, int level, bool is_nearest,
                      const double uv[2], double weight, double out[4])
{
    const int size[2] = {image->width >> level ? image->width >> level : 1,
                         image->height >> level ? image->height >> level : 1};
    for (int tap = 0; tap < 4; tap++) {
        int at[2];
        double share = weight;
        for (int k = 0; k < 2; k++) {
            double place = is_nearest ? floor(uv[k] * size[k]) : uv[k] * size[k] - 0.5,
                   part = place - floor(place);
            at[k] = wrap(floor(place) + (tap >> k & 1), size[k], sampler->wrap[k]);
            share *= tap >> k & 1 ? part : 1 - part;
        }
        add_texel(image, size, at, share, out);
    }
}

static void map_uv(const hit *h, const fx_map *map, double uv[2])
{
    double own[2];
    interpolate(h, h->prop->primitive.uvs[map->uv_set], 2, own);
    for (int c = 0; c < 2; c++)
        uv[c] =
            map->transform[c][0] * own[0] + map->transform[c][1] * own[1] + map->transform[c][2];
}

static const fx_material *material_of(const sample *p)
{
    return &p->s->model.materials[p->at.prop->primitive.material];
}

/* White if there is no such map. */
static void read_map(const sample *p, fx_map_kind kind, double out[4])
{
    const fx_map *map = &material_of(p)->maps[kind];
    for (int c = 0; c < 4; c++)
        out[c] = map->image == FX_NONE;
    if (map->image == FX_NONE)
        return;
    const fx_image *image = &p->s->model.images[map->image];
    double uv[2], footprint = 1e-9;
    map_uv(&p->at, map, uv);
    for (int k = 0; k < 2; k++) {
        double next[2];
        map_uv(&p->beside[k], map, next);
        footprint = fmax(
            footprint,
            hypot((next[0] - uv[0]) * image->width, (next[1] - uv[1]) * image->height) / NUDGE);
    }
    double lod = fx_log2(footprint) + p->bias,
           last = floor(fx_log2(fmax(image->width, image->height)) + 1e-9);
    bool is_nearest = lod > 0 ? map->sampler.nearest_minified : map->sampler.nearest_magnified;
    lod = map->sampler.mip == FX_MIP_NONE ? 0 : fx_clamp_real(lod, 0, last);
    lod = map->sampler.mip == FX_MIP_NEAREST ? floor(lod + 0.5) : lod;
    add_level(image, &map->sampler, (int)lod, is_nearest, uv, 1 - (lod - floor(lod)), out);
    if (lod > floor(lod))
        add_level(image, &map->sampler, (int)lod + 1, is_nearest, uv, lod - floor(lod), out);
}

static double mean_of_map(const sample *p, fx_map_kind kind, int component)
{
    int index = material_of(p)->maps[kind].image;
    double mean[4] = {0};
    if (index != FX_NONE)
        add_texel(&p->s->model.images[index], (const int[]){1, 1}, (const int[]){0, 0}, 1, mean);
    return index == FX_NONE ? 1 : mean[component];
}

/* Each corner's direction is taken to the world and normalised before they are mixed. */
static void mix_directions(const hit *h, const void *values, size_t width,
                           const fx_affine *to_world, double out[3])
{
    memset(out, 0, 3 * sizeof *out);
    for (int k = 0; k < 3; k++) {
        const float *own = (const float *)values + h->corners[k] * width;
        double direction[3] = {own[0], own[1], own[2]};
        fx_affine_vector(to_world, direction, direction);
        fx_normalize(direction);
        for (int c = 0; c < 3; c++)
            out[c] += h->weights[k] * direction[c];
    }
}

static void find_normal(const sample *p, double normal[3])
{
    const stage_prop *prop = p->at.prop;
    double mirror = fx_affine_determinant(&prop->world) < 0 ? -1 : 1;
    fx_affine cofactors = fx_affine_cofactors(&prop->world);
    mix_directions(&p->at, prop->primitive.normals, 3, &cofactors, normal);
    for (int k = 0; k < 3; k++)
        normal[k] *= mirror;
    if (material_of(p)->maps[FX_MAP_NORMAL].image != FX_NONE) {
        double tangent[3], bitangent[3], texel[4], scale = material_of(p)->normal_scale;
        mix_directions(&p->at, prop->primitive.tangents, 4, &prop->world, tangent);
        fx_cross(normal, tangent, bitangent);
        read_map(p, FX_MAP_NORMAL, texel);
        double handedness = mirror * prop->primitive.tangents[p->at.corners[0]][3];
        for (int k = 0; k < 3; k++)
            normal[k] = scale * (tangent[k] * (2 * texel[0] - 1) +
                                 handedness * bitangent[k] * (2 * texel[1] - 1)) +
                        normal[k] * (2 * texel[2] - 1);
    }
    fx_normalize(normal);
    for (int k = 0; k < 3 && p->at.is_back; k++)
        normal[k] = -normal[k];
}

/* Returns the highlight's power. */
static double find_gloss(const sample *p, const double albedo[3], double gloss[3])
{
    const fx_material *m = material_of(p);
    double rough[4], strength[4], classic[4],
        metal = m->metalness * mean_of_map(p, FX_MAP_ROUGHNESS, 2);
    read_map(p, FX_MAP_ROUGHNESS, rough);
    read_map(p, FX_MAP_SPECULAR, strength);
    read_map(p, FX_MAP_SPECULAR_COLOR, classic);
    for (int c = 0; c < 3; c++)
        gloss[c] = m->is_classic ? classic[c] * classic[c] * m->specular_color[c]
                                 : (1 - m->roughness * rough[1]) * m->specular * strength[3] *
                                       (1 - metal + metal * albedo[c]);
    double roughness = m->is_classic ? 1 - m->glossiness * mean_of_map(p, FX_MAP_SPECULAR_COLOR, 3)
                                     : m->roughness * mean_of_map(p, FX_MAP_ROUGHNESS, 1);
    return fx_exp2(8 - 7 * roughness);
}

/* Returns the irradiance of a white light. */
static double reach_light(const fx_placed_light *placed, const double point[3], double toward[3])
{
    const fx_light *light = &placed->light;
    bool is_sun = light->kind == FX_LIGHT_DIRECTIONAL;
    for (int k = 0; k < 3; k++)
        toward[k] = is_sun ? -placed->direction[k] : placed->position[k] - point[k];
    double distance = fx_normalize(toward),
           irradiance = light->intensity / FX_PI / (distance * distance);
    if (!is_sun && light->range > 0)
        irradiance *= fmax(1 - fx_pow(distance / light->range, 4), 0);
    if (light->kind == FX_LIGHT_SPOT) {
        double outer = fx_cos(light->outer_angle),
               width = fmax(0.001, fx_cos(light->inner_angle) - outer);
        irradiance *=
            fx_pow(fx_clamp_real((-fx_dot(toward, placed->direction) - outer) / width, 0, 1), 2);
    }
    return irradiance;
}

static void light_sample(const sample *p, ray r, const double normal[3], double color[3])
{
    const fx_material *m = material_of(p);
    double albedo[3] = {color[0], color[1], color[2]}, gloss[3], glow[4], open[4], point[3];
    double power = find_gloss(p, albedo, gloss);
    read_map(p, FX_MAP_EMISSION, glow);
    read_map(p, FX_MAP_OCCLUSION, open);
    for (int c = 0; c < 3; c++) {
        point[c] = r.from[c] + p->at.distance * r.along[c];
        color[c] = glow[c] * glow[c] * m->emission[c] +
                   albedo[c] * p->s->look.ambient[c] * (1 + m->occlusion_strength * (open[0] - 1));
    }
    fx_normalize(r.along);
    for (const fx_placed_light *l = p->s->lights; l < p->s->lights + p->s->light_count; l++) {
        double toward[3], irradiance = reach_light(l, point, toward),
                          facing = fx_dot(normal, toward);
        double shine =
            fx_pow(fx_dot(toward, r.along) - 2 * facing * fx_dot(normal, r.along), power);
        for (int c = 0; c < 3 && facing > 0; c++)
            color[c] += irradiance * l->light.color[c] * (albedo[c] * facing + gloss[c] * shine);
    }
    for (int c = 0; c < 3; c++)
        color[c] *= p->s->look.exposure;
}

/* Encoded colour, and alpha as the material's mode has it. */
static void shade(const sample *p, ray r, double color[4])
{
    const fx_material *m = material_of(p);
    double own[4] = {1, 1, 1, 1}, normal[3];
    if (p->at.prop->primitive.colors)
        interpolate(&p->at, p->at.prop->primitive.colors, 4, own);
    read_map(p, FX_MAP_COLOR, color);
    for (int c = 0; c < 4; c++)
        color[c] *= (c < 3 ? color[c] : 1) * m->color[c] * own[c];
    if (m->alpha_mode != FX_ALPHA_BLEND)
        color[3] = m->alpha_mode == FX_ALPHA_OPAQUE || color[3] >= m->alpha_cutoff;
    find_normal(p, normal);
    if (p->s->look.view == FX_VIEW_LIT && !m->unlit)
        light_sample(p, r, normal, color);
    for (int c = 0; c < 3; c++)
        color[c] = p->s->look.view == FX_VIEW_NORMAL ? normal[c] / 2 + 0.5
                                                     : sqrt(fx_clamp_real(color[c], 0, 1));
}

/* Widens the range to hold what is seen at a point of the picture. Returns whether a prop is. */
static bool widen(const stage *s, double x, double y, double low[3], double high[3])
{
    hit hits[MOST_HITS];
    ray r = ray_through(&s->camera, s->width, s->height, x, y);
    int count = find_hits(s, r, hits);
    for (int step = -1; step <= 1; step++) {
        double levels[3];
        for (int c = 0; c < 3; c++)
            levels[c] = s->look.background >> (16 - 8 * c) & 255;
        for (int i = count - 1; i >= 0; i--) {
            sample p = {.s = s, .at = hits[i], .bias = step / 2.0};
            for (int k = 0; k < 2; k++) {
                ray next = into_prop(hits[i].prop, ray_through(&s->camera, s->width, s->height,
                                                               x + NUDGE * !k, y + NUDGE * k));
                p.beside[k] = meet_plane(hits[i].prop, hits[i].corners, &next);
            }
            double color[4];
            shade(&p, r, color);
            for (int c = 0; c < 3; c++)
                levels[c] += color[3] * (255 * color[c] - levels[c]);
        }
        for (int c = 0; c < 3; c++)
            low[c] = fmin(low[c], levels[c]), high[c] = fmax(high[c], levels[c]);
    }
    return count;
}

oracle_error oracle_compare(stage *s, int samples)
{
    stage_draw(s);
    oracle_error error = {0};
    int total = s->width * s->height, stride = total / samples | 1;
    while (stride > 1 && s->width % stride == 0)
        stride += 2;
    for (int i = 0; i < total; i += stride) {
        int x = i % s->width, y = i / s->width;
        double low[3] = {255, 255, 255}, high[3] = {0}, off = 0;
        bool is_seen = widen(s, x + 0.5, y + 0.5, low, high);
        for (int corner = 0; corner < 4; corner++)
            is_seen |= widen(s, x + 0.5 + (corner & 1 ? 1 : -1) / 16.0,
                             y + 0.5 + (corner & 2 ? 1 : -1) / 16.0, low, high);
        for (int c = 0; c < 3; c++) {
            double level = stage_pixel(s, x, y) >> (16 - 8 * c) & 255;
            off = fmax(off, fmax(low[c] - level, level - high[c]));
        }
        error.judged += is_seen;
        error.mean += off;
        if (off > error.worst)
            error.worst = off, error.worst_x = x, error.worst_y = y;
    }
    error.mean /= fmax(error.judged, 1);
    return error;
}
