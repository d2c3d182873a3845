/* inih tells a comment from an entry, and splits the entry. What it does beyond that depends on how
 * it was built: it may cut lines at 200 bytes and headings at 50, say nothing of an empty section,
 * and take an indented line for more of the last value. So it is handed only the start of each
 * line, unindented, and the rest of a value or a heading is taken from the text itself. */
#include "io/script/lines.h"

#include "io/script/words.h"

#include <ini.h>
#include <string.h>

typedef struct splitter {
    const char *path;
    const char *next, *end;      /* of the text */
    const char *line, *line_end; /* without its indentation and its comment */
    int line_number;
    bool awaits_entry; /* inih has a line that it must make an entry of */
    bool failed;
    fx_arena *arena;
    fx_entries *entries;
    fx_error *err;
} splitter;

bool fx_add_entry(fx_entries *entries, fx_entry entry, fx_arena *arena)
{
    fx_entry *items = fx_arena_grow(arena, entries->items, (size_t)entries->count, sizeof entry);
    if (!items)
        return false;
    items[entries->count++] = entry;
    entries->items = items;
    return true;
}

static bool fail_line(splitter *s, const char *cause)
{
    s->failed = true;
    int length = s->line_end - s->line < 60 ? (int)(s->line_end - s->line) : 60;
    return fx_fail(s->err, FX_BAD_INPUT, "%s:%d: '%.*s': %s", s->path, s->line_number, length,
                   s->line, cause);
}

static const char *find(const splitter *s, char c)
{
    return memchr(s->line, c, (size_t)(s->line_end - s->line));
}

static const char *find_comment(const char *line, const char *end)
{
    for (const char *c = line; c < end; c++) {
        const char *closing = *c == '"' ? memchr(c + 1, '"', (size_t)(end - c - 1)) : NULL;
        bool stands_alone =
            c == line || (fx_is_blank(c[-1]) && (c + 1 == end || fx_is_blank(c[1])));
        if (closing)
            c = closing;
        else if (*c == ';' || (*c == '#' && stands_alone))
            return c;
    }
    return end;
}

static bool starts_with_color(const splitter *s)
{
    const char *c = s->line + 1;
    while (c < s->line_end && *c && strchr("0123456789abcdefABCDEF", *c))
        c++;
    return *s->line == '#' && c - s->line == 7;
}

/* Moves to the next line that is not blank or a comment. */
static bool next_line(splitter *s, bool may_start_with_color)
{
    while (s->next < s->end) {
        while (s->next < s->end && fx_is_blank(*s->next))
            s->next++;
        s->line = s->next;
        while (s->next < s->end && *s->next != '\n' && *s->next != '\r')
            s->next++;
        s->line_end = s->next;
        bool is_color = may_start_with_color && s->line < s->line_end && starts_with_color(s);
        s->line_end = find_comment(s->line + is_color, s->line_end);
        while (s->line_end > s->line && fx_is_blank(s->line_end[-1]))
            s->line_end--;
        if (s->next < s->end)
            s->next += s->end - s->next > 1 && memcmp(s->next, "\r\n", 2) == 0 ? 2 : 1;
        s->line_number++;
        if (s->line < s->line_end)
            return true;
    }
    return false;
}

static bool add(splitter *s, fx_entry entry)
{
    entry.file = s->path;
    s->failed = !entry.key || !entry.text || !fx_add_entry(s->entries, entry, s->arena);
    return !s->failed || fx_fail_memory(s->err);
}

static bool add_heading(splitter *s)
{
    const char *kind = s->line + 1, *end = s->line_end - 1;
    if (*end != ']')
        return fail_line(s, find(s, ']') ? "a heading needs a line of its own" : "no closing ]");
    while (fx_is_blank(*kind))
        kind++;
    const char *name = kind;
    while (name < end && !fx_is_blank(*name))
        name++;
    return add(s, (fx_entry){.key = fx_copy_trimmed(s->arena, kind, name),
                             .text = fx_copy_trimmed(s->arena, name, end),
                             .line = s->line_number,
                             .is_heading = true});
}

