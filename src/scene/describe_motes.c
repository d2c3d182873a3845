/* Projects a snapshot's motes into splats. */
#include "scene/describe.h"

#include "base/fixed.h"
#include "raster/splats.h"
#include "scene/motes.h"
#include "scene/surface.h"

/* A thinner splat would flicker as it crossed pixels, so it is widened, and dimmed to match. */
#define LEAST_RADIUS 1.5
#define LARGEST_REACH 16384.0

/* A mote on the screen, in pixels: its middle, the unit direction of u, and its half sizes. */
typedef struct outline {
    double centre[2], along[2], half[2], alpha;
} outline;

/* `length` is a mote's half, as its middle sees it, and one end is `recession` of that distance
 * further away. The far end falls short and the near one overshoots, which moves the middle by
 * `lead`. Without this, a streak that passed beside the eye would sweep the whole picture. */
static void foreshorten(double recession, double *length, double *lead)
{
    double ahead = *length / fx_max_real(1 + recession, 0.5);
    double behind = *length / fx_max_real(1 - recession, 0.5);
    *length = (ahead + behind) / 2;
    *lead = (ahead - behind) / 2;
}

static bool find_outline(const fx_optics *optics, const fx_swarm *swarm, const fx_mote *mote,
                         const double place[3], outline *o)
{
    double scale = optics->is_parallel ? optics->focal : optics->focal / place[2];
    double axis[3] = {mote->axis[0], mote->axis[1], mote->axis[2]}, length = 0, lead = 0;
    o->along[0] = 1, o->along[1] = 0;
    if (fx_dot(axis, axis) > 0) {
        fx_affine_vector(&optics->to_view, axis, axis);
        for (int k = 0; k < 2 && !optics->is_parallel; k++)
            axis[k] -= axis[2] * place[k] / place[2];
        length = sqrt(axis[0] * axis[0] + axis[1] * axis[1]);
        if (length > 0)
            o->along[0] = axis[0] / length, o->along[1] = axis[1] / length;
        if (!optics->is_parallel)
            foreshorten(axis[2] / place[2], &length, &lead);
    } else if (swarm->surface) {
        o->along[0] = fx_cos(mote->turn), o->along[1] = -fx_sin(mote->turn);
    }
    double radius = mote->radius * scale / optics->stretch;
    const double ends[] = {[FX_MOTE_ROUND] = radius, [FX_MOTE_LINK] = 0, [FX_MOTE_ROD] = 0.5};
    const double wanted[2] = {length * scale + ends[swarm->form], radius};
    o->alpha = mote->alpha;
    for (int k = 0; k < 2; k++) {
        o->centre[k] = optics->centre[k] - 0.5 + (place[k] + lead * o->along[k]) * scale;
        o->half[k] = fx_max_real(wanted[k], LEAST_RADIUS);
        o->alpha *= wanted[k] / o->half[k];
    }
    /* One that comes up to the eye fades away, and does not fill the picture and then vanish. */
    if (!optics->is_parallel)
        o->alpha *= fx_clamp_real(2 - 2 * radius / optics->focal, 0, 1);
    return o->alpha > 1.0 / 1024 &&
           o->half[0] + fabs(o->centre[0]) + fabs(o->centre[1]) < LARGEST_REACH;
}

static bool place_splat(const outline *o, fx_rect scissor, fx_splat *s)
{
    int bounds[2][2];
    for (int k = 0; k < 2; k++) {
        double reach = fabs(o->along[k]) * o->half[0] + fabs(o->along[1 - k]) * o->half[1];
        bounds[k][0] =
            fx_round_within(o->centre[k] - reach + 0.5, k ? scissor.top : scissor.left, INT16_MAX);
        bounds[k][1] =
            fx_round_within(o->centre[k] + reach + 0.5, 0, k ? scissor.bottom : scissor.right);
        if (bounds[k][0] >= bounds[k][1])
            return false;
    }
    const double per[2] = {0x1p20 / o->half[0], 0x1p20 / o->half[1]};
    *s = (fx_splat){
        .centre = {(int32_t)(o->centre[0] * 256), (int32_t)(o->centre[1] * 256)},
        .slope_q20 = {{(int32_t)(o->along[0] * per[0]), (int32_t)(o->along[1] * per[0])},
                      {(int32_t)(-o->along[1] * per[1]), (int32_t)(o->along[0] * per[1])}},
        .left = (int16_t)bounds[0][0],
        .top = (int16_t)bounds[1][0],
        .right = (int16_t)bounds[0][1],
        .bottom = (int16_t)bounds[1][1],
        .alpha_q15 = (uint16_t)fx_round_within(o->alpha * 32767, 0, 32767)};
    return true;
}

