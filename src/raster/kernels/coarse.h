/* The coarse stages that work in lanes. raster/coarse.h says what they are for. */
#ifndef FX_RASTER_KERNELS_COARSE_H
#define FX_RASTER_KERNELS_COARSE_H

#include "raster/coarse.h"
#include "raster/faces.h"
#include "raster/kernels/openings.h"
#include "raster/kernels/tile_pass.h"

#define fx_shade_coarsely FX_KERNEL(shade_coarsely)
#define fx_batch_coarsely FX_KERNEL(batch_coarsely)
#define fx_place_piece FX_KERNEL(place_piece)
#define fx_find_field_slopes FX_KERNEL(find_field_slopes)
#define fx_add_shine FX_KERNEL(add_shine)
#define fx_shade_cell FX_KERNEL(shade_cell)
#define fx_color_water_cell FX_KERNEL(color_water_cell)
#define fx_find_unveiled FX_KERNEL(find_unveiled)
#define fx_veil_the_rest FX_KERNEL(veil_the_rest)

FX_INLINE bool fx_is_shaded_coarsely(const fx_tile *tile, const fx_draw *draw)
{
    return draw->coarse && fx_is_coarse(tile->view);
}

FX_INLINE bool fx_may_light(const fx_viewpoint *view, const fx_draw *draw, int lamp, fx_rect pixels)
{
    return !(lamp < 32 && draw->coarse->missed_by >> lamp & 1) &&
           !fx_rect_is_empty(fx_rect_overlap(view->coarse->lamps[lamp].pixels, pixels));
}

/* The visible patches of one draw. */
void fx_shade_coarsely(fx_tile *tile, const fx_patch *patches, int count);

/* Triangles of one draw that have not touched the depth buffer. */
void fx_batch_coarsely(fx_tile *tile, fx_triangle_list list, fx_batch_job job);

/* Fills the rows of the batch's pixels from `first` on, whose slots are listed. */
void fx_place_piece(fx_batch *batch, const fx_facet *facet, const fx_weights *weights, int first);

void fx_find_field_slopes(fx_cell *cell); /* from its samples */

/* Runs the batch through to the tile. The other two are steps of that. */
void fx_shade_cell(fx_tile *tile);
void fx_color_water_cell(fx_tile *tile);
void fx_add_shine(fx_batch *batch);

/* Samples take in the air. What is left is openings, the background, and what the full stages
 * shade. The first of these comes before a view's children, and the second after them. */
typedef struct fx_unveiled {
    fx_pixel_set pixels;
    bool is_shaded; /* some of them by the full stages */
} fx_unveiled;

void fx_find_unveiled(const fx_tile *tile, const fx_pixel_set *stencil, fx_unveiled *out);
void fx_veil_the_rest(fx_tile *tile, const fx_unveiled *rest);

/* ---- Lanes */

typedef struct fx_lane_plane {
    v16 at, per[2];
} fx_lane_plane;

FX_INLINE fx_lane_plane fx_splat_plane(const fx_short_plane *plane)
{
    return (fx_lane_plane){v16_splat(plane->at),
                           {v16_splat(plane->per[0]), v16_splat(plane->per[1])}};
}

FX_INLINE v16 fx_plane_at(const fx_lane_plane *plane, v16 x, v16 y)
{
    return v16_mul(plane->per[0], x) + v16_mul(plane->per[1], y) + plane->at;
}

/* One field of a cell's samples, over the rows of `share_q16`. */
typedef struct fx_lane_field {
    v16 middle, rise[2], twist;
} fx_lane_field;

FX_INLINE fx_lane_field fx_splat_field(const fx_cell *cell, int field)
{
    const fx_field_slopes *s = &cell->slopes;
    return (fx_lane_field){v16_splat(s->middle[field]),
                           {v16_splat(s->rise[0][field]), v16_splat(s->rise[1][field])},
                           v16_splat(s->twist[field])};
}

FX_INLINE void fx_load_shares(const fx_cell_rows *rows, int i, v16 shares[3])
{
    shares[0] = v16_load(rows->share_q16[0] + i), shares[1] = v16_load(rows->share_q16[1] + i);
    shares[2] = v16_mulhi_s(shares[0], shares[1]);
}

FX_INLINE v16 fx_field_at(const fx_lane_field *field, const v16 shares[3], bool is_twisted)
{
    v16 sum = v16_mulhi_s(field->rise[0], shares[0]) + v16_mulhi_s(field->rise[1], shares[1]);
    return (is_twisted ? sum + v16_mulhi_s(field->twist, shares[2]) : sum) + field->middle;
}

/* Bayer's 4x4 thresholds, from 8 to 248. */
FX_INLINE v16 fx_threshold_at(const fx_cell_rows *rows, ptrdiff_t i)
{
    v16 y = v16_load(rows->pixel[1] + i), mixed = v16_load(rows->pixel[0] + i) ^ y;
    return v16_shl(mixed & 1, 7) | v16_shl(y & 1, 6) | v16_shl(mixed & 2, 4) | v16_shl(y & 2, 3) |
           8;
}

/* Roots of light add as the sides of a right triangle do. This is within 4%. */
FX_INLINE v16 v16_rough_hypotenuse(v16 a, v16 b)
{
    v16 longer = v16_max_s(a, b), shorter = v16_min_s(a, b);
    return longer + v16_shr_u(v16_sub_sat_u(shorter, v16_shr_u(longer, 2)), 1);
}

/* (1 - angle^2 / edge)^4 in Q16, from the two parts of the angle in Q15. */
FX_INLINE v16 fx_lobe_q16(v16 across, v16 down, v16 edge_q14, v16 per_edge)
{
    v16 squared = v16_mulhi_s(across, across) + v16_mulhi_s(down, down);
    v16 lobe = v16_mul(v16_sub_sat_u(edge_q14, squared), per_edge);
    lobe = v16_mulhi_u(lobe, lobe);
    return v16_mulhi_u(lobe, lobe);
}

#endif
