/* An opening is not cut by the near plane, or the room behind it would flash into sight as the eye
 * went through. It is clipped in doubles to the sides of the picture alone, which meet at the eye,
 * and whatever is nearer than the near plane gets one depth, in front of everything. An eye in its
 * very plane is taken to be a hair in front. */
#include "scene/aperture.h"

#include "base/fixed.h"

enum { SIDE_COUNT = 4, MOST_PLANES = SIDE_COUNT + FX_MAX_VIEW_PLANES + 1 };
enum { MOST_CORNERS = 2 * (4 + MOST_PLANES) };

#define HAIR 1e-7 /* of the opening's size */
#define FOREMOST_DEPTH (FX_NEAREST_DEPTH + (1 << 20))

/* An opening wins over a wall that it lies on, by this share of its depth and of a pixel. */
#define BIAS_SHARE 0x1p-15
#define BIAS_PIXELS (1.0 / 128)

typedef struct polygon {
    int count;
    double corners[MOST_CORNERS][3];
} polygon;

typedef struct projector {
    const fx_optics *optics;
    fx_affine to_view;
    int plane_count;
    fx_plane planes[MOST_PLANES];
    double depth_bias;
    fx_arena *arena;
    int triangle_count;
    fx_screen_vertex (*triangles)[3];
    fx_projected_aperture *out;
} projector;

bool fx_may_see_portal(const fx_optics *optics, const fx_portal *portal, fx_box *box)
{
    fx_plane plane = fx_portal_plane(portal);
    double height = fx_dot(portal->to_local.m[2], optics->eye) + portal->to_local.m[2][3];
    if (optics->is_parallel ? fx_optics_plane(optics, &plane).normal[2] > -1e-9
                            : !fx_is_in_front(portal, height))
        return false;
    /* The box is thickened, so that one which holds the eye is not lost to rounding. */
    fx_box thick = portal->aperture->bounds;
    thick.min[2] = -HAIR * fx_aperture_size(portal->aperture);
    fx_affine to_view = fx_affine_mul(&optics->to_view, &portal->world);
    *box = fx_box_transformed(&thick, &to_view);
    return box->max[2] < 1e60 && fx_optics_may_see(optics, &thick, &to_view);
}

/* Crossings are found from above the plane, so both sides of an edge get the same point. */
static void split(const polygon *in, const fx_plane *plane, polygon *above, polygon *below)
{
    above->count = below->count = 0;
    for (int i = 0; i < in->count && i < MOST_CORNERS / 2; i++) {
        const double *ends[2] = {in->corners[i], in->corners[(i + 1) % in->count]};
        double heights[2] = {fx_plane_height(plane, ends[0]), fx_plane_height(plane, ends[1])};
        int from = heights[0] < 0;
        polygon *side = from ? below : above;
        memcpy(side->corners[side->count++], ends[0], sizeof in->corners[0]);
        if ((heights[1] < 0) == from)
            continue;
        double t = heights[from] / (heights[from] - heights[!from]);
        for (int k = 0; k < 3; k++)
            above->corners[above->count][k] = below->corners[below->count][k] =
                ends[from][k] + t * (ends[!from][k] - ends[from][k]);
        above->count++, below->count++;
    }
}

static fx_screen_vertex project(const projector *p, const double point[3], bool is_too_near)
{
    const fx_optics *optics = p->optics;
    double divisor = optics->is_parallel ? 1 : fx_max_real(point[2], 1e-200);
    int32_t place[2];
    for (int k = 0; k < 2; k++) {
        double across = fx_clamp_real(point[k] / divisor, optics->sides[k][0], optics->sides[k][1]);
        place[k] = fx_round_within((optics->centre[k] - 0.5 + across * optics->focal) * 256,
                                   -(1 << 22), 1 << 22);
    }
    double depth = fx_optics_depth(optics, point[2]);
    depth += p->depth_bias + (optics->is_parallel ? 0 : depth * BIAS_SHARE);
    return (fx_screen_vertex){
        place[0], place[1],
        is_too_near ? FOREMOST_DEPTH : fx_round_within(depth, 1, FOREMOST_DEPTH), 0};
}

