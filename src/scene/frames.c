#include "scene/frames.h"

enum { MOST_DIRECTION_BITS = 8 };

fx_vertex_frames fx_frames_layout(const fx_primitive *primitive, int frame_count, int bits)
{
    int direction_bits = bits < MOST_DIRECTION_BITS ? bits : MOST_DIRECTION_BITS;
    int directions = primitive->normals ? (primitive->tangents ? 2 : 1) : 0;
    return (fx_vertex_frames){.frame_count = frame_count,
                              .vertex_count = primitive->vertex_count,
                              .bits = bits,
                              .direction_bits = direction_bits,
                              .word_count = (3 * (bits + directions * direction_bits) + 15) / 16};
}

static uint16_t *word_at(const fx_vertex_frames *frames, int frame, int vertex, int bit)
{
    size_t row = (size_t)frame * (size_t)frames->word_count + (size_t)(bit / 16);
    return frames->words + row * (size_t)frames->vertex_count + vertex;
}

static void put_field(const fx_vertex_frames *frames, int frame, int vertex, int bit, int width,
                      double steps)
{
    uint16_t *word = word_at(frames, frame, vertex, bit);
    uint32_t shifted = (uint32_t)fx_round_within(steps, 0, (1 << width) - 1) << bit % 16;
    word[0] |= (uint16_t)shifted;
    if (bit % 16 + width > 16)
        word[frames->vertex_count] |= (uint16_t)(shifted >> 16);
}

void fx_frames_store(const fx_vertex_frames *frames, int frame, const fx_primitive *posed,
                     const fx_box *box)
{
    int bits = frames->bits, narrow = frames->direction_bits;
    fx_frame_grid grid;
    for (int k = 0; k < 3; k++) {
        grid.low[k] = (float)box->min[k];
        grid.step[k] = (float)((box->max[k] - box->min[k]) / ((1 << bits) - 1));
    }
    frames->grids[frame] = grid;
    double half_range = ((1 << narrow) - 1) / 2.0;
    for (int v = 0; v < posed->vertex_count; v++) {
        for (int k = 0; k < 3; k++) {
            double offset = (double)posed->positions[v][k] - grid.low[k];
            put_field(frames, frame, v, k * bits, bits,
                      grid.step[k] > 0 ? offset / grid.step[k] : 0);
            if (posed->normals)
                put_field(frames, frame, v, 3 * bits + k * narrow, narrow,
                          (posed->normals[v][k] + 1) * half_range);
            if (posed->normals && posed->tangents)
                put_field(frames, frame, v, 3 * bits + (3 + k) * narrow, narrow,
                          (posed->tangents[v][k] + 1) * half_range);
        }
    }
}

void fx_frames_position(const fx_vertex_frames *frames, int frame, int vertex, double out[3])
{
    const fx_frame_grid *grid = &frames->grids[frame];
    for (int k = 0; k < 3; k++) {
        int bit = k * frames->bits;
        const uint16_t *word = word_at(frames, frame, vertex, bit);
        uint32_t both = word[0];
        if (bit % 16 + frames->bits > 16)
            both |= (uint32_t)word[frames->vertex_count] << 16;
        out[k] =
            grid->low[k] + (double)grid->step[k] * (both >> bit % 16 & ((1u << frames->bits) - 1));
    }
}
