/* The hierarchy, turned upright and to face +Z. */
#include <string.h>

#include "io/assimp/importer.h"
#include "io/paths.h"

bool fx_assimp_matrix(const struct aiMatrix4x4 *m, fx_affine *out)
{
    *out = (fx_affine){
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
    for (int i = 0; i < 12; i++)
        if (!isfinite(out->m[i / 4][i % 4]))
            return false;
    return true;
}

const void *fx_assimp_setting(const struct aiScene *scene, const char *key, aiMetadataType type)
{
    const struct aiMetadata *data = scene->mMetaData;
    for (unsigned i = 0; data && i < data->mNumProperties; i++)
        if (!strcmp(data->mKeys[i].data, key) && data->mValues[i].mType == type)
            return data->mValues[i].mData;
    return NULL;
}

static fx_node *add_node(importer *im, const char *name, int parent)
{
    if (im->model->node_count - im->first_node >= FX_MAX_NODES) {
        fx_fail(im->err, FX_OVER_LIMIT, "it is past the limit of %d nodes", FX_MAX_NODES);
        return NULL;
    }
    name = strncmp(name, FX_ASSIMP_STEM, strlen(FX_ASSIMP_STEM)) ? name : fx_file_name(im->path);
    const char *own_name = fx_arena_strdup(&im->model->arena, name);
    fx_node *node = own_name ? fx_model_add_node(im->model) : NULL;
    if (!node) {
        fx_fail_memory(im->err);
        return NULL;
    }
    node->name = own_name;
    node->parent = parent;
    return node;
}

/* Each of Assimp's meshes has its own joints, so each needs a node of its own. */
static bool attach_meshes(importer *im, named_node *named)
{
    const struct aiNode *source = named->source;
    bool has_parts = source->mNumMeshes > 1;
    named->first_part = named->node + has_parts;
    for (unsigned i = 0; i < source->mNumMeshes; i++) {
        if (has_parts && !add_node(im, "", named->node))
            return false;
        im->model->nodes[named->first_part + (int)i].mesh =
            im->first_mesh + (int)source->mMeshes[i];
    }
    return true;
}

static bool read_node(importer *im, const struct aiNode *source, int parent)
{
    fx_node *node = add_node(im, source->mName.data, parent);
    if (!node)
        return false;
    fx_affine *matrix = FX_NEW(&im->model->arena, fx_affine, 1);
    im->named = fx_arena_grow(&im->scratch, im->named, im->named_count, sizeof *im->named);
    if (!matrix || !im->named)
        return fx_fail_memory(im->err);
    if (!fx_assimp_matrix(&source->mTransformation, matrix))
        return fx_fail(im->err, FX_BAD_INPUT, "node \"%s\" is NaN or infinite", node->name);
    if (parent == FX_NONE) {
        fx_affine turn;
        if (!fx_assimp_find_turn(im, matrix, &turn))
            return false;
        *matrix = fx_affine_mul(&turn, matrix);
    }
    node->matrix = matrix;
    named_node *named = &im->named[im->named_count++];
    *named = (named_node){.source = source, .node = im->model->node_count - 1};
    return attach_meshes(im, named);
}

static int compare_named(const void *left, const void *right)
{
    const named_node *a = left, *b = right;
    int order = strcmp(a->source->mName.data, b->source->mName.data);
    return order ? order : a->node - b->node;
}

bool fx_assimp_read_nodes(importer *im)
{
    if (!read_node(im, im->scene->mRootNode, FX_NONE))
        return false;
    for (int i = 0; i < im->named_count; i++) {
        const named_node parent = im->named[i];
        for (unsigned k = 0; k < parent.source->mNumChildren; k++)
            if (!read_node(im, parent.source->mChildren[k], parent.node))
                return false;
    }
    qsort(im->named, im->named_count, sizeof *im->named, compare_named);
    return true;
}

static int compare_name(const void *name, const void *item)
{
    return strcmp(name, ((const named_node *)item)->source->mName.data);
}

const named_node *fx_assimp_find_node(const importer *im, const char *name)
{
    const named_node *found =
        bsearch(name, im->named, im->named_count, sizeof *found, compare_name);
    while (found && found > im->named && !compare_name(name, found - 1))
        found--;
    return found;
}
