#include "io/images.h"

#include <stdio.h>
#include <string.h>

#include "base/jobs.h"
#include "io/model_limits.h"
#include "io/paths.h"
#include "io/shrink.h"

int fx_add_image(const char *name, fx_bytes bytes, fx_model *model, fx_error *err)
{
    if (model->image_count >= FX_MAX_FILES) {
        fx_fail(err, FX_OVER_LIMIT, "%s: past the limit of %d images", name, FX_MAX_FILES);
        return FX_NONE;
    }
    const char *own_name = fx_arena_strdup(&model->arena, name);
    fx_image *image = own_name ? fx_model_add_image(model) : NULL;
    uint8_t *copy = image ? malloc(bytes.size + 1) : NULL;
    if (!copy) {
        fx_fail_memory(err);
        return FX_NONE;
    }
    if (bytes.size)
        memcpy(copy, bytes.data, bytes.size);
    *image = (fx_image){.name = own_name, .encoded = {copy, bytes.size}};
    return model->image_count - 1;
}

int fx_add_image_file(const char *path, const fx_files *files, fx_model *model, fx_error *err)
{
    for (int i = 0; i < model->image_count; i++)
        if (model->images[i].is_file && !strcmp(model->images[i].name, path))
            return i;
    fx_bytes bytes;
    if (!fx_read_file(path, files, &bytes, err))
        return FX_NONE;
    int image = fx_add_image(path, bytes, model, err);
    fx_release_file(files, bytes);
    if (image != FX_NONE)
        model->images[image].is_file = true;
    return image;
}

static bool is_fatal(const fx_error *err)
{
    return err->status == FX_NO_MEMORY || err->status == FX_OVER_LIMIT;
}

static int try_texture(const char *from, const char *name, const fx_files *files, fx_model *model,
                       fx_error *err)
{
    fx_arena scratch = {0};
    const char *path = fx_find_file(from, name, files, &scratch, err);
    int image = path ? fx_add_image_file(path, files, model, err) : FX_NONE;
    fx_arena_free(&scratch);
    return image;
}

static const char *const picture_endings[] = {".png", ".jpg", ".jpeg", ".tga", ".bmp"};
enum { PICTURE_KINDS = sizeof picture_endings / sizeof *picture_endings };

/* Tries `name` with `ending` in place of its own, if that is not NULL. Only the error of the
 * stored path, or a fatal one, is kept. */
static int try_folders(const char *from, const char *name, const char *ending,
                       const fx_files *files, fx_model *model, fx_error *err)
{
    static const char *const folders[] = {"", "./", "textures/", "../textures/"};
    const char *last = fx_file_name(name), *dot = ending ? strrchr(last, '.') : NULL;
    const char *end = dot ? dot : last + strlen(last);
    int image = FX_NONE;
    for (size_t i = 0; i < sizeof folders / sizeof *folders && image == FX_NONE && !is_fatal(err);
         i++) {
        const char *start = i ? last : name;
        if (i == 1 && last == name)
            continue;
        char guess[4096];
        snprintf(guess, sizeof guess, "%s%.*s%s", folders[i], (int)(end - start), start,
                 ending ? ending : "");
        fx_error why;
        image = try_texture(from, guess, files, model, &why);
        if (image == FX_NONE && (is_fatal(&why) || (!ending && i == 0)))
            *err = why;
    }
    return image;
}

bool fx_find_texture(const char *from, const char *name, const fx_files *files, fx_model *model,
                     int *image, fx_error *err)
{
    bool is_picture = false;
    for (int i = 0; i < PICTURE_KINDS; i++)
        is_picture |= fx_has_extension(name, picture_endings[i]);
    /* Model sites convert textures and keep the old names, and people convert those that Fixel
     * cannot read: a copy of such a one is taken before the original. */
    fx_error why = {0};
    *image = is_picture ? try_folders(from, name, NULL, files, model, &why) : FX_NONE;
    for (int i = 0; i < PICTURE_KINDS && *image == FX_NONE; i++)
        if (!fx_has_extension(name, picture_endings[i]))
            *image = try_folders(from, name, picture_endings[i], files, model, &why);
    if (*image == FX_NONE && !is_picture)
        *image = try_folders(from, name, NULL, files, model, &why);
    if (*image != FX_NONE)
        return true;
    if (is_fatal(&why))
        return fx_fail(err, why.status, "%s", why.message);
    return fx_model_warn(model, "missing texture %s%s", why.message,
                         fx_is_absolute(name) ? ", or put the picture beside the model" : "") ||
           fx_fail_memory(err);
}

/* ---- Decoding */

void fx_drop_encoded(fx_image *image)
{
    free((void *)image->encoded.data);
    image->encoded = (fx_bytes){0};
}

bool fx_check_texels(uint64_t texels, uint64_t bytes, fx_error *err)
{
    return texels <= FX_FREE_TEXELS + FX_TEXELS_A_BYTE * bytes ||
           fx_fail(err, FX_OVER_LIMIT,
                   "%.0f bytes of images claim %.0f texels; the limit is %d, and %d for each byte",
                   (double)bytes, (double)texels, FX_FREE_TEXELS, FX_TEXELS_A_BYTE);
}

static uint64_t texels_of(const fx_image *image)
{
    return (uint64_t)image->width * (uint64_t)image->height;
}

typedef struct decoding {
    fx_image *image;
    int texture_side;
    fx_error err;
} decoding;

/* The largest go first, so that the threads finish together. */
static int compare_files(fx_bytes a, fx_bytes b)
{
    return a.size != b.size ? (a.size < b.size) - (a.size > b.size)
                            : memcmp(a.data, b.data, a.size);
}

