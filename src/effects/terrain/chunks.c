/* The meshes of a terrain. Chunks at different levels do not meet exactly, so each hangs a skirt
 * from its edges, deep enough to close the gap to any neighbour. */
#include "effects/terrain/terrain.h"

#include "base/jobs.h"
#include "scene/surface.h"

enum { CASTER_STRIDE = 1 << FX_CASTER_LEVEL, CASTER_TILES = FX_CASTER_CHUNKS * FX_CHUNK_TILES };

/* A mesh over every `stride`th sample, with positions counted from the first. */
typedef struct grid {
    const fx_terrain *terrain;
    int first[2], cells[2], stride;
    fx_primitive mesh;
} grid;

static bool make_room(grid *g, fx_arena *scratch)
{
    size_t rim = 2 * (size_t)(g->cells[0] + g->cells[1]);
    size_t cells = (size_t)g->cells[0] * (size_t)g->cells[1], vertices = cells + 2 * rim + 5;
    fx_primitive *mesh = &g->mesh;
    mesh->indices = FX_NEW_RAW(scratch, uint32_t, 6 * (cells + rim));
    mesh->positions = fx_arena_alloc_raw(scratch, vertices, sizeof *mesh->positions);
    mesh->normals = fx_arena_alloc_raw(scratch, vertices, sizeof *mesh->normals);
    mesh->tangents = fx_arena_alloc_raw(scratch, vertices, sizeof *mesh->tangents);
    mesh->uvs[0] = fx_arena_alloc_raw(scratch, vertices, sizeof *mesh->uvs[0]);
    mesh->colors = fx_arena_alloc_raw(scratch, vertices, sizeof *mesh->colors);
    return !scratch->failed;
}

/* A sample has the same normal in every chunk and level, so light shows no seam. */
static uint32_t add_vertex(grid *g, int column, int row, double sunk)
{
    const fx_heights *heights = &g->terrain->heights;
    const double *coat = g->terrain->keys->coat_heights;
    int x = g->first[0] + column * g->stride, z = g->first[1] + row * g->stride;
    double y = heights->origin[1] + *fx_sample_at(heights, x, z) * heights->step;
    fx_primitive *mesh = &g->mesh;
    int v = mesh->vertex_count++;
    float *normal = mesh->normals[v];
    fx_heights_normal(heights, x, z, normal);
    const float position[3] = {(float)(column * g->stride * heights->tile),
                               (float)(y - sunk * heights->step),
                               (float)(row * g->stride * heights->tile)};
    const float tangent[4] = {normal[1], -normal[0], 0, 1};
    const float uv[2] = {(float)(heights->origin[0] + x * heights->tile),
                         (float)(heights->origin[2] + z * heights->tile)};
    double paint = coat[0] == coat[1] ? 1 : (y - coat[0]) / (coat[1] - coat[0]);
    const float color[4] = {1, 1, 1, (float)fx_clamp_real(paint, 0, 1)};
    memcpy(mesh->positions[v], position, sizeof position);
    memcpy(mesh->tangents[v], tangent, sizeof tangent);
    memcpy(mesh->uvs[0][v], uv, sizeof uv);
    memcpy(mesh->colors[v], color, sizeof color);
    return (uint32_t)v;
}

/* Counter-clockwise, and split from `a` to `c`. */
static void add_quad(grid *g, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    const uint32_t corners[6] = {a, b, c, a, c, d};
    memcpy(g->mesh.indices + g->mesh.index_count, corners, sizeof corners);
    g->mesh.index_count += 6;
}

static uint32_t vertex_at(const grid *g, int column, int row)
{
    return (uint32_t)(row * (g->cells[0] + 1) + column);
}

static void add_cells(grid *g)
{
    for (int row = 0; row < g->cells[1]; row++)
        for (int column = 0; column < g->cells[0]; column++)
            add_quad(g, vertex_at(g, column, row), vertex_at(g, column, row + 1),
                     vertex_at(g, column + 1, row + 1), vertex_at(g, column + 1, row));
}

/* How far, in sample values, a coarser surface strays over and under a patch's samples. */
typedef struct straying {
    double over, under;
} straying;

static straying stray_in(const fx_heights *heights, int stride, fx_patch patch)
{
    straying most = {0, 0};
    for (int z = patch.min[1]; stride > 1 && z <= patch.max[1]; z++) {
        for (int x = patch.min[0]; x <= patch.max[0]; x++) {
            double gap = fx_heights_value(heights, stride, x, z) - *fx_sample_at(heights, x, z);
            most = (straying){fx_max_real(most.over, gap), fx_max_real(most.under, -gap)};
        }
    }
    return most;
}

/* The corners of a chunk, in an order that keeps its outside on the left, seen from above. */
static const int corners[5][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};

