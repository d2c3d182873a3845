/* Meshes, with their skins and morph targets. Each of Assimp's has one material and topology. */
#include <string.h>

#include "io/assimp/importer.h"
#include "io/normalize.h"
#include "scene/tangents.h"

typedef struct mesh_reader {
    importer *im;
    const struct aiMesh *source;
    fx_arena *arena;
    bool is_finite;
} mesh_reader;

static float checked(mesh_reader *r, double value)
{
    bool is_finite = fabs(value) <= FLT_MAX;
    r->is_finite &= is_finite;
    return is_finite ? (float)value : 0;
}

/* Less `base`, if there is one. */
static void *copy_vectors(mesh_reader *r, const struct aiVector3D *vectors,
                          const struct aiVector3D *base)
{
    size_t count = r->source->mNumVertices;
    float(*out)[3] = vectors ? fx_arena_alloc_raw(r->arena, count, sizeof *out) : NULL;
    for (size_t v = 0; out && v < count; v++) {
        struct aiVector3D from = base ? base[v] : (struct aiVector3D){0};
        out[v][0] = checked(r, (double)vectors[v].x - from.x);
        out[v][1] = checked(r, (double)vectors[v].y - from.y);
        out[v][2] = checked(r, (double)vectors[v].z - from.z);
    }
    return out;
}

static void *copy_uvs(mesh_reader *r, const struct aiVector3D *uvs)
{
    size_t count = r->source->mNumVertices;
    float(*out)[2] = uvs ? fx_arena_alloc_raw(r->arena, count, sizeof *out) : NULL;
    for (size_t v = 0; out && v < count; v++) {
        out[v][0] = checked(r, uvs[v].x);
        out[v][1] = checked(r, 1.0 - uvs[v].y);
    }
    return out;
}

/* Outside glTF, vertex colours are gamma-encoded. */
static void *copy_colors(mesh_reader *r, const struct aiColor4D *colors)
{
    size_t count = r->source->mNumVertices;
    float(*out)[4] = colors ? fx_arena_alloc_raw(r->arena, count, sizeof *out) : NULL;
    for (size_t v = 0; out && v < count; v++) {
        const double encoded[4] = {colors[v].r, colors[v].g, colors[v].b, colors[v].a};
        for (int k = 0; k < 4; k++) {
            double value = fx_clamp_real(encoded[k], 0, 1);
            out[v][k] = (float)(k < 3 ? value * value : value);
        }
    }
    return out;
}

static void copy_indices(mesh_reader *r, fx_primitive *p)
{
    const struct aiMesh *source = r->source;
    unsigned types = source->mPrimitiveTypes;
    unsigned corners = types & aiPrimitiveType_TRIANGLE ? 3 : types & aiPrimitiveType_LINE ? 2 : 1;
    p->topology = corners == 3 ? FX_TRIANGLES : corners == 2 ? FX_LINES : FX_POINTS;
    /* A cloud of points has no faces. */
    unsigned count = source->mNumFaces ? source->mNumFaces * corners : source->mNumVertices;
    p->indices = FX_NEW_RAW(r->arena, uint32_t, count);
    for (unsigned i = 0; p->indices && i < source->mNumFaces; i++)
        for (unsigned k = 0; source->mFaces[i].mNumIndices == corners && k < corners; k++)
            p->indices[p->index_count++] = source->mFaces[i].mIndices[k];
    if (source->mNumFaces)
        return;
    p->topology = FX_POINTS;
    for (unsigned v = 0; p->indices && v < count; v++)
        p->indices[p->index_count++] = v;
}

static void copy_targets(mesh_reader *r, fx_primitive *p, fx_mesh *mesh)
{
    const struct aiMesh *source = r->source;
    fx_arena *arena = &r->im->model->arena;
    int count = (int)source->mNumAnimMeshes;
    p->targets = FX_NEW(r->arena, fx_morph_target, count);
    mesh->weights = FX_NEW(arena, float, count);
    mesh->target_names = FX_NEW(arena, const char *, count);
    if (!p->targets || !mesh->weights || !mesh->target_names)
        return;
    p->target_count = mesh->target_count = count;
    for (int i = 0; i < count; i++) {
        const struct aiAnimMesh *target = source->mAnimMeshes[i];
        mesh->target_names[i] = fx_arena_strdup(arena, target->mName.data);
        if (target->mNumVertices != source->mNumVertices)
            continue;
        p->targets[i].positions = copy_vectors(r, target->mVertices, source->mVertices);
        if (p->normals)
            p->targets[i].normals = copy_vectors(r, target->mNormals, source->mNormals);
    }
}

/* ---- Skins */

typedef struct vertex_tally {
    int count, last_joint;
} vertex_tally;

/* Returns the most joints on one vertex, and stores them if there is room. Joining vertices can
 * make Assimp list one of them twice for a joint. */
static int spread_weights(mesh_reader *r, vertex_tally *tallies, fx_primitive *p)
{
    int most = 1;
    memset(tallies, 0, r->source->mNumVertices * sizeof *tallies);
    for (int joint = 0; joint < (int)r->source->mNumBones; joint++) {
        const struct aiBone *bone = r->source->mBones[joint];
        for (unsigned i = 0; bone->mWeights && i < bone->mNumWeights; i++) {
            size_t vertex = bone->mWeights[i].mVertexId;
            float weight = checked(r, bone->mWeights[i].mWeight);
            if (vertex >= r->source->mNumVertices || weight == 0 ||
                (tallies[vertex].count && tallies[vertex].last_joint == joint))
                continue;
            size_t at = vertex * (size_t)p->influences + (size_t)tallies[vertex].count++;
            tallies[vertex].last_joint = joint;
            most = tallies[vertex].count > most ? tallies[vertex].count : most;
            if (p->influences) {
                p->joints[at] = (uint16_t)joint;
                p->weights[at] = weight;
            }
        }
    }
    return most;
}

