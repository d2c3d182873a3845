/* Comparing names as people type them. Only ASCII letters have a case, whatever the locale. */
#ifndef FX_IO_SCRIPT_WORDS_H
#define FX_IO_SCRIPT_WORDS_H

#include "base/arena.h"
#include "io/paths.h"

#include <stdint.h>

static inline bool fx_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

const char *fx_after_prefix(const char *text, const char *prefix); /* NULL if it has none */
uint32_t fx_hash_word(const char *word);

/* A copy of [start, end) without the blanks at its ends, or double quotes round all of it. */
char *fx_copy_trimmed(fx_arena *arena, const char *start, const char *end);

/* Cuts the next item off a list with commas in it, which double quotes protect. Sets `*list` to
 * NULL after the last. Returns NULL if memory runs out. */
char *fx_next_item(fx_arena *arena, const char **list);

/* Finds the candidate that is most like a misspelt word. Start it as {.word = word}. */
typedef struct fx_speller {
    const char *word;
    int distance;
    char hint[96]; /* "; did you mean 'x'?", or "" if nothing was offered */
} fx_speller;

void fx_speller_offer(fx_speller *speller, const char *candidate);

#endif
