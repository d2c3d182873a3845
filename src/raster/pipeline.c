#include "raster/pipeline.h"

#include "base/jobs.h"
#include "raster/kernels.h"
#include "raster/opening.h"
#include "raster/probe.h"

#include <stdlib.h>

/* A geometry job takes clusters until it has this many triangles. */
enum { JOB_TRIANGLES = 1500, CLUSTER_OVERHEAD = 48 };

typedef struct worker {
    fx_tile tile;
    fx_cluster_vertices vertices;
    fx_arena binned; /* this frame's triangles, specks and bin entries */
    bool has_found;
} worker;

struct fx_pipeline {
    fx_isa isa;
    fx_kernels kernels;
    fx_jobs jobs;
    fx_clock clock;
    void *worker_memory;
    worker *workers;
    fx_arena frame_memory, picture_memory; /* the second lasts for all of a picture's exposures */
    fx_film film;
};

typedef struct cluster_place {
    int draw, cluster;
} cluster_place;

typedef struct geometry_work {
    fx_pipeline *pipeline;
    fx_view_bins bins;
    cluster_place *job_starts; /* one more than there are jobs */
} geometry_work;

typedef struct tile_work {
    fx_pipeline *pipeline;
    const fx_pass *pass;
    fx_view_bins bins;
    fx_rect tiles; /* that the view's scissor touches */
    const fx_draw *sought;
} tile_work;

fx_pipeline *fx_pipeline_create(const fx_renderer_desc *desc, fx_error *err)
{
    fx_pipeline settings = {.isa = desc->isa, .jobs = desc->jobs, .clock = desc->clock};
    int threads = fx_thread_count(&desc->jobs);
    if (threads > FX_MAX_THREADS || (threads > 1 && !desc->jobs.run)) {
        fx_fail(err, FX_BAD_ARGUMENT, "threads must be at most %d, with a way to run them",
                FX_MAX_THREADS);
        return NULL;
    }
    if (!fx_choose_kernels(&settings.isa, &settings.kernels, err))
        return NULL;
    /* Pages of calloc that no frame touches are never resident. */
    fx_pipeline *pipeline = malloc(sizeof *pipeline);
    char *memory = calloc(1, (size_t)threads * sizeof(worker) + _Alignof(worker));
    if (!pipeline || !memory) {
        free(pipeline);
        free(memory);
        fx_fail_memory(err);
        return NULL;
    }
    *pipeline = settings;
    pipeline->worker_memory = memory;
    pipeline->workers = (worker *)(memory + (0 - (uintptr_t)memory) % _Alignof(worker));
    return pipeline;
}

void fx_pipeline_destroy(fx_pipeline *pipeline)
{
    if (!pipeline)
        return;
    for (int t = 0; t < fx_thread_count(&pipeline->jobs); t++) {
        fx_arena_free(&pipeline->workers[t].binned);
        fx_arena_free(&pipeline->workers[t].tile.arena);
    }
    fx_arena_free(&pipeline->frame_memory);
    fx_arena_free(&pipeline->picture_memory);
    free(pipeline->worker_memory);
    free(pipeline);
}

fx_isa fx_pipeline_isa(const fx_pipeline *pipeline)
{
    return pipeline->isa;
}

static void start_clock(fx_tile *tile)
{
    if (tile->clock.nanoseconds)
        tile->last_time = tile->clock.nanoseconds(tile->clock.user);
}

static void run_geometry_job(void *arg, int job, int thread)
{
    const geometry_work *p = arg;
    worker *w = &p->pipeline->workers[thread];
    const fx_viewpoint *view = p->bins.view;
    fx_binner binner = {view, &w->binned, p->bins.bins + (size_t)thread * p->bins.tile_count,
                        p->bins.tiles_across, job};
    start_clock(&w->tile);
    cluster_place at = p->job_starts[job], end = p->job_starts[job + 1];
    while (at.draw < end.draw || at.cluster < end.cluster) {
        const fx_draw *draw = &view->draws[at.draw];
        if (at.cluster == draw->geometry->cluster_count) {
            at = (cluster_place){at.draw + 1, 0};
            continue;
        }
        w->vertices.draw = draw;
        w->vertices.cluster = &draw->geometry->clusters[at.cluster++];
        p->pipeline->kernels.bin_cluster(&binner, &w->vertices);
    }
    fx_tile_lap(&w->tile, FX_STAGE_GEOMETRY);
}

static void run_caster_job(void *arg, int index, int thread)
{
    const geometry_work *p = arg;
    worker *w = &p->pipeline->workers[thread];
    const fx_viewpoint *view = p->bins.view;
    fx_binner binner = {view, &w->binned, p->bins.casters + (size_t)thread * p->bins.tile_count,
                        p->bins.tiles_across, index};
    start_clock(&w->tile);
    p->pipeline->kernels.bin_caster(&binner, &w->vertices, &view->shadows->casters[index],
                                    &w->tile.arena);
    fx_tile_lap(&w->tile, FX_STAGE_SHADOWS);
}

