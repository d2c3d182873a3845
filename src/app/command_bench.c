#include "app/commands.h"

#include <stdlib.h>
#include <string.h>

#include "app/destination.h"
#include "app/timings.h"
#include "app/tour/tour.h"
#include "platform/memory.h"

enum { DEFAULT_FRAMES = 120 };

static bool print_report(const studio *s, const timings *t, fx_error *err)
{
    spread ms;
    if (!spread_of(t->ms, t->frames, &ms, err))
        return false;
    if (s->settings.json) {
        cJSON *root = cJSON_CreateObject();
        return json_print(root, timings_to_json(root, s->file, s, t, &ms), err);
    }
    timings_print(s->file, s, t, &ms);
    return true;
}

bool command_bench(const request *r, fx_error *err)
{
    const settings *set = &r->settings;
    if (set->output && strcmp(set->output, "-") == 0)
        return fx_fail(err, FX_BAD_ARGUMENT, "-o -: bench prints its figures there; name a file");
    if (set->output && !destination_check_png(set->output, err))
        return false;
    memory_stay_small();
    if (!r->file)
        return tour_bench(r, err);
    studio s;
    if (!studio_open(&s, r, set->stages, err))
        return false;
    studio_report_warnings(&s);
    fx_target picture = {0};
    timings t = {0};
    bool ok = studio_shape_frame(&s, &picture, err) &&
              timings_add(&t, &s, set->frames ? set->frames : DEFAULT_FRAMES, &picture, err) &&
              (!set->output || picture_save(&picture, set->output, OUTPUT_REPLACE, err)) &&
              print_report(&s, &t, err);
    free(t.ms);
    free(picture.pixels);
    studio_close(&s);
    return ok;
}
