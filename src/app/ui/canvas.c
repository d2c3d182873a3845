#include "app/ui/canvas.h"

#include <math.h>
#include <string.h>

color color_faded(color ink, double opacity)
{
    return (color)((ink >> 24) * fmin(fmax(opacity, 0), 1)) << 24 | (ink & 0xffffff);
}

bool rect_contains(rect r, int x, int y)
{
    return x >= r.x && x < r.x + r.width && y >= r.y && y < r.y + r.height;
}

rect rect_overlap(rect a, rect b)
{
    int x = max_int(a.x, b.x), y = max_int(a.y, b.y);
    return (rect){x, y, max_int(min_int(a.x + a.width, b.x + b.width) - x, 0),
                  max_int(min_int(a.y + a.height, b.y + b.height) - y, 0)};
}

rect rect_inset(rect r, int x, int y)
{
    return (rect){r.x + x, r.y + y, r.width - 2 * x, r.height - 2 * y};
}

rect rect_cut_left(rect *r, int width)
{
    r->x += width;
    r->width -= width;
    return (rect){r->x - width, r->y, width, r->height};
}

rect rect_cut_right(rect *r, int width)
{
    r->width -= width;
    return (rect){r->x + r->width, r->y, width, r->height};
}

rect rect_cut_top(rect *r, int height)
{
    r->y += height;
    r->height -= height;
    return (rect){r->x, r->y - height, r->width, height};
}

rect rect_cut_bottom(rect *r, int height)
{
    r->height -= height;
    return (rect){r->x, r->y + r->height, r->width, height};
}

fx_target canvas_pixels(const canvas *c, rect r)
{
    size_t first = ((size_t)r.y * (size_t)c->target.pitch + (size_t)r.x) * (size_t)c->scale;
    fx_target part = c->target;
    if (part.format == FX_RGB565)
        part.pixels16 += first;
    else
        part.pixels += first;
    part.width = r.width * c->scale, part.height = r.height * c->scale;
    return part;
}

canvas canvas_on(const fx_target *target, int scale)
{
    return (canvas){*target, scale, {0, 0, target->width / scale, target->height / scale}};
}

static rect to_pixels(const canvas *c, rect r)
{
    return (rect){r.x * c->scale, r.y * c->scale, r.width * c->scale, r.height * c->scale};
}

static rect pixel_clip(const canvas *c)
{
    if (!c->target.pixels)
        return (rect){0};
    return rect_overlap(to_pixels(c, c->clip), (rect){0, 0, c->target.width, c->target.height});
}

/* Red and blue are mixed in one multiplication: each product has 16 bits to itself. */
static void blend_row(uint32_t *p, int count, color ink, uint32_t weight_q8)
{
    const uint32_t red_blue = (ink & 0xff00ff) * weight_q8, green = (ink & 0xff00) * weight_q8;
    const uint32_t rest = 256 - weight_q8;
    for (int x = 0; x < count; x++)
        p[x] = 0xff000000 | (((p[x] & 0xff00ff) * rest + red_blue) >> 8 & 0xff00ff) |
               (((p[x] & 0xff00) * rest + green) >> 8 & 0xff00);
}

/* With green moved to the top half, all three are, with five bits above each. */
static void blend_16_bit_row(uint16_t *p, int count, color ink, uint32_t weight_q8)
{
    enum { FIELDS = 0x07e0f81f, HALVES = 0x02008010 };
    const uint32_t weight_q5 = (weight_q8 + 4) >> 3, rest = 32 - weight_q5;
    const uint32_t own = ((ink >> 16 & 255) * 31 + 127) / 255 << 11 |
                         ((ink >> 8 & 255) * 63 + 127) / 255 << 21 | ((ink & 255) * 31 + 127) / 255;
    const uint32_t added = own * weight_q5 + HALVES;
    for (int x = 0; x < count; x++) {
        const uint32_t mixed = ((p[x] * 0x10001u & FIELDS) * rest + added) >> 5 & FIELDS;
        p[x] = (uint16_t)(mixed | mixed >> 16);
    }
}

static void fill_pixels(const canvas *c, rect r, color ink)
{
    r = rect_overlap(r, pixel_clip(c));
    const uint32_t weight_q8 = (ink >> 24) + (ink >> 31);
    for (int y = r.y; y < r.y + r.height && r.width > 0; y++) {
        const ptrdiff_t first = (ptrdiff_t)y * c->target.pitch + r.x;
        if (c->target.format == FX_RGB565)
            blend_16_bit_row(c->target.pixels16 + first, r.width, ink, weight_q8);
        else
            blend_row(c->target.pixels + first, r.width, ink, weight_q8);
    }
}

void canvas_fill(const canvas *c, rect r, color ink)
{
    fill_pixels(c, to_pixels(c, r), ink);
}

/* One row, `depth` pixels from the top or bottom edge, with smooth ends. */
static void fill_corner_row(const canvas *c, rect row, int depth, int radius, color ink)
{
    for (int x = 0; x < radius; x++) {
        double dx = radius - x - 0.5, dy = radius - depth - 0.5;
        color faded = color_faded(ink, radius + 0.5 - sqrt(dx * dx + dy * dy));
        fill_pixels(c, rect_cut_left(&row, 1), faded);
        fill_pixels(c, rect_cut_right(&row, 1), faded);
    }
    fill_pixels(c, row, ink);
}

void canvas_fill_rounded(const canvas *c, rect r, int radius, color ink)
{
    if (!c->target.pixels)
        return;
    r = to_pixels(c, r);
    radius = min_int(radius * c->scale, min_int(r.width, r.height) / 2);
    for (int depth = 0; depth < radius; depth++) {
        fill_corner_row(c, rect_cut_top(&r, 1), depth, radius, ink);
        fill_corner_row(c, rect_cut_bottom(&r, 1), depth, radius, ink);
    }
    fill_pixels(c, r, ink);
}

