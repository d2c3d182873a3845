#include "effects/terrain/terrain.h"
#include "io/images.h"
#include "io/normalize.h"
#include "io/paths.h"
#include "io/script/reader.h"

#include <stdio.h>

#define KEY(...) FX_KEY(fx_terrain_keys, __VA_ARGS__)
static const fx_key terrain_keys[] = {
    KEY(material, NAME, "", FX_ANY, "Its maps are laid on from above. If left out, plain grey."),
    KEY(heightmap, PATH, "", FX_ANY,
        "A grey picture of the heights, with -Z at its top. If left out, they come from noise."),
    KEY(saved, PATH, "", FX_ANY,
        "The PNG that sculpting is saved to, and that is loaded if it exists. If left out, "
        "NAME.terrain.png for NAME.ini."),
    KEY(chunks, INTEGER, "20", FX_RANGE(1, FX_MAX_TERRAIN_CHUNKS),
        "Of 16 by 16 tiles, along the longer side. With a heightmap, if left out, a tile a pixel."),
    KEY(tile, NUMBER, "1", FX_RANGE(0.001, 10000), "The width of one."),
    KEY(center, PAIR, "0 0", FX_ANY, "Its x and z."),
    KEY(low, NUMBER, "-32", FX_ANY, "The y of black in a heightmap, and the lowest it can go."),
    KEY(high, NUMBER, "32", FX_ANY, "The y of white, and the highest."),
    KEY(carries, TEXT, "", FX_ANY,
        "Things whose y is counted from the ground under them, with commas between."),
    KEY(coat_heights, PAIR, "0 0", FX_ANY,
        "Vertex alpha goes from 0 at the first y to 1 at the second, for `coat_paint = alpha`."),
    KEY(detail, NUMBER, "1.5", FX_RANGE(0, 100),
        "How many pixels, of 480, a coarser level may move the ground by."),
    KEY(shadow, SWITCH, "on", FX_ANY, "Whether it casts shadows."),
    KEY(shadow_range, NUMBER, "200", FX_NOT_NEGATIVE, "Ground this near the eye always casts."),
};
static const fx_key_group terrain_group = FX_KEY_GROUP(NULL, fx_terrain_keys, terrain_keys);

#undef KEY
#define KEY(...) FX_KEY(fx_landform, __VA_ARGS__)
static const fx_key landform_keys[] = {
    KEY(kind, CHOICE, "hills", FX_ONE_OF("hills dunes plain"), "Of noise, which is about y = 0."),
    KEY(relief, NUMBER, "16", FX_NOT_NEGATIVE, "Roughly, from a valley to a top."),
    KEY(spacing, NUMBER, "80", FX_RANGE(0.01, FX_LARGEST), "From one top to the next."),
    KEY(wind, NUMBER, "0", FX_RANGE(-360, 360), "Degrees about Y. At 0, dunes slip towards +X."),
    KEY(clearing, VECTOR, "0 0 0", FX_ANY, "The x, z and radius of a level place to build on."),
    KEY(seed, INTEGER, "0", FX_ANY, "Another gives other land."),
};
static const fx_key_group landform_group = FX_KEY_GROUP(NULL, fx_landform, landform_keys);

/* `pixels` is the heightmap's size, or zeros. */
static bool lay_out(fx_script_reader *reader, const fx_section *section, const int pixels[2],
                    fx_heights *heights)
{
    const fx_terrain_keys *keys = section->values[0];
    int longest = fx_max(pixels[0], pixels[1]) - 1, chunks = keys->chunks;
    if (longest > 0 && !fx_section_entry(section, "chunks"))
        chunks = (longest + FX_CHUNK_TILES / 2) / FX_CHUNK_TILES;
    if (chunks > FX_MAX_TERRAIN_CHUNKS)
        return fx_section_fail(reader, section, "heightmap",
                               "a tile a pixel makes %d chunks a side, but the limit is %d: set "
                               "'chunks' to have it scaled down",
                               chunks, FX_MAX_TERRAIN_CHUNKS);
    *heights = (fx_heights){.origin = {0, keys->low, 0},
                            .tile = keys->tile,
                            .step = (keys->high - keys->low) / FX_HIGHEST_SAMPLE};
    for (int k = 0; k < 2; k++) {
        double share = longest > 0 ? (pixels[k] - 1.0) / longest : 1;
        int tiles = fx_round_within(chunks * share, 1, FX_MAX_TERRAIN_CHUNKS) * FX_CHUNK_TILES;
        heights->size[k] = tiles + 1;
        heights->origin[k ? 2 : 0] = keys->center[k] - tiles * keys->tile / 2;
    }
    heights->samples =
        FX_NEW_RAW(&reader->model->arena, uint16_t, heights->size[0] * heights->size[1]);
    return heights->samples || fx_fail_memory(reader->err);
}

