/* The coarse stages, which take the place of shading and fog at low quality.
 *
 * Light and air are worked out one at a time, in 32-bit words, at a few "samples": the corners of a
 * small triangle, or those of a grid that is laid over a large one. A pixel mixes the samples round
 * it and multiplies by its nearest texel. docs/old-machines.md has the formulas. */
#ifndef FX_RASTER_COARSE_H
#define FX_RASTER_COARSE_H

#include "raster/batch.h"

/* ---- The description. A place is in view space, in the steps of z that fx_rays has. */

#define FX_FARTHEST_PLACE (1 << 29)

typedef struct fx_coarse_lamp {
    int32_t place[3]; /* of a distant one, the direction to it in Q14 */
    int shift; /* that leaves its range 14 bits; -1 if it has none, and -2 if it is distant */
    uint32_t squared_range, per_squared_range; /* once shifted; and 2^43 over that */
    int32_t unit_distance;
    int32_t strength_q14; /* of a distant one */
    int32_t color_q11[3], luminance_q11;
    const fx_lamp *lamp;
    fx_rect pixels; /* that it may light */
} fx_coarse_lamp;

enum { FX_HAS_NO_RANGE = -1, FX_IS_DISTANT = -2 };

typedef struct fx_coarse_view {
    fx_rays rays;
    int32_t per_focal;    /* the width of a sub-pixel in Q12 is z times this over 2^24, */
    int32_t width_q12;    /* or in a parallel view just this */
    int grid_bits;        /* the widest cell of a grid is 2^this pixels */
    bool has_full_stages; /* some of its pixels are not shaded coarsely */
    const fx_coarse_lamp *lamps;
} fx_coarse_view;

/* A number that is linear in the world: at + (slope . place) / 2^shift. */
typedef struct fx_coarse_ruler {
    int64_t at;
    int32_t slope[3];
    int shift;
} fx_coarse_ruler;

/* The maps that the coarse stages read. */
typedef enum fx_coarse_map {
    FX_COARSE_COLOR,
    FX_COARSE_NORMAL,
    FX_COARSE_ROUGHNESS,
    FX_COARSE_EMISSION,
    FX_COARSE_ALPHA,
    FX_COARSE_MAPS,
} fx_coarse_map;

#define FX_COARSE_LAYERS 3
#define FX_NO_ROW (-1)

typedef struct fx_coarse_layer {
    const fx_layer *layer;
    int byte_count; /* up to the last that is read */
    bool is_plain;  /* it repeats, and is not filtered */
    uint32_t scroll_q16[2];
} fx_coarse_layer;

typedef struct fx_coarse_finish {
    int layer_count;
    fx_coarse_layer layers[FX_COARSE_LAYERS];
    int rows[FX_COARSE_MAPS]; /* among the texels': 8 times its layer plus its first byte, or
                                 FX_NO_ROW */
    int32_t mip_gain_q8;      /* on a pixel's footprint */

    int32_t albedo_q15[3];  /* the factor */
    int32_t mean_q15[3];    /* colour texel */
    int32_t ambient_q16[3]; /* if it is unlit, all the light */
    uint32_t missed_by;     /* a bit for each of the first lamps that cannot reach it */
    bool has_emission;
    int32_t emission_q20[3]; /* if it has no map, */
    uint16_t glow[3];        /* and what a white texel gives, as in a tile, if it has */

    /* A broad highlight is worked out at the samples, and a tight one at each pixel. */
    bool is_shiny, has_tight_highlight;
    int32_t ks_q15[3];    /* the mean, tinted */
    int32_t sheen_q11[3]; /* that over the square of the mean texel */
    int32_t power_q4;
    int16_t ks_q13[2];      /* over the mean: where the roughness texel is 1/2, and for 1/2 more */
    uint16_t lobe_edge_q14; /* the squared angle from the halfway vector at which it ends, */
    uint16_t per_lobe_edge; /* and 2^16 over that */
    int32_t lobe_reach_q26; /* the same for the mesh's normal, beyond which it is not tried */

    const fx_stages *stages;  /* NULL, or effects of which the front and the fade count */
    fx_coarse_ruler dissolve; /* the front's */
    const struct fx_coarse_water *water;
} fx_coarse_finish;

FX_INLINE bool fx_has_map(const fx_coarse_finish *finish, fx_coarse_map map)
{
    return finish->rows[map] != FX_NO_ROW;
}

/* Two layers of the water's map, as a texture coordinate for each axis in Q18. */
typedef struct fx_coarse_water {
    fx_coarse_ruler uv_q18[2][2];
    int32_t axes_q14[3][3]; /* the world's x, z and up, in view space */
    int16_t to_slope_q15[2]
                        [2]; /* for each layer: the cosine and sine of its turn, times its gain */
    int32_t glint_q15;
    int32_t lost_at; /* how much less the bed's depth is where it is lost; in perspective, a Q30
                        share */
    fx_texture texture;
    fx_layer layer;
} fx_coarse_water;

