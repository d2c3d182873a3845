#include "tests/support/check.h"

#include <string.h>

#include "app/text.h"
#include "app/ui/ui.h"

enum { WIDTH = 200, HEIGHT = 160, SCALE = 2, ITEMS = 1000, ROWS = 4 };

/* The target is the middle of this, so that a stray pixel shows. */
static uint32_t pixels[3 * HEIGHT][3 * WIDTH];
static const fx_target target = {
    .pixels = &pixels[HEIGHT][WIDTH], .width = WIDTH, .height = HEIGHT, .pitch = 3 * WIDTH};

typedef struct form {
    ui ui;
    int presses, selected, first;
    bool flag;
    double level;
} form;

static const char *name_item(const void *user, int index)
{
    (void)user;
    return index % 2 ? "odd" : "even";
}

/* In units: the button's row starts at y = 5, and each after it 15 lower. */
static ui_result run(form *f, const event *e)
{
    ui_begin(&f->ui, canvas_on(&target, SCALE), e);
    ui_panel_begin(&f->ui, "form", (rect){0, 0, 71, HEIGHT / SCALE}, UI_TOP);
    f->presses += ui_button(&f->ui, "Press", false);
    ui_toggle(&f->ui, "Flag", &f->flag);
    ui_slider(&f->ui, NULL, &f->level, (ui_range){.max = 10, .step = 1});
    ui_list(&f->ui, &f->selected, &f->first, ROWS, (ui_items){ITEMS, name_item, NULL});
    ui_panel_end(&f->ui);
    return ui_end(&f->ui);
}

static bool press(form *f, int key)
{
    return run(f, &(event){.kind = EVENT_KEY_DOWN, .key = key}).is_taken;
}

static bool point(form *f, event_kind kind, int x, int y)
{
    return run(f, &(event){.kind = kind, .x = x * SCALE, .y = y * SCALE, .button = BUTTON_LEFT})
        .is_taken;
}

static void every_control_works_by_keyboard(void **state)
{
    (void)state;
    form f = {0};
    run(&f, NULL);
    assert_false(press(&f, ' '));
    assert_true(press(&f, KEY_TAB) && press(&f, KEY_ENTER));
    assert_int_equal(f.presses, 1);
    assert_true(press(&f, KEY_TAB) && press(&f, ' ') && f.flag);
    press(&f, KEY_DOWN);
    for (int i = 0; i < 12; i++)
        press(&f, KEY_RIGHT);
    press(&f, KEY_LEFT);
    assert_close(f.level, 9, 0);
    press(&f, KEY_TAB);
    press(&f, KEY_DOWN);
    press(&f, KEY_PAGE_DOWN);
    assert_int_equal(f.selected, 1 + ROWS);
    assert_true(f.ui.panels[0].scroll > 0); /* the list reaches below the panel */
    press(&f, KEY_END);
    assert_true(f.selected == ITEMS - 1 && f.first == ITEMS - ROWS);
    assert_true(press(&f, KEY_ESCAPE));
    assert_false(press(&f, KEY_LEFT));
}

static void every_control_works_by_pointer(void **state)
{
    (void)state;
    form f = {0};
    run(&f, NULL);
    assert_false(point(&f, EVENT_BUTTON_DOWN, 90, 10));
    assert_true(point(&f, EVENT_BUTTON_DOWN, 1, 10)); /* the panel's own margin */
    assert_int_equal(f.presses, 0);
    static const int rows[] = {10, 25, 66};
    for (int i = 0; i < COUNT_OF(rows); i++) {
        assert_true(point(&f, EVENT_BUTTON_DOWN, 30, rows[i]));
        point(&f, EVENT_BUTTON_UP, 30, rows[i]);
    }
    assert_true(f.presses == 1 && f.flag && f.selected == 1);
    point(&f, EVENT_BUTTON_DOWN, 35, 40);
    assert_close(f.level, 5, 0);
    assert_true(point(&f, EVENT_POINTER_MOVE, 500, 10)); /* a drag may leave the widget */
    point(&f, EVENT_BUTTON_UP, 500, 10);
    assert_false(point(&f, EVENT_POINTER_MOVE, 0, 40));
    assert_close(f.level, 10, 0);
    assert_int_equal(f.presses, 1);
}

