/* How each kind of option value is read and written. */
#include "app/options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/text.h"
#include "fixel_inspect.h"

#define EXPECTED(err, ...) fx_fail(err, FX_BAD_ARGUMENT, "expected " __VA_ARGS__)

/* Returns how many finite numbers `text` lists, or 0 if it is anything else or has too many. */
static int read_numbers(const char *text, double *out, int most)
{
    for (int count = 0; count < most; count++) {
        char *end;
        out[count] = strtod(text, &end);
        if (end == text || !isfinite(out[count]))
            return 0;
        text = end + strspn(end, " \t\r");
        if (*text == '\0')
            return count + 1;
        if (*text++ != ',')
            return 0;
    }
    return 0;
}

static bool is_in_range(const option_def *def, double number)
{
    return number >= def->min && number <= def->max;
}

static bool read_number(const option_def *def, const char *text, double *out, fx_error *err)
{
    if (read_numbers(text, out, 1) && is_in_range(def, *out))
        return true;
    return EXPECTED(err, "a number from %g to %g%s", def->min, def->max,
                    strchr(text, ',') ? ", with a decimal point, not a comma" : "");
}

/* Appends the shortest text that reads back as the same number, so a copied view is exact. */
static void append_number(char *text, size_t size, double number, bool is_float)
{
    char digits[32];
    for (int precision = 6; precision <= 17; precision++) {
        digits[0] = '\0';
        append(digits, sizeof digits, "%.*g", precision, number);
        double back = strtod(digits, NULL);
        if (is_float ? (float)back == (float)number : back == number)
            break;
    }
    append(text, size, "%s%s", *text ? "," : "", digits);
}

static bool is_word(const char *text, const char *word)
{
    return strcasecmp(text, word) == 0;
}

static bool parse_switch(option_value v, const char *text, fx_error *err)
{
    *(bool *)v.field = is_word(text, "on");
    return is_word(text, "on") || is_word(text, "off") || EXPECTED(err, "on or off");
}

static void print_switch(option_value v, char *text, size_t size)
{
    append(text, size, "%s", *(bool *)v.field ? "on" : "off");
}

static bool parse_int(option_value v, const char *text, fx_error *err)
{
    double number;
    if (!read_number(v.def, text, &number, NULL) || number != floor(number))
        return EXPECTED(err, "a whole number from %.0f to %.0f", v.def->min, v.def->max);
    *(int *)v.field = (int)number;
    return true;
}

static void print_int(option_value v, char *text, size_t size)
{
    append(text, size, "%d", *(int *)v.field);
}

static bool parse_double(option_value v, const char *text, fx_error *err)
{
    return read_number(v.def, text, v.field, err);
}

static void print_double(option_value v, char *text, size_t size)
{
    append_number(text, size, *(double *)v.field, false);
}

static bool parse_float(option_value v, const char *text, fx_error *err)
{
    double number;
    if (!read_number(v.def, text, &number, err))
        return false;
    *(float *)v.field = (float)number;
    return true;
}

static void print_float(option_value v, char *text, size_t size)
{
    append_number(text, size, *(float *)v.field, true);
}

static bool parse_strength(option_value v, const char *text, fx_error *err)
{
    const char *number = is_word(text, "on") ? "1" : is_word(text, "off") ? "0" : text;
    return parse_float(v, number, NULL) ||
           EXPECTED(err, "on, off or a strength from 0 to %g", v.def->max);
}

static bool parse_point(option_value v, const char *text, fx_error *err)
{
    return read_numbers(text, v.field, 3) == 3 || EXPECTED(err, "three numbers, such as 0,1.5,4");
}

static void print_point(option_value v, char *text, size_t size)
{
    for (int i = 0; i < 3; i++)
        append_number(text, size, ((double *)v.field)[i], false);
}

static bool parse_choice(option_value v, const char *text, fx_error *err)
{
    char names[400] = "";
    for (int i = 0; v.def->choice(i); i++) {
        if (is_word(text, v.def->choice(i))) {
            memcpy(v.field, &i, sizeof i);
            return true;
        }
        append(names, sizeof names, "%s%s", i ? ", " : "", v.def->choice(i));
    }
    return EXPECTED(err, "one of %s", names);
}

static void print_choice(option_value v, char *text, size_t size)
{
    int index;
    memcpy(&index, v.field, sizeof index);
    append(text, size, "%s", v.def->choice(index));
}

