/* OBJ and MTL as people write them. Assimp drops an OBJ line that is indented or in capitals, takes
 * a comment or a trailing blank for part of a name, and miscounts or forgets a map's options. So it
 * is handed each statement in one plain form, and the options pass through it as part of the name.
 */
#include <stdio.h>
#include <string.h>

#include "base/letters.h"
#include "io/assimp/importer.h"
#include "io/bytes.h"
#include "io/script/keys.h"
#include "io/script/words.h"

#define OPTIONS_MARK "|"

typedef struct statement {
    char *keyword, *values, *end; /* in the text being written */
} statement;

static bool starts_as(const statement *s, const char *word)
{
    return (size_t)(s->end - s->keyword) >= strlen(word) && !memcmp(s->keyword, word, strlen(word));
}

/* Copies a line up to its comment, with no blanks at its ends and its keyword in lower case. A #
 * that is joined to a word is part of a name, as in "Material #25", where there can be one. */
static statement copy_statement(const uint8_t *in, const uint8_t *end, char *out)
{
    statement s = {.keyword = out};
    for (; in < end; in++) {
        bool is_no_break = *in == 0xc2 && in + 1 < end && in[1] == 0xa0;
        char c = is_no_break || *in == '\t' ? ' ' : (char)*in;
        in += is_no_break;
        if (c == '#' && (!s.values || *s.keyword == 'f' || *s.keyword == 'v' ||
                         (out > s.values && out[-1] == ' ' && (in + 1 == end || in[1] <= ' '))))
            break;
        if (c == ' ' && (out == s.keyword || out == s.values))
            continue;
        *out++ = s.values ? c : (char)fx_lower(c);
        s.values = s.values || c != ' ' ? s.values : out;
    }
    while (out > s.keyword && out[-1] == ' ')
        out--;
    s.values = s.values && s.values < out ? s.values : out;
    s.end = out;
    return s;
}

static void append(statement *s, const char *text, size_t size)
{
    memcpy(s->end, text, size);
    s->end += size;
}

static void set_keyword(statement *s, const char *keyword, size_t size)
{
    size_t kept = (size_t)(s->end - s->values);
    s->values = memmove(s->keyword + size, s->values, kept);
    s->end = s->values + kept;
    memcpy(s->keyword, keyword, size);
}

static void tidy_map(statement *s, bool is_from_blender)
{
    char keyword[32];
    int length =
        snprintf(keyword, sizeof keyword, "%.*s" OPTIONS_MARK,
                 (int)(s->values - s->keyword < 24 ? s->values - s->keyword : 24), s->keyword);
    if (is_from_blender && starts_as(s, "map_ns "))
        length = snprintf(keyword, sizeof keyword, "map_pr " OPTIONS_MARK);
    if (is_from_blender && (starts_as(s, "map_refl ") || starts_as(s, "refl ")))
        length = snprintf(keyword, sizeof keyword, "map_pm " OPTIONS_MARK);
    set_keyword(s, keyword, (size_t)length);
}

/* The statement grows to three times its length at most. */
static void tidy_material_statement(statement *s, bool is_from_blender)
{
    size_t size = (size_t)(s->end - s->values);
    if (!size)
        return;
    if (starts_as(s, "ka ")) {
        s->end = s->keyword;
    } else if (starts_as(s, "newmtl ")) {
        static const char mark[] = "\nKa 1 1 1"; /* for fx_mtl_defines */
        append(s, mark, sizeof mark - 1);
    } else if (starts_as(s, "map_") || starts_as(s, "bump ") || starts_as(s, "norm ") ||
               starts_as(s, "refl ")) {
        tidy_map(s, is_from_blender);
    } else if (*s->keyword == 'k' && !memchr(s->values, ' ', size)) {
        append(s, s->values - 1, size + 1); /* one number is a grey */
        append(s, s->values - 1, size + 1);
    } else if (*s->keyword == 'p' || *s->keyword == 't') {
        *s->keyword = *s->keyword == 'p' ? 'P' : 'T';
    }
}

