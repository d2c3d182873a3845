/* The text on the right of an equals sign.
 *
 *     keyed    = [value | keyframe...] modifier...
 *     keyframe = value "at" time [ease]
 *     modifier = "loop" | "pingpong" | "spline" | "linear" | "spin" value
 *              | "sway" value "every" seconds ["phase" n] | "flicker" value "every" seconds ["seed"
 * n]
 *
 * Commas are there for the reader, and count as spaces except in a list of points. */
#include "io/script/keys.h"
#include "io/script/words.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_WORD = 63 };

typedef struct scanner {
    const fx_key *key;
    const char *rest;
    char word[LONGEST_WORD + 1]; /* the next one; "" at the end */
    bool follows_comma;
    bool is_too_long;
    fx_arena *arena;
    fx_error *err;
} scanner;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static void advance(scanner *s)
{
    s->follows_comma = false;
    for (; fx_is_blank(*s->rest) || *s->rest == ','; s->rest++)
        s->follows_comma |= *s->rest == ',';
    size_t length = *s->rest == '*' ? 1 : strcspn(s->rest, " \t,*");
    size_t kept = length < LONGEST_WORD ? length : LONGEST_WORD;
    memcpy(s->word, s->rest, kept);
    s->word[kept] = '\0';
    s->is_too_long = length > kept;
    s->rest += length;
}

static bool take_word(scanner *s, const char *word)
{
    bool is_next = fx_same_name(s->word, word);
    if (is_next)
        advance(s);
    return is_next;
}

static bool fail_expecting(const scanner *s, const char *wanted)
{
    if (!s->word[0])
        return fx_fail(s->err, FX_BAD_INPUT, "expected %s, but the value ends", wanted);
    return fx_fail(s->err, FX_BAD_INPUT, "expected %s, not '%s'", wanted, s->word);
}

/* The index of the scanner's word among `choices`, or -1. */
static int take_choice(scanner *s, const char *choices, fx_speller *speller)
{
    scanner choice = {.rest = choices};
    for (int index = 0; advance(&choice), choice.word[0]; index++) {
        if (take_word(s, choice.word))
            return index;
        if (speller)
            fx_speller_offer(speller, choice.word);
    }
    return -1;
}

static bool at_number(const scanner *s)
{
    return s->word[0] && strchr("+-.0123456789", s->word[0]);
}

/* strtod wants the locale's decimal point, so it is given none: 1.25 is passed as 125e-2. */
static bool word_to_number(const char *word, double *out)
{
    char plain[LONGEST_WORD + 16];
    int length = 0, digits = 0;
    long exponent = 0;
    if (*word == '+' || *word == '-')
        plain[length++] = *word++;
    for (bool after_point = false; is_digit(*word) || (*word == '.' && !after_point); word++) {
        after_point |= *word == '.';
        if (*word != '.') {
            plain[length++] = *word;
            digits++;
            exponent -= after_point;
        }
    }
    if ((*word == 'e' || *word == 'E') && is_digit(word[1 + (word[1] == '-' || word[1] == '+')])) {
        char *end;
        exponent += fx_round_within((double)strtol(word + 1, &end, 10), -9999, 9999);
        word = end;
    }
    snprintf(plain + length, sizeof plain - (size_t)length, "e%ld", exponent);
    *out = strtod(plain, NULL);
    return digits > 0 && !*word;
}

static bool check_range(const scanner *s, double value, double low, double high, const char *word)
{
    if (value >= low && value <= high)
        return true;
    double limit = value < low ? low : high;
    if (limit == FX_TINY)
        return fx_fail(s->err, FX_BAD_INPUT, "%s is too small: it must be above 0", word);
    return fx_fail(s->err, FX_BAD_INPUT, "%s is out of range: the %s is %.10g", word,
                   value < low ? "least" : "most", limit);
}