/* Releases the file. */
static bool load_heights(fx_script_reader *reader, const fx_section *section, const char *key,
                         const char *path, fx_bytes file, fx_heights *heights)
{
    fx_image image = {.name = path, .encoded = file};
    uint16_t *samples = fx_unpack_heightmap(&image, reader->err);
    fx_release_file(reader->files, file);
    if (!samples) {
        fx_fail_in(reader->err, "%s", path);
        return fx_section_blame(reader, section, key);
    }
    bool ok = lay_out(reader, section, (const int[]){image.width, image.height}, heights);
    if (ok)
        fx_heights_resample(heights, samples, image.width, image.height);
    free(samples);
    return ok;
}

static const char *default_saved_path(fx_script_reader *reader)
{
    const char *scene = reader->scene_files[0].path;
    size_t stem = strlen(scene) - strlen(".ini"), size = stem + sizeof FX_TERRAIN_SUFFIX;
    char *path = FX_NEW_RAW(&reader->model->arena, char, size);
    if (path)
        snprintf(path, size, "%.*s" FX_TERRAIN_SUFFIX, (int)stem, scene);
    return path;
}

static bool find_heights(fx_script_reader *reader, const fx_section *section, fx_terrain *terrain)
{
    const fx_terrain_keys *keys = terrain->keys;
    const char *saved = keys->saved ? keys->saved : default_saved_path(reader);
    terrain->info.saved_path = saved;
    if (!saved)
        return fx_fail_memory(reader->err);
    if (!fx_has_extension(saved, ".png"))
        return fx_section_fail(reader, section, "saved", "its name must end in .png");
    fx_bytes file;
    fx_error why;
    terrain->info.is_from_saved = fx_read_file(saved, reader->files, &file, &why);
    if (terrain->info.is_from_saved)
        return load_heights(reader, section, "saved", saved, file, &terrain->heights);
    if (why.status != FX_BAD_INPUT) {
        *reader->err = why;
        return fx_section_blame(reader, section, "saved");
    }
    if (keys->heightmap)
        return fx_read_file(keys->heightmap, reader->files, &file, reader->err)
                   ? load_heights(reader, section, "heightmap", keys->heightmap, file,
                                  &terrain->heights)
                   : fx_section_blame(reader, section, "heightmap");
    if (!lay_out(reader, section, (const int[]){0, 0}, &terrain->heights))
        return false;
    fx_heights_invent(&terrain->heights, section->values[1]);
    return true;
}

static bool build(fx_script_reader *reader, fx_section *section)
{
    const fx_terrain_keys *keys = section->values[0];
    if (!(keys->high - keys->low >= 0.001))
        return fx_section_fail(reader, section, fx_section_entry(section, "high") ? "high" : "low",
                               "'high' must be above 'low'");
    fx_terrain *terrain = FX_NEW(&reader->model->arena, fx_terrain, 1);
    if (!terrain)
        return fx_fail_memory(reader->err);
    fx_node node = fx_default_node();
    node.name = "terrain";
    terrain->keys = keys;
    terrain->material = fx_use_material(reader, section, "material", keys->material);
    terrain->node =
        terrain->material == FX_NONE ? FX_NONE : fx_script_add_node(reader, section, node);
    if (terrain->node == FX_NONE || !find_heights(reader, section, terrain))
        return false;
    terrain->info.tile = keys->tile;
    reader->script->terrain = terrain;
    return true;
}

static bool link(fx_script_reader *reader, fx_section *section)
{
    fx_terrain *terrain = reader->script->terrain;
    for (const char *list = terrain->keys->carries; list;) {
        const char *name = fx_next_item(&reader->scratch, &list);
        fx_node_list found;
        if (!name)
            return fx_fail_memory(reader->err);
        if (!fx_find_nodes(reader, section, "carries", name, &found))
            return false;
        int first = terrain->rider_count;
        if (first + found.count > FX_MAX_COPIES)
            return fx_section_over_limit(reader, section, "carries", FX_MAX_COPIES, "things");
        if (!fx_script_extend(reader, (void *)&terrain->riders, &terrain->rider_count,
                              first + found.count, sizeof *terrain->riders))
            return false;
        for (int i = 0; i < found.count; i++) {
            fx_node *node = &reader->model->nodes[found.nodes[i]];
            terrain->riders[first + i] = found.nodes[i];
            if (node->matrix)
                fx_decompose_node(node);
        }
    }
    return true;
}

const fx_section_kind fx_terrain_section = {
    .name = "terrain",
    .help = "Ground from a heightmap or noise, which the viewer can sculpt. See "
            "[terrain.md](terrain.md).",
    .groups = {&terrain_group, &landform_group},
    .is_single = true,
    .build = build,
    .link = link,
};