void canvas_outline(const canvas *c, rect r, color ink)
{
    canvas_fill(c, rect_cut_top(&r, 1), ink);
    canvas_fill(c, rect_cut_bottom(&r, 1), ink);
    canvas_fill(c, rect_cut_left(&r, 1), ink);
    canvas_fill(c, rect_cut_right(&r, 1), ink);
}

/* Steps along the longer axis, `u`, over just the part that the clip leaves. */
void canvas_line(const canvas *c, double x0, double y0, double x1, double y1, color ink)
{
    rect clip = pixel_clip(c);
    bool is_steep = fabs(y1 - y0) > fabs(x1 - x0);
    double u0 = (is_steep ? y0 : x0) * c->scale, u1 = (is_steep ? y1 : x1) * c->scale;
    double v0 = (is_steep ? x0 : y0) * c->scale, v1 = (is_steep ? x1 : y1) * c->scale;
    double slope = u1 == u0 ? 0 : (v1 - v0) / (u1 - u0);
    double first = fmax(fmin(u0, u1), is_steep ? clip.y : clip.x);
    double last = fmin(fmax(u0, u1), is_steep ? clip.y + clip.height : clip.x + clip.width);
    if (!isfinite(u0 + u1 + v0 + v1) || first > last)
        return;
    for (int u = (int)first; u <= (int)last; u++) {
        double across = floor(v0 + (u - u0) * slope + 0.5);
        int v = (int)fmin(fmax(across, -1e6), 1e6) - c->scale / 2;
        fill_pixels(c, is_steep ? (rect){v, u, c->scale, 1} : (rect){u, v, 1, c->scale}, ink);
    }
}

static int text_top(rect line)
{
    return line.y + (line.height - FONT_CAP_HEIGHT) / 2 - FONT_CAP_TOP;
}

/* Returns where the next glyph would go. */
static int draw_glyphs(const canvas *c, int x, int y, const char *text, const char *end, color ink)
{
    while (text < end) {
        glyph g = font_next(&text);
        for (int row = 0; row < FONT_HEIGHT; row++)
            for (int column = 0; g.rows[row] >> column; column++)
                if (g.rows[row] >> column & 1)
                    canvas_fill(c, (rect){x + column, y + row, 1, 1}, ink);
        x += g.advance;
    }
    return x;
}

void canvas_text(const canvas *c, rect box, alignment align, color ink, const char *text)
{
    static const char ellipsis[] = SYMBOL_ELLIPSIS;
    if (!c->target.pixels)
        return;
    int y = text_top(box);
    const char *end = font_fit(text, box.width);
    if (!*end) {
        draw_glyphs(c, box.x + (box.width - font_width(text)) * (int)align / 2, y, text, end, ink);
        return;
    }
    end = font_fit(text, box.width - font_width(ellipsis) - 1);
    int x = draw_glyphs(c, box.x, y, text, end, ink);
    draw_glyphs(c, x, y, ellipsis, ellipsis + strlen(ellipsis), ink);
}

/* After the last whole word that fits, or else within the word, but never before one character. */
static const char *line_end(const char *text, int width)
{
    const char *end = font_fit(text, width);
    if (end == text)
        font_next(&end);
    for (const char *space = end; *end && space > text; space--)
        if (*space == ' ')
            return space;
    return end;
}

int canvas_paragraph(const canvas *c, rect box, int line_height, color ink, const char *text)
{
    int top = box.y;
    while (*text) {
        rect line = rect_cut_top(&box, line_height);
        const char *end = line_end(text, line.width);
        if (c->target.pixels && rect_overlap(line, c->clip).height > 0)
            draw_glyphs(c, line.x, text_top(line), text, end, ink);
        text = end + strspn(end, " ");
    }
    return box.y - top;
}

/* Pixels have `bytes` bytes, and `at_q16` is the first one's place in `from`. */
static inline void stretch_row(char *to, int count, const char *from, uint32_t at_q16,
                               uint32_t step_q16, size_t bytes)
{
    for (const char *end = to + (size_t)count * bytes; to < end; to += bytes, at_q16 += step_q16)
        memcpy(to, from + (at_q16 >> 16) * bytes, bytes);
}

void canvas_picture(const canvas *c, rect r, const fx_target *picture)
{
    r = to_pixels(c, r);
    const rect seen = rect_overlap(r, pixel_clip(c));
    const ptrdiff_t bytes = picture->format == FX_RGB565 ? 2 : 4;
    const char *last_from = NULL;
    for (int y = seen.y; y < seen.y + seen.height && seen.width > 0; y++) {
        const ptrdiff_t row = (ptrdiff_t)((int64_t)(y - r.y) * picture->height / r.height);
        const char *from = (const char *)picture->pixels + row * picture->pitch * bytes;
        char *to = (char *)c->target.pixels + ((ptrdiff_t)y * c->target.pitch + seen.x) * bytes;
        const uint32_t step_q16 = ((uint32_t)picture->width << 16) / (uint32_t)r.width;
        const uint32_t at_q16 = (uint32_t)(seen.x - r.x) * step_q16 + step_q16 / 2;
        if (from == last_from)
            memcpy(to, to - c->target.pitch * bytes, (size_t)(seen.width * bytes));
        else if (r.width == picture->width)
            memcpy(to, from + (seen.x - r.x) * bytes, (size_t)(seen.width * bytes));
        else if (bytes == 2)
            stretch_row(to, seen.width, from, at_q16, step_q16, 2);
        else
            stretch_row(to, seen.width, from, at_q16, step_q16, 4);
        last_from = from;
    }
}
