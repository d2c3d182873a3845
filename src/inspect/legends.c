/* What the colours of each picture mean. The views take their palettes from here. */
#include "fixel_inspect.h"

#include "inspect/palette.h"

/* clang-format off */
#define AXES {{0xff8080, "+X"}, {0x80ff80, "+Y"}, {0x8080ff, "+Z"}}
#define NEAR_AND_FAR {0xffffff, "near"}, {0x202020, "far"}
#define HEAT(a, b, c, d, e, f, g) \
    {{0x1b1a3e, a}, {0x3b4cb0, b}, {0x2a9fc4, c}, {0x4fcf8a, d}, {0xe8dc48, e}, {0xf58b2e, f}, \
     {0xe2343f, g}}

static const fx_legend VIEWS[FX_VIEW_COUNT] = {
    {.name = "lit", .meaning = "The finished picture."},
    {.name = "albedo", .meaning = "Each surface's own colour, with no light."},
    {"normal", "The normal that is lit, with its map, in world space.", AXES},
    {"depth", "The depth buffer. Equal steps of grey are equal ratios of distance.",
     {NEAR_AND_FAR}},
    {"stencil", "Casting triangles between each pixel and the lights.",
     {{0xffffff, "0"}, {0x58c4e8, "1"}, {0x3f74e0, "2"}, {0x7a55d6, "3"}, {0xb545b8, "4"},
      {0xe0487e, "5"}, {0xf2703f, "6"}, {0xf7a52e, "7"}, {0xf5dc3a, "8+"}}},
    {"wireframe", "The edges of the triangles that are seen.",
     {{FX_INK_WIRE, "whole"}, {FX_INK_CLIPPED, "cut by the clipper"}}},
    {"triangles", "A colour for each triangle.",
     {{0x6cb6ff, ""}, {0x5fd4b0, ""}, {0xc3e06e, ""}, {0xffd866, ""}, {0xffa254, ""},
      {0xff7f96, ""}, {0xc79bff, ""}, {0xe6e9ef, "at random"}}},
    {"tiles", "A thread draws one tile at a time. One 64-bit mask covers a block.",
     {{0x6cb6ff, ""}, {0x5fd4b0, ""}, {0xffd866, ""}, {0xff7f96, "tiles of 64"},
      {FX_INK_DARK, "blocks of 8"}}},
    {"mesh-normal", "The mesh's own normal, with no map, in world space.", AXES},
    {"uv", "Where the colour map is sampled.",
     {{0xff0040, "u"}, {0x00ff40, "v"}, {FX_INK_PLAIN, "no map"}}},
    {"mip", "The colour map's level. Each has half the size of the one before.",
     {{0xe2343f, "0"}, {0xf58b2e, "1"}, {0xe8dc48, "2"}, {0x4fcf8a, "3"}, {0x2a9fc4, "4"},
      {0x3b4cb0, "5"}, {0x9a4fd0, "6+"}, {FX_INK_PLAIN, "no map"}}},
    {"specular", "Highlights alone: no diffuse, ambient or emitted light.",
     {{0x000000, "none"}, {0xffffff, "full"}}},
    {"overdraw", "Triangles that cover each pixel. Of the opaque ones, just one is shaded.",
     HEAT("0", "1", "2", "3", "4", "5", "6+")},
    {"cost", "Work counted in each tile, as steps for each pixel.",
     HEAT("2", "4", "8", "16", "32", "64", "128")},
};

static const fx_legend OUTSIDE = {
    "outside", "What the frozen camera made of each triangle. Those it kept have their own colours.",
    {{FX_INK_FRUSTUM, "frustum"}, {FX_INK_CHILD, "portal's"}, {FX_INK_CLIPPED, "clipped"},
     {FX_INK_BACK, "back-facing"}, {FX_INK_UNSEEN, "outside"}}};

static const fx_legend PHASES[FX_PHASE_COUNT] = {
    {"Depth", "Each triangle keeps the pixels where it is the nearest so far.",
     {NEAR_AND_FAR, {FX_INK_CURRENT, "triangle"}, {FX_INK_TILE, "its tiles"}}},
    {"Stencil", "Each side of a volume in front of a pixel adds to its count, or takes away.",
     {{FX_INK_BELOW, "below 0"}, {0xd0d0d0, "0: lit"}, {FX_INK_ABOVE, "above 0"},
      {FX_INK_CURRENT, "this side"}}},
    {"Shading", "Draw by draw, only the pixels that won are textured and lit.",
     {{0xa0a0a0, "still to do"}}},
    {"Blending", "See-through triangles go over the picture, from the back.",
     {{FX_INK_CURRENT, "triangle"}, {FX_INK_TILE, "its tiles"}}},
    {.name = "Post", .meaning = "Light becomes pixels."},
};
/* clang-format on */

const fx_legend *fx_view_legend(fx_view view)
{
    return (unsigned)view < FX_VIEW_COUNT ? &VIEWS[view] : NULL;
}

const fx_legend *fx_outside_legend(void)
{
    return &OUTSIDE;
}

const fx_legend *fx_phase_legend(fx_phase phase)
{
    return (unsigned)phase < FX_PHASE_COUNT ? &PHASES[phase] : NULL;
}

uint32_t fx_ramp_color(fx_view view, int count, int32_t place_q8)
{
    const fx_swatch *swatches = VIEWS[view].swatches;
    place_q8 = fx_clamp(place_q8, 0, (count - 1) * 256);
    uint32_t from = swatches[place_q8 >> 8].color, to = swatches[(place_q8 + 255) >> 8].color;
    return fx_mix_rgb(from, to, (uint32_t)place_q8 & 255);
}
