/* Draws a frame description: for each of its passes, jobs over clusters and then over tiles. */
#ifndef FX_RASTER_PIPELINE_H
#define FX_RASTER_PIPELINE_H

#include "raster/frame.h"

typedef struct fx_pipeline fx_pipeline;

fx_pipeline *fx_pipeline_create(const fx_renderer_desc *desc, fx_error *err);
void fx_pipeline_destroy(fx_pipeline *pipeline);
fx_isa fx_pipeline_isa(const fx_pipeline *pipeline);

/* Adds the time of each stage to `stats`. Fails only if memory runs out. */
bool fx_pipeline_draw(fx_pipeline *pipeline, const fx_frame *frame, const fx_target *target,
                      fx_stats *stats, fx_error *err);

#endif
