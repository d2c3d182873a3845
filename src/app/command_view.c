#include "app/commands.h"

#include "app/inspector/inspector.h"
#include "app/tour/tour.h"

bool command_view(const request *r, fx_error *err)
{
    return r->file ? viewer_run(r, NULL, err) : tour_play(r, err);
}

bool command_inspect(const request *r, fx_error *err)
{
    return check_pixel(&r->settings, err) && viewer_run(r, &inspector_mode, err);
}
