/* From argv to a request. */
#include "app/options.h"

#include <getopt.h>
#include <string.h>
#include <strings.h>

#include "app/text.h"

/* What getopt_long returns for options[0]; smaller codes are letters. */
enum { FIRST_CODE = 256, CODE_WORD = 1 };

static int index_of_code(int code)
{
    for (int i = 0; i < option_count; i++)
        if (code == FIRST_CODE + i || (options[i].letter && code == *options[i].letter))
            return i;
    return -1;
}

static bool add_word(request *r, const char *word, fx_error *err)
{
    if (r->words[1])
        return fx_fail(err, FX_BAD_ARGUMENT, "unexpected '%s' after '%s': give one file at a time",
                       word, r->words[1]);
    r->words[r->words[0] ? 1 : 0] = word;
    return true;
}

/* getopt takes an optional value only after '='; a switch also takes a following on or off. */
static const char *take_value(const option_def *o, int argc, char **argv)
{
    if (optarg)
        return optarg;
    const char *next = !o->value && optind < argc ? argv[optind] : "";
    if (strcasecmp(next, "on") != 0 && strcasecmp(next, "off") != 0)
        return "on";
    optind++;
    return next;
}

static bool take_code(request *r, int code, int argc, char **argv, fx_error *err)
{
    if (code == CODE_WORD)
        return add_word(r, optarg, err);
    if (code == ':') {
        const option_def *o = &options[index_of_code(optopt)];
        return fx_fail(err, FX_BAD_ARGUMENT, "--%s needs a value: %s", o->name, o->value);
    }
    int index = index_of_code(code);
    if (index < 0 && optopt)
        return fx_fail(err, FX_BAD_ARGUMENT, "unknown option '-%c'; see fixel --help", optopt);
    if (index < 0)
        return fx_fail(err, FX_BAD_ARGUMENT, "unknown option '%s'; see fixel --help",
                       argv[optind - 1]);
    r->given[index] = take_value(&options[index], argc, argv);
    return true;
}

bool request_parse(request *out, int argc, char **argv, fx_error *err)
{
    struct option long_options[MAX_OPTIONS + 1] = {0};
    char letters[2 * MAX_OPTIONS + 3] = "-:"; /* words come in order; we print the errors */
    for (int i = 0; i < option_count; i++) {
        const option_def *o = &options[i];
        long_options[i] = (struct option){o->name, o->value ? required_argument : optional_argument,
                                          NULL, FIRST_CODE + i};
        if (o->letter)
            append(letters, sizeof letters, "%s%s", o->letter, o->value ? ":" : "");
    }
    *out = (request){.settings = default_settings};
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, letters, long_options, NULL)) != -1;)
        if (!take_code(out, code, argc, argv, err))
            return false;
    for (int i = optind; i < argc; i++)
        if (!add_word(out, argv[i], err))
            return false;
    return request_apply(out, ~0u, &out->settings, err);
}

bool request_has(const request *r, const char *option_name)
{
    for (int i = 0; i < option_count; i++)
        if (r->given[i] && strcmp(options[i].name, option_name) == 0)
            return true;
    return false;
}

bool request_apply(const request *r, unsigned groups, settings *s, fx_error *err)
{
    for (int i = 0; i < option_count; i++) {
        const option_def *o = &options[i];
        if (!r->given[i] || !(o->group & groups))
            continue;
        fx_error cause;
        if (!option_set(o, s, r->given[i], &cause))
            return fx_fail(err, FX_BAD_ARGUMENT, "--%s '%.80s': %s", o->name, r->given[i],
                           cause.message);
        if (o->group == OPTIONS_CAMERA)
            s->shot.has_camera = true;
    }
    return true;
}
