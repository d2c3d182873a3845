/* Materials, and the textures and images that they use. */
#include <stdio.h>

#include "io/gltf/reader.h"
#include "io/images.h"

enum { UNREAD = -2 };

typedef struct texture {
    int source; /* among the file's images */
    fx_sampler sampler;
} texture;

typedef struct material_reader {
    gltf_reader *g;
    texture *textures;
    int *images;              /* in the model, or UNREAD */
    const gltf_view **viewed; /* the buffer views that are images */
    int viewed_count;
    uint64_t viewed_bytes;
    fx_material *material; /* the one being read */
    int *second_uv_set;    /* likewise */
} material_reader;

static fx_wrap read_wrap(gltf_reader *g, const cJSON *json, const char *key)
{
    enum { REPEAT = 10497, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };
    int64_t code = fx_gltf_whole(g, json, key, REPEAT);
    if (code != REPEAT && code != CLAMP_TO_EDGE && code != MIRRORED_REPEAT)
        GLTF_WARN(g, "the unknown wrap mode %.0f is taken as repeat", (double)code);
    return code == CLAMP_TO_EDGE     ? FX_WRAP_CLAMP
           : code == MIRRORED_REPEAT ? FX_WRAP_MIRROR
                                     : FX_WRAP_REPEAT;
}

static fx_sampler read_sampler(gltf_reader *g, const cJSON *json)
{
    enum { NEAREST = 9728, LINEAR };
    enum { NEAREST_MIP_NEAREST = 9984, LINEAR_MIP_NEAREST, NEAREST_MIP_LINEAR, LINEAR_MIP_LINEAR };
    int64_t mag = fx_gltf_whole(g, json, "magFilter", LINEAR);
    int64_t min = fx_gltf_whole(g, json, "minFilter", LINEAR_MIP_LINEAR);
    bool has_mips = min != NEAREST && min != LINEAR;
    if ((mag != NEAREST && mag != LINEAR) ||
        (has_mips && (min < NEAREST_MIP_NEAREST || min > LINEAR_MIP_LINEAR)))
        GLTF_WARN(g, "an unknown texture filter is taken as trilinear");
    fx_sampler sampler = {
        .nearest_magnified = mag == NEAREST,
        .nearest_minified =
            min == NEAREST || min == NEAREST_MIP_NEAREST || min == NEAREST_MIP_LINEAR,
        .mip = has_mips ? FX_MIP_LINEAR : FX_MIP_NONE,
    };
    if (min == NEAREST_MIP_NEAREST || min == LINEAR_MIP_NEAREST)
        sampler.mip = FX_MIP_NEAREST;
    sampler.wrap[0] = read_wrap(g, json, "wrapS");
    sampler.wrap[1] = read_wrap(g, json, "wrapT");
    return sampler;
}

static texture *read_textures(gltf_reader *g)
{
    fx_sampler *samplers = GLTF_NEW(g, &g->scratch, fx_sampler, g->samplers.count);
    texture *textures = GLTF_NEW(g, &g->scratch, texture, g->textures.count);
    for (int i = 0; i < g->samplers.count && !g->failed; i++)
        samplers[i] = read_sampler(g, g->samplers.items[i]);
    for (int i = 0; i < g->textures.count && !g->failed; i++) {
        textures[i].source = fx_gltf_index(g, g->textures.items[i], "source", &g->images);
        int sampler = fx_gltf_index(g, g->textures.items[i], "sampler", &g->samplers);
        if (sampler != FX_NONE)
            textures[i].sampler = samplers[sampler];
    }
    return textures;
}

static int add_embedded_image(gltf_reader *g, int index, fx_bytes bytes)
{
    char name[128];
    const char *own_name = fx_gltf_string(g, g->images.items[index], "name", "");
    snprintf(name, sizeof name, "images[%d]%s%s", index, *own_name ? " " : "", own_name);
    int image = g->failed ? FX_NONE : fx_add_image(name, bytes, g->model, g->err);
    g->failed = image == FX_NONE;
    return image;
}

/* Views may repeat one another. Any other overlap would let a small file claim many texels. */
static int add_viewed_image(material_reader *r, int index, const gltf_view *view)
{
    gltf_reader *g = r->g;
    const cJSON *json = g->images.items[index];
    if (!fx_gltf_limit(g, json, r->viewed_count + 1, FX_MAX_FILES, "images"))
        return FX_NONE;
    r->viewed[r->viewed_count++] = view;
    for (const gltf_view **other = r->viewed; *other != view; other++)
        if ((*other)->bytes.data == view->bytes.data && (*other)->bytes.size == view->bytes.size)
            return (*other)->image;
    r->viewed_bytes += view->bytes.size;
    if (r->viewed_bytes > g->input_bytes)
        fx_gltf_fail(g, json, "the images overlap in their buffer");
    return add_embedded_image(g, index, view->bytes);
}

