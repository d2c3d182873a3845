/* A frame description: everything that the pipeline draws, as plain integers.
 *
 * View space has x to the right, y down and z ahead. Screen positions have 8 sub-pixel bits, with
 * pixel centres at whole numbers. Depth is linear across the screen, and nearer is greater: in
 * perspective it is 2^58 over z, and in a parallel view it is 2^30 less z / 2^16. */
#ifndef FX_RASTER_FRAME_H
#define FX_RASTER_FRAME_H

#include "base/fixed.h"
#include "fixel.h"
#include "raster/air.h"
#include "raster/finish.h"
#include "raster/geometry.h"
#include "raster/stages.h"

#define FX_SUBPIXEL_BITS 8
#define FX_NEAREST_DEPTH (1 << 30)
#define FX_DEPTH_TIMES_Z_BITS 58
#define FX_PARALLEL_Z_BITS 16

/* Takes a position to clip space: row r gives (linear[r] . p) / 2^32 + offset[r], within +-2^29.
 * The rows are x, y and distance, and the guard band is where |x| and |y| are at most the divisor:
 * the distance, or in a parallel view a constant. */
typedef struct fx_to_clip {
    int32_t linear[3][3], offset[3];
} fx_to_clip;

typedef struct fx_turn {
    int16_t m_q15[3][3]; /* to view space, scaled so that it stretches by at most FX_TURN_Q15 */
} fx_turn;

#define FX_TURN_Q15 26214

typedef struct fx_joint {
    fx_to_clip to_clip;
    fx_turn turn;
} fx_joint;

typedef struct fx_morph {
    const fx_morph_rows *clusters; /* NULL where the target leaves a cluster alone */
    int32_t position_weight;       /* the sum of weight times offset is shifted by `morph_shift` */
    int16_t basis_weight_q15;      /* beside `rest_weight_q15` */
} fx_morph;

/* A dual quaternion: the real part in Q30, then the dual part in the units of the stretched mesh.
 */
typedef struct fx_dual_joint {
    int32_t parts[8];
} fx_dual_joint;

/* One of the two stored frames that are blended. Its weight is folded into each number. */
typedef struct fx_frame_mix {
    const uint16_t *words;        /* rows of the geometry's vertex count */
    int32_t low[3], half_span[3]; /* a coordinate is low + 2 half_span field / 2^frame_bits */
    uint16_t direction_span_q14;  /* likewise, from -1 */
} fx_frame_mix;

/* In clip space, a height is (normal . p) / 2^32 + offset. What is below 0 is cut off, and a
 * primitive that nowhere reaches `thickness` is dropped. */
typedef struct fx_clip_plane {
    int32_t normal[3], offset, thickness;
} fx_clip_plane;

#define FX_MAX_DRAW_PLANES 3

typedef enum fx_shading { FX_SHADE_LIT, FX_SHADE_UNLIT, FX_SHADE_NORMAL } fx_shading;

typedef struct fx_draw {
    const fx_geometry *geometry;
    const fx_finish *finish;
    fx_shading shading;
    bool is_mirrored;         /* front faces are clockwise */
    bool sorts_triangles;     /* blended: far ones first, in place of the file's order */
    int32_t middle_depth;     /* blended: splats that are nearer are drawn after it */
    uint32_t emission_q16[3]; /* exposed */
    int sharpening_q8;        /* taken from every mip level */
    int source;               /* for inspection: the instance's number */
    bool keeps_triangles; /* likewise: no specks or packed spans, so a lane knows its triangle */

    fx_to_clip to_clip;
    int32_t near;             /* a lesser distance is clipped */
    int32_t parallel_divisor; /* 0 in perspective */
    int depth_bits;           /* in perspective, depth is 2^(30 + depth_bits) / distance */
    int plane_count;          /* that may cross it */
    const fx_clip_plane *planes;

    /* A mesh that is only turned and scaled evenly is shaded in its own space, and `turn` acts on
     * each pixel's normal. For any other, the geometry pass fills `posed_bases` in view space. */
    fx_turn turn, tangent_turn;
    fx_basis *posed_bases;
    const fx_joint *joints; /* if not NULL, they replace `to_clip` and the turns */
    int morph_count, morph_shift;
    int16_t rest_weight_q15;
    const fx_morph *morphs;
    const fx_frame_mix *frames; /* NULL, or two, which replace the positions and bases */

    /* If not NULL, `joints` only stretch the mesh, to within +-2^25. These then turn and shift it,
     * and `to_clip` and the turns act on four times the result. */
    const fx_dual_joint *duals;

    fx_stages *stages;                   /* NULL: it has no effects */
    const fx_bend *bend;                 /* NULL: none move its vertices */
    const struct fx_swell *swell;        /* NULL, or waves that move the vertices */
    const struct fx_water_finish *water; /* if not NULL, it is shaded as this and not by `finish` */
    const struct fx_coarse_finish *coarse; /* NULL: only the full stages can shade it */
} fx_draw;

