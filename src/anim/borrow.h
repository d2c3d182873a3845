/* Clips that come in a file of their own, as Mixamo delivers them. */
#ifndef FX_ANIM_BORROW_H
#define FX_ANIM_BORROW_H

#include "scene/model.h"

/* Appends copies of `other`'s clips to `model`, moving the nodes of the same names in the range
 * given. Failing an exact match, letter case and a prefix such as "mixamorig:" are overlooked. A
 * clip with no useful name is named after `path`, the other file. */
bool fx_borrow_clips(fx_model *model, int first_node, int node_count, const fx_model *other,
                     const char *path, fx_error *err);

#endif
