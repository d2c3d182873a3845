#include "app/inspector/inspector.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char *const PAGE_TITLES[PAGE_COUNT] = {"Pixel", "Steps", "Views", "Break", "Outside"};

/* ---- Pages. The shot has a step or an outside camera just while that page is open. */

static void open_page(viewer *v, page wanted)
{
    inspector *in = v->mode_state;
    fx_shot *shot = &v->live.shot;
    in->page = wanted;
    in->is_folded = in->plays_steps = false;
    shot->step = wanted != PAGE_STEPS ? 0 : shot->step ? shot->step : INT_MAX;
    if (wanted == PAGE_OUTSIDE && !shot->is_seen_from_outside)
        outside_reset(v);
    shot->is_seen_from_outside = wanted == PAGE_OUTSIDE;
    if (wanted == PAGE_PIXEL && !v->live.pixel.is_chosen)
        v->live.pixel = (chosen_pixel){true, v->live.width / 2, v->live.height / 2};
    if (wanted == PAGE_PIXEL || wanted == PAGE_STEPS)
        v->is_playing = false;
}

static void act_page(viewer *v, int wanted)
{
    inspector *in = v->mode_state;
    if ((int)in->page == wanted)
        in->is_folded = !in->is_folded;
    else
        open_page(v, (page)wanted);
    v->hides_interface = false;
}

static page first_page(const settings *set)
{
    return set->shot.is_seen_from_outside                     ? PAGE_OUTSIDE
           : set->shot.step                                   ? PAGE_STEPS
           : set->pixel.is_chosen                             ? PAGE_PIXEL
           : set->shot.look.flaws                             ? PAGE_BREAK
           : set->split || set->shot.look.view != FX_VIEW_LIT ? PAGE_VIEWS
                                                              : PAGE_PIXEL;
}

static bool enter(viewer *v, fx_error *err)
{
    inspector *in = v->mode_state = calloc(1, sizeof *in);
    if (!in)
        return fx_fail_memory(err);
    if (v->live.split && !split_parse(v, v->live.split, err)) {
        free(in);
        v->mode_state = NULL;
        return false;
    }
    in->flaw = -1;
    in->wanted_stage = v->live.stage;
    in->wants_numbers = v->live.stage != NULL;
    open_page(v, first_page(&v->live));
    in->is_folded = v->live.is_folded;
    v->is_playing = false;
    return true;
}

static void leave(viewer *v)
{
    inspector *in = v->mode_state;
    v->live.shot.step = 0;
    v->live.shot.is_seen_from_outside = v->live.is_folded = false;
    v->live.split = v->live.stage = NULL;
    free(in->left_picture.pixels);
    free(in);
}

void act_inspect(viewer *v, int unused)
{
    (void)unused;
    viewer_enter(v, v->mode == &inspector_mode ? NULL : &inspector_mode, &v->error);
    v->panel = NULL;
    v->hides_interface = false;
    if (v->mode != &inspector_mode && v->live.shot.look.flaws)
        viewer_notify(v, "Some of the pipeline is still broken");
}

/* ---- The picture */

static bool draw_side(viewer *v, const fx_shot *shot, const fx_target *picture, bool explains,
                      fx_error *err)
{
    if (!explains)
        return studio_draw(v->studio, shot, picture, err);
    const fx_history *history = studio_explain(v->studio, shot, picture, &v->live.pixel, err);
    if (history)
        pixel_adopt_history(v, history);
    return history;
}

static bool draw(viewer *v, const fx_target *picture, fx_error *err)
{
    inspector *in = v->mode_state;
    chosen_pixel *pixel = &v->live.pixel;
    pixel->x = clamp_int(pixel->x, 0, picture->width - 1);
    pixel->y = clamp_int(pixel->y, 0, picture->height - 1);
    const int column = in->is_split ? split_column(v, picture->width) : 0;
    const bool explains = in->page == PAGE_PIXEL;
    fx_shot left = v->live.shot;
    left.look = in->left;
    in->history = NULL;
    in->steps = NULL;
    if (column && !(picture_resize(&in->left_picture, picture->width, picture->height, err) &&
                    draw_side(v, &left, &in->left_picture, explains && pixel->x < column, err)))
        return false;
    if (!draw_side(v, &v->live.shot, picture, explains && pixel->x >= column, err))
        return false;
    in->steps = fx_renderer_steps(v->studio->renderer);
    if (in->steps)
        v->live.shot.step = in->steps->shown;
    for (ptrdiff_t y = 0; column && y < picture->height; y++)
        memcpy(picture->pixels + y * picture->pitch,
               in->left_picture.pixels + y * in->left_picture.pitch,
               (size_t)column * sizeof *picture->pixels);
    return true;
}

/* ---- The interface */

static void page_strip(viewer *v, rect *room)
{
    const inspector *in = v->mode_state;
    ui *u = &v->ui;
    int width = 6 - UI_GAP + ui_button_width(SYMBOL_TIMES) + UI_GAP;
    for (int i = 0; i < PAGE_COUNT; i++)
        width += ui_button_width(PAGE_TITLES[i]) + UI_GAP;
    ui_panel_begin(u, "pages", (rect){room->x, room->y, width, room->height}, UI_TOP);
    rect row = rect_inset(ui_row(u, UI_ROW), 3 - UI_PADDING, 0);
    for (int i = 0; i < PAGE_COUNT; i++) {
        ui_place(u, rect_cut_left(&row, ui_button_width(PAGE_TITLES[i])));
        rect_cut_left(&row, UI_GAP);
        if (ui_button(u, PAGE_TITLES[i], (int)in->page == i))
            act_page(v, i);
    }
    ui_place(u, row);
    bool closes = ui_button(u, SYMBOL_TIMES, false);
    rect_cut_top(room, ui_panel_end(u).height + UI_MARGIN / 2);
    if (closes)
        act_inspect(v, 0);
}