/* Water that the eye is in dims the tile as a whole, unless every pixel has seen to that. */
static inline bool fx_is_coarse(const fx_viewpoint *view)
{
    return view->coarse && !(view->coarse->has_full_stages && view->air && view->air->immersion);
}

/* ---- Samples */

#define FX_SAMPLE_MOST 24575
#define FX_HALFWAY_MOST_Q14 16000

/* A pixel's colour is LIGHT * texel * gain + HAZE + SHINE * TINT * lobe. */
typedef enum fx_sample_field {
    FX_SAMPLE_LIGHT = 0,    /* three, Q13 */
    FX_SAMPLE_CLEAR = 3,    /* Q13: what the air leaves of an emission map */
    FX_SAMPLE_HAZE = 4,     /* three, as in a tile */
    FX_SAMPLE_ALPHA = 7,    /* Q13 */
    FX_SAMPLE_TILT = 8,     /* three, Q14: the gain for each part of a mapped normal */
    FX_SAMPLE_SHINE = 11,   /* as in a tile, doubled */
    FX_SAMPLE_HALFWAY = 12, /* two, Q14: along the tangent, and the bitangent */
    FX_SAMPLE_TINT = 14,    /* two, Q14: red and blue. With twice green they sum to 4. */
    FX_SAMPLE_FIELDS = 16,
} fx_sample_field;

typedef struct fx_light_sample {
    int16_t fields[FX_SAMPLE_FIELDS];
} fx_light_sample;

/* A point of a surface. */
typedef struct fx_surface_point {
    int32_t x, y, depth;      /* x and y in sub-pixels */
    int32_t axes_q14[3][3];   /* the tangent, the bitangent and the normal, in view space */
    const int16_t *color_q14; /* NULL: white */
} fx_surface_point;

typedef struct fx_lighting {
    const fx_viewpoint *view;
    const fx_draw *draw;
    bool needs_places, needs_rays, has_haze, sees_water_from_below;
    uint64_t boxes; /* of tinted air */
    int lamp_count;
    const fx_coarse_lamp **lamps; /* that are not in shadow */
} fx_lighting;

void fx_take_sample(const fx_lighting *lighting, const fx_surface_point *point,
                    fx_light_sample *out);

/* What the air does to linear light on its way from a point: light * kept + added. */
typedef struct fx_coarse_veil {
    int32_t kept_q15[3], added_q20[3];
} fx_coarse_veil;

typedef struct fx_line_of_sight {
    int32_t x, y, depth; /* x and y in pixels, within the scissor */
    int32_t z, length;
    uint64_t boxes;                          /* a bit for each that it may meet */
    bool ends_under_water, ends_above_water; /* neither: its height decides */
} fx_line_of_sight;

void fx_find_coarse_veil(const fx_viewpoint *view, const fx_line_of_sight *line,
                         fx_coarse_veil *out);

/* Those that a ray through the rectangle, edges included, may meet before it is that far. */
uint64_t fx_boxes_over(const fx_air *air, fx_rect pixels, int32_t farthest);

/* The same for the air before one pixel. */
void fx_find_pixel_veil(const fx_viewpoint *view, int x, int y, int32_t depth, uint64_t boxes,
                        fx_coarse_veil *out);

void fx_find_coarse_place(const fx_viewpoint *view, int32_t x, int32_t y, int32_t depth,
                          int32_t place[3]);

/* ---- Triangles */

typedef struct fx_facet {
    const fx_triangle *triangle;
    bool is_flat;            /* its normal is the same all over */
    bool is_affine;          /* perspective moves no pixel by much over a half */
    int32_t span;            /* the longer side of its bounds, in pixels */
    int area_bits;           /* twice its area in pixels is below 2^this */
    int32_t share_q28[2][2]; /* of corners 1 and 2 on the screen, for a pixel across and down */
    uint32_t vertices[3];
    const fx_basis *bases[3];
    const int16_t *colors_q14[3];
    int32_t uv[FX_COARSE_LAYERS][2][3]; /* at corner 0, and the rises to the other two */
    int32_t front[3];                   /* at each corner */
    fx_basis cut_bases[3];
    int16_t cut_colors_q14[3][4];
} fx_facet;

/* The weights of corners 1 and 2 at a pixel, and their slopes there. */
typedef struct fx_weights {
    int x, y;
    int32_t at_q28[2], per_q28[2][2];
} fx_weights;

/* A 16-bit number that wraps: at + per[0] x + per[1] y, for a pixel of the tile. */
typedef struct fx_short_plane {
    uint16_t at, per[2];
} fx_short_plane;

typedef struct fx_coarse_taps {
    fx_short_plane uv[2]; /* Q16 if it repeats, Q15 if it mirrors, and Q14 from the middle if not */
    int level;
} fx_coarse_taps;

void fx_set_up_facet(fx_facet *facet, const fx_viewpoint *view, const fx_triangle *triangle,
                     int layer_count);

