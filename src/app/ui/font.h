/* The interface's proportional bitmap font. */
#ifndef APP_UI_FONT_H
#define APP_UI_FONT_H

#include <stdint.h>

enum {
    FONT_HEIGHT = 12, /* 3 rows for accents, 7 of a capital, and 2 below the baseline */
    FONT_CAP_TOP = 3,
    FONT_CAP_HEIGHT = 7,
};

/* Symbols that the font has, beyond ASCII and the accented letters of Latin-1. */
#define SYMBOL_LEFT "\xe2\x86\x90"
#define SYMBOL_UP "\xe2\x86\x91"
#define SYMBOL_RIGHT "\xe2\x86\x92"
#define SYMBOL_DOWN "\xe2\x86\x93"
#define SYMBOL_PLAY "\xe2\x96\xb6"
#define SYMBOL_PAUSE "\xe2\x8f\xb8"
#define SYMBOL_PREVIOUS "\xe2\x80\xb9"
#define SYMBOL_NEXT "\xe2\x80\xba"
#define SYMBOL_ELLIPSIS "\xe2\x80\xa6"
#define SYMBOL_DOT "\xc2\xb7"
#define SYMBOL_TIMES "\xc3\x97"

typedef struct glyph {
    int advance;               /* its width, and the gap after it */
    uint8_t rows[FONT_HEIGHT]; /* bit 0 is the leftmost pixel */
} glyph;

/* The glyph for the first character of UTF-8 `*text`, which it moves on. A box if there is none. */
glyph font_next(const char **text);

int font_width(const char *text);

/* The end of the longest start of `text` that is at most `width` wide. */
const char *font_fit(const char *text, int width);

#endif
