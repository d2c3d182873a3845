#include "app/commands.h"

#include "app/tour/tour.h"

bool command_view(const request *r, fx_error *err)
{
    return r->file ? viewer_run(r, NULL, err) : tour_play(r, err);
}
