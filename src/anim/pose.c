#include "anim/pose.h"

#include "anim/channel.h"

#include <stdio.h>
#include <string.h>

static int target_count(const fx_model *model, int node)
{
    int mesh = model->nodes[node].mesh;
    return mesh == FX_NONE ? 0 : model->meshes[mesh].target_count;
}

static const float *rest_weights(const fx_model *model, int node)
{
    const fx_node *n = &model->nodes[node];
    return n->weights ? n->weights : model->meshes[n->mesh].weights;
}

static void place_at_rest(fx_hierarchy *h)
{
    for (int i = 0; i < h->model->node_count; i++) {
        const fx_node *n = &h->model->nodes[i];
        fx_affine local = fx_node_matrix(n);
        h->rest_worlds[i] =
            n->parent == FX_NONE ? local : fx_affine_mul(&h->rest_worlds[n->parent], &local);
    }
}

/* Fills `slots`, and returns how many morph weights the movers have. */
static size_t number_movers(fx_hierarchy *h, const bool *also_moved)
{
    const fx_model *model = h->model;
    for (int i = 0; i < model->node_count; i++)
        h->slots[i] = (also_moved && also_moved[i]) || target_count(model, i) ? 0 : FX_NONE;
    for (int c = 0; c < model->clip_count; c++)
        for (int i = 0; i < model->clips[c].channel_count; i++)
            h->slots[model->clips[c].channels[i].node] = 0;
    size_t weights = 0;
    for (int i = 0; i < model->node_count; i++) {
        int parent = model->nodes[i].parent;
        if (h->slots[i] != FX_NONE || (parent != FX_NONE && h->slots[parent] != FX_NONE)) {
            h->slots[i] = h->mover_count++;
            weights += (size_t)target_count(model, i);
        }
    }
    return weights;
}

static void describe_movers(fx_hierarchy *h)
{
    int first_weight = 0;
    for (int i = 0; i < h->model->node_count; i++) {
        const fx_node *n = &h->model->nodes[i];
        int slot = h->slots[i], targets = target_count(h->model, i);
        if (slot == FX_NONE)
            continue;
        h->movers[slot] = (fx_mover){i, n->parent, first_weight, n->matrix};
        fx_local *local = &h->rest_locals[slot];
        memcpy(local->translation, n->translation, sizeof local->translation);
        memcpy(local->rotation, n->rotation, sizeof local->rotation);
        memcpy(local->scale, n->scale, sizeof local->scale);
        if (targets && rest_weights(h->model, i))
            memcpy(h->rest_weights + first_weight, rest_weights(h->model, i),
                   (size_t)targets * sizeof(float));
        first_weight += targets;
    }
    h->movers[h->mover_count] =
        (fx_mover){.node = h->model->node_count, .first_weight = first_weight};
}

static bool have_same_keys(const fx_channel *a, const fx_channel *b)
{
    return a->values == b->values && a->times == b->times && a->key_count == b->key_count &&
           a->interpolation == b->interpolation && a->path == b->path;
}

/* A crowd shares a few curves among many nodes, and each is then evaluated once. */
static int *find_twins(const fx_clip *clip, fx_arena *arena, fx_arena *scratch)
{
    size_t size = 2 * (size_t)clip->channel_count + 1;
    int *twins = FX_NEW(arena, int, clip->channel_count);
    int *table = FX_NEW(scratch, int, size); /* open addressing; a channel's index plus 1 */
    for (int i = 0; twins && table && i < clip->channel_count; i++) {
        const fx_channel *channel = &clip->channels[i];
        uint32_t hash = (uint32_t)((uintptr_t)channel->values / 4 + (uintptr_t)channel->times);
        size_t at = (size_t)((uint64_t)(hash * 2654435761u) * size >> 32);
        while (table[at] && !have_same_keys(channel, &clip->channels[table[at] - 1]))
            at = (at + 1) % size;
        table[at] = table[at] ? table[at] : i + 1;
        twins[i] = table[at] - 1;
    }
    return table ? twins : NULL;
}

