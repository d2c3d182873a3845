/* Animations of nodes and of morph weights. */
#include <string.h>

#include "io/assimp/importer.h"
#include "io/normalize.h"

typedef struct clip_reader {
    importer *im;
    fx_clip clip;
    double ticks_a_second;
    float *times, *values; /* of the channel being read */
} clip_reader;

static bool add_channel(clip_reader *r, int node, fx_path path, unsigned keys, int width)
{
    if ((uint64_t)keys * (uint64_t)width > FX_MAX_ELEMENTS)
        return fx_fail(r->im->err, FX_OVER_LIMIT, "a channel is past the limit of %d numbers",
                       FX_MAX_ELEMENTS);
    fx_arena *arena = &r->im->model->arena;
    fx_clip *clip = &r->clip;
    r->times = FX_NEW(arena, float, keys);
    r->values = FX_NEW(arena, float, (size_t)keys *(size_t)width);
    clip->channels = fx_arena_grow(arena, clip->channels, clip->channel_count, sizeof(fx_channel));
    if (!r->times || !r->values || !clip->channels)
        return fx_fail_memory(r->im->err);
    clip->channels[clip->channel_count++] = (fx_channel){.node = node,
                                                         .path = path,
                                                         .key_count = (int)keys,
                                                         .width = width,
                                                         .times = r->times,
                                                         .values = r->values};
    return true;
}

static float narrowed(double value)
{
    return fabs(value) <= FLT_MAX ? (float)value : INFINITY;
}

static bool read_vectors(clip_reader *r, int node, fx_path path, const struct aiVectorKey *keys,
                         unsigned count)
{
    if (count && !add_channel(r, node, path, count, 3))
        return false;
    for (size_t i = 0; i < count; i++) {
        const float value[3] = {keys[i].mValue.x, keys[i].mValue.y, keys[i].mValue.z};
        r->times[i] = narrowed(keys[i].mTime / r->ticks_a_second);
        memcpy(r->values + 3 * i, value, sizeof value);
    }
    return true;
}

static bool read_rotations(clip_reader *r, int node, const struct aiQuatKey *keys, unsigned count)
{
    if (count && !add_channel(r, node, FX_ROTATION, count, 4))
        return false;
    for (size_t i = 0; i < count; i++) {
        const struct aiQuaternion *q = &keys[i].mValue;
        r->times[i] = narrowed(keys[i].mTime / r->ticks_a_second);
        memcpy(r->values + 4 * i, (float[4]){q->x, q->y, q->z, q->w}, 4 * sizeof(float));
    }
    return true;
}

static bool read_motion(clip_reader *r, const struct aiNodeAnim *motion)
{
    const named_node *named = fx_assimp_find_node(r->im, motion->mNodeName.data);
    if (!named)
        return ASSIMP_WARN(r->im, "animation of the missing node \"%s\" is ignored",
                           motion->mNodeName.data);
    int node = named->node;
    fx_decompose_node(&r->im->model->nodes[node]);
    return read_vectors(r, node, FX_TRANSLATION, motion->mPositionKeys, motion->mNumPositionKeys) &&
           read_rotations(r, node, motion->mRotationKeys, motion->mNumRotationKeys) &&
           read_vectors(r, node, FX_SCALE, motion->mScalingKeys, motion->mNumScalingKeys);
}

