#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

/* The length of the printable character at `s`, or 0 (RFC 3629, less the C0 and C1 controls). */
static int printable_length(const unsigned char *s)
{
    if (s[0] < 0x80)
        return s[0] >= 0x20 && s[0] != 0x7f;
    static const uint32_t lowest[] = {0, 0, 0xa0, 0x800, 0x10000};
    int length = s[0] >= 0xf8 ? 0 : s[0] >= 0xf0 ? 4 : s[0] >= 0xe0 ? 3 : s[0] >= 0xc0 ? 2 : 0;
    uint32_t code = s[0] & (0x7fu >> length);
    for (int i = 1; i < length; i++) {
        if ((s[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (s[i] & 0x3fu);
    }
    bool is_surrogate = code >= 0xd800 && code < 0xe000;
    return code >= lowest[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

void fx_make_printable(char *text)
{
    while (*text) {
        int length = printable_length((const unsigned char *)text);
        if (length)
            text += length;
        else
            *text++ = '?';
    }
}

bool fx_fail(fx_error *err, fx_status status, const char *format, ...)
{
    if (!err)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    fx_make_printable(err->message);
    err->status = status;
    return false;
}

bool fx_fail_in(fx_error *err, const char *format, ...)
{
    if (!err)
        return false;
    char place[sizeof err->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    fx_error cause = *err;
    return fx_fail(err, cause.status, "%s: %s", place, cause.message);
}

bool fx_fail_memory(fx_error *err)
{
    return fx_fail(err, FX_NO_MEMORY, "out of memory");
}
