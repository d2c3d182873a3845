#include "app/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

void append(char *text, size_t size, const char *format, ...)
{
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, size - length, format, arguments);
    va_end(arguments);
}

int compare_doubles(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

bool has_suffix(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcasecmp(text + length - suffix_length, suffix) == 0;
}

const char *base_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            name = path + 1;
    return name;
}

__attribute__((format(printf, 3, 0))) static void
print_safely(FILE *stream, const char *prefix, const char *format, va_list arguments)
{
    char line[MAX_PATH_BYTES];
    vsnprintf(line, sizeof line, format, arguments);
    fx_make_printable(line);
    fprintf(stream, "%s%s\n", prefix, line);
}

void print_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_safely(stdout, "", format, arguments);
    va_end(arguments);
}

void report(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_safely(stderr, "fixel: ", format, arguments);
    va_end(arguments);
}

bool json_add(cJSON *parent, const char *name, cJSON *item)
{
    if (name ? cJSON_AddItemToObject(parent, name, item) : cJSON_AddItemToArray(parent, item))
        return true;
    cJSON_Delete(item);
    return false;
}

bool json_add_text(cJSON *parent, const char *name, const char *text)
{
    cJSON *string = cJSON_CreateString(text);
    if (string)
        fx_make_printable(string->valuestring);
    return json_add(parent, name, string);
}

bool json_add_numbers(cJSON *parent, const json_number *numbers, int count)
{
    for (int i = 0; i < count; i++)
        if (!cJSON_AddNumberToObject(parent, numbers[i].name, numbers[i].value))
            return false;
    return true;
}

bool json_print(cJSON *root, bool is_complete, fx_error *err)
{
    char *text = is_complete ? cJSON_Print(root) : NULL;
    cJSON_Delete(root);
    if (!text)
        return fx_fail_memory(err);
    puts(text);
    cJSON_free(text);
    return true;
}
