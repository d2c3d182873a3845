/* Chooses the casters that may shade a view, and quantises the lamps as their volumes need them. */
#include "scene/describe.h"

#include "base/fixed.h"
#include "scene/outline.h"
#include "scene/shadow_bounds.h"
#include "scene/shape.h"

/* A terminator's steps are as long as its edges, and shorter ones than this are not seen. */
#define LEAST_STEP_PIXELS 4

/* Each level of a corridor builds every volume again. So at the lower qualities, from this level
 * on, a thing that spans less than this share of the picture's height casts no shadow. */
enum { THRIFTY_LEVEL = 2 };
#define LEAST_THRIFTY_SHARE (1 / 20.0)

typedef struct chooser {
    const fx_describer *d;
    fx_shadows *out;
    fx_caster *casters;
    fx_walls walls;
    int lamp_count;
    fx_view_lamp *lamps;   /* those that cast, */
    int *lamp_numbers;     /* and their places in the view */
    fx_volume *volumes;    /* room for one for each */
    const fx_draw **draws; /* for each instance; NULL if it is not drawn */
} chooser;

/* An instance, as the shape that casts for it. */
typedef struct candidate {
    fx_instance instance;
    const fx_draw *draw; /* NULL until one is needed */
    bool is_drawn;
    bool is_as_drawn; /* every triangle that faces the eye is in the depth buffer */
} candidate;

static bool wants_shadows(const fx_look *look)
{
    return look->view == FX_VIEW_STENCIL ||
           (look->view == FX_VIEW_LIT && (look->shadows || look->show_volumes));
}

/* NULL if it casts nothing. */
static const fx_shape *casting_shape(const fx_instance *instance)
{
    const fx_finish *finish = &instance->surface->finish;
    if (instance->casts_no_shadow || instance->is_backdrop || instance->surface->is_unlit ||
        finish->coverage == FX_BLENDED)
        return NULL;
    const fx_shape *shape = instance->shape->outline ? instance->shape->outline : instance->shape;
    return shape->adjacency.piece_count ? shape : NULL;
}

double fx_caster_reach(const fx_describer *d)
{
    double reach = 0;
    for (int i = 0;
         d->optics.is_parallel && wants_shadows(d->look) && i < d->snapshot->instance_count; i++) {
        fx_placed_instance placed = {.instance = &d->snapshot->instances[i],
                                     .to_view = d->optics.to_view};
        if (casting_shape(placed.instance) && fx_place_instance(&placed, d->arena))
            reach = fx_max_real(reach, fx_max_real(placed.reach.max[2] - d->nearest,
                                                   d->nearest - placed.reach.min[2]));
    }
    return reach;
}

/* Scales four numbers alike, so that the largest is 2^29. */
static void quantize_homogeneous(const double in[4], int32_t out[4])
{
    double largest = 1e-200;
    for (int k = 0; k < 4; k++)
        largest = fx_max_real(largest, fabs(in[k]));
    double scale = (FX_SNAPPED_W - 1) / largest;
    for (int k = 0; k < 4; k++)
        out[k] = fx_round_within(in[k] * scale, -FX_SNAPPED_W, FX_SNAPPED_W);
}

static double per_guard(const fx_optics *optics)
{
    return optics->focal * 256 / (1 << optics->guard_bits);
}

static fx_point opposite_of(const fx_optics *optics, const double lamp[4])
{
    double point[4] = {lamp[0] * per_guard(optics), lamp[1] * per_guard(optics), lamp[2],
                       2 * optics->depth_scale * lamp[3]};
    if (optics->is_parallel) {
        point[2] = lamp[3];
        point[3] = 2 * lamp[3] -
                   (lamp[2] - optics->depth_origin * lamp[3]) * optics->depth_scale / FX_SNAPPED_W;
    }
    int32_t q[4];
    quantize_homogeneous(point, q);
    /* A lamp at the very eye has no place on the screen, and a step away is as good. */
    return (fx_point){q[0] | q[1] | q[2] ? -q[0] : 1, -q[1], -q[2], -q[3]};
}

