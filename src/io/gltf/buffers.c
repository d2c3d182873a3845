/* URIs, buffers and buffer views. A buffer is read when something first needs it. */
#include <string.h>

#include "io/gltf/reader.h"
#include "io/paths.h"

static int hex_digit(char c)
{
    int letter = (c | 0x20) - 'a';
    return c >= '0' && c <= '9' ? c - '0' : letter >= 0 && letter < 6 ? letter + 10 : -1;
}

/* Returns the new length. A '%' that starts no escape is taken as it stands. */
static size_t decode_percents(char *text)
{
    char *out = text;
    for (const char *in = text; *in; in++) {
        bool is_escape = *in == '%' && hex_digit(in[1]) >= 0 && hex_digit(in[2]) >= 0;
        *out++ = (char)(is_escape ? hex_digit(in[1]) << 4 | hex_digit(in[2]) : *in);
        in += is_escape ? 2 : 0;
    }
    *out = '\0';
    return (size_t)(out - text);
}

static bool decode_base64(char *text, size_t *size)
{
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t values[256];
    memset(values, 64, sizeof values);
    for (uint8_t i = 0; i < 64; i++)
        values[(uint8_t)alphabet[i]] = i;
    uint8_t *out = (uint8_t *)text;
    uint32_t bits = 0, bit_count = 0;
    for (const char *in = text; *in && *in != '='; in++) {
        uint32_t value = values[(uint8_t)*in];
        if (value == 64) {
            if (*in != ' ')
                return false;
            continue;
        }
        bits = bits << 6 | value;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            *out++ = (uint8_t)(bits >> bit_count);
        }
    }
    *size = (size_t)(out - (uint8_t *)text);
    return true;
}

/* As a browser does, and as glTF recommends. */
static char *without_stray_spaces(char *uri)
{
    while (*uri && (uint8_t)*uri <= ' ')
        uri++;
    char *end = uri + strcspn(uri, "\t\r\n");
    for (const char *in = end; *in; in++)
        if (*in != '\t' && *in != '\r' && *in != '\n')
            *end++ = *in;
    while (end > uri && (uint8_t)end[-1] <= ' ')
        end--;
    *end = '\0';
    return uri;
}

static bool is_data_uri(const char *uri)
{
    char scheme[sizeof "data:"] = {0};
    for (size_t i = 0; i < sizeof scheme - 1 && uri[i]; i++)
        scheme[i] = uri[i];
    return fx_same_name(scheme, "data:");
}

const char *fx_gltf_uri(gltf_reader *g, const cJSON *object, fx_bytes *data)
{
    if (!fx_gltf_string(g, object, "uri", NULL))
        return NULL;
    cJSON *item = fx_gltf_get(object, "uri");
    char *uri = without_stray_spaces(item->valuestring), *payload = strchr(uri, ',');
    if (!is_data_uri(uri)) {
        if (decode_percents(uri) != strlen(uri))
            fx_gltf_fail(g, item, "a file's name cannot hold %%00");
        return uri;
    }
    if (payload) {
        *payload++ = '\0';
        size_t size = strchr(payload, '%') ? decode_percents(payload) : strlen(payload);
        if (!fx_has_extension(uri, ";base64") || decode_base64(payload, &size)) {
            *data = (fx_bytes){(const uint8_t *)payload, size};
            return NULL;
        }
    }
    fx_gltf_fail(g, item, "the data URI is damaged");
    return NULL;
}

static fx_bytes open_file(gltf_reader *g, const cJSON *json, const char *name)
{
    gltf_file file = {.path = fx_find_file(g->path, name, g->files, &g->scratch, g->err)};
    for (int i = 0; file.path && i < g->file_count; i++)
        if (!strcmp(g->open_files[i].path, file.path))
            return g->open_files[i].bytes;
    if (!file.path) {
        fx_gltf_fail_in(g, json);
        return file.bytes;
    }
    gltf_file *files =
        fx_gltf_allocated(g, fx_arena_grow(&g->scratch, g->open_files, g->file_count, sizeof file));
    if (!fx_gltf_limit(g, json, g->file_count + 1, FX_MAX_FILES, "buffer files"))
        return file.bytes;
    g->open_files = files;
    if (!fx_read_file(file.path, g->files, &file.bytes, g->err)) {
        fx_gltf_fail_in(g, json);
        return (fx_bytes){0};
    }
    files[g->file_count++] = file;
    g->input_bytes += file.bytes.size;
    return file.bytes;
}

static fx_bytes get_buffer(gltf_reader *g, int index)
{
    fx_bytes *bytes = &g->buffer_cache[index];
    if (bytes->data)
        return *bytes;
    const cJSON *json = g->buffers.items[index];
    fx_gltf_require(g, json, "byteLength");
    uint64_t length = (uint64_t)fx_gltf_whole(g, json, "byteLength", 0);
    const char *name = fx_gltf_uri(g, json, bytes);
    if (name && !g->failed)
        *bytes = open_file(g, json, name);
    else if (!bytes->data && index == 0 && g->binary.data)
        *bytes = g->binary;
    else
        fx_gltf_require(g, json, "uri");
    if (length > bytes->size)
        fx_gltf_fail(g, json, "%s is cut short: it has %.0f of %.0f bytes",
                     name ? name : "the data", (double)bytes->size, (double)length);
    else
        bytes->size = (size_t)length;
    return *bytes;
}

gltf_view *fx_gltf_view(gltf_reader *g, const cJSON *object)
{
    int index = fx_gltf_required_index(g, object, "bufferView", &g->views);
    if (g->failed)
        return NULL;
    gltf_view *view = &g->view_cache[index];
    if (view->bytes.data)
        return view;
    const cJSON *json = g->views.items[index];
    int buffer_index = fx_gltf_required_index(g, json, "buffer", &g->buffers);
    fx_gltf_require(g, json, "byteLength");
    uint64_t offset = (uint64_t)fx_gltf_whole(g, json, "byteOffset", 0);
    uint64_t length = (uint64_t)fx_gltf_whole(g, json, "byteLength", 0);
    int64_t stride = fx_gltf_whole(g, json, "byteStride", 0);
    if (stride > 252)
        fx_gltf_fail(g, json, "byteStride is over 252");
    fx_bytes buffer = g->failed ? (fx_bytes){0} : get_buffer(g, buffer_index);
    if (!buffer.data || offset + length > buffer.size)
        fx_gltf_fail(g, json, "%.0f bytes at %.0f, but the buffer has %.0f", (double)length,
                     (double)offset, (double)buffer.size);
    if (g->failed)
        return NULL;
    *view = (gltf_view){.bytes = {buffer.data + offset, (size_t)length}, .stride = (size_t)stride};
    return view;
}
