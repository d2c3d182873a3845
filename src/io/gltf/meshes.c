/* Meshes: indices, vertex attributes, skin weights and morph targets. */
#include <stdio.h>
#include <string.h>

#include "io/gltf/reader.h"
#include "io/normalize.h"
#include "scene/tangents.h"

typedef enum mode { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, STRIP, FAN } mode;

typedef struct mesh_reader {
    gltf_reader *g;
    int default_material;     /* in the model, once something needs it */
    int table_size;           /* of the two below, which every primitive reuses */
    uint32_t *picks, *places; /* as in gltf_selection */
    int *joints_needed;       /* by the mesh being read */

    /* Of the primitive being read. */
    fx_primitive *p;
    int stored_count;        /* vertices in its accessors */
    gltf_selection vertices; /* those that its indices use */
    uint64_t vertex_bytes;
} mesh_reader;

static void *new_geometry(gltf_reader *g, const cJSON *item, size_t count, size_t size)
{
    if (!fx_gltf_spend(g, item, (uint64_t)count * size))
        return NULL;
    return fx_gltf_allocated(g, fx_arena_alloc_raw(&g->model->geometry, count, size));
}

/* ---- Indices */

static int list_length(mode m, int count)
{
    switch (m) {
    case POINTS:
        return count;
    case LINES:
        return count - count % 2;
    case LINE_LOOP:
    case LINE_STRIP:
        return count < 2 ? 0 : 2 * (count - (m == LINE_STRIP));
    case TRIANGLES:
        return count - count % 3;
    default:
        return count < 3 ? 0 : 3 * (count - 2);
    }
}

/* Where the list's index `at` is found in a strip, fan or loop of `count`. */
static int source_of(mode m, int at, int count)
{
    if (m == LINE_LOOP || m == LINE_STRIP)
        return (at / 2 + at % 2) % count;
    int triangle = at / 3, corner = at % 3;
    if (m == FAN)
        return corner == 2 ? 0 : triangle + corner + 1;
    return triangle + (corner && triangle % 2 ? 3 - corner : corner);
}

static void read_indices(mesh_reader *r, const cJSON *json, mode m)
{
    gltf_reader *g = r->g;
    fx_primitive *p = r->p;
    const gltf_accessor *accessor = fx_gltf_accessor(g, fx_gltf_get(json, "indices"), 1, 1);
    int count = accessor ? accessor->count : r->stored_count;
    uint32_t *stored = new_geometry(g, json, count, sizeof *stored);
    if (!stored || (accessor && !fx_gltf_read_indices(g, accessor, stored)))
        return;
    for (int i = 0; !accessor && i < count; i++)
        stored[i] = (uint32_t)i;
    p->topology = m == POINTS ? FX_POINTS : m < TRIANGLES ? FX_LINES : FX_TRIANGLES;
    p->index_count = list_length(m, count);
    p->indices = stored;
    if (p->index_count < count)
        GLTF_WARN(g, "vertices left over after a primitive's last triangle or line are ignored");
    if (m == POINTS || m == LINES || m == TRIANGLES)
        return;
    p->indices = new_geometry(g, json, p->index_count, sizeof *p->indices);
    for (int i = 0; p->indices && i < p->index_count; i++)
        p->indices[i] = stored[source_of(m, i, count)];
}

static bool reserve_tables(mesh_reader *r, const cJSON *json)
{
    gltf_reader *g = r->g;
    if (r->places && r->stored_count <= r->table_size)
        return true;
    r->table_size = r->stored_count > 2 * r->table_size ? r->stored_count : 2 * r->table_size;
    if (!fx_gltf_spend(g, json, 2 * sizeof(uint32_t) * (uint64_t)r->table_size))
        return false;
    r->picks = GLTF_NEW(g, &g->scratch, uint32_t, r->table_size);
    r->places = GLTF_NEW(g, &g->scratch, uint32_t, r->table_size);
    return r->picks && r->places;
}

