/* Undo and redo. A stroke keeps a copy of each block of samples that it touches, and undoing or
 * redoing it swaps those with the terrain's. */
#include "effects/terrain/terrain.h"

enum { BLOCK = FX_CHUNK_TILES, MOST_BLOCKS = FX_MAX_TERRAIN_CHUNKS + 1, MOST_STROKES = 200 };

typedef struct block {
    struct block *next;
    fx_patch patch;
    uint16_t samples[BLOCK][BLOCK];
} block;

typedef struct stroke {
    fx_arena arena;
    block *blocks;
    uint32_t revision; /* the terrain's, on the other side of this stroke */
} stroke;

typedef struct fx_history {
    stroke strokes[MOST_STROKES];
    int done, count; /* those from `done` on can be redone */
    bool is_open;
    uint32_t last_revision;
    uint32_t kept_in[MOST_BLOCKS][MOST_BLOCKS]; /* the revision whose stroke has the block */
} fx_history;

static void publish(fx_terrain *terrain)
{
    terrain->info.can_undo = terrain->history->done > 0;
    terrain->info.can_redo = terrain->history->done < terrain->history->count;
}

static void begin_stroke(fx_terrain *terrain)
{
    fx_history *history = terrain->history;
    while (history->count > history->done)
        fx_arena_free(&history->strokes[--history->count].arena);
    if (history->count == MOST_STROKES) {
        fx_arena_free(&history->strokes[0].arena);
        memmove(history->strokes, history->strokes + 1, (size_t)--history->count * sizeof(stroke));
    }
    history->strokes[history->count] = (stroke){.revision = terrain->info.revision};
    history->done = ++history->count;
    history->is_open = true;
    terrain->info.revision = ++history->last_revision;
    publish(terrain);
}

static bool keep_block(const fx_heights *heights, stroke *s, int x, int z)
{
    block *b = FX_NEW(&s->arena, block, 1);
    if (!b)
        return false;
    b->next = s->blocks;
    b->patch = (fx_patch){
        {x, z}, {fx_min(x + BLOCK, heights->size[0]) - 1, fx_min(z + BLOCK, heights->size[1]) - 1}};
    for (int i = 0; i < BLOCK * BLOCK; i++)
        b->samples[i / BLOCK][i % BLOCK] =
            (uint16_t)fx_sample_near(heights, x + i % BLOCK, z + i / BLOCK);
    s->blocks = b;
    return true;
}

bool fx_history_keep(fx_terrain *terrain, fx_patch patch, fx_error *err)
{
    if (!terrain->history)
        terrain->history = calloc(1, sizeof *terrain->history);
    fx_history *history = terrain->history;
    if (!history)
        return fx_fail_memory(err);
    if (!history->is_open)
        begin_stroke(terrain);
    for (int z = patch.min[1] / BLOCK; z <= patch.max[1] / BLOCK; z++) {
        for (int x = patch.min[0] / BLOCK; x <= patch.max[0] / BLOCK; x++) {
            if (history->kept_in[z][x] != terrain->info.revision &&
                !keep_block(&terrain->heights, &history->strokes[history->done - 1], x * BLOCK,
                            z * BLOCK))
                return fx_fail_memory(err);
            history->kept_in[z][x] = terrain->info.revision;
        }
    }
    return true;
}

void fx_terrain_end_stroke(fx_terrain *terrain)
{
    if (terrain->history)
        terrain->history->is_open = false;
}

static bool swap_stroke(fx_terrain *terrain, stroke *s, fx_error *err)
{
    for (block *b = s->blocks; b; b = b->next) {
        for (int z = b->patch.min[1]; z <= b->patch.max[1]; z++) {
            for (int x = b->patch.min[0]; x <= b->patch.max[0]; x++) {
                uint16_t *live = fx_sample_at(&terrain->heights, x, z), value = *live;
                *live = b->samples[z % BLOCK][x % BLOCK];
                b->samples[z % BLOCK][x % BLOCK] = value;
            }
        }
    }
    uint32_t revision = terrain->info.revision;
    terrain->info.revision = s->revision;
    s->revision = revision;
    fx_terrain_end_stroke(terrain);
    publish(terrain);
    for (const block *b = s->blocks; b; b = b->next)
        fx_terrain_mark_stale(terrain, b->patch);
    return fx_terrain_rebuild(terrain, err);
}

bool fx_terrain_undo(fx_terrain *terrain, fx_error *err)
{
    fx_history *history = terrain->history;
    return !terrain->info.can_undo || swap_stroke(terrain, &history->strokes[--history->done], err);
}

bool fx_terrain_redo(fx_terrain *terrain, fx_error *err)
{
    fx_history *history = terrain->history;
    return !terrain->info.can_redo || swap_stroke(terrain, &history->strokes[history->done++], err);
}

void fx_history_free(fx_terrain *terrain)
{
    for (int i = 0; terrain->history && i < terrain->history->count; i++)
        fx_arena_free(&terrain->history->strokes[i].arena);
    free(terrain->history);
}
