#include "app/commands.h"

#include "app/studio.h"

enum { COUNT_KINDS = 10 };

typedef struct counts {
    json_number of[COUNT_KINDS];
} counts;

static counts count_contents(const fx_scene_info *info)
{
    return (counts){{
        {"nodes", info->nodes},
        {"meshes", info->meshes},
        {"vertices", (double)info->vertices},
        {"triangles", (double)info->triangles},
        {"materials", info->materials},
        {"images", info->images},
        {"lights", info->lights},
        {"cameras", info->cameras},
        {"skins", info->skins},
        {"morph_targets", info->morph_targets},
    }};
}

static bool add_clips(cJSON *root, const fx_scene_info *info)
{
    cJSON *clips = cJSON_AddArrayToObject(root, "clips");
    for (int i = 0; i < info->clip_count; i++) {
        cJSON *clip = cJSON_CreateObject();
        if (!json_add(clips, NULL, clip) || !json_add_text(clip, "name", info->clips[i].name) ||
            !cJSON_AddNumberToObject(clip, "seconds", info->clips[i].seconds))
            return false;
    }
    return clips != NULL;
}

static bool add_warnings(cJSON *root, const fx_scene_info *info)
{
    cJSON *warnings = cJSON_AddArrayToObject(root, "warnings");
    for (int i = 0; i < info->warning_count; i++)
        if (!json_add_text(warnings, NULL, info->warnings[i]))
            return false;
    return warnings != NULL;
}

static bool print_json(const char *file, const fx_scene_info *info, fx_error *err)
{
    counts contents = count_contents(info);
    cJSON *root = cJSON_CreateObject();
    bool ok = json_add_text(root, "file", file) &&
              json_add_numbers(root, contents.of, COUNT_KINDS) &&
              json_add(root, "min", cJSON_CreateDoubleArray(info->min, 3)) &&
              json_add(root, "max", cJSON_CreateDoubleArray(info->max, 3)) &&
              add_clips(root, info) && add_warnings(root, info);
    return json_print(root, ok, err);
}

static void print_text(const char *file, const fx_scene_info *info)
{
    counts contents = count_contents(info);
    const double *min = info->min, *max = info->max;
    print_line("%s", file);
    for (int i = 0; i < COUNT_KINDS; i++)
        print_line("  %-14s %.0f", contents.of[i].name, contents.of[i].value);
    print_line("  %-14s %.4g x %.4g x %.4g, from %.6g,%.6g,%.6g", "size", max[0] - min[0],
               max[1] - min[1], max[2] - min[2], min[0], min[1], min[2]);
    print_line("%s", info->clip_count ? "Clips:" : "No animation.");
    for (int i = 0; i < info->clip_count; i++)
        print_line("  %3d %7.2f s  %s", i, info->clips[i].seconds, info->clips[i].name);
    print_line("%s", info->warning_count ? "Ignored or missing:" : "Nothing is ignored.");
    for (int i = 0; i < info->warning_count; i++)
        print_line("  %s", info->warnings[i]);
}

bool command_info(const request *r, fx_error *err)
{
    studio s;
    if (!studio_open(&s, r, false, err))
        return false;
    bool ok = true;
    if (r->settings.json)
        ok = print_json(s.file, s.settings.scene, err);
    else
        print_text(s.file, s.settings.scene);
    studio_close(&s);
    return ok;
}
