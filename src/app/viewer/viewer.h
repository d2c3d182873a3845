/* The viewer: one step function, with events and time in and pixels out. It knows of no window.
 *
 * It shows one scene, with a camera, a clock and a look that the user controls. To build on it:
 *   a key      add a row to the table in keys.c, which the help follows
 *   a panel    write a viewer_panel, and open it with viewer_toggle_panel()
 *   a mode     fill in a viewer_mode, and pass it to viewer_enter() or viewer_run() */
#ifndef APP_VIEWER_VIEWER_H
#define APP_VIEWER_VIEWER_H

#include "app/studio.h"
#include "app/ui/ui.h"
#include "app/viewer/governor.h"
#include "platform/window.h"

typedef struct viewer viewer;

/* Widgets, run as ui.h describes. A panel cuts the room that it takes from `room`. */
typedef void viewer_panel(viewer *v, rect *room);

typedef struct key_binding {
    int chord;        /* key | modifiers */
    const char *help; /* NULL: shares the help of the row above; "": a synonym that is not shown */
    void (*act)(viewer *v, int argument);
    int argument;
    bool repeats;
    const char *label; /* instead of the chord's name, for a row that only explains */
} key_binding;

typedef struct key_group {
    const char *title;
    const key_binding *bindings;
    int count;
} key_group;

/* Something that takes over part of the viewer's job. Any member may be left out. */
typedef struct viewer_mode {
    /* Sets up and releases `mode_state`. A mode is left before the scene is swapped, and entered
     * again after; if it then fails, the viewer shows why and carries on without it, until a
     * scene comes that suits it. */
    bool (*enter)(viewer *v, fx_error *err);
    void (*leave)(viewer *v);

    bool (*handle)(viewer *v, const event *e); /* after the widgets; true if it took the event */
    key_group keys;                            /* before the viewer's own */

    /* Once a frame, after the clock and the camera have moved. True asks for another frame. */
    bool (*update)(viewer *v, double seconds);

    /* Instead of the scene, whenever the picture is stale, and for screenshots. */
    bool (*draw)(viewer *v, const fx_target *picture, fx_error *err);
    viewer_panel *panel;

    /* What a saved picture gets over it, and the command line that opens this very view. */
    void (*annotate)(viewer *v, const fx_target *picture);
    const char *command;
    void (*describe)(const viewer *v, char *text, size_t size); /* appends its own options */

    bool (*without_window)(studio *s, fx_error *err); /* instead of saving a picture */
} viewer_mode;

/* Something that leads from scene to scene, and outlasts both them and modes. */
typedef struct viewer_guide {
    bool (*start)(viewer *v, fx_error *err); /* sets up `guide_state` */
    void (*finish)(viewer *v);
    bool (*watch)(viewer *v, const event *e); /* sees all input and drops; true if it took one */
    void (*update)(viewer *v);                /* once a frame, after the clock has moved */
    void (*resume)(viewer *v, int unused);    /* for its button in the bar */
    key_group keys;                           /* after a mode's, and before the viewer's own */
    bool (*without_window)(studio *s, fx_error *err);
} viewer_guide;

enum { FRAME_HISTORY = 120 };

/* The first members are for keys, panels and modes to use. */
struct viewer {
    studio *studio;
    settings live; /* what is shown: the studio's settings, as the user has changed them */
    ui ui;
    fx_target picture;     /* the last one drawn, without the interface */
    bool is_picture_stale; /* set for you after a key or a widget has acted */
    bool is_playing, is_flying, is_fullscreen, hides_interface, shows_timing, wants_to_quit;
    double speed; /* of the clock */
    int scale_offset;
    viewer_panel *panel; /* the one that is open, if any */
    const viewer_mode *mode;
    void *mode_state;
    const viewer_mode *next_mode; /* not NULL: entered with the next scene, in place of `mode` */
    const viewer_guide *guide;    /* may be NULL */
    void *guide_state;
    bool is_guided; /* the guide has the camera, and the bar is put away */
    double curtain; /* 0 to 1: how far the picture has faded to black */
    uint64_t frame_period;

    fx_pixel_format screen_format;
    fx_target converted; /* `picture`, if the screen has another format */
    uint64_t now, last_frame, next_frame, next_poll, editing_end, notice_end;
    bool needs_paint, is_hidden, was_moving, is_scrubbing;
    char notice[160];
    fx_error error; /* on show until FX_OK */
    char file_to_load[MAX_PATH_BYTES];
    bool has_announced_load;
    char title[256], clipboard[2 * MAX_PATH_BYTES];
    bool has_new_clipboard;
    int first_listed_clip;

    struct controls {
        bool is_held[KEY_COUNT], was_tapped[KEY_COUNT];
        int modifiers;
        pointer_button dragging;
        int x, y;
    } controls;

    struct saving { /* of sculpted terrain */
        char path[MAX_PATH_BYTES], then_loads[MAX_PATH_BYTES];
        uint32_t revision; /* the one that is on disk */
        bool may_replace, is_asking, then_quits, may_discard;
    } saving;

    struct detail {
        bool may_adapt; /* only a real window's frames are worth timing */
        governor governor;
        int shown;        /* the level of `picture` */
        uint64_t rest_at; /* from when it counts as still */
    } detail;

    struct timing {
        float ms[FRAME_HISTORY]; /* the newest last; NaN where there is none yet */
        double stage_ms[FX_STAGE_COUNT], mean_ms, mean_interval_ms; /* smoothed */
    } timing;
};

/* What a step asks of whoever shows the pixels. */
typedef struct viewer_result {
    bool has_drawn;
    uint64_t wake_at; /* when to step again if no event comes; may be NEVER */
    bool wants_to_quit, is_fullscreen;
    const char *title;
    const char *clipboard; /* NULL, or new text for it */
} viewer_result;

/* `s` must be open, and outlive the viewer. */
viewer *viewer_create(studio *s, fx_error *err);
void viewer_destroy(viewer *v);

/* `now` is in nanoseconds. Either draws all of `screen`, or leaves it alone. */
viewer_result viewer_step(viewer *v, const event *events, int event_count, uint64_t now,
                          const fx_target *screen);

/* Shows the request in a window until that is closed, or with no display saves a picture. */
bool viewer_run(const request *r, const viewer_mode *mode, fx_error *err);
bool viewer_run_guided(const request *r, const viewer_guide *guide, fx_error *err);
bool viewer_follow(viewer *v, const viewer_guide *guide, fx_error *err); /* once, at most */

void viewer_print_keys(const key_group *first); /* a mode's or a guide's, or NULL */

/* ---- For keys, panels and modes */

bool viewer_enter(viewer *v, const viewer_mode *mode, fx_error *err); /* NULL: the plain viewer */
void viewer_toggle_panel(viewer *v, viewer_panel *panel);
FX_PRINTF(2) void viewer_notify(viewer *v, const char *format, ...); /* for a few seconds */

/* Loads in a later step. For the file on show, the camera, clock and changes to the look stay. */
void viewer_open(viewer *v, const char *file);

fx_camera *viewer_take_camera(viewer *v); /* from the scene, if the user did not have it yet */
bool viewer_draw(viewer *v, const fx_target *picture, fx_error *err); /* at any size */
bool viewer_draw_to_save(viewer *v, fx_error *err);                   /* into `picture` */
int viewer_scale(viewer *v, const fx_target *screen); /* pixels to a unit of the interface */
bool viewer_has_motion(const viewer *v);
double viewer_duration(const viewer *v); /* of the clip or the scene; 0 if it has none */

#endif