static void set_light(const fx_optics *optics, const fx_draw *draw, const double lamp[4],
                      fx_volume *volume)
{
    double scale = optics->is_parallel ? draw->parallel_divisor
                                       : (1 << draw->depth_bits) / optics->depth_scale;
    double ahead = optics->is_parallel
                       ? (lamp[2] - optics->depth_origin * lamp[3]) * optics->depth_scale
                       : lamp[2] * scale;
    int32_t q[4];
    quantize_homogeneous((const double[]){lamp[0] * scale * per_guard(optics),
                                          lamp[1] * scale * per_guard(optics), ahead,
                                          lamp[3] * FX_SNAPPED_W},
                         q);
    memcpy(volume->light, q, sizeof volume->light);
    volume->light_weight_q30 = 2 * q[3];
}

/* A draw that only places vertices. */
static const fx_draw *describe_unseen(const fx_describer *d, fx_instance *instance)
{
    const fx_look unlit = {.view = FX_VIEW_ALBEDO};
    const fx_snapshot alone = {.instance_count = 1, .instances = instance};
    fx_describer own = *d;
    own.look = &unlit;
    own.snapshot = &alone;
    fx_placed_instance placed = {.instance = instance, .to_view = d->optics.to_view};
    fx_draw *draw = FX_NEW_RAW(d->arena, fx_draw, 1);
    if (!draw || !fx_place_instance(&placed, d->arena))
        return NULL;
    /* Its clip space must hold the near plane, however close to the eye it is. */
    fx_box_add_point(&placed.reach, (const double[]){0, 0, d->optics.near});
    return fx_describe_draw(&own, &placed, draw) ? draw : NULL;
}

static double nearest_of(const fx_corners8 *corners)
{
    double nearest = DBL_MAX;
    for (int i = 0; i < 8; i++)
        nearest = fx_min_real(nearest, corners->at[i][2]);
    return nearest;
}

static fx_caps caps_of(const chooser *c, const candidate *own, double nearest)
{
    const fx_optics *optics = &c->d->optics;
    if (!own->is_as_drawn)
        return FX_CAPS_ALL;
    bool hides_backs = own->instance.shape->adjacency.is_solid || own->draw->finish->double_sided;
    double margin = optics->is_parallel ? 4 / optics->depth_scale : optics->near / 256;
    bool is_whole = nearest > optics->near + margin && !own->draw->plane_count;
    return hides_backs && is_whole ? FX_CAPS_NONE : FX_CAPS_UNSEEN;
}

