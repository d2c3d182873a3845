/* The node hierarchy, and the lights, cameras and skins that hang on it. */
#include <string.h>

#include "io/gltf/reader.h"
#include "io/normalize.h"

/* Blender writes a custom property that is switched off as false or as 0. */
static bool turns_shadow_off(const cJSON *json)
{
    const cJSON *tag = fx_gltf_get(fx_gltf_get(json, "extras"), "shadow");
    return cJSON_IsFalse(tag) || (cJSON_IsNumber(tag) && tag->valuedouble == 0);
}

static void read_light(gltf_reader *g, const cJSON *json, fx_light *light)
{
    static const char *const kinds[] = {"directional", "point", "spot", NULL};
    fx_gltf_require(g, json, "type");
    *light = (fx_light){.color = {1, 1, 1}, .casts_no_shadow = turns_shadow_off(json)};
    light->name = fx_gltf_name(g, json);
    light->kind = (fx_light_kind)fx_gltf_choice(g, json, "type", kinds);
    fx_gltf_floats(g, json, "color", 3, light->color);
    light->intensity = (float)fx_gltf_number(g, json, "intensity", 1);
    light->range = (float)fx_gltf_number(g, json, "range", 0);
    if (light->intensity < 0 || light->range < 0 || light->color[0] < 0 || light->color[1] < 0 ||
        light->color[2] < 0)
        fx_gltf_fail(g, json, "its colour, intensity or range is negative");
    const cJSON *spot = fx_gltf_object(g, json, "spot");
    double outer = fx_gltf_number(g, spot, "outerConeAngle", FX_PI / 4);
    double inner = fx_gltf_number(g, spot, "innerConeAngle", 0);
    light->outer_angle = (float)fx_clamp_real(outer, 0, FX_PI / 2);
    light->inner_angle = (float)fx_clamp_real(inner, 0, light->outer_angle);
    if (fabs(light->outer_angle - outer) + fabs(light->inner_angle - inner) > 1e-3)
        GLTF_WARN(g, "light \"%s\": its cone is out of range, and is clamped", light->name);
}

void fx_gltf_read_lights(gltf_reader *g)
{
    for (int i = 0; i < g->lights.count && !g->failed; i++) {
        fx_light *light = fx_gltf_allocated(g, fx_model_add_light(g->model));
        if (light)
            read_light(g, g->lights.items[i], light);
    }
}

static void read_camera(gltf_reader *g, const cJSON *camera, fx_lens *lens)
{
    static const char *const types[] = {"perspective", "orthographic", NULL};
    fx_gltf_require(g, camera, "type");
    int is_orthographic = fx_gltf_choice(g, camera, "type", types);
    fx_gltf_require(g, camera, types[is_orthographic]);
    const cJSON *json = fx_gltf_object(g, camera, types[is_orthographic]);
    lens->znear = fx_gltf_number(g, json, "znear", 0);
    lens->zfar = fx_gltf_number(g, json, "zfar", 0);
    if (lens->znear < 0 || (lens->zfar != 0 && lens->zfar <= lens->znear))
        fx_gltf_fail(g, json, "znear should be from 0 to less than zfar");
    if (is_orthographic) {
        lens->ortho_height = 2 * fabs(fx_gltf_number(g, json, "ymag", 0));
        if (lens->ortho_height == 0)
            fx_gltf_fail(g, json, "ymag is missing or 0");
    } else {
        lens->fov_degrees = fx_gltf_number(g, json, "yfov", 0) * (180 / FX_PI);
        if (lens->fov_degrees <= 0 || lens->fov_degrees >= 180)
            fx_gltf_fail(g, json, "yfov should be between 0 and pi radians");
    }
}

void fx_gltf_read_cameras(gltf_reader *g)
{
    for (int i = 0; i < g->cameras.count && !g->failed; i++) {
        fx_lens *lens = fx_gltf_allocated(g, fx_model_add_lens(g->model));
        if (lens)
            read_camera(g, g->cameras.items[i], lens);
    }
}

/* ---- Skins */

static void read_inverse_binds(gltf_reader *g, const cJSON *json, fx_skin *skin)
{
    const cJSON *item = fx_gltf_get(json, "inverseBindMatrices");
    const gltf_accessor *accessor = fx_gltf_accessor(g, item, 16, 16);
    if (!accessor)
        return;
    if (accessor->count < skin->joint_count)
        fx_gltf_fail(g, item, "%d matrices for %d joints", accessor->count, skin->joint_count);
    float *columns = GLTF_NEW(g, &g->scratch, float, 16 * skin->joint_count);
    gltf_selection joints = {.count = skin->joint_count};
    if (g->failed || !fx_gltf_read_floats(g, accessor, &joints, columns, 16))
        return;
    for (int j = 0; j < skin->joint_count; j++, columns += 16)
        for (int i = 0; i < 12; i++)
            skin->inverse_binds[j].m[i / 4][i % 4] = columns[i % 4 * 4 + i / 4];
}