static bool parse_text(option_value v, const char *text, fx_error *err)
{
    *(const char **)v.field = text;
    return *text || EXPECTED(err, "a name");
}

static bool read_hex_color(const char *text, uint32_t *out, fx_error *err)
{
    text += *text == '#';
    *out = (uint32_t)strtoul(text, NULL, 16);
    return (strlen(text) == 6 && strspn(text, "0123456789abcdefABCDEF") == 6) ||
           EXPECTED(err, "six hexadecimal digits, such as 203040");
}

static bool parse_hex_color(option_value v, const char *text, fx_error *err)
{
    return read_hex_color(text, v.field, err);
}

static void print_hex_color(option_value v, char *text, size_t size)
{
    append(text, size, "%06x", (unsigned)*(uint32_t *)v.field);
}

/* The field is the width, which the height follows. */
static bool parse_size(option_value v, const char *text, fx_error *err)
{
    char *end;
    double width = (double)strtol(text, &end, 10), height = 0;
    end += strspn(end, " ");
    if (*end == 'x' || *end == 'X')
        height = (double)strtol(end + 1, &end, 10);
    if (*end || !is_in_range(v.def, width) || !is_in_range(v.def, height))
        return EXPECTED(err, "WIDTHxHEIGHT, such as 640x480, each from 1 to %.0f", v.def->max);
    memcpy(v.field, (int[]){(int)width, (int)height}, 2 * sizeof(int));
    return true;
}

static void print_size(option_value v, char *text, size_t size)
{
    append(text, size, "%dx%d", v.all->width, v.all->height);
}

/* "none" and indices come first, so that every pose can be reached whatever the names are. */
static int find_clip(const fx_scene_info *scene, const char *text)
{
    if (strcmp(text, "none") == 0)
        return -1;
    char *end;
    long index = strtol(text, &end, 10);
    if (end != text && !*end && index >= 0 && index < scene->clip_count)
        return (int)index;
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < scene->clip_count; i++)
            if ((pass ? strcasecmp : strcmp)(scene->clips[i].name, text) == 0)
                return i;
    return -1;
}

static bool parse_clip(option_value v, const char *text, fx_error *err)
{
    const fx_scene_info *scene = v.all->scene;
    int *clip = v.field;
    if (!scene)
        return true;
    *clip = find_clip(scene, text);
    if (*clip >= 0 || is_word(text, "none"))
        return true;
    if (scene->clip_count == 0)
        return fx_fail(err, FX_BAD_ARGUMENT, "the file has no animation");
    char list[300] = "";
    int listed = 0;
    for (; listed < scene->clip_count && strlen(list) < sizeof list - 60; listed++)
        append(list, sizeof list, "%s%d '%.40s'", listed ? ", " : "", listed,
               scene->clips[listed].name);
    return fx_fail(err, FX_BAD_ARGUMENT, "no such clip; the file has %s%s", list,
                   listed < scene->clip_count ? " and more, which fixel info lists" : "");
}

static void print_clip(option_value v, char *text, size_t size)
{
    int clip = *(int *)v.field;
    if (clip >= v.all->scene->clip_count) /* a shot that does not fade leaves its next clip at 0 */
        clip = -1;
    const char *name = clip < 0 ? "none" : v.all->scene->clips[clip].name;
    append(text, size, "%s", name);
    fx_make_printable(text);
    if (clip >= 0 && (!*text || find_clip(v.all->scene, text) != clip)) {
        text[0] = '\0';
        print_int(v, text, size);
    }
}

void list_isas(char *text, size_t size)
{
    text[0] = '\0';
    for (fx_isa isa = FX_ISA_SCALAR; isa < FX_ISA_COUNT; isa++)
        if (fx_isa_available(isa))
            append(text, size, "%s%s", *text ? ", " : "", fx_isa_name(isa));
}

static bool parse_isa(option_value v, const char *text, fx_error *err)
{
    for (fx_isa isa = FX_ISA_BEST; isa < FX_ISA_COUNT; isa++) {
        if (is_word(text, fx_isa_name(isa)) && fx_isa_available(isa)) {
            *(fx_isa *)v.field = isa;
            return true;
        }
    }
    char names[200];
    list_isas(names, sizeof names);
    return fx_fail(err, FX_BAD_ARGUMENT, "not available; this CPU has %s", names);
}

