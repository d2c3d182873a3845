/* What the viewer's own files share. */
#ifndef APP_VIEWER_PARTS_H
#define APP_VIEWER_PARTS_H

#include "app/viewer/resolution.h"
#include "app/viewer/viewer.h"

/* ---- controls.c: the camera, by pointer and by held keys */

void controls_track(viewer *v, const event *e); /* sees every event, so that nothing sticks */
void controls_handle(viewer *v, const event *e);
bool controls_are_moving(const viewer *v);
void controls_update(viewer *v, double seconds);

/* ---- detail.c */

bool detail_draw(viewer *v, fx_error *err); /* into `picture` */
uint64_t detail_wake_at(const viewer *v);   /* to draw it again at full quality */
void detail_describe(viewer *v);            /* as rows of a panel */

/* ---- keys.c */

extern const key_group key_groups[];
extern const int key_group_count;

bool keys_handle(viewer *v, const event *e);

/* Writes the keys of the row at `index` and of those that share its help. False if it has none. */
bool keys_label(const key_group *group, int index, char *text, size_t size);

/* ---- actions.c, with the signature of a key_binding's `act` */

void act_play(viewer *v, int unused);
void act_step(viewer *v, int frames);
void act_rewind(viewer *v, int unused);
void act_change_clip(viewer *v, int step);
void act_toggle_look(viewer *v, int which);
void act_change_view(viewer *v, int step);
void act_fly(viewer *v, int unused);
void act_reset_camera(viewer *v, int unused);
void act_screenshot(viewer *v, int unused);
void act_copy_command(viewer *v, int unused);

typedef enum look_switch {
    LOOK_SHADOWS,
    LOOK_VOLUMES,
    LOOK_FLOOR,
    LOOK_BLOOM,
    LOOK_TONEMAP,
    LOOK_ANTI_ALIASING,
    LOOK_SWITCH_COUNT,
} look_switch;

const char *look_switch_name(look_switch which);
bool look_switch_is_on(const fx_look *look, look_switch which);
void look_switch_flip(viewer *v, look_switch which);
const char *clip_name(const fx_scene_info *scene, int clip);
void select_clip(viewer *v, int clip);

/* ---- loading.c */

bool loading_adopt_scene(viewer *v, fx_error *err); /* starts afresh on the studio's scene */
void loading_update(viewer *v);
uint64_t loading_wake_at(const viewer *v);

/* ---- interface.c and panels.c */

void interface_run(viewer *v);
viewer_panel panel_help, panel_settings, panel_scenes, panel_timing;

#endif
