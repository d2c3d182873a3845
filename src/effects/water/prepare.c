/* Makes what each body of water needs, once the scene is read. */
#include "effects/water/waters.h"

#define USUAL_WAVELENGTH 5.0
#define WAVE_BOUNDS 5.3       /* wavelengths either side of the focus */
#define USUAL_STEEPNESS 0.024 /* from trough to crest, over the wavelength */
#define GREATEST_STEEPNESS 0.16
#define FLATNESS 0.01 /* of the surface's size */

typedef struct preparer {
    fx_model *model;
    fx_affine *worlds; /* of the nodes, at rest */
    bool *is_afloat;   /* it is water, or floats: no obstacle */
    fx_error *err;
} preparer;

static fx_box bounds_of_mesh(const preparer *p, int node)
{
    const fx_mesh *mesh = &p->model->meshes[p->model->nodes[node].mesh];
    fx_box box = FX_EMPTY_BOX;
    for (int k = 0; k < mesh->primitive_count; k++) {
        const fx_primitive *primitive = &p->model->primitives[mesh->first_primitive + k];
        for (int i = 0; i < primitive->index_count; i++) {
            const float *own = primitive->positions[primitive->indices[i]];
            double point[3] = {own[0], own[1], own[2]};
            fx_affine_point(&p->worlds[node], point, point);
            fx_box_add_point(&box, point);
        }
    }
    return box;
}

static double greatest_of(const fx_keyed *keyed)
{
    const fx_motion *motion = keyed->motion;
    double greatest = keyed->value[0];
    for (int i = 0; motion && i < motion->key_count; i++)
        greatest = fx_max_real(greatest, motion->keys[i].value[0]);
    for (int i = 0; motion && i < motion->wobble_count; i++)
        greatest +=
            motion->wobbles[i].kind == FX_SPIN ? DBL_MAX / 16 : fabs(motion->wobbles[i].amount[0]);
    return greatest;
}

/* Chooses the origin, and whatever the keys leave to the water's size. */
static bool measure(const preparer *p, fx_water_body *body, double origin[3])
{
    const fx_water_keys *keys = body->keys;
    const fx_box box = bounds_of_mesh(p, body->node);
    const double size[2] = {box.max[0] - box.min[0], box.max[2] - box.min[2]};
    const double longer = fx_max_real(size[0], size[1]), shorter = fx_min_real(size[0], size[1]);
    if (!(shorter > 1e-9 * longer && longer < 1e12) || box.max[1] - box.min[1] > FLATNESS * longer)
        return fx_fail(p->err, FX_BAD_INPUT, "its mesh must be flat and level");
    double usual = fx_min_real(USUAL_WAVELENGTH, sqrt(shorter * longer) / 2);
    body->wavelength = fx_max_real(keys->wavelength > 0 ? keys->wavelength : usual, longer / 3000);
    body->tile = keys->tile > 0 ? keys->tile : 0.6 * body->wavelength;
    double height = keys->wave_height.value[0] < 0 ? USUAL_STEEPNESS * body->wavelength
                                                   : greatest_of(&keys->wave_height);
    body->greatest_wave_height =
        fx_min_real(height, fx_min_real(GREATEST_STEEPNESS * body->wavelength, shorter / 4));
    origin[1] = (box.min[1] + box.max[1]) / 2;
    for (size_t k = 0; k < 2; k++) {
        double reach = body->wave_bounds[k] =
            fx_min_real(size[k] / 2, WAVE_BOUNDS * body->wavelength);
        double spare = size[k] / 2 - reach;
        origin[2 * k] = box.min[2 * k] + size[k] / 2 + fx_clamp_real(keys->focus[k], -spare, spare);
    }
    for (int k = 0; k < 3; k++) {
        body->offset[k] = origin[k] - p->worlds[body->node].m[k][3];
        body->bounds.min[k] = k == 1 ? 0 : box.min[k] - origin[k];
        body->bounds.max[k] = k == 1 ? 0 : box.max[k] - origin[k];
    }
    return true;
}

