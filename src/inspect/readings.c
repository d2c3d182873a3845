/* Reads one lane of a batch, and the constants of its draw, into a history's events. */
#include "inspect/history.h"

#include <stdio.h>

#define WHOLE FX_AS_SIGNED(0)
#define Q(bits) FX_AS_UNSIGNED(bits)
#define THREE(array) 3, ((const int64_t[]){(array)[0], (array)[1], (array)[2]})
#define ONE(value) 1, ((const int64_t[]){value})

/* ---- Events and numbers */

fx_event *fx_add_event(const fx_watched *w, fx_event **events, int *count, const char *stage,
                       const char *formula)
{
    fx_event *grown = fx_arena_grow(w->session->arena, *events, (size_t)*count, sizeof *grown);
    if (!grown)
        return NULL;
    *events = grown;
    grown[*count] = (fx_event){.stage = stage,
                               .subject = "",
                               .formula = formula,
                               .view = ((const fx_trail *)w->own)->name,
                               .fragment = -1};
    return &grown[(*count)++];
}

fx_event *fx_add_lane_event(const fx_watched *w, fx_watched_lane *lane, const char *stage,
                            const char *formula)
{
    fx_event *event = fx_add_event(w, &lane->events, &lane->event_count, stage, formula);
    if (event && lane->candidate)
        event->fragment = lane->candidate->fragment;
    return event;
}

void fx_add_number(const fx_watched *w, fx_event *event, const char *name, fx_format format,
                   int count, const int64_t *raw)
{
    fx_number *numbers = event ? fx_arena_grow(w->session->arena, (void *)event->numbers,
                                               (size_t)event->number_count, sizeof *numbers)
                               : NULL;
    if (!numbers)
        return;
    event->numbers = numbers;
    fx_number *n = &numbers[event->number_count++];
    *n = (fx_number){.name = name, .count = count};
    n->one = format.one ? format.one : ldexp(1, format.bits);
    memcpy(n->raw, raw, (size_t)count * sizeof *raw);
    if (format.one)
        snprintf(n->format, sizeof n->format, "%s", format.one == FX_WHITE ? "Q4/255" : "Q14.5");
    else
        snprintf(n->format, sizeof n->format, "Q%d", format.bits);
}

void fx_add_color(const fx_watched *w, fx_event *event, const char *name, const uint16_t color[3])
{
    fx_add_number(w, event, name, FX_AS_COLOR, THREE(color));
}

void fx_add_rows(const fx_watched *w, fx_event *event, const fx_noted_rows *rows, int lane)
{
    int64_t raw[4];
    const int count = fx_min(rows->count, 4);
    for (int k = 0; k < count; k++) {
        uint16_t bits = rows->first[(size_t)k * FX_BATCH_ROW + (size_t)lane];
        raw[k] = rows->format.is_signed ? (int16_t)bits : bits;
    }
    fx_add_number(w, event, rows->name, rows->format, count, raw);
}

const fx_number *fx_event_number(const fx_event *event, const char *name)
{
    for (int i = 0; i < event->number_count; i++)
        if (strcmp(event->numbers[i].name, name) == 0)
            return &event->numbers[i];
    return NULL;
}

/* An event in the making, and the lane that it is about. */
typedef struct reader {
    const fx_watched *w;
    const fx_batch *batch;
    int lane;
    fx_event *event;
} reader;

static reader begin(const fx_watched *w, const fx_batch *batch, fx_watched_lane *lane,
                    const char *stage, const char *subject, const char *formula)
{
    reader r = {w, batch, lane->lane, fx_add_lane_event(w, lane, stage, formula)};
    if (r.event)
        r.event->subject = subject;
    return r;
}

static void put(const reader *r, const char *name, fx_format format, int count, const int64_t *raw)
{
    fx_add_number(r->w, r->event, name, format, count, raw);
}

static void put_rows(const reader *r, const char *name, fx_format format, int count,
                     const uint16_t *first)
{
    fx_add_rows(r->w, r->event, &(fx_noted_rows){NULL, name, first, count, format}, r->lane);
}

