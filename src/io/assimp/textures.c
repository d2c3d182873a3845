/* Finding a material's images, and packing those that glTF keeps in one. */
#include <stdio.h>
#include <string.h>

#include "io/assimp/importer.h"
#include "io/images.h"
#include "io/paths.h"

/* A material names one as "*3", or by the file that it came from. */
static int find_embedded(const struct aiScene *scene, const char *name)
{
    if (name[0] == '*') {
        unsigned long index = strtoul(name + 1, NULL, 10);
        return index < scene->mNumTextures ? (int)index : FX_NONE;
    }
    int found = FX_NONE;
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const char *stored = scene->mTextures[i]->mFilename.data;
        if (!strcmp(stored, name))
            return (int)i;
        found = fx_same_name(fx_file_name(stored), fx_file_name(name)) ? (int)i : found;
    }
    return found;
}

bool fx_assimp_find_image(importer *im, const char *name, int *image)
{
    char namesake[512];
    if (!strcmp(name, "$texture_dummy.bmp")) { /* Assimp's name for the skin of an MD2 with none */
        const char *own = fx_file_name(im->path);
        snprintf(namesake, sizeof namesake, "%.*s.png", (int)(strlen(own) - strlen(im->extension)),
                 own);
        name = namesake;
    }
    int index = find_embedded(im->scene, name);
    if (index == FX_NONE)
        return fx_find_texture(im->path, name, im->files, im->model, image, im->err);
    const struct aiTexture *texture = im->scene->mTextures[index];
    if (texture->mHeight) /* none of the formats that Fixel opens stores bare texels */
        return ASSIMP_WARN(im, "missing texture %s: it is not an image file", name);
    if (im->embedded_images[index] == FX_NONE) {
        char label[256];
        snprintf(label, sizeof label, "%.200s%s%.8s", fx_file_name(name), *name == '*' ? "." : "",
                 *name == '*' ? texture->achFormatHint : "");
        fx_bytes bytes = {(const uint8_t *)texture->pcData, texture->mWidth};
        im->embedded_images[index] = fx_add_image(label, bytes, im->model, im->err);
    }
    *image = im->embedded_images[index];
    return *image != FX_NONE;
}

/* ---- Images that are needed before the rest are decoded */

static bool spend_texels(importer *im, const fx_image *image, fx_error *err)
{
    im->texels += (uint64_t)image->width * (uint64_t)image->height;
    while (im->counted_images < im->model->image_count)
        im->image_bytes += im->model->images[im->counted_images++].encoded.size;
    return fx_check_texels(im->texels, im->image_bytes, err);
}

/* Does nothing if it is decoded. A damaged one is a warning, and is left with no texels. */
static bool unpack(importer *im, fx_image *image)
{
    fx_error err;
    if (image->rgba || (fx_measure_image(image, &err) && spend_texels(im, image, &err) &&
                        fx_unpack_image(image, &err)))
        return true;
    if (err.status == FX_NO_MEMORY || err.status == FX_OVER_LIMIT)
        return fx_fail(im->err, err.status, "%s: %s", image->name, err.message);
    return ASSIMP_WARN(im, "missing texture %s: %s", image->name, err.message);
}

bool fx_assimp_is_grey(importer *im, int *index, bool *out)
{
    fx_image *image = &im->model->images[*index];
    if (!unpack(im, image))
        return false;
    *out = image->rgba != NULL;
    if (!image->rgba) {
        *index = FX_NONE;
        return true;
    }
    fx_drop_encoded(image);
    size_t count = (size_t)image->width * (size_t)image->height;
    for (size_t i = 0; i < count; i += count / 1009 + 1) /* a thousand texels or so */
        *out &= abs(image->rgba[4 * i] - image->rgba[4 * i + 2]) <= 32;
    return true;
}

typedef struct packed_image {
    struct packed_image *next;
    int sources[2], image;
    packing how;
} packed_image;

