/* The table of keys, which the help follows. Those that move the camera act in controls.c. */
#include "app/viewer/parts.h"

#include <ctype.h>

#include "app/inspector/inspector.h"
#include "app/sculpt/sculpt.h"

enum { PANEL_HELP, PANEL_SETTINGS, PANEL_SCENES };

static void act_panel(viewer *v, int which)
{
    static viewer_panel *const panels[] = {panel_help, panel_settings, panel_scenes};
    viewer_toggle_panel(v, panels[which]);
}

static void act_flip(viewer *v, int offset)
{
    bool *flag = (bool *)((char *)v + offset);
    *flag = !*flag;
}

static void act_reload(viewer *v, int unused)
{
    (void)unused;
    viewer_open(v, v->studio->file);
}

static void act_scale_text(viewer *v, int step)
{
    v->scale_offset += step;
}

/* Escape undoes one thing at a time, and never quits. */
static void act_back(viewer *v, int unused)
{
    (void)unused;
    if (v->error.status != FX_OK)
        v->error.status = FX_OK;
    else if (v->hides_interface)
        v->hides_interface = false;
    else if (v->panel)
        v->panel = NULL;
    else
        v->is_fullscreen = false;
}

#define FLIP(flag) .act = act_flip, .argument = (int)offsetof(viewer, flag)
#define GROUP(title, bindings)                                                                     \
    {                                                                                              \
        title, bindings, COUNT_OF(bindings)                                                        \
    }

/* clang-format off */
static const key_binding camera_keys[] = {
    {.label = "Drag, arrows", .help = "Orbit, or look round"},
    {.label = "with Shift", .help = "Pan (or right-drag)"},
    {.label = "Wheel, + -", .help = "Zoom, or flying speed"},
    {.label = "W A S D Q E", .help = "Move; Shift is faster"},
    {'f', "Fly or orbit", .act = act_fly},
    {'r', "The scene's own camera", .act = act_reset_camera},
};

static const key_binding time_keys[] = {
    {' ', "Play or pause", .act = act_play},
    {',', "Step back, forward", .act = act_step, -1, .repeats = true, .label = ", and ."},
    {'.', "", .act = act_step, 1, .repeats = true},
    {KEY_HOME, "Rewind", .act = act_rewind},
    {KEY_PAGE_UP, "Previous, next clip", .act = act_change_clip, -1, .repeats = true},
    {KEY_PAGE_DOWN, NULL, .act = act_change_clip, 1, .repeats = true},
    {'[', "", .act = act_change_clip, -1, .repeats = true},
    {']', "", .act = act_change_clip, 1, .repeats = true},
};

static const key_binding look_keys[] = {
    {'v', "Next view; Shift: back", .act = act_change_view, 1},
    {'v' | WITH_SHIFT, "", .act = act_change_view, -1},
    {'x', "Shadows", .act = act_toggle_look, LOOK_SHADOWS},
    {'z', "Shadow volumes", .act = act_toggle_look, LOOK_VOLUMES},
    {'g', "Floor", .act = act_toggle_look, LOOK_FLOOR},
    {'b', "Bloom", .act = act_toggle_look, LOOK_BLOOM},
    {'t', "Tone map", .act = act_toggle_look, LOOK_TONEMAP},
    {'n', "Anti-aliasing", .act = act_toggle_look, LOOK_ANTI_ALIASING},
};

static const key_binding panel_keys[] = {
    {'h', "Help", .act = act_panel, PANEL_HELP},
    {KEY_F(1), NULL, .act = act_panel, PANEL_HELP},
    {'/' | WITH_SHIFT, "", .act = act_panel, PANEL_HELP},
    {'m', "Scenes and clips", .act = act_panel, PANEL_SCENES},
    {'o', "Options", .act = act_panel, PANEL_SETTINGS},
    {'i', "Inspect the frame", .act = act_inspect},
    {'p', "Frame time by stage", FLIP(shows_timing)},
    {'k', "Sculpt the terrain", .act = act_sculpt},
    {'u', "Hide the interface", FLIP(hides_interface)},
    {.label = "Tab", .help = "Reach the controls"},
    {KEY_ESCAPE, "Close", .act = act_back},
};

