#include "app/commands.h"

#include "app/viewer/viewer.h"

bool command_view(const request *r, fx_error *err)
{
    return viewer_run(r, NULL, err);
}