/* 0 at the terrain's border, which needs none. */
static double skirt_depth(const fx_heights *heights, const int first[2], int side)
{
    fx_patch edge;
    for (int k = 0; k < 2; k++) {
        edge.min[k] = first[k] + FX_CHUNK_TILES * fx_min(corners[side][k], corners[side + 1][k]);
        edge.max[k] = first[k] + FX_CHUNK_TILES * fx_max(corners[side][k], corners[side + 1][k]);
        if (edge.max[k] == 0 || edge.min[k] == heights->size[k] - 1)
            return 0;
    }
    straying most = {0, 0};
    for (int level = 1; level < FX_CHUNK_LEVELS; level++) {
        straying s = stray_in(heights, 1 << level, edge);
        most = (straying){fx_max_real(most.over, s.over), fx_max_real(most.under, s.under)};
    }
    return most.over + most.under + heights->tile / 4 / heights->step;
}

static void add_skirt(grid *g, int side, double depth)
{
    const int *from = corners[side], *to = corners[side + 1];
    int cells = g->cells[0];
    uint32_t last_top = 0, last_hem = 0;
    for (int i = 0; depth > 0 && i <= cells; i++) {
        int column = from[0] * (cells - i) + to[0] * i, row = from[1] * (cells - i) + to[1] * i;
        uint32_t top = vertex_at(g, column, row), hem = add_vertex(g, column, row, depth);
        if (i)
            add_quad(g, last_top, top, hem, last_hem);
        last_top = top, last_hem = hem;
    }
}

static bool fill_chunk(const fx_terrain *terrain, const int first[2], fx_chunk *chunk,
                       fx_arena *scratch)
{
    const fx_heights *heights = &terrain->heights;
    fx_patch whole = {{first[0], first[1]}, {first[0] + FX_CHUNK_TILES, first[1] + FX_CHUNK_TILES}};
    double depths[4], error = 0;
    for (int side = 0; side < 4; side++)
        depths[side] = skirt_depth(heights, first, side);
    for (int level = 0; level < FX_CHUNK_LEVELS; level++) {
        int cells = FX_CHUNK_TILES >> level;
        grid g = {
            terrain, {first[0], first[1]}, {cells, cells}, 1 << level, {.is_no_caster = true}};
        if (!make_room(&g, scratch))
            return false;
        for (int i = 0; i < (cells + 1) * (cells + 1); i++)
            add_vertex(&g, i % (cells + 1), i / (cells + 1), 0);
        add_cells(&g);
        for (int side = 0; side < 4; side++)
            add_skirt(&g, side, depths[side]);
        straying s = stray_in(heights, g.stride, whole);
        error = fx_max_real(error, fx_max_real(s.over, s.under));
        chunk->errors[level] = (float)(error * heights->step);
        chunk->levels[level] = fx_shape_create(&g.mesh, terrain->surface, &chunk->arena, NULL);
        if (!chunk->levels[level])
            return false;
    }
    return true;
}

/* How far each of a caster's cells is over the ground, with a border of the neighbours' cells. */
static double *measure_cells(const grid *g, fx_arena *scratch)
{
    const fx_heights *heights = &g->terrain->heights;
    int pitch = g->cells[0] + 2, count = pitch * (g->cells[1] + 2);
    double *overs = FX_NEW_RAW(scratch, double, count);
    for (int i = 0; overs && i < count; i++) {
        fx_patch cell;
        for (int k = 0; k < 2; k++) {
            int start = g->first[k] + ((k ? i / pitch : i % pitch) - 1) * CASTER_STRIDE;
            cell.min[k] = fx_max(start, 0);
            cell.max[k] = fx_min(start + CASTER_STRIDE, heights->size[k] - 1);
        }
        overs[i] = stray_in(heights, CASTER_STRIDE, cell).over;
    }
    return overs;
}

static bool fill_caster(const fx_terrain *terrain, const int first[2], fx_terrain_caster *caster,
                        fx_arena *scratch)
{
    const fx_heights *heights = &terrain->heights;
    grid g = {terrain, {first[0], first[1]}, .stride = CASTER_STRIDE};
    for (int k = 0; k < 2; k++)
        g.cells[k] = fx_min(heights->size[k] - 1 - first[k], CASTER_TILES) / CASTER_STRIDE;
    const double *overs = measure_cells(&g, scratch);
    if (!overs || !make_room(&g, scratch))
        return false;
    for (int row = 0, pitch = g.cells[0] + 2; row <= g.cells[1]; row++) {
        for (int column = 0; column <= g.cells[0]; column++) {
            const double *round = &overs[row * pitch + column];
            double over = fx_max_real(fx_max_real(round[0], round[1]),
                                      fx_max_real(round[pitch], round[pitch + 1]));
            add_vertex(&g, column, row, over + heights->tile / 16 / heights->step);
        }
    }
    add_cells(&g);
    g.mesh.normals = NULL;
    g.mesh.colors = NULL;
    const fx_surface opaque = {.finish.coverage = FX_OPAQUE};
    caster->shape = fx_shape_create(&g.mesh, &opaque, &caster->arena, NULL);
    return caster->shape != NULL;
}

