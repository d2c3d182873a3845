/* Grows the tree of views that portals open.
 *
 * However many portals see each other, a frame has a fixed number of child views to spend, and
 * they go to the largest openings first. An opening fades as it nears either limit, of depth or of
 * size, so that none appears all at once. */
#include "scene/aperture.h"
#include "scene/describe.h"
#include "scene/shape.h"

#define FADING_LEVELS 2

typedef struct branch {
    struct branch *next;
    const fx_describer *parent;
    const fx_portal *portal;
    fx_opening_view *opening;
    fx_projected_aperture seen;
    double first_distance; /* to the first opening on the way here */
    double approach;       /* to that one: 1 after passing the one before, 0 on reaching it */
    bool is_spent;         /* it has its view, or is too deep for one */
} branch;

typedef struct tree {
    fx_describer *root;
    branch *branches;
} tree;

static bool is_screen(const fx_optics *optics, const fx_portal *portal)
{
    bool is_whole = portal->aperture->is_convex && !optics->is_parallel;
    const fx_affine to_view = fx_affine_mul(&optics->to_view, &portal->world);
    for (int p = 0; p < optics->plane_count; p++) {
        const fx_plane plane = fx_plane_pulled_back(&optics->planes[p], &to_view);
        is_whole &= fx_plane_extreme(&plane, &portal->aperture->bounds, -1) >= plane.slack;
    }
    return is_whole;
}

bool fx_is_screened(const fx_describer *d, const fx_instance *instance)
{
    if (instance->is_backdrop)
        return false;
    const fx_box box = fx_instance_bounds(instance);
    for (int i = 0; i < d->screen_count; i++)
        if (fx_portal_hides(d->screens[i], d->optics.eye, &box))
            return true;
    return false;
}

void fx_hold_portals(fx_describer *d)
{
    const int most_screens = sizeof d->screens / sizeof(const fx_portal *);
    d->screen_count = 0;
    if (d->level && (d->look->fog.density > 0 || d->snapshot->air_box_count))
        d->nearest = fx_min_real(d->nearest, d->entry_z); /* air begins there */
    for (int i = 0; i < d->snapshot->portal_count; i++) {
        fx_box box;
        if (!fx_may_see_portal(&d->optics, &d->snapshot->portals[i], &box))
            continue;
        d->nearest = fx_min_real(d->nearest, box.min[2]);
        d->farthest = fx_max_real(d->farthest, box.max[2]);
        if (d->screen_count < most_screens && is_screen(&d->optics, &d->snapshot->portals[i]))
            d->screens[d->screen_count++] = &d->snapshot->portals[i];
    }
}

/* In a row of portals, this falls by 1 just as passing one takes 1 from the level of all others. */
static double find_approach(const branch *from, const branch *b)
{
    if (!from || b->parent->optics.is_parallel)
        return 1;
    if (b->parent->level > 1)
        return from->approach;
    double gap = b->seen.distance - b->first_distance;
    return gap > b->first_distance ? b->first_distance / gap : 1;
}

/* Lists the openings of a view that is described. `from` led to it, unless it is the root. */
static bool add_branches(tree *t, const fx_describer *d, fx_viewpoint *view, const branch *from)
{
    static const fx_geometry flat = {.corner_count = 3};
    static const fx_finish solid = {.coverage = FX_OPAQUE, .double_sided = true};
    fx_opening_view *openings = NULL;
    branch *const older = t->branches;
    for (int i = 0; i < d->snapshot->portal_count; i++) {
        branch b = {.next = t->branches, .parent = d, .portal = &d->snapshot->portals[i]};
        fx_opening_view opening = {
            .draw = {.geometry = &flat, .finish = &solid, .source = FX_NONE}};
        if (!fx_project_aperture(&d->optics, b.portal, d->arena, &opening, &b.seen))
            continue;
        b.first_distance = from ? from->first_distance : b.seen.distance;
        b.approach = find_approach(from, &b);
        b.is_spent = d->level >= b.portal->depth;
        openings = fx_arena_grow(d->arena, openings, (size_t)view->opening_count, sizeof opening);
        t->branches = FX_NEW_RAW(d->arena, branch, 1);
        if (d->arena->failed)
            return false;
        *t->branches = b;
        openings[view->opening_count++] = opening;
    }
    view->openings = openings;
    int number = view->opening_count;
    for (branch *b = t->branches; b != older; b = b->next)
        b->opening = &openings[--number];
    return !d->arena->failed;
}