/* ---- The triangle */

/* In a pane the batch has the weights of a stand-in, so the triangle's own are found here. */
static void put_weights(const reader *r, const fx_candidate *c, const int64_t edges[3])
{
    const int bits = c->is_speck ? 14 : 15;
    double shares[3];
    int64_t weights[3];
    for (int k = 0; k < 3; k++)
        shares[k] = (double)edges[k] * (r->w->view->focal_q8 ? c->triangle.depth[k] | 1 : 1);
    for (int k = 1; k < 3; k++)
        weights[k] = c->is_speck ? (int16_t)(c->speck_weights >> 16 * (k - 1))
                     : c->triangle.pane
                         ? (int64_t)ldexp(shares[k] / (shares[0] + shares[1] + shares[2]), bits)
                         : r->batch->weight_q15[k - 1][r->lane];
    weights[0] = (1 << bits) - weights[1] - weights[2];
    put(r, "weights", Q(bits), 3, weights);
}

static void put_basis(const reader *r)
{
    const fx_batch *batch = r->batch;
    const int parts = fx_is_mapped(batch->draw->finish, FX_CHANNEL_NORMAL) ? 2 : 1;
    for (size_t part = 0; batch->needs_basis && part < (size_t)parts; part++) {
        const char *name = part ? "mesh tangent" : "mesh normal";
        if (batch->has_one_basis)
            put(r, name, Q(14), THREE(batch->one_basis + 3 * part));
        else
            put_rows(r, name, FX_AS_SIGNED(14), 3, batch->basis[3 * part]);
    }
}

void fx_read_triangle(const fx_watched *w, const fx_batch *batch, fx_watched_lane *lane)
{
    const fx_candidate *c = lane->candidate;
    const fx_triangle *t = &c->triangle;
    const fx_spot *spot = ((const fx_trail *)w->own)->spot;
    const reader r = begin(w, batch, lane, "triangle", fx_node_name(w, t->item.draw),
                           c->is_speck ? "weight = edge / sum of edges"
                                       : "weight = edge * corner depth / sum of those");
    int64_t edges[3];
    for (int k = 0; k < 3; k++)
        edges[k] = fx_edge_at(t->x, t->y, k, spot->x, spot->y).value;
    put(&r, "corner x", Q(FX_SUBPIXEL_BITS), THREE(t->x));
    put(&r, "corner y", Q(FX_SUBPIXEL_BITS), THREE(t->y));
    put(&r, "corner depth", Q(30), THREE(t->depth));
    put(&r, "edges", Q(2 * FX_SUBPIXEL_BITS), 3, edges);
    put(&r, "depth", Q(30), ONE(c->depth));
    if (t->item.draw->water || batch->cell) /* which have no weights at a pixel */
        return;
    put_weights(&r, c, edges);
    put_basis(&r);
    if (batch->draw->geometry->colors_q14)
        put_rows(&r, "vertex colour", FX_AS_SIGNED(14), 4, batch->vertex_color_q14[0]);
}

/* ---- Textures */

static const struct {
    const char *name;
    int count;
} CHANNELS[FX_CHANNEL_COUNT] = {
    [FX_CHANNEL_COLOR] = {"colour", 3},
    [FX_CHANNEL_NORMAL] = {"normal map", 3},
    [FX_CHANNEL_SPECULAR_COLOR] = {"specular colour", 3},
    [FX_CHANNEL_EMISSION] = {"emission map", 3},
    [FX_CHANNEL_ALPHA] = {"alpha map", 1},
    [FX_CHANNEL_ROUGHNESS] = {"roughness", 1},
    [FX_CHANNEL_SPECULAR] = {"specular map", 1},
    [FX_CHANNEL_OCCLUSION] = {"occlusion map", 1},
};

static void put_channel(const reader *r, int channel)
{
    const bool is_signed = channel == FX_CHANNEL_NORMAL;
    int64_t raw[3];
    for (int k = 0; k < CHANNELS[channel].count; k++)
        raw[k] = (int16_t)r->batch->channel[channel + k][r->lane] + (!is_signed ? FX_TEXEL_BIAS
                                                                     : k < 2    ? FX_NORMAL_BIAS
                                                                                : 0);
    put(r, CHANNELS[channel].name, Q(is_signed ? 14 : 15), CHANNELS[channel].count, raw);
}

