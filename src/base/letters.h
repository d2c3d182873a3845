/* Only ASCII letters have a case, whatever the locale. */
#ifndef FX_BASE_LETTERS_H
#define FX_BASE_LETTERS_H

static inline int fx_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : (unsigned char)c;
}

#endif
