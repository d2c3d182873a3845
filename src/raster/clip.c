/* Clips the few primitives that cross the near plane, the guard band or a plane of their draw's,
 * and widens lines and points into triangles. New corners carry weights, not attributes: shading
 * mixes those later. */
#include "raster/bins.h"

enum { PLANE_COUNT = 5, ONE_Q30 = 1 << 30 }; /* a draw's own planes are numbered after those */
enum { MOST_CORNERS = 2 * (3 + PLANE_COUNT + FX_MAX_DRAW_PLANES) };

typedef struct corner {
    int32_t clip[3];
    int32_t weight_q30[2];
    fx_screen_vertex screen; /* a corner of the mesh keeps the place that its neighbours see */
} corner;

FX_INLINE int32_t divisor_of(const fx_draw *draw, const int32_t clip[3])
{
    return draw->parallel_divisor ? draw->parallel_divisor : clip[2];
}

/* Not negative on the side that is kept. */
FX_INLINE int64_t distance_to(int plane, const fx_draw *draw, const int32_t clip[3])
{
    if (plane >= PLANE_COUNT) {
        const fx_clip_plane *own = &draw->planes[plane - PLANE_COUNT];
        int64_t sum = fx_dot2_wrapping(own->normal[0], clip[0], own->normal[1], clip[1]);
        return ((sum + (int64_t)own->normal[2] * clip[2]) >> 32) + own->offset;
    }
    if (plane == 0)
        return (int64_t)clip[2] - draw->near;
    int64_t across = clip[plane & 1];
    return divisor_of(draw, clip) + (plane > 2 ? across : -across);
}

FX_INLINE unsigned planes_outside(const fx_cluster_vertices *vertices, uint32_t v)
{
    const int32_t clip[3] = {vertices->clip[0][v], vertices->clip[1][v], vertices->clip[2][v]};
    unsigned planes = 0;
    FX_UNROLL
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        planes |= (unsigned)(distance_to(plane, vertices->draw, clip) < 0) << plane;
    for (int own = 0; own < vertices->draw->plane_count; own++)
        if (distance_to(PLANE_COUNT + own, vertices->draw, clip) <
            vertices->draw->planes[own].thickness)
            planes |= 1u << (PLANE_COUNT + own);
    return planes;
}

static int32_t mix(int32_t from, int32_t to, int64_t t_q31)
{
    return (int32_t)(from + fx_shr_round64(((int64_t)to - from) * t_q31, 31));
}

/* Always works from the inside out, so both triangles on an edge get the same point. */
static corner crossing(int plane, const fx_draw *draw, const corner *inside, const corner *outside)
{
    int64_t before = distance_to(plane, draw, inside->clip),
            after = distance_to(plane, draw, outside->clip);
    int64_t t_q31 = (before << 31) / (before - after);
    corner c = {.screen.depth = -1};
    for (int i = 0; i < 3; i++)
        c.clip[i] = mix(inside->clip[i], outside->clip[i], t_q31);
    for (int i = 0; i < 2; i++)
        c.weight_q30[i] = mix(inside->weight_q30[i], outside->weight_q30[i], t_q31);
    return c;
}

/* Sutherland and Hodgman's method. Two corners are a line, which is not closed. */
static int clip_to(int plane, const fx_draw *draw, const corner *in, int count, corner *out)
{
    int kept = 0;
    for (int i = 0; i < count && kept + 2 <= MOST_CORNERS; i++) {
        const corner *a = &in[i], *b = &in[i + 1 < count ? i + 1 : 0];
        bool keeps_a = distance_to(plane, draw, a->clip) >= 0,
             keeps_b = distance_to(plane, draw, b->clip) >= 0;
        if (keeps_a)
            out[kept++] = *a;
        if (keeps_a != keeps_b && (count > 2 || i == 0))
            out[kept++] = keeps_a ? crossing(plane, draw, a, b) : crossing(plane, draw, b, a);
    }
    return kept;
}

