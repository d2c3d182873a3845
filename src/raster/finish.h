/* A material as the pipeline reads it. docs/shading.md gives the model in real numbers. */
#ifndef FX_RASTER_FINISH_H
#define FX_RASTER_FINISH_H

#include <stdbool.h>
#include <stdint.h>

#define FX_MAX_LEVELS 15
#define FX_MAX_LAYERS 7

/* A filtered channel is its signed byte times 128. Adding this gives 0 to FX_TEXEL_ONE. */
#define FX_TEXEL_BIAS 16384
#define FX_TEXEL_ONE 32640
/* A normal map's zero lies between two bytes. Without this on x and y, all would lean by 0.2
 * degree. */
#define FX_NORMAL_BIAS 64

/* Shaded colour is the square root of linear light, with this for 1, so that 8 fits 15 bits. */
#define FX_WHITE 4080

typedef enum fx_channel_id {
    FX_CHANNEL_COLOR, /* three, like each of the next three */
    FX_CHANNEL_NORMAL = 3,
    FX_CHANNEL_SPECULAR_COLOR = 6,
    FX_CHANNEL_EMISSION = 9,
    FX_CHANNEL_ALPHA = 12,
    FX_CHANNEL_ROUGHNESS,
    FX_CHANNEL_SPECULAR,
    FX_CHANNEL_OCCLUSION,
    FX_CHANNEL_UNUSED,
    FX_CHANNEL_HEIGHT, /* this and the rest are for effects */
    FX_CHANNEL_METALNESS,
    FX_CHANNEL_DETAIL, /* three, like each of the next two */
    FX_CHANNEL_COAT = FX_CHANNEL_DETAIL + 3,
    FX_CHANNEL_COAT_NORMAL = FX_CHANNEL_COAT + 3,
    FX_CHANNEL_LOOKUP = FX_CHANNEL_COAT_NORMAL + 3, /* eight, for whatever a stage has looked up */
    FX_CHANNEL_COUNT = FX_CHANNEL_LOOKUP + 8,
} fx_channel_id;

typedef enum fx_edge { FX_EDGE_REPEAT, FX_EDGE_CLAMP, FX_EDGE_MIRROR } fx_edge;

typedef struct fx_level {
    uint32_t x, y, width, height;
} fx_level;

/* Maps of one size, packed into texels of 4 or 8 signed bytes. All mip levels lie in one image, so
 * that a row is always `pitch` texels long. Each has one more column and row, wrapped, so a
 * bilinear sample needs no test. */
typedef struct fx_texture {
    const int8_t *texels;
    int texel_shift; /* 2 or 3: log2 of its bytes */
    int pitch;
    int level_count;
    fx_level levels[FX_MAX_LEVELS + 1]; /* the last is repeated once */
    fx_edge edge[2];
    bool outgrows_cache; /* so that fetching ahead pays */
    bool wraps_by_mask;  /* it repeats both ways, and its sides are powers of two */
} fx_texture;

/* Two levels are blended over the middle 5/8 of the way from one to the next. Near a whole level
 * one fetch then serves, and neighbouring regions agree on it. */
#define FX_BLEND_MARGIN_Q8 48
#define FX_BLEND_GAIN_Q8 410

/* One fetch from one texture. */
typedef struct fx_layer {
    const fx_texture *texture;
    int uv_set;
    bool blends_levels, nearest_magnified, nearest_minified;
    uint8_t channels[8]; /* where each byte of a texel goes: an fx_channel_id */
} fx_layer;

static inline bool fx_picks_texels(const fx_layer *layer) /* it never filters */
{
    return layer->nearest_magnified && layer->nearest_minified && !layer->blends_levels;
}

/* cos^power, as a cubic in c = 1 - cos that is then squared a few times:
 * with t = c * stretch, the cubic is 1 - t (k0 - t (k1 - t k2)). From c = reach on, it is 0. */
typedef struct fx_highlight {
    uint16_t reach_q15, stretch;
    int16_t k_q13[3];
    int squarings;
    uint32_t power_q8; /* for inspection */
} fx_highlight;

typedef enum fx_coverage { FX_OPAQUE, FX_MASKED, FX_BLENDED } fx_coverage;

typedef struct fx_finish {
    int layer_count;
    fx_layer layers[FX_MAX_LAYERS]; /* colour and alpha are in the first */
    uint32_t mapped;                /* a bit for each channel that a layer gives */
    fx_coverage coverage;
    bool double_sided;

    uint32_t albedo_q16[3]; /* times the squared colour texel; a little over 1 for white */
    int16_t unlit_q15[3];   /* takes the colour texel to shaded colour */
    uint16_t alpha_q15;     /* takes the alpha texel to Q15; likewise a little over 1 */
    uint16_t cutoff_q15;    /* FX_MASKED: lower alphas are holes */
    uint16_t occlusion_q16; /* strength */

    bool is_shiny, is_tinted;
    fx_highlight highlight;
    uint16_t ks_q16, ks_per_roughness_q16; /* Ks = the first less the second times the texel */
    uint16_t tint_q16[3],
        tint_per_color_q16[3]; /* on the squared specular colour, else the colour */
} fx_finish;

static inline bool fx_is_mapped(const fx_finish *finish, int channel)
{
    return finish->mapped >> channel & 1;
}

#endif