/* Returns false if the pixel is too far outside the triangle. The weights are then of a point in
 * it. */
bool fx_find_weights(const fx_facet *facet, int x, int y, fx_weights *out);

/* The same for an affine facet, at the pixel nearest to corner 0. That is counted from (left, top).
 */
FX_INLINE void fx_find_corner_weights(const fx_facet *facet, int left, int top, fx_weights *out)
{
    const int32_t x = facet->triangle->x[0], y = facet->triangle->y[0];
    const int32_t across = 128 - ((x + 128) & 255), down = 128 - ((y + 128) & 255);
    out->x = ((x + across) >> 8) - left, out->y = ((y + down) >> 8) - top;
    memcpy(out->per_q28, facet->share_q28, sizeof out->per_q28);
    FX_UNROLL
    for (int k = 0; k < 2; k++)
        out->at_q28[k] = (out->per_q28[k][0] >> 8) * across + (out->per_q28[k][1] >> 8) * down;
}

/* For these two, `weights` has its pixel counted from the tile's corner. */
void fx_find_coarse_taps(const fx_facet *facet, int layer, const fx_weights *weights,
                         fx_coarse_taps *out);
fx_short_plane fx_front_plane(const fx_facet *facet, const fx_weights *weights);

void fx_find_corner_point(const fx_facet *facet, int corner, fx_surface_point *out);

/* On the triangle's plane. If it is flat, the axes are left as they are. */
void fx_find_grid_point(const fx_facet *facet, int x, int y, int16_t color_q14[4],
                        fx_surface_point *out);

/* The depth of its plane at any pixel. */
FX_INLINE int64_t fx_plane_depth(const fx_triangle *t, int x, int y)
{
    const uint64_t rise =
        (uint64_t)t->depth_dx_q16 * (uint32_t)x + (uint64_t)t->depth_dy_q16 * (uint32_t)y;
    return (int64_t)((uint64_t)t->depth_q16 + rise) >> 16;
}

FX_INLINE fx_short_plane fx_make_short_plane(const fx_weights *w, int32_t at, int32_t dx,
                                             int32_t dy)
{
    return (fx_short_plane){
        (uint16_t)((uint32_t)at - (uint32_t)dx * (uint32_t)w->x - (uint32_t)dy * (uint32_t)w->y),
        {(uint16_t)dx, (uint16_t)dy}};
}

/* ---- A cell: pixels of one triangle that have the same samples, in a batch of their own. It is
 * filled in pieces, across each of which weights are taken to be linear. */

/* The rows of the coarse stages. */
typedef struct fx_cell_rows {
    _Alignas(64) fx_row pixel[2]; /* x and y in the tile */
    fx_row share_q16[2]; /* less a half: the way towards the second sample, and the third */
    fx_row gain_q15, shine, front;
    fx_wide_row texel[FX_COARSE_LAYERS];     /* x and y as a pair, and then the offset in bytes */
    fx_row texels[8 * FX_COARSE_LAYERS + 3]; /* signed bytes times 256; the last three are white */
} fx_cell_rows;

/* A field is: middle + rise[0] p + rise[1] q + twist p q, where p and q are a pixel's shares. */
typedef struct fx_field_slopes {
    _Alignas(64) int16_t middle[FX_MAX_LANES], rise[2][FX_MAX_LANES], twist[FX_MAX_LANES];
} fx_field_slopes;

typedef struct fx_cell {
    fx_cell_rows rows;
    fx_field_slopes slopes;
    bool needs_samples, has_haze, has_front, has_bumps, shines;
    bool is_from_below; /* of water */

    /* Those at the corners of the triangle, or else of a rectangle: across, and then down. A tiny
     * triangle has one. */
    const fx_light_sample *samples[4];
    int sample_count;
    int corner[2], size_bits[2]; /* of the rectangle, in the tile */

    fx_coarse_taps taps[FX_COARSE_LAYERS]; /* of the last piece */
} fx_cell;

/* The mean of the samples. A triangle's middle is that of its second and third alone. */
FX_INLINE int fx_mean_field(const fx_cell *cell, int field)
{
    const int middle = cell->slopes.middle[field];
    return cell->sample_count == 3 ? (5 * middle + 3 * cell->samples[0]->fields[field]) >> 3
                                   : middle;
}

FX_INLINE void fx_find_mean_tint(const fx_cell *cell, int32_t tint_q15[3])
{
    tint_q15[0] = 2 * fx_mean_field(cell, FX_SAMPLE_TINT);
    tint_q15[2] = 2 * fx_mean_field(cell, FX_SAMPLE_TINT + 1);
    tint_q15[1] = fx_clamp(65536 - (tint_q15[0] + tint_q15[2]) / 2, 0, 65535);
}

/* Whether any normal of the cell may come near enough to the halfway vector. */
bool fx_may_shine(const fx_cell *cell, const fx_coarse_finish *finish);

#endif
