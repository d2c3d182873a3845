#include "scene/shadow_bounds.h"

#include "raster/faces.h"

/* A lamp is drawn this share of the way to the eye, so that one that lies in a wall is on the side
 * that is seen, in every frame. */
#define LAMP_NUDGE 0x1p-13

#define WIDEST_BOUNDED_CONE 1.4

fx_corners8 fx_corners_of(const fx_box *box, const fx_affine *placement)
{
    fx_corners8 corners;
    for (int r = 0; r < 3; r++) {
        const double *row = placement->m[r];
        for (int i = 0; i < 8; i++)
            corners.at[i][r] = row[0] * (i & 1 ? box->max : box->min)[0] +
                               row[1] * (i & 2 ? box->max : box->min)[1] +
                               row[2] * (i & 4 ? box->max : box->min)[2] + row[3];
    }
    return corners;
}

/* The pixels, along one axis, of the hull of points that are given as x and w. One with w at or
 * below 0 is reached through infinity, to one side of the others or to both. */
static void bound_axis(const fx_optics *optics, int axis, double (*points)[3], int count,
                       int *first, int *end)
{
    double low = DBL_MAX, high = -DBL_MAX;
    for (int i = 0; i < count; i++) {
        if (points[i][2] > 0) {
            double place = fx_clamp_real(points[i][axis] / points[i][2], -1e30, 1e30);
            low = fx_min_real(low, place), high = fx_max_real(high, place);
        }
    }
    bool is_ahead = low <= high, goes_lower = false, goes_higher = false;
    for (int i = 0; is_ahead && i < count; i++) {
        goes_lower |= points[i][2] <= 0 && points[i][axis] <= low * points[i][2];
        goes_higher |= points[i][2] <= 0 && points[i][axis] >= high * points[i][2];
    }
    if (!goes_lower)
        *first = fx_round_within(low * optics->focal + optics->centre[axis] - 2, *first, *end);
    if (!goes_higher)
        *end = fx_round_within(high * optics->focal + optics->centre[axis] + 2, *first, *end);
}

/* Of the hull of some points, which it overwrites. After `finite_count` they are directions. */
static fx_rect pixels_of(const fx_optics *optics, double (*points)[3], int count, int finite_count,
                         fx_rect within)
{
    for (int i = 0; optics->is_parallel && i < count; i++)
        points[i][2] = i < finite_count;
    bound_axis(optics, 0, points, count, &within.left, &within.right);
    if (within.left < within.right)
        bound_axis(optics, 1, points, count, &within.top, &within.bottom);
    return within;
}

/* Keeps what is beyond `apex` along `a` times `across` plus `b` times `ahead`, less `slack`. */
static void add_plane(fx_bound *bound, const double apex[3], double a, const double across[3],
                      double b, const double ahead[3], double slack)
{
    double *plane = bound->planes[bound->plane_count++];
    for (int k = 0; k < 3; k++)
        plane[k] = a * across[k] + b * ahead[k];
    plane[3] = slack - fx_dot(plane, apex);
}

/* Given axes[2]. The first is across the line of sight, so the second cuts depth most closely. */
static void complete_axes(double axes[3][3], const double sight[3])
{
    const double *const others[] = {sight, (const double[]){1, 0, 0}, (const double[]){0, 1, 0}};
    for (int i = 0; i < 3; i++) {
        fx_cross(axes[2], others[i], axes[0]);
        if (fx_normalize(axes[0]) > 1e-6 * sqrt(fx_dot(others[i], others[i])))
            break;
    }
    fx_cross(axes[2], axes[0], axes[1]);
}