static bool parse_ambient(option_value v, const char *text, fx_error *err)
{
    double numbers[3];
    int count = read_numbers(text, numbers, 3);
    for (int i = 0; i < 3; i++) {
        if ((count != 1 && count != 3) || !is_in_range(v.def, numbers[i % count]))
            return EXPECTED(err, "one number, such as 0.1, or three, none below 0");
        ((float *)v.field)[i] = (float)numbers[i % count];
    }
    return true;
}

static void print_ambient(option_value v, char *text, size_t size)
{
    for (int i = 0; i < 3; i++)
        append_number(text, size, ((float *)v.field)[i], true);
}

/* The light that is stored as `rgb` under the look's exposure, before the tone map. */
static void set_fog_color(float color[3], uint32_t rgb, const fx_look *look)
{
    for (int i = 0; i < 3; i++) {
        double stored = (rgb >> (16 - 8 * i) & 0xff) / 255.0;
        color[i] = (float)(stored * stored / (look->exposure > 0 ? look->exposure : 1));
    }
}

static bool parse_fog(option_value v, const char *text, fx_error *err)
{
    fx_fog *fog = v.field;
    double n[3] = {0, fog->height, fog->falloff};
    int count = is_word(text, "off") ? 1 : read_numbers(text, n, 3);
    if ((count != 1 && count != 3) || n[0] < 0 || n[2] < 0 || n[0] + fabs(n[1]) + n[2] > 1e12)
        return EXPECTED(err, "off, a density such as 0.05, or DENSITY,HEIGHT,FALLOFF");
    if (fog->density == 0)
        set_fog_color(fog->color, v.all->shot.look.background, &v.all->shot.look);
    fog->density = (float)n[0];
    fog->height = (float)n[1];
    fog->falloff = (float)n[2];
    return true;
}

static void print_fog(option_value v, char *text, size_t size)
{
    const fx_fog *fog = v.field;
    append_number(text, size, fog->density, true);
    append_number(text, size, fog->height, true);
    append_number(text, size, fog->falloff, true);
}

static bool parse_fog_color(option_value v, const char *text, fx_error *err)
{
    uint32_t rgb;
    if (strchr(text, ','))
        return parse_ambient(v, text, err);
    if (!read_hex_color(text, &rgb, err))
        return false;
    set_fog_color(v.field, rgb, &v.all->shot.look);
    return true;
}

static bool parse_morph(option_value v, const char *text, size_t length, fx_morph_setting *out,
                        fx_error *err)
{
    char name[MAX_PATH_BYTES] = "", names[300] = "";
    append(name, sizeof name, "%.*s", (int)length, text);
    char *equals = strrchr(name, '=');
    double weight;
    if (!equals || !read_number(v.def, equals + 1, &weight, NULL))
        return EXPECTED(err, "NAME=WEIGHT, such as smile=0.5, with a weight from %g to %g",
                        v.def->min, v.def->max);
    *equals = '\0';
    const fx_scene_info *scene = v.all->scene;
    *out = (fx_morph_setting){NULL, (float)weight};
    for (int i = 0; scene && i < scene->target_name_count; i++) {
        const char *known = scene->target_names[i];
        if (strcmp(name, known) == 0 || (!out->name && is_word(name, known)))
            out->name = known;
        append(names, sizeof names, "%s'%.40s'", i ? ", " : "", known);
    }
    return out->name || !scene ||
           fx_fail(err, FX_BAD_ARGUMENT, "no such morph target; the file has %s",
                   *names ? names : "none");
}

static bool parse_morphs(option_value v, const char *text, fx_error *err)
{
    morph_list *list = v.field;
    for (list->count = 0; *text; list->count += v.all->scene != NULL) {
        text += strspn(text, " ");
        size_t length = strcspn(text, ",");
        if (list->count == MAX_MORPH_SETTINGS)
            return EXPECTED(err, "at most %d morph targets", MAX_MORPH_SETTINGS);
        if (!parse_morph(v, text, length, &list->items[list->count], err))
            return false;
        text += length + (text[length] == ',');
    }
    return true;
}

static void print_morphs(option_value v, char *text, size_t size)
{
    const morph_list *list = v.field;
    for (int i = 0; i < list->count; i++)
        append(text, size, "%s%s=%g", i ? "," : "", list->items[i].name, list->items[i].weight);
    fx_make_printable(text);
}

