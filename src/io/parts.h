/* Reads meshes and lights that a program has built in memory. */
#ifndef FX_IO_PARTS_H
#define FX_IO_PARTS_H

#include "scene/model.h"

/* Fills an empty model with a node for each mesh, and then one for each light. */
bool fx_read_parts(const fx_parts_desc *desc, fx_model *model, fx_error *err);

#endif