static void aim_tile(fx_tile *tile, const tile_work *p, int index)
{
    int across = p->tiles.right - p->tiles.left;
    tile->pass = p->pass;
    tile->bins = &p->bins;
    tile->view = p->bins.view;
    tile->left = (p->tiles.left + index % across) * FX_TILE;
    tile->top = (p->tiles.top + index / across) * FX_TILE;
    start_clock(tile);
}

static void run_tile_job(void *arg, int index, int thread)
{
    const tile_work *p = arg;
    fx_tile *tile = &p->pipeline->workers[thread].tile;
    aim_tile(tile, p, index);
    p->pipeline->kernels.draw_tile(tile);
}

/* Returns the number of jobs. */
static int share_out_clusters(const fx_viewpoint *view, cluster_place *starts)
{
    int count = 0, load = JOB_TRIANGLES;
    for (int d = 0; d < view->draw_count; d++) {
        const fx_geometry *geometry = view->draws[d].geometry;
        for (int c = 0; c < geometry->cluster_count; c++) {
            if (load >= JOB_TRIANGLES) {
                starts[count++] = (cluster_place){d, c};
                load = 0;
            }
            load += geometry->clusters[c].triangle_count + CLUSTER_OVERHEAD;
        }
    }
    starts[count] = (cluster_place){view->draw_count, 0};
    return count;
}

static fx_rect tiles_of(fx_rect pixels)
{
    return (fx_rect){pixels.left / FX_TILE, pixels.top / FX_TILE,
                     (pixels.right + FX_TILE - 1) / FX_TILE,
                     (pixels.bottom + FX_TILE - 1) / FX_TILE};
}

static bool bin_view(fx_pipeline *pipeline, const fx_viewpoint *view, fx_view_bins *bins)
{
    geometry_work p = {.pipeline = pipeline};
    int across = tiles_of(view->scissor).right, down = tiles_of(view->scissor).bottom;
    int threads = fx_thread_count(&pipeline->jobs);
    size_t cluster_count = 0;
    for (int d = 0; d < view->draw_count; d++)
        cluster_count += (size_t)view->draws[d].geometry->cluster_count;
    p.bins = (fx_view_bins){
        .view = view, .thread_count = threads, .tile_count = across * down, .tiles_across = across};
    p.bins.bins = FX_NEW(&pipeline->frame_memory, fx_bin, threads * across * down);
    if (view->shadows)
        p.bins.casters = FX_NEW(&pipeline->frame_memory, fx_bin, threads * across * down);
    p.job_starts = FX_NEW_RAW(&pipeline->frame_memory, cluster_place, cluster_count + 1);
    if (pipeline->frame_memory.failed)
        return false;
    fx_bin_openings(&(fx_binner){view, &pipeline->workers->binned, p.bins.bins, across, -1},
                    &pipeline->workers->vertices);
    fx_parallel_for(&pipeline->jobs, share_out_clusters(view, p.job_starts), run_geometry_job, &p);
    if (view->shadows)
        fx_parallel_for(&pipeline->jobs, view->shadows->caster_count, run_caster_job, &p);
    *bins = p.bins;
    for (int t = 0; t < threads; t++)
        if (pipeline->workers[t].binned.failed)
            return false;
    return true;
}

static int tile_count_of(const tile_work *p)
{
    return (p->tiles.right - p->tiles.left) * (p->tiles.bottom - p->tiles.top);
}

/* Tiles are tried from the middle on, and the first thread to see the draw uses up the rest. */
static void run_search_job(void *arg, int index, int thread)
{
    const tile_work *p = arg;
    worker *w = &p->pipeline->workers[thread];
    if (w->has_found)
        return;
    const int across = p->tiles.right - p->tiles.left, down = p->tiles.bottom - p->tiles.top;
    aim_tile(&w->tile, p,
             (down / 2 + index / across) % down * across + (across / 2 + index) % across);
    w->has_found = p->pipeline->kernels.sees_draw(&w->tile, p->sought);
}

/* What is in sight seldom takes two tiles. An opening or water that is behind a wall costs only
 * their depth test, and not the geometry of the views that it would show. */
static bool is_seen(fx_pipeline *pipeline, const fx_view_bins *bins, const fx_draw *draw,
                    fx_rect pixels)
{
    if (bins->view->probe) /* which must hear of each tile once */
        return true;
    tile_work p = {.pipeline = pipeline, .bins = *bins, .tiles = tiles_of(pixels), .sought = draw};
    fx_parallel_for(&pipeline->jobs, tile_count_of(&p), run_search_job, &p);
    bool has_found = false;
    for (int t = 0; t < fx_thread_count(&pipeline->jobs); t++) {
        has_found |= pipeline->workers[t].has_found;
        pipeline->workers[t].has_found = false;
    }
    return has_found;
}