fx_view_lamp fx_lamp_in_view(const fx_optics *optics, const fx_placed_light *placed)
{
    const fx_light *light = &placed->light;
    fx_view_lamp lamp = {.reach.pixels = optics->scissor};
    double axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, direction[3];
    fx_affine_vector(&optics->to_view, placed->direction, direction);
    fx_normalize(direction);
    if (light->kind == FX_LIGHT_DIRECTIONAL) {
        for (int k = 0; k < 3; k++)
            lamp.place[k] = -direction[k];
        return lamp;
    }
    fx_affine_point(&optics->to_view, placed->position, lamp.place);
    lamp.place[3] = 1;
    lamp.range = light->range * 1.01;
    if (light->kind == FX_LIGHT_SPOT && light->outer_angle < WIDEST_BOUNDED_CONE) {
        double slope = fx_tan(light->outer_angle + 0.02);
        memcpy(axes[2], direction, sizeof direction);
        complete_axes(axes, lamp.place);
        for (int side = 0; side < 4; side++)
            add_plane(&lamp.reach, lamp.place, side & 1 ? 1 : -1, axes[side / 2], slope, axes[2],
                      0);
    }
    if (lamp.range > 0) {
        fx_box box = {{-lamp.range, -lamp.range, -lamp.range},
                      {lamp.range, lamp.range, lamp.range}};
        fx_affine shift = fx_affine_shift(lamp.place);
        fx_corners8 corners = fx_corners_of(&box, &shift);
        lamp.reach.pixels = pixels_of(optics, corners.at, 8, 8, optics->scissor);
        for (int side = lamp.reach.plane_count; side < 6; side++)
            add_plane(&lamp.reach, lamp.place, side & 1 ? 1 : -1, axes[side / 2], 0, axes[2],
                      lamp.range);
    }
    for (int k = 0; k < 3 && !optics->is_parallel; k++)
        lamp.place[k] *= 1 - LAMP_NUDGE;
    if (optics->is_parallel)
        lamp.place[2] -= 1 / (16 * optics->focal);
    return lamp;
}

static bool is_out_of_reach(const fx_view_lamp *lamp, const fx_corners8 *corners)
{
    for (int p = 0; p < lamp->reach.plane_count; p++) {
        const double *plane = lamp->reach.planes[p];
        int i = 0;
        while (i < 8 && fx_dot(plane, corners->at[i]) + plane[3] < 0)
            i++;
        if (i == 8)
            return true;
    }
    return false;
}

/* The wall that the middle of a shadow meets first, of those that all its rays head out through. */
static const fx_plane *wall_ahead(const fx_walls *walls, double rays[16][3])
{
    const fx_plane *first = NULL;
    double least = DBL_MAX;
    for (const fx_plane *wall = walls->planes; wall < walls->planes + walls->count; wall++) {
        double fall = -fx_dot(wall->normal, rays[8]) - fx_dot(wall->normal, rays[15]);
        double height =
            fx_dot(wall->normal, rays[0]) + fx_dot(wall->normal, rays[7]) + 2 * wall->offset;
        bool leaves = fall > 0 && height < least * fall;
        for (int i = 8; i < 16 && leaves; i++)
            leaves = -fx_dot(wall->normal, rays[i]) > fall / 64;
        if (leaves)
            first = wall, least = height / fall;
    }
    return first;
}

/* The shadow is within the hull of the corners, and of where their rays end. */
static fx_rect shadow_pixels(const fx_optics *optics, const fx_view_lamp *lamp,
                             const fx_corners8 *corners, const fx_walls *walls)
{
    double rays[16][3]; /* each corner, and then the way that each one's shadow goes */
    memcpy(rays, corners->at, sizeof corners->at);
    for (int i = 0; i < 8; i++)
        for (int k = 0; k < 3; k++)
            rays[8 + i][k] = corners->at[i][k] * lamp->place[3] - lamp->place[k];
    const fx_plane *wall = wall_ahead(walls, rays);
    bool is_within = !wall;
    for (int i = 0; wall && i < 8; i++) {
        double height = fx_dot(wall->normal, rays[i]) + wall->offset;
        double length = fx_max_real(height, 0) / -fx_dot(wall->normal, rays[8 + i]);
        is_within |= height >= 0;
        for (int k = 0; k < 3; k++)
            rays[8 + i][k] = rays[i][k] + length * rays[8 + i][k];
    }
    return is_within ? pixels_of(optics, rays, 16, wall ? 16 : 8, lamp->reach.pixels)
                     : (fx_rect){0};
}

/* A pyramid from the lamp, or a prism from a sun, cut off before the caster. There is none for a
 * lamp that is among the corners. Returns the least distance from the lamp along its axis. */