bool fx_hierarchy_init(fx_hierarchy *h, const fx_model *model, const bool *also_moved,
                       fx_arena *arena)
{
    *h = (fx_hierarchy){.model = model};
    h->rest_worlds = FX_NEW_RAW(arena, fx_affine, model->node_count);
    h->slots = FX_NEW(arena, int, model->node_count);
    h->twins = FX_NEW(arena, int *, model->clip_count);
    if (arena->failed)
        return false;
    place_at_rest(h);
    size_t weights = number_movers(h, also_moved);
    if (weights > INT32_MAX)
        return false;
    h->movers = FX_NEW(arena, fx_mover, h->mover_count + 1);
    h->rest_locals = FX_NEW(arena, fx_local, h->mover_count);
    h->rest_weights = FX_NEW(arena, float, weights);
    if (arena->failed)
        return false;
    describe_movers(h);

    fx_arena scratch = {0};
    bool ok = true;
    for (int c = 0; ok && c < model->clip_count; c++) {
        fx_arena_reset(&scratch);
        h->twins[c] = find_twins(&model->clips[c], arena, &scratch);
        ok = h->twins[c] != NULL;
        if (model->clips[c].channel_count > h->most_channels)
            h->most_channels = model->clips[c].channel_count;
    }
    fx_arena_free(&scratch);
    return ok;
}

/* The movers [first, end), and their weights. Index 0 of each array is the first's. */
typedef struct pose_part {
    int first, end;
    int node_offset;
    fx_local *locals;
    float *weights;
} pose_part;

static bool copy_rest(pose_part *part, const fx_hierarchy *h, fx_arena *arena)
{
    int first_weight = h->movers[part->first].first_weight;
    size_t count = (size_t)(part->end - part->first);
    size_t weights = (size_t)(h->movers[part->end].first_weight - first_weight);
    part->locals = FX_NEW_RAW(arena, fx_local, count);
    part->weights = FX_NEW_RAW(arena, float, weights);
    if (!part->locals || !part->weights)
        return false;
    memcpy(part->locals, h->rest_locals + part->first, count * sizeof(fx_local));
    memcpy(part->weights, h->rest_weights + first_weight, weights * sizeof(float));
    return true;
}

bool fx_pose_begin(fx_pose *pose, const fx_hierarchy *h, fx_arena *arena)
{
    pose_part all = {.end = h->mover_count};
    if (!copy_rest(&all, h, arena))
        return false;
    *pose = (fx_pose){.hierarchy = h, .arena = arena, .locals = all.locals, .weights = all.weights};
    pose->worlds = FX_NEW_RAW(arena, fx_affine, h->mover_count);
    pose->joints = FX_NEW(arena, const fx_affine *, h->model->skin_count);
    pose->values = fx_arena_alloc_raw(arena, (size_t)h->most_channels, sizeof *pose->values);
    return !arena->failed;
}

static void set_property(fx_local *local, fx_path path, const float value[4])
{
    if (path == FX_ROTATION) {
        memcpy(local->rotation, value, sizeof local->rotation);
    } else if (path == FX_SCALE) {
        memcpy(local->scale, value, sizeof local->scale);
    } else {
        for (int i = 0; i < 3; i++)
            local->translation[i] = value[i];
    }
}

static float *weights_in(const pose_part *part, const fx_hierarchy *h, int slot)
{
    return part->weights + (h->movers[slot].first_weight - h->movers[part->first].first_weight);
}

static void apply_clip(const fx_pose *pose, int clip, double time, const pose_part *part)
{
    if (clip == FX_NONE)
        return;
    const fx_hierarchy *h = pose->hierarchy;
    const fx_channel *channels = h->model->clips[clip].channels, *searched = NULL;
    const int *twins = h->twins[clip];
    fx_key_span span = {0};
    for (int i = 0; i < h->model->clips[clip].channel_count; i++) {
        const fx_channel *channel = &channels[i];
        int slot = h->slots[channel->node + part->node_offset];
        bool is_weights = channel->path == FX_WEIGHTS;
        bool is_inside = slot >= part->first && slot < part->end;
        if (is_weights ? is_inside : twins[i] == i) {
            if (!searched || searched->times != channel->times ||
                searched->key_count != channel->key_count)
                span = fx_find_key(channel->times, channel->key_count, time);
            searched = channel;
            fx_channel_value(channel, &span,
                             is_weights ? weights_in(part, h, slot) : pose->values[i]);
        }
        if (is_inside && !is_weights)
            set_property(&part->locals[slot - part->first], channel->path, pose->values[twins[i]]);
    }
}