/* A key lists only the targets that have a key at that time, so each target's gaps are filled. */
static bool read_weights(clip_reader *r, int node, int width, const struct aiMeshMorphAnim *morph)
{
    if (!add_channel(r, node, FX_WEIGHTS, morph->mNumKeys, width))
        return false;
    unsigned filled[FX_MAX_MORPH_TARGETS] = {0}; /* keys, for each target */
    float *times = r->times;
    for (unsigned i = 0; i < morph->mNumKeys; i++) {
        const struct aiMeshMorphKey *key = &morph->mKeys[i];
        float *row = r->values + (size_t)i * (size_t)width;
        times[i] = narrowed(key->mTime / r->ticks_a_second);
        if (i)
            memcpy(row, row - width, (size_t)width * sizeof *row);
        for (unsigned k = 0; k < key->mNumValuesAndWeights; k++) {
            unsigned target = key->mValues[k];
            if (target >= (unsigned)width)
                continue;
            row[target] = narrowed(key->mWeights[k]);
            unsigned last = filled[target] - 1;
            for (size_t gap = filled[target]; gap < i; gap++) {
                float *value = r->values + gap * (size_t)width + target;
                double share = filled[target] ? ((double)times[gap] - times[last]) /
                                                    ((double)times[i] - times[last])
                                              : 1;
                *value =
                    narrowed(*value + fx_clamp_real(share, 0, 1) * ((double)row[target] - *value));
            }
            filled[target] = i + 1;
        }
    }
    return true;
}

/* FBX's channel is named "NODE*0". */
static bool read_morph(clip_reader *r, const struct aiMeshMorphAnim *morph)
{
    const fx_model *model = r->im->model;
    struct aiString name = morph->mName;
    name.data[strcspn(name.data, "*")] = '\0';
    const named_node *named = fx_assimp_find_node(r->im, name.data);
    if (!named)
        return ASSIMP_WARN(r->im, "morphing of the missing node \"%s\" is ignored", name.data);
    for (int i = 0; morph->mNumKeys && i < (int)named->source->mNumMeshes; i++) {
        int node = named->first_part + i;
        int width = model->meshes[model->nodes[node].mesh].target_count;
        if (width && !read_weights(r, node, width, morph))
            return false;
    }
    return true;
}

static bool check_channel(const importer *im, const fx_channel *channel)
{
    const char *name = im->model->nodes[channel->node].name;
    for (int i = 0; i < channel->key_count; i++) {
        bool is_finite = isfinite(channel->times[i]);
        for (int k = 0; k < channel->width; k++)
            is_finite &= isfinite(channel->values[i * channel->width + k]) != 0;
        if (!is_finite || (i && channel->times[i] < channel->times[i - 1]))
            return fx_fail(im->err, FX_BAD_INPUT, "node \"%s\": key %d %s", name, i,
                           is_finite ? "goes backwards in time" : "is NaN or infinite");
    }
    return true;
}

static bool read_clip(importer *im, const struct aiAnimation *source)
{
    enum { USUAL_TICKS = 25 };
    double ticks = source->mTicksPerSecond > 0 ? source->mTicksPerSecond : USUAL_TICKS;
    clip_reader r = {.im = im, .ticks_a_second = ticks};
    for (unsigned i = 0; i < source->mNumChannels; i++)
        if (!read_motion(&r, source->mChannels[i]))
            return false;
    for (unsigned i = 0; i < source->mNumMorphMeshChannels; i++)
        if (!read_morph(&r, source->mMorphMeshChannels[i]))
            return false;
    if (!r.clip.channel_count)
        return true;
    for (int i = 0; i < r.clip.channel_count; i++) {
        const fx_channel *channel = &r.clip.channels[i];
        if (!check_channel(im, channel))
            return false;
        r.clip.seconds = fx_max_real(r.clip.seconds, channel->times[channel->key_count - 1]);
    }
    r.clip.name = fx_arena_strdup(&im->model->arena, source->mName.data);
    fx_clip *clip = r.clip.name ? fx_model_add_clip(im->model) : NULL;
    if (!clip)
        return fx_fail_memory(im->err);
    *clip = r.clip;
    return true;
}

bool fx_assimp_read_clips(importer *im)
{
    for (unsigned i = 0; i < im->scene->mNumAnimations; i++)
        if (!read_clip(im, im->scene->mAnimations[i]))
            return fx_fail_in(im->err, "clip \"%s\"", im->scene->mAnimations[i]->mName.data);
    /* Assimp reads past these in silence. */
    if (!strcmp(im->extension, ".md2") || !strcmp(im->extension, ".iqm"))
        return ASSIMP_WARN(im, "any animation is ignored: Assimp gives none for %s files",
                           im->extension);
    return true;
}
