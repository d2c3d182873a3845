/* Materials: classic ones, with a specular colour and power, and those with roughness and
 * metalness. */
#include <string.h>

#include "io/assimp/importer.h"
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
    mtl_options mtl = fx_take_mtl_options(&name);
    map->uv_set = get_integer(im, source, AI_MATKEY_UVWSRC(type, 0)) == 1;
    map->sampler.wrap[0] = wrap_of(get_integer(im, source, AI_MATKEY_MAPPINGMODE_U(type, 0)));
    map->sampler.wrap[1] = wrap_of(get_integer(im, source, AI_MATKEY_MAPPINGMODE_V(type, 0)));
    if (mtl.is_clamped)
        map->sampler.wrap[0] = map->sampler.wrap[1] = FX_WRAP_CLAMP;
    /* Offset, scale and rotation, with v pointing up. */
    float t[5] = {(float)mtl.offset[0], (float)mtl.offset[1], (float)mtl.scale[0],
                  (float)mtl.scale[1], 0};
    get_floats(im, source, AI_MATKEY_UVTRANSFORM(type, 0), t, 5);
    const float rows[2][3] = {
        {t[2], 0, t[0]}, {0, t[3], (float)fx_clamp_real(1.0 - t[3] - t[1], -FLT_MAX, FLT_MAX)}};
    memcpy(map->transform, rows, sizeof rows);
    return (t[4] == 0 || ASSIMP_WARN(im, "the rotation of texture %s is ignored", name.data)) &&
           fx_assimp_find_image(im, name.data, &map->image);
}

/* MTL's bump map is by definition a height, but Blender and many others put a normal map there. */
static bool read_normal_map(importer *im, const struct aiMaterial *source, fx_material *m)
{
    static const unsigned types[] = {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA,
                                     aiTextureType_HEIGHT};
    fx_map *map = &m->maps[FX_MAP_NORMAL];
    unsigned type = 0;
    for (size_t i = 0; i < sizeof types / sizeof *types && map->image == FX_NONE; i++) {
        type = types[i];
        if (!read_map(im, source, type, map))
            return false;
    }
    struct aiString name;
    if (map->image == FX_NONE || !get_texture_name(im, source, type, &name))
        return true;
    m->normal_scale = (float)fx_take_mtl_options(&name).strength;
    bool is_height = false;
    if (type == aiTextureType_HEIGHT && !fx_assimp_is_grey(im, &map->image, &is_height))
        return false;
    if (!is_height)
        return true;
    const char *path = im->model->images[map->image].name;
    map->image = FX_NONE;
    return ASSIMP_WARN(im, "the height map %s is ignored; bake it to a normal map", path);
}

static bool read_opacity_map(importer *im, const struct aiMaterial *source, fx_material *m)
{
    fx_map mask = {.image = FX_NONE}, *color = &m->maps[FX_MAP_COLOR];
    if (!read_map(im, source, aiTextureType_OPACITY, &mask))
        return false;
    if (mask.image == FX_NONE)
        return true;
    if (m->alpha_mode == FX_ALPHA_OPAQUE)
        m->alpha_mode = FX_ALPHA_MASK;
    return mask.image == color->image || fx_assimp_pack(im, color, &mask, PACK_OPACITY);
}

static bool warn_of_map(importer *im, const struct aiMaterial *source, unsigned type,
                        const char *reason)
{
    struct aiString name;
    if (!get_texture_name(im, source, type, &name))
        return true;
    fx_take_mtl_options(&name);
    return ASSIMP_WARN(im, "the texture %s is ignored: %s", fx_file_name(name.data), reason);
}

static bool warn_of_other_maps(importer *im, const struct aiMaterial *source)
{
    static const unsigned types[] = {aiTextureType_DISPLACEMENT, aiTextureType_LIGHTMAP,
                                     aiTextureType_REFLECTION, aiTextureType_UNKNOWN};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (!warn_of_map(im, source, types[i], "Fixel reads no such map"))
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
        {aiTextureType_EMISSIVE, FX_MAP_EMISSION},
        {aiTextureType_EMISSION_COLOR, FX_MAP_EMISSION},
        {aiTextureType_AMBIENT_OCCLUSION, FX_MAP_OCCLUSION},
    };
    for (size_t i = 0; i < sizeof plain / sizeof *plain; i++)
        if (!read_map(im, source, plain[i].type, &m->maps[plain[i].kind]))
            return false;
    return read_normal_map(im, source, m) && warn_of_other_maps(im, source);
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