static void add_triangle(projector *p, const fx_screen_vertex v[3])
{
    const int32_t x[3] = {v[0].x, v[1].x, v[2].x}, y[3] = {v[0].y, v[1].y, v[2].y};
    fx_rect own = fx_rect_overlap(fx_triangle_pixels(x, y), p->optics->scissor),
            *all = &p->out->pixels;
    int64_t twice_area =
        fx_abs64(fx_edge_at(x, y, 0, 0, 0).value + fx_edge_at(x, y, 1, 0, 0).value +
                 fx_edge_at(x, y, 2, 0, 0).value);
    if (!twice_area || own.left >= own.right || own.top >= own.bottom || p->arena->failed)
        return;
    p->triangles =
        fx_arena_grow(p->arena, p->triangles, (size_t)p->triangle_count, sizeof *p->triangles);
    if (!p->triangles)
        return;
    memcpy(p->triangles[p->triangle_count++], v, sizeof *p->triangles);
    *all = (fx_rect){fx_min(all->left, own.left), fx_min(all->top, own.top),
                     fx_max(all->right, own.right), fx_max(all->bottom, own.bottom)};
    p->out->area += (double)twice_area / (2 * 256 * 256);
}

static void add_fan(projector *p, const polygon *fan, bool is_too_near)
{
    fx_screen_vertex v[3] = {0};
    for (int i = 0; i < fan->count; i++) {
        v[1] = v[2];
        v[i ? 2 : 0] = project(p, fan->corners[i], is_too_near);
        if (i >= 2)
            add_triangle(p, v);
    }
}

static void clip_and_add(projector *p, const double triangle[3][2])
{
    polygon polygons[2], cut_off, *kept = polygons;
    kept->count = 3;
    cut_off.count = 0;
    for (int k = 0; k < 3; k++)
        fx_affine_point(&p->to_view, (const double[]){triangle[k][0], triangle[k][1], 0},
                        kept->corners[k]);
    for (int i = 0; i <= p->plane_count; i++) {
        const fx_plane near = {{0, 0, 1}, -p->optics->near, 0};
        polygon *next = &polygons[kept == polygons];
        split(kept, i < p->plane_count ? &p->planes[i] : &near, next, &cut_off);
        kept = next;
    }
    add_fan(p, kept, false);
    if (!p->optics->is_parallel)
        add_fan(p, &cut_off, true);
}

static void list_planes(projector *p)
{
    const fx_optics *optics = p->optics;
    for (int side = 0; side < SIDE_COUNT; side++) {
        double inward = side & 1 ? -1 : 1, bound = -inward * optics->sides[side / 2][side & 1];
        fx_plane *plane = &p->planes[p->plane_count++];
        plane->normal[side / 2] = inward;
        *(optics->is_parallel ? &plane->offset : &plane->normal[2]) = bound;
    }
    for (int i = 0; i < optics->plane_count; i++) {
        p->planes[p->plane_count] = optics->planes[i];
        p->planes[p->plane_count++].offset += optics->planes[i].slack;
    }
}

/* How much the depth of a plane in view space changes from one pixel to the next, at most. */
static double depth_slope(const fx_optics *optics, const fx_plane *plane)
{
    double rise = (fabs(plane->normal[0]) + fabs(plane->normal[1])) * optics->depth_scale;
    return optics->is_parallel
               ? rise / (optics->focal * fabs(plane->normal[2]))
               : rise * FX_NEAREST_DEPTH / (optics->focal * fx_max_real(plane->offset, 1e-200));
}

bool fx_project_aperture(const fx_optics *optics, const fx_portal *portal, fx_arena *arena,
                         fx_opening_view *opening, fx_projected_aperture *out)
{
    fx_box box;
    if (!fx_may_see_portal(optics, portal, &box))
        return false;
    const fx_aperture *aperture = portal->aperture;
    projector p = {.optics = optics, .arena = arena, .out = out};
    double height = fx_dot(portal->to_local.m[2], optics->eye) + portal->to_local.m[2][3];
    double retreat = fx_min_real(height - HAIR * fx_aperture_size(aperture), 0);
    fx_affine placement =
        fx_affine_shift((const double[]){0, 0, optics->is_parallel ? 0 : retreat});
    placement = fx_affine_mul(&portal->world, &placement);
    p.to_view = fx_affine_mul(&optics->to_view, &placement);
    list_planes(&p);

    fx_plane in_world = fx_portal_plane(portal), plane = fx_optics_plane(optics, &in_world);
    p.depth_bias = 4 + depth_slope(optics, &plane) * BIAS_PIXELS;
    double pixel = (optics->is_parallel ? 1 : box.max[2]) / optics->focal;
    *out = (fx_projected_aperture){
        .pixels = {INT32_MAX, INT32_MAX, 0, 0},
        .distance = fx_max_real(plane.offset, 0),
        .slack = 2 * (pixel * BIAS_PIXELS + (optics->is_parallel ? 0 : box.max[2] * BIAS_SHARE))};
    for (int t = 0; t < aperture->triangle_count; t++)
        clip_and_add(&p, aperture->triangles[t]);
    opening->triangle_count = p.triangle_count;
    opening->triangles = (const fx_screen_vertex(*)[3])p.triangles;
    return p.triangle_count && !arena->failed;
}