static bool is_within(const importer *im, size_t count, int limit, const char *what)
{
    return count <= (size_t)limit || fx_fail(im->err, FX_OVER_LIMIT, "%lu %s, but the limit is %d",
                                             (unsigned long)count, what, limit);
}

static bool read_weights(mesh_reader *r, fx_primitive *p)
{
    importer *im = r->im;
    vertex_tally *tallies = FX_NEW_RAW(&im->scratch, vertex_tally, p->vertex_count);
    if (!tallies)
        return fx_fail_memory(im->err);
    int influences = spread_weights(r, tallies, p);
    if (!is_within(im, influences, FX_MAX_INFLUENCES, "joints a vertex"))
        return false;
    p->influences = influences;
    p->joints = fx_arena_alloc(r->arena, p->vertex_count, influences * sizeof *p->joints);
    p->weights = fx_arena_alloc(r->arena, p->vertex_count, influences * sizeof *p->weights);
    if (!p->joints || !p->weights)
        return fx_fail_memory(im->err);
    spread_weights(r, tallies, p);
    return fx_normalize_weights(p, im->model) != FX_NONE || fx_fail_memory(im->err);
}

static bool read_skin(mesh_reader *r)
{
    importer *im = r->im;
    int count = (int)r->source->mNumBones;
    fx_skin *skin = fx_model_add_skin(im->model);
    int *joints = FX_NEW(&im->model->arena, int, count);
    fx_affine *inverse_binds = FX_NEW(&im->model->arena, fx_affine, count);
    if (!skin || !joints || !inverse_binds)
        return fx_fail_memory(im->err);
    *skin = (fx_skin){.joint_count = count, .joints = joints, .inverse_binds = inverse_binds};
    for (int i = 0; i < count; i++) {
        const struct aiBone *bone = r->source->mBones[i];
        const named_node *named = fx_assimp_find_node(im, bone->mName.data);
        if (!named)
            return fx_fail(im->err, FX_BAD_INPUT, "its joint \"%s\" is missing", bone->mName.data);
        joints[i] = named->node;
        r->is_finite &= fx_assimp_matrix(&bone->mOffsetMatrix, &inverse_binds[i]);
    }
    return true;
}

/* ---- Meshes */

static bool read_mesh(importer *im, const struct aiMesh *source, fx_mesh *mesh)
{
    fx_model *model = im->model;
    if (!is_within(im, source->mNumVertices, FX_MAX_ELEMENTS, "vertices") ||
        !is_within(im, source->mNumFaces, FX_MAX_DRAWN_TRIANGLES, "triangles") ||
        !is_within(im, source->mNumBones, FX_MAX_JOINTS, "joints") ||
        !is_within(im, source->mNumAnimMeshes, FX_MAX_MORPH_TARGETS, "morph targets"))
        return false;
    mesh_reader r = {.im = im, .source = source, .arena = &model->geometry, .is_finite = true};
    fx_primitive p = {.material = im->first_material + (int)source->mMaterialIndex,
                      .vertex_count = (int)source->mNumVertices};
    mesh->name = fx_arena_strdup(&model->arena, source->mName.data);
    mesh->first_primitive = model->primitive_count;
    copy_indices(&r, &p);
    p.positions = copy_vectors(&r, source->mVertices, NULL);
    /* An STL's normals are meant to be flat, and are often zero or stale. */
    p.normals = strcmp(im->extension, ".stl") ? copy_vectors(&r, source->mNormals, NULL) : NULL;
    p.uvs[0] = copy_uvs(&r, source->mTextureCoords[0]);
    p.uvs[1] = copy_uvs(&r, source->mTextureCoords[1]);
    p.colors = copy_colors(&r, source->mColors[0]);
    copy_targets(&r, &p, mesh);
    if (model->arena.failed || model->geometry.failed)
        return fx_fail_memory(im->err);
    if (source->mNumBones && !(read_weights(&r, &p) && read_skin(&r)))
        return false;
    if (!r.is_finite)
        return fx_fail(im->err, FX_BAD_INPUT, "a number is NaN or infinite");
    if (!p.index_count || !p.positions)
        return true;
    fx_normalize_directions(&p);
    if (!fx_complete_primitive(&p, &model->materials[p.material], &model->geometry) ||
        !fx_model_add_primitive(model))
        return fx_fail_memory(im->err);
    model->primitives[mesh->first_primitive + mesh->primitive_count++] = p;
    return true;
}

bool fx_assimp_read_meshes(importer *im)
{
    fx_model *model = im->model;
    int *skins = FX_NEW(&im->scratch, int, im->scene->mNumMeshes);
    if (!skins)
        return fx_fail_memory(im->err);
    for (unsigned i = 0; i < im->scene->mNumMeshes; i++) {
        const struct aiMesh *source = im->scene->mMeshes[i];
        fx_mesh *mesh = fx_model_add_mesh(model);
        if (!mesh)
            return fx_fail_memory(im->err);
        if (!read_mesh(im, source, mesh))
            return fx_fail_in(im->err, "mesh \"%s\"", source->mName.data);
        skins[i] = source->mNumBones ? model->skin_count - 1 : FX_NONE;
    }
    for (fx_node *node = model->nodes + im->first_node; node < model->nodes + model->node_count;
         node++)
        if (node->mesh != FX_NONE)
            node->skin = skins[node->mesh - im->first_mesh];
    return true;
}
