#include "app/commands.h"

#include <stdlib.h>

#include "app/destination.h"
#include "app/studio.h"

static bool save_instead(studio *s, const char *why, fx_error *err)
{
    char new_name[32];
    const char *path = s->settings.output;
    fx_target picture = {0};
    bool ok = picture_resize(&picture, s->settings.width, s->settings.height, err) &&
              studio_draw_frame(s, 0, &picture, err) &&
              (path ? picture_save(&picture, path, OUTPUT_REPLACE, err)
                    : picture_save_new(&picture, new_name, sizeof new_name, err));
    if (ok)
        report("%s, so the picture is in %s", why, path ? path : new_name);
    free(picture.pixels);
    return ok;
}

bool command_view(const request *r, fx_error *err)
{
    studio s;
    if ((r->settings.output && !destination_check_png(r->settings.output, err)) ||
        !studio_open(&s, r, true, err))
        return false;
    studio_report_warnings(&s);
    bool ok = save_instead(&s, "this build has no window", err);
    studio_close(&s);
    return ok;
}
