/* A small .glb that uses nearly every part of glTF, and ways to vary it. */
#ifndef FX_TESTS_GLTF_SAMPLE_H
#define FX_TESTS_GLTF_SAMPLE_H

#include "scene/model.h"
#include "tests/support/memory_files.h"

/* In JSON given to these, an apostrophe stands for a double quote. */

/* `edits` are pairs of a text in the sample's JSON and its replacement, and then NULL. */
byte_buffer sample_json(const char *const *edits);
byte_buffer sample_binary(void);
fx_bytes sample_png(const byte_buffer *binary); /* the part of it that is an image */
byte_buffer sample_glb(const char *const *edits);
#define EDITS(...) ((const char *const[]){__VA_ARGS__, NULL})

byte_buffer pack_glb(const char *json, fx_bytes binary);

/* Reads `file` as "folder/sample.glb", and then frees it. */
bool read_glb(byte_buffer file, fx_model *model, fx_error *err);

#endif
