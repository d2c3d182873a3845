#include "app/commands.h"

#include <stdlib.h>
#include <string.h>

#include "app/destination.h"
#include "app/studio.h"
#include "fixel_inspect.h"

/* ---- Text */

static void print_fragments(const fx_history *h)
{
    if (!h->fragment_count)
        print_line("No triangle covers it.");
    for (int i = 0; i < h->fragment_count; i++) {
        const fx_fragment *f = &h->fragments[i];
        if (i == 0 || strcmp(f->view, f[-1].view) != 0) {
            print_line("Fragments in %s:", f->view);
            print_line("  %4s  %-18s %10s %9s  %s", "", "fate", "distance", "triangle",
                       "node (material)");
        }
        char triangle[16] = "";
        if (f->triangle >= 0)
            append(triangle, sizeof triangle, "%d", f->triangle);
        print_line("  %4d  %-18s %10.5g %9s  %s%s%s%s", i, fx_fate_name(f->fate), f->distance,
                   triangle, f->node, *f->material ? " (" : "", f->material,
                   *f->material ? ")" : "");
    }
}

static void print_number(const fx_number *n)
{
    char raws[100] = "", values[100] = "";
    for (int k = 0; k < n->count; k++) {
        append(raws, sizeof raws, " %7.0f", (double)n->raw[k]);
        if (n->one != 1)
            append(values, sizeof values, "%s %9.5f", k ? "" : " =", (double)n->raw[k] / n->one);
    }
    print_line("    %-18s %-6s%-*s%s", n->name, n->format, *values ? 24 : 0, raws, values);
}

static void print_events(const fx_history *h)
{
    for (int i = 0; i < h->event_count; i++) {
        const fx_event *e = &h->events[i];
        putchar('\n');
        if (i == 0 || strcmp(e->view, e[-1].view) != 0)
            print_line("In %s:", e->view);
        char fragment[32] = "";
        if (e->fragment >= 0 && (i == 0 || e->fragment != e[-1].fragment))
            append(fragment, sizeof fragment, "  [fragment %d]", e->fragment);
        print_line("  %s%s%s%s", e->stage, *e->subject ? ": " : "", e->subject, fragment);
        if (*e->formula)
            print_line("    (%s)", e->formula);
        for (int n = 0; n < e->number_count; n++)
            print_number(&e->numbers[n]);
    }
}

/* ---- JSON */

static bool add_fragment(cJSON *list, const fx_fragment *f)
{
    const json_number numbers[] = {
        {"triangle", f->triangle}, {"depth", f->depth_q30}, {"distance", f->distance}};
    cJSON *item = cJSON_CreateObject();
    return json_add(list, NULL, item) && json_add_text(item, "view", f->view) &&
           json_add_text(item, "node", f->node) && json_add_text(item, "material", f->material) &&
           json_add_text(item, "fate", fx_fate_name(f->fate)) &&
           json_add_numbers(item, numbers, COUNT_OF(numbers));
}

static bool add_number(cJSON *numbers, const fx_number *n)
{
    double raws[4], values[4];
    for (int k = 0; k < n->count; k++) {
        raws[k] = (double)n->raw[k];
        values[k] = raws[k] / n->one;
    }
    cJSON *item = cJSON_CreateObject();
    return json_add(numbers, n->name, item) &&
           json_add(item, "raw", cJSON_CreateDoubleArray(raws, n->count)) &&
           json_add_text(item, "format", n->format) &&
           json_add(item, "value", cJSON_CreateDoubleArray(values, n->count));
}

static bool add_event(cJSON *list, const fx_event *e)
{
    cJSON *item = cJSON_CreateObject();
    bool ok = json_add(list, NULL, item) && json_add_text(item, "stage", e->stage) &&
              json_add_text(item, "subject", e->subject) && json_add_text(item, "view", e->view) &&
              json_add_numbers(item, &(json_number){"fragment", e->fragment}, 1) &&
              json_add_text(item, "formula", e->formula);
    cJSON *numbers = ok ? cJSON_AddObjectToObject(item, "numbers") : NULL;
    for (int n = 0; ok && n < e->number_count; n++)
        ok = add_number(numbers, &e->numbers[n]);
    return ok && numbers;
}

static bool print_json(const fx_history *h, fx_error *err)
{
    char color[8];
    snprintf(color, sizeof color, "%06x", (unsigned)h->color & 0xffffff);
    cJSON *root = cJSON_CreateObject();
    bool ok = json_add(root, "pixel", cJSON_CreateIntArray((const int[]){h->x, h->y}, 2)) &&
              json_add_text(root, "color", color);
    cJSON *fragments = cJSON_AddArrayToObject(root, "fragments");
    cJSON *events = cJSON_AddArrayToObject(root, "stages");
    for (int i = 0; ok && i < h->fragment_count; i++)
        ok = add_fragment(fragments, &h->fragments[i]);
    for (int i = 0; ok && i < h->event_count; i++)
        ok = add_event(events, &h->events[i]);
    return json_print(root, ok && fragments && events, err);
}

/* ---- The command */

static bool print_history(const fx_history *h, const settings *set, fx_error *err)
{
    if (set->json)
        return print_json(h, err);
    print_line("Pixel %d,%d of %dx%d is %06x.", h->x, h->y, set->width, set->height,
               (unsigned)h->color);
    putchar('\n');
    print_fragments(h);
    print_events(h);
    return true;
}

static bool explain(studio *s, fx_target *picture, fx_error *err)
{
    const settings *set = &s->settings;
    fx_shot shot;
    if (!picture_resize(picture, set->width, set->height, err) || !studio_shot(s, 0, &shot, err))
        return false;
    const fx_history *h = studio_explain(s, &shot, picture, &set->pixel, err);
    return h && (!set->output || picture_save(picture, set->output, OUTPUT_REPLACE, err)) &&
           print_history(h, set, err);
}

bool check_pixel(const settings *set, fx_error *err)
{
    const chosen_pixel *p = &set->pixel;
    return !p->is_chosen || (p->x >= 0 && p->x < set->width && p->y >= 0 && p->y < set->height) ||
           fx_fail(err, FX_BAD_ARGUMENT,
                   "--pixel %d,%d is outside the picture: X runs from 0 to %d, and Y from 0 to %d",
                   p->x, p->y, set->width - 1, set->height - 1);
}

bool command_explain(const request *r, fx_error *err)
{
    const settings *set = &r->settings;
    if (!set->pixel.is_chosen)
        return fx_fail(err, FX_BAD_ARGUMENT, "explain needs --pixel X,Y, from 0,0 to %d,%d",
                       set->width - 1, set->height - 1);
    if (set->shot.step || set->shot.is_seen_from_outside)
        return fx_fail(err, FX_BAD_ARGUMENT,
                       "explain follows a whole frame, so it takes no --step or --outside");
    if (set->frames > 1)
        return fx_fail(err, FX_BAD_ARGUMENT, "explain follows one frame; --first-frame picks it");
    if (set->output && strcmp(set->output, "-") == 0)
        return fx_fail(err, FX_BAD_ARGUMENT, "explain prints its answer, so -o needs a file");
    studio s;
    if (!check_pixel(set, err) || (set->output && !destination_check_png(set->output, err)) ||
        !studio_open(&s, r, false, err))
        return false;
    studio_report_warnings(&s);
    fx_target picture = {0};
    bool ok = explain(&s, &picture, err);
    free(picture.pixels);
    studio_close(&s);
    return ok;
}
