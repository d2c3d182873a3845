/* Finds the boxes of tinted air that a view looks through, and puts them in order. */
#include "base/fixed.h"
#include "scene/air_box.h"
#include "scene/describe_rays.h"

#define CUBE ((fx_box){{-1, -1, -1}, {1, 1, 1}})

/* Boxes that overlap by less than this share of their size count as only touching. */
#define TOUCHING 0.02

typedef struct seen_box {
    const fx_air_box *source;
    fx_affine to_view;
    fx_plane faces[6]; /* in view space, with the inside above them */
    uint64_t hides;    /* the boxes that it is in front of */
} seen_box;

static bool may_see(const fx_describer *d, const fx_air_box *box, fx_affine *to_view)
{
    *to_view = fx_affine_mul(&d->optics.to_view, &box->world);
    return d->look->view == FX_VIEW_LIT && fx_optics_may_see(&d->optics, &CUBE, to_view);
}

void fx_hold_air_boxes(fx_describer *d)
{
    /* A box that is far larger than all that is in it must not coarsen their depths. */
    const double limit = d->farthest > 0 ? 8 * d->farthest : 1e60;
    for (int i = 0; i < d->snapshot->air_box_count; i++) {
        fx_affine to_view;
        if (!may_see(d, &d->snapshot->air_boxes[i], &to_view))
            continue;
        fx_box box = fx_box_transformed(&CUBE, &to_view);
        d->nearest = fx_min_real(d->nearest, box.min[2]);
        d->farthest = fx_max_real(d->farthest, fx_min_real(box.max[2], limit));
    }
}

static bool find_faces(seen_box *seen)
{
    fx_affine to_cube;
    if (!fx_affine_invert(&seen->to_view, &to_cube))
        return false;
    for (int f = 0; f < 6; f++) {
        fx_plane face = {.offset = 1};
        face.normal[f / 2] = f & 1 ? -1 : 1;
        seen->faces[f] = fx_plane_pulled_back(&face, &to_cube);
    }
    return true;
}

/* Whether rays pass into the box by this face, if they pass it at all. */
static bool is_entry(const fx_optics *optics, const fx_plane *face)
{
    return optics->is_parallel ? face->normal[2] >= 0 : face->offset <= 0;
}

/* Whether a face of `a` parts it from `b`, with the eye outside the face or else inside. */
static bool is_parted(const fx_optics *optics, const seen_box *a, const seen_box *b, bool by_entry)
{
    for (int f = 0; f < 6; f++) {
        fx_plane face = fx_plane_pulled_back(&a->faces[f], &b->to_view);
        if (is_entry(optics, &a->faces[f]) == by_entry &&
            fx_plane_extreme(&face, &CUBE, 1) < 2 * TOUCHING)
            return true;
    }
    return false;
}

static bool may_be_in_front(const fx_optics *optics, const seen_box *a, const seen_box *b)
{
    return is_parted(optics, a, b, false) || is_parted(optics, b, a, true);
}

/* Of two boxes that may each be in front of the other, no ray meets both. */
static void find_hiding(const fx_optics *optics, seen_box *seen, int count)
{
    for (int a = 0; a < count; a++) {
        for (int b = 0; b < a; b++) {
            bool a_first = may_be_in_front(optics, &seen[a], &seen[b]);
            if (a_first != may_be_in_front(optics, &seen[b], &seen[a]))
                seen[a_first ? a : b].hides |= (uint64_t)1 << (a_first ? b : a);
        }
    }
}

/* One that hides none of the others that are left. Boxes that overlap keep the scene's order. */
static int take_hindmost(const seen_box *seen, uint64_t *left)
{
    int chosen = fx_lowest_bit(*left);
    for (uint64_t rest = *left; rest && seen[chosen].hides & *left;) {
        int next = fx_take_lowest_bit(&rest);
        chosen = seen[next].hides & *left ? chosen : next;
    }
    *left &= ~((uint64_t)1 << chosen);
    return chosen;
}

static void describe_box(const fx_describer *d, const fx_sight *sight, const seen_box *seen,
                         fx_hazy_box *out)
{
    const fx_air_box *box = seen->source;
    const fx_fog even = {.color = {box->color[0], box->color[1], box->color[2]}};
    out->haze = fx_describe_haze(d, sight, &even,
                                 (const double[]){box->density, box->density, box->density});
    int first_exit = 6;
    for (int f = 0; f < 6; f++) {
        int place = is_entry(&d->optics, &seen->faces[f]) ? out->entry_count++ : --first_exit;
        fx_describe_depth_plane(&d->optics, &seen->faces[f], &out->faces[place]);
    }
}

bool fx_describe_air_boxes(const fx_describer *d, fx_viewpoint *view)
{
    seen_box *seen = FX_NEW(d->arena, seen_box, d->snapshot->air_box_count);
    int count = 0;
    for (int i = 0; seen && i < d->snapshot->air_box_count; i++) {
        seen[count].source = &d->snapshot->air_boxes[i];
        count += may_see(d, seen[count].source, &seen[count].to_view) && find_faces(&seen[count]);
    }
    if (!count)
        return seen;
    fx_sight sight;
    fx_air *air = fx_describe_air(d, view, &sight);
    fx_hazy_box *boxes = FX_NEW(d->arena, fx_hazy_box, count);
    if (!air || !boxes)
        return false;
    find_hiding(&d->optics, seen, count);
    air->boxes = boxes;
    for (uint64_t left = UINT64_MAX >> (64 - count); left;)
        describe_box(d, &sight, &seen[take_hindmost(seen, &left)], &boxes[air->box_count++]);
    return !d->arena->failed;
}