static bool take_number(scanner *s, double low, double high, double *out)
{
    if (s->is_too_long || !word_to_number(s->word, out))
        return fail_expecting(s, "a number");
    if (s->rest[0] == ',' && is_digit(s->rest[1])) {
        int digits = (int)strspn(s->rest + 1, "0123456789");
        return fx_fail(s->err, FX_BAD_INPUT,
                       "'%s,%.*s' looks like a decimal comma: write a point for a fraction, or a "
                       "space between two numbers",
                       s->word, digits < 20 ? digits : 20, s->rest + 1);
    }
    if (!check_range(s, *out, low, high, s->word))
        return false;
    advance(s);
    return true;
}

static bool take_integer(scanner *s, double low, double high, int *out)
{
    scanner before = *s;
    double value = 0;
    if (!take_number(s, low, high, &value))
        return false;
    *out = (int)value;
    return value == *out || fail_expecting(&before, "a whole number");
}

/* `width` numbers, or one that stands for them all. */
static bool take_numbers(scanner *s, int width, double low, double high, double *out)
{
    int count = 0;
    do {
        if (!take_number(s, low, high, &out[count++]))
            return false;
    } while (count < width && at_number(s));
    if (count != 1 && count != width)
        return fx_fail(s->err, FX_BAD_INPUT, "expected %d numbers, or one for all, not %d", width,
                       count);
    for (; count < width; count++)
        out[count] = out[0];
    return true;
}

static bool take_color(scanner *s, double low, double out[3])
{
    const char *hex = s->word + (s->word[0] == '#');
    bool is_hex = strlen(hex) == 6 && strspn(hex, "0123456789abcdefABCDEF") == 6;
    if (is_hex) {
        unsigned long bits = strtoul(hex, NULL, 16);
        for (int k = 0; k < 3; k++) {
            double encoded = (double)(bits >> (16 - 8 * k) & 0xff) / 255;
            out[k] = encoded * encoded;
        }
        advance(s);
    } else if (!at_number(s)) {
        return fail_expecting(s, "a colour, as #rrggbb or three numbers");
    } else if (!take_numbers(s, 3, low, s->key->high, out)) {
        return false;
    }
    double factor = 1;
    if (take_word(s, "*") && !take_number(s, 0, FX_LARGEST, &factor))
        return false;
    for (int k = 0; k < 3; k++) {
        out[k] *= factor;
        if (!check_range(s, out[k], low, s->key->high, "the colour"))
            return false;
    }
    return true;
}

static bool take_switch(scanner *s, bool *out)
{
    int choice = take_choice(s, "off on no yes false true 0 1", NULL);
    *out = choice % 2 == 1;
    return choice >= 0 || fail_expecting(s, "on or off");
}

/* One value of a keyed key. An amount that is added to it may be of either sign. */
static bool take_sample(scanner *s, bool is_amount, double out[3])
{
    double low = is_amount ? -FX_LARGEST : s->key->low;
    double high = is_amount ? FX_LARGEST : s->key->high;
    if (s->key->type == FX_KEY_KEYED_COLOR)
        return take_color(s, low, out);
    if (s->key->type != FX_KEY_KEYED_SWITCH || is_amount) {
        bool is_vector = s->key->type == FX_KEY_KEYED_VECTOR || s->key->type == FX_KEY_KEYED_SPLINE;
        return take_numbers(s, is_vector ? 3 : 1, low, high, out);
    }
    bool is_on, ok = take_switch(s, &is_on);
    out[0] = is_on;
    return ok;
}

#define EASES "ease-in ease-out ease step" /* in fx_ease's order */
#define MODIFIERS "spin sway flicker loop pingpong spline linear"
enum { LOOP = FX_FLICKER + 1, PINGPONG, SPLINE, LINEAR };

static bool take_keyframe(scanner *s, const double value[3], fx_motion *motion)
{
    fx_keyframe key = {.value = {value[0], value[1], value[2]}};
    scanner at_time = *s;
    if (!take_number(s, -FX_LARGEST, FX_LARGEST, &key.time))
        return false;
    if (motion->key_count && key.time < motion->keys[motion->key_count - 1].time)
        return fx_fail(s->err, FX_BAD_INPUT, "the key at %s is earlier than the one before it",
                       at_time.word);
    key.ease = (fx_ease)(take_choice(s, EASES, NULL) + 1);
    if (s->key->type == FX_KEY_KEYED_SWITCH)
        key.ease = FX_EASE_STEP;
    motion->keys = fx_arena_grow(s->arena, motion->keys, (size_t)motion->key_count, sizeof key);
    if (!motion->keys)
        return fx_fail_memory(s->err);
    motion->keys[motion->key_count++] = key;
    return true;
}

