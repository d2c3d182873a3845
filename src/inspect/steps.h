/* The frame stepper: steps.c lists a frame's steps, and stepper.c draws the frame as it stands
 * after one of them.
 *
 * The pipeline finishes one tile before it starts the next, and tiles do not affect each other. So
 * the same work can be shown stage by stage across the whole picture, by drawing the frame with the
 * later work taken out of its description. */
#ifndef FX_INSPECT_STEPS_H
#define FX_INSPECT_STEPS_H

#include "inspect/session.h"

/* How far one view has come. */
typedef enum fx_progress {
    FX_AT_NOTHING,
    FX_AT_DEPTH,
    FX_AT_STENCIL,
    FX_AT_SHADING,
    FX_AT_CHILDREN,
    FX_AT_FOG,
    FX_AT_BLENDING,
    FX_AT_PARTICLES,
    FX_AT_BLOOM, /* from here on every view is complete */
    FX_AT_TONE_MAP,
    FX_AT_END,
} fx_progress;

/* Where a run of steps is in the description. */
typedef struct fx_run_place {
    fx_progress progress;
    int view;
    int item; /* a draw, or a caster */
    int lamp;
} fx_run_place;

typedef struct fx_step_list {
    fx_steps steps;
    fx_step_run *runs;
    fx_run_place *places;
} fx_step_list;

/* Bins the frame to count the sides of its shadow volumes, and draws nothing. */
bool fx_list_steps(fx_session *session, fx_step_list *list, fx_error *err);

/* A caster is usually counted only near its shadow, since elsewhere its sides would cancel. This
 * turns that off, so that they can be seen to. */
void fx_count_everywhere(const fx_viewpoint *view, fx_caster *caster);

/* Calls `visit` for each caster in a view's bins, once for each tile that it is in. */
void fx_each_built_caster(const fx_view_bins *bins,
                          void (*visit)(void *arg, fx_built_caster *built), void *arg);

#endif
