/* The sections that are settings and nothing more. */
#include "io/script/reader.h"

#define KEY(...) FX_KEY(fx_scene_keys, __VA_ARGS__)
static const fx_key scene_keys[] = {
    KEY(version, INTEGER, "1", FX_RANGE(1, FX_LARGEST), "Of the format. This page describes 1."),
    KEY(include, TEXT, "", FX_ANY, "Scene files to read first, with commas between them."),
    KEY(length, NUMBER, "0", FX_NOT_NEGATIVE, "Seconds that the scene lasts. 0 is for ever."),
    KEY(loop, SWITCH, "on", FX_ANY, "Whether time starts again after the length."),
    KEY(ambient, KEYED_COLOR, "0.1", FX_NOT_NEGATIVE, "Light that comes from everywhere."),
    KEY(background, KEYED_COLOR, "#262b35", FX_UNIT, "Where nothing is drawn."),
    KEY(shadows, SWITCH, "on", FX_ANY, "Off turns all of them off."),
    KEY(exposure, KEYED_NUMBER, "1", FX_POSITIVE, "Multiplies all light."),
    KEY(tonemap, CHOICE, "filmic", FX_ONE_OF("filmic clamp"), "How bright light is shown."),
    KEY(bloom, KEYED_NUMBER, "1", FX_RANGE(0, 16), "The glow round bright things. 0 is none."),
};
#undef KEY
static const fx_key_group scene_group = FX_KEY_GROUP(NULL, fx_scene_keys, scene_keys);

static bool build_scene(fx_script_reader *reader, fx_section *section)
{
    reader->script->scene = section->values[0];
    return true;
}

const fx_section_kind fx_scene_section = {
    .name = "scene",
    .help = "The file's version, the scene's length, and how light becomes a picture.",
    .groups = {&scene_group},
    .is_single = true,
    .build = build_scene,
};

#define KEY(...) FX_KEY(fx_fog_keys, __VA_ARGS__)
static const fx_key fog_keys[] = {
    KEY(color, KEYED_COLOR, "#9aa4b0", FX_NOT_NEGATIVE, "What far things fade to."),
    KEY(density, KEYED_NUMBER, "0.02", FX_NOT_NEGATIVE,
        "At `height`. A third of a thing shows through 1 / `density` metres."),
    KEY(height, KEYED_NUMBER, "0", FX_ANY, "Where the fog has that density."),
    KEY(falloff, KEYED_NUMBER, "0", FX_NOT_NEGATIVE,
        "It thins to a third with each 1 / `falloff` metres of height. 0 is even fog."),
    KEY(billows, KEYED_NUMBER, "0", FX_UNIT, "How far it gathers into rolling clumps."),
    KEY(billow_size, NUMBER, "3", FX_RANGE(0.01, 10000), "Of a clump."),
    KEY(wind, VECTOR, "0.6 0 0.2", FX_RANGE(-1000, 1000), "Metres a second that they drift."),
};
#undef KEY
static const fx_key_group fog_group = FX_KEY_GROUP(NULL, fx_fog_keys, fog_keys);

static bool build_fog(fx_script_reader *reader, fx_section *section)
{
    reader->script->fog = section->values[0];
    reader->script->changes |= fx_section_entry(section, "billows") != NULL;
    return true;
}

const fx_section_kind fx_fog_section = {
    .name = "fog",
    .help = "Haze that grows with distance.",
    .groups = {&fog_group},
    .is_single = true,
    .build = build_fog,
};

#define KEY(...) FX_KEY(fx_caption_keys, __VA_ARGS__)
static const fx_key caption_keys[] = {
    KEY(text, TEXT, FX_REQUIRED, FX_ANY, "A few words."),
    KEY(detail, TEXT, "", FX_ANY, "A smaller line below them."),
    KEY(start, NUMBER, "0", FX_ANY, "When it fades in."),
    KEY(end, NUMBER, "", FX_ANY, "When it has faded out. If left out, 5 seconds later."),
};
#undef KEY
static const fx_key_group caption_group = FX_KEY_GROUP(NULL, fx_caption_keys, caption_keys);

static bool build_caption(fx_script_reader *reader, fx_section *section)
{
    fx_caption_keys *caption = section->values[0];
    if (!fx_section_entry(section, "end"))
        caption->end = caption->start + 5;
    if (caption->end <= caption->start)
        return fx_section_fail(reader, section, "end", "it must be after the start");
    /* The reader made these strings, and a caption may reach a terminal. */
    fx_make_printable((char *)caption->text);
    if (caption->detail)
        fx_make_printable((char *)caption->detail);
    return FX_SCRIPT_ADD(reader, caption, *caption);
}

const fx_section_kind fx_caption_section = {
    .name = "caption",
    .help = "Words that the window shows over the picture. Of two at once, the later one shows.",
    .groups = {&caption_group},
    .build = build_caption,
};
