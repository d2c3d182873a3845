/* Loading and drawing through the public interface, in one call each. */
#ifndef FX_TESTS_DRAWING_H
#define FX_TESTS_DRAWING_H

#include "platform/threads.h"
#include "tests/support/memory_files.h"

/* Loads the disk's first file, and checks that all are released. NULL: see `err`. */
fx_scene *load_first(memory_disk *disk, fx_error *err);

/* A .glb whose mesh 0 is a triangle. `nodes` are its "scenes" and "nodes", as pack_glb takes them.
 */
fx_scene *load_triangle(const float corners[9], const char *nodes, fx_error *err);

/* With a renderer of its own. A failure fails the test. */
fx_stats draw_once(const fx_renderer_desc *desc, const fx_scene *scene, const fx_shot *shot,
                   const fx_target *target);

/* for (renderer_walk w = {0}; next_renderer(&w);) visits each instruction set that this CPU has, on
 * three threads. Compare each with PLAIN_RENDERER, which has one. */
typedef struct renderer_walk {
    fx_renderer_desc desc;
    thread_pool *pool;
} renderer_walk;

bool next_renderer(renderer_walk *walk);
#define PLAIN_RENDERER (&(const fx_renderer_desc){.isa = FX_ISA_SCALAR})

void assert_same_bits_everywhere(const fx_scene *scene, const fx_shot *shot, int width, int height);

#endif
