#include "anim/puppet.h"

#include "anim/channel.h"

#include <string.h>

/* Exporters write a channel for every joint, and a still one wavers in its last digits. */
bool fx_channel_changes(const fx_channel *channel)
{
    size_t width = (size_t)channel->width;
    bool is_cubic = channel->interpolation == FX_CUBIC;
    const float *first = channel->values + (is_cubic ? width : 0);
    double size = 0;
    for (size_t i = 0; i < width; i++)
        size = fx_max_real(size, fabs(first[i]));
    for (size_t i = 0; channel->key_count > 1 && i < fx_channel_float_count(channel); i++) {
        bool is_tangent = is_cubic && i / width % 3 != 1;
        if (fabs((double)channel->values[i] - (is_tangent ? 0 : first[i % width])) > 1e-6 * size)
            return true;
    }
    return false;
}

bool fx_clip_changes(const fx_clip *clip)
{
    for (int i = 0; i < clip->channel_count; i++)
        if (fx_channel_changes(&clip->channels[i]))
            return true;
    return false;
}

typedef struct cutter {
    const fx_figure *figure;
    fx_model *out;
    fx_arena *arena;
    int *nodes; /* for each of the figure's nodes, its index in the puppet; 0: it is left out */
    int *skins; /* for each of the model's skins, its index in the puppet plus 1 */
} cutter;

static int *entry_for(const cutter *c, int node)
{
    int index = node - c->figure->first_node;
    return index >= 0 && index < c->figure->node_count ? &c->nodes[index] : NULL;
}

static int new_index(const cutter *c, int node)
{
    return entry_for(c, node) ? *entry_for(c, node) : 0;
}

static void keep_with_ancestors(const cutter *c, int node)
{
    for (int *entry; (entry = entry_for(c, node)) && !*entry;) {
        *entry = 1;
        node = c->figure->model->nodes[node].parent;
    }
}

static void choose_nodes(const cutter *c)
{
    const fx_model *model = c->figure->model;
    for (int i = 0; i < c->figure->node_count; i++) {
        const fx_node *node = &model->nodes[c->figure->first_node + i];
        if (node->is_hidden || node->mesh == FX_NONE)
            continue;
        keep_with_ancestors(c, c->figure->first_node + i);
        if (node->skin == FX_NONE || c->skins[node->skin])
            continue;
        c->skins[node->skin] = ++c->out->skin_count;
        for (int j = 0; j < model->skins[node->skin].joint_count; j++)
            keep_with_ancestors(c, model->skins[node->skin].joints[j]);
    }
    for (int i = 0; i < c->figure->node_count; i++)
        c->nodes[i] = c->nodes[i] ? c->out->node_count++ : 0;
}

static void copy_nodes(const cutter *c)
{
    const fx_model *model = c->figure->model;
    c->out->nodes[0] = fx_default_node();
    for (int i = 0; i < c->figure->node_count; i++) {
        if (!c->nodes[i])
            continue;
        fx_node node = model->nodes[c->figure->first_node + i];
        bool is_shown = !node.is_hidden && node.mesh != FX_NONE;
        node.parent = new_index(c, node.parent);
        node.mesh = is_shown ? node.mesh : FX_NONE;
        node.skin = is_shown && node.skin != FX_NONE ? c->skins[node.skin] - 1 : FX_NONE;
        node.light = node.lens = FX_NONE;
        node.matrix = fx_arena_copy(c->arena, node.matrix, 1, sizeof *node.matrix);
        c->out->nodes[c->nodes[i]] = node;
    }
}

static void copy_skin(const cutter *c, const fx_skin *skin, fx_skin *out)
{
    size_t count = (size_t)skin->joint_count;
    *out = (fx_skin){skin->joint_count, FX_NEW(c->arena, int, count),
                     fx_arena_copy(c->arena, skin->inverse_binds, count, sizeof(fx_affine))};
    for (size_t i = 0; out->joints && i < count; i++)
        out->joints[i] = new_index(c, skin->joints[i]);
}

static void fold_into_rest(const cutter *c, const fx_channel *channel, fx_node *node)
{
    const float *value =
        channel->values + (channel->interpolation == FX_CUBIC ? channel->width : 0);
    if (channel->path == FX_WEIGHTS)
        node->weights = fx_arena_copy(c->arena, value, (size_t)channel->width, sizeof *value);
    else if (channel->path == FX_TRANSLATION)
        for (int i = 0; i < 3; i++)
            node->translation[i] = value[i];
    else
        memcpy(channel->path == FX_SCALE ? node->scale : node->rotation, value,
               (size_t)channel->width * sizeof *value);
}

static int node_moved_by(const cutter *c, const fx_channel *channel)
{
    int node = new_index(c, channel->node + c->figure->node_offset);
    return channel->path == FX_WEIGHTS && c->out->nodes[node].mesh == FX_NONE ? 0 : node;
}

static void copy_clip(const cutter *c, const fx_clip *clip, const fx_channel *hold)
{
    size_t count = hold ? 1 : 0;
    for (int i = 0; i < clip->channel_count; i++)
        count += node_moved_by(c, &clip->channels[i]) && fx_channel_changes(&clip->channels[i]);
    *c->out->clips = (fx_clip){clip->name, clip->seconds, 0, FX_NEW(c->arena, fx_channel, count)};
    if (!c->out->clips->channels)
        return;
    const fx_channel *previous = NULL;
    for (int i = 0; i < clip->channel_count; i++) {
        const fx_channel *channel = &clip->channels[i];
        int node = node_moved_by(c, channel);
        if (node && fx_channel_changes(channel)) {
            fx_clip_append_copy(c->out->clips, channel, node, previous, c->arena);
            previous = channel;
        } else if (node) {
            fold_into_rest(c, channel, &c->out->nodes[node]);
        }
    }
    if (hold)
        fx_clip_append_copy(c->out->clips, hold, 0, NULL, c->arena);
}

static bool cut(const cutter *c, const fx_channel *hold)
{
    const fx_model *model = c->figure->model;
    choose_nodes(c);
    c->out->nodes = FX_NEW(c->arena, fx_node, c->out->node_count);
    c->out->skins = FX_NEW(c->arena, fx_skin, c->out->skin_count);
    c->out->clips = FX_NEW(c->arena, fx_clip, 1);
    if (c->arena->failed)
        return false;
    copy_nodes(c);
    for (int i = 0; i < model->skin_count; i++)
        if (c->skins[i])
            copy_skin(c, &model->skins[i], &c->out->skins[c->skins[i] - 1]);
    copy_clip(c, &model->clips[c->figure->clip], hold);
    return !c->arena->failed;
}

bool fx_puppet_init(fx_puppet *puppet, const fx_figure *figure, const fx_channel *hold,
                    fx_arena *arena)
{
    const fx_model *model = figure->model;
    puppet->model = (fx_model){.material_count = model->material_count,
                               .materials = model->materials,
                               .primitive_count = model->primitive_count,
                               .primitives = model->primitives,
                               .mesh_count = model->mesh_count,
                               .meshes = model->meshes,
                               .node_count = 1,
                               .clip_count = 1};
    fx_arena scratch = {0};
    cutter c = {figure, &puppet->model, arena, FX_NEW(&scratch, int, figure->node_count),
                FX_NEW(&scratch, int, model->skin_count)};
    bool ok = !scratch.failed && cut(&c, hold);
    fx_arena_free(&scratch);
    return ok && fx_hierarchy_init(&puppet->hierarchy, &puppet->model, NULL, arena);
}
