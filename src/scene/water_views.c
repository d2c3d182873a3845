/* The views that water needs.
 *
 * Each side of the surface that the eye can see samples two earlier passes. One has the same camera
 * and keeps only what is beyond the surface, so nothing on the eye's side can leak into it. The
 * other is mirrored in the surface, and keeps only what is on the eye's side. */
#include "base/fixed.h"
#include "raster/faces.h"
#include "scene/describe_water.h"
#include "scene/shape.h"

enum { ABOVE, BELOW, BOTH_SIDES = -1 };
enum { DEEPEST_LEVEL = 2, MOST_PORTALS = 4 }; /* of portals round water, and within its views */

#define WINDOW_REACH 3   /* of the eye's depth: 1.1 in a calm, and more under steep waves */
#define SWAY_REACH 0.006 /* of the picture's height */

bool fx_water_hides(const fx_describer *d, const fx_instance *instance)
{
    const fx_water *own = d->for_water;
    if (instance->is_backdrop)
        return d->is_submerged;
    return instance->water &&
           fabs(instance->water->origin[1] - own->origin[1]) <= own->swell.height;
}

/* ---- Where the eye is */

static double surface_at(const fx_water *water, double x, double z)
{
    return water->origin[1] +
           fx_swell_height(&water->swell,
                           (const double[]){x - water->origin[0], z - water->origin[2]});
}

static bool is_over(const fx_water *water, const double point[3])
{
    const fx_box *box = &water->bounds;
    return point[0] > box->min[0] && point[0] < box->max[0] && point[2] > box->min[2] &&
           point[2] < box->max[2] && point[1] > box->min[1];
}

/* How far the near plane reaches from the eye, and the triangles may be from the true waves. */
static double crossing_reach(const fx_describer *d, const fx_water *water)
{
    double cut = d->optics.near < d->nearest ? 0 : d->optics.near; /* it may stop short of all */
    return 1.1 * cut / fx_optics_least_z(&d->optics, 1) + 0.3 * water->swell.height;
}

static int side_seen(const fx_describer *d, const fx_water *water)
{
    const fx_optics *optics = &d->optics;
    if (optics->is_parallel)
        return optics->to_view.m[2][1] > 0 ? BELOW : ABOVE;
    const double *eye = optics->eye;
    double height = eye[1] - surface_at(water, eye[0], eye[2]);
    return fabs(height) < crossing_reach(d, water) ? BOTH_SIDES : height < 0 ? BELOW : ABOVE;
}

/* ---- Passes */

static void add_to_rect(const fx_optics *optics, const double point[3], double low[2],
                        double high[2])
{
    for (int k = 0; k < 2; k++) {
        double at =
            optics->centre[k] + optics->focal * point[k] / (optics->is_parallel ? 1 : point[2]);
        low[k] = fx_min_real(low[k], at), high[k] = fx_max_real(high[k], at);
    }
}

/* The texels of a shrunken picture that a box covers, with a margin for the distortion. */
static fx_rect texels_of(const fx_optics *optics, const fx_box *box, int shrink)
{
    double corners[8][3], low[2] = {DBL_MAX, DBL_MAX}, high[2] = {-DBL_MAX, -DBL_MAX};
    for (int i = 0; i < 8; i++) {
        for (int k = 0; k < 3; k++)
            corners[i][k] = i >> k & 1 ? box->max[k] : box->min[k];
        fx_affine_point(&optics->to_view, corners[i], corners[i]);
    }
    for (int i = 0; i < 24; i++) {
        const double *from = corners[i / 3], *to = corners[i / 3 ^ 1 << i % 3];
        if (from[2] < optics->near)
            continue;
        double share = to[2] < optics->near ? (from[2] - optics->near) / (from[2] - to[2]) : 1,
               end[3];
        for (int k = 0; k < 3; k++)
            end[k] = from[k] + share * (to[k] - from[k]);
        end[2] = fx_max_real(end[2], optics->near);
        add_to_rect(optics, end, low, high);
    }
    const fx_rect *within = &optics->scissor;
    const double margin = 2 + (within->bottom - within->top) / 60.0;
    return (fx_rect){
        fx_round_within(low[0] - margin, within->left, within->right) >> shrink,
        fx_round_within(low[1] - margin, within->top, within->bottom) >> shrink,
        (fx_round_within(high[0] + margin, within->left, within->right) + shrink) >> shrink,
        (fx_round_within(high[1] + margin, within->top, within->bottom) + shrink) >> shrink};
}

static fx_hdr_image *make_image(fx_arena *arena, fx_rect drawn)
{
    fx_hdr_image *image = FX_NEW(arena, fx_hdr_image, 1);
    if (!image)
        return NULL;
    /* A filter reads one texel past each edge, and gives it no weight. */
    *image = (fx_hdr_image){
        .width = drawn.right, .height = drawn.bottom, .pitch = (drawn.right + 15) / 8 * 8};
    image->texels = fx_arena_alloc_raw(arena, (size_t)image->pitch * (size_t)(drawn.bottom + 1),
                                       sizeof *image->texels);
    return image->texels ? image : NULL;
}

