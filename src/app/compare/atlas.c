/* The sprite sheet for a game engine. The atlas is in TexturePacker's "JSON hash" form, with each
 * direction's frames listed both as `animations` and as Aseprite's `frameTags`. */
#include "app/compare/reports.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool add_object(cJSON *parent, const char *name, const json_number *numbers, int count)
{
    return json_add_numbers(cJSON_AddObjectToObject(parent, name), numbers, count);
}

static bool add_frame(cJSON *frame, const fx_sprite_sheet *sheet, int cell, double seconds)
{
    int column = cell % sheet->columns, row = cell / sheet->columns;
    double w = sheet->cell_width, h = sheet->cell_height;
    const json_number place[] = {{"x", column * w}, {"y", row * h}, {"w", w}, {"h", h}};
    const json_number whole[] = {{"x", 0}, {"y", 0}, {"w", w}, {"h", h}};
    const json_number pivot[] = {{"x", sheet->pivot[0]}, {"y", round(1e4 * sheet->pivot[1]) / 1e4}};
    return add_object(frame, "frame", place, 4) && cJSON_AddFalseToObject(frame, "rotated") &&
           cJSON_AddFalseToObject(frame, "trimmed") &&
           add_object(frame, "spriteSourceSize", whole, 4) &&
           add_object(frame, "sourceSize", whole + 2, 2) && add_object(frame, "pivot", pivot, 2) &&
           add_object(frame, "anchor", pivot, 2) &&
           cJSON_AddNumberToObject(frame, "duration", round(1000 * seconds / sheet->frames));
}

typedef struct atlas {
    cJSON *frames, *animations, *tags;
    const fx_sprite_sheet *sheet;
    const char *clip;
    double seconds;
} atlas;

static bool add_direction(const atlas *a, int angle)
{
    char name[128];
    int count = a->sheet->frames, first = angle * count;
    snprintf(name, sizeof name, "%.100s_%03.0f", a->clip, 360.0 * angle / a->sheet->angles);
    fx_make_printable(name);
    cJSON *list = cJSON_AddArrayToObject(a->animations, name), *tag = cJSON_CreateObject();
    bool ok =
        json_add(a->tags, NULL, tag) && json_add_text(tag, "name", name) &&
        json_add_numbers(tag, (json_number[]){{"from", first}, {"to", first + count - 1}}, 2) &&
        json_add_text(tag, "direction", "forward");
    for (int i = 0; ok && i < count; i++) {
        char key[sizeof name + 16];
        snprintf(key, sizeof key, "%s_%03d", name, i);
        ok = json_add_text(list, NULL, key) &&
             add_frame(cJSON_AddObjectToObject(a->frames, key), a->sheet, first + i, a->seconds);
    }
    return ok;
}

/* Release it with cJSON_free. NULL if memory runs out. */
static char *atlas_text(const fx_bake *bake, const char *clip, const char *image)
{
    cJSON *root = cJSON_CreateObject();
    atlas a = {.sheet = fx_bake_sprite_sheet(bake),
               .clip = *clip ? clip : "clip",
               .seconds = fx_bake_get_info(bake)->seconds};
    a.frames = cJSON_AddObjectToObject(root, "frames");
    a.animations = cJSON_AddObjectToObject(root, "animations");
    cJSON *meta = cJSON_AddObjectToObject(root, "meta");
    bool ok = json_add_text(meta, "app", "Fixel") && json_add_text(meta, "version", FX_VERSION) &&
              json_add_text(meta, "image", image) && json_add_text(meta, "format", "RGBA8888") &&
              add_object(meta, "size",
                         (json_number[]){{"w", a.sheet->width}, {"h", a.sheet->height}}, 2) &&
              json_add_text(meta, "scale", "1");
    a.tags = cJSON_AddArrayToObject(meta, "frameTags");
    for (int angle = 0; ok && angle < a.sheet->angles; angle++)
        ok = add_direction(&a, angle);
    char *text = ok ? cJSON_Print(root) : NULL;
    cJSON_Delete(root);
    return text;
}

static bool save_sheet(const fx_sprite_sheet *sheet, const char *path, fx_error *err)
{
    fx_target picture = {0};
    if (!picture_resize(&picture, sheet->width, sheet->height, err))
        return false;
    for (size_t i = 0; i < (size_t)sheet->width * (size_t)sheet->height; i++) {
        const uint8_t *t = sheet->rgba + 4 * i;
        picture.pixels[i] =
            (uint32_t)t[3] << 24 | (uint32_t)t[0] << 16 | (uint32_t)t[1] << 8 | t[2];
    }
    output *out = output_open(path, OUTPUT_REPLACE, err);
    bool ok =
        out && output_close(out, fx_write_png_with_alpha(&picture, output_sink(out), err), err);
    free(picture.pixels);
    return ok;
}

static bool save_atlas(const char *text, const char *image_path, fx_error *err)
{
    char path[MAX_PATH_BYTES] = "";
    append(path, sizeof path, "%.*s.json", (int)(strlen(image_path) - strlen(".png")), image_path);
    output *out = output_open(path, OUTPUT_REPLACE, err);
    if (!out)
        return false;
    fx_sink sink = output_sink(out);
    return output_close(
        out, sink.write(sink.user, text, strlen(text)) && sink.write(sink.user, "\n", 1), err);
}

bool export_sprites(const comparison *c, const char *path, fx_error *err)
{
    studio *s = c->studio;
    fx_bake_desc desc = studio_bake_desc(s, FX_TECHNIQUE_SPRITE, c->clip);
    desc.in_place = c->in_place;
    desc.for_export = true;
    memcpy(desc.knobs, c->knobs, sizeof desc.knobs);
    fx_bake *bake = studio_bake(s, &desc, err);
    if (!bake)
        return false;
    char *text = atlas_text(bake, s->settings.scene->clips[c->clip].name, base_name(path));
    bool ok = text
                  ? save_sheet(fx_bake_sprite_sheet(bake), path, err) && save_atlas(text, path, err)
                  : fx_fail_memory(err);
    cJSON_free(text);
    fx_bake_destroy(bake);
    return ok;
}