static void read_skin(gltf_reader *g, const cJSON *json, fx_skin *skin)
{
    const cJSON *joints = fx_gltf_array(g, json, "joints");
    int count = cJSON_GetArraySize(joints);
    if (!count)
        fx_gltf_fail(g, json, "it has no joints");
    if (!fx_gltf_limit(g, json, count, FX_MAX_JOINTS, "joints") ||
        !fx_gltf_spend(g, json, 2 * sizeof(fx_affine) * count))
        return;
    skin->joints = GLTF_NEW(g, &g->model->arena, int, count);
    skin->inverse_binds = GLTF_NEW(g, &g->model->arena, fx_affine, count);
    for (const cJSON *item = joints->child; item && !g->failed; item = item->next) {
        int node = fx_gltf_index_at(g, item, &g->nodes);
        skin->joints[skin->joint_count] = node == FX_NONE ? FX_NONE : g->node_places[node];
        skin->inverse_binds[skin->joint_count++] = FX_IDENTITY;
    }
    read_inverse_binds(g, json, skin);
}

/* ---- Nodes */

static void read_placement(gltf_reader *g, const cJSON *json, fx_node *node)
{
    double rotation[4], columns[16];
    fx_gltf_numbers(g, json, "translation", 3, node->translation);
    fx_gltf_floats(g, json, "scale", 3, node->scale);
    if (fx_gltf_numbers(g, json, "rotation", 4, rotation))
        fx_normalize_rotation(rotation, node->rotation);
    if (!fx_gltf_numbers(g, json, "matrix", 16, columns))
        return;
    fx_affine *matrix = GLTF_NEW(g, &g->model->arena, fx_affine, 1);
    for (int i = 0; matrix && i < 12; i++)
        matrix->m[i / 4][i % 4] = columns[i % 4 * 4 + i / 4];
    node->matrix = matrix;
    if (fabs(columns[3]) + fabs(columns[7]) + fabs(columns[11]) + fabs(columns[15] - 1) > 1e-3)
        GLTF_WARN(g, "the last row of a node's matrix is not 0 0 0 1, and is ignored");
}

static void read_tags(gltf_reader *g, const cJSON *extras, fx_node *node)
{
    node->tags = GLTF_NEW(g, &g->model->arena, fx_tag, cJSON_GetArraySize(extras));
    for (const cJSON *item = extras->child; item && !g->failed; item = item->next) {
        char *text =
            cJSON_IsString(item) ? NULL : fx_gltf_allocated(g, cJSON_PrintUnformatted(item));
        if (g->failed)
            return;
        fx_tag *tag = &node->tags[node->tag_count++];
        tag->key = fx_gltf_keep(g, item->string);
        tag->value = fx_gltf_keep(g, text ? text : item->valuestring);
        cJSON_free(text);
    }
}

static int offset(int index, int first)
{
    return index == FX_NONE ? FX_NONE : first + index;
}

static void attach_mesh(gltf_reader *g, const cJSON *json, fx_node *node)
{
    int mesh = fx_gltf_index(g, json, "mesh", &g->meshes);
    int skin = fx_gltf_index(g, json, "skin", &g->skins);
    if (mesh == FX_NONE)
        return;
    node->mesh = g->first_mesh + mesh;
    int needed = g->joints_needed[mesh], targets = g->model->meshes[node->mesh].target_count;
    if (skin != FX_NONE && needed) {
        node->skin = g->first_skin + skin;
        int count = g->model->skins[node->skin].joint_count;
        if (needed > count)
            fx_gltf_fail(g, json,
                         "meshes[%d] uses joint %d, which is out of range: skins[%d] has %d", mesh,
                         needed - 1, skin, count);
    } else if (skin != FX_NONE) {
        GLTF_WARN(g, "node \"%s\": its skin is ignored, as its mesh has no weights", node->name);
    }
    if (targets && fx_gltf_get(json, "weights")) {
        node->weights = GLTF_NEW(g, &g->model->arena, float, targets);
        if (node->weights)
            fx_gltf_floats(g, json, "weights", targets, node->weights);
    }
}

