/* Works out how a current bends round what stands in it.
 *
 * Wherever a triangle crosses the water's level, it leaves a wall on a grid. The velocity is the
 * gradient of a potential that obeys Laplace's equation, lets nothing through a wall, and is that
 * of the plain current at the grid's edges. So the water parts before a rock, hurries past its
 * sides and follows the banks. */
#include "effects/water/waters.h"

enum { POINTS = FX_FLOW_MAP + 1, ROUNDS = 160, WAKE_STEPS = 14 };
#define OVER_RELAXATION 1.9

typedef struct grid {
    bool is_wall[POINTS][POINTS];
    double potential[POINTS][POINTS], foam[POINTS][POINTS];
    double spacing[2], flow[2]; /* the second is a unit long */
} grid;

static void add_wall(grid *g, double ends[2][2])
{
    double enter = 0, leave = 1, length = 0;
    for (int k = 0; k < 2; k++) {
        double run = ends[1][k] - ends[0][k];
        run = fabs(run) > 1e-9 ? run : 1e-9;
        double low = -ends[0][k] / run, high = (FX_FLOW_MAP - ends[0][k]) / run;
        enter = fx_max_real(enter, fx_min_real(low, high));
        leave = fx_min_real(leave, fx_max_real(low, high));
        length = fx_max_real(length, fabs(run));
    }
    int steps = fx_round_within(2 * length * (leave - enter) + 1, 1, 4 * POINTS);
    for (int i = 0; enter <= leave && i <= steps; i++) {
        double along = enter + (leave - enter) * i / steps;
        int at[2];
        for (int k = 0; k < 2; k++)
            at[k] = fx_round_within(ends[0][k] + along * (ends[1][k] - ends[0][k]), 0, FX_FLOW_MAP);
        g->is_wall[at[1]][at[0]] = true;
    }
}

/* `to_grid` gives x and z in cells, and y above the water. */
static void add_walls(grid *g, const fx_primitive *primitive, const fx_affine *to_grid)
{
    for (int t = 0; t + 2 < primitive->index_count; t += 3) {
        double corners[3][3], ends[2][2];
        for (int k = 0; k < 3; k++) {
            const float *p = primitive->positions[primitive->indices[t + k]];
            fx_affine_point(to_grid, (const double[]){p[0], p[1], p[2]}, corners[k]);
        }
        int count = 0;
        for (int k = 0; k < 3; k++) {
            const double *a = corners[k], *b = corners[(k + 1) % 3];
            if ((a[1] > 0) == (b[1] > 0))
                continue;
            double share = a[1] / (a[1] - b[1]);
            ends[count][0] = a[0] + share * (b[0] - a[0]);
            ends[count++][1] = a[2] + share * (b[2] - a[2]);
        }
        if (count == 2)
            add_wall(g, ends);
    }
}

static void relax(grid *g)
{
    const double across = g->spacing[1] / g->spacing[0], along = g->spacing[0] / g->spacing[1];
    /* Every second point at a time, so that no point waits for the one before it. */
    for (int half = 0; half < 2; half++) {
        for (int y = 1; y < FX_FLOW_MAP; y++) {
            for (int x = 1 + (y + half) % 2; x < FX_FLOW_MAP; x += 2) {
                double west = across * !g->is_wall[y][x - 1], east = across * !g->is_wall[y][x + 1];
                double north = along * !g->is_wall[y - 1][x], south = along * !g->is_wall[y + 1][x];
                double sum = west * g->potential[y][x - 1] + east * g->potential[y][x + 1] +
                             north * g->potential[y - 1][x] + south * g->potential[y + 1][x];
                double weight = west + east + north + south;
                if (weight > 0)
                    g->potential[y][x] += OVER_RELAXATION * (sum / weight - g->potential[y][x]);
            }
        }
    }
}