static bool take_wobble(scanner *s, fx_wobble_kind kind, fx_motion *motion)
{
    fx_wobble wobble = {.kind = kind};
    int seed = 0;
    if (motion->wobble_count == FX_MAX_WOBBLES)
        return fx_fail(s->err, FX_OVER_LIMIT, "more than %d spins, sways and flickers",
                       FX_MAX_WOBBLES);
    if (!take_sample(s, true, wobble.amount))
        return false;
    if (kind != FX_SPIN && !take_word(s, "every"))
        return fail_expecting(s, "'every' and a period in seconds");
    if ((kind != FX_SPIN && !take_number(s, FX_TINY, FX_LARGEST, &wobble.period)) ||
        (kind == FX_SWAY && take_word(s, "phase") &&
         !take_number(s, -FX_LARGEST, FX_LARGEST, &wobble.phase)) ||
        (kind == FX_FLICKER && take_word(s, "seed") && !take_integer(s, 0, FX_LARGEST, &seed)))
        return false;
    wobble.seed = (uint32_t)seed;
    motion->wobbles =
        fx_arena_grow(s->arena, motion->wobbles, (size_t)motion->wobble_count, sizeof wobble);
    if (!motion->wobbles)
        return fx_fail_memory(s->err);
    motion->wobbles[motion->wobble_count++] = wobble;
    return true;
}

static bool take_modifier(scanner *s, fx_motion *motion)
{
    fx_speller speller = {.word = s->word};
    int modifier = take_choice(s, MODIFIERS, &speller);
    if (modifier < 0) {
        if (at_number(s))
            return fx_fail(s->err, FX_BAD_INPUT, "'%s' is one number too many", s->word);
        scanner rest = *s;
        if (take_choice(&rest, EASES " at every phase seed", &speller) >= 0)
            return fx_fail(s->err, FX_BAD_INPUT, "'%s' is out of place", s->word);
        return fx_fail(s->err, FX_BAD_INPUT, "unknown word '%s'%s", s->word, speller.hint);
    }
    if (modifier <= FX_FLICKER)
        return take_wobble(s, (fx_wobble_kind)modifier, motion);
    if (modifier >= SPLINE)
        motion->is_spline = modifier == SPLINE;
    else
        motion->looping = modifier == LOOP ? FX_PLAY_LOOP : FX_PLAY_PINGPONG;
    return motion->key_count > 0 ||
           fx_fail(s->err, FX_BAD_INPUT, "there are no keys, such as '0 at 0, 1 at 2', to follow");
}

/* Whether a value comes next, rather than a word that is spelt rightly or wrongly. */
static bool at_sample(const scanner *s)
{
    scanner ahead = *s;
    double ignored[3];
    ahead.err = NULL;
    return at_number(s) || s->word[0] == '#' || take_sample(&ahead, false, ignored);
}

static bool take_keys(scanner *s, fx_keyed *out, fx_motion *motion)
{
    bool takes_numbers = s->key->type != FX_KEY_KEYED_COLOR && s->key->type != FX_KEY_KEYED_SWITCH;
    scanner ahead = *s;
    if (take_choice(&ahead, MODIFIERS, NULL) >= 0 || (takes_numbers && *s->rest && !at_number(s)))
        return true; /* the default stays */
    do {
        double value[3] = {0};
        if (!take_sample(s, false, value))
            return false;
        if (motion->key_count == 0)
            memcpy(out->value, value, sizeof value);
        if (!take_word(s, "at"))
            return motion->key_count == 0 || fail_expecting(s, "'at' and a time");
        if (!take_keyframe(s, value, motion))
            return false;
    } while (at_sample(s));
    return true;
}

