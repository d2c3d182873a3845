/* The keys that give a material its effects, and the combinations that cannot work. */
#include "io/script/reader.h"

#include "raster/finish.h"

#include <string.h>

#define KEYED(...) FX_KEY(fx_effect_keys, __VA_ARGS__)
#define KEY(field, type, fallback, ...)                                                            \
    {                                                                                              \
#field, offsetof(fx_effect_keys, fixed.field), FX_KEY_##type, fallback, __VA_ARGS__        \
    }
#define METRES FX_RANGE(0.001, 10000)
static const fx_key keys[] = {
    KEYED(scroll_u, KEYED_NUMBER, "0", FX_ANY,
          "Shifts the maps left, in repeats. `spin 0.1` flows."),
    KEYED(scroll_v, KEYED_NUMBER, "0", FX_ANY, "Shifts them up."),
    KEY(sharpen, NUMBER, "0", FX_RANGE(-4, 4), "Mip levels finer than the usual."),
    KEY(noise_size, NUMBER, "0.5", METRES,
        "Of the blobs in the noise that warps, coats, ripples and edges share."),
    KEY(noise_speed, NUMBER, "0", FX_RANGE(-100, 100),
        "About how often that noise changes in a second."),
    KEY(height_map, PATH, "", FX_ANY, "White is high. For `parallax` and `coat`."),
    KEY(parallax, NUMBER, "0", FX_RANGE(0, 0.1), "How far black lies below white, in repeats."),
    KEY(detail_map, PATH, "", FX_ANY, "A fine normal map, added to the other."),
    KEY(detail_tile, NUMBER, "0.125", FX_RANGE(0.001, 1000),
        "Its size, in repeats of the other maps."),
    KEY(detail_strength, NUMBER, "1", FX_RANGE(0, 1.99), "Multiplies its slopes."),
    KEY(triplanar, SWITCH, "off", FX_ANY,
        "Throws the maps along the world's three axes, with `tile` in metres. It needs no UVs."),
    KEYED(coat, KEYED_NUMBER, "0", FX_UNIT,
          "How high a second layer, such as moss or snow, fills the height map, or else the "
          "colour's green."),
    KEY(coat_color, COLOR, "1", FX_UNIT, "Multiplies its map."),
    KEY(coat_map, PATH, "", FX_ANY, "Its colours."),
    KEY(coat_normal_map, PATH, "", FX_ANY, "Its bumps."),
    KEY(coat_tile, NUMBER, "1", FX_RANGE(0.001, 1000),
        "The size of those, in repeats of the other maps."),
    KEY(coat_roughness, NUMBER, "1", FX_UNIT, "What it puts in place of the roughness map."),
    KEY(coat_paint, CHOICE, "none", FX_ONE_OF("none red green blue alpha"),
        "The vertex colour that multiplies `coat`. It then tints nothing."),
    KEY(coat_up, NUMBER, "0", FX_RANGE(0, 1.99), "How much lower it is on a wall than on a floor."),
    KEY(coat_patches, NUMBER, "0", FX_RANGE(0, 2), "How much noise raises and lowers it."),
    KEY(coat_softness, NUMBER, "0.15", FX_RANGE(0.01, 1), "The heights over which it thins out."),
    KEY(reflection, NUMBER, "0", FX_UNIT,
        "How much its smooth parts mirror the surroundings, as water does at 1. Metals always do."),
    KEY(brushed, NUMBER, "0", FX_RANGE(-1, 1),
        "Stretches highlights across grooves that run along u, or if negative along v."),
    KEYED(rim, KEYED_COLOR, "0", FX_NOT_NEGATIVE, "Light that grows towards the silhouette."),
    KEY(rim_width, NUMBER, "0.8", FX_RANGE(0.01, 1), "At 1 it reaches what faces the eye."),
    KEY(room_map, PATH, "", FX_ANY,
        "A room, seen wherever the emission map is bright. Its back wall fills the middle half."),
    KEY(rooms, PAIR, "1", FX_RANGE(1, 64), "How many windows lie across and down a repeat."),
    KEY(room_size, NUMBER, "1.4", FX_RANGE(1, 8),
        "How much wider and taller a room is than its window."),
    KEY(room_depth, NUMBER, "0.8", FX_RANGE(0.05, 3), "How deep it is, for its width."),
    KEY(room_clarity, NUMBER, "0.85", FX_UNIT, "0 is frosted glass, which shows the emission map."),
    KEY(contrast, NUMBER, "0", FX_UNIT, "Brightens slopes that a light only grazes."),
    KEY(sheen, NUMBER, "0", FX_UNIT, "A very broad highlight, in the surface's colour."),
    KEY(glitter, NUMBER, "0", FX_UNIT, "How many grains sparkle."),
    KEY(ripples, NUMBER, "0", FX_UNIT, "The steepness of wind ripples, which bend round slopes."),
    KEY(ripple_length, NUMBER, "0.25", METRES, "From crest to crest, on level ground."),
    KEY(wind, VECTOR, "1 0 0.3", FX_ANY, "The way that it blows, for `ripples` and `sway`."),
    KEY(warp, NUMBER, "0", FX_RANGE(0, 0.4), "How far noise pushes the maps about, in repeats."),
    KEY(undertow, NUMBER, "0", FX_RANGE(0, 0.99),
        "Shows the colour and emission maps again, this many repeats below the surface."),
    KEYED(rings, KEYED_NUMBER, "0", FX_UNIT, "The height of ripples that spread from a point."),
    KEY(ring_centre, VECTOR, "0", FX_ANY, "That point, in the world."),
    KEY(ring_radius, NUMBER, "2", METRES, "Where they have died away."),
    KEY(ring_length, NUMBER, "0.3", METRES, "From crest to crest."),
    KEY(ring_speed, NUMBER, "0.3", FX_RANGE(-100, 100), "Metres a second. Negative draws them in."),
    KEYED(creep, KEYED_NUMBER, "", FX_RANGE(-10000, 10000),
          "It exists only where v is below this: metres on a shape, UVs on a model."),
    KEYED(dissolve, KEYED_NUMBER, "0", FX_UNIT, "0 is whole, and 1 is gone."),
    KEY(dissolve_from, VECTOR, "0 2 0", FX_ANY,
        "A point in the world, level with where it starts."),
    KEY(dissolve_to, VECTOR, "0 0 0", FX_ANY, "And one where it ends."),
    KEY(edge_color, COLOR, "6 1.8 0.3", FX_NOT_NEGATIVE,
        "The light at the edge of `creep` or `dissolve`."),
    KEY(edge_width, NUMBER, "0.06", METRES, "Of that light."),
    KEY(edge_roughness, NUMBER, "0.2", FX_RANGE(0, 10000), "How far noise eats into the edge."),
    KEYED(fade, KEYED_NUMBER, "0", FX_UNIT,
          "The share of its pixels that a dither leaves out. Past a half, it casts no shadow."),
    KEYED(sway, KEYED_NUMBER, "0", FX_RANGE(0, 100), "How far the wind moves a mesh's free end."),
    KEY(sway_seconds, NUMBER, "2.5", FX_RANGE(0.01, 1000), "From one gust to the next."),
    KEY(sway_from, CHOICE, "bottom", FX_ONE_OF("bottom top"), "The end that is held."),
};
const fx_key_group fx_effect_group = FX_KEY_GROUP(NULL, fx_effect_keys, keys);