static bool bin_views(fx_pipeline *pipeline, const fx_viewpoint *view, fx_view_bins *bins)
{
    if (!bin_view(pipeline, view, bins))
        return false;
    FX_TELL(view, binned, bins);
    bins->children = FX_NEW(&pipeline->frame_memory, fx_view_bins, view->opening_count);
    for (int i = 0; bins->children && i < view->opening_count; i++) {
        const fx_opening_view *opening = &view->openings[i];
        if (opening->view && is_seen(pipeline, bins, &opening->draw, opening->view->scissor) &&
            !bin_views(pipeline, opening->view, &bins->children[i]))
            return false;
    }
    return bins->children;
}

static bool bin_pass(fx_pipeline *pipeline, const fx_pass *pass, tile_work *out)
{
    *out = (tile_work){.pipeline = pipeline, .pass = pass, .tiles = tiles_of(pass->view.scissor)};
    return bin_views(pipeline, &pass->view, &out->bins);
}

/* The camera's own view is binned first, so that water behind a wall needs no views. */
static bool draw_passes(fx_pipeline *pipeline, const fx_frame *frame)
{
    const fx_pass *const end = frame->passes + frame->pass_count;
    const fx_pass *camera = end[-1].view.sway ? end - 2 : end - 1;
    tile_work own;
    for (int t = 0; t < fx_thread_count(&pipeline->jobs); t++)
        fx_arena_reset(&pipeline->workers[t].binned);
    if (!bin_pass(pipeline, camera, &own))
        return false;
    bool is_read = true;
    for (const fx_pass *pass = frame->passes; pass < end; pass++) {
        if (pass->reader != (pass > frame->passes ? pass[-1].reader : NULL))
            is_read =
                !pass->reader || is_seen(pipeline, &own.bins, pass->reader, camera->view.scissor);
        if (!is_read)
            continue;
        tile_work p = own;
        if (pass != camera && !bin_pass(pipeline, pass, &p))
            return false;
        if (!pass->view.probe || !pass->view.probe->skips_tiles)
            fx_parallel_for(&pipeline->jobs, tile_count_of(&p), run_tile_job, &p);
    }
    return true;
}

static void run_glow_job(void *arg, int channel, int thread)
{
    fx_pipeline *pipeline = arg;
    fx_tile *tile = &pipeline->workers[thread].tile;
    start_clock(tile);
    pipeline->kernels.spread_glow(&pipeline->film, channel);
    fx_tile_lap(tile, FX_STAGE_POST);
}

static void run_develop_job(void *arg, int index, int thread)
{
    fx_pipeline *pipeline = arg;
    fx_tile *tile = &pipeline->workers[thread].tile;
    start_clock(tile);
    pipeline->kernels.develop_tile(tile->frame, &pipeline->film, index);
    fx_tile_lap(tile, FX_STAGE_POST);
}

static void develop_film(fx_pipeline *pipeline)
{
    fx_film *film = &pipeline->film;
    film->glows = memchr(film->contents, FX_TILE_BRIGHT, (size_t)film->tile_count);
    if (film->glows)
        fx_parallel_for(&pipeline->jobs, 3, run_glow_job, pipeline);
    fx_parallel_for(&pipeline->jobs, film->tile_count, run_develop_job, pipeline);
}

bool fx_pipeline_draw(fx_pipeline *pipeline, const fx_frame *frame, const fx_target *target,
                      fx_stats *stats, fx_error *err)
{
    int threads = fx_thread_count(&pipeline->jobs);
    fx_arena_reset(&pipeline->frame_memory);
    for (int t = 0; t < threads; t++) {
        fx_tile *tile = &pipeline->workers[t].tile;
        memset(tile->nanoseconds, 0, sizeof tile->nanoseconds);
        tile->frame = frame;
        tile->target = target;
        tile->film = &pipeline->film;
        tile->clock = pipeline->workers[t].vertices.clock = pipeline->clock;
        pipeline->workers[t].vertices.deform_nanoseconds = 0;
        pipeline->workers[t].vertices.shadow_faces = 0;
        tile->failed = false;
    }
    if (!fx_load_film(&pipeline->film, &frame->post, target, &pipeline->frame_memory,
                      &pipeline->picture_memory))
        return fx_fail_memory(err);
    if (frame->pass_count && !draw_passes(pipeline, frame))
        return fx_fail_memory(err);
    if (pipeline->film.tiles)
        develop_film(pipeline);
    for (int t = 0; t < threads; t++) {
        const fx_tile *tile = &pipeline->workers[t].tile;
        if (tile->failed)
            return fx_fail_memory(err);
        for (int stage = 0; stage < FX_STAGE_COUNT; stage++)
            stats->nanoseconds[stage] += tile->nanoseconds[stage];
        stats->deform_nanoseconds += pipeline->workers[t].vertices.deform_nanoseconds;
        stats->shadow_faces += pipeline->workers[t].vertices.shadow_faces;
    }
    return true;
}
