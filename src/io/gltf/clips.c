/* Animations. */
#include <string.h>

#include "io/gltf/reader.h"
#include "io/normalize.h"

typedef struct sampler {
    const cJSON *json;
    fx_interpolation interpolation;
    gltf_accessor *input, *output;
} sampler;

static bool decode_keys(gltf_reader *g, gltf_accessor *accessor)
{
    if (accessor->keys)
        return true;
    size_t size = (size_t)accessor->width * sizeof(float);
    if (!fx_gltf_spend(g, accessor->json, (uint64_t)accessor->count * size))
        return false;
    float *keys = fx_gltf_allocated(g, fx_arena_alloc_raw(&g->model->arena, accessor->count, size));
    gltf_selection all = {.count = accessor->count};
    accessor->keys = keys;
    return keys && fx_gltf_read_floats(g, accessor, &all, keys, accessor->width);
}

static sampler read_sampler(gltf_reader *g, const cJSON *json)
{
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    sampler s = {.json = json};
    fx_gltf_require(g, json, "input");
    fx_gltf_require(g, json, "output");
    s.interpolation = (fx_interpolation)fx_gltf_choice(g, json, "interpolation", interpolations);
    s.input = fx_gltf_accessor(g, fx_gltf_get(json, "input"), 1, 1);
    s.output = fx_gltf_accessor(g, fx_gltf_get(json, "output"), 0, 16);
    if (g->failed || s.input->is_timeline || !decode_keys(g, s.input))
        return s;
    const float *times = s.input->keys;
    if (!s.input->count)
        fx_gltf_fail(g, json, "it has no keys");
    for (int i = 1; i < s.input->count && !g->failed; i++)
        if (times[i] < times[i - 1])
            fx_gltf_fail(g, json, "key times go backwards at key %d, from %g to %g", i,
                         times[i - 1], times[i]);
    s.input->is_timeline = true;
    return s;
}

/* False if the channel moves nothing that Fixel knows. */
static bool read_target(gltf_reader *g, const cJSON *json, fx_channel *channel)
{
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    fx_gltf_require(g, json, "target");
    const cJSON *target = fx_gltf_object(g, json, "target");
    fx_gltf_require(g, target, "path");
    const char *name = fx_gltf_string(g, target, "path", "");
    int node = fx_gltf_index(g, target, "node", &g->nodes), path = FX_TRANSLATION;
    while (path <= FX_WEIGHTS && strcmp(name, paths[path]) != 0)
        path++;
    if (node == FX_NONE || path > FX_WEIGHTS) {
        GLTF_WARN(g, "animation of \"%.60s\" is ignored: it is no property of a node", name);
        return false;
    }
    channel->node = g->node_places[node];
    channel->path = (fx_path)path;
    channel->width = path == FX_ROTATION ? 4 : 3;
    fx_node *moved = &g->model->nodes[channel->node];
    if (path != FX_WEIGHTS)
        fx_decompose_node(moved);
    else
        channel->width = moved->mesh == FX_NONE ? 0 : g->model->meshes[moved->mesh].target_count;
    if (!channel->width)
        GLTF_WARN(g, "animation of weights is ignored on a node with no morph targets");
    return channel->width > 0;
}

static bool attach_keys(gltf_reader *g, const sampler *s, fx_channel *channel)
{
    int64_t needed = (int64_t)s->input->count * channel->width;
    needed *= s->interpolation == FX_CUBIC ? 3 : 1;
    int64_t stored = (int64_t)s->output->count * s->output->width;
    if (s->output->width != (channel->path == FX_WEIGHTS ? 1 : channel->width))
        return fx_gltf_fail(g, s->json, "its output has the wrong type for what it moves");
    if (stored != needed)
        return fx_gltf_fail(g, s->json, "%d keys need %.0f numbers, but its output has %.0f",
                            s->input->count, (double)needed, (double)stored);
    if (!decode_keys(g, s->output))
        return false;
    channel->interpolation = s->interpolation;
    channel->key_count = s->input->count;
    channel->times = s->input->keys;
    channel->values = s->output->keys;
    return true;
}

static void read_clip(gltf_reader *g, const cJSON *json, fx_clip *clip)
{
    clip->name = fx_gltf_name(g, json);
    gltf_list channels = fx_gltf_list(g, json, "channels");
    gltf_list list = fx_gltf_list(g, json, "samplers");
    sampler *samplers = GLTF_NEW(g, &g->scratch, sampler, list.count);
    clip->channels = GLTF_NEW(g, &g->model->arena, fx_channel, channels.count);
    for (int i = 0; i < list.count && !g->failed; i++)
        samplers[i] = read_sampler(g, list.items[i]);
    for (int i = 0; i < channels.count && !g->failed; i++) {
        fx_channel *channel = &clip->channels[clip->channel_count];
        int index = fx_gltf_required_index(g, channels.items[i], "sampler", &list);
        if (read_target(g, channels.items[i], channel) && !g->failed &&
            attach_keys(g, &samplers[index], channel)) {
            clip->seconds = fx_max_real(clip->seconds, channel->times[channel->key_count - 1]);
            clip->channel_count++;
        }
    }
}

void fx_gltf_read_clips(gltf_reader *g)
{
    for (int i = 0; i < g->animations.count && !g->failed; i++) {
        fx_clip *clip = fx_gltf_allocated(g, fx_model_add_clip(g->model));
        if (clip)
            read_clip(g, g->animations.items[i], clip);
    }
}