static void blend_parts(const pose_part *part, const pose_part *next, int weights, double fade)
{
    for (int i = 0; i < part->end - part->first; i++) {
        fx_local *a = &part->locals[i];
        const fx_local *b = &next->locals[i];
        for (int k = 0; k < 3; k++) {
            a->translation[k] += fade * (b->translation[k] - a->translation[k]);
            a->scale[k] = (float)((1 - fade) * a->scale[k] + fade * b->scale[k]);
        }
        fx_slerp(a->rotation, b->rotation, fade, a->rotation);
    }
    for (int i = 0; i < weights; i++)
        part->weights[i] = (float)((1 - fade) * part->weights[i] + fade * next->weights[i]);
}

static int first_mover_from(const fx_hierarchy *h, int node)
{
    int low = 0, high = h->mover_count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (h->movers[middle].node < node)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool fx_pose_play(fx_pose *pose, const fx_player *player)
{
    const fx_hierarchy *h = pose->hierarchy;
    int first = first_mover_from(h, player->first_node);
    int end = first_mover_from(h, player->first_node + player->node_count);
    int first_weight = h->movers[first].first_weight;
    pose_part part = {first, end, player->node_offset, pose->locals + first,
                      pose->weights + first_weight};
    if (player->fade >= 1) {
        apply_clip(pose, player->next_clip, player->next_time, &part);
        return true;
    }
    apply_clip(pose, player->clip, player->time, &part);
    if (player->fade > 0) {
        pose_part next = part;
        if (!copy_rest(&next, h, pose->arena))
            return false;
        apply_clip(pose, player->next_clip, player->next_time, &next);
        blend_parts(&part, &next, h->movers[end].first_weight - first_weight, player->fade);
    }
    return true;
}

fx_local *fx_pose_local(fx_pose *pose, int node)
{
    int slot = pose->hierarchy->slots[node];
    return slot == FX_NONE ? NULL : &pose->locals[slot];
}

const char *fx_target_name(const fx_mesh *mesh, int target, char spare[16])
{
    if (mesh->target_names && *mesh->target_names[target])
        return mesh->target_names[target];
    snprintf(spare, 16, "%d", target);
    return spare;
}

void fx_pose_set_targets(fx_pose *pose, const fx_morph_setting *settings, int count)
{
    const fx_hierarchy *h = pose->hierarchy;
    for (int i = 0; count > 0 && i < h->mover_count; i++) {
        int node = h->movers[i].node;
        for (int target = 0; target < target_count(h->model, node); target++) {
            char spare[16];
            const char *name =
                fx_target_name(&h->model->meshes[h->model->nodes[node].mesh], target, spare);
            for (int s = 0; s < count; s++)
                if (strcmp(settings[s].name, name) == 0)
                    pose->weights[h->movers[i].first_weight + target] = settings[s].weight;
        }
    }
}

void fx_pose_finish(fx_pose *pose)
{
    const fx_hierarchy *h = pose->hierarchy;
    for (int i = 0; i < h->mover_count; i++) {
        const fx_mover *mover = &h->movers[i];
        const fx_local *l = &pose->locals[i];
        fx_affine local = mover->matrix ? *mover->matrix
                                        : fx_affine_from_trs(l->translation, l->rotation, l->scale);
        pose->worlds[i] = mover->parent == FX_NONE
                              ? local
                              : fx_affine_mul(fx_pose_world(pose, mover->parent), &local);
    }
}

bool fx_pose_clip(fx_pose *pose, const fx_hierarchy *h, int clip, double time, fx_arena *arena)
{
    fx_player player = {.node_count = h->model->node_count, .clip = clip, .time = time};
    if (!fx_pose_begin(pose, h, arena) || !fx_pose_play(pose, &player))
        return false;
    fx_pose_finish(pose);
    return true;
}

const float *fx_pose_weights(const fx_pose *pose, int node)
{
    const fx_hierarchy *h = pose->hierarchy;
    if (target_count(h->model, node) == 0)
        return NULL;
    return pose->weights + h->movers[h->slots[node]].first_weight;
}

const fx_affine *fx_pose_joints(fx_pose *pose, int skin)
{
    if (!pose->joints[skin]) {
        const fx_skin *s = &pose->hierarchy->model->skins[skin];
        fx_affine *joints = FX_NEW_RAW(pose->arena, fx_affine, s->joint_count);
        for (int i = 0; joints && i < s->joint_count; i++)
            joints[i] = fx_affine_mul(fx_pose_world(pose, s->joints[i]), &s->inverse_binds[i]);
        pose->joints[skin] = joints;
    }
    return pose->joints[skin];
}