static const key_binding window_keys[] = {
    {KEY_F(5), "Reload", .act = act_reload},
    {KEY_F(11), "Fullscreen", FLIP(is_fullscreen)},
    {KEY_ENTER | WITH_ALT, "", FLIP(is_fullscreen)},
    {KEY_F(12), "Save a screenshot", .act = act_screenshot},
    {'c', "Copy as a command line", .act = act_copy_command},
    {'c' | WITH_CTRL, "", .act = act_copy_command},
    {'+' | WITH_CTRL, "Larger, smaller text", .act = act_scale_text, 1, .label = "Ctrl + -"},
    {'=' | WITH_CTRL, "", .act = act_scale_text, 1},
    {'-' | WITH_CTRL, "", .act = act_scale_text, -1},
    {'q' | WITH_CTRL, "Quit", FLIP(wants_to_quit)},
};

const key_group key_groups[] = {
    GROUP("Camera", camera_keys), GROUP("Time", time_keys), GROUP("Look", look_keys),
    GROUP("Panels", panel_keys), GROUP("Window", window_keys),
};
/* clang-format on */

const int key_group_count = COUNT_OF(key_groups);

static const key_binding *find_in(const key_group *group, int chord)
{
    for (int i = 0; i < group->count; i++)
        if (group->bindings[i].chord == chord)
            return &group->bindings[i];
    return NULL;
}

static const key_binding *find(const viewer *v, int chord)
{
    const key_binding *found = find_in(&v->mode->keys, chord);
    if (!found && v->guide)
        found = find_in(&v->guide->keys, chord);
    for (int i = 0; !found && i < key_group_count; i++)
        found = find_in(&key_groups[i], chord);
    return found;
}

/* Shift may be held for flying, or be how a layout reaches the key, so it need not match. */
bool keys_handle(viewer *v, const event *e)
{
    if (e->kind != EVENT_KEY_DOWN)
        return false;
    const key_binding *binding = find(v, e->key | e->modifiers);
    if (!binding)
        binding = find(v, e->key | (e->modifiers & ~WITH_SHIFT));
    if (!binding || (e->is_repeat && !binding->repeats))
        return false;
    binding->act(v, binding->argument);
    return true;
}

static void append_chord(char *text, size_t size, int chord)
{
    static const char *const names[KEY_COUNT] = {
        [' '] = "Space",          [KEY_BACKSPACE] = "Backspace",
        [KEY_TAB] = "Tab",        [KEY_ENTER] = "Enter",
        [KEY_ESCAPE] = "Esc",     [KEY_LEFT] = "Left",
        [KEY_RIGHT] = "Right",    [KEY_UP] = "Up",
        [KEY_DOWN] = "Down",      [KEY_HOME] = "Home",
        [KEY_END] = "End",        [KEY_PAGE_UP] = "PgUp",
        [KEY_PAGE_DOWN] = "PgDn",
    };
    int key = chord & (WITH_SHIFT - 1);
    append(text, size, "%s%s%s", chord & WITH_CTRL ? "Ctrl+" : "", chord & WITH_ALT ? "Alt+" : "",
           chord & WITH_SHIFT ? "Shift+" : "");
    if (key >= KEY_F1)
        append(text, size, "F%d", key - KEY_F1 + 1);
    else if (names[key])
        append(text, size, "%s", names[key]);
    else
        append(text, size, "%c", toupper(key));
}

bool keys_label(const key_group *group, int index, char *text, size_t size)
{
    const key_binding *first = &group->bindings[index], *end = group->bindings + group->count;
    if (!first->help || !*first->help)
        return false;
    snprintf(text, size, "%s", first->label ? first->label : "");
    for (const key_binding *b = first; !first->label && b < end && (b == first || !b->help); b++) {
        append(text, size, "%s", b == first ? "" : "  ");
        append_chord(text, size, b->chord);
    }
    return true;
}

void viewer_print_keys(const key_group *first)
{
    for (int g = first ? -1 : 0; g < key_group_count; g++) {
        const key_group *group = g < 0 ? first : &key_groups[g];
        printf("\n%s keys:\n", group->title);
        char label[64];
        for (int i = 0; i < group->count; i++)
            if (keys_label(group, i, label, sizeof label))
                printf("  %-23s %s\n", label, group->bindings[i].help);
    }
}
