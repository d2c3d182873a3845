#include "app/tour/tour.h"

#include <stdio.h>
#include <string.h>

static void prefer_low_form(builtin_scene *scene)
{
    char name[sizeof scene->name + sizeof "-low"];
    builtin_scene low;
    snprintf(name, sizeof name, "%s-low", scene->name);
    if (builtin_scene_named(name, &low))
        *scene = low;
}

static bool add_stop(itinerary *plan, fx_quality quality, const char *line, fx_error *err)
{
    char name[64];
    tour_stop stop = {0};
    if (sscanf(line, "%63s %95s", name, stop.figure) < 1 || name[0] == '#')
        return true;
    if (plan->count == MOST_STOPS)
        return fx_fail(err, FX_OVER_LIMIT, BUILTIN_TOUR ": more than %d scenes", MOST_STOPS);
    if (!builtin_scene_named(name, &stop.scene))
        return fx_fail(err, FX_BAD_INPUT, BUILTIN_TOUR ": %s is no built-in scene", name);
    if (quality == FX_QUALITY_LOW)
        prefer_low_form(&stop.scene);
    snprintf(stop.file, sizeof stop.file, "%s",
             file_exists(stop.scene.name) ? stop.scene.path : stop.scene.name);
    if (itinerary_find(plan, stop.file) >= 0)
        return fx_fail(err, FX_BAD_INPUT, BUILTIN_TOUR ": %s comes twice", name);
    plan->stops[plan->count++] = stop;
    return true;
}

bool itinerary_read(itinerary *out, fx_quality quality, fx_error *err)
{
    const builtin_file *file = builtin_find(BUILTIN_TOUR);
    out->count = 0;
    for (const char *text = file ? (const char *)file->bytes.data : ""; *text;) {
        char line[256];
        size_t length = strcspn(text, "\n");
        snprintf(line, sizeof line, "%.*s", (int)length, text);
        if (!add_stop(out, quality, line, err))
            return false;
        text += length + (text[length] != '\0');
    }
    return out->count > 1 || fx_fail(err, FX_BAD_INPUT, BUILTIN_TOUR ": a tour needs two scenes");
}

int itinerary_find(const itinerary *plan, const char *file)
{
    for (int i = 0; i < plan->count; i++)
        if (strcmp(plan->stops[i].file, file) == 0)
            return i;
    return -1;
}

bool itinerary_visit(const itinerary *plan, int stop, studio *s, fx_error *err)
{
    if (stop > 0)
        studio_unload(s);
    return stop == 0 || studio_load(s, plan->stops[stop].file, OPTIONS_PICTURE, err);
}