static bool parse_flaw(option_value v, const char *name, fx_error *err)
{
    unsigned *flaws = v.field;
    int flaw = 0;
    fx_error cause;
    if (is_word(name, "1995"))
        *flaws |= FX_CONSOLE_FLAWS;
    else if (parse_choice((option_value){v.def, v.all, &flaw}, name, &cause))
        *flaws |= 1u << flaw;
    else if (!is_word(name, "none"))
        return fx_fail(err, cause.status, "%s, 1995 or none", cause.message);
    return true;
}

static bool parse_flaws(option_value v, const char *text, fx_error *err)
{
    *(unsigned *)v.field = 0;
    do {
        char name[32] = "";
        size_t length = strcspn(text, ", ");
        append(name, sizeof name, "%.*s", (int)length, text);
        if (length && !parse_flaw(v, name, err))
            return false;
        text += length + strspn(text + length, ", ");
    } while (*text);
    return true;
}

static void print_flaws(option_value v, char *text, size_t size)
{
    unsigned flaws = *(unsigned *)v.field;
    if (!flaws || (flaws & FX_CONSOLE_FLAWS) == FX_CONSOLE_FLAWS) {
        append(text, size, "%s", flaws ? "1995" : "none");
        flaws &= ~FX_CONSOLE_FLAWS;
    }
    for (int flaw = 0; v.def->choice(flaw); flaw++)
        if (flaws >> flaw & 1)
            append(text, size, "%s%s", *text ? "," : "", v.def->choice(flaw));
}

static bool parse_outside(option_value v, const char *text, fx_error *err)
{
    fx_shot *shot = v.field;
    double n[6] = {0};
    shot->is_seen_from_outside = !is_word(text, "off");
    if (shot->is_seen_from_outside && read_numbers(text, n, 6) != 6)
        return EXPECTED(err, "off, or an eye and a target, such as 8,6,9,0,1,0");
    shot->outside = (fx_camera){.eye = {n[0], n[1], n[2]},
                                .target = {n[3], n[4], n[5]},
                                .up = {0, 1, 0},
                                .fov_degrees = OUTSIDE_FOV};
    return true;
}

static void print_outside(option_value v, char *text, size_t size)
{
    const fx_shot *shot = v.field;
    for (int i = 0; shot->is_seen_from_outside && i < 6; i++)
        append_number(text, size, i < 3 ? shot->outside.eye[i] : shot->outside.target[i - 3],
                      false);
    append(text, size, "%s", *text ? "" : "off");
}

/* Whether it is inside the picture is checked once the size is known. */
static bool parse_pixel(option_value v, const char *text, fx_error *err)
{
    double n[2];
    if (read_numbers(text, n, 2) != 2 || n[0] != floor(n[0]) || n[1] != floor(n[1]))
        return EXPECTED(err, "two whole numbers, such as 320,240");
    *(chosen_pixel *)v.field =
        (chosen_pixel){true, (int)fmin(fmax(n[0], -1e9), 1e9), (int)fmin(fmax(n[1], -1e9), 1e9)};
    return true;
}

/* An exposure that is asked for applies to glowing surfaces too, as a metered one may not. */
static bool parse_exposure(option_value v, const char *text, fx_error *err)
{
    fx_look *look = (fx_look *)((char *)v.field - offsetof(fx_look, exposure));
    if (look->emission > 1)
        look->emission = 1;
    return parse_float(v, text, err);
}

static void print_text(option_value v, char *text, size_t size)
{
    const char *value = *(const char **)v.field;
    append(text, size, "%s", value ? value : "");
}

const option_type option_flaws = {parse_flaws, print_flaws};
const option_type option_outside = {parse_outside, print_outside};
const option_type option_pixel = {parse_pixel, NULL};
const option_type option_morphs = {parse_morphs, print_morphs};
const option_type option_switch = {parse_switch, print_switch};
const option_type option_int = {parse_int, print_int};
const option_type option_float = {parse_float, print_float};
const option_type option_exposure = {parse_exposure, print_float};
const option_type option_double = {parse_double, print_double};
const option_type option_strength = {parse_strength, print_float};
const option_type option_point = {parse_point, print_point};
const option_type option_choice = {parse_choice, print_choice};
const option_type option_hex_color = {parse_hex_color, print_hex_color};
const option_type option_size = {parse_size, print_size};
const option_type option_clip = {parse_clip, print_clip};
const option_type option_ambient = {parse_ambient, print_ambient};
const option_type option_fog = {parse_fog, print_fog};
const option_type option_fog_color = {parse_fog_color, print_ambient};
const option_type option_text = {parse_text, print_text};
const option_type option_isa = {parse_isa, NULL};
