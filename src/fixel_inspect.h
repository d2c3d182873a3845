/* Looking inside Fixel's pipeline: what its views and flaws mean, the steps of a frame, and the
 * history of a pixel. docs/inspector.md is the guide.
 *
 * A shot asks for a view, flaws, a step or an outside camera, and fx_render draws it. */
#ifndef FIXEL_INSPECT_H
#define FIXEL_INSPECT_H

#include "fixel.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Views and flaws */

#define FX_MAX_SWATCHES 10

typedef struct fx_swatch {
    uint32_t color; /* 0xRRGGBB */
    const char *label;
} fx_swatch;

typedef struct fx_legend {
    const char *name; /* for a view, as `--view` spells it */
    const char *meaning;
    fx_swatch swatches[FX_MAX_SWATCHES]; /* up to the first with no label */
} fx_legend;

const fx_legend *fx_view_legend(fx_view view); /* NULL if there is no such view */
const fx_legend *fx_outside_legend(void);

typedef struct fx_flaw_info {
    const char *name; /* as `--break` spells it */
    const char *title, *meaning;
} fx_flaw_info;

const fx_flaw_info *fx_flaw_get_info(fx_flaw flaw); /* NULL if there is no such flaw */

/* The flaws of a games console of 1995. */
#define FX_CONSOLE_FLAWS                                                                           \
    (1u << FX_FLAW_AFFINE | 1u << FX_FLAW_NO_SUBPIXEL | 1u << FX_FLAW_NO_MIPS |                    \
     1u << FX_FLAW_NEAREST | 1u << FX_FLAW_PAINTER | 1u << FX_FLAW_NO_NEAR_CLIP |                  \
     1u << FX_FLAW_VERTEX_LIGHT | 1u << FX_FLAW_NO_NORMAL_MAP | 1u << FX_FLAW_NO_GAMMA)

/* ---- The steps of a frame */

typedef enum fx_phase {
    FX_PHASE_DEPTH,   /* a step for each triangle */
    FX_PHASE_STENCIL, /* for each side of a shadow volume */
    FX_PHASE_SHADING, /* for each draw */
    FX_PHASE_BLENDING,
    FX_PHASE_POST,
    FX_PHASE_COUNT,
} fx_phase;

const fx_legend *fx_phase_legend(fx_phase phase);

/* Consecutive steps that work on one thing. */
typedef struct fx_step_run {
    fx_phase phase;
    const char *view;    /* "camera", or a view inside it */
    const char *subject; /* the node, or the stage of post-processing */
    const char *detail;  /* its material, or for a stencil the light; "" if there is none */
    int first, count;    /* steps are numbered from 1 */
    bool has_triangles;  /* one for each step */
} fx_step_run;

typedef struct fx_steps {
    int count; /* the last step is the ordinary frame */
    int run_count;
    const fx_step_run *runs;
    int shown, shown_run; /* the step that was drawn */
    int tiles;            /* that its triangle was binned to; 0 if it was culled */
} fx_steps;

/* Of the last frame, if its shot had a step; else NULL. Good until the next frame. */
const fx_steps *fx_renderer_steps(const fx_renderer *renderer);

/* ---- The history of a pixel */

typedef enum fx_fate {
    FX_FATE_SEEN,
    FX_FATE_BLENDED,
    FX_FATE_OPENING, /* a portal, through which a child view is seen */
    FX_FATE_BEHIND,
    FX_FATE_BACK_FACING,
    FX_FATE_ALPHA,
    FX_FATE_OUTSIDE_PORTAL,
    FX_FATE_DROPPED, /* by a flaw */
    FX_FATE_COUNT,
} fx_fate;

const char *fx_fate_name(fx_fate fate);

/* A triangle that covers the pixel's centre. */
typedef struct fx_fragment {
    const char *view, *node, *material;
    int triangle; /* its number in the file's primitive; -1 for an opening */
    fx_fate fate;
    int32_t depth_q30;    /* nearer is greater */
    double distance;      /* along the view's axis */
    double corners[3][2]; /* in the view's pixels, after clipping; centres are at halves */
    bool is_in_last_pass; /* so its pixels are the picture's */
} fx_fragment;

/* Up to four integers of one format, as a kernel held them. */
typedef struct fx_number {
    const char *name;
    int count;
    int64_t raw[4];
    double one;      /* the real value is raw / one */
    char format[16]; /* such as "Q15"; "Q4/255" is 16 times an 8-bit level */
} fx_number;

/* One thing that was done to the pixel. If it changed the colour, its numbers hold "in" and "out".
 */
typedef struct fx_event {
    const char *stage;
    const char *subject; /* a light, a map or a node; "" if there is none */
    const char *formula; /* how to check it by hand; may be "" */
    const char *view;
    int fragment; /* an index, or -1 if it acts on the pixel as a whole */
    int number_count;
    const fx_number *numbers;
} fx_event;

typedef struct fx_history {
    int x, y;
    uint32_t color; /* 0xRRGGBB, as stored */
    int fragment_count, event_count;
    const fx_fragment *fragments; /* view by view, in the order of the draws */
    const fx_event *events;       /* in the order in which they happened */
} fx_history;

/* Draws the shot into `target` as fx_render does, but for its step and outside camera, and watches
 * one pixel. The result is good until the next call, while the renderer and the scene last. Names
 * are the file's own text. NULL, with FX_BAD_ARGUMENT, for a pixel outside the target. */
const fx_history *fx_explain(fx_renderer *renderer, const fx_scene *scene, const fx_shot *shot,
                             const fx_target *target, int x, int y, fx_error *err);

const fx_number *fx_event_number(const fx_event *event, const char *name); /* or NULL */

#ifdef __cplusplus
}
#endif

#endif
