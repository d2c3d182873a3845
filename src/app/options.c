#include "app/options.h"

#include <stdio.h>
#include <string.h>

#include "app/text.h"
#include "fixel_inspect.h"

const settings default_settings = {.width = 1280, .height = 720, .fps = 30, .split_at = 0.5};

const char *view_name(int view)
{
    return view < FX_VIEW_COUNT ? fx_view_legend((fx_view)view)->name : NULL;
}

static const char *flaw_name(int flaw)
{
    return flaw < FX_FLAW_COUNT ? fx_flaw_get_info((fx_flaw)flaw)->name : NULL;
}

static const char *tonemap_name(int index)
{
    static const char *const names[] = {"filmic", "clamp", NULL};
    return names[index];
}

static const char *technique_name(int index)
{
    return index < FX_TECHNIQUE_COUNT ? fx_technique_name((fx_technique)index) : NULL;
}

static const char *quality_name(int index)
{
    if (index == QUALITY_AUTO)
        return "auto";
    return index <= FX_QUALITY_COUNT ? fx_quality_get_info((fx_quality)(index - 1))->name : NULL;
}

static const char *color_name(int index)
{
    static const char *const names[] = {"rgb888", "rgb565", "pal8", NULL};
    return names[index];
}

#define AT(field) .offset = offsetof(settings, field)
#define LOOK(field) AT(shot.look.field)
#define CAMERA(field) AT(shot.camera.field)