/* The four texels of the layer's first map, as bytes. */
static void put_texels(const reader *r, int index, int first_byte)
{
    static const char *const names[4] = {"top left", "top right", "bottom left", "bottom right"};
    const fx_layer *layer = &r->batch->draw->finish->layers[index];
    const fx_texture *texture = layer->texture;
    const int channel = layer->channels[first_byte];
    const int8_t *first = texture->texels + r->batch->taps[index].level[0].texel[r->lane];
    for (int corner = 0; corner < 4; corner++) {
        const int8_t *texel =
            first + ((ptrdiff_t)(corner / 2 * texture->pitch + corner % 2) << texture->texel_shift);
        int64_t raw[3];
        for (int k = 0; k < CHANNELS[channel].count; k++)
            raw[k] = texel[first_byte + k] + (channel == FX_CHANNEL_NORMAL ? 0 : 128);
        put(r, names[corner], Q(channel == FX_CHANNEL_NORMAL ? 7 : 8), CHANNELS[channel].count,
            raw);
    }
}

static void put_taps(const reader *r, int index, int first_byte)
{
    const fx_layer *layer = &r->batch->draw->finish->layers[index];
    const fx_layer_taps *taps = &r->batch->taps[index];
    const fx_texel_place place = fx_find_texel_place(r->batch, index, r->lane);
    const fx_level *level = &layer->texture->levels[place.level];
    put(r, "uv", Q(16), 2, (const int64_t[]){place.uv_q16[0], place.uv_q16[1]});
    put(r, "mip level", WHOLE, ONE(place.level));
    put(r, "level size", WHOLE, 2, (const int64_t[]){level->width, level->height});
    put(r, "texel", WHOLE, 2, (const int64_t[]){place.texel[0], place.texel[1]});
    put(r, "fraction", Q(16), 2, (const int64_t[]){place.fraction_q16[0], place.fraction_q16[1]});
    put_texels(r, index, first_byte);
    if (layer->blends_levels)
        put_rows(r, "next level's share", Q(15), 1, taps->second_share_q15);
}

static void read_layer(const fx_watched *w, const fx_batch *batch, fx_watched_lane *lane, int index)
{
    const fx_finish *finish = batch->draw->finish;
    const fx_layer *layer = &finish->layers[index];
    const fx_layer_route route = fx_route_of(batch, index);
    const int first_byte = batch->job == FX_BATCH_ALPHA_TEST ? 3 : 0;
    const int end_byte = batch->job == FX_BATCH_ALPHA_TEST ? 4 : 1 << layer->texture->texel_shift;
    const char *name = CHANNELS[layer->channels[first_byte]].name;
    if (!name || (first_byte && !fx_is_mapped(finish, FX_CHANNEL_ALPHA)))
        return;
    const reader r = begin(w, batch, lane, "texture", name,
                           route == FX_ROUTE_DIRECT
                               ? "mix four texels by the fraction, then the next level by its share"
                               : "sampled where its effects say");
    if (route == FX_ROUTE_DIRECT)
        put_taps(&r, index, first_byte);
    if (route == FX_ROUTE_WARPED) {
        put_rows(&r, "uv", Q(16), 2, batch->effect.coordinates[index][0]);
        put_rows(&r, "mip level", FX_AS_SIGNED(8), 1, batch->effect.coordinates[index][2]);
    }
    for (int byte = first_byte; byte < end_byte; byte++)
        if (CHANNELS[layer->channels[byte]].name && fx_is_mapped(finish, layer->channels[byte]))
            put_channel(&r, layer->channels[byte]);
}

void fx_read_textures(const fx_watched *w, const fx_batch *batch, fx_watched_lane *lane)
{
    if (batch->cell)
        fx_read_coarse_textures(w, batch, lane);
    for (int l = 0; l < batch->layer_count && !batch->cell; l++)
        read_layer(w, batch, lane, l);
}