static void nothing_is_drawn_outside_the_target(void **state)
{
    (void)state;
    static uint32_t white[6] = {~0u, ~0u, ~0u, ~0u, ~0u, ~0u};
    memset(pixels, 0, sizeof pixels);
    for (uint64_t seed = 0, i = 0; i < 300; i++) {
        canvas c = canvas_on(&target, 1 + seeded_below(&seed, 3));
        rect r = {seeded_below(&seed, 300) - 100, seeded_below(&seed, 300) - 100,
                  seeded_below(&seed, 200) - 20, seeded_below(&seed, 200) - 20};
        char text[12] = "";
        for (size_t k = 0; k < sizeof text - 1; k++)
            text[k] = (char)seeded_below(&seed, 256);
        canvas_fill_rounded(&c, r, seeded_below(&seed, 30), COLOR_PANEL);
        canvas_outline(&c, r, COLOR_TEXT);
        canvas_text(&c, r, (alignment)seeded_below(&seed, 3), COLOR_TEXT, text);
        canvas_picture(&c, r, &(fx_target){.pixels = white, .width = 3, .height = 2, .pitch = 3});
        canvas_line(&c, r.x, r.y, seeded_real(&seed, -1e12, 1e12), i % 9 ? r.height : NAN, ~0u);
    }
    for (int y = 0; y < 3 * HEIGHT; y++)
        for (int x = 0; x < 3 * WIDTH; x++)
            if ((pixels[y][x] != 0) != rect_contains((rect){WIDTH, HEIGHT, WIDTH, HEIGHT}, x, y))
                fail_msg("pixel %d,%d", x - WIDTH, y - HEIGHT);
}

static void fills_blend_as_the_formula_says(void **state)
{
    (void)state;
    for (uint64_t seed = 0, i = 0; i < 2000; i++) {
        uint32_t under = (uint32_t)seeded_bits(&seed), ink = (uint32_t)seeded_bits(&seed);
        uint32_t pixel = under;
        canvas c =
            canvas_on(&(fx_target){.pixels = &pixel, .width = 1, .height = 1, .pitch = 1}, 1);
        canvas_fill(&c, c.clip, ink);
        double alpha = (ink >> 24) / 255.0;
        for (int shift = 0; shift < 24; shift += 8)
            assert_close(pixel >> shift & 255,
                         alpha * (ink >> shift & 255) + (1 - alpha) * (under >> shift & 255), 1.5);
    }
}

/* Half a step each for the ink, the weight and the result. */
static void fills_blend_in_16_bits_too(void **state)
{
    (void)state;
    static const int shifts[3] = {0, 5, 11}, tops[3] = {31, 63, 31};
    for (uint64_t seed = 0, i = 0; i < 2000; i++) {
        const uint16_t under = (uint16_t)seeded_bits(&seed);
        const uint32_t ink = (uint32_t)seeded_bits(&seed);
        uint16_t pixel = under;
        const fx_target one = {
            .pixels16 = &pixel, .width = 1, .height = 1, .pitch = 1, .format = FX_RGB565};
        const canvas c = canvas_on(&one, 1);
        canvas_fill(&c, c.clip, ink);
        const double alpha = (ink >> 24) / 255.0;
        for (int k = 0; k < 3; k++)
            assert_close((double)(pixel >> shifts[k] & tops[k]) / tops[k],
                         alpha * (ink >> 8 * k & 255) / 255 +
                             (1 - alpha) * (under >> shifts[k] & tops[k]) / tops[k],
                         1.5 / 31);
    }
}

static bool look_alike(const char *a, const char *b)
{
    glyph first = font_next(&a), second = font_next(&b);
    return memcmp(first.rows, second.rows, sizeof first.rows) == 0;
}

static void glyphs_differ_and_the_unknown_is_a_box(void **state)
{
    (void)state;
    static const char heart[] = "\xe2\x9d\xa4";
    for (char a[2] = " "; a[0] <= '~'; a[0]++) {
        assert_false(look_alike(a, heart));
        for (char b[2] = " "; b[0] < a[0]; b[0]++)
            assert_false(look_alike(a, b));
    }
    assert_false(look_alike("\xc3\xa9", "e") || look_alike("\xc3\xa9", "\xc3\xa8") ||
                 look_alike("\xc3\xbf", heart));
    assert_true(look_alike("\xc3", heart) && look_alike("\xc1\x81", heart));
    assert_int_equal(font_width("\xf0\x9f\x98\x80"), font_width(heart));
    assert_int_equal(font_width("1111"), font_width("2048"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_control_works_by_keyboard),
        cmocka_unit_test(every_control_works_by_pointer),
        cmocka_unit_test(nothing_is_drawn_outside_the_target),
        cmocka_unit_test(fills_blend_as_the_formula_says),
        cmocka_unit_test(fills_blend_in_16_bits_too),
        cmocka_unit_test(glyphs_differ_and_the_unknown_is_a_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
