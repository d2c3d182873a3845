#include "app/viewer/resolution.h"

#include "app/text.h"

int square_height(const int resolution[2])
{
    const bool is_tall = (resolution[0] == 320 && resolution[1] == 200) ||
                         (resolution[0] == 640 && resolution[1] == 400);
    return is_tall ? resolution[0] * 3 / 4 : resolution[1];
}

rect resolution_area(const int resolution[2], int screen_width, int screen_height)
{
    int width = screen_width, height = screen_height;
    if (resolution[0] > 0) {
        const int across = resolution[0], down = square_height(resolution);
        const int scale = min_int(screen_width / across, screen_height / down);
        width = scale ? across * scale : clamp_int(screen_height * across / down, 1, screen_width);
        height = scale ? down * scale : clamp_int(screen_width * down / across, 1, screen_height);
    }
    return (rect){(screen_width - width) / 2, (screen_height - height) / 2, width, height};
}

void fill_borders(const fx_target *screen, rect area)
{
    const canvas whole = canvas_on(screen, 1);
    const int right = area.x + area.width, bottom = area.y + area.height;
    const rect borders[] = {{0, 0, screen->width, area.y},
                            {0, bottom, screen->width, screen->height - bottom},
                            {0, area.y, area.x, area.height},
                            {right, area.y, screen->width - right, area.height}};
    for (int i = 0; i < COUNT_OF(borders); i++)
        canvas_fill(&whole, borders[i], 0xff000000);
}

/* At 6 rows to 5, each new row lies over just two old ones. */
void squeeze_rows(fx_target *picture, int height)
{
    for (int y = 0; y < height && height < picture->height; y++) {
        const int first = y * picture->height / height;
        const uint32_t share_q8 =
            (uint32_t)(((first + 1) * height - y * picture->height) * 256 / picture->height);
        const uint32_t *upper = picture->pixels + (ptrdiff_t)first * picture->pitch;
        const uint32_t *lower = upper + picture->pitch;
        uint32_t *row = picture->pixels + (ptrdiff_t)y * picture->pitch;
        for (int x = 0; x < picture->width; x++) {
            uint32_t outer = (upper[x] & 0xff00ff) * share_q8 +
                             (lower[x] & 0xff00ff) * (256 - share_q8) + 0x800080;
            uint32_t green =
                (upper[x] & 0xff00) * share_q8 + (lower[x] & 0xff00) * (256 - share_q8) + 0x8000;
            row[x] = 0xff000000 | (outer >> 8 & 0xff00ff) | (green >> 8 & 0xff00);
        }
    }
    picture->height = height;
}
