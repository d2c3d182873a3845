#include "scene/meter.h"

#include "scene/framing.h"
#include "scene/surface.h"

#include <string.h>

enum { GRID = 6, PROBES = GRID * GRID, MOST_TRACED = 8 };
#define WELL_LIT 0.9     /* the light on the brighter parts of a good picture */
#define DARK_SHARE 0.125 /* of that, which is about what the ambient light gives */

typedef struct ray {
    double origin[3], direction[3];
    double distance; /* to the nearest hit; DBL_MAX if there is none */
    double normal[3];
} ray;

typedef struct subject {
    const fx_model *model;
    const fx_snapshot *snapshot;
    const int *primitives;
    fx_box *bounds; /* of each instance */
} subject;

static bool meets_box(const ray *r, const fx_box *box)
{
    double enter = 0, leave = r->distance;
    for (int i = 0; i < 3; i++) {
        double low = box->min[i] - r->origin[i], high = box->max[i] - r->origin[i];
        if (r->direction[i] == 0) {
            if (low > 0 || high < 0)
                return false;
            continue;
        }
        enter = fx_max_real(enter, (r->direction[i] > 0 ? low : high) / r->direction[i]);
        leave = fx_min_real(leave, (r->direction[i] > 0 ? high : low) / r->direction[i]);
    }
    return enter <= leave * (1 + 1e-9);
}

/* Moeller and Trumbore's test, with the triangle's normal shared by all the rays. */
static void cross_triangle(const fx_primitive *p, int first, bool both_sides, ray *rays, int count)
{
    const float *a = p->positions[p->indices[first]], *b = p->positions[p->indices[first + 1]];
    const float *c = p->positions[p->indices[first + 2]];
    double ab[3], ac[3], normal[3];
    for (int i = 0; i < 3; i++) {
        ab[i] = (double)b[i] - a[i];
        ac[i] = (double)c[i] - a[i];
    }
    fx_cross(ab, ac, normal);
    for (ray *r = rays; r < rays + count; r++) {
        const double *d = r->direction;
        double facing = -fx_dot(d, normal), sign = facing < 0 ? -1 : 1;
        double o[3] = {r->origin[0] - a[0], r->origin[1] - a[1], r->origin[2] - a[2]};
        double across[3] = {o[1] * d[2] - o[2] * d[1], o[2] * d[0] - o[0] * d[2],
                            o[0] * d[1] - o[1] * d[0]};
        double u = sign * fx_dot(ac, across), v = -sign * fx_dot(ab, across);
        if (!(fx_min_real(fx_min_real(u, v), sign * facing - u - v) >= 0) ||
            (facing < 0 && !both_sides))
            continue;
        double distance = fx_dot(o, normal) / facing;
        if (distance > 0 && distance < r->distance) {
            r->distance = distance;
            for (int i = 0; i < 3; i++)
                r->normal[i] = sign * normal[i];
        }
    }
}

/* A deformed mesh is taken as it was modelled, carried by its main joint: near enough. */
static void cross_instance(const subject *s, int index, bool for_shadows, ray *rays, int count)
{
    const fx_instance *instance = &s->snapshot->instances[index];
    const fx_primitive *p = &s->model->primitives[s->primitives[index]];
    const fx_material *material = &s->model->materials[p->material];
    if (p->topology != FX_TRIANGLES || material->unlit || material->alpha_mode == FX_ALPHA_BLEND ||
        (for_shadows && instance->casts_no_shadow))
        return;
    ray local[PROBES], *source[PROBES];
    int near = 0;
    for (int i = 0; i < count; i++)
        if (meets_box(&rays[i], &s->bounds[index]))
            source[near++] = &rays[i];
    fx_affine inverse;
    if (near == 0 || !fx_affine_invert(&instance->world, &inverse))
        return;
    for (int i = 0; i < near; i++) {
        local[i] = *source[i];
        fx_affine_point(&inverse, local[i].origin, local[i].origin);
        fx_affine_vector(&inverse, local[i].direction, local[i].direction);
    }
    for (int first = 0; first + 2 < p->index_count; first += 3)
        cross_triangle(p, first, for_shadows || material->double_sided, local, near);
    for (int i = 0; i < near; i++) {
        if (!(local[i].distance < source[i]->distance))
            continue;
        source[i]->distance = local[i].distance;
        for (int k = 0; k < 3; k++)
            source[i]->normal[k] = fx_dot(
                local[i].normal, (double[3]){inverse.m[0][k], inverse.m[1][k], inverse.m[2][k]});
        fx_normalize(source[i]->normal);
    }
}