static double add_pyramid(const fx_optics *optics, const fx_view_lamp *lamp,
                          const fx_corners8 *corners, fx_bound *out)
{
    const bool is_sun = lamp->place[3] == 0;
    double centre[3], apex[3], axes[3][3], diagonal[3];
    for (int k = 0; k < 3; k++) {
        centre[k] = (corners->at[0][k] + corners->at[7][k]) / 2;
        diagonal[k] = corners->at[7][k] - corners->at[0][k];
        apex[k] = is_sun ? centre[k] : lamp->place[k];
        axes[2][k] = centre[k] * lamp->place[3] - lamp->place[k];
    }
    fx_normalize(axes[2]);
    complete_axes(axes, optics->is_parallel ? (const double[]){0, 0, 1} : centre);
    /* More than snapping to sub-pixels can move a vertex. */
    double size = sqrt(fx_dot(diagonal, diagonal));
    double margin = size / 4096 + (optics->is_parallel ? 1 : size + sqrt(fx_dot(centre, centre))) /
                                      (32 * optics->focal);
    double low[3] = {DBL_MAX, DBL_MAX, DBL_MAX}, high[2] = {-DBL_MAX, -DBL_MAX};
    for (int i = 0; i < 8; i++) {
        const double *p = corners->at[i],
                     from[3] = {p[0] - apex[0], p[1] - apex[1], p[2] - apex[2]};
        double ahead = fx_dot(from, axes[2]);
        if (!is_sun && !(ahead > 4 * margin))
            return 0;
        double scale = is_sun ? 1 : 1 / ahead;
        for (int k = 0; k < 2; k++) {
            double across = fx_dot(from, axes[k]) * scale;
            double doubt = margin * scale * (is_sun ? 1 : 2 + 2 * fabs(across));
            low[k] = fx_min_real(low[k], across - doubt);
            high[k] = fx_max_real(high[k], across + doubt);
        }
        low[2] = fx_min_real(low[2], ahead - margin);
    }
    for (int k = 1; k >= 0; k--) {
        add_plane(out, apex, 1, axes[k], is_sun ? 0 : -low[k], axes[2], is_sun ? -low[k] : 0);
        add_plane(out, apex, -1, axes[k], is_sun ? 0 : high[k], axes[2], is_sun ? high[k] : 0);
    }
    add_plane(out, apex, 0, axes[0], 1, axes[2], -low[2]);
    if (lamp->range > 0)
        add_plane(out, apex, 0, axes[0], -1, axes[2], lamp->range);
    return low[2];
}

bool fx_bound_shadow(const fx_optics *optics, const fx_view_lamp *lamp, const fx_corners8 *corners,
                     const fx_walls *walls, fx_bound *out)
{
    if (is_out_of_reach(lamp, corners))
        return false;
    out->pixels = shadow_pixels(optics, lamp, corners, walls);
    out->plane_count = 0;
    if (fx_rect_is_empty(out->pixels))
        return false;
    double distance = add_pyramid(optics, lamp, corners, out);
    return !(lamp->range > 0 && distance > lamp->range);
}

bool fx_bound_may_hold_eye(const fx_optics *optics, const fx_bound *bound)
{
    /* The last of six is the lamp's range, which volumes go on beyond. */
    bool may_hold = true;
    for (int p = 0; p < fx_min(bound->plane_count, FX_REGION_SIDES - 1); p++)
        may_hold &= optics->is_parallel ? bound->planes[p][2] < 1e-6 : bound->planes[p][3] >= 0;
    return may_hold;
}

/* A plane is linear in the pixel and its depth, once it is divided by z in perspective. */
static fx_half_space quantize_plane(const fx_optics *optics, const double plane[4])
{
    const double width = optics->scissor.right + 64, height = optics->scissor.bottom + 64;
    double dx = plane[0] / optics->focal, dy = plane[1] / optics->focal;
    double offset = dx * (0.5 - optics->centre[0]) + dy * (0.5 - optics->centre[1]), per_depth;
    if (optics->is_parallel) {
        per_depth = -plane[2] / optics->depth_scale;
        offset += plane[3] + plane[2] * optics->depth_origin - per_depth * FX_NEAREST_DEPTH;
    } else {
        per_depth = plane[3] / (FX_NEAREST_DEPTH * optics->depth_scale);
        offset += plane[2];
    }
    double size = fabs(dx) * width + fabs(dy) * height + fabs(offset) + fabs(per_depth) * 0x1p32;
    double scale = 0x1p30 / fx_max_real(size, 1e-200), rounding = (width + height) / 2 + 4;
    return (fx_half_space){fx_round_within(dx * scale, -INT32_MAX, INT32_MAX),
                           fx_round_within(dy * scale, -INT32_MAX, INT32_MAX),
                           fx_round_within(per_depth * scale * 0x1p32, -INT32_MAX, INT32_MAX),
                           fx_round_within(offset * scale + rounding, -INT32_MAX, INT32_MAX)};
}

fx_region fx_quantize_bound(const fx_optics *optics, const fx_bound *bound)
{
    fx_region region = {.pixels = bound->pixels, .side_count = bound->plane_count};
    for (int p = 0; p < bound->plane_count; p++)
        region.sides[p] = quantize_plane(optics, bound->planes[p]);
    return region;
}
