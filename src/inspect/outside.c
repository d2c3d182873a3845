/* Shows a frozen camera's work from a second camera. The frame is first binned from the frozen one,
 * to keep where each vertex fell. The second then draws the scene, tints each triangle by what the
 * first made of it, and adds the frusta. */
#include "inspect/palette.h"
#include "inspect/session.h"

enum { DEEPEST_FRUSTUM = 2, TOO_NEAR = 16 };

typedef struct frozen_draw {
    bool is_mirrored, is_double_sided;
    fx_screen_vertex
        *vertices; /* `unused` has a bit for each side of the frustum that it is past */
} frozen_draw;

typedef struct frustum {
    fx_optics optics;
    double farthest;
    bool is_child;
} frustum;

typedef struct outsider {
    frozen_draw *draws; /* for each instance */
    int frustum_count;
    frustum *frusta;
    const fx_watched *root;
    uint32_t *depths; /* of the picture */
} outsider;

/* ---- From the frozen camera */

static int32_t sides_past(const fx_viewpoint *view, const fx_cluster_vertices *vertices, int v)
{
    const fx_draw *draw = vertices->draw;
    const int64_t divisor = draw->parallel_divisor ? draw->parallel_divisor : vertices->clip[2][v];
    const int low[2] = {view->scissor.left, view->scissor.top};
    const int high[2] = {view->scissor.right, view->scissor.bottom};
    int32_t sides = vertices->clip[2][v] < draw->near ? TOO_NEAR : 0;
    for (int k = 0; k < 2; k++) {
        int64_t across = fx_shl64(vertices->clip[k][v], view->guard_bits);
        sides |= (across < (low[k] * 256 - 128 - view->centre[k]) * divisor) << 2 * k;
        sides |= (across > (high[k] * 256 - 128 - view->centre[k]) * divisor) << (2 * k + 1);
    }
    return sides;
}

static bool keep_vertices(fx_probe *probe, fx_binner *binner, fx_cluster_vertices *vertices)
{
    const fx_watched *w = fx_watched_of(probe);
    const outsider *o = w->session->own;
    if (w != o->root)
        return false;
    fx_screen_vertex *kept =
        o->draws[vertices->draw->source].vertices + vertices->cluster->first_vertex;
    for (int v = 0; v < vertices->cluster->vertex_count; v++) {
        kept[v] = vertices->screen[v];
        kept[v].unused = sides_past(binner->view, vertices, v);
    }
    return false;
}

static const fx_watched *find_root(const fx_session *s)
{
    const fx_watched *w = s->first;
    while (!fx_is_in_last_pass(w))
        w = w->next;
    return w;
}

static void prepare_frozen(fx_session *s, fx_frame *frame)
{
    outsider *o = s->own;
    o->root = find_root(s);
    o->draws = FX_NEW(s->arena, frozen_draw, s->snapshot->instance_count);
    o->frusta = FX_NEW(s->arena, frustum, s->view_count);
    for (int i = 0; !s->arena->failed && i < o->root->view->draw_count; i++) {
        const fx_draw *draw = &o->root->view->draws[i];
        fx_screen_vertex *vertices =
            FX_NEW_RAW(s->arena, fx_screen_vertex, draw->geometry->vertex_count);
        /* A cluster that is culled whole is never projected. */
        for (uint32_t v = 0; vertices && v < draw->geometry->vertex_count; v++)
            vertices[v].unused = TOO_NEAR;
        o->draws[draw->source] =
            (frozen_draw){draw->is_mirrored, draw->finish->double_sided, vertices};
    }
    for (const fx_watched *w = o->root; w && !s->arena->failed; w = w->next) {
        w->view->shadows = NULL;
        if (w->describer.level <= DEEPEST_FRUSTUM)
            o->frusta[o->frustum_count++] =
                (frustum){w->describer.optics, w->describer.farthest, w->parent != NULL};
    }
    fx_skip_tiles(s, frame);
}

/* ---- From outside */

