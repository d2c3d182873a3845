/* The caller's pixels, in either format. */
#ifndef FX_RASTER_TARGET_H
#define FX_RASTER_TARGET_H

#include "fixel.h"

/* Bayer's ordered dither, from 0 to 15. */
extern const uint8_t fx_dither_order[4][4];

bool fx_check_size(int width, int height, fx_error *err);
bool fx_check_target(const fx_target *target, fx_error *err);

/* The top bits are repeated below, as a display does. */
static inline uint32_t fx_widen_rgb565(uint32_t pixel)
{
    const uint32_t top = (pixel & 0xf800) << 8 | (pixel & 0x07e0) << 5 | (pixel & 0x001f) << 3;
    return 0xff000000 | top | (top >> 5 & 0x070007) | (top >> 6 & 0x000300);
}

/* A row as 0xffRRGGBB: the picture's own, or else a copy in `spare`. */
const uint32_t *fx_wide_row(const fx_target *picture, int y, uint32_t *spare);

#endif