static void project(const fx_viewpoint *view, const fx_draw *draw, corner *c)
{
    c->clip[2] = fx_max(c->clip[2], draw->near); /* rounding may have left it a step outside */
    int64_t divisor = divisor_of(draw, c->clip);
    int32_t place[2];
    for (int i = 0; i < 2; i++) {
        int64_t twice = fx_shl64(c->clip[i], view->guard_bits + 1) / divisor;
        place[i] = view->centre[i] + (int32_t)fx_limit64((twice + 1) >> 1, view->guard_bits);
    }
    int64_t depth = draw->parallel_divisor ? FX_NEAREST_DEPTH - c->clip[2]
                                           : fx_power2(30 + draw->depth_bits) / divisor;
    c->screen = (fx_screen_vertex){place[0], place[1], (int32_t)depth, 0};
}

static void bin_fan(fx_binner *binner, const fx_cluster_vertices *vertices, uint32_t corners,
                    const corner *polygon, int count)
{
    for (int i = 2; i < count; i++) {
        const corner *piece[3] = {&polygon[0], &polygon[i - 1], &polygon[i]};
        const fx_screen_vertex *screen[3];
        fx_cut cut;
        for (int k = 0; k < 3; k++) {
            screen[k] = &piece[k]->screen;
            memcpy(cut.weight_q30[k], piece[k]->weight_q30, sizeof cut.weight_q30[k]);
        }
        fx_bin_triangle(binner, vertices, screen, corners, &cut);
    }
}

/* A line is widened along the axis that it follows less, so it has one pixel at each step. */
static void bin_stroke(fx_binner *binner, const fx_cluster_vertices *vertices, uint32_t corners,
                       const corner *ends, int count)
{
    corner quad[4] = {ends[0], ends[count - 1], ends[count - 1], ends[0]};
    int32_t half = binner->view->line_width / 2 * (count == 1 ? 2 : 1);
    bool is_steep = fx_abs64(quad[1].screen.y - quad[0].screen.y) >
                    fx_abs64(quad[1].screen.x - quad[0].screen.x);
    for (int i = 0; i < 4; i++) {
        *(is_steep ? &quad[i].screen.x : &quad[i].screen.y) += i < 2 ? half : -half;
        if (count == 1)
            quad[i].screen.x += i == 0 || i == 3 ? -half : half;
    }
    bin_fan(binner, vertices, corners, quad, 4);
}

static void clip_and_bin(fx_binner *binner, const fx_cluster_vertices *vertices, uint32_t corners)
{
    const fx_draw *draw = vertices->draw;
    unsigned outside_any = 0, outside_all = ~0u;
    FX_UNROLL
    for (int k = 0; k < 3; k++) {
        unsigned planes = planes_outside(vertices, fx_corner(corners, k));
        outside_any |= planes;
        outside_all &= planes;
    }
    if (outside_all)
        return;
    corner polygons[2][MOST_CORNERS], *polygon = polygons[0];
    int count = draw->geometry->corner_count;
    for (int k = 0; k < 3; k++) {
        uint32_t v = fx_corner(corners, k);
        polygon[k] = (corner){{vertices->clip[0][v], vertices->clip[1][v], vertices->clip[2][v]},
                              {k == 1 ? ONE_Q30 : 0, k == 2 ? ONE_Q30 : 0},
                              vertices->screen[v]};
    }
    for (int plane = 0; outside_any >> plane; plane++) {
        if (!(outside_any >> plane & 1))
            continue;
        corner *clipped = polygons[polygon == polygons[0]];
        count = clip_to(plane, draw, polygon, count, clipped);
        polygon = clipped;
    }
    for (int k = 0; k < count; k++)
        if (polygon[k].screen.depth < 0)
            project(binner->view, draw, &polygon[k]);
    if (draw->geometry->corner_count == 3)
        bin_fan(binner, vertices, corners, polygon, count);
    else if (count > 0)
        bin_stroke(binner, vertices, corners, polygon, count);
}

void fx_bin_primitive(fx_binner *binner, const fx_cluster_vertices *vertices, uint32_t corners)
{
    const fx_screen_vertex *screen[3];
    for (int k = 0; k < 3; k++)
        screen[k] = &vertices->screen[fx_corner(corners, k)];
    bool is_whole = (screen[0]->depth | screen[1]->depth | screen[2]->depth) >= 0;
    if (is_whole && vertices->draw->geometry->corner_count == 3)
        fx_bin_triangle(binner, vertices, screen, corners, NULL);
    else
        clip_and_bin(binner, vertices, corners);
}