static void trace(const subject *s, bool for_shadows, ray *rays, int count)
{
    for (int i = 0; i < s->snapshot->instance_count; i++)
        cross_instance(s, i, for_shadows, rays, count);
}

/* Returns how many points were found. Each is the origin of a ray, just off its surface. */
static int find_seen_points(const subject *s, const fx_camera *camera, ray points[PROBES])
{
    fx_camera_axes axes = fx_axes_of(camera);
    bool is_ortho = camera->ortho_height > 0;
    double reach = is_ortho ? camera->ortho_height / 2 : fx_tan(camera->fov_degrees * FX_PI / 360);
    for (int i = 0; i < PROBES; i++) {
        int column = i % GRID, row = i / GRID;
        double x = (2.0 * column + 1) / GRID - 1, y = (2.0 * row + 1) / GRID - 1;
        points[i] = (ray){.distance = DBL_MAX};
        for (int k = 0; k < 3; k++) {
            /* Denser in the middle, where the subject is. */
            double aside = reach * (x * fabs(x) * 1.2 * axes.right[k] + y * fabs(y) * axes.up[k]);
            points[i].origin[k] = camera->eye[k] + (is_ortho ? aside : 0);
            points[i].direction[k] = axes.forward[k] + (is_ortho ? 0 : aside);
        }
    }
    trace(s, false, points, PROBES);
    int count = 0;
    for (int i = 0; i < PROBES; i++) {
        ray point = points[i];
        if (point.distance == DBL_MAX)
            continue;
        for (int k = 0; k < 3; k++)
            point.origin[k] += point.distance * (point.direction[k] + 1e-4 * point.normal[k]);
        points[count++] = point;
    }
    return count;
}

static double light_on(const ray *point, const fx_placed_light *placed)
{
    const fx_light *light = &placed->light;
    double amount = light->intensity / FX_PI, from_light[3];
    amount *= fx_max_real(light->color[0], fx_max_real(light->color[1], light->color[2]));
    memcpy(from_light, placed->direction, sizeof from_light);
    if (light->kind != FX_LIGHT_DIRECTIONAL) {
        for (int k = 0; k < 3; k++)
            from_light[k] = point->origin[k] - placed->position[k];
        double distance = fx_normalize(from_light);
        double share = light->range > 0 ? distance / light->range : 0;
        if (distance == 0 || share >= 1 ||
            (light->kind == FX_LIGHT_SPOT &&
             fx_dot(from_light, placed->direction) < fx_cos(light->outer_angle)))
            return 0;
        amount *= (1 - share * share * share * share) / (distance * distance);
    }
    return amount * fx_max_real(-fx_dot(point->normal, from_light), 0);
}