/* clang-format off */
const option_def options[] = {
    {"size", "WxH", OPTIONS_SHOT, &option_size, AT(width),
     .help = "the picture's size (default: 1280x720)", .min = 1, .max = FX_MAX_PICTURE_SIDE},
    {"time", "SECONDS", OPTIONS_SHOT, &option_double, AT(shot.time),
     .help = "the moment to draw; clips loop", .min = -1e9, .max = 1e9},
    {"clip", "NAME|INDEX|none", OPTIONS_SHOT, &option_clip, AT(shot.clip),
     .help = "the animation to play (default: the first)"},

    {"clips", "FILE,...", OPTIONS_ANIMATION, &option_text, AT(clip_files),
     .help = "add these files' clips, matched by joint name, and play the first"},
    {"fade-to", "NAME|INDEX", OPTIONS_ANIMATION, &option_clip, AT(shot.next_clip),
     .help = "a second clip, to blend with"},
    {"fade", "X", OPTIONS_ANIMATION, &option_double, AT(shot.fade),
     .help = "how much of it, from 0 to 1", .max = 1},
    {"morph", "NAME=X,...", OPTIONS_ANIMATION, &option_morphs, AT(morphs),
     .help = "hold morph targets at these weights", .min = -10, .max = 10},
    {"technique", "NAME", OPTIONS_ANIMATION, &option_choice, AT(technique),
     .help = "how to play", .choice = technique_name},
    {"angles", "N", OPTIONS_ANIMATION, &option_int, AT(knobs[FX_KNOB_ANGLES]),
     .help = "sprite: directions that it is pictured from (default: 8)", .min = 1, .max = 64},
    {"sprite-fps", "N", OPTIONS_ANIMATION, &option_int, AT(knobs[FX_KNOB_SPRITE_FPS]),
     .help = "sprite: pictures a second (default: up to 12)", .min = 1, .max = 60},
    {"sprite-size", "N", OPTIONS_ANIMATION, &option_int, AT(knobs[FX_KNOB_SPRITE_SIZE]),
     .help = "sprite: a picture's longer side (default: 128)", .min = 16, .max = 1024},
    {"bake-rate", "N", OPTIONS_ANIMATION, &option_int, AT(knobs[FX_KNOB_BAKE_RATE]),
     .help = "vertex: frames stored a second (default: up to 20)", .min = 1, .max = 120},
    {"bits", "N", OPTIONS_ANIMATION, &option_int, AT(knobs[FX_KNOB_BITS]),
     .help = "vertex: bits for each coordinate (default: 8)", .min = 4, .max = 16},
    {"targets", "N", OPTIONS_ANIMATION, &option_int, AT(knobs[FX_KNOB_TARGETS]),
     .help = "morph: key poses (default: 6)", .min = 2, .max = 64},
    {"weights", "N", OPTIONS_ANIMATION, &option_int, AT(knobs[FX_KNOB_WEIGHTS]),
     .help = "skinned: joints that move each vertex (default: 4)", .min = 1, .max = 8},
    {"dual-quaternion", "0|1", OPTIONS_ANIMATION, &option_int, AT(knobs[FX_KNOB_DUAL_QUATERNION]),
     .help = "skinned: 1 blends dual quaternions, not matrices", .max = 1},
    {"in-place", NULL, OPTIONS_ANIMATION, &option_switch, AT(in_place),
     .help = "take out root motion (default: on in compare)"},
    {"crowd", "N", OPTIONS_ANIMATION, &option_int, AT(shot.crowd),
     .help = "draw N of the figure", .min = 1, .max = FX_MAX_CROWD},

    {"eye", "X,Y,Z", OPTIONS_CAMERA, &option_point, CAMERA(eye),
     .help = "where the camera is; +Y is up"},
    {"target", "X,Y,Z", OPTIONS_CAMERA, &option_point, CAMERA(target),
     .help = "what it looks at"},
    {"fov", "DEGREES", OPTIONS_CAMERA, &option_double, CAMERA(fov_degrees),
     .help = "its vertical field of view", .min = 0.01, .max = 179},
    {"ortho", "HEIGHT", OPTIONS_CAMERA, &option_double, CAMERA(ortho_height),
     .help = "no perspective, and this many units from bottom to top", .max = 1e12},

    {"view", "NAME", OPTIONS_LOOK, &option_choice, LOOK(view),
     .help = "what to show", .choice = view_name},
    {"shadows", "on|off", OPTIONS_LOOK, &option_switch, LOOK(shadows),
     .help = "stencil shadow volumes"},
    {"volumes", NULL, OPTIONS_LOOK, &option_switch, LOOK(show_volumes),
     .help = "overlay silhouettes and shadow volumes"},
    {"floor", NULL, OPTIONS_LOOK, &option_switch, LOOK(floor),
     .help = "stand the scene on a floor that catches its shadow"},
    {"ambient", "X|R,G,B", OPTIONS_LOOK, &option_ambient, LOOK(ambient),
     .help = "linear light from all sides", .max = 1e9},
    {"exposure", "X", OPTIONS_LOOK, &option_exposure, LOOK(exposure),
     .help = "multiplies all light (default: to suit the lights)", .min = 1e-12, .max = 1e9},
    {"emission", "X", OPTIONS_LOOK, &option_float, LOOK(emission),
     .help = "multiplies what surfaces emit (1 with --exposure)", .min = 1e-12, .max = 1e12},
    {"tonemap", "NAME", OPTIONS_LOOK, &option_choice, LOOK(tonemap),
     .help = "the curve from light to pixels", .choice = tonemap_name},
    {"bloom", "on|off|X", OPTIONS_LOOK, &option_strength, LOOK(bloom),
     .help = "glow round bright parts; on is a strength of 1", .max = 16},
    {"background", "RRGGBB", OPTIONS_LOOK, &option_hex_color, LOOK(background),
     .help = "the colour where nothing is drawn"},
    {"fog", "off|D[,Y,F]", OPTIONS_LOOK, &option_fog, LOOK(fog),
     .help = "density D at height Y, thinning by e every 1/F units up"},
    {"fog-color", "RRGGBB", OPTIONS_LOOK, &option_fog_color, LOOK(fog.color),
     .help = "or linear R,G,B (default: the background's)", .max = 1e12},
    {"aa", "N", OPTIONS_LOOK, &option_int, LOOK(samples),
     .help = "anti-aliasing, with N samples a pixel; 1 is off", .max = FX_MAX_SAMPLES},
    {"quality", "NAME", OPTIONS_LOOK, &option_choice, AT(quality),
     .help = "auto adapts only in a window", .choice = quality_name},
    {"color", "NAME", OPTIONS_LOOK, &option_choice, AT(color),
     .help = "dither to fewer colours", .choice = color_name},
    {"break", "NAME,...", OPTIONS_LOOK, &option_flaws, LOOK(flaws),
     .help = "none, 1995, or any of", .choice = flaw_name},

    {"step", "N", OPTIONS_STEP, &option_int, AT(shot.step),
     .help = "stop the frame after N triangles, shadow sides and draws", .max = INT32_MAX},
    {"outside", "EYE,TARGET", OPTIONS_STEP, &option_outside, AT(shot),
     .help = "six numbers: watch the camera's culling from there"},
    {"pixel", "X,Y", OPTIONS_PIXEL, &option_pixel, AT(pixel),
     .help = "the pixel to explain; 0,0 is top left"},
    {"stage", "NAME|N", OPTIONS_INSPECTOR, &option_text, AT(stage),
     .help = "inspect: the stage of its history to open on"},
    {"fold", NULL, OPTIONS_INSPECTOR, &option_switch, AT(is_folded),
     .help = "inspect: start with the page's panels folded away"},
    {"split", "'NAME=X ...'", OPTIONS_INSPECTOR, &option_text, AT(split),
     .help = "inspect: other look options for the left, as in 'view=depth'"},
    {"split-at", "X", OPTIONS_INSPECTOR, &option_double, AT(split_at),
     .help = "inspect: where the two meet, from 0 to 1", .max = 1},

    {"isa", "NAME", OPTIONS_MACHINE, &option_isa, AT(isa),
     .help = "the instruction set (default: the best at hand)"},
    {"threads", "N", OPTIONS_MACHINE, &option_int, AT(threads),
     .help = "threads that draw (default: one for each CPU)", .min = 1, .max = FX_MAX_THREADS},

    {"output", "FILE", OPTIONS_OUTPUT, &option_text, AT(output),
     .help = "NAME.png, NAME-%04d.png, NAME.y4m, or - for a pipe", .letter = "o"},
    {"frames", "N", OPTIONS_SEQUENCE, &option_int, AT(frames),
     .help = "draw N frames", .min = 1, .max = 1e7},
    {"fps", "F", OPTIONS_SEQUENCE, &option_double, AT(fps),
     .help = "frame i is at --time + i/F (default: 30)", .min = 1e-3, .max = 1e5},
    {"first-frame", "K", OPTIONS_SEQUENCE, &option_int, AT(first_frame),
     .help = "draw frames K to K+N-1, and number the files so", .max = 1e9},

    {"json", NULL, OPTIONS_REPORT, &option_switch, AT(json),
     .help = "print one JSON object"},
    {"csv", NULL, OPTIONS_COMPARE, &option_switch, AT(csv),
     .help = "compare: print the figures as CSV"},
    {"table", NULL, OPTIONS_COMPARE, &option_switch, AT(table),
     .help = "compare: print the table, and open no window"},
    {"sprites", "NAME.png", OPTIONS_COMPARE, &option_text, AT(sprites),
     .help = "compare: save the sprite sheet, and its atlas as NAME.json"},
    {"stages", NULL, OPTIONS_BENCH, &option_switch, AT(stages),
     .help = "bench: time each stage too, which costs a little"},
    {"runs", "N", OPTIONS_BENCH, &option_int, AT(runs),
     .help = "bench: draw it all N times, and keep each frame's best time", .min = 1, .max = 1000},
    {"checksum", NULL, OPTIONS_BENCH, &option_switch, AT(checksum),
     .help = "bench: hash every frame, outside the time that is counted"},
    {"fullscreen", NULL, OPTIONS_WINDOW, &option_switch, AT(fullscreen),
     .help = "open the window on the whole screen"},
    {"resolution", "WxH", OPTIONS_WINDOW, &option_size, AT(resolution),
     .help = "draw at this size, and enlarge it by whole pixels",
     .min = 1, .max = FX_MAX_PICTURE_SIDE},
    {"help", NULL, OPTIONS_GENERAL, &option_switch, AT(help),
     .help = "show this; after a command, just its options", .letter = "h"},
    {"version", NULL, OPTIONS_GENERAL, &option_switch, AT(version),
     .help = "show the version, and this CPU's instruction sets"},
};
/* clang-format on */