/* 0 for a triangle that the frozen camera kept whole. */
static uint32_t ink_of(const frozen_draw *frozen, const fx_triangle *t)
{
    if (!frozen->vertices)
        return FX_INK_UNSEEN;
    const fx_screen_vertex *v[3];
    for (int k = 0; k < 3; k++)
        v[k] = &frozen->vertices[t->item.first_vertex + fx_corner(t->corners, k)];
    if (v[0]->unused & v[1]->unused & v[2]->unused)
        return FX_INK_UNSEEN;
    if ((v[0]->depth | v[1]->depth | v[2]->depth) < 0)
        return FX_INK_CLIPPED;
    int64_t area = (int64_t)(v[2]->x - v[0]->x) * (v[1]->y - v[0]->y) -
                   (int64_t)(v[1]->x - v[0]->x) * (v[2]->y - v[0]->y);
    /* The binner has turned the corners of a whole triangle to face this camera. */
    bool is_turned = !t->cut && !!(t->corners & FX_SEEN_FROM_BEHIND) != t->item.draw->is_mirrored;
    bool is_back = ((area < 0) != is_turned) != frozen->is_mirrored;
    return is_back && !frozen->is_double_sided && t->item.draw->geometry->corner_count == 3
               ? FX_INK_BACK
               : 0;
}

static void paint_fate(const fx_watched *w, fx_tile *tile, const fx_span *span)
{
    const outsider *o = w->session->own;
    fx_batch *batch = &tile->batch;
    const uint32_t ink = w == o->root ? ink_of(&o->draws[batch->draw->source], span->triangle) : 0;
    for (int lane = span->first; ink && lane < span->first + span->count; lane++) {
        uint32_t shade_q8 = (uint32_t)fx_min(120 + batch->color[1][lane] / 12, 256);
        fx_tint_lane(batch, lane, fx_mix_rgb(0, ink, shade_q8), ink == FX_INK_UNSEEN ? 208 : 150);
    }
}

static void keep_depths(fx_probe *probe, fx_tile *tile)
{
    const fx_watched *w = fx_watched_of(probe);
    const outsider *o = w->session->own;
    const fx_target *target = w->session->target;
    for (int y = tile->top; w == o->root && y < fx_min(tile->top + FX_TILE, target->height); y++)
        for (int x = tile->left; x < fx_min(tile->left + FX_TILE, target->width); x++)
            o->depths[(size_t)y * (size_t)target->width + (size_t)x] =
                tile->depth[fx_slot_at(x, y)];
}

static void prepare_outside(fx_session *s, fx_frame *frame)
{
    outsider *o = s->own;
    o->root = find_root(s);
    o->depths = FX_NEW_RAW(s->arena, uint32_t, s->target->width * s->target->height);
    s->paint_span = paint_fate;
    frame->background = FX_INK_DARK;
    for (int i = 0; i < o->root->view->draw_count; i++) {
        fx_draw *draw = &fx_own_draws(o->root)[i];
        draw->keeps_triangles = true;
        fx_geometry *sky = s->snapshot->instances[draw->source].is_backdrop
                               ? fx_own_geometry(o->root, draw)
                               : NULL;
        if (sky)
            sky->cluster_count = 0;
    }
}

/* ---- Lines */

/* Cuts a line to where a . p + b is not negative. False if nothing is left. */
static bool cut_line(double ends[2][3], const double a[3], double b)
{
    const double heights[2] = {fx_dot(a, ends[0]) + b, fx_dot(a, ends[1]) + b};
    if (heights[0] < 0 && heights[1] < 0)
        return false;
    for (int end = 0; end < 2; end++)
        for (int k = 0; heights[end] < 0 && k < 3; k++)
            ends[end][k] +=
                (ends[!end][k] - ends[end][k]) * heights[end] / (heights[end] - heights[!end]);
    return true;
}

/* From view space to x, y and depth on the screen, within the picture. */
static bool project_line(const fx_optics *optics, double ends[2][3])
{
    if (!cut_line(ends, (const double[]){0, 0, 1}, -optics->near / 64))
        return false;
    for (int end = 0; end < 2; end++) {
        const double z = ends[end][2], scale = optics->focal / (optics->is_parallel ? 1 : z);
        for (int k = 0; k < 2; k++)
            ends[end][k] = optics->centre[k] + ends[end][k] * scale;
        ends[end][2] = optics->is_parallel ? fx_optics_depth(optics, z)
                                           : FX_NEAREST_DEPTH * optics->depth_scale / z;
    }
    return cut_line(ends, (const double[]){1, 0, 0}, 0) &&
           cut_line(ends, (const double[]){0, 1, 0}, 0) &&
           cut_line(ends, (const double[]){-1, 0, 0}, optics->scissor.right) &&
           cut_line(ends, (const double[]){0, -1, 0}, optics->scissor.bottom);
}

