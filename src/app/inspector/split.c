/* The split: the left of the picture keeps one look, while the right follows the controls. */
#include "app/inspector/inspector.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GRIP = 5 };

static const option_def *find_look_option(const char *name)
{
    for (int i = 0; i < option_count; i++)
        if (options[i].group == OPTIONS_LOOK && strcmp(options[i].name, name) == 0)
            return &options[i];
    return NULL;
}

bool split_parse(viewer *v, const char *text, fx_error *err)
{
    inspector *in = v->mode_state;
    settings left = v->live;
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        char name[MAX_OPTION_TEXT] = "";
        size_t length = strcspn(text, " ");
        append(name, sizeof name, "%.*s", (int)length, text);
        text += length;
        char *value = strchr(name, '=');
        if (value)
            *value++ = '\0';
        const option_def *o = value ? find_look_option(name + strspn(name, "-")) : NULL;
        fx_error cause;
        if (!o)
            return fx_fail(err, FX_BAD_ARGUMENT,
                           "--split '%.80s': expected look options as NAME=VALUE, such as "
                           "'view=depth shadows=off'",
                           name);
        if (!option_set(o, &left, value, &cause))
            return fx_fail(err, FX_BAD_ARGUMENT, "--split %s='%.80s': %s", o->name, value,
                           cause.message);
    }
    in->left = left.shot.look;
    in->is_split = true;
    return true;
}

void split_describe(const viewer *v, bool of_left, char *text, size_t size)
{
    settings left = v->live;
    left.shot.look = ((const inspector *)v->mode_state)->left;
    for (const option_def *o = options; o < options + option_count; o++) {
        char value[MAX_OPTION_TEXT];
        if (o->group == OPTIONS_LOOK &&
            option_differs(o, of_left ? &left : &v->live, of_left ? &v->live : &left, value))
            append(text, size, "%s%s=%s", *text ? " " : "", o->name, value);
    }
    if (!*text)
        append(text, size, "view=%s", view_name(left.shot.look.view));
}

int split_column(const viewer *v, int width)
{
    return (int)lround(v->live.split_at * width);
}

static void label_side(viewer *v, rect room, bool is_left)
{
    char text[MAX_OPTION_TEXT] = "";
    split_describe(v, is_left, text, sizeof text);
    const int width = min_int(font_width(text) + 12, room.width);
    const rect box = is_left ? rect_cut_right(&room, width) : rect_cut_left(&room, width);
    if (width < 30)
        return;
    canvas_fill_rounded(&v->ui.canvas, box, UI_ROW, COLOR_PANEL);
    canvas_text(&v->ui.canvas, rect_inset(box, 5, 0), ALIGN_CENTER, COLOR_TEXT, text);
}

void split_marks(viewer *v, rect room)
{
    const inspector *in = v->mode_state;
    const canvas *c = &v->ui.canvas;
    const int column = split_column(v, c->target.width), x = column / c->scale;
    const canvas fine = canvas_on(&c->target, 1);
    canvas_fill(&fine, (rect){column - c->scale / 2, 0, c->scale, c->target.height}, COLOR_TEXT);
    rect left = rect_cut_top(&room, UI_ROW), right = left;
    left.width = x - 4 - left.x;
    rect_cut_left(&right, clamp_int(x + 5 - right.x, 0, right.width));
    label_side(v, left, true);
    label_side(v, right, false);
    if (in->is_saving)
        return;
    rect grip = {x - 8, c->clip.height / 2 - 8, 17, 17};
    canvas_fill_rounded(c, grip, grip.width, in->drags_split ? COLOR_ACCENT : COLOR_TEXT);
    canvas_text(c, grip, ALIGN_CENTER, COLOR_ON_ACCENT, SYMBOL_PREVIOUS " " SYMBOL_NEXT);
}

static void move_to(viewer *v, double share)
{
    v->live.split_at = round(fmin(fmax(share, 0), 1) * 1000) / 1000;
}

bool split_handle(viewer *v, const event *e)
{
    inspector *in = v->mode_state;
    const canvas *c = &v->ui.canvas;
    if (e->kind == EVENT_BUTTON_DOWN)
        in->drags_split = in->is_split && e->button == BUTTON_LEFT &&
                          abs(e->x - split_column(v, c->target.width)) <= GRIP * c->scale;
    if (!in->drags_split || e->kind == EVENT_KEY_DOWN || e->kind == EVENT_KEY_UP)
        return false;
    if (e->kind == EVENT_POINTER_MOVE)
        move_to(v, (double)e->x / c->target.width);
    in->drags_split = e->kind != EVENT_BUTTON_UP && e->kind != EVENT_FOCUS_LOST;
    return true;
}

/* The left starts unbroken, so that a flaw is seen beside what it spoils. */
void act_split(viewer *v, int unused)
{
    (void)unused;
    inspector *in = v->mode_state;
    in->is_split = !in->is_split;
    in->left = v->live.shot.look;
    in->left.flaws = 0;
    if (in->is_split)
        viewer_notify(v, "The left is held: now change the right");
}

void act_move_split(viewer *v, int step)
{
    move_to(v, v->live.split_at + step * 0.025);
}

void split_toggle(viewer *v)
{
    bool is_split = ((const inspector *)v->mode_state)->is_split;
    if (ui_toggle(&v->ui, "Split the picture", &is_split))
        act_split(v, 0);
}