static int read_image(material_reader *r, int index)
{
    gltf_reader *g = r->g;
    const cJSON *json = g->images.items[index];
    fx_bytes bytes = {0};
    const char *name = fx_gltf_uri(g, json, &bytes);
    if (bytes.data)
        return add_embedded_image(g, index, bytes);
    if (name) {
        int image = FX_NONE;
        if (!g->failed && !fx_find_texture(g->path, name, g->files, g->model, &image, g->err))
            fx_gltf_fail_in(g, json);
        return image;
    }
    gltf_view *view = fx_gltf_view(g, json);
    if (view && !view->is_image) {
        view->image = add_viewed_image(r, index, view);
        view->is_image = true;
    }
    return view ? view->image : FX_NONE;
}

/* Translation times rotation times scale; the rotation is anticlockwise in the picture. */
static void read_transform(gltf_reader *g, const cJSON *json, float out[2][3])
{
    double offset[2] = {0, 0}, scale[2] = {1, 1};
    fx_gltf_numbers(g, json, "offset", 2, offset);
    fx_gltf_numbers(g, json, "scale", 2, scale);
    double angle = fmod(fx_gltf_number(g, json, "rotation", 0), 2 * FX_PI);
    double cosine = angle == 0 ? 1 : fx_cos(angle), sine = angle == 0 ? 0 : fx_sin(angle);
    const double rows[2][3] = {{cosine * scale[0], sine * scale[1], offset[0]},
                               {0 - sine * scale[0], cosine * scale[1], offset[1]}};
    for (int i = 0; i < 6; i++)
        out[i / 3][i % 3] = (float)rows[i / 3][i % 3];
}

/* Returns the texture info, for its other properties. */
static const cJSON *read_map(material_reader *r, const cJSON *owner, const char *key,
                             fx_map_kind kind)
{
    gltf_reader *g = r->g;
    const cJSON *json = fx_gltf_object(g, owner, key);
    if (!json)
        return NULL;
    fx_map *map = &r->material->maps[kind];
    int index = fx_gltf_required_index(g, json, "index", &g->textures);
    const cJSON *transform = fx_gltf_extension(g, json, "KHR_texture_transform");
    read_transform(g, transform, map->transform);
    int64_t uv_set = fx_gltf_whole(g, transform, "texCoord", fx_gltf_whole(g, json, "texCoord", 0));
    if (!fx_gltf_limit(g, json, uv_set + 1, UINT16_MAX, "UV sets"))
        return json;
    if (!*r->second_uv_set)
        *r->second_uv_set = (int)uv_set;
    int source = r->textures[index].source;
    if (uv_set && uv_set != *r->second_uv_set) {
        GLTF_WARN(g, "material \"%s\": %s is ignored, because it needs a third UV set",
                  r->material->name, key);
    } else if (source == FX_NONE) {
        GLTF_WARN(g, "missing texture textures[%d]: it has no PNG or JPEG image", index);
    } else {
        if (r->images[source] == UNREAD)
            r->images[source] = read_image(r, source);
        map->image = r->images[source];
        map->sampler = r->textures[index].sampler;
        map->uv_set = uv_set != 0;
    }
    return json;
}

/* Exporters do write factors past their range, and other viewers show those files. */
static void read_factors(material_reader *r, const cJSON *json, const char *key, int count,
                         float largest, float *out)
{
    if (count == 1)
        *out = (float)fx_gltf_number(r->g, json, key, *out);
    else
        fx_gltf_floats(r->g, json, key, count, out);
    for (int i = 0; i < count; i++) {
        if (out[i] < 0 || out[i] > largest)
            GLTF_WARN(r->g, "a material's %s is out of range, and is clamped", key);
        out[i] = (float)fx_clamp_real(out[i], 0, largest);
    }
}

static void read_specular_glossiness(material_reader *r, const cJSON *json)
{
    fx_material *m = r->material;
    m->is_classic = true;
    read_factors(r, json, "diffuseFactor", 4, 1, m->color);
    read_factors(r, json, "specularFactor", 3, 1, m->specular_color);
    read_factors(r, json, "glossinessFactor", 1, 1, &m->glossiness);
    read_map(r, json, "diffuseTexture", FX_MAP_COLOR);
    read_map(r, json, "specularGlossinessTexture", FX_MAP_SPECULAR_COLOR);
}

