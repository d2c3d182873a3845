#include "app/commands.h"

#include "app/builtin.h"
#include "app/text.h"

bool command_scenes(const request *r, fx_error *err)
{
    (void)r;
    (void)err;
    builtin_scene scene;
    for (int i = 0; builtin_scene_at(i, &scene); i++)
        print_line("%-14s %s", scene.name, scene.summary);
    return true;
}
