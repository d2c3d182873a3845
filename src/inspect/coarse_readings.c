/* Reads one lane of a batch that the coarse stages shade. */
#include "inspect/history.h"

#include "raster/coarse.h"

#define SIGNED(bits) FX_AS_SIGNED(bits)

static void put_rows(const fx_watched *w, fx_event *event, const fx_watched_lane *lane,
                     const char *name, fx_format format, int count, const uint16_t *first)
{
    fx_add_rows(w, event, &(fx_noted_rows){NULL, name, first, count, format}, lane->lane);
}

static void put_plane(const fx_watched *w, fx_event *event, const char *name,
                      const fx_short_plane planes[2], const fx_batch *batch, int lane)
{
    int64_t raw[2];
    for (int k = 0; k < 2; k++)
        raw[k] = (uint16_t)(planes[k].at + planes[k].per[0] * batch->cell->rows.pixel[0][lane] +
                            planes[k].per[1] * batch->cell->rows.pixel[1][lane]);
    fx_add_number(w, event, name, FX_AS_UNSIGNED(16), 2, raw);
}

static void put_map(const fx_watched *w, fx_event *event, const fx_batch *batch, int lane,
                    fx_coarse_map map)
{
    static const char *const names[FX_COARSE_MAPS] = {"colour", "normal map", "roughness",
                                                      "emission map", "alpha map"};
    const int count = map == FX_COARSE_ROUGHNESS || map == FX_COARSE_ALPHA ? 1 : 3;
    const bool is_signed = map == FX_COARSE_NORMAL;
    int64_t raw[3];
    for (int k = 0; k < count; k++)
        raw[k] = (int16_t)batch->cell->rows.texels[batch->draw->coarse->rows[map] + k][lane] / 256 +
                 (is_signed ? 0 : 128);
    fx_add_number(w, event, names[map], SIGNED(is_signed ? 7 : 8), count, raw);
}

void fx_read_coarse_textures(const fx_watched *w, const fx_batch *batch, fx_watched_lane *lane)
{
    const fx_coarse_finish *finish = batch->draw->coarse;
    for (int l = 0; l < batch->layer_count; l++) {
        const fx_layer *layer = finish->layers[l].layer;
        const fx_coarse_taps *taps = &batch->cell->taps[l];
        const fx_level *level = &layer->texture->levels[taps->level];
        fx_event *event = fx_add_lane_event(w, lane, "texture",
                                            layer->nearest_magnified
                                                ? "the nearest texel; uv is linear across the cell"
                                                : "the nearest texel to a dithered uv");
        if (layer->texture->edge[0] == FX_EDGE_REPEAT && layer->texture->edge[1] == FX_EDGE_REPEAT)
            put_plane(w, event, "uv", taps->uv, batch, lane->lane);
        fx_add_number(w, event, "mip level", SIGNED(0), 1, (const int64_t[]){taps->level});
        fx_add_number(w, event, "level size", SIGNED(0), 2,
                      (const int64_t[]){level->width, level->height});
        if (finish->water)
            put_rows(w, event, lane, "slope", SIGNED(15), 2,
                     batch->cell->rows.texels[(size_t)8 * l]);
        for (int map = 0; map < FX_COARSE_MAPS; map++)
            if (fx_has_map(finish, map) && finish->rows[map] / 8 == l &&
                (batch->job == FX_BATCH_SHADE || map == FX_COARSE_ALPHA))
                put_map(w, event, batch, lane->lane, map);
    }
}

static void put_samples(const fx_watched *w, fx_event *event, const fx_cell *cell,
                        const char *const names[4], int field, fx_format format)
{
    for (int s = 0; s < cell->sample_count; s++) {
        const int16_t *own = cell->samples[s]->fields + field;
        fx_add_number(w, event, names[s], format, 3, (const int64_t[]){own[0], own[1], own[2]});
    }
}