static branch *largest_waiting(const tree *t)
{
    branch *largest = NULL;
    for (branch *b = t->branches; b; b = b->next)
        if (!b->is_spent && (!largest || b->seen.area >= largest->seen.area))
            largest = b;
    return largest;
}

static bool look_through(const branch *b, fx_describer *child)
{
    *child = *b->parent;
    child->level++;
    child->snapshot = b->portal->beyond;
    child->optics.plane_count = 0;
    if (!fx_optics_move(&child->optics, &b->portal->appears))
        return false;
    fx_optics_narrow(&child->optics, b->seen.pixels);
    fx_affine to_view = fx_affine_mul(&b->portal->leads, &b->portal->world);
    to_view = fx_affine_mul(&child->optics.to_view, &to_view);
    child->entry_z = fx_box_transformed(&b->portal->aperture->bounds, &to_view).min[2];
    fx_plane entry = fx_portal_plane(b->portal);
    fx_plane exit = fx_plane_pulled_back(&entry, &b->portal->appears);
    double length = fx_normalize(exit.normal);
    exit = (fx_plane){{-exit.normal[0], -exit.normal[1], -exit.normal[2]},
                      -exit.offset / length,
                      b->seen.slack / length};
    if (!(child->look->flaws >> FX_FLAW_NO_PORTAL_PLANE & 1))
        fx_optics_add_plane(&child->optics, &exit);
    return true;
}

static bool open_branch(tree *t, branch *b)
{
    fx_describer *root = t->root, *child = FX_NEW_RAW(root->arena, fx_describer, 1);
    fx_viewpoint *view = FX_NEW_RAW(root->arena, fx_viewpoint, 1);
    b->is_spent = true;
    if (root->arena->failed || !look_through(b, child))
        return !root->arena->failed;
    if (!fx_describe_view(child, view))
        return false;
    b->opening->view = view;
    root->farthest = fx_max_real(root->farthest, child->farthest);
    if (!root->optics.is_parallel)
        view->depth_octaves = fx_round_within(
            fx_log2(root->optics.depth_scale / child->optics.depth_scale), -1024, 1024);
    root->child_draws += view->draw_count;
    for (int i = 0; i < view->draw_count; i++)
        root->child_triangles +=
            child->snapshot->instances[view->draws[i].source].shape->triangle_count;
    return add_branches(t, child, view, b);
}

static void set_colors(const branch *b, double least_area)
{
    const fx_look *look = b->parent->look;
    double fading = fx_min_real(FADING_LEVELS, b->portal->depth - 1);
    double by_depth = (b->parent->level + b->approach - b->portal->depth) / (fading + 1e-9) + 1;
    double by_size = least_area > 0 ? 2 - b->seen.area / least_area : 0;
    double fade = fx_clamp_real(fx_max_real(b->parent->level ? by_depth : 0, by_size), 0, 1);
    bool shows_color = look->view == FX_VIEW_LIT || look->view == FX_VIEW_ALBEDO;
    if (!b->opening->view || !shows_color)
        fade = !b->opening->view;
    for (int c = 0; c < 3; c++) {
        double kept = (1 - fade) * (shows_color ? sqrt(b->portal->tint[c]) : 1);
        double added = shows_color ? fade * sqrt(b->portal->fade_color[c] * look->exposure) : 0;
        b->opening->kept_q15[c] = (uint16_t)fx_round_within(kept * 32768, 0, 32768);
        b->opening->added[c] = (uint16_t)fx_round_within(added * FX_WHITE, 0, 32767);
    }
}

bool fx_describe_views(fx_describer *d, fx_viewpoint *view, int most_children)
{
    tree t = {.root = d};
    if (!fx_describe_view(d, view) || !add_branches(&t, d, view, NULL))
        return false;
    branch *next = largest_waiting(&t);
    for (int spent = 0; next && spent < most_children; spent++) {
        if (!open_branch(&t, next))
            return false;
        next = largest_waiting(&t);
    }
    for (const branch *b = t.branches; b; b = b->next)
        set_colors(b, next ? next->seen.area : 0);
    return true;
}