/* Moves on if this line ends in a comma and the next is more of its value. */
static bool continue_line(splitter *s)
{
    splitter ahead = *s;
    if (s->line_end[-1] != ',' || !next_line(&ahead, true) || *ahead.line == '[' ||
        find(&ahead, '='))
        return false;
    *s = ahead;
    return true;
}

static char *join_value(splitter *s, const char *start)
{
    splitter last = *s;
    while (continue_line(&last))
        continue;
    char *joined = FX_NEW_RAW(s->arena, char, last.line_end - start + 1), *out = joined;
    if (!joined)
        return NULL;
    for (bool more = true; more; start = s->line) {
        memcpy(out, start, (size_t)(s->line_end - start));
        out += s->line_end - start;
        *out++ = ' ';
        more = continue_line(s);
    }
    return fx_copy_trimmed(s->arena, joined, out);
}

static int on_entry(void *user, const char *section, const char *key, const char *value)
{
    (void)section;
    splitter *s = user;
    if (!key || !value)
        return 1;
    s->awaits_entry = false;
    if (s->entries->count == 0)
        return fail_line(s, "a heading, such as [scene], must come first");
    const char *separator = s->line;
    while (*separator != '=' && *separator != ':')
        separator++;
    fx_entry entry = {.key = fx_arena_strdup(s->arena, key), .line = s->line_number};
    entry.text = join_value(s, separator + 1);
    return add(s, entry);
}

static char *read_line(char *buffer, int size, void *stream)
{
    splitter *s = stream;
    if (s->awaits_entry)
        fail_line(s,
                  "expected 'key = value'; a value goes on only after a line that ends in a comma");
    while (!s->failed && next_line(s, false)) {
        if (*s->line == '[') {
            add_heading(s);
            continue;
        }
        /* Short of filling the buffer, which inih would take for a line that goes on. Runs of
         * blanks are squeezed, so that the equals sign is within reach. */
        int length = 0;
        for (const char *c = s->line; c < s->line_end && length < size - 2; c++)
            if (!fx_is_blank(*c) || !fx_is_blank(c[-1]))
                buffer[length++] = *c;
        buffer[length] = '\0';
        s->awaits_entry = true;
        return buffer;
    }
    return NULL;
}

/* Text that is pasted from a web page has no-break spaces, which look like any other. */
static size_t copy_with_plain_spaces(fx_bytes text, char *out)
{
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        bool is_no_break = text.data[i] == 0xc2 && i + 1 < text.size && text.data[i + 1] == 0xa0;
        out[size++] = is_no_break ? ' ' : (char)text.data[i];
        i += is_no_break;
    }
    return size;
}

bool fx_split_lines(const char *path, fx_bytes text, fx_arena *arena, fx_entries *out,
                    fx_error *err)
{
    *out = (fx_entries){0};
    if (text.size > FX_MAX_SCRIPT_BYTES)
        return fx_fail(err, FX_OVER_LIMIT, "%s: a scene file may hold %d MB at most", path,
                       FX_MAX_SCRIPT_BYTES >> 20);
    if (text.size == 0)
        return true;
    if (memchr(text.data, '\0', text.size))
        return fx_fail(err, FX_BAD_INPUT, "%s: it is UTF-16 or is not text; save it as UTF-8",
                       path);
    char *start = FX_NEW_RAW(arena, char, text.size);
    if (!start)
        return fx_fail_memory(err);
    text.size = copy_with_plain_spaces(text, start);
    splitter s = {.path = path,
                  .next = start + (text.size >= 3 && memcmp(start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0),
                  .end = start + text.size,
                  .arena = arena,
                  .entries = out,
                  .err = err};
    if (ini_parse_stream(read_line, &s, on_entry, &s) < 0)
        return fx_fail_memory(err);
    return !s.failed;
}