static bool enter_at_level(const fx_describer *d, const fx_water *water, fx_viewpoint *view)
{
    if (!fx_describe_immersion(d, water, view))
        return false;
    fx_plane level = fx_water_level(water, -1);
    level = fx_optics_plane(&d->optics, &level);
    view->air->fog = NULL;
    view->air->box_count = 0;
    view->air->has_entry = level.offset < 0;
    fx_describe_depth_plane(&d->optics, &level, &view->air->entry);
    return true;
}

static const fx_look *without_shadows(const fx_describer *d)
{
    fx_look *look = fx_arena_copy(d->arena, d->look, 1, sizeof *look);
    if (look)
        look->shadows = false;
    return look;
}

/* Makes the window's image, unless memory runs out. */
static void add_pass(const fx_describer *d, const fx_draw *reader, int side, bool is_mirrored,
                     fx_image_window *window)
{
    const fx_water *water = d->snapshot->instances[reader->source].water;
    if (fx_rect_is_empty(window->drawn))
        return;
    const double way = (side == BELOW) == is_mirrored ? -1 : 1, level = water->origin[1];
    fx_describer child = *d;
    child.for_water = water;
    child.is_submerged = way < 0;
    if (water->quality == FX_WATER_FAST && !(child.look = without_shadows(d)))
        return;
    if (is_mirrored)
        fx_optics_move(&child.optics,
                       &(fx_affine){{{1, 0, 0, 0}, {0, -1, 0, 2 * level}, {0, 0, 1, 0}}});
    child.optics.focal = ldexp(child.optics.focal, -window->shrink);
    for (int k = 0; k < 2; k++)
        child.optics.centre[k] = ldexp(child.optics.centre[k], -window->shrink);
    fx_optics_narrow(&child.optics, window->drawn);
    /* Waves lay bare, and cover, a band round the level. */
    double overlap = water->swell.height * (is_mirrored ? 0.6 : 1);
    fx_optics_add_plane(&child.optics, &(fx_plane){{0, way, 0}, overlap - way * level, 0});

    fx_pass pass = {.image = make_image(d->arena, window->drawn),
                    .reader = d->level ? NULL : reader};
    fx_gauge *height = FX_NEW(d->arena, fx_gauge, 1);
    fx_sight sight;
    if (d->arena->failed || !fx_describe_views(&child, &pass.view, MOST_PORTALS) ||
        !fx_describe_air(&child, &pass.view, &sight) ||
        (child.is_submerged && !enter_at_level(&child, water, &pass.view)))
        return;
    fx_plane beyond = fx_water_level(water, way);
    fx_describe_gauge(&sight, &beyond, false, height);
    pass.height = height;
    d->passes->passes[d->passes->count++] = pass;
    window->image = pass.image;
}

/* From below, a ray gets out only where it is steep. This is a box round that part of the surface.
 */
static fx_box window_overhead(const fx_describer *d, const fx_water *water, fx_box box)
{
    const double *eye = d->optics.eye;
    const double reach = WINDOW_REACH * (fabs(water->origin[1] - eye[1]) + water->swell.height);
    for (int k = 0; k < 3 && !d->optics.is_parallel; k += 2) {
        box.min[k] = fx_clamp_real(eye[k] - reach, box.min[k], box.max[k]);
        box.max[k] = fx_clamp_real(eye[k] + reach, box.min[k], box.max[k]);
    }
    return box;
}

static bool add_passes(const fx_describer *d, const fx_draw *draw, int shrink,
                       fx_water_finish *finish)
{
    const fx_instance *instance = &d->snapshot->instances[draw->source];
    if (!d->passes || d->for_water || d->level > DEEPEST_LEVEL ||
        instance->water->quality == FX_WATER_CHEAP)
        return true;
    const fx_box whole = fx_instance_bounds(instance);
    for (int side = ABOVE; side <= BELOW; side++) {
        if (finish->only_side == !side || d->passes->count + 2 > FX_MAX_WATER_PASSES)
            continue;
        const fx_box clear = side == BELOW ? window_overhead(d, instance->water, whole) : whole;
        fx_water_side *out = &finish->sides[side];
        out->through = (fx_image_window){NULL, texels_of(&d->optics, &clear, shrink), shrink};
        out->mirrored = (fx_image_window){NULL, texels_of(&d->optics, &whole, shrink), shrink};
        add_pass(d, draw, side, false, &out->through);
        add_pass(d, draw, side, true, &out->mirrored);
    }
    return !d->arena->failed;
}

/* ---- The view itself */

static bool complete_draw(const fx_describer *d, const fx_instance *instance, fx_draw *draw)
{
    const fx_water *water = instance->water;
    fx_swell *swell = FX_NEW(d->arena, fx_swell, 1);
    if (!swell)
        return false;
    fx_describe_swell(&water->swell, instance->shape, swell);
    draw->swell = water->swell.reach > 0 ? swell : NULL;
    if (d->look->view != FX_VIEW_LIT)
        return true;
    int shrink = water->quality != FX_WATER_BEST && d->look->samples <= 1;
    fx_water_finish *finish = fx_describe_water(d, water, swell, shrink);
    if (!finish)
        return false;
    finish->only_side = side_seen(d, water);
    draw->water = finish;
    return add_passes(d, draw, shrink, finish);
}