/* The first of some keys, with one space after each, that the section gives. */
static const char *first_given(const fx_section *section, const char *names)
{
    for (const fx_key *key = keys; key < keys + fx_effect_group.key_count; key++) {
        char word[32];
        snprintf(word, sizeof word, " %s ", key->name);
        if ((!names || strstr(names, word)) && fx_section_entry(section, key->name))
            return key->name;
    }
    return NULL;
}

static bool has_map(const fx_material *material, fx_map_kind kind)
{
    return material->maps[kind].image != FX_NONE;
}

static bool repeats_smoothly(const fx_material *material)
{
    for (int i = 0; i < FX_MAP_COUNT; i++) {
        const fx_sampler *s = &material->maps[i].sampler;
        if (has_map(material, (fx_map_kind)i) && i != FX_MAP_ROOM &&
            (s->wrap[0] != FX_WRAP_REPEAT || s->wrap[1] != FX_WRAP_REPEAT || s->nearest_magnified))
            return false;
    }
    return true;
}

static bool check_combination(fx_script_reader *reader, const fx_section *section,
                              const fx_material *material)
{
    const fx_effects *e = &((fx_effect_keys *)fx_section_values(section, &fx_effect_group))->fixed;
    double span[3], level_wind[3] = {e->wind[0], 0, e->wind[2]};
    for (int k = 0; k < 3; k++)
        span[k] = e->dissolve_to[k] - e->dissolve_from[k];
    const struct {
        bool applies;
        const char *keys, *cause;
    } faults[] = {
        {material->unlit,
         " parallax detail_map triplanar coat reflection brushed rim room_map contrast sheen "
         "glitter"
         " ripples undertow ",
         "an unlit material cannot have it; for light of its own, use `emission`"},
        {!has_map(material, FX_MAP_HEIGHT), " parallax ", "it needs a height_map"},
        {!has_map(material, FX_MAP_EMISSION), " room_map ",
         "it needs an emission_map, which says where the glass is"},
        {!fx_map_count(material), " triplanar warp undertow scroll_u scroll_v creep ",
         "the material has no map for it to act on"},
        {e->triplanar, " parallax detail_map coat_normal_map brushed room_map warp undertow creep ",
         "it follows the mesh's UVs, which a triplanar material does not use"},
        {material->alpha_mode == FX_ALPHA_MASK, " parallax triplanar ",
         "a mask's holes are cut before it acts; use alpha_mode = opaque or blend"},
        {!repeats_smoothly(material), " parallax triplanar warp undertow rings room_map ",
         "it needs maps with wrap = repeat and filter = smooth"},
        {e->creeps, " dissolve ", "a material has one edge, so it takes this or `creep`, not both"},
        {fx_normalize(span) == 0, " dissolve_from dissolve_to ",
         "dissolve_from and dissolve_to are the same point"},
        {fx_normalize(level_wind) == 0, " wind ", "it must blow sideways"},
        {e->rooms[0] != floor(e->rooms[0]) || e->rooms[1] != floor(e->rooms[1]), " rooms ",
         "they must be whole numbers"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        const char *key = faults[i].applies ? first_given(section, faults[i].keys) : NULL;
        if (key && (strcmp(key, "triplanar") != 0 || e->triplanar))
            return fx_section_fail(reader, section, key, "%s", faults[i].cause);
    }
    return true;
}

/* Stages that work in tangent space get it from a normal map, so a material is given a flat one. */
static bool add_flat_normals(fx_script_reader *reader, fx_material *material)
{
    if (!reader->flat_image) {
        fx_image *image = fx_model_add_image(reader->model);
        if (!image || !(image->rgba = malloc(4)))
            return fx_fail_memory(reader->err);
        image->width = image->height = 1;
        memcpy(image->rgba, (const uint8_t[]){128, 128, 255, 255}, 4);
        reader->flat_image = reader->model->image_count;
    }
    material->maps[FX_MAP_NORMAL] = material->maps[FX_MAP_COLOR];
    material->maps[FX_MAP_NORMAL].image = reader->flat_image - 1;
    material->maps[FX_MAP_NORMAL].sampler.mip = FX_MIP_NONE;
    return true;
}

/* Each is laid out as the first of the ordinary maps is, at its own size. */
static bool add_maps(fx_script_reader *reader, const fx_section *section, const fx_effects *e,
                     fx_material *material)
{
    const struct {
        const char *key, *path;
        fx_map_kind kind;
        double tile;
    } maps[] = {
        {"height_map", e->height_map, FX_MAP_HEIGHT, 1},
        {"detail_map", e->detail_map, FX_MAP_DETAIL, e->detail_tile},
        {"coat_map", e->coat_map, FX_MAP_COAT, e->coat_tile},
        {"coat_normal_map", e->coat_normal_map, FX_MAP_COAT_NORMAL, e->coat_tile},
        {"room_map", e->room_map, FX_MAP_ROOM, 1},
    };
    int first = FX_MAP_COLOR;
    for (int i = FX_MAP_OCCLUSION; i >= 0; i--)
        first = has_map(material, (fx_map_kind)i) ? i : first;
    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++) {
        fx_map *map = &material->maps[maps[i].kind];
        if (!maps[i].path)
            continue;
        *map = material->maps[first];
        for (int k = 0; k < 6; k++)
            map->transform[k / 3][k % 3] = (float)(map->transform[k / 3][k % 3] / maps[i].tile);
        map->image = fx_use_image(reader, section, maps[i].key, maps[i].path);
        if (map->image == FX_NONE)
            return false;
    }
    /* These samplers also keep each in a texture of its own, to be fetched at its own time. */
    if (e->parallax > 0)
        material->maps[FX_MAP_HEIGHT].sampler.mip = FX_MIP_NEAREST;
    material->maps[FX_MAP_ROOM].sampler =
        (fx_sampler){.wrap = {FX_WRAP_CLAMP, FX_WRAP_CLAMP}, .mip = FX_MIP_NEAREST};
    return true;
}

bool fx_add_effects(fx_script_reader *reader, const fx_section *section, fx_material *material,
                    const fx_effect_keys **out)
{
    fx_effect_keys *values = fx_section_values(section, &fx_effect_group);
    fx_effects *e = &values->fixed;
    *out = first_given(section, NULL) ? values : NULL;
    if (!*out)
        return true;
    e->creeps = fx_section_entry(section, "creep") != NULL;
    if (!add_maps(reader, section, e, material) || !check_combination(reader, section, material))
        return false;
    if (!has_map(material, FX_MAP_NORMAL) &&
        first_given(section, " parallax detail_map coat_normal_map brushed room_map undertow ") &&
        !add_flat_normals(reader, material))
        return false;
    if (fx_map_count(material) > FX_MAX_LAYERS)
        return fx_section_over_limit(reader, section, NULL, FX_MAX_LAYERS, "maps in a material");
    reader->script->changes |= first_given(section, " noise_speed rings sway ") != NULL;
    return true;
}
