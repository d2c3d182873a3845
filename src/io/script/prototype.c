#include "io/script/prototype.h"

#include "anim/borrow.h"
#include "io/read.h"
#include "scene/tangents.h"

#include <string.h>

static void *copy_of(fx_arena *arena, const void *items, int first, int count, size_t size)
{
    void *copy = fx_arena_alloc_raw(arena, (size_t)count, size);
    if (copy && count > 0)
        memcpy(copy, (const char *)items + (size_t)first * size, (size_t)count * size);
    return copy;
}

static int shifted(int index, int by)
{
    return index == FX_NONE ? FX_NONE : index + by;
}

static bool shift_skin(fx_skin *skin, int by, fx_arena *arena)
{
    skin->joints = copy_of(arena, skin->joints, 0, skin->joint_count, sizeof *skin->joints);
    for (int i = 0; skin->joints && i < skin->joint_count; i++)
        skin->joints[i] += by;
    return skin->joints != NULL;
}

static bool shift_clip(fx_clip *clip, int by, fx_arena *arena)
{
    clip->channels = copy_of(arena, clip->channels, 0, clip->channel_count, sizeof(fx_channel));
    for (int i = 0; clip->channels && i < clip->channel_count; i++)
        clip->channels[i].node += by;
    return clip->channels != NULL;
}

/* Takes out of the model the nodes, skins, clips and lenses that it has gained since `before`. */
static bool set_aside(fx_model *model, const fx_model *before, fx_arena *arena, fx_prototype *p)
{
    p->node_count = model->node_count - before->node_count;
    p->skin_count = model->skin_count - before->skin_count;
    p->clip_count = model->clip_count - before->clip_count;
    p->nodes = copy_of(arena, model->nodes, before->node_count, p->node_count, sizeof(fx_node));
    p->skins = copy_of(arena, model->skins, before->skin_count, p->skin_count, sizeof(fx_skin));
    p->clips = copy_of(arena, model->clips, before->clip_count, p->clip_count, sizeof(fx_clip));
    if (arena->failed)
        return false;
    for (int i = 0; i < p->node_count; i++) {
        p->nodes[i].parent = shifted(p->nodes[i].parent, -before->node_count);
        p->nodes[i].skin = shifted(p->nodes[i].skin, -before->skin_count);
        p->nodes[i].lens = FX_NONE;
    }
    for (int i = 0; i < p->skin_count; i++)
        shift_skin(&p->skins[i], -before->node_count, arena);
    for (int i = 0; i < p->clip_count; i++)
        shift_clip(&p->clips[i], -before->node_count, arena);
    model->node_count = before->node_count;
    model->skin_count = before->skin_count;
    model->clip_count = before->clip_count;
    model->lens_count = before->lens_count;
    return !arena->failed;
}

static bool read_whole(fx_script_reader *reader, const fx_section *section, fx_prototype *p)
{
    fx_model *model = reader->model;
    const fx_model before = *model;
    if (!fx_read_model(p->path, reader->files, NULL, model, reader->err))
        return fx_section_blame(reader, section, "file");
    p->first_material = before.material_count;
    p->material_count = model->material_count - before.material_count;
    return set_aside(model, &before, &reader->scratch, p) || fx_fail_memory(reader->err);
}

/* ---- One part of a file */

/* A node that turns and scales the part as its parents did, and brings it to the origin. */
static bool make_holder(fx_script_reader *reader, const fx_prototype *whole, int root, fx_node *out)
{
    fx_affine *holder = FX_NEW(&reader->model->arena, fx_affine, 1);
    if (!holder)
        return false;
    *holder = FX_IDENTITY;
    for (int i = whole->nodes[root].parent; i != FX_NONE; i = whole->nodes[i].parent) {
        fx_affine local = fx_node_matrix(&whole->nodes[i]);
        *holder = fx_affine_mul(&local, holder);
    }
    fx_affine own = fx_node_matrix(&whole->nodes[root]), world = fx_affine_mul(holder, &own);
    for (int k = 0; k < 3; k++)
        holder->m[k][3] -= world.m[k][3];
    *out = fx_default_node();
    out->matrix = holder;
    return true;
}

static bool cut_clips(fx_prototype *p, const int *new_index, fx_arena *arena)
{
    p->clips = copy_of(arena, p->clips, 0, p->clip_count, sizeof(fx_clip));
    for (fx_clip *clip = p->clips; clip && clip < p->clips + p->clip_count; clip++) {
        int count = clip->channel_count;
        if (!shift_clip(clip, 0, arena))
            return false;
        clip->channel_count = 0;
        for (int i = 0; i < count; i++) {
            fx_channel channel = clip->channels[i];
            channel.node = new_index[channel.node];
            if (channel.node != FX_NONE)
                clip->channels[clip->channel_count++] = channel;
        }
    }
    return p->clips != NULL;
}

