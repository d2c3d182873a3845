#include "app/commands.h"

#include <stdlib.h>

#include "app/destination.h"
#include "app/png_batch.h"
#include "app/progress.h"
#include "app/studio.h"
#include "platform/memory.h"

/* Returns once `count` frames from `first` on are in their files. */
static bool draw_batch(studio *s, png_batch *batch, int first, int count, fx_error *err)
{
    const settings *set = &s->settings;
    for (batch->count = 0; batch->count < count; batch->count++) {
        fx_target *picture = &batch->frames[batch->count].picture;
        if (!studio_shape_frame(s, picture, err) ||
            !studio_draw_frame(s, first + batch->count, picture, err))
            return false;
    }
    const fx_jobs jobs = thread_pool_jobs(s->pool);
    png_batch_pack(batch, &jobs);
    for (int i = 0; i < count; i++) {
        char path[MAX_PATH_BYTES + 1]; /* a name that is cut short is still too long to open */
        destination_number(set->output, set->first_frame + first + i, path, sizeof path);
        if (!png_batch_save(batch, i, path, err))
            return false;
    }
    return true;
}

static bool draw_numbered(studio *s, int frames, fx_error *err)
{
    const int room =
        png_batch_room(thread_pool_jobs(s->pool).threads, s->settings.width, s->settings.height);
    png_batch batch = {0};
    progress bar = progress_start("frames", frames);
    bool ok = true;
    for (int done = 0, count; ok && done < frames; done += count) {
        count = frames - done < room ? frames - done : room;
        ok = draw_batch(s, &batch, done, count, err);
        progress_update(&bar, done + count);
    }
    progress_finish(&bar);
    png_batch_free(&batch);
    return ok;
}

static bool draw_video(studio *s, int frames, fx_target *picture, fx_error *err)
{
    const settings *set = &s->settings;
    output *video = output_open(set->output, OUTPUT_REPLACE, err);
    if (!video)
        return false;
    progress bar = progress_start("frames", frames);
    bool ok = fx_write_y4m_header(set->width, set->height, set->fps, output_sink(video), err);
    for (int i = 0; ok && i < frames; i++) {
        ok = studio_draw_frame(s, i, picture, err) &&
             fx_write_y4m_frame(picture, output_sink(video), err);
        progress_update(&bar, i + 1);
    }
    progress_finish(&bar);
    return output_close(video, ok, err);
}

static bool draw(studio *s, destination_kind kind, fx_error *err)
{
    const settings *set = &s->settings;
    const int frames = set->frames ? set->frames : 1;
    if (kind == DESTINATION_NUMBERED_PNGS)
        return draw_numbered(s, frames, err);
    fx_target picture = {0};
    bool ok =
        studio_shape_frame(s, &picture, err) &&
        (kind == DESTINATION_Y4M ? draw_video(s, frames, &picture, err)
                                 : studio_draw_frame(s, 0, &picture, err) &&
                                       picture_save(&picture, set->output, OUTPUT_REPLACE, err));
    free(picture.pixels);
    return ok;
}

bool command_render(const request *r, fx_error *err)
{
    destination_kind kind;
    studio s;
    if (!destination_of_frames(r, &kind, err) || !studio_open(&s, r, false, err))
        return false;
    studio_report_warnings(&s);
    memory_give_back(); /* what loading used would otherwise add to the frame's peak */
    bool ok = draw(&s, kind, err);
    studio_close(&s);
    return ok;
}
