/* Effects that only change what other stages are given. A history shows each by its settings. */
#include "inspect/history.h"

#include "scene/surface.h"

static void add_setting(const fx_watched *w, fx_event *event, const char *name, double value)
{
    const int64_t raw = (int64_t)floor(fx_clamp_real(value, -1e9, 1e9) * 65536 + 0.5);
    fx_add_number(w, event, name, FX_AS_SIGNED(16), 1, &raw);
}

void fx_read_settings(const fx_watched *w, const fx_draw *draw, fx_watched_lane *lane)
{
    const fx_effect_state *state = &w->describer.snapshot->instances[draw->source].surface->effects;
    if (!state->fixed)
        return;
    if (state->sway > 0) {
        fx_event *event = fx_add_lane_event(w, lane, "sway",
                                            "the wind has moved the corners, by up to the reach");
        add_setting(w, event, "reach", state->sway);
        add_setting(w, event, "seconds a gust", state->fixed->sway_seconds);
    }
    if (state->scroll[0] != 0 || state->scroll[1] != 0) {
        fx_event *event = fx_add_lane_event(w, lane, "scroll", "uv = the mesh's uv + (u, v)");
        add_setting(w, event, "u", state->scroll[0]);
        add_setting(w, event, "v", state->scroll[1]);
    }
    if (state->fixed->sharpen != 0)
        add_setting(w, fx_add_lane_event(w, lane, "sharpen", "mip level = the usual one - levels"),
                    "levels", state->fixed->sharpen);
}

void fx_read_billows(const fx_watched *w, fx_event *fog)
{
    const fx_haze *haze = w->view->air ? w->view->air->fog : NULL;
    if (!fog || !haze || !haze->billows)
        return;
    fog->formula = "drifting noise thickens and thins it, as far as the billows say";
    add_setting(w, fog, "billows", w->describer.look->fog.billows);
}
