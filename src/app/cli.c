#include "app/commands.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "app/inspector/inspector.h"
#include "app/tour/tour.h"

enum { EXIT_OK, EXIT_BAD_INPUT, EXIT_BAD_COMMAND_LINE };

typedef enum file_use { FILE_NONE, FILE_OPTIONAL, FILE_REQUIRED } file_use;

typedef struct command {
    const char *name;
    const char *usage;
    const char *summary;
    file_use file;
    unsigned groups;
    bool (*run)(const request *r, fx_error *err);
} command;

/* The first is the one that runs when none is named. */
static const command commands[] = {
    {"view", "[FILE]", "open a window; with no FILE, play the tour", FILE_OPTIONAL,
     OPTIONS_DRAWING | OPTIONS_WINDOW, command_view},
    {"render", "render FILE -o OUT.png", "draw a frame, or a sequence of them", FILE_REQUIRED,
     OPTIONS_DRAWING | OPTIONS_SEQUENCE, command_render},
    {"bench", "bench [FILE]", "time frames; with no FILE, the whole tour", FILE_OPTIONAL,
     OPTIONS_DRAWING | OPTIONS_SEQUENCE | OPTIONS_REPORT | OPTIONS_BENCH, command_bench},
    {"compare", "compare [FILE]", "play a clip by five techniques, side by side", FILE_OPTIONAL,
     OPTIONS_DRAWING | OPTIONS_WINDOW | OPTIONS_REPORT | OPTIONS_COMPARE, command_compare},
    {"inspect", "inspect [FILE]", "open the window on a frame's insides", FILE_OPTIONAL,
     OPTIONS_DRAWING | OPTIONS_WINDOW | OPTIONS_PIXEL | OPTIONS_INSPECTOR, command_inspect},
    {"explain", "explain FILE --pixel X,Y", "how one pixel got its colour", FILE_REQUIRED,
     OPTIONS_DRAWING | OPTIONS_SEQUENCE | OPTIONS_REPORT | OPTIONS_PIXEL, command_explain},
    {"info", "info FILE", "what a file holds, and what of it is ignored", FILE_REQUIRED,
     OPTIONS_REPORT | OPTIONS_MACHINE, command_info},
    {"scenes", "scenes", "list the built-in scenes", FILE_NONE, 0, command_scenes},
};

static const command *find_command(const char *name)
{
    for (int i = 0; name && i < COUNT_OF(commands); i++)
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    return NULL;
}

static void print_help(const command *only)
{
    if (!only)
        puts("Fixel, a fixed-point SIMD software renderer.\n");
    puts("Usage:");
    for (const command *c = commands; c < commands + COUNT_OF(commands); c++)
        if (!only || c == only)
            printf("  fixel %-24s %s\n", c->usage, c->summary);
    puts("\nFILE is a model, a scene file (.ini), or the name of a built-in scene.");
    options_print_help(only ? only->groups | OPTIONS_GENERAL : ~0u);
    if (only && (only->groups & OPTIONS_WINDOW))
        viewer_print_keys(only->run == command_inspect ? &inspector_mode.keys
                          : only->run == command_view  ? &tour_guide.keys
                                                       : NULL);
}

static void print_version(void)
{
    char isas[200];
    list_isas(isas, sizeof isas);
    printf("fixel %s\ninstruction sets: %s\n", FX_VERSION, isas);
}

static bool check_request(const command *c, const request *r, fx_error *err)
{
    if (c->file == FILE_REQUIRED && !r->file)
        return fx_fail(err, FX_BAD_ARGUMENT, "no file given; usage: fixel %s", c->usage);
    if (c->file == FILE_NONE && r->file)
        return fx_fail(err, FX_BAD_ARGUMENT, "%s takes no file, but got '%s'", c->name, r->file);
    for (int i = 0; i < option_count; i++)
        if (r->given[i] && !(options[i].group & (c->groups | OPTIONS_GENERAL)))
            return fx_fail(err, FX_BAD_ARGUMENT, "%s does not take --%s; see fixel %s --help",
                           c->name, options[i].name, c->name);
    return true;
}

static bool run(int argc, char **argv, fx_error *err)
{
    request r;
    if (!request_parse(&r, argc, argv, err))
        return false;
    const command *named = find_command(r.words[0]);
    if (r.settings.help || r.settings.version) {
        r.settings.help ? print_help(named) : print_version();
        return true;
    }
    if (!named && r.words[1])
        return fx_fail(err, FX_BAD_ARGUMENT, "unknown command '%s'; see fixel --help", r.words[0]);
    r.file = r.words[named ? 1 : 0];
    const command *c = named ? named : &commands[0];
    return check_request(c, &r, err) && c->run(&r, err);
}

static bool flush_standard_output(fx_error *err)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           fx_fail(err, FX_WRITE_FAILED, "standard output: cannot write: %s", strerror(errno));
}

int cli_main(int argc, char **argv)
{
    fx_error err;
    if (run(argc, argv, &err) && flush_standard_output(&err))
        return EXIT_OK;
    report("%s", err.message);
    return err.status == FX_BAD_ARGUMENT ? EXIT_BAD_COMMAND_LINE : EXIT_BAD_INPUT;
}
