#include "app/commands.h"

#include <string.h>

#include "app/compare/lab.h"
#include "app/compare/reports.h"
#include "app/destination.h"
#include "app/progress.h"

static bool finish(comparison *c, fx_error *err)
{
    progress bar = progress_start("per cent", 100);
    bool ok = true;
    while (ok && !comparison_is_done(c)) {
        ok = comparison_work(c, err);
        progress_update(&bar, (int)(100 * comparison_progress(c)));
    }
    progress_finish(&bar);
    return ok;
}

/* What does not apply to the file is left out, but a knob that the user turned too far fails, and
 * so does a clip that leaves nothing to compare. */
static bool check_refusals(const comparison *c, fx_error *err)
{
    const fx_error *refusal = &c->entrants[FX_TECHNIQUE_VERTEX].refusal;
    if (refusal->status == FX_UNSUPPORTED)
        return fx_fail(err, FX_BAD_INPUT, "%s: clip %d: %s", c->studio->file, c->clip,
                       refusal->message);
    for (fx_knob knob = 0; knob < FX_KNOB_COUNT; knob++) {
        fx_technique technique = fx_knob_get_info(knob)->technique;
        refusal = &c->entrants[technique].refusal;
        if (c->knobs[knob] && refusal->status == FX_OVER_LIMIT)
            return fx_fail(err, FX_OVER_LIMIT, "%s: %s: %s", c->studio->file,
                           fx_technique_name(technique), refusal->message);
    }
    return true;
}

static bool write_reports(comparison *c, fx_error *err)
{
    const settings *set = &c->studio->settings;
    if (set->sprites && !export_sprites(c, set->sprites, err))
        return false;
    if (set->sprites && !set->output && !set->json && !set->csv && !set->table)
        return true;
    if (!finish(c, err) || !check_refusals(c, err) ||
        (set->output && !save_contact_sheet(c, set->output, err)))
        return false;
    if (set->json)
        return print_comparison_json(c, err);
    if (set->csv)
        print_comparison_csv(c);
    else if (!set->output || strcmp(set->output, "-") != 0)
        print_comparison_table(c);
    return true;
}

static bool compare_in(studio *s, fx_error *err)
{
    comparison c;
    if (!comparison_open(&c, s, err))
        return false;
    bool ok = write_reports(&c, err);
    comparison_close(&c);
    return ok;
}

static bool check_options(const request *r, fx_error *err)
{
    const settings *set = &r->settings;
    bool fills_stdout = set->output && strcmp(set->output, "-") == 0;
    if (set->json + set->csv + set->table + fills_stdout > 1)
        return fx_fail(err, FX_BAD_ARGUMENT, "give only one of --json, --csv, --table and -o -");
    if (request_has(r, "technique") || request_has(r, "fade"))
        return fx_fail(
            err, FX_BAD_ARGUMENT,
            "compare plays one clip by every technique: leave out --technique and --fade");
    if (set->sprites && !has_suffix(set->sprites, ".png"))
        return fx_fail(err, FX_BAD_ARGUMENT, "--sprites '%s': expected NAME.png", set->sprites);
    return !set->output || destination_check_png(set->output, err);
}

bool command_compare(const request *r, fx_error *err)
{
    if (!check_options(r, err))
        return false;
    request own = *r;
    own.file = r->file ? r->file : LAB_FIGURE;
    own.settings.compares = true;
    const settings *set = &r->settings;
    if (!set->output && !set->sprites && !set->json && !set->csv && !set->table) {
        viewer_mode mode = lab_mode;
        mode.without_window = compare_in;
        return viewer_run(&own, &mode, err);
    }
    studio s;
    if (!studio_open(&s, &own, true, err))
        return false;
    studio_report_warnings(&s);
    bool ok = compare_in(&s, err);
    studio_close(&s);
    return ok;
}