/* ---- Light */

/* From view space's own steps to the scene's units. */
static void put_place(const reader *r, const char *name, const int64_t steps[3])
{
    const double per_step = 65536 / fx_optics_steps(&r->w->describer.optics);
    int64_t raw[3];
    for (int k = 0; k < 3; k++)
        raw[k] = (int64_t)fx_clamp_real((double)steps[k] * per_step, -0x1p52, 0x1p52);
    put(r, name, Q(16), 3, raw);
}

static void read_surface(const fx_watched *w, const fx_batch *batch, fx_watched_lane *lane)
{
    if (lane->has_surface || batch->cell || batch->draw->shading == FX_SHADE_UNLIT)
        return;
    lane->has_surface = true;
    const bool is_lit = batch->draw->shading == FX_SHADE_LIT;
    const reader r = begin(w, batch, lane, "surface", fx_material_name(w, batch->draw),
                           is_lit ? "in view space: x right, y down, z ahead. R is the ray from "
                                    "the eye, reflected about N"
                                  : "in world space");
    put_rows(&r, "N", FX_AS_DIRECTION, 3, batch->normal[0]);
    if (is_lit && batch->draw->finish->is_shiny) {
        put_rows(&r, "R", FX_AS_DIRECTION, 3, batch->mirror[0]);
        put(&r, "power", Q(8), ONE(batch->draw->finish->highlight.power_q8));
    }
    if (!batch->needs_depth)
        return;
    int64_t place[3];
    for (int k = 0; k < 3; k++)
        place[k] = batch->origin[k] + (int16_t)batch->place[k][lane->lane] * (batch->extent >> 15);
    put_place(&r, "place", place);
}

static void put_growth(const reader *r, const char *name, const fx_row *sums, uint16_t before[3])
{
    int64_t added[3];
    for (int c = 0; c < 3; c++) {
        added[c] = sums[c][r->lane] - before[c];
        before[c] = sums[c][r->lane];
    }
    put(r, name, Q(16 - 2 * r->batch->range_exponent), 3, added);
}

static void put_even_growth(const reader *r, const int64_t light_q16[3], fx_watched_lane *lane)
{
    int64_t added[3];
    for (int c = 0; c < 3; c++) {
        added[c] = light_q16[c] - (lane->is_even ? lane->even_q16[c] : r->w->view->ambient_q16[c]);
        lane->even_q16[c] = light_q16[c];
    }
    lane->is_even = true;
    put(r, "diffuse", Q(16), 3, added);
}

void fx_read_lamp(const fx_watched *w, const fx_tile *tile, const fx_lamp_report *report,
                  fx_watched_lane *lane)
{
    const fx_batch *batch = &tile->batch;
    const fx_lamp *lamp = report->lamp;
    read_surface(w, batch, lane);
    /* The kernel may give up on even light part of the way through, and start again. */
    while (lane->is_even && !report->even_q16 && lane->event_count &&
           strcmp(lane->events[lane->event_count - 1].stage, "light") == 0)
        lane->event_count--;
    lane->is_even &= report->even_q16 != NULL;
    const reader r = begin(w, batch, lane, "light", fx_lamp_name(w, lamp),
                           batch->cell ? "it adds to the samples, unless the count is above 0"
                           : report->even_q16
                               ? "diffuse = strength * colour * N.L, unless the count is above 0"
                               : "E = strength * colour, or 0 if the count is above 0. diffuse = E "
                                 "* N.L * factor; specular = E * (R.L)^power");
    const bool receives = batch->draw->finish->coverage != FX_BLENDED;
    put(&r, "stencil count", WHOLE,
        ONE(receives ? fx_stencil_count(tile, lamp - tile->view->lamps, batch->slot[lane->lane])
                     : 0));
    if (!lamp->is_sun)
        put_place(&r, "place", lamp->position);
    if (lamp->is_sun) {
        put(&r, "L", FX_AS_DIRECTION, THREE(lamp->toward_q15));
        put(&r, "strength", Q(16), ONE(lamp->strength_q16));
    } else if (!report->is_dark) {
        put_rows(&r, "L", FX_AS_DIRECTION, 3, batch->toward[0]);
        put_rows(&r, "strength", Q(17 - 2 * batch->range_exponent), 1, batch->strength);
    }
    put(&r, "colour", Q(16), THREE(lamp->color_q16));
    if (batch->cell)
        return;
    if (report->even_q16) {
        put_even_growth(&r, report->even_q16, lane);
        return;
    }
    lane->has_lamps = true;
    const uint32_t none[3] = {65536, 65536, 65536};
    put(&r, "factor", Q(16),
        THREE(batch->range_exponent > FX_LIGHT_EXPONENT ? none : batch->draw->finish->albedo_q16));
    put_growth(&r, "diffuse", batch->diffuse, lane->diffuse);
    if (batch->draw->finish->is_shiny)
        put_growth(&r, "specular", batch->highlight, lane->highlight);
}