/* The specular power is 2^(1 + 7 glossiness). */
static float glossiness_of(float power)
{
    return power > 0 ? (float)fx_clamp_real((fx_log2(power) - 1) / 7, 0, 1) : 0.5f;
}

static bool read_classic(importer *im, const struct aiMaterial *source, fx_material *m)
{
    fx_map gloss = {.image = FX_NONE}, *map = &m->maps[FX_MAP_SPECULAR_COLOR];
    if (!read_map(im, source, aiTextureType_SPECULAR, map) ||
        !read_map(im, source, aiTextureType_SHININESS, &gloss))
        return false;
    float power = 0, strength = 1;
    get_floats(im, source, AI_MATKEY_SHININESS, &power, 1);
    get_floats(im, source, AI_MATKEY_SHININESS_STRENGTH, &strength, 1);
    read_color(im, source, AI_MATKEY_COLOR_SPECULAR, map, m->specular_color);
    m->is_classic = true;
    m->glossiness = glossiness_of(power);
    /* A power of 0 means no highlight. */
    bool is_shiny = power > 0 || map->image != FX_NONE || gloss.image != FX_NONE;
    for (int k = 0; k < 3; k++)
        m->specular_color[k] *= is_shiny ? (float)fx_clamp_real(strength, 0, 1) : 0;
    if (gloss.image == FX_NONE)
        return true;
    if (!im->has_mtl || power <= 0) /* MTL's map scales the power, and any other replaces it */
        m->glossiness = 1;
    return fx_assimp_pack(im, map, &gloss, PACK_GLOSSINESS);
}

/* Since 2.80, Blender writes roughness as FBX's shininess, and metalness as its reflection. */
static bool is_principled_fbx(const importer *im)
{
    const struct aiString *maker =
        fx_assimp_setting(im->scene, "SourceAsset_Generator", AI_AISTRING);
    return !strcmp(im->extension, ".fbx") && maker && strstr(maker->data, "Blender") &&
           !strstr(maker->data, ") - 2.7");
}

static bool read_highlight(importer *im, const struct aiMaterial *source, fx_material *m)
{
    fx_map metal = {.image = FX_NONE}, *rough = &m->maps[FX_MAP_ROUGHNESS];
    bool is_principled = is_principled_fbx(im);
    if (!read_map(im, source, aiTextureType_DIFFUSE_ROUGHNESS, rough) ||
        (is_principled && !read_map(im, source, aiTextureType_SHININESS, rough)) ||
        !read_map(im, source, aiTextureType_METALNESS, &metal))
        return false;
    float power = 0, metalness = 0;
    get_floats(im, source, AI_MATKEY_SHININESS, &power, 1);
    get_floats(im, source, AI_MATKEY_METALLIC_FACTOR, &metalness, 1);
    if (is_principled)
        get_floats(im, source, AI_MATKEY_REFLECTIVITY, &metalness, 1);
    float roughness = 1 - glossiness_of(power);
    /* Assimp makes one up for every FBX material. */
    bool has_roughness =
        get_floats(im, source, AI_MATKEY_ROUGHNESS_FACTOR, &roughness, 1) && im->has_mtl;
    if (rough->image == FX_NONE && metal.image == FX_NONE && !has_roughness && metalness <= 0)
        return read_classic(im, source, m);

    m->roughness = rough->image != FX_NONE ? 1 : (float)fx_clamp_real(roughness, 0, 1);
    m->metalness = metal.image != FX_NONE ? 1 : (float)fx_clamp_real(metalness, 0, 1);
    const char *reason = "its material has roughness and metalness instead";
    return (m->metalness == 0 || metal.image == rough->image ||
            fx_assimp_pack(im, rough, &metal, PACK_METALNESS)) &&
           warn_of_map(im, source, aiTextureType_SPECULAR, reason) &&
           (is_principled || warn_of_map(im, source, aiTextureType_SHININESS, reason));
}

static bool read_material(importer *im, const struct aiMaterial *source, fx_material *m)
{
    struct aiString name = {0};
    im->aiGetMaterialString(source, AI_MATKEY_NAME, &name);
    const char *own_name = fx_arena_strdup(&im->model->arena, name.data);
    if (!own_name)
        return fx_fail_memory(im->err);
    m->name = own_name;
    if (im->has_mtl && !fx_mtl_defines(im, source) &&
        strcmp(m->name, AI_DEFAULT_MATERIAL_NAME) != 0 &&
        !ASSIMP_WARN(im, "material \"%s\" is missing from the .mtl file", m->name))
        return false;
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
    if (!read_opacity_map(im, source, m) || !read_highlight(im, source, m))
        return false;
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
