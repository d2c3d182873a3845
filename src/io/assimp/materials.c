/* Classic materials: a diffuse colour, a specular colour and a specular power. */
#include <stdio.h>
#include <string.h>

#include "io/assimp/importer.h"
#include "io/images.h"
#include "io/paths.h"

/* Leaves `out` alone, and returns false, unless the material has `count` finite numbers. */
static bool get_floats(const importer *im, const struct aiMaterial *source, const char *key,
                       unsigned type, unsigned index, float *out, unsigned count)
{
    ai_real values[5] = {0};
    unsigned found = count;
    if (im->aiGetMaterialFloatArray(source, key, type, index, values, &found) != AI_SUCCESS ||
        found < count)
        return false;
    for (unsigned i = 0; i < count; i++)
        if (!(fabs((double)values[i]) <= FLT_MAX))
            return false;
    for (unsigned i = 0; i < count; i++)
        out[i] = (float)values[i];
    return true;
}

static int get_integer(const importer *im, const struct aiMaterial *source, const char *key,
                       unsigned type, unsigned index)
{
    int value = 0;
    im->aiGetMaterialIntegerArray(source, key, type, index, &value, NULL);
    return value;
}

static bool get_texture_name(const importer *im, const struct aiMaterial *source, unsigned type,
                             struct aiString *name)
{
    return im->aiGetMaterialString(source, AI_MATKEY_TEXTURE(type, 0), name) == AI_SUCCESS &&
           name->data[0];
}

/* ---- Maps */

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

