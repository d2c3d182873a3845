/* A scene file, through to a frame. Changed bytes would hardly ever spell a key, so most mutations
 * add one from the reader's own table, with a value of its type and in its range. */
#include <stdio.h>
#include <string.h>

#include "io/script/keys.h"
#include "tests/fuzz/harness.h"
#include "tests/support/seeded.h"

#define ANY_OF(seed, list) (list)[seeded_below(seed, sizeof(list) / sizeof *(list))]

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    load_and_draw("input.ini", (fx_bytes){data, size});
    return 0;
}

static void say(byte_buffer *line, const char *text)
{
    buffer_add(line, text, strlen(text));
}

static void say_numbers(byte_buffer *line, const fx_key *key, int count, uint64_t *seed)
{
    static const double numbers[] = {0, 0, 1, 1, 2, 3, 5, -1, 0.5, 0.1, 1e-6, 90, 1e9, -1e9};
    const bool is_whole = key->type == FX_KEY_INTEGER || key->type == FX_KEY_INTEGERS;
    for (int i = 0; i < count; i++) {
        char text[32];
        double number = fx_clamp_real(ANY_OF(seed, numbers), key->low, key->high);
        snprintf(text, sizeof text, is_whole ? " %.0f" : " %g", number);
        say(line, text);
    }
}

static void say_choice(byte_buffer *line, const char *word, uint64_t *seed)
{
    for (int skip = seeded_below(seed, 4); skip && strchr(word, ' '); skip--)
        word = strchr(word, ' ') + 1;
    buffer_add(line, word, strcspn(word, " "));
}

static void say_value(byte_buffer *line, const fx_key *key, uint64_t *seed)
{
    switch (key->type) {
    case FX_KEY_SWITCH:
    case FX_KEY_KEYED_SWITCH:
        say(line, seeded_below(seed, 2) ? "on" : "off");
        return;
    case FX_KEY_CHOICE:
        say_choice(line, key->choices, seed);
        return;
    case FX_KEY_TEXT:
    case FX_KEY_NAME:
        say_choice(line, "a b c wave", seed);
        return;
    case FX_KEY_PATH:
        say(line, strcmp(key->name, "file") ? "sample.png" : "sample.glb");
        return;
    case FX_KEY_PAIRS:
    case FX_KEY_POINTS:
        for (int left = 2 + seeded_below(seed, 3); left--; say(line, left ? "," : ""))
            say_numbers(line, key, key->type == FX_KEY_PAIRS ? 2 : 3, seed);
        return;
    case FX_KEY_INTEGER:
    case FX_KEY_NUMBER:
    case FX_KEY_KEYED_NUMBER:
        say_numbers(line, key, 1, seed);
        return;
    default:
        say_numbers(line, key, key->type == FX_KEY_PAIR ? 2 : 3, seed);
    }
}

static void say_key(byte_buffer *line, const fx_section_kind *kind, uint64_t *seed)
{
    static const char *const endings[] = {"", "", ", loop", " ease", ", spline"};
    int groups = 1;
    while (groups < FX_MAX_KEY_GROUPS && kind->groups[groups])
        groups++;
    const fx_key_group *group =
        kind->groups[seeded_below(seed, 2) ? seeded_below(seed, groups) : 0];
    if (!group || !group->key_count)
        return;
    const fx_key *key = &group->keys[seeded_below(seed, group->key_count)];
    say(line, key->name);
    say(line, " = ");
    say_value(line, key, seed);
    if (fx_is_keyed(key->type) && !seeded_below(seed, 3)) {
        say(line, " at 0, ");
        say_value(line, key, seed);
        say(line, " at 2");
        say(line, ANY_OF(seed, endings));
    }
    say(line, "\n");
}

/* The kind of the section that starts at `at`, or NULL. */
static const fx_section_kind *kind_at(const uint8_t *at, size_t left)
{
    for (const fx_section_kind *const *kind = fx_section_kinds; *at == '[' && *kind; kind++) {
        size_t length = strlen((*kind)->name);
        if (length + 1 < left && !memcmp(at + 1, (*kind)->name, length) && at[length + 1] < 'a')
            return *kind;
    }
    return NULL;
}

/* Writes a key for one of the file's sections, or else a new section, and says where it goes. */
static size_t invent(byte_buffer *line, const uint8_t *data, size_t size, uint64_t *seed)
{
    const fx_section_kind *kind = NULL;
    size_t at = (size_t)seeded_below(seed, (int)size + 1);
    while (at > 0 && !kind)
        at--, kind = kind_at(data + at, size - at);
    const uint8_t *end = kind ? memchr(data + at, '\n', size - at) : NULL;
    if (end && seeded_below(seed, 8)) {
        say_key(line, kind, seed);
        return (size_t)(end + 1 - data);
    }
    int kinds = 0;
    while (fx_section_kinds[++kinds])
        continue;
    kind = fx_section_kinds[seeded_below(seed, kinds)];
    say(line, "\n[");
    say(line, kind->name);
    say(line, "]\n");
    say_key(line, kind, seed);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    uint64_t state = seed;
    if (!seeded_below(&state, 3))
        return mutate_numbers(data, size, room, ~seed);
    byte_buffer line = {0};
    size_t at = invent(&line, data, size, &state);
    if (line.size && size + line.size <= room) {
        memmove(data + at + line.size, data + at, size - at);
        memcpy(data + at, line.data, line.size);
        size += line.size;
    }
    free(line.data);
    return size;
}