/* The share of a point's light that the fog lets through to the eye. */
static double clearness(const fx_fog *fog, const double eye[3], const double point[3])
{
    double way[3] = {point[0] - eye[0], point[1] - eye[1], point[2] - eye[2]};
    double rise = fabs(way[1]) * fog->falloff, lowest = fx_min_real(eye[1], point[1]) - fog->height;
    double thickness = fog->density * sqrt(fx_dot(way, way));
    if (fog->falloff > 0)
        thickness *=
            fx_exp(-lowest * fog->falloff) * (rise > 1e-3 ? (1 - fx_exp(-rise)) / rise : 1);
    return fx_exp(-thickness);
}

static void color_splat(const fx_describer *d, const fx_swarm *swarm, const fx_mote *mote,
                        fx_splat *s)
{
    const fx_fog *fog = &d->look->fog;
    double clear = fog->density > 0 ? clearness(fog, d->optics.eye, mote->position) : 1;
    for (int c = 0; c < 3; c++) {
        double color = mote->color[c];
        if (clear < 1)
            color = sqrt(color * color * clear +
                         (swarm->adds ? 0 : (1 - clear) * fog->color[c] * d->look->exposure));
        s->color[c] = (uint16_t)fx_round_within(color * FX_WHITE, 0, 32767);
    }
}

static bool describe_mote(const fx_describer *d, const fx_swarm *swarm, const fx_mote *mote,
                          const fx_draw *textured, fx_splat *s)
{
    const fx_optics *optics = &d->optics;
    double place[3];
    fx_affine_point(&optics->to_view, mote->position, place);
    bool is_seen = place[2] > fx_max_real(d->camera->znear, 0) && place[2] < optics->far;
    for (int p = 0; p < optics->plane_count; p++)
        is_seen &= fx_plane_height(&optics->planes[p], place) >= 0;
    outline o;
    if (!is_seen || !find_outline(optics, swarm, mote, place, &o) ||
        !place_splat(&o, optics->scissor, s))
        return false;
    s->depth = fx_max(fx_optics_depth(optics, place[2]), 2);
    s->softness =
        fx_max(s->depth - fx_optics_depth(optics, place[2] + swarm->softness * mote->radius), 1);
    s->adds = swarm->adds;
    s->textured = textured;
    if (swarm->form != FX_MOTE_ROUND)
        s->end_gain = swarm->form == FX_MOTE_LINK ? 1 : (uint16_t)o.half[0];
    if (textured) {
        const fx_level *top = textured->finish->layers[0].texture->levels;
        double texels = fx_max_real(top->width / o.half[0], top->height / o.half[1]) / 2;
        s->lod_q8 = (int16_t)(fx_log2_q8((uint64_t)(texels * 256) | 1) - 8 * 256);
    }
    color_splat(d, swarm, mote, s);
    return true;
}

void fx_hold_motes(fx_describer *d)
{
    const double *ahead = d->optics.to_view.m[2];
    for (const fx_swarm *swarm = d->snapshot->swarms; swarm; swarm = swarm->next) {
        for (int i = 0; i < swarm->count; i++) {
            double z = fx_dot(ahead, swarm->motes[i].position) + ahead[3];
            if (z > 0 && z < 1e60)
                d->nearest = fx_min_real(d->nearest, z), d->farthest = fx_max_real(d->farthest, z);
        }
    }
}

bool fx_describe_motes(const fx_describer *d, fx_viewpoint *view)
{
    size_t room = 0;
    for (const fx_swarm *swarm = d->snapshot->swarms; swarm; swarm = swarm->next)
        room += (size_t)swarm->count;
    if (!room || (d->look->view != FX_VIEW_LIT && d->look->view != FX_VIEW_ALBEDO))
        return true;
    fx_splat *splats = FX_NEW_RAW(d->arena, fx_splat, room);
    uint32_t count = 0;
    for (const fx_swarm *swarm = d->snapshot->swarms; swarm && splats; swarm = swarm->next) {
        bool is_textured =
            swarm->surface && fx_is_mapped(&swarm->surface->finish, FX_CHANNEL_COLOR);
        fx_draw *textured = is_textured ? FX_NEW(d->arena, fx_draw, 1) : NULL;
        if (textured)
            *textured = (fx_draw){.finish = &swarm->surface->finish, .shading = FX_SHADE_UNLIT};
        for (int i = 0; i < swarm->count; i++)
            count += describe_mote(d, swarm, &swarm->motes[i], textured, &splats[count]);
    }
    view->splats = splats ? fx_bin_splats(splats, count, view->scissor, d->arena) : NULL;
    return view->splats;
}
