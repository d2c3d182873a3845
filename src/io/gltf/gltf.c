/* The file as a whole: the .glb container, the JSON text, the version and the extensions. */
#include "io/gltf/gltf.h"

#include <errno.h>

#include "io/bytes.h"
#include "io/gltf/reader.h"
#include "io/paths.h"

static bool split_glb(fx_bytes file, fx_bytes *json, fx_bytes *binary, fx_error *err)
{
    enum { HEADER = 12, CHUNK_HEADER = 8 };
    if (file.size < HEADER)
        return fx_fail(err, FX_BAD_INPUT, "the file is cut short, within its header");
    unsigned long version = fx_little_u32(file.data + 4), length = fx_little_u32(file.data + 8);
    if (version != 2)
        return fx_fail(err, FX_UNSUPPORTED, "glTF %lu is not supported; export glTF 2.0", version);
    if (length > file.size)
        return fx_fail(err, FX_BAD_INPUT, "the file is cut short: it has %lu of %lu bytes",
                       (unsigned long)file.size, length);
    *json = (fx_bytes){0};
    for (size_t at = HEADER; at + CHUNK_HEADER <= length;) {
        const uint8_t *type = file.data + at + 4;
        fx_bytes chunk = {file.data + at + CHUNK_HEADER, fx_little_u32(file.data + at)};
        if (chunk.size > length - at - CHUNK_HEADER)
            return fx_fail(err, FX_BAD_INPUT, "the chunk at byte %lu runs past the file's end",
                           (unsigned long)at);
        if (at == HEADER && !memcmp(type, "JSON", 4))
            *json = chunk;
        else if (!binary->data && !memcmp(type, "BIN", 4))
            *binary = chunk;
        at += CHUNK_HEADER + chunk.size;
    }
    return json->data || fx_fail(err, FX_BAD_INPUT, "the file does not start with a JSON chunk");
}

/* No fewer than there are: commas and brackets within strings count too. */
static int64_t count_values(fx_bytes text)
{
    int64_t count = 0;
    for (size_t i = 0; text.size > FX_MAX_JSON_VALUES && i < text.size; i++)
        count += text.data[i] == ',' || text.data[i] == '[' || text.data[i] == '{';
    return count;
}

static bool parse_json(gltf_reader *g, fx_bytes text)
{
    if (!fx_check_not_utf16(text, g->err))
        return false;
    if (!fx_gltf_limit(g, NULL, count_values(text), FX_MAX_JSON_VALUES, "JSON values"))
        return false;
    const char *start = (const char *)text.data, *end = start + text.size, *stop = start;
    errno = 0;
    g->root = cJSON_ParseWithLengthOpts(start, text.size, &stop, false);
    if (!g->root && errno == ENOMEM)
        return fx_fail_memory(g->err);
    while (g->root && stop < end && (uint8_t)*stop <= ' ')
        stop++;
    if (cJSON_IsObject(g->root) && stop == end)
        return true;
    unsigned long line = 1, column = 1;
    for (const char *c = start; c < stop; c++) {
        line += *c == '\n';
        column = *c == '\n' ? 1 : column + 1;
    }
    return fx_fail(g->err, FX_BAD_INPUT, "%s at line %lu, column %lu",
                   end - stop > 1 || g->root ? "not glTF: invalid JSON"
                                             : "the JSON is invalid or cut short",
                   line, column);
}

static bool check_version(gltf_reader *g)
{
    const cJSON *asset = fx_gltf_object(g, g->root, "asset");
    const char *version = fx_gltf_string(g, asset, "version", NULL);
    const char *needed = fx_gltf_string(g, asset, "minVersion", "2.0");
    if (!version || g->failed)
        return fx_gltf_fail(g, NULL, "not glTF: asset.version is missing");
    bool is_two = strtol(version, NULL, 10) == 2;
    return (is_two && (!strcmp(needed, "2.0") || strtol(needed, NULL, 10) < 2)) ||
           fx_fail(g->err, FX_UNSUPPORTED, "glTF %.20s is not supported; export glTF 2.0",
                   is_two ? needed : version);
}

/* ---- Extensions */

static bool is_supported(const char *extension)
{
    static const char *const supported[] = {
        "KHR_lights_punctual",
        "KHR_materials_emissive_strength",
        "KHR_materials_pbrSpecularGlossiness",
        "KHR_materials_specular",
        "KHR_materials_unlit",
        "KHR_mesh_quantization",
        "KHR_texture_transform",
    };
    for (size_t i = 0; i < sizeof supported / sizeof *supported; i++)
        if (!strcmp(extension, supported[i]))
            return true;
    return false;
}

