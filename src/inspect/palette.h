/* The colours that the inspector draws with, as 0xRRGGBB. */
#ifndef FX_INSPECT_PALETTE_H
#define FX_INSPECT_PALETTE_H

#include "base/fixed.h"
#include "fixel.h"

enum {
    FX_INK_DARK = 0x12151c,
    FX_INK_PLAIN = 0x70757f,
    FX_INK_WIRE = 0xd6ecff,
    FX_INK_CURRENT = 0xffb454,
    FX_INK_TILE = 0x4fd8c0,
    FX_INK_ABOVE = 0xe0487e,
    FX_INK_BELOW = 0x3f8cf0,
    FX_INK_FRUSTUM = 0xffffff,
    FX_INK_CHILD = 0x4fd8c0,
    FX_INK_CLIPPED = 0xffc83c,
    FX_INK_BACK = 0xd8405c,
    FX_INK_UNSEEN = 0x35435e,
};

static inline uint32_t fx_mix_rgb(uint32_t from, uint32_t to, uint32_t share_q8)
{
    uint32_t red_blue = (from & 0xff00ff) * (256 - share_q8) + (to & 0xff00ff) * share_q8;
    uint32_t green = (from & 0xff00) * (256 - share_q8) + (to & 0xff00) * share_q8;
    return (red_blue >> 8 & 0xff00ff) | (green >> 8 & 0xff00);
}

/* Blends between the first `count` swatches of a view's legend. */
uint32_t fx_ramp_color(fx_view view, int count, int32_t place_q8);

#endif