const int option_count = COUNT_OF(options);
_Static_assert(COUNT_OF(options) <= MAX_OPTIONS, "raise MAX_OPTIONS");

#ifdef _WIN32 /* cmd.exe knows no single quotes */
#define QUOTE "\""
#define ESCAPED_QUOTE "\\\""
#else
#define QUOTE "'"
#define ESCAPED_QUOTE "'\\''"
#endif

void append_shell_word(char *text, size_t size, const char *word)
{
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                "0123456789+,-./:_";
    if (*word && word[strspn(word, plain)] == '\0') {
        append(text, size, " %s", word);
        return;
    }
    append(text, size, " " QUOTE);
    for (; *word; word++) {
        if (*word == QUOTE[0])
            append(text, size, ESCAPED_QUOTE);
        else
            append(text, size, "%c", *word);
    }
    append(text, size, QUOTE);
}

bool option_set(const option_def *o, settings *s, const char *text, fx_error *err)
{
    bool ok = o->type->parse((option_value){o, s, (char *)s + o->offset}, text, err);
    if (o->choice == quality_name)
        s->shot.look.quality = s->quality == QUALITY_AUTO ? FX_QUALITY_HIGH : s->quality - 1;
    return ok;
}

static void print_value(const option_def *o, const settings *s, char text[MAX_OPTION_TEXT])
{
    text[0] = '\0';
    o->type->print((option_value){o, s, (char *)s + o->offset}, text, MAX_OPTION_TEXT);
}

