#include "io/script/words.h"

#include <stdio.h>
#include <string.h>

#include "base/letters.h"

enum { LONGEST_COMPARED = 40 };

const char *fx_after_prefix(const char *text, const char *prefix)
{
    for (; *prefix; text++, prefix++)
        if (fx_lower(*text) != fx_lower(*prefix))
            return NULL;
    return text;
}

uint32_t fx_hash_word(const char *word)
{
    uint32_t hash = 2166136261u; /* FNV-1a */
    for (; *word; word++)
        hash = (hash ^ (uint32_t)fx_lower(*word)) * 16777619u;
    return hash;
}

char *fx_copy_trimmed(fx_arena *arena, const char *start, const char *end)
{
    while (start < end && fx_is_blank(*start))
        start++;
    while (start < end && fx_is_blank(end[-1]))
        end--;
    if (end - start >= 2 && *start == '"' &&
        memchr(start + 1, '"', (size_t)(end - start - 1)) == end - 1) {
        start++;
        end--;
    }
    char *copy = FX_NEW(arena, char, end - start + 1);
    return copy ? memcpy(copy, start, (size_t)(end - start)) : NULL;
}

char *fx_next_item(fx_arena *arena, const char **list)
{
    const char *start = *list, *end = start;
    for (bool is_quoted = false; *end && (is_quoted || *end != ','); end++)
        is_quoted ^= *end == '"';
    *list = *end && end[1] ? end + 1 : NULL;
    return fx_copy_trimmed(arena, start, end);
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

static int compared_length(const char *word)
{
    int length = 0;
    while (length < LONGEST_COMPARED && word[length])
        length++;
    return length;
}

/* Letters added, dropped, changed or swapped with a neighbour. */
static int edit_distance(const char *a, const char *b)
{
    int a_length = compared_length(a), b_length = compared_length(b);
    int cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            int best = i + j;
            if (i > 0 && j > 0)
                best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                             cost[i - 1][j - 1] + (fx_lower(a[i - 1]) != fx_lower(b[j - 1])));
            if (i > 1 && j > 1 && fx_lower(a[i - 1]) == fx_lower(b[j - 2]) &&
                fx_lower(a[i - 2]) == fx_lower(b[j - 1]))
                best = least(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

void fx_speller_offer(fx_speller *speller, const char *candidate)
{
    if (!*candidate)
        return;
    int distance = 2 * edit_distance(speller->word, candidate);
    /* A word cut short, as "pos", is nearer than any but a slip of one letter. */
    if (compared_length(speller->word) >= 3 && fx_after_prefix(candidate, speller->word))
        distance = least(distance, 3);
    if (!speller->hint[0] || distance < speller->distance) {
        speller->distance = distance;
        snprintf(speller->hint, sizeof speller->hint, "; did you mean '%.64s'?", candidate);
    }
}