/* Many primitives may index one large set of vertices. Each keeps only those that it uses. */
static void select_vertices(mesh_reader *r, const cJSON *json)
{
    fx_primitive *p = r->p;
    if (!reserve_tables(r, json))
        return;
    uint32_t count = 0, *picks = r->picks, *places = r->places, stored = (uint32_t)r->stored_count;
    for (int i = 0, end = p->index_count; i < end; i++) {
        uint32_t vertex = p->indices[i];
        if (vertex >= stored) {
            fx_gltf_fail(r->g, json, "vertex index %lu is out of range: there are %d vertices",
                         (unsigned long)vertex, r->stored_count);
            return;
        }
        if (places[vertex] >= count || picks[places[vertex]] != vertex) {
            places[vertex] = count;
            picks[count++] = vertex;
        }
    }
    p->vertex_count = (int)count;
    r->vertices = (gltf_selection){p->vertex_count, count < stored ? picks : NULL, places};
    for (int i = 0; count < stored && i < p->index_count; i++)
        p->indices[i] = places[p->indices[i]];
}

/* ---- Attributes */

static const gltf_accessor *vertex_accessor(mesh_reader *r, const cJSON *item, int fewest, int most)
{
    const gltf_accessor *accessor = fx_gltf_accessor(r->g, item, fewest, most);
    if (accessor && accessor->count != r->stored_count)
        fx_gltf_fail(r->g, item, "%d elements, but POSITION has %d", accessor->count,
                     r->stored_count);
    return r->g->failed ? NULL : accessor;
}

/* Components that the file leaves out are 1, as a colour's alpha is. */
static void *read_attribute(mesh_reader *r, const cJSON *item, int fewest, int width)
{
    const gltf_accessor *accessor = vertex_accessor(r, item, fewest, width);
    size_t count = (size_t)r->vertices.count, size = (size_t)width * sizeof(float);
    float *values = accessor ? new_geometry(r->g, item, count, size) : NULL;
    if (!values)
        return NULL;
    r->vertex_bytes += size;
    for (size_t i = 0; accessor->width < width && i < count * (size_t)width; i++)
        values[i] = 1;
    return fx_gltf_read_floats(r->g, accessor, &r->vertices, values, width) ? values : NULL;
}

/* The n of an attribute named PREFIXn, or FX_NONE. */
static int set_number(const cJSON *item, const char *prefix)
{
    size_t length = strlen(prefix);
    if (strncmp(item->string, prefix, length) != 0)
        return FX_NONE;
    const char *digits = item->string + length;
    size_t count = strspn(digits, "0123456789");
    return count && count < 6 && !digits[count] ? (int)strtol(digits, NULL, 10) : FX_NONE;
}

static void read_influences(mesh_reader *r, const cJSON *attributes, int set, float *joints)
{
    fx_primitive *p = r->p;
    const gltf_accessor *accessors[2];
    for (int k = 0; k < 2; k++) {
        char name[32];
        snprintf(name, sizeof name, "%s_%d", k ? "WEIGHTS" : "JOINTS", set);
        fx_gltf_require(r->g, attributes, name);
        accessors[k] = vertex_accessor(r, fx_gltf_get(attributes, name), 4, 4);
    }
    size_t first = 4 * (size_t)set, pitch = (size_t)p->influences;
    if (r->g->failed || !fx_gltf_read_floats(r->g, accessors[0], &r->vertices, joints, 4) ||
        !fx_gltf_read_floats(r->g, accessors[1], &r->vertices, p->weights + first, pitch))
        return;
    for (size_t i = 0; i < 4 * (size_t)p->vertex_count; i++)
        p->joints[i / 4 * pitch + first + i % 4] =
            (uint16_t)fx_round_within(joints[i] < 0 ? UINT16_MAX : joints[i], 0, UINT16_MAX);
}

static void read_skinning(mesh_reader *r, const cJSON *attributes, int sets)
{
    gltf_reader *g = r->g;
    fx_primitive *p = r->p;
    if (!fx_gltf_limit(g, attributes, 4 * (int64_t)sets, FX_MAX_INFLUENCES, "joints a vertex"))
        return;
    p->influences = 4 * sets;
    p->joints = new_geometry(g, attributes, p->vertex_count, p->influences * sizeof *p->joints);
    p->weights = new_geometry(g, attributes, p->vertex_count, p->influences * sizeof *p->weights);
    r->vertex_bytes += p->influences * (sizeof *p->joints + sizeof *p->weights);
    float *joints = fx_gltf_allocated(g, calloc(p->vertex_count, 4 * sizeof *joints));
    for (int set = 0; set < sets && !g->failed; set++)
        read_influences(r, attributes, set, joints);
    free(joints);
    int highest = g->failed ? 0 : fx_normalize_weights(p, g->model);
    if (highest == FX_NONE)
        fx_gltf_allocated(g, NULL);
    /* A node with no skin may use the mesh too, so no skin's size need ever check this. */
    if (fx_gltf_limit(g, attributes, highest + 1, FX_MAX_JOINTS, "joints") &&
        highest >= *r->joints_needed)
        *r->joints_needed = highest + 1;
}

