/* The lab: every technique side by side in the viewer, on one clock and with one camera. */
#ifndef APP_COMPARE_LAB_H
#define APP_COMPARE_LAB_H

#include "app/compare/figure.h"
#include "app/viewer/viewer.h"

#define LAB_FIGURE "builtin:models/dancer.glb" /* when the user brings none */

enum { LAB_MOST_CROWD = 1000, PLOT_POINTS = 6, MAX_LOOK_TEXT = 2048 };

typedef enum overlay {
    OVERLAY_NONE,
    OVERLAY_WEIGHTS,
    OVERLAY_VERTEX_ERROR,
    OVERLAY_PIXEL_ERROR,
    OVERLAY_COUNT,
} overlay;

typedef enum lab_tab { TAB_KNOBS, TAB_SHOW, TAB_CROWD, TAB_FACE, TAB_COUNT } lab_tab;

typedef struct lab_cell {
    fx_target picture;
    unsigned version; /* of the lab's inputs when it was drawn */
    frame_cost cost;  /* smoothed */
    int painted_for;  /* the generation of the bake that was painted; 0: none */
} lab_cell;

typedef struct lab {
    comparison all;
    lab_cell cells[FX_TECHNIQUE_COUNT];
    int next_cell;    /* where drawing resumes when there was no time for them all */
    unsigned version; /* goes up when anything changes that the pictures show */
    double last_time;
    char last_options[MAX_LOOK_TEXT]; /* the camera and the look, as a command line */
    fx_target reference;              /* the file's own picture, for the pixels' heat map */
    unsigned reference_version;
    int last_generation;
    rect room;        /* what the panels leave, in the interface's units */
    double aspect;    /* of one picture */
    fx_camera framed; /* the lab's own camera, which the user's follows */
    bool has_failed;

    lab_tab tab;
    overlay overlay;
    bool shows_skeleton;
    int bone, bone_count, first_listed_bone;
    fx_bone *bones;

    int crowd, plotted;                          /* `plotted` counts the points measured so far */
    float plot[FX_TECHNIQUE_COUNT][PLOT_POINTS]; /* ms, for crowds from 1 to `crowd` */
} lab;

extern const viewer_mode lab_mode;

void lab_set_overlay(lab *l, overlay kind, int bone);
void lab_set_crowd(lab *l, int crowd);
void lab_restart_plot(lab *l);

/* In lab_panel.c. */
viewer_panel lab_panel;
const char *overlay_name(overlay kind);

#endif