static bool find_image(importer *im, const char *name, int *image)
{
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

static fx_wrap wrap_of(int mode)
{
    return mode == aiTextureMapMode_Mirror ? FX_WRAP_MIRROR
           : mode == aiTextureMapMode_Wrap ? FX_WRAP_REPEAT
                                           : FX_WRAP_CLAMP;
}

/* Does nothing if the map is filled already. */
static bool read_map(importer *im, const struct aiMaterial *source, unsigned type, fx_map *map)
{
    struct aiString name;
    if (map->image != FX_NONE || !get_texture_name(im, source, type, &name))
        return true;
    map->uv_set = get_integer(im, source, AI_MATKEY_UVWSRC(type, 0)) == 1;
    map->sampler.wrap[0] = wrap_of(get_integer(im, source, AI_MATKEY_MAPPINGMODE_U(type, 0)));
    map->sampler.wrap[1] = wrap_of(get_integer(im, source, AI_MATKEY_MAPPINGMODE_V(type, 0)));
    float t[5] = {0, 0, 1, 1, 0}; /* offset, scale and rotation, with v pointing up */
    get_floats(im, source, AI_MATKEY_UVTRANSFORM(type, 0), t, 5);
    const float rows[2][3] = {
        {t[2], 0, t[0]}, {0, t[3], (float)fx_clamp_real(1.0 - t[3] - t[1], -FLT_MAX, FLT_MAX)}};
    memcpy(map->transform, rows, sizeof rows);
    return (t[4] == 0 || ASSIMP_WARN(im, "the rotation of texture %s is ignored", name.data)) &&
           find_image(im, name.data, &map->image);
}

/* Decodes the map's image ahead of the rest, to look at it. A damaged one empties the map. */
static bool decode_now(importer *im, fx_map *map)
{
    fx_error err;
    if (map->image == FX_NONE || fx_decode_image(&im->model->images[map->image], &err))
        return true;
    map->image = FX_NONE;
    if (err.status == FX_NO_MEMORY || err.status == FX_OVER_LIMIT)
        return fx_fail(im->err, err.status, "%s", err.message);
    return ASSIMP_WARN(im, "missing texture %s", err.message);
}

/* Looks at a thousand texels or so. */
static bool is_grey(const fx_image *image)
{
    size_t count = (size_t)image->width * (size_t)image->height;
    for (size_t i = 0; i < count; i += count / 1009 + 1)
        if (abs(image->rgba[4 * i] - image->rgba[4 * i + 2]) > 32)
            return false;
    return true;
}

/* MTL's bump map is by definition a height, but Blender and many others put a normal map there. */
static bool read_normal_map(importer *im, const struct aiMaterial *source, fx_map *map)
{
    if (!read_map(im, source, aiTextureType_NORMALS, map) ||
        !read_map(im, source, aiTextureType_NORMAL_CAMERA, map))
        return false;
    if (map->image != FX_NONE)
        return true;
    if (!read_map(im, source, aiTextureType_HEIGHT, map) || !decode_now(im, map))
        return false;
    if (map->image == FX_NONE || !is_grey(&im->model->images[map->image]))
        return true;
    const char *name = im->model->images[map->image].name;
    map->image = FX_NONE;
    return ASSIMP_WARN(im, "the height map %s is ignored; bake it to a normal map", name);
}

/* A mask is its alpha or, if that is opaque everywhere, its brightness. */
static void copy_mask_to_alpha(const fx_image *mask, fx_image *color)
{
    size_t channel = 1, count = (size_t)mask->width * (size_t)mask->height;
    for (size_t i = 0; i < count && channel == 1; i++)
        channel = mask->rgba[4 * i + 3] < 255 ? 3 : 1;
    uint8_t *out = color->rgba;
    for (int y = 0; y < color->height; y++) {
        const uint8_t *row =
            mask->rgba + (size_t)(y * mask->height / color->height) * mask->width * 4;
        for (int x = 0; x < color->width; x++, out += 4)
            out[3] = row[(size_t)(x * mask->width / color->width) * 4 + channel];
    }
}

static bool read_opacity_map(importer *im, const struct aiMaterial *source, fx_material *m)
{
    fx_map mask = {.image = FX_NONE}, *color = &m->maps[FX_MAP_COLOR];
    if (!read_map(im, source, aiTextureType_OPACITY, &mask))
        return false;
    if (mask.image != FX_NONE && mask.image != color->image) {
        if (!decode_now(im, &mask) || !decode_now(im, color))
            return false;
        if (color->image == FX_NONE)
            return ASSIMP_WARN(im, "material \"%s\": an opacity map needs a colour map", m->name);
        if (mask.image != FX_NONE)
            copy_mask_to_alpha(&im->model->images[mask.image], &im->model->images[color->image]);
    }
    if (mask.image != FX_NONE && m->alpha_mode == FX_ALPHA_OPAQUE)
        m->alpha_mode = FX_ALPHA_MASK;
    return true;
}

static bool warn_of_other_maps(importer *im, const struct aiMaterial *source)
{
    static const unsigned types[] = {aiTextureType_SHININESS, aiTextureType_DISPLACEMENT,
                                     aiTextureType_LIGHTMAP,  aiTextureType_REFLECTION,
                                     aiTextureType_METALNESS, aiTextureType_DIFFUSE_ROUGHNESS,
                                     aiTextureType_UNKNOWN};
    struct aiString name;
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (get_texture_name(im, source, types[i], &name) &&
            !ASSIMP_WARN(im, "the texture %s is ignored: Fixel reads no such map from %s files",
                         fx_file_name(name.data), im->extension))
            return false;
    return true;
}

static bool read_maps(importer *im, const struct aiMaterial *source, fx_material *m)
{
    static const struct {
        unsigned type;
        fx_map_kind kind;
    } plain[] = {
        {aiTextureType_DIFFUSE, FX_MAP_COLOR},
        {aiTextureType_BASE_COLOR, FX_MAP_COLOR},
        {aiTextureType_SPECULAR, FX_MAP_SPECULAR_COLOR},
        {aiTextureType_EMISSIVE, FX_MAP_EMISSION},
        {aiTextureType_EMISSION_COLOR, FX_MAP_EMISSION},
        {aiTextureType_AMBIENT_OCCLUSION, FX_MAP_OCCLUSION},
    };
    for (size_t i = 0; i < sizeof plain / sizeof *plain; i++)
        if (!read_map(im, source, plain[i].type, &m->maps[plain[i].kind]))
            return false;
    return read_normal_map(im, source, &m->maps[FX_MAP_NORMAL]) &&
           read_opacity_map(im, source, m) && warn_of_other_maps(im, source);
}

/* ---- Materials */

/* A map takes the place of its colour, as it does in the programs that write these formats. */
static void read_color(const importer *im, const struct aiMaterial *source, const char *key,
                       unsigned type, unsigned index, const fx_map *map, float out[3])
{
    get_floats(im, source, key, type, index, out, 3);
    for (int k = 0; k < 3; k++)
        out[k] = map->image != FX_NONE ? 1 : (float)fx_clamp_real(out[k], 0, 1);
}

static void read_highlight(const importer *im, const struct aiMaterial *source, fx_material *m)
{
    float power = 0, strength = 1;
    get_floats(im, source, AI_MATKEY_SHININESS, &power, 1);
    get_floats(im, source, AI_MATKEY_SHININESS_STRENGTH, &strength, 1);
    const fx_map *map = &m->maps[FX_MAP_SPECULAR_COLOR];
    read_color(im, source, AI_MATKEY_COLOR_SPECULAR, map, m->specular_color);
    /* The specular power is 2^(1 + 7 glossiness). A power of 0 means no highlight. */
    m->glossiness = power > 0 ? (float)fx_clamp_real((fx_log2(power) - 1) / 7, 0, 1) : 0.5f;
    double scale = power > 0 || map->image != FX_NONE ? fx_clamp_real(strength, 0, 1) : 0;
    for (int k = 0; k < 3; k++)
        m->specular_color[k] = (float)(m->specular_color[k] * scale);
}

static bool read_material(importer *im, const struct aiMaterial *source, fx_material *m)
{
    struct aiString name = {0};
    im->aiGetMaterialString(source, AI_MATKEY_NAME, &name);
    const char *own_name = fx_arena_strdup(&im->model->arena, name.data);
    if (!own_name)
        return fx_fail_memory(im->err);
    m->name = own_name;
    m->is_classic = true;
    m->double_sided = true; /* these formats seldom say, and their windings are often mixed */
    float opacity = 1;
    get_floats(im, source, AI_MATKEY_OPACITY, &opacity, 1);
    /* Exporters that confuse opacity with transparency write 0 for a solid surface. */
    if (opacity > 0 && opacity < 1) {
        m->color[3] = opacity;
        m->alpha_mode = FX_ALPHA_BLEND;
    }
    if (!read_maps(im, source, m))
        return false;
    read_color(im, source, AI_MATKEY_COLOR_DIFFUSE, &m->maps[FX_MAP_COLOR], m->color);
    read_color(im, source, AI_MATKEY_COLOR_EMISSIVE, &m->maps[FX_MAP_EMISSION], m->emission);
    read_highlight(im, source, m);
    return opacity > 0 || ASSIMP_WARN(im, "material \"%s\": an opacity of 0 is ignored", m->name);
}

bool fx_assimp_read_materials(importer *im)
{
    const struct aiScene *scene = im->scene;
    if (scene->mNumMaterials > FX_MAX_MATERIALS)
        return fx_fail(im->err, FX_OVER_LIMIT, "it is past the limit of %d materials",
                       FX_MAX_MATERIALS);
    im->embedded_images = FX_NEW(&im->scratch, int, scene->mNumTextures);
    if (!im->embedded_images)
        return fx_fail_memory(im->err);
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        im->embedded_images[i] = FX_NONE;
    for (unsigned i = 0; i < scene->mNumMaterials; i++) {
        fx_material *material = fx_model_add_material(im->model);
        if (!(material ? read_material(im, scene->mMaterials[i], material)
                       : fx_fail_memory(im->err)))
            return false;
    }
    return true;
}
