#include "app/tour/tour.h"

#include <stdio.h>
#include <string.h>

#define TOUR_FILE BUILTIN_PREFIX "tour.txt"

static bool add_stop(itinerary *plan, const char *line, fx_error *err)
{
    char name[64];
    tour_stop stop = {0};
    if (sscanf(line, "%63s %95s", name, stop.figure) < 1 || name[0] == '#')
        return true;
    if (plan->count == MOST_STOPS)
        return fx_fail(err, FX_OVER_LIMIT, TOUR_FILE ": more than %d scenes", MOST_STOPS);
    if (!builtin_scene_named(name, &stop.scene))
        return fx_fail(err, FX_BAD_INPUT, TOUR_FILE ": %s is no built-in scene", name);
    snprintf(stop.file, sizeof stop.file, "%s",
             file_exists(stop.scene.name) ? stop.scene.path : stop.scene.name);
    if (itinerary_find(plan, stop.file) >= 0)
        return fx_fail(err, FX_BAD_INPUT, TOUR_FILE ": %s comes twice", name);
    plan->stops[plan->count++] = stop;
    return true;
}

bool itinerary_read(itinerary *out, fx_error *err)
{
    const builtin_file *file = builtin_find(TOUR_FILE);
    out->count = 0;
    for (const char *text = file ? (const char *)file->bytes.data : ""; *text;) {
        char line[256];
        size_t length = strcspn(text, "\n");
        snprintf(line, sizeof line, "%.*s", (int)length, text);
        if (!add_stop(out, line, err))
            return false;
        text += length + (text[length] != '\0');
    }
    return out->count > 1 || fx_fail(err, FX_BAD_INPUT, TOUR_FILE ": a tour needs two scenes");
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
    return stop == 0 || studio_load(s, plan->stops[stop].file, OPTIONS_PICTURE, err);
}
