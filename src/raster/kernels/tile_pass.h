/* The stages of the tile pass, in the order in which they run. */
#ifndef FX_RASTER_KERNELS_TILE_PASS_H
#define FX_RASTER_KERNELS_TILE_PASS_H

#include "raster/kernels/lanes.h"
#include "raster/probe.h"

#define fx_test_specks FX_KERNEL(test_specks)
#define fx_rasterize_opaque FX_KERNEL(rasterize_opaque)
#define fx_rasterize_untested FX_KERNEL(rasterize_untested)
#define fx_take_untested FX_KERNEL(take_untested)
#define fx_commit_patches FX_KERNEL(commit_patches)
#define fx_measure_nearest FX_KERNEL(measure_nearest)
#define fx_drop_hidden_patches FX_KERNEL(drop_hidden_patches)
#define fx_begin_batches FX_KERNEL(begin_batches)
#define fx_centre_batch FX_KERNEL(centre_batch)
#define fx_add_specks FX_KERNEL(add_specks)
#define fx_add_patches FX_KERNEL(add_patches)
#define fx_may_be_smooth FX_KERNEL(may_be_smooth)
#define fx_shade_smooth FX_KERNEL(shade_smooth)
#define fx_place_taps FX_KERNEL(place_taps)
#define fx_finish_batch FX_KERNEL(finish_batch)
#define fx_find_texels FX_KERNEL(find_texels)
#define fx_light_evenly FX_KERNEL(light_evenly)
#define fx_fetch_texels FX_KERNEL(fetch_texels)
#define fx_fetch_layer FX_KERNEL(fetch_layer)
#define fx_find_normals FX_KERNEL(find_normals)
#define fx_find_one_normal FX_KERNEL(find_one_normal)
#define fx_find_places FX_KERNEL(find_places)
#define fx_reflect_rays FX_KERNEL(reflect_rays)
#define fx_sum_lamps FX_KERNEL(sum_lamps)
#define fx_color_lit FX_KERNEL(color_lit)
#define fx_commit_solid_pixels FX_KERNEL(commit_solid_pixels)
#define fx_store_batch FX_KERNEL(store_batch)
#define fx_show_depth FX_KERNEL(show_depth)
#define fx_present_tile FX_KERNEL(present_tile)
#define fx_present_background FX_KERNEL(present_background)

/* ---- Visibility */

/* Tests a run's specks against the tile's depth. All runs come before any triangle. */
void fx_test_specks(fx_tile *tile, const fx_speck_run *run);

/* Takes a triangle or a pane off a list, writes its depth wherever it is the nearest, and adds
 * those patches to the tile's. */
void fx_rasterize_opaque(fx_tile *tile, fx_triangle_list *list);

/* Lists the patches where the triangle is the nearest, and changes nothing. Returns how many. */
int fx_rasterize_untested(const fx_tile *tile, const fx_triangle *triangle,
                          fx_patch patches[FX_BLOCKS]);

/* The same, for the triangle or pane that it takes off a list. */
int fx_take_untested(fx_tile *tile, fx_triangle_list *list, fx_patch patches[FX_BLOCKS]);

/* Does what fx_rasterize_opaque does for such patches, once their alpha has been tested. */
void fx_commit_patches(fx_tile *tile, const fx_patch *patches, int count);

/* Only the functions above keep the tile's `nearest` true. This follows any other writer. */
void fx_measure_nearest(fx_tile *tile);

/* Takes from each patch the pixels that later ones won, and fills `covered`. */
void fx_drop_hidden_patches(fx_tile *tile);

/* The end of the tile's patches, with room after it for one in each block. */
FX_INLINE fx_patch *fx_room_for_patches(fx_tile *tile)
{
    if (tile->patch_count > FX_PATCH_ROOM - FX_BLOCKS)
        fx_drop_hidden_patches(tile);
    return tile->patches + tile->patch_count;
}

/* ---- Filling batches. Each call finishes the batch whenever it has no room. */

void fx_begin_batches(fx_tile *tile, const fx_draw *draw, fx_batch_job job);
void fx_centre_batch(fx_tile *tile, int32_t depth); /* the batch is empty */

/* Adds the specks that are still the nearest. The batch is empty to begin with. */
void fx_add_specks(fx_tile *tile, const fx_speck_list *lists, int count);

/* Adds patches, in which those of each triangle are together. */
void fx_add_patches(fx_tile *tile, const fx_patch *patches, int count);

/* For an opaque draw that the first allows, the second takes the place of that. */
bool fx_may_be_smooth(const fx_tile *tile, const fx_draw *draw);
void fx_shade_smooth(fx_tile *tile, const fx_patch *patches, int count);

/* Works out where `count` pixels from `first` on sample a layer, from their UVs and the Q8 log2 of
 * their footprints in texels. Those rows are read from 0. */
