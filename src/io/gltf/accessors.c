/* Typed arrays: dense, interleaved, quantised and sparse. */
#include "io/bytes.h"
#include "io/gltf/reader.h"

static size_t component_size(gltf_component component)
{
    return component <= GLTF_U8 ? 1 : component <= GLTF_U16 ? 2 : 4;
}

static bool is_unsigned(gltf_component component)
{
    return component == GLTF_U8 || component == GLTF_U16 || component == GLTF_U32;
}

static gltf_component read_component(gltf_reader *g, const cJSON *json)
{
    fx_gltf_require(g, json, "componentType");
    int64_t code = fx_gltf_whole(g, json, "componentType", GLTF_FLOAT);
    if ((code >= GLTF_I8 && code <= GLTF_U16) || code == GLTF_U32 || code == GLTF_FLOAT)
        return (gltf_component)code;
    fx_gltf_fail(g, json, "componentType %.0f is not one of glTF's", (double)code);
    return GLTF_FLOAT;
}

static gltf_array locate(gltf_reader *g, const cJSON *json, gltf_component component, int width,
                         int count)
{
    uint64_t offset = (uint64_t)fx_gltf_whole(g, json, "byteOffset", 0);
    const gltf_view *view = fx_gltf_view(g, json);
    if (!view)
        return (gltf_array){0};
    size_t size = component_size(component) * (size_t)width;
    size_t stride = view->stride ? view->stride : size;
    uint64_t end = offset + (count ? (uint64_t)(count - 1) * stride + size : 0);
    if (stride < size)
        fx_gltf_fail(g, json, "its elements of %d bytes are only %d apart", (int)size, (int)stride);
    if (end > view->bytes.size)
        fx_gltf_fail(g, json, "%d elements need %.0f bytes, but the buffer view has %.0f", count,
                     (double)end, (double)view->bytes.size);
    return (gltf_array){g->failed ? NULL : view->bytes.data + offset, stride, component};
}

static uint32_t load_unsigned(const gltf_array *array, size_t index)
{
    const uint8_t *p = array->data + index * array->stride;
    return array->component == GLTF_U8    ? *p
           : array->component == GLTF_U16 ? fx_little_u16(p)
                                          : fx_little_u32(p);
}

static void parse_sparse(gltf_reader *g, const cJSON *json, gltf_accessor *a)
{
    fx_gltf_require(g, json, "count");
    fx_gltf_require(g, json, "indices");
    fx_gltf_require(g, json, "values");
    int64_t count = fx_gltf_whole(g, json, "count", 0);
    const cJSON *indices = fx_gltf_object(g, json, "indices");
    gltf_component component = read_component(g, indices);
    if (!is_unsigned(component))
        fx_gltf_fail(g, indices, "should be unsigned integers");
    if (count > a->count)
        fx_gltf_fail(g, json, "replaces more elements than the accessor has");
    if (!fx_gltf_spend(g, json, (uint64_t)count))
        return;
    a->sparse_count = (int)count;
    a->sparse_indices = locate(g, indices, component, 1, a->sparse_count);
    a->sparse_values =
        locate(g, fx_gltf_object(g, json, "values"), a->dense.component, a->width, a->sparse_count);
    for (int i = 0; i < a->sparse_count && a->sparse_indices.data && !g->failed; i++)
        if (load_unsigned(&a->sparse_indices, i) >= (uint32_t)a->count)
            fx_gltf_fail(g, indices, "index %d is out of range: there are %d elements", i,
                         a->count);
}

static void parse_accessor(gltf_reader *g, const cJSON *json, gltf_accessor *a)
{
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4",
                                        "MAT2",   "MAT3", "MAT4", NULL};
    /* Nothing that is drawn takes a MAT2 or a MAT3, so they get a width that matches no use. */
    static const int widths[] = {1, 2, 3, 4, 0, 0, 16};
    fx_gltf_require(g, json, "type");
    fx_gltf_require(g, json, "count");
    a->json = json;
    a->width = widths[fx_gltf_choice(g, json, "type", types)];
    a->is_normalized = fx_gltf_flag(g, json, "normalized");
    a->dense.component = read_component(g, json);
    int64_t count = fx_gltf_whole(g, json, "count", 0);
    if (!fx_gltf_limit(g, json, count, FX_MAX_ELEMENTS, "elements"))
        return;
    a->count = (int)count;
    if (fx_gltf_get(json, "bufferView"))
        a->dense = locate(g, json, a->dense.component, a->width, a->count);
    const cJSON *sparse = fx_gltf_object(g, json, "sparse");
    if (sparse)
        parse_sparse(g, sparse, a);
}