/* Where it is hidden, a line is faint and dashed. */
static void draw_line(const fx_session *s, const double from[3], const double to[3], uint32_t ink)
{
    const outsider *o = s->own;
    const fx_target *target = s->target;
    double ends[2][3], rise[3];
    fx_affine_point(&o->root->describer.optics.to_view, from, ends[0]);
    fx_affine_point(&o->root->describer.optics.to_view, to, ends[1]);
    if (!project_line(&o->root->describer.optics, ends))
        return;
    for (int k = 0; k < 3; k++)
        rise[k] = ends[1][k] - ends[0][k];
    const int width = 1 + target->height / 500, is_steep = fabs(rise[1]) > fabs(rise[0]);
    const int length = fx_round_within(fabs(rise[is_steep]), 1, 2 * FX_MAX_PICTURE_SIDE);
    for (int i = 0; i < (length + 1) * width; i++) {
        const int step = i / width, aside = i % width;
        const double share = (double)step / length;
        ptrdiff_t x = fx_round_within(ends[0][0] + rise[0] * share - 0.5 + aside * is_steep, 0,
                                      target->width - 1);
        ptrdiff_t y = fx_round_within(ends[0][1] + rise[1] * share - 0.5 + aside * !is_steep, 0,
                                      target->height - 1);
        bool is_hidden = o->depths[y * target->width + x] > ends[0][2] + rise[2] * share;
        uint32_t share_q8 = !is_hidden ? 256 : step / (4 * width) % 2 ? 0 : 110;
        uint32_t *pixel = &target->pixels[y * target->pitch + x];
        *pixel = 0xff000000u | fx_mix_rgb(*pixel, ink, share_q8);
    }
}

static void find_corner(const fx_optics *optics, const fx_affine *to_world, int corner, double z,
                        double out[3])
{
    const double spread = optics->is_parallel ? 1 : z;
    const double own[3] = {optics->sides[0][corner == 1 || corner == 2] * spread,
                           optics->sides[1][corner >= 2] * spread, z};
    fx_affine_point(to_world, own, out);
}

/* It ends while it is still in sight, and a frame near the eye makes it read as a camera. */
static void draw_frustum(const fx_session *s, const frustum *f)
{
    double away[3];
    for (int k = 0; k < 3; k++)
        away[k] = s->camera.eye[k] - s->camera.target[k];
    const double far = fx_min_real(f->farthest, fx_normalize(away) * (f->is_child ? 0.8 : 0.45));
    const double distances[3] = {0, far / 8, far};
    const uint32_t ink = f->is_child ? FX_INK_CHILD : FX_INK_FRUSTUM;
    fx_affine to_world;
    if (!fx_affine_invert(&f->optics.to_view, &to_world))
        return;
    double corners[3][4][3];
    for (int i = 0; i < 12; i++)
        find_corner(&f->optics, &to_world, i % 4, distances[i / 4], corners[i / 4][i % 4]);
    for (int k = 0; k < 4; k++) {
        draw_line(s, corners[0][k], corners[2][k], ink);
        draw_line(s, corners[1][k], corners[1][(k + 1) % 4], ink);
        draw_line(s, corners[2][k], corners[2][(k + 1) % 4], ink);
    }
}

bool fx_paint_outside(fx_session *s, const fx_camera *outside, fx_error *err)
{
    outsider o = {0};
    s->own = &o;
    s->is_steady = true;
    s->look.samples = 1;
    s->tool = (fx_probe){.projected = keep_vertices};
    s->prepare = prepare_frozen;
    bool ok = fx_session_paint(s, err);
    s->camera = *outside;
    s->look.flaws = 0;
    s->look.fog.density = 0;
    s->tool = (fx_probe){.finished = keep_depths};
    s->prepare = prepare_outside;
    ok = ok && fx_session_paint(s, err);
    for (int i = o.frustum_count - 1; ok && i >= 0; i--)
        draw_frustum(s, &o.frusta[i]);
    s->own = NULL;
    return ok;
}
