/* What the kinds of section are built with.
 *
 * A scene is read in three steps. Files are split into sections, which are checked against the
 * table of keys; each section's values are parsed; and each is built, after whatever it refers to.
 * A function here that returns false, NULL or FX_NONE has filled the reader's error. */
#ifndef FX_IO_SCRIPT_READER_H
#define FX_IO_SCRIPT_READER_H

#include "anim/script.h"
#include "io/script/keys.h"
#include "io/script/lines.h"
#include "io/script/words.h"

#define FX_MAX_CHAIN 64 /* of included files, parents and likes */
#define FX_MAX_SECTIONS 20000
#define FX_MAX_COPIES 100000
#define FX_MAX_SCRIPT_NODES 500000
#define FX_MAX_SHAPE_TRIANGLES 4000000
#define FX_MAX_VALUE_MB 64
#define FX_SECTION_BUCKETS 1024

typedef struct fx_node_range {
    int first, count;
} fx_node_range;

struct fx_section {
    const fx_section_kind *kind;
    const char *name; /* "" if it has none; of tags, their node's */
    const char *file;
    int line; /* 0: it is made of tags */
    fx_entries entries;
    const fx_section *like;
    void *values[FX_MAX_KEY_GROUPS]; /* for each of the kind's groups; they last with the model */
    enum { FX_UNBUILT, FX_BUILDING, FX_BUILT } state;
    int node_count;
    int *nodes;                     /* one for each copy */
    int *inner_starts, inner_count; /* of a model: where its file's nodes are, in each copy */
    fx_node_range scope;            /* of tags: the nodes that their names can mean */
    int material; /* of a material: its index plus 1, once something has used it */
    fx_section *next_in_bucket;
};

struct fx_script_reader {
    const fx_files *files;
    fx_model *model;
    fx_script *script;
    fx_error *err;
    fx_arena scratch; /* freed once the scene is read */
    int section_count, file_count, depth;
    fx_section **sections;
    fx_section *buckets[FX_SECTION_BUCKETS];
    struct {
        const char *path;
        bool is_open;
    } scene_files[FX_MAX_CHAIN];
    struct fx_prototype *prototypes;
    struct fx_mesh_variant *variants;
    int plain_material; /* its index plus 1, once something has used it */
    int flat_image;     /* likewise, of a normal map with no bumps */
    int shape_triangles;
    int64_t mote_count;
    size_t value_bytes; /* parsed so far: `like` can make them far more than the files hold */
};

/* ---- sections.c */

/* Adds the sections of a scene file and of those that it includes. */
bool fx_read_sections(fx_script_reader *reader, const char *path);

/* Checks the key against the section's kind, and takes the place of an included file's entry. */
bool fx_section_set(fx_script_reader *reader, fx_section *section, fx_entry entry);
bool fx_section_parse(fx_script_reader *reader, fx_section *section);

void *fx_section_values(const fx_section *section, const fx_key_group *group); /* or NULL */
const fx_entry *fx_section_entry(const fx_section *section, const char *key);  /* NULL: left out */

/* As fx_next_item, for a list of paths that came from `entry`. The error names no key. */
const char *fx_next_path(fx_script_reader *reader, const fx_entry *entry, const char **list);

/* NULL, with no error, if there is none. */
fx_section *fx_find_section(const fx_script_reader *reader, const fx_section_kind *kind,
                            const char *name);

/* The section called `name`, which `key` of `from` refers to. */
fx_section *fx_need_section(fx_script_reader *reader, const fx_section *from, const char *key,
                            const fx_section_kind *kind, const char *name);

/* These put the file, line and key before a new message or the reader's, and return false. With a
 * NULL key, or one that was left out, they name the section. */
FX_PRINTF(4)
bool fx_section_fail(fx_script_reader *reader, const fx_section *section, const char *key,
                     const char *format, ...);
bool fx_section_blame(fx_script_reader *reader, const fx_section *section, const char *key);
bool fx_section_over_limit(fx_script_reader *reader, const fx_section *section, const char *key,
                           int limit, const char *things);