/* Irradiance is `color` times: `strength` for a sun, else (unit_distance / distance)^2. */
typedef struct fx_lamp {
    bool is_sun, is_spot;
    uint16_t color_q16[3]; /* the greatest is 65535 */
    uint32_t strength_q16; /* exposed */
    int64_t position[3];   /* within +-2^59, like the next two */
    int64_t unit_distance; /* exposed */
    int64_t range;         /* 0: none */
    int16_t toward_q15[3]; /* against the way that it shines, of length FX_UNIT_Q15 */
    /* With c = 4^cone_shift (1 - cos), a spot is min(cone_edge - c, cone_width) / cone_width,
     * squared. */
    int cone_shift;
    uint16_t cone_edge_q15, cone_width_q15;
    int16_t cone_cosine_q15, cone_sine_q15; /* of a little more than its angle */
    int source;                             /* the light's number in the snapshot */
    const fx_slide *slide;                  /* NULL: it throws no pattern */
} fx_lamp;

/* Directions at a pixel are sqrt(1/2) long, so that the squared chord between two is 1 - cos. */
#define FX_UNIT_Q15 23170

typedef struct fx_rect {
    int left, top, right, bottom; /* right and bottom are outside it */
} fx_rect;

FX_INLINE bool fx_rect_is_empty(fx_rect r)
{
    return r.left >= r.right || r.top >= r.bottom;
}

FX_INLINE fx_rect fx_rect_overlap(fx_rect a, fx_rect b)
{
    return (fx_rect){fx_max(a.left, b.left), fx_max(a.top, b.top), fx_min(a.right, b.right),
                     fx_min(a.bottom, b.bottom)};
}

typedef struct fx_viewpoint {
    fx_rect scissor;
    int32_t centre[2];      /* where the view's axis meets the screen */
    int guard_bits;         /* the guard band reaches 2^guard_bits sub-pixels from there */
    int32_t focal_q8;       /* in pixels; 0 in a parallel view */
    int64_t pixel_size;     /* of a parallel view */
    int32_t far_depth;      /* this depth and less is not drawn */
    int32_t line_width;     /* in sub-pixels */
    struct fx_probe *probe; /* NULL unless it is being inspected */
    unsigned flaws;         /* as in fx_look */

    int draw_count, lamp_count;
    const fx_draw *draws; /* opaque, then masked, both from the front; then blended, from behind */
    const fx_lamp *lamps;
    const struct fx_splats *splats;      /* NULL: none */
    const struct fx_shadows *shadows;    /* NULL: none */
    bool has_local_lamps;                /* some are not suns */
    uint32_t ambient_q16[3];             /* exposed */
    fx_air *air;                         /* NULL: it is clear */
    const struct fx_coarse_view *coarse; /* NULL: it has the full stages */

    int opening_count;
    const struct fx_opening_view *openings;
    int depth_octaves;          /* times 2 to this, its depths are those of its pass's own view */
    const struct fx_sway *sway; /* if not NULL, it is all that the view shows */
} fx_viewpoint;

/* What a pass leaves for later ones to sample. Only the view's scissor is written. A texel is red,
 * green and blue as in a tile, and then the pixel's depth in the form that the pass asks for. */
typedef struct fx_hdr_image {
    uint16_t (*texels)[4];
    int width, height;
    int pitch; /* in texels */
} fx_hdr_image;

typedef struct fx_pass {
    fx_viewpoint view;
    const fx_hdr_image *image; /* NULL: it draws to the target */
    /* NULL, or the height that a texel keeps, which needs the view's air. A backdrop's and the
     * background's are FX_FARTHEST_HEIGHT, and all others are nearer to 0. */
    const fx_gauge *height;
    /* If not NULL, only this draw of the camera's view reads the image. */
    const fx_draw *reader;
} fx_pass;

#define FX_FARTHEST_HEIGHT 16000

#define FX_MAX_GLOW_LEVELS 12

typedef struct fx_post {
    bool is_filmic, dithers;
    int glow_level_count; /* 0: no bloom */
    uint16_t glow_weight_q16[FX_MAX_GLOW_LEVELS];
    /* An anti-aliased picture is drawn as several frames in a row, and the last fills the target.
     */
    int exposure, exposure_count;
} fx_post;

typedef struct fx_frame {
    int pass_count;
    const fx_pass *passes; /* in order; the last, and no other, draws to the target */
    uint32_t background;   /* 0xRRGGBB */
    bool shows_depth;      /* in place of colour: white at `shown_depth[0]`, dark at [1] */
    int32_t shown_depth[2];
    bool keeps_highlights; /* shaded colour may pass FX_WHITE */
    fx_post post;
} fx_frame;

#endif
