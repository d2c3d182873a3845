/* Checked access to JSON properties, with errors that name the place. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "io/gltf/reader.h"

enum { PLACE_SIZE = 160 };

/* Searches for `wanted`, spelling out the way there. Only an error pays for a place. */
static bool find_place(const cJSON *at, const cJSON *wanted, char *place, size_t length)
{
    int index = 0;
    for (const cJSON *child = at->child; child; child = child->next, index++) {
        if (child != wanted && !child->child)
            continue;
        size_t room = PLACE_SIZE - length;
        int added = cJSON_IsArray(at) ? snprintf(place + length, room, "[%d]", index)
                                      : snprintf(place + length, room, "%s%.60s", length ? "." : "",
                                                 child->string);
        if (child == wanted ||
            ((size_t)added < room && find_place(child, wanted, place, length + (size_t)added)))
            return true;
    }
    return false;
}

bool fx_gltf_fail_in(gltf_reader *g, const cJSON *item)
{
    char place[PLACE_SIZE];
    g->failed = true;
    return item && find_place(g->root, item, place, 0) && fx_fail_in(g->err, "%s", place);
}

bool fx_gltf_fail(gltf_reader *g, const cJSON *item, const char *format, ...)
{
    if (g->failed)
        return false;
    char cause[sizeof g->err->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fx_fail(g->err, FX_BAD_INPUT, "%s", cause);
    return fx_gltf_fail_in(g, item);
}

bool fx_gltf_limit(gltf_reader *g, const cJSON *item, int64_t count, int limit, const char *what)
{
    if (!g->failed && count > limit) {
        fx_fail(g->err, FX_OVER_LIMIT, "%.0f %s, but the limit is %d", (double)count, what, limit);
        fx_gltf_fail_in(g, item);
    }
    return !g->failed;
}

bool fx_gltf_spend(gltf_reader *g, const cJSON *item, uint64_t bytes)
{
    g->output_bytes += bytes;
    if (!g->failed && g->output_bytes > FX_FREE_BYTES + FX_BYTES_A_BYTE * g->input_bytes) {
        fx_fail(g->err, FX_OVER_LIMIT,
                "the data would unpack past the limit of %d MB, and %d times the file's size",
                FX_FREE_BYTES >> 20, FX_BYTES_A_BYTE);
        fx_gltf_fail_in(g, item);
    }
    return !g->failed;
}

void *fx_gltf_allocated(gltf_reader *g, void *block)
{
    if (!block && !g->failed) {
        fx_fail_memory(g->err);
        g->failed = true;
    }
    return block;
}

/* Of two properties with one name, glTF takes the last, and cJSON would take the first. */
cJSON *fx_gltf_get(const cJSON *object, const char *key)
{
    cJSON *found = NULL;
    for (cJSON *item = object ? object->child : NULL; item && item->string; item = item->next)
        if (item->string[0] == key[0] && !strcmp(item->string, key))
            found = item;
    return found && found->type != cJSON_NULL ? found : NULL;
}

void fx_gltf_require(gltf_reader *g, const cJSON *object, const char *key)
{
    if (!fx_gltf_get(object, key))
        fx_gltf_fail(g, object, "\"%s\" is missing", key);
}

static const cJSON *typed(gltf_reader *g, const cJSON *item, int types, const char *expected)
{
    if (!item || item->type & types)
        return item;
    fx_gltf_fail(g, item, "should be %s", expected);
    return NULL;
}

const cJSON *fx_gltf_object(gltf_reader *g, const cJSON *object, const char *key)
{
    return typed(g, fx_gltf_get(object, key), cJSON_Object, "an object");
}

const cJSON *fx_gltf_array(gltf_reader *g, const cJSON *object, const char *key)
{
    return typed(g, fx_gltf_get(object, key), cJSON_Array, "an array");
}

const cJSON *fx_gltf_extension(gltf_reader *g, const cJSON *object, const char *name)
{
    return fx_gltf_object(g, fx_gltf_object(g, object, "extensions"), name);
}

gltf_list fx_gltf_list(gltf_reader *g, const cJSON *object, const char *key)
{
    const cJSON *array = fx_gltf_array(g, object, key);
    gltf_list list = {key, 0, GLTF_NEW(g, &g->scratch, const cJSON *, cJSON_GetArraySize(array))};
    for (const cJSON *item = array ? array->child : NULL; item && list.items; item = item->next)
        list.items[list.count++] = typed(g, item, cJSON_Object, "an object");
    return list;
}

const char *fx_gltf_string(gltf_reader *g, const cJSON *object, const char *key,
                           const char *fallback)
{
    const cJSON *item = typed(g, fx_gltf_get(object, key), cJSON_String, "a string");
    return item ? item->valuestring : fallback;
}

const char *fx_gltf_keep(gltf_reader *g, const char *text)
{
    const char *copy = *text ? fx_gltf_allocated(g, fx_arena_strdup(&g->model->arena, text)) : NULL;
    return copy ? copy : "";
}

const char *fx_gltf_name(gltf_reader *g, const cJSON *object)
{
    return fx_gltf_keep(g, fx_gltf_string(g, object, "name", ""));
}

bool fx_gltf_flag(gltf_reader *g, const cJSON *object, const char *key)
{
    return cJSON_IsTrue(
        typed(g, fx_gltf_get(object, key), cJSON_True | cJSON_False, "true or false"));
}

int fx_gltf_choice(gltf_reader *g, const cJSON *object, const char *key, const char *const *names)
{
    const char *text = fx_gltf_string(g, object, key, names[0]);
    for (int i = 0; names[i]; i++)
        if (!strcmp(text, names[i]))
            return i;
    fx_gltf_fail(g, fx_gltf_get(object, key), "\"%.60s\" is not a value that glTF allows", text);
    return 0;
}

static double number_at(gltf_reader *g, const cJSON *item, double fallback)
{
    if (!typed(g, item, cJSON_Number, "a number"))
        return fallback;
    if (fabs(item->valuedouble) <= FLT_MAX)
        return item->valuedouble;
    fx_gltf_fail(g, item, "the number is too large");
    return fallback;
}

double fx_gltf_number(gltf_reader *g, const cJSON *object, const char *key, double fallback)
{
    return number_at(g, fx_gltf_get(object, key), fallback);
}

static const cJSON *first_of(gltf_reader *g, const cJSON *object, const char *key, int count)
{
    const cJSON *array = fx_gltf_array(g, object, key);
    if (!array || cJSON_GetArraySize(array) == count)
        return array ? array->child : NULL;
    fx_gltf_fail(g, array, "should have %d numbers, not %d", count, cJSON_GetArraySize(array));
    return NULL;
}

bool fx_gltf_numbers(gltf_reader *g, const cJSON *object, const char *key, int count, double *out)
{
    const cJSON *first = first_of(g, object, key, count);
    for (const cJSON *item = first; item; item = item->next)
        *out++ = number_at(g, item, 0);
    return first != NULL;
}

bool fx_gltf_floats(gltf_reader *g, const cJSON *object, const char *key, int count, float *out)
{
    const cJSON *first = first_of(g, object, key, count);
    for (const cJSON *item = first; item; item = item->next)
        *out++ = (float)number_at(g, item, 0);
    return first != NULL;
}

static int64_t whole_at(gltf_reader *g, const cJSON *item, int64_t fallback)
{
    if (!typed(g, item, cJSON_Number, "a number"))
        return fallback;
    double value = item->valuedouble;
    if (value >= 0 && value <= 0x1p53 && value == floor(value))
        return (int64_t)value;
    fx_gltf_fail(g, item, "should be a whole number from 0 to 2^53, not %g", value);
    return fallback;
}

int64_t fx_gltf_whole(gltf_reader *g, const cJSON *object, const char *key, int64_t fallback)
{
    return whole_at(g, fx_gltf_get(object, key), fallback);
}

int fx_gltf_index_at(gltf_reader *g, const cJSON *item, const gltf_list *list)
{
    int64_t index = whole_at(g, item, FX_NONE);
    if (index < list->count)
        return (int)index;
    fx_gltf_fail(g, item, "%s[%.0f] is out of range: there are %d", list->name, (double)index,
                 list->count);
    return FX_NONE;
}

int fx_gltf_index(gltf_reader *g, const cJSON *object, const char *key, const gltf_list *list)
{
    return fx_gltf_index_at(g, fx_gltf_get(object, key), list);
}

int fx_gltf_required_index(gltf_reader *g, const cJSON *object, const char *key,
                           const gltf_list *list)
{
    fx_gltf_require(g, object, key);
    return fx_gltf_index(g, object, key, list);
}