gltf_accessor *fx_gltf_accessor(gltf_reader *g, const cJSON *item, int fewest, int most)
{
    int index = fx_gltf_index_at(g, item, &g->accessors);
    if (index == FX_NONE || g->failed)
        return NULL;
    gltf_accessor *a = &g->accessor_cache[index];
    if (!a->json)
        parse_accessor(g, g->accessors.items[index], a);
    if (a->width < fewest || a->width > most)
        fx_gltf_fail(g, item, "accessors[%d] is a %s, but %d components are needed", index,
                     fx_gltf_string(g, a->json, "type", ""), fewest);
    return g->failed ? NULL : a;
}

static float load_integer(const uint8_t *p, gltf_component component, bool is_normalized)
{
    static const float largest[] = {127, 255, 32767, 65535, 0, 4294967295.0f};
    float value = component == GLTF_I8    ? (float)((*p ^ 0x80) - 0x80)
                  : component == GLTF_U8  ? (float)*p
                  : component == GLTF_I16 ? (float)((int)(fx_little_u16(p) ^ 0x8000) - 0x8000)
                  : component == GLTF_U16 ? (float)fx_little_u16(p)
                                          : (float)fx_little_u32(p);
    if (!is_normalized)
        return value;
    value /= largest[component - GLTF_I8];
    return value < -1 ? -1 : value;
}

/* False if the element is not finite. */
static inline bool load_element(const gltf_accessor *a, const gltf_array *array, size_t index,
                                float *out)
{
    if (!array->data) {
        memset(out, 0, (size_t)a->width * sizeof *out);
        return true;
    }
    const uint8_t *p = array->data + index * array->stride;
    bool is_finite = true;
    if (array->component == GLTF_FLOAT) {
        for (int k = 0; k < a->width; k++, p += sizeof(float)) {
            out[k] = fx_little_float(p);
            is_finite &= isfinite(out[k]) != 0;
        }
    } else {
        for (int k = 0; k < a->width; k++, p += component_size(array->component))
            out[k] = load_integer(p, array->component, a->is_normalized);
    }
    return is_finite;
}

static bool fail_not_finite(gltf_reader *g, const gltf_accessor *a, uint32_t element)
{
    return fx_gltf_fail(g, a->json, "element %d is NaN or infinite", (int)element);
}

bool fx_gltf_read_floats(gltf_reader *g, const gltf_accessor *a, const gltf_selection *selection,
                         float *out, size_t pitch)
{
    const uint32_t *picks = selection->picks, count = (uint32_t)selection->count;
    if (!fx_gltf_spend(g, a->json, (uint64_t)a->sparse_count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t element = picks ? picks[i] : i;
        if (!load_element(a, &a->dense, element, out + i * pitch))
            return fail_not_finite(g, a, element);
    }
    for (int i = 0; i < a->sparse_count; i++) {
        uint32_t element = load_unsigned(&a->sparse_indices, i);
        uint32_t place = picks ? selection->places[element] : element;
        bool is_picked = place < count && (!picks || picks[place] == element);
        if (is_picked && !load_element(a, &a->sparse_values, i, out + place * pitch))
            return fail_not_finite(g, a, element);
    }
    return true;
}

bool fx_gltf_read_indices(gltf_reader *g, const gltf_accessor *a, uint32_t *out)
{
    if (!is_unsigned(a->dense.component))
        return fx_gltf_fail(g, a->json, "indices should be unsigned integers");
    const gltf_array dense = a->dense;
    for (int i = 0, count = a->count; i < count; i++)
        out[i] = dense.data ? load_unsigned(&dense, i) : 0;
    for (int i = 0; i < a->sparse_count; i++)
        out[load_unsigned(&a->sparse_indices, i)] = load_unsigned(&a->sparse_values, i);
    return true;
}
