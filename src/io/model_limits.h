/* What a model may ask for, beyond the limits in scene/model.h. docs/models.md lists them all. */
#ifndef FX_IO_MODEL_LIMITS_H
#define FX_IO_MODEL_LIMITS_H

#include "scene/model.h"

enum {
    FX_MAX_NODES = 1000000,
    FX_MAX_MATERIALS = 100000,
    FX_MAX_FILES = 8192,         /* images, and likewise buffer files */
    FX_MAX_ELEMENTS = 100000000, /* vertices, indices or keys in one array */
    FX_MAX_INFLUENCES = 256,     /* joints a vertex */
    FX_MAX_JSON_VALUES = 10000000,

    /* With every instance counted. */
    FX_MAX_DRAWS = 1000000,
    FX_MAX_DRAWN_TRIANGLES = 50000000,
    FX_MAX_DRAWN_CONTROLS = 4000000, /* joints and morph weights */

    /* Decoded data may take a fixed allowance, and then so much for each byte of input. */
    FX_FREE_BYTES = 256 << 20,
    FX_BYTES_A_BYTE = 32,
    FX_FREE_TEXELS = 128 << 20,
    FX_TEXELS_A_BYTE = 64,
};

/* Checks what the nodes from `first_node` on would draw. */
bool fx_check_instances(const fx_model *model, int first_node, fx_error *err);

#endif
