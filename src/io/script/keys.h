/* The table of keys, which drives the parser, the tags in glTF and the reference page.
 *
 * To add a key, give its group's struct a field and the group a line. To add a kind of section,
 * write a file like section_light.c and name the kind in kinds.c. Then run `make reference`.
 * Users keep their files, so a key that has been released keeps its meaning and its default. */
#ifndef FX_IO_SCRIPT_KEYS_H
#define FX_IO_SCRIPT_KEYS_H

#include "anim/keyed.h"
#include "base/arena.h"
#include "base/error.h"

#define FX_SCRIPT_VERSION 1
#define FX_MAX_KEY_GROUPS 12
#define FX_MAX_LIST_POINTS 1024

typedef struct fx_numbers {
    int count; /* of pairs or points */
    const double *values;
} fx_numbers;

typedef enum fx_key_type {
    FX_KEY_SWITCH,       /* bool */
    FX_KEY_INTEGER,      /* int */
    FX_KEY_INTEGERS,     /* int[3] */
    FX_KEY_NUMBER,       /* double */
    FX_KEY_PAIR,         /* double[2] */
    FX_KEY_VECTOR,       /* double[3] */
    FX_KEY_COLOR,        /* double[3], linear */
    FX_KEY_KEYED_SWITCH, /* fx_keyed, as are the next four */
    FX_KEY_KEYED_NUMBER,
    FX_KEY_KEYED_VECTOR,
    FX_KEY_KEYED_SPLINE, /* a vector that curves through its keys unless told not to */
    FX_KEY_KEYED_COLOR,
    FX_KEY_PAIRS,  /* fx_numbers */
    FX_KEY_POINTS, /* fx_numbers */
    FX_KEY_CHOICE, /* int: an index into the choices */
    FX_KEY_TEXT,   /* const char *, or NULL if it is left out, as are the next two */
    FX_KEY_NAME,   /* of a section */
    FX_KEY_PATH,   /* already resolved from the file that held it */
} fx_key_type;

static inline bool fx_is_keyed(fx_key_type type)
{
    return type >= FX_KEY_KEYED_SWITCH && type <= FX_KEY_KEYED_COLOR;
}

typedef struct fx_key {
    const char *name;
    size_t offset;
    fx_key_type type;
    const char *fallback; /* as a user would write it; "": the field stays zero; or FX_REQUIRED */
    double low, high;
    const char *choices; /* words with one space between them */
    const char *help;
} fx_key;

#define FX_REQUIRED NULL
#define FX_LARGEST 1e9
#define FX_TINY 1e-6
#define FX_RANGE(low, high) low, high, NULL
#define FX_ANY FX_RANGE(-FX_LARGEST, FX_LARGEST)
#define FX_NOT_NEGATIVE FX_RANGE(0, FX_LARGEST)
#define FX_POSITIVE FX_RANGE(FX_TINY, FX_LARGEST)
#define FX_UNIT FX_RANGE(0, 1)
#define FX_ONE_OF(words) 0, 0, words

/* After the fallback come the limits, as one of the macros above, and a sentence of help. A key is
 * named as its field is. */
#define FX_KEY(owner, field, type, fallback, ...)                                                  \
    {                                                                                              \
#field, offsetof(owner, field), FX_KEY_##type, fallback, __VA_ARGS__                       \
    }

/* Keys that fill one struct. */
typedef struct fx_key_group {
    const char *title; /* if several kinds share the group: its heading in the reference */
    size_t size;
    const fx_key *keys;
    int key_count;
} fx_key_group;

#define FX_KEY_GROUP(title, owner, keys)                                                           \
    {                                                                                              \
        title, sizeof(owner), keys, sizeof(keys) / sizeof(fx_key)                                  \
    }

typedef struct fx_script_reader fx_script_reader;
typedef struct fx_section fx_section;

typedef struct fx_section_kind {
    const char *name, *help;
    /* The first is the kind's own. With FX_PLACED among them, the section is given its nodes before
     * `build` is called. */
    const fx_key_group *groups[FX_MAX_KEY_GROUPS];
    bool is_single; /* it has no name, and a scene has one at most */
    /* A glTF node with this tag, or with a tag KIND.KEY, becomes such a section, which has that
     * node as its only one. The tag's own value sets `tag_key`. */
    const char *tag, *tag_key;
    /* Called once. May be NULL. It adds to the model and the script. */
    bool (*build)(fx_script_reader *reader, fx_section *section);
    /* Likewise, once every section is built: for those that may refer to each other. */
    bool (*link)(fx_script_reader *reader, fx_section *section);
} fx_section_kind;

extern const fx_section_kind *const fx_section_kinds[]; /* ends with NULL */

/* Parses `text` into the key's field of `values`. The message in `err` names no place. */
bool fx_parse_value(const fx_key *key, const char *text, void *values, fx_arena *arena,
                    fx_error *err);

#endif