bool option_differs(const option_def *o, const settings *s, const settings *base,
                    char value[MAX_OPTION_TEXT])
{
    char base_value[MAX_OPTION_TEXT];
    print_value(o, s, value);
    print_value(o, base, base_value);
    if (o->offset == offsetof(settings, shot.look.emission) && base->shot.look.emission > 1 &&
        s->shot.look.exposure != base->shot.look.exposure)
        strcpy(base_value, "1"); /* as --exposure leaves it */
    return strcmp(value, base_value) != 0;
}

void options_describe(const settings *s, const settings *base, char *text, size_t size)
{
    for (const option_def *o = options; o < options + option_count; o++) {
        if (!(o->group & OPTIONS_PICTURE))
            continue;
        char value[MAX_OPTION_TEXT];
        bool is_needed = option_differs(o, s, base, value);
        if (o->group == OPTIONS_CAMERA) /* a lens value of 0 means that it is not in use */
            is_needed = s->shot.has_camera && strcmp(value, "0") != 0;
        if (is_needed) {
            append(text, size, " --%s", o->name);
            append_shell_word(text, size, value);
        }
    }
}

static void print_option_help(const option_def *o)
{
    char usage[64] = "";
    if (o->letter)
        append(usage, sizeof usage, "-%s, ", o->letter);
    append(usage, sizeof usage, "--%s %s", o->name, o->value ? o->value : "");
    printf("  %-23s %s", usage, o->help);
    for (int i = 0; o->choice && o->choice(i); i++)
        printf("%s%s",
               i == 0  ? ": "
               : i % 6 ? ", "
                       : ",\n                          ",
               o->choice(i));
    putchar('\n');
}

void options_print_help(unsigned groups)
{
    static const struct {
        const char *title;
        unsigned groups;
    } sections[] = {
        {"Picture and camera", OPTIONS_SHOT | OPTIONS_CAMERA},
        {"Animation", OPTIONS_ANIMATION},
        {"Look (by default, the scene's own)", OPTIONS_LOOK},
        {"Output",
         OPTIONS_OUTPUT | OPTIONS_SEQUENCE | OPTIONS_REPORT | OPTIONS_BENCH | OPTIONS_COMPARE},
        {"Other options", ~0u},
    };
    for (int i = 0; i < COUNT_OF(sections); i++) {
        if (groups & sections[i].groups)
            printf("\n%s:\n", sections[i].title);
        for (const option_def *o = options; o < options + option_count; o++)
            if (o->group & groups & sections[i].groups)
                print_option_help(o);
        groups &= ~sections[i].groups;
    }
}