static const char *advice_for(const char *extension)
{
    if (strstr(extension, "_draco_"))
        return "export with compression off (in Blender, untick Compression)";
    if (strstr(extension, "_meshopt_"))
        return "export with compression off (run gltfpack without -c or -cc)";
    if (strstr(extension, "_texture_"))
        return "export with PNG or JPEG textures";
    if (strstr(extension, "_instancing"))
        return "export with GPU instancing off";
    return "export with that feature off, or import the file into Blender and export it again";
}

static bool check_required_extensions(gltf_reader *g)
{
    const cJSON *required = fx_gltf_array(g, g->root, "extensionsRequired");
    for (const cJSON *item = required ? required->child : NULL; item; item = item->next) {
        if (!cJSON_IsString(item))
            return fx_gltf_fail(g, item, "should be a string");
        if (!is_supported(item->valuestring))
            return fx_fail(g->err, FX_UNSUPPORTED,
                           "it requires the extension %.100s, which is not supported; %s",
                           item->valuestring, advice_for(item->valuestring));
    }
    return !g->failed;
}

/* Looks at the objects too, since extensionsUsed may be incomplete. cJSON bounds the depth. */
static void warn_of_extensions(gltf_reader *g, const cJSON *json)
{
    const char *key = json->string ? json->string : "";
    if (*key == 'e' && !strcmp(key, "extras"))
        return;
    bool has_keys = *key == 'e' && !strcmp(key, "extensions");
    bool has_values = *key == 'e' && !strcmp(key, "extensionsUsed");
    for (const cJSON *item = json->child; item; item = item->next) {
        const char *name = has_keys ? item->string : has_values ? item->valuestring : NULL;
        if (name && !is_supported(name))
            GLTF_WARN(g, "the extension %.100s is ignored", name);
        else if (item->child)
            warn_of_extensions(g, item);
    }
}

/* ---- The content */

static void list_parts(gltf_reader *g)
{
    g->buffers = fx_gltf_list(g, g->root, "buffers");
    g->views = fx_gltf_list(g, g->root, "bufferViews");
    g->accessors = fx_gltf_list(g, g->root, "accessors");
    g->images = fx_gltf_list(g, g->root, "images");
    g->samplers = fx_gltf_list(g, g->root, "samplers");
    g->textures = fx_gltf_list(g, g->root, "textures");
    g->materials = fx_gltf_list(g, g->root, "materials");
    g->meshes = fx_gltf_list(g, g->root, "meshes");
    g->skins = fx_gltf_list(g, g->root, "skins");
    g->lights = fx_gltf_list(g, fx_gltf_extension(g, g->root, "KHR_lights_punctual"), "lights");
    g->cameras = fx_gltf_list(g, g->root, "cameras");
    g->nodes = fx_gltf_list(g, g->root, "nodes");
    g->scenes = fx_gltf_list(g, g->root, "scenes");
    g->animations = fx_gltf_list(g, g->root, "animations");
    g->buffer_cache = GLTF_NEW(g, &g->scratch, fx_bytes, g->buffers.count);
    g->view_cache = GLTF_NEW(g, &g->scratch, gltf_view, g->views.count);
    g->accessor_cache = GLTF_NEW(g, &g->scratch, gltf_accessor, g->accessors.count);
}

static bool read_content(gltf_reader *g)
{
    static void (*const steps[])(gltf_reader *) = {
        list_parts,           fx_gltf_read_materials, fx_gltf_read_meshes, fx_gltf_read_lights,
        fx_gltf_read_cameras, fx_gltf_read_nodes,     fx_gltf_read_clips,
    };
    warn_of_extensions(g, g->root);
    for (size_t i = 0; i < sizeof steps / sizeof *steps && !g->failed; i++)
        steps[i](g);
    return !g->failed;
}

bool fx_read_gltf(const char *path, fx_bytes file, const fx_files *files, fx_model *model,
                  fx_error *err)
{
    gltf_reader g = {
        .path = path,
        .files = files,
        .model = model,
        .err = err,
        .input_bytes = file.size,
        .first_material = model->material_count,
        .first_mesh = model->mesh_count,
        .first_skin = model->skin_count,
        .first_light = model->light_count,
        .first_lens = model->lens_count,
    };
    fx_bytes json = file;
    bool ok = (!fx_starts_with(file, "glTF") || split_glb(file, &json, &g.binary, err)) &&
              parse_json(&g, json) && check_version(&g) && check_required_extensions(&g) &&
              read_content(&g);
    for (int i = 0; i < g.file_count; i++)
        fx_release_file(files, g.open_files[i].bytes);
    cJSON_Delete(g.root);
    fx_arena_free(&g.scratch);
    return ok;
}