static int compare_decodings(const void *left, const void *right)
{
    const fx_image *a = ((const decoding *)left)->image, *b = ((const decoding *)right)->image;
    int order = compare_files(a->encoded, b->encoded);
    return order ? order : (a > b) - (a < b);
}

static void decode_one(void *arg, int index, int thread)
{
    (void)thread;
    decoding *d = (decoding *)arg + index;
    if (d->err.status == FX_OK)
        fx_unpack_image(d->image, &d->err);
    fx_drop_encoded(d->image);
    fx_shrink_image(d->image, d->texture_side);
}

static int list_waiting(fx_model *model, bool *is_listed, decoding *list)
{
    int count = 0;
    for (int m = 0; m < model->material_count; m++) {
        for (int k = 0; k < FX_MAP_COUNT; k++) {
            int i = model->materials[m].maps[k].image;
            if (i != FX_NONE && model->images[i].encoded.data && !is_listed[i]) {
                is_listed[i] = true;
                list[count++] =
                    (decoding){.image = &model->images[i], .texture_side = model->texture_side};
            }
        }
    }
    qsort(list, count, sizeof *list, compare_decodings);
    return count;
}

/* Exporters often write one picture out again for each material. Returns how many differ. */
static int merge_copies(fx_model *model, decoding *list, int count, int *originals)
{
    for (int i = 0; i < model->image_count; i++)
        originals[i] = i;
    int kept = 0;
    for (int i = 0; i < count; i++) {
        if (kept && compare_files(list[kept - 1].image->encoded, list[i].image->encoded) == 0)
            originals[list[i].image - model->images] = (int)(list[kept - 1].image - model->images);
        else
            list[kept++] = list[i];
    }
    for (int m = 0; m < model->material_count; m++)
        for (fx_map *map = model->materials[m].maps, *end = map + FX_MAP_COUNT; map < end; map++)
            map->image = map->image == FX_NONE ? FX_NONE : originals[map->image];
    return kept;
}

/* Under a tight cap, a model with many maps gets half the side for the scenery's. A figure's, and
 * an unlit one such as a sky's, are each spread over more of the picture. */
static bool spare_memory(const fx_model *model, decoding *list, int count, fx_arena *scratch)
{
    enum { MANY_MAPS = 16, TIGHT_SIDE = 256 };
    bool *is_worn = FX_NEW(scratch, bool, model->material_count);
    bool *is_kept = FX_NEW(scratch, bool, model->image_count);
    if (scratch->failed || count <= MANY_MAPS || model->texture_side > TIGHT_SIDE)
        return !scratch->failed;
    for (int p = 0; p < model->primitive_count; p++)
        is_worn[model->primitives[p].material] |= model->primitives[p].influences > 0;
    for (int m = 0; m < model->material_count; m++) {
        const fx_map *maps = model->materials[m].maps;
        for (int k = 0; k < FX_MAP_COUNT; k++)
            if (maps[k].image != FX_NONE)
                is_kept[maps[k].image] |=
                    is_worn[m] || (k == FX_MAP_COLOR && model->materials[m].unlit);
    }
    for (decoding *d = list; d < list + count; d++)
        d->texture_side =
            is_kept[d->image - model->images] ? d->texture_side : (d->texture_side + 1) / 2;
    return true;
}

static bool decode_list(fx_model *model, decoding *list, int count, const fx_jobs *jobs,
                        fx_error *err)
{
    uint64_t texels = 0, bytes = 0;
    bool may_decode = true;
    for (decoding *d = list; d < list + count; d++) {
        bytes += d->image->encoded.size;
        texels += fx_measure_image(d->image, &d->err) ? texels_of(d->image) : 0;
        may_decode &= !is_fatal(&d->err);
    }
    if (!fx_check_texels(texels, bytes, err))
        return false;
    if (may_decode)
        fx_parallel_for(jobs, count, decode_one, list);
    for (const decoding *d = list; d < list + count; d++) {
        if (is_fatal(&d->err))
            return fx_fail(err, d->err.status, "%s: %s", d->image->name, d->err.message);
        if (d->err.status != FX_OK &&
            !fx_model_warn(model, "missing texture %s: %s", d->image->name, d->err.message))
            return fx_fail_memory(err);
    }
    return true;
}

bool fx_decode_images(fx_model *model, const fx_jobs *jobs, fx_error *err)
{
    fx_arena scratch = {0};
    bool *is_listed = FX_NEW(&scratch, bool, model->image_count);
    decoding *list = FX_NEW(&scratch, decoding, model->image_count);
    int *originals = FX_NEW(&scratch, int, model->image_count);
    bool ok = !scratch.failed || fx_fail_memory(err);
    if (ok) {
        int count = merge_copies(model, list, list_waiting(model, is_listed, list), originals);
        ok = (spare_memory(model, list, count, &scratch) || fx_fail_memory(err)) &&
             decode_list(model, list, count, jobs, err);
    }
    fx_arena_free(&scratch);
    for (int m = 0; m < model->material_count; m++) {
        fx_map *maps = model->materials[m].maps;
        for (int k = 0; k < FX_MAP_COUNT; k++) {
            if (maps[k].image != FX_NONE && !model->images[maps[k].image].rgba)
                maps[k].image = FX_NONE;
            if (maps[k].image != FX_NONE) /* a reader may have decoded it */
                fx_shrink_image(&model->images[maps[k].image], model->texture_side);
        }
    }
    return ok;
}