/* ---- read_scene.c */

bool fx_section_build(fx_script_reader *reader, fx_section *section); /* unless it is built */

/* Makes an array that only this function has sized at least `wanted` long, with zeros. */
bool fx_script_extend(fx_script_reader *reader, void *array_address, int *count, int wanted,
                      size_t size);

/* Stores an item in, or appends it to, one of the script's arrays, as in (reader, move, item). */
#define FX_SCRIPT_SET(reader, name, index, type, item)                                             \
    (fx_script_extend(reader, (void *)&(reader)->script->name##s, &(reader)->script->name##_count, \
                      (index) + 1, sizeof(type)) &&                                                \
     ((reader)->script->name##s[index] = (item), true))
#define FX_SCRIPT_ADD(reader, name, item)                                                          \
    (fx_script_extend(reader, (void *)&(reader)->script->name##s, &(reader)->script->name##_count, \
                      (reader)->script->name##_count + 1, sizeof(item)) &&                         \
     ((reader)->script->name##s[(reader)->script->name##_count - 1] = (item), true))

/* ---- placement.c */

extern const fx_key_group fx_placement_keys, fx_copy_keys;
#define FX_PLACED &fx_placement_keys, &fx_copy_keys /* the last groups of a placed kind */

/* Gives the section a node for each of its copies under each copy of its parent. */
bool fx_place_section(fx_script_reader *reader, fx_section *section);

/* Appends a node that keeps its parent's time. */
int fx_script_add_node(fx_script_reader *reader, const fx_section *section, fx_node node);
bool fx_script_set_visible(fx_script_reader *reader, int node, const fx_keyed *visible);

/* The index among `nodes` of the one that `key` of `from` calls `name`. */
int fx_find_node(fx_script_reader *reader, const fx_section *from, const char *key,
                 const char *name, const fx_node *nodes, int count);

typedef struct fx_node_list {
    int count; /* at least 1 */
    const int *nodes;
} fx_node_list;

/* Every copy of what `key` of `from` calls `name`: NAME, KIND NAME or MODEL/NODE. It is built
 * first. A tag's name means a node of the same model. */
bool fx_find_nodes(fx_script_reader *reader, const fx_section *from, const char *key,
                   const char *name, fx_node_list *out);

/* ---- section_material.c */

/* The index of the material that `key` of `from` names, or of a plain one if `name` is NULL. */
int fx_use_material(fx_script_reader *reader, const fx_section *from, const char *key,
                    const char *name);

/* A copy of one of a model's materials, changed by the keys that `edit` gives. */
int fx_edit_material(fx_script_reader *reader, fx_section *edit, int original);

int fx_use_image(fx_script_reader *reader, const fx_section *from, const char *key,
                 const char *path);

/* ---- section_effects.c and section_pictures.c */

extern const fx_key_group fx_effect_group;

/* Adds the maps of a section's effects to its material. `*out` is NULL if it has no effects. */
bool fx_add_effects(fx_script_reader *reader, const fx_section *section, fx_material *material,
                    const fx_effect_keys **out);

/* The index of a new material that only holds a picture, for stages to look up. */
int fx_use_picture(fx_script_reader *reader, const fx_section *from, const char *key,
                   const char *path);

/* ---- section_model.c */

/* Builds the model that `[material MODEL/NAME]` names, and fails if it has no such material. */
bool fx_check_material_edit(fx_script_reader *reader, const fx_section *edit, const char *slash);

/* ---- section_shapes.c */

/* Appends the primitive, with tangents if its material needs them, as a mesh of its own. */
int fx_script_add_mesh(fx_script_reader *reader, const char *name, fx_primitive primitive);

/* ---- tags.c */

/* Builds the sections that the tags on these nodes ask for. They came from the file `path`. */
bool fx_apply_tags(fx_script_reader *reader, const char *path, fx_node_range nodes);

extern const fx_section_kind fx_scene_section, fx_material_section, fx_light_section,
    fx_model_section;

#endif
