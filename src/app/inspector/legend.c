/* A box that says what a picture's colours mean. */
#include "app/inspector/inspector.h"

#include <ctype.h>

enum { WIDEST_LEGEND = 250, SWATCH = 7, SWATCH_GAP = 3, ENTRY_GAP = 7 };

static int entry_width(const fx_swatch *s)
{
    return SWATCH + (*s->label ? SWATCH_GAP + font_width(s->label) + ENTRY_GAP : 1);
}

static void swatches(ui *u, const fx_legend *legend)
{
    rect row = {0};
    for (const fx_swatch *s = legend->swatches; s < legend->swatches + FX_MAX_SWATCHES && s->label;
         s++) {
        if (row.width < entry_width(s) - ENTRY_GAP)
            row = ui_row(u, UI_LINE - UI_GAP);
        rect entry = {row.x, row.y, entry_width(s), row.height};
        rect_cut_left(&row, min_int(entry.width, row.width));
        rect box = rect_inset(rect_cut_left(&entry, SWATCH), 0, 1);
        canvas_fill_rounded(&u->canvas, box, 1, opaque(s->color));
        if ((s->color & 0xff00) < 0x3000)
            canvas_outline(&u->canvas, box, COLOR_HOVER);
        rect_cut_left(&entry, SWATCH_GAP);
        canvas_text(&u->canvas, entry, ALIGN_LEFT, COLOR_TEXT, s->label);
    }
}

void show_legend(ui *u, rect *room, ui_anchor anchor, const char *title, const fx_legend *legend)
{
    rect area = *room;
    area.width = min_int(area.width, WIDEST_LEGEND);
    if (area.width < 90)
        return;
    char heading[64] = "";
    append(heading, sizeof heading, "%s", title ? title : legend->name);
    heading[0] = (char)toupper((unsigned char)heading[0]);
    ui_panel_begin(u, heading, area, anchor);
    ui_heading(u, heading);
    ui_paragraph(u, COLOR_DIM, legend->meaning);
    swatches(u, legend);
    const int height = ui_panel_end(u).height + UI_MARGIN / 2;
    anchor == UI_TOP ? rect_cut_top(room, height) : rect_cut_bottom(room, height);
}
