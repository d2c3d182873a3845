/* Passes, focus and layout. */
#include "app/ui/ui.h"

enum { PANEL_RADIUS = 4, WHEEL_UNITS = 2 * UI_LINE };

static bool is_event(const ui *u, event_kind kind)
{
    return u->event && u->event->kind == kind;
}

static void take_event(ui *u)
{
    u->event = NULL;
    u->needs_paint = true;
}

static bool has_pointer(const ui *u, rect box)
{
    return rect_contains(rect_overlap(box, u->canvas.clip), u->pointer_x, u->pointer_y);
}

void ui_begin(ui *u, canvas on, const event *e)
{
    u->canvas = on;
    u->event = e;
    u->has_changed = u->needs_paint = u->is_over_panel = false;
    u->was_hovered = u->hovered;
    u->hovered = 0;
    u->focusable_count = u->first_focus = 0;
    if (is_event(u, EVENT_POINTER_MOVE) || is_event(u, EVENT_BUTTON_DOWN)) {
        u->pointer_x = e->x / on.scale;
        u->pointer_y = e->y / on.scale;
    }
    if (is_event(u, EVENT_BUTTON_DOWN) && u->focused) {
        u->focused = 0;
        u->needs_paint = true;
    }
    if (is_event(u, EVENT_BUTTON_UP) || is_event(u, EVENT_FOCUS_LOST))
        u->pressed = 0;
}

static int index_of_focus(const ui *u)
{
    for (int i = 0; i < u->focusable_count; i++)
        if (u->focusable[i] == u->focused)
            return i;
    return -1;
}

static void move_focus(ui *u, int direction)
{
    int count = u->focusable_count, at = index_of_focus(u);
    if (at < 0)
        at = u->first_focus - (direction > 0);
    u->focused = count ? u->focusable[(at + direction + count) % count] : 0;
    u->should_reveal_focus = true;
}

ui_result ui_end(ui *u)
{
    if (index_of_focus(u) < 0)
        u->focused = 0;
    bool is_shifted = u->event && (u->event->modifiers & WITH_SHIFT);
    if (ui_take_key(u, KEY_TAB))
        move_focus(u, is_shifted ? -1 : 1);
    else if (u->focused && ui_take_key(u, KEY_DOWN))
        move_focus(u, 1);
    else if (u->focused && ui_take_key(u, KEY_UP))
        move_focus(u, -1);
    else if (u->focused && ui_take_key(u, KEY_ESCAPE))
        u->focused = 0;
    if (u->is_over_panel && (is_event(u, EVENT_BUTTON_DOWN) || is_event(u, EVENT_WHEEL)))
        u->event = NULL;
    return (ui_result){!u->event, u->has_changed, u->needs_paint || u->hovered != u->was_hovered};
}

/* FNV-1a. The low bits are left for numbering the panel's widgets. */
static ui_id id_of(const char *name)
{
    uint32_t hash = 2166136261u;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 16777619u;
    return (hash | 0x80000000u) & ~0x3ffu;
}

static ui_panel *find_panel(ui *u, ui_id id)
{
    for (int i = 0; i < UI_MAX_PANELS; i++)
        if (u->panels[i].id == id)
            return &u->panels[i];
    ui_panel *oldest = &u->panels[u->panels_seen++ % UI_MAX_PANELS];
    *oldest = (ui_panel){.id = id};
    return oldest;
}

static int panel_padding(const ui_panel *p)
{
    return p->content_height > UI_ROW ? UI_PADDING - UI_GAP : UI_GAP + 1; /* one row makes a bar */
}

static int hidden_height(const ui_panel *p)
{
    return p->content_height + 2 * panel_padding(p) - p->box.height;
}

void ui_panel_begin(ui *u, const char *name, rect area, ui_anchor anchor)
{
    ui_panel *p = u->panel = find_panel(u, id_of(name));
    int height = min_int(p->content_height + 2 * panel_padding(p), area.height);
    p->box = (rect){area.x, area.y + (area.height - height) * (int)anchor / 2, area.width, height};
    p->scroll = clamp_int(p->scroll, 0, hidden_height(p));
    canvas_fill_rounded(&u->canvas, p->box, PANEL_RADIUS, COLOR_PANEL);
    u->is_over_panel |= has_pointer(u, p->box);
    u->outer_clip = u->canvas.clip;
    u->canvas.clip = rect_overlap(u->canvas.clip, rect_inset(p->box, 0, UI_GAP));
    u->last_id = p->id;
    u->next_y = u->columns_left = 0;
}