/* The length, with its line feed, of a vertex or a face that is plain already, or else 0. */
static size_t plain_length(const uint8_t *line, size_t most)
{
    enum { LONGEST = 256 }; /* a file with bare CRs is not searched to its end for each line */
    const uint8_t *end =
        *line == 'v' || *line == 'f' ? memchr(line, '\n', most < LONGEST ? most : LONGEST) : NULL;
    if (!end)
        return 0;
    size_t length = (size_t)(end - line), before_cr = length - (end[-1] == '\r');
    unsigned is_odd = 0;
    for (size_t i = 0; i < before_cr; i++)
        is_odd |= (unsigned)((uint8_t)(line[i] - ' ') > '~' - ' ') | (line[i] == '#');
    return is_odd ? 0 : length + 1;
}

uint8_t *fx_tidy_wavefront(fx_bytes text, bool is_mtl, size_t *size)
{
    size_t growth = is_mtl ? 3 : 1;
    char *start = text.size < SIZE_MAX / growth - 1 ? malloc((text.size + 1) * growth) : NULL;
    if (!start)
        return NULL;
    bool is_from_blender = fx_starts_with(text, "# Blender");
    char *out = start;
    for (size_t at = 0, end = 0; at < text.size; at = ++end) {
        size_t plain = plain_length(text.data + at, text.size - at);
        if (plain) {
            memcpy(out, text.data + at, plain);
            out += plain;
            end += plain - 1;
            continue;
        }
        while (end < text.size && text.data[end] != '\n' && text.data[end] != '\r')
            end++;
        statement s = copy_statement(text.data + at, text.data + end, out);
        if (is_mtl)
            tidy_material_statement(&s, is_from_blender);
        if (s.end > s.keyword)
            *s.end++ = '\n';
        out = s.end;
    }
    *size = (size_t)(out - start);
    return (uint8_t *)start;
}

/* Assimp makes up a material for any name that the OBJ uses, with a black ambient colour. */
bool fx_mtl_defines(const importer *im, const struct aiMaterial *material)
{
    ai_real ambient[4] = {0};
    im->aiGetMaterialFloatArray(material, AI_MATKEY_COLOR_AMBIENT, ambient, &(unsigned){4});
    return ambient[0] > 0;
}

/* ---- A map's options */

/* The last word is never taken, since it is the file's name. */
static bool take_word(const char **text, char word[static 32])
{
    size_t length = strcspn(*text, " ");
    if (!(*text)[length] || length >= 32)
        return false;
    snprintf(word, 32, "%.*s", (int)length, *text);
    *text += length + strspn(*text + length, " ");
    return true;
}

static void take_numbers(const char **text, int most, double *out)
{
    static const fx_key number = {.type = FX_KEY_NUMBER, .low = -FX_LARGEST, .high = FX_LARGEST};
    char word[32];
    const char *rest = *text;
    fx_error ignored;
    double value;
    for (int i = 0; i < most && take_word(&rest, word); i++, *text = rest) {
        if (!fx_parse_value(&number, word, &value, NULL, &ignored))
            return;
        out[i] = value;
    }
}

static bool take_option(const char **text, mtl_options *out)
{
    char option[32], word[32];
    const char *rest = *text;
    if (*rest != '-' || !take_word(&rest, option))
        return false;
    double unused[3];
    if (fx_same_name(option, "-s"))
        take_numbers(&rest, 3, out->scale);
    else if (fx_same_name(option, "-o"))
        take_numbers(&rest, 3, out->offset);
    else if (fx_same_name(option, "-bm"))
        take_numbers(&rest, 1, &out->strength);
    else if (fx_same_name(option, "-t") || fx_same_name(option, "-mm"))
        take_numbers(&rest, 3, unused);
    else if (!take_word(&rest, word)) /* each of the others has one value */
        return false;
    else if (fx_same_name(option, "-clamp"))
        out->is_clamped = fx_same_name(word, "on");
    *text = rest;
    return true;
}

mtl_options fx_take_mtl_options(struct aiString *name)
{
    mtl_options options = {.scale = {1, 1, 1}, .strength = 1};
    if (*name->data != *OPTIONS_MARK)
        return options;
    const char *rest = name->data + 1;
    while (take_option(&rest, &options))
        continue;
    size_t length = strlen(rest);
    if (length > 2 && *rest == '"' && rest[length - 1] == '"')
        rest++, length -= 2;
    memmove(name->data, rest, length);
    name->data[length] = '\0';
    return options;
}