/* Both keep the old meshes if memory runs out. */
static bool remake_chunk(fx_terrain *terrain, int index)
{
    const int first[2] = {index % terrain->chunk_count[0] * FX_CHUNK_TILES,
                          index / terrain->chunk_count[0] * FX_CHUNK_TILES};
    fx_arena scratch = {0};
    fx_chunk made = {.arena.is_tight = true}, *chunk = &terrain->chunks[index];
    bool ok = fill_chunk(terrain, first, &made, &scratch);
    fx_arena_free(&scratch);
    fx_arena_free(ok ? &chunk->arena : &made.arena);
    if (ok)
        *chunk = made;
    return ok;
}

static bool remake_caster(fx_terrain *terrain, int index)
{
    const int first[2] = {index % terrain->caster_count[0] * CASTER_TILES,
                          index / terrain->caster_count[0] * CASTER_TILES};
    fx_arena scratch = {0};
    fx_terrain_caster made = {.arena.is_tight = true}, *caster = &terrain->casters[index];
    bool ok = fill_caster(terrain, first, &made, &scratch);
    fx_arena_free(&scratch);
    fx_arena_free(ok ? &caster->arena : &made.arena);
    if (ok)
        *caster = made;
    return ok;
}

static int area_of(const int count[2])
{
    return count[0] * count[1];
}

static bool remake_part(fx_terrain *terrain, int part)
{
    int casters = area_of(terrain->caster_count);
    return part < casters ? remake_caster(terrain, part) : remake_chunk(terrain, part - casters);
}

/* Marks each square of `tiles` that comes within `reach` of the patch. */
static void mark_near(fx_terrain *terrain, fx_patch patch, int reach, int tiles, const int count[2],
                      int first_part)
{
    int first[2], last[2];
    for (int k = 0; k < 2; k++) {
        first[k] = fx_max(patch.min[k] - reach - 1, 0) / tiles;
        last[k] = fx_min((patch.max[k] + reach) / tiles, count[k] - 1);
    }
    for (int z = first[1]; z <= last[1]; z++) {
        for (int x = first[0]; x <= last[0]; x++) {
            int part = first_part + z * count[0] + x;
            if (!terrain->is_stale[part])
                terrain->stale_parts[terrain->stale_count++] = part;
            terrain->is_stale[part] = true;
        }
    }
}

void fx_terrain_mark_stale(fx_terrain *terrain, fx_patch changed)
{
    mark_near(terrain, changed, CASTER_STRIDE, CASTER_TILES, terrain->caster_count, 0);
    mark_near(terrain, changed, 1, FX_CHUNK_TILES, terrain->chunk_count,
              area_of(terrain->caster_count));
}

bool fx_terrain_rebuild(fx_terrain *terrain, fx_error *err)
{
    for (; terrain->stale_count; terrain->stale_count--) {
        int part = terrain->stale_parts[terrain->stale_count - 1];
        if (!remake_part(terrain, part))
            return fx_fail_memory(err);
        terrain->is_stale[part] = false;
        terrain->info.rebuilt_chunks += part >= area_of(terrain->caster_count);
    }
    return true;
}

static void make_part(void *arg, int part, int thread)
{
    (void)thread;
    fx_terrain *terrain = arg;
    terrain->is_stale[part] = !remake_part(terrain, part);
}

bool fx_terrain_build(fx_terrain *terrain, const fx_surface *surface, const fx_jobs *jobs,
                      fx_error *err)
{
    terrain->surface = surface;
    for (int k = 0; k < 2; k++) {
        int chunks = terrain->chunk_count[k] = terrain->heights.size[k] / FX_CHUNK_TILES;
        terrain->caster_count[k] =
            terrain->keys->shadow ? (chunks + FX_CASTER_CHUNKS - 1) / FX_CASTER_CHUNKS : 0;
    }
    int chunks = area_of(terrain->chunk_count), casters = area_of(terrain->caster_count);
    terrain->chunks = calloc((size_t)chunks, sizeof *terrain->chunks);
    terrain->casters = calloc((size_t)casters + 1, sizeof *terrain->casters);
    terrain->stale_parts = calloc((size_t)casters + (size_t)chunks, sizeof *terrain->stale_parts);
    terrain->is_stale = calloc((size_t)casters + (size_t)chunks, sizeof *terrain->is_stale);
    bool ok = terrain->chunks && terrain->casters && terrain->stale_parts && terrain->is_stale;
    if (ok)
        fx_parallel_for(jobs, casters + chunks, make_part, terrain);
    for (int i = 0; ok && i < casters + chunks; i++)
        ok = !terrain->is_stale[i];
    return ok || fx_fail_memory(err);
}

void fx_terrain_free(fx_terrain *terrain)
{
    if (!terrain)
        return;
    for (int i = 0; terrain->chunks && i < area_of(terrain->chunk_count); i++)
        fx_arena_free(&terrain->chunks[i].arena);
    for (int i = 0; terrain->casters && i < area_of(terrain->caster_count); i++)
        fx_arena_free(&terrain->casters[i].arena);
    free(terrain->chunks);
    free(terrain->casters);
    free(terrain->stale_parts);
    free(terrain->is_stale);
    fx_history_free(terrain);
}
