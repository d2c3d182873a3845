/* A model file that is read once and placed many times. Its meshes, materials and lights stay in
 * the scene's model, to be shared. Its nodes, skins and clips are kept aside, with nodes and skins
 * counted from 0, and each placement appends its own nodes and skins. */
#ifndef FX_IO_SCRIPT_PROTOTYPE_H
#define FX_IO_SCRIPT_PROTOTYPE_H

#include "io/script/reader.h"

/* Another file's clips, added to the model for a prototype. */
typedef struct fx_loan {
    const char *path;
    int first_clip, clip_count;
    const struct fx_loan *next;
} fx_loan;

typedef struct fx_prototype {
    const char *path;
    const char *part; /* NULL, or the name of the one node that it is cut down to */
    int node_count, skin_count, clip_count;
    fx_node *nodes;
    fx_skin *skins;
    fx_clip *clips;
    int first_material, material_count;
    int first_node, first_clip; /* of its first placement, whose nodes the model's clips name */
    const fx_loan *loans;
    struct fx_prototype *next;
} fx_prototype;

/* What a [model] section's keys `file` and `node` ask for. */
fx_prototype *fx_use_prototype(fx_script_reader *reader, const fx_section *section,
                               const char *path, const char *part);

/* A mesh for each of the prototype's nodes, given a material in place of each of its own. */
const int *fx_dress_prototype(fx_script_reader *reader, const fx_prototype *prototype,
                              const int *materials);

/* Appends a copy under `parent`, and returns its first node. */
int fx_place_prototype(fx_script_reader *reader, const fx_section *section, fx_prototype *prototype,
                       const int *meshes, int parent);

/* The prototype must have been placed. The error names no key. */
const fx_loan *fx_lend_clips(fx_script_reader *reader, fx_prototype *prototype, const char *path);

/* Takes the maps from the files' materials that nothing shows, so that none is decoded. */
bool fx_drop_unused_materials(fx_script_reader *reader);

#endif
