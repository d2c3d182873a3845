/* The command line's options. One table, in options.c, drives parsing, --help and the copying of a
 * view as a command line. To add an option, add a field to `settings` and a row to that table. */
#ifndef APP_OPTIONS_H
#define APP_OPTIONS_H

#include "fixel.h"

#define MAX_OPTIONS 96
#define MAX_OPTION_TEXT 256
#define MAX_MORPH_SETTINGS 64
#define OUTSIDE_FOV 50

typedef struct morph_list {
    int count;
    fx_morph_setting items[MAX_MORPH_SETTINGS];
} morph_list;

typedef struct chosen_pixel {
    bool is_chosen;
    int x, y;
} chosen_pixel;

/* After this come the presets, each one more than its fx_quality. Only a window adapts. */
enum { QUALITY_AUTO };

typedef enum color_depth { COLOR_DEPTH_RGB888, COLOR_DEPTH_RGB565, COLOR_DEPTH_PAL8 } color_depth;

typedef struct settings {
    const fx_scene_info *scene; /* NULL until one is loaded */
    fx_shot shot;
    int width, height;
    int resolution[2]; /* of the picture in a window; 0: the window's own */
    int quality;
    color_depth color;
    fx_isa isa;
    int threads; /* 0: one for each CPU */
    int frames;  /* 0: the command's own number */
    int first_frame;
    double fps;
    const char *output;
    const char *clip_files; /* separated by commas */
    fx_technique technique;
    int knobs[FX_KNOB_COUNT];
    morph_list morphs;
    const char *sprites;
    chosen_pixel pixel;
    const char *split; /* how the look differs left of the split; NULL: there is none */
    double split_at;
    const char *stage;
    bool is_folded;
    bool in_place, compares, csv, table;
    int runs;
    bool json, stages, checksum, fullscreen, help, version;
} settings;

/* A command names the groups that it takes. */
typedef enum option_group {
    OPTIONS_SHOT = 1 << 0,
    OPTIONS_CAMERA = 1 << 1,
    OPTIONS_LOOK = 1 << 2,
    OPTIONS_MACHINE = 1 << 3,
    OPTIONS_OUTPUT = 1 << 4,
    OPTIONS_SEQUENCE = 1 << 5,
    OPTIONS_REPORT = 1 << 6,
    OPTIONS_BENCH = 1 << 7,
    OPTIONS_WINDOW = 1 << 8,
    OPTIONS_GENERAL = 1 << 9,
    OPTIONS_STEP = 1 << 16,
    OPTIONS_PIXEL = 1 << 17,
    OPTIONS_INSPECTOR = 1 << 18,
    OPTIONS_ANIMATION = 1 << 20,
    OPTIONS_COMPARE = 1 << 21,
    OPTIONS_PICTURE = OPTIONS_SHOT | OPTIONS_CAMERA | OPTIONS_LOOK | OPTIONS_STEP |
                      OPTIONS_ANIMATION, /* all that decides the bits */
    OPTIONS_DRAWING = OPTIONS_PICTURE | OPTIONS_MACHINE | OPTIONS_OUTPUT,
} option_group;

typedef struct option_def option_def;

/* One option's field within some settings. */
typedef struct option_value {
    const option_def *def;
    const settings *all;
    void *field;
} option_value;

typedef struct option_type {
    bool (*parse)(option_value v, const char *text, fx_error *err); /* says what was expected */
    void (*print)(option_value v, char *text, size_t size);         /* appends what parses to it */
} option_type;

struct option_def {
    const char *name;
    const char *value; /* its placeholder in --help; NULL: a switch, whose on|off is optional */
    option_group group;
    const option_type *type;
    size_t offset; /* of its field in `settings` */
    const char *help;
    double min, max;
    const char *(*choice)(int index); /* the names of an enum's values, then NULL */
    const char *letter;               /* its short form, if it has one */
};

extern const option_def options[];
extern const int option_count;
extern const settings default_settings;

const char *view_name(int view); /* NULL after the last */

/* The message says what was expected. */
bool option_set(const option_def *o, settings *s, const char *text, fx_error *err);

/* Writes the option's value in `s`, and tells whether that in `base` is another. */
bool option_differs(const option_def *o, const settings *s, const settings *base,
                    char value[MAX_OPTION_TEXT]);

/* A command line. Its options are kept as text, because most of their defaults come from the scene:
 * they are parsed once to check them, and again over each scene that is loaded. */
typedef struct request {
    const char *words[2]; /* those that are not options: the command and the file, or just one */
    const char *file;     /* NULL if there is none */
    const char *given[MAX_OPTIONS];
    settings settings; /* as far as they are known without a scene */
} request;

/* Fills in all but `file`, and keeps pointers into `argv`. */
bool request_parse(request *out, int argc, char **argv, fx_error *err);
bool request_has(const request *r, const char *option_name);

/* Parses the given options of `groups` into `s`. */
bool request_apply(const request *r, unsigned groups, settings *s, fx_error *err);

/* Appends " --name value" for each option that would turn the picture of `base` into that of `s`.
 */
void options_describe(const settings *s, const settings *base, char *text, size_t size);
void append_shell_word(char *text, size_t size, const char *word); /* with a space before it */

void options_print_help(unsigned groups);

/* Defined in option_types.c. Only the options of a picture are ever printed. */
void list_isas(char *text, size_t size); /* those that this CPU has */
extern const option_type option_switch, option_int, option_float, option_exposure, option_double,
    option_point, option_choice, option_text, option_hex_color, option_size, option_clip,
    option_isa, option_ambient, option_strength, option_fog, option_fog_color, option_morphs,
    option_flaws, option_outside, option_pixel;

#endif