static bool take_keyed(scanner *s, fx_keyed *out)
{
    fx_motion motion = {.is_spline = s->key->type == FX_KEY_KEYED_SPLINE,
                        .is_color = s->key->type == FX_KEY_KEYED_COLOR,
                        .low = s->key->low,
                        .high = s->key->high};
    if (!take_keys(s, out, &motion))
        return false;
    while (s->word[0])
        if (!take_modifier(s, &motion))
            return false;
    if (motion.key_count < 2 && motion.wobble_count == 0)
        return true;
    fx_motion *kept = FX_NEW(s->arena, fx_motion, 1);
    if (!kept)
        return fx_fail_memory(s->err);
    *kept = motion;
    out->motion = kept;
    return true;
}

static bool take_list(scanner *s, int width, fx_numbers *out)
{
    double *values = NULL;
    int count = 0, since_comma = 0;
    for (; s->word[0]; count++, since_comma++) {
        if (count == width * FX_MAX_LIST_POINTS)
            return fx_fail(s->err, FX_OVER_LIMIT, "more than %d points", FX_MAX_LIST_POINTS);
        /* A comma after every number says nothing; else they must fall between points. */
        if (s->follows_comma && since_comma != 1 && count % width != 0)
            break;
        since_comma = s->follows_comma ? 0 : since_comma;
        values = fx_arena_grow(s->arena, values, (size_t)count, sizeof *values);
        if (!values)
            return fx_fail_memory(s->err);
        if (!take_number(s, s->key->low, s->key->high, &values[count]))
            return false;
    }
    *out = (fx_numbers){count / width, values};
    return count % width == 0 || fx_fail(s->err, FX_BAD_INPUT, "point %d does not have %d numbers",
                                         (count - since_comma) / width + 1, width);
}

static bool take_integers(scanner *s, int out[3])
{
    for (int k = 0; k < 3; k++)
        if (!take_integer(s, s->key->low, s->key->high, &out[k]))
            return false;
    return true;
}

static bool take_one_of(scanner *s, int *out)
{
    fx_speller speller = {.word = s->word};
    *out = take_choice(s, s->key->choices, &speller);
    return *out >= 0 || fx_fail(s->err, FX_BAD_INPUT, "'%s' is not one of: %s%s", s->word,
                                s->key->choices, speller.hint);
}

static bool take_value(scanner *s, void *field)
{
    const fx_key *key = s->key;
    switch (key->type) {
    case FX_KEY_SWITCH:
        return take_switch(s, field);
    case FX_KEY_INTEGER:
        return take_integer(s, key->low, key->high, field);
    case FX_KEY_INTEGERS:
        return take_integers(s, field);
    case FX_KEY_NUMBER:
    case FX_KEY_PAIR:
    case FX_KEY_VECTOR:
        return take_numbers(s, (int)key->type - FX_KEY_NUMBER + 1, key->low, key->high, field);
    case FX_KEY_COLOR:
        return take_color(s, key->low, field);
    case FX_KEY_PAIRS:
    case FX_KEY_POINTS:
        return take_list(s, key->type == FX_KEY_PAIRS ? 2 : 3, field);
    case FX_KEY_CHOICE:
        return take_one_of(s, field);
    default:
        return take_keyed(s, field);
    }
}

bool fx_parse_value(const fx_key *key, const char *text, void *values, fx_arena *arena,
                    fx_error *err)
{
    void *field = (char *)values + key->offset;
    if (!*text)
        return fx_fail(err, FX_BAD_INPUT, "the value is missing");
    if (key->type >= FX_KEY_TEXT) {
        const char **out = field;
        *out = fx_arena_strdup(arena, text);
        return *out || fx_fail_memory(err);
    }
    scanner s = {.key = key, .rest = text, .arena = arena, .err = err};
    advance(&s);
    if (!take_value(&s, field))
        return false;
    if (fx_same_name(s.word, "at"))
        return fx_fail(err, FX_BAD_INPUT, "this cannot change over time");
    return !s.word[0] || fail_expecting(&s, "nothing more");
}