static void panel(viewer *v, rect *room)
{
    static viewer_panel *const pages[PAGE_COUNT] = {pixel_page, steps_page, views_page, break_page,
                                                    outside_page};
    inspector *in = v->mode_state;
    rect below_strip = *room;
    rect_cut_top(&below_strip, in->is_saving ? 0 : UI_ROW + 6 + UI_MARGIN / 2);
    if (in->is_split)
        split_marks(v, below_strip);
    if (in->page == PAGE_PIXEL && !(in->is_saving && in->is_folded))
        pixel_marks(v);
    if (!in->is_saving)
        page_strip(v, room);
    if (v->mode != &inspector_mode)
        return;
    if (!in->is_folded || in->page == PAGE_STEPS)
        pages[in->page](v, room);
    look_legend(v, room);
    if (!v->shows_timing)
        room->width = 0; /* which keeps the scene's captions away */
}

static void annotate(viewer *v, const fx_target *picture)
{
    inspector *in = v->mode_state;
    const ui live = v->ui;
    fx_target copy = {0}; /* the magnifier reads the picture while the panels are drawn */
    if (!picture_resize(&copy, picture->width, picture->height, &v->error))
        return;
    canvas whole = canvas_on(&copy, 1);
    canvas_picture(&whole, whole.clip, picture);
    v->ui = (ui){.pointer_x = -1};
    in->is_saving = true;
    for (int pass = 0; pass < 3; pass++) {
        canvas on =
            canvas_on(&copy, live.canvas.scale ? live.canvas.scale : viewer_scale(v, &copy));
        rect room = rect_inset(on.clip, UI_MARGIN, UI_MARGIN);
        on.target.pixels = pass == 2 ? on.target.pixels : NULL;
        ui_begin(&v->ui, on, NULL);
        panel(v, &room);
        ui_end(&v->ui);
    }
    in->is_saving = false;
    v->ui = live;
    whole = canvas_on(picture, 1);
    canvas_picture(&whole, whole.clip, &copy);
    free(copy.pixels);
}

static void describe(const viewer *v, char *text, size_t size)
{
    const inspector *in = v->mode_state;
    if (in->page == PAGE_PIXEL)
        append(text, size, " --pixel %d,%d --stage %d", v->live.pixel.x, v->live.pixel.y,
               in->event + 1);
    if (in->is_folded)
        append(text, size, " --fold");
    if (!in->is_split)
        return;
    char left[4 * MAX_OPTION_TEXT] = "";
    split_describe(v, true, left, sizeof left);
    append(text, size, " --split-at %g --split", v->live.split_at);
    append_shell_word(text, size, left);
}

static bool handle(viewer *v, const event *e)
{
    const inspector *in = v->mode_state;
    bool is_taken = split_handle(v, e) || (in->page == PAGE_PIXEL && pixel_handle(v, e)) ||
                    (in->page == PAGE_STEPS && steps_handle(v, e));
    v->is_picture_stale |= is_taken;
    return is_taken;
}

static void act_stage(viewer *v, int step)
{
    inspector *in = v->mode_state;
    /* The key may come before the picture that it is meant for. */
    if (v->is_picture_stale && v->picture.pixels)
        viewer_draw(v, &v->picture, &v->error);
    pixel_select_event(in, in->event + step);
    in->wants_numbers = true;
}

/* clang-format off */
static const key_binding keys[] = {
    {'1', "A page; again folds it", .act = act_page, PAGE_PIXEL, .label = "1 to 5"},
    {'2', "", .act = act_page, PAGE_STEPS},
    {'3', "", .act = act_page, PAGE_VIEWS},
    {'4', "", .act = act_page, PAGE_BREAK},
    {'5', "", .act = act_page, PAGE_OUTSIDE},
    {.label = "Arrows", .help = "Move the pixel, or step"},
    {.label = "with Shift", .help = "Ten pixels, or a draw"},
    {'j', "Next, previous stage", .act = act_stage, 1, .repeats = true},
    {'k', NULL, .act = act_stage, -1, .repeats = true},
    {'y', "Split the picture", .act = act_split},
    {KEY_LEFT | WITH_CTRL, "Move the split", .act = act_move_split, -1, .repeats = true,
     .label = "Ctrl " SYMBOL_LEFT " " SYMBOL_RIGHT},
    {KEY_RIGHT | WITH_CTRL, "", .act = act_move_split, 1, .repeats = true},
    {'9', "A console of 1995", .act = act_console},
};
/* clang-format on */

const viewer_mode inspector_mode = {.enter = enter,
                                    .leave = leave,
                                    .handle = handle,
                                    .keys = {"Inspector", keys, COUNT_OF(keys)},
                                    .update = steps_update,
                                    .draw = draw,
                                    .panel = panel,
                                    .annotate = annotate,
                                    .command = "inspect",
                                    .describe = describe};