static void find_velocity(const grid *g, int x, int y, double out[2])
{
    for (int k = 0; k < 2; k++) {
        double sum = 0, count = 0;
        for (int way = -1; way <= 1; way += 2) {
            int nx = x + (k ? 0 : way), ny = y + (k ? way : 0);
            if (nx < 0 || ny < 0 || nx >= POINTS || ny >= POINTS)
                continue;
            count++;
            if (!g->is_wall[y][x] && !g->is_wall[ny][nx])
                sum += way * (g->potential[ny][nx] - g->potential[y][x]);
        }
        out[k] = sum / (count * g->spacing[k]);
    }
}

/* Foam gathers in the lee of a wall: the sooner the way upstream meets one, the more. */
static double wake_at(const grid *g, int x, int y)
{
    double step = fx_min_real(g->spacing[0], g->spacing[1]);
    for (int i = 0; i < WAKE_STEPS; i++) {
        int nx = fx_round_within(x - i * step * g->flow[0] / g->spacing[0], 0, FX_FLOW_MAP);
        int ny = fx_round_within(y - i * step * g->flow[1] / g->spacing[1], 0, FX_FLOW_MAP);
        if (g->is_wall[ny][nx])
            return 0.8 * (1 - (double)i / WAKE_STEPS);
    }
    return 0;
}

static void fill_map(grid *g, int8_t *map)
{
    for (int i = 0; i < POINTS * POINTS; i++)
        g->foam[i / POINTS][i % POINTS] = wake_at(g, i % POINTS, i / POINTS);
    for (int y = 0; y < POINTS; y++) {
        for (int x = 0; x < POINTS; x++) {
            double velocity[2], foam = 0;
            find_velocity(g, x, y, velocity);
            for (int tap = 0; tap < 9 && x % FX_FLOW_MAP && y % FX_FLOW_MAP; tap++)
                foam += g->foam[y + tap / 3 - 1][x + tap % 3 - 1] / 9;
            int8_t *texel = fx_water_texel(map, x, y);
            texel[0] = fx_water_byte(velocity[0] / 2);
            texel[1] = fx_water_byte(velocity[1] / 2);
            texel[FX_MAP_FOAM] = fx_water_byte(foam);
        }
    }
}

const int8_t *fx_flow_round_obstacles(const fx_water_body *body, const double origin[3],
                                      fx_model *model, const fx_affine *worlds,
                                      const bool *is_ignored)
{
    int8_t *map = FX_NEW(&model->arena, int8_t, 4 * FX_WATER_MAP_PITCH * POINTS);
    grid *g = map ? calloc(1, sizeof *g) : NULL;
    if (!g)
        return NULL;
    fx_affine to_grid = {{{0}, {0, 1, 0, -origin[1]}, {0}}};
    for (size_t k = 0; k < 2; k++) {
        g->spacing[k] = 2 * body->flow_reach[k] / FX_FLOW_MAP;
        g->flow[k] = 2 * body->keys->flow[k] / body->fastest_flow;
        to_grid.m[2 * k][2 * k] = 1 / g->spacing[k];
        to_grid.m[2 * k][3] =
            (body->flow_reach[k] - body->flow_centre[k] - origin[2 * k]) / g->spacing[k];
    }
    for (int n = 0; n < model->node_count; n++) {
        const fx_node *node = &model->nodes[n];
        if (node->mesh == FX_NONE || node->skin != FX_NONE || node->is_hidden || is_ignored[n])
            continue;
        const fx_mesh *mesh = &model->meshes[node->mesh];
        const fx_affine placement = fx_affine_mul(&to_grid, &worlds[n]);
        for (int p = mesh->first_primitive; p < mesh->first_primitive + mesh->primitive_count; p++)
            if (model->primitives[p].topology == FX_TRIANGLES)
                add_walls(g, &model->primitives[p], &placement);
    }
    for (int y = 0; y < POINTS; y++)
        for (int x = 0; x < POINTS; x++)
            g->potential[y][x] = x * g->spacing[0] * g->flow[0] + y * g->spacing[1] * g->flow[1];
    for (int round = 0; round < ROUNDS; round++)
        relax(g);
    fill_map(g, map);
    free(g);
    return map;
}