static bool has_alpha(const fx_image *image)
{
    for (size_t i = 0; i < (size_t)image->width * (size_t)image->height; i++)
        if (image->rgba[4 * i + 3] < 255)
            return true;
    return false;
}

/* Copies `count` channels of the nearest texels. */
static void copy_channels(const fx_image *from, size_t first, size_t count, fx_image *to,
                          size_t to_first)
{
    uint8_t *out = to->rgba + to_first;
    uint32_t step_q16 =
        (((uint32_t)from->width << 16) + (uint32_t)to->width - 1) / (uint32_t)to->width;
    for (int y = 0; y < to->height; y++) {
        const uint8_t *row =
            from->rgba + (size_t)(y * from->height / to->height) * (size_t)from->width * 4 + first;
        for (uint32_t x = 0; x < (uint32_t)to->width; x++, out += 4) {
            uint32_t column = x * step_q16 >> 16;
            const uint8_t *in =
                row +
                4 * (size_t)(column < (uint32_t)from->width ? column : (uint32_t)from->width - 1);
            for (size_t k = 0; k < count; k++)
                out[k] = in[k];
        }
    }
}

static int add_packed(importer *im, const fx_image *base, const fx_image *other, packing how)
{
    char name[512];
    snprintf(name, sizeof name, "%.200s + %.200s", base->name, fx_file_name(other->name));
    int index = fx_add_image(name, (fx_bytes){0}, im->model, im->err);
    if (index == FX_NONE)
        return FX_NONE;
    fx_image *image = &im->model->images[index];
    fx_drop_encoded(image);
    image->width = base->width > other->width ? base->width : other->width;
    image->height = base->height > other->height ? base->height : other->height;
    if (!spend_texels(im, image, im->err))
        return FX_NONE;
    image->rgba = malloc(4 * (size_t)image->width * (size_t)image->height);
    if (!image->rgba) {
        fx_fail_memory(im->err);
        return FX_NONE;
    }
    size_t from = how == PACK_METALNESS ? 2 : how == PACK_OPACITY && has_alpha(other) ? 3 : 1;
    copy_channels(base, 0, 4, image, 0);
    copy_channels(other, from, 1, image, how == PACK_METALNESS ? 2 : 3);
    return index;
}

/* The sources are left as they were, since other materials may use them as they are. */
static bool make_packed(importer *im, packed_image *packed)
{
    const fx_image white = {"white", 1, 1, (uint8_t[]){255, 255, 255, 255}, {0}, false};
    fx_image sources[2];
    uint8_t *borrowed[2] = {NULL, NULL};
    bool ok = true;
    for (int i = 0; i < 2; i++) {
        sources[i] = packed->sources[i] == FX_NONE ? white : im->model->images[packed->sources[i]];
        borrowed[i] = sources[i].rgba;
        ok = ok && unpack(im, &sources[i]);
    }
    if (ok && sources[1].rgba) {
        packed->image =
            add_packed(im, sources[0].rgba ? &sources[0] : &white, &sources[1], packed->how);
        ok = packed->image != FX_NONE;
    }
    for (int i = 0; i < 2; i++)
        if (!borrowed[i])
            free(sources[i].rgba);
    return ok;
}

bool fx_assimp_pack(importer *im, fx_map *map, const fx_map *other, packing how)
{
    packed_image *packed = im->packed;
    while (packed && (packed->sources[0] != map->image || packed->sources[1] != other->image ||
                      packed->how != how))
        packed = packed->next;
    if (!packed) {
        packed = FX_NEW(&im->scratch, packed_image, 1);
        if (!packed)
            return fx_fail_memory(im->err);
        *packed = (packed_image){im->packed, {map->image, other->image}, FX_NONE, how};
        im->packed = packed;
        if (!make_packed(im, packed))
            return false;
    }
    if (packed->image == FX_NONE) /* `other` is damaged */
        return true;
    if (map->image == FX_NONE)
        *map = *other;
    map->image = packed->image;
    return true;
}