static double all_light_on(const ray *point, const fx_snapshot *snapshot)
{
    double level = 0;
    for (int l = 0; l < snapshot->light_count; l++)
        level += light_on(point, &snapshot->lights[l]);
    return level;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The upper quartile among the points that get any light, or 0. */
static double bright_level(const fx_snapshot *snapshot, const ray *points, int count)
{
    double levels[PROBES];
    int lit = 0;
    for (int i = 0; i < count; i++) {
        double level = all_light_on(&points[i], snapshot);
        if (level > 0)
            levels[lit++] = level;
    }
    qsort(levels, (size_t)lit, sizeof *levels, by_value);
    return lit ? levels[3 * lit / 4] : 0;
}

/* For lights that miss all the points seen: what each would give the scene if aimed at it. */
static double level_at_centre(const subject *s)
{
    fx_box all = FX_EMPTY_BOX;
    for (int i = 0; i < s->snapshot->instance_count; i++)
        fx_box_add_box(&all, &s->bounds[i]);
    double centre[3], radius = fx_box_sphere(&all, centre), level = 0;
    for (int l = 0; l < s->snapshot->light_count; l++) {
        const fx_placed_light *placed = &s->snapshot->lights[l];
        double away[3];
        for (int k = 0; k < 3; k++)
            away[k] = placed->position[k] - centre[k];
        double square = fx_max_real(fx_dot(away, away), radius * radius / 4);
        level += placed->light.intensity / FX_PI /
                 (placed->light.kind == FX_LIGHT_DIRECTIONAL ? 1 : square);
    }
    return level;
}

/* The light that gives a point most, of those not yet tried, or FX_NONE if none gives it any. */
static int next_brightest(const fx_snapshot *snapshot, const ray *point, const int *tried,
                          int tried_count)
{
    int best = FX_NONE;
    double most = 0;
    for (int l = 0; l < snapshot->light_count; l++) {
        double amount = light_on(point, &snapshot->lights[l]);
        for (int t = 0; t < tried_count; t++)
            amount = tried[t] == l ? 0 : amount;
        if (amount > most)
            most = amount, best = l;
    }
    return best;
}

static ray ray_to_light(const ray *point, const fx_placed_light *placed)
{
    bool is_sun = placed->light.kind == FX_LIGHT_DIRECTIONAL;
    ray towards = *point;
    towards.distance = is_sun ? DBL_MAX : 1;
    for (int k = 0; k < 3; k++)
        towards.direction[k] =
            is_sun ? -placed->direction[k] : placed->position[k] - point->origin[k];
    return towards;
}

/* Whether shadows leave every point with less light than `dark`. Only the brightest few lights of
 * a point are traced, and the rest are taken to reach it. */
static bool is_shut_out(const subject *s, const ray *points, int count, double dark)
{
    const fx_snapshot *snapshot = s->snapshot;
    double left[PROBES];
    int tried[PROBES][MOST_TRACED];
    for (int i = 0; i < count; i++)
        left[i] = all_light_on(&points[i], snapshot);
    for (int round = 0; round < MOST_TRACED; round++) {
        ray rays[PROBES];
        int owners[PROBES], ray_count = 0;
        for (int i = 0; i < count; i++) {
            int l = tried[i][round] = next_brightest(snapshot, &points[i], tried[i], round);
            if (l == FX_NONE || left[i] < dark || snapshot->lights[l].light.casts_no_shadow)
                continue;
            owners[ray_count] = i;
            rays[ray_count++] = ray_to_light(&points[i], &snapshot->lights[l]);
        }
        trace(s, true, rays, ray_count);
        for (int r = 0; r < ray_count; r++) {
            const ray *point = &points[owners[r]];
            const fx_placed_light *placed = &snapshot->lights[tried[owners[r]][round]];
            if (rays[r].distance < ray_to_light(point, placed).distance)
                left[owners[r]] -= light_on(point, placed);
            else if (light_on(point, placed) >= dark)
                return false;
        }
    }
    for (int i = 0; i < count; i++)
        if (left[i] >= dark)
            return false;
    return true;
}

/* Blender exports its lamps some hundreds of times as strong as it shows them, but its glowing
 * surfaces as they are. */
static float emission_for(const fx_snapshot *snapshot, float exposure)
{
    double brightest = 0;
    for (int i = 0; i < snapshot->instance_count; i++)
        for (int c = 0; c < 3; c++)
            brightest = fx_max_real(brightest, snapshot->instances[i].surface->emission[c]);
    bool is_put_out = brightest > 0 && exposure < 1 && brightest * exposure < WELL_LIT / 4;
    return is_put_out ? 1 / exposure : 1;
}

bool fx_meter(const fx_model *model, const fx_snapshot *snapshot, const int *primitives,
              const fx_camera *camera, fx_metering *out)
{
    subject s = {model, snapshot, primitives,
                 calloc((size_t)snapshot->instance_count + 1, sizeof(fx_box))};
    if (!s.bounds)
        return false;
    for (int i = 0; i < snapshot->instance_count; i++)
        s.bounds[i] = fx_instance_bounds(&snapshot->instances[i]);
    ray points[PROBES];
    int count = find_seen_points(&s, camera, points);
    double level = bright_level(snapshot, points, count);
    out->is_shut_out = level > 0 && is_shut_out(&s, points, count, level * DARK_SHARE);
    level = level > 0 ? level : level_at_centre(&s);
    /* Within a few stops, the author's brightness is taken as meant. */
    bool is_as_meant = level == 0 || (level > WELL_LIT / 6 && level < WELL_LIT * 2.5);
    out->exposure = is_as_meant ? 1 : (float)fx_clamp_real(WELL_LIT / level, 1e-12, 1e6);
    out->emission = emission_for(snapshot, out->exposure);
    free(s.bounds);
    return true;
}