static double diagonal_of(const double from[3], const double to[3])
{
    const double along[3] = {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
    return sqrt(fx_dot(along, along));
}

/* Under a normal map a relief would only move the steps, by lighting bumps past the terminator. */
static bool shows_steps(const chooser *c, const candidate *own, const fx_shape_piece *piece,
                        const fx_corners8 *corners)
{
    const fx_optics *optics = &c->d->optics;
    double step = piece->soft_length * diagonal_of(corners->at[0], corners->at[7]) * optics->focal;
    return own->is_drawn && own->is_as_drawn &&
           !fx_is_mapped(own->draw->finish, FX_CHANNEL_NORMAL) && piece->piece.welds &&
           !c->out->shows_counts &&
           step > LEAST_STEP_PIXELS * diagonal_of(piece->bounds.min, piece->bounds.max) *
                      (optics->is_parallel ? 1 : nearest_of(corners));
}

/* Fills `volumes`, but for their lights, with each `lamp` a place among those that cast. */
static int find_volumes(const chooser *c, const fx_corners8 *corners)
{
    const fx_optics *optics = &c->d->optics;
    int count = 0;
    for (int l = 0; l < c->lamp_count; l++) {
        fx_bound bound;
        if (fx_bound_shadow(optics, &c->lamps[l], corners, &c->walls, &bound))
            c->volumes[count++] = (fx_volume){.lamp = l,
                                              .may_hold_eye = fx_bound_may_hold_eye(optics, &bound),
                                              .region = fx_quantize_bound(optics, &bound)};
    }
    return count;
}

/* `nearest` is the least z of the whole instance. */
static void add_piece(const chooser *c, candidate *own, const fx_shape_piece *piece,
                      const fx_corners8 *corners, double nearest)
{
    const fx_describer *d = c->d;
    int count = find_volumes(c, corners);
    if (!count)
        return;
    if (!own->draw)
        own->draw = describe_unseen(d, &own->instance);
    fx_volume *volumes = fx_arena_copy(d->arena, c->volumes, (size_t)count, sizeof *volumes);
    if (!own->draw || !volumes)
        return;
    for (fx_volume *volume = volumes; volume < volumes + count; volume++) {
        set_light(&d->optics, own->draw, c->lamps[volume->lamp].place, volume);
        volume->lamp = c->lamp_numbers[volume->lamp];
    }
    for (int first = 0; first < count; first += FX_CASTER_VOLUMES)
        c->casters[c->out->caster_count++] =
            (fx_caster){.draw = own->draw,
                        .piece = &piece->piece,
                        .caps = caps_of(c, own, nearest),
                        .softens_terminator = shows_steps(c, own, piece, corners),
                        .volume_count = fx_min(count - first, FX_CASTER_VOLUMES),
                        .volumes = volumes + first};
}

static bool is_negligible(const fx_describer *d, const fx_corners8 *corners, double nearest)
{
    return d->level >= THRIFTY_LEVEL && d->look->quality != FX_QUALITY_HIGH &&
           !d->optics.is_parallel &&
           diagonal_of(corners->at[0], corners->at[7]) * d->optics.focal <
               LEAST_THRIFTY_SHARE * 2 * d->optics.centre[1] * nearest;
}

static void add_instance(const chooser *c, int index, const fx_shape *shape)
{
    const fx_affine *to_view = &c->d->optics.to_view;
    const fx_instance *instance = &c->d->snapshot->instances[index];
    candidate own = {
        .instance = *instance,
        .draw = shape == instance->shape ? c->draws[index] : NULL,
        .is_drawn = c->draws[index] != NULL,
        .is_as_drawn = !fx_may_have_holes(&instance->surface->finish, &instance->shape->geometry) &&
                       shape == instance->shape && !instance->is_unseen};
    own.instance.shape = shape;
    own.instance.only_casts = instance->shape;
    if (instance->surface->effects.dissolve > 0)
        own.draw = NULL;
    own.is_as_drawn &= !fx_cuts_holes(&instance->surface->effects);
    bool is_bent = fx_is_bent(&own.instance);
    fx_affine placement = is_bent ? FX_IDENTITY : fx_affine_mul(to_view, &instance->world);
    fx_box box = is_bent ? fx_instance_bounds_in(&own.instance, to_view) : shape->bounds;
    fx_corners8 corners = fx_corners_of(&box, &placement);
    double nearest = nearest_of(&corners);
    if (!(diagonal_of(corners.at[0], corners.at[7]) + fabs(nearest) < 1e60) ||
        is_negligible(c->d, &corners, nearest))
        return;
    for (int p = 0; p < shape->adjacency.piece_count; p++) {
        const fx_shape_piece *piece = &shape->adjacency.pieces[p];
        if (shape->adjacency.piece_count > 1 && !is_bent && !shape->frames)
            corners = fx_corners_of(&piece->bounds, &placement);
        add_piece(c, &own, piece, &corners, nearest);
    }
}

/* A box in the world's axes is tight where it matters most: under the floor. */
static fx_walls walls_round(const fx_describer *d, const fx_viewpoint *view)
{
    fx_box all = FX_EMPTY_BOX;
    for (int i = 0; i < view->draw_count; i++) {
        const fx_instance *instance = &d->snapshot->instances[view->draws[i].source];
        fx_box box = instance->is_backdrop ? FX_EMPTY_BOX : fx_instance_bounds(instance);
        fx_box_add_box(&all, &box);
    }
    /* The margin holds the points in front of surfaces at which counts are taken. */
    double margin = (d->optics.is_parallel ? 1 : d->farthest) / (2 * d->optics.focal);
    fx_walls walls = {1, {{.normal = {0, 0, -1}, .offset = d->farthest + margin}}};
    for (int side = 0; side < 6 && !fx_box_is_empty(&all); side++) {
        fx_plane wall = {.offset = side & 1 ? all.max[side / 2] : -all.min[side / 2]};
        wall.normal[side / 2] = side & 1 ? -1 : 1;
        walls.planes[walls.count] = fx_optics_plane(&d->optics, &wall);
        walls.planes[walls.count++].offset += margin;
    }
    return walls;
}

static void add_casters(chooser *c, const fx_viewpoint *view)
{
    const fx_snapshot *snapshot = c->d->snapshot;
    size_t piece_count = 0;
    for (int i = 0; i < snapshot->instance_count; i++) {
        const fx_shape *shape = casting_shape(&snapshot->instances[i]);
        piece_count += shape ? (size_t)shape->adjacency.piece_count : 0;
    }
    size_t groups = (size_t)(c->lamp_count + FX_CASTER_VOLUMES - 1) / FX_CASTER_VOLUMES;
    c->out->casters = c->casters =
        fx_arena_alloc_raw(c->d->arena, piece_count, groups * sizeof *c->casters);
    c->draws = FX_NEW(c->d->arena, const fx_draw *, snapshot->instance_count);
    if (!c->casters || !c->draws)
        return;
    if (!c->out->shows_volumes)
        c->walls = walls_round(c->d, view);
    for (int i = 0; i < view->draw_count; i++)
        c->draws[view->draws[i].source] = &view->draws[i];
    for (int i = 0; i < snapshot->instance_count; i++) {
        const fx_shape *shape = casting_shape(&snapshot->instances[i]);
        if (shape)
            add_instance(c, i, shape);
    }
}

/* The bias is 1/128 to 1/64 of a pixel's width. More would move shadows' edges far at grazing
 * light. A backdrop is at twice the farthest z. */
static fx_shadows empty_shadows(const fx_describer *d, const fx_viewpoint *view)
{
    const fx_optics *optics = &d->optics;
    return (fx_shadows){
        .least_depth = fx_max(view->far_depth,
                              optics->is_parallel ? 0 : fx_optics_depth(optics, 1.5 * d->farthest)),
        .bias_shift =
            optics->is_parallel ? 31 : fx_clamp(fx_bit_length((uint32_t)view->focal_q8) - 2, 8, 22),
        .bias_steps = 4 + (int32_t)(view->pixel_size >> (FX_PARALLEL_Z_BITS + 6)),
        .shows_counts = d->look->view == FX_VIEW_STENCIL,
        .shows_volumes = d->look->show_volumes};
}

bool fx_describe_shadows(const fx_describer *d, fx_viewpoint *view)
{
    if (!wants_shadows(d->look))
        return true;
    chooser c = {.d = d,
                 .out = FX_NEW_RAW(d->arena, fx_shadows, 1),
                 .lamps = FX_NEW_RAW(d->arena, fx_view_lamp, view->lamp_count),
                 .lamp_numbers = FX_NEW_RAW(d->arena, int, view->lamp_count),
                 .volumes = FX_NEW_RAW(d->arena, fx_volume, view->lamp_count)};
    fx_shadow_lamp *lamps = FX_NEW(d->arena, fx_shadow_lamp, view->lamp_count);
    if (d->arena->failed)
        return false;
    *c.out = empty_shadows(d, view);
    c.out->lamps = lamps;
    view->shadows = c.out;
    for (int l = 0; l < view->lamp_count; l++) {
        const fx_placed_light *light = &d->snapshot->lights[view->lamps[l].source];
        if (light->light.casts_no_shadow)
            continue;
        fx_view_lamp *lamp = &c.lamps[c.lamp_count];
        *lamp = fx_lamp_in_view(&d->optics, light);
        lamps[l] = (fx_shadow_lamp){opposite_of(&d->optics, lamp->place),
                                    fx_quantize_bound(&d->optics, &lamp->reach)};
        c.lamp_numbers[c.lamp_count++] = l;
    }
    if (c.lamp_count)
        add_casters(&c, view);
    return !d->arena->failed;
}