void fx_place_taps(fx_layer_taps *taps, const fx_layer *layer, int uv_bits,
                   const uint32_t *const uv[2], const uint32_t *lod_q8, int first, int count);

/* ---- Shading. Finishing a batch runs the stages below, and leaves it empty. */

void fx_finish_batch(fx_tile *tile);
void fx_find_texels(fx_batch *batch);
void fx_fetch_texels(fx_batch *batch);
void fx_fetch_layer(fx_batch *batch, const fx_layer *layer,
                    fx_layer_taps *taps); /* both, for one */
void fx_find_normals(fx_batch *batch);
void fx_find_one_normal(const fx_batch *batch, int16_t normal[3]); /* of `one_basis`, with no map */
void fx_find_places(const fx_tile *tile, fx_batch *batch);
void fx_reflect_rays(fx_batch *batch);
void fx_sum_lamps(const fx_tile *tile, fx_batch *batch);
/* If the same light falls on every pixel, finds what takes a colour texel to shaded colour. */
bool fx_light_evenly(const fx_tile *tile, const fx_batch *batch, int16_t factor_q15[3]);

void fx_color_lit(const fx_tile *tile, fx_batch *batch);

/* The last step of each job. */
void fx_commit_solid_pixels(fx_tile *tile);
void fx_store_batch(fx_tile *tile);

/* ---- Output */

void fx_show_depth(fx_tile *tile);
void fx_present_tile(fx_tile *tile);
/* A short way for a tile with nothing in it. Returns false if this pass has none. */
bool fx_present_background(const fx_tile *tile);

FX_INLINE int fx_background_color(const fx_frame *frame, int channel)
{
    return fx_channel_of(frame->background, channel) * 16;
}

/* Whether a highlight on a flat surface may be under 4 pixels in radius, where the eye or the lamp
 * is `distance` / `pixel` pixels away. The first is below 2^31, and the second 2^16. */
FX_INLINE bool fx_is_glint_small(const fx_finish *finish, int64_t distance, int64_t pixel)
{
    return finish->is_shiny &&
           distance * distance < pixel * pixel * (finish->highlight.power_q8 >> 6);
}

/* Takes a texel's x and y, as a pair, to its byte offset. */
typedef struct fx_texel_steps {
    v32 pair;
    int shift;
} fx_texel_steps;

FX_INLINE fx_texel_steps fx_steps_of(const fx_texture *texture)
{
    return (fx_texel_steps){v32_splat(1 | (uint32_t)texture->pitch << 16), texture->texel_shift};
}

FX_INLINE v32 v32_texel_offset(fx_texel_steps steps, v32 pair)
{
    return v32_shl(v32_dot_pairs(pair, steps.pair), steps.shift);
}

FX_INLINE void v16_store_offsets(uint32_t *offsets, fx_texel_steps steps, v16 x, v16 y)
{
    uint32_t pairs[V16_LANES];
    v16_store_pairs(pairs, x, y);
    FX_UNROLL
    FX_EACH_V32(i, V16_LANES)
        v32_store(offsets + i, v32_texel_offset(steps, v32_load(pairs + i)));
}

/* The mask of the lanes of a block that start at `place`. */
FX_INLINE v16 v16_mask_at(uint64_t mask, int place)
{
    return v16_mask_from_bits((uint32_t)(mask >> place));
}

FX_INLINE bool fx_batch_reaches(const fx_batch *batch, int32_t depth)
{
    uint32_t reach = (uint32_t)FX_BATCH_DEPTH_REACH(batch->depth_span);
    return (uint32_t)depth - (uint32_t)batch->centre_depth + reach <= 2 * reach;
}

/* One product moves both of a coordinate's fields, and what else it makes is masked off. */
FX_INLINE v16 v16_slot_x_q9(v16 slot)
{
    return v16_mul(slot & 0x1c7, v16_hidden_splat(576)) & 0x7e00;
}

FX_INLINE v16 v16_slot_y_q9(v16 slot)
{
    return v16_mul(slot & 0xe38, v16_hidden_splat(72)) & 0x7e00;
}

FX_INLINE v16 v16_slot_x(v16 slot)
{
    return (slot & 7) | (v16_shr_u(slot, 3) & 56);
}

FX_INLINE v16 v16_slot_y(v16 slot)
{
    return (v16_shr_u(slot, 3) & 7) | (v16_shr_u(slot, 6) & 56);
}

/* The slot of a pixel that is given as a pair. Bits above the tile are ignored. */
FX_INLINE v32 v32_slot_of(v32 pixel)
{
    return (pixel & 7) | v32_shl(pixel & 56, 3) | (v32_shr_u(pixel, 13) & 56) |
           (v32_shr_u(pixel, 10) & 0xe00);
}

#endif
