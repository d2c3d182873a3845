/* Turning a node's matrix into the translation, rotation and scale that a clip can move. */
#ifndef FX_IO_PLACEMENT_H
#define FX_IO_PLACEMENT_H

#include "scene/model.h"

/* Does nothing to a node with no matrix. Shear is lost. */
void fx_decompose_node(fx_node *node);

/* Scales to unit length. Zero becomes no rotation. */
void fx_normalize_rotation(const double rotation[4], float out[4]);

#endif