static void read_node(gltf_reader *g, const cJSON *json, fx_node *node)
{
    node->name = fx_gltf_name(g, json);
    read_placement(g, json, node);
    attach_mesh(g, json, node);
    node->lens = offset(fx_gltf_index(g, json, "camera", &g->cameras), g->first_lens);
    const cJSON *punctual = fx_gltf_extension(g, json, "KHR_lights_punctual");
    node->light = offset(fx_gltf_index(g, punctual, "light", &g->lights), g->first_light);
    const cJSON *extras = fx_gltf_get(json, "extras");
    if (cJSON_IsObject(extras))
        read_tags(g, extras, node);
    node->casts_no_shadow = turns_shadow_off(json);
}

/* ---- The hierarchy */

static void find_parents(gltf_reader *g, int *parents)
{
    for (int i = 0; i < g->nodes.count; i++)
        parents[i] = g->node_places[i] = FX_NONE;
    for (int i = 0; i < g->nodes.count && !g->failed; i++) {
        const cJSON *children = fx_gltf_array(g, g->nodes.items[i], "children");
        for (const cJSON *item = children ? children->child : NULL; item; item = item->next) {
            int child = fx_gltf_index_at(g, item, &g->nodes);
            if (child == FX_NONE)
                return;
            if (parents[child] != FX_NONE)
                fx_gltf_fail(g, item, "nodes[%d] is already a child of nodes[%d]", child,
                             parents[child]);
            parents[child] = i;
        }
    }
}

/* Keeps the file's order, but for moving each node's ancestors ahead of it. */
static void add_parents_first(gltf_reader *g, const int *parents, int *chain)
{
    int *places = g->node_places;
    for (int i = 0; i < g->nodes.count && !g->failed; i++) {
        int length = 0;
        for (int at = i; at != FX_NONE && places[at] == FX_NONE; at = parents[at]) {
            if (length == g->nodes.count) {
                fx_gltf_fail(g, g->nodes.items[at], "it is its own ancestor: a cycle of nodes");
                return;
            }
            chain[length++] = at;
        }
        while (length && fx_gltf_allocated(g, fx_model_add_node(g->model))) {
            int at = chain[--length];
            places[at] = g->model->node_count - 1;
            g->model->nodes[places[at]].parent =
                parents[at] == FX_NONE ? FX_NONE : places[parents[at]];
        }
    }
}

/* A file with no scenes shows every node. */
static void hide_other_scenes(gltf_reader *g, int first_node)
{
    int shown = fx_gltf_index(g, g->root, "scene", &g->scenes);
    if (g->failed || !g->scenes.count)
        return;
    shown = shown == FX_NONE ? 0 : shown;
    fx_node *nodes = g->model->nodes;
    for (int i = first_node; i < g->model->node_count; i++)
        nodes[i].is_hidden = true;
    const cJSON *roots = fx_gltf_array(g, g->scenes.items[shown], "nodes");
    for (const cJSON *item = roots ? roots->child : NULL; item; item = item->next) {
        int root = fx_gltf_index_at(g, item, &g->nodes);
        if (root != FX_NONE)
            nodes[g->node_places[root]].is_hidden = false;
    }
    int hidden_meshes = 0;
    for (int i = first_node; i < g->model->node_count; i++) {
        nodes[i].is_hidden &= nodes[i].parent == FX_NONE || nodes[nodes[i].parent].is_hidden;
        hidden_meshes += nodes[i].is_hidden && nodes[i].mesh != FX_NONE;
    }
    if (g->scenes.count > 1)
        GLTF_WARN(g, "of %d scenes, only scenes[%d] is shown", g->scenes.count, shown);
    else if (hidden_meshes)
        GLTF_WARN(g, "meshes outside the scene are not shown (%d)", hidden_meshes);
}

void fx_gltf_read_nodes(gltf_reader *g)
{
    int first_node = g->model->node_count;
    if (!fx_gltf_limit(g, NULL, g->nodes.count, FX_MAX_NODES, "nodes"))
        return;
    g->node_places = GLTF_NEW(g, &g->scratch, int, g->nodes.count);
    int *parents = GLTF_NEW(g, &g->scratch, int, g->nodes.count);
    int *chain = GLTF_NEW(g, &g->scratch, int, g->nodes.count);
    if (g->failed)
        return;
    find_parents(g, parents);
    add_parents_first(g, parents, chain);
    for (int i = 0; i < g->skins.count && !g->failed; i++) {
        fx_skin *skin = fx_gltf_allocated(g, fx_model_add_skin(g->model));
        if (skin)
            read_skin(g, g->skins.items[i], skin);
    }
    for (int i = 0; i < g->nodes.count && !g->failed; i++)
        read_node(g, g->nodes.items[i], &g->model->nodes[g->node_places[i]]);
    hide_other_scenes(g, first_node);
}
