#include "anim/borrow.h"

#include "anim/channel.h"
#include "base/letters.h"

#include <string.h>

static const char *without_prefix(const char *name)
{
    for (const char *c = name; *c; c++)
        name = *c == ':' || *c == '|' ? c + 1 : name;
    return name;
}

static int compare_loosely(const char *a, const char *b)
{
    for (a = without_prefix(a), b = without_prefix(b); *a && fx_lower(*a) == fx_lower(*b); b++)
        a++;
    return fx_lower(*a) - fx_lower(*b);
}

typedef struct entry {
    const char *name;
    int node;
} entry;

/* Loosely, then exactly, then by index, so that one order serves both kinds of match. */
static int by_name(const void *a, const void *b)
{
    const entry *x = a, *y = b;
    int order = compare_loosely(x->name, y->name);
    order = order ? order : strcmp(x->name, y->name);
    return order ? order : x->node - y->node;
}

typedef struct directory {
    int count;
    entry *entries; /* sorted */
} directory;

static int find_node(const directory *names, const char *name)
{
    int low = 0, high = names->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (by_name(&names->entries[middle], &(entry){name, FX_NONE}) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (int i = low; *name && i >= low - 1; i--)
        if (i >= 0 && i < names->count && compare_loosely(names->entries[i].name, name) == 0)
            return names->entries[i].node;
    return FX_NONE;
}

static bool can_drive(const fx_model *model, int node, const fx_channel *channel)
{
    if (node == FX_NONE)
        return false;
    int mesh = model->nodes[node].mesh;
    return channel->path != FX_WEIGHTS ||
           (mesh != FX_NONE && model->meshes[mesh].target_count == channel->width);
}

static const char *name_for(fx_model *model, const fx_clip *clip, const char *path)
{
    bool is_useful = *clip->name && !strstr(clip->name, "mixamo.com");
    for (int i = 0; is_useful && i < model->clip_count; i++)
        is_useful = strcmp(model->clips[i].name, clip->name) != 0;
    for (const char *c = path; *c; c++)
        path = *c == '/' || *c == '\\' ? c + 1 : path;
    char *name = fx_arena_strdup(&model->arena, is_useful ? clip->name : path);
    if (name && !is_useful && strrchr(name, '.'))
        *strrchr(name, '.') = '\0';
    return name;
}

typedef struct loan {
    fx_model *model;
    const fx_model *other;
    const char *path;
    directory names;
    const char *unmatched; /* the first node that found no namesake */
} loan;

static bool borrow_clip(loan *l, const fx_clip *clip)
{
    fx_arena *arena = &l->model->arena;
    fx_clip copy = {name_for(l->model, clip, l->path), clip->seconds, 0,
                    FX_NEW(arena, fx_channel, clip->channel_count)};
    const fx_channel *previous = NULL;
    for (int i = 0; copy.channels && i < clip->channel_count; i++) {
        const fx_channel *channel = &clip->channels[i];
        const char *name = l->other->nodes[channel->node].name;
        int node = find_node(&l->names, name);
        if (can_drive(l->model, node, channel)) {
            fx_clip_append_copy(&copy, channel, node, previous, arena);
            previous = channel;
        } else if (!l->unmatched) {
            l->unmatched = name;
        }
    }
    if (arena->failed || copy.channel_count == 0)
        return !arena->failed;
    fx_clip *added = fx_model_add_clip(l->model);
    if (added)
        *added = copy;
    return added != NULL;
}

bool fx_borrow_clips(fx_model *model, int first_node, int node_count, const fx_model *other,
                     const char *path, fx_error *err)
{
    if (other->clip_count == 0)
        return fx_fail(err, FX_BAD_INPUT, "%s: it has no animation", path);
    loan l = {
        model, other, path, {node_count, calloc((size_t)node_count + 1, sizeof(entry))}, NULL};
    if (!l.names.entries)
        return fx_fail_memory(err);
    for (int i = 0; i < node_count; i++)
        l.names.entries[i] = (entry){model->nodes[first_node + i].name, first_node + i};
    qsort(l.names.entries, (size_t)node_count, sizeof(entry), by_name);
    int clips_before = model->clip_count;
    bool ok = true;
    for (int i = 0; ok && i < other->clip_count; i++)
        ok = borrow_clip(&l, &other->clips[i]);
    free(l.names.entries);
    if (ok && model->clip_count == clips_before)
        return fx_fail(err, FX_BAD_INPUT,
                       "%s: the model has none of the joints that its clips move, such as \"%s\"",
                       path, l.unmatched ? l.unmatched : "");
    if (ok && l.unmatched)
        ok = fx_model_warn(model, "%s moves nodes that the model lacks, such as \"%s\"", path,
                           l.unmatched);
    return ok || fx_fail_memory(err);
}
