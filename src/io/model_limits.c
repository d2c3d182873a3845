#include "io/model_limits.h"

static bool is_within(int64_t count, int limit, const char *what, fx_error *err)
{
    return count <= limit ||
           fx_fail(err, FX_OVER_LIMIT, "counting every instance, it is past the limit of %d %s",
                   limit, what);
}

bool fx_check_instances(const fx_model *model, int first_node, fx_error *err)
{
    int64_t draws = 0, triangles = 0, controls = 0, lights = 0;
    for (int i = first_node; i < model->node_count && draws <= FX_MAX_DRAWS; i++) {
        const fx_node *node = &model->nodes[i];
        lights += node->light != FX_NONE && !node->is_hidden;
        if (node->mesh == FX_NONE)
            continue;
        const fx_mesh *mesh = &model->meshes[node->mesh];
        controls += mesh->target_count;
        controls += node->skin == FX_NONE ? 0 : model->skins[node->skin].joint_count;
        for (int k = 0; k < mesh->primitive_count && !node->is_hidden; k++, draws++) {
            const fx_primitive *p = &model->primitives[mesh->first_primitive + k];
            triangles += p->topology == FX_TRIANGLES ? p->index_count / 3 : p->index_count;
        }
    }
    return is_within(model->node_count - first_node, FX_MAX_NODES, "nodes", err) &&
           is_within(draws, FX_MAX_DRAWS, "primitives", err) &&
           is_within(triangles, FX_MAX_DRAWN_TRIANGLES, "triangles", err) &&
           is_within(controls, FX_MAX_DRAWN_CONTROLS, "joints and morph weights", err) &&
           is_within(lights, FX_MAX_LIGHTS, "lights", err);
}
