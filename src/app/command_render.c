#include "app/commands.h"

#include <stdlib.h>

#include "app/destination.h"
#include "app/progress.h"
#include "app/studio.h"
#include "platform/memory.h"

static bool save_png(const settings *s, destination_kind kind, int index, const fx_target *picture,
                     fx_error *err)
{
    char numbered[MAX_PATH_BYTES + 1]; /* a name that is cut short is still too long to open */
    const char *path = s->output;
    if (kind == DESTINATION_NUMBERED_PNGS) {
        destination_number(path, s->first_frame + index, numbered, sizeof numbered);
        path = numbered;
    }
    return picture_save(picture, path, OUTPUT_REPLACE, err);
}

/* `video` is NULL for PNGs. */
static bool draw_frames(studio *s, destination_kind kind, output *video, fx_error *err)
{
    fx_target picture = {0};
    int frames = s->settings.frames ? s->settings.frames : 1;
    progress bar = progress_start("frames", frames);
    bool ok = picture_resize(&picture, s->settings.width, s->settings.height, err);
    for (int i = 0; ok && i < frames; i++) {
        ok = studio_draw_frame(s, i, &picture, err) &&
             (video ? fx_write_y4m_frame(&picture, output_sink(video), err)
                    : save_png(&s->settings, kind, i, &picture, err));
        progress_update(&bar, i + 1);
    }
    progress_finish(&bar);
    free(picture.pixels);
    return ok;
}

static bool draw_video(studio *s, fx_error *err)
{
    const settings *set = &s->settings;
    output *video = output_open(set->output, OUTPUT_REPLACE, err);
    if (!video)
        return false;
    bool ok = fx_write_y4m_header(set->width, set->height, set->fps, output_sink(video), err) &&
              draw_frames(s, DESTINATION_Y4M, video, err);
    return output_close(video, ok, err);
}

bool command_render(const request *r, fx_error *err)
{
    destination_kind kind;
    studio s;
    if (!destination_of_frames(r, &kind, err) || !studio_open(&s, r, false, err))
        return false;
    studio_report_warnings(&s);
    memory_give_back(); /* what loading used would otherwise add to the frame's peak */
    bool ok = kind == DESTINATION_Y4M ? draw_video(&s, err) : draw_frames(&s, kind, NULL, err);
    studio_close(&s);
    return ok;
}