/* Blender 3 writes its Specular slider here, as a grey. It does not act on metal. */
static void read_specular_color(material_reader *r, const cJSON *json)
{
    fx_material *m = r->material;
    float tint[3] = {1, 1, 1};
    read_factors(r, json, "specularColorFactor", 3, FLT_MAX, tint);
    double most = fx_max_real(tint[0], fx_max_real(tint[1], tint[2]));
    double least = fx_min_real(tint[0], fx_min_real(tint[1], tint[2]));
    double metal = m->maps[FX_MAP_ROUGHNESS].image == FX_NONE ? m->metalness : 0;
    m->specular = (float)fx_min_real(m->specular * (most + (1 - most) * metal), 1);
    if (least < 0.99 * most)
        GLTF_WARN(r->g, "the hue of a specularColorFactor is ignored");
    if (fx_gltf_get(json, "specularColorTexture"))
        GLTF_WARN(r->g, "a specularColorTexture is ignored");
}

static void read_metallic_roughness(material_reader *r, const cJSON *material)
{
    fx_material *m = r->material;
    const cJSON *json = fx_gltf_object(r->g, material, "pbrMetallicRoughness");
    read_factors(r, json, "baseColorFactor", 4, 1, m->color);
    read_map(r, json, "baseColorTexture", FX_MAP_COLOR);
    if (m->unlit)
        return;
    read_factors(r, json, "roughnessFactor", 1, 1, &m->roughness);
    read_factors(r, json, "metallicFactor", 1, 1, &m->metalness);
    read_map(r, json, "metallicRoughnessTexture", FX_MAP_ROUGHNESS);

    const cJSON *specular = fx_gltf_extension(r->g, material, "KHR_materials_specular");
    read_factors(r, specular, "specularFactor", 1, 1, &m->specular);
    read_map(r, specular, "specularTexture", FX_MAP_SPECULAR);
    read_specular_color(r, specular);
}

static void read_emission(material_reader *r, const cJSON *json)
{
    float *emission = r->material->emission, strength = 1;
    read_factors(r, json, "emissiveFactor", 3, FLT_MAX, emission);
    read_factors(r, fx_gltf_extension(r->g, json, "KHR_materials_emissive_strength"),
                 "emissiveStrength", 1, FLT_MAX, &strength);
    for (int k = 0; k < 3; k++)
        emission[k] = (float)fx_min_real((double)emission[k] * strength, FLT_MAX);
    read_map(r, json, "emissiveTexture", FX_MAP_EMISSION);
}

static void read_material(material_reader *r, const cJSON *json)
{
    static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    gltf_reader *g = r->g;
    fx_material *m = r->material;
    m->name = fx_gltf_name(g, json);
    m->alpha_mode = (fx_alpha_mode)fx_gltf_choice(g, json, "alphaMode", alpha_modes);
    read_factors(r, json, "alphaCutoff", 1, FLT_MAX, &m->alpha_cutoff);
    m->double_sided = fx_gltf_flag(g, json, "doubleSided");
    m->unlit = fx_gltf_extension(g, json, "KHR_materials_unlit") != NULL;

    const cJSON *classic = fx_gltf_extension(g, json, "KHR_materials_pbrSpecularGlossiness");
    if (classic)
        read_specular_glossiness(r, classic);
    else
        read_metallic_roughness(r, json);
    if (m->unlit)
        return;
    const cJSON *normal = read_map(r, json, "normalTexture", FX_MAP_NORMAL);
    m->normal_scale = (float)fx_gltf_number(g, normal, "scale", 1);
    const cJSON *occlusion = read_map(r, json, "occlusionTexture", FX_MAP_OCCLUSION);
    read_factors(r, occlusion, "strength", 1, 1, &m->occlusion_strength);
    read_emission(r, json);
}

void fx_gltf_read_materials(gltf_reader *g)
{
    material_reader r = {.g = g, .textures = read_textures(g)};
    r.images = GLTF_NEW(g, &g->scratch, int, g->images.count);
    r.viewed = GLTF_NEW(g, &g->scratch, const gltf_view *, g->images.count);
    g->second_uv_sets = GLTF_NEW(g, &g->scratch, int, g->materials.count);
    fx_gltf_limit(g, NULL, g->materials.count, FX_MAX_MATERIALS, "materials");
    for (int i = 0; i < g->images.count && !g->failed; i++)
        r.images[i] = UNREAD;
    for (int i = 0; i < g->materials.count && !g->failed; i++) {
        r.material = fx_gltf_allocated(g, fx_model_add_material(g->model));
        r.second_uv_set = &g->second_uv_sets[i];
        if (r.material)
            read_material(&r, g->materials.items[i]);
    }
}