static void read_attributes(mesh_reader *r, const cJSON *attributes, int second_uv_set)
{
    fx_primitive *p = r->p;
    int influence_sets = 0;
    for (const cJSON *item = attributes->child; item && !r->g->failed; item = item->next) {
        int uv_set = set_number(item, "TEXCOORD_");
        int joint_set = set_number(item, item->string[0] == 'J' ? "JOINTS_" : "WEIGHTS_");
        if (!strcmp(item->string, "POSITION"))
            p->positions = read_attribute(r, item, 3, 3);
        else if (!strcmp(item->string, "NORMAL"))
            p->normals = read_attribute(r, item, 3, 3);
        else if (!strcmp(item->string, "TANGENT")) /* glTF drops tangents that have no normals */
            p->tangents = fx_gltf_get(attributes, "NORMAL") ? read_attribute(r, item, 4, 4) : NULL;
        else if (!strcmp(item->string, "COLOR_0"))
            p->colors = read_attribute(r, item, 3, 4);
        else if (uv_set == 0 || uv_set == second_uv_set)
            p->uvs[uv_set != 0] = read_attribute(r, item, 2, 2);
        else if (joint_set != FX_NONE)
            influence_sets = joint_set < influence_sets ? influence_sets : joint_set + 1;
        else if (uv_set == FX_NONE) /* UVs that no map reads could not change the picture */
            GLTF_WARN(r->g, "the vertex attribute %.60s is ignored", item->string);
    }
    if (influence_sets)
        read_skinning(r, attributes, influence_sets);
}

static void read_targets(mesh_reader *r, const cJSON *json, int count)
{
    gltf_reader *g = r->g;
    fx_primitive *p = r->p;
    gltf_list targets = fx_gltf_list(g, json, "targets");
    p->targets = count ? new_geometry(g, json, count, sizeof *p->targets) : NULL;
    if (!p->targets)
        return;
    p->target_count = count;
    memset(p->targets, 0, count * sizeof *p->targets);
    for (int i = 0; i < targets.count && !g->failed; i++) {
        fx_morph_target *target = &p->targets[i];
        for (const cJSON *item = targets.items[i]->child; item; item = item->next) {
            if (!strcmp(item->string, "POSITION"))
                target->positions = read_attribute(r, item, 3, 3);
            else if (!strcmp(item->string, "NORMAL"))
                target->normals = p->normals ? read_attribute(r, item, 3, 3) : NULL;
            else if (!strcmp(item->string, "TANGENT"))
                target->tangents = p->tangents ? read_attribute(r, item, 3, 3) : NULL;
            else
                GLTF_WARN(g, "morphing of %.60s is ignored", item->string);
        }
    }
}

/* ---- Primitives and meshes */

static int place_material(mesh_reader *r, int index)
{
    if (index != FX_NONE)
        return r->g->first_material + index;
    if (r->default_material == FX_NONE &&
        fx_gltf_allocated(r->g, fx_model_add_material(r->g->model)))
        r->default_material = r->g->model->material_count - 1;
    return r->default_material;
}

static void complete(mesh_reader *r, const cJSON *json)
{
    gltf_reader *g = r->g;
    fx_primitive *p = r->p;
    const fx_material *material = &g->model->materials[p->material];
    fx_normalize_directions(p);
    /* Flat normals copy a vertex for each corner, and tangents may copy it twice. */
    uint64_t vertices = (uint64_t)(p->normals ? p->vertex_count : p->index_count);
    uint64_t copies = !p->normals && p->topology == FX_TRIANGLES;
    copies += !p->tangents && material->maps[FX_MAP_NORMAL].image != FX_NONE ? 2 : 0;
    if (fx_gltf_spend(g, json, copies * vertices * (r->vertex_bytes + sizeof *p->tangents)) &&
        !fx_complete_primitive(p, material, &g->model->geometry))
        fx_gltf_allocated(g, NULL);
}

