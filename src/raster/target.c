#include "raster/target.h"

#include <string.h>

#include "base/error.h"

const uint8_t fx_dither_order[4][4] = {
    {0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};

bool fx_check_size(int width, int height, fx_error *err)
{
    return (width > 0 && height > 0 && width <= FX_MAX_PICTURE_SIDE &&
            height <= FX_MAX_PICTURE_SIDE) ||
           fx_fail(err, FX_BAD_ARGUMENT, "the picture is %dx%d, but each side must be from 1 to %d",
                   width, height, FX_MAX_PICTURE_SIDE);
}

bool fx_check_target(const fx_target *target, fx_error *err)
{
    if (!fx_check_size(target->width, target->height, err))
        return false;
    if ((unsigned)target->format > FX_RGB565)
        return fx_fail(err, FX_BAD_ARGUMENT, "there is no pixel format %d", (int)target->format);
    return (target->pixels && target->pitch >= target->width) ||
           fx_fail(err, FX_BAD_ARGUMENT,
                   "the picture needs pixels, and a pitch of at least its width");
}

const uint32_t *fx_wide_row(const fx_target *picture, int y, uint32_t *spare)
{
    const ptrdiff_t first = (ptrdiff_t)y * picture->pitch;
    if (picture->format != FX_RGB565)
        return picture->pixels + first;
    const uint16_t *row = picture->pixels16 + first;
    for (int x = 0, width = picture->width; x < width; x++)
        spare[x] = fx_widen_rgb565(row[x]);
    return spare;
}

/* Taking away what fx_widen_rgb565 repeats leaves room for the dither, and keeps a colour that 16
 * bits have as it is. v16_narrow_pixels does the same in lanes. */
static uint16_t narrow(uint32_t pixel, uint32_t order)
{
    const uint32_t rgb = pixel - (pixel >> 5 & 0x070007) - (pixel >> 6 & 0x000300) +
                         (order >> 1) * 0x010001 + (order >> 2 << 8);
    return (uint16_t)((rgb >> 8 & 0xf800) | (rgb >> 5 & 0x07e0) | (rgb >> 3 & 0x001f));
}

void fx_dither_to_rgb565(const fx_target *picture)
{
    for (int y = 0; picture->format != FX_RGB565 && y < picture->height; y++) {
        uint32_t *row = picture->pixels + (ptrdiff_t)y * picture->pitch;
        for (int x = 0, width = picture->width; x < width; x++)
            row[x] = fx_widen_rgb565(narrow(row[x], fx_dither_order[y & 3][x & 3]));
    }
}

void fx_copy_picture(const fx_target *from, const fx_target *to)
{
    const size_t width = (size_t)to->width;
    for (int y = 0; y < to->height; y++) {
        const ptrdiff_t in = (ptrdiff_t)y * from->pitch, out = (ptrdiff_t)y * to->pitch;
        if (to->format != FX_RGB565) {
            const uint32_t *row = fx_wide_row(from, y, to->pixels + out);
            memmove(to->pixels + out, row, width * sizeof *row);
        } else if (from->format == FX_RGB565) {
            memmove(to->pixels16 + out, from->pixels16 + in, width * sizeof *to->pixels16);
        } else {
            const uint32_t *row = from->pixels + in;
            uint16_t *narrowed = to->pixels16 + out;
            for (size_t x = 0; x < width; x++)
                narrowed[x] = narrow(row[x], fx_dither_order[y & 3][x & 3]);
        }
    }
}