/* `new_index` is FX_NONE for the nodes that are left out. False if a skin needs one of those. */
static bool cut_skin(fx_skin *skin, const int *new_index)
{
    for (int i = 0; i < skin->joint_count; i++) {
        skin->joints[i] = new_index[skin->joints[i]];
        if (skin->joints[i] == FX_NONE)
            return false;
    }
    return true;
}

static bool cut_skins(fx_script_reader *reader, const fx_section *section, fx_prototype *p,
                      const fx_prototype *whole, const int *new_index)
{
    p->skin_count = 0;
    p->skins = FX_NEW(&reader->scratch, fx_skin, whole->skin_count);
    int *new_skin = FX_NEW(&reader->scratch, int, whole->skin_count); /* plus 1 */
    if (!p->skins || !new_skin)
        return fx_fail_memory(reader->err);
    for (fx_node *node = p->nodes; node && node < p->nodes + p->node_count; node++) {
        if (node->skin != FX_NONE && !new_skin[node->skin]) {
            fx_skin *skin = &p->skins[p->skin_count];
            *skin = whole->skins[node->skin];
            new_skin[node->skin] = ++p->skin_count;
            if (!shift_skin(skin, 0, &reader->scratch))
                return fx_fail_memory(reader->err);
            if (!cut_skin(skin, new_index))
                return fx_section_fail(reader, section, "node",
                                       "'%.64s' needs joints that are outside it; name the node "
                                       "that holds the whole skeleton",
                                       node->name);
        }
        node->skin = node->skin == FX_NONE ? FX_NONE : new_skin[node->skin] - 1;
    }
    return true;
}

static bool cut_part(fx_script_reader *reader, const fx_section *section, const fx_prototype *whole,
                     fx_prototype *p)
{
    int root = fx_find_node(reader, section, "node", p->part, whole->nodes, whole->node_count);
    if (root == FX_NONE)
        return false;
    int *new_index = FX_NEW(&reader->scratch, int, whole->node_count);
    if (!new_index)
        return fx_fail_memory(reader->err);
    p->node_count = 1;
    for (int i = 0; i < whole->node_count; i++) {
        int parent = whole->nodes[i].parent;
        bool is_inside = i == root || (parent != FX_NONE && new_index[parent] != FX_NONE);
        new_index[i] = is_inside ? p->node_count++ : FX_NONE;
    }
    p->nodes = FX_NEW(&reader->scratch, fx_node, p->node_count);
    if (!p->nodes || !make_holder(reader, whole, root, p->nodes) ||
        !cut_clips(p, new_index, &reader->scratch))
        return fx_fail_memory(reader->err);
    for (int i = root; i < whole->node_count; i++) {
        if (new_index[i] == FX_NONE)
            continue;
        fx_node *node = &p->nodes[new_index[i]];
        *node = whole->nodes[i];
        node->parent = i == root ? 0 : new_index[node->parent];
        node->is_hidden = false;
    }
    return cut_skins(reader, section, p, whole, new_index);
}

