/* Sculpting a scene's terrain in the viewer, and keeping the result. */
#ifndef APP_SCULPT_SCULPT_H
#define APP_SCULPT_SCULPT_H

#include "app/viewer/viewer.h"

void act_sculpt(viewer *v, int unused); /* starts, or stops */

/* ---- saving.c */

void saving_adopt_scene(viewer *v);
bool saving_is_due(const viewer *v);
void act_save_terrain(viewer *v, int unused);

/* Holds back quitting and loading while there is sculpting to lose, and has the panel ask. */
void saving_guard(viewer *v);
viewer_panel panel_unsaved;

/* Quits, with any sculpting saved under a new name. Only if that cannot be written does it ask. */
void saving_quit_unasked(viewer *v);

#endif