/* As the kernels mix them, but for their rounding. */
static void put_mixed(const fx_watched *w, fx_event *event, const fx_batch *batch, int lane,
                      const char *name, int field, fx_format format)
{
    const fx_cell *cell = batch->cell;
    const bool varies = cell->sample_count > 1;
    const int64_t p = varies ? (batch->cell->rows.share_q16[0][lane] ^ 0x8000) / 2 : 0;
    const int64_t q = varies ? (batch->cell->rows.share_q16[1][lane] ^ 0x8000) / 2 : 0;
    const int64_t both = cell->sample_count == 4 ? p * q >> 15 : 0;
    const int64_t weights[4] = {32768 - p - q + both, p - both, q - both, both};
    int64_t raw[3] = {0};
    for (int c = 0; c < 3; c++) {
        for (int s = 0; s < cell->sample_count; s++)
            raw[c] += weights[s] * cell->samples[s]->fields[field + c];
        raw[c] = fx_max64(raw[c] + 16384, 0) >> 15;
    }
    fx_add_number(w, event, name, format, 3, raw);
}

static void read_samples(const fx_watched *w, const fx_batch *batch, fx_watched_lane *lane)
{
    static const char *const formulas[] = {
        [1] = "light and air are worked out once for the whole triangle",
        [3] = "light and air are worked out at the triangle's corners",
        [4] = "light and air are worked out at the corners of a rectangle"};
    static const char *const corners[4] = {"corner 0", "corner 1", "corner 2", NULL};
    static const char *const square[4] = {"top left", "top right", "bottom left", "bottom right"};
    const fx_cell *cell = batch->cell;
    fx_event *event = fx_add_lane_event(w, lane, "samples", formulas[cell->sample_count]);
    put_samples(w, event, cell, cell->sample_count == 4 ? square : corners, FX_SAMPLE_LIGHT,
                batch->draw->water ? FX_AS_COLOR : SIGNED(13));
    if (cell->sample_count == 4)
        fx_add_number(w, event, "size", SIGNED(0), 2,
                      (const int64_t[]){1 << cell->size_bits[0], 1 << cell->size_bits[1]});
    if (cell->sample_count > 1)
        put_rows(w, event, lane, "shares less a half", SIGNED(16), 2,
                 batch->cell->rows.share_q16[0]);
}

void fx_read_coarse_color(const fx_watched *w, const fx_batch *batch, fx_watched_lane *lane)
{
    const fx_coarse_finish *finish = batch->draw->coarse;
    read_samples(w, batch, lane);
    fx_event *event =
        fx_add_lane_event(w, lane, finish->water ? "water" : "shade",
                          finish->water ? "out = depths + (sky - depths) * Fresnel"
                                        : "out = light * colour * gain + haze + highlight * tint");
    if (event)
        event->subject = fx_material_name(w, batch->draw);
    put_mixed(w, event, batch, lane->lane, finish->water ? "sky" : "light", FX_SAMPLE_LIGHT,
              finish->water ? FX_AS_COLOR : SIGNED(13));
    if (finish->water || batch->cell->has_haze)
        put_mixed(w, event, batch, lane->lane, finish->water ? "depths" : "haze", FX_SAMPLE_HAZE,
                  FX_AS_COLOR);
    put_rows(w, event, lane, finish->water ? "Fresnel" : "gain", FX_AS_UNSIGNED(15), 1,
             batch->cell->rows.gain_q15);
    if (!finish->water)
        put_map(w, event, batch, lane->lane, FX_COARSE_COLOR);
    if (!finish->water && batch->cell->shines) {
        int32_t tint[3];
        fx_find_mean_tint(batch->cell, tint);
        fx_add_number(w, event, "highlight", FX_AS_COLOR, 1,
                      (const int64_t[]){batch->cell->rows.shine[lane->lane] / 2});
        fx_add_number(w, event, "tint", SIGNED(15), 3,
                      (const int64_t[]){tint[0], tint[1], tint[2]});
    }
    for (int c = 0; c < 3; c++)
        lane->color[c] = batch->color[c][lane->lane];
    lane->has_color = true;
    fx_add_color(w, event, "out", lane->color);
}