/* The surface near the eye is taken for a plane, and met with the near plane. */
static void describe_waterline(const fx_describer *d, const fx_water *water, fx_immersion *out)
{
    const fx_optics *optics = &d->optics;
    const double *eye = optics->eye, step = optics->near;
    double here = surface_at(water, eye[0], eye[2]);
    fx_plane surface = {{(here - surface_at(water, eye[0] + step, eye[2])) / step, 1,
                         (here - surface_at(water, eye[0], eye[2] + step)) / step},
                        0,
                        0};
    surface.offset = -fx_dot(surface.normal, (const double[]){eye[0], here, eye[2]});
    surface = fx_optics_plane(optics, &surface);
    double scale = 0x1p26 / crossing_reach(d, water), per_pixel = scale * step / optics->focal;
    fx_make_incline(optics, (surface.offset + surface.normal[2] * step) * scale,
                    surface.normal[0] * per_pixel, surface.normal[1] * per_pixel,
                    &out->start_height);
    out->wave_height =
        fx_round_within(water->swell.height / water->clarity * FX_CLARITY_STEPS, 1, 32000);
    out->is_partial = true;
}

/* Beyond a portal, rays begin at its opening. */
static void find_ray_start(const fx_optics *optics, double out[3])
{
    const double ray[3] = {(optics->sides[0][0] + optics->sides[0][1]) / 2,
                           (optics->sides[1][0] + optics->sides[1][1]) / 2, 1};
    double closing = optics->plane_count ? fx_dot(optics->planes->normal, ray) : 0;
    double z = closing > 0 ? fx_max_real(-optics->planes->offset / closing, 0) : 0;
    fx_affine to_world = FX_IDENTITY;
    fx_affine_invert(&optics->to_view, &to_world);
    fx_affine_point(&to_world, (const double[]){ray[0] * z, ray[1] * z, z}, out);
}

/* The water that the view begins in, or nearly. */
static const fx_water *water_round_eye(const fx_describer *d)
{
    if (!d->snapshot->water_count || d->for_water || d->optics.is_parallel ||
        d->look->view != FX_VIEW_LIT)
        return NULL;
    double start[3];
    find_ray_start(&d->optics, start);
    for (int i = 0; i < d->snapshot->water_count; i++) {
        const fx_water *water = &d->snapshot->waters[i];
        double reach = d->level ? 0 : crossing_reach(d, water);
        if (is_over(water, start) && start[1] < surface_at(water, start[0], start[2]) + reach)
            return water;
    }
    return NULL;
}

bool fx_describe_waters(const fx_describer *d, fx_viewpoint *view, fx_draw *draws)
{
    for (int i = 0; i < view->draw_count && d->snapshot->water_count; i++) {
        const fx_instance *instance = &d->snapshot->instances[draws[i].source];
        if (instance->water && !complete_draw(d, instance, &draws[i]))
            return false;
    }
    const fx_water *water = water_round_eye(d);
    fx_immersion *immersion = water ? fx_describe_immersion(d, water, view) : NULL;
    if (immersion && !d->level && side_seen(d, water) == BOTH_SIDES)
        describe_waterline(d, water, immersion);
    return !d->arena->failed;
}

/* The sway begins once the whole view is under water, and grows from nothing. */
static double sway_reach(const fx_describer *d, const fx_water *water)
{
    const double *eye = d->optics.eye;
    double depth = surface_at(water, eye[0], eye[2]) - eye[1] - crossing_reach(d, water);
    return fx_clamp_real(8 * depth / water->clarity, 0, 1) * water->wobble * SWAY_REACH;
}

bool fx_add_last_passes(const fx_describer *d, const fx_viewpoint *view)
{
    fx_pass *pass = &d->passes->passes[d->passes->count++];
    *pass = (fx_pass){.view = *view};
    const fx_water *water = water_round_eye(d);
    const int height = view->scissor.bottom;
    int16_t reach_q6 = fx_short(water ? sway_reach(d, water) * height * 64 : 0);
    if (!water || reach_q6 == 0 || water->quality == FX_WATER_CHEAP)
        return true;
    fx_sway *sway = FX_NEW(d->arena, fx_sway, 1);
    pass->image = make_image(d->arena, view->scissor);
    if (!sway || !pass->image)
        return false;
    *sway = (fx_sway){pass->image,
                      fx_turns_q16(1.3 / height),
                      {fx_turns_q16(0.45 * water->time), fx_turns_q16(0.33 * water->time)},
                      reach_q6};
    pass = &d->passes->passes[d->passes->count++];
    *pass = (fx_pass){0};
    fx_optics_describe(&d->optics, &pass->view);
    pass->view.sway = sway;
    return !d->editor || (pass->view.probe = d->editor->watch(d->editor, d));
}