static void scroll_panel(ui *u, ui_panel *p)
{
    int page = p->box.height - 2 * UI_LINE;
    rect track = {p->box.x + p->box.width - 4, p->box.y + 4, 2, p->box.height - 8};
    ui_scroll_bar(u, track, p->scroll, p->box.height, p->box.height + hidden_height(p));
    p->scroll -= ui_take_wheel(u, p->box) * WHEEL_UNITS;
    p->scroll += (ui_take_key(u, KEY_PAGE_DOWN) - ui_take_key(u, KEY_PAGE_UP)) * page;
}

rect ui_panel_end(ui *u)
{
    ui_panel *p = u->panel;
    if (hidden_height(p) > 0)
        scroll_panel(u, p);
    p->content_height = max_int(u->next_y - UI_GAP, 0);
    u->canvas.clip = u->outer_clip;
    u->panel = NULL;
    return p->box;
}

rect ui_row(ui *u, int height)
{
    const ui_panel *p = u->panel;
    if (u->placed.height > 0) {
        rect box = u->placed;
        u->placed = (rect){0};
        return box;
    }
    if (u->columns_left > 0) {
        int count = u->columns_left--;
        rect box = rect_cut_left(&u->line, (u->line.width - (count - 1) * UI_GAP) / count);
        rect_cut_left(&u->line, UI_GAP);
        return box;
    }
    int y = p->box.y + panel_padding(p) + u->next_y - p->scroll;
    u->next_y += height + UI_GAP;
    return (rect){p->box.x + UI_PADDING, y, p->box.width - 2 * UI_PADDING, height};
}

void ui_columns(ui *u, int count)
{
    u->columns_left = 0;
    if (count > 0)
        u->line = ui_row(u, UI_ROW);
    u->columns_left = count;
}

void ui_place(ui *u, rect box)
{
    u->placed = box;
}

bool ui_take_key(ui *u, int key)
{
    if (!is_event(u, EVENT_KEY_DOWN) || u->event->key != key ||
        (u->event->modifiers & (WITH_CTRL | WITH_ALT)))
        return false;
    take_event(u);
    return true;
}

int ui_take_wheel(ui *u, rect box)
{
    if (!is_event(u, EVENT_WHEEL) || !has_pointer(u, box))
        return 0;
    int notches = u->event->wheel > 0 ? 1 : -1;
    take_event(u);
    return notches;
}

bool ui_changed(ui *u, bool has_changed)
{
    u->has_changed |= has_changed;
    return has_changed;
}

static void reveal(ui *u, rect box)
{
    rect view = rect_inset(u->panel->box, 0, panel_padding(u->panel));
    u->panel->scroll += max_int(box.y + box.height - (view.y + view.height), 0);
    u->panel->scroll -= max_int(view.y - box.y, 0);
    u->should_reveal_focus = false;
}

ui_touch ui_interact(ui *u, rect box)
{
    ui_id id = ++u->last_id;
    if (u->panel && id == u->panel->id + 1) /* Tab starts in the last panel, which is on top */
        u->first_focus = u->focusable_count;
    if (u->focusable_count < UI_MAX_FOCUSABLE)
        u->focusable[u->focusable_count++] = id;
    ui_touch t = {.is_hovered = u->pressed ? u->pressed == id : has_pointer(u, box),
                  .is_focused = u->focused == id};
    if (t.is_hovered)
        u->hovered = id;
    if (t.is_hovered && is_event(u, EVENT_BUTTON_DOWN) && u->event->button == BUTTON_LEFT) {
        u->pressed = id;
        t.is_pressed = t.is_dragged = true;
    }
    t.is_dragged |= u->pressed == id && is_event(u, EVENT_POINTER_MOVE);
    if (t.is_dragged)
        take_event(u);
    if (!t.is_focused)
        return t;
    if (u->should_reveal_focus && u->panel)
        reveal(u, box);
    canvas_outline(&u->canvas, rect_inset(box, -2, -1), COLOR_FOCUS);
    t.is_pressed = ui_take_key(u, KEY_ENTER) || ui_take_key(u, ' ');
    t.nudge = ui_take_key(u, KEY_RIGHT) - ui_take_key(u, KEY_LEFT);
    return t;
}

void ui_scroll_bar(ui *u, rect track, int first, int shown, int total)
{
    if (shown >= total)
        return;
    int height = max_int((int)((int64_t)track.height * shown / total), 4);
    int y = track.y + (int)((int64_t)(track.height - height) * first / (total - shown));
    canvas_fill_rounded(&u->canvas, track, 1, COLOR_WELL);
    canvas_fill_rounded(&u->canvas, (rect){track.x, y, track.width, height}, 1, COLOR_DIM);
}
