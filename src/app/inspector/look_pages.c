/* The pages that change how the frame is drawn: views, flaws and the outside camera. */
#include "app/inspector/inspector.h"

#include "app/viewer/camera.h"

static void begin_page(viewer *v, const char *name, rect *room)
{
    ui_panel_begin(&v->ui, name, rect_cut_right(room, SIDE_PANEL), UI_TOP);
    rect_cut_right(room, UI_MARGIN);
}

void views_page(viewer *v, rect *room)
{
    ui *u = &v->ui;
    fx_look *look = &v->live.shot.look;
    begin_page(v, "views", room);
    ui_heading(u, "Show");
    for (int view = 0; view < FX_VIEW_COUNT; view++) {
        if (view % 2 == 0)
            ui_columns(u, 2);
        if (ui_button(u, view_name(view), (int)look->view == view))
            look->view = (fx_view)view;
    }
    ui_columns(u, 0);
    ui_heading(u, "Compare");
    split_toggle(v);
    ui_panel_end(u);
}

void act_console(viewer *v, int unused)
{
    (void)unused;
    unsigned *flaws = &v->live.shot.look.flaws;
    *flaws = *flaws == FX_CONSOLE_FLAWS ? 0 : FX_CONSOLE_FLAWS;
    ((inspector *)v->mode_state)->flaw = -1;
}

void break_page(viewer *v, rect *room)
{
    inspector *in = v->mode_state;
    ui *u = &v->ui;
    unsigned *flaws = &v->live.shot.look.flaws;
    begin_page(v, "flaws", room);
    ui_columns(u, 2);
    if (ui_button(u, "1995 console", *flaws == FX_CONSOLE_FLAWS))
        act_console(v, 0);
    if (ui_button(u, "Mend all", false))
        *flaws = 0;
    split_toggle(v);
    ui_heading(u, "Break");
    in->flaw = -1;
    for (int flaw = 0; flaw < FX_FLAW_COUNT; flaw++) {
        bool is_on = *flaws >> flaw & 1;
        if (ui_toggle(u, fx_flaw_get_info((fx_flaw)flaw)->title, &is_on))
            *flaws ^= 1u << flaw;
        if (u->last_id == (u->focused ? u->focused : u->hovered))
            in->flaw = flaw;
    }
    ui_panel_end(u);
}

/* Behind the frozen camera, above it and to its right, looking at what it looks at. */
void outside_reset(viewer *v)
{
    fx_shot *shot = &v->live.shot;
    fx_camera camera = shot->camera;
    fx_scene_camera(v->studio->scene, shot, (double)v->live.width / v->live.height, &camera,
                    &v->error);
    camera_take_over(&camera);
    for (int k = 0; k < 3; k++)
        camera.target[k] += (camera.eye[k] - camera.target[k]) * 0.3;
    camera.ortho_height = 0;
    camera.fov_degrees = OUTSIDE_FOV;
    camera_zoom(&camera, 3.6);
    camera_orbit(&camera, -0.8, -0.95);
    shot->outside = camera;
}

void outside_page(viewer *v, rect *room)
{
    ui *u = &v->ui;
    begin_page(v, "outside", room);
    ui_heading(u, "Outside the camera");
    ui_paragraph(u, COLOR_DIM,
                 "The camera stays where it was. Drag, or use the arrows, "
                 "to go round it.");
    ui_toggle(u, "Shadow volumes", &v->live.shot.look.show_volumes);
    if (ui_button(u, "Stand behind it again", false))
        outside_reset(v);
    ui_panel_end(u);
}

/* The flaw under the pointer, else the only one that is on; or -1. */
static int described_flaw(const inspector *in, unsigned flaws)
{
    if (in->page == PAGE_BREAK && !in->is_folded && in->flaw >= 0)
        return in->flaw;
    for (int flaw = 0; flaw < FX_FLAW_COUNT; flaw++)
        if (flaws == 1u << flaw)
            return flaw;
    return -1;
}

void look_legend(viewer *v, rect *room)
{
    static const fx_legend console = {
        .name = "A console of 1995",
        .meaning = "No perspective correction, sub-pixels, filtering, depth buffer, near clipping "
                   "or gamma, and light for each vertex."};
    const inspector *in = v->mode_state;
    const fx_look *look = &v->live.shot.look;
    const fx_flaw_info *flaw = fx_flaw_get_info((fx_flaw)described_flaw(in, look->flaws));
    if (in->page == PAGE_OUTSIDE)
        show_legend(&v->ui, room, UI_BOTTOM, NULL, fx_outside_legend());
    else if (in->page == PAGE_STEPS || (in->page == PAGE_PIXEL && !in->is_folded))
        return;
    else if (flaw && (in->page == PAGE_BREAK || look->view == FX_VIEW_LIT))
        show_legend(&v->ui, room, UI_BOTTOM, NULL,
                    &(fx_legend){.name = flaw->title, .meaning = flaw->meaning});
    else if (look->view != FX_VIEW_LIT)
        show_legend(&v->ui, room, UI_BOTTOM, NULL, fx_view_legend(look->view));
    else if (look->flaws == FX_CONSOLE_FLAWS)
        show_legend(&v->ui, room, UI_BOTTOM, NULL, &console);
    if (in->is_split && in->left.view != look->view && in->left.view != FX_VIEW_LIT)
        show_legend(&v->ui, room, UI_BOTTOM, NULL, fx_view_legend(in->left.view));
}
