/* Draws a snapshot: describes it in integers, and runs the pipeline on the description. */
#ifndef FX_SCENE_PAINTER_H
#define FX_SCENE_PAINTER_H

#include "scene/snapshot.h"

typedef struct fx_painter fx_painter;

fx_painter *fx_painter_create(const fx_renderer_desc *desc, fx_error *err);
void fx_painter_destroy(fx_painter *painter);
fx_isa fx_painter_isa(const fx_painter *painter);

struct fx_editor;
void fx_painter_set_editor(fx_painter *painter, struct fx_editor *editor); /* NULL: none */

/* Checks the camera, the look and the target, and adds what the frame cost to `stats`.
 * `look->floor` is not its business: a floor is one more instance. */
bool fx_paint(fx_painter *painter, const fx_snapshot *snapshot, const fx_camera *camera,
              const fx_look *look, const fx_target *target, fx_stats *stats, fx_error *err);

#endif
