/* What the parts of a pixel's history share: fragments.c finds what covers the pixel,
 * readings.c reads a batch's numbers, and history.c follows the colour from stage to stage. */
#ifndef FX_INSPECT_HISTORY_H
#define FX_INSPECT_HISTORY_H

#include <stdatomic.h>

#include "inspect/session.h"

/* A triangle that covers the pixel. */
typedef struct fx_candidate {
    struct fx_candidate *next;
    fx_triangle triangle;
    uint32_t index; /* in its geometry */
    fx_fate fate;
    int32_t depth;
    bool is_speck, is_tested;
    uint32_t speck_weights;
    int fragment; /* its number in the history */
} fx_candidate;

/* One lane of the batch in hand that holds the pixel. Blended triangles may fill several. */
typedef struct fx_watched_lane {
    int lane;
    const fx_span *span;
    fx_candidate *candidate;                     /* NULL if the pass has no triangles */
    uint16_t color[3], diffuse[3], highlight[3]; /* as last seen */
    int64_t even_q16[3];
    bool has_surface, has_lamps, has_color, is_even;
    int event_count;
    fx_event *events; /* which wait until the lane is stored */
} fx_watched_lane;

/* The pixel that is watched in one pass. */
typedef struct fx_spot {
    int x, y;
    bool is_wanted, is_done;
    uint16_t color[3]; /* in the tile, as last seen */
} fx_spot;

/* The history's part of a watched view. */
typedef struct fx_trail {
    fx_spot *spot;
    const char *name;
    _Atomic(fx_candidate *) found;
    int candidate_count;
    fx_candidate *candidates; /* sorted, once the view is binned */
    fx_candidate *winner;
    bool is_shaded;   /* so that whatever follows is blended */
    bool holds_pixel; /* within its stencil */
    int lane_count;
    fx_watched_lane *lanes;
} fx_trail;

/* ---- fragments.c */

bool fx_find_candidates(fx_probe *probe, fx_binner *binner, fx_cluster_vertices *vertices);
void fx_sort_candidates(const fx_watched *w, const fx_view_bins *bins);
fx_candidate *fx_candidate_for(const fx_trail *trail, const fx_item *item, uint32_t corners);
/* The same for a large triangle, which may stand in for a pane. */
fx_candidate *fx_candidate_under(const fx_trail *trail, const fx_triangle *t);
fx_candidate *fx_nearest_water(const fx_trail *trail);
void fx_find_winner(fx_trail *trail, const fx_tile *tile);
fx_fragment fx_describe_candidate(const fx_watched *w, const fx_candidate *candidate);

/* ---- readings.c. An event that could not be allocated is NULL, and takes no numbers. */

fx_event *fx_add_event(const fx_watched *w, fx_event **events, int *count, const char *stage,
                       const char *formula);
fx_event *fx_add_lane_event(const fx_watched *w, fx_watched_lane *lane, const char *stage,
                            const char *formula);
void fx_add_number(const fx_watched *w, fx_event *event, const char *name, fx_format format,
                   int count, const int64_t *raw);
void fx_add_color(const fx_watched *w, fx_event *event, const char *name, const uint16_t color[3]);
void fx_add_rows(const fx_watched *w, fx_event *event, const fx_noted_rows *rows, int lane);

void fx_read_triangle(const fx_watched *w, const fx_batch *batch, fx_watched_lane *lane);
void fx_read_textures(const fx_watched *w, const fx_batch *batch, fx_watched_lane *lane);
void fx_read_lamp(const fx_watched *w, const fx_tile *tile, const fx_lamp_report *report,
                  fx_watched_lane *lane);
void fx_read_color(const fx_watched *w, const fx_batch *batch, fx_watched_lane *lane);

/* ---- settings.c */

void fx_read_settings(const fx_watched *w, const fx_draw *draw, fx_watched_lane *lane);
void fx_read_billows(const fx_watched *w, fx_event *fog);

/* ---- coarse_readings.c */

void fx_read_coarse_textures(const fx_watched *w, const fx_batch *batch, fx_watched_lane *lane);
void fx_read_coarse_color(const fx_watched *w, const fx_batch *batch, fx_watched_lane *lane);

#endif
