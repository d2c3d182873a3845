#include "app/destination.h"

#include <stdlib.h>
#include <string.h>

#include "app/text.h"
#include "platform/files.h"

typedef struct placeholder {
    const char *start, *end; /* NULL if there is none */
    int digits;
} placeholder;

static placeholder find_placeholder(const char *pattern)
{
    for (const char *at = base_name(pattern); (at = strchr(at, '%')); at++) {
        size_t length = strspn(at + 1, "0123456789");
        if (length <= 2 && at[1 + length] == 'd')
            return (placeholder){at, at + 2 + length, length ? (int)strtol(at + 1, NULL, 10) : 1};
    }
    return (placeholder){0};
}

void destination_number(const char *pattern, int number, char *out, size_t size)
{
    placeholder p = find_placeholder(pattern);
    snprintf(out, size, "%.*s%0*d%s", (int)(p.start - pattern), pattern, p.digits, number, p.end);
}

static bool check_not_terminal(const char *path, fx_error *err)
{
    return strcmp(path, "-") != 0 || !is_terminal(stdout) ||
           fx_fail(err, FX_BAD_ARGUMENT, "-o -: the output is a terminal; pipe it to a program");
}

/* A name with no extension passes, for the sake of devices and pipes. */
bool destination_check_png(const char *path, fx_error *err)
{
    if (strchr(base_name(path), '.') && !has_suffix(path, ".png"))
        return fx_fail(err, FX_BAD_ARGUMENT,
                       "%s: Fixel writes .png, and render also .y4m, which ffmpeg converts", path);
    return check_not_terminal(path, err);
}

bool destination_of_frames(const request *r, destination_kind *out, fx_error *err)
{
    const char *path = r->settings.output;
    if (!path)
        return fx_fail(err, FX_BAD_ARGUMENT, "no output given; add -o NAME.png");
    bool is_sequence = request_has(r, "frames") || request_has(r, "first-frame");
    if (has_suffix(path, ".y4m") || (is_sequence && strcmp(path, "-") == 0)) {
        *out = DESTINATION_Y4M;
        return check_not_terminal(path, err);
    }
    *out =
        is_sequence && find_placeholder(path).start ? DESTINATION_NUMBERED_PNGS : DESTINATION_PNG;
    if (!destination_check_png(path, err))
        return false;
    return *out != DESTINATION_PNG || r->settings.frames <= 1 ||
           fx_fail(err, FX_BAD_ARGUMENT,
                   "%s: %d frames need a name like NAME-%%04d.png or NAME.y4m", path,
                   r->settings.frames);
}