/* Water casts no shadow. Its colour is only for the views that are not lit. */
static bool make_surface(const preparer *p, fx_water_body *body)
{
    fx_material material = fx_default_material();
    material.unlit = material.double_sided = true;
    material.alpha_mode = body->keys->quality == FX_WATER_CHEAP ? FX_ALPHA_BLEND : FX_ALPHA_OPAQUE;
    for (int c = 0; c < 3; c++)
        material.color[c] = (float)body->keys->color.value[c];
    fx_model model = {.material_count = 1, .materials = &material};
    const fx_surface **surfaces =
        fx_surfaces_create(&model, &(fx_jobs){0}, &p->model->arena, p->err);
    body->surface = surfaces ? surfaces[0] : NULL;
    return surfaces;
}

static const fx_image *image_of(const fx_model *model, int index)
{
    return index != FX_NONE && model->images[index].rgba ? &model->images[index] : NULL;
}

static bool make_flow(const preparer *p, fx_water_body *body, const double origin[3])
{
    const fx_image *picture = image_of(p->model, body->flow_image);
    double speed = fx_normalize((double[]){body->keys->flow[0], body->keys->flow[1], 0});
    if (!picture && speed == 0)
        return true;
    body->fastest_flow = picture ? (speed > 0 ? speed : 1) : 2 * speed;
    for (size_t k = 0; k < 2; k++) {
        const double low = body->bounds.min[2 * k], high = body->bounds.max[2 * k];
        body->flow_centre[k] = picture ? (low + high) / 2 : 0;
        body->flow_reach[k] = picture ? (high - low) / 2 : body->wave_bounds[k];
    }
    body->flow_map = picture
                         ? fx_flow_from_picture(picture, &p->model->arena)
                         : fx_flow_round_obstacles(body, origin, p->model, p->worlds, p->is_afloat);
    return body->flow_map || fx_fail_memory(p->err);
}

static bool prepare_body(const preparer *p, fx_waters *waters, fx_water_body *body)
{
    double origin[3] = {0};
    if (!measure(p, body, origin) || !make_surface(p, body))
        return false;
    fx_affine to_body = p->worlds[body->node];
    for (int k = 0; k < 3; k++)
        to_body.m[k][3] -= origin[k];
    for (const fx_water_body *other = waters->bodies; other < body; other++)
        body->map = other->normal_image == body->normal_image ? other->map : body->map;
    if (!body->map)
        body->map = fx_make_water_map(image_of(p->model, body->normal_image), &p->model->arena);
    return (body->map || fx_fail_memory(p->err)) &&
           fx_make_water_shape(body, p->model, &to_body, p->err) && make_flow(p, body, origin);
}

bool fx_waters_prepare(fx_waters *waters, fx_model *model, fx_error *err)
{
    preparer p = {model, FX_NEW_RAW(&model->geometry, fx_affine, model->node_count),
                  FX_NEW(&model->geometry, bool, model->node_count), err};
    if (!p.worlds || !p.is_afloat)
        return fx_fail_memory(err);
    for (int i = 0; i < waters->floater_count; i++)
        p.is_afloat[waters->floaters[i].node] = true;
    for (int i = 0; i < model->node_count; i++) {
        const int parent = model->nodes[i].parent;
        const fx_affine own = fx_node_matrix(&model->nodes[i]);
        p.worlds[i] = parent == FX_NONE ? own : fx_affine_mul(&p.worlds[parent], &own);
        p.is_afloat[i] |= parent != FX_NONE && p.is_afloat[parent];
    }
    for (int i = 0; i < waters->body_count; i++)
        p.is_afloat[waters->bodies[i].node] = true;
    for (fx_water_body *body = waters->bodies; body && body < waters->bodies + waters->body_count;
         body++)
        if (!prepare_body(&p, waters, body))
            return fx_fail_in(err, "water '%s'", model->nodes[body->node].name);
    return true;
}