/* False if there is nothing to draw. */
static bool read_primitive(mesh_reader *r, const cJSON *json, int target_count)
{
    gltf_reader *g = r->g;
    fx_gltf_require(g, json, "attributes");
    const cJSON *attributes = fx_gltf_object(g, json, "attributes");
    const gltf_accessor *positions = fx_gltf_accessor(g, fx_gltf_get(attributes, "POSITION"), 3, 3);
    int material = fx_gltf_index(g, json, "material", &g->materials);
    int64_t m = fx_gltf_whole(g, json, "mode", TRIANGLES);
    if (m > FAN)
        fx_gltf_fail(g, json, "mode %.0f is not one of glTF's", (double)m);
    if (!positions || g->failed)
        return false;
    r->stored_count = positions->count;
    r->vertex_bytes = 0;
    read_indices(r, json, (mode)m);
    if (g->failed || !r->p->index_count)
        return false;
    select_vertices(r, json);
    read_attributes(r, attributes, material == FX_NONE ? 0 : g->second_uv_sets[material]);
    read_targets(r, json, target_count);
    r->p->material = place_material(r, material);
    if (!g->failed)
        complete(r, json);
    return !g->failed;
}

static void read_morph_controls(gltf_reader *g, const cJSON *json, fx_mesh *mesh)
{
    mesh->weights = GLTF_NEW(g, &g->model->arena, float, mesh->target_count);
    mesh->target_names = GLTF_NEW(g, &g->model->arena, const char *, mesh->target_count);
    if (g->failed)
        return;
    fx_gltf_floats(g, json, "weights", mesh->target_count, mesh->weights);
    const cJSON *names = fx_gltf_get(fx_gltf_get(json, "extras"), "targetNames");
    const cJSON *name = cJSON_IsArray(names) ? names->child : NULL;
    for (int i = 0; i < mesh->target_count; i++, name = name ? name->next : NULL)
        mesh->target_names[i] =
            name && cJSON_IsString(name) ? fx_gltf_keep(g, name->valuestring) : "";
}

static void read_mesh(mesh_reader *r, const cJSON *json, fx_mesh *mesh)
{
    gltf_reader *g = r->g;
    mesh->name = fx_gltf_name(g, json);
    mesh->first_primitive = g->model->primitive_count;
    fx_gltf_require(g, json, "primitives");
    gltf_list primitives = fx_gltf_list(g, json, "primitives");
    for (int i = 0; i < primitives.count; i++) {
        int count = cJSON_GetArraySize(fx_gltf_array(g, primitives.items[i], "targets"));
        mesh->target_count = count > mesh->target_count ? count : mesh->target_count;
    }
    if (fx_gltf_limit(g, json, mesh->target_count, FX_MAX_MORPH_TARGETS, "morph targets") &&
        mesh->target_count)
        read_morph_controls(g, json, mesh);
    for (int i = 0; i < primitives.count && !g->failed; i++) {
        fx_primitive primitive = {0};
        r->p = &primitive;
        if (!read_primitive(r, primitives.items[i], mesh->target_count))
            GLTF_WARN(g, "mesh \"%s\": a primitive with nothing to draw is ignored", mesh->name);
        else if (fx_gltf_allocated(g, fx_model_add_primitive(g->model)))
            g->model->primitives[mesh->first_primitive + mesh->primitive_count++] = primitive;
        r->p = NULL;
    }
}

void fx_gltf_read_meshes(gltf_reader *g)
{
    mesh_reader r = {.g = g, .default_material = FX_NONE};
    g->joints_needed = GLTF_NEW(g, &g->scratch, int, g->meshes.count);
    for (int i = 0; i < g->meshes.count && !g->failed; i++) {
        fx_mesh *mesh = fx_gltf_allocated(g, fx_model_add_mesh(g->model));
        r.joints_needed = &g->joints_needed[i];
        if (mesh)
            read_mesh(&r, g->meshes.items[i], mesh);
    }
}
