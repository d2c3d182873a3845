/* The figures as a table, as CSV and as JSON. */
#include "app/compare/reports.h"

enum { FIGURE_COUNT = 8 };

static void gather_figures(const entrant *e, json_number out[FIGURE_COUNT])
{
    frame_cost cost = entrant_cost(e);
    const fx_vertex_error *error = &e->vertex_error;
    const json_number figures[FIGURE_COUNT] = {
        {"bytes", e->bake ? (double)fx_bake_get_info(e->bake)->bytes : 0},
        {"ms", cost.animate_ms + cost.draw_ms},
        {"animate_ms", cost.animate_ms},
        {"draw_ms", cost.draw_ms},
        {"pixel_error", entrant_pixel_error(e)},
        {"vertex_error", error->rms},
        {"vertex_error_max", error->worst},
        {"vertex_error_percent", error->size > 0 ? 100 * error->rms / error->size : 0},
    };
    for (int i = 0; i < FIGURE_COUNT; i++)
        out[i] = figures[i];
}

static const fx_bake_info *reference_info(const comparison *c)
{
    return fx_bake_get_info(c->entrants[FX_TECHNIQUE_FILE].bake);
}

static void print_row(const entrant *e, fx_technique technique)
{
    if (!e->bake) {
        print_line("%-8s left out: %s", fx_technique_name(technique), e->refusal.message);
        return;
    }
    char knobs[64], bytes[32];
    describe_knobs(fx_bake_get_info(e->bake), knobs, sizeof knobs);
    describe_bytes(fx_bake_get_info(e->bake)->bytes, bytes, sizeof bytes);
    frame_cost cost = entrant_cost(e);
    print_line("%-8s %-23s %9s %8.3f %8.3f %8.2f%% %8.2f", fx_technique_name(technique), knobs,
               bytes, cost.animate_ms, cost.draw_ms,
               100 * e->vertex_error.rms / e->vertex_error.size, entrant_pixel_error(e));
}

void print_comparison_table(const comparison *c)
{
    const studio *s = c->studio;
    print_line("%s: clip %d '%s', %.2f s%s", s->file, c->clip,
               s->settings.scene->clips[c->clip].name, reference_info(c)->seconds,
               reference_info(c)->is_held ? ", held in place" : "");
    print_line("%32s %9s %8s %8s %9s %8s", "", "", "animate", "draw", "vertex", "pixel");
    print_line("%-8s %-23s %9s %8s %8s %9s %8s", "", "knobs", "memory", "ms", "ms", "error",
               "error");
    for (fx_technique t = 0; t < FX_TECHNIQUE_COUNT; t++)
        print_row(&c->entrants[t], t);
    print_line(
        "Errors are root mean squares over the clip and an orbit, as a share of the figure's");
    print_line(
        "size and in 8-bit levels. Pictures are %dx%d; memory leaves out the model's textures.",
        c->width, c->height);
}

void print_comparison_csv(const comparison *c)
{
    json_number figures[FIGURE_COUNT];
    gather_figures(&c->entrants[FX_TECHNIQUE_FILE], figures);
    printf("name");
    for (int i = 0; i < FIGURE_COUNT; i++)
        printf(",%s", figures[i].name);
    for (fx_knob knob = 0; knob < FX_KNOB_COUNT; knob++)
        printf(",%s", fx_knob_get_info(knob)->name);
    putchar('\n');
    for (fx_technique t = FX_TECHNIQUE_FILE + 1; t < FX_TECHNIQUE_COUNT; t++) {
        const entrant *e = &c->entrants[t];
        if (!e->bake) {
            report("%s: %s is left out: %s", c->studio->file, fx_technique_name(t),
                   e->refusal.message);
            continue;
        }
        gather_figures(e, figures);
        printf("%s,%.0f", fx_technique_name(t), figures[0].value);
        for (int i = 1; i < FIGURE_COUNT; i++)
            printf(",%.6g", figures[i].value);
        for (fx_knob knob = 0; knob < FX_KNOB_COUNT; knob++) {
            putchar(',');
            if (fx_knob_get_info(knob)->technique == t)
                printf("%d", fx_bake_get_info(e->bake)->knobs[knob]);
        }
        putchar('\n');
    }
}

static bool add_entrant(cJSON *parent, const char *key, const entrant *e, fx_technique technique)
{
    cJSON *object = cJSON_CreateObject();
    if (!json_add(parent, key, object) ||
        !json_add_text(object, "name", fx_technique_name(technique)))
        return false;
    if (!e->bake)
        return json_add_text(object, "reason", e->refusal.message);
    json_number figures[FIGURE_COUNT];
    gather_figures(e, figures);
    bool ok = json_add_numbers(object, figures, FIGURE_COUNT);
    cJSON *knobs = cJSON_AddObjectToObject(object, "knobs");
    for (fx_knob knob = 0; ok && knob < FX_KNOB_COUNT; knob++)
        if (fx_knob_get_info(knob)->technique == technique)
            ok = cJSON_AddNumberToObject(knobs, fx_knob_get_info(knob)->name,
                                         fx_bake_get_info(e->bake)->knobs[knob]);
    return ok && knobs;
}

bool print_comparison_json(const comparison *c, fx_error *err)
{
    const studio *s = c->studio;
    const json_number numbers[] = {{"clip", c->clip},
                                   {"seconds", reference_info(c)->seconds},
                                   {"width", c->width},
                                   {"height", c->height}};
    cJSON *root = cJSON_CreateObject();
    bool ok = json_add_text(root, "file", s->file) &&
              json_add_text(root, "clip_name", s->settings.scene->clips[c->clip].name) &&
              json_add_numbers(root, numbers, COUNT_OF(numbers)) &&
              cJSON_AddBoolToObject(root, "held_in_place", reference_info(c)->is_held) &&
              add_entrant(root, "reference", &c->entrants[FX_TECHNIQUE_FILE], FX_TECHNIQUE_FILE);
    cJSON *played = cJSON_AddArrayToObject(root, "techniques");
    cJSON *left_out = cJSON_AddArrayToObject(root, "left_out");
    for (fx_technique t = FX_TECHNIQUE_FILE + 1; ok && t < FX_TECHNIQUE_COUNT; t++)
        ok = add_entrant(c->entrants[t].bake ? played : left_out, NULL, &c->entrants[t], t);
    return json_print(root, ok && played && left_out, err);
}