static void put_lit_terms(const reader *r, const fx_watched_lane *lane)
{
    const fx_batch *batch = r->batch;
    const fx_draw *draw = batch->draw;
    const fx_finish *finish = draw->finish;
    const fx_format sum = Q(16 - 2 * batch->range_exponent);
    put(r, "factor", Q(16), THREE(finish->albedo_q16));
    put(r, "ambient", Q(16), THREE(r->w->view->ambient_q16));
    if (fx_is_mapped(finish, FX_CHANNEL_OCCLUSION))
        put(r, "occlusion strength", Q(16), ONE(finish->occlusion_q16));
    if (draw->emission_q16[0] | draw->emission_q16[1] | draw->emission_q16[2])
        put(r, "emission", Q(16), THREE(draw->emission_q16));
    int64_t even[3];
    for (int c = 0; c < 3; c++)
        even[c] = lane->even_q16[c] - r->w->view->ambient_q16[c];
    if (lane->is_even)
        put(r, "diffuse", Q(16), 3, even);
    if (!lane->has_lamps)
        return;
    put_rows(r, "diffuse", sum, 3, batch->diffuse[0]);
    if (!finish->is_shiny)
        return;
    put_rows(r, "specular", sum, 3, batch->highlight[0]);
    put_rows(r, "Ks", Q(16), 1, batch->ks_q16);
    if (finish->is_tinted) {
        put(r, "tint", Q(16), THREE(finish->tint_q16));
        put(r, "tint by colour", Q(16), THREE(finish->tint_per_color_q16));
    }
}

void fx_read_color(const fx_watched *w, const fx_batch *batch, fx_watched_lane *lane)
{
    static const char *const formulas[] = {
        [FX_SHADE_LIT] = ("out^2 = colour^2 * (factor * ambient + diffuse) + Ks * tint * "
                          "specular + emission"),
        [FX_SHADE_UNLIT] = "out = colour * factor",
        [FX_SHADE_NORMAL] = "out = N / 2 + 1 / 2",
    };
    const fx_draw *draw = batch->draw;
    if (batch->cell) {
        fx_read_coarse_color(w, batch, lane);
        return;
    }
    read_surface(w, batch, lane);
    bool lacks_factor =
        lane->is_even || (lane->has_lamps && batch->range_exponent > FX_LIGHT_EXPONENT);
    const reader r = begin(
        w, batch, lane, "shade", fx_material_name(w, draw),
        lacks_factor
            ? "out^2 = colour^2 * factor * (ambient + diffuse) + Ks * tint * specular + emission"
            : formulas[draw->shading]);
    if (draw->shading != FX_SHADE_NORMAL)
        put_channel(&r, FX_CHANNEL_COLOR);
    if (draw->shading == FX_SHADE_UNLIT)
        put(&r, "factor", FX_AS_COLOR, THREE(draw->finish->unlit_q15));
    if (draw->shading == FX_SHADE_LIT)
        put_lit_terms(&r, lane);
    for (int c = 0; c < 3; c++)
        lane->color[c] = batch->color[c][lane->lane];
    lane->has_color = true;
    fx_add_color(w, r.event, "out", lane->color);
}
