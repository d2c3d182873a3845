/* Numbers in files, at any alignment and on a CPU of either byte order. */
#ifndef FX_IO_BYTES_H
#define FX_IO_BYTES_H

#include <string.h>

#include "base/error.h"

static inline uint32_t fx_little_u16(const uint8_t *p)
{
    return p[0] | (uint32_t)p[1] << 8;
}

static inline uint32_t fx_little_u32(const uint8_t *p)
{
    return p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24;
}

static inline float fx_little_float(const uint8_t *p)
{
    uint32_t bits = fx_little_u32(p);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline bool fx_starts_with(fx_bytes bytes, const char *magic)
{
    return bytes.size >= strlen(magic) && !memcmp(bytes.data, magic, strlen(magic));
}

static inline bool fx_check_not_utf16(fx_bytes text, fx_error *err)
{
    return !(fx_starts_with(text, "\xff\xfe") || fx_starts_with(text, "\xfe\xff")) ||
           fx_fail(err, FX_BAD_INPUT, "the text is UTF-16; save it as UTF-8");
}

#endif