static bool same_part(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

fx_prototype *fx_use_prototype(fx_script_reader *reader, const fx_section *section,
                               const char *path, const char *part)
{
    for (fx_prototype *p = reader->prototypes; p; p = p->next)
        if (strcmp(p->path, path) == 0 && same_part(p->part, part))
            return p;
    const fx_prototype *whole = part ? fx_use_prototype(reader, section, path, NULL) : NULL;
    if (part && !whole)
        return NULL;
    fx_prototype *p = FX_NEW(&reader->scratch, fx_prototype, 1);
    if (!p) {
        fx_fail_memory(reader->err);
        return NULL;
    }
    *p = whole ? *whole : (fx_prototype){.path = path};
    p->part = part;
    p->loans = NULL;
    p->first_node = FX_NONE;
    p->next = reader->prototypes;
    reader->prototypes = p;
    return (whole ? cut_part(reader, section, whole, p) : read_whole(reader, section, p)) ? p
                                                                                          : NULL;
}

/* ---- Other materials */

/* A copy of a mesh with other materials, kept so that it is made once. */
typedef struct fx_mesh_variant {
    int original, mesh;
    struct fx_mesh_variant *next;
} variant;

static bool has_materials(const fx_model *model, int mesh, int original, const fx_prototype *p,
                          const int *materials)
{
    const fx_mesh *a = &model->meshes[mesh], *b = &model->meshes[original];
    for (int i = 0; i < b->primitive_count; i++) {
        int own = model->primitives[b->first_primitive + i].material;
        if (model->primitives[a->first_primitive + i].material !=
            materials[own - p->first_material])
            return false;
    }
    return true;
}

static bool add_variant(fx_model *model, int original, const fx_prototype *p, const int *materials)
{
    fx_mesh *mesh = fx_model_add_mesh(model);
    if (!mesh)
        return false;
    *mesh = model->meshes[original];
    int source = mesh->first_primitive;
    mesh->first_primitive = model->primitive_count;
    for (int i = 0; i < mesh->primitive_count; i++) {
        fx_primitive *primitive = fx_model_add_primitive(model);
        if (!primitive)
            return false;
        *primitive = model->primitives[source + i];
        primitive->material = materials[primitive->material - p->first_material];
        if (!fx_complete_primitive(primitive, &model->materials[primitive->material],
                                   &model->geometry))
            return false;
    }
    return true;
}

static int dress_mesh(fx_script_reader *reader, int original, const fx_prototype *p,
                      const int *materials)
{
    fx_model *model = reader->model;
    if (has_materials(model, original, original, p, materials))
        return original;
    for (const variant *v = reader->variants; v; v = v->next)
        if (v->original == original && has_materials(model, v->mesh, original, p, materials))
            return v->mesh;
    variant *added = FX_NEW(&reader->scratch, variant, 1);
    if (!added || !add_variant(model, original, p, materials))
        return FX_NONE;
    *added = (variant){original, model->mesh_count - 1, reader->variants};
    reader->variants = added;
    return added->mesh;
}

const int *fx_dress_prototype(fx_script_reader *reader, const fx_prototype *prototype,
                              const int *materials)
{
    int *meshes = FX_NEW(&reader->scratch, int, prototype->node_count);
    for (int i = 0; meshes && i < prototype->node_count; i++) {
        int own = prototype->nodes[i].mesh;
        meshes[i] = own == FX_NONE ? FX_NONE : dress_mesh(reader, own, prototype, materials);
        if (own != FX_NONE && meshes[i] == FX_NONE)
            meshes = NULL;
    }
    if (!meshes)
        fx_fail_memory(reader->err);
    return meshes;
}

/* ---- Placing */

static bool add_skins_and_clips(fx_model *model, fx_prototype *p, int first_node)
{
    for (int i = 0; i < p->skin_count; i++) {
        fx_skin *skin = fx_model_add_skin(model);
        if (!skin)
            return false;
        *skin = p->skins[i];
        shift_skin(skin, first_node, &model->arena);
    }
    if (p->first_node == FX_NONE) {
        p->first_node = first_node;
        p->first_clip = model->clip_count;
        for (int i = 0; i < p->clip_count; i++) {
            fx_clip *clip = fx_model_add_clip(model);
            if (!clip)
                return false;
            *clip = p->clips[i];
            shift_clip(clip, first_node, &model->arena);
        }
    }
    return !model->arena.failed;
}

int fx_place_prototype(fx_script_reader *reader, const fx_section *section, fx_prototype *prototype,
                       const int *meshes, int parent)
{
    fx_model *model = reader->model;
    int first = model->node_count;
    for (int i = 0; i < prototype->node_count; i++) {
        fx_node node = prototype->nodes[i];
        node.parent = node.parent == FX_NONE ? parent : first + node.parent;
        node.skin = shifted(node.skin, model->skin_count);
        node.mesh = meshes[i];
        if (fx_script_add_node(reader, section, node) == FX_NONE)
            return FX_NONE;
    }
    if (add_skins_and_clips(model, prototype, first))
        return first;
    fx_fail_memory(reader->err);
    return FX_NONE;
}

const fx_loan *fx_lend_clips(fx_script_reader *reader, fx_prototype *prototype, const char *path)
{
    for (const fx_loan *loan = prototype->loans; loan; loan = loan->next)
        if (strcmp(loan->path, path) == 0)
            return loan;
    fx_model *model = reader->model, lender = {0};
    int first = model->clip_count;
    fx_loan *loan = FX_NEW(&reader->scratch, fx_loan, 1);
    bool ok = (loan || fx_fail_memory(reader->err)) &&
              fx_read_model(path, reader->files, NULL, &lender, reader->err) &&
              fx_borrow_clips(model, prototype->first_node, prototype->node_count, &lender, path,
                              reader->err);
    fx_model_free(&lender);
    if (!ok || !loan)
        return NULL;
    *loan = (fx_loan){path, first, model->clip_count - first, prototype->loans};
    prototype->loans = loan;
    return loan;
}

bool fx_drop_unused_materials(fx_script_reader *reader)
{
    fx_model *model = reader->model;
    bool *is_shown = FX_NEW(&reader->scratch, bool, model->material_count);
    if (!is_shown)
        return fx_fail_memory(reader->err);
    for (const fx_node *node = model->nodes; node && node < model->nodes + model->node_count;
         node++) {
        const fx_mesh *mesh = node->mesh == FX_NONE ? NULL : &model->meshes[node->mesh];
        for (int i = 0; mesh && i < mesh->primitive_count; i++)
            is_shown[model->primitives[mesh->first_primitive + i].material] = true;
    }
    for (const fx_prototype *p = reader->prototypes; p; p = p->next)
        for (int i = p->first_material; i < p->first_material + p->material_count; i++)
            for (int map = 0; map < FX_MAP_COUNT && !is_shown[i]; map++)
                model->materials[i].maps[map].image = FX_NONE;
    return true;
}
