/* What every command that draws needs: threads, a renderer, a scene and its settings. */
#ifndef APP_STUDIO_H
#define APP_STUDIO_H

#include "app/options.h"
#include "app/sources.h"
#include "app/text.h"
#include "fixel_inspect.h"
#include "platform/files.h"
#include "platform/threads.h"

#define DEFAULT_SCENE "courtyard"

typedef struct studio {
    const request *request;
    bool has_clock;
    bool is_timing; /* stages, if it was opened to; it costs a little */
    thread_pool *pool;
    fx_renderer *renderer;
    fx_scene *scene;
    char file[MAX_PATH_BYTES]; /* as the user named it */
    sources sources;           /* of `file`, even if it failed to load again */
    settings settings;         /* the scene's defaults, and over them the request's options */
    fx_bake *bake;             /* of the clip last drawn, if the request calls for one */
    struct early_load *ahead;  /* see studio_load_ahead() */
    fx_palette *palette;       /* for --color pal8, once a picture has needed it */
    char palette_look[1024];
} studio;

/* Loads the request's file, or else the default scene. Cleans up after itself on failure. */
bool studio_open(studio *s, const request *r, bool times_stages, fx_error *err);
void studio_close(studio *s);

/* A renderer keeps the memory of its largest frame. A new one has none. */
bool studio_renew_renderer(studio *s, fx_error *err);

/* Swaps the scene for a file or a built-in one, and applies the request's options of `groups` to
 * it. A failure keeps the old scene. */
bool studio_load(studio *s, const char *file, unsigned groups, fx_error *err);

/* Starts to load a built-in scene in the background, unless it has already, for studio_load() to
 * find. True once there is nothing to wait for, which with no threads is at once. */
bool studio_load_ahead(studio *s, const char *file);

/* Makes room for the next scene. Until one has loaded, the studio can only be closed. */
void studio_unload(studio *s);

void studio_report_warnings(const studio *s);

/* The shot for frame `index` of the request's sequence, counting from --first-frame. */
bool studio_shot(const studio *s, int index, fx_shot *out, fx_error *err);
bool studio_draw(studio *s, const fx_shot *shot, const fx_target *picture, fx_error *err);
bool studio_draw_true_color(studio *s, const fx_shot *shot, const fx_target *picture,
                            fx_error *err); /* the first half of that, */
bool studio_reduce_color(studio *s, const fx_shot *shot, const fx_target *picture,
                         fx_error *err); /* and the second */
const fx_history *studio_explain(studio *s, const fx_shot *shot, const fx_target *picture,
                                 const chosen_pixel *pixel, fx_error *err);
bool studio_shape_frame(const studio *s, fx_target *picture,
                        fx_error *err); /* as the settings ask */
bool studio_draw_frame(studio *s, int index, const fx_target *picture, fx_error *err);

/* Defined in studio_baking.c. */
bool studio_wants_bakes(const settings *set);
bool check_animation_options(const request *r, fx_error *err);
fx_bake_desc studio_bake_desc(const studio *s, fx_technique technique, int clip);
fx_bake *studio_bake(const studio *s, const fx_bake_desc *desc, fx_error *err); /* shows progress */

/* Gives a shot the request's morph weights and technique, unless it has a bake of its own. */
bool studio_animate(studio *s, fx_shot *shot, fx_error *err);

/* Gives `picture`, which may be all zeros, that size. Release its pixels with free(). */
bool picture_reshape(fx_target *picture, int width, int height, fx_pixel_format format,
                     fx_error *err);
bool picture_resize(fx_target *picture, int width, int height, fx_error *err); /* in 32 bits */
bool picture_save(const fx_target *picture, const char *path, output_mode mode, fx_error *err);

/* Saves as the first fixel-NNNN.png that the current folder lacks, and gives its name. */
bool picture_save_new(const fx_target *picture, char *name, size_t size, fx_error *err);

#endif
