/* Bringing what a file holds into the form that fx_model promises. */
#ifndef FX_IO_NORMALIZE_H
#define FX_IO_NORMALIZE_H

#include "scene/model.h"

/* Replaces a matrix, if there is one, by the three parts that a clip can move. Shear is lost. */
void fx_decompose_node(fx_node *node);

/* Scales to unit length. Zero becomes no rotation. */
void fx_normalize_rotation(const double rotation[4], float out[4]);

/* Makes each vertex's weights sum to 1; one with none follows its first joint. A joint with no
 * weight becomes joint 0. Returns the highest joint, or FX_NONE if a warning found no memory. */
int fx_normalize_weights(fx_primitive *primitive, fx_model *model);

#endif
