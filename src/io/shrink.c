#include "io/shrink.h"

#include "base/fixed.h"

/* The mean of the two or three texels each way that one of the halved image covers. */
static void average(const fx_image *image, int x, int y, int width, int height, uint8_t *out)
{
    const int right = x == width - 1 ? image->width : 2 * x + 2;
    const int bottom = y == height - 1 ? image->height : 2 * y + 2;
    const int count = (right - 2 * x) * (bottom - 2 * y);
    int sums[4] = {0};
    for (int row = 2 * y; row < bottom; row++)
        for (int column = 2 * x; column < right; column++)
            for (size_t c = 0; c < 4; c++)
                sums[c] += image->rgba[4 * ((size_t)row * (size_t)image->width + column) + c];
    for (int c = 0; c < 4; c++)
        out[c] = (uint8_t)(count == 4 ? (sums[c] + 2) / 4 : (sums[c] + count / 2) / count);
}

/* In place: a texel is written only after all that lay there have been read. */
static void halve(fx_image *image)
{
    const int width = fx_max(image->width / 2, 1), height = fx_max(image->height / 2, 1);
    uint8_t *out = image->rgba;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++, out += 4)
            average(image, x, y, width, height, out);
    image->width = width;
    image->height = height;
}

static bool is_too_large(const fx_image *image, int side)
{
    return fx_min(image->width, image->height) > side ||
           (fx_max(image->width, image->height) + 1) / 2 > side;
}

void fx_shrink_image(fx_image *image, int side)
{
    if (side <= 0 || !image->rgba || !is_too_large(image, side))
        return;
    while (is_too_large(image, side))
        halve(image);
    uint8_t *smaller = realloc(image->rgba, 4 * (size_t)image->width * (size_t)image->height);
    if (smaller)
        image->rgba = smaller;
}
